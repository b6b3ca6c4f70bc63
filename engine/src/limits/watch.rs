//! How work that knows nothing of the machine learns that its query should stop.
//!
//! While a machine runs, its thread holds a [`Watch`]. Work that can fail asks [`check`]. A pass
//! over data has [`checkpoint`]s instead (see [`crate::term::pace`]), which leave it by unwinding to the
//! nearest [`stoppable`], so that it never returns half a result and its callers test for nothing.
//! The machine then throws, which undoes the bindings and frees the terms. Code that has anything
//! else half changed while it calls a pass must be [`shielded`], and so must the host's own code.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use crate::term::Result;
use crate::term::fault::Abort;

#[derive(Default)]
pub struct Watch {
    pub cancelled: Option<Arc<AtomicBool>>,
    pub deadline: Option<Instant>,
}

thread_local! {
    static WATCH: RefCell<Watch> = RefCell::default();
    static MAY_UNWIND: Cell<bool> = const { Cell::new(false) };
    static GAVE_UP: Cell<bool> = const { Cell::new(false) };
}

/// The time by which limits are judged.
#[inline]
pub fn now() -> Instant {
    #[cfg(test)]
    if let Some(time) = super::injection::clock() {
        return time;
    }
    Instant::now()
}

/// Gives this thread a watch, and gives back the one that it had.
pub fn replace(watch: Watch) -> Watch {
    WATCH.try_with(|current| current.replace(watch)).unwrap_or_default()
}

/// Fails if the query should stop. The machine then finds out why.
pub fn check() -> Result<()> {
    #[cfg(test)]
    super::injection::count_check();
    let is_due = |watch: &Watch| {
        watch.cancelled.as_ref().is_some_and(|flag| flag.load(Relaxed))
            || watch.deadline.is_some_and(|end| now() >= end)
    };
    if WATCH.try_with(|watch| is_due(&watch.borrow())) == Ok(true) {
        Err(Abort::TimeLimit.into())
    } else {
        Ok(())
    }
}

/// What a checkpoint unwinds with.
struct Stopped;

/// Leaves the work in hand if the query should stop. A program built with `panic = "abort"` cannot
/// unwind, and finishes it.
#[cold]
pub fn checkpoint() {
    // glibc merges the small blocks that were freed only when it is asked for a large one. After
    // millions of them that takes seconds, so a pass that frees has it done as it goes.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(2048)));
    if cfg!(panic = "unwind") && MAY_UNWIND.get() && check().is_err() {
        // Unlike a panic, this runs no hook and prints nothing.
        resume_unwind(Box::new(Stopped));
    }
}

/// Restores whether checkpoints may unwind.
struct Permission(bool);

impl Drop for Permission {
    #[inline]
    fn drop(&mut self) {
        MAY_UNWIND.set(self.0);
    }
}

/// Does work that any of its checkpoints may end, and then fails as [`check`] does.
#[inline]
pub fn stoppable<T>(work: impl FnOnce() -> T) -> Result<T> {
    let _outer = Permission(MAY_UNWIND.replace(true));
    match (catch_unwind(AssertUnwindSafe(work)), confirm()) {
        (Ok(result), confirmed) => confirmed.map(|()| result),
        (Err(cause), _) if cause.is::<Stopped>() => Err(Abort::TimeLimit.into()),
        (Err(panic), _) => resume_unwind(panic),
    }
}

/// Does work to its end, whatever checkpoints it passes.
#[inline]
pub fn shielded<T>(work: impl FnOnce() -> T) -> T {
    let _outer = Permission(MAY_UNWIND.replace(false));
    work()
}

/// For work that should stop and cannot fail. If this returns, the work may go on with an empty
/// stand-in for its result.
pub fn give_up() {
    checkpoint();
    GAVE_UP.set(true);
}

/// Fails if some result since the last call was an empty stand-in.
#[inline(always)]
pub fn confirm() -> Result<()> {
    if GAVE_UP.get() && GAVE_UP.take() { Err(Abort::TimeLimit.into()) } else { Ok(()) }
}
