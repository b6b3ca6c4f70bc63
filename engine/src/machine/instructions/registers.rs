//! The registers and the current frame, as instructions name them.

use super::dispatch::{Attempt, Path};
use crate::compile::Slot;
use crate::compile::instruction::{FRAME_HEADER, Loads, Moves, each_counted};
use crate::machine::Machine;
use crate::machine::raw::{self, Address, Cells, Unchecked};
use crate::term::{Cell, Tag};

impl Machine {
    #[inline(always)]
    pub(in crate::machine) unsafe fn load_registers(&mut self, cells: &[Cell]) {
        for (register, cell) in self.registers.iter_mut().zip(cells) {
            *register = raw::read_singly(cell);
        }
    }

    #[inline(always)]
    pub(in crate::machine) unsafe fn get(&self, register: Slot) -> Cell {
        *self.registers.at(register as u16 as usize)
    }

    #[inline(always)]
    pub(in crate::machine) unsafe fn set(&mut self, register: Slot, value: Cell) {
        *self.registers.at_mut(register as u16 as usize) = value;
    }

    #[inline(always)]
    pub(in crate::machine) unsafe fn value(&self, register: Slot) -> Cell {
        self.follow_bindings(self.get(register))
    }

    /// The small integer that a register holds or leads to.
    #[inline(always)]
    pub(in crate::machine) unsafe fn small(&self, register: Slot) -> Option<Cell> {
        self.as_small(self.get(register))
    }

    #[inline(always)]
    pub(in crate::machine) unsafe fn as_small(&self, term: Cell) -> Option<Cell> {
        if term.is(Tag::Integer) {
            return Some(term);
        } else if !term.is_var() {
            return None;
        }
        let term = *self.heap.cells().at(term.address());
        if term.is(Tag::Integer) {
            return Some(term);
        }
        raw::unlikely();
        Some(self.follow_bindings(term)).filter(|term| term.is(Tag::Integer))
    }

    /// A register, or a place in the frame.
    #[inline(always)]
    pub(in crate::machine) unsafe fn anywhere(&mut self, slot: Slot) -> &mut Cell {
        match usize::try_from(slot) {
            Ok(register) => self.registers.at_mut(register),
            Err(_) => self.stack.at_mut(self.frame.wrapping_add_signed(slot.into())),
        }
    }

    #[inline(always)]
    pub(in crate::machine) unsafe fn copy_slots<const N: usize>(&mut self, moves: &Moves<N>) {
        moves.each(|to, from| {
            *self.registers.at_mut(to as u8 as usize) = *self.registers.at(from as u8 as usize);
        });
    }

    /// A variable in a frame is mostly one that a call has bound since. Taking its value here spares
    /// every later use, and every term built from it, the link.
    #[inline(always)]
    pub(in crate::machine) unsafe fn load_slots<const N: usize>(&mut self, moves: &Moves<N>) {
        let (frame, heap) = (self.stack.below(self.frame), &self.heap);
        moves.each(|to, from| {
            let mut term = *frame.back(from.into());
            if term.is(Tag::Variable) {
                term = heap.behind(term, Tag::Variable, 0);
            }
            *self.registers.at_mut(to as u8 as usize) = term;
        });
    }

    #[inline(always)]
    pub(in crate::machine) unsafe fn store_slots<const N: usize>(&mut self, moves: &Moves<N>) {
        let frame = self.stack.below(self.frame);
        moves.each(|to, from| *frame.back(to.into()) = *self.registers.at(from as u8 as usize));
    }

    /// Loads the arguments of a call, making its moves with `make`.
    #[inline(always)]
    pub(in crate::machine) unsafe fn load_call<P: Path>(
        &mut self,
        path: P,
        loads: &Loads,
        make: impl Fn(&mut Machine, &Moves<4>),
    ) -> Attempt<(), P> {
        if loads.fresh.1 == 0 {
            make(self, &loads.moves);
            return Ok(());
        }
        self.allocate(path, 1)?;
        make(self, &loads.moves);
        let variable = self.new_variable();
        *self.stack.below(self.frame).back(loads.fresh.1.into()) = variable;
        self.set(loads.fresh.0.into(), variable);
        Ok(())
    }

    /// Makes a frame that returns to the continuation.
    #[inline(always)]
    pub(in crate::machine) unsafe fn push_frame<P: Path>(
        &mut self,
        path: P,
        size: usize,
    ) -> Attempt<(), P> {
        let (below, frame) = (self.frame, self.stack_top() + size);
        if frame > self.stack.len() {
            path.bail_out()?;
            self.grow_stack(frame);
        }
        self.frame = frame;
        let cells = self.stack.below(frame);
        *cells.back(-1) = raw::cell(below as u64);
        *cells.back(-2) = self.continuation.to_cell();
        Ok(())
    }

    /// Stores the cut level if `level`, and then `count` of the `saved` registers.
    #[inline(always)]
    pub(in crate::machine) unsafe fn fill_frame(
        &mut self,
        level: bool,
        count: u8,
        saved: &[u8; 11],
    ) {
        let mut top = self.frame - FRAME_HEADER;
        if level {
            top -= 1;
            *self.stack.at_mut(top) = Cell::count(self.cut_level);
        }
        let frame = self.stack.below(top);
        each_counted(count, saved, |index, &register| {
            *frame.back(-1 - index as isize) = *self.registers.at(register.into());
        });
    }

    /// The frame below `frame`, and the place in that one's clause to which `frame` returns.
    #[inline(always)]
    pub(in crate::machine) unsafe fn caller(&self, frame: usize) -> (usize, Address) {
        (self.stack.at(frame - 1).bits() as usize, Address::from_cell(*self.stack.at(frame - 2)))
    }

    #[inline(always)]
    pub(in crate::machine) unsafe fn pop_frame(&mut self) {
        (self.frame, self.continuation) = self.caller(self.frame);
    }
}
