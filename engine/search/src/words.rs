//! Large zeroed arrays on huge pages, charged to the memory limit.
//!
//! Tables that are probed at random spend much of their time on address translation when they
//! lie on ordinary pages, and `Vec` has no way to ask for others.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, AtomicU64};

#[cfg(not(target_family = "wasm"))]
use memmap2::MmapMut;

#[cfg(target_family = "wasm")]
use self::unmapped::MmapMut;
use super::host::{Claim, Memory, SearchHost, SearchResult, Stop};

const HUGE_PAGE: usize = 2 << 20;

pub struct Words {
    map: MmapMut,
    len: usize,
    claim: Claim,
}

/// The size of the mapping for `len` words: whole pages, so that all of it can be huge.
fn mapped_bytes(len: usize) -> usize {
    let bytes = len.max(1).saturating_mul(8).min(isize::MAX as usize);
    bytes.next_multiple_of(if bytes >= HUGE_PAGE { HUGE_PAGE } else { 4096 })
}

fn prefer_huge_pages(_map: &MmapMut) {
    // Only advice: a kernel without huge pages refuses it, and nothing else changes.
    #[cfg(target_os = "linux")]
    let _ = _map.advise(memmap2::Advice::HugePage);
}

impl Words {
    pub fn zeroed(host: &dyn SearchHost, len: usize) -> SearchResult<Words> {
        Words::charged_to(host.memory(), len)
    }

    pub fn charged_to(memory: Arc<dyn Memory>, len: usize) -> SearchResult<Words> {
        let mut claim = Claim::on(memory);
        claim.add(mapped_bytes(len))?;
        let map = MmapMut::map_anon(claim.bytes()).map_err(|_| Stop::NO_MEMORY)?;
        prefer_huge_pages(&map);
        Ok(Words { map, len, claim })
    }

    /// Extends an array made by `zeroed` with zeros, to at least `len` words.
    pub fn grow(&mut self, len: usize) -> SearchResult<()> {
        let bytes = mapped_bytes(len).max(self.map.len());
        self.claim.add(bytes - self.map.len())?;
        #[cfg(target_os = "linux")]
        // SAFETY: the mapping is anonymous, so it cannot reach past the end of a file, and
        // `&mut self` shows that nothing points into it while it moves.
        unsafe { self.map.remap(bytes, memmap2::RemapOptions::new().may_move(true)) }
            .map_err(|_| Stop::NO_MEMORY)?;
        #[cfg(not(target_os = "linux"))]
        {
            let mut larger = MmapMut::map_anon(bytes).map_err(|_| Stop::NO_MEMORY)?;
            larger[..self.map.len()].copy_from_slice(&self.map);
            self.map = larger;
        }
        prefer_huge_pages(&self.map);
        self.len = bytes / 8;
        Ok(())
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.map[..self.len * 8]
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.map[..self.len * 8]
    }

    pub fn atomic_bytes(&mut self) -> &[AtomicU8] {
        // SAFETY: atomics have the layout of their integers, and `&mut self` excludes other access.
        unsafe { std::slice::from_raw_parts(self.map.as_mut_ptr().cast(), self.len * 8) }
    }

    pub fn atomic_words(&mut self) -> &[AtomicU64] {
        // SAFETY: as in `atomic_bytes`, and the mapping is aligned for words.
        unsafe { std::slice::from_raw_parts(self.map.as_mut_ptr().cast(), self.len) }
    }

    #[inline]
    pub fn halves(&self) -> &[u32] {
        // SAFETY: the mapping is aligned for words, initialised and at least `len` words long.
        unsafe { std::slice::from_raw_parts(self.map.as_ptr().cast(), self.len * 2) }
    }

    #[inline]
    pub fn halves_mut(&mut self) -> &mut [u32] {
        // SAFETY: as in `halves`, and `&mut self` makes the access exclusive.
        unsafe { std::slice::from_raw_parts_mut(self.map.as_mut_ptr().cast(), self.len * 2) }
    }
}

impl std::ops::Deref for Words {
    type Target = [u64];

    #[inline]
    fn deref(&self) -> &[u64] {
        // SAFETY: the mapping is aligned for words, initialised and at least `len` words long.
        unsafe { std::slice::from_raw_parts(self.map.as_ptr().cast(), self.len) }
    }
}

impl std::ops::DerefMut for Words {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u64] {
        // SAFETY: as in `deref`, and `&mut self` makes the access exclusive.
        unsafe { std::slice::from_raw_parts_mut(self.map.as_mut_ptr().cast(), self.len) }
    }
}

/// Starts to fetch `items[index]` into the cache. The index may be out of range.
#[inline(always)]
pub fn prefetch<T>(_items: &[T], _index: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, whatever the address, and SSE is part of x86-64.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_items.as_ptr().wrapping_add(_index).cast());
    }
}

/// WebAssembly cannot map memory, so there a vector stands in.
#[cfg(target_family = "wasm")]
mod unmapped {
    pub struct MmapMut(Vec<u64>);

    impl MmapMut {
        pub fn map_anon(bytes: usize) -> Result<MmapMut, std::collections::TryReserveError> {
            let mut words = Vec::new();
            words.try_reserve_exact(bytes / 8)?;
            words.resize(bytes / 8, 0);
            Ok(MmapMut(words))
        }
    }

    impl std::ops::Deref for MmapMut {
        type Target = [u8];

        fn deref(&self) -> &[u8] {
            // SAFETY: any word is eight bytes.
            unsafe { std::slice::from_raw_parts(self.0.as_ptr().cast(), 8 * self.0.len()) }
        }
    }

    impl std::ops::DerefMut for MmapMut {
        fn deref_mut(&mut self) -> &mut [u8] {
            // SAFETY: any eight bytes are a word.
            unsafe { std::slice::from_raw_parts_mut(self.0.as_mut_ptr().cast(), 8 * self.0.len()) }
        }
    }
}
