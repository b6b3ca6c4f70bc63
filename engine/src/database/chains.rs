//! Lists of clauses, and the hash table that finds one by its key.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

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

/// The hash table holds only numbers, so that much more of it fits in the processor's cache. The
/// chains lie in the order in which their first clauses came, as those do.
#[derive(Clone, Default)]
pub struct Chains {
    numbers: HashTable<u32>,
    chains: Vec<(u64, Chain)>,
    hasher: RandomState,
}

impl Chains {
    #[inline]
    pub fn get(&self, key: u64) -> Chain {
        let has_key = |&number: &u32| self.chains[number as usize].0 == key;
        let found = self.numbers.find(self.hasher.hash_one(key), has_key);
        found.map_or_else(Chain::default, |&number| self.chains[number as usize].1)
    }

    pub fn get_or_add(&mut self, key: u64) -> &mut Chain {
        if self.numbers.len() == self.numbers.capacity() {
            self.grow();
        }
        let Chains { numbers, chains, hasher } = self;
        let key_of = |&number: &u32| chains[number as usize].0;
        let entry = numbers.entry(
            hasher.hash_one(key),
            |number| key_of(number) == key,
            |number| hasher.hash_one(key_of(number)),
        );
        let number = *entry.or_insert(chains.len() as u32).get() as usize;
        chains.extend((number == chains.len()).then(|| (key, Chain::default())));
        &mut chains[number].1
    }

    /// Reads the keys in order, where the table's own growth would jump about among them.
    #[cold]
    fn grow(&mut self) {
        let hash = |&number: &u32| self.hasher.hash_one(self.chains[number as usize].0);
        let mut numbers = HashTable::with_capacity((2 * self.chains.len()).max(7));
        for number in 0..self.chains.len() as u32 {
            numbers.insert_unique(hash(&number), number, hash);
        }
        self.numbers = numbers;
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        self.numbers.capacity() * 6 + size_of_val(&self.chains[..])
    }
}
