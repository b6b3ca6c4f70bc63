//! The [`Engine`].

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::host::{answer, answer_each};
use super::{Arguments, Builder, Call, Error, HostFunction, HostValue, Result, Term, transfer};
use crate::load::clauses;
use crate::machine::Machine;
use crate::program::Placement;
use crate::term::{self, Atoms, Cell, Heap, Map, known};

/// A Prolog program and a machine to run it.
///
/// An engine runs one query at a time. To use several threads, clone it: a clone shares the host's
/// closures and, until it changes them, the clauses, and no engine sees another's changes.
pub struct Engine {
    pub(super) machine: Box<Machine>,
}

/// Stops an engine's query from any thread.
#[derive(Clone, Debug)]
pub struct CancelHandle(Arc<AtomicBool>);

impl CancelHandle {
    /// Ends the running query with [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled). It does
    /// nothing to an idle engine. It only sets a flag, so a signal handler may call it.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Starts something that the host asked for. A cancellation from before is forgotten.
pub(super) fn begin(machine: &mut Machine) -> &mut Machine {
    machine.signals.cancelled.store(false, Ordering::Relaxed);
    machine.begin_query();
    machine
}

/// Does something that needs the heap but runs no goal.
pub(super) fn with_machine<T>(
    machine: &mut Machine,
    action: impl FnOnce(&mut Machine) -> term::Result<T>,
) -> Result<T> {
    let result = action(begin(machine)).map_err(|fault| Error::from_fault(machine, fault));
    machine.end_query();
    result
}

impl Default for Engine {
    fn default() -> Engine {
        Engine::new()
    }
}

impl Clone for Engine {
    fn clone(&self) -> Engine {
        Engine { machine: self.machine.fork() }
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Engine").field("memory_used", &self.memory_used()).finish_non_exhaustive()
    }
}

impl Engine {
    /// An engine with the defaults of [`Builder`].
    pub fn new() -> Engine {
        Engine::builder().build()
    }

    /// Starts to configure an engine.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// A handle that cancels this engine's queries, and not those of its clones.
    pub fn cancel_handle(&self) -> CancelHandle {
        CancelHandle(self.machine.signals.cancelled.clone())
    }

    /// The bytes that count against the memory limit now.
    pub fn memory_used(&self) -> usize {
        self.machine.memory_used()
    }

    /// The name and arity of each predicate that a query could call, for completion.
    pub fn predicates(&mut self) -> Vec<(String, usize)> {
        crate::messages::callable_names(&mut self.machine)
    }

    /// Gives an error if what Prolog wrote to an open file cannot be stored, unless a goal has had
    /// that error. Files are also flushed after each query, but a failure then goes unreported.
    pub fn flush(&mut self) -> Result<()> {
        with_machine(&mut self.machine, crate::host::streams::flush_unreported)
    }

    pub(super) fn begin(&mut self) -> &mut Machine {
        begin(&mut self.machine)
    }

    /// Adds a clause after the others of its predicate, as `assertz/1` does. A `&str` is an atom
    /// here as everywhere; for the text of a clause, parse it into a [`Term`] first.
    pub fn assert(&mut self, clause: impl Into<Term>) -> Result<()> {
        let clause = clause.into();
        with_machine(&mut self.machine, |m| {
            assert_built(m, |heap, atoms| {
                transfer::to_heap(heap, atoms, &clause, &mut Map::default())
            })
        })
    }

    /// Asserts `name(...)` for each row, with no text in between. Rows before an error stay.
    ///
    /// ```
    /// let mut engine = oxylog::Engine::new();
    /// engine.add_facts("age", [("ann", 31), ("O'Hara", 58)])?;
    /// assert!(engine.run("age('O''Hara', 58)")?);
    /// # Ok::<(), oxylog::Error>(())
    /// ```
    pub fn add_facts(
        &mut self,
        name: &str,
        rows: impl IntoIterator<Item: Arguments>,
    ) -> Result<()> {
        // From the first row on, the predicate keeps its name from being collected.
        let mut interned = None;
        with_machine(&mut self.machine, |m| {
            rows.into_iter().map(Arguments::into_terms).try_for_each(|row| {
                assert_built(m, |heap, atoms| {
                    let name = *interned.get_or_insert_with(|| atoms.intern(name));
                    transfer::fact_to_heap(heap, atoms, name, &row)
                })
            })
        })
    }

    /// Erases the clauses whose heads unify with `head`, as `retractall/1` does.
    pub fn retract_all(&mut self, head: impl Into<Term>) -> Result<()> {
        self.query("retractall(_Head)")?.bind("_Head", head).advance().map(drop)
    }

    /// Defines a predicate by a closure. Its arguments are the closure's, and then one for the
    /// result unless it is a test; see [`HostValue`]. A wrong argument is an ISO error.
    ///
    /// ```
    /// let mut engine = oxylog::Engine::new();
    /// engine.register("even", |n: i64| n % 2 == 0)?;
    /// engine.register("parse", |text: String| text.parse::<i64>())?;
    /// assert!(engine.run("parse('42', N), even(N)")?);
    /// assert!(engine.run("catch(even(two), error(type_error(integer, two), _), true)")?);
    /// # Ok::<(), oxylog::Error>(())
    /// ```
    pub fn register<Inputs, F: HostFunction<Inputs, Output: HostValue>>(
        &mut self,
        name: &str,
        function: F,
    ) -> Result<()> {
        self.register_raw(name, F::INPUTS + usize::from(!F::Output::IS_TEST), move |call| {
            let value = function.invoke(call)?;
            answer(call, F::INPUTS, value)
        })
    }

    /// Defines a predicate with an answer for each item of an iterator, which is advanced only
    /// when Prolog asks for the next.
    pub fn register_iter<Inputs, F, Items>(&mut self, name: &str, function: F) -> Result<()>
    where
        F: HostFunction<Inputs, Output = Items>,
        Items: IntoIterator<Item: HostValue, IntoIter: Send + 'static>,
    {
        self.register_raw(name, F::INPUTS + usize::from(!Items::Item::IS_TEST), move |call| {
            let items = function.invoke(call)?;
            answer_each(call, F::INPUTS, items.into_iter())
        })
    }

    /// Defines a predicate that reads and sets its own arguments through a [`Call`], for several
    /// modes or for long work. The closure returns whether the call succeeds.
    pub fn register_raw(
        &mut self,
        name: &str,
        arity: usize,
        closure: impl Fn(&mut Call) -> Result<bool> + Send + Sync + 'static,
    ) -> Result<()> {
        with_machine(&mut self.machine, |m| {
            super::define_host_predicate(m, known::USER, name, arity, closure)
        })
    }
}

/// Asserts the clause that `build` puts on the heap.
fn assert_built(
    m: &mut Machine,
    build: impl FnOnce(&mut Heap, &mut Atoms) -> term::Result<Cell> + Send,
) -> term::Result<()> {
    m.poll()?;
    m.make_room_between_calls()?;
    m.discarding(|m| {
        let clause = build(&mut m.heap, &mut m.atoms)?;
        clauses::assert(m, known::USER, clause, Placement::Back).map(drop)
    })
}
