//! The share of an engine's memory limit that a host predicate holds.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::limits::memory;
use crate::machine::Machine;

/// Memory that counts against an engine's limit until this is dropped.
#[derive(Debug)]
pub struct Reservation {
    bytes: usize,
    total: Arc<AtomicUsize>,
    /// What all reservations together may grow to.
    ceiling: usize,
}

impl Reservation {
    pub(crate) fn empty(machine: &Machine) -> Reservation {
        let total = machine.signals.reserved.clone();
        let room =
            machine.free_memory().saturating_sub(memory::BESIDE_HOST.of(machine.limits.memory));
        Reservation { bytes: 0, ceiling: total.load(Ordering::Relaxed) + room, total }
    }

    /// How many bytes [`Reservation::grow`] could add now. It leaves the program what it used when
    /// the reservation was made, and an eighth of the limit more.
    pub fn room(&self) -> usize {
        self.ceiling.saturating_sub(self.total.load(Ordering::Relaxed))
    }

    /// Adds to the reservation if there is room, and tells whether there was.
    #[must_use]
    pub fn grow(&mut self, bytes: usize) -> bool {
        let fits = bytes <= self.room();
        if fits {
            self.add(bytes);
        }
        fits
    }

    pub(super) fn add(&mut self, bytes: usize) {
        self.total.fetch_add(bytes, Ordering::Relaxed);
        self.bytes += bytes;
    }

    /// Gives back some of the bytes.
    pub fn shrink(&mut self, bytes: usize) {
        let bytes = bytes.min(self.bytes);
        self.total.fetch_sub(bytes, Ordering::Relaxed);
        self.bytes -= bytes;
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.total.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}
