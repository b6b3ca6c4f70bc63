//! Native search: `library(nm_puzzle)` and `library(puzzle)`.
//!
//! The algorithms know nothing of Prolog, and reach their caller only through [`host::Host`].

mod crew;
mod host;
mod packed;
mod predicates;
mod search;
#[cfg(test)]
mod testing;
mod tiles;
mod words;

pub use predicates::{BUILTINS, install_tiles};
