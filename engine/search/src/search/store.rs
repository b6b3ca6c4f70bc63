//! Interned byte strings, numbered in order of arrival, each with a value.
//!
//! The strings lie end to end in one buffer, and the index holds only their numbers. It is split
//! by hash into shards that grow one at a time, so no growth is long enough to delay cancellation.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use indexmap::map::RawEntryApiV1;
use indexmap::map::raw_entry_v1::RawEntryMut;

use crate::host::{Claim, SearchHost, SearchResult, Stop};

const SHARDS: usize = 64;
/// A number with its hash, and its share of a table that is at most seven eighths full.
const ENTRY_BYTES: usize = size_of::<(usize, u32)>() + 11;

pub struct Store<V> {
    bytes: Vec<u8>,
    /// Where each string ends.
    ends: Vec<usize>,
    values: Vec<V>,
    hasher: RandomState,
    /// These are given their hashes, and so have no hasher of their own.
    shards: Vec<IndexMap<u32, (), ()>>,
    claim: Claim,
}

/// Chosen by bits of the hash that the shard itself does not use.
fn shard_of(hash: u64) -> usize {
    (hash >> 40) as usize % SHARDS
}

fn string<'a>(bytes: &'a [u8], ends: &[usize], id: u32) -> &'a [u8] {
    let start = id.checked_sub(1).map_or(0, |previous| ends[previous as usize]);
    &bytes[start..ends[id as usize]]
}

impl<V> Store<V> {
    pub fn new(host: &dyn SearchHost) -> Store<V> {
        Store {
            bytes: Vec::new(),
            ends: Vec::new(),
            values: Vec::new(),
            hasher: RandomState::default(),
            shards: vec![IndexMap::with_hasher(()); SHARDS],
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
        string(&self.bytes, &self.ends, id)
    }

    pub fn peek(&self, id: u32) -> &V {
        &self.values[id as usize]
    }

    pub fn value(&mut self, id: u32) -> &mut V {
        &mut self.values[id as usize]
    }

    pub fn find(&self, key: &[u8]) -> Option<u32> {
        let hash = self.hasher.hash_one(key);
        let found =
            self.shards[shard_of(hash)].raw_entry_v1().from_hash(hash, |&id| self.get(id) == key);
        found.map(|(&id, ())| id)
    }

    /// The number of `key`, which is added with `value` if it is new.
    pub fn intern(&mut self, key: &[u8], value: V) -> SearchResult<u32> {
        let hash = self.hasher.hash_one(key);
        let shard = &mut self.shards[shard_of(hash)];
        if shard.len() == shard.capacity() {
            let extra = shard.len().max(7);
            self.claim.add(extra * ENTRY_BYTES)?;
            shard.try_reserve_exact(extra).map_err(|_| Stop::NO_MEMORY)?;
        }
        match shard
            .raw_entry_mut_v1()
            .from_hash(hash, |&id| string(&self.bytes, &self.ends, id) == key)
        {
            RawEntryMut::Occupied(entry) => Ok(*entry.key()),
            RawEntryMut::Vacant(entry) => {
                let id = u32::try_from(self.ends.len() + 1).map_err(|_| Stop::NO_MEMORY)? - 1;
                self.claim.make_room(&mut self.bytes, key.len())?;
                self.claim.make_room(&mut self.ends, 1)?;
                self.claim.push(&mut self.values, value)?;
                self.bytes.extend_from_slice(key);
                self.ends.push(self.bytes.len());
                entry.insert_hashed_nocheck(hash, id, ());
                Ok(id)
            }
        }
    }
}
