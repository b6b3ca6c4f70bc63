//! Dropping the undefined predicates that calls, `abolish/1` and reloads leave behind.

use super::{Kind, PREDICATE_SIZE, Predicate, Program};
use crate::compile::{Instruction, PredicateId};
use crate::term::{Functor, Trusted, known};

/// What a dropped predicate has. No call can have so many arguments.
const VACANT: Functor = Functor::new(known::NIL, Functor::MAX_ARITY);

impl Predicate {
    /// Whether it holds nothing that a new one of its name would not come to have.
    fn is_blank(&self) -> bool {
        self.kind == Kind::Undefined
            && self.functor != VACANT
            && self.table.as_ref().is_none_or(|table| table.words().is_empty())
            && (self.modes.is_none() && !self.discontiguous && !self.multifile)
    }
}

impl Program {
    /// Drops each blank predicate that no code calls. The machine must say which it is running, and
    /// forget any other that it has noted.
    pub fn drop_unused(
        &mut self,
        _: &Trusted,
        is_running: impl Fn(PredicateId, &Predicate) -> bool,
    ) {
        let mut is_unused: Vec<bool> =
            self.ids().map(|id| self[id].is_blank() && !is_running(id, &self[id])).collect();
        self.journal.touched.iter().for_each(|id| is_unused[id.0 as usize] = false);
        let callees =
            self.all_code().flat_map(|code| code.instructions()).filter_map(Instruction::callee);
        callees.for_each(|id| is_unused[id.0 as usize] = false);
        for id in self.ids().filter(|id| is_unused[id.0 as usize]) {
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
            self.at(id).next_namesake = self.first_namesake.insert(functor, id);
        }
        for &id in &dropped {
            let predicate = &mut self.predicates[id.0 as usize];
            self.far_namesakes.remove(&(predicate.module, functor));
            (predicate.module, predicate.functor, predicate.link) = (known::SYSTEM, VACANT, None);
            self.bytes -= PREDICATE_SIZE + predicate.table.take().map_or(0, |table| table.bytes());
            self.bytes -= predicate.code.take().map_or(0, |code| code.bytes());
            self.entries[id.0 as usize] = None;
            self.vacant.push(id);
        }
    }
}
