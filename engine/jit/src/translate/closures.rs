//! `call/N`, for a closure whose predicate the interpreter has found before.

use oxylog_bytecode::known;

use super::Translator;
use super::facts::Fact;
use super::state::{Held, behind, field};
use crate::abi::tag;
use crate::micro::Alu::*;
use crate::micro::Relation::*;
use crate::micro::*;
use crate::procedure::Slot;

/// A closure with more arguments of its own is left to the interpreter.
const MAX_OWN: u16 = 8;
const CLOSURE: Slot = Slot::Temporary(0);
const MODULE: Slot = Slot::Temporary(1);

impl Translator<'_> {
    pub(super) fn call_closure(&mut self, extra: u16, module: u64) {
        self.find_functor(module);
        self.find_entry(extra);
        let done = self.label();
        self.copy(LEFT, self.place_of(CLOSURE));
        for own in 0..=MAX_OWN {
            let other = self.label();
            self.branch(RIGHT, Unequal, i64::from(own + extra), other);
            self.spend_fuel();
            self.spread_closure(own, extra);
            self.jump(done);
            self.place(other);
        }
        self.jump(self.leave);
        self.place(done);
        self.copy(field(self.abi.cut_level), field(self.abi.choices.length));
        self.go_to_instruction(TERM, self.exit);
    }

    /// Keeps the closure and its module apart, and puts its functor in `LEFT`.
    fn find_functor(&mut self, module: u64) {
        let ([plain, atom, done], qualified) =
            (self.labels(), known::QUALIFIED.header().bits() as i64);
        self.set(MODULE, module as i64, Fact::NOTHING);
        self.copy(LEFT, self.place_of(Slot::Register(0)));
        self.expect(&mut Held::unknown(LEFT), tag::STRUCTURE, atom);
        self.branch(qualified, Unequal, behind(LEFT, tag::STRUCTURE, 0), plain);
        self.copy(RIGHT, behind(LEFT, tag::STRUCTURE, 1));
        self.expect(&mut Held::unknown(RIGHT), tag::ATOM, self.leave);
        self.set(MODULE, RIGHT, Fact::NOTHING);
        self.copy(LEFT, behind(LEFT, tag::STRUCTURE, 2));
        self.expect(&mut Held::unknown(LEFT), tag::STRUCTURE, atom);
        self.branch(qualified, Equal, behind(LEFT, tag::STRUCTURE, 0), self.leave);
        self.place(plain);
        self.set(CLOSURE, LEFT, Fact::NOTHING);
        self.copy(LEFT, behind(LEFT, tag::STRUCTURE, 0));
        self.place(done);
        self.cold(atom, |t| {
            t.unless_tag(LEFT, tag::ATOM, t.leave);
            t.alu(Or, LEFT, i64::from(tag::HEADER));
            t.jump(done);
        });
    }

    /// Puts the address of the code to call in `TERM`, and its arity in `RIGHT`.
    fn find_entry(&mut self, extra: u16) {
        let callees = self.abi.callees;
        self.alu(Add, LEFT, i64::from(extra) << 4);
        self.copy(RIGHT, LEFT);
        self.alu(ShiftRight, RIGHT, 4);
        self.alu(And, RIGHT, (1 << 28) - 1);
        self.copy(TERM, LEFT);
        self.alu(ShiftRight, TERM, 32);
        self.address_of(TERM, TERM.word(RIGHT, 0));
        self.alu(Subtract, TERM, RIGHT);
        self.alu(And, TERM, 63);
        self.alu(Multiply, TERM, 24);
        self.branch(LEFT, Unequal, MACHINE.bytes(TERM, callees), self.leave);
        self.branch(self.place_of(MODULE), Unequal, MACHINE.bytes(TERM, callees + 8), self.leave);
        self.copy(LEFT, MACHINE.bytes(TERM, callees + 16));
        self.copy(TERM, field(self.abi.entries.start));
        self.copy(TERM, TERM.word(LEFT, 0));
        self.branch(TERM, Equal, 0, self.leave);
    }

    /// Puts the arguments of the closure in `LEFT` before the extra ones.
    fn spread_closure(&mut self, own: u16, extra: u16) {
        for count in 0..extra {
            let number = if own == 0 { count } else { extra - 1 - count };
            if own != 1 {
                let from = self.place_of(Slot::Register(1 + number));
                self.set(Slot::Register(own + number), from, Fact::NOTHING);
            }
        }
        for number in 0..own {
            let argument = behind(LEFT, tag::STRUCTURE, usize::from(1 + number));
            self.set(Slot::Register(number), argument, Fact::NOTHING);
        }
    }
}
