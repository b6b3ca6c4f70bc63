//! What each module exports and imports.

use super::Program;
use crate::syntax::{Fixity, Operator};
use crate::term::{Atom, AtomMarks, Functor, Map};

/// Changes to the operators of `user`. Priority 0 hides one.
pub type OperatorChanges = indexmap::IndexMap<(Atom, Fixity), Operator>;

#[derive(Clone, Default)]
pub struct Module {
    /// A library sees no user's definitions, and users may replace its predicates with their own.
    pub library: bool,
    /// The module whose definitions this one sees next, before those of `user`.
    pub base: Option<Atom>,
    pub exports: Vec<Functor>,
    /// Those that it has declared or imported.
    pub operators: OperatorChanges,
    pub exported_operators: OperatorChanges,
    /// The module that each imported predicate comes from.
    pub imports: Map<Functor, Atom>,
}

impl Module {
    pub(super) fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.exports
            .iter()
            .chain(self.imports.keys())
            .for_each(|functor| marks.atom(functor.name()));
        let operators = self.operators.keys().chain(self.exported_operators.keys());
        operators.for_each(|&(name, _)| marks.atom(name));
    }
}

impl Program {
    pub fn is_library(&self, module: Atom) -> bool {
        self.modules.get(&module).is_some_and(|module| module.library)
    }

    /// Follows imports from `module` to the module that defines `functor`, or should.
    pub fn exporter(&self, mut module: Atom, functor: Functor) -> Atom {
        // Modules that import a predicate from each other must not hang the search.
        for _ in 0..self.modules.len() {
            match self.modules.get(&module).and_then(|module| module.imports.get(&functor)) {
                Some(&from) if self.defined(module, functor).is_none() => module = from,
                _ => break,
            }
        }
        module
    }
}
