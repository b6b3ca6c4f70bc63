//! The standard order of terms.

use std::cmp::Ordering;
use std::ops::ControlFlow;

use crate::term::{Atoms, Cell, Heap, Number, Tag, Terms, known, walk};

/// Variable < number < string < atom < compound. Numbers go by value, a float before an equal
/// integer; with `iso`, every float comes before every integer.
#[inline]
pub fn compare(cells: &Heap, atoms: &Atoms, iso: bool, left: Cell, right: Cell) -> Ordering {
    if let (Some(a), Some(b)) = (left.as_int(), right.as_int()) {
        return a.cmp(&b);
    }
    compare_small(cells, atoms, left, right, &mut 16)
        .unwrap_or_else(|| compare_any(cells, atoms, iso, left, right))
}

/// The quick way for integers, atoms and compounds of them. `None` for anything else, or when
/// `budget` compounds have been entered, which also bounds the recursion.
fn compare_small(
    cells: &Heap,
    atoms: &Atoms,
    left: Cell,
    right: Cell,
    budget: &mut u32,
) -> Option<Ordering> {
    let (left, right) = (cells.resolve(left), cells.resolve(right));
    let arguments = match (left.tag(), right.tag()) {
        _ if left == right => return Some(Ordering::Equal),
        (Tag::Integer, Tag::Integer) => return Some(left.int_value().cmp(&right.int_value())),
        (Tag::Atom, Tag::Atom) => {
            return Some(atoms.text(left.as_atom()?).cmp(atoms.text(right.as_atom()?)));
        }
        (Tag::Structure, Tag::Structure) | (Tag::List, Tag::List) => {
            let ((f, lefts), (g, rights)) = (cells.callable(left)?, cells.callable(right)?);
            (f == g).then(|| lefts.iter().zip(rights))?
        }
        _ => return None,
    };
    *budget = budget.checked_sub(1)?;
    for (&left, &right) in arguments.filter(|(left, right)| left != right) {
        let order = match left.as_int().zip(right.as_int()) {
            Some((a, b)) => a.cmp(&b),
            None => compare_small(cells, atoms, left, right, budget)?,
        };
        if order.is_ne() {
            return Some(order);
        }
    }
    Some(Ordering::Equal)
}

/// The atom that `compare/3` gives.
#[inline]
pub fn symbol(order: Ordering) -> Cell {
    Cell::atom([known::LESS, known::EQUALS, known::GREATER][(order as i8 + 1) as usize])
}

#[inline(never)]
fn compare_any(cells: &Heap, atoms: &Atoms, iso: bool, left: Cell, right: Cell) -> Ordering {
    let difference = walk::pairs(cells, left, right, true, |left, right| {
        match compare_roots(cells, atoms, iso, left, right) {
            Ordering::Equal => ControlFlow::Continue(()),
            order => ControlFlow::Break(order),
        }
    });
    difference.break_value().unwrap_or(Ordering::Equal)
}

#[inline]
fn compare_roots(cells: &Heap, atoms: &Atoms, iso: bool, left: Cell, right: Cell) -> Ordering {
    if let (Some(a), Some(b)) = (left.as_int(), right.as_int()) {
        return a.cmp(&b);
    }
    let rank = |cell: Cell| match cell.tag() {
        Tag::Variable | Tag::Attributed => 0,
        Tag::Boxed if cells.is_string(cell) => 2,
        Tag::Integer | Tag::Boxed => 1,
        Tag::Atom => 3,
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
            cells.as_str(left).cmp(&cells.as_str(right))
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
