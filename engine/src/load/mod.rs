//! Loading programs: finding their sources, reading their clauses, and remembering where those
//! came from.

pub mod autoload;
pub mod clauses;
pub mod consult;
pub mod declare;
pub mod decode;
pub mod find;
pub mod operators;
mod rewriting;
pub mod sources;
pub mod stack;
mod warnings;
