//! What a search needs from whoever runs it: cancellation, memory and a place for messages.
//!
//! Every allocation that grows with the problem is covered by a [`Claim`] made beforehand, and
//! every long loop calls [`SearchHost::poll`] at least once in a few milliseconds.

use std::collections::BinaryHeap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

/// Why a search gave up.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Stop {
    /// The host asked for it, and knows why.
    Interrupted,
    /// The memory limit was reached. The text, if any, says how far the search got.
    OutOfMemory(String),
}

impl Stop {
    pub const NO_MEMORY: Stop = Stop::OutOfMemory(String::new());

    /// Adds an account of the search to a lack of memory.
    pub fn after(self, progress: impl FnOnce() -> String) -> Stop {
        match self {
            Stop::OutOfMemory(_) => Stop::OutOfMemory(progress()),
            Stop::Interrupted => Stop::Interrupted,
        }
    }
}

pub type SearchResult<T> = Result<T, Stop>;

/// The account that claims are charged to. It outlives single calls, as tables do.
pub trait Memory: Send + Sync {
    /// Charges `bytes`, unless that would pass the limit.
    fn reserve(&self, bytes: usize) -> bool;
    fn release(&self, bytes: usize);
    fn available(&self) -> usize;
}

/// An account for one thread at a time. Behind a mutex it is a [`Memory`].
pub trait MemoryBudget: Send {
    fn grow(&mut self, bytes: usize) -> bool;
    fn shrink(&mut self, bytes: usize);
    fn room(&self) -> usize;
}

impl<B: MemoryBudget> Memory for Mutex<B> {
    fn reserve(&self, bytes: usize) -> bool {
        self.lock().unwrap_or_else(PoisonError::into_inner).grow(bytes)
    }

    fn release(&self, bytes: usize) {
        self.lock().unwrap_or_else(PoisonError::into_inner).shrink(bytes);
    }

    fn available(&self) -> usize {
        self.lock().unwrap_or_else(PoisonError::into_inner).room()
    }
}

pub trait SearchHost {
    /// Fails if the search must end. The host calls `status` when it wants a progress line.
    fn poll(&mut self, status: &dyn Fn() -> String) -> SearchResult<()>;
    /// Prints a line that the user asked for with `trace(true)`.
    fn trace(&mut self, line: &str);
    fn memory(&self) -> Arc<dyn Memory>;
    /// Where large tables may be kept between runs.
    fn cache_folder(&self) -> Option<PathBuf>;
}

/// Bytes charged to an account until this is dropped.
pub struct Claim {
    memory: Arc<dyn Memory>,
    bytes: usize,
}

impl Claim {
    pub fn new(host: &dyn SearchHost) -> Claim {
        Claim::on(host.memory())
    }

    pub fn on(memory: Arc<dyn Memory>) -> Claim {
        Claim { memory, bytes: 0 }
    }

    pub fn of(host: &dyn SearchHost, bytes: usize) -> SearchResult<Claim> {
        let mut claim = Claim::new(host);
        claim.add(bytes)?;
        Ok(claim)
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn add(&mut self, bytes: usize) -> SearchResult<()> {
        if !self.memory.reserve(bytes) {
            return Err(Stop::NO_MEMORY);
        }
        self.bytes += bytes;
        Ok(())
    }

    /// Makes room for `extra` more items in a vector whose capacity this claim covers.
    #[inline]
    pub fn make_room<T>(&mut self, items: &mut Vec<T>, extra: usize) -> SearchResult<()> {
        if items.capacity() - items.len() >= extra { Ok(()) } else { self.enlarge(items, extra) }
    }

    #[cold]
    fn enlarge<T>(&mut self, items: &mut Vec<T>, extra: usize) -> SearchResult<()> {
        // Growing by a quarter leaves little of the limit claimed but unused.
        let capacity = items.len() + extra.max(items.len() / 4).max(16);
        self.add((capacity - items.capacity()) * size_of::<T>())?;
        items.try_reserve_exact(capacity - items.len()).map_err(|_| Stop::NO_MEMORY)
    }

    pub fn push_heap<T: Ord>(&mut self, heap: &mut BinaryHeap<T>, item: T) -> SearchResult<()> {
        if heap.len() == heap.capacity() {
            let extra = heap.len() / 4 + 16;
            self.add(extra * size_of::<T>())?;
            heap.try_reserve_exact(extra).map_err(|_| Stop::NO_MEMORY)?;
        }
        heap.push(item);
        Ok(())
    }

    #[inline]
    pub fn push<T>(&mut self, items: &mut Vec<T>, item: T) -> SearchResult<()> {
        self.make_room(items, 1)?;
        items.push(item);
        Ok(())
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.memory.release(self.bytes);
    }
}

/// A count with thousands separators, for messages.
pub fn grouped(count: u64) -> String {
    let digits = count.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}
