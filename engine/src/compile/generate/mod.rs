//! The second pass: goals become [`Steps`] on unlimited virtual slots.
//!
//! A variable first met inside a branch gets a new slot in each branch, or is made before the
//! branch if it is needed afterwards.

mod branches;
mod expressions;
mod terms;

use super::goals::{Clause, Goal};
use super::instruction::{INLINE_ARGUMENTS, Instruction};
use super::steps::{BACKTRACK, Source, Step, Steps};
use super::summary::Proven;
use super::{PredicateId, Slot};
use crate::term::{Terms, Word, walk};

/// Leaves out the work that choosing the clause has `proven` needless.
pub fn steps(clause: &Clause, proven: Proven) -> Steps {
    let arity = clause.head().len() as Slot;
    let mut last_occurrence = vec![0; clause.block.len()];
    let mut occurrence_counts = last_occurrence.clone();
    for (index, variable) in clause.occurrences.iter().enumerate() {
        last_occurrence[variable.address()] = index;
        occurrence_counts[variable.address()] += 1;
    }
    let mut generator = Generator {
        clause,
        block: clause.block,
        last_occurrence,
        occurrence_counts,
        homes: vec![None; clause.block.len()],
        settled: Vec::new(),
        steps: Vec::new(),
        next_slot: arity + 1,
        next_label: BACKTRACK,
        copies_left: branches::MAX_COPIES,
        may_have_woken: false,
    };
    // Arguments that are new variables go first, so that the terms around them are built whole.
    for is_early in [true, false] {
        for (slot, &argument) in (0..).zip(clause.head()) {
            let term = clause.block.resolve(argument);
            let is_done = generator.home(term) == Some(slot) || proven.has_argument(slot as usize);
            if !is_done && (generator.is_fresh(term) || !is_early) {
                generator.get(slot, term);
            }
        }
    }
    let needed = |(index, goal)| (!proven.has_goal(index)).then_some(goal);
    let body: Vec<&Goal> = clause.body.iter().enumerate().filter_map(needed).collect();
    generator.sequence(&body, arity, true);
    let (slots, labels) = (generator.next_slot as usize, generator.next_label as usize);
    Steps { list: generator.steps, slots, labels }
}

struct Generator<'a> {
    clause: &'a Clause<'a>,
    block: &'a [Word],
    /// These three are indexed by a variable's address in the block.
    last_occurrence: Vec<usize>,
    occurrence_counts: Vec<usize>,
    homes: Vec<Option<Slot>>,
    /// The variables that have homes, so that leaving a branch can forget its own.
    settled: Vec<Word>,
    steps: Vec<Step>,
    next_slot: Slot,
    next_label: i32,
    /// How many more branches may get their own copy of the goals after them.
    copies_left: usize,
    /// A goal of the body may have woken others, which have not run yet.
    may_have_woken: bool,
}

impl Generator<'_> {
    fn emit(&mut self, instruction: Instruction) {
        self.steps.push(Step::Do(instruction));
    }

    fn slot(&mut self) -> Slot {
        // The next pass refuses a clause that reaches the last slot.
        self.next_slot = self.next_slot.saturating_add(1);
        self.next_slot - 1
    }

    fn label(&mut self) -> i32 {
        self.next_label += 1;
        self.next_label
    }

    fn place(&mut self, label: i32) {
        self.steps.push(Step::Label { label, framed: false });
    }

    /// Emits an instruction that writes a new slot.
    fn compute(&mut self, instruction: impl FnOnce(Slot) -> Instruction) -> Slot {
        let to = self.slot();
        self.emit(instruction(to));
        to
    }

    fn home(&self, term: Word) -> Option<Slot> {
        if term.is_var() { self.homes[term.address()] } else { None }
    }

    fn is_fresh(&self, term: Word) -> bool {
        term.is_var() && self.home(term).is_none()
    }

    fn settle(&mut self, variable: Word, slot: Slot) -> Slot {
        self.homes[variable.address()] = Some(slot);
        self.settled.push(variable);
        slot
    }

    fn settle_anew(&mut self, variable: Word) -> Slot {
        let slot = self.slot();
        self.settle(variable, slot)
    }

    fn forget_since(&mut self, settled: usize) {
        for variable in self.settled.drain(settled..) {
            self.homes[variable.address()] = None;
        }
    }

    fn call(&mut self, predicate: PredicateId, terms: &[Word], last: bool) {
        let terms: Vec<Word> = terms.iter().map(|&term| self.block.resolve(term)).collect();
        // A variable may be left for the call to make only if nothing else in the call needs it.
        let mut arguments = Vec::with_capacity(terms.len());
        for (index, &term) in terms.iter().enumerate() {
            let is_needed_again =
                |later: &Word| walk::contains(self.block, *later, |other| other == term);
            arguments.push(if term.is_immediate() {
                Source::Constant(term)
            } else if self.is_fresh(term) && !terms[index + 1..].iter().any(is_needed_again) {
                Source::Fresh(self.settle_anew(term))
            } else {
                Source::Slot(self.put(term))
            });
        }
        self.steps.push(Step::Call { predicate, arguments, last });
    }

    fn builtin(&mut self, row: u16, terms: &[Word]) {
        let mut arguments = [0; INLINE_ARGUMENTS];
        for (slot, &term) in arguments.iter_mut().zip(terms) {
            *slot = self.put(term);
        }
        self.emit(Instruction::Builtin { count: terms.len() as u8, row, arguments });
    }

    /// Woken goals run before the next goal of the body can bind or fail. The instructions of most
    /// goals see to that, but those that unify also serve the head, where nothing may run.
    fn wake_before(&mut self, goal: &Goal) {
        let is_old = |term: &Word| !self.is_fresh(self.block.resolve(*term));
        let (unifies, may_wake) = match goal {
            Goal::Unify(left, right) => (is_old(left) && is_old(right), self.may_have_woken),
            Goal::Is(result, _) => (is_old(result), self.may_have_woken),
            Goal::Argument([.., argument]) => (false, is_old(argument)),
            Goal::Call(..) | Goal::Builtin(..) | Goal::NameArity(..) | Goal::OrderOf(..) => {
                (false, true)
            }
            Goal::Cut | Goal::Fail => (false, false),
            Goal::Test(_) | Goal::Choice(..) => (false, self.may_have_woken),
        };
        if unifies && self.may_have_woken {
            self.emit(Instruction::Wake);
        }
        self.may_have_woken = unifies || may_wake;
    }

    /// `level` is where a cut goes. A sequence that is `last` ends the clause.
    fn sequence(&mut self, goals: &[&Goal], level: Slot, last: bool) {
        for (index, goal) in goals.iter().enumerate() {
            let rest = &goals[index + 1..];
            self.wake_before(goal);
            match goal {
                Goal::Call(predicate, arguments) => {
                    self.call(*predicate, arguments, last && rest.is_empty())
                }
                Goal::Builtin(row, terms) => self.builtin(*row, terms),
                Goal::Argument([number, term, argument]) => {
                    let (number, from) = (self.put(*number), self.put(*term));
                    let found = self.compute(|to| Instruction::Argument { to, number, from });
                    self.get(found, *argument);
                }
                Goal::NameArity(terms, row) => {
                    let (from, [_, name, arity]) =
                        (self.put(terms[0]), terms.map(|term| self.block.resolve(term)));
                    if self.is_fresh(name) && self.is_fresh(arity) && name != arity {
                        let (name, arity) = (self.settle_anew(name), self.settle_anew(arity));
                        self.emit(Instruction::NameArity { name, arity, from });
                    } else {
                        self.builtin(*row, terms);
                    }
                }
                Goal::OrderOf(terms @ [order, left, right], row) => {
                    if self.is_fresh(self.block.resolve(*order)) {
                        let (left, right) = (self.put(*left), self.put(*right));
                        let found = self.compute(|to| Instruction::OrderOf { to, left, right });
                        self.get(found, *order);
                    } else {
                        self.builtin(*row, terms);
                    }
                }
                Goal::Unify(left, right) => self.unify(*left, *right),
                Goal::Is(result, expression) => self.is(*result, *expression),
                Goal::Test(test) => self.test(*test, BACKTRACK),
                Goal::Cut => self.emit(Instruction::Cut { level }),
                Goal::Fail => self.emit(Instruction::Fail),
                Goal::Choice(arms, inside) => {
                    if last && (rest.is_empty() || self.copies_rest(arms, rest)) {
                        return self.choice(arms, Some(rest), level);
                    }
                    self.joining_choice(arms, inside.clone(), level);
                }
            }
        }
        // The next pass drops this, like any other step, if nothing leads to it.
        self.steps.extend(last.then_some(Step::Proceed));
    }
}
