//! The heap's collector: order-preserving mark and slide, in two generations.
//!
//! It runs only at calls. Cells that survive a collection become old, and bindings of old cells
//! are trailed as if a choice point were there, so the trail shows a minor collection every
//! pointer from old cells to young ones. Marks are kept for single cells: a variable keeps only
//! its own cell alive, not the structure around it.

use super::bits::{Bits, Ranks};
use crate::compile::Layout;
use crate::machine::Machine;
use crate::machine::raw::Address;
use crate::term::{Cell, Functor, Set, Tag};

#[derive(Default)]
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
    pub requested: bool,
    pub collections: u64,
}

impl Generations {
    /// A fork has the same atoms, and an empty heap.
    pub fn fork(&self) -> Generations {
        let Generations { next_atom_collection, atoms_kept, .. } = *self;
        Generations { next_atom_collection, atoms_kept, ..Generations::default() }
    }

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
                        .for_each(|word| _ = self.bits.set(at + word - self.base));
                    continue;
                }
            };
            // Last first, so that a long list's tail waits while each element is finished.
            for address in cells.rev() {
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
    unsafe fn moved(&self, cell: Cell) -> Cell {
        if cell.is_pointer() {
            Cell::pointer(cell.tag(), self.forward(cell.address()))
        } else {
            cell
        }
    }

    unsafe fn slide(&self, heap: &mut [Cell], live: &Bits) {
        let (mut to, mut raw_words) = (self.base, 0);
        live.each(|index| {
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
    }
}

impl Machine {
    /// Makes the heap so far survive backtracking.
    pub(in crate::machine) fn freeze(&mut self) {
        if self.generations.old > self.generations.frozen {
            self.keep_bindings_of_old_cells();
        }
        let top = self.heap.len();
        (self.generations.frozen, self.generations.old) = (top, top);
        self.heap_boundary = self.heap_boundary.max(top);
    }

    /// Some bindings are on the trail only for a minor collection to see. Undoing those would make
    /// what survives depend on when the last collection came.
    #[cold]
    fn keep_bindings_of_old_cells(&mut self) {
        for (level, choice) in self.choices.iter().enumerate() {
            let entries = self.trail_of(level);
            for (address, old) in &mut self.trail[entries] {
                if *address >= choice.heap.max(self.generations.frozen) {
                    // SAFETY: a trailed place holds a term, which is about to be frozen.
                    *old = unsafe { self.heap.cells()[*address] };
                }
            }
        }
    }

    /// The entries of the trail that were made while this choice point was the newest.
    fn trail_of(&self, level: usize) -> std::ops::Range<usize> {
        let end = self.choices.get(level + 1).map_or(self.trail.len(), |newer| newer.trail);
        self.choices[level].trail..end
    }

    pub fn collections(&self) -> u64 {
        self.generations.collections
    }

    pub(in crate::machine) unsafe fn collect_heap(&mut self, arity: usize, full: bool) {
        let base = if full { 0 } else { self.generations.old };
        let bits = Bits::new(self.heap.len() - base);
        let mut marks = Marks { base, bits, waiting: Vec::new() };
        // Old cells that were bound since they became old, with their values.
        let trailed = self.trail.iter().map(|entry| entry.0).filter(|&at| at < base);
        let changed: Vec<(usize, Cell)> = trailed
            .map(|at| (at, self.heap.cells()[at]))
            .filter(|cell| marks.is_young(cell.1))
            .collect();
        let slots = self.live_slots();

        slots.each(|place| marks.mark(self.heap.cells(), self.stack[place]));
        changed.iter().for_each(|&(_, value)| marks.mark(self.heap.cells(), value));
        for root in self
            .query
            .roots
            .iter_mut()
            .chain(self.globals.cells_mut())
            .chain(&mut self.registers[..arity])
        {
            marks.mark(self.heap.cells(), *root);
        }
        let entries = self.live_trail(&mut marks);
        let (moves, entry_ranks) =
            (Moves { base, ranks: marks.bits.ranks(base) }, entries.ranks(0));

        let top = moves.forward(self.heap.len());
        changed
            .iter()
            .for_each(|&(address, value)| self.heap.cells_mut()[address] = moves.moved(value));
        self.query
            .roots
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
        entries.each(|index| {
            let (address, old) = self.trail[index];
            self.trail[kept] = (moves.forward(address), moves.moved(old));
            kept += 1;
        });
        self.trail.truncate(kept);
        for choice in &mut self.choices {
            choice.heap = moves.forward(choice.heap);
            choice.trail = entry_ranks.of(choice.trail);
        }
        slots.each(|place| self.stack[place] = moves.moved(self.stack[place]));
        moves.slide(self.heap.cells_mut(), &marks.bits);
        self.heap.cells_mut().truncate(top);
    }

    /// The entries of the trail that are worth keeping, and marks what those put back. The others
    /// are for cells that are dead or that backtracking frees anyway, or follow another for the
    /// same cell between the same two choice points.
    unsafe fn live_trail(&self, marks: &mut Marks) -> Bits {
        let (mut useful, mut assigned) = (Bits::new(self.trail.len()), Set::default());
        let mut replaced = Vec::new();
        for (level, choice) in self.choices.iter().enumerate() {
            for index in self.trail_of(level) {
                let (address, old) = self.trail[index];
                if address >= choice.heap.max(self.generations.frozen) {
                    continue;
                }
                if old == Cell::variable(address) {
                    useful.set(index);
                } else if assigned.insert((level, address)) {
                    useful.set(index);
                    replaced.push((address, old));
                }
            }
        }
        // What a live cell held comes back on backtracking, and may bring more cells to life. If that
        // goes on for many rounds, all are taken to be alive.
        for round in 0.. {
            let count = replaced.len();
            replaced.retain(|&(address, old)| {
                let returns = round == 4 || marks.is_alive(address);
                returns.then(|| marks.mark(self.heap.cells(), old)).is_none()
            });
            if replaced.len() == count {
                break;
            }
        }
        let mut live = Bits::new(self.trail.len());
        useful.each(|index| {
            if marks.is_alive(self.trail[index].0) {
                live.set(index);
            }
        });
        live
    }

    /// The places in the stack that hold terms which some way forward or back still needs.
    unsafe fn live_slots(&self) -> Bits {
        let mut live = Bits::new(self.stack_top());
        let mut visited = Bits::new(self.stack_top());
        let mut layouts: [Option<(Address, &Layout, u32)>; 64] = [None; 64];
        let saved = self.choices.iter().flat_map(|choice| choice.top - choice.saved..choice.top);
        saved.for_each(|place| _ = live.set(place));
        let starts = self.choices.iter().map(|choice| (choice.frame, choice.continuation));
        for (mut frame, mut place) in starts.chain([(self.frame, self.continuation)]) {
            while frame > 0 {
                let cached = &mut layouts[place.bits() as usize / 16 % 64];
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
