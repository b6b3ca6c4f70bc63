//! Choice points: making them, backtracking to them and cutting them.

use super::Translator;
use super::facts::Fact;
use super::state::{BOUNDARY, CHOICE, field};
use crate::abi::{choice, tag};
use crate::micro::Alu::*;
use crate::micro::Relation::*;
use crate::micro::*;
use crate::procedure::Slot;

impl Translator<'_> {
    pub(super) fn push_choice(&mut self, alternative: usize, saved: u16, framed: bool) {
        let abi = self.abi;
        self.find_stack_top();
        self.address_of(RIGHT, LEFT.at(i32::from(saved) + choice::SPARE));
        self.branch(RIGHT, Greater, field(abi.stack.length), self.leave);
        self.copy(RIGHT, field(abi.choices.length));
        self.branch(RIGHT, Equal, field(abi.choices.capacity), self.leave);
        self.alu(Add, RIGHT, 1);
        self.copy(field(abi.choices.length), RIGHT);
        self.alu(Add, TERM, i64::from(choice::SIZE));
        self.copy(CHOICE, TERM);
        for number in 0..saved {
            self.copy(STACK.word(LEFT, number.into()), self.place_of(Slot::Register(number)));
        }
        self.alu(Add, LEFT, i64::from(saved));
        self.copy(TERM.at(choice::TOP), LEFT);
        self.copy(TERM.at(choice::SAVED), i64::from(saved));
        self.copy(LEFT, self.address(alternative));
        self.copy(TERM.at(choice::ALTERNATIVE), LEFT);
        if !framed {
            self.copy(LEFT, field(abi.continuation));
        }
        self.copy(TERM.at(choice::CONTINUATION), LEFT);
        self.copy(TERM.at(choice::FRAME), FRAME);
        self.store_cells(TERM.at(choice::HEAP), TOP);
        self.copy(TERM.at(choice::TRAIL), field(abi.trail.length));
        self.copy(BOUNDARY, TOP);
        self.facts.alternative = Some(alternative);
    }

    /// Restores the state of the newest choice point, which it leaves in `TERM`.
    fn restore(&mut self, saved: u16) {
        self.copy(TERM, CHOICE);
        self.copy(LEFT, TERM.at(choice::HEAP));
        self.branch(LEFT, Below, field(self.abi.old), self.leave_failing);
        self.alu(ShiftLeft, LEFT, 3);
        self.copy(TOP, LEFT);
        self.undo();
        self.copy(FRAME, TERM.at(choice::FRAME));
        self.copy(field(self.abi.continuation), TERM.at(choice::CONTINUATION));
        if saved > 0 {
            self.copy(LEFT, TERM.at(choice::TOP));
        }
        for number in 0..saved {
            let place = STACK.word(LEFT, i32::from(number) - i32::from(saved));
            self.set(Slot::Register(number), place, Fact::NOTHING);
        }
    }

    /// Unwinds the trail. It borrows `FRAME`, which is about to be restored.
    fn undo(&mut self) {
        let (trail, done) = (self.abi.trail, self.label());
        self.copy(LEFT, field(trail.length));
        self.copy(RIGHT, TERM.at(choice::TRAIL));
        self.branch(LEFT, Equal, RIGHT, done);
        self.copy(field(trail.length), RIGHT);
        for end in [LEFT, RIGHT] {
            self.alu(ShiftLeft, end, 4);
            self.alu(Add, end, field(trail.start));
        }
        let again = self.here();
        self.alu(Subtract, LEFT, 16);
        self.copy(FRAME, LEFT.at(0));
        self.copy(HEAP.word(FRAME, 0), LEFT.at(8));
        self.branch(LEFT, Unequal, RIGHT, again);
        self.place(done);
    }

    pub(super) fn retry(&mut self, saved: u16) {
        self.restore(saved);
        self.copy(BOUNDARY, TOP);
        self.copy(TERM.at(choice::ALTERNATIVE), self.address(self.step + 1));
        self.count_older_choices();
        self.copy(field(self.abi.cut_level), LEFT);
        self.facts.alternative = Some(self.step + 1);
    }

    pub(super) fn trust(&mut self, saved: u16, is_call: bool) {
        self.restore(saved);
        self.count_older_choices();
        self.copy(field(self.abi.choices.length), LEFT);
        if is_call {
            self.copy(field(self.abi.cut_level), LEFT);
        }
        self.address_of(LEFT, TERM.at(-choice::SIZE));
        self.copy(CHOICE, LEFT);
        self.lower_boundary();
    }

    fn count_older_choices(&mut self) {
        self.copy(LEFT, field(self.abi.choices.length));
        self.alu(Subtract, LEFT, 1);
    }

    /// For the newest choice point, which is in `LEFT`.
    fn lower_boundary(&mut self) {
        self.copy(LEFT, LEFT.at(choice::HEAP));
        self.emit(Micro::Maximum(LEFT, field(self.abi.old).into()));
        self.alu(ShiftLeft, LEFT, 3);
        self.copy(BOUNDARY, LEFT);
    }

    pub(super) fn cut(&mut self, level: Option<Slot>) {
        match level {
            None => self.copy(LEFT, field(self.abi.cut_level)),
            Some(level) => {
                self.copy(LEFT, self.place_of(level));
                self.alu(ShiftRight, LEFT, 3);
            }
        }
        self.branch(LEFT, NotLess, field(self.abi.choices.length), self.next);
        self.branch(LEFT, Below, field(self.abi.guard_level), self.leave);
        self.copy(field(self.abi.choices.length), LEFT);
        self.point_to_choice();
        self.lower_boundary();
        self.facts.alternative = None;
    }

    /// Stores one of the machine's counts as a small integer.
    pub(super) fn store_count(&mut self, to: Slot, count: i32) {
        self.copy(LEFT, field(count));
        self.add_tag(LEFT, tag::INTEGER);
        self.set(to, LEFT, Fact::NOTHING);
    }
}
