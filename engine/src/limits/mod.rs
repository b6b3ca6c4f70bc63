//! What bounds a query: its limits, the checks that find it must stop, and the memory policy.

pub mod checkpoint;
pub mod clock;
#[cfg(test)]
pub mod counting_tests;
pub mod detach;
pub mod memory;
#[cfg(test)]
pub mod testing;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

#[derive(Clone)]
pub struct Limits {
    pub memory: usize,
    pub inferences: Option<u64>,
    pub time: Option<Duration>,
    pub load_time: Option<Duration>,
    /// When the host's load must end, while there is one.
    pub load_deadline: Option<clock::Instant>,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            memory: 1 << 30,
            inferences: None,
            time: None,
            load_time: None,
            load_deadline: None,
        }
    }
}

/// What other threads share with one engine, and not with its clones.
#[derive(Default)]
pub struct Signals {
    pub cancelled: Arc<AtomicBool>,
    /// The bytes that host predicates and searches hold against the memory limit.
    pub reserved: Arc<AtomicUsize>,
    /// See [`detach`].
    pub abandoned: Arc<AtomicUsize>,
}
