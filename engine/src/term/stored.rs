//! Copies of terms that outlive the heap: clauses, `findall/3` results, exceptions.
//!
//! A stored block has the heap's own layout, with addresses counted from its start and its roots
//! in the first cells. Loading is therefore one pass that shifts addresses, and [`Terms`] reads a
//! block in place. A copy keeps the sharing and the cycles of its original.
//!
//! [`Terms`]: super::Terms

use super::pace::{self, Pace};
use super::{Cell, Functor, Heap, Tag};
use crate::limits::watch;

/// One term, off the heap.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stored(pub Box<[Cell]>);

impl Stored {
    /// Copies `term` with its attributes, and cannot be stopped.
    pub fn new(heap: &mut Heap, term: Cell) -> Stored {
        watch::shielded(|| Copier::default().store(heap, term))
    }

    /// A fresh copy on the heap.
    pub fn load(&self, heap: &mut Heap) -> Cell {
        let start = heap.load(&self.0);
        heap[start]
    }
}

impl Heap {
    /// Appends a stored block, and gives the address of its first root.
    #[inline]
    pub fn load(&mut self, block: &[Cell]) -> usize {
        let start = self.len();
        if block.len() <= pace::STRIDE {
            self.load_part(block, start, 0);
        } else {
            self.load_long(block);
        }
        start
    }

    #[cold]
    fn load_long(&mut self, block: &[Cell]) {
        let start = self.len();
        self.cells.reserve(block.len());
        pace::chunks(block).fold(0, |raw_words, part| self.load_part(part, start, raw_words));
    }

    /// Takes and gives the number of raw words that remain of a box.
    #[inline(always)]
    fn load_part(&mut self, block: &[Cell], start: usize, mut raw_words: usize) -> usize {
        self.cells.extend(block.iter().map(|&cell| {
            if raw_words > 0 {
                raw_words -= 1;
            } else if cell.is_pointer() {
                return cell.shifted(start);
            } else if cell.is_box_header() {
                raw_words = cell.box_words();
            }
            cell
        }));
        raw_words
    }
}

/// Whether a copy of an attributed variable has the attributes too.
#[derive(Clone, Copy, PartialEq)]
pub enum Attributes {
    Keep,
    Drop,
}

/// While a copy runs, each original already copied is overwritten by one of these and the new
/// address. They have the tag of a header and, in bits 3 to 7, values that no header has.
#[derive(Clone, Copy)]
enum Moved {
    Variable = 0x8f,
    /// A structure, a box, or a pair, whose first cell may be a variable too.
    Block = 0xcf,
}

impl Moved {
    #[inline(always)]
    fn to(self, address: usize) -> Cell {
        Cell((address as u64) << 8 | self as u64)
    }

    #[inline(always)]
    fn read(self, cell: Cell) -> Option<usize> {
        (cell.0 as u8 == self as u8).then_some((cell.0 >> 8) as usize)
    }
}

/// Copies terms breadth first. Keeping one saves an allocation for each copy. If a copy is stopped,
/// the heap means nothing until [`Copier::repair`] has run.
#[derive(Clone, Default)]
pub struct Copier {
    overwritten: Vec<(usize, Cell)>,
}

impl Copier {
    /// Copies `term` with its attributes.
    pub fn store(&mut self, heap: &mut [Cell], term: Cell) -> Stored {
        let mut block = Vec::new();
        self.copy(heap, &[term], &mut block, 0, Attributes::Keep);
        Stored(block.into())
    }

    /// Puts back the cells below `top` that a stopped copy has overwritten.
    pub fn repair(&mut self, heap: &mut [Cell], top: usize) {
        let mut overwritten = std::mem::take(&mut self.overwritten);
        if top > 0 {
            let needed = overwritten.iter().rev().filter(|(at, _)| *at < top);
            needed.for_each(|&(at, original)| heap[at] = original);
        }
        pace::release_if_huge(&mut overwritten);
    }

    /// Appends copies of `roots` to `out`, with addresses counted from `out[origin]`. Tells
    /// whether some compound term was met twice, as it must be in a cyclic term.
    pub fn copy(
        &mut self,
        heap: &mut [Cell],
        roots: &[Cell],
        out: &mut Vec<Cell>,
        origin: usize,
        attributes: Attributes,
    ) -> bool {
        let (mut shared, mut pace) = (false, Pace::default());
        let mut scan = out.len();
        out.extend_from_slice(roots);
        while let Some(&(mut cell)) = out.get(scan) {
            pace.step();
            if cell.is_immediate() {
                scan += 1;
                continue;
            }
            if cell.is_box_header() && Moved::Variable.read(cell).is_none() {
                scan += 1 + cell.box_words();
                continue;
            }
            out[scan] = loop {
                if !cell.is_pointer() {
                    let moved = Moved::Variable.read(cell).or(Moved::Block.read(cell));
                    break moved.map_or(cell, Cell::variable);
                }
                let (at, end) = (cell.address(), out.len() - origin);
                let first = heap[at];
                if cell.is_var() {
                    if first != cell {
                        cell = first;
                        continue;
                    }
                    let mut new = scan - origin;
                    if cell.is(Tag::Attributed) && attributes == Attributes::Keep {
                        // The scan must find a reference to the original here, not a finished
                        // cell, so the tag is put back once the copy is done.
                        new = end;
                        out.extend_from_slice(&[Moved::Variable.to(new), heap[at + 1]]);
                    }
                    self.overwrite(heap, at, Moved::Variable.to(new));
                    break Cell::variable(new);
                }
                if let Some(new) = Moved::Block.read(first) {
                    shared = true;
                    break Cell::pointer(cell.tag(), new);
                }
                match cell.tag() {
                    Tag::List => out.extend_from_slice(&[first, heap[at + 1]]),
                    Tag::Boxed => pace::extend(out, &heap[at..=at + first.box_words()]),
                    _ => pace::extend(out, &heap[at..=at + Functor::from_header(first).arity()]),
                }
                self.overwrite(heap, at, Moved::Block.to(end));
                break Cell::pointer(cell.tag(), end);
            };
            scan += 1;
        }
        for &(at, original) in self.overwritten.iter().rev() {
            if original == Cell::pointer(Tag::Attributed, at)
                && attributes == Attributes::Keep
                && let Some(new) = Moved::Variable.read(heap[at])
            {
                out[origin + new] = Cell::pointer(Tag::Attributed, new);
            }
            heap[at] = original;
            pace.step();
        }
        self.overwritten.clear();
        self.overwritten.shrink_to(1024);
        shared
    }

    #[inline(always)]
    fn overwrite(&mut self, heap: &mut [Cell], at: usize, marker: Cell) {
        self.overwritten.push((at, std::mem::replace(&mut heap[at], marker)));
    }
}
