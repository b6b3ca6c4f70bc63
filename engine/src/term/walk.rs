//! Walks over a term that cost in proportion to its shared size, cyclic or not.

use std::hash::Hash;
use std::ops::ControlFlow;

use super::pace::{Litter, Map, Pace, Paced, Set};
use super::{Cell, Terms};

/// Notices when a walk meets a compound term again.
///
/// Most terms are trees, and remembering every node would slow them all. So only one step in
/// [`Revisits::STRIDE`] is remembered until one of those repeats, and every step from then on.
pub struct Revisits<K> {
    countdown: u32,
    found: bool,
    seen: Option<Set<K>>,
}

impl<K: Hash + Eq> Revisits<K> {
    const STRIDE: u32 = 256;

    #[inline(always)]
    pub fn new() -> Self {
        Revisits { countdown: Self::STRIDE, found: false, seen: None }
    }

    /// True only if `node` was met before, so that the walk may skip it.
    #[inline(always)]
    pub fn repeats(&mut self, node: K) -> bool {
        self.countdown -= 1;
        self.countdown == 0 && self.remember(node)
    }

    #[cold]
    fn remember(&mut self, node: K) -> bool {
        let repeated = !self.seen.get_or_insert_default().insert(node);
        self.found |= repeated;
        self.countdown = if self.found { 1 } else { Self::STRIDE };
        repeated
    }
}

/// Visits the resolved subterms depth first, left to right. A shared subterm is visited at least
/// once. Gives `Continue(true)` if any was skipped.
#[inline]
pub fn subterms<B>(
    cells: &[Cell],
    term: Cell,
    mut visit: impl FnMut(Cell) -> ControlFlow<B>,
) -> ControlFlow<B, bool> {
    let (mut revisits, mut pace) = (Revisits::new(), Pace::default());
    let mut waiting: Vec<&[Cell]> = Vec::new();
    let root = [term];
    let mut siblings = &root[..];
    loop {
        let Some((&first, rest)) = siblings.split_first() else {
            match waiting.pop() {
                Some(next) => siblings = next,
                None => return ControlFlow::Continue(revisits.found),
            }
            continue;
        };
        siblings = rest;
        pace.step();
        let cell = cells.resolve(first);
        visit(cell)?;
        if cell.is_compound() && !revisits.repeats(cell) {
            if !rest.is_empty() {
                waiting.push(rest);
            }
            siblings = cells.arguments(cell);
        }
    }
}

/// Whether some resolved subterm passes the test.
#[inline]
pub fn contains(cells: &[Cell], term: Cell, mut test: impl FnMut(Cell) -> bool) -> bool {
    let visit = |cell| if test(cell) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    subterms(cells, term, visit).is_break()
}

/// Whether a walk meets subterms again often enough to notice, as it does in any cyclic term.
pub fn is_shared(cells: &[Cell], term: Cell) -> bool {
    subterms::<()>(cells, term, |_| ControlFlow::Continue(())) == ControlFlow::Continue(true)
}

pub fn is_ground(cells: &[Cell], term: Cell) -> bool {
    !contains(cells, term, Cell::is_var)
}

/// The distinct variables of a term, in the order in which they first appear.
pub fn variables(cells: &[Cell], term: Cell) -> Vec<Cell> {
    const SCANNED: usize = 16;
    let mut found: Vec<Cell> = Vec::new();
    let mut later: Option<Set<Cell>> = None;
    contains(cells, term, |cell| {
        if cell.is_var()
            && !found[..found.len().min(SCANNED)].contains(&cell)
            && (found.len() < SCANNED || later.get_or_insert_default().insert(cell))
        {
            found.push(cell);
        }
        false
    });
    found
}

/// The variables that occur once, in the order in which they appear.
pub fn singletons(cells: &[Cell], term: Cell) -> Vec<Cell> {
    // A node is entered at most twice, which is enough to see all below it twice.
    let visits = &mut Litter::<Map<Cell, u8>>::default().0;
    let (mut waiting, mut found, mut pace) = (vec![term], Vec::new(), Pace::default());
    while let Some(cell) = waiting.pop().map(|cell| cells.resolve(cell)) {
        pace.step();
        if cell.is_atomic() {
            continue;
        }
        let count = visits.entry(cell).or_default();
        if *count < 2 {
            *count += 1;
            waiting.extend(cells.arguments(cell).iter().rev().paced());
            found.extend(cell.is_var().then_some(cell));
        }
    }
    found.retain(|variable| visits[variable] == 1);
    found
}

/// The compound subterms that a depth-first walk meets inside themselves. Cutting the term at
/// these leaves it finite; an acyclic term has none.
pub fn cycle_points(cells: &[Cell], term: Cell) -> Vec<Cell> {
    #[derive(PartialEq)]
    enum State {
        Open,
        Reported,
        Closed,
    }
    if !is_shared(cells, term) {
        return Vec::new();
    }
    let root = cells.resolve(term);
    let mut states: Map<Cell, State> = Map::from_iter([(root, State::Open)]);
    let mut path = vec![(root, 0)];
    let mut points = Vec::new();
    while let Some((parent, next)) = path.last_mut() {
        let Some(&argument) = cells.arguments(*parent).get(*next) else {
            states.insert(*parent, State::Closed);
            path.pop();
            continue;
        };
        *next += 1;
        let child = cells.resolve(argument);
        match states.get_mut(&child) {
            Some(state @ State::Open) => {
                *state = State::Reported;
                points.push(child);
            }
            None if child.is_compound() => {
                states.insert(child, State::Open);
                path.push((child, 0));
            }
            _ => {}
        }
    }
    points
}

/// The number of nodes that an acyclic term would have without sharing, up to `usize::MAX`.
pub fn tree_size(cells: &[Cell], term: Cell) -> usize {
    let (mut sizes, mut pace) = (Map::<Cell, usize>::default(), Pace::default());
    let mut path = vec![(cells.resolve(term), 0, 1_usize)];
    loop {
        pace.step();
        let top = path.len() - 1;
        let (parent, next, size) = path[top];
        let Some(child) = cells.arguments(parent).get(next).map(|&child| cells.resolve(child))
        else {
            if top == 0 {
                return size;
            }
            sizes.insert(parent, size);
            path.pop();
            continue;
        };
        match if child.is_compound() { sizes.get(&child) } else { Some(&1) } {
            Some(&known) => path[top] = (parent, next + 1, size.saturating_add(known)),
            None => path.push((child, 0, 1)),
        }
    }
}

pub fn is_cyclic(cells: &[Cell], term: Cell) -> bool {
    !cycle_points(cells, term).is_empty()
}

/// Walks two terms in step. `visit` sees each pair of resolved subterms, except those with the
/// same functor, whose arguments are walked instead.
#[inline]
pub fn pairs<B>(
    cells: &[Cell],
    mut left: Cell,
    mut right: Cell,
    skip_identical: bool,
    mut visit: impl FnMut(Cell, Cell) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let (mut revisits, mut pace) = (Revisits::new(), Pace::default());
    let mut waiting: Vec<(&[Cell], &[Cell])> = Vec::new();
    let mut siblings: (&[Cell], &[Cell]) = (&[], &[]);
    loop {
        pace.step();
        (left, right) = (cells.resolve(left), cells.resolve(right));
        if !(skip_identical && left == right) {
            match (cells.callable(left), cells.callable(right)) {
                (Some((f, lefts)), Some((g, rights))) if f == g && left.is_compound() => {
                    if !revisits.repeats((left, right)) {
                        if !siblings.0.is_empty() {
                            waiting.push(siblings);
                        }
                        siblings = (lefts, rights);
                    }
                }
                _ => visit(left, right)?,
            }
        }
        if siblings.0.is_empty() {
            let Some(next) = waiting.pop() else { return ControlFlow::Continue(()) };
            siblings = next;
        }
        (left, right) = (siblings.0[0], siblings.1[0]);
        siblings = (&siblings.0[1..], &siblings.1[1..]);
    }
}
