//! Compiles stored clauses to register instructions, in small passes.
//!
//! [`goals`] turns a body into a tree of goals, [`generate`] turns that into steps on unlimited
//! virtual slots, [`frames`] stores those that outlive a call, [`allocate`] gives the others
//! registers, and [`assemble`] orders the moves and merges instructions. [`select`] decides which
//! clauses a call must try, and [`link`] puts that code before theirs. A clause too large for these
//! passes is not compiled; the machine runs it from its stored form.

mod allocate;
mod assemble;
pub mod code;
mod frames;
mod generate;
pub mod goals;
mod link;
mod merge;
pub mod rewrite;
mod select;
mod steps;
mod summary;

pub use code::{Code, Entry, Site};
pub use oxylog_bytecode::instruction::{self, Instruction, Layout, PredicateId, Slot};

use crate::limits::checkpoint;
use crate::term::{Atom, Functor, Word};

/// A check for a stop comes before a clause with more nodes than this is compiled.
const LONG_CLAUSE: usize = 100;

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

/// Compiles clauses, each a stored block whose roots are the head's arguments and then the body.
/// `None` if one is too large, or if the query should stop.
pub fn compile(
    unit: Unit,
    clauses: &[impl AsRef<[Word]>],
    origins: &[instruction::Origin],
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
        bodies.push(assemble::instructions(unit, origins[clause], steps.list, &lifetimes));
    }
    Some(Code::new(link::predicate(unit, &tree, bodies)))
}
