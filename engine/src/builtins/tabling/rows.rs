//! Calls and answers as rows of cells, in a form that is the same for all variants of a term.
//!
//! A row is a stored block (see [`crate::term::stored`]) without sharing, laid out breadth first,
//! in which each variable lives where it first appears.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::machine::Machine;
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

    pub fn push(&mut self, row: &[Cell]) {
        self.cells.extend_from_slice(row);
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
    index: HashTable<usize>,
    hasher: RandomState,
}

impl RowSet {
    pub fn find(&self, row: &[Cell]) -> Option<usize> {
        self.index.find(self.hasher.hash_one(row), |&known| self.rows.get(known) == row).copied()
    }

    /// Adds the row as the last, and tells whether it is new.
    pub fn insert(&mut self, row: &[Cell]) -> bool {
        let RowSet { rows, index, hasher } = self;
        let hash = hasher.hash_one(row);
        let is_new = index.find(hash, |&known| rows.get(known) == row).is_none();
        if is_new {
            index.insert_unique(hash, rows.len(), |&known| hasher.hash_one(rows.get(known)));
            rows.push(row);
        }
        is_new
    }

    pub fn bytes(&self) -> usize {
        self.rows.bytes() + self.index.allocation_size()
    }
}
