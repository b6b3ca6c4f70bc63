//! The clauses of one predicate, with the logical update view.
//!
//! Clauses are appended to one arena and ordered by chains, so adding at either end is cheap. An
//! erased clause only gets a generation of death; it stays until [`Table::compact`] finds that no
//! running call can see it. Clones of an engine share a table until one of them changes it.

use std::sync::Arc;

use super::chains::{Chain, END};
use super::index::Indexes;
use crate::compile::Code;
use crate::term::{Cell, Map, Result, Tag, Terms};

const ALIVE: u64 = u64::MAX;

/// Where a clause was loaded from. Source 0 is none: the clause was asserted.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Origin {
    pub source: u32,
    pub line: u32,
}

#[derive(Clone, Copy)]
struct Entry {
    /// The generation of birth, negated for a clause added at the front, so it orders clauses too.
    rank: i64,
    died: u64,
    start: usize,
    origin: Origin,
}

#[derive(Clone, Default)]
pub(super) struct Clauses {
    entries: Vec<Entry>,
    /// Stored blocks whose roots are the arguments of the head, and then the body.
    cells: Vec<Cell>,
    order: Chain,
    next: Vec<u32>,
}

impl Clauses {
    #[inline]
    pub(super) fn block(&self, clause: u32) -> &[Cell] {
        let end =
            self.entries.get(clause as usize + 1).map_or(self.cells.len(), |entry| entry.start);
        &self.cells[self.entries[clause as usize].start..end]
    }

    pub(super) fn slots(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn live(&self) -> usize {
        self.order.live as usize
    }

    #[inline]
    pub(super) fn is_alive(&self, clause: u32) -> bool {
        self.entries[clause as usize].died == ALIVE
    }

    /// Whether the clause comes before all those with lower numbers. If not, it comes after them.
    pub(super) fn went_in_front(&self, clause: u32) -> bool {
        self.entries[clause as usize].rank < self.entries[0].rank
    }

    /// Every clause, dead ones too, in order.
    fn in_order(&self) -> Vec<u32> {
        let mut all: Vec<u32> = (0..self.entries.len() as u32).collect();
        all.sort_by_key(|&clause| self.entries[clause as usize].rank);
        all
    }
}

/// A place in a search of a table. A search follows two chains of one index at once: the clauses
/// with the call's key, and those that have a variable there.
#[derive(Clone, Copy)]
pub struct Cursor {
    /// Counted from 1; 0 is the chain of all clauses.
    pub index: u32,
    pub keyed: u32,
    pub unkeyed: u32,
    pub generation: u64,
}

#[derive(Clone)]
pub struct Table {
    arity: usize,
    clauses: Arc<Clauses>,
    indexes: Indexes,
    /// The code of rules that have run; `None` for one too large to compile.
    code: Map<u32, Option<Arc<Code>>>,
    code_bytes: usize,
    pub(super) released: Vec<Arc<Code>>,
    /// The work that dead clauses have caused since the last compaction.
    waste: usize,
}

impl Table {
    pub(super) fn new(arity: usize) -> Table {
        let (clauses, indexes, code) = Default::default();
        Table { arity, clauses, indexes, code, code_bytes: 0, released: Vec::new(), waste: 0 }
    }

    pub fn len(&self) -> usize {
        self.clauses.live()
    }

    #[inline]
    pub(super) fn bytes(&self) -> usize {
        let entries = self.clauses.entries.len() * (size_of::<Entry>() + size_of::<u32>());
        entries + size_of_val(self.all_cells()) + self.indexes.bytes() + self.code_bytes
    }

    pub(super) fn all_cells(&self) -> &[Cell] {
        &self.clauses.cells
    }

    pub(super) fn all_code(&self) -> impl Iterator<Item = &Arc<Code>> + Clone {
        self.code.values().flatten()
    }

    #[inline]
    pub fn block(&self, clause: u32) -> &[Cell] {
        self.clauses.block(clause)
    }

    pub fn origin(&self, clause: u32) -> Origin {
        self.clauses.entries[clause as usize].origin
    }

    /// The generation in which a clause was added.
    pub fn birth(&self, clause: u32) -> u64 {
        self.clauses.entries[clause as usize].rank.unsigned_abs()
    }

    /// The living clause that was added in a generation.
    pub fn born_in(&self, generation: u64) -> Option<u32> {
        // Compaction sorts by rank and later clauses are appended, so births fall and then rise.
        let entries = &self.clauses.entries;
        let birth = |entry: &Entry| entry.rank.unsigned_abs();
        let (mut oldest, mut limit) = (0, entries.len().checked_sub(1)?);
        while oldest < limit {
            let middle = oldest.midpoint(limit);
            match birth(&entries[middle]) > birth(&entries[middle + 1]) {
                true => oldest = middle + 1,
                false => limit = middle,
            }
        }
        let falling = entries[..oldest].binary_search_by(|entry| generation.cmp(&birth(entry)));
        let rising = entries[oldest..].binary_search_by_key(&generation, birth);
        let clause = falling.or(rising.map(|index| oldest + index)).ok()? as u32;
        self.clauses.is_alive(clause).then_some(clause)
    }

    /// The clauses that are alive now, in order.
    pub fn alive(&self) -> impl Iterator<Item = u32> {
        let link = |clause: u32| (clause != END).then_some(clause);
        std::iter::successors(link(self.clauses.order.first), move |&clause| {
            link(self.clauses.next[clause as usize])
        })
        .filter(|&clause| self.clauses.is_alive(clause))
    }

    pub fn add(&mut self, block: &[Cell], at_front: bool, origin: Origin, generation: u64) {
        let clauses = Arc::make_mut(&mut self.clauses);
        let clause = clauses.entries.len() as u32;
        let rank = if at_front { -(generation as i64) } else { generation as i64 };
        let start = clauses.cells.len();
        // This may be stopped, so it comes before any other change.
        crate::term::pace::extend(&mut clauses.cells, block);
        clauses.entries.push(Entry { rank, died: ALIVE, start, origin });
        clauses.next.push(END);
        clauses.order.add(clause, at_front, &mut clauses.next);
        self.indexes.add(clause, block, at_front);
    }

    /// False if the clause was already erased.
    pub fn erase(&mut self, clause: u32, generation: u64) -> bool {
        if !self.clauses.is_alive(clause) {
            return false;
        }
        let clauses = Arc::make_mut(&mut self.clauses);
        clauses.entries[clause as usize].died = generation;
        let Clauses { entries, order, next, .. } = clauses;
        order.lose_one(next, |clause| entries[clause as usize].died == ALIVE);
        self.indexes.erase(clause, clauses);
        // A search that still sees the clause compiles it again.
        if !self.code.is_empty()
            && let Some(Some(code)) = self.code.remove(&clause)
        {
            self.code_bytes -= code.bytes();
            self.released.push(code);
        }
        self.waste += 2 + clauses.block(clause).len() / 32;
        true
    }

    /// Starts a search for the clauses that may match these resolved arguments. `None` if a new
    /// index might help.
    #[inline]
    pub fn search(&self, heap: &[Cell], arguments: &[Cell], generation: u64) -> Option<Cursor> {
        let (cursor, length) = self.best_cursor(heap, arguments, generation);
        (length <= Indexes::SHORT_CHAIN || self.indexes.is_settled(&self.clauses, heap, arguments))
            .then_some(cursor)
    }

    /// Starts a search, after building an index for it if that would pay.
    pub fn search_harder(
        &mut self,
        heap: &[Cell],
        arguments: &[Cell],
        generation: u64,
    ) -> Result<Cursor> {
        self.indexes.extend(&self.clauses, heap, arguments)?;
        Ok(self.best_cursor(heap, arguments, generation).0)
    }

    /// The cursor with the fewest clauses ahead of it, and their number.
    #[inline]
    fn best_cursor(&self, heap: &[Cell], arguments: &[Cell], generation: u64) -> (Cursor, usize) {
        let mut best = (
            Cursor { index: 0, keyed: self.clauses.order.first, unkeyed: END, generation },
            self.len(),
        );
        for (index, candidate) in (1..).zip(self.indexes.iter()) {
            if best.1 <= Indexes::SHORT_CHAIN {
                break;
            }
            if let Some([keyed, unkeyed]) = candidate.chains(heap, arguments)
                && ((keyed.live + unkeyed.live) as usize) < best.1
            {
                let cursor =
                    Cursor { index, keyed: keyed.first, unkeyed: unkeyed.first, generation };
                best = (cursor, (keyed.live + unkeyed.live) as usize);
            }
        }
        best
    }

    /// The next clause that may match, and whether another follows it.
    #[inline]
    pub fn advance(
        &mut self,
        cursor: &mut Cursor,
        heap: &[Cell],
        arguments: &[Cell],
    ) -> Option<(u32, bool)> {
        let next = match cursor.index {
            0 => &self.clauses.next[..],
            index => self.indexes.get(index - 1).next(),
        };
        let entries = &self.clauses.entries;
        let mut found = None;
        while cursor.keyed != END || cursor.unkeyed != END {
            let keyed_first = cursor.unkeyed == END
                || cursor.keyed != END
                    && entries[cursor.keyed as usize].rank < entries[cursor.unkeyed as usize].rank;
            let place = if keyed_first { &mut cursor.keyed } else { &mut cursor.unkeyed };
            let entry = &entries[*place as usize];
            if entry.died <= cursor.generation {
                self.waste += 1;
            } else if entry.rank.unsigned_abs() > cursor.generation {
                // A search starts after any clause added at the front, so all the rest are newer.
                *place = END;
                continue;
            } else if may_match(&self.clauses.cells[entry.start..], heap, arguments) {
                if let Some(clause) = found {
                    return Some((clause, true));
                }
                found = Some(*place);
            }
            *place = next[*place as usize];
        }
        found.map(|clause| (clause, false))
    }

    pub fn code(&self, clause: u32) -> Option<Option<&Code>> {
        self.code.get(&clause).map(Option::as_deref)
    }

    pub fn set_code(&mut self, clause: u32, code: Option<Code>) {
        self.code_bytes += code.as_ref().map_or(0, Code::bytes);
        self.code.insert(clause, code.map(Arc::new));
    }

    pub fn drop_code(&mut self) {
        self.released.extend(self.code.drain().filter_map(|(_, code)| code));
        self.code_bytes = 0;
    }

    /// Whether dead clauses have cost more than compacting, with `extra` work for that.
    #[inline]
    pub fn wants_compaction(&self, extra: usize) -> bool {
        self.waste > self.clauses.slots() + self.clauses.cells.len() / 64 + extra + 64
    }

    /// Drops the dead clauses that none of the searches can see, and updates those.
    pub fn compact(&mut self, cursors: &mut [Cursor]) {
        let mut generations: Vec<u64> = cursors.iter().map(|cursor| cursor.generation).collect();
        generations.sort_unstable();
        let old = std::mem::take(&mut self.clauses);
        let is_visible = |entry: &Entry| {
            let first =
                generations.partition_point(|&generation| generation < entry.rank.unsigned_abs());
            entry.died == ALIVE
                || generations.get(first).is_some_and(|&generation| generation < entry.died)
        };
        let mut new = Clauses::default();
        let mut moved = vec![END; old.slots()];
        for clause in old.in_order() {
            let entry = old.entries[clause as usize];
            if is_visible(&entry) {
                moved[clause as usize] = new.slots() as u32;
                new.entries.push(Entry { start: new.cells.len(), ..entry });
                new.cells.extend_from_slice(old.block(clause));
                new.next.push(END);
                new.order.add(moved[clause as usize], false, &mut new.next);
                new.order.live -= u32::from(entry.died != ALIVE);
            }
        }
        for cursor in cursors {
            let next = if cursor.index == 0 {
                &old.next[..]
            } else {
                self.indexes.get(cursor.index - 1).next()
            };
            for place in [&mut cursor.keyed, &mut cursor.unkeyed] {
                while *place != END && moved[*place as usize] == END {
                    *place = next[*place as usize];
                }
                *place = moved.get(*place as usize).copied().unwrap_or(END);
            }
        }
        for (clause, code) in std::mem::take(&mut self.code) {
            if moved[clause as usize] == END {
                self.code_bytes -= code.as_deref().map_or(0, Code::bytes);
                self.released.extend(code);
            } else {
                self.code.insert(moved[clause as usize], code);
            }
        }
        self.indexes.rebuild(&new);
        self.clauses = Arc::new(new);
        self.waste = 0;
    }

    /// Whether the clause has the body `true`.
    #[inline]
    pub fn is_fact(&self, clause: u32) -> bool {
        self.block(clause)[self.arity] == Cell::TRUE
    }
}

/// Compares principal functors only. The block's roots are stored resolved.
#[inline(always)]
fn may_match(block: &[Cell], heap: &[Cell], arguments: &[Cell]) -> bool {
    arguments.iter().zip(block).all(|(&argument, &stored)| {
        if argument.is_var() || stored.is_var() {
            true
        } else if argument.is_immediate() || stored.is_immediate() {
            argument == stored
        } else {
            argument.tag() == stored.tag()
                && (argument.is(Tag::List) || heap.key(argument) == block.key(stored))
        }
    })
}
