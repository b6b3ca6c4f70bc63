//! Work that cannot check for a stop and can take minutes: one operation on huge numbers.
//!
//! It runs on a thread of its own, which the query abandons if it must stop. An engine has few
//! abandoned threads at once, because its new work waits for them. Other engines do not wait.
//! Without threads, the work runs to its end.

use std::any::Any;
use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::checkpoint::{self, check, give_up};
use crate::term::Result;

/// Without a thread an operation cannot be stopped, so the size of its numbers must bound its time.
pub const MAX_BITS: usize =
    if cfg!(target_family = "wasm") { 1 << 21 } else { isize::MAX as usize };

const PAUSE: Duration = Duration::from_millis(2);
const MAX_ABANDONED: usize = 2;

thread_local! {
    static IS_DETACHED: Cell<bool> = const { Cell::new(false) };
}

/// Counts a thread as abandoned until the thread drops its share.
struct Abandoned(Arc<AtomicUsize>);

impl Drop for Abandoned {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

/// Does long work, and fails as soon as the query should stop.
#[cold]
pub fn detached<T: Send + 'static>(work: impl FnOnce() -> T + Clone + Send + 'static) -> Result<T> {
    let copy = work.clone();
    let result = on_thread(Box::new(move || Box::new(copy())))?;
    Ok(result.and_then(|result| result.downcast().ok()).map_or_else(work, |result| *result))
}

type Boxed = Box<dyn Any + Send>;

/// Gives `None` if there is no thread for the work. It is not generic, as a channel is much to compile.
fn on_thread(work: Box<dyn FnOnce() -> Boxed + Send>) -> Result<Option<Boxed>> {
    // An abandoned thread must not wait for itself to end.
    if IS_DETACHED.get() || cfg!(target_family = "wasm") {
        return Ok(None);
    }
    let abandoned = checkpoint::abandoned();
    while abandoned.load(Relaxed) >= MAX_ABANDONED {
        check()?;
        std::thread::sleep(PAUSE);
    }
    let (sender, receiver) = mpsc::channel();
    let count = Arc::new(Mutex::new(None));
    let share = count.clone();
    // If there is no thread to be had, the sender is dropped unused.
    let _ = std::thread::Builder::new().spawn(move || {
        IS_DETACHED.set(true);
        sender.send(work()).ok();
        drop(share);
    });
    loop {
        match receiver.recv_timeout(PAUSE) {
            Ok(result) => return Ok(Some(result)),
            Err(RecvTimeoutError::Disconnected) => return Ok(None),
            Err(RecvTimeoutError::Timeout) => check().inspect_err(|_| {
                if let Ok(mut count) = count.lock() {
                    abandoned.fetch_add(1, Relaxed);
                    *count = Some(Abandoned(abandoned.clone()));
                }
            })?,
        }
    }
}

/// As [`detached`], for a caller that cannot fail. After a stop it gets an empty result, which the
/// machine discards when the builtin returns.
pub fn detached_or_empty<T: Default + Send + 'static>(
    work: impl FnOnce() -> T + Clone + Send + 'static,
) -> T {
    detached(work).unwrap_or_else(|_| {
        give_up();
        T::default()
    })
}
