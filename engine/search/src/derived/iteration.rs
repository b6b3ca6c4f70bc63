//! One iteration of IDA*, on one thread or on several, which can be paused and resumed.
//!
//! Threads share out the subtrees below a fixed depth, in move order. The best solution is the
//! lightest, and of equals the one in the earliest subtree, so it is the one that a single thread
//! would find. Once there is one, the bound drops to admit only better ones.

use std::sync::atomic::{AtomicI64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::heuristic::INFINITE;
use super::walker::{BatchWalker, WalkEnd};
use crate::host::{Claim, SearchHost, SearchResult, Stop};
use crate::workers;

/// The effort between two polls.
pub const SLICE: i64 = 200_000;
/// Subtrees differ widely in size, so each thread gets many.
const SUBTREES_PER_THREAD: usize = 200;
const DEEPEST_SPLIT: usize = 32;

#[derive(Clone)]
pub struct BestPath {
    pub weight: u64,
    subtree: usize,
    pub path: Vec<u16>,
}

struct Worker {
    walker: BatchWalker,
    /// The one that it is in the middle of.
    subtree: Option<usize>,
}

pub struct BoundedPass {
    /// No solution is lighter than `floor`, and none heavier than `bound` is wanted.
    floor: u64,
    pub bound: u64,
    prefixes: Vec<Vec<u16>>,
    next_subtree: AtomicUsize,
    /// Those that may have more to do, and those that have not.
    busy: Mutex<Vec<Worker>>,
    idle: Mutex<Vec<BatchWalker>>,
    best: Mutex<Option<BestPath>>,
    least_cut: u64,
    pub effort: u64,
    _claim: Claim,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl BoundedPass {
    /// There is a thread for each walker.
    pub fn new(
        mut walkers: Vec<BatchWalker>,
        floor: u64,
        bound: u64,
        host: &mut dyn SearchHost,
    ) -> SearchResult<BoundedPass> {
        let wanted = if walkers.len() > 1 { walkers.len() * SUBTREES_PER_THREAD } else { 1 };
        let (mut prefixes, mut claim) = (vec![Vec::new()], Claim::new(host));
        let (mut least_cut, mut effort) = (INFINITE, 0);
        let walker = &mut walkers[0];
        for depth in 1..=DEEPEST_SPLIT {
            if prefixes.len() >= wanted {
                break;
            }
            walker.begin_walk(bound);
            for prefix in std::mem::take(&mut prefixes) {
                host.poll(&|| "sharing out the search".to_owned())?;
                walker.begin(&prefix, depth)?;
                let mut fuel = i64::MAX;
                while walker.run(&mut fuel)? == WalkEnd::Arrived {
                    claim.add(2 * depth)?;
                    claim.push(&mut prefixes, walker.path().0)?;
                }
                effort += (i64::MAX - fuel) as u64;
            }
            least_cut = least_cut.min(walker.least_cut);
        }
        walkers.iter_mut().for_each(|walker| walker.begin_walk(bound));
        Ok(BoundedPass {
            floor,
            bound,
            prefixes,
            next_subtree: AtomicUsize::new(0),
            busy: Mutex::new(
                walkers.into_iter().map(|walker| Worker { walker, subtree: None }).collect(),
            ),
            idle: Mutex::default(),
            best: Mutex::default(),
            least_cut,
            effort,
            _claim: claim,
        })
    }

    /// The bound that a solution in a subtree must meet, unless none there can be the best.
    fn bound_for(&self, subtree: usize) -> Option<u64> {
        match &*lock(&self.best) {
            None => Some(self.bound),
            Some(best) if subtree < best.subtree => Some(best.weight),
            Some(best) => (best.weight > self.floor).then(|| best.weight - 1),
        }
    }

    /// Does a slice of work, and returns whether there may be more.
    fn work(&self, Worker { walker, subtree }: &mut Worker, fuel: &mut i64) -> SearchResult<bool> {
        while *fuel > 0 {
            let number = subtree.unwrap_or_else(|| self.next_subtree.fetch_add(1, Relaxed));
            let (Some(prefix), Some(bound)) = (self.prefixes.get(number), self.bound_for(number))
            else {
                return Ok(false);
            };
            walker.bound = bound;
            if subtree.replace(number).is_none() {
                walker.begin(prefix, usize::MAX)?;
            }
            match walker.run(fuel)? {
                WalkEnd::OutOfFuel => {}
                WalkEnd::Exhausted => *subtree = None,
                WalkEnd::Arrived => {
                    let ((path, weight), mut best) = (walker.path(), lock(&self.best));
                    if best
                        .as_ref()
                        .is_none_or(|best| (weight, number) < (best.weight, best.subtree))
                    {
                        *best = Some(BestPath { weight, subtree: number, path });
                    }
                }
            }
        }
        Ok(true)
    }

    /// Spends about `allowance` more effort, and returns whether the iteration is over.
    pub fn run(
        &mut self,
        allowance: u64,
        status: &dyn Fn() -> String,
        host: &mut dyn SearchHost,
    ) -> SearchResult<bool> {
        let left = AtomicI64::new(allowance as i64);
        let (paused, failure) = (Mutex::new(Vec::new()), Mutex::new(None::<Stop>));
        let threads = lock(&self.busy).len();
        workers::run(host, threads, status, |proceed| {
            let take = || lock(&self.busy).pop();
            while let Some(mut worker) = take() {
                let mut has_work = true;
                while has_work && left.load(Relaxed) > 0 && proceed() {
                    let mut fuel = SLICE;
                    has_work = self.work(&mut worker, &mut fuel).unwrap_or_else(|stop| {
                        *lock(&failure) = Some(stop);
                        left.store(0, Relaxed);
                        false
                    });
                    left.fetch_sub(SLICE - fuel, Relaxed);
                }
                match has_work {
                    true => lock(&paused).push(worker),
                    false => lock(&self.idle).push(worker.walker),
                }
            }
        })?;
        self.effort += (allowance as i64 - left.into_inner()) as u64;
        self.busy = paused;
        lock(&failure).take().map_or_else(|| Ok(lock(&self.busy).is_empty()), Err)
    }

    pub fn expanded(&self) -> u64 {
        let busy: u64 = lock(&self.busy).iter().map(|worker| worker.walker.expanded).sum();
        busy + lock(&self.idle).iter().map(|walker| walker.expanded).sum::<u64>()
    }

    /// Of an iteration that is over: the best solution, the least weight that was cut off, and
    /// the walkers.
    pub fn finish(self) -> (Option<BestPath>, u64, Vec<BatchWalker>) {
        let walkers = std::mem::take(&mut *lock(&self.idle));
        let least_cut =
            walkers.iter().map(|walker| walker.least_cut).fold(self.least_cut, u64::min);
        (lock(&self.best).take(), least_cut, walkers)
    }
}
