//! Binding, trailing and unification.
//!
//! Of two variables the younger is bound to the older, except that a plain variable is always
//! bound to an attributed one. Binding an attributed variable queues its goals; they run before
//! the next call, cut, test or builtin.

use std::cmp::Ordering;

use super::Machine;
use super::instructions::dispatch::{Attempt, Gear, Thorough};
use super::raw::{self, Cells, Growing, Unchecked};
use crate::term::pace::{self, Pace, Paced};
use crate::term::walk::{self, Revisits};
use crate::term::{Cell, Functor, Tag, Terms, order};

impl Machine {
    #[inline(always)]
    pub(super) fn follow_bindings(&self, mut cell: Cell) -> Cell {
        while cell.is_var() {
            let next = *self.heap.cells.at(cell.address());
            if next == cell {
                break;
            }
            cell = next;
        }
        cell
    }

    /// Binds a resolved, unbound variable.
    #[inline(always)]
    fn bind<G: Gear>(&mut self, gear: G, variable: Cell, value: Cell) -> Attempt<(), G> {
        if !variable.is(Tag::Variable) {
            gear.detour()?;
            self.wake(variable.address(), value);
        }
        self.bind_quietly(gear, variable, value)
    }

    /// Wakes nothing.
    #[inline(always)]
    pub(super) fn bind_quietly<G: Gear>(
        &mut self,
        gear: G,
        variable: Cell,
        value: Cell,
    ) -> Attempt<(), G> {
        let address = variable.address();
        if address < self.heap_boundary {
            if self.trail.len() == self.trail.capacity() {
                gear.detour()?;
                self.trail.reserve(1);
            }
            self.trail.put([(address, variable)]);
        }
        *self.heap.cells.at_mut(address) = value;
        Ok(())
    }

    /// Follows a link or, at an unbound variable that is about to be bound, wakes its goals and
    /// makes it a plain one.
    #[cold]
    pub(super) fn pass_attributed(&mut self, variable: Cell) -> Cell {
        if self.heap.behind(variable, Tag::Attributed, 0) == variable {
            let Ok(()) = self.bind(Thorough, variable, Cell::variable(variable.address()));
        }
        self.heap.behind(variable, Tag::Attributed, 0)
    }

    #[cold]
    fn wake(&mut self, address: usize, value: Cell) {
        self.woken.extend([self.heap[address + 1], value]);
        self.interrupt();
    }

    /// Overwrites a heap cell until backtracking undoes it, and wakes nothing.
    pub fn assign(&mut self, address: usize, value: Cell) {
        let old = std::mem::replace(&mut self.heap[address], value);
        if address < self.heap_boundary {
            self.trail.push((address, old));
        }
    }

    #[inline(always)]
    pub(super) fn get_constant<G: Gear>(
        &mut self,
        gear: G,
        term: Cell,
        constant: Cell,
    ) -> Attempt<bool, G> {
        let term = self.follow_bindings(term);
        if term.is_var() {
            self.bind(gear, term, constant)?;
            return Ok(true);
        }
        Ok(term == constant)
    }

    /// After a failure, some bindings may remain until the machine backtracks.
    #[inline(always)]
    pub fn unify(&mut self, left: Cell, right: Cell) -> bool {
        let Ok(unified) = self.get_value(Thorough, left, right);
        unified
    }

    #[inline(always)]
    pub(super) fn get_value<G: Gear>(
        &mut self,
        gear: G,
        left: Cell,
        right: Cell,
    ) -> Attempt<bool, G> {
        let (left, right) = (self.follow_bindings(left), self.follow_bindings(right));
        match self.unify_roots(gear, left, right)? {
            Some(unified) => Ok(unified),
            None => gear.detour().map(|()| self.unify_arguments(left, right)),
        }
    }

    /// `None` if both are compound or boxed.
    #[inline(always)]
    fn unify_roots<G: Gear>(
        &mut self,
        gear: G,
        left: Cell,
        right: Cell,
    ) -> Attempt<Option<bool>, G> {
        if !left.is_var() {
            if !right.is_var() {
                let is_plain = left == right || left.is_immediate() || left.tag() != right.tag();
                return Ok(is_plain.then_some(left == right));
            }
            self.bind(gear, right, left)?;
        } else if !right.is_var() {
            self.bind(gear, left, right)?;
        } else if left.tag() != right.tag() {
            gear.detour()?;
            let (plain, attributed) =
                if left.is(Tag::Variable) { (left, right) } else { (right, left) };
            self.bind_quietly(gear, plain, attributed)?;
        } else if left != right {
            self.bind(gear, Cell(left.0.max(right.0)), Cell(left.0.min(right.0)))?;
        }
        Ok(Some(true))
    }

    /// Where the arguments of two terms with one tag start, and their number, if the terms are
    /// compounds with one functor.
    #[inline(always)]
    pub(super) fn argument_pairs(&self, left: Cell, right: Cell) -> Option<(usize, usize, usize)> {
        let (x, y) = (left.address(), right.address());
        if left.is(Tag::List) {
            return Some((x, y, 2));
        }
        let header = *self.heap.cells.at(x);
        (left.is(Tag::Structure) && header == *self.heap.cells.at(y))
            .then(|| (x + 1, y + 1, Functor::from_header(header).arity()))
    }

    /// Most terms are small. A larger one starts again, watching for cycles; the bindings so far stand.
    #[inline(always)]
    fn unify_arguments(&mut self, left: Cell, right: Cell) -> bool {
        // Without optimisation, each level of recursion takes kilobytes of the native stack.
        let mut budget = if cfg!(optimised) { 64 } else { 8 };
        self.unify_small(left, right, &mut budget).unwrap_or_else(|| self.unify_large(left, right))
    }

    /// `None` at a wide term, or once `budget` compound terms have been entered, which also bounds
    /// the recursion.
    fn unify_small(&mut self, mut left: Cell, mut right: Cell, budget: &mut u32) -> Option<bool> {
        'terms: loop {
            *budget = budget.checked_sub(1)?;
            let Some((x, y, count)) = self.argument_pairs(left, right) else {
                return Some(left.is(Tag::Boxed) && order::same_leaf(&self.heap, left, right));
            };
            if count > pace::STRIDE {
                return None;
            }
            for index in 0..count {
                left = self.follow_bindings(*self.heap.cells.at(x + index));
                right = self.follow_bindings(*self.heap.cells.at(y + index));
                let Ok(unified) = self.unify_roots(Thorough, left, right);
                let unified = match unified {
                    Some(unified) => unified,
                    None if index + 1 == count => continue 'terms,
                    None => self.unify_small(left, right, budget)?,
                };
                if !unified {
                    return Some(false);
                }
            }
            return Some(true);
        }
    }

    #[inline(never)]
    fn unify_large(&mut self, mut left: Cell, mut right: Cell) -> bool {
        self.after_builtin();
        let (mut revisits, mut pace) = (Revisits::new(), Pace::default());
        // Where the next two arguments are, and how many remain.
        let (mut x, mut y, mut remaining) = (0, 0, 0);
        self.unify_stack.clear();
        loop {
            match self.argument_pairs(left, right) {
                Some(inner) if !revisits.repeats((left, right)) => {
                    self.unify_stack.extend((remaining > 0).then_some((x, y, remaining)));
                    (x, y, remaining) = inner;
                }
                None if !order::same_leaf(&self.heap, left, right) => return false,
                _ => {}
            }
            loop {
                pace.step();
                if remaining == 0 {
                    let Some(outer) = self.unify_stack.pop() else { return true };
                    (x, y, remaining) = outer;
                }
                left = self.follow_bindings(*self.heap.cells.at(x));
                right = self.follow_bindings(*self.heap.cells.at(y));
                (x, y, remaining) = (x + 1, y + 1, remaining - 1);
                match self.unify_roots(Thorough, left, right) {
                    Ok(Some(true)) => {}
                    Ok(Some(false)) => return false,
                    Ok(None) => break,
                }
            }
        }
    }

    /// Runs `attempt`, and then undoes all its bindings.
    pub fn tentatively<T>(&mut self, attempt: impl FnOnce(&mut Machine, usize) -> T) -> T {
        let (boundary, mark, woken) = (self.heap_boundary, self.trail.len(), self.woken.len());
        self.heap_boundary = usize::MAX;
        let result = attempt(self, mark);
        self.undo(mark);
        self.heap_boundary = boundary;
        self.woken.truncate(woken);
        result
    }

    /// The variables bound since `mark` within [`Machine::tentatively`], with their values.
    pub fn bindings_since(&self, mark: usize) -> Vec<(Cell, Cell)> {
        self.trail[mark..]
            .iter()
            .paced()
            .map(|&(address, variable)| (variable, self.heap[address]))
            .collect()
    }

    pub fn unify_with_occurs_check(&mut self, left: Cell, right: Cell) -> bool {
        let is_sound = self.tentatively(|machine, mark| {
            machine.unify(left, right) && {
                let bound = machine.bindings_since(mark);
                let all = machine.heap.list(bound.iter().map(|binding| binding.1));
                // A cycle that was there before is no fault of this unification.
                !walk::is_cyclic(&machine.heap, all)
                    || !bound.iter().any(|&(variable, _)| machine.is_on_cycle(variable))
            }
        });
        is_sound && self.unify(left, right)
    }

    /// Whether the value of a bound variable leads back to that variable.
    fn is_on_cycle(&mut self, variable: Cell) -> bool {
        let value = std::mem::replace(&mut self.heap[variable.address()], variable);
        let found = walk::contains(&self.heap, value, |term| term == variable);
        self.heap[variable.address()] = value;
        found
    }

    #[inline(always)]
    pub(super) fn undo(&mut self, mark: usize) {
        let (trail, heap) = (&self.trail[..], &mut self.heap[..]);
        raw::count_down(trail.len(), mark, |index| {
            let (address, old) = *trail.at(index);
            *heap.at_mut(address) = old;
        });
        self.trail.shorten(mark);
    }

    /// The standard order.
    #[inline]
    pub fn compare(&self, left: Cell, right: Cell) -> Ordering {
        order::compare(&self.heap, &self.atoms, self.syntax.iso, left, right)
    }

    /// For the run loop, where a comparison of large terms must count as a builtin does.
    #[inline(always)]
    pub(super) fn order<G: Gear>(
        &mut self,
        gear: G,
        left: Cell,
        right: Cell,
    ) -> Attempt<Ordering, G> {
        if left.is(Tag::Integer) && right.is(Tag::Integer) {
            return Ok(left.int_value().cmp(&right.int_value()));
        }
        gear.detour()?;
        if left.is_compound() {
            self.after_builtin();
        }
        Ok(self.compare(left, right))
    }

    #[inline(always)]
    pub(super) fn identical<G: Gear>(
        &mut self,
        gear: G,
        left: Cell,
        right: Cell,
    ) -> Attempt<bool, G> {
        if left == right || left.tag() != right.tag() || left.is_immediate() || left.is_var() {
            return Ok(left == right);
        }
        gear.detour()?;
        self.after_builtin();
        Ok(order::identical(&self.heap, left, right))
    }

    /// The attributes of a term, which are `[]` unless it is an attributed variable.
    pub fn attributes(&self, term: Cell) -> Cell {
        let term = self.heap.resolve(term);
        if term.is(Tag::Attributed) {
            self.heap.resolve(self.heap[term.address() + 1])
        } else {
            Cell::NIL
        }
    }

    /// Replaces the attributes of a resolved, unbound variable. `[]` makes it a plain one.
    pub fn set_attributes(&mut self, variable: Cell, attributes: Cell) {
        if attributes == Cell::NIL {
            let plain = self.heap.variable();
            self.assign(variable.address(), plain);
        } else if variable.is(Tag::Attributed) {
            self.assign(variable.address() + 1, attributes);
        } else {
            let attributed = Cell::pointer(Tag::Attributed, self.heap.len());
            self.heap.cells.extend([attributed, attributes]);
            self.assign(variable.address(), attributed);
        }
    }
}
