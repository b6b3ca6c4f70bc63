//! The instructions that choose a clause: switches, and looks inside arguments.

use super::dispatch::{Attempt, Path};
use super::lookahead::Match;
use crate::compile::instruction::{Classes, LINEAR_CASES, Orders, Position, case_hash};
use crate::compile::{Instruction, Slot};
use crate::machine::Machine;
use crate::machine::raw::{self, Address, Cells, Unchecked};
use crate::term::{Cell, Functor, Tag, Terms, Word};

impl Machine {
    /// [`Terms::key`](crate::term::Terms::key) of a resolved, bound term.
    #[inline(always)]
    pub(in crate::machine) unsafe fn key(&self, term: Cell) -> Word {
        match term {
            _ if term.is(Tag::List) => Functor::LIST.header(),
            _ if term.is_immediate() => term.word(),
            _ => self.heap.cells().at(term.address()).word(),
        }
    }

    #[inline(always)]
    pub fn is_of(&self, classes: Classes, term: Cell) -> bool {
        let class = match term.tag() {
            Tag::Boxed => Classes::boxed(self.heap.words()[term.address()].box_kind()),
            tag => Classes::tag(tag),
        };
        classes.0 & class != 0
    }

    #[inline(always)]
    pub(in crate::machine) unsafe fn alike<P: Path>(
        &self,
        path: P,
        at: Address,
        left: &Position,
        right: &Position,
    ) -> Attempt<Address, P> {
        let bound = |position| {
            self.inspect(position)
                .map(|term| self.follow_bindings(term))
                .filter(|term| !term.is_var())
        };
        let Some(left) = bound(left) else { return Ok(at.offset(4).jump()) };
        let Some(right) = bound(right) else { return Ok(at.offset(4).jump()) };
        Ok(match self.look(path, left, right)? {
            Match::Clashing => at.offset(1).jump(),
            Match::Identical => at.offset(2).jump(),
            Match::Unknown => at.offset(4).jump(),
        })
    }

    #[inline(always)]
    pub(in crate::machine) unsafe fn switch(&mut self, at: Address) -> Address {
        let Instruction::Switch { cases, from, variable, list, default } = at.instruction() else {
            raw::misplaced()
        };
        self.switch_by(at, *from, [variable, list], |wanted| {
            for index in (0..LINEAR_CASES).take_while(|index| index != cases) {
                let (key, target) = case(at, index.into());
                if key == wanted {
                    return target;
                }
            }
            *default
        })
    }

    #[inline(always)]
    pub(in crate::machine) unsafe fn hash_switch(&mut self, at: Address) -> Address {
        let Instruction::HashSwitch { bits, from, variable, list, default } = at.instruction()
        else {
            raw::misplaced()
        };
        self.switch_by(at, *from, [variable, list], |wanted| {
            let mut index = case_hash(wanted, *bits);
            loop {
                match case(at, index) {
                    (key, target) if key == wanted => return target,
                    (_, 0) => return *default,
                    _ => index = (index + 1) & ((1 << bits) - 1),
                }
            }
        })
    }

    /// `find` gives the target for a key.
    #[inline(always)]
    unsafe fn switch_by(
        &mut self,
        at: Address,
        from: Slot,
        [variable, list]: [&i32; 2],
        find: impl FnOnce(Word) -> i32,
    ) -> Address {
        let mut term = self.get(from);
        if term.is_var() {
            term = self.follow_bindings(term);
            if term.is_var() {
                return at.offset(*variable);
            }
            self.set(from, term);
        }
        at.offset(if term.is(Tag::List) { *list } else { find(self.key(term)) })
    }

    #[inline(always)]
    pub(in crate::machine) unsafe fn try_split_list(&mut self, at: Address) -> Address {
        let Instruction::SplitList { from, head, tail, target } = at.instruction() else {
            raw::misplaced()
        };
        let mut term = self.get(*from);
        if !term.is(Tag::List) {
            term = self.follow_bindings(term);
            if !term.is(Tag::List) {
                return at.next();
            }
        }
        self.split_list(term, *head, *tail);
        at.offset(*target)
    }

    /// Goes on from a look ahead at `at`, which found that the unification `clashes`, or that it is
    /// `sure` to be a condition that succeeds.
    #[inline(always)]
    pub(in crate::machine) unsafe fn foresee(
        &mut self,
        at: Address,
        clashes: bool,
        sure: bool,
    ) -> Address {
        let Instruction::TryElse { level, target, .. } = *at.next().instruction() else {
            raw::misplaced()
        };
        if clashes {
            // The next arm opens by dropping the choice point.
            at.offset(2 + target)
        } else if sure {
            *self.anywhere(level) = Cell::count(self.choices.len());
            at.offset(2)
        } else {
            at.next()
        }
    }

    /// The term at a position of the call, if it has that position.
    #[inline(always)]
    pub(in crate::machine) unsafe fn inspect(&self, position: &Position) -> Option<Cell> {
        let (mut term, inside) = (self.get(position.argument.into()), usize::from(position.inside));
        if inside == 0 {
            return Some(term);
        }
        if !term.is(Tag::List) {
            term = self.follow_bindings(term);
            if term.is(Tag::Structure) {
                let arity = Functor::from_header(self.heap.behind(term, Tag::Structure, 0)).arity();
                return (inside <= arity).then(|| self.heap.behind(term, Tag::Structure, inside));
            } else if !term.is(Tag::List) {
                return None;
            }
        }
        (inside <= 2).then(|| self.heap.behind(term, Tag::List, inside - 1))
    }

    #[inline(always)]
    pub(in crate::machine) unsafe fn small_at(&self, position: &Position) -> Option<Cell> {
        self.as_small(self.inspect(position)?)
    }
}

/// The key and the target of a case of the switch at `at`.
#[inline(always)]
unsafe fn case(at: Address, index: usize) -> (Word, i32) {
    match *at.next().after(index).instruction() {
        Instruction::Case { target, key } => (key, target),
        _ => raw::misplaced(),
    }
}

/// Where the `Guard` at `at` leads, given those of its operands that are small integers.
#[inline(always)]
pub(in crate::machine) unsafe fn guard(
    at: Address,
    left: Option<Cell>,
    right: impl FnOnce() -> Option<Cell>,
) -> Address {
    if let Some(left) = left
        && let Some(right) = right()
    {
        return at.next().after(Orders::outcome(left.word(), right.word())).jump();
    }
    raw::unlikely();
    at.offset(4).jump()
}
