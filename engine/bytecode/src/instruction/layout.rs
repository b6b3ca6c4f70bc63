//! The table that closes the code of each clause.

use std::ops::Range;

use super::Slot;
use crate::{Atom, Functor};

/// A slot holds a needed term just before each instruction in `from..until`.
#[derive(Clone, Copy, Debug)]
pub struct Lifetime {
    pub slot: Slot,
    /// The term is a number of choice points, to which a cut goes.
    pub is_level: bool,
    pub from: u32,
    pub until: u32,
}

/// Where a clause was loaded from. Source 0 is none: the clause was asserted.
#[derive(Clone, Copy, Default, PartialEq, Debug)]
pub struct Origin {
    pub source: u32,
    pub line: u32,
}

/// What the collector, a suspension and a backtrace need to know about a clause.
#[derive(Clone, Debug)]
pub struct Layout {
    pub module: Atom,
    pub functor: Functor,
    pub origin: Origin,
    /// The number of instructions before the `End`.
    pub length: u32,
    /// Where the clause has a frame.
    pub framed: Box<[Range<u32>]>,
    /// The size of the largest that any path makes.
    pub frame_size: u16,
    pub lifetimes: Box<[Lifetime]>,
    /// Conditions whose choice point saves no registers, because they call nothing.
    pub shallow: Box<[Range<u32>]>,
}

impl Layout {
    #[inline]
    pub fn is_framed(&self, position: u32) -> bool {
        self.framed.iter().any(|part| part.contains(&position))
    }

    /// The slots that hold terms just before the instruction at `position` runs.
    #[inline]
    pub fn live(&self, position: u32) -> impl Iterator<Item = Slot> {
        self.lifetimes_at(position).map(|life| life.slot)
    }

    #[inline]
    pub fn lifetimes_at(&self, position: u32) -> impl Iterator<Item = &Lifetime> {
        self.lifetimes.iter().filter(move |life| (life.from..life.until).contains(&position))
    }
}
