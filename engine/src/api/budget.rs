//! Keeps the Rust value of a term within its engine's memory limit.
//!
//! A term that shares its parts can be tiny, and its `Vec<String>` huge. [`FromTerm`](super::FromTerm)
//! has no argument for a limit, so the thread holds it.

use std::cell::Cell;

use super::{Error, ErrorKind, Result, Term};
use crate::diagnostic::Limit;

thread_local! {
    static LEFT: Cell<Option<usize>> = const { Cell::new(None) };
}

struct Restore(Option<usize>);

impl Drop for Restore {
    fn drop(&mut self) {
        LEFT.set(self.0);
    }
}

/// Makes a conversion that may [`spend`] so many bytes.
pub fn within<T>(bytes: usize, convert: impl FnOnce() -> T) -> T {
    let _outer = Restore(LEFT.replace(Some(bytes)));
    convert()
}

pub fn spend(bytes: usize) -> Result<()> {
    if let Some(left) = LEFT.get() {
        LEFT.set(Some(left.checked_sub(bytes).ok_or_else(exhausted)?));
    }
    Ok(())
}

#[cold]
fn exhausted() -> Error {
    let cause = "as a Rust value, the term would pass the memory limit";
    let formal = Term::compound("resource_error", ["memory"]);
    Error::formal(ErrorKind::Limit(Limit::Memory), formal, cause.to_owned()).with_detail(cause)
}
