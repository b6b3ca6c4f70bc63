//! The predicates of `library(nm_puzzle)` and `library(puzzle)`, over the crate `oxylog-search`.

mod predicates;

pub use predicates::{BUILTINS, install_tiles};
