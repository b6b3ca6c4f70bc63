//! Terms as the machine holds them: the heap, the atom table, numbers, and the walks over them.
//!
//! Nothing here recurses on the native stack, and every walk ends on a cyclic term.

pub mod atoms;
pub mod dict;
pub mod equality;
pub mod fault;
pub mod heap;
pub mod keys;
mod notes;
pub mod number;
mod raw;
pub mod stored;
pub mod string;
pub mod variants;
pub mod walk;

pub use atoms::{AtomMarks, Atoms};
pub use fault::{Fault, Result};
pub use heap::{Heap, Hole, Terms, View};
pub use number::Number;
pub use oxylog_bytecode::{Atom, Cell, Functor, Tag, Word, cell, known};
pub use raw::Trusted;
pub use stored::Stored;

/// A hash map seeded against keys chosen by a user.
pub type Map<K, V> = foldhash::HashMap<K, V>;
/// A hash set seeded against keys chosen by a user.
pub type Set<K> = foldhash::HashSet<K>;
