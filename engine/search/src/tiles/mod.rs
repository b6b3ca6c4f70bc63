//! The N×M sliding-tile puzzle: boards, estimates, shortest solutions and quick ones.
//!
//! Solvers see a [`TilePosition`], in which each tile is named after its cell in the goal. So they
//! serve any goal, and all that is left of the goal is where its hole lies.

mod board;
mod deepen;
mod estimate;
mod frontier;
mod patterns;
mod quick;
mod solve;
#[cfg(test)]
mod tests;
mod walker;

pub use board::{Board, BoardError, BoardShape, MOST_CELLS, Move, TilePosition};
pub use estimate::Formula;
pub use patterns::KeptTables;
pub use solve::{Heuristic, Solutions, TileMethod, TileOptions};
