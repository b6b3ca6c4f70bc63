//! Arithmetic on small integers and, in general code, on floats.
//!
//! A small integer's cell is its value times 8, plus its tag. Without the tag it overflows exactly
//! when the value is not small.

use oxylog_bytecode::{Function, Word};

use super::Translator;
use super::facts::Fact;
use super::state::{Held, behind};
use crate::abi::tag;
use crate::micro::Alu::*;
use crate::micro::Relation::*;
use crate::micro::*;
use crate::procedure::{Slot, Source, Target};

const TAG: i64 = tag::INTEGER as i64;
const FLOAT_HEADER: i64 = Word::FLOAT_HEADER.bits() as i64;

impl Translator<'_> {
    /// A small integer, in a register or as a constant. Any other term jumps.
    pub(super) fn integer(&mut self, source: Source, spare: Reg, otherwise: Label) -> Operand {
        let Source::Slot(slot) = source else { return self.operand(source) };
        let mut held = self.hold(slot, spare);
        self.expect(&mut held, tag::INTEGER, otherwise);
        held.reg.into()
    }

    /// Two of them, of which the first is in a register other than `LEFT` and `RIGHT`.
    fn integers(&mut self, left: Source, right: Source, otherwise: Label) -> (Reg, Operand) {
        let left = match self.integer(left, TERM, otherwise) {
            Operand::Reg(reg) => reg,
            constant => {
                self.copy(TERM, constant);
                TERM
            }
        };
        (left, self.integer(right, RIGHT, otherwise))
    }

    pub(super) fn guard(&mut self, left: Slot, right: Source, targets: [Target; 4]) {
        let other = self.target(targets[3]);
        self.compare_integers(left, right, targets, other);
    }

    pub(super) fn compare(&mut self, left: Slot, right: Source, targets: [Target; 4]) {
        let other = if self.is_general { self.label() } else { self.slow };
        self.compare_integers(left, right, targets, other);
        if self.is_general {
            self.cold(other, |t| {
                t.floats(Source::Slot(left), right);
                let outcomes = targets.map(|target| t.target(target));
                t.emit(Micro::CompareFloats(outcomes));
            });
        }
    }

    fn compare_integers(&mut self, left: Slot, right: Source, targets: [Target; 4], other: Label) {
        let (left, right) = self.integers(Source::Slot(left), right, other);
        let outcomes = [0, 1, 2].map(|outcome| self.target(targets[outcome]));
        self.by_value(left, right, outcomes);
    }

    pub(super) fn apply(&mut self, function: Function, to: Slot, left: Source, right: Source) {
        let on_floats = match function {
            Function::Add => Some(Some(Add)),
            Function::Subtract => Some(Some(Subtract)),
            Function::Multiply => Some(Some(Multiply)),
            Function::Divide => Some(None),
            _ => None,
        };
        let other = match on_floats {
            Some(_) if self.is_general => self.label(),
            Some(_) => self.slow,
            None => self.leave,
        };
        if function == Function::Divide {
            self.jump(other);
        }
        let (operands, done) = (self.integers(left, right, other), self.label());
        self.on_integers(function, operands);
        if let Some(alu) = on_floats.filter(|_| self.is_general) {
            self.cold(other, |t| {
                t.floats(left, right);
                t.emit(Micro::Float(alu));
                t.box_float();
                t.jump(done);
            });
        }
        self.place(done);
        self.set(to, LEFT, Fact::tag(tag::INTEGER));
    }

    fn checked(&mut self, alu: Alu, by: impl Into<Operand>) {
        self.emit(Micro::Checked(alu, LEFT, by.into(), self.leave));
    }

    /// The value of a small integer, in `RIGHT` or as a constant.
    fn untagged(&mut self, cell: Operand) -> Operand {
        if let Operand::Constant(cell) = cell {
            return Operand::Constant(cell >> 3);
        }
        self.copy(RIGHT, cell);
        self.alu(ShiftRight, RIGHT, 3);
        RIGHT.into()
    }

    /// Puts the result in `LEFT`.
    fn on_integers(&mut self, function: Function, (left, right): (Reg, Operand)) {
        self.copy(LEFT, left);
        match (function, right) {
            (Function::Add, Operand::Constant(right)) => return self.checked(Add, right - TAG),
            (Function::Subtract, Operand::Constant(right)) => {
                return self.checked(Subtract, right - TAG);
            }
            (Function::Add, _) => {
                self.alu(Subtract, LEFT, TAG);
                return self.checked(Add, right);
            }
            (Function::And, _) => return self.alu(And, LEFT, right),
            (Function::Or, _) => return self.alu(Or, LEFT, right),
            (Function::Min, _) => return self.emit(Micro::Minimum(LEFT, right)),
            (Function::Max, _) => return self.emit(Micro::Maximum(LEFT, right)),
            (Function::Subtract, _) => self.checked(Subtract, right),
            (Function::Xor, _) => self.alu(Xor, LEFT, right),
            (Function::Abs, _) => {
                self.checked(Subtract, right);
                self.copy(RIGHT, LEFT);
                self.copy(LEFT, 0);
                self.checked(Subtract, RIGHT);
                self.emit(Micro::Maximum(LEFT, RIGHT.into()));
            }
            (Function::Multiply, _) => {
                let right = self.untagged(right);
                self.alu(Subtract, LEFT, TAG);
                self.checked(Multiply, right);
            }
            (Function::ShiftLeft, _) => {
                let count = self.shift_count(right);
                self.copy(LEFT, 1);
                self.alu(ShiftLeft, LEFT, count);
                self.address_of(RIGHT, left.at(-TAG as i32));
                self.checked(Multiply, RIGHT);
            }
            (Function::ShiftRight, _) => {
                let count = self.shift_count(right);
                self.alu(ShiftRight, LEFT, count);
                self.alu(And, LEFT, -8);
            }
            _ => return self.divide(function, right),
        }
        self.alu(Or, LEFT, TAG);
    }

    fn shift_count(&mut self, cell: Operand) -> Operand {
        const END: i64 = 61;
        let count = self.untagged(cell);
        match count {
            Operand::Constant(0..END) => {}
            Operand::Constant(_) => self.jump(self.leave),
            _ => self.branch(count, NotBelow, END, self.leave),
        }
        count
    }

    /// Divides the cell in `LEFT` by a positive integer.
    fn divide(&mut self, function: Function, divisor: Operand) {
        let wants_rest = matches!(function, Function::Mod | Function::Rem);
        let divisor = self.untagged(divisor);
        self.alu(ShiftRight, LEFT, 3);
        match divisor {
            Operand::Constant(divisor @ 2..) if !self.is_general => {
                self.divide_by_constant(function, wants_rest, divisor as u64);
            }
            _ => {
                self.copy(RIGHT, divisor);
                self.branch(RIGHT, NotGreater, 0, self.leave);
                self.emit(Micro::Divide(RIGHT));
                if matches!(function, Function::Mod | Function::Div) {
                    let done = self.label();
                    self.branch(SCRATCH, NotLess, 0, done);
                    self.alu(Add, SCRATCH, RIGHT);
                    self.alu(Subtract, LEFT, 1);
                    self.place(done);
                }
                if wants_rest {
                    self.copy(LEFT, SCRATCH);
                }
            }
        }
        self.add_tag(LEFT, tag::INTEGER);
    }

    /// Multiplies by the reciprocal, rounded up, which is exact for a dividend from 0 to 2^63.
    fn divide_by_constant(&mut self, function: Function, wants_rest: bool, divisor: u64) {
        if matches!(function, Function::Quotient | Function::Rem) || !divisor.is_power_of_two() {
            self.branch(LEFT, Less, 0, self.slow);
        }
        let shift = (divisor - 1).ilog2();
        match (divisor.is_power_of_two(), wants_rest) {
            (true, true) => return self.alu(And, LEFT, divisor as i64 - 1),
            (true, false) => return self.alu(ShiftRight, LEFT, i64::from(shift + 1)),
            _ => {}
        }
        self.copy(RIGHT, LEFT);
        self.copy(LEFT, ((1u128 << (64 + shift)) / u128::from(divisor) + 1) as i64);
        self.emit(Micro::MultiplyWide(RIGHT));
        self.copy(LEFT, SCRATCH);
        self.alu(ShiftRight, LEFT, i64::from(shift));
        if wants_rest {
            self.alu(Multiply, LEFT, -(divisor as i64));
            self.alu(Add, LEFT, RIGHT);
        }
    }

    /// Puts the bits of two floats in `LEFT` and `RIGHT`. One of them may have been an integer.
    fn floats(&mut self, left: Source, right: Source) {
        for (source, reg) in [(left, LEFT), (right, RIGHT)] {
            self.copy(reg, self.operand(source));
            self.resolve(Held::unknown(reg));
        }
        self.copy(SCRATCH, LEFT);
        self.alu(Or, SCRATCH, RIGHT);
        // Of the tags of integers and boxes, only the second has this bit.
        self.unless_bits(SCRATCH, 2, self.leave);
        for reg in [LEFT, RIGHT] {
            let [integer, done] = self.labels();
            self.unless_tag(reg, tag::BOXED, integer);
            self.branch(behind(reg, tag::BOXED, 0), Unequal, FLOAT_HEADER, self.leave);
            self.copy(reg, behind(reg, tag::BOXED, 1));
            self.place(done);
            self.cold(integer, |t| {
                t.unless_tag(reg, tag::INTEGER, t.leave);
                t.alu(ShiftRight, reg, 3);
                t.branch(reg, NotLess, 1 << 53, t.leave);
                t.branch(reg, NotGreater, -1 << 53, t.leave);
                t.emit(Micro::ToFloat(reg));
                t.jump(done);
            });
        }
    }

    /// Puts the float in `LEFT` on the heap. What zero, an underflow, an overflow or NaN means
    /// depends on flags, so those leave.
    fn box_float(&mut self) {
        self.copy(RIGHT, LEFT);
        self.alu(ShiftRight, RIGHT, 52);
        self.alu(Add, RIGHT, 1);
        self.alu(And, RIGHT, 0x7fe);
        self.branch(RIGHT, Equal, 0, self.leave);
        self.reserve(2);
        self.copy(behind(TOP, 0, 0), FLOAT_HEADER);
        self.copy(behind(TOP, 0, 1), LEFT);
        self.address_of(LEFT, TOP.at(tag::BOXED.into()));
        self.advance(2);
    }
}
