//! The arena that holds one predicate's clauses, numbered in the order of their births.

use super::chains::{Chain, END};
pub use crate::compile::instruction::Origin;
use crate::term::Word;
use crate::term::heap::grow;

pub const ALIVE: u64 = u64::MAX;
const SLOT: usize = size_of::<Entry>() + size_of::<u32>();

#[derive(Clone, Copy)]
pub struct Entry {
    /// The generation of birth, negated for a clause added at the front, so it orders clauses too.
    pub rank: i64,
    pub died: u64,
    pub start: usize,
    pub origin: Origin,
}

impl Entry {
    #[inline]
    pub fn birth(&self) -> u64 {
        self.rank.unsigned_abs()
    }
}

#[derive(Clone, Default)]
pub struct Clauses {
    pub entries: Vec<Entry>,
    /// Stored blocks whose roots are the arguments of the head, and then the body.
    pub cells: Vec<Word>,
    pub order: Chain,
    pub next: Vec<u32>,
    pub dead_bytes: usize,
}

impl Clauses {
    #[inline]
    pub fn block(&self, clause: u32) -> &[Word] {
        let end =
            self.entries.get(clause as usize + 1).map_or(self.cells.len(), |entry| entry.start);
        &self.cells[self.entries[clause as usize].start..end]
    }

    pub fn slots(&self) -> usize {
        self.entries.len()
    }

    pub fn live(&self) -> usize {
        self.order.live as usize
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        self.slots() * SLOT + size_of_val(&self.cells[..])
    }

    #[inline]
    pub fn is_alive(&self, clause: u32) -> bool {
        self.entries[clause as usize].died == ALIVE
    }

    /// Whether the clause comes before all those with lower numbers. If not, it comes after them.
    pub fn went_in_front(&self, clause: u32) -> bool {
        self.entries[clause as usize].rank < 0
    }

    /// Gives the new clause's number.
    #[inline]
    pub fn add(&mut self, block: &[Word], rank: i64, origin: Origin) -> u32 {
        let (clause, start) = (self.slots() as u32, self.cells.len());
        grow(&mut self.cells, block.len());
        grow(&mut self.entries, 1);
        self.cells.extend_from_slice(block);
        self.entries.push(Entry { rank, died: ALIVE, start, origin });
        self.next.push(END);
        self.order.add(clause, rank < 0, &mut self.next);
        clause
    }

    /// Notes a death, and leaves the clause where searches pass it.
    #[inline]
    pub fn kill(&mut self, clause: u32, generation: u64) {
        self.entries[clause as usize].died = generation;
        self.order.live -= 1;
        self.dead_bytes += SLOT + size_of_val(self.block(clause));
    }

    #[inline]
    pub fn erase(&mut self, clause: u32, generation: u64, may_return: bool) {
        self.kill(clause, generation);
        self.order.skip_dead(&self.next, may_return, |clause| {
            self.entries[clause as usize].died == ALIVE
        });
    }

    pub fn revive(&mut self, clause: u32) {
        self.entries[clause as usize].died = ALIVE;
        self.order.revive();
        self.dead_bytes -= SLOT + size_of_val(self.block(clause));
    }
}
