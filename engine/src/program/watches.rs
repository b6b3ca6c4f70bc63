//! Who has read which clauses of the incremental predicates, and so must hear of a change to them.
//!
//! A call is known by its ground arguments: their positions, and the hash of their values.

use std::collections::BTreeSet;

use crate::compile::PredicateId;
use crate::term::keys::{self, Positions};
use crate::term::{AtomMarks, Cell, Heap, Map, Set, Word};

/// A table, in the numbering of tabling.
pub type Reader = (u32, u32);

/// A watch with its share of its tree, or a symbol with its share of its set.
const ENTRY_BYTES: usize = 32;

type Calls = BTreeSet<(u64, Reader)>;

#[derive(Clone, Default)]
pub struct Watches {
    calls: Map<PredicateId, Vec<(Positions, Calls)>>,
    count: usize,
    /// The atoms and functors behind the hashes, which must keep their numbers.
    symbols: Set<Word>,
    /// The readers whose calls could have seen a change. Their watches on those calls are gone.
    pub alerted: Vec<Reader>,
}

impl Watches {
    pub fn bytes(&self) -> usize {
        ENTRY_BYTES * (self.count + self.symbols.len() + self.alerted.len())
    }

    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.symbols.iter().for_each(|&symbol| marks.cells(&[symbol]));
    }

    #[cold]
    pub fn add(&mut self, id: PredicateId, heap: &Heap, arguments: &[Cell], reader: Reader) {
        let positions = keys::ground_positions(heap, arguments);
        let hash =
            keys::hash_noting(heap, arguments, positions, |symbol| _ = self.symbols.insert(symbol));
        let all = self.calls.entry(id).or_default();
        let known = all.iter().position(|calls| calls.0 == positions).unwrap_or_else(|| {
            all.push((positions, Calls::new()));
            all.len() - 1
        });
        self.count += usize::from(hash.is_some_and(|hash| all[known].1.insert((hash, reader))));
    }

    /// A clause comes or goes. Its block starts with the arguments of its head.
    pub(super) fn alert(&mut self, id: PredicateId, block: &[Word]) {
        for (positions, calls) in self.calls.get_mut(&id).into_iter().flatten() {
            let hashes =
                keys::hash(block, block, *positions).map_or((0, u64::MAX), |hash| (hash, hash));
            let range = (hashes.0, (0, 0))..=(hashes.1, (u32::MAX, u32::MAX));
            while let Some(&call) = calls.range(range.clone()).next() {
                calls.remove(&call);
                self.alerted.push(call.1);
                self.count -= 1;
            }
        }
    }
}
