//! The orders in which a group's tiles can stand when the board is read row by row.
//!
//! An order is known by its lexicographic rank; rank 0 is the goal's. A sideways slide keeps the
//! order. A vertical one *turns* it: the tile passes those between its old cell and its new one.

use super::LARGEST_GROUP;

pub fn factorial(count: usize) -> usize {
    (1..=count).product()
}

pub fn rank(order: &[u8]) -> usize {
    order.iter().enumerate().fold(0, |rank, (index, tile)| {
        rank * (order.len() - index) + order[index..].iter().filter(|later| *later < tile).count()
    })
}

fn unrank(mut rank: usize, order: &mut [u8]) {
    for index in (0..order.len()).rev() {
        let choices = order.len() - index;
        let tile = (rank % choices) as u8;
        rank /= choices;
        order[index] = tile;
        order[index + 1..].iter_mut().for_each(|later| *later += u8::from(*later >= tile));
    }
}

/// Division by a fixed number, as a multiplication. Exact for dividends below 2^16.
#[derive(Clone, Copy, Default)]
struct Divisor(u64);

impl Divisor {
    fn new(divisor: usize) -> Divisor {
        Divisor((1 << 32) / divisor as u64 + 1)
    }

    #[inline(always)]
    fn divide(self, dividend: u16) -> usize {
        ((u64::from(dividend) * self.0) >> 32) as usize
    }
}

/// A turn changes only the digits of the places that it passes. So ranks move in blocks, and do
/// so in the same way in every period, whatever stands before those places.
#[derive(Clone, Copy, Default)]
struct Turn {
    block: Divisor,
    period: Divisor,
    blocks_in_period: u32,
    /// Where the blocks' steps start.
    start: u32,
}

/// What each turn does to each rank, in few enough bytes to stay in the processor's cache.
pub struct Turns {
    size: usize,
    turns: [[Turn; LARGEST_GROUP]; LARGEST_GROUP],
    /// What to add to a rank, wrapping. The first is zero, for the tile that keeps its place.
    steps: Vec<u16>,
}

impl Turns {
    /// The turns that are possible when rows are `columns` long.
    pub fn possible(size: usize, columns: usize) -> impl Iterator<Item = (usize, usize)> {
        let pairs = (0..size).flat_map(move |from| (0..size).map(move |to| (from, to)));
        pairs.filter(move |&(from, to)| from != to && from.abs_diff(to) < columns)
    }

    pub fn new(size: usize, columns: usize) -> Turns {
        let mut steps = vec![0];
        let mut turns = [[Turn::default(); LARGEST_GROUP]; LARGEST_GROUP];
        for (from, to) in Turns::possible(size, columns) {
            let (low, high) = (from.min(to), from.max(to));
            let (block, period) = (factorial(size - 1 - high), factorial(size - low));
            turns[from][to] = Turn {
                block: Divisor::new(block),
                period: Divisor::new(period),
                blocks_in_period: (period / block) as u32,
                start: steps.len() as u32,
            };
            let order = &mut [0; LARGEST_GROUP][..size];
            for first in (0..period).step_by(block) {
                unrank(first, order);
                if from < to {
                    order[low..=high].rotate_left(1)
                } else {
                    order[low..=high].rotate_right(1)
                }
                steps.push(rank(order).wrapping_sub(first) as u16);
            }
        }
        Turns { size, turns, steps }
    }

    /// The rank after the tile in place `from` has gone to place `to`.
    #[inline(always)]
    pub fn apply(&self, from: usize, to: usize, rank: u16) -> u16 {
        let turn = &self.turns[from % LARGEST_GROUP][to % LARGEST_GROUP];
        let block =
            turn.block.divide(rank) - turn.period.divide(rank) * turn.blocks_in_period as usize;
        rank.wrapping_add(self.steps[turn.start as usize + block])
    }

    /// The same turn, for a whole set of ranks held as bits.
    pub fn shuffle(&self, from: usize, to: usize) -> Shuffle {
        let count = factorial(self.size);
        let words = count.div_ceil(64);
        let period = factorial(self.size - from.min(to));
        let repeats =
            |span: &usize| (span * 64).is_multiple_of(period) && words.is_multiple_of(*span);
        let span = (1..words).find(repeats).unwrap_or(words);
        let mut shifts: Vec<Shift> = Vec::new();
        let mut word_start = 0;
        for rank in 0..count.min(span * 64) {
            if rank % 64 == 0 {
                word_start = shifts.len();
            }
            let turned = self.apply(from, to, rank as u16) as usize;
            let (target, rotation) =
                ((turned / 64) as u16, (turned.wrapping_sub(rank) % 64) as u32);
            let mask = 1 << (turned % 64);
            match shifts[word_start..]
                .iter_mut()
                .find(|shift| (shift.target, shift.rotation) == (target, rotation))
            {
                Some(shift) => shift.mask |= mask,
                None => shifts.push(Shift { mask, rotation, source: (rank / 64) as u16, target }),
            }
        }
        // Neighbours that wrote to the same word would have to wait for each other.
        shifts.sort_by_key(|shift| shift.rotation);
        Shuffle { span, shifts }
    }
}

/// The spans of the largest bitsets come in multiples of this.
const REPEATS: usize = 7;

/// The bits of one word that go to one other word by the same rotation.
struct Shift {
    mask: u64,
    rotation: u32,
    source: u16,
    target: u16,
}

/// A permutation of the bits of a bitset that repeats every `span` words.
pub struct Shuffle {
    span: usize,
    shifts: Vec<Shift>,
}

impl Shuffle {
    /// Adds the permuted `source` to `target`.
    pub fn merge(&self, source: &[u64], target: &mut [u64]) {
        let together = REPEATS * self.span;
        let whole = source.len() / together * together;
        self.merge_repeats::<REPEATS>(&source[..whole], &mut target[..whole]);
        self.merge_repeats::<1>(&source[whole..], &mut target[whole..]);
    }

    /// Takes `COUNT` spans at a time, so that each shift is read once for them all.
    fn merge_repeats<const COUNT: usize>(&self, source: &[u64], target: &mut [u64]) {
        let span = self.span;
        for (source, target) in
            source.chunks_exact(COUNT * span).zip(target.chunks_exact_mut(COUNT * span))
        {
            if source.iter().all(|&word| word == 0) {
                continue;
            }
            for &Shift { mask, rotation, source: from, target: to } in &self.shifts {
                for repeat in 0..COUNT {
                    target[repeat * span + to as usize] |=
                        source[repeat * span + from as usize].rotate_left(rotation) & mask;
                }
            }
        }
    }
}
