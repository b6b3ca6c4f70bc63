//! The ways to write the heap directly. They are for the machine, and for the builders of terms.
//!
//! The machine follows cells without checking them, so the heap must be *well formed*: each pointer
//! leads to a whole term, of the kind that its tag says, below the top. The safe functions of this
//! module's parent keep it so.

#![allow(unsafe_code)]

use super::{Cell, Heap, Tag, Word};

/// The machine's permission to call a function that is written in safe code, but whose misuse would
/// free what the machine is running.
pub struct Trusted(());

impl Trusted {
    /// # Safety
    ///
    /// The caller must keep to what the function that takes it asks.
    pub const unsafe fn new() -> Trusted {
        Trusted(())
    }
}

/// For the builders of terms, which answer for what the cell points to.
#[inline(always)]
pub(super) const fn cell(bits: u64) -> Cell {
    // SAFETY: the functions of this module's parent keep the heap well formed.
    unsafe { Word::from_bits(bits).cell() }
}

#[inline(always)]
pub(super) const fn pointer(tag: Tag, address: usize) -> Cell {
    cell(Word::pointer(tag, address).bits())
}

impl Heap {
    /// # Safety
    ///
    /// No cell of another heap may be used with it.
    pub const unsafe fn new() -> Heap {
        Heap { cells: Vec::new() }
    }

    /// # Safety
    ///
    /// Headers, and the words of boxes, must not be used as terms.
    #[inline(always)]
    pub unsafe fn cells(&self) -> &Vec<Cell> {
        &self.cells
    }

    /// # Safety
    ///
    /// The heap must be left well formed, and no cell may be used once its term is cut off or moved.
    #[inline(always)]
    pub unsafe fn cells_mut(&mut self) -> &mut Vec<Cell> {
        &mut self.cells
    }

    /// Appends a stored block, and gives the address of its first root.
    ///
    /// # Safety
    ///
    /// The words must be all of one block.
    #[inline]
    pub unsafe fn load(&mut self, block: &[Word]) -> usize {
        self.append(block)
    }

    /// Appends text as the words of a box, padded with zeros.
    pub(super) fn push_text(&mut self, text: &str) {
        let (words, rest) = text.as_bytes().as_chunks::<8>();
        let mut last = [0; 8];
        last[..rest.len()].copy_from_slice(rest);
        let all = words.iter().chain((!rest.is_empty()).then_some(&last));
        self.cells.extend(all.map(|&word| cell(u64::from_ne_bytes(word))));
    }

    /// What [`Heap::push_text`] wrote at `address`, given its length.
    #[inline]
    pub(super) fn text_at(&self, address: usize, bytes: usize) -> &str {
        let words = &self.cells[address..address + bytes.div_ceil(8)];
        // SAFETY: the bytes are within the slice, and a string's box holds a whole `str`.
        unsafe {
            str::from_utf8_unchecked(std::slice::from_raw_parts(words.as_ptr().cast(), bytes))
        }
    }
}
