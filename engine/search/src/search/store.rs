//! Interned byte strings, numbered in order of arrival, each with a value.
//!
//! The strings lie end to end in one buffer. The index is probed linearly, and each of its slots
//! holds a number beside a part of its hash, so a search for a new string takes one cache miss. It is
//! split into shards that grow one at a time, so growth needs little extra memory.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;

use crate::host::{Claim, SearchHost, SearchResult, Stop};

const SHARDS: usize = 64;

#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    id: u32,
}

const EMPTY: Slot = Slot { hash: 0, id: u32::MAX };

/// Its size is a power of two, and it is at most three quarters full.
#[derive(Clone)]
struct Shard {
    slots: Vec<Slot>,
    used: usize,
}

impl Shard {
    /// The place of the first slot for `hash` that is empty, or whose number passes the test.
    #[inline]
    fn probe(&self, hash: u32, is_wanted: impl Fn(u32) -> bool) -> usize {
        let mut place = hash as usize;
        loop {
            place &= self.slots.len() - 1;
            let slot = self.slots[place];
            if slot.id == EMPTY.id || slot.hash == hash && is_wanted(slot.id) {
                return place;
            }
            place += 1;
        }
    }

    #[cold]
    fn grow(&mut self, claim: &mut Claim) -> SearchResult<()> {
        let (size, mut slots) = (2 * self.slots.len(), Vec::new());
        claim.add(size_of_val(&self.slots[..]))?;
        slots.try_reserve_exact(size).map_err(|_| Stop::NO_MEMORY)?;
        slots.resize(size, EMPTY);
        for slot in std::mem::replace(&mut self.slots, slots) {
            if slot.id != EMPTY.id {
                let place = self.probe(slot.hash, |_| false);
                self.slots[place] = slot;
            }
        }
        Ok(())
    }
}

pub struct Store<V> {
    bytes: Vec<u8>,
    /// Where each string ends.
    ends: Vec<usize>,
    values: Vec<V>,
    hasher: RandomState,
    shards: Vec<Shard>,
    claim: Claim,
}

/// Chosen by bits of the hash that the shard itself does not use.
fn shard_of(hash: u64) -> usize {
    (hash >> 40) as usize % SHARDS
}

impl<V> Store<V> {
    pub fn new(host: &dyn SearchHost) -> Store<V> {
        Store {
            bytes: Vec::new(),
            ends: Vec::new(),
            values: Vec::new(),
            hasher: RandomState::default(),
            shards: vec![Shard { slots: vec![EMPTY; 4], used: 0 }; SHARDS],
            claim: Claim::new(host),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn claimed_bytes(&self) -> usize {
        self.claim.bytes()
    }

    pub fn get(&self, id: u32) -> &[u8] {
        let start = id.checked_sub(1).map_or(0, |previous| self.ends[previous as usize]);
        &self.bytes[start..self.ends[id as usize]]
    }

    pub fn peek(&self, id: u32) -> &V {
        &self.values[id as usize]
    }

    pub fn value(&mut self, id: u32) -> &mut V {
        &mut self.values[id as usize]
    }

    /// The number of `key`, or else the place in its shard where it belongs.
    #[inline]
    fn locate(&self, hash: u64, key: &[u8]) -> Result<u32, usize> {
        let shard = &self.shards[shard_of(hash)];
        let place = shard.probe(hash as u32, |id| self.get(id) == key);
        Some(shard.slots[place].id).filter(|&id| id != EMPTY.id).ok_or(place)
    }

    pub(crate) fn prefetch(&self, key: &[u8]) {
        let hash = self.hasher.hash_one(key);
        let slots = &self.shards[shard_of(hash)].slots;
        crate::words::prefetch(slots, hash as usize & (slots.len() - 1));
    }

    pub fn find(&self, key: &[u8]) -> Option<u32> {
        self.locate(self.hasher.hash_one(key), key).ok()
    }

    /// The number of `key`, which is added with `value` if it is new.
    pub fn intern(&mut self, key: &[u8], value: V) -> SearchResult<u32> {
        let hash = self.hasher.hash_one(key);
        let mut place = match self.locate(hash, key) {
            Ok(id) => return Ok(id),
            Err(place) => place,
        };
        let shard = &mut self.shards[shard_of(hash)];
        if 4 * shard.used >= 3 * shard.slots.len() {
            shard.grow(&mut self.claim)?;
            place = shard.probe(hash as u32, |_| false);
        }
        let id = u32::try_from(self.ends.len() + 1).map_err(|_| Stop::NO_MEMORY)? - 1;
        self.claim.make_room(&mut self.bytes, key.len())?;
        self.claim.make_room(&mut self.ends, 1)?;
        self.claim.push(&mut self.values, value)?;
        self.bytes.extend_from_slice(key);
        self.ends.push(self.bytes.len());
        (shard.slots[place], shard.used) = (Slot { hash: hash as u32, id }, shard.used + 1);
        Ok(id)
    }
}
