//! Binding, trailing and unification.
//!
//! Of two variables the younger is bound to the older, except that a plain variable is always
//! bound to an attributed one. Binding an attributed variable queues its goals; they run before
//! the next call, cut, test or builtin.

use std::cmp::Ordering;

use super::Machine;
use super::instructions::dispatch::{Attempt, Path, Slow};
use super::order;
use super::raw::{self, Cells, Growing, Unchecked};
use crate::limits::checkpoint;
use crate::term::heap::grow;
use crate::term::walk::{self, Matches};
use crate::term::{Cell, Functor, Tag, Terms, equality};

impl Machine {
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn follow_bindings(&self, mut cell: Cell) -> Cell {
        while cell.is_var() {
            // SAFETY: a variable points into the heap.
            let next = unsafe { *self.heap.cells().at(cell.address()) };
            if next == cell {
                break;
            }
            cell = next;
        }
        cell
    }

    /// Binds a resolved, unbound variable.
    #[cfg_attr(optimised, inline(always))]
    unsafe fn bind<P: Path>(&mut self, path: P, variable: Cell, value: Cell) -> Attempt<(), P> {
        if !variable.is(Tag::Variable) {
            path.bail_out()?;
            self.wake(variable.address(), value);
        }
        self.bind_quietly(path, variable, value)
    }

    /// Wakes nothing.
    #[cfg_attr(optimised, inline(always))]
    pub(super) unsafe fn bind_quietly<P: Path>(
        &mut self,
        path: P,
        variable: Cell,
        value: Cell,
    ) -> Attempt<(), P> {
        let address = variable.address();
        if address < self.heap_boundary {
            if self.trail.len() == self.trail.capacity() {
                path.bail_out()?;
                grow(&mut self.trail, 1);
            }
            self.trail.put([(address, variable)]);
        }
        *self.heap.cells_mut().at_mut(address) = value;
        Ok(())
    }

    /// Follows a link or, at an unbound variable that is about to be bound, wakes its goals and
    /// makes it a plain one.
    #[cold]
    pub(super) unsafe fn pass_attributed(&mut self, variable: Cell) -> Cell {
        if self.heap.behind(variable, Tag::Attributed, 0) == variable {
            let Ok(()) = self.bind(Slow, variable, Cell::variable(variable.address()));
        }
        self.heap.behind(variable, Tag::Attributed, 0)
    }

    #[cold]
    unsafe fn wake(&mut self, address: usize, value: Cell) {
        self.woken.extend([self.heap.cells()[address + 1], value]);
        self.interrupt();
    }

    /// Overwrites a heap cell until backtracking undoes it, and wakes nothing.
    pub(super) unsafe fn assign(&mut self, address: usize, value: Cell) {
        let old = std::mem::replace(&mut self.heap.cells_mut()[address], value);
        if address < self.heap_boundary {
            grow(&mut self.trail, 1);
            self.trail.push((address, old));
        }
    }

    /// The address of an argument of a resolved term. They count from 0.
    pub(super) fn argument_address(&self, term: Cell, index: usize) -> usize {
        assert!(term.is_compound() && index < self.heap.arguments(term).len());
        term.address() + usize::from(term.is(Tag::Structure)) + index
    }

    /// Replaces an argument of a resolved term until backtracking undoes it, and wakes nothing.
    #[inline]
    pub fn set_argument(&mut self, term: Cell, index: usize, value: Cell) {
        // SAFETY: the place holds a term, and so may hold another.
        unsafe { self.assign(self.argument_address(term, index), value) }
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) unsafe fn get_constant<P: Path>(
        &mut self,
        path: P,
        term: Cell,
        constant: Cell,
    ) -> Attempt<bool, P> {
        let term = self.follow_bindings(term);
        if term.is_var() {
            self.bind(path, term, constant)?;
            return Ok(true);
        }
        Ok(term == constant)
    }

    /// After a failure, some bindings may remain until the machine backtracks.
    #[cfg_attr(optimised, inline(always))]
    pub fn unify(&mut self, left: Cell, right: Cell) -> bool {
        if self.flags.occurs_check != super::OccursCheck::Succeed {
            return self.unify_checked(left, right);
        }
        // SAFETY: both are cells.
        let Ok(unified) = unsafe { self.get_value(Slow, left, right) };
        unified
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) unsafe fn get_value<P: Path>(
        &mut self,
        path: P,
        left: Cell,
        right: Cell,
    ) -> Attempt<bool, P> {
        let (left, right) = (self.follow_bindings(left), self.follow_bindings(right));
        match self.unify_roots(path, left, right)? {
            Some(unified) => Ok(unified),
            None => path.bail_out().map(|()| self.unify_arguments(left, right)),
        }
    }

    /// `None` if both are compound or boxed.
    #[cfg_attr(optimised, inline(always))]
    unsafe fn unify_roots<P: Path>(
        &mut self,
        path: P,
        left: Cell,
        right: Cell,
    ) -> Attempt<Option<bool>, P> {
        if !left.is_var() {
            if !right.is_var() {
                let is_plain = left == right || left.is_immediate() || left.tag() != right.tag();
                return Ok(is_plain.then_some(left == right));
            }
            self.bind(path, right, left)?;
        } else if !right.is_var() {
            self.bind(path, left, right)?;
        } else if left.tag() != right.tag() {
            path.bail_out()?;
            let (plain, attributed) =
                if left.is(Tag::Variable) { (left, right) } else { (right, left) };
            self.bind_quietly(path, plain, attributed)?;
        } else if left != right {
            self.bind(
                path,
                raw::cell(left.bits().max(right.bits())),
                raw::cell(left.bits().min(right.bits())),
            )?;
        }
        Ok(Some(true))
    }

    /// Where the arguments of two terms with one tag start, and their number, if the terms are
    /// compounds with one functor.
    #[cfg_attr(optimised, inline(always))]
    pub(super) unsafe fn argument_pairs(
        &self,
        left: Cell,
        right: Cell,
    ) -> Option<(usize, usize, usize)> {
        let (x, y) = (left.address(), right.address());
        if left.is(Tag::List) {
            return Some((x, y, 2));
        }
        let header = *self.heap.cells().at(x);
        (left.is(Tag::Structure) && header == *self.heap.cells().at(y))
            .then(|| (x + 1, y + 1, Functor::from_header(header).arity()))
    }

    /// Most terms are small. A larger one starts again, watching for cycles; the bindings so far stand.
    #[cfg_attr(optimised, inline(always))]
    pub(super) unsafe fn unify_arguments(&mut self, left: Cell, right: Cell) -> bool {
        // Without optimisation, each level of recursion takes kilobytes of the native stack.
        let mut budget = if cfg!(optimised) { 64 } else { 8 };
        self.unify_small(left, right, &mut budget).unwrap_or_else(|| self.unify_large(left, right))
    }

    /// `None` once `budget` compound terms have been entered, which also bounds
    /// the recursion.
    unsafe fn unify_small(
        &mut self,
        mut left: Cell,
        mut right: Cell,
        budget: &mut u32,
    ) -> Option<bool> {
        'terms: loop {
            *budget = budget.checked_sub(1)?;
            let Some((x, y, count)) = self.argument_pairs(left, right) else {
                return Some(left.is(Tag::Boxed) && equality::same_leaf(&self.heap, left, right));
            };
            for index in 0..count {
                left = self.follow_bindings(*self.heap.cells().at(x + index));
                right = self.follow_bindings(*self.heap.cells().at(y + index));
                let Ok(unified) = self.unify_roots(Slow, left, right);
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
    unsafe fn unify_large(&mut self, mut left: Cell, mut right: Cell) -> bool {
        self.after_builtin();
        let mut matches = Matches::new(self.heap.len());
        // Where the next two arguments are, and how many remain.
        let (mut x, mut y, mut remaining) = (0, 0, 0);
        self.scratch.unify_stack.clear();
        loop {
            match self.argument_pairs(left, right) {
                Some(inner) if !matches.repeats(left, right) => {
                    self.scratch.unify_stack.extend((remaining > 0).then_some((x, y, remaining)));
                    (x, y, remaining) = inner;
                }
                None if !equality::same_leaf(&self.heap, left, right) => return false,
                _ => {}
            }
            loop {
                if remaining == 0 {
                    let Some(outer) = self.scratch.unify_stack.pop() else { return true };
                    (x, y, remaining) = outer;
                }
                left = self.follow_bindings(*self.heap.cells().at(x));
                right = self.follow_bindings(*self.heap.cells().at(y));
                (x, y, remaining) = (x + 1, y + 1, remaining - 1);
                match self.unify_roots(Slow, left, right) {
                    Ok(Some(true)) => {}
                    Ok(Some(false)) => return false,
                    Ok(None) => break,
                }
            }
        }
    }

    /// Runs `attempt`, and then undoes all its bindings. It must leave no choice point.
    pub fn tentatively<T>(&mut self, attempt: impl FnOnce(&mut Machine, usize) -> T) -> T {
        let (boundary, mark, woken) = (self.heap_boundary, self.trail.len(), self.woken.len());
        self.heap_boundary = usize::MAX;
        let (level, result) = (self.level(), attempt(self, mark));
        assert!(self.level() == level && self.trail.len() >= mark);
        // SAFETY: the mark is within the trail, and no choice point is above it.
        unsafe { self.undo(mark) };
        self.heap_boundary = boundary;
        self.woken.truncate(woken);
        result
    }

    /// The variables bound since `mark` within [`Machine::tentatively`], with their values.
    pub fn bindings_since(&self, mark: usize) -> Vec<(Cell, Cell)> {
        self.trail[mark..]
            .iter()
            .map(|&(address, variable)| (variable, self.value_at(address)))
            .collect()
    }

    /// What a place that holds a term has in it.
    pub(super) fn value_at(&self, address: usize) -> Cell {
        // SAFETY: the callers' addresses are those of variables, arguments or attributes.
        unsafe { self.heap.cells()[address] }
    }

    pub fn unify_with_occurs_check(
        &mut self,
        left: Cell,
        right: Cell,
    ) -> crate::term::Result<bool> {
        let is_sound = self.tentatively(|machine, mark| {
            if !machine.unify(left, right) {
                return Ok(false);
            }
            let bound = machine.bindings_since(mark);
            let all = machine.heap.list(bound.iter().map(|binding| binding.1));
            // A cycle that was there before is no fault of this unification.
            if walk::is_cyclic(&machine.heap, all) {
                for (variable, _) in bound {
                    checkpoint::check()?;
                    // SAFETY: the variable was bound just now.
                    if unsafe { machine.is_on_cycle(variable) } {
                        return Ok(false);
                    }
                }
            }
            crate::term::Result::Ok(true)
        })?;
        Ok(is_sound && self.unify(left, right))
    }

    /// Whether the value of a bound variable leads back to that variable.
    unsafe fn is_on_cycle(&mut self, variable: Cell) -> bool {
        let value = std::mem::replace(&mut self.heap.cells_mut()[variable.address()], variable);
        let found = walk::contains(&self.heap, value, |term| term == variable);
        self.heap.cells_mut()[variable.address()] = value;
        found
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) unsafe fn undo(&mut self, mark: usize) {
        let (trail, heap) = (&self.trail[..], &mut self.heap.cells_mut()[..]);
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
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn order<P: Path>(
        &mut self,
        path: P,
        left: Cell,
        right: Cell,
    ) -> Attempt<Ordering, P> {
        if left.is(Tag::Integer) && right.is(Tag::Integer) {
            return Ok(left.int_value().cmp(&right.int_value()));
        }
        path.bail_out()?;
        let order = self.compare(left, right);
        if !left.is_immediate() {
            self.after_comparison();
        }
        Ok(order)
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn identical<P: Path>(
        &mut self,
        path: P,
        left: Cell,
        right: Cell,
    ) -> Attempt<bool, P> {
        if left == right || left.tag() != right.tag() || left.is_immediate() || left.is_var() {
            return Ok(left == right);
        }
        path.bail_out()?;
        self.after_builtin();
        Ok(equality::identical(&self.heap, left, right))
    }

    /// The attributes of a term, which are `[]` unless it is an attributed variable.
    pub fn attributes(&self, term: Cell) -> Cell {
        let term = self.heap.resolve(term);
        if term.is(Tag::Attributed) {
            self.heap.resolve(self.value_at(term.address() + 1))
        } else {
            Cell::NIL
        }
    }

    /// Replaces the attributes of a resolved, unbound variable. `[]` makes it a plain one.
    pub fn set_attributes(&mut self, variable: Cell, attributes: Cell) {
        assert!(variable.is_var() && self.heap.resolve(variable) == variable);
        let (address, value) = if attributes == Cell::NIL {
            (variable.address(), self.heap.variable())
        } else if variable.is(Tag::Attributed) {
            (variable.address() + 1, attributes)
        } else {
            // SAFETY: an attributed variable is a cell that refers to itself, and then its attributes.
            unsafe {
                let attributed = Cell::pointer(Tag::Attributed, self.heap.len());
                self.heap.cons(attributed, attributes);
                (variable.address(), attributed)
            }
        };
        // SAFETY: the place holds a term, and so may hold another.
        unsafe { self.assign(address, value) }
    }
}
