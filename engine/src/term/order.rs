//! The standard order of terms, identity, and equality up to the names of variables.

use std::cmp::Ordering;
use std::ops::ControlFlow;

use super::{Atoms, Cell, Map, Number, Tag, Terms, walk};

/// Variable < number < atom < string < compound. Numbers go by value, a float before an equal
/// integer; with `iso`, every float comes before every integer.
#[inline]
pub fn compare(cells: &[Cell], atoms: &Atoms, iso: bool, left: Cell, right: Cell) -> Ordering {
    if let (Some(a), Some(b)) = (left.as_int(), right.as_int()) {
        return a.cmp(&b);
    }
    let difference = walk::pairs(cells, left, right, true, |left, right| {
        match compare_roots(cells, atoms, iso, left, right) {
            Ordering::Equal => ControlFlow::Continue(()),
            order => ControlFlow::Break(order),
        }
    });
    difference.break_value().unwrap_or(Ordering::Equal)
}

#[inline]
fn compare_roots(cells: &[Cell], atoms: &Atoms, iso: bool, left: Cell, right: Cell) -> Ordering {
    if let (Some(a), Some(b)) = (left.as_int(), right.as_int()) {
        return a.cmp(&b);
    }
    let rank = |cell: Cell| match cell.tag() {
        Tag::Variable | Tag::Attributed => 0,
        Tag::Boxed if cells.is_string(cell) => 3,
        Tag::Integer | Tag::Boxed => 1,
        Tag::Atom => 2,
        _ => 4,
    };
    rank(left).cmp(&rank(right)).then_with(|| {
        if let (Some(f), Some(g)) = (cells.functor(left), cells.functor(right)) {
            f.arity().cmp(&g.arity()).then_with(|| atoms.text(f.name()).cmp(atoms.text(g.name())))
        } else if let (Some(a), Some(b)) = (cells.as_number(left), cells.as_number(right)) {
            compare_numbers(&a, &b, iso)
        } else if left.is_var() {
            left.address().cmp(&right.address())
        } else {
            cells.as_string(left).cmp(&cells.as_string(right))
        }
    })
}

fn compare_numbers(left: &Number, right: &Number, iso: bool) -> Ordering {
    let is_exact = |number: &Number| !matches!(number, Number::Float(_));
    let is_ordered = |number: &Number| !matches!(number, Number::Float(value) if value.is_nan());
    let by_type = is_exact(left).cmp(&is_exact(right));
    if iso && by_type.is_ne() {
        return by_type;
    }
    let by_value = left.compare(right).unwrap_or_else(|| is_ordered(left).cmp(&is_ordered(right)));
    by_value.then(by_type).then_with(|| match (left, right) {
        (Number::Float(a), Number::Float(b)) => a.total_cmp(b),
        _ => Ordering::Equal,
    })
}

/// Whether two resolved cells are one variable or constant, or boxes with the same content.
#[inline]
pub fn same_leaf(cells: &[Cell], left: Cell, right: Cell) -> bool {
    left == right || left.is(Tag::Boxed) && cells.as_box(left) == cells.as_box(right)
}

fn require(condition: bool) -> ControlFlow<()> {
    if condition { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}

/// `==/2`.
pub fn identical(cells: &[Cell], left: Cell, right: Cell) -> bool {
    walk::pairs(cells, left, right, true, |a, b| require(same_leaf(cells, a, b))).is_continue()
}

/// `=@=/2`.
pub fn variant(cells: &[Cell], left: Cell, right: Cell) -> bool {
    let (mut forward, mut backward) = (Map::default(), Map::default());
    let visit = |a: Cell, b: Cell| {
        require(if a.is_var() && b.is_var() {
            *forward.entry(a).or_insert(b) == b && *backward.entry(b).or_insert(a) == a
        } else {
            same_leaf(cells, a, b)
        })
    };
    walk::pairs(cells, left, right, false, visit).is_continue()
}
