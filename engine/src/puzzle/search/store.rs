//! Interned byte strings, numbered in order of arrival, each with a value.
//!
//! The strings lie end to end in one buffer, and the map holds only where each starts. That is
//! enough to compare them, because none is a prefix of another.

use std::hash::BuildHasher;

use indexmap::IndexMap;
use indexmap::map::RawEntryApiV1;
use indexmap::map::raw_entry_v1::RawEntryMut;

use crate::puzzle::host::{Claim, Host, Outcome, Stop};

pub struct Store<V> {
    bytes: Vec<u8>,
    entries: IndexMap<usize, V, foldhash::fast::RandomState>,
    claim: Claim,
}

impl<V> Store<V> {
    /// An entry with its hash, and its share of an index that is at most seven eighths full.
    const ENTRY_BYTES: usize = size_of::<(usize, usize, V)>() + 11;

    pub fn new(host: &dyn Host) -> Store<V> {
        Store { bytes: Vec::new(), entries: IndexMap::default(), claim: Claim::new(host) }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn claimed_bytes(&self) -> usize {
        self.claim.bytes()
    }

    pub fn get(&self, id: u32) -> &[u8] {
        let start = |id| self.entries.get_index(id).map_or(self.bytes.len(), |(&start, _)| start);
        &self.bytes[start(id as usize)..start(id as usize + 1)]
    }

    pub fn value(&mut self, id: u32) -> &mut V {
        &mut self.entries[id as usize]
    }

    pub fn find(&self, key: &[u8]) -> Option<u32> {
        let hash = self.entries.hasher().hash_one(key);
        let matches = |&start: &usize| self.bytes[start..].starts_with(key);
        self.entries.raw_entry_v1().index_from_hash(hash, matches).map(|id| id as u32)
    }

    /// The number of `key`, which is added with `value` if it is new.
    pub fn intern(&mut self, key: &[u8], value: V) -> Outcome<u32> {
        if self.entries.len() == self.entries.capacity() {
            self.enlarge()?;
        }
        let hash = self.entries.hasher().hash_one(key);
        let matches = |&start: &usize| self.bytes[start..].starts_with(key);
        match self.entries.raw_entry_mut_v1().from_hash(hash, matches) {
            RawEntryMut::Occupied(entry) => Ok(entry.index() as u32),
            RawEntryMut::Vacant(entry) => {
                self.claim.make_room(&mut self.bytes, key.len())?;
                let id = entry.index() as u32;
                entry.insert_hashed_nocheck(hash, self.bytes.len(), value);
                self.bytes.extend_from_slice(key);
                Ok(id)
            }
        }
    }

    #[cold]
    fn enlarge(&mut self) -> Outcome<()> {
        let extra = self.entries.len().max(14);
        if self.entries.len() + extra >= u32::MAX as usize {
            return Err(Stop::NO_MEMORY);
        }
        self.claim.add(extra * Self::ENTRY_BYTES)?;
        self.entries.try_reserve_exact(extra).map_err(|_| Stop::NO_MEMORY)
    }
}
