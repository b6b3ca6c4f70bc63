//! Collects micro-operations. It drops those that cannot be reached and jumps to the next one, and
//! keeps seldom-used code out of the way.

use super::Translator;
use crate::micro::{Alu, Condition, Label, Memory, Micro, Operand, Reg, Relation};

#[derive(Default)]
pub struct Listing {
    code: Vec<Micro>,
    cold: Vec<Micro>,
    is_used: Vec<bool>,
    is_reachable: bool,
}

impl Listing {
    pub fn label(&mut self) -> Label {
        self.is_used.push(false);
        Label(self.is_used.len() - 1)
    }

    pub fn labels<const N: usize>(&mut self) -> [Label; N] {
        std::array::from_fn(|_| self.label())
    }

    pub fn is_reachable(&self) -> bool {
        self.is_reachable
    }

    /// Places a label that is reached from elsewhere.
    pub fn entry(&mut self, label: Label) {
        self.is_used[label.0] = true;
        self.place(label);
    }

    fn place(&mut self, label: Label) {
        if !self.is_reachable && !self.is_used[label.0] {
            return;
        }
        let is_label = |micro: &&Micro| matches!(micro, Micro::Label(_));
        let labels = self.code.iter().rev().take_while(is_label).count();
        let end = self.code.len() - labels;
        match self.code[..end] {
            [.., Micro::Jump(to)] if to == label => drop(self.code.remove(end - 1)),
            [.., Micro::Branch(condition, to), Micro::Jump(other)]
                if to == label && labels == 0 =>
            {
                self.code.truncate(end - 2);
                self.code.push(Micro::Branch(condition.opposite(), other));
            }
            _ => {}
        }
        self.code.push(Micro::Label(label));
        self.is_reachable = true;
    }

    /// Puts the cold code so far after the rest.
    pub fn flush(&mut self) {
        self.code.append(&mut self.cold);
    }

    pub fn finish(mut self) -> Vec<Micro> {
        self.flush();
        self.code
    }
}

impl Translator<'_> {
    pub(super) fn label(&mut self) -> Label {
        self.listing.label()
    }

    pub(super) fn labels<const N: usize>(&mut self) -> [Label; N] {
        self.listing.labels()
    }

    pub(super) fn place(&mut self, label: Label) {
        self.listing.place(label);
    }

    /// Places a new label, for jumping back to.
    pub(super) fn here(&mut self) -> Label {
        let label = self.label();
        self.place(label);
        label
    }

    pub(super) fn emit(&mut self, micro: Micro) {
        let listing = &mut self.listing;
        if listing.is_reachable {
            micro.labels().iter().for_each(|label| listing.is_used[label.0] = true);
            listing.is_reachable = micro.goes_on();
            listing.code.push(micro);
        }
    }

    /// Writes code out of the way, if anything so far jumps to its label. It must end with a jump.
    pub(super) fn cold(&mut self, label: Label, write: impl FnOnce(&mut Self)) {
        if !self.listing.is_used[label.0] {
            return;
        }
        let hot = (std::mem::take(&mut self.listing.code), self.listing.is_reachable);
        let known = (self.facts.clone(), self.room);
        self.listing.entry(label);
        write(self);
        debug_assert!(!self.listing.is_reachable);
        self.listing.cold.append(&mut self.listing.code);
        (self.listing.code, self.listing.is_reachable) = hot;
        (self.facts, self.room) = known;
    }

    pub(super) fn copy(&mut self, to: impl Into<Operand>, from: impl Into<Operand>) {
        self.emit(Micro::Move(to.into(), from.into()));
    }

    pub(super) fn address_of(&mut self, to: Reg, place: Memory) {
        self.emit(Micro::Address(to, place));
    }

    pub(super) fn alu(&mut self, alu: Alu, to: Reg, from: impl Into<Operand>) {
        self.emit(Micro::Alu(alu, to, from.into()));
    }

    pub(super) fn jump(&mut self, to: Label) {
        self.emit(Micro::Jump(to));
    }

    pub(super) fn branch(
        &mut self,
        left: impl Into<Operand>,
        relation: Relation,
        right: impl Into<Operand>,
        to: Label,
    ) {
        self.emit(Micro::Branch(Condition::Compare(left.into(), relation, right.into()), to));
    }

    pub(super) fn if_bits(&mut self, reg: Reg, bits: u8, to: Label) {
        self.emit(Micro::Branch(Condition::Bits(reg, bits, true), to));
    }

    pub(super) fn unless_bits(&mut self, reg: Reg, bits: u8, to: Label) {
        self.emit(Micro::Branch(Condition::Bits(reg, bits, false), to));
    }

    pub(super) fn if_tag(&mut self, reg: Reg, tag: u8, to: Label) {
        self.emit(Micro::Branch(Condition::Tag(reg, tag, true), to));
    }

    pub(super) fn unless_tag(&mut self, reg: Reg, tag: u8, to: Label) {
        self.emit(Micro::Branch(Condition::Tag(reg, tag, false), to));
    }
}
