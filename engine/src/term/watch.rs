//! How work that knows nothing of the machine learns that its query should stop.
//!
//! While a machine runs, its thread holds a [`Watch`]. Work that can fail asks [`check`]. A pass
//! over data has [`checkpoint`]s instead (see [`super::pace`]), which leave it by unwinding to the
//! nearest [`stoppable`], so that it never returns half a result and its callers test for nothing.
//! The machine then throws, which undoes the bindings and frees the terms. Code that has anything
//! else half changed while it calls a pass must be [`shielded`], and so must the host's own code.
//!
//! One operation on huge numbers can take minutes and has no checkpoints, so it runs on a thread of
//! its own, which the query abandons if it must stop. Few abandoned threads run at once, because
//! new work waits for them.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::Result;
use super::fault::Abort;

const PAUSE: Duration = Duration::from_millis(2);
const MAX_ABANDONED: usize = 2;

static ABANDONED: AtomicUsize = AtomicUsize::new(0);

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
    if let Some(time) = super::faults::clock() {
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
    super::faults::count_check();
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

/// Counts a thread as abandoned until the thread drops its share.
struct Abandoned;

impl Drop for Abandoned {
    fn drop(&mut self) {
        ABANDONED.fetch_sub(1, Relaxed);
    }
}

/// Does long work, and fails as soon as the query should stop.
#[cold]
pub fn detached<T: Send + 'static>(work: impl FnOnce() -> T + Clone + Send + 'static) -> Result<T> {
    while ABANDONED.load(Relaxed) >= MAX_ABANDONED {
        check()?;
        std::thread::sleep(PAUSE);
    }
    let (sender, receiver) = mpsc::channel();
    let count = Arc::new(Mutex::new(None));
    let (share, copy) = (count.clone(), work.clone());
    // If there is no thread to be had, the sender is dropped unused and the work is done here.
    let _ = std::thread::Builder::new().spawn(move || {
        sender.send(copy()).ok();
        drop(share);
    });
    loop {
        match receiver.recv_timeout(PAUSE) {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Disconnected) => return Ok(work()),
            Err(RecvTimeoutError::Timeout) => check().inspect_err(|_| {
                if let Ok(mut count) = count.lock() {
                    ABANDONED.fetch_add(1, Relaxed);
                    *count = Some(Abandoned);
                }
            })?,
        }
    }
}

/// As [`detached`], for a caller that cannot fail. Where it cannot be unwound either, it gets an
/// empty result, which the machine then discards: see [`confirm`].
pub fn detached_or_empty<T: Default + Send + 'static>(
    work: impl FnOnce() -> T + Clone + Send + 'static,
) -> T {
    detached(work).unwrap_or_else(|_| {
        checkpoint();
        GAVE_UP.set(true);
        T::default()
    })
}

/// Fails if some result since the last call was an empty stand-in.
#[inline(always)]
pub fn confirm() -> Result<()> {
    if GAVE_UP.get() && GAVE_UP.take() { Err(Abort::TimeLimit.into()) } else { Ok(()) }
}
