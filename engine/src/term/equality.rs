//! Identity of terms, and equality up to the names of their variables.

use std::mem::replace;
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
    // The partner of each variable on the left, as its address plus one, and which on the right have one.
    let (mut partners, mut taken) = (Notes::<usize>::default(), Notes::default());
    let visit = |a: Cell, b: Cell| {
        require(if a.is_var() && b.is_var() {
            match replace(partners.at(a.address()), b.address() + 1) {
                0 => !replace(taken.at(b.address()), true),
                partner => partner == b.address() + 1,
            }
        } else {
            same_leaf(cells, a, b)
        })
    };
    walk::pairs(cells, left, right, false, visit).is_continue()
}
