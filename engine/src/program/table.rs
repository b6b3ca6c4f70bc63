//! The clauses of one predicate, with the logical update view.
//!
//! Clauses are appended to one arena and ordered by chains, so adding at either end is cheap. An
//! erased clause only gets a generation of death; it stays until [`Table::compact`] finds that no
//! running call can see it. Clones of an engine share a table until one of them changes it.

use std::sync::Arc;

use super::chains::END;
use super::clauses::{ALIVE, Clauses, Origin};
use super::index::Indexes;
use crate::compile::Code;
use crate::limits::memory::Share;
use crate::term::{Map, Tag, Terms, Word};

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
    /// The code of rules that have run, by their births; `None` for one too large to compile.
    code: Map<u64, Option<Arc<Code>>>,
    /// How often each rule has run without code, by its birth.
    runs: Map<u64, u8>,
    code_bytes: usize,
    pub(super) released: Vec<Arc<Code>>,
    /// The work that dead clauses have caused since the last compaction.
    waste: usize,
    /// The generation of the last change.
    pub modified: u64,
}

impl Table {
    pub(super) fn new(arity: usize) -> Table {
        let (clauses, indexes, code, runs, released) = Default::default();
        let (code_bytes, waste, modified) = (0, 0, 0);
        Table { arity, clauses, indexes, code, runs, code_bytes, released, waste, modified }
    }

    pub fn len(&self) -> usize {
        self.clauses.live()
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        // With what the allocator adds to each of their five blocks.
        let fixed = size_of::<Table>() + size_of::<Clauses>() + 5 * 16;
        fixed + self.clauses.bytes() + self.indexes.bytes() + self.code_bytes + 32 * self.runs.len()
    }

    pub fn words(&self) -> &[Word] {
        &self.clauses.cells
    }

    pub(super) fn all_code(&self) -> impl Iterator<Item = &Arc<Code>> {
        self.code.values().flatten()
    }

    #[inline]
    pub fn block(&self, clause: u32) -> &[Word] {
        self.clauses.block(clause)
    }

    pub fn origin(&self, clause: u32) -> Origin {
        self.clauses.entries[clause as usize].origin
    }

    /// The generation in which a clause was added.
    pub fn birth(&self, clause: u32) -> u64 {
        self.clauses.entries[clause as usize].birth()
    }

    /// The living clause that was added in a generation.
    pub fn born_in(&self, generation: u64) -> Option<u32> {
        let found = self.clauses.entries.binary_search_by_key(&generation, |entry| entry.birth());
        let clause = found.ok()? as u32;
        self.clauses.is_alive(clause).then_some(clause)
    }

    pub(super) fn birth_of_living(&self, clause: u32) -> Option<u64> {
        self.clauses.is_alive(clause).then(|| self.birth(clause))
    }

    pub(super) fn born_after(&self, generation: u64) -> std::ops::Range<u32> {
        let first = self.clauses.entries.partition_point(|entry| entry.birth() <= generation);
        first as u32..self.clauses.slots() as u32
    }

    /// Brings back the clause with this birth, which was erased as one that `may_return`.
    pub(super) fn revive(&mut self, birth: u64, generation: u64) -> u32 {
        let clause = self.born_after(birth - 1).start;
        Arc::make_mut(&mut self.clauses).revive(clause);
        self.indexes.revive(self.clauses.block(clause));
        self.modified = generation;
        clause
    }

    /// The clauses that are alive now, in order.
    pub fn alive(&self) -> impl Iterator<Item = u32> {
        let link = |clause: u32| (clause != END).then_some(clause);
        std::iter::successors(link(self.clauses.order.first), move |&clause| {
            link(self.clauses.next[clause as usize])
        })
        .filter(|&clause| self.clauses.is_alive(clause))
    }

    pub(super) fn add(&mut self, block: &[Word], at_front: bool, origin: Origin, generation: u64) {
        let rank = if at_front { -(generation as i64) } else { generation as i64 };
        let clause = Arc::make_mut(&mut self.clauses).add(block, rank, origin);
        self.indexes.add(clause, block, at_front);
        self.modified = generation;
    }

    /// False if the clause was already erased.
    pub(super) fn erase(&mut self, clause: u32, generation: u64, may_return: bool) -> bool {
        if !self.clauses.is_alive(clause) {
            return false;
        }
        Arc::make_mut(&mut self.clauses).erase(clause, generation, may_return);
        self.indexes.erase(clause, &self.clauses, may_return);
        self.modified = generation;
        // A search that still sees the clause compiles it again.
        self.release_code(self.birth(clause));
        self.waste += 2 + self.block(clause).len() / 32;
        true
    }

    fn release_code(&mut self, birth: u64) {
        if !self.runs.is_empty() {
            self.runs.remove(&birth);
        }
        if !self.code.is_empty()
            && let Some(Some(code)) = self.code.remove(&birth)
        {
            self.code_bytes -= code.bytes();
            self.released.push(code);
        }
    }

    /// The first living clause, from the number `start` up, whose source passes the test.
    pub fn next_from(&self, start: u32, test: impl Fn(u32) -> bool) -> Option<u32> {
        (start..self.clauses.slots() as u32)
            .find(|&clause| self.clauses.is_alive(clause) && test(self.origin(clause).source))
    }

    /// Starts a search for the clauses that may match these resolved arguments. `None` if a new
    /// index might help.
    #[inline]
    pub fn search(&self, heap: &[Word], arguments: &[Word], generation: u64) -> Option<Cursor> {
        let (cursor, length) = self.best_cursor(heap, arguments, generation);
        (length <= Indexes::SHORT_CHAIN || self.indexes.is_settled(&self.clauses, heap, arguments))
            .then_some(cursor)
    }

    /// Starts a search, after building an index for it if that would pay and fit in `room` bytes.
    pub fn search_harder(
        &mut self,
        heap: &[Word],
        arguments: &[Word],
        generation: u64,
        room: usize,
    ) -> Cursor {
        self.indexes.extend(&self.clauses, heap, arguments, room);
        self.best_cursor(heap, arguments, generation).0
    }

    /// The room that was last too little for an index, if one is still missing for that reason.
    pub fn lacked_room(&self) -> Option<usize> {
        self.indexes.lacked_room
    }

    /// The cursor with the fewest clauses ahead of it, and their number.
    #[cfg_attr(optimised, inline(always))]
    fn best_cursor(&self, heap: &[Word], arguments: &[Word], generation: u64) -> (Cursor, usize) {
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
        heap: &[Word],
        arguments: &[Word],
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
            } else if entry.birth() > cursor.generation {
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
        self.code.get(&self.birth(clause)).map(Option::as_deref)
    }

    /// Notes that a rule runs without code, and gives how often it has.
    pub fn count_run(&mut self, clause: u32) -> u8 {
        let runs = self.runs.entry(self.birth(clause)).or_default();
        *runs = runs.saturating_add(1);
        *runs
    }

    pub fn set_code(&mut self, clause: u32, code: Option<Code>) {
        self.release_code(self.birth(clause));
        self.code_bytes += code.as_ref().map_or(0, Code::bytes);
        self.code.insert(self.birth(clause), code.map(Arc::new));
    }

    pub fn drop_code(&mut self) {
        self.released.extend(self.code.drain().filter_map(|(_, code)| code));
        (self.runs, self.code_bytes) = Default::default();
    }

    /// Whether dead clauses have cost more than compacting, with `extra` work for that.
    #[inline]
    pub fn wants_compaction(&self, extra: usize) -> bool {
        self.waste > self.clauses.slots() + self.clauses.cells.len() / 64 + extra + 64
    }

    /// Whether dead clauses take more than this share of the clauses' bytes.
    pub fn is_dead_by(&self, share: Share) -> bool {
        self.clauses.dead_bytes > share.of(self.clauses.bytes())
    }

    /// Drops the dead clauses that none of the searches and none of the `generations` can see, and
    /// updates the searches.
    pub fn compact(&mut self, cursors: &mut [Cursor], mut generations: Vec<u64>) {
        generations.extend(cursors.iter().map(|cursor| cursor.generation));
        generations.sort_unstable();
        let (old, mut new) = (std::mem::take(&mut self.clauses), Clauses::default());
        let mut moved = vec![END; old.slots()];
        for (clause, entry) in (0..).zip(&old.entries) {
            let first = generations.partition_point(|&generation| generation < entry.birth());
            let is_seen = generations.get(first).is_some_and(|&generation| generation < entry.died);
            if entry.died != ALIVE && !is_seen {
                self.release_code(entry.birth());
                continue;
            }
            moved[clause as usize] = new.add(old.block(clause), entry.rank, entry.origin);
            if entry.died != ALIVE {
                new.kill(moved[clause as usize], entry.died);
            }
        }
        for cursor in cursors {
            let next = match cursor.index {
                0 => &old.next[..],
                index => self.indexes.get(index - 1).next(),
            };
            for place in [&mut cursor.keyed, &mut cursor.unkeyed] {
                while *place != END && moved[*place as usize] == END {
                    *place = next[*place as usize];
                }
                *place = moved.get(*place as usize).copied().unwrap_or(END);
            }
        }
        drop(old);
        self.indexes.rebuild(&new);
        (self.clauses, self.waste) = (new.into(), 0);
    }

    /// Whether the clause has the body `true`.
    #[inline]
    pub fn is_fact(&self, clause: u32) -> bool {
        self.block(clause)[self.arity] == Word::TRUE
    }
}

/// Compares principal functors only. The block's roots are stored resolved.
#[inline(always)]
fn may_match(block: &[Word], heap: &[Word], arguments: &[Word]) -> bool {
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
