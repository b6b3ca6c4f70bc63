//! Copies of terms, and the bags in which `findall/3` keeps them across backtracking.

use super::Machine;
use super::control::query::IDLE_CAPACITY;
use crate::term::stored::Attributes;
use crate::term::{Cell, Fault, Result, Stored, Tag, Terms, walk};

/// The results of one `findall/3` so far: a stored list, less its final `[]`.
#[derive(Clone)]
pub(super) struct Bag {
    /// The number of choice points when it was opened.
    level: usize,
    /// Where the tail of the last pair is.
    tail: usize,
    /// The size of the bags below this one.
    below: usize,
    pub cells: Vec<Cell>,
}

impl Machine {
    /// Refuses to start on a copy whose working space would go far past the memory limit.
    #[inline]
    pub fn check_room_to_copy(&self, term: Cell) -> Result<()> {
        // The copy, and the note of each original that is overwritten meanwhile.
        const BYTES_PER_CELL: usize = 3 * size_of::<Cell>();
        if self.heap.len() * BYTES_PER_CELL < self.limits.memory / 3 {
            return Ok(());
        }
        let mut room = (self.free_memory() + self.limits.memory / 3) / BYTES_PER_CELL;
        let overflows = walk::contains(&self.heap, term, |cell| {
            room = room.saturating_sub(self.heap.arguments(cell).len());
            room == 0
        });
        if overflows { Err(Fault::out_of_memory()) } else { Ok(()) }
    }

    /// A copy with fresh variables that shares nothing with the original.
    pub fn duplicate(&mut self, term: Cell, attributes: Attributes) -> Result<Cell> {
        self.check_room_to_copy(term)?;
        self.scratch.clear();
        self.copier.copy(&mut self.heap, &[term], &mut self.scratch, 0, attributes);
        let room = self.reserve_cells(self.scratch.len());
        let copy = room.map(|()| self.heap.load(&self.scratch)).map(|start| self.heap[start]);
        self.scratch.clear();
        self.scratch.shrink_to(IDLE_CAPACITY);
        copy
    }

    /// A copy off the heap, if there is room to make one.
    pub fn store(&mut self, term: Cell) -> Result<Stored> {
        self.check_room_to_copy(term)?;
        Ok(self.copier.store(&mut self.heap, term))
    }

    pub(super) fn bags_size(&self) -> usize {
        self.bags.last().map_or(0, |bag| bag.below + size_of::<Bag>() + size_of_val(&bag.cells[..]))
    }

    pub fn open_bag(&mut self) {
        let mut cells = Vec::with_capacity(32);
        cells.push(Cell::NIL);
        self.bags.push(Bag { level: self.choices.len(), tail: 0, below: self.bags_size(), cells });
    }

    /// Adds a copy of the term to the newest bag.
    #[inline]
    pub fn add_to_bag(&mut self, term: Cell) -> Result<()> {
        self.check_room_to_copy(term)?;
        let Some(bag) = self.bags.last_mut() else { return Ok(()) };
        let pair = bag.cells.len();
        bag.cells[bag.tail] = Cell::pointer(Tag::List, pair);
        bag.tail = pair + 1;
        if term.is_immediate() {
            bag.cells.extend([term, Cell::NIL]);
            return Ok(());
        }
        self.copier.copy(&mut self.heap, &[term, Cell::NIL], &mut bag.cells, 0, Attributes::Keep);
        if bag.cells.len() - pair > 256 { self.reserve(1) } else { Ok(()) }
    }

    /// The list of what the newest bag holds.
    pub fn close_bag(&mut self) -> Result<Cell> {
        let Some(bag) = self.bags.pop() else { return Ok(Cell::NIL) };
        self.reserve_cells(bag.cells.len().saturating_add(bag.cells.len() / 2))?;
        let start = self.heap.load(&bag.cells);
        Ok(self.heap[start])
    }

    /// Drops the bags opened when there were `level` choice points or more.
    pub(super) fn drop_bags(&mut self, level: usize) {
        while self.bags.pop_if(|bag| bag.level >= level).is_some() {}
    }
}
