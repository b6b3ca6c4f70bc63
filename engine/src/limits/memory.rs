//! The memory policy: who may take how much of the limit, and how what is held is measured.

/// A fraction of some number of bytes.
#[derive(Clone, Copy)]
pub struct Share(usize, usize);

impl Share {
    pub const fn of(self, bytes: usize) -> usize {
        bytes / self.1 * self.0
    }
}

// Shares of the limit that may be filled by what outlasts a query. The rest is for the query that
// removes it.
pub const TABLES: Share = Share(3, 4);
/// With the atoms in use.
pub const CLAUSES: Share = Share(5, 6);
/// With the clauses and the atoms.
pub const INDEXES: Share = Share(7, 8);

/// For machine code, by itself, and for making it.
#[cfg(feature = "jit")]
pub const NATIVE: Share = Share(1, 16);

// Shares of the limit that must stay free.
/// After a full collection. With less, the machine would collect again and again.
pub const AFTER_COLLECTION: Share = Share(1, 16);
/// When a host predicate or a search reserves memory, or the host adds clauses.
pub const BESIDE_HOST: Share = Share(1, 8);
/// Beyond the room for clauses, after reclaiming for them. With less, each would reclaim again.
pub const AFTER_RECLAIMING: Share = Share(1, 128);

/// Of the limit: new atoms may take this much of the room for clauses before they are counted.
pub const NEW_ATOMS: Share = Share(1, 64);
/// Of the limit: how far a copy's working space may go past it.
pub const COPYING: Share = Share(1, 3);

// Shares of the memory that is free.
/// For what is allocated before the next collection.
pub const NURSERY: Share = Share(1, 2);
/// For a text that is read or shown, which is copied once.
pub const READ_TEXT: Share = Share(1, 2);
/// For a text that is built, which grows by doubling and is then copied.
pub const BUILT_TEXT: Share = Share(1, 3);
/// For the regular expressions that are kept compiled.
pub const PATTERNS: Share = Share(1, 8);

/// The erased part of a predicate's clauses that is worth compacting away in a collection, and the
/// same when memory is nearly full.
pub const ERASED: Share = Share(1, 8);
pub const ERASED_WHEN_TIGHT: Share = Share(1, 128);

/// What a choice point may hold beside the heap. The machine charges it to the engine.
pub trait Footprint: Send + 'static {
    /// The bytes that it owns, beyond its own size.
    fn bytes(&self) -> usize;
}

impl Footprint for () {
    fn bytes(&self) -> usize {
        0
    }
}

impl<T: Copy + Send + 'static> Footprint for Vec<T> {
    fn bytes(&self) -> usize {
        self.capacity() * size_of::<T>()
    }
}

impl Footprint for crate::term::Number {
    fn bytes(&self) -> usize {
        8 * self.digits()
    }
}

impl<A: Footprint, B: Footprint> Footprint for (A, B) {
    fn bytes(&self) -> usize {
        self.0.bytes() + self.1.bytes()
    }
}

/// A value that charges the engine for itself, or is owned by something that does.
pub struct Charged<T>(pub T);

impl<T: Send + 'static> Footprint for Charged<T> {
    fn bytes(&self) -> usize {
        0
    }
}
