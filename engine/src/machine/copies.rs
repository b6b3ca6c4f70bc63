//! Copies of terms, the bags in which `findall/3` keeps them across backtracking, and work whose
//! terms are not kept.

use super::Machine;
use super::control::call::Next;
use crate::limits::memory::COPYING;
use crate::term::heap::grow;
use crate::term::stored::{Attributes, Block, Copier};
use crate::term::{AtomMarks, Cell, Fault, Result, Stored, Tag, Terms, Word, walk};

/// The results of one `findall/3` so far: a stored list, less its final `[]`.
struct Bag {
    /// The number of choice points when it was opened.
    level: usize,
    /// Where its words start, and where the tail of its last pair is.
    start: usize,
    tail: usize,
}

/// Working space that is used again and again.
#[derive(Default)]
pub(super) struct Scratch {
    pub copier: Copier,
    pub block: Block,
    pub unify_stack: Vec<(usize, usize, usize)>,
    bags: Vec<Bag>,
    /// The words of all the bags, the newest last.
    words: Vec<Word>,
}

impl Scratch {
    pub fn bags_size(&self) -> usize {
        size_of_val(&self.bags[..]) + size_of_val(&self.words[..])
    }

    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        marks.cells(&self.words);
    }

    /// Drops the bags opened when there were `level` choice points or more.
    pub fn drop_bags(&mut self, level: usize) {
        while let Some(bag) = self.bags.pop_if(|bag| bag.level >= level) {
            self.words.truncate(bag.start);
        }
    }

    pub fn shrink(&mut self) {
        self.unify_stack.shrink_to(1024);
        self.bags.shrink_to(2 * self.bags.len() + 64);
        self.words.shrink_to(2 * self.words.len() + 4096);
    }
}

impl Machine {
    /// Refuses to start on a copy whose working space would go far past the memory limit.
    #[inline]
    pub(super) fn check_room_to_copy(&self, term: Cell) -> Result<()> {
        // The copy, and the note of each original that is overwritten meanwhile.
        const BYTES_PER_CELL: usize = 3 * size_of::<Cell>();
        let margin = COPYING.of(self.limits.memory);
        if self.heap.len() * BYTES_PER_CELL < margin {
            return Ok(());
        }
        let mut room = (self.free_memory() + margin) / BYTES_PER_CELL;
        let overflows = walk::contains(&self.heap, term, |cell| {
            room = room.saturating_sub(self.heap.arguments(cell).len());
            room == 0
        });
        if overflows { Err(Fault::out_of_memory()) } else { Ok(()) }
    }

    /// A copy with fresh variables that shares nothing with the original.
    #[inline]
    pub fn duplicate(&mut self, term: Cell, attributes: Attributes) -> Result<Cell> {
        if term.is_immediate() {
            return Ok(term);
        }
        self.check_room_to_copy(term)?;
        self.scratch.block.copy(&mut self.scratch.copier, &mut self.heap, &[term], attributes);
        let room = self.reserve_cells(self.scratch.block.words().len());
        let copy = room.map(|()| self.scratch.block.load(&mut self.heap));
        self.scratch.block.clear();
        copy
    }

    /// A copy off the heap, if there is room to make one.
    pub fn store(&mut self, term: Cell) -> Result<Stored> {
        self.check_room_to_copy(term)?;
        Ok(self.scratch.copier.store(&mut self.heap, term))
    }

    pub(super) fn open_bag(&mut self) {
        let Scratch { bags, words, .. } = &mut self.scratch;
        grow(bags, 1);
        grow(words, 1);
        bags.push(Bag { level: self.choices.len(), start: words.len(), tail: words.len() });
        words.push(Word::NIL);
    }

    /// Adds a copy of the term to the newest bag.
    #[inline]
    pub(super) fn add_to_bag(&mut self, term: Cell) -> Result<()> {
        self.check_room_to_copy(term)?;
        let Scratch { bags, words, copier, .. } = &mut self.scratch;
        let Some(bag) = bags.last_mut() else { return Ok(()) };
        let pair = words.len();
        words[bag.tail] = Word::pointer(Tag::List, pair - bag.start);
        bag.tail = pair + 1;
        grow(words, 2);
        if term.is_immediate() {
            words.extend([term.word(), Word::NIL]);
            return Ok(());
        }
        copier.copy(&mut self.heap, &[term, Cell::NIL], words, bag.start, Attributes::Keep);
        if words.len() - pair > 256 { self.reserve(1) } else { Ok(()) }
    }

    /// The list of what the newest bag holds.
    pub(super) fn close_bag(&mut self) -> Result<Cell> {
        let Some(Bag { start, .. }) = self.scratch.bags.pop() else { return Ok(Cell::NIL) };
        let length = self.scratch.words.len() - start;
        // SAFETY: a bag's words are one block, whose root is the list.
        let list = self.reserve_cells(length / 2).map(|()| unsafe {
            let root = self.heap.load(&self.scratch.words[start..]);
            self.heap.cells()[root]
        });
        self.scratch.words.truncate(start);
        if length > 1 << 16 {
            self.scratch.shrink();
        }
        list
    }

    /// Does work, and then frees the terms that it has made, unless it has given them to anything
    /// that lasts. It and its result are `Send`, so they hold no cell.
    pub fn discarding<T: Send>(
        &mut self,
        work: impl FnOnce(&mut Machine) -> Result<T> + Send,
    ) -> Result<T> {
        let lasting = |m: &Machine| {
            let jumps = !matches!(m.next, Next::Proceed);
            (m.trail.len(), m.choices.len(), m.generations.frozen, m.query.roots.len(), jumps)
        };
        let (top, before) = (self.heap.len(), lasting(self));
        self.heap_boundary = self.heap_boundary.max(top);
        let result = work(self)?;
        if lasting(self) == before {
            // SAFETY: an older cell that pointed to a newer one would be on the trail, or frozen.
            unsafe { self.heap.cells_mut().truncate(top) };
        }
        Ok(result)
    }
}
