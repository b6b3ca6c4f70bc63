//! Declarations: of modules and their imports, and of the properties of predicates.

use crate::machine::Machine;
use crate::program::Kind;
use crate::syntax::{Operator, Specifier, Syntax};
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
            Declaration::Discontiguous => self.program[id].discontiguous = true,
            Declaration::Multifile => self.program[id].multifile = true,
        }
        if self.program[id].kind == Kind::Undefined {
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
            self.program[id].meta = flags.rev().fold(0, |mask, flag| mask << 1 | u32::from(flag));
            self.program[id].modes = Some(Stored::new(&mut self.heap, head).into());
            self.relink(functor);
        }
        Ok(())
    }

    /// `module/2`: adds to the module's exports.
    pub fn declare_module(&mut self, name: Atom, exports: Cell) -> Result<()> {
        self.program.modules.entry(name).or_default();
        for item in self.list_argument(exports)? {
            if self.heap.functor(item) == Some(Functor::new(known::OP, 3)) {
                for (atom, operator) in self.declare_operators(name, item)? {
                    let module = self.program.modules.entry(name).or_default();
                    module.exported_operators.insert((atom, operator.specifier.fixity()), operator);
                }
            } else {
                let functor = self.indicator_argument(name, item)?.1;
                let exports = &mut self.program.modules.entry(name).or_default().exports;
                exports.extend((!exports.contains(&functor)).then_some(functor));
            }
        }
        Ok(())
    }

    /// Makes predicates of the module `from` visible in `module`.
    pub fn import(&mut self, module: Atom, from: Atom, functors: &[Functor]) {
        for &functor in functors.iter().filter(|_| module != from && from != known::SYSTEM) {
            if self.program.modules.entry(module).or_default().imports.insert(functor, from)
                != Some(from)
            {
                self.relink(functor);
            }
        }
    }

    /// Makes all the predicates and operators that `from` exports visible in `module`.
    pub fn import_all(&mut self, module: Atom, from: Atom) {
        let Some(exporter) = self.program.modules.get(&from) else { return };
        let (functors, operators) = (exporter.exports.clone(), exporter.exported_operators.clone());
        self.import(module, from, &functors);
        for ((name, _), operator) in operators {
            self.define_operator(module, name, operator);
        }
    }

    /// An operator of `user` or `system` is seen in every module but the libraries.
    pub fn define_operator(&mut self, module: Atom, name: Atom, operator: Operator) {
        if matches!(module, known::USER | known::SYSTEM) {
            return self.syntax.operators.define(name, operator);
        }
        let operators = &mut self.program.modules.entry(module).or_default().operators;
        operators.insert((name, operator.specifier.fixity()), operator);
    }

    /// How text is read and written in a module.
    pub fn syntax_of(&self, module: Atom) -> Syntax {
        let mut syntax = self.syntax.clone();
        let own = self.program.modules.get(&module);
        let base = own.and_then(|own| self.program.modules.get(&own.base?));
        for (&(name, _), &operator) in base.into_iter().chain(own).flat_map(|m| &m.operators) {
            syntax.operators.define(name, operator);
        }
        syntax
    }

    /// Defines the operators of an `op/3` term from an export list or a library, and gives them.
    pub fn declare_operators(&mut self, module: Atom, term: Cell) -> Result<Vec<(Atom, Operator)>> {
        let &[priority, specifier, names] = self.heap.arguments(term) else { return Ok(vec![]) };
        let number =
            u16::try_from(self.integer_argument(priority)?).ok().filter(|&number| number <= 1200);
        let kind = Specifier::named(self.atoms.text(self.atom_argument(specifier)?));
        let operator = Operator {
            priority: number.ok_or_else(|| Fault::domain("operator_priority", priority))?,
            specifier: kind.ok_or_else(|| Fault::domain("operator_specifier", specifier))?,
        };
        let names = self.sequence_argument(module, names)?;
        let define = |(module, name)| {
            let atom = self.atom_argument(name)?;
            if atom == known::COMMA {
                return Err(Fault::permission("modify", "operator", name));
            }
            self.define_operator(module, atom, operator);
            Ok((atom, operator))
        };
        names.into_iter().map(define).collect()
    }
}
