//! Changes to a static clause that depend on what its goals call, made just before it is compiled.
//! The stored clause stays as it was written.

mod constraints;
mod lambdas;

use std::sync::Arc;

use crate::term::{Atom, Cell, Functor, Heap, Stored, Word};

/// What the rewriting asks of the engine.
pub trait Context {
    fn heap(&mut self) -> &mut Heap;

    /// Whether `module` sees a library's definition of `functor`.
    fn is_bundled(&mut self, module: Atom, functor: Functor) -> bool;

    /// The `meta_predicate` declaration of such a definition.
    fn modes(&mut self, module: Atom, functor: Functor) -> Option<Arc<Stored>>;

    /// The name of a hidden predicate with this one clause, if there is room for it.
    fn define(&mut self, module: Atom, arguments: &[Cell], body: Cell) -> Option<Atom>;
}

/// Whether a stored clause may need rewriting.
pub fn applies(block: &[Word]) -> bool {
    lambdas::may_occur_in(block) || constraints::occur_in(block).next().is_some()
}

/// The body to compile in place of this one. `block` is the clause as it is stored.
pub fn body(
    context: &mut dyn Context,
    module: Atom,
    block: &[Word],
    head: &[Cell],
    mut body: Cell,
) -> Cell {
    if lambdas::may_occur_in(block) {
        body = lambdas::lift(context, module, head, body);
    }
    let is_bundled = |&functor: &Functor| context.is_bundled(module, functor);
    let comparisons: Vec<Functor> = constraints::occur_in(block).filter(is_bundled).collect();
    if !comparisons.is_empty() {
        body = constraints::shorten(context.heap(), comparisons, head, body);
    }
    body
}
