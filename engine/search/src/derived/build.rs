//! Fills a table with the distance from each abstract state to the nearest goal.
//!
//! This is Dijkstra's algorithm with a bitset for its queue. Each sweep expands, backward and in
//! order of index, the open entries at the least distance. When all moves cost the same and few
//! entries are left, a sweep instead asks each of those whether a move leads into the frontier.
//! Threads take parts of a sweep as they come; the distances are the same however they race.

use std::sync::atomic::{AtomicU8, AtomicU64, AtomicUsize, Ordering::Relaxed};

use crate::bits::{ones, with_bit_instructions};
use crate::host::{SearchHost, SearchResult};
use crate::words::{Words, prefetch};
use crate::workers;

/// The words of the bitset that a thread takes at a time.
const PART_WORDS: usize = 1 << 7;
/// A smaller sweep is finished before threads would have started.
const WORTH_THREADS: usize = 1 << 12;
/// How many predecessors are fetched together.
const BATCH: usize = 256;

/// A table holds 255 less the distance, so that this, which fresh memory holds, is the worst.
/// Distances beyond 254 count as 254.
pub const UNREACHABLE: u8 = 0;
pub const AT_GOAL: u8 = u8::MAX;

pub type GoalSink<'a> = dyn FnMut(u32) -> SearchResult<()> + 'a;

/// A simpler puzzle, whose states are numbered from zero.
pub trait Abstraction: Sync {
    fn entries(&self) -> usize;
    fn goals(&self, found: &mut GoalSink) -> SearchResult<()>;
    /// It is quickest on states in rising order.
    fn predecessors(&self) -> impl Neighbours;
    /// With the cost of every move, if that is one positive number.
    fn successors(&self) -> Option<(impl Neighbours, u8)>;
}

pub trait Neighbours {
    /// Gives `test` each neighbour of a state with the move's cost, until it returns true.
    fn any(&mut self, state: u32, test: impl FnMut(u32, u8) -> bool) -> bool;
}

struct Sweep<'a> {
    table: &'a [AtomicU8],
    /// The entries that have improved since they were last expanded.
    open: &'a [AtomicU64],
    /// The value of the entries to expand.
    level: u8,
    next_part: AtomicUsize,
    /// The best value that is still open afterwards.
    next_level: AtomicU8,
    reached: AtomicUsize,
}

impl Sweep<'_> {
    fn take_part(&self) -> Option<std::ops::Range<usize>> {
        let start = self.next_part.fetch_add(PART_WORDS, Relaxed);
        (start < self.open.len()).then(|| start..self.open.len().min(start + PART_WORDS))
    }

    #[inline(always)]
    fn backward(&self, mut predecessors: impl Neighbours, proceed: &mut dyn FnMut() -> bool) {
        let (mut next_level, mut reached) = (UNREACHABLE, 0);
        let mut batch: Vec<(u32, u8)> = Vec::new();
        while let Some(part) = self.take_part().filter(|_| proceed()) {
            for word in part.clone() {
                let (open, mut expanded) = (self.open[word].load(Relaxed), 0u64);
                for place in ones(open) {
                    let value = self.table[word * 64 + place].load(Relaxed);
                    expanded |= u64::from(value >= self.level) << place;
                    next_level = next_level.max(if value < self.level { value } else { 0 });
                }
                if expanded != 0 {
                    self.open[word].fetch_and(!expanded, Relaxed);
                }
                for place in ones(expanded) {
                    predecessors.any(
                        (word * 64 + place) as u32,
                        #[inline(always)]
                        |entry, cost| {
                            prefetch(self.table, entry as usize);
                            batch.push((entry, cost));
                            false
                        },
                    );
                }
                if batch.len() < BATCH && word + 1 < part.end {
                    continue;
                }
                // Most entries do not improve, and no branch could predict which.
                let mut kept = 0;
                for index in 0..batch.len() {
                    let (entry, cost) = batch[index];
                    let value = self.level.saturating_sub(cost).max(1);
                    batch[kept] = (entry, value);
                    prefetch(self.open, entry as usize / 64);
                    kept += usize::from(self.table[entry as usize].load(Relaxed) < value);
                }
                for &(entry, value) in &batch[..kept] {
                    let old = self.table[entry as usize].fetch_max(value, Relaxed);
                    if old < value {
                        self.open[entry as usize / 64].fetch_or(1 << (entry % 64), Relaxed);
                        next_level = next_level.max(value);
                        reached += usize::from(old == UNREACHABLE);
                    }
                }
                batch.clear();
            }
        }
        self.next_level.fetch_max(next_level, Relaxed);
        self.reached.fetch_add(reached, Relaxed);
    }

    #[inline(always)]
    fn forward(
        &self,
        mut successors: impl Neighbours,
        value: u8,
        proceed: &mut dyn FnMut() -> bool,
    ) {
        let mut reached = 0;
        while let Some(part) = self.take_part().filter(|_| proceed()) {
            for word in part {
                let entries = &self.table[word * 64..self.table.len().min(word * 64 + 64)];
                let is_left = |mask: u64, entry: &AtomicU8| {
                    mask << 1 | u64::from(entry.load(Relaxed) == UNREACHABLE)
                };
                let mut found = 0u64;
                for place in ones(entries.iter().rev().fold(0, is_left)) {
                    let leads_on = successors.any(
                        (word * 64 + place) as u32,
                        #[inline(always)]
                        |next, _| self.table[next as usize].load(Relaxed) == self.level,
                    );
                    found |= u64::from(leads_on) << place;
                }
                ones(found).for_each(|place| entries[place].store(value, Relaxed));
                self.open[word].store(found, Relaxed);
                reached += found.count_ones() as usize;
            }
        }
        if reached > 0 {
            self.next_level.store(value, Relaxed);
            self.reached.fetch_add(reached, Relaxed);
        }
    }
}

/// `status` turns a percentage into a progress line.
pub fn build(
    abstraction: &impl Abstraction,
    threads: usize,
    status: &dyn Fn(u64) -> String,
    host: &mut dyn SearchHost,
) -> SearchResult<Words> {
    let entries = abstraction.entries();
    let mut values = Words::zeroed(host, entries.div_ceil(8))?;
    let mut bitset = Words::zeroed(host, entries.div_ceil(64))?;
    let (table, open) = (&values.atomic_bytes()[..entries], bitset.atomic_words());
    let (mut frontier, mut listed) = (0, 0u64);
    abstraction.goals(&mut |entry| {
        frontier += usize::from(table[entry as usize].swap(AT_GOAL, Relaxed) == UNREACHABLE);
        open[entry as usize / 64].fetch_or(1 << (entry % 64), Relaxed);
        listed += 1;
        if listed.is_multiple_of(1 << 14) { host.poll(&|| status(0)) } else { Ok(()) }
    })?;
    let (mut level, mut reached) = (AT_GOAL, frontier);
    let uniform_cost = abstraction.successors().map(|(_, cost)| cost);
    while level != UNREACHABLE {
        let sweep = Sweep {
            table,
            open,
            level,
            next_part: AtomicUsize::new(0),
            next_level: AtomicU8::new(UNREACHABLE),
            reached: AtomicUsize::new(0),
        };
        let looks_forward =
            uniform_cost.is_some_and(|cost| level > cost && entries - reached < 3 * frontier);
        let threads = if frontier >= WORTH_THREADS { threads } else { 1 };
        let percent = (reached as u64 * 100 / entries as u64).min(99);
        workers::run(host, threads, &|| status(percent), |proceed| {
            with_bit_instructions(
                #[inline(always)]
                || match abstraction.successors().filter(|_| looks_forward) {
                    Some((successors, cost)) => sweep.forward(successors, level - cost, proceed),
                    None => sweep.backward(abstraction.predecessors(), proceed),
                },
            )
        })?;
        (level, frontier) = (sweep.next_level.into_inner(), sweep.reached.into_inner());
        reached += frontier;
    }
    Ok(values)
}
