//! A hash table of the numbers of things that are kept elsewhere, which never pauses for long.
//!
//! It keeps each number's hash, so growing reads none of the things. Once large, it is in shards,
//! and grows by splitting one at a time, in turn (linear hashing). A clone shares the shards that
//! it has not changed.

use std::sync::Arc;

use hashbrown::HashTable;

use super::pace;

/// How many numbers a shard holds, on average.
const SHARD: usize = 4 * pace::STRIDE;

#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    number: u32,
}

/// The low bits of a hash are alike within a shard, so its table needs them mixed with the rest.
#[inline]
fn spread(hash: u32) -> u64 {
    let product = u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 32
}

#[inline]
fn put(shard: &mut HashTable<Slot>, slot: Slot) {
    shard.insert_unique(spread(slot.hash), slot, |other| spread(other.hash));
}

#[derive(Clone, Default)]
pub struct Finder {
    first: HashTable<Slot>,
    others: Vec<Arc<HashTable<Slot>>>,
    len: usize,
}

impl Finder {
    /// The place among the others of a hash's shard, unless that is the first.
    #[inline]
    fn other(&self, hash: u32) -> Option<usize> {
        // The most that the shards' numbers can be in as many bits as they take now.
        let mask = usize::MAX.checked_shr(self.others.len().leading_zeros())?;
        let shard = hash as usize & mask;
        (if shard <= self.others.len() { shard } else { shard & mask >> 1 }).checked_sub(1)
    }

    #[inline]
    fn shard_mut(&mut self, hash: u32) -> &mut HashTable<Slot> {
        self.other(hash).map_or(&mut self.first, |other| Arc::make_mut(&mut self.others[other]))
    }

    #[inline]
    pub fn find(&self, hash: u32, mut is_it: impl FnMut(usize) -> bool) -> Option<usize> {
        let shard = self.other(hash).map_or(&self.first, |other| &self.others[other]);
        let found =
            shard.find(spread(hash), |slot| slot.hash == hash && is_it(slot.number as usize));
        found.map(|slot| slot.number as usize)
    }

    #[inline]
    pub fn insert(&mut self, hash: u32, number: usize) {
        put(self.shard_mut(hash), Slot { hash, number: number as u32 });
        self.len += 1;
        if self.len > SHARD * (1 + self.others.len()) {
            self.split();
        }
    }

    pub fn remove(&mut self, hash: u32, number: usize) {
        let is_it = |slot: &Slot| slot.number as usize == number;
        if let Ok(entry) = self.shard_mut(hash).find_entry(spread(hash), is_it) {
            entry.remove();
            self.len -= 1;
        }
    }

    #[cold]
    fn split(&mut self) {
        let new = self.others.len() as u32 + 1;
        let bit = 1 << new.ilog2();
        let source = self.shard_mut(new - bit);
        let mut halves = [(); 2].map(|()| HashTable::with_capacity(source.len() / 2));
        source.iter().for_each(|&slot| put(&mut halves[usize::from(slot.hash & bit != 0)], slot));
        let [staying, leaving] = halves;
        *source = staying;
        self.others.push(Arc::new(leaving));
    }

    /// An estimate, for tables that are about half full.
    pub fn bytes(&self) -> usize {
        self.len * 2 * (size_of::<Slot>() + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_what_it_holds_through_splits_removals_and_clones() {
        // Each hash is that of two numbers.
        let hash = |number: usize| (spread(number as u32 / 2) >> 8) as u32;
        let holds = |finder: &Finder, number| finder.find(hash(number), |n| n == number).is_some();
        let mut finder = Finder::default();
        for number in 0..600 {
            assert!(!holds(&finder, number));
            finder.insert(hash(number), number);
            assert!((0..=number).all(|held| holds(&finder, held)), "after {number}");
        }
        assert!(finder.others.iter().all(|shard| shard.len() < 4 * SHARD));
        let before = finder.clone();
        (0..600).step_by(3).for_each(|number| finder.remove(hash(number), number));
        assert!((0..600).all(|number| holds(&finder, number) == (number % 3 != 0)));
        assert!((0..600).all(|number| holds(&before, number)));
    }
}
