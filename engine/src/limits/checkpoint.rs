//! How work that knows nothing of the machine learns that its query should stop.
//!
//! While a machine runs, its thread holds its [`StopConditions`]. Work that can take more than one
//! pass over its data calls [`check`] as it goes. Any other work finishes first.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::clock::{Instant, now};
use crate::term::Result;
use crate::term::fault::Abort;

#[derive(Default)]
pub struct StopConditions {
    pub cancelled: Option<Arc<AtomicBool>>,
    pub deadline: Option<Instant>,
    /// How many threads the engine has abandoned that are still running.
    pub abandoned: Option<Arc<AtomicUsize>>,
}

thread_local! {
    static CURRENT: RefCell<StopConditions> = RefCell::default();
    static GAVE_UP: Cell<bool> = const { Cell::new(false) };
}

/// Sets the conditions for this thread, and returns those that it had.
pub fn replace(conditions: StopConditions) -> StopConditions {
    CURRENT.try_with(|current| current.replace(conditions)).unwrap_or_default()
}

/// Fails if the query should stop. The machine then finds out why.
pub fn check() -> Result<()> {
    #[cfg(test)]
    super::testing::count_check();
    let is_due = |conditions: &StopConditions| {
        conditions.cancelled.as_ref().is_some_and(|flag| flag.load(Relaxed))
            || conditions.deadline.is_some_and(|end| now() >= end)
    };
    if CURRENT.try_with(|conditions| is_due(&conditions.borrow())) == Ok(true) {
        Err(Abort::TimeLimit.into())
    } else {
        Ok(())
    }
}

/// For a pass that is slow for its data. After a stop there are no more items, and whatever is made
/// of them is a stand-in.
pub fn stoppable<T>(items: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
    let goes_on = |count: usize| count % 4096 < 4095 || check().inspect_err(|_| give_up()).is_ok();
    items.into_iter().enumerate().map_while(move |(count, item)| goes_on(count).then_some(item))
}

pub(super) fn abandoned() -> Arc<AtomicUsize> {
    CURRENT
        .try_with(|conditions| conditions.borrow().abandoned.clone())
        .ok()
        .flatten()
        .unwrap_or_default()
}

/// For work that should stop and cannot fail, which then goes on with a stand-in for its result.
pub(super) fn give_up() {
    GAVE_UP.set(true);
}

/// Fails if some result since the last call was a stand-in.
#[inline(always)]
pub fn confirm() -> Result<()> {
    if GAVE_UP.get() && GAVE_UP.take() { Err(Abort::TimeLimit.into()) } else { Ok(()) }
}
