//! Turns terms into compact byte strings and back, without recursion.
//!
//! A term is written in prefix order, so equal terms give equal strings, and one may follow
//! another. Each node is one variable-length number, whose low two bits give its kind. Atoms and
//! functors are numbered as they are first met, so most take one byte.

use indexmap::IndexSet;

use crate::machine::Machine;
use crate::term::{Cell, Fault, Functor, Heap, Result, Tag, Terms, walk};
use oxylog_search::host::{Claim, Outcome};

const SYMBOL: u64 = 0;
const INTEGER: u64 = 1;
/// With the box's header as its value; the raw words follow.
const BOXED: u64 = 2;
/// Kind 3 has only these two.
const LIST: u64 = 3;
const VARIABLE: u64 = 7;

/// The nodes between two looks at the limits.
const LONG_TERM: usize = 1 << 16;

pub struct Codec {
    /// Atoms and functor cells.
    pub symbols: IndexSet<Cell, foldhash::fast::RandomState>,
    pending: Vec<Cell>,
    claim: Claim,
}

fn write(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn read(bytes: &mut std::slice::Iter<u8>) -> u64 {
    let mut number = 0;
    for (shift, byte) in (0..).step_by(7).zip(bytes) {
        number |= u64::from(byte & 0x7f) << shift;
        if byte & 0x80 == 0 {
            break;
        }
    }
    number
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Ground,
    /// Each variable comes back as a fresh one.
    Open,
    Cyclic,
}

impl Codec {
    pub fn new(claim: Claim) -> Codec {
        Codec { symbols: IndexSet::default(), pending: Vec::new(), claim }
    }

    /// Charges for the symbols met since the last call.
    pub fn settle(&mut self) -> Outcome<()> {
        let owed = self.symbols.capacity() * 28 - self.claim.bytes();
        if owed > 0 { self.claim.add(owed) } else { Ok(()) }
    }

    /// Appends a term to `bytes`.
    pub fn encode(
        &mut self,
        machine: &mut Machine,
        term: Cell,
        bytes: &mut Vec<u8>,
    ) -> Result<Form> {
        let mut form = Form::Ground;
        self.pending.clear();
        self.pending.push(term);
        let mut nodes = 0usize;
        while let Some(cell) = self.pending.pop() {
            nodes += 1;
            if nodes.is_multiple_of(LONG_TERM) {
                if nodes == LONG_TERM && walk::is_cyclic(&machine.heap, term) {
                    return Ok(Form::Cyclic);
                }
                // Shared subterms are written out in full, and later read back so.
                machine.poll()?;
                if nodes * 2 * size_of::<Cell>() + bytes.len() > machine.free_memory() {
                    return Err(Fault::out_of_memory().because("one state is too large"));
                }
            }
            let cell = machine.heap.resolve(cell);
            let mut symbol = |cell| (self.symbols.insert_full(cell).0 as u64) << 2 | SYMBOL;
            match cell.tag() {
                Tag::Atom => write(bytes, symbol(cell)),
                Tag::Integer => write(
                    bytes,
                    (cell.int_value() << 1 ^ cell.int_value() >> 63).cast_unsigned() << 2 | INTEGER,
                ),
                Tag::List | Tag::Structure => {
                    write(
                        bytes,
                        if cell.is(Tag::List) {
                            LIST
                        } else {
                            symbol(machine.heap[cell.address()])
                        },
                    );
                    self.pending.extend(machine.heap.arguments(cell).iter().rev());
                }
                _ => match machine.heap.as_box(cell) {
                    Some([header, words @ ..]) => {
                        write(bytes, header.0 << 2 | BOXED);
                        words.iter().for_each(|word| write(bytes, word.0));
                    }
                    _ => {
                        write(bytes, VARIABLE);
                        form = Form::Open;
                    }
                },
            }
        }
        Ok(form)
    }

    /// Builds the first term of `bytes`, and steps past it.
    pub fn decode(&mut self, heap: &mut Heap, bytes: &mut std::slice::Iter<u8>) -> Cell {
        let root = heap.variable();
        // The holes still to fill, as variables.
        self.pending.clear();
        self.pending.push(root);
        while let Some(hole) = self.pending.pop() {
            let code = read(bytes);
            let value = code >> 2;
            let cell = match code & 3 {
                INTEGER => Cell::int((value >> 1).cast_signed() ^ -(value & 1).cast_signed()),
                BOXED => {
                    let boxed = Cell::pointer(Tag::Boxed, heap.len());
                    heap.push(Cell(value));
                    (0..Cell(value).box_words()).for_each(|_| heap.push(Cell(read(bytes))));
                    boxed
                }
                _ if code == VARIABLE => hole,
                _ if code == LIST => heap.skeleton(Functor::LIST),
                _ => match self.symbols[value as usize] {
                    atom if atom.is(Tag::Atom) => atom,
                    header => heap.skeleton(Functor::from_header(header)),
                },
            };
            if cell.is_compound() {
                self.pending.extend(heap.argument_range(cell).rev().map(Cell::variable));
            }
            heap.cells[hole.address()] = cell;
        }
        heap[root.address()]
    }
}
