//! The native searches behind oxylog's `library(puzzle)` and `library(nm_puzzle)`.
//!
//! They know nothing of Prolog, and reach their caller only through [`host::SearchHost`]. This
//! crate is a part of `oxylog`, and its interface may change in any release.

#![deny(unsafe_code)]

#[allow(unsafe_code)]
mod bits;
mod cache;
pub mod derived;
mod forecast;
pub mod host;
pub mod packed;
pub mod search;
pub mod space;
#[cfg(test)]
mod testing;
pub mod tiles;
#[allow(unsafe_code)]
mod words;
mod workers;
