//! Modules, predicates and their clauses.
//!
//! Every module and functor that code mentions has a predicate, defined or not. An undefined one
//! is linked to the definition that its module sees when it is first called. Any new definition of
//! a functor drops the links of all its namesakes. Only an undefined predicate that no code
//! calls is ever dropped.

mod chains;
mod clauses;
mod index;
mod link;
#[cfg(test)]
mod model_tests;
mod modules;
mod table;
mod transactions;
mod unused;
mod watches;

use std::sync::Arc;

pub use clauses::Origin;
pub use modules::Module;
pub use table::{Cursor, Table};
pub use watches::Reader;

use crate::compile::{Code, Entry, Instruction, PredicateId};
use crate::term::stored::Block;
use crate::term::{Atom, AtomMarks, Functor, Map, Set, Stored, Terms, known};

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
    /// Tables may follow the changes to its clauses.
    pub incremental: bool,
    pub table: Option<Box<Table>>,
    /// The definition that a call reaches, once it is known.
    pub link: Option<PredicateId>,
    /// The compiled clauses of a static predicate, once it has been called.
    pub code: Option<Arc<Code>>,
    /// One of its clauses is too large to compile.
    pub oversized: bool,
    /// How many more calls search its table, because a clause was added after it was compiled.
    delay: u8,
    next_namesake: Option<PredicateId>,
}

const FEW_NAMESAKES: usize = 8;

/// With its shares of the tables that find it.
const PREDICATE_SIZE: usize = 2 * size_of::<Predicate>();

#[derive(Clone, Default)]
pub struct Program {
    predicates: Vec<Predicate>,
    first_namesake: Map<Functor, PredicateId>,
    /// The predicates that come after the first [`FEW_NAMESAKES`] with their functor.
    far_namesakes: Map<(Atom, Functor), PredicateId>,
    /// The modules that another imports from, or is based on.
    pub shared_modules: Set<Atom>,
    /// Counts the changes to static predicates and to links.
    pub revision: u64,
    /// The places of dropped predicates.
    vacant: Vec<PredicateId>,
    modules: Map<Atom, Module>,
    /// Counts changes to clauses. A call sees the clauses of the generation in which it began.
    generation: u64,
    entries: Vec<Option<Entry>>,
    retired: Vec<Arc<Code>>,
    journal: transactions::Journal,
    pub watches: watches::Watches,
    bytes: usize,
    pub is_loading_library: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Placement {
    Front,
    Back,
}

impl std::ops::Index<PredicateId> for Program {
    type Output = Predicate;

    #[inline]
    fn index(&self, id: PredicateId) -> &Predicate {
        &self.predicates[id.0 as usize]
    }
}

impl Program {
    #[inline]
    fn at(&mut self, id: PredicateId) -> &mut Predicate {
        &mut self.predicates[id.0 as usize]
    }

    /// The size of all modules, predicates, tables and code.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.bytes + self.journal.bytes() + self.watches.bytes()
    }

    #[inline]
    pub fn generation(&self) -> u64 {
        self.generation
    }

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
        let near =
            self.namesakes(functor).take(FEW_NAMESAKES).find(|&id| self[id].module == module);
        near.or_else(|| self.far_namesakes.get(&(module, functor)).copied())
    }

    /// The module's own definition.
    pub fn defined(&self, module: Atom, functor: Functor) -> Option<PredicateId> {
        self.find(module, functor).filter(|&id| self[id].kind != Kind::Undefined)
    }

    /// The predicate that `module` calls for `functor`, defined or not.
    #[inline]
    pub fn predicate(&mut self, module: Atom, functor: Functor) -> PredicateId {
        self.find(module, functor).unwrap_or_else(|| self.create(module, functor))
    }

    fn create(&mut self, module: Atom, functor: Functor) -> PredicateId {
        let id = self.vacant.pop().unwrap_or(PredicateId(self.predicates.len() as u32));
        let predicate = Predicate {
            module,
            functor,
            kind: Kind::Undefined,
            meta: 0,
            modes: None,
            discontiguous: false,
            multifile: false,
            incremental: false,
            table: None,
            link: None,
            code: None,
            oversized: false,
            delay: 0,
            next_namesake: self.first_namesake.insert(functor, id),
        };
        match self.predicates.get_mut(id.0 as usize) {
            Some(place) => *place = predicate,
            None => self.predicates.push(predicate),
        }
        let far = self.namesakes(functor).nth(FEW_NAMESAKES);
        self.far_namesakes
            .extend(far.map(|far| ((self.predicates[far.0 as usize].module, functor), far)));
        self.entries.resize(self.predicates.len(), None);
        self.bytes += PREDICATE_SIZE;
        id
    }

    /// The bytes that predicates take apart from their clauses and code.
    pub fn predicates_size(&self) -> usize {
        (self.predicates.len() - self.vacant.len()) * PREDICATE_SIZE
    }

    /// Adds to what is declared of a predicate.
    pub fn declare(&mut self, id: PredicateId, discontiguous: bool, multifile: bool) {
        self.at(id).discontiguous |= discontiguous;
        self.at(id).multifile |= multifile;
    }

    pub fn declare_incremental(&mut self, id: PredicateId) {
        self.at(id).incremental = true;
    }

    /// `modes` is the head in its `meta_predicate` declaration.
    pub fn declare_meta(&mut self, id: PredicateId, modes: Stored) {
        let words = modes.words();
        let needs_module = |&mode| {
            let mode = words.resolve(mode);
            mode.as_int().is_some()
                || matches!(mode.as_atom(), Some(known::COLON | known::CARET | known::DOUBLE_SLASH))
        };
        let count = self[id].functor.arity().min(u32::BITS as usize);
        let flags = words.arguments(words[0]).iter().take(count).map(needs_module);
        self.at(id).meta = flags.rev().fold(0, |mask, flag| mask << 1 | u32::from(flag));
        self.bytes += modes.bytes();
        self.bytes -= self.at(id).modes.replace(modes.into()).map_or(0, |old| old.bytes());
        self.relink_in(self[id].module, self[id].functor);
    }

    /// The block's roots are the arguments of the head, and then the body.
    pub fn add(&mut self, id: PredicateId, block: &Block, placement: Placement, origin: Origin) {
        assert_eq!(block.roots(), self[id].functor.arity() + 1);
        self.add_words(id, block.words(), placement, origin);
    }

    fn add_words(
        &mut self,
        id: PredicateId,
        block: &[crate::term::Word],
        placement: Placement,
        origin: Origin,
    ) {
        self.generation += 1;
        let generation = self.generation;
        self.touch(id, None);
        if self[id].incremental {
            self.watches.alert(id, block);
        }
        self.update(id, |table| {
            table.add(block, placement == Placement::Front, origin, generation)
        });
        if self[id].code.is_some() {
            let count = self.table(id).map_or(0, Table::len);
            self.at(id).delay = if count > 8 { count.min(255) as u8 } else { 0 };
        }
        self.clauses_changed(id);
    }

    /// Counts a call of a static predicate without code. Clauses and calls may come by turns, and to
    /// compile them all each time would be quadratic.
    pub fn is_due_to_compile(&mut self, id: PredicateId) -> bool {
        let delay = self[id].delay;
        self.at(id).delay = delay.saturating_sub(1);
        delay == 0
    }

    /// Adds the clauses of one predicate to another of the same arity.
    pub fn copy_clauses(&mut self, from: PredicateId, to: PredicateId) {
        assert_eq!(self[from].functor.arity(), self[to].functor.arity());
        let Some(table) = self[from].table.clone() else { return };
        for clause in table.alive() {
            self.add_words(to, table.block(clause), Placement::Back, table.origin(clause));
        }
    }

    /// False if the clause was erased already.
    #[inline]
    pub fn erase(&mut self, id: PredicateId, clause: u32) -> bool {
        self.generation += 1;
        let generation = self.generation;
        let may_return = self.transactions() > 0 && {
            let birth = self.table(id).and_then(|table| table.birth_of_living(clause));
            self.touch(id, birth.map(transactions::Change::Erased))
        };
        self.alert_readers(id, clause);
        let erased = self.update(id, |table| table.erase(clause, generation, may_return));
        self.clauses_changed(id);
        erased
    }

    #[inline]
    fn alert_readers(&mut self, id: PredicateId, clause: u32) {
        if let Predicate { incremental: true, table: Some(table), .. } =
            &self.predicates[id.0 as usize]
        {
            self.watches.alert(id, table.block(clause));
        }
    }

    /// For searching, which changes neither the table's size nor its code.
    #[inline(always)]
    pub fn table_mut(&mut self, id: PredicateId) -> Option<&mut Table> {
        self.at(id).table.as_deref_mut()
    }

    pub fn table(&self, id: PredicateId) -> Option<&Table> {
        self[id].table.as_deref()
    }

    /// Changes a predicate's table, keeping count of its size and of the code that it lets go.
    #[inline]
    pub fn update<T>(&mut self, id: PredicateId, change: impl FnOnce(&mut Table) -> T) -> T {
        let predicate = &mut self.predicates[id.0 as usize];
        let before = predicate.table.as_ref().map_or(0, |table| table.bytes());
        let table =
            predicate.table.get_or_insert_with(|| Box::new(Table::new(predicate.functor.arity())));
        let result = change(table);
        self.bytes = self.bytes + table.bytes() - before;
        while let Some(code) = table.released.pop() {
            self.bytes += code.bytes();
            self.retired.push(code);
        }
        result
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
            for instruction in code.instructions() {
                marks.cells(instruction.constant().as_slice());
                // Replaced code may outlive its predicate.
                if let Instruction::End { layout } = instruction {
                    marks.atom(layout.module);
                    marks.atom(layout.functor.name());
                }
            }
        }
        self.tables().for_each(|table| marks.cells(table.words()));
        self.watches.mark_atoms(marks);
        for predicate in &self.predicates {
            predicate.modes.iter().for_each(|modes| marks.cells(modes.words()));
            marks.atom(predicate.module);
            marks.atom(predicate.functor.name());
        }
        for (&name, module) in &self.modules {
            marks.atom(name);
            module.mark_atoms(marks);
        }
    }
}
