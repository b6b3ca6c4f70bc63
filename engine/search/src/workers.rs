//! Runs one job on several threads while the calling thread stays in touch with the host.
//!
//! The job takes its pieces from a shared queue, so it finishes with any number of threads,
//! even if the system refuses to start some.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use super::host::{SearchHost, SearchResult, Stop};

/// More threads than this only cost memory.
pub const MOST_THREADS: usize = 256;

/// Runs `job` once on each thread. It must call its argument often, and return on `false`.
pub fn run(
    host: &mut dyn SearchHost,
    threads: usize,
    status: &dyn Fn() -> String,
    job: impl Fn(&mut dyn FnMut() -> bool) + Sync,
) -> SearchResult<()> {
    let stopped = AtomicBool::new(false);
    let finished = AtomicUsize::new(0);
    let caller = thread::current();
    let mut poll = || {
        if !stopped.load(SeqCst) && host.poll(status).is_err() {
            stopped.store(true, SeqCst);
        }
        !stopped.load(SeqCst)
    };
    thread::scope(|scope| {
        let help = || {
            job(&mut || !stopped.load(SeqCst));
            finished.fetch_add(1, SeqCst);
            caller.unpark();
        };
        let helpers: Vec<_> = (1..threads.min(MOST_THREADS))
            .map_while(|_| thread::Builder::new().spawn_scoped(scope, help).ok())
            .collect();
        job(&mut poll);
        // A helper that panics never counts itself, but does finish.
        while finished.load(SeqCst) < helpers.len()
            && !helpers.iter().all(|helper| helper.is_finished())
        {
            thread::park_timeout(Duration::from_millis(5));
            poll();
        }
    });
    if stopped.into_inner() { Err(Stop::Interrupted) } else { Ok(()) }
}
