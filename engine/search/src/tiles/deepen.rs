//! One pass of IDA*, on one thread or on several.
//!
//! Threads share out the subtrees below a fixed depth, in move order. A solution stands only
//! when every earlier subtree has none, so it is the one that a single thread would find.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::board::Move;
use super::walker::{Halt, Walk};
use crate::host::{Claim, SearchHost, SearchResult, grouped};
use crate::workers;

/// Nodes between two polls: a few milliseconds even on the largest boards.
pub const SLICE: u64 = 1 << 12;
/// Subtrees differ widely in size, so each thread gets many.
const SUBTREES_PER_THREAD: usize = 512;
const DEEPEST_SPLIT: u32 = 64;

pub enum IterationResult {
    Solved(Vec<Move>),
    /// No solution is as short as the bound.
    Refuted,
    /// The allowance ran out first.
    Undecided,
}

pub struct Iteration {
    pub bound: u32,
    pub threads: usize,
    /// The value of `expanded` at which to give up.
    pub allowance: u64,
}

pub fn status(bound: u32, expanded: u64) -> String {
    format!(
        "at least {bound} moves, {} nodes; method(quick) gives a longer answer at once",
        grouped(expanded)
    )
}

impl Iteration {
    pub fn run(
        &self,
        walker: &mut dyn Walk,
        host: &mut dyn SearchHost,
        expanded: &mut u64,
    ) -> SearchResult<IterationResult> {
        let _stack = Claim::of(host, walker.bytes(self.bound))?;
        if self.threads > 1 {
            let wanted = self.threads * SUBTREES_PER_THREAD;
            let bytes =
                self.threads * walker.bytes(self.bound) + 8 * wanted * DEEPEST_SPLIT as usize;
            // Without the memory for helpers, one thread still gets there.
            if let Ok(_helpers) = Claim::of(host, bytes) {
                let prefixes = self.split(walker, wanted, host)?;
                return self.run_shared(walker, &prefixes, host, expanded);
            }
        }
        walker.begin(&[], self.bound, u32::MAX);
        while *expanded < self.allowance {
            let mut fuel = SLICE;
            let halt = walker.run(&mut fuel);
            *expanded += SLICE - fuel;
            match halt {
                Halt::Arrived => return Ok(IterationResult::Solved(walker.path())),
                Halt::Exhausted => return Ok(IterationResult::Refuted),
                Halt::OutOfFuel => host.poll(&|| status(self.bound, *expanded))?,
            }
        }
        Ok(IterationResult::Undecided)
    }

    /// The paths to the shallowest level that has `wanted` nodes. None of them is a solution,
    /// as they are shorter than the bound and earlier passes found nothing.
    fn split(
        &self,
        walker: &mut dyn Walk,
        wanted: usize,
        host: &mut dyn SearchHost,
    ) -> SearchResult<Vec<Vec<Move>>> {
        let mut prefixes = vec![Vec::new()];
        for depth in 1..self.bound.min(DEEPEST_SPLIT) {
            host.poll(&|| status(self.bound, 0))?;
            prefixes.clear();
            walker.begin(&[], self.bound, depth);
            let mut fuel = u64::MAX;
            while walker.run(&mut fuel) == Halt::Arrived {
                prefixes.push(walker.path());
            }
            if prefixes.len() >= wanted {
                break;
            }
        }
        Ok(prefixes)
    }

    fn run_shared(
        &self,
        walker: &dyn Walk,
        prefixes: &[Vec<Move>],
        host: &mut dyn SearchHost,
        expanded: &mut u64,
    ) -> SearchResult<IterationResult> {
        let total = AtomicU64::new(*expanded);
        let next = AtomicUsize::new(0);
        // The earliest subtree with a solution, and the earliest one left unfinished.
        let solved = AtomicUsize::new(usize::MAX);
        let abandoned = AtomicUsize::new(usize::MAX);
        let solutions = Mutex::new(Vec::new());
        workers::run(
            host,
            self.threads,
            &|| status(self.bound, total.load(Relaxed)),
            |keep_going| {
                let mut walker = walker.fork();
                loop {
                    let index = next.fetch_add(1, Relaxed);
                    let Some(prefix) = prefixes.get(index) else { return };
                    walker.begin(prefix, self.bound, u32::MAX);
                    loop {
                        if !keep_going()
                            || solved.load(Relaxed) < index
                            || total.load(Relaxed) >= self.allowance
                        {
                            abandoned.fetch_min(index, Relaxed);
                            return;
                        }
                        let mut fuel = SLICE;
                        let halt = walker.run(&mut fuel);
                        total.fetch_add(SLICE - fuel, Relaxed);
                        match halt {
                            Halt::OutOfFuel => {}
                            Halt::Exhausted => break,
                            Halt::Arrived => {
                                solved.fetch_min(index, Relaxed);
                                solutions
                                    .lock()
                                    .expect("a search thread panicked")
                                    .push(walker.path());
                                return;
                            }
                        }
                    }
                }
            },
        )?;
        *expanded = total.into_inner();
        if abandoned.into_inner() < solved.into_inner() {
            return Ok(IterationResult::Undecided);
        }
        let first = solutions.into_inner().expect("a search thread panicked").into_iter().min();
        Ok(first.map_or(IterationResult::Refuted, IterationResult::Solved))
    }
}
