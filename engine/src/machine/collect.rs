//! The heap's collector: order-preserving mark and slide, in two generations.
//!
//! It runs only at calls. Cells that survive a collection become old, and bindings of old cells
//! are trailed as if a choice point were there, so the trail shows a minor collection every
//! pointer from old cells to young ones. Marks are kept for single cells: a variable keeps only
//! its own cell alive, not the structure around it.
//!
//! A stop may end a collection while it marks. It may also end the slide, once that has passed all
//! that the stop will not throw away.

use super::Machine;
use super::raw::Address;
use crate::compile::Layout;
use crate::term::pace::{self, Pace, Paced};
use crate::term::{Cell, Functor, Set, Tag, watch};

#[derive(Clone, Default)]
pub(super) struct Generations {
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

struct Bits(Vec<u64>);

impl Bits {
    fn new(count: usize) -> Bits {
        Bits(vec![0; count / 64 + 1])
    }

    #[inline(always)]
    fn get(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    /// Tells whether the bit was clear.
    #[inline(always)]
    fn set(&mut self, index: usize) -> bool {
        let (word, bit) = (&mut self.0[index / 64], 1 << (index % 64));
        let was_clear = *word & bit == 0;
        *word |= bit;
        was_clear
    }

    /// From the bit `stoppable` on, there are checkpoints.
    #[inline(always)]
    fn each(&self, stoppable: usize, mut visit: impl FnMut(usize)) {
        for (index, &(mut word)) in self.0.iter().enumerate() {
            if index.is_multiple_of(pace::STRIDE / 4) && index * 64 >= stoppable {
                watch::checkpoint();
            }
            while word != 0 {
                visit(index * 64 + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }
}

/// Which of the cells from `base` up are alive.
struct Marks {
    base: usize,
    bits: Bits,
    waiting: Vec<Cell>,
    pace: Pace,
    /// For each word of bits, the new address of its first live cell.
    starts: Vec<usize>,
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

    fn count(&mut self) {
        let mut next = self.base;
        let start = |word: &u64| {
            next += word.count_ones() as usize;
            next - word.count_ones() as usize
        };
        self.starts = self.bits.0.iter().map(start).collect();
    }

    /// Where the first live cell at or after `address` goes.
    #[inline(always)]
    fn forward(&self, address: usize) -> usize {
        let Some(index) = address.checked_sub(self.base) else { return address };
        self.starts[index / 64]
            + (self.bits.0[index / 64] & ((1 << (index % 64)) - 1)).count_ones() as usize
    }

    #[inline(always)]
    fn moved(&self, cell: Cell) -> Cell {
        if cell.is_pointer() {
            Cell::pointer(cell.tag(), self.forward(cell.address()))
        } else {
            cell
        }
    }

    /// Moves at least the cells below `needed`, even if it is stopped.
    fn slide(&self, heap: &mut Vec<Cell>, needed: usize) {
        let (mut to, mut raw_words) = (self.base, 0);
        self.bits.each(needed.saturating_sub(self.base), |index| {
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
        heap.truncate(to);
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

    pub(super) fn collect_heap(&mut self, arity: usize, full: bool) {
        let base = if full { 0 } else { self.generations.old };
        let mut marks = Marks {
            base,
            bits: Bits::new(self.heap.len() - base),
            waiting: Vec::new(),
            pace: Pace::default(),
            starts: Vec::new(),
        };
        // Old cells that were bound since they became old.
        let is_changed = |&address: &usize| address < base && marks.is_young(self.heap[address]);
        let mut changed: Vec<usize> =
            self.trail.iter().paced().map(|entry| entry.0).filter(is_changed).collect();
        changed.sort_unstable();
        changed.dedup();
        let slots = self.live_slots();

        slots.each(0, |place| marks.mark(&self.heap, self.stack[place]));
        changed.iter().for_each(|&address| marks.mark(&self.heap, self.heap[address]));
        for root in self
            .roots
            .iter_mut()
            .chain(self.globals.cells_mut())
            .chain(&mut self.registers[..arity])
        {
            marks.mark(&self.heap, *root);
        }
        // The trail now loses its record of the changed cells, so there is no way back.
        self.drop_useless_trail();
        watch::shielded(|| {
            for &(address, old) in &self.trail {
                // An attributed variable's attributes come back when its binding is undone.
                if old != Cell::variable(address) {
                    marks.mark(&self.heap, old);
                }
            }
        });
        self.retain_trail(|_, address, _| marks.is_alive(address));
        marks.count();

        let (needed_heap, needed_stack) = self.needed_after_stop();
        changed.iter().for_each(|&address| self.heap[address] = marks.moved(self.heap[address]));
        self.roots
            .iter_mut()
            .chain(self.globals.cells_mut())
            .chain(&mut self.registers[..arity])
            .for_each(|root| *root = marks.moved(*root));
        self.trail
            .iter_mut()
            .for_each(|entry| *entry = (marks.forward(entry.0), marks.moved(entry.1)));
        self.choices.iter_mut().for_each(|choice| choice.heap = marks.forward(choice.heap));
        let (generations, top) = (&mut self.generations, marks.forward(self.heap.len()));
        generations.frozen = marks.forward(generations.frozen);
        generations.old = top;
        generations.collections += 1;
        if full {
            generations.survivors = top;
        }
        self.heap_boundary = top;

        let needed_stack = if needed_heap > base { usize::MAX } else { needed_stack };
        slots.each(needed_stack, |place| self.stack[place] = marks.moved(self.stack[place]));
        marks.slide(&mut self.heap.cells, needed_heap);
    }

    /// Drops the entries for cells that backtracking frees anyway, and all but the first for a cell
    /// that was assigned several times between two choice points.
    fn drop_useless_trail(&mut self) {
        let frozen = self.generations.frozen;
        let mut assigned = Set::default();
        self.retain_trail(|(level, heap), address, old| {
            address < heap.max(frozen)
                && (old == Cell::variable(address) || assigned.insert((level, address)))
        });
    }

    /// `keep` gets the index and heap top of the choice point that an entry follows, and the entry.
    fn retain_trail(&mut self, mut keep: impl FnMut((usize, usize), usize, Cell) -> bool) {
        let mut kept = 0;
        for level in 0..self.choices.len() {
            let end = self.choices.get(level + 1).map_or(self.trail.len(), |newer| newer.trail);
            let start = std::mem::replace(&mut self.choices[level].trail, kept);
            for index in start..end {
                let (address, old) = self.trail[index];
                if keep((level, self.choices[level].heap), address, old) {
                    self.trail[kept] = (address, old);
                    kept += 1;
                }
            }
        }
        self.trail.truncate(kept);
    }

    /// The places in the stack that hold terms which some way forward or back still needs.
    fn live_slots(&self) -> Bits {
        let mut live = Bits::new(self.stack_top());
        let mut visited = Bits::new(self.stack_top());
        let mut layouts: [Option<(Address, &Layout, u32)>; 64] = [None; 64];
        let saved = self.choices.iter().flat_map(|choice| choice.top - choice.saved..choice.top);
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
