//! Changes to a static clause that need the machine, made just before it is compiled. The stored
//! clause stays as it was written.

mod constraints;
mod lambdas;

use crate::compile::{PredicateId, Unit};
use crate::machine::Machine;
use crate::term::stored::Attributes;
use crate::term::{Atom, Cell, Functor};

impl Machine {
    /// The block to compile in place of this one, if there is anything to change.
    pub fn rewrite(&mut self, unit: Unit, block: &[Cell]) -> Option<Vec<Cell>> {
        let (has_lambdas, has_constraints) =
            (lambdas::occur_in(block), constraints::occur_in(block));
        if !has_lambdas && !has_constraints {
            return None;
        }
        let start = self.heap.load(block);
        let (mut roots, arity) =
            (self.heap[start..=start + unit.functor.arity()].to_vec(), unit.functor.arity());
        if has_lambdas {
            self.lift_lambdas(unit.module, &roots[..arity], roots[arity]);
        }
        if has_constraints {
            roots[arity] = self.shorten_constraints(unit.module, &roots[..arity], roots[arity]);
        }
        let mut rewritten = Vec::new();
        self.copier.copy(&mut self.heap, &roots, &mut rewritten, 0, Attributes::Drop);
        self.heap.cells.truncate(start);
        Some(rewritten)
    }

    /// The definition that `module` sees, if it is a library's.
    fn library_definition(&mut self, module: Atom, functor: Functor) -> Option<PredicateId> {
        self.lookup(module, functor).filter(|&id| self.program.is_library(self.program[id].module))
    }
}
