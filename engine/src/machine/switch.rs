//! The instructions that choose a clause: switches, looks inside arguments, and retries.

use super::Machine;
use super::raw::{self, Address, Unchecked};
use crate::compile::Instruction;
use crate::compile::instruction::{LINEAR_CASES, Position, case_hash};
use crate::term::{Cell, Functor, Tag};

#[derive(Clone, Copy, PartialEq)]
pub enum Likeness {
    /// They cannot unify.
    Clashing,
    Identical,
    Unknown,
}

impl Machine {
    #[inline(always)]
    pub(super) fn retry(&mut self, at: Address, target: i32) -> Address {
        self.cut_level = self.choices.len() - 1;
        self.choices.at_mut(self.cut_level).alternative = at.next();
        at.offset(target)
    }

    #[inline(always)]
    pub(super) fn trust(&mut self, at: Address, target: i32) -> Address {
        self.pop_choice();
        self.cut_level = self.choices.len();
        at.offset(target)
    }

    #[inline(always)]
    pub(super) fn switch(&mut self, at: Address) -> Address {
        let Instruction::Switch { cases, from, variable, list, default } = *at.instruction() else {
            raw::misplaced()
        };
        let term = self.follow_bindings(*self.stack.at(from as usize));
        *self.stack.at_mut(from as usize) = term;
        if term.is(Tag::List) {
            return at.offset(list);
        }
        if term.is_var() {
            return at.offset(variable);
        }
        let wanted = if term.is_immediate() { term } else { *self.heap.cells.at(term.address()) };
        let case = |index: usize| match *at.offset(index as i32 + 1).instruction() {
            Instruction::Case { target, key } => (key, target),
            _ => raw::misplaced(),
        };
        if cases <= LINEAR_CASES {
            let found = (0..cases as usize).map(case).find(|&(key, _)| key == wanted);
            return at.offset(found.map_or(default, |(_, target)| target));
        }
        let mut index = case_hash(wanted, cases);
        loop {
            match case(index) {
                (key, target) if key == wanted => return at.offset(target),
                (_, 0) => return at.offset(default),
                _ => index = (index + 1) & ((1 << cases) - 1),
            }
        }
    }

    /// How two resolved terms compare, as far as a short look without binding can tell.
    #[inline(always)]
    pub fn likeness(&self, left: Cell, right: Cell) -> Likeness {
        if left.is_var() || right.is_var() {
            Likeness::Unknown
        } else if left == right {
            Likeness::Identical
        } else if left.is_immediate() || left.tag() != right.tag() {
            Likeness::Clashing
        } else {
            self.likeness_inside(left, right, 2)
        }
    }

    /// Looks at a few arguments, to a small `depth`, and along a few last arguments.
    fn likeness_inside(&self, mut left: Cell, mut right: Cell, depth: u32) -> Likeness {
        const WIDTH: usize = 8;
        let mut found = Likeness::Identical;
        'terms: for _ in 0..WIDTH {
            let Some((x, y, count)) = self.argument_pairs(left, right) else {
                return if left.is(Tag::Boxed) { Likeness::Unknown } else { Likeness::Clashing };
            };
            for index in 0..count {
                (left, right) = (*self.heap.cells.at(x + index), *self.heap.cells.at(y + index));
                if left == right {
                    continue;
                }
                (left, right) = (self.follow_bindings(left), self.follow_bindings(right));
                if left == right {
                    continue;
                } else if left.is_var() || right.is_var() {
                    found = Likeness::Unknown;
                } else if left.is_immediate() || left.tag() != right.tag() {
                    return Likeness::Clashing;
                } else if index + 1 == count {
                    continue 'terms;
                } else if depth == 0 || index >= WIDTH {
                    return Likeness::Unknown;
                } else {
                    match self.likeness_inside(left, right, depth - 1) {
                        Likeness::Identical => {}
                        other => return other,
                    }
                }
            }
            return found;
        }
        Likeness::Unknown
    }

    /// The resolved term at a position of the call, or some variable if it has no such position.
    #[inline(always)]
    pub(super) fn inspect(&self, Position { argument, inside }: Position) -> Cell {
        let term = self.follow_bindings(*self.stack.at(argument as usize));
        let (at, inside) = (term.address(), inside as usize);
        let address = match term.tag() {
            _ if inside == 0 => return term,
            Tag::List if inside <= 2 => at + inside - 1,
            Tag::Structure if inside <= Functor::from_header(*self.heap.cells.at(at)).arity() => {
                at + inside
            }
            _ => return Cell::variable(0),
        };
        self.follow_bindings(*self.heap.cells.at(address))
    }
}

#[inline(always)]
pub(super) fn follow(jump: Address) -> Address {
    match *jump.instruction() {
        Instruction::Jump { target } => jump.offset(target),
        _ => raw::misplaced(),
    }
}
