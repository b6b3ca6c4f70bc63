//! Dropping the predicates that calls of unknown procedures have left behind.

use super::{Database, Kind, PREDICATE_SIZE, Predicate};
use crate::compile::{Instruction, PredicateId};
use crate::term::pace::{Pace, Paced};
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
        let mut is_unused: Vec<bool> = self.predicates.iter().map(Predicate::is_blank).collect();
        let mut pace = Pace::default();
        let callees = self.all_code().flat_map(|code| {
            pace.advance(1 + code.instructions.len() / 16);
            code.instructions.iter().filter_map(Instruction::callee)
        });
        callees.chain(called).for_each(|id| is_unused[id.0 as usize] = false);
        for id in self.ids().filter(|id| is_unused[id.0 as usize]).paced() {
            if self[id].functor != VACANT {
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
