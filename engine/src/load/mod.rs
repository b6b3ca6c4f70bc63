//! Loading programs: finding their sources, reading their clauses, and remembering where those
//! came from.

pub mod consult;
pub mod find;
pub mod operators;
pub mod sources;
pub mod stack;
mod warnings;
