//! What a linear equation or inequality says about the bounds of its variables.
//!
//! The work is done in `i64` when every number is so small that nothing can overflow, and in big
//! integers otherwise.

use std::ops::{Add, Div, Mul, Neg, Sub};

use dashu_int::IBig;

use crate::builtins::attributes::attribute;
use crate::machine::Machine;
use crate::term::{Cell, Fault, Number, Result, Terms, known};

/// Rounding can move bounds by one for a very long time. The library's queue, which counts
/// inferences, takes over after this many rounds.
const MAX_ROUNDS: usize = 16;

trait Integer:
    Clone
    + Ord
    + From<i8>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    fn read(m: &Machine, integer: Cell) -> Self;
    fn number(self) -> Number;
}

impl Integer for i64 {
    fn read(_: &Machine, integer: Cell) -> i64 {
        integer.int_value()
    }

    fn number(self) -> Number {
        Number::Int(self)
    }
}

impl Integer for IBig {
    fn read(m: &Machine, integer: Cell) -> IBig {
        match m.heap.as_number(integer) {
            Some(Number::Big(value)) => value,
            Some(Number::Int(value)) => value.into(),
            _ => IBig::ZERO,
        }
    }

    fn number(self) -> Number {
        self.into()
    }
}

/// A term as the heap has it. The bounds of a known value are that value.
struct Given {
    variable: Cell,
    coefficient: Cell,
    bounds: [Option<Cell>; 2],
}

/// A positive multiple of a variable, or of its negation.
struct Term<T> {
    variable: Cell,
    is_negated: bool,
    coefficient: T,
    low: Option<T>,
    high: Option<T>,
    has_changed: bool,
}

impl<T: Integer> Term<T> {
    fn negate(&mut self) {
        (self.low, self.high) = (self.high.take().map(T::neg), self.low.take().map(T::neg));
        self.is_negated ^= true;
    }
}

/// `Terms` lists `Variable-Coefficient`, and `Relation` is `=` or `=<`. The outcome is `true` or
/// `false` if the bounds decide it, `pair` for an equation that only ties two variables, and
/// otherwise a list of `Variable-(Low-High)` with the bounds that must change.
pub fn sum_bounds(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let listed = m.list_argument(a[1])?;
    let mut terms = Vec::with_capacity(listed.len());
    for term in listed {
        terms.push(given(m, term)?);
    }
    let size = |cell: Option<Cell>| Some(cell?.as_int()?.unsigned_abs());
    let largest_sum = size(Some(a[2])).and_then(|constant| {
        terms.iter().try_fold(constant, |sum, term| {
            let value = size(term.bounds[0])?.max(size(term.bounds[1])?);
            sum.checked_add(value.checked_mul(size(Some(term.coefficient))?)?)
        })
    });
    let is_equation = a[0] == known::EQUALS.into();
    let outcome = match largest_sum {
        Some(sum) if sum < 1 << 60 => narrow::<i64>(m, is_equation, &terms, a[2]),
        _ => narrow::<IBig>(m, is_equation, &terms, a[2]),
    };
    Ok(m.unify(a[3], outcome))
}

fn given(m: &Machine, term: Cell) -> Result<Given> {
    let [variable, coefficient] = m
        .heap
        .matching(term, known::MINUS)
        .filter(|&[_, factor]| m.heap.is_integer(factor) && factor != Cell::int(0))
        .ok_or_else(|| Fault::expected("linear_term", term))?;
    let finite = |bound: Cell| m.heap.is_integer(bound).then(|| m.heap.resolve(bound));
    let bounds = if variable.is_var() {
        match attribute(m, variable, known::CLPFD.into()).map(|state| m.heap.arguments(state)) {
            Some(&[min, max, ..]) => [finite(min), finite(max)],
            _ => [None; 2],
        }
    } else {
        [Some(finite(variable).ok_or_else(|| Fault::type_error("integer", variable))?); 2]
    };
    Ok(Given { variable, coefficient, bounds })
}

fn narrow<T: Integer>(m: &mut Machine, is_equation: bool, given: &[Given], constant: Cell) -> Cell {
    let (zero, mut constant) = (T::from(0), T::read(m, constant));
    let mut terms: Vec<Term<T>> = Vec::with_capacity(given.len());
    for &Given { variable, coefficient, bounds } in given {
        let coefficient = T::read(m, coefficient);
        if !variable.is_var() {
            constant = constant - coefficient * T::read(m, variable);
            continue;
        }
        let [low, high] = bounds.map(|bound| bound.map(|bound| T::read(m, bound)));
        let mut term =
            Term { variable, is_negated: false, coefficient, low, high, has_changed: false };
        if term.coefficient < zero {
            term.coefficient = -term.coefficient;
            term.negate();
        }
        terms.push(term);
    }
    let add_most = |sum, term: &Term<T>| Some(sum + term.coefficient.clone() * term.high.clone()?);
    if is_equation && terms.is_empty() {
        return Cell::boolean(constant == zero);
    }
    if !is_equation && terms.iter().try_fold(zero, add_most).is_some_and(|most| most <= constant) {
        return Cell::TRUE;
    }
    // An equation is two inequalities, which take turns until neither moves a bound.
    for round in 0..if is_equation { 2 * MAX_ROUNDS } else { 1 } {
        match lower_highs(&mut terms, &constant) {
            None => return Cell::boolean(false),
            Some(false) if round > 0 => break,
            Some(_) => {}
        }
        terms.iter_mut().for_each(Term::negate);
        constant = -constant;
    }
    if is_equation && matches!(&terms[..], [x, y] if x.coefficient == y.coefficient) {
        return m.atoms.cell("pair");
    }
    terms.into_iter().filter(|term| term.has_changed).fold(Cell::NIL, |rest, mut term| {
        if term.is_negated {
            term.negate();
        }
        let bounds = [(term.low, f64::NEG_INFINITY), (term.high, f64::INFINITY)]
            .map(|(bound, end)| m.heap.number(&bound.map_or(Number::Float(end), T::number)));
        let interval = m.heap.compound(known::MINUS, &bounds);
        let change = m.heap.compound(known::MINUS, &[term.variable, interval]);
        m.heap.cons(change, rest)
    })
}

/// Keeps the sum from passing `limit`, and tells whether a bound moved. `None` if it must pass.
fn lower_highs<T: Integer>(terms: &mut [Term<T>], limit: &T) -> Option<bool> {
    let (mut room, mut endless) = (limit.clone(), 0);
    for term in terms.iter() {
        match &term.low {
            Some(low) => room = room - term.coefficient.clone() * low.clone(),
            None => endless += 1,
        }
    }
    if endless == 0 && room < T::from(0) {
        return None;
    }
    let mut has_moved = false;
    for term in terms.iter_mut().filter(|term| endless == usize::from(term.low.is_none())) {
        let mut steps = room.clone() / term.coefficient.clone();
        if steps.clone() * term.coefficient.clone() > room {
            steps = steps - T::from(1);
        }
        let high = term.low.clone().unwrap_or(T::from(0)) + steps;
        if term.high.as_ref().is_none_or(|old| high < *old) {
            (term.high, term.has_changed, has_moved) = (Some(high), true, true);
        }
    }
    Some(has_moved)
}
