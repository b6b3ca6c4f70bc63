//! Matching and building compound terms from the parts that follow an instruction.
//! The caller of a writing function has made room on the heap.

use super::Machine;
use super::raw::{self, Address, Unchecked};
use crate::compile::Instruction;
use crate::term::{Cell, Tag};

impl Machine {
    /// `start` is the first cell of the term being built.
    #[inline(always)]
    fn write_part(&mut self, part: Address, start: usize) {
        let cell = match *part.instruction() {
            Instruction::PartValue { from } => self.get(from),
            Instruction::PartFirst { to } => {
                let variable = Cell::variable(self.heap.len());
                self.set(to, variable);
                variable
            }
            Instruction::PartConstant { value } => value,
            Instruction::PartPointer { value } => value.shifted(start),
            _ => raw::misplaced(),
        };
        self.heap.cells.put(cell);
    }

    #[inline(always)]
    fn match_part(&mut self, part: Address, cell: Cell) -> Option<Address> {
        match *part.instruction() {
            Instruction::PartFirst { to } => self.set(to, cell),
            Instruction::PartValue { from } => self.unify(self.get(from), cell).then_some(())?,
            Instruction::PartConstant { value } => self.unify_constant(cell, value).then_some(())?,
            _ => raw::misplaced(),
        }
        Some(part.next())
    }

    /// Gives the address after the parts, of which there is at least one.
    #[inline(always)]
    pub(super) fn write_parts(&mut self, mut part: Address, count: usize, start: usize) -> Address {
        let end = part.offset(count as i32);
        loop {
            self.write_part(part, start);
            part = part.next();
            if part == end {
                return end;
            }
        }
    }

    /// Unifies the parts with the cells from `argument` on.
    #[inline(always)]
    pub(super) fn match_parts(
        &mut self,
        mut part: Address,
        count: usize,
        mut argument: usize,
    ) -> Option<Address> {
        let end = part.offset(count as i32);
        loop {
            part = self.match_part(part, *self.heap.cells.at(argument))?;
            argument += 1;
            if part == end {
                return Some(end);
            }
        }
    }

    /// Matches elements for as long as the resolved `list` has them, and builds the rest at once.
    #[inline(always)]
    pub(super) fn get_list(
        &mut self,
        mut part: Address,
        mut list: Cell,
        mut count: usize,
    ) -> Option<Address> {
        while list.is(Tag::List) {
            part = self.match_part(part, *self.heap.cells.at(list.address()))?;
            let tail = *self.heap.cells.at(list.address() + 1);
            count -= 1;
            if count == 0 {
                return self.match_part(part, tail);
            }
            list = self.follow_bindings(tail);
        }
        if !list.is_var() {
            return None;
        }
        let start = self.allocate(2 * count);
        self.bind(list, Cell::pointer(Tag::List, start));
        for pair in 1..count {
            self.write_part(part, start);
            self.heap.cells.put(Cell::pointer(Tag::List, start + 2 * pair));
            part = part.next();
        }
        Some(self.write_parts(part, 2, start))
    }
}
