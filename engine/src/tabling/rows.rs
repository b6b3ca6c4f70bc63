//! Sets of calls or answers, each as the row that all its variants have, and indexes on their arguments.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::term::keys::{self, Positions};
use crate::term::variants::{Flattener, Rows};
use crate::term::{Map, Word};

/// So few rows are scanned, and need no hashes.
const FEW_ROWS: usize = 4;
/// So many rows that end in consecutive integers lie side by side, which saves cache misses.
const NEIGHBOURS: u64 = 16;

/// Rows that all differ.
#[derive(Clone, Default)]
pub struct RowSet {
    pub rows: Rows,
    /// The number of each, beside half of its hash.
    numbers: HashTable<(u32, u32)>,
    hasher: RandomState,
}

fn spread(half: u32) -> u64 {
    u64::from(half) << 32 | u64::from(half)
}

impl RowSet {
    pub fn of(rows: Rows) -> RowSet {
        let mut set = RowSet { rows, ..RowSet::default() };
        set.catch_up();
        set
    }

    /// The table takes a place from the low bits, and tells neighbours apart by the top seven.
    #[inline]
    fn hash(&self, row: &[Word]) -> u32 {
        let Some((last, rest)) = row.split_last() else { return 0 };
        let key = last.bits().rotate_right(3);
        let group = self.hasher.hash_one((rest, key / NEIGHBOURS)) as u32;
        group.wrapping_add((key % NEIGHBOURS) as u32 * (1 << 25 | 1))
    }

    /// The number of a row, or else its hash.
    #[inline]
    fn locate(&self, row: &[Word]) -> Result<usize, u32> {
        if self.rows.len() <= FEW_ROWS {
            return (0..self.rows.len()).find(|&number| self.rows.get(number) == row).ok_or(0);
        }
        let hash = self.hash(row);
        let is_it =
            |&(half, number): &(u32, u32)| half == hash && self.rows.get(number as usize) == row;
        self.numbers.find(spread(hash), is_it).map(|found| found.1 as usize).ok_or(hash)
    }

    pub fn find(&self, row: &[Word]) -> Option<usize> {
        self.locate(row).ok()
    }

    /// The number of the row, and whether it is new.
    #[inline]
    pub fn insert(&mut self, flattener: &Flattener) -> (usize, bool) {
        let (hash, number) = match self.locate(flattener.row()) {
            Ok(number) => return (number, false),
            Err(hash) => (hash, self.rows.len()),
        };
        self.rows.push(flattener);
        if number > FEW_ROWS {
            self.file(hash)
        } else {
            self.catch_up()
        }
        (number, true)
    }

    fn file(&mut self, hash: u32) {
        let entry = (hash, self.numbers.len() as u32);
        self.numbers.insert_unique(spread(hash), entry, |other| spread(other.0));
    }

    fn catch_up(&mut self) {
        while self.rows.len() > FEW_ROWS && self.numbers.len() < self.rows.len() {
            self.file(self.hash(self.rows.get(self.numbers.len())));
        }
    }

    pub fn bytes(&self) -> usize {
        self.rows.bytes() + self.numbers.allocation_size()
    }
}

/// Some ground arguments, by which to look for rows.
#[derive(Clone, Copy)]
pub struct Key {
    pub positions: Positions,
    pub hash: u64,
}

/// Indexes on rows that are only ever added to. Each is made and kept up as it is used.
#[derive(Clone, Default)]
pub struct Indexes(Vec<Index>);

#[derive(Clone, Default)]
struct Index {
    positions: Positions,
    /// The numbers of the rows with each hash, in order. Under `None` are those that are not ground there.
    numbers: Map<Option<u64>, Vec<u32>>,
    indexed: usize,
}

impl Indexes {
    /// The rows that may match a key, as two runs of numbers.
    pub fn candidates(&mut self, rows: &Rows, Key { positions, hash }: Key) -> [&[u32]; 2] {
        let known =
            self.0.iter().position(|index| index.positions == positions).unwrap_or_else(|| {
                self.0.push(Index { positions, ..Index::default() });
                self.0.len() - 1
            });
        let Index { numbers, indexed, .. } = &mut self.0[known];
        for number in std::mem::replace(indexed, rows.len())..rows.len() {
            let row = rows.get(number);
            numbers.entry(keys::hash(row, row, positions)).or_default().push(number as u32);
        }
        [Some(hash), None].map(|hash| numbers.get(&hash).map_or(&[][..], Vec::as_slice))
    }

    /// The first row from `start` on that may match.
    pub fn next(&mut self, rows: &Rows, key: Key, start: usize) -> Option<usize> {
        let first =
            |run: &[u32]| run.get(run.partition_point(|&at| (at as usize) < start)).copied();
        self.candidates(rows, key).into_iter().filter_map(first).min().map(|at| at as usize)
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(|index| 96 * index.numbers.len() + 8 * index.indexed).sum()
    }
}
