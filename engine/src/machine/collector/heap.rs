//! The heap's collector: order-preserving mark and slide, in two generations.
//!
//! It runs only at calls. Cells that survive a collection become old, and bindings of old cells
//! are trailed as if a choice point were there, so the trail shows a minor collection every
//! pointer from old cells to young ones. Marks are kept for single cells: a variable keeps only
//! its own cell alive, not the structure around it.
//!
//! A stop may end a collection while it marks, which changes nothing. It may also end the moving,
//! once that has passed all that the stop will not throw away.

use std::ops::Range;

use super::bits::{Bits, Ranks};
use crate::compile::Layout;
use crate::limits::watch;
use crate::machine::Machine;
use crate::machine::control::interrupt::Extent;
use crate::machine::raw::Address;
use crate::term::pace::{self, Pace, Paced};
use crate::term::{Cell, Functor, Tag};

#[derive(Clone, Default)]
pub(in crate::machine) struct Generations {
    /// Cells below this are old.
    pub old: usize,
    /// Cells below this survive backtracking. It is never above `old`.
    pub frozen: usize,
    /// The size of the heap after the last full collection.
    pub survivors: usize,
    pub next_collection: usize,
    pub next_atom_collection: usize,
    /// The bytes of atoms, and the pieces of replaced code, that their last collections kept.
    pub atoms_kept: usize,
    pub code_kept: usize,
    /// The last collection of atoms was stopped.
    pub are_atoms_overdue: bool,
    pub requested: bool,
    pub collections: u64,
}

impl Generations {
    /// Backtracking wants to free old cells. Gives the new top of the heap.
    #[inline(always)]
    pub fn backtrack_to(&mut self, heap: usize) -> usize {
        self.old = heap.max(self.frozen);
        self.old
    }
}

/// Which of the cells from `base` up are alive.
struct Marks {
    base: usize,
    bits: Bits,
    waiting: Vec<Cell>,
    pace: Pace,
}

impl Marks {
    #[inline(always)]
    fn is_young(&self, cell: Cell) -> bool {
        cell.is_pointer() && cell.address() >= self.base
    }

    #[inline]
    fn mark(&mut self, heap: &[Cell], root: Cell) {
        let mut next = Some(root).filter(|&root| self.is_young(root));
        while let Some(cell) = next.take().or_else(|| self.waiting.pop()) {
            let at = cell.address();
            let cells = match cell.tag() {
                Tag::Variable => at..at + 1,
                Tag::List | Tag::Attributed => at..at + 2,
                _ if !self.bits.set(at - self.base) => continue,
                Tag::Structure => at + 1..at + 1 + Functor::from_header(heap[at]).arity(),
                _ => {
                    (1..1 + heap[at].box_words())
                        .paced()
                        .for_each(|word| _ = self.bits.set(at + word - self.base));
                    continue;
                }
            };
            // Last first, so that a long list's tail waits while each element is finished.
            for address in cells.rev() {
                self.pace.step();
                if self.bits.set(address - self.base) && self.is_young(heap[address]) {
                    self.waiting.extend(next.replace(heap[address]));
                }
            }
        }
    }

    fn is_alive(&self, address: usize) -> bool {
        address < self.base || self.bits.get(address - self.base)
    }
}

/// Where the live cells go.
struct Moves<'a> {
    base: usize,
    ranks: Ranks<'a>,
}

impl Moves<'_> {
    /// Where the first live cell at or after `address` goes.
    #[inline(always)]
    fn forward(&self, address: usize) -> usize {
        address.checked_sub(self.base).map_or(address, |index| self.ranks.of(index))
    }

    #[inline(always)]
    fn moved(&self, cell: Cell) -> Cell {
        if cell.is_pointer() {
            Cell::pointer(cell.tag(), self.forward(cell.address()))
        } else {
            cell
        }
    }

    /// Moves the live cells in a range. Takes and gives the number of raw words that remain of a box.
    fn slide(&self, heap: &mut [Cell], live: &Bits, range: Range<usize>, raw: usize) -> usize {
        let [start, end] = [range.start, range.end].map(|at| at.saturating_sub(self.base));
        let (mut to, mut raw_words) = (self.ranks.of(start), raw);
        live.each(start..end, |index| {
            let mut cell = heap[self.base + index];
            if raw_words > 0 {
                raw_words -= 1;
            } else if cell.is_box_header() {
                raw_words = cell.box_words();
            } else {
                cell = self.moved(cell);
            }
            heap[to] = cell;
            to += 1;
        });
        raw_words
    }
}

impl Machine {
    /// Makes the heap so far survive backtracking.
    pub fn freeze(&mut self) {
        let top = self.heap.len();
        (self.generations.frozen, self.generations.old) = (top, top);
        self.heap_boundary = self.heap_boundary.max(top);
    }

    pub fn collections(&self) -> u64 {
        self.generations.collections
    }

    pub(in crate::machine) fn collect_heap(&mut self, arity: usize, full: bool) {
        let base = if full { 0 } else { self.generations.old };
        let all = Extent { choices: self.level(), stack: self.stack_top(), heap: self.heap.len() };
        let bits = Bits::new(all.heap - base);
        let mut marks = Marks { base, bits, waiting: Vec::new(), pace: Pace::default() };
        // Old cells that were bound since they became old, with their values.
        let trailed = self.trail.iter().paced().map(|entry| entry.0).filter(|&at| at < base);
        let changed: Vec<(usize, Cell)> =
            trailed.map(|at| (at, self.heap[at])).filter(|cell| marks.is_young(cell.1)).collect();
        let slots = self.live_slots();

        slots.each(0..all.stack, |place| marks.mark(&self.heap, self.stack[place]));
        changed.iter().for_each(|&(_, value)| marks.mark(&self.heap, value));
        for root in self
            .roots
            .iter_mut()
            .chain(self.globals.cells_mut())
            .chain(&mut self.registers[..arity])
        {
            marks.mark(&self.heap, *root);
        }
        let entries = self.live_trail(&mut marks);
        let (moves, entry_ranks) =
            (Moves { base, ranks: marks.bits.ranks(base) }, entries.ranks(0));

        let (needed, top) = (self.needed_after_stop(), moves.forward(all.heap));

        // From here on there is no way back.
        changed.iter().for_each(|&(address, value)| self.heap[address] = moves.moved(value));
        self.roots
            .iter_mut()
            .chain(self.globals.cells_mut())
            .chain(&mut self.registers[..arity])
            .for_each(|root| *root = moves.moved(*root));
        let generations = &mut self.generations;
        generations.frozen = moves.forward(generations.frozen);
        generations.old = top;
        generations.collections += 1;
        if full {
            generations.survivors = top;
        }
        self.heap_boundary = top;
        let mut kept = 0;
        watch::shielded(|| {
            entries.each(0..self.trail.len(), |index| {
                let (address, old) = self.trail[index];
                self.trail[kept] = (moves.forward(address), moves.moved(old));
                kept += 1;
            })
        });
        self.trail.truncate(kept);

        let mut raw_words = 0;
        let mut update = |from: Extent, to: Extent| {
            for choice in self.choices[from.choices..to.choices].iter_mut().paced() {
                choice.heap = moves.forward(choice.heap);
                choice.trail = entry_ranks.of(choice.trail);
            }
            let stack = &mut self.stack[..];
            slots.each(from.stack..to.stack, |place| stack[place] = moves.moved(stack[place]));
            raw_words = moves.slide(&mut self.heap, &marks.bits, from.heap..to.heap, raw_words);
        };
        watch::shielded(|| update(Extent::default(), needed));
        update(needed, all);
        self.heap.cells.truncate(top);
    }

    /// The entries of the trail that are worth keeping, and marks what those put back. The others
    /// are for cells that are dead or that backtracking frees anyway, or follow another for the
    /// same cell between the same two choice points.
    fn live_trail(&self, marks: &mut Marks) -> Bits {
        let (mut useful, mut assigned) = (Bits::new(self.trail.len()), pace::Set::default());
        let mut pace = Pace::default();
        for (level, choice) in self.choices.iter().enumerate() {
            let end = self.choices.get(level + 1).map_or(self.trail.len(), |newer| newer.trail);
            pace.step();
            for index in choice.trail..end {
                pace.step();
                let (address, old) = self.trail[index];
                if address >= choice.heap.max(self.generations.frozen) {
                    continue;
                }
                if old == Cell::variable(address) {
                    useful.set(index);
                } else if assigned.insert((level, address)) {
                    useful.set(index);
                    // An attributed variable's attributes come back when its binding is undone.
                    marks.mark(&self.heap, old);
                }
            }
        }
        let mut live = Bits::new(self.trail.len());
        useful.each(0..self.trail.len(), |index| {
            if marks.is_alive(self.trail[index].0) {
                live.set(index);
            }
        });
        live
    }

    /// The places in the stack that hold terms which some way forward or back still needs.
    fn live_slots(&self) -> Bits {
        let mut live = Bits::new(self.stack_top());
        let mut visited = Bits::new(self.stack_top());
        let mut layouts: [Option<(Address, &Layout, u32)>; 64] = [None; 64];
        let saved =
            self.choices.iter().paced().flat_map(|choice| choice.top - choice.saved..choice.top);
        saved.paced().for_each(|place| _ = live.set(place));
        let starts = self.choices.iter().map(|choice| (choice.frame, choice.continuation));
        let mut pace = Pace::default();
        for (mut frame, mut place) in starts.chain([(self.frame, self.continuation)]) {
            while frame > 0 {
                pace.step();
                let cached = &mut layouts[place.to_cell().0 as usize / 16 % 64];
                let (layout, position) = match *cached {
                    Some((address, layout, position)) if address == place => (layout, position),
                    _ => place.layout(),
                };
                *cached = Some((place, layout, position));
                for slot in layout.live(position).filter(|&slot| slot < 0) {
                    live.set(frame.wrapping_add_signed(slot.into()));
                }
                if !visited.set(frame) {
                    break;
                }
                (frame, place) = self.caller(frame);
            }
        }
        live
    }
}
