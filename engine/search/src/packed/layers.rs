//! The states within some distance of a source, in the order of a breadth-first search.
//!
//! Keys lie end to end, so a layer is a range and needs no queue, and no parent is kept. An
//! open-addressed index holds four bytes for each key: its number plus one, and above that as
//! many bits of its hash as fit. Keys are looked up in batches, so that cache misses overlap.

use std::ops::Range;

use super::kernel::Kernel;
use crate::host::{Claim, SearchHost, SearchResult, Stop, grouped};
use crate::words::{Words, prefetch};

/// About how many successors are made at a time.
const BATCH: usize = 1 << 10;
/// How many keys ahead of its use a fetch is started.
const LOOKAHEAD: usize = 24;

#[inline(always)]
pub fn hash(key: &[u64]) -> u64 {
    let fold = |hash: u64, word: &u64| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    key.iter().fold(0x243f_6a88_85a3_08d3, fold).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

/// The index's arithmetic, for a size of `1 << bits` slots.
#[derive(Clone, Copy)]
struct Slots {
    bits: u32,
}

impl Slots {
    #[inline(always)]
    fn mask(self) -> u32 {
        (1 << self.bits) - 1
    }

    #[inline(always)]
    fn first(self, hash: u64) -> usize {
        (hash >> (64 - self.bits)) as usize
    }

    #[inline(always)]
    fn tag(self, hash: u64) -> u32 {
        ((hash >> 32) as u32) << self.bits
    }

    /// From `slot` on, the first slot that is empty or has this tag.
    #[inline(always)]
    fn scan(self, index: &[u32], mut slot: usize, tag: u32) -> usize {
        loop {
            slot &= self.mask() as usize;
            if (index[slot] == 0) | (index[slot] ^ tag <= self.mask()) {
                return slot;
            }
            slot += 1;
        }
    }

    /// The number of a key, or else the empty slot where it belongs.
    #[inline(always)]
    fn find(
        self,
        index: &[u32],
        keys: &[u64],
        key: &[u64],
        mut slot: usize,
        tag: u32,
    ) -> Result<usize, usize> {
        loop {
            slot = self.scan(index, slot, tag);
            let number = ((index[slot] & self.mask()) as usize).checked_sub(1).ok_or(slot)?;
            if keys[number * key.len()..][..key.len()]
                .iter()
                .zip(key)
                .all(|(stored, word)| stored == word)
            {
                return Ok(number);
            }
            slot += 1;
        }
    }
}

pub struct Layers {
    width: usize,
    keys: Words,
    count: usize,
    index: Words,
    slots: Slots,
    /// Where each finished layer ends.
    ends: Vec<usize>,
    /// For each key of a batch, the slot to look at and the tag to look for.
    probes: Vec<(u32, u32)>,
    claim: Claim,
}

/// Calls an inlined method with a constant width where that is common, to unroll its loops.
macro_rules! with_width {
    ($layers:ident . $method:ident ($($argument:expr),*)) => {
        match $layers.width {
            1 => $layers.$method(1, $($argument),*),
            2 => $layers.$method(2, $($argument),*),
            3 => $layers.$method(3, $($argument),*),
            width => $layers.$method(width, $($argument),*),
        }
    };
}

impl Layers {
    /// Layer 0 holds the `sources`.
    pub fn new(width: usize, sources: &[u64], host: &mut dyn SearchHost) -> SearchResult<Layers> {
        let mut layers = Layers {
            width,
            keys: Words::zeroed(host, 512)?,
            count: 0,
            index: Words::zeroed(host, 512)?,
            slots: Slots { bits: 10 },
            ends: Vec::new(),
            probes: Vec::new(),
            claim: Claim::new(host),
        };
        layers.insert(sources, host)?;
        layers.claim.push(&mut layers.ends, layers.count)?;
        Ok(layers)
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The number of the last finished layer.
    pub fn depth(&self) -> usize {
        self.ends.len().saturating_sub(1)
    }

    /// The numbers of a layer's keys.
    pub fn layer(&self, depth: usize) -> Range<usize> {
        depth.checked_sub(1).map_or(0, |above| self.ends[above])..self.ends[depth]
    }

    pub fn depth_of(&self, number: usize) -> usize {
        self.ends.partition_point(|&end| end <= number)
    }

    pub fn frontier(&self) -> Range<usize> {
        self.layer(self.depth())
    }

    pub fn keys(&self, numbers: Range<usize>) -> &[u64] {
        &self.keys[numbers.start * self.width..numbers.end * self.width]
    }

    /// The frontier, in runs whose successors make a batch.
    pub fn batches(&self, kernel: &Kernel) -> impl Iterator<Item = Range<usize>> + use<> {
        let (Range { start, end }, size) =
            (self.frontier(), BATCH.div_ceil(kernel.rules.len().clamp(1, 32)));
        (start..end).step_by(size).map(move |first| first..end.min(first + size))
    }

    pub fn number_of(&self, key: &[u64]) -> Option<usize> {
        let hash = hash(key);
        self.slots
            .find(
                self.index.halves(),
                &self.keys,
                key,
                self.slots.first(hash),
                self.slots.tag(hash),
            )
            .ok()
    }

    pub fn status(&self) -> String {
        format!("{} states, depth {}", grouped(self.count as u64), self.depth())
    }

    /// Adds the next layer, which may be empty, and returns how many successors were made.
    pub fn grow(&mut self, kernel: &Kernel, host: &mut dyn SearchHost) -> SearchResult<usize> {
        let (mut next, mut made) = (Vec::new(), 0);
        for batch in self.batches(kernel) {
            host.poll(&|| self.status())?;
            kernel.expand(self.keys(batch), &mut next);
            self.insert(&next, host)?;
            made += next.len() / self.width;
        }
        self.claim.push(&mut self.ends, self.count).map(|()| made)
    }

    /// Calls `found` with each key of the batch that is here, and its number.
    pub fn select(&mut self, batch: &[u64], mut found: impl FnMut(&[u64], usize)) {
        with_width!(self.select_keys(batch, &mut found));
    }

    #[inline(always)]
    fn select_keys(&mut self, width: usize, batch: &[u64], found: &mut impl FnMut(&[u64], usize)) {
        self.locate(width, batch);
        for (key, &(slot, tag)) in batch.chunks_exact(width).zip(&self.probes) {
            if let Ok(number) =
                self.slots.find(self.index.halves(), &self.keys, key, slot as usize, tag)
            {
                found(key, number);
            }
        }
    }

    /// Finds the first slot worth a look for each key, and starts to fetch the key that it names.
    #[inline(always)]
    fn locate(&mut self, width: usize, batch: &[u64]) {
        let (slots, index, keys) = (self.slots, self.index.halves(), &self.keys[..]);
        self.probes.clear();
        self.probes.extend(
            batch
                .chunks_exact(width)
                .map(hash)
                .map(|hash| (slots.first(hash) as u32, slots.tag(hash))),
        );
        let probes = &mut self.probes[..];
        probes.iter().take(LOOKAHEAD).for_each(|&(slot, _)| prefetch(index, slot as usize));
        for place in 0..probes.len() {
            if let Some(&(ahead, _)) = probes.get(place + LOOKAHEAD) {
                prefetch(index, ahead as usize);
            }
            let (slot, tag) = &mut probes[place];
            *slot = slots.scan(index, *slot as usize, *tag) as u32;
            prefetch(
                keys,
                ((index[*slot as usize] & slots.mask()) as usize).saturating_sub(1) * width,
            );
        }
    }

    fn insert(&mut self, batch: &[u64], host: &mut dyn SearchHost) -> SearchResult<()> {
        let most = self.count + batch.len() / self.width;
        if most * self.width > self.keys.len() {
            self.keys.grow((most + most / 8) * self.width)?;
        }
        while most > (5 << self.slots.bits) / 8 {
            self.enlarge_index(host)?;
        }
        with_width!(self.insert_keys(batch));
        Ok(())
    }

    #[inline(always)]
    fn insert_keys(&mut self, width: usize, batch: &[u64]) {
        self.locate(width, batch);
        let (index, keys) = (self.index.halves_mut(), &mut self.keys[..]);
        for (key, &(slot, tag)) in batch.chunks_exact(width).zip(&self.probes) {
            if let Err(slot) = self.slots.find(index, keys, key, slot as usize, tag) {
                keys[self.count * width..][..width].copy_from_slice(key);
                self.count += 1;
                index[slot] = tag | self.count as u32;
            }
        }
    }

    /// The index is refilled from the keys in place, so two are never held at once.
    fn enlarge_index(&mut self, host: &mut dyn SearchHost) -> SearchResult<()> {
        let slots = Slots { bits: self.slots.bits + 1 };
        if slots.bits == u32::BITS {
            return Err(Stop::NO_MEMORY);
        }
        let old_words = self.index.len();
        self.index.grow(1 << self.slots.bits)?;
        self.slots = slots;
        for start in (0..old_words).step_by(1 << 20) {
            host.poll(&|| self.status())?;
            self.index[start..old_words.min(start + (1 << 20))].fill(0);
        }
        for start in (0..self.count).step_by(64) {
            if start.is_multiple_of(BATCH) {
                host.poll(&|| format!("{} states", grouped(self.count as u64)))?;
            }
            let run = &self.keys[start * self.width..self.count.min(start + 64) * self.width];
            let index = self.index.halves_mut();
            run.chunks_exact(self.width).for_each(|key| prefetch(index, slots.first(hash(key))));
            for (number, hash) in (start as u32 + 1..).zip(run.chunks_exact(self.width).map(hash)) {
                let mut slot = slots.first(hash);
                while index[slot] != 0 {
                    slot = (slot + 1) & slots.mask() as usize;
                }
                index[slot] = slots.tag(hash) | number;
            }
        }
        Ok(())
    }
}
