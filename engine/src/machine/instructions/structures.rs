//! The instructions that match and build compound terms.

use super::dispatch::{Attempt, Path, Slow};
use crate::compile::instruction::{Registers, START, Subterm};
use crate::compile::{Instruction, Slot};
use crate::machine::Machine;
use crate::machine::raw::{self, Address, Cells, Growing, Unchecked};
use crate::term::{Cell, Functor, Tag, Word};

/// What a term is to an instruction that wants some tag.
enum Found {
    Wanted(Cell),
    /// A plain variable, which the instruction must now bind.
    Variable(Cell),
    Other,
}

impl Machine {
    #[inline(always)]
    unsafe fn seek<P: Path>(&mut self, path: P, mut term: Cell, wanted: Tag) -> Attempt<Found, P> {
        loop {
            if term.is(wanted) {
                return Ok(Found::Wanted(term));
            } else if term.is(Tag::Variable) {
                let next = self.heap.behind(term, Tag::Variable, 0);
                if next == term {
                    return Ok(Found::Variable(term));
                }
                term = next;
            } else if term.is(Tag::Attributed) {
                path.bail_out()?;
                term = self.pass_attributed(term);
            } else {
                return Ok(Found::Other);
            }
        }
    }

    /// Makes room for `cells` more on the heap, and gives the address of the first.
    #[inline(always)]
    pub(in crate::machine) unsafe fn allocate<P: Path>(
        &mut self,
        path: P,
        cells: usize,
    ) -> Attempt<usize, P> {
        if self.heap.len() + cells > self.heap_alarm {
            path.bail_out()?;
            self.grow_heap(cells);
        }
        Ok(self.heap.len())
    }

    /// Binds a plain variable to a term of at most `cells`, which the caller must write next.
    #[inline(always)]
    unsafe fn bind_new<P: Path>(
        &mut self,
        path: P,
        variable: Cell,
        tag: Tag,
        cells: usize,
    ) -> Attempt<usize, P> {
        let start = self.allocate(path, cells)?;
        self.bind_quietly(path, variable, Cell::pointer(tag, start))?;
        Ok(start)
    }

    /// The heap must have room.
    #[inline(always)]
    pub(in crate::machine) unsafe fn new_variable(&mut self) -> Cell {
        let variable = Cell::variable(self.heap.len());
        self.heap.cells_mut().put([variable]);
        variable
    }

    /// The heap must have room.
    #[inline(always)]
    pub(in crate::machine) unsafe fn new_list(&mut self, head: Slot, tail: Slot) -> Cell {
        let list = Cell::pointer(Tag::List, self.heap.len());
        let pair = [self.get(head), self.get(tail)];
        self.heap.cells_mut().put(pair);
        list
    }

    #[inline(always)]
    pub(in crate::machine) unsafe fn new_structure<P: Path>(
        &mut self,
        path: P,
        header: Word,
        from: &Registers,
    ) -> Attempt<Cell, P> {
        let start = self.allocate(path, 1 + Registers::CAPACITY)?;
        let mut end = self.heap.cells_mut().end();
        end.put(header.cell());
        from.each(|_, from| end.put(*self.registers.at(from as usize)));
        Ok(Cell::pointer(Tag::Structure, start))
    }

    /// Writes `count` parts, at least one, of the term at `start`, and gives the address after them.
    /// The heap must have room.
    #[inline(always)]
    pub(in crate::machine) unsafe fn write_parts(
        &mut self,
        mut part: Address,
        count: usize,
        start: usize,
    ) -> Address {
        self.set(START, Cell::variable(start));
        let (last, mut end) = (part.after(count), self.heap.cells_mut().end());
        loop {
            let Instruction::Subterm { to, from, value, .. } = *part.instruction() else {
                raw::misplaced()
            };
            let cell = raw::cell(
                self.registers.at(from as u16 as usize).bits().wrapping_add(value.bits()),
            );
            *self.registers.at_mut(to as u16 as usize) = cell;
            end.put(cell);
            part = part.next();
            if part == last {
                return last;
            }
        }
    }

    #[inline(always)]
    unsafe fn match_part(&mut self, part: Address, cell: Cell) -> Option<Address> {
        let Instruction::Subterm { kind, to, from, value } = part.instruction() else {
            raw::misplaced()
        };
        let Ok(matched) = match kind {
            Subterm::First => {
                self.set(*to, cell);
                Ok(true)
            }
            Subterm::Value => self.get_value(Slow, self.get(*from), cell),
            Subterm::Constant => self.get_constant(Slow, cell, value.cell()),
        };
        matched.then(|| part.next())
    }

    /// Gives the address after the parts.
    #[inline(always)]
    pub(in crate::machine) unsafe fn get_structure<P: Path>(
        &mut self,
        path: P,
        mut part: Address,
        term: Cell,
        functor: Functor,
    ) -> Attempt<Option<Address>, P> {
        Ok(match self.seek(path, term, Tag::Structure)? {
            Found::Wanted(mut term)
                if self.heap.behind(term, Tag::Structure, 0) == functor.header().cell() =>
            {
                path.bail_out()?;
                let end = part.after(functor.arity());
                loop {
                    term = raw::cell(term.bits() + size_of::<Cell>() as u64);
                    match self.match_part(part, self.heap.behind(term, Tag::Structure, 0)) {
                        Some(next) if next != end => part = next,
                        outcome => break outcome,
                    }
                }
            }
            Found::Variable(variable) => {
                let start = self.bind_new(path, variable, Tag::Structure, functor.arity() + 1)?;
                self.heap.cells_mut().put([functor.header().cell()]);
                Some(self.write_parts(part, functor.arity(), start))
            }
            _ => None,
        })
    }

    #[inline(always)]
    pub(in crate::machine) unsafe fn get_structure_firsts<P: Path>(
        &mut self,
        path: P,
        term: Cell,
        functor: Functor,
        to: &Registers,
    ) -> Attempt<bool, P> {
        match self.seek(path, term, Tag::Structure)? {
            Found::Wanted(term)
                if self.heap.behind(term, Tag::Structure, 0) == functor.header().cell() =>
            {
                let heap = &self.heap;
                to.each(|index, to| {
                    *self.registers.at_mut(to as usize) =
                        heap.behind(term, Tag::Structure, index + 1);
                });
            }
            Found::Variable(variable) => {
                let start =
                    self.bind_new(path, variable, Tag::Structure, 1 + Registers::CAPACITY)?;
                let mut end = self.heap.cells_mut().end();
                end.put(functor.header().cell());
                to.each(|index, to| {
                    let argument = Cell::variable(start + 1 + index);
                    end.put(argument);
                    *self.registers.at_mut(to as usize) = argument;
                });
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Matches elements for as long as the list has them, and builds the rest at once.
    #[inline(always)]
    pub(in crate::machine) unsafe fn get_list(
        &mut self,
        mut part: Address,
        mut list: Cell,
        count: usize,
    ) -> Option<Address> {
        let mut matched = 0;
        let variable = loop {
            match self.seek(Slow, list, Tag::List) {
                Ok(Found::Wanted(pair)) => {
                    part = self.match_part(part, self.heap.behind(pair, Tag::List, 0))?;
                    (list, matched) = (self.heap.behind(pair, Tag::List, 1), matched + 1);
                    if matched == count {
                        return self.match_part(part, list);
                    }
                }
                Ok(Found::Variable(variable)) => break variable,
                Ok(Found::Other) => return None,
            }
        };
        let Ok(first) = self.bind_new(Slow, variable, Tag::List, 2 * (count - matched));
        // Parts count their cells from where the whole list would start.
        let start = first.wrapping_sub(2 * matched);
        for pair in matched + 1..count {
            part = self.write_parts(part, 1, start);
            self.heap.cells_mut().put([Cell::pointer(Tag::List, start.wrapping_add(2 * pair))]);
        }
        Some(self.write_parts(part, 2, start))
    }

    #[inline(always)]
    pub(in crate::machine) unsafe fn split_list(&mut self, list: Cell, head: Slot, tail: Slot) {
        let pair = [0, 1].map(|index| self.heap.behind(list, Tag::List, index));
        self.set(head, pair[0]);
        self.set(tail, pair[1]);
    }

    #[inline(always)]
    pub(in crate::machine) unsafe fn get_list_firsts<P: Path>(
        &mut self,
        path: P,
        term: Cell,
        head: &Slot,
        tail: &Slot,
    ) -> Attempt<bool, P> {
        match self.seek(path, term, Tag::List)? {
            Found::Wanted(list) => self.split_list(list, *head, *tail),
            Found::Variable(variable) => {
                let start = self.bind_new(path, variable, Tag::List, 2)?;
                let pair = [start, start + 1].map(|address| Cell::variable(address));
                self.heap.cells_mut().put(pair);
                self.set(*head, pair[0]);
                self.set(*tail, pair[1]);
            }
            Found::Other => return Ok(false),
        }
        Ok(true)
    }

    /// Unifies with `[Head|New]`, by way of `unify` if the list is there.
    #[inline(always)]
    pub(in crate::machine) unsafe fn get_list_head<P: Path>(
        &mut self,
        path: P,
        term: Cell,
        head: Cell,
        tail: &Slot,
        unify: impl FnOnce(&mut Machine, P, Cell, Cell) -> Attempt<bool, P>,
    ) -> Attempt<bool, P> {
        match self.seek(path, term, Tag::List)? {
            Found::Wanted(list) => {
                if !unify(self, path, self.heap.behind(list, Tag::List, 0), head)? {
                    return Ok(false);
                }
                self.set(*tail, self.heap.behind(list, Tag::List, 1));
            }
            Found::Variable(variable) => {
                let start = self.bind_new(path, variable, Tag::List, 2)?;
                self.heap.cells_mut().put([head, Cell::variable(start + 1)]);
                self.set(*tail, Cell::variable(start + 1));
            }
            Found::Other => return Ok(false),
        }
        Ok(true)
    }

    #[inline(always)]
    pub(in crate::machine) unsafe fn get_list_values<P: Path>(
        &mut self,
        path: P,
        term: Cell,
        head: &Slot,
        tail: &Slot,
    ) -> Attempt<bool, P> {
        Ok(match self.seek(path, term, Tag::List)? {
            Found::Wanted(list) => {
                self.get_value(path, self.get(*head), self.heap.behind(list, Tag::List, 0))?
                    && self.get_value(
                        path,
                        self.get(*tail),
                        self.heap.behind(list, Tag::List, 1),
                    )?
            }
            Found::Variable(variable) => {
                self.bind_new(path, variable, Tag::List, 2)?;
                self.new_list(*head, *tail);
                true
            }
            Found::Other => false,
        })
    }
}
