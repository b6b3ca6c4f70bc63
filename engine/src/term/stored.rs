//! Copies of terms that outlive the heap: clauses, `findall/3` results, exceptions.
//!
//! A stored block has the heap's own layout, with addresses counted from its start and its roots
//! in the first cells. Loading is therefore one pass that shifts addresses, and [`Terms`] reads a
//! block in place. A copy keeps the sharing and the cycles of its original.
//!
//! [`Terms`]: super::Terms

use super::heap::grow;
use super::{Cell, Functor, Heap, Tag, Terms, Word, raw};

/// One term, off the heap.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stored(Box<[Word]>);

impl Stored {
    /// Copies `term` with its attributes.
    pub fn new(heap: &mut Heap, term: Cell) -> Stored {
        Copier::default().store(heap, term)
    }

    /// A fresh copy on the heap.
    pub fn load(&self, heap: &mut Heap) -> Cell {
        let start = heap.append(&self.0);
        heap.cells[start]
    }

    /// The root is the first.
    pub fn words(&self) -> &[Word] {
        &self.0
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.words())
    }
}

/// Some terms off the heap, in a buffer that is used again and again.
#[derive(Default)]
pub struct Block {
    words: Vec<Word>,
    roots: usize,
}

impl Block {
    pub fn words(&self) -> &[Word] {
        &self.words
    }

    pub fn roots(&self) -> usize {
        self.roots
    }

    /// Holds copies of `roots` in place of what it held. Tells whether they have shared parts.
    pub fn copy(
        &mut self,
        copier: &mut Copier,
        heap: &mut Heap,
        roots: &[Cell],
        attributes: Attributes,
    ) -> bool {
        self.clear();
        self.roots = roots.len();
        copier.copy(heap, roots, &mut self.words, 0, attributes)
    }

    /// As [`Block::copy`], of the arguments of a head and then of a body.
    pub fn copy_clause(
        &mut self,
        copier: &mut Copier,
        heap: &mut Heap,
        head: Cell,
        body: Cell,
    ) -> bool {
        self.clear();
        self.words.extend(Cell::words(heap.arguments(head)).iter().chain([&body.word()]));
        self.roots = self.words.len();
        copier.complete(heap, &mut self.words, 0, 0, Attributes::Drop)
    }

    /// A fresh copy of the first term.
    pub fn load(&self, heap: &mut Heap) -> Cell {
        let start = heap.append(&self.words);
        heap.cells[start]
    }

    pub fn clear(&mut self) {
        self.roots = 0;
        self.words.clear();
        self.words.shrink_to(4096);
    }
}

impl Heap {
    /// Appends a whole stored block, and gives the address of its first root.
    #[inline]
    pub(super) fn append(&mut self, block: &[Word]) -> usize {
        let (start, mut raw_words) = (self.len(), 0);
        grow(&mut self.cells, block.len());
        self.cells.extend(block.iter().map(|&word| {
            if raw_words > 0 {
                raw_words -= 1;
            } else if word.is_pointer() {
                return raw::cell(word.bits() + Word::variable(start).bits());
            } else if word.is_box_header() {
                raw_words = word.box_words();
            }
            raw::cell(word.bits())
        }));
        start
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
    #[cfg_attr(optimised, inline(always))]
    fn to(self, address: usize) -> Word {
        Word::from_bits((address as u64) << 8 | self as u64)
    }

    #[cfg_attr(optimised, inline(always))]
    fn read(self, cell: Word) -> Option<usize> {
        (cell.bits() as u8 == self as u8).then_some((cell.bits() >> 8) as usize)
    }
}

/// Copies terms breadth first. Keeping one saves an allocation for each copy.
#[derive(Default)]
pub struct Copier {
    overwritten: Vec<(usize, Word)>,
}

impl Copier {
    /// Copies `term` with its attributes.
    pub fn store(&mut self, heap: &mut Heap, term: Cell) -> Stored {
        let mut block = Vec::new();
        self.copy(heap, &[term], &mut block, 0, Attributes::Keep);
        Stored(block.into())
    }

    /// Appends copies of `roots` to `out`, with addresses counted from `out[origin]`. Tells
    /// whether some compound term was met twice, as it must be in a cyclic term.
    pub fn copy(
        &mut self,
        heap: &mut Heap,
        roots: &[Cell],
        out: &mut Vec<Word>,
        origin: usize,
        attributes: Attributes,
    ) -> bool {
        let scan = out.len();
        out.extend_from_slice(Cell::words(roots));
        self.complete(heap, out, scan, origin, attributes)
    }

    /// Replaces the cells of the heap in `out`, from `scan` on, by copies.
    fn complete(
        &mut self,
        heap: &mut Heap,
        out: &mut Vec<Word>,
        mut scan: usize,
        origin: usize,
        attributes: Attributes,
    ) -> bool {
        let (heap, mut shared) = (&mut heap.cells[..], false);
        while let Some(&(mut cell)) = out.get(scan) {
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
                    break moved.map_or(cell, Word::variable);
                }
                let (at, end) = (cell.address(), out.len() - origin);
                let first = heap[at].word();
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
                        out.extend_from_slice(&[Moved::Variable.to(new), heap[at + 1].word()]);
                    }
                    self.overwrite(heap, at, Moved::Variable.to(new));
                    break Word::variable(new);
                }
                if let Some(new) = Moved::Block.read(first) {
                    shared = true;
                    break Word::pointer(cell.tag(), new);
                }
                let mut copy = |rest: usize| {
                    grow(out, 1 + rest);
                    out.extend_from_slice(Cell::words(&heap[at..=at + rest]));
                };
                match cell.tag() {
                    Tag::List => copy(1),
                    Tag::Boxed => copy(first.box_words()),
                    _ => copy(Functor::from_header(first).arity()),
                }
                self.overwrite(heap, at, Moved::Block.to(end));
                break Word::pointer(cell.tag(), end);
            };
            scan += 1;
        }
        for &(at, original) in self.overwritten.iter().rev() {
            if original == Word::pointer(Tag::Attributed, at)
                && attributes == Attributes::Keep
                && let Some(new) = Moved::Variable.read(heap[at].word())
            {
                out[origin + new] = Word::pointer(Tag::Attributed, new);
            }
            heap[at] = raw::cell(original.bits());
        }
        self.overwritten.clear();
        self.overwritten.shrink_to(1024);
        shared
    }

    #[cfg_attr(optimised, inline(always))]
    fn overwrite(&mut self, heap: &mut [Cell], at: usize, marker: Word) {
        grow(&mut self.overwritten, 1);
        let original = std::mem::replace(&mut heap[at], raw::cell(marker.bits()));
        self.overwritten.push((at, original.word()));
    }
}
