//! Lists of clauses, and the hash table that finds one by its key.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

pub const END: u32 = u32::MAX;

/// A list of clauses, linked through a vector beside it.
#[derive(Clone, Copy)]
pub struct Chain {
    /// Where searches start. The clauses from `head` to here are dead, but may come back.
    pub first: u32,
    head: u32,
    last: u32,
    pub live: u32,
}

impl Default for Chain {
    fn default() -> Chain {
        Chain { first: END, head: END, last: END, live: 0 }
    }
}

impl Chain {
    #[inline]
    pub fn add(&mut self, clause: u32, at_front: bool, next: &mut [u32]) {
        if self.head == END {
            (self.head, self.first, self.last) = (clause, clause, clause);
        } else if at_front {
            next[clause as usize] = self.head;
            (self.head, self.first) = (clause, clause);
        } else {
            next[std::mem::replace(&mut self.last, clause) as usize] = clause;
            self.first = if self.first == END { clause } else { self.first };
        }
        self.live += 1;
    }

    /// Makes new searches start after the dead at the front, which keeps a queue cheap.
    #[inline]
    pub fn skip_dead(&mut self, next: &[u32], may_return: bool, is_alive: impl Fn(u32) -> bool) {
        while self.first != END && !is_alive(self.first) {
            self.first = next[self.first as usize];
        }
        if !may_return {
            self.head = self.first;
        }
    }

    /// One of its clauses is alive again.
    pub fn revive(&mut self) {
        (self.first, self.live) = (self.head, self.live + 1);
    }
}

/// Keys that differ only below this lie side by side in the table. Calls often go through their keys
/// in order, and a large index is slowed by the processor's cache more than by its work.
pub const NEIGHBOURS: u64 = 8;

#[derive(Clone, Default)]
pub struct Chains {
    table: HashTable<(u64, Chain)>,
    hasher: RandomState,
}

/// The table takes a place from the low bits, and tells neighbours apart by the top seven.
#[inline]
fn hash(hasher: &RandomState, key: u64) -> u64 {
    hasher.hash_one(key / NEIGHBOURS).wrapping_add(key % NEIGHBOURS * (1 << 57 | 1))
}

impl Chains {
    #[inline]
    pub fn get(&self, key: u64) -> Chain {
        let found = self.table.find(hash(&self.hasher, key), |entry| entry.0 == key);
        found.map_or_else(Chain::default, |entry| entry.1)
    }

    pub fn get_or_add(&mut self, key: u64) -> &mut Chain {
        let hash = |key| hash(&self.hasher, key);
        let entry = self.table.entry(hash(key), |entry| entry.0 == key, |entry| hash(entry.0));
        &mut entry.or_insert((key, Chain::default())).into_mut().1
    }

    /// The table is between a half and all full. Counting it so keeps one addition from passing a
    /// limit by far.
    #[inline]
    pub fn bytes(&self) -> usize {
        2 * self.table.len() * size_of::<(u64, Chain)>()
    }
}
