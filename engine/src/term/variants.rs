//! Terms as rows of words, in a form that is the same for all variants of a term.
//!
//! A row is a stored block (see [`super::stored`]) without sharing, laid out breadth first, in
//! which each variable lives where it first appears.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::heap::grow;
use super::{Cell, Fault, Functor, Heap, Result, Tag, Terms, Word, raw, walk};

/// Makes rows. Keeping one saves allocations.
#[derive(Clone, Default)]
pub struct Flattener {
    row: Vec<Word>,
    roots: usize,
    /// The place in the row of each variable, by its address.
    variables: IndexMap<usize, usize, RandomState>,
}

impl Flattener {
    pub fn row(&self) -> &[Word] {
        &self.row
    }

    /// Makes the row of these terms, and gives their variables in its order. `check` is told now and
    /// then how many words the row may come to have.
    pub fn flatten(
        &mut self,
        heap: &Heap,
        roots: &[Cell],
        check: impl Fn(usize) -> Result<()>,
    ) -> Result<impl Iterator<Item = Cell>> {
        self.variables.clear();
        self.row.clear();
        self.row.extend_from_slice(Cell::words(roots));
        self.roots = 0;
        self.finish(heap, roots, check).inspect_err(|_| self.row.clear())?;
        self.roots = roots.len();
        Ok(self.variables.keys().map(|&address| raw::pointer(Tag::Variable, address)))
    }

    fn finish(
        &mut self,
        heap: &Heap,
        roots: &[Cell],
        check: impl Fn(usize) -> Result<()>,
    ) -> Result<()> {
        let (row, words) = (&mut self.row, heap.words());
        let (mut scan, mut next_check) = (0, 4096);
        while let Some(&word) = row.get(scan) {
            if word.is(Tag::Header) {
                scan += 1 + if word.is_box_header() { word.box_words() } else { 0 };
                continue;
            }
            let word = words.resolve(word);
            let (at, copy) = (word.address(), Word::pointer(word.tag(), row.len()));
            let length = match word.tag() {
                Tag::Attributed => {
                    return Err(Fault::type_error("free_of_attvar", raw::cell(word.bits()))
                        .because("a tabled call or answer cannot hold constraints"));
                }
                Tag::List => 2,
                Tag::Structure => 1 + Functor::from_header(words[at]).arity(),
                Tag::Boxed => 1 + words[at].box_words(),
                _ => 0,
            };
            row[scan] = if length > 0 {
                row.extend_from_slice(&words[at..at + length]);
                copy
            } else if word.is_var() {
                Word::variable(*self.variables.entry(at).or_insert(scan))
            } else {
                word
            };
            scan += 1;
            if row.len() > next_check {
                // Only sharing makes a row outgrow the heap, and it may be a cycle.
                if row.len() > words.len() && roots.iter().any(|&root| walk::is_cyclic(heap, root))
                {
                    return Err(Fault::representation("acyclic_term")
                        .because("a tabled call or answer cannot be cyclic"));
                }
                next_check = 2 * row.len();
                check(2 * next_check)?;
            }
        }
        Ok(())
    }
}

/// Rows with the same number of roots, in the order in which they were added.
#[derive(Clone, Default)]
pub struct Rows {
    words: Vec<Word>,
    count: usize,
    /// The length of the first. While all have that, there are no `ends`.
    width: usize,
    ends: Vec<usize>,
    roots: usize,
}

impl Rows {
    pub fn len(&self) -> usize {
        self.count
    }

    pub fn words(&self) -> &[Word] {
        &self.words
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn get(&self, number: usize) -> &[Word] {
        if self.ends.is_empty() {
            return &self.words[number * self.width..][..self.width];
        }
        &self.words[number.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[number]]
    }

    pub fn push(&mut self, flattener: &Flattener) {
        self.push_words(flattener.row(), flattener.roots);
    }

    pub fn push_from(&mut self, other: &Rows, number: usize) {
        self.push_words(other.get(number), other.roots);
    }

    fn push_words(&mut self, row: &[Word], roots: usize) {
        if self.count == 0 {
            (self.roots, self.width) = (roots, row.len());
            self.words.reserve_exact(row.len());
        }
        assert!(roots == self.roots, "rows differ in their roots");
        grow(&mut self.words, row.len());
        self.words.extend_from_slice(row);
        if row.len() != self.width || !self.ends.is_empty() {
            self.ends.extend((self.ends.len()..self.count).map(|number| (number + 1) * self.width));
            self.ends.push(self.words.len());
        }
        self.count += 1;
    }

    /// Puts a copy of a row on the heap, and gives a term for each of its roots.
    pub fn load(&self, number: usize, heap: &mut Heap) -> impl Iterator<Item = Cell> + use<> {
        let start = heap.append(self.get(number));
        (start..start + self.roots).map(|root| raw::pointer(Tag::Variable, root))
    }

    pub fn shrink(&mut self) {
        self.words.shrink_to_fit();
        self.ends.shrink_to_fit();
    }

    pub fn bytes(&self) -> usize {
        (self.words.capacity() + self.ends.capacity()) * size_of::<Word>()
    }
}
