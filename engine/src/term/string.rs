//! Strings in boxes.
//!
//! The content is the UTF-8 text, padded with zeros. A long text that is not ASCII is followed by
//! an index, which makes any position quick to find: the number of characters that start before the
//! end of each block, and then the length in bytes. Equal strings still have equal boxes.

use super::cell::{ASCII_FLAG, BoxKind};
use super::{Cell, Heap, Terms, Word, raw};

/// The bytes of text that one word of the index covers.
const BLOCK: usize = 256;

fn starts_character(byte: u8) -> bool {
    byte & 0xc0 != 0x80
}

impl Heap {
    pub fn string(&mut self, text: &str) -> Cell {
        let (cell, first) = (self.open_box(BoxKind::String, text.len()), self.len());
        self.push_text(text);
        let mut header = Word::box_header(BoxKind::String, text.len()).bits();
        if text.is_ascii() {
            header |= ASCII_FLAG;
        } else if text.len() > BLOCK {
            let mut count = 0;
            for block in text.as_bytes().chunks(BLOCK) {
                count += block.iter().filter(|&&byte| starts_character(byte)).count();
                self.push(raw::cell(count as u64));
            }
            self.push(raw::cell(text.len() as u64));
            header = Word::box_header(BoxKind::String, 8 * (self.len() - first)).bits();
        }
        self.cells[cell.address()] = raw::cell(header);
        cell
    }

    /// The string that a term is, read where it lies.
    #[inline]
    pub fn as_indexed(&self, cell: Cell) -> Option<IndexedText<'_>> {
        let (header, content) = self.as_box(cell)?.split_first()?;
        let is_ascii = header.bits() & ASCII_FLAG != 0;
        let (bytes, index) = match content {
            _ if header.box_kind() != BoxKind::String => return None,
            [rest @ .., bytes] if !is_ascii && header.box_bytes() > BLOCK => {
                (bytes.bits() as usize, &rest[bytes.bits().div_ceil(8) as usize..])
            }
            _ => (header.box_bytes(), &[][..]),
        };
        let text = self.text_at(self.resolve(cell).address() + 1, bytes);
        Some(IndexedText { text, is_ascii, index })
    }

    #[inline]
    pub fn as_str(&self, cell: Cell) -> Option<&str> {
        self.as_indexed(cell).map(|string| string.text)
    }

    pub fn as_string(&self, cell: Cell) -> Option<String> {
        self.as_str(cell).map(str::to_owned)
    }
}

/// A text whose characters are quick to find by position.
#[derive(Clone, Copy)]
pub struct IndexedText<'a> {
    pub text: &'a str,
    is_ascii: bool,
    index: &'a [Word],
}

impl<'a> IndexedText<'a> {
    /// The number of characters.
    pub fn count(self) -> usize {
        match self.index.last() {
            _ if self.is_ascii => self.text.len(),
            Some(count) => count.bits() as usize,
            None => self.text.chars().count(),
        }
    }

    /// The offset in bytes of a position, or of the end if there is no such position.
    pub fn offset(self, position: usize) -> usize {
        if self.is_ascii {
            return position.min(self.text.len());
        }
        let block = self.index.partition_point(|count| count.bits() as usize <= position);
        let before = block.checked_sub(1).map_or(0, |last| self.index[last].bits() as usize);
        let bytes = self.text.as_bytes();
        let mut offsets = (BLOCK * block..bytes.len()).filter(|&at| starts_character(bytes[at]));
        offsets.nth(position - before).unwrap_or(bytes.len())
    }
}
