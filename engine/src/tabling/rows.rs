//! Calls and answers as rows of cells, in a form that is the same for all variants of a term.
//!
//! A row is a stored block (see [`crate::term::stored`]) without sharing, laid out breadth first,
//! in which each variable lives where it first appears.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::fast::RandomState;

use crate::machine::Machine;
use crate::term::finder::Finder;
use crate::term::pace::{self, Pace};
use crate::term::{Cell, Fault, Functor, Result, Tag, Terms, walk};

/// Makes rows. Keeping one saves allocations.
#[derive(Clone, Default)]
pub struct Flattener {
    pub row: Vec<Cell>,
    /// The variables of the last terms flattened, in the order of the row.
    pub variables: indexmap::IndexMap<Cell, usize, RandomState>,
}

impl Flattener {
    /// Flattens the terms in the heap cells at `roots`.
    pub fn flatten(&mut self, m: &mut Machine, roots: std::ops::Range<usize>) -> Result<()> {
        let row = &mut self.row;
        row.clear();
        row.extend_from_slice(&m.heap[roots.clone()]);
        self.variables.clear();
        let (mut scan, mut next_check) = (0, 4096);
        let mut pace = Pace::default();
        while let Some(&cell) = row.get(scan) {
            pace.step();
            if cell.is(Tag::Header) {
                scan += 1 + if cell.is_box_header() { cell.box_words() } else { 0 };
                continue;
            }
            let cell = m.heap.resolve(cell);
            let (at, copy) = (cell.address(), Cell::pointer(cell.tag(), row.len()));
            let length = match cell.tag() {
                Tag::Attributed => {
                    return Err(Fault::type_error("free_of_attvar", cell)
                        .because("a tabled call or answer cannot hold constraints"));
                }
                Tag::List => 2,
                Tag::Structure => 1 + Functor::from_header(m.heap[at]).arity(),
                Tag::Boxed => 1 + m.heap[at].box_words(),
                _ => 0,
            };
            row[scan] = if length > 0 {
                pace::extend(row, &m.heap[at..at + length]);
                copy
            } else if cell.is_var() {
                Cell::variable(*self.variables.entry(cell).or_insert(scan))
            } else {
                cell
            };
            scan += 1;
            if row.len() > next_check {
                // Only sharing makes a row outgrow the heap, and it may be a cycle.
                if row.len() > m.heap.len()
                    && m.heap[roots.clone()].iter().any(|&root| walk::is_cyclic(&m.heap, root))
                {
                    return Err(Fault::representation("acyclic_term")
                        .because("a tabled call or answer cannot be cyclic"));
                }
                next_check = 2 * row.len();
                m.reserve_cells(2 * next_check)?;
                m.poll()?;
            }
        }
        Ok(())
    }
}

pub fn hash(hasher: &RandomState, row: &[Cell]) -> u32 {
    let mut hasher = hasher.build_hasher();
    pace::chunks(row).for_each(|chunk| Cell::hash_slice(chunk, &mut hasher));
    hasher.finish() as u32
}

/// Rows in the order in which they were added.
#[derive(Clone, Default)]
pub struct Rows {
    pub cells: Vec<Cell>,
    ends: Vec<usize>,
}

impl Rows {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, number: usize) -> &[Cell] {
        &self.cells[number.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[number]]
    }

    /// A stop adds nothing.
    pub fn push(&mut self, row: &[Cell]) {
        pace::extend(&mut self.cells, row);
        self.ends.push(self.cells.len());
    }

    pub fn shrink(&mut self) {
        self.cells.shrink_to_fit();
        self.ends.shrink_to_fit();
    }

    pub fn bytes(&self) -> usize {
        (self.cells.capacity() + self.ends.capacity()) * size_of::<Cell>()
    }
}

/// Rows that all differ.
#[derive(Clone, Default)]
pub struct RowSet {
    pub rows: Rows,
    finder: Finder,
}

impl RowSet {
    pub fn find(&self, row: &[Cell], hash: u32) -> Option<usize> {
        self.finder.find(hash, |known| pace::are_equal(self.rows.get(known), row))
    }

    /// Adds a row that it lacks, as the last. A stop adds nothing.
    pub fn push(&mut self, row: &[Cell], hash: u32) {
        self.rows.push(row);
        self.finder.insert(hash, self.rows.len() - 1);
    }

    pub fn bytes(&self) -> usize {
        self.rows.bytes() + self.finder.bytes()
    }
}
