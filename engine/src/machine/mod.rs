//! The abstract machine: a register WAM with last-call optimisation and a garbage collector.
//!
//! All of a computation lives in four vectors: the heap, the stack (frames and saved
//! arguments), the choice points and the trail. Prolog code never uses the native stack, and
//! Rust code never runs Prolog code: a builtin that needs a goal run jumps to it.

mod arguments;
mod builtin;
mod collector;
mod control;
mod copies;
mod globals;
mod instructions;
mod raw;
mod unify;

pub use builtin::{Builtin, Foreign, Solution, State};
pub use control::choice::Redo;
pub use control::clauses::Search;
pub use control::exception::{CATCH, CLEANUP};
pub use control::interrupt::{Alarm, Limits};
pub use control::query::Outcome;

use std::sync::Arc;

use self::collector::heap as collect;
use self::control::{call, choice, interrupt};
use self::instructions::inspect;
use crate::arithmetic::{Arithmetic, Random};
use crate::compile::instruction::REGISTERS;
use crate::host;
pub use crate::load::autoload::Library;
pub use crate::load::clauses::{Clause, Placement};
pub use crate::load::declare::Declaration;
use crate::program::Program;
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
    pub entries: Vec<Option<Address>>,
    /// The attributes and the new value of each attributed variable bound since the last call.
    woken: Vec<Cell>,

    guards: choice::Guards,
    next: call::Next,
    callees: inspect::Callees,
    generations: collect::Generations,
    meter: interrupt::Meter,
    builtins: &'static [Builtin],
    pub libraries: &'static [Library],
    pub loaded_libraries: Vec<(&'static str, Atom)>,
    pub library_syntax: Syntax,
    pub foreign: Vec<Foreign>,
    states: builtin::States,
    globals: globals::Globals,
    pub copier: Copier,
    pub scratch: Vec<Cell>,
    unify_stack: Vec<(usize, usize, usize)>,
    bags: Vec<copies::Bag>,
    outcome: Outcome,
    /// The query has called a goal.
    has_run: bool,
    rethrowing: bool,
    pub loading_library: bool,

    /// Terms that the host reads after each answer.
    pub roots: Vec<Cell>,
    /// The module of the code that called the running builtin.
    pub context: Atom,
    /// The predicates that were running when the last error was raised, innermost first.
    pub backtrace: Vec<(Atom, Functor)>,
    pub program: Program,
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
            program: Program::default(),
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
