//! Finding the definition that a call reaches, and keeping links and compiled code true to it.

use std::sync::Arc;

use super::{Kind, Program, Table};
use crate::compile::{Code, Entry, PredicateId};
use crate::term::{Atom, Functor, known};

impl Program {
    /// The definition that code in `module` sees: its own, an imported one, one in `user` unless
    /// it is a library, or the system's.
    pub fn visible(&self, module: Atom, functor: Functor) -> Option<PredicateId> {
        let through = |module| self.defined(self.exporter(module, functor), functor);
        through(module)
            .or_else(|| through(self.modules.get(&module)?.base?))
            .or_else(|| through(known::USER).filter(|_| !self.is_library(module)))
            .or_else(|| self.defined(known::SYSTEM, functor))
    }

    /// Notes the definition that a call of `id` reaches.
    pub fn link(&mut self, id: PredicateId, definition: Option<PredicateId>) {
        assert!(definition.is_none_or(|other| self[other].functor == self[id].functor));
        self.at(id).link = definition;
    }

    #[cfg(feature = "jit")]
    pub const ENTRIES: usize = std::mem::offset_of!(Program, entries);

    /// Where each predicate's code starts, if a call may go straight there. That code is alive.
    #[inline(always)]
    pub fn entries(&self) -> &[Option<Entry>] {
        &self.entries
    }

    /// Lets calls of `id` go straight to the code of its definition, which may be its own.
    pub fn link_entry(&mut self, id: PredicateId, definition: PredicateId) {
        assert!(self[definition].functor == self[id].functor);
        self.entries[id.0 as usize] = self[definition].code.as_deref().map(Code::entry);
    }

    /// `None` says that a clause is too large to compile.
    pub fn set_code(&mut self, id: PredicateId, code: Option<Code>) {
        self.retire_code(id);
        self.bytes += code.as_ref().map_or(0, Code::bytes);
        (self.at(id).oversized, self.at(id).code) = (code.is_none(), code.map(Arc::new));
    }

    /// Makes a new predicate a row of the builtin table.
    pub fn install(&mut self, id: PredicateId, row: u16) {
        self.at(id).kind = Kind::Builtin(row);
    }

    /// Gives an undefined predicate a definition, or changes what kind it has.
    pub fn set_kind(&mut self, id: PredicateId, kind: Kind) {
        let old = std::mem::replace(&mut self.at(id).kind, kind);
        if old != kind {
            if !matches!(kind, Kind::Foreign(_)) {
                self.touch(id, Some(super::transactions::Change::Was(old)));
            }
            self.retire_code(id);
            self.relink_in(self[id].module, self[id].functor);
        }
    }

    /// The predicates whose calls may reach what `module` has for `functor`.
    fn callers(&self, module: Atom, functor: Functor) -> Vec<PredicateId> {
        let is_shared = matches!(module, known::USER | known::SYSTEM)
            || module.is_private()
            || self.is_library(module)
            || self.shared_modules.contains(&module);
        match is_shared {
            true => self.namesakes(functor).collect(),
            false => Vec::from_iter(self.find(module, functor)),
        }
    }

    /// Makes every caller of `functor` look for its definition again.
    pub fn relink(&mut self, functor: Functor) {
        self.relink_in(known::USER, functor);
    }

    /// As [`Program::relink`], after a change in one module.
    pub(super) fn relink_in(&mut self, module: Atom, functor: Functor) {
        self.revision += 1;
        for id in self.callers(module, functor) {
            self.at(id).link = None;
            self.entries[id.0 as usize] = None;
        }
        // Compiled code may have the system's version in line.
        if !self.is_loading_library && self.defined(known::SYSTEM, functor).is_some() {
            self.recompile();
        }
    }

    /// Drops the compiled code of all but the system's predicates.
    pub fn recompile(&mut self) {
        for id in self.ids() {
            if self[id].module != known::SYSTEM && self[id].table.is_some() {
                self.retire_code(id);
                self.update(id, Table::drop_code);
            }
        }
    }

    #[inline]
    pub(super) fn clauses_changed(&mut self, id: PredicateId) {
        if self[id].kind != Kind::Dynamic {
            self.retire_code(id);
        }
    }

    fn retire_code(&mut self, id: PredicateId) {
        self.revision += 1;
        self.at(id).oversized = false;
        if let Some(code) = self.at(id).code.take() {
            self.retired.push(code);
            for namesake in self.callers(self[id].module, self[id].functor) {
                self.entries[namesake.0 as usize] = None;
            }
        }
    }

    /// Code that no predicate has any more, but that a frame or choice point may still be in.
    pub fn retired(&self) -> &[Arc<Code>] {
        &self.retired
    }

    /// Gives up the retired code, for the machine to keep what it is in.
    pub fn take_retired(&mut self, _: &crate::term::Trusted) -> Vec<Arc<Code>> {
        self.bytes -= self.retired.iter().map(|code| code.bytes()).sum::<usize>();
        std::mem::take(&mut self.retired)
    }

    pub fn retire(&mut self, code: Arc<Code>) {
        self.bytes += code.bytes();
        self.retired.push(code);
    }
}
