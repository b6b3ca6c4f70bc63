//! Undoing changes to the clauses, at a cost in proportion to those changes.
//!
//! A transaction is the generation in which it began. Clauses born since then need no record, and
//! an erased clause stays in its table, as it does for a search that can still see it.

use super::{Kind, Program};
use crate::compile::PredicateId;
use crate::term::{Set, known};

#[derive(Clone, Copy)]
pub(super) enum Change {
    /// The clause with this birth.
    Erased(u64),
    /// The predicate was of this kind.
    Was(Kind),
}

#[derive(Clone, Default)]
pub(super) struct Journal {
    /// Each open transaction's generation and its first change, outermost first.
    open: Vec<(u64, usize)>,
    changes: Vec<(PredicateId, Change)>,
    pub touched: Set<PredicateId>,
}

impl Journal {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.open[..]) + size_of_val(&self.changes[..])
    }
}

impl Program {
    /// How many are open.
    pub fn transactions(&self) -> usize {
        self.journal.open.len()
    }

    /// Gives the number of those that were open already.
    pub fn begin_transaction(&mut self) -> usize {
        self.journal.open.push((self.generation, self.journal.changes.len()));
        self.transactions() - 1
    }

    /// The generations whose clauses may have to come back.
    pub fn kept_generations(&self) -> Vec<u64> {
        self.journal.open.iter().map(|open| open.0).collect()
    }

    /// Notes that a predicate is about to change, and tells whether that may be undone. What the
    /// engine and its libraries keep for themselves never is.
    #[inline]
    pub(super) fn touch(&mut self, id: PredicateId, change: Option<Change>) -> bool {
        let Some(&(start, _)) = self.journal.open.last() else { return false };
        let (module, name) = (self[id].module, self[id].functor.name());
        if module == known::SYSTEM || self.is_library(module) || name.is_private() {
            return false;
        }
        self.journal.touched.insert(id);
        let is_needed =
            |change: &Change| !matches!(*change, Change::Erased(birth) if birth > start);
        self.journal.changes.extend(change.filter(is_needed).map(|change| (id, change)));
        true
    }

    /// Closes transactions until `depth` are open. Their changes become those of the next.
    pub fn commit(&mut self, depth: usize) {
        self.journal.open.truncate(depth);
        if depth == 0 {
            self.journal = Journal::default();
        }
    }

    /// Closes them and undoes their changes. Gives the predicates that had any.
    pub fn roll_back(&mut self, depth: usize) -> Vec<PredicateId> {
        let Some(&(start, first)) = self.journal.open.get(depth) else { return Vec::new() };
        let is_changed = |&id: &PredicateId| self.table(id).is_some_and(|t| t.modified > start);
        let changed: Vec<_> = self.journal.touched.iter().copied().filter(is_changed).collect();
        let changes = self.journal.changes.split_off(first);
        self.commit(depth);
        self.generation += 1;
        let generation = self.generation;
        for (id, change) in changes.into_iter().rev() {
            match change {
                Change::Erased(birth) if birth > start => {}
                Change::Erased(birth) => {
                    let clause = self.update(id, |table| table.revive(birth, generation));
                    self.alert_readers(id, clause);
                }
                Change::Was(kind) => self.set_kind(id, kind),
            }
            self.clauses_changed(id);
        }
        for &id in &changed {
            for clause in self.table(id).map_or(0..0, |table| table.born_after(start)) {
                self.erase(id, clause);
            }
        }
        self.journal.changes.truncate(first);
        changed
    }
}
