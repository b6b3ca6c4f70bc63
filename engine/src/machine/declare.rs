//! Declarations: of modules and their imports, and of the properties of predicates.

use super::Machine;
use crate::database::Kind;
use crate::syntax::Specifier;
use crate::term::{Atom, Cell, Fault, Functor, Result, Stored, Terms, known};

#[derive(Clone, Copy, PartialEq)]
pub enum Declaration {
    Dynamic,
    Discontiguous,
    Multifile,
}

impl Machine {
    /// Declares each predicate in a sequence of indicators.
    pub fn declare(
        &mut self,
        module: Atom,
        declaration: Declaration,
        indicators: Cell,
    ) -> Result<()> {
        let options = self.atoms.intern("as");
        for (module, item) in self.sequence_argument(module, indicators)? {
            if let Some([inner, _]) = self
                .heap
                .matching(item, options)
                .filter(|parts| self.heap.functor(parts[0]) != self.heap.functor(item))
            {
                for (module, item) in self.sequence_argument(module, inner)? {
                    self.declare_one(module, declaration, item)?;
                }
            } else {
                self.declare_one(module, declaration, item)?;
            }
        }
        Ok(())
    }

    fn declare_one(
        &mut self,
        module: Atom,
        declaration: Declaration,
        indicator: Cell,
    ) -> Result<()> {
        let (module, functor) = self.indicator_argument(module, indicator)?;
        let id = self.own_predicate(module, functor)?;
        match declaration {
            Declaration::Dynamic => self.set_kind(id, Kind::Dynamic),
            Declaration::Discontiguous => self.database[id].discontiguous = true,
            Declaration::Multifile => self.database[id].multifile = true,
        }
        if self.database[id].kind == Kind::Undefined {
            self.set_kind(id, Kind::Static);
        }
        Ok(())
    }

    /// `meta_predicate/1`.
    pub fn declare_meta(&mut self, module: Atom, heads: Cell) -> Result<()> {
        for (module, head) in self.sequence_argument(module, heads)? {
            let (module, head, functor) = self.head(module, head)?;
            let id = self.own_predicate(module, functor)?;
            let needs_module = |&mode: &Cell| {
                let mode = self.heap.resolve(mode);
                mode.as_int().is_some()
                    || matches!(
                        mode.as_atom(),
                        Some(known::COLON | known::CARET | known::DOUBLE_SLASH)
                    )
            };
            let flags = self.heap.arguments(head).iter().take(u32::BITS as usize).map(needs_module);
            self.database[id].meta = flags.rev().fold(0, |mask, flag| mask << 1 | u32::from(flag));
            self.database[id].modes = Some(Stored::new(&mut self.heap, head).into());
            self.relink(functor);
        }
        Ok(())
    }

    /// `module/2`: adds to the module's exports.
    pub fn declare_module(&mut self, name: Atom, exports: Cell) -> Result<()> {
        let operator = Functor::new(self.atoms.intern("op"), 3);
        self.database.modules.entry(name).or_default();
        for item in self.list_argument(exports)? {
            if self.heap.functor(item) == Some(operator) {
                let stored = Stored::new(&mut self.heap, item);
                let operators = &mut self.database.modules.entry(name).or_default().operators;
                operators.extend((!operators.contains(&stored)).then_some(stored));
            } else {
                let functor = self.indicator_argument(name, item)?.1;
                let exports = &mut self.database.modules.entry(name).or_default().exports;
                exports.extend((!exports.contains(&functor)).then_some(functor));
            }
        }
        Ok(())
    }

    /// Makes predicates of the module `from` visible in `module`.
    pub fn import(&mut self, module: Atom, from: Atom, functors: &[Functor]) {
        for &functor in functors.iter().filter(|_| module != from && from != known::SYSTEM) {
            if self.database.modules.entry(module).or_default().imports.insert(functor, from)
                != Some(from)
            {
                self.relink(functor);
            }
        }
    }

    /// Defines the operators that a module exports.
    pub fn import_operators(&mut self, from: Atom) -> Result<()> {
        let operators = self.database.modules.get(&from).map(|module| module.operators.clone());
        operators.unwrap_or_default().iter().try_for_each(|operator| {
            let declaration = operator.load(&mut self.heap);
            self.declare_operators(declaration)
        })
    }

    /// An `op/3` term from an export list or a library.
    pub(super) fn declare_operators(&mut self, declaration: Cell) -> Result<()> {
        let &[priority, specifier, names] = self.heap.arguments(declaration) else { return Ok(()) };
        let number =
            u16::try_from(self.integer_argument(priority)?).ok().filter(|&number| number <= 1200);
        let number = number.ok_or_else(|| Fault::domain("operator_priority", priority))?;
        let kind = Specifier::named(self.atoms.text(self.atom_argument(specifier)?));
        let kind = kind.ok_or_else(|| Fault::domain("operator_specifier", specifier))?;
        for (_, name) in self.sequence_argument(known::USER, names)? {
            let atom = self.atom_argument(name)?;
            if atom == known::COMMA {
                return Err(Fault::permission("modify", "operator", name));
            }
            self.syntax.operators.define(atom, number, kind);
        }
        Ok(())
    }
}
