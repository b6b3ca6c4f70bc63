//! Lists of clauses, and the hash table that finds one by its key.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;

use super::shared::Resumable;
use crate::term::pace::{self, Paced};

pub const END: u32 = u32::MAX;

/// A list of clauses, linked through a vector beside it.
#[derive(Clone, Copy)]
pub struct Chain {
    pub first: u32,
    last: u32,
    pub live: u32,
}

impl Default for Chain {
    fn default() -> Chain {
        Chain { first: END, last: END, live: 0 }
    }
}

impl Chain {
    #[inline]
    pub fn add(&mut self, clause: u32, at_front: bool, next: &mut [u32]) {
        if self.first == END {
            (self.first, self.last) = (clause, clause);
        } else if at_front {
            next[clause as usize] = std::mem::replace(&mut self.first, clause);
        } else {
            next[std::mem::replace(&mut self.last, clause) as usize] = clause;
        }
        self.live += 1;
    }

    /// Makes new searches start after the dead at the front, which keeps a queue cheap.
    #[inline]
    pub fn skip_dead(&mut self, next: &[u32], is_alive: impl Fn(u32) -> bool) {
        while self.first != END && !is_alive(self.first) {
            self.first = next[self.first as usize];
        }
    }
}

/// Keys that differ only below this lie side by side in the table.
pub const NEIGHBOURS: u64 = 32;

/// A large index is slowed by the processor's cache more than by its work. This one takes one miss
/// to find a key, where a general hash table takes two, and none for the neighbour of the last key.
/// The chains lie in the order in which their first clauses came, as those do.
#[derive(Clone, Default)]
pub struct Chains {
    /// At most half are taken.
    places: Vec<Place>,
    chains: Vec<(u64, Chain)>,
    hasher: RandomState,
    /// The places that will replace these, and how many chains they have, if a stop left any.
    larger: (Vec<Place>, usize),
}

/// Some bits of a key's hash and the number of its chain, or [`END`].
type Place = (u32, u32);

impl Resumable for Chains {
    fn resume_copy(&mut self, original: &Chains) {
        pace::resume_copy(&mut self.places, &original.places);
        pace::resume_copy(&mut self.chains, &original.chains);
        self.hasher = original.hasher.clone();
    }
}

impl Chains {
    /// The place that has the key or is free for it, and the bits to keep there.
    #[inline]
    fn place(&self, places: &[Place], key: u64) -> (usize, u32) {
        let hash = self.hasher.hash_one(key / NEIGHBOURS).wrapping_add(key % NEIGHBOURS);
        let (mut place, bits) = (hash as usize, (hash ^ hash >> 32) as u32);
        loop {
            place &= places.len() - 1;
            let (kept, number) = places[place];
            if number == END || kept == bits && self.chains[number as usize].0 == key {
                return (place, bits);
            }
            // An odd step reaches every place, and this one passes a whole run of neighbours.
            place += NEIGHBOURS as usize + 1;
        }
    }

    #[inline]
    pub fn get(&self, key: u64) -> Chain {
        if self.places.is_empty() {
            return Chain::default();
        }
        let (_, number) = self.places[self.place(&self.places, key).0];
        self.chains.get(number as usize).map_or_else(Chain::default, |found| found.1)
    }

    /// Adding needs a table that is not full.
    pub fn get_or_add(&mut self, key: u64) -> &mut Chain {
        let (place, bits) = self.place(&self.places, key);
        if self.places[place].1 == END {
            self.places[place] = (bits, self.chains.len() as u32);
            self.chains.push((key, Chain::default()));
        }
        &mut self.chains[self.places[place].1 as usize].1
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        2 * self.chains.len() == self.places.len()
    }

    /// If this is stopped, the next call goes on with the work.
    #[cold]
    pub fn grow(&mut self) {
        let size = (2 * self.places.len()).max(16);
        let (larger, _) = &mut self.larger;
        larger.reserve_exact(size - larger.len());
        for length in (larger.len()..size).step_by(16).paced() {
            larger.resize(length + 16, (0, END));
        }
        for number in (self.larger.1..self.chains.len()).paced() {
            let (place, bits) = self.place(&self.larger.0, self.chains[number].0);
            self.larger.0[place] = (bits, number as u32);
            self.larger.1 += 1;
        }
        pace::release_if_huge(&mut self.places);
        (self.places, _) = std::mem::take(&mut self.larger);
    }

    /// A chain has two to four places. Counting three keeps one addition from passing a limit by far.
    #[inline]
    pub fn bytes(&self) -> usize {
        3 * size_of::<Place>() * self.chains.len() + size_of_val(&self.chains[..])
    }
}
