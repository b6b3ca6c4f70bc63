//! The operands of instructions that are more than a slot or a cell.

use super::Slot;
use crate::cell::BoxKind;
use crate::{Tag, Word};

/// What a part does when it is matched.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Subterm {
    First,
    Value,
    /// Also any other cell of a term that is only built.
    Constant,
}

/// Up to `N` moves in order, each as where to and where from.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Moves<const N: usize> {
    count: u8,
    pairs: [[i8; 2]; N],
}

impl<const N: usize> Default for Moves<N> {
    fn default() -> Self {
        Moves { count: 0, pairs: [[0; 2]; N] }
    }
}

impl<const N: usize> Moves<N> {
    pub fn capacity(&self) -> usize {
        N
    }

    /// With one more, if it fits.
    pub fn with(mut self, (to, from): (Slot, Slot)) -> Option<Self> {
        *self.pairs.get_mut(usize::from(self.count))? =
            [to.try_into().ok()?, from.try_into().ok()?];
        self.count += 1;
        Some(self)
    }

    #[inline(always)]
    pub fn each(&self, mut visit: impl FnMut(i8, i8)) {
        each_counted(self.count, &self.pairs, |_, &[to, from]| visit(to, from));
    }
}

/// A register for each argument of a small structure.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Registers {
    count: u8,
    registers: [u8; Registers::CAPACITY],
}

impl Registers {
    pub const CAPACITY: usize = 5;

    pub fn of(slots: impl Iterator<Item = Option<Slot>>) -> Option<Registers> {
        let mut all = Registers { count: 0, registers: [0; Registers::CAPACITY] };
        for slot in slots {
            *all.registers.get_mut(usize::from(all.count))? = slot?.try_into().ok()?;
            all.count += 1;
        }
        Some(all)
    }

    #[inline(always)]
    pub fn each(&self, mut visit: impl FnMut(usize, Slot)) {
        each_counted(self.count, &self.registers, |index, &register| visit(index, register.into()));
    }
}

/// Visits the first `count` of at most 11 items, without a loop to set up.
#[inline(always)]
pub fn each_counted<T, const N: usize>(
    count: u8,
    items: &[T; N],
    mut visit: impl FnMut(usize, &T),
) {
    macro_rules! unrolled {
        ($($index:literal)*) => {$(
            match items.get($index) {
                Some(item) if count != $index => visit($index, item),
                _ => return,
            }
        )*};
    }
    const { assert!(N <= 11) };
    unrolled!(0 1 2 3 4 5 6 7 8 9 10);
}

/// The last moves before a call, merged into it.
#[derive(Clone, Copy, Default, Debug)]
#[repr(C)]
pub struct Loads {
    pub moves: Moves<4>,
    /// A register and, unless it is 0, a place in the frame, which take a new variable.
    pub fresh: (u8, i8),
}

/// An argument of the call or, if `inside` is not 0, that argument of it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Position {
    pub argument: u8,
    pub inside: u8,
}

/// Where a hashed switch starts to look for a key.
#[inline(always)]
pub fn case_hash(key: Word, bits: u8) -> usize {
    ((key.bits() ^ key.bits() >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - bits)) as usize
}

/// A set of outcomes of a comparison.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Orders(pub u8);

impl Orders {
    pub const LESS: u8 = 1;
    pub const EQUAL: u8 = 2;
    pub const GREATER: u8 = 4;
    pub const UNORDERED: u8 = 8;

    #[inline(always)]
    pub fn contains(self, order: Option<std::cmp::Ordering>) -> bool {
        self.0 >> order.map_or(3, |order| order as i8 + 1) & 1 == 1
    }

    /// For two small integers: 0 if less, 1 if equal and 2 if greater.
    #[inline(always)]
    pub fn outcome(left: Word, right: Word) -> usize {
        ((left.bits() as i64).cmp(&(right.bits() as i64)) as isize + 1) as usize
    }

    /// For two small integers.
    #[inline(always)]
    pub fn holds(self, left: Word, right: Word) -> bool {
        usize::from(self.0) >> Orders::outcome(left, right) & 1 == 1
    }

    pub fn complement(self) -> Orders {
        Orders(!self.0 & 15)
    }

    /// The same test with its operands swapped.
    pub fn mirrored(self) -> Orders {
        Orders(self.0 & 10 | (self.0 & 1) << 2 | self.0 >> 2 & 1)
    }
}

/// A set of kinds of term: a bit for each tag, then one for each kind of box.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Classes(pub u16);

impl Classes {
    pub const VARIABLE: u16 = Classes::tag(Tag::Variable) | Classes::tag(Tag::Attributed);
    pub const COMPOUND: u16 = Classes::tag(Tag::Structure) | Classes::tag(Tag::List);
    pub const INTEGER: u16 = Classes::tag(Tag::Integer) | Classes::boxed(BoxKind::Big);
    pub const RATIONAL: u16 = Classes::INTEGER | Classes::boxed(BoxKind::Rational);

    #[inline]
    pub const fn tag(tag: Tag) -> u16 {
        1 << tag as u16
    }

    #[inline]
    pub const fn boxed(kind: BoxKind) -> u16 {
        1 << (8 + kind as u16)
    }
}
