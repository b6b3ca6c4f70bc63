//! The lower-level form of a host predicate: a closure that is given the whole [`Call`].

use std::path::Path;
use std::sync::Arc;

use std::time::Duration;

use indexmap::IndexSet;

use super::{Error, ErrorKind, FromTerm, Reservation, Result, Term, budget, transfer};
use crate::compile::instruction::MAX_ARGUMENTS;
use crate::host::guarded;
use crate::limits::checkpoint;
use crate::limits::memory::Charged;
use crate::load::clauses;
use crate::machine::{Machine, Solution};
use crate::term::fault::Abort;
use crate::term::{self, Atom, Cell, Fault, Functor, Map, Terms};

type Retry = Box<dyn FnOnce(&mut Call) -> Result<bool> + Send>;

/// One call of a predicate from [`Engine::register_raw`](crate::Engine::register_raw).
/// Arguments are counted from 0, and asking for one that the predicate does not have is an error.
///
/// ```
/// let mut engine = oxylog::Engine::new();
/// // celsius(?Celsius, ?Fahrenheit) works in both directions.
/// engine.register_raw("celsius", 2, |call| {
///     if call.is_bound(0) {
///         let celsius: f64 = call.get(0)?;
///         call.set(1, celsius * 1.8 + 32.0);
///     } else {
///         let fahrenheit: f64 = call.get(1)?;
///         call.set(0, (fahrenheit - 32.0) / 1.8);
///     }
///     Ok(true)
/// })?;
/// assert!(engine.run("celsius(100, 212.0), celsius(C, 32), C =:= 0")?);
/// # Ok::<(), oxylog::Error>(())
/// ```
pub struct Call<'a> {
    pub(crate) machine: &'a mut Machine,
    arguments: &'a [Cell],
    variables: IndexSet<Cell>,
    outputs: Vec<(usize, Term)>,
    retry: Option<Retry>,
}

fn no_such_argument(index: usize) -> Fault {
    Fault::existence("argument", Cell::count(index.min(MAX_ARGUMENTS)))
}

/// Does the engine's work for a host's closure.
fn attempt<T>(
    machine: &mut Machine,
    action: impl FnOnce(&mut Machine) -> term::Result<T>,
) -> Result<T> {
    let result = action(machine).and_then(|result| checkpoint::confirm().map(|()| result));
    let result = result.map_err(|fault| machine.cause_of(fault));
    result.map_err(|fault| Error::from_fault(machine, fault))
}

impl Call<'_> {
    #[cfg(feature = "puzzle")]
    pub(crate) fn attempt<T>(
        &mut self,
        action: impl FnOnce(&mut Machine) -> term::Result<T>,
    ) -> Result<T> {
        attempt(self.machine, action)
    }

    /// An argument as a Rust value, or as a [`Term`].
    pub fn get<T: FromTerm>(&mut self, index: usize) -> Result<T> {
        let argument = self.arguments.get(index).ok_or_else(|| no_such_argument(index));
        let (argument, variables) = (argument.copied(), &mut self.variables);
        let term = attempt(self.machine, |m| transfer::from_heap(m, argument?, variables))?;
        budget::within(self.machine.limits.memory, || term.get())
    }

    /// Whether an argument is anything but an unbound variable.
    pub fn is_bound(&self, index: usize) -> bool {
        self.arguments
            .get(index)
            .is_some_and(|&argument| !self.machine.heap.resolve(argument).is_var())
    }

    /// Unifies an argument with a value, once the closure has returned `Ok(true)`. If they do not
    /// unify, this answer fails. A [`Term::Variable`] with a number that [`Call::get`] gave is that
    /// variable, and one with any other number is new.
    pub fn set(&mut self, index: usize, value: impl Into<Term>) {
        self.outputs.push((index, value.into()));
    }

    /// The data of this type that [`Query::with`](crate::Query::with) lent to the query.
    pub fn context<T: std::any::Any>(&mut self) -> Result<&mut T> {
        self.machine.loan().ok_or_else(|| {
            let name = std::any::type_name::<T>();
            let formal = Term::compound("existence_error", ["context", name]);
            let error =
                Error::formal(ErrorKind::Exception, formal, format!("the query has no {name}"));
            error.because("lend one with Query::with")
        })
    }

    /// Leaves a choice point: on backtracking, `next` is called for another answer, and may call
    /// this again. A cut drops it unused.
    pub fn retry(&mut self, next: impl FnOnce(&mut Call) -> Result<bool> + Send + 'static) {
        self.retry = Some(Box::new(next));
    }

    /// Gives an error, to pass on with `?`, if the query is cancelled or out of time. Long work
    /// should call this every few milliseconds.
    pub fn check(&mut self) -> Result<()> {
        attempt(self.machine, Machine::poll)
    }

    /// Counts bytes against the engine's memory limit, or gives its `resource_error`.
    pub fn reserve(&mut self, bytes: usize) -> Result<Reservation> {
        attempt(self.machine, |machine| machine.reserve(bytes))?;
        let mut reservation = Reservation::empty(self.machine);
        reservation.add(bytes);
        Ok(reservation)
    }

    /// How many bytes could be reserved now.
    pub fn free_memory(&self) -> usize {
        self.machine.free_memory()
    }

    /// The next number from the generator that `set_random/1` seeds.
    pub fn random(&mut self) -> u64 {
        self.machine.arithmetic.next_u64()
    }

    /// Waits, unless the query is cancelled or runs out of time first.
    pub fn sleep(&mut self, duration: Duration) -> Result<()> {
        attempt(self.machine, |machine| machine.sleep(duration))
    }

    /// Writes to Prolog's current output.
    pub fn write(&mut self, text: &str) -> Result<()> {
        attempt(self.machine, |machine| crate::host::streams::write_current(machine, text))
    }

    /// Writes to `user_error`.
    pub fn write_error(&mut self, text: &str) {
        self.machine.host.write_error(text.as_bytes()).ok();
    }

    /// See [`Builder::terminal`](crate::Builder::terminal).
    pub fn is_terminal(&self) -> bool {
        self.machine.host.terminal
    }

    /// Shows a line of progress, or with `None` removes it; see
    /// [`Builder::on_progress`](crate::Builder::on_progress).
    pub fn progress(&mut self, line: Option<&str>) {
        self.machine.host.show_progress(line);
    }

    /// See [`Builder::threads`](crate::Builder::threads).
    pub fn threads(&self) -> usize {
        self.machine.host.threads
    }

    /// See [`Builder::cache_folder`](crate::Builder::cache_folder).
    pub fn cache_folder(&self) -> Option<&Path> {
        self.machine.host.cache.as_deref()
    }
}

/// What a closure left to be done.
struct Reply {
    /// The arguments and their values, or `None` to fail.
    outputs: Option<Vec<(Cell, Cell)>>,
    retry: Pending,
}

impl Reply {
    fn new(
        m: &mut Machine,
        functor: Functor,
        arguments: &[Cell],
        closure: impl FnOnce(&mut Call) -> Result<bool>,
    ) -> term::Result<Reply> {
        let mut call = Call {
            machine: m,
            arguments,
            variables: IndexSet::new(),
            outputs: Vec::new(),
            retry: None,
        };
        let result = guarded(|| closure(&mut call));
        let Call { variables, outputs, retry, .. } = call;
        let retry = Pending(retry);
        let result = result.map_err(|panic| {
            let name = crate::messages::indicator(m, functor);
            Abort::HostPanic(format!("the host predicate {name} {panic}"))
        })?;
        let mut variables: Map<usize, Cell> = variables.into_iter().enumerate().collect();
        let succeeded = result.map_err(|error| {
            let culprit = m.heap.indicator(functor);
            error.into_fault(m, culprit, &mut variables)
        })?;
        let build = |(index, value): &(usize, Term)| {
            let argument = *arguments.get(*index).ok_or_else(|| no_such_argument(*index))?;
            Ok((argument, transfer::to_heap(&mut m.heap, &mut m.atoms, value, &mut variables)?))
        };
        Ok(Reply {
            outputs: succeeded
                .then(|| outputs.iter().map(build).collect::<term::Result<_>>())
                .transpose()?,
            retry,
        })
    }

    fn unify(&mut self, m: &mut Machine) -> bool {
        self.outputs.take().is_some_and(|outputs| {
            outputs.into_iter().all(|(argument, value)| m.unify(argument, value))
        })
    }
}

/// Holds a retry between answers. Dropping it runs the host's code, which may panic.
struct Pending(Option<Retry>);

impl Drop for Pending {
    fn drop(&mut self) {
        guarded(|| self.0 = None).ok();
    }
}

/// Defines `module:name/arity` by a closure.
pub(crate) fn define(
    m: &mut Machine,
    module: Atom,
    name: &str,
    arity: usize,
    closure: impl Fn(&mut Call) -> Result<bool> + Send + Sync + 'static,
) -> term::Result<()> {
    if arity > MAX_ARGUMENTS {
        return Err(Fault::representation("max_arity"));
    }
    let name = m.atoms.intern(name);
    let functor = Functor::new(m.atoms.pin(name), arity);
    let run = move |m: &mut Machine, arguments: &[Cell]| {
        let mut reply = Reply::new(m, functor, arguments, &closure)?;
        let retry = Pending(reply.retry.0.take());
        if retry.0.is_none() {
            return Ok(reply.unify(m));
        }
        // The first reply waits after the arguments, as two terms to unify.
        let first = reply.outputs.map_or([Cell::TRUE, Cell::NIL], |pairs| {
            let (outputs, values): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
            [outputs, values].map(|terms| m.heap.list(terms))
        });
        let mut is_first = true;
        m.solutions(
            &[arguments, &first].concat(),
            Charged(retry),
            move |m, saved, Charged(pending)| {
                let (arguments, first) = saved.split_at(functor.arity());
                if std::mem::take(&mut is_first) {
                    return Ok(Solution::of(m.unify(first[0], first[1]), true));
                }
                let Some(retry) = pending.0.take() else { return Ok(Solution::Done) };
                let mut reply = Reply::new(m, functor, arguments, retry)?;
                pending.0 = reply.retry.0.take();
                Ok(Solution::of(reply.unify(m), pending.0.is_some()))
            },
        )
    };
    clauses::define_foreign(m, module, functor, Arc::new(run))
}
