//! Reclaiming memory, and deciding when to.

mod bits;
mod heap;
mod memory;
mod reclaim;

pub(super) use heap::Generations;
