//! Values filed under the rows of their calls, and numbered in the order in which they came.

use crate::term::finder::Finder;
use crate::term::{Cell, pace};

/// A call's row with its hash, which is the same for all the tables of an engine.
#[derive(Clone)]
pub struct Call {
    pub row: Box<[Cell]>,
    hash: u32,
}

impl Call {
    pub fn new(row: &[Cell], hash: u32) -> Call {
        let mut copy = Vec::with_capacity(row.len());
        pace::extend(&mut copy, row);
        Call { row: copy.into(), hash }
    }
}

#[derive(Clone)]
pub struct Calls<T> {
    pub entries: Vec<(Call, T)>,
    finder: Finder,
}

impl<T> Default for Calls<T> {
    fn default() -> Calls<T> {
        Calls { entries: Vec::new(), finder: Finder::default() }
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

    pub fn find(&self, row: &[Cell], hash: u32) -> Option<usize> {
        self.finder.find(hash, |number| pace::are_equal(&self.entries[number].0.row, row))
    }

    pub fn push(&mut self, call: Call, value: T) {
        self.finder.insert(call.hash, self.len());
        self.entries.push((call, value));
    }

    /// The last entry takes the number of the one removed.
    pub fn remove(&mut self, number: usize) -> (Call, T) {
        let removed = self.entries.swap_remove(number);
        self.finder.remove(removed.0.hash, number);
        if let Some((moved, _)) = self.entries.get(number) {
            self.finder.remove(moved.hash, self.entries.len());
            self.finder.insert(moved.hash, number);
        }
        removed
    }
}
