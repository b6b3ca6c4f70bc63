//! What bounds a query: its limits, the checks that find it must stop, and the memory policy.

pub mod detach;
#[cfg(test)]
pub mod injection;
pub mod watch;
