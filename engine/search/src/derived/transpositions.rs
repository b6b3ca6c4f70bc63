//! Remembers the best known way to some of the states, so that a search skips worse ways.
//!
//! An entry is a whole key, a weight, and the number of a walk with a depth. Each key has one
//! place, where it replaces whatever was there.

use std::sync::Arc;

use super::model::FREE_BITS;
use crate::host::Memory;
use crate::packed::hash;
use crate::words::{Words, prefetch};

const FIRST_CAPACITY: usize = 1 << 10;

pub struct Transpositions {
    entries: Words,
    capacity: usize,
    width: usize,
    stored: usize,
    most_bytes: usize,
    memory: Arc<dyn Memory>,
}

/// How a state has been reached.
#[derive(Clone, Copy)]
pub struct Arrival {
    pub weight: u64,
    pub depth: usize,
    /// Positive. Within one walk, the ways of one depth arrive in move order.
    pub walk: u64,
}

/// Which ways may be skipped.
#[derive(Clone, Copy)]
pub struct Dominance {
    /// Only those that cost more.
    pub keep_all: bool,
    /// Only those that are no shorter.
    pub keep_short: bool,
}

impl Transpositions {
    pub fn new(width: usize, most_bytes: usize, memory: Arc<dyn Memory>) -> Option<Transpositions> {
        let entries = Words::charged_to(memory.clone(), FIRST_CAPACITY * (width + 2)).ok()?;
        Some(Transpositions {
            entries,
            capacity: FIRST_CAPACITY,
            width,
            stored: 0,
            most_bytes,
            memory,
        })
    }

    /// Starts afresh in a larger table, if this one is well used and there is room.
    pub fn grow_if_full(&mut self) {
        let words = 4 * self.entries.len();
        if self.stored > self.capacity / 2 && 8 * words <= self.most_bytes {
            if let Ok(entries) = Words::charged_to(self.memory.clone(), words) {
                (self.entries, self.capacity) = (entries, 4 * self.capacity);
            }
            self.stored = 0;
        }
    }

    /// Where a key belongs. Its entry is fetched meanwhile.
    #[inline(always)]
    pub fn locate(&self, key: &[u64]) -> u32 {
        let place = (hash(key) >> 32) as usize & (self.capacity - 1);
        prefetch(&self.entries, place * (self.width + 2));
        prefetch(&self.entries, place * (self.width + 2) + self.width + 1);
        place as u32
    }

    /// Whether this way is worth following, in which case it is recorded.
    #[inline(always)]
    pub fn admit(&mut self, place: u32, key: &[u64], new: Arrival, dominance: Dominance) -> bool {
        let entry = &mut self.entries[place as usize * (self.width + 2)..][..self.width + 2];
        let (stored, rest) = entry.split_at_mut(self.width);
        let visit = new.walk << 16 | new.depth as u64;
        if rest[1] != 0 && stored.iter().zip(key).all(|(stored, word)| stored == word) {
            let is_worse = match dominance.keep_all {
                true => rest[0] >> FREE_BITS < new.weight >> FREE_BITS,
                false => rest[0] < new.weight || (rest[0], rest[1]) == (new.weight, visit),
            };
            if is_worse && (!dominance.keep_short || rest[1] as u16 <= new.depth as u16) {
                return false;
            }
        } else {
            stored.iter_mut().zip(key).for_each(|(stored, &word)| *stored = word);
            self.stored += 1;
        }
        (rest[0], rest[1]) = (new.weight, visit);
        true
    }
}
