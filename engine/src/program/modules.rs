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
    /// With the spare room of its tables, and its share of the one that finds it.
    fn bytes(&self) -> usize {
        let operators = self.operators.len() + self.exported_operators.len();
        3 * size_of::<Module>() + 32 * (self.exports.len() + self.imports.len() + 2 * operators)
    }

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
    pub fn modules(&self) -> &Map<Atom, Module> {
        &self.modules
    }

    /// Changes a module, which it makes if need be, keeping count of its size.
    pub fn update_module<T>(&mut self, name: Atom, change: impl FnOnce(&mut Module) -> T) -> T {
        self.bytes -= self.modules.get(&name).map_or(0, Module::bytes);
        let module = self.modules.entry(name).or_default();
        let result = change(module);
        self.bytes += module.bytes();
        result
    }

    pub fn is_library(&self, module: Atom) -> bool {
        self.modules.get(&module).is_some_and(|module| module.library)
    }

    /// Makes a predicate of the module `from` visible in `module`.
    pub fn import(&mut self, module: Atom, from: Atom, functor: Functor) {
        if module != from
            && from != known::SYSTEM
            && self.update_module(module, |module| module.imports.insert(functor, from))
                != Some(from)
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
