//! Dropping the undefined predicates that calls, `abolish/1` and reloads leave behind.

use super::{Kind, PREDICATE_SIZE, Predicate, Program};
use crate::compile::{Instruction, PredicateId};
use crate::term::pace::{Pace, Paced};
use crate::term::{Functor, known};

/// What a dropped predicate has. No call can have so many arguments.
const VACANT: Functor = Functor::new(known::NIL, Functor::MAX_ARITY);

impl Predicate {
    /// Whether it holds nothing that a new one of its name would not come to have.
    fn is_blank(&self) -> bool {
        self.kind == Kind::Undefined
            && self.functor != VACANT
            && self.table.as_ref().is_none_or(|table| table.all_cells().is_empty())
            && (self.modes.is_none() && !self.discontiguous && !self.multifile)
    }
}

impl Program {
    /// Drops and reports each blank predicate that no code calls, unless it is running. A stop
    /// leaves the rest.
    pub fn drop_unused(
        &mut self,
        is_running: impl Fn(PredicateId, &Predicate) -> bool,
        mut dropped: impl FnMut(PredicateId),
    ) {
        let mut is_unused: Vec<bool> =
            self.ids().map(|id| self[id].is_blank() && !is_running(id, &self[id])).collect();
        let mut pace = Pace::default();
        let callees = self.all_code().flat_map(|code| {
            pace.advance(1 + code.instructions.len() / 16);
            code.instructions.iter().filter_map(Instruction::callee)
        });
        callees.for_each(|id| is_unused[id.0 as usize] = false);
        for id in self.ids().filter(|id| is_unused[id.0 as usize]).paced() {
            if self[id].functor != VACANT {
                self.drop_namesakes(self[id].functor, &is_unused)
                    .into_iter()
                    .for_each(&mut dropped);
            }
        }
    }

    fn drop_namesakes(&mut self, functor: Functor, is_unused: &[bool]) -> Vec<PredicateId> {
        let (dropped, kept): (Vec<_>, Vec<_>) =
            self.namesakes(functor).partition(|id| is_unused[id.0 as usize]);
        self.first_namesake.remove(&functor);
        for &id in kept.iter().rev() {
            self[id].next_namesake = self.first_namesake.insert(functor, id);
        }
        for &id in &dropped {
            let predicate = &mut self.predicates[id.0 as usize];
            (predicate.module, predicate.functor, predicate.link) = (known::SYSTEM, VACANT, None);
            self.bytes -= PREDICATE_SIZE + predicate.table.take().map_or(0, |table| table.bytes());
            self.bytes -= predicate.code.take().map_or(0, |code| code.bytes());
            self.vacant.push(id);
        }
        dropped
    }
}
