//! Sets of calls or answers, each as the row that all its variants have.

use hashbrown::HashTable;

use crate::term::Word;
use crate::term::variants::{Flattener, Rows};

/// Rows that all differ.
#[derive(Clone, Default)]
pub struct RowSet {
    pub rows: Rows,
    /// The number of each, beside half of its hash.
    numbers: HashTable<(u32, u32)>,
}

fn spread(half: u32) -> u64 {
    u64::from(half) << 32 | u64::from(half)
}

impl RowSet {
    pub fn find(&self, row: &[Word], hash: u64) -> Option<usize> {
        let is_it = |&(half, number): &(u32, u32)| {
            half == hash as u32 && self.rows.get(number as usize) == row
        };
        self.numbers.find(spread(hash as u32), is_it).map(|found| found.1 as usize)
    }

    /// Adds a row that it lacks, as the last.
    pub fn push(&mut self, flattener: &Flattener, hash: u64) {
        let entry = (hash as u32, self.rows.len() as u32);
        self.numbers.insert_unique(spread(entry.0), entry, |other| spread(other.0));
        self.rows.push(flattener);
    }

    pub fn bytes(&self) -> usize {
        self.rows.bytes() + self.numbers.allocation_size()
    }
}
