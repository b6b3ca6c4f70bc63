//! Reclaiming memory, and deciding when to.

mod bits;
pub(super) mod heap;
mod memory;
mod reclaim;
