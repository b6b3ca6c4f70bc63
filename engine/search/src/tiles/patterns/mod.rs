//! Additive pattern tables that know where the hole is.
//!
//! The tiles are split into groups. A table gives the fewest moves *of one group's tiles* that
//! bring them home, for each arrangement of them: which cells they occupy and which region of
//! the other cells holds the hole (a node of the [`graph`]), and in what order they stand
//! ([`orders`]). No move belongs to two groups, so the distances add up.
//!
//! A move changes its group's distance by exactly one, so a table keeps one bit of each
//! distance, the second lowest. With the distance before the move, that gives the one after.

mod build;
mod graph;
mod lookup;
mod orders;
mod plan;
mod pruner;
mod schedule;
mod sweeper;
#[cfg(test)]
mod tests;

use crate::bits::ones as cells_of;
pub use lookup::PatternTables;
pub use schedule::{KeptTables, TableSchedule};

/// Orders are ranked in 16 bits.
const LARGEST_GROUP: usize = 8;
/// Sets of cells are 64-bit masks.
const MOST_CELLS: usize = 64;
