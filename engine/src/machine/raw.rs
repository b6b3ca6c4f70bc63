//! All of the machine's `unsafe` code: addresses of instructions, and access without bounds
//! checks, which would cost the run loop a quarter of its speed.
//!
//! Builds with debug assertions, the tests among them, check every access again.

use std::ptr::NonNull;
use std::sync::LazyLock;

use super::Redo;
use crate::compile::instruction::{FRAME_HEADER, Lifetime};
use crate::compile::{Code, Instruction, Layout};
use crate::term::{Cell, Functor, known};

/// The place of an instruction.
///
/// An address is only made from a static or from [`Code`] that the machine's database holds, and
/// is only moved by the offsets that the compiler put in that code. The database keeps replaced
/// code until no frame or choice point has an address in it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Address(NonNull<Instruction>);

// SAFETY: instructions never change, and whatever holds an address also holds its code.
unsafe impl Send for Address {}
// SAFETY: as above.
unsafe impl Sync for Address {}

impl Address {
    #[inline(always)]
    pub(super) fn start(code: &Code) -> Address {
        Address(NonNull::from(&*code.instructions).cast())
    }

    #[inline(always)]
    pub(super) fn of_redo(redo: &'static Redo) -> Address {
        Address(NonNull::from(redo).cast())
    }

    #[inline(always)]
    pub(super) fn instruction<'a>(self) -> &'a Instruction {
        // SAFETY: the code is alive and the address within it, as the type's invariant says.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    pub(super) fn offset(self, count: i32) -> Address {
        // SAFETY: the compiler's offsets stay within the code, which closes with an `End`.
        Address(unsafe { self.0.offset(count as isize) })
    }

    #[inline(always)]
    pub(super) fn next(self) -> Address {
        self.offset(1)
    }

    #[inline(always)]
    pub(super) fn as_redo(self) -> Option<&'static Redo> {
        // SAFETY: `Instruction::Redo` occurs only as the first field of a static `repr(C)` `Redo`,
        // and `of_redo` made the address from the whole of it.
        matches!(self.instruction(), Instruction::Redo).then(|| unsafe { self.0.cast().as_ref() })
    }

    #[inline(always)]
    pub(super) fn to_cell(self) -> Cell {
        Cell(self.0.as_ptr().expose_provenance() as u64)
    }

    /// The cell must be a frame's continuation.
    #[inline(always)]
    pub(super) fn from_cell(cell: Cell) -> Address {
        debug_assert!(cell.0 != 0 && cell.0.is_multiple_of(8));
        // SAFETY: only `to_cell` writes the continuation of a frame.
        Address(unsafe {
            NonNull::new_unchecked(std::ptr::with_exposed_provenance_mut(cell.0 as usize))
        })
    }

    /// The clause that a choice point with this alternative would run.
    pub(super) fn clause<'a>(self) -> &'a Layout {
        match *self.instruction() {
            Instruction::Retry { target } | Instruction::Trust { target } => {
                self.offset(target).layout().0
            }
            _ => self.layout().0,
        }
    }

    /// The clause that this address is in, and the position in it.
    pub(super) fn layout<'a>(self) -> (&'a Layout, u32) {
        let (mut address, mut distance) = (self, 0);
        loop {
            if let Instruction::End { layout } = address.instruction() {
                return (layout, layout.length - distance);
            }
            (address, distance) = (address.next(), distance + 1);
        }
    }
}

/// One of the machine's own instructions as a clause, with `live` terms in its frame.
fn service_code(instruction: Instruction, live: usize) -> Code {
    let lifetime =
        |index| Lifetime { slot: -((FRAME_HEADER + 1 + index) as i16), from: 0, until: 1 };
    let layout = Layout {
        module: known::SYSTEM,
        functor: Functor::new(known::TRUE, 0),
        length: 1,
        framed: true,
        lifetimes: (0..live).map(lifetime).collect(),
        shallow: Box::default(),
    };
    Code { instructions: Box::new([instruction, Instruction::End { layout: Box::new(layout) }]) }
}

pub(super) fn stop() -> Address {
    static CODE: LazyLock<Code> = LazyLock::new(|| service_code(Instruction::Stop, 0));
    Address::start(&CODE)
}

pub(super) fn resume() -> Address {
    static CODE: LazyLock<Code> = LazyLock::new(|| service_code(Instruction::Resume, 1));
    Address::start(&CODE)
}

#[inline(always)]
pub(super) fn backtrack() -> Address {
    static BACKTRACK: Instruction = Instruction::Backtrack;
    Address(NonNull::from(&BACKTRACK))
}

/// For the run loop only. Its indexes come from compiled slots, from cells on a well-formed heap,
/// or from a check of the capacity just before.
pub(super) trait Unchecked<T> {
    fn at(&self, index: usize) -> &T;
    fn at_mut(&mut self, index: usize) -> &mut T;
    /// Pushes into capacity that is known to be there.
    fn put(&mut self, item: T);
    /// Truncates to a length that is known not to be greater.
    fn shorten(&mut self, length: usize);
}

impl<T: Copy> Unchecked<T> for Vec<T> {
    #[inline(always)]
    fn at(&self, index: usize) -> &T {
        debug_assert!(index < self.len());
        // SAFETY: see the trait.
        unsafe { self.get_unchecked(index) }
    }

    #[inline(always)]
    fn at_mut(&mut self, index: usize) -> &mut T {
        debug_assert!(index < self.len());
        // SAFETY: see the trait.
        unsafe { self.get_unchecked_mut(index) }
    }

    #[inline(always)]
    fn put(&mut self, item: T) {
        let length = self.len();
        debug_assert!(length < self.capacity());
        // SAFETY: see the trait; the new item is written before it is counted.
        unsafe {
            self.as_mut_ptr().add(length).write(item);
            self.set_len(length + 1);
        }
    }

    #[inline(always)]
    fn shorten(&mut self, length: usize) {
        debug_assert!(length <= self.len());
        // SAFETY: see the trait; the items need no dropping.
        unsafe { self.set_len(length) }
    }
}

/// Reads a cell in a way that keeps the optimiser from turning a short loop into a call of
/// `memcpy` or into vector loads, which stall on the single cells just stored.
#[inline(always)]
pub(super) fn read_singly(cell: &Cell) -> Cell {
    // SAFETY: a reference is valid to read.
    unsafe { std::ptr::read_volatile(cell) }
}

/// Marks an instruction that the compiler never puts in this place.
#[inline(always)]
pub(super) fn misplaced() -> ! {
    if cfg!(debug_assertions) {
        unreachable!("an operand instruction is out of place");
    }
    // SAFETY: the generator emits each operand right after the instruction that takes it.
    unsafe { std::hint::unreachable_unchecked() }
}
