//! Terms as the machine holds them: cells, atoms, numbers, and the walks over them.
//!
//! Nothing here recurses on the native stack, and every walk ends on a cyclic term.

pub mod atoms;
pub mod cell;
pub mod fault;
pub mod finder;
pub mod heap;
pub mod known;
pub mod number;
pub mod order;
pub mod pace;
pub mod stored;
pub mod string;
pub mod walk;

pub use atoms::{Atom, AtomMarks, Atoms};
pub use cell::{Cell, Functor, Tag};
pub use fault::{Fault, Result};
pub use heap::{Heap, Terms, View};
pub use number::Number;
pub use stored::Stored;

/// A hash map seeded against keys chosen by a user.
pub type Map<K, V> = foldhash::HashMap<K, V>;
/// A hash set seeded against keys chosen by a user.
pub type Set<K> = foldhash::HashSet<K>;
