//! Compiles stored clauses to register instructions, in small passes.
//!
//! [`goals`] turns a body into a tree of goals, [`generate`] turns that into steps on unlimited
//! virtual slots, [`frames`] stores those that outlive a call, [`allocate`] gives the others
//! registers, and [`assemble`] orders the moves and merges instructions. [`select`] decides which
//! clauses a call must try, and [`link`] puts that code before theirs. A clause too large for these
//! passes is not compiled; the machine runs it from its stored form.

mod allocate;
mod assemble;
mod frames;
mod generate;
pub mod goals;
pub mod instruction;
mod link;
mod merge;
pub mod rewrite;
mod select;
mod steps;
mod summary;

use std::num::NonZeroUsize;

pub use instruction::{Instruction, Layout, Slot};

use crate::limits::checkpoint;
use crate::term::{Atom, Functor, Word};

/// A check for a stop comes before a clause with more nodes than this is compiled.
const LONG_CLAUSE: usize = 100;

/// A predicate's place in its engine's table.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct PredicateId(pub u32);

/// What the compiler asks about the predicates that a clause calls.
pub trait Linker {
    fn predicate(&mut self, module: Atom, functor: Functor) -> PredicateId;

    /// False if code in `module` sees a user's definition of `functor`.
    fn is_system(&self, module: Atom, functor: Functor) -> bool;

    /// The table row of a deterministic builtin.
    fn inline_builtin(&self, functor: Functor) -> Option<u16>;
}

/// A predicate to compile.
#[derive(Clone, Copy)]
pub struct Unit {
    pub module: Atom,
    pub functor: Functor,
    /// False compiles plain calls, moves and choice points only, to test the rest against.
    pub optimise: bool,
}

/// Instructions that start at the first. They never change, so clones of an engine share them.
/// Only the compiler makes them, and the machine trusts its slots and offsets.
#[derive(Debug)]
pub struct Code {
    instructions: Box<[Instruction]>,
}

/// The address of some code's first instruction.
#[derive(Clone, Copy)]
pub struct Entry(pub NonZeroUsize);

impl Code {
    /// All of `call/N` for one module.
    pub fn closure_call(module: Atom, predicate: PredicateId, functor: Functor) -> Code {
        let extra = functor.arity() as u8 - 1;
        Code { instructions: Box::new([Instruction::CallClosure { extra, module, predicate }]) }
    }

    pub fn instructions(&self) -> &[Instruction] {
        &self.instructions
    }

    pub fn entry(&self) -> Entry {
        let address = self.instructions.as_ptr().expose_provenance();
        Entry(NonZeroUsize::new(address).expect("a box is never null"))
    }

    pub fn bytes(&self) -> usize {
        // The layouts take about half as much again.
        size_of_val(&*self.instructions) * 3 / 2
    }
}

/// Compiles clauses, each a stored block whose roots are the head's arguments and then the body.
/// `None` if one is too large, or if the query should stop.
pub fn compile(
    unit: Unit,
    clauses: &[impl AsRef<[Word]>],
    linker: &mut dyn Linker,
) -> Option<Code> {
    let read = |block| goals::Clause::read(unit, block, linker);
    let clauses: Vec<goals::Clause> =
        clauses.iter().map(AsRef::as_ref).map(read).collect::<Option<_>>()?;
    let summaries: Vec<_> = clauses.iter().map(summary::Summary::new).collect();
    let tree = select::tree(unit, &summaries);
    let mut bodies = Vec::with_capacity(tree.versions.len());
    for &(clause, proven) in &tree.versions {
        if clauses[clause].nodes > LONG_CLAUSE {
            checkpoint::check().ok()?;
        }
        let mut steps = generate::steps(&clauses[clause], proven);
        let places = frames::store_and_load(unit, &mut steps)?;
        let lifetimes = allocate::registers(unit, &mut steps, places)?;
        bodies.push(assemble::instructions(unit, steps.list, &lifetimes));
    }
    Some(Code { instructions: link::predicate(unit, &tree, bodies).into() })
}
