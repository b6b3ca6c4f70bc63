//! Modules, predicates and their clauses.
//!
//! Every module and functor that code mentions has a predicate, defined or not. An undefined one
//! is linked to the definition that its module sees when it is first called. Any new definition of
//! a functor drops the links of all its namesakes. Only an undefined predicate that no code
//! calls is ever dropped.

mod chains;
mod clauses;
mod compaction;
mod index;
#[cfg(test)]
mod model_tests;
mod modules;
mod shared;
mod table;
mod unused;

use std::sync::Arc;

pub use clauses::Origin;
pub use modules::Module;
pub use table::{Cursor, Table};

use crate::compile::{Code, Instruction, PredicateId};
use crate::term::{Atom, AtomMarks, Functor, Map, Stored, known};

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Kind {
    Undefined,
    /// A row of the builtin table.
    Builtin(u16),
    /// A host's closure, by its number.
    Foreign(u32),
    Static,
    Dynamic,
}

#[derive(Clone)]
pub struct Predicate {
    pub module: Atom,
    pub functor: Functor,
    pub kind: Kind,
    /// A bit for each argument that is a goal or otherwise needs its caller's module.
    pub meta: u32,
    /// The head in its `meta_predicate` declaration.
    pub modes: Option<Arc<Stored>>,
    pub discontiguous: bool,
    pub multifile: bool,
    pub table: Option<Box<Table>>,
    /// The definition that a call reaches, once it is known.
    pub link: Option<PredicateId>,
    /// The compiled clauses of a static predicate, once it has been called.
    pub code: Option<Arc<Code>>,
    /// One of its clauses is too large to compile.
    pub oversized: bool,
    next_namesake: Option<PredicateId>,
}

/// With its shares of the tables that find it.
const PREDICATE_SIZE: usize = 2 * size_of::<Predicate>();

#[derive(Clone, Default)]
pub struct Program {
    predicates: Vec<Predicate>,
    first_namesake: Map<Functor, PredicateId>,
    /// The places of dropped predicates.
    vacant: Vec<PredicateId>,
    pub modules: Map<Atom, Module>,
    /// Counts changes to clauses. A call sees the clauses of the generation in which it began.
    pub generation: u64,
    /// Code that no predicate has any more, but that a frame or choice point may still be in.
    pub retired: Vec<Arc<Code>>,
    /// The size of all tables and code.
    pub bytes: usize,
}

/// Keeps the accounts of a change to a table, also of one that is stopped.
struct Update<'a> {
    table: &'a mut Table,
    before: usize,
    bytes: &'a mut usize,
    retired: &'a mut Vec<Arc<Code>>,
}

impl Drop for Update<'_> {
    #[inline]
    fn drop(&mut self) {
        *self.bytes = *self.bytes + self.table.bytes() - self.before;
        while let Some(code) = self.table.released.pop() {
            *self.bytes += code.bytes();
            self.retired.push(code);
        }
    }
}

impl std::ops::Index<PredicateId> for Program {
    type Output = Predicate;

    #[inline]
    fn index(&self, id: PredicateId) -> &Predicate {
        &self.predicates[id.0 as usize]
    }
}

impl std::ops::IndexMut<PredicateId> for Program {
    #[inline]
    fn index_mut(&mut self, id: PredicateId) -> &mut Predicate {
        &mut self.predicates[id.0 as usize]
    }
}

impl Program {
    pub fn ids(&self) -> impl Iterator<Item = PredicateId> + use<> {
        (0..self.predicates.len() as u32).map(PredicateId)
    }

    /// The predicates with this functor, in every module.
    #[inline]
    pub fn namesakes(&self, functor: Functor) -> impl Iterator<Item = PredicateId> {
        std::iter::successors(self.first_namesake.get(&functor).copied(), |&id| {
            self[id].next_namesake
        })
    }

    #[inline]
    pub fn find(&self, module: Atom, functor: Functor) -> Option<PredicateId> {
        self.namesakes(functor).find(|&id| self[id].module == module)
    }

    /// The module's own definition.
    pub fn defined(&self, module: Atom, functor: Functor) -> Option<PredicateId> {
        self.find(module, functor).filter(|&id| self[id].kind != Kind::Undefined)
    }

    pub fn create(&mut self, module: Atom, functor: Functor) -> PredicateId {
        let id = self.vacant.pop().unwrap_or(PredicateId(self.predicates.len() as u32));
        let predicate = Predicate {
            module,
            functor,
            kind: Kind::Undefined,
            meta: 0,
            modes: None,
            discontiguous: false,
            multifile: false,
            table: None,
            link: None,
            code: None,
            oversized: false,
            next_namesake: self.first_namesake.insert(functor, id),
        };
        match self.predicates.get_mut(id.0 as usize) {
            Some(place) => *place = predicate,
            None => self.predicates.push(predicate),
        }
        self.bytes += PREDICATE_SIZE;
        id
    }

    /// The bytes that predicates take apart from their clauses and code.
    pub fn predicates_size(&self) -> usize {
        (self.predicates.len() - self.vacant.len()) * PREDICATE_SIZE
    }

    /// The definition that code in `module` sees: its own, an imported one, one in `user` unless
    /// it is a library, or the system's.
    pub fn visible(&self, module: Atom, functor: Functor) -> Option<PredicateId> {
        let through = |module| self.defined(self.exporter(module, functor), functor);
        let sees_user = module != known::SYSTEM && !self.is_library(module);
        through(module)
            .or_else(|| through(self.modules.get(&module)?.base?))
            .or_else(|| through(known::USER).filter(|_| sees_user))
            .or_else(|| self.defined(known::SYSTEM, functor))
    }

    pub fn table(&self, id: PredicateId) -> Option<&Table> {
        self[id].table.as_deref()
    }

    /// Changes a predicate's table, keeping count of its size and of the code that it lets go.
    #[inline]
    pub fn update<T>(&mut self, id: PredicateId, change: impl FnOnce(&mut Table) -> T) -> T {
        let predicate = &mut self.predicates[id.0 as usize];
        let table =
            predicate.table.get_or_insert_with(|| Box::new(Table::new(predicate.functor.arity())));
        let (before, bytes, retired) = (table.bytes(), &mut self.bytes, &mut self.retired);
        let update = Update { table, before, bytes, retired };
        change(update.table)
    }

    fn tables(&self) -> impl Iterator<Item = &Table> {
        self.predicates.iter().filter_map(|predicate| predicate.table.as_deref())
    }

    fn all_code(&self) -> impl Iterator<Item = &Arc<Code>> {
        let compiled = self.predicates.iter().filter_map(|predicate| predicate.code.as_ref());
        compiled.chain(&self.retired).chain(self.tables().flat_map(Table::all_code))
    }

    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        for code in self.all_code() {
            for instruction in &code.instructions {
                marks.cells(instruction.constant().as_slice());
                // Replaced code may outlive its predicate.
                if let Instruction::End { layout } = instruction {
                    marks.atom(layout.module);
                    marks.atom(layout.functor.name());
                }
            }
        }
        self.tables().for_each(|table| marks.cells(table.all_cells()));
        for predicate in &self.predicates {
            predicate.modes.iter().for_each(|modes| marks.cells(&modes.0));
            marks.atom(predicate.module);
            marks.atom(predicate.functor.name());
        }
        for (&name, module) in &self.modules {
            marks.atom(name);
            module.mark_atoms(marks);
        }
    }
}
