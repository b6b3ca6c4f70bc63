//! Steps for disjunctions and if-then-else.
//!
//! Where little follows them, each branch gets its own copy of that, so what a branch computes
//! stays in a register and a branch that calls nothing needs no frame.

use std::ops::Range;

use super::Generator;
use crate::compile::Slot;
use crate::compile::goals::{Arm, Commit, Goal};
use crate::compile::instruction::Instruction;
use crate::compile::steps::Step;
use crate::term::{Terms, Word};

/// These bound the code that copying makes, and the recursion.
pub(super) const MAX_COPIES: usize = 16;
const MAX_COPIED_GOALS: usize = 8;
const MAX_COPYING_NODES: usize = 600;

impl Generator<'_> {
    /// Whether the arms should each go on with their own copy of `rest`, which ends the clause.
    pub(super) fn copies_rest(&mut self, arms: &[Arm], rest: &[&Goal]) -> bool {
        let copies = arms.iter().filter(|arm| may_succeed(arm)).count();
        let is_small = || {
            self.clause.nodes <= MAX_COPYING_NODES
                && rest.iter().map(|goal| size(goal)).sum::<usize>() <= MAX_COPIED_GOALS
        };
        let copies_rest =
            self.clause.unit.optimise && (1..=self.copies_left).contains(&copies) && is_small();
        self.copies_left -= if copies_rest { copies } else { 0 };
        copies_rest
    }

    /// Arms that join again. `inside` are their occurrences of variables.
    pub(super) fn joining_choice(&mut self, arms: &[Arm], inside: Range<usize>, level: Slot) {
        for &variable in &self.clause.occurrences[inside.clone()] {
            if self.last_occurrence[variable.address()] >= inside.end {
                self.put(variable);
            }
        }
        if arms.iter().filter(|arm| may_succeed(arm)).count() > 1 && self.may_make_frame(arms) {
            self.steps.push(Step::Save);
        }
        self.choice(arms, None, level);
    }

    /// `rest` is what follows in each arm, if they end the clause.
    pub(super) fn choice(&mut self, arms: &[Arm], rest: Option<&[&Goal]>, level: Slot) {
        let (end, woken_before, mut woken_after) = (self.label(), self.may_have_woken, false);
        for (index, arm) in arms.iter().enumerate() {
            self.may_have_woken = woken_before;
            let settled = self.settled.len();
            let next = (index + 1 < arms.len()).then(|| self.label());
            let has_choice_point = next.is_some_and(|next| self.condition(arm, next));
            let after = rest.filter(|_| may_succeed(arm)).unwrap_or_default();
            let body: Vec<&Goal> = arm.body.iter().chain(after.iter().copied()).collect();
            self.sequence(&body, level, rest.is_some());
            if let Some(next) = next {
                self.emit(Instruction::Jump { target: end });
                self.place(next);
                let is_negation =
                    arm.commit == Commit::Everything && matches!(arm.body[..], [Goal::Fail]);
                let trust = Step::Do(Instruction::TrustElse { is_negation });
                self.steps.extend(has_choice_point.then_some(trust));
            }
            self.forget_since(settled);
            woken_after |= self.may_have_woken;
        }
        self.may_have_woken = woken_after;
        self.place(end);
    }

    fn is_jump(&self, arm: &Arm) -> bool {
        let is_pure = |goal: &Goal| matches!(goal, Goal::Test(_) | Goal::Fail);
        self.clause.unit.optimise
            && arm.commit != Commit::Nothing
            && arm.condition.iter().all(is_pure)
    }

    fn is_shallow(&self, arm: &Arm) -> bool {
        self.clause.unit.optimise
            && arm.commit == Commit::Everything
            && calls_nothing(&arm.condition)
    }

    /// Whether some way through the arms that succeeds may make a frame.
    fn may_make_frame(&self, arms: &[Arm]) -> bool {
        let inside = |goal: &Goal| match goal {
            Goal::Choice(arms, _) => self.may_make_frame(arms),
            _ => matches!(goal, Goal::Call(..)),
        };
        let saves = |arm: &Arm| !self.is_jump(arm) && !self.is_shallow(arm);
        arms[..arms.len() - 1].iter().any(saves)
            || arms
                .iter()
                .any(|arm| may_succeed(arm) && arm.condition.iter().chain(&arm.body).any(inside))
    }

    /// Emits an arm's condition, and tells whether it fails by way of a choice point.
    fn condition(&mut self, arm: &Arm, otherwise: i32) -> bool {
        if self.is_jump(arm) {
            for goal in &arm.condition {
                match goal {
                    Goal::Test(test) => self.test(*test, otherwise),
                    _ => self.emit(Instruction::Jump { target: otherwise }),
                }
            }
            return false;
        }
        let (level, shallow, foresight) = (self.slot(), self.is_shallow(arm), self.foresight(arm));
        self.steps.push(Step::Try { foresight, level, otherwise, shallow });
        self.may_have_woken = false;
        // A cut in the condition is local to it: it goes to the level of one more choice point.
        let mut local = level;
        if has_cut(&arm.condition) {
            local = self.compute(|to| Instruction::AddInt { to, left: level, right: Word::int(1) });
        }
        self.sequence(&Vec::from_iter(&arm.condition), local, false);
        match arm.commit {
            Commit::Nothing => {}
            Commit::LaterArms => self.emit(Instruction::SoftCut { level }),
            Commit::Everything => self.emit(Instruction::Cut { level }),
        }
        self.may_have_woken &= arm.commit == Commit::Nothing;
        self.steps.extend(shallow.then_some(Step::EndShallow));
        true
    }

    /// A look ahead, for an arm that opens by unifying a known variable.
    fn foresight(&self, arm: &Arm) -> Option<Instruction> {
        let goals = if arm.commit == Commit::Nothing { &arm.body } else { &arm.condition };
        let &Goal::Unify(left, right) = goals.first().filter(|_| self.clause.unit.optimise)? else {
            return None;
        };
        let all = arm.commit == Commit::Everything && goals.len() == 1;
        let [left, right] = [left, right].map(|term| self.block.resolve(term));
        let (from, term) = match (self.home(left), self.home(right)) {
            (Some(left), Some(right)) => return Some(Instruction::Foresee { all, left, right }),
            (Some(from), None) => (from, right),
            (None, from) => (from?, left),
        };
        let key = self.block.key(term).filter(|_| term.is_immediate() || term.is_compound())?;
        let arguments: Vec<Word> = self
            .block
            .arguments(term)
            .iter()
            .map(|&argument| self.block.resolve(argument))
            .collect();
        let is_new = |(index, argument): (usize, &Word)| {
            self.is_fresh(*argument) && !arguments[..index].contains(argument)
        };
        Some(Instruction::ForeseeKey {
            all: all && arguments.iter().enumerate().all(is_new),
            from,
            key,
        })
    }
}

fn may_succeed(arm: &Arm) -> bool {
    !matches!(arm.body.last(), Some(Goal::Fail))
}

fn size(goal: &Goal) -> usize {
    match goal {
        Goal::Choice(arms, _) => {
            arms.iter().flat_map(|arm| arm.condition.iter().chain(&arm.body)).map(size).sum()
        }
        _ => 1,
    }
}

/// Whether the goals run without a call. Choice points that they leave among themselves do not
/// matter, as the allocator sees every way back into them.
fn calls_nothing(goals: &[Goal]) -> bool {
    goals.iter().all(|goal| match goal {
        Goal::Call(..) | Goal::Cut => false,
        Goal::Choice(arms, _) => {
            arms.iter().all(|arm| calls_nothing(&arm.condition) && calls_nothing(&arm.body))
        }
        _ => true,
    })
}

fn has_cut(goals: &[Goal]) -> bool {
    goals.iter().any(|goal| match goal {
        Goal::Choice(arms, _) => arms.iter().any(|arm| has_cut(&arm.body)),
        _ => matches!(goal, Goal::Cut),
    })
}
