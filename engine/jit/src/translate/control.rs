//! Frames, calls and returns. None of them uses the native stack.

use super::Translator;
use super::state::{CHOICE, field};
use crate::abi::choice;
use crate::micro::Alu::*;
use crate::micro::Relation::*;
use crate::micro::*;
use crate::procedure::{Call, Op, Target};

impl Translator<'_> {
    /// Puts the index of the first free place on the stack in `LEFT`, and the newest choice point in
    /// `TERM`.
    pub(super) fn find_stack_top(&mut self) {
        self.copy(TERM, CHOICE);
        self.copy(LEFT, TERM.at(choice::TOP));
        self.emit(Micro::Maximum(LEFT, FRAME.into()));
    }

    pub(super) fn allocate(&mut self, size: u16) {
        self.find_stack_top();
        self.alu(Add, LEFT, i64::from(size));
        self.branch(LEFT, Greater, field(self.abi.stack.length), self.leave);
        self.copy(STACK.word(LEFT, -1), FRAME);
        self.copy(STACK.word(LEFT, -2), field(self.abi.continuation));
        self.copy(FRAME, LEFT);
        self.facts.forget_frame();
    }

    pub(super) fn deallocate(&mut self) {
        self.copy(field(self.abi.continuation), STACK.word(FRAME, -2));
        self.copy(FRAME, STACK.word(FRAME, -1));
        self.facts.forget_frame();
    }

    pub(super) fn proceed(&mut self) {
        self.copy(TERM, field(self.abi.continuation));
        self.go_to_instruction(TERM, self.exit);
    }

    /// Everything that may leave comes before the arguments are moved.
    pub(super) fn call(&mut self, call: &Call) {
        self.reserve(call.setup.iter().filter(|op| matches!(op, Op::Build { .. })).count());
        let is_loop = call.is_recursive && !self.is_general;
        let entry = TERM.at(8 * call.predicate as i32);
        self.copy(TERM, field(self.abi.entries.start));
        if is_loop {
            self.branch(self.address(0), Unequal, entry, self.slow);
        } else {
            self.copy(TERM, entry);
            self.branch(TERM, Equal, 0, self.leave);
        }
        self.spend_fuel();
        call.setup.iter().for_each(|op| self.operate(op));
        if !call.is_last {
            self.copy(field(self.abi.continuation), self.address(self.step + 1));
        }
        self.copy(field(self.abi.cut_level), field(self.abi.choices.length));
        if is_loop {
            self.facts = self.facts.for_loop();
            self.go(Target::Step(0));
        } else {
            self.go_to_instruction(TERM, self.exit);
        }
    }

    pub(super) fn spend_fuel(&mut self) {
        let (empty, fuel) = (self.label(), field(self.abi.fuel));
        self.emit(Micro::Decrement(fuel, empty));
        self.cold(empty, |t| {
            t.emit(Micro::Increment(fuel));
            t.jump(t.leave);
        });
    }
}
