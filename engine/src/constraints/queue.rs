//! Propagation on the heap: after a new constraint, or a unification.
//!
//! Each step reads one constraint and its domains, runs its propagator, and writes back what changed.
//! A long run pauses with what is left of its queue, so that limits and collections have their turn.

use std::collections::VecDeque;

use super::integer::{Integer, Wide};
use super::propagator::{PRIORITIES, Progress, Propagator};
use super::store::{Event, Failure, Var};
use super::terms::{self, EVENTS, Importer, Refusal};
use super::{SLICE, fault_of};
use crate::machine::Machine;
use crate::term::{Cell, Fault, Result, Set, Terms, known};

/// Bounds can chase each other for ever in domains without an end, as in `X #> Y, Y #> X, X #> 0`. So
/// one run follows only this many moves of them. A bound that is new is always followed.
const PATIENCE: usize = 1024;
/// Products can square a bound at each move, which would fill the memory before patience ran out.
const RUNAWAY_BITS: usize = 4096;

/// In place of a priority.
const DISEQUALITY: usize = PRIORITIES;

thread_local! {
    /// An empty agenda whose vectors have room, since most runs are shorter than allocating those.
    static SPARE: std::cell::Cell<Option<Box<Agenda>>> = const { std::cell::Cell::new(None) };
}

struct Agenda {
    waiting: [VecDeque<Cell>; PRIORITIES],
    members: Set<Cell>,
    /// Those of the form `\=(X, Y, Offset)`, which run first and without a store.
    disequalities: Vec<Cell>,
    patience: usize,
    work: usize,
    importer: Importer<Wide>,
}

/// `'$fd_post'(+Constraint, -Rest)`.
pub fn post(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    propagate(m, PATIENCE, a[1], |m, agenda| agenda.revise(m, a[0], None))
}

/// `'$fd_resume'(+Paused, -Rest)`, where `Paused` is `[Patience|Queue]`.
pub fn resume(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let Some((patience, queue)) = m.heap.as_cons(a[0]) else { return Ok(false) };
    propagate(m, m.count_argument(patience)?, a[1], |m, agenda| {
        terms::elements(&m.heap, queue).for_each(|pending| agenda.schedule(m, pending));
        Ok(true)
    })
}

/// `'$fd_unify'(+Attribute, ?Other, -Rest)`: a variable with this attribute has been bound.
pub fn unify(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let old = terms::checked(m, a[0])?;
    propagate(m, PATIENCE, a[2], |m, agenda| {
        agenda.wake(m, old, Event::Value);
        if let Some((value, (min, mask))) = a[1].as_int().zip(mask_of(m, old)) {
            return Ok(has_bit(mask, value - min));
        }
        let mut spans = Vec::new();
        Importer::domain(m, old, &mut spans).map_err(refused)?;
        let x = agenda.importer.variable(m, a[1]).map_err(refused)?;
        for event in EVENTS.into_iter().filter(|_| a[1].is_var()) {
            let moved: Vec<Cell> = terms::subscribers(&m.heap, old, event).collect();
            let state = integral(m, m.heap.resolve(a[1]))?;
            moved.into_iter().rev().for_each(|pending| subscribe(m, state, event, pending));
        }
        let narrowed = agenda.importer.store.restrict(x, |_, allowed| allowed.extend(spans));
        Ok(narrowed.is_ok() && agenda.write_back(m).map(|()| true)?)
    })
}

/// Runs what `start` schedules. Unifies `rest` with `[]`, or with what [`resume`] goes on from.
fn propagate(
    m: &mut Machine,
    patience: usize,
    rest: Cell,
    start: impl FnOnce(&mut Machine, &mut Agenda) -> Result<bool>,
) -> Result<bool> {
    let mut agenda = SPARE.take().unwrap_or_else(Agenda::new);
    (agenda.patience, agenda.work) = (patience, 0);
    let is_consistent = start(m, &mut agenda).and_then(|started| Ok(started && agenda.run(m)?));
    Wide::forget_all();
    m.spend(agenda.work);
    let is_consistent = is_consistent?;
    let Agenda { waiting, disequalities, patience, .. } = &mut *agenda;
    let mut paused = Cell::NIL;
    if is_consistent && !(disequalities.is_empty() && waiting.iter().all(VecDeque::is_empty)) {
        let queue = m.heap.list(waiting.iter().flatten().chain(&*disequalities).copied());
        paused = m.heap.cons(Cell::count(*patience), queue);
    }
    if agenda.work + agenda.members.len() + agenda.disequalities.len() < SLICE
        && agenda.importer.store.bytes() < 1 << 14
    {
        agenda.waiting.iter_mut().for_each(VecDeque::clear);
        agenda.disequalities.clear();
        agenda.members.clear();
        agenda.importer.clear();
        SPARE.set(Some(agenda));
    }
    Ok(is_consistent && m.unify(rest, paused))
}

/// The least value of an attribute and a bit for each from there on, if they fit in a cell.
#[inline]
fn mask_of(m: &Machine, state: Cell) -> Option<(i64, i64)> {
    let &[min, max, intervals, ..] = m.heap.arguments(state) else { return None };
    let (min, width) = (min.as_int()?, max.as_int()? - min.as_int()?);
    let full = (0..terms::MASK_BITS).contains(&width).then(|| (2 << width) - 1)?;
    Some((min, if intervals == Cell::NIL { full } else { intervals.as_int()? & full }))
}

fn has_bit(mask: i64, bit: i64) -> bool {
    (0..terms::MASK_BITS).contains(&bit) && mask >> bit & 1 == 1
}

fn refused(refusal: Refusal) -> Fault {
    match refusal {
        Refusal::Error(fault) => fault,
        Refusal::Unsuited => Fault::out_of_memory(),
    }
}

/// The attribute of a resolved variable, which gets one if it has none.
fn integral(m: &mut Machine, variable: Cell) -> Result<Cell> {
    if let Some(state) = terms::state(m, variable)? {
        return Ok(state);
    }
    let ends = [-Wide::INFINITY, Wide::INFINITY].map(|end| end.write(&mut m.heap));
    let state =
        m.heap.compound(known::FD, &[ends[0], ends[1], Cell::NIL, Cell::NIL, Cell::NIL, Cell::NIL]);
    m.put_attribute(variable, known::CLPFD.into(), state);
    Ok(state)
}

fn subscribe(m: &mut Machine, state: Cell, event: Event, pending: Cell) {
    let list = m.heap.cons(pending, m.heap.arguments(state)[terms::place(event)]);
    m.set_argument(state, terms::place(event), list);
}

/// Gives an attribute its first three arguments or, without one, binds the variable to the first.
fn narrow(m: &mut Machine, variable: Cell, state: Option<Cell>, domain: [Cell; 3]) {
    let Some(state) = state else {
        return match is_only_integral(m, variable) {
            true => m.bind_without_waking(variable, domain[0]),
            false => _ = m.unify(variable, domain[0]),
        };
    };
    for (at, part) in domain.into_iter().enumerate() {
        if m.heap.arguments(state)[at] != part {
            m.set_argument(state, at, part);
        }
    }
}

/// Whether a variable has no attribute but that of the solver.
pub fn is_only_integral(m: &Machine, variable: Cell) -> bool {
    let parts = m.heap.matching(m.attributes(variable), known::ATTRIBUTE);
    parts.is_some_and(|[module, _, rest]| module == known::CLPFD.into() && rest == Cell::NIL)
}

impl Agenda {
    fn new() -> Box<Agenda> {
        let (waiting, members, disequalities, patience, work) = Default::default();
        Box::new(Agenda {
            waiting,
            members,
            disequalities,
            patience,
            work,
            importer: Importer::new(),
        })
    }

    #[inline]
    fn schedule(&mut self, m: &Machine, pending: Cell) {
        match terms::live(&m.heap, pending) {
            Some((DISEQUALITY.., _)) => self.disequalities.push(pending),
            Some((priority, _)) if self.members.insert(pending) => {
                self.waiting[priority].push_back(pending)
            }
            _ => {}
        }
    }

    fn wake(&mut self, m: &Machine, state: Cell, event: Event) {
        for event in EVENTS.into_iter().filter(|&least| least <= event) {
            let list = m.heap.arguments(state)[terms::place(event)];
            terms::elements(&m.heap, list).for_each(|pending| self.schedule(m, pending));
        }
    }

    /// For one slice of work.
    fn run(&mut self, m: &mut Machine) -> Result<bool> {
        while self.work < SLICE + self.members.len() + self.disequalities.len()
            && let Some(pending) = self
                .disequalities
                .pop()
                .or_else(|| self.waiting.iter_mut().find_map(VecDeque::pop_front))
        {
            let Some((_, constraint)) = terms::live(&m.heap, pending) else { continue };
            let is_consistent = match self.exclude(m, constraint, pending)? {
                Some(is_consistent) => is_consistent,
                None => self.revise(m, constraint, Some(pending))?,
            };
            if !is_consistent {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A short cut for a disequality or an `all_different/1` in which a small integer is newly known.
    fn exclude(
        &mut self,
        m: &mut Machine,
        constraint: Cell,
        pending: Cell,
    ) -> Result<Option<bool>> {
        if let Some([x, y, offset]) = m.heap.matching(constraint, known::NOT_EQUALS) {
            let (other, value) = match (x.as_int(), y.as_int(), offset.as_int()) {
                (Some(value), _, Some(offset)) => (y, value - offset),
                (_, Some(value), Some(offset)) => (x, value + offset),
                _ => return Ok(None),
            };
            if other.is_var() {
                terms::kill(m, pending);
            }
            return self.remove(m, other, value).map(Some);
        }
        let Some([items, _]) = m.heap.matching(constraint, known::DIFFERENT) else {
            return Ok(None);
        };
        let mut known = terms::elements(&m.heap, items).filter(|item| !item.is_var());
        let (Some(value), None) = (known.next().and_then(Cell::as_int), known.next()) else {
            return Ok(None);
        };
        drop(known);
        let open: Vec<Cell> =
            terms::elements(&m.heap, items).filter(|item| item.is_var()).collect();
        let rest = m.heap.list(open.iter().copied());
        m.set_argument(m.heap.resolve(constraint), 0, rest);
        self.members.remove(&pending);
        if open.len() < 2 {
            terms::kill(m, pending);
        }
        for other in open {
            if !self.remove(m, m.heap.resolve(other), value)? {
                return Ok(Some(false));
            }
        }
        Ok(Some(true))
    }

    /// Takes a value from a resolved term, and tells whether any is left.
    fn remove(&mut self, m: &mut Machine, term: Cell, value: i64) -> Result<bool> {
        self.work += 1;
        if let Some(known) = term.as_int() {
            return Ok(known != value);
        }
        let small = terms::state(m, term)?.and_then(|state| Some((state, mask_of(m, state)?)));
        let Some((state, (min, mask))) = small.filter(|(_, (_, mask))| mask & (mask - 1) != 0)
        else {
            self.importer.clear();
            let x = self.importer.variable(m, term).map_err(refused)?;
            self.work += self.importer.store.span_count(x);
            let is_left = self.importer.store.remove(x, Wide::of(value)).is_ok();
            return self.write_back(m).map(|()| is_left);
        };
        if !has_bit(mask, value - min) {
            return Ok(true);
        }
        let left = mask & !(1 << (value - min));
        let (low, high) = (i64::from(left.trailing_zeros()), i64::from(left.ilog2()));
        let event = match () {
            _ if low == high => Event::Value,
            _ if low > 0 || value - min > high => Event::Bounds,
            _ => Event::Domain,
        };
        let is_whole = left >> low == (2 << (high - low)) - 1;
        let intervals = if is_whole { Cell::NIL } else { Cell::int(left >> low) };
        self.wake(m, state, event);
        narrow(
            m,
            term,
            Some(state).filter(|_| low < high),
            [Cell::int(min + low), Cell::int(min + high), intervals],
        );
        Ok(true)
    }

    /// Runs a constraint. One that is new has no `fd/3`, and gets it unless it is entailed at once.
    fn revise(&mut self, m: &mut Machine, constraint: Cell, pending: Option<Cell>) -> Result<bool> {
        Wide::forget_all();
        self.importer.clear();
        if let Some([order, x, y]) = m.heap.matching(constraint, known::COMPARE) {
            return self.compare(m, constraint, pending, [order, x, y]);
        }
        let mut propagator = self.importer.propagator(m, constraint).map_err(refused)?;
        // After a product that was too large, nothing that follows from it can be trusted.
        let check_room = |m: &Machine| m.reserve_cells(Wide::bytes() / size_of::<Cell>());
        check_room(m)?;
        let progress = propagator.propagate(&mut self.importer.store);
        self.work += 4 + propagator.cost() + Wide::bytes() / 64;
        check_room(m)?;
        let progress = match progress {
            Ok(progress) => progress,
            Err(Failure::NoSolution) => return Ok(false),
            Err(failure) => return Err(fault_of(m, failure)),
        };
        if matches!(propagator, Propagator::Different(_)) {
            // The values that are known have now been removed from the others for good.
            let open =
                m.heap.list(self.importer.terms.iter().copied().filter(|term| term.is_var()));
            m.set_argument(m.heap.resolve(constraint), 0, open);
        }
        let (constraint, priority) = match propagator {
            Propagator::Apart { x, y, offset } if pending.is_none() => {
                let parts =
                    [self.importer.terms[x], self.importer.terms[y], offset.write(&mut m.heap)];
                (m.heap.compound(known::NOT_EQUALS, &parts), DISEQUALITY)
            }
            _ => (constraint, propagator.priority()),
        };
        let pending = self.keep(m, constraint, pending, progress, propagator.event(), priority)?;
        // While it is a member, its own changes do not wake it.
        match (pending, progress) {
            (Some(pending), Progress::Stable) if self.importer.store.has_changes() => {
                self.members.insert(pending);
                self.write_back(m)?;
                self.members.remove(&pending);
            }
            _ => {
                pending.inspect(|pending| _ = self.members.remove(pending));
                self.write_back(m)?;
            }
        }
        let Progress::Same(x, y) = progress else { return Ok(true) };
        Ok(m.unify(self.importer.terms[x], self.importer.terms[y]))
    }

    /// `compare(Order, X, Y)` binds an atom, so it is no propagator, and no search can take it.
    fn compare(
        &mut self,
        m: &mut Machine,
        constraint: Cell,
        pending: Option<Cell>,
        [order, x, y]: [Cell; 3],
    ) -> Result<bool> {
        let x = self.importer.variable(m, x).map_err(refused)?;
        let y = self.importer.variable(m, y).map_err(refused)?;
        let (left, right) = (self.importer.store.bounds(x), self.importer.store.bounds(y));
        let found = match () {
            _ if left.1 < right.0 => Some(known::LESS),
            _ if right.1 < left.0 => Some(known::GREATER),
            _ => (x == y || left == right && left.0 == left.1).then_some(known::EQUALS),
        };
        let progress =
            if found.is_some() || !order.is_var() { Progress::Entailed } else { Progress::Stable };
        self.keep(m, constraint, pending, progress, Event::Bounds, 0)?;
        pending.inspect(|pending| _ = self.members.remove(pending));
        Ok(found.is_none_or(|found| m.unify(order, found.into())))
    }

    /// Kills a constraint that is done, or subscribes a new one that is not. Gives its `fd/3`.
    fn keep(
        &mut self,
        m: &mut Machine,
        constraint: Cell,
        pending: Option<Cell>,
        progress: Progress,
        event: Event,
        priority: usize,
    ) -> Result<Option<Cell>> {
        let is_done = matches!(progress, Progress::Entailed | Progress::Same(..));
        if let Some(pending) = pending {
            if is_done {
                terms::kill(m, pending);
            }
            return Ok(Some(pending));
        }
        let pending = (!is_done).then(|| {
            let dead = m.heap.variable();
            m.heap.compound(known::FD, &[dead, Cell::count(priority), constraint])
        });
        for (x, &term) in self.importer.terms.iter().enumerate() {
            if term.is_var() && !(is_done && self.importer.store.is_fixed(x)) {
                let state = integral(m, term)?;
                pending.inspect(|&pending| subscribe(m, state, event, pending));
            }
        }
        Ok(pending)
    }

    fn write_back(&mut self, m: &mut Machine) -> Result<()> {
        while let Some((x, event)) = self.importer.store.take_change() {
            let variable = m.heap.resolve(self.importer.terms[x]);
            let state = terms::state(m, variable)?;
            if let Some(state) = state.filter(|&state| self.is_worth_following(m, x, event, state))
            {
                self.wake(m, state, event);
            }
            let domain = terms::domain_terms(&mut m.heap, &self.importer.store, x);
            m.reserve_cells(6 * self.importer.store.span_count(x))?;
            narrow(m, variable, state.filter(|_| event != Event::Value), domain);
        }
        Ok(())
    }

    fn is_worth_following(&mut self, m: &Machine, x: Var, event: Event, state: Cell) -> bool {
        let (min, max) = self.importer.store.bounds(x);
        if event == Event::Value || min.is_finite() && max.is_finite() {
            return true;
        }
        let (bound, place) = if min.is_finite() { (min, 0) } else { (max, 1) };
        if bound.is_finite() && !m.heap.is_integer(m.heap.arguments(state)[place]) {
            return true;
        }
        self.patience = self.patience.saturating_sub(1);
        self.patience > 0 && (!bound.is_finite() || bound.bits() <= RUNAWAY_BITS)
    }
}
