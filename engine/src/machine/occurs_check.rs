//! The `occurs_check` flag. No instruction knows of it. Once a program mentions the flag, its clauses
//! leave `=/2` to the builtin, and look for a cycle after a head that repeats a variable.

use super::Machine;
use crate::term::{Cell, Terms, known, walk};

/// What a unification does that would make a cyclic term.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum OccursCheck {
    #[default]
    Succeed,
    Fail,
    Raise,
}

impl Machine {
    pub fn heed_occurs_check(&mut self) {
        if !std::mem::replace(&mut self.flags.heeds_occurs_check, true) {
            self.program.recompile();
        }
    }

    /// The body, after a check of the variables that the head repeats.
    pub(super) fn checked_body(&mut self, head: &[Cell], body: Cell) -> Cell {
        let head = self.heap.list(head.iter().copied());
        let singletons = crate::term::Set::from_iter(walk::singletons(&self.heap, head));
        let repeated =
            walk::variables(&self.heap, head).into_iter().filter(|v| !singletons.contains(v));
        repeated.fold(body, |body, variable| {
            let check = self.heap.compound(known::CHECK_CYCLES, &[variable]);
            self.heap.compound(known::COMMA, &[check, body])
        })
    }

    #[cold]
    pub(super) fn unify_checked(&mut self, left: Cell, right: Cell) -> bool {
        let mode = std::mem::take(&mut self.flags.occurs_check);
        let is_sound = self.unify_with_occurs_check(left, right).unwrap_or(false);
        let is_cyclic = !is_sound && self.tentatively(|m, _| m.unify(left, right));
        self.flags.occurs_check = mode;
        is_sound || is_cyclic && self.refuse_cycle(left, right)
    }

    /// Fails, or else wakes the hook that raises the error.
    pub fn refuse_cycle(&mut self, left: Cell, right: Cell) -> bool {
        if self.flags.occurs_check == OccursCheck::Raise {
            let hook = [known::CHECK_CYCLES.into(), self.heap.resolve(left), Cell::NIL];
            self.woken.extend([self.heap.compound(known::ATTRIBUTE, &hook), right]);
            self.interrupt();
        }
        self.flags.occurs_check != OccursCheck::Fail
    }
}
