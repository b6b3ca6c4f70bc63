//! Dropping the predicates that calls of unknown procedures have left behind.

use super::{Database, Kind, PREDICATE_SIZE, Predicate};
use crate::compile::PredicateId;
use crate::term::pace::Paced;
use crate::term::{Functor, known};

/// What a dropped predicate has. No call can have so many arguments.
const VACANT: Functor = Functor::new(known::NIL, Functor::MAX_ARITY);

impl Predicate {
    /// Whether it holds nothing that a new one of its name would not.
    fn is_blank(&self) -> bool {
        self.kind == Kind::Undefined
            && self.functor != VACANT
            && (self.link.is_none() && self.table.is_none() && self.code.is_none())
            && (self.modes.is_none() && !self.discontiguous && !self.multifile)
    }
}

impl Database {
    /// Drops each blank predicate that no code calls, other than `called`. A stop leaves the rest.
    pub fn drop_unknown_predicates(&mut self, called: Option<PredicateId>) {
        let mut is_unused: Vec<bool> =
            self.predicates.iter().paced().map(Predicate::is_blank).collect();
        let instructions = self.all_code().flat_map(|code| &code.instructions).paced();
        for id in instructions.filter_map(|instruction| instruction.callee()).chain(called) {
            is_unused[id.0 as usize] = false;
        }
        for id in self.ids().paced() {
            if is_unused[id.0 as usize] && self[id].functor != VACANT {
                self.drop_namesakes(self[id].functor, &is_unused);
            }
        }
    }

    fn drop_namesakes(&mut self, functor: Functor, is_unused: &[bool]) {
        let (dropped, kept): (Vec<_>, Vec<_>) =
            self.namesakes(functor).partition(|id| is_unused[id.0 as usize]);
        self.first_namesake.remove(&functor);
        for &id in kept.iter().rev() {
            self[id].next_namesake = self.first_namesake.insert(functor, id);
        }
        for id in dropped {
            (self[id].module, self[id].functor) = (known::SYSTEM, VACANT);
            self.vacant.push(id);
            self.bytes -= PREDICATE_SIZE;
        }
    }
}
