//! IDA* with heuristics that are derived from a puzzle's rules.
//!
//! An *abstraction* forgets most of a state, so that the distance from every abstract state to the
//! goal fits in a table. That distance is a lower bound on the real one. [`pieces`] and
//! [`symmetry`] find the puzzle's structure, [`plan`] chooses the abstractions, [`build`] fills
//! their tables, and [`heuristic`] chooses how to read them. [`schedule`] decides when larger
//! tables have been earned. The tables change how long a search takes, never what it finds.

mod build;
mod deepening;
mod heuristic;
mod iteration;
mod model;
mod piece_tables;
mod pieces;
mod plan;
mod pruning;
mod schedule;
mod slot_tables;
mod states;
mod symmetry;
#[cfg(test)]
mod tests;
mod transpositions;
mod walker;

pub(crate) use deepening::TableSearch;
pub use schedule::TableStore;
