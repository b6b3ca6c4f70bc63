//! What each module exports and imports.

use super::Program;
use crate::syntax::{Fixity, Operator, Operators};
use crate::term::{Atom, AtomMarks, Functor, Map, known};

/// Changes to the operators of `user`. Priority 0 hides one.
pub type OperatorChanges = indexmap::IndexMap<(Atom, Fixity), Operator>;

#[derive(Clone, Default)]
pub struct Module {
    /// A library sees no user's definitions, and users may replace its predicates with their own. Its
    /// code is in a module with a private name, and the public name has only what it exports.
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

    /// Makes a predicate of the module `from` visible in `module`.
    pub fn import(&mut self, module: Atom, from: Atom, functor: Functor) {
        if module != from
            && from != known::SYSTEM
            && self.modules.entry(module).or_default().imports.insert(functor, from) != Some(from)
        {
            self.shared_modules.insert(from);
            self.relink_in(module, functor);
        }
    }

    /// Changes the operators of `user` into those of a module.
    pub fn apply_operators(&self, module: Atom, operators: &mut Operators) {
        let own = self.modules.get(&module);
        let base = own.and_then(|own| self.modules.get(&own.base?));
        for (&(name, _), &operator) in base.into_iter().chain(own).flat_map(|m| &m.operators) {
            operators.define(name, operator);
        }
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
