//! The kinds of constraint, what wakes each and how soon, and the propagators on truth values.
//!
//! A propagator may prune less than it could, but must decide its constraint once all its variables
//! are fixed. Except in a sum, one variable may stand in several places.

use super::functions::{self, Operation};
use super::globals::{self, Tuples};
use super::integer::Integer;
use super::linear::{self, Linear};
use super::store::{Event, Pruned, Span, Store, Var, require};
use super::{matching, scheduling};

/// What is left of a constraint after its propagator has run.
#[derive(Clone, Copy, PartialEq)]
pub enum Progress {
    /// Its own changes may let it prune more.
    Pending,
    /// Only another's changes can.
    Stable,
    Entailed,
    /// It now says only that these two are equal.
    Same(Var, Var),
}

pub const PRIORITIES: usize = 3;

pub enum Propagator<N> {
    Linear(Linear<N>),
    /// `x ≠ y + offset`.
    Apart {
        x: Var,
        y: Var,
        offset: N,
    },
    /// `x = sign * y + offset`.
    Tied {
        x: Var,
        sign: N,
        y: Var,
        offset: N,
    },
    Reified(Linear<N>, Var),
    /// `truth` is `when` just if `x` is `value`.
    IsValue {
        x: Var,
        value: N,
        truth: Var,
        when: N,
    },
    /// The last says whether the first is in the intervals, or else in those outside them.
    IsMember(Var, [Vec<Span<N>>; 2], Var),
    /// Bit `2 * a + b` of the table is the truth of the connective for the operands `a` and `b`.
    Connective(u8, [Var; 3]),
    Within(Vec<Var>, Vec<Span<N>>),
    Function(Operation, [Var; 3]),
    /// Prunes only the values of those that are fixed.
    Different(Vec<Var>),
    Distinct(Vec<Var>),
    Element {
        index: Var,
        items: Vec<Var>,
        value: Var,
    },
    Tuples(Box<Tuples<N>>),
    Count {
        items: Vec<Var>,
        key: N,
        count: Var,
    },
    Circuit(Vec<Var>),
    Lexical(Vec<[Var; 2]>),
    /// Each task's start, duration and use, and the limit.
    Cumulative(Vec<[Var; 3]>, Var),
    /// Each rectangle's x, width, y and height.
    Disjoint(Vec<[Var; 4]>),
}

impl<N: Integer> Propagator<N> {
    /// The least event that wakes it.
    pub fn event(&self) -> Event {
        use Propagator::*;
        match self {
            Linear(sum) if sum.relation == linear::Relation::Unequal => Event::Value,
            Apart { .. } | Connective(..) | Different(_) | Circuit(_) => Event::Value,
            Reified(sum, _) if sum.relation == linear::Relation::AtMost => Event::Bounds,
            Function(Operation::Abs, _) => Event::Domain,
            Linear(_) | Function(..) | Lexical(_) | Cumulative(..) | Disjoint(_) => Event::Bounds,
            _ => Event::Domain,
        }
    }

    /// About how many steps a run takes.
    pub fn cost(&self) -> usize {
        use Propagator::*;
        match self {
            Linear(sum) | Reified(sum, _) => sum.terms.len(),
            Within(items, _) | Different(items) | Circuit(items) => items.len(),
            Element { items, .. } | Count { items, .. } => 2 * items.len(),
            Lexical(pairs) => pairs.len(),
            Tuples(tuples) => tuples.size(),
            Distinct(items) => 64 + items.len().saturating_mul(items.len()),
            Cumulative(tasks, _) => 64 + tasks.len() * tasks.len().min(scheduling::FEW_TASKS),
            Disjoint(boxes) => 64 + boxes.len().saturating_mul(boxes.len()),
            Function(..) | Tied { .. } => 4,
            _ => 1,
        }
    }

    /// The cheapest run first.
    pub fn priority(&self) -> usize {
        [4, 63].iter().filter(|&&most| self.cost() > most).count()
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn propagate(&mut self, store: &mut Store<N>) -> Pruned<Progress> {
        use Propagator::*;
        match *self {
            Linear(ref sum) => sum.enforce(store),
            Apart { x, y, offset } => match (store.value(x), store.value(y)) {
                (Some(value), _) => store.remove(y, value - offset).map(|()| Progress::Entailed),
                (_, Some(value)) => store.remove(x, value + offset).map(|()| Progress::Entailed),
                _ => Ok(Progress::Stable),
            },
            Tied { x, sign, y, offset } => linear::tie(store, x, sign, y, offset),
            Reified(ref sum, truth) => sum.reify(store, truth),
            IsValue { x, value, truth, when } => is_value(store, x, value, truth, when),
            IsMember(x, ref sides, truth) => is_member(store, x, sides, truth),
            Connective(table, operands) => connective(store, table, operands),
            Within(ref items, ref spans) => {
                items
                    .iter()
                    .try_for_each(|&x| store.restrict(x, |_, allowed| allowed.extend(spans)))?;
                Ok(Progress::Entailed)
            }
            Function(operation, operands) => functions::propagate(store, operation, operands),
            Different(ref items) => globals::different(store, items),
            Distinct(ref items) => matching::distinct(store, items),
            Element { index, ref items, value } => globals::element(store, index, items, value),
            Tuples(ref mut tuples) => tuples.propagate(store),
            Count { ref items, key, count } => globals::count(store, items, key, count),
            Circuit(ref successors) => globals::circuit(store, successors),
            Lexical(ref pairs) => globals::lexical(store, pairs),
            Cumulative(ref tasks, limit) => scheduling::cumulative(store, tasks, limit),
            Disjoint(ref boxes) => scheduling::disjoint(store, boxes),
        }
    }
}

#[cfg_attr(optimised, inline(always))]
fn is_value<N: Integer>(
    store: &mut Store<N>,
    x: Var,
    value: N,
    truth: Var,
    when: N,
) -> Pruned<Progress> {
    match store.value(truth) {
        Some(known) if known == when => store.fix(x, value)?,
        Some(_) => store.remove(x, value)?,
        None if !store.contains(x, value) => store.fix(truth, N::ONE - when)?,
        None if store.is_fixed(x) => store.fix(truth, when)?,
        None => return Ok(Progress::Stable),
    }
    Ok(Progress::Entailed)
}

fn is_member<N: Integer>(
    store: &mut Store<N>,
    x: Var,
    sides: &[Vec<Span<N>>; 2],
    truth: Var,
) -> Pruned<Progress> {
    let meets = |spans: &[Span<N>]| {
        spans.iter().any(|&(low, high)| store.next_value(x, low).is_some_and(|next| next <= high))
    };
    match store.value(truth) {
        Some(known) => {
            store.restrict(x, |_, allowed| allowed.extend(&sides[usize::from(known == N::ZERO)]))?
        }
        None if !meets(&sides[0]) => store.fix(truth, N::ZERO)?,
        None if !meets(&sides[1]) => store.fix(truth, N::ONE)?,
        None => return Ok(Progress::Stable),
    }
    Ok(Progress::Entailed)
}

fn connective<N: Integer>(store: &mut Store<N>, table: u8, operands: [Var; 3]) -> Pruned<Progress> {
    // For each of the three, the rows of the table in which it is true.
    let columns = [0b1100, 0b1010, table];
    let mut rows = 0b1111;
    for (x, column) in operands.into_iter().zip(columns) {
        rows &=
            store.value(x).map_or(0b1111, |known| if known == N::ONE { column } else { !column });
    }
    require(rows != 0)?;
    let (mut open, mut count) = ([(0, 0); 3], 0);
    for (x, column) in operands.into_iter().zip(columns) {
        match rows & column {
            0 => store.fix(x, N::ZERO)?,
            some if some == rows => store.fix(x, N::ONE)?,
            some => (open[count], count) = ((x, some), count + 1),
        }
    }
    Ok(match open[..count] {
        [] | [_] => Progress::Entailed,
        [(x, first), (y, second)] if first == second => Progress::Same(x, y),
        _ => Progress::Pending,
    })
}
