//! Strings in boxes.
//!
//! The content is the UTF-8 text, padded with zeros. A long text that is not ASCII is followed by
//! an index, which makes any position quick to find: the number of characters that start before the
//! end of each block, and then the length in bytes. Equal strings still have equal boxes.

use std::cmp::Ordering;
use std::ops::Range;

use super::cell::{ASCII_FLAG, BoxKind};
use super::pace::{self, Paced};
use super::{Cell, Heap};

/// The words of text that one word of the index covers.
const BLOCK: usize = 32;

/// The characters that start in a word, with its padding.
fn starts(word: &Cell) -> usize {
    8 - (word.0 & !(word.0 << 1) & 0x8080_8080_8080_8080).count_ones() as usize
}

impl Heap {
    pub fn string(&mut self, text: &str) -> Cell {
        let (cell, first) = (self.open_box(BoxKind::String, text.len()), self.len());
        let mut is_ascii = true;
        let (words, rest) = text.as_bytes().as_chunks::<8>();
        for chunk in pace::chunks(words) {
            is_ascii &= chunk.as_flattened().is_ascii();
            self.cells.extend(chunk.iter().map(|&word| Cell(u64::from_le_bytes(word))));
        }
        if !rest.is_empty() {
            is_ascii &= rest.is_ascii();
            self.push(Cell(rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))));
        }
        if is_ascii {
            self[cell.address()].0 |= ASCII_FLAG;
        } else if text.len() > 8 * BLOCK {
            let (end, mut count) = (self.len(), 0);
            for start in (first..end).step_by(BLOCK).paced() {
                count += self[start..end.min(start + BLOCK)].iter().map(starts).sum::<usize>();
                self.push(Cell(count as u64));
            }
            self.push(Cell(text.len() as u64));
            self[cell.address()] = Cell::box_header(BoxKind::String, 8 * (self.len() - first));
        }
        cell
    }
}

/// A string, read where it lies.
#[derive(Clone, Copy)]
pub struct Letters<'a> {
    words: &'a [Cell],
    bytes: usize,
    is_ascii: bool,
    index: &'a [Cell],
}

impl<'a> Letters<'a> {
    /// `content` is what follows the header of a string's box.
    #[inline]
    pub(super) fn new(header: Cell, content: &'a [Cell]) -> Letters<'a> {
        let is_ascii = header.0 & ASCII_FLAG != 0;
        match content {
            [rest @ .., Cell(bytes)] if !is_ascii && content.len() > BLOCK => {
                let (words, index) = rest.split_at(bytes.div_ceil(8) as usize);
                Letters { words, bytes: *bytes as usize, is_ascii, index }
            }
            words => Letters { words, bytes: header.box_bytes(), is_ascii, index: &[] },
        }
    }

    /// The number of characters.
    pub fn count(self) -> usize {
        let padded = match self.index.last() {
            _ if self.is_ascii => return self.bytes,
            Some(count) => count.0 as usize,
            None => self.words.iter().map(starts).sum(),
        };
        padded - (8 * self.words.len() - self.bytes)
    }

    fn byte(self, offset: usize) -> u8 {
        self.words[offset / 8].0.to_le_bytes()[offset % 8]
    }

    fn starts_at(self, offset: usize) -> bool {
        offset == self.bytes || self.byte(offset) & 0xc0 != 0x80
    }

    /// The offset in bytes of a position that is at most the count.
    fn offset(self, position: usize) -> usize {
        if self.is_ascii {
            return position;
        }
        let block = self.index.partition_point(|count| count.0 as usize <= position);
        let before = block.checked_sub(1).map_or(0, |last| self.index[last].0 as usize);
        let mut offsets = (8 * BLOCK * block..self.bytes).filter(|&offset| self.starts_at(offset));
        offsets.nth(position - before).unwrap_or(self.bytes)
    }

    /// The characters at these positions, which are within the string.
    pub fn part(self, positions: Range<usize>) -> String {
        self.decode(self.offset(positions.start)..self.offset(positions.end))
    }

    /// The character at a position that is within the string.
    pub fn character(self, position: usize) -> Option<char> {
        if self.is_ascii {
            return Some(self.byte(position).into());
        }
        self.part(position..position + 1).chars().next()
    }

    pub fn text(self) -> String {
        self.decode(0..self.bytes)
    }

    fn decode(self, offsets: Range<usize>) -> String {
        let piece = |offsets: Range<usize>| {
            let words = &self.words[offsets.start / 8..offsets.end.div_ceil(8)];
            let words: Vec<[u8; 8]> = words.iter().map(|word| word.0.to_le_bytes()).collect();
            let mut bytes = words.into_flattened();
            bytes.truncate(offsets.start % 8 + offsets.len());
            bytes.drain(..offsets.start % 8);
            String::from_utf8(bytes).unwrap_or_default()
        };
        if offsets.len() <= pace::STRIDE {
            return piece(offsets);
        }
        let (mut text, mut start) = (String::with_capacity(offsets.len()), offsets.start);
        while start < offsets.end {
            crate::limits::watch::checkpoint();
            let end = (start + pace::STRIDE..offsets.end).find(|&end| self.starts_at(end));
            let end = end.unwrap_or(offsets.end);
            text.push_str(&piece(start..end));
            start = end;
        }
        text
    }

    /// By character codes, which is also the order of UTF-8 bytes.
    pub fn compare(self, other: Letters) -> Ordering {
        match self.words.iter().zip(other.words).paced().find(|(a, b)| a != b) {
            Some((a, b)) => a.0.swap_bytes().cmp(&b.0.swap_bytes()),
            None => self.bytes.cmp(&other.bytes),
        }
    }
}
