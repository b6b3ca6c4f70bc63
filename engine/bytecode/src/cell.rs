//! The 64-bit cell: a 3-bit tag under a heap offset, an atom or a small integer.
//!
//! An unbound variable is a heap cell that refers to itself. A structure is a functor cell
//! followed by its arguments; a list is a bare pair, and `'.'/2` is never a structure.
//! A box is a header followed by raw words, which a scan of the heap must skip.

use std::marker::PhantomData;

use crate::{Atom, known};

/// What a cell holds.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Tag {
    /// A variable, or a link to its value.
    Variable,
    /// A variable whose next heap cell holds its attributes.
    Attributed,
    Structure,
    List,
    Integer,
    Atom,
    /// A float, big integer, rational or string.
    Boxed,
    /// The first cell of a structure or a box; never the value of a term.
    Header,
}

/// What the raw words of a box mean.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum BoxKind {
    Float,
    Big,
    Rational,
    String,
}

/// The bits of a [`Cell`] or a [`Word`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Tagged<S>(u64, PhantomData<S>);

/// A term that the machine may follow without checking it. Safe code gets one only from the heap
/// or from a constant. It is not `Send`, so nothing that outlasts a builtin's call can hold one.
pub type Cell = Tagged<OnHeap>;

/// The same bits as plain data: in a stored term, in an instruction, or as a key.
pub type Word = Tagged<Inert>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct OnHeap(PhantomData<*const ()>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Inert;

pub trait Space: Copy + Eq + std::hash::Hash + 'static {}
impl Space for OnHeap {}
impl Space for Inert {}

/// Set in the header of a box, clear in a functor.
pub const BOX_FLAG: u64 = 8;

/// Set in the header of a string whose characters are one byte each.
pub const ASCII_FLAG: u64 = 64;

impl<S: Space> Tagged<S> {
    pub const NIL: Self = Self::atom(known::NIL);
    pub const TRUE: Self = Self::atom(known::TRUE);
    pub const MIN_INT: i64 = -(1 << 60);
    pub const MAX_INT: i64 = (1 << 60) - 1;

    #[inline(always)]
    pub(crate) const fn new(bits: u64) -> Self {
        Tagged(bits, PhantomData)
    }

    #[inline(always)]
    pub(crate) const fn to(tag: Tag, address: usize) -> Self {
        Self::new((address as u64) << 3 | tag as u64)
    }

    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.0
    }

    #[inline(always)]
    pub const fn word(self) -> Word {
        Word::new(self.0)
    }

    #[inline(always)]
    pub const fn atom(atom: Atom) -> Self {
        Self::new((atom.0 as u64) << 32 | Tag::Atom as u64)
    }

    /// An integer known to fit in 61 bits.
    #[inline(always)]
    pub const fn int(value: i64) -> Self {
        debug_assert!(Self::MIN_INT <= value && value <= Self::MAX_INT);
        Self::new((value << 3) as u64 | Tag::Integer as u64)
    }

    /// A length, position or other count of things in memory.
    #[inline(always)]
    pub const fn count(value: usize) -> Self {
        Self::int(value as i64)
    }

    #[inline(always)]
    pub fn try_int(value: i64) -> Option<Self> {
        (Self::MIN_INT..=Self::MAX_INT).contains(&value).then(|| Self::int(value))
    }

    pub const fn boolean(value: bool) -> Self {
        Self::atom(if value { known::TRUE } else { known::FALSE })
    }

    #[inline(always)]
    pub const fn tag(self) -> Tag {
        match self.0 & 7 {
            0 => Tag::Variable,
            1 => Tag::Attributed,
            2 => Tag::Structure,
            3 => Tag::List,
            4 => Tag::Integer,
            5 => Tag::Atom,
            6 => Tag::Boxed,
            _ => Tag::Header,
        }
    }

    #[inline(always)]
    pub const fn is(self, tag: Tag) -> bool {
        self.0 & 7 == tag as u64
    }

    #[inline(always)]
    pub const fn address(self) -> usize {
        (self.0 >> 3) as usize
    }

    /// Plain or attributed. On a resolved cell, this means unbound.
    #[inline(always)]
    pub const fn is_var(self) -> bool {
        self.0 & 6 == 0
    }

    #[inline(always)]
    pub const fn is_compound(self) -> bool {
        self.0 & 6 == 2
    }

    /// An atom or a small integer: a term that is whole without a heap.
    #[inline(always)]
    pub const fn is_immediate(self) -> bool {
        self.0 & 6 == 4
    }

    #[inline(always)]
    pub const fn is_atomic(self) -> bool {
        self.0 & 4 != 0
    }

    pub const fn is_callable(self) -> bool {
        self.is_compound() || self.is(Tag::Atom)
    }

    /// Whether the cell holds a heap address.
    #[inline(always)]
    pub const fn is_pointer(self) -> bool {
        0b0100_1111 >> (self.0 & 7) & 1 == 1
    }

    #[inline(always)]
    pub const fn int_value(self) -> i64 {
        self.0 as i64 >> 3
    }

    #[inline(always)]
    pub fn as_int(self) -> Option<i64> {
        self.is(Tag::Integer).then(|| self.int_value())
    }

    /// A small integer that is not negative, as a position or a count. One too large for memory comes
    /// out as `usize::MAX`.
    #[inline(always)]
    pub fn as_count(self) -> Option<usize> {
        let value = self.as_int().filter(|&value| value >= 0)?;
        Some(value.try_into().unwrap_or(usize::MAX))
    }

    #[inline(always)]
    pub fn as_atom(self) -> Option<Atom> {
        self.is(Tag::Atom).then_some(Atom((self.0 >> 32) as u32))
    }

    /// Whether it looks like a private atom, or the functor of one.
    pub const fn has_private_name(self) -> bool {
        (self.is(Tag::Atom) || self.is(Tag::Header)) && Atom((self.0 >> 32) as u32).is_private()
    }

    #[inline(always)]
    pub const fn is_box_header(self) -> bool {
        self.0 & 15 == BOX_FLAG | Tag::Header as u64
    }

    pub const fn box_kind(self) -> BoxKind {
        match self.0 >> 4 & 3 {
            0 => BoxKind::Float,
            1 => BoxKind::Big,
            2 => BoxKind::Rational,
            _ => BoxKind::String,
        }
    }

    pub const fn box_bytes(self) -> usize {
        (self.0 >> 8) as usize
    }

    /// How many raw words follow this box header.
    pub const fn box_words(self) -> usize {
        self.box_bytes().div_ceil(8)
    }
}

impl Word {
    pub const FLOAT_HEADER: Word = Word::box_header(BoxKind::Float, 8);

    #[inline(always)]
    pub const fn from_bits(bits: u64) -> Word {
        Word::new(bits)
    }

    #[inline(always)]
    pub const fn pointer(tag: Tag, address: usize) -> Word {
        Word::to(tag, address)
    }

    #[inline(always)]
    pub const fn variable(address: usize) -> Word {
        Word::to(Tag::Variable, address)
    }

    /// The header of a box with `bytes` bytes of content.
    #[inline(always)]
    pub const fn box_header(kind: BoxKind, bytes: usize) -> Word {
        Word::new((bytes as u64) << 8 | (kind as u64) << 4 | BOX_FLAG | Tag::Header as u64)
    }
}

impl<S: Space> From<Atom> for Tagged<S> {
    fn from(atom: Atom) -> Self {
        Self::atom(atom)
    }
}

impl<S: Space> std::fmt::Debug for Tagged<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.tag() {
            Tag::Integer => write!(f, "{}", self.int_value()),
            Tag::Atom => write!(f, "atom#{}", self.0 >> 32),
            Tag::Header => write!(f, "header#{:x}", self.0),
            tag => write!(f, "{tag:?}@{}", self.address()),
        }
    }
}

/// A name and an arity, laid out as the first cell of a structure. Constants of this type
/// work as `match` patterns.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Functor(u64);

impl Functor {
    pub const LIST: Functor = Functor::new(known::DOT, 2);
    pub const MAX_ARITY: usize = (1 << 28) - 1;

    #[inline(always)]
    pub const fn new(name: Atom, arity: usize) -> Functor {
        debug_assert!(arity <= Functor::MAX_ARITY);
        Functor((name.0 as u64) << 32 | (arity as u64) << 4 | Tag::Header as u64)
    }

    #[inline(always)]
    pub const fn from_header<S: Space>(header: Tagged<S>) -> Functor {
        Functor(header.0)
    }

    #[inline(always)]
    pub const fn header(self) -> Word {
        Word::new(self.0)
    }

    #[inline(always)]
    pub const fn name(self) -> Atom {
        Atom((self.0 >> 32) as u32)
    }

    #[inline]
    pub const fn public(self) -> Functor {
        Functor::new(self.name().public(), self.arity())
    }

    #[inline(always)]
    pub const fn arity(self) -> usize {
        (self.0 as u32 >> 4) as usize
    }
}

impl std::fmt::Debug for Functor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "atom#{}/{}", self.name().0, self.arity())
    }
}
