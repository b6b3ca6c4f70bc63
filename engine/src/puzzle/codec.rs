//! Turns terms into compact byte strings and back, on a bounded native stack.
//!
//! A term is written in prefix order, so equal terms give equal strings, and one may follow
//! another. Each node is one variable-length number, whose low two bits give its kind. Atoms and
//! functors are numbered as they are first met, so most take one byte.

use indexmap::IndexSet;

use crate::machine::Machine;
use crate::term::{Cell, Fault, Functor, Heap, Result, Stored, Tag, Terms, Word, walk};
use oxylog_search::host::{Claim, SearchResult};

const SYMBOL: u64 = 0;
const INTEGER: u64 = 1;
/// A number or a string in a box, by its place among those met.
const BOXED: u64 = 2;
/// Kind 3 has only these two.
const LIST: u64 = 3;
const VARIABLE: u64 = 7;

/// The nodes between two looks at the limits.
const LONG_TERM: usize = 1 << 16;
const RECENT: usize = 64;

pub struct Codec {
    /// Atoms and functor cells.
    pub symbols: IndexSet<Word, foldhash::fast::RandomState>,
    /// Symbols that were met lately with their codes, each at a place that its bits choose.
    recent: [(Word, u64); RECENT],
    boxes: IndexSet<Stored, foldhash::fast::RandomState>,
    box_bytes: usize,
    claim: Claim,
}

#[cfg_attr(optimised, inline(always))]
fn write(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

#[cfg_attr(optimised, inline(always))]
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
pub enum Groundness {
    Ground,
    /// Each variable comes back as a fresh one.
    Open,
    Cyclic,
}

impl Codec {
    pub fn new(claim: Claim) -> Codec {
        let (symbols, boxes) = Default::default();
        Codec { symbols, recent: [(Cell::int(0).word(), 0); RECENT], boxes, box_bytes: 0, claim }
    }

    #[cfg_attr(optimised, inline(always))]
    fn code_of(&mut self, symbol: Word) -> u64 {
        let recent = &mut self.recent[(symbol.bits() >> 32) as usize % RECENT];
        if recent.0 != symbol {
            *recent = (symbol, (self.symbols.insert_full(symbol).0 as u64) << 2 | SYMBOL);
        }
        recent.1
    }

    /// Charges for the symbols met since the last call.
    pub fn settle(&mut self) -> SearchResult<()> {
        let owed = self.symbols.capacity() * 28 + self.box_bytes - self.claim.bytes();
        if owed > 0 { self.claim.add(owed) } else { Ok(()) }
    }

    /// Appends an atom or a small integer, and tells whether `cell` is one.
    #[cfg_attr(optimised, inline(always))]
    fn encode_constant(&mut self, cell: Cell, bytes: &mut Vec<u8>) -> bool {
        let code = match cell.as_int() {
            Some(value) => (value << 1 ^ value >> 63).cast_unsigned() << 2 | INTEGER,
            None if cell.is(Tag::Atom) => self.code_of(cell.word()),
            None => return false,
        };
        write(bytes, code);
        true
    }

    /// Appends a ground term without boxes, if it has at most `left` compound terms and they nest
    /// little. This is the usual state, and needs no stack of its own and no look at the limits.
    fn encode_small(
        &mut self,
        heap: &Heap,
        mut term: Cell,
        bytes: &mut Vec<u8>,
        (depth, left): (u32, &mut u32),
    ) -> bool {
        loop {
            term = heap.resolve(term);
            if self.encode_constant(term, bytes) {
                return true;
            }
            if *left == 0 || depth == 0 {
                return false;
            }
            *left -= 1;
            if let Some((head, tail)) = heap.as_cons(term) {
                bytes.push(LIST as u8);
                if !self.encode_argument(heap, head, bytes, (depth, left)) {
                    return false;
                }
                term = tail;
                continue;
            }
            let Some((&last, others)) = heap.arguments(term).split_last() else { return false };
            let code = self.compound_code(heap, term);
            write(bytes, code);
            for &argument in others {
                if !self.encode_argument(heap, heap.resolve(argument), bytes, (depth, left)) {
                    return false;
                }
            }
            term = last;
        }
    }

    /// Appends a resolved argument of a small term. A constant needs no call.
    #[cfg_attr(optimised, inline(always))]
    fn encode_argument(
        &mut self,
        heap: &Heap,
        argument: Cell,
        bytes: &mut Vec<u8>,
        (depth, left): (u32, &mut u32),
    ) -> bool {
        self.encode_constant(argument, bytes)
            || self.encode_small(heap, argument, bytes, (depth - 1, left))
    }

    #[cfg_attr(optimised, inline(always))]
    fn compound_code(&mut self, heap: &Heap, term: Cell) -> u64 {
        if term.is(Tag::List) { LIST } else { self.code_of(heap.words()[term.address()]) }
    }

    /// Appends a term to `bytes`.
    #[inline]
    pub fn encode(
        &mut self,
        machine: &mut Machine,
        term: Cell,
        bytes: &mut Vec<u8>,
    ) -> Result<Groundness> {
        let start = bytes.len();
        if self.encode_small(&machine.heap, term, bytes, (16, &mut 1024)) {
            return Ok(Groundness::Ground);
        }
        bytes.truncate(start);
        self.encode_any(machine, term, bytes)
    }

    fn encode_any(
        &mut self,
        machine: &mut Machine,
        term: Cell,
        bytes: &mut Vec<u8>,
    ) -> Result<Groundness> {
        let mut form = Groundness::Ground;
        let (mut next, mut pending) = (Some(term), Vec::new());
        let mut nodes = 0usize;
        while let Some(cell) = next.take().or_else(|| pending.pop()) {
            nodes += 1;
            if nodes.is_multiple_of(LONG_TERM) {
                if nodes == LONG_TERM && walk::is_cyclic(&machine.heap, term) {
                    return Ok(Groundness::Cyclic);
                }
                // Shared subterms are written out in full, and later read back so.
                machine.poll()?;
                if nodes * 2 * size_of::<Cell>() + bytes.len() > machine.free_memory() {
                    return Err(Fault::out_of_memory().because("one state is too large"));
                }
            }
            let cell = machine.heap.resolve(cell);
            match cell.tag() {
                _ if self.encode_constant(cell, bytes) => {}
                Tag::List | Tag::Structure => {
                    write(bytes, self.compound_code(&machine.heap, cell));
                    let arguments = machine.heap.arguments(cell);
                    pending.extend(arguments[1..].iter().rev());
                    next = Some(arguments[0]);
                }
                Tag::Boxed => {
                    let stored = Stored::new(&mut machine.heap, cell);
                    let size = stored.bytes() + 48;
                    let (number, is_new) = self.boxes.insert_full(stored);
                    self.box_bytes += if is_new { size } else { 0 };
                    write(bytes, (number as u64) << 2 | BOXED);
                }
                _ => {
                    write(bytes, VARIABLE);
                    form = Groundness::Open;
                }
            }
        }
        Ok(form)
    }

    /// Replaces `bytes` by the two sides of `Key-State`, and tells where the state begins. A key
    /// that is a variable takes no bytes. Fails unless the rest is ground.
    pub fn keyed(
        &mut self,
        machine: &mut Machine,
        pair: Cell,
        bytes: &mut Vec<u8>,
    ) -> Result<Option<usize>> {
        let &[key, state] = machine.heap.arguments(pair) else { return Ok(None) };
        bytes.clear();
        if !machine.heap.resolve(key).is_var()
            && self.encode(machine, key, bytes)? != Groundness::Ground
        {
            return Ok(None);
        }
        let key_end = bytes.len();
        Ok((self.encode(machine, state, bytes)? == Groundness::Ground).then_some(key_end))
    }

    /// Builds the first term of `bytes`, and steps past it.
    pub fn decode(&mut self, heap: &mut Heap, bytes: &mut std::slice::Iter<u8>) -> Cell {
        let (root, hole) = heap.hole();
        let mut holes = Vec::with_capacity(32);
        holes.push(hole);
        while let Some(hole) = holes.pop() {
            let code = read(bytes);
            let value = code >> 2;
            let mut open = |functor| {
                let (cell, arguments) = heap.open(functor);
                holes.extend(arguments.rev());
                cell
            };
            let cell = match code & 3 {
                INTEGER => Cell::int((value >> 1).cast_signed() ^ -(value & 1).cast_signed()),
                BOXED => self.boxes[value as usize].load(heap),
                _ if code == VARIABLE => continue,
                _ if code == LIST => open(Functor::LIST),
                _ => {
                    let symbol = self.symbols[value as usize];
                    symbol.as_atom().map_or_else(|| open(Functor::from_header(symbol)), Cell::atom)
                }
            };
            heap.fill(hole, cell);
        }
        heap.resolve(root)
    }
}
