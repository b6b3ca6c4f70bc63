//! A short look at two terms, which binds nothing and often spares a choice point.

use super::dispatch::{Attempt, Path, Slow};
use crate::machine::Machine;
use crate::machine::raw::{Cells, Unchecked};
use crate::term::{Cell, Tag, equality::same_leaf};

#[derive(Clone, Copy, PartialEq)]
pub(in crate::machine) enum Match {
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
                if !list.is(Tag::List) {
                    break;
                }
                let element = part(list, 0);
                if !self.clash_early(term, element)
                    && self.look(Slow, term, element) != Ok(Match::Clashing)
                {
                    break;
                }
                list = part(list, 1);
            }
        }
        list
    }

    /// Whether two resolved terms lead to different constants, going a few times into the first
    /// argument, or into the second where the first is the same. That finds most clashes, without recursion.
    #[inline(always)]
    unsafe fn clash_early(&self, mut left: Cell, mut right: Cell) -> bool {
        let at = |address| self.follow_bindings(*self.heap.cells().at(address));
        for _ in 0..4 {
            if left.is_immediate() || left.tag() != right.tag() {
                break;
            }
            let Some((x, y, count)) = self.argument_pairs(left, right) else { break };
            (left, right) = (at(x), at(y));
            if left == right && count > 1 {
                (left, right) = (at(x + 1), at(y + 1));
            }
        }
        left != right && left.is_immediate() && right.is_immediate()
    }

    /// How two resolved terms compare.
    #[inline(always)]
    pub(in crate::machine) unsafe fn look<P: Path>(
        &self,
        path: P,
        left: Cell,
        right: Cell,
    ) -> Attempt<Match, P> {
        Ok(if left.is_var() || right.is_var() {
            Match::Unknown
        } else if left == right {
            Match::Identical
        } else if left.is_immediate() || left.tag() != right.tag() {
            Match::Clashing
        } else {
            path.bail_out()?;
            self.look_inside(left, right, 2)
        })
    }

    #[inline(never)]
    unsafe fn look_deeper(&self, left: Cell, right: Cell, depth: u32) -> Match {
        self.look_inside(left, right, depth)
    }

    /// Looks at a few arguments, to a small `depth`, and along a few last arguments.
    #[inline(always)]
    unsafe fn look_inside(&self, mut left: Cell, mut right: Cell, depth: u32) -> Match {
        const WIDTH: usize = 8;
        let mut found = Match::Identical;
        'terms: for _ in 0..WIDTH {
            let Some((x, y, count)) = self.argument_pairs(left, right) else {
                return if same_leaf(&self.heap, left, right) {
                    Match::Unknown
                } else {
                    Match::Clashing
                };
            };
            if count > 4 * WIDTH {
                return Match::Unknown;
            }
            for index in 0..count {
                left = self.follow_bindings(*self.heap.cells().at(x + index));
                if left.is_var() {
                    found = Match::Unknown;
                    continue;
                }
                right = self.follow_bindings(*self.heap.cells().at(y + index));
                if left == right {
                    continue;
                } else if right.is_var() {
                    found = Match::Unknown;
                } else if left.is_immediate() || left.tag() != right.tag() {
                    return Match::Clashing;
                } else if index + 1 == count {
                    continue 'terms;
                } else if depth == 0 || index >= WIDTH {
                    return Match::Unknown;
                } else {
                    match self.look_deeper(left, right, depth - 1) {
                        Match::Identical => {}
                        other => return other,
                    }
                }
            }
            return found;
        }
        Match::Unknown
    }
}
