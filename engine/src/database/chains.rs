//! Lists of clauses, and the hash table that finds one by its key.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;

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

    /// Notes a death. New searches start after the dead at the front, which keeps a queue cheap.
    #[inline]
    pub fn lose_one(&mut self, next: &[u32], is_alive: impl Fn(u32) -> bool) {
        self.live -= 1;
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
    /// Some bits of a key's hash and the number of its chain, or [`END`]. At most half are taken.
    places: Vec<(u32, u32)>,
    chains: Vec<(u64, Chain)>,
    hasher: RandomState,
}

impl Chains {
    /// The place that has the key or is free for it, and the bits to keep there.
    #[inline]
    fn place(&self, key: u64) -> (usize, u32) {
        let hash = self.hasher.hash_one(key / NEIGHBOURS).wrapping_add(key % NEIGHBOURS);
        let (mut place, bits) = (hash as usize, (hash ^ hash >> 32) as u32);
        loop {
            place &= self.places.len() - 1;
            let (kept, number) = self.places[place];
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
        let (_, number) = self.places[self.place(key).0];
        self.chains.get(number as usize).map_or_else(Chain::default, |found| found.1)
    }

    pub fn get_or_add(&mut self, key: u64) -> &mut Chain {
        if 2 * self.chains.len() == self.places.len() {
            self.grow();
        }
        let (place, bits) = self.place(key);
        if self.places[place].1 == END {
            self.places[place] = (bits, self.chains.len() as u32);
            self.chains.push((key, Chain::default()));
        }
        &mut self.chains[self.places[place].1 as usize].1
    }

    #[cold]
    fn grow(&mut self) {
        self.places = vec![(0, END); (2 * self.places.len()).max(16)];
        for number in 0..self.chains.len() {
            let (place, bits) = self.place(self.chains[number].0);
            self.places[place] = (bits, number as u32);
        }
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        size_of_val(&self.places[..]) + size_of_val(&self.chains[..])
    }
}
