//! The native searches behind oxylog's `library(puzzle)` and `library(nm_puzzle)`.
//!
//! They know nothing of Prolog, and reach their caller only through [`host::Host`]. This crate is
//! a part of `oxylog`, and its interface may change in any release.

mod crew;
pub mod host;
pub mod packed;
pub mod search;
#[cfg(test)]
mod testing;
pub mod tiles;
mod words;
