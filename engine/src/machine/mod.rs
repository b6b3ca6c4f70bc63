//! The abstract machine: a register WAM with last-call optimisation and a garbage collector.
//!
//! All of a computation lives in four vectors: the heap, the stack (frames and saved
//! arguments), the choice points and the trail. Prolog code never uses the native stack, and
//! Rust code never runs Prolog code: a builtin that needs a goal run jumps to it.
//!
//! # Safety
//!
//! Unless it says more, every `unsafe fn` in this module asks the same: that the machine is *sound*.
//! The heap is well formed (see `term/raw.rs`). The live registers and slots, the trail and the
//! choice points refer only to it. Each [`Address`] is in code that the program still holds, and the
//! operands given are those that the compiler put there. Every such function leaves the machine
//! sound, and the public ones, which are safe, are where the chain begins.

#![allow(unsafe_code, unsafe_op_in_unsafe_fn)]

mod arguments;
mod attributes;
mod builtin;
mod collector;
mod control;
mod copies;
mod globals;
mod instructions;
mod loans;
#[cfg(feature = "jit")]
mod native;
mod occurs_check;
pub mod order;
mod raw;
mod unify;

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

pub use arguments::Clause;
pub use builtin::{Builtin, Foreign, State};
pub use control::clauses::Search;
pub use control::continuations::Obstacle;
pub use control::generators::Solution;
pub use control::primitives::PRIMITIVES;
pub use control::query::Outcome;
pub use loans::Loan;
pub use occurs_check::OccursCheck;

use self::control::{call, choice, generators, interrupt, query};
use self::raw::Address;
use crate::arithmetic::{Arithmetic, Random};
use crate::compile::instruction::REGISTERS;
use crate::compile::{PredicateId, rewrite};
use crate::host::Host;
use crate::limits::{Limits, Signals};
use crate::program::Program;
use crate::syntax::Syntax;
use crate::term::{Atom, Atoms, Cell, Functor, Heap, Word, known};

/// What calling an undefined procedure does.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Unknown {
    #[default]
    Error,
    Fail,
    Warning,
}

/// Which predicates run as machine code, in a build that has the feature `jit`.
#[derive(Clone, Copy, PartialEq, Default)]
pub enum Jit {
    Off,
    #[default]
    Hot,
    /// From their first call, to test that tier.
    Always,
}

/// The Prolog flags that the machine itself obeys.
#[derive(Clone, Copy, Default)]
pub struct Flags {
    pub unknown: Unknown,
    pub optimise: bool,
    /// Collects at every call, to test the collector.
    pub stress: bool,
    pub occurs_check: OccursCheck,
    /// Whether clauses are compiled to heed `occurs_check`, as they are once the program mentions it.
    pub heeds_occurs_check: bool,
    /// The flag `toplevel_residue_vars`.
    pub notes_residue: bool,
    pub jit: Jit,
}

/// What the machine needs from the layers above it.
pub struct Runtime {
    pub builtins: Vec<Builtin>,
    /// Loads the library that exports a predicate, and gives its definition.
    pub autoload: fn(&mut Machine, Functor) -> Option<PredicateId>,
    /// What the rewriting of clauses may ask of the engine.
    pub rewriting: fn(&mut Machine) -> &mut dyn rewrite::Context,
}

#[repr(C)]
pub struct Machine {
    // The computation. A fork starts without it.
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
    /// How many calls may run before the limits are checked.
    fuel: i64,
    /// Something wants [`Machine::service`] to run before the next cut, test or builtin.
    attention: bool,
    /// The attributes and the new value of each attributed variable bound since the last call.
    woken: Vec<Cell>,
    /// The instruction that made the last call which could not go straight to code.
    caller: Address,
    loans: loans::Loans,
    guards: generators::Guards,
    continuations: control::continuations::Continuations,
    next: call::Next,
    generations: collector::Generations,
    meter: interrupt::Meter,
    scratch: copies::Scratch,
    query: query::Query,
    callees: instructions::Callees,
    /// The module of the code that called the running builtin.
    pub context: Atom,
    pub signals: Signals,
    /// The size of the machine code that this machine has made, and that some machine still has.
    pub native_bytes: Arc<AtomicUsize>,

    // What a fork starts with.
    pub program: Program,
    pub atoms: Atoms,
    pub syntax: Syntax,
    pub arithmetic: Arithmetic,
    pub flags: Flags,
    pub host: Host,
    pub limits: Limits,
    extensions: builtin::Extensions,
    globals: globals::Globals,

    /// Last, so that the optimiser sees that no index into them reaches another field.
    registers: [Cell; REGISTERS],
}

// SAFETY: only its cells and addresses are not `Send`, and all that they refer to moves with it. The
// host's closures and the states of builtins are `Send` by their types.
unsafe impl Send for Machine {}

// SAFETY: a shared machine is only read. What is not `Sync` by its type is the computation, whose
// generators and loans can be reached only through `&mut`.
unsafe impl Sync for Machine {}

const _: fn(&Machine) -> &dyn Sync = |m| &m.extensions;
const _: fn(&Machine) -> &dyn Sync = |m| &m.program;
const _: fn(&Machine) -> &dyn Sync = |m| &m.atoms;
const _: fn(&Machine) -> &dyn Sync = |m| &m.host;

impl Machine {
    /// A machine that has the builtins, and no library yet.
    pub fn new(runtime: &'static Runtime) -> Box<Machine> {
        let mut atoms = Atoms::default();
        let syntax = Syntax::new(&mut atoms, false);
        let mut machine =
            Machine::idle(atoms, syntax, builtin::Extensions::new(runtime), Host::default());
        machine.install_builtins();
        machine
    }

    /// A copy of a machine that is between queries. It shares the program until either changes it,
    /// and draws its own random numbers unless they were seeded.
    pub fn fork(&self) -> Box<Machine> {
        let mut fork = self.fork_within_transactions();
        fork.program.commit(0);
        fork
    }

    fn fork_within_transactions(&self) -> Box<Machine> {
        let (atoms, syntax) = (self.atoms.clone(), self.syntax.clone());
        let mut fork = Machine::idle(atoms, syntax, self.extensions.clone(), self.host.clone());
        (fork.program, fork.globals) = (self.program.clone(), self.globals.fork());
        (fork.flags, fork.limits) = (self.flags, self.limits.clone());
        fork.generations = self.generations.fork();
        fork.arithmetic = self.arithmetic.clone();
        if !fork.arithmetic.is_seeded {
            fork.arithmetic.random = Random::from_entropy();
        }
        fork
    }

    /// Does something between queries and, if it fails, goes back to the program and settings as they
    /// were. The state `Kept` does not go back.
    pub fn all_or_nothing<Kept: State + Default + Clone, T, E>(
        &mut self,
        action: impl FnOnce(&mut Machine) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut before = self.fork_within_transactions();
        action(self).inspect_err(|_| {
            std::mem::swap(before.state::<Kept>(), self.state());
            before.native_bytes = self.native_bytes.clone();
            std::mem::swap(&mut before.signals, &mut self.signals);
            std::mem::swap(self, &mut before);
        })
    }

    fn idle(
        atoms: Atoms,
        syntax: Syntax,
        extensions: builtin::Extensions,
        host: Host,
    ) -> Box<Machine> {
        Box::new(Machine {
            // SAFETY: each machine's cells stay with its own heap.
            heap: unsafe { Heap::new() },
            stack: Vec::new(),
            choices: vec![choice::Choice::bottom()],
            trail: Vec::new(),
            frame: 0,
            continuation: raw::stop(),
            cut_level: 0,
            heap_boundary: 0,
            heap_alarm: 0,
            fuel: 0,
            attention: false,
            woken: Vec::new(),
            caller: raw::stop(),
            loans: Default::default(),
            guards: Default::default(),
            next: call::Next::Proceed,
            generations: Default::default(),
            meter: Default::default(),
            scratch: Default::default(),
            continuations: Default::default(),
            query: Default::default(),
            callees: Default::default(),
            context: known::USER,
            signals: Signals::default(),
            native_bytes: Arc::default(),
            program: Program::default(),
            atoms,
            syntax,
            arithmetic: Arithmetic::new(false),
            flags: Flags { optimise: true, ..Flags::default() },
            host,
            limits: Limits::default(),
            extensions,
            globals: Default::default(),
            // SAFETY: a register is written before it is read as a term.
            registers: [unsafe { Word::from_bits(0).cell() }; REGISTERS],
        })
    }

    /// How text is read and written in a module.
    pub fn syntax_of(&self, module: Atom) -> Syntax {
        let mut syntax = self.syntax.clone();
        self.program.apply_operators(module, &mut syntax.operators);
        syntax
    }
}
