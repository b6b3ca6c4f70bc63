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
mod cache;
mod graph;
mod ladder;
mod lookup;
mod orders;
mod plan;
mod pruner;
mod sweeper;
#[cfg(test)]
mod tests;

pub use ladder::{Ladder, Shelf};
pub use lookup::Tables;

/// Orders are ranked in 16 bits.
const LARGEST_GROUP: usize = 8;
/// Sets of cells are 64-bit masks.
const MOST_CELLS: usize = 64;

/// The cells of a mask, lowest first.
fn cells_of(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        cell
    })
}
