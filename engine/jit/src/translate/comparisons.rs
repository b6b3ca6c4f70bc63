//! Tests of a term's type, and comparisons of two terms that bind nothing.

use super::Translator;
use super::facts::Fact;
use super::state::{Held, behind};
use crate::abi::tag;
use crate::micro::Alu::*;
use crate::micro::Relation::*;
use crate::micro::*;
use crate::procedure::{Slot, Source, Target};

impl Translator<'_> {
    pub(super) fn test(&mut self, from: Slot, classes: u16, otherwise: Target) {
        let (mut term, failed) = (self.hold(from, TERM), self.target(otherwise));
        let (variables, boxes) = (classes as u8 & 3, (classes >> 8) as u8 & 15);
        let tags = classes as u8 & Fact::BOUND.tags & !(1 << tag::BOXED)
            | u8::from(boxes == 15) << tag::BOXED;
        let [bound, unbound, other] = self.labels();
        if variables != 0 {
            self.if_bound(term, bound);
            match variables {
                1 => self.if_bits(term.reg, tag::ATTRIBUTED, failed),
                2 => self.unless_bits(term.reg, tag::ATTRIBUTED, failed),
                _ => {}
            }
            self.jump(self.next);
            self.place(bound);
            let known = self.facts.clone();
            self.learn(&mut term, Fact::BOUND);
            if tags == 0 && boxes == 0 {
                self.go(otherwise);
                return self.facts = known;
            }
            self.facts = known;
        } else if tags.is_power_of_two() {
            let (known, start) = (self.facts.clone(), term);
            self.expect(&mut term, tags.ilog2() as u8, other);
            return self.cold(other, |t| {
                t.facts = known;
                t.test_box(start, boxes, failed);
            });
        } else {
            self.unless_bound(term, unbound);
            self.cold(unbound, |t| t.jump(failed));
            self.learn(&mut term, Fact::BOUND);
        }
        if !term.fact.is_among(tags) {
            self.copy(RIGHT, term.reg);
            self.alu(And, RIGHT, i64::from(tag::MASK));
            self.unless_member(tags, other);
            self.cold(other, |t| t.test_box(term, boxes, failed));
        }
        if variables == 0 {
            self.learn(&mut term, Fact { tags, key: None });
        }
    }

    /// Jumps unless the number in `RIGHT` is that of a bit in `set`.
    fn unless_member(&mut self, set: u8, to: Label) {
        self.copy(LEFT, i64::from(set));
        self.alu(ShiftRight, LEFT, RIGHT);
        self.unless_bits(LEFT, 1, to);
    }

    /// For a resolved term whose tag alone does not pass a test.
    fn test_box(&mut self, term: Held, kinds: u8, failed: Label) {
        if kinds != 0 && !term.fact.excludes(tag::BOXED) {
            self.unless_tag(term.reg, tag::BOXED, failed);
            if !self.is_general {
                return self.jump(self.slow);
            }
            self.copy(RIGHT, behind(term.reg, tag::BOXED, 0));
            self.alu(ShiftRight, RIGHT, 4);
            self.alu(And, RIGHT, 3);
            self.unless_member(kinds, failed);
            return self.jump(self.next);
        }
        self.jump(failed);
    }

    fn resolved(&mut self, slot: Slot, spare: Reg) -> Held {
        let held = self.hold(slot, spare);
        self.resolve(held);
        held
    }

    pub(super) fn identical(&mut self, left: Slot, right: Source, targets: [Target; 2]) {
        let left = self.resolved(left, LEFT);
        let [different, same] = targets.map(|target| self.target(target));
        match right {
            Source::Slot(slot) if !self.facts.of(right).is_immediate() => {
                let (right, alike) = (self.resolved(slot, RIGHT), self.label());
                self.branch(left.reg, Equal, right.reg, same);
                if !left.fact.is_immediate() {
                    self.if_bits(left.reg, 2, alike);
                }
                self.cold(alike, |t| {
                    t.if_roots_differ(left.reg, right.reg, different);
                    t.ask(t.abi.identical, left.reg, right.reg, &[different, same]);
                });
            }
            _ => self.branch(left.reg, Equal, self.operand(right), same),
        }
        self.jump(different);
    }

    pub(super) fn order(&mut self, left: Slot, right: Slot, targets: [Target; 3]) {
        let labels = targets.map(|target| self.target(target));
        self.by_standard_order(left, right, labels);
    }

    pub(super) fn order_of(&mut self, to: Slot, left: Slot, right: Slot, symbols: [u64; 3]) {
        let (outcomes, done) = (self.labels(), self.label());
        self.by_standard_order(left, right, outcomes);
        for (outcome, symbol) in outcomes.into_iter().zip(symbols).rev() {
            self.place(outcome);
            self.set(to, symbol as i64, Fact::tag(tag::ATOM));
            self.jump(done);
        }
        self.place(done);
    }

    fn by_standard_order(&mut self, left: Slot, right: Slot, outcomes: [Label; 3]) {
        let (left, right, other) =
            (self.resolved(left, LEFT), self.resolved(right, RIGHT), self.label());
        for term in [left, right].into_iter().filter(|term| !term.fact.is(tag::INTEGER)) {
            self.unless_tag(term.reg, tag::INTEGER, other);
        }
        self.by_value(left.reg, right.reg.into(), outcomes);
        self.cold(other, |t| {
            t.branch(left.reg, Equal, right.reg, outcomes[1]);
            t.ask(t.abi.order, left.reg, right.reg, &outcomes);
        });
    }

    /// Jumps by whether a small integer is less than another, equal or greater.
    pub(super) fn by_value(
        &mut self,
        left: Reg,
        right: Operand,
        [less, equal, greater]: [Label; 3],
    ) {
        let (relation, holds, fails) = match (less == equal, equal == greater, less == greater) {
            (true, ..) => (Greater, greater, less),
            (_, true, _) => (Less, less, greater),
            (.., true) => (Equal, equal, less),
            _ => {
                self.branch(left, Less, right, less);
                (Equal, equal, greater)
            }
        };
        self.branch(left, relation, right, holds);
        self.jump(fails);
    }

    pub(super) fn look(&mut self, left: Slot, right: Slot, targets: [Target; 4]) {
        let [clashing, identical, plain, unknown] = targets.map(|target| self.target(target));
        let (left, right) = (self.hold(left, LEFT), self.hold(right, RIGHT));
        let [left_unbound, right_unbound, alike] = self.labels();
        self.unless_bound(left, left_unbound);
        self.unless_bound(right, right_unbound);
        self.branch(left.reg, Equal, right.reg, identical);
        if !left.fact.is_immediate() && !right.fact.is_immediate() {
            self.if_bits(left.reg, 2, alike);
        }
        self.jump(clashing);
        self.cold(left_unbound, |t| {
            t.unless_bits(left.reg, tag::MASK, plain);
            t.resolve(right);
            t.jump(right_unbound);
        });
        self.cold(right_unbound, |t| {
            t.unless_bits(right.reg, tag::MASK, plain);
            t.jump(unknown);
        });
        self.cold(alike, |t| {
            t.if_roots_differ(left.reg, right.reg, clashing);
            t.ask(t.abi.look, left.reg, right.reg, &[clashing, identical, unknown]);
        });
    }
}
