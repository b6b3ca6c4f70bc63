//! For tests: makes the n-th check of this thread find a cancellation, a passed deadline or a full
//! memory. Meanwhile the clock stands still, so that nothing depends on real time.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

#[derive(Clone)]
pub enum Injected {
    /// Sets this flag.
    Cancellation(Arc<AtomicBool>),
    /// Puts the clock forward by a day.
    Delay,
    /// Leaves no memory free at this many checks in a row.
    Shortage(usize),
}

struct Plan {
    fault: Injected,
    checks_left: usize,
    clock: Instant,
}

thread_local! {
    static PLAN: RefCell<Option<Plan>> = const { RefCell::new(None) };
}

/// Does the work with a fault at its check number `step`, and tells whether it got that far.
pub fn inject<T>(fault: Injected, step: usize, work: impl FnOnce() -> T) -> (T, bool) {
    PLAN.set(Some(Plan { fault, checks_left: step + 1, clock: Instant::now() }));
    let result = work();
    (result, PLAN.take().is_some_and(|plan| plan.checks_left == 0))
}

pub fn clock() -> Option<Instant> {
    PLAN.with_borrow(|plan| plan.as_ref().map(|plan| plan.clock))
}

pub fn count_check() {
    PLAN.with_borrow_mut(|plan| {
        let Some(Plan { fault, checks_left: left @ 1.., clock }) = plan else { return };
        match fault {
            Injected::Shortage(_) => return,
            Injected::Cancellation(flag) if *left == 1 => flag.store(true, Relaxed),
            Injected::Delay if *left == 1 => *clock += Duration::from_secs(24 * 3600),
            _ => {}
        }
        *left -= 1;
    });
}

pub fn is_short_of_memory() -> bool {
    PLAN.with_borrow_mut(|plan| {
        let Some(Plan { fault: Injected::Shortage(length @ 1..), checks_left, .. }) = plan else {
            return false;
        };
        *checks_left = checks_left.saturating_sub(1);
        *length -= usize::from(*checks_left == 0);
        *checks_left == 0
    })
}
