//! The ways to make a cell from its bits. The machine follows cells without checking them.

#![allow(unsafe_code)]

use crate::cell::{Cell, Space, Tag, Tagged, Word};

impl<S: Space> Tagged<S> {
    /// The same bits, as data that can be read and kept.
    #[inline(always)]
    pub fn words(cells: &[Self]) -> &[Word] {
        // SAFETY: both are a transparent `u64`, and any bits are a word.
        unsafe { std::slice::from_raw_parts(cells.as_ptr().cast(), cells.len()) }
    }
}

impl Word {
    /// # Safety
    ///
    /// Used as a term, the cell must be a constant or point into the heap that it is used with.
    #[inline(always)]
    pub const unsafe fn cell(self) -> Cell {
        Cell::new(self.bits())
    }
}

impl Cell {
    /// # Safety
    ///
    /// As for [`Word::cell`].
    #[inline(always)]
    pub const unsafe fn pointer(tag: Tag, address: usize) -> Cell {
        Cell::to(tag, address)
    }

    /// # Safety
    ///
    /// As for [`Word::cell`].
    #[inline(always)]
    pub const unsafe fn variable(address: usize) -> Cell {
        Cell::to(Tag::Variable, address)
    }
}
