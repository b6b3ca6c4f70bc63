//! Building terms, matching them and unifying them.

use super::Translator;
use super::facts::Fact;
use super::state::{BOUNDARY, Held, behind, field};
use crate::abi::tag;
use crate::micro::Alu::*;
use crate::micro::Relation::*;
use crate::micro::*;
use crate::procedure::{Part, Slot, Source, Target};

impl Translator<'_> {
    pub(super) fn load(&mut self, to: Slot, from: Slot) {
        let (reg, fact) = (self.register_for(to), self.facts.of(Source::Slot(from)));
        self.copy(reg, self.place_of(from));
        if !fact.is_bound() {
            let done = self.label();
            self.if_bits(reg, tag::MASK, done);
            self.copy(reg, behind(reg, tag::VARIABLE, 0));
            self.place(done);
        }
        self.set(to, reg, fact);
    }

    pub(super) fn build(&mut self, tag: u8, to: Slot, parts: &[Part]) {
        self.reserve(parts.len());
        self.write_parts(0, parts);
        let reg = self.register_for(to);
        self.address_of(reg, TOP.at(tag.into()));
        let fact = match parts[0] {
            Part::Value(Source::Constant(header)) if tag == tag::STRUCTURE => Fact::key(header),
            _ => Fact::tag(tag),
        };
        self.set(to, reg, fact);
        self.advance(parts.len());
    }

    /// Writes parts above the top of the heap, from the cell `first` on.
    fn write_parts(&mut self, first: usize, parts: &[Part]) {
        for (index, &part) in (first..).zip(parts) {
            let place = behind(TOP, 0, index);
            match part {
                Part::First(to) => {
                    let reg = self.register_for(to);
                    self.address_of(reg, TOP.at(8 * index as i32));
                    self.copy(place, reg);
                    self.set(to, reg, Fact::NOTHING);
                }
                Part::Value(from) => self.copy(place, self.operand(from)),
                Part::Inner(pointer) => {
                    self.address_of(LEFT, TOP.at(pointer as i32));
                    self.copy(place, LEFT);
                }
            }
        }
    }

    /// Takes cells that were reserved and written into the heap.
    pub(super) fn advance(&mut self, cells: usize) {
        self.alu(Add, TOP, 8 * cells as i64);
        self.room -= cells;
    }

    pub(super) fn get(&mut self, from: Slot, header: Option<u64>, parts: &[Part]) {
        let tag = if header.is_some() { tag::STRUCTURE } else { tag::LIST };
        let first = usize::from(header.is_some());
        let (mut term, fail) = (self.hold(from, TERM), self.target(Target::Fail));
        let [read, other] = self.labels();
        let mut room = self.room;
        if !term.fact.is_bound() {
            let again = self.here();
            self.if_bits(term.reg, tag::MASK, read);
            self.follow_link(term, true, again);
            let known = self.facts.clone();
            self.reserve(first + parts.len());
            self.trail(term.reg);
            self.address_of(LEFT, TOP.at(tag.into()));
            self.copy(behind(term.reg, tag::VARIABLE, 0), LEFT);
            if let Some(header) = header {
                self.copy(behind(TOP, 0, 0), header as i64);
            }
            self.write_parts(first, parts);
            self.advance(first + parts.len());
            self.jump(self.next);
            (self.facts, room) = (known, room.min(self.room));
            self.place(read);
            self.unless_tag(term.reg, tag, other);
            self.cold(other, |t| t.fail_unless_attributed(term.reg, fail));
        } else {
            self.expect(&mut term, tag, fail);
        }
        if let Some(header) = header.filter(|&header| term.fact.key != Some(header)) {
            self.branch(header as i64, Unequal, behind(term.reg, tag, 0), fail);
        }
        let is_overwritten = parts[..parts.len() - 1]
            .iter()
            .any(|part| matches!(*part, Part::First(to) if self.place_of(to) == term.reg.into()));
        let pointer = if is_overwritten { TERM } else { term.reg };
        self.copy(pointer, term.reg);
        for (index, &part) in (first..).zip(parts) {
            match part {
                Part::First(to) => self.set(to, behind(pointer, tag, index), Fact::NOTHING),
                Part::Value(source) => {
                    self.copy(LEFT, behind(pointer, tag, index));
                    self.unify(Held::unknown(LEFT), source);
                }
                Part::Inner(_) => unreachable!("only a term that is built has inner pointers"),
            }
        }
        self.room = room;
    }

    fn fail_unless_attributed(&mut self, term: Reg, fail: Label) {
        self.if_bits(term, tag::BOUND, fail);
        self.jump(self.leave);
    }

    pub(super) fn unify_slot(&mut self, left: Slot, right: Source) {
        let (left, right) = match right {
            Source::Slot(right) if self.facts.of(Source::Slot(left)).is_bound() => {
                (right, Source::Slot(left))
            }
            _ => (left, right),
        };
        let left = self.hold(left, LEFT);
        self.unify(left, right);
    }

    fn unify(&mut self, left: Held, right: Source) {
        let (fail, done) = (self.target(Target::Fail), self.label());
        match right {
            Source::Slot(slot) if !self.facts.of(right).is_immediate() => {
                let right = self.hold(slot, RIGHT);
                self.unify_terms(left, right, fail, done);
            }
            _ if left.fact.key.is_some() && left.fact == self.facts.of(right) => {}
            _ => self.unify_immediate(left, self.operand(right), fail, done),
        }
        self.place(done);
    }

    fn unify_immediate(&mut self, left: Held, right: Operand, fail: Label, done: Label) {
        if left.fact.is_bound() {
            return self.branch(left.reg, Unequal, right, fail);
        }
        let (again, [bound, other]) = (self.here(), self.labels());
        self.if_bits(left.reg, tag::MASK, bound);
        self.follow_link(left, true, again);
        self.bind(left.reg, right, done);
        self.place(bound);
        self.branch(left.reg, Unequal, right, other);
        self.cold(other, |t| t.fail_unless_attributed(left.reg, fail));
    }

    /// Of two variables, the younger is bound to the older.
    fn unify_terms(&mut self, left: Held, right: Held, fail: Label, done: Label) {
        let [right_bound, both_bound, bind_left, bind_right, unequal] = self.labels();
        self.if_bound(right, right_bound);
        self.if_bits(right.reg, tag::ATTRIBUTED, self.leave);
        self.if_bound(left, bind_right);
        self.branch(left.reg, Equal, right.reg, done);
        self.if_bits(left.reg, tag::ATTRIBUTED, self.leave);
        self.branch(left.reg, Greater, right.reg, bind_left);
        self.place(bind_right);
        self.bind(right.reg, left.reg.into(), done);
        self.place(right_bound);
        self.if_bound(left, both_bound);
        self.if_bits(left.reg, tag::ATTRIBUTED, self.leave);
        self.place(bind_left);
        self.bind(left.reg, right.reg.into(), done);
        self.place(both_bound);
        self.branch(left.reg, Unequal, right.reg, unequal);
        self.cold(unequal, |t| {
            t.if_roots_differ(left.reg, right.reg, fail);
            t.ask(t.abi.unify, left.reg, right.reg, &[fail, done]);
        });
    }

    /// Jumps unless two unequal, resolved cells point to terms of one kind, which may yet be alike.
    pub(super) fn if_roots_differ(&mut self, left: Reg, right: Reg, differ: Label) {
        // Only structures, lists and boxes have this bit.
        self.unless_bits(left, 2, differ);
        self.copy(SCRATCH, left);
        self.alu(Xor, SCRATCH, right);
        self.if_bits(SCRATCH, tag::MASK, differ);
    }

    fn bind(&mut self, variable: Reg, value: Operand, done: Label) {
        self.trail(variable);
        self.copy(behind(variable, tag::VARIABLE, 0), value);
        self.jump(done);
    }

    /// Records a plain variable that is about to be bound, if it is older than the boundary.
    fn trail(&mut self, variable: Reg) {
        let ([old, done], trail) = (self.labels(), self.abi.trail);
        self.branch(variable, Below, BOUNDARY, old);
        self.place(done);
        self.cold(old, |t| {
            t.copy(SCRATCH, field(trail.length));
            t.branch(SCRATCH, Equal, field(trail.capacity), t.leave);
            t.emit(Micro::Increment(field(trail.length)));
            t.alu(ShiftLeft, SCRATCH, 4);
            t.alu(Add, SCRATCH, field(trail.start));
            t.copy(SCRATCH.at(8), variable);
            t.alu(ShiftRight, variable, 3);
            t.copy(SCRATCH.at(0), variable);
            t.alu(ShiftLeft, variable, 3);
            t.jump(done);
        });
    }

    pub(super) fn inspect(&mut self, to: Slot, from: Slot, number: u8, missing: Target) {
        let (mut term, missing) = (self.hold(from, TERM), self.target(missing));
        let ([structure, done], number) = (self.labels(), usize::from(number));
        self.unless_bound(term, missing);
        self.learn(&mut term, Fact::BOUND);
        if number <= 2 && !term.fact.excludes(tag::LIST) {
            if !term.fact.is(tag::LIST) {
                self.unless_tag(term.reg, tag::LIST, structure);
            }
            self.copy(LEFT, behind(term.reg, tag::LIST, number - 1));
            self.jump(done);
        }
        self.place(structure);
        if !term.fact.is(tag::STRUCTURE) {
            self.unless_tag(term.reg, tag::STRUCTURE, missing);
        }
        self.arity(LEFT, term.reg);
        self.branch(LEFT, Less, number as i64, missing);
        self.copy(LEFT, behind(term.reg, tag::STRUCTURE, number));
        self.place(done);
        self.set(to, LEFT, Fact::NOTHING);
    }

    /// A structure's header has its name in the high half, as an atom does, and its arity from bit 4.
    fn arity(&mut self, to: Reg, structure: Reg) {
        self.copy(to, behind(structure, tag::STRUCTURE, 0));
        self.alu(ShiftRight, to, 4);
        self.alu(And, to, (1 << 28) - 1);
    }

    pub(super) fn argument(&mut self, to: Slot, number: Slot, from: Slot) {
        let number = self.integer(Source::Slot(number), RIGHT, self.leave);
        let mut term = self.hold(from, TERM);
        self.expect(&mut term, tag::STRUCTURE, self.leave);
        self.arity(LEFT, term.reg);
        self.copy(RIGHT, number);
        self.alu(ShiftRight, RIGHT, 3);
        self.alu(Subtract, RIGHT, 1);
        self.branch(RIGHT, NotBelow, LEFT, self.leave);
        self.address_of(LEFT, behind(term.reg, tag::STRUCTURE, 1));
        self.set(to, LEFT.word(RIGHT, 0), Fact::NOTHING);
    }

    pub(super) fn name_arity(&mut self, name: Slot, arity: Slot, from: Slot) {
        let (mut term, [other, done]) = (self.hold(from, TERM), self.labels());
        self.unless_bound(term, self.leave);
        self.learn(&mut term, Fact::BOUND);
        self.unless_tag(term.reg, tag::STRUCTURE, other);
        self.arity(RIGHT, term.reg);
        self.copy(LEFT, behind(term.reg, tag::STRUCTURE, 0));
        self.alu(And, LEFT, -1 << 32);
        self.alu(Or, LEFT, i64::from(tag::ATOM));
        self.place(done);
        self.cold(other, |t| {
            t.if_tag(term.reg, tag::LIST, t.leave);
            t.copy(LEFT, term.reg);
            t.copy(RIGHT, 0);
            t.jump(done);
        });
        self.add_tag(RIGHT, tag::INTEGER);
        self.set(name, LEFT, Fact::BOUND);
        self.set(arity, RIGHT, Fact::tag(tag::INTEGER));
    }

    /// Makes a cell of a number.
    pub(super) fn add_tag(&mut self, reg: Reg, tag: u8) {
        self.alu(ShiftLeft, reg, 3);
        self.alu(Or, reg, i64::from(tag));
    }
}
