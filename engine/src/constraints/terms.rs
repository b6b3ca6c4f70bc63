//! The constraints as the heap keeps them, where they are copied, collected and undone like any term.
//!
//! A variable's attribute is `fd(Min, Max, Intervals, OnDomain, OnBounds, OnValue)`. A missing bound is
//! an infinite float. `Intervals` is `[]` if there is one, and else a bit for each value from `Min` on
//! if those fit in a cell, or a list of `Low-High`. The last three list the constraints that each event wakes,
//! each as `fd(Dead, Priority, Constraint)`.

use std::sync::Arc;

use super::functions::Operation;
use super::globals::Tuples;
use super::integer::{Integer, Wide};
use super::linear::{Linear, Relation};
use super::propagator::Propagator;
use super::store::{Event, Span, Store, Var};
use crate::machine::Machine;
use crate::term::{Cell, Fault, Heap, Map, Result, Terms, known};

/// In a search, no time or size may be larger, so that their sums cannot overflow.
const LARGEST_TIME: i64 = 1 << 36;
/// Among more variables than this, one is found by hashing.
const FEW_VARIABLES: usize = 12;

/// The most values that a cell has bits for.
pub const MASK_BITS: i64 = 60;

pub const EVENTS: [Event; 3] = [Event::Domain, Event::Bounds, Event::Value];

/// The argument of `fd/6` that lists the constraints for an event.
pub fn place(event: Event) -> usize {
    2 + event as usize
}

/// A variable's attribute, if it has one.
#[inline]
pub fn state(m: &Machine, variable: Cell) -> Result<Option<Cell>> {
    let state = m.attribute(variable, known::CLPFD.into());
    state.map(|state| checked(m, state)).transpose()
}

#[inline]
pub fn checked(m: &Machine, state: Cell) -> Result<Cell> {
    if m.heap.arguments(state).len() == 6 { Ok(state) } else { Err(malformed(state)) }
}

fn malformed(term: Cell) -> Fault {
    Fault::type_error("clpfd_attribute", term)
}

pub fn not_an_integer(term: Cell) -> Fault {
    Fault::type_error("integer", term).because("a constrained variable stands for an integer")
}

/// The elements of a list. The count ends one that a program made cyclic.
#[inline]
pub fn elements(heap: &Heap, list: Cell) -> impl Iterator<Item = Cell> {
    std::iter::successors(heap.as_cons(list), |pair| heap.as_cons(pair.1))
        .map(|pair| pair.0)
        .take(heap.len())
}

/// The priority and the constraint of a `fd/3` that is not dead.
#[inline]
pub fn live(heap: &Heap, pending: Cell) -> Option<(usize, Cell)> {
    let &[dead, priority, constraint] = heap.arguments(pending) else { return None };
    heap.resolve(dead).is_var().then(|| (priority.int_value() as usize, constraint))
}

/// Those that an event wakes from one list of an attribute.
#[inline]
pub fn subscribers(heap: &Heap, state: Cell, event: Event) -> impl Iterator<Item = Cell> {
    elements(heap, heap.arguments(state)[place(event)])
        .filter(|&pending| live(heap, pending).is_some())
}

pub fn kill(m: &mut Machine, pending: Cell) {
    m.unify(m.heap.arguments(pending)[0], Cell::TRUE);
}

/// The first three arguments of an attribute.
pub fn domain_terms<N: Integer>(heap: &mut Heap, store: &Store<N>, x: Var) -> [Cell; 3] {
    let [min, max] = [store.min(x), store.max(x)].map(|bound| bound.wide().write(heap));
    if store.spans(x).nth(1).is_none() {
        return [min, max, Cell::NIL];
    }
    if store.max(x) - store.min(x) < N::of(MASK_BITS) {
        let bits = |(low, high): Span<N>| {
            (2 << (high - store.min(x)).as_i64()) - (1 << (low - store.min(x)).as_i64())
        };
        return [min, max, Cell::int(store.spans(x).map(bits).sum())];
    }
    let (list, mut hole) = heap.hole();
    for (low, high) in store.spans(x) {
        let ends = [low, high].map(|end| end.wide().write(heap));
        let (interval, (rest, next)) = (heap.compound(known::MINUS, &ends), heap.hole());
        let pair = heap.cons(interval, rest);
        heap.fill(std::mem::replace(&mut hole, next), pair);
    }
    heap.fill(hole, Cell::NIL);
    [min, max, heap.resolve(list)]
}

/// Why a constraint was not read.
pub enum Refusal {
    Error(Fault),
    /// A search cannot take it.
    Unsuited,
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Refusal {
        Refusal::Error(fault)
    }
}

type Read<T> = std::result::Result<T, Refusal>;

/// Reads constraints into propagators, and their variables into a store.
pub struct Importer<N> {
    pub store: Store<N>,
    /// The term of each variable of the store: a variable, or an integer.
    pub terms: Vec<Cell>,
    /// The variables that have been met since this was last emptied.
    pub met: Vec<Var>,
    places: Map<Cell, Var>,
    spans: Vec<Span<N>>,
    /// The rows of `tuples_in/2`, by their term and their length.
    relations: Map<(Cell, usize), Arc<[N]>>,
}

fn fitting<N: Integer>(value: Wide) -> Read<N> {
    N::from_wide(value).ok_or(Refusal::Unsuited)
}

#[inline]
fn wide_integer(m: &Machine, term: Cell) -> Read<Wide> {
    Ok(Wide::read(&m.heap, term)
        .filter(|value| value.is_finite())
        .ok_or_else(|| not_an_integer(term))?)
}

fn bound<N: Integer>(m: &Machine, term: Cell) -> Read<N> {
    fitting(Wide::read(&m.heap, term).ok_or_else(|| malformed(term))?)
}

impl<N: Integer> Importer<N> {
    pub fn new() -> Importer<N> {
        let (terms, met, places, spans, relations) = Default::default();
        Importer { store: Store::new(), terms, met, places, spans, relations }
    }

    pub fn clear(&mut self) {
        self.store.clear();
        self.terms.clear();
        self.met.clear();
        if !self.places.is_empty() || !self.relations.is_empty() {
            (self.places, self.relations) = Default::default();
        }
    }

    /// The intervals of an attribute.
    pub fn domain(m: &Machine, state: Cell, spans: &mut Vec<Span<N>>) -> Read<()> {
        let [min, max, intervals] = [0, 1, 2].map(|at| m.heap.resolve(m.heap.arguments(state)[at]));
        if intervals == Cell::NIL {
            spans.push((bound(m, min)?, bound(m, max)?));
        }
        let mut mask = intervals.as_int().unwrap_or(0).max(0);
        while mask != 0 {
            let (origin, above) = (bound::<N>(m, min)?, mask + (mask & -mask));
            let [low, end] = [mask, above].map(|bits| origin + N::of(bits.trailing_zeros().into()));
            spans.push((low, end - N::ONE));
            mask &= above;
        }
        for interval in elements(&m.heap, intervals) {
            let [low, high] =
                m.heap.matching(interval, known::MINUS).ok_or_else(|| malformed(state))?;
            spans.push((bound(m, low)?, bound(m, high)?));
        }
        let is_proper = |&(low, high): &Span<N>| low < high || low == high && low.is_finite();
        let ascend = spans.windows(2).all(|pair| pair[0].1 + N::ONE < pair[1].0);
        if ascend && !spans.is_empty() && spans.iter().all(is_proper) {
            Ok(())
        } else {
            Err(malformed(state).into())
        }
    }

    /// Of a resolved term.
    pub fn variable(&mut self, m: &Machine, term: Cell) -> Read<Var> {
        if !term.is_var() {
            let value = fitting(wide_integer(m, term)?)?;
            self.terms.push(term);
            return Ok(self.store.add(&[(value, value)]));
        }
        let near = self.terms.iter().take(FEW_VARIABLES).position(|&other| other == term);
        let x = match near.or_else(|| self.places.get(&term).copied()) {
            Some(x) => x,
            None => {
                self.spans.clear();
                match state(m, term)? {
                    Some(state) => Importer::domain(m, state, &mut self.spans)?,
                    None => self.spans.push((fitting(-Wide::INFINITY)?, fitting(Wide::INFINITY)?)),
                }
                if self.terms.len() >= FEW_VARIABLES {
                    self.places.insert(term, self.terms.len());
                }
                self.terms.push(term);
                self.store.add(&self.spans)
            }
        };
        self.met.push(x);
        Ok(x)
    }

    fn variables(&mut self, m: &Machine, list: Cell) -> Read<Vec<Var>> {
        elements(&m.heap, list).map(|term| self.variable(m, term)).collect()
    }

    /// The arguments of each term in a list.
    fn records<const SIZE: usize>(&mut self, m: &Machine, list: Cell) -> Read<Vec<[Var; SIZE]>> {
        let record = |term: Cell| {
            let parts =
                <[Cell; SIZE]>::try_from(m.heap.arguments(term)).map_err(|_| malformed(term))?;
            self.several(m, parts)
        };
        elements(&m.heap, list).map(record).collect()
    }

    fn several<const SIZE: usize>(
        &mut self,
        m: &Machine,
        terms: [Cell; SIZE],
    ) -> Read<[Var; SIZE]> {
        let mut variables = [0; SIZE];
        for (x, term) in variables.iter_mut().zip(terms) {
            *x = self.variable(m, m.heap.resolve(term))?;
        }
        Ok(variables)
    }

    /// Narrows a variable to 0 or 1. `None` if it can be neither.
    fn truth(&mut self, m: &Machine, term: Cell) -> Read<Option<Var>> {
        let x = self.variable(m, m.heap.resolve(term))?;
        Ok(self.store.within(x, N::ZERO, N::ONE).ok().map(|()| x))
    }

    /// Intervals of any size, as far as they can matter to the store.
    fn intervals(m: &Machine, list: Cell) -> Read<Vec<Span<N>>> {
        let end = |term: Cell| {
            let value = Wide::read(&m.heap, term).ok_or_else(|| malformed(list))?;
            let beyond = if value < Wide::ZERO { -N::INFINITY } else { N::INFINITY };
            Read::Ok(N::from_wide(value).unwrap_or(beyond))
        };
        let interval = |term: Cell| {
            let [low, high] = m.heap.matching(term, known::MINUS).ok_or_else(|| malformed(list))?;
            Ok((end(low)?, end(high)?))
        };
        elements(&m.heap, list).map(interval).collect()
    }

    /// `Terms` lists `Variable-Coefficient`.
    fn linear(&mut self, m: &Machine, [relation, listed, constant]: [Cell; 3]) -> Read<Linear<N>> {
        let relation = match m.heap.resolve(relation).as_atom() {
            Some(known::EQUALS) => Relation::Equal,
            Some(known::NOT_EQUALS) => Relation::Unequal,
            _ => Relation::AtMost,
        };
        let (mut terms, mut constant) = (Vec::new(), wide_integer(m, constant)?);
        let mut reach = Wide::ZERO;
        for term in elements(&m.heap, listed) {
            let [value, factor] =
                m.heap.matching(term, known::MINUS).ok_or_else(|| malformed(term))?;
            let factor = wide_integer(m, factor)?;
            if !value.is_var() {
                constant = constant - factor * wide_integer(m, value)?;
                continue;
            }
            let x = self.variable(m, value)?;
            if N::IS_SMALL {
                let largest = self.store.max(x).max(-self.store.min(x)).max(N::ONE);
                reach = reach + factor.magnitude() * largest.wide();
                fitting::<N>(reach)?;
            }
            terms.push((fitting(factor)?, x));
        }
        Ok(Linear::new(terms, relation, fitting(constant)?))
    }

    fn rows(&mut self, m: &Machine, rows: Cell, length: usize) -> Read<Arc<[N]>> {
        if let Some(known) = self.relations.get(&(rows, length)) {
            return Ok(known.clone());
        }
        let fits = |row: &Cell| m.heap.skip_list(*row) == (length, Cell::NIL);
        let values = elements(&m.heap, rows).filter(fits).flat_map(|row| elements(&m.heap, row));
        let mut read = Vec::new();
        for value in values {
            read.push(fitting(wide_integer(m, value)?)?);
            if read.len() % 4096 == 0 {
                m.reserve_cells(4 * read.len())?;
            }
        }
        Ok(self.relations.entry((rows, length)).or_insert(read.into()).clone())
    }

    /// Arguments that are not read here are for showing the constraint.
    pub fn propagator(&mut self, m: &Machine, constraint: Cell) -> Read<Propagator<N>> {
        use Propagator::*;
        let impossible = || Linear(self::Linear::new(Vec::new(), Relation::Equal, N::ONE));
        let (functor, arguments) =
            m.heap.callable(constraint).ok_or_else(|| malformed(constraint))?;
        let word =
            |term: Cell| m.heap.resolve(term).as_atom().map_or("", |name| m.atoms.text(name));
        let propagator = match (m.atoms.text(functor.name()), arguments) {
            ("linear", &[relation, terms, constant]) => {
                self.linear(m, [relation, terms, constant])?.propagator(None)
            }
            ("reified", &[relation, terms, constant, truth]) => {
                let sum = self.linear(m, [relation, terms, constant])?;
                match self.truth(m, truth)?.map(|truth| (truth, self.store.value(truth))) {
                    None => impossible(),
                    Some((truth, None)) => sum.propagator(Some(truth)),
                    Some((_, Some(known))) if known == N::ONE => sum.propagator(None),
                    Some(_) => sum.negated().propagator(None),
                }
            }
            ("\\=", &[x, y, offset]) => {
                let [x, y] = self.several(m, [x, y])?;
                let terms = vec![(N::ONE, x), (-N::ONE, y)];
                self::Linear::new(terms, Relation::Unequal, fitting(wide_integer(m, offset)?)?)
                    .propagator(None)
            }
            ("within", &[items, intervals]) => {
                Within(self.variables(m, items)?, Self::intervals(m, intervals)?)
            }
            ("member", &[x, inside, outside, truth]) => {
                let ([x], sides) = (
                    self.several(m, [x])?,
                    [Self::intervals(m, inside)?, Self::intervals(m, outside)?],
                );
                self.truth(m, truth)?.map_or_else(impossible, |truth| IsMember(x, sides, truth))
            }
            ("connective", &[table, left, right, truth, _]) => {
                match [self.truth(m, left)?, self.truth(m, right)?, self.truth(m, truth)?] {
                    [Some(a), Some(b), Some(c)] => {
                        Connective(m.count_argument(table)? as u8, [a, b, c])
                    }
                    _ => impossible(),
                }
            }
            ("function", &[name, x, y, z]) => {
                let operation =
                    Operation::named(word(name)).ok_or_else(|| malformed(constraint))?;
                Function(operation, self.several(m, [x, y, z])?)
            }
            ("different", &[items, _]) => Different(self.variables(m, items)?),
            ("distinct", &[items]) => Distinct(self.variables(m, items)?),
            ("element", &[index, items, value]) => {
                let [index, value] = self.several(m, [index, value])?;
                Element { index, items: self.variables(m, items)?, value }
            }
            ("tuple", &[items, rows]) if m.heap.as_cons(items).is_some() => {
                let items = self.variables(m, items)?;
                let rows = self.rows(m, m.heap.resolve(rows), items.len())?;
                Tuples(Box::new(self::Tuples::new(&mut self.store, items, rows)))
            }
            ("count", &[items, key, count, _]) => {
                let (key, [count]) = (fitting(wide_integer(m, key)?)?, self.several(m, [count])?);
                Count { items: self.variables(m, items)?, key, count }
            }
            ("circuit", &[successors]) => Circuit(self.variables(m, successors)?),
            ("lexical", &[pairs]) => Lexical(self.records(m, pairs)?),
            ("cumulative", &[tasks, limit, _]) => {
                Cumulative(self.records(m, tasks)?, self.several(m, [limit])?[0])
            }
            ("disjoint", &[boxes]) => Disjoint(self.records(m, boxes)?),
            _ if N::IS_SMALL => return Err(Refusal::Unsuited),
            _ => return Err(malformed(constraint).into()),
        };
        let is_vast = |&x: &Var| self.store.max(x).max(-self.store.min(x)) > N::of(LARGEST_TIME);
        let overflows = match &propagator {
            Cumulative(tasks, limit) => tasks.iter().flatten().chain([limit]).any(is_vast),
            Disjoint(boxes) => boxes.iter().flatten().any(is_vast),
            _ => false,
        };
        if N::IS_SMALL && overflows { Err(Refusal::Unsuited) } else { Ok(propagator) }
    }
}
