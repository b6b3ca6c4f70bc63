//! The abstract machine: a register WAM with last-call optimisation and a garbage collector.
//!
//! All of a computation lives in four vectors: the heap, the stack (frames and saved
//! arguments), the choice points and the trail. Prolog code never uses the native stack, and
//! Rust code never runs Prolog code: a builtin that needs a goal run jumps to it.

pub mod access;
mod arguments;
mod autoload;
mod bits;
mod builtin;
mod calculate;
mod call;
mod choice;
mod clauses;
mod collect;
mod copies;
mod declare;
mod define;
mod dispatch;
mod exception;
mod globals;
pub mod host;
mod inspect;
mod interrupt;
mod likeness;
mod memory;
mod parts;
mod query;
mod raw;
mod reclaim;
mod registers;
mod rewrite;
mod step;
mod suspend;
mod switch;
mod unify;

use std::sync::Arc;

pub use autoload::Library;
pub use builtin::{Builtin, Foreign, Solution, State};
pub use choice::Redo;
pub use clauses::Search;
pub use declare::Declaration;
pub use define::{Clause, Placement};
pub use exception::{CATCH, CLEANUP};
pub use interrupt::{Alarm, Limits};
pub use query::Outcome;

use crate::arithmetic::{Arithmetic, Random};
use crate::compile::instruction::REGISTERS;
use crate::database::Database;
use crate::syntax::Syntax;
use crate::term::stored::Copier;
use crate::term::{Atom, Atoms, Cell, Functor, Heap, known};
use raw::Address;

/// What calling an undefined procedure does.
#[derive(Clone, Copy, PartialEq)]
pub enum Unknown {
    Error,
    Fail,
    Warning,
}

/// Cloning is for a machine between queries, when only its program and settings mean anything.
#[derive(Clone)]
#[repr(C)]
pub struct Machine {
    pub heap: Heap,
    stack: Vec<Cell>,
    choices: Vec<choice::Choice>,
    /// Each binding that backtracking must undo, with the cell that it replaced.
    trail: Vec<(usize, Cell)>,
    /// The index in the stack just above the current frame.
    frame: usize,
    continuation: Address,
    /// The number of choice points when the current predicate was called.
    cut_level: usize,
    /// Bindings below this address are trailed.
    heap_boundary: usize,
    /// Allocating past this address asks for a collection. It is within the heap's capacity.
    heap_alarm: usize,
    /// How many calls may run before the machine looks up from its work.
    fuel: i64,
    /// Something wants [`Machine::service`] to run before the next cut, test or builtin.
    attention: bool,
    /// Where each predicate's code starts, if a call may go straight there.
    entries: Vec<Option<Address>>,
    /// The attributes and the new value of each attributed variable bound since the last call.
    woken: Vec<Cell>,

    guards: choice::Guards,
    next: call::Next,
    callees: inspect::Callees,
    generations: collect::Generations,
    meter: interrupt::Meter,
    builtins: &'static [Builtin],
    libraries: &'static [Library],
    loaded_libraries: Vec<(&'static str, Atom)>,
    library_syntax: Syntax,
    foreign: Vec<Foreign>,
    states: builtin::States,
    globals: globals::Globals,
    copier: Copier,
    scratch: Vec<Cell>,
    unify_stack: Vec<(usize, usize, usize)>,
    bags: Vec<copies::Bag>,
    outcome: Outcome,
    /// The query has called a goal.
    has_run: bool,
    rethrowing: bool,
    loading_library: bool,

    /// Terms that the host reads after each answer.
    pub roots: Vec<Cell>,
    /// The module of the code that called the running builtin.
    pub context: Atom,
    /// The predicates that were running when the last error was raised, innermost first.
    pub backtrace: Vec<(Atom, Functor)>,
    pub database: Database,
    pub atoms: Atoms,
    pub syntax: Syntax,
    pub arithmetic: Arithmetic,
    pub host: host::Host,
    pub limits: Limits,
    pub unknown: Unknown,
    pub optimise: bool,
    /// Collects at every call, to test the collector.
    pub stress: bool,
    /// Last, so that the optimiser sees that no index into them reaches another field.
    registers: [Cell; REGISTERS],
}

impl Machine {
    /// A machine with these builtins, and the first of the libraries loaded.
    pub fn new(builtins: &'static [Builtin], libraries: &'static [Library]) -> Machine {
        let mut atoms = Atoms::default();
        let syntax = Syntax::new(&mut atoms, false);
        let mut machine = Machine {
            heap: Heap::default(),
            stack: Vec::new(),
            choices: Vec::new(),
            trail: Vec::new(),
            frame: 0,
            continuation: raw::stop(),
            cut_level: 0,
            heap_boundary: 0,
            heap_alarm: 0,
            fuel: 0,
            attention: false,
            entries: Vec::new(),
            woken: Vec::new(),

            guards: Default::default(),
            next: call::Next::Proceed,
            callees: Default::default(),
            generations: Default::default(),
            meter: Default::default(),
            builtins,
            libraries,
            loaded_libraries: Vec::new(),
            foreign: Vec::new(),
            states: Default::default(),
            globals: Default::default(),
            copier: Copier::default(),
            scratch: Vec::new(),
            unify_stack: Vec::new(),
            bags: Vec::new(),
            outcome: Outcome::Failure,
            has_run: false,
            rethrowing: false,
            loading_library: false,
            roots: Vec::new(),
            context: known::USER,
            backtrace: Vec::new(),
            database: Database::default(),
            library_syntax: syntax.clone(),
            syntax,
            atoms,
            arithmetic: Arithmetic::new(false),
            host: host::Host::default(),
            limits: Limits::default(),
            unknown: Unknown::Error,
            optimise: true,
            stress: false,
            registers: [Cell(0); REGISTERS],
        };
        machine.install_builtins();
        machine.load_library(&libraries[0]);
        machine.heap = Heap::default();
        machine
    }

    /// A copy that shares the program, and has its own cancellation, reservations and luck.
    pub fn fork(&self) -> Machine {
        let mut machine = self.clone();
        machine.limits.cancelled = Arc::default();
        machine.limits.reserved = Arc::default();
        if !machine.arithmetic.is_seeded {
            machine.arithmetic.random = Random::from_entropy();
        }
        machine
    }
}
