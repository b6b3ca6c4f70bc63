//! Values filed under the rows of their calls, and numbered in the order in which they came.

use hashbrown::HashTable;

use crate::term::Word;
use crate::term::variants::{Flattener, Rows};

/// A call's row with its hash, which is the same for all the tables of an engine.
#[derive(Clone)]
pub struct TabledCall {
    /// Holds the one row.
    pub row: Rows,
    hash: u64,
}

impl TabledCall {
    pub fn new(flattener: &Flattener, hash: u64) -> TabledCall {
        let mut row = Rows::default();
        row.push(flattener);
        row.shrink();
        TabledCall { row, hash }
    }
}

#[derive(Clone)]
pub struct Calls<T> {
    pub entries: Vec<(TabledCall, T)>,
    numbers: HashTable<usize>,
}

impl<T> Default for Calls<T> {
    fn default() -> Calls<T> {
        Calls { entries: Vec::new(), numbers: HashTable::new() }
    }
}

impl<T> std::ops::Index<usize> for Calls<T> {
    type Output = T;

    fn index(&self, number: usize) -> &T {
        &self.entries[number].1
    }
}

impl<T> std::ops::IndexMut<usize> for Calls<T> {
    fn index_mut(&mut self, number: usize) -> &mut T {
        &mut self.entries[number].1
    }
}

impl<T> Calls<T> {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn find(&self, row: &[Word], hash: u64) -> Option<usize> {
        self.numbers.find(hash, |&number| self.entries[number].0.row.words() == row).copied()
    }

    pub fn push(&mut self, call: TabledCall, value: T) {
        self.numbers
            .insert_unique(call.hash, self.entries.len(), |&other| self.entries[other].0.hash);
        self.entries.push((call, value));
    }

    /// The last entry takes the number of the one removed.
    pub fn remove(&mut self, number: usize) -> (TabledCall, T) {
        let (removed, last) = (self.entries.swap_remove(number), self.entries.len());
        if let Ok(entry) = self.numbers.find_entry(removed.0.hash, |&other| other == number) {
            entry.remove();
        }
        if let Some((moved, _)) = self.entries.get(number) {
            self.numbers
                .find_mut(moved.hash, |&other| other == last)
                .into_iter()
                .for_each(|n| *n = number);
        }
        removed
    }
}
