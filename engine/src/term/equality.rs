//! Identity of terms, and equality up to the names of their variables.

use std::ops::ControlFlow;

use super::notes::Notes;
use super::{Cell, Heap, Tag, Terms, walk};

/// Whether two resolved cells are one variable or constant, or boxes with the same content.
#[inline]
pub fn same_leaf(cells: &Heap, left: Cell, right: Cell) -> bool {
    left == right || left.is(Tag::Boxed) && cells.as_box(left) == cells.as_box(right)
}

fn require(condition: bool) -> ControlFlow<()> {
    if condition { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}

/// `==/2`.
pub fn identical(cells: &Heap, left: Cell, right: Cell) -> bool {
    walk::pairs(cells, left, right, true, |a, b| require(same_leaf(cells, a, b))).is_continue()
}

/// `=@=/2`.
pub fn variant(cells: &Heap, left: Cell, right: Cell) -> bool {
    // Each variable gets the number of the pair in which it was first met on its side.
    let ([lefts, rights], mut pairs) = (&mut <[Notes<usize>; 2]>::default(), 0);
    let visit = |a: Cell, b: Cell| {
        require(if a.is_var() && b.is_var() {
            pairs += 1;
            let [a, b] = [lefts.at(a.address()), rights.at(b.address())];
            (*a, *b) = if (*a, *b) == (0, 0) { (pairs, pairs) } else { (*a, *b) };
            a == b
        } else {
            same_leaf(cells, a, b)
        })
    };
    walk::pairs(cells, left, right, false, visit).is_continue()
}
