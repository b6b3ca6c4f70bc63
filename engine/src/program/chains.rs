//! Lists of clauses, and the hash table that finds one by its key.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;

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

/// This bit is no part of a key. It marks a place that is the home of a key that lies elsewhere, so
/// that most searches for an absent key end at its home.
const CROWDED: u64 = 1 << 63;

fn is_same(key: u64, other: u64) -> bool {
    (key ^ other) & !CROWDED == 0
}

/// A key is first looked for at its *home*, which its low bits give. So consecutive keys lie side by
/// side and never collide: a large index is slowed by the processor's cache more than by its work.
/// From there the search goes on in strides that a seeded hash of the key chooses.
#[derive(Clone)]
pub struct Chains {
    /// A power of two of them, of which a quarter or more have never had a clause.
    places: Vec<(u64, Chain)>,
    keys: usize,
    hasher: RandomState,
}

impl Default for Chains {
    fn default() -> Chains {
        Chains::with_room(0, 0)
    }
}

impl Chains {
    /// About half of the places are taken. Counting so keeps one addition from passing a limit by far.
    const KEY_BYTES: usize = 2 * size_of::<(u64, Chain)>();

    /// Has places for so many keys, or for as many as fit in `bytes`.
    pub fn with_room(keys: usize, bytes: usize) -> Chains {
        let count = (keys.min(bytes / Chains::KEY_BYTES) * 4 / 3 + 1).next_power_of_two();
        Chains { places: vec![Default::default(); count], keys: 0, hasher: RandomState::default() }
    }

    #[inline]
    fn home(&self, key: u64) -> usize {
        key as usize & (self.places.len() - 1)
    }

    /// Where a key is, or else where it would go.
    #[inline]
    fn place(&self, key: u64) -> usize {
        let mut place = self.home(key);
        while !is_same(self.places[place].0, key) && self.places[place].1.last != END {
            place =
                self.home((place as u64).wrapping_add(self.hasher.hash_one(key & !CROWDED) | 1));
        }
        place
    }

    #[inline]
    pub fn get(&self, key: u64) -> Chain {
        match self.places[self.home(key)] {
            (found, chain) if is_same(found, key) => chain,
            (found, _) if found & CROWDED == 0 => Chain::default(),
            _ => self.places[self.place(key)].1,
        }
    }

    /// A new chain must be given a clause at once.
    #[inline]
    pub fn get_or_add(&mut self, key: u64) -> &mut Chain {
        if 4 * (self.keys + 1) > 3 * self.places.len() {
            self.grow();
        }
        let (home, place) = (self.home(key), self.place(key));
        if self.places[place].1.last == END {
            self.keys += 1;
            self.places[home].0 |= CROWDED;
            // If the key is at home, this clears the mark again.
            self.places[place].0 = key & !CROWDED;
        }
        &mut self.places[place].1
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![Default::default(); 2 * self.places.len()];
        self.keys = 0;
        for (key, chain) in std::mem::replace(&mut self.places, larger) {
            if chain.last != END {
                *self.get_or_add(key) = chain;
            }
        }
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        self.keys * Chains::KEY_BYTES
    }
}
