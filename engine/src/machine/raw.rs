//! Addresses of instructions, and access without bounds checks, which would cost the run loop a
//! quarter of its speed.
//!
//! Builds with debug assertions, the tests among them, check every access again.

use std::ptr::NonNull;
use std::sync::LazyLock;

use super::control::choice::Redo;
use crate::compile::instruction::{FRAME_HEADER, Lifetime};
use crate::compile::{Entry, Instruction, Layout, Site};
use crate::term::{Cell, Functor, Heap, Tag, Word, known};

#[inline(always)]
pub(super) unsafe fn cell(bits: u64) -> Cell {
    Word::from_bits(bits).cell()
}

/// The place of an instruction.
///
/// Whoever makes or moves one must see that it stays within code that is alive for as long as it is
/// used. The program keeps replaced code until no frame or choice point has an address in it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Address(NonNull<Site>);

impl Address {
    #[inline(always)]
    pub(super) unsafe fn of_entry(Entry(address): Entry) -> Address {
        Address::of_exposed(address.get())
    }

    #[inline(always)]
    pub(super) unsafe fn of_exposed(address: usize) -> Address {
        debug_assert!(address != 0 && address.is_multiple_of(align_of::<Site>()));
        Address(NonNull::new_unchecked(std::ptr::with_exposed_provenance_mut(address)))
    }

    #[inline(always)]
    pub(super) fn expose(self) -> usize {
        self.0.as_ptr().expose_provenance()
    }

    #[inline(always)]
    pub(super) fn of_redo(redo: &'static Redo) -> Address {
        Address(NonNull::from(redo).cast())
    }

    #[inline(always)]
    pub(super) fn instruction<'a>(self) -> &'a Instruction {
        &self.site().instruction
    }

    #[inline(always)]
    pub(super) fn site<'a>(self) -> &'a Site {
        // SAFETY: the code is alive and the address within it, as the type's invariant says.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    pub(super) unsafe fn offset(self, count: i32) -> Address {
        Address(self.0.offset(count as isize))
    }

    #[inline(always)]
    pub(super) unsafe fn after(self, count: usize) -> Address {
        Address(self.0.add(count))
    }

    #[inline(always)]
    pub(super) unsafe fn next(self) -> Address {
        self.after(1)
    }

    /// Where the `Jump` here leads.
    #[inline(always)]
    pub(super) unsafe fn jump(self) -> Address {
        match *self.instruction() {
            Instruction::Jump { target } => self.offset(target),
            _ => misplaced(),
        }
    }

    #[inline(always)]
    pub(super) fn opcode(self) -> usize {
        // SAFETY: the first byte of a `repr(u8)` enum is its discriminant.
        unsafe { self.0.cast::<u8>().read().into() }
    }

    #[inline(always)]
    pub(super) fn as_redo(self) -> Option<&'static Redo> {
        // SAFETY: `Instruction::Redo` occurs only as the first field of a static `repr(C)` `Redo`,
        // and `of_redo` made the address from the whole of it.
        matches!(self.instruction(), Instruction::Redo).then(|| unsafe { self.0.cast().as_ref() })
    }

    #[inline(always)]
    pub(super) unsafe fn to_cell(self) -> Cell {
        cell(self.expose() as u64)
    }

    /// The cell must be a frame's continuation.
    #[inline(always)]
    pub(super) unsafe fn from_cell(cell: Cell) -> Address {
        Address::of_exposed(cell.bits() as usize)
    }

    /// For comparing with a word that may be an address.
    pub(super) fn bits(self) -> u64 {
        self.0.as_ptr().addr() as u64
    }

    /// The clause that a choice point with this alternative would run.
    pub(super) unsafe fn clause<'a>(self) -> &'a Layout {
        match *self.instruction() {
            Instruction::Retry { target } | Instruction::Trust { target } => {
                self.offset(target).layout().0
            }
            _ => self.layout().0,
        }
    }

    /// The clause that this address is in, which it must be, and the position in it.
    pub(super) unsafe fn layout<'a>(self) -> (&'a Layout, u32) {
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
fn service_code(instruction: Instruction, live: usize) -> [Site; 2] {
    let lifetime = |index| Lifetime {
        slot: -((FRAME_HEADER + 1 + index) as i16),
        is_level: false,
        from: 0,
        until: 1,
    };
    let layout = Layout {
        module: known::SYSTEM,
        functor: Functor::new(known::TRUE, 0),
        origin: Default::default(),
        length: 1,
        framed: std::iter::once(0..1).collect(),
        frame_size: (FRAME_HEADER + live) as u16,
        lifetimes: (0..live).map(lifetime).collect(),
        shallow: Box::default(),
    };
    [instruction, Instruction::End { layout: Box::new(layout) }].map(Site::new)
}

pub(super) fn stop() -> Address {
    static CODE: LazyLock<[Site; 2]> = LazyLock::new(|| service_code(Instruction::Stop, 0));
    Address(NonNull::from(&*CODE).cast())
}

pub(super) fn resume() -> Address {
    static CODE: LazyLock<[Site; 2]> = LazyLock::new(|| service_code(Instruction::Resume, 1));
    Address(NonNull::from(&*CODE).cast())
}

#[inline(always)]
pub(super) fn backtrack() -> Address {
    static BACKTRACK: Site = Site::new(Instruction::Backtrack);
    Address(NonNull::from(&BACKTRACK))
}

/// Each index must be within the slice. In the run loop they come from compiled slots, from cells on a
/// well-formed heap, or from a check of the capacity just before.
pub(super) trait Unchecked<T> {
    unsafe fn at(&self, index: usize) -> &T;
    unsafe fn at_mut(&mut self, index: usize) -> &mut T;
    /// The items below `index`.
    unsafe fn below(&mut self, index: usize) -> &mut [T];
    /// Counts from the end, where -1 is the last item.
    unsafe fn back(&mut self, offset: isize) -> &mut T;
}

impl<T> Unchecked<T> for [T] {
    #[inline(always)]
    unsafe fn at(&self, index: usize) -> &T {
        debug_assert!(index < self.len());
        self.get_unchecked(index)
    }

    #[inline(always)]
    unsafe fn at_mut(&mut self, index: usize) -> &mut T {
        debug_assert!(index < self.len());
        self.get_unchecked_mut(index)
    }

    #[inline(always)]
    unsafe fn below(&mut self, index: usize) -> &mut [T] {
        debug_assert!(index <= self.len());
        self.get_unchecked_mut(..index)
    }

    #[inline(always)]
    unsafe fn back(&mut self, offset: isize) -> &mut T {
        debug_assert!(offset < 0 && offset.unsigned_abs() <= self.len());
        &mut *self.as_mut_ptr_range().end.offset(offset)
    }
}

/// As [`Unchecked`], for the heap.
pub(super) trait Cells {
    /// The cell `index` places after the one that `pointer` points to. Knowing its `tag` saves
    /// shifting that out.
    unsafe fn behind(&self, pointer: Cell, tag: Tag, index: usize) -> Cell;
}

impl Cells for Heap {
    #[inline(always)]
    unsafe fn behind(&self, pointer: Cell, tag: Tag, index: usize) -> Cell {
        debug_assert!(pointer.is(tag) && pointer.address() + index < self.len());
        let bytes =
            (pointer.bits() as usize + size_of::<Cell>() * index).wrapping_sub(tag as usize);
        self.cells().as_ptr().byte_add(bytes).read()
    }
}

/// As [`Unchecked`], for the end of a vector.
pub(super) trait Growing<T> {
    /// For pushing, which needs capacity that is known to be there.
    fn end(&mut self) -> End<'_, T>;
    unsafe fn put<const N: usize>(&mut self, items: [T; N]);
    /// Truncates to a length that is known not to be greater.
    unsafe fn shorten(&mut self, length: usize);
}

/// Keeps a vector's buffer and length at hand, and sets the length when it is dropped.
pub(super) struct End<'a, T> {
    buffer: *mut T,
    length: usize,
    vector: &'a mut Vec<T>,
}

impl<T> End<'_, T> {
    #[inline(always)]
    pub unsafe fn put(&mut self, item: T) {
        debug_assert!(self.length < self.vector.capacity());
        self.buffer.add(self.length).write(item);
        self.length += 1;
    }
}

impl<T> Drop for End<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: `put` wrote each item that it counted.
        unsafe { self.vector.set_len(self.length) }
    }
}

impl<T: Copy> Growing<T> for Vec<T> {
    #[inline(always)]
    fn end(&mut self) -> End<'_, T> {
        End { buffer: self.as_mut_ptr(), length: self.len(), vector: self }
    }

    #[inline(always)]
    unsafe fn put<const N: usize>(&mut self, items: [T; N]) {
        let mut end = self.end();
        (0..N).for_each(|index| end.put(items[index]));
    }

    #[inline(always)]
    unsafe fn shorten(&mut self, length: usize) {
        debug_assert!(length <= self.len());
        self.set_len(length)
    }
}

/// Reads a cell in a way that keeps the optimiser from turning a short loop into a call of
/// `memcpy` or into vector loads, which stall on the single cells just stored.
#[inline(always)]
pub(super) fn read_singly(cell: &Cell) -> Cell {
    // SAFETY: a reference is valid to read.
    unsafe { std::ptr::read_volatile(cell) }
}

/// Visits the indexes from below `end` down to `start`. There are usually one or two, so this keeps
/// the optimiser from unrolling the loop.
#[inline(always)]
pub(super) fn count_down(mut end: usize, start: usize, mut visit: impl FnMut(usize)) {
    // SAFETY: a reference is valid to read.
    while end > unsafe { std::ptr::read_volatile(&start) } {
        end -= 1;
        visit(end);
    }
}

/// Tells the optimiser that a branch is seldom taken.
#[cold]
#[inline(always)]
pub(super) fn unlikely() {}

/// Marks an instruction that the compiler never puts in this place.
#[inline(always)]
pub(super) unsafe fn misplaced() -> ! {
    if cfg!(debug_assertions) {
        unreachable!("an operand instruction is out of place");
    }
    // SAFETY: the generator emits each operand right after the instruction that takes it.
    unsafe { std::hint::unreachable_unchecked() }
}
