//! Loops, copies and tables that pass a [`checkpoint`] every so often, for any work that can take
//! time in proportion to its data. Short work passes none.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::hash::BuildHasher;

use foldhash::fast::RandomState;

use crate::limits::watch::checkpoint;

/// The steps between checkpoints. Tests make it short, to stop small passes everywhere.
pub const STRIDE: usize = if cfg!(test) { 4 } else { 4096 };

/// Counts the steps of a loop.
#[derive(Clone, Copy)]
pub struct Pace(u32);

impl Default for Pace {
    #[inline(always)]
    fn default() -> Pace {
        Pace(STRIDE as u32)
    }
}

impl Pace {
    #[inline(always)]
    pub fn step(&mut self) {
        self.0 -= 1;
        if self.0 == 0 {
            *self = Pace::default();
            checkpoint();
        }
    }

    /// Takes several steps at once.
    #[inline(always)]
    pub fn advance(&mut self, steps: usize) {
        if steps < self.0 as usize {
            self.0 -= steps as u32;
        } else {
            *self = Pace::default();
            checkpoint();
        }
    }

    #[inline(always)]
    pub fn step_shared(shared: &Cell<Pace>) {
        let mut pace = shared.get();
        pace.step();
        shared.set(pace);
    }
}

pub trait Paced: Iterator + Sized {
    /// Each item is a step.
    #[inline(always)]
    fn paced(self) -> impl Iterator<Item = Self::Item> {
        let mut pace = Pace::default();
        // Unlike `inspect`, this keeps the promise of an exact length that `collect` looks for.
        #[allow(clippy::manual_inspect)]
        self.map(move |item| {
            pace.step();
            item
        })
    }
}

impl<I: Iterator> Paced for I {}

/// A slice in parts, for work that is quicker on many items at once.
#[inline(always)]
pub fn chunks<T>(mut items: &[T]) -> impl Iterator<Item = &[T]> {
    std::iter::from_fn(move || {
        if items.len() <= STRIDE {
            return Some(std::mem::take(&mut items)).filter(|last| !last.is_empty());
        }
        checkpoint();
        items.split_off(..STRIDE)
    })
}

#[inline]
pub fn are_equal<T: Eq>(left: &[T], right: &[T]) -> bool {
    left.len() == right.len() && chunks(left).zip(right.chunks(STRIDE)).all(|(a, b)| a == b)
}

/// A text in parts.
#[inline]
pub fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        if text.len() <= STRIDE {
            return Some(std::mem::take(&mut text)).filter(|last| !last.is_empty());
        }
        checkpoint();
        let (piece, rest) = (STRIDE..).find_map(|end| text.split_at_checked(end))?;
        text = rest;
        Some(piece)
    })
}

/// Appends all the items or, if it is stopped, none.
#[inline(always)]
pub fn extend<T: Copy>(vector: &mut Vec<T>, items: &[T]) {
    if items.len() <= STRIDE { vector.extend_from_slice(items) } else { extend_far(vector, items) }
}

#[cold]
fn extend_far<T: Copy>(vector: &mut Vec<T>, items: &[T]) {
    struct Kept<'a, T>(&'a mut Vec<T>, usize);

    impl<T> Drop for Kept<'_, T> {
        fn drop(&mut self) {
            self.0.truncate(self.1);
        }
    }

    vector.reserve(items.len());
    let length = vector.len();
    let mut kept = Kept(vector, length);
    chunks(items).for_each(|chunk| kept.0.extend_from_slice(chunk));
    kept.1 = kept.0.len();
}

/// Appends what a copy still lacks of its original. If it is stopped, it keeps what it has.
pub fn resume_copy<T: Copy>(copy: &mut Vec<T>, original: &[T]) {
    let rest = &original[copy.len()..];
    copy.reserve_exact(rest.len());
    for chunk in rest.chunks(STRIDE) {
        copy.extend_from_slice(chunk);
        if chunk.len() == STRIDE {
            checkpoint();
        }
    }
}

#[inline]
pub fn push_str(out: &mut String, text: &str) {
    if text.len() <= STRIDE {
        return out.push_str(text);
    }
    out.reserve(text.len());
    pieces(text).for_each(|piece| out.push_str(piece));
}

pub fn concat(parts: &[&str]) -> String {
    let mut joined = String::with_capacity(parts.iter().map(|part| part.len()).sum());
    parts.iter().for_each(|part| push_str(&mut joined, part));
    joined
}

pub fn repeat(c: char, count: usize) -> String {
    let block = c.encode_utf8(&mut [0; 4]).repeat(count.min(STRIDE));
    let mut text = block[..count % STRIDE * c.len_utf8()].to_owned();
    text.reserve_exact(count / STRIDE * block.len());
    for _ in 0..count / STRIDE {
        checkpoint();
        text.push_str(&block);
    }
    text
}

/// The number of characters.
#[inline]
pub fn count(text: &str) -> usize {
    pieces(text).map(|piece| piece.chars().count()).sum()
}

/// The offset of the first occurrence of `part`.
pub fn find(text: &str, part: &str) -> Option<usize> {
    let boundary = |at: usize| (at..text.len()).find(|&at| text.is_char_boundary(at));
    let mut start = 0;
    // The windows overlap by the length of the part, so no occurrence falls between two.
    while let Some(next) = boundary(start + STRIDE.max(part.len()))
        && let Some(end) = boundary(next + part.len())
    {
        if let Some(at) = text[start..end].find(part) {
            return Some(start + at);
        }
        checkpoint();
        start = next;
    }
    text[start..].find(part).map(|at| start + at)
}

/// The length in bytes of the start of the text whose characters all pass the test.
#[inline(always)]
pub fn span(text: &str, test: impl Fn(char) -> bool) -> usize {
    let mut at = 0;
    loop {
        let end = text.len().min(at + STRIDE);
        while at < end {
            let (c, length) = match text.as_bytes()[at] {
                byte @ ..128 => (char::from(byte), 1),
                _ => text[at..].chars().next().map_or(('\0', 1), |c| (c, c.len_utf8())),
            };
            if !test(c) {
                return at;
            }
            at += length;
        }
        if at == text.len() {
            return at;
        }
        checkpoint();
    }
}

/// Makes each hash a step, so that a table can be left even while it grows.
#[derive(Clone, Default)]
pub struct Hashing(RandomState, Cell<Pace>);

impl BuildHasher for Hashing {
    type Hasher = <RandomState as BuildHasher>::Hasher;

    #[inline(always)]
    fn build_hasher(&self) -> Self::Hasher {
        Pace::step_shared(&self.1);
        self.0.build_hasher()
    }
}

/// A table for one pass: a stop may leave it incomplete.
pub type Map<K, V> = HashMap<K, V, Hashing>;
pub type Set<K> = HashSet<K, Hashing>;

/// Frees a value on another thread, if there is one to be had.
#[cold]
pub fn free_elsewhere(value: impl Send + 'static) {
    let _ = std::thread::Builder::new().spawn(move || drop(value));
}

/// Giving back more bytes than this would keep the caller waiting.
const HUGE: usize = 32 << 20;

/// Frees a value of about this size, and does not wait if that would take long.
#[inline]
pub fn release(value: impl Send + 'static, bytes: usize) {
    if bytes > HUGE {
        free_elsewhere(value);
    }
}

/// As `Vec::shrink_to`, but does not wait for a huge vector to become small.
pub fn shrink<T: Copy + Send + 'static>(vector: &mut Vec<T>, capacity: usize) {
    if vector.len().max(capacity) * size_of::<T>() > HUGE / 2 {
        return vector.shrink_to(capacity);
    }
    let mut small = Vec::with_capacity(capacity);
    small.extend_from_slice(vector);
    let bytes = vector.capacity() * size_of::<T>();
    release(std::mem::replace(vector, small), bytes);
}

/// Empties a vector that is huge.
#[inline]
pub fn release_if_huge<T: Send + 'static>(vector: &mut Vec<T>) {
    if vector.capacity() * size_of::<T>() > HUGE {
        free_elsewhere(std::mem::take(vector));
    }
}

/// What a pass makes that is slow to free. A stop does not wait for that.
#[derive(Clone, Default)]
pub struct Litter<T: Default + Send + 'static>(pub T);

impl<T: Default + Send + 'static> Drop for Litter<T> {
    #[inline]
    fn drop(&mut self) {
        // Tests count what each thread frees.
        if std::thread::panicking() && !cfg!(test) {
            free_elsewhere(std::mem::take(&mut self.0));
        }
    }
}
