//! A short look at two terms, which binds nothing and often spares a choice point.

use super::dispatch::{Attempt, Path, Slow};
use crate::machine::Machine;
use crate::machine::raw::{Cells, Unchecked};
use crate::term::{Cell, Tag};

#[derive(Clone, Copy, PartialEq)]
pub(in crate::machine) enum Likeness {
    /// They cannot unify.
    Clashing,
    Identical,
    Unknown,
}

impl Machine {
    /// Passes over the elements of a resolved list that plainly do not unify with a resolved term.
    /// It stops after a while, so that a search of a cyclic list can be interrupted.
    pub fn skip_clashes(&self, term: Cell, mut list: Cell) -> Cell {
        // SAFETY: both are cells, and only a list is taken apart.
        unsafe {
            let part = |list, index| self.follow_bindings(self.heap.behind(list, Tag::List, index));
            for _ in 0..1024 {
                if !list.is(Tag::List)
                    || self.look(Slow, term, part(list, 0)) != Ok(Likeness::Clashing)
                {
                    break;
                }
                list = part(list, 1);
            }
        }
        list
    }

    /// How two resolved terms compare.
    #[inline(always)]
    pub(in crate::machine) unsafe fn look<P: Path>(
        &self,
        path: P,
        left: Cell,
        right: Cell,
    ) -> Attempt<Likeness, P> {
        Ok(if left.is_var() || right.is_var() {
            Likeness::Unknown
        } else if left == right {
            Likeness::Identical
        } else if left.is_immediate() || left.tag() != right.tag() {
            Likeness::Clashing
        } else {
            path.bail_out()?;
            self.look_inside(left, right, 2)
        })
    }

    #[inline(never)]
    unsafe fn look_deeper(&self, left: Cell, right: Cell, depth: u32) -> Likeness {
        self.look_inside(left, right, depth)
    }

    /// Looks at a few arguments, to a small `depth`, and along a few last arguments.
    #[inline(always)]
    unsafe fn look_inside(&self, mut left: Cell, mut right: Cell, depth: u32) -> Likeness {
        const WIDTH: usize = 8;
        let mut found = Likeness::Identical;
        'terms: for _ in 0..WIDTH {
            let Some((x, y, count)) = self.argument_pairs(left, right) else {
                return if left.is(Tag::Boxed) { Likeness::Unknown } else { Likeness::Clashing };
            };
            if count > 4 * WIDTH {
                return Likeness::Unknown;
            }
            for index in 0..count {
                left = self.follow_bindings(*self.heap.cells().at(x + index));
                if left.is_var() {
                    found = Likeness::Unknown;
                    continue;
                }
                right = self.follow_bindings(*self.heap.cells().at(y + index));
                if left == right {
                    continue;
                } else if right.is_var() {
                    found = Likeness::Unknown;
                } else if left.is_immediate() || left.tag() != right.tag() {
                    return Likeness::Clashing;
                } else if index + 1 == count {
                    continue 'terms;
                } else if depth == 0 || index >= WIDTH {
                    return Likeness::Unknown;
                } else {
                    match self.look_deeper(left, right, depth - 1) {
                        Likeness::Identical => {}
                        other => return other,
                    }
                }
            }
            return found;
        }
        Likeness::Unknown
    }
}
