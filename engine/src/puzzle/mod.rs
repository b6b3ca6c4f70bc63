//! The thin layer that makes the searches into Prolog predicates.
//!
//! `library(nm_puzzle)` is built from the public API alone, as any host could build it.
//! `library(puzzle)` works on the heap directly, because it handles a term for every move tried.

mod boards;
mod codec;
mod facts;
mod kept;
mod link;
mod pausable;
mod space;
mod stepping;
mod tiles;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use oxylog_search::host::MemoryBudget;

use crate::Reservation;
use crate::api::define_host_predicate;
use crate::limits::clock::Instant;
use crate::machine::{Builtin, Machine};
use crate::term::{Atom, Cell, Result};

pub use space::BUILTINS as SPACE_BUILTINS;

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::called("$puzzle_search", "+Sources, +Settings, -Search, -Event", "", stepping::begin),
    Builtin::inline("$puzzle_offer", "+Search, +Name, +Keyed, +Cost, +Estimate", "", stepping::offer),
    Builtin::inline("$puzzle_accept", "+Search", "", stepping::accept),
    Builtin::inline("$puzzle_compiles", "+Rows", "", facts::compiles),
    Builtin::called("$puzzle_native", "+Rows, +Settings, +Native, -Event", "", facts::search),
    Builtin::inline("$puzzle_estimate", "+Estimate", "", facts::estimate),
    Builtin::inline("$puzzle_dependencies", "+Term, +Atoms, -Stamp, -Mentioned", "", kept::dependencies),
    Builtin::inline("$puzzle_generation", "-Generation", "", |machine, arguments| {
        Ok(machine.unify(arguments[0], Cell::int(machine.program.generation() as i64)))
    }),
    Builtin::inline("$puzzle_terminal", "", "", |machine, _| Ok(machine.host.terminal)),
];

pub fn install_tiles(machine: &mut Machine, module: Atom) -> Result<()> {
    tiles::predicates()
        .into_iter()
        .try_for_each(|(name, arity, run)| define_host_predicate(machine, module, name, arity, run))
}

/// Nothing here is left half-changed by a panic.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl MemoryBudget for Reservation {
    fn grow(&mut self, bytes: usize) -> bool {
        Reservation::grow(self, bytes)
    }

    fn shrink(&mut self, bytes: usize) {
        Reservation::shrink(self, bytes);
    }

    fn room(&self) -> usize {
        Reservation::room(self)
    }
}

/// Says when to show a progress line: never for a quick search, and then ten times a second.
struct Ticker {
    next: Instant,
    showing: bool,
}

impl Ticker {
    fn new() -> Ticker {
        Ticker { next: Instant::now() + Duration::from_millis(400), showing: false }
    }

    fn is_due(&mut self) -> bool {
        let now = Instant::now();
        if now < self.next {
            return false;
        }
        (self.next, self.showing) = (now + Duration::from_millis(100), true);
        true
    }

    /// Whether there is a line to remove.
    fn clear(&mut self) -> bool {
        std::mem::take(&mut self.showing)
    }
}

fn progress_made(progress: &str) -> String {
    match progress {
        "" => "the search could not start".to_owned(),
        _ => format!("the search stopped at {progress}"),
    }
}
