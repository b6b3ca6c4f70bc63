//! Walks over a term that cost in proportion to its shared size, cyclic or not.

use std::mem::replace;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use super::cell::{Space, Tagged};
use super::notes::Notes;
use super::{Cell, Heap, Terms};

/// Chooses the steps of a walk at which to check for a term met before.
///
/// Most terms are trees, and remembering every node would slow them all. So only one step in 256 is
/// checked until one of those repeats or the walk has outlasted any tree, and then every step.
struct Sampler {
    countdown: u32,
    samples_left: usize,
    has_repeated: bool,
}

impl Sampler {
    const STRIDE: u32 = 256;

    /// For a walk within so many cells.
    #[cfg_attr(optimised, inline(always))]
    fn new(cells: usize) -> Sampler {
        let samples_left = cells / Sampler::STRIDE as usize;
        Sampler { countdown: Sampler::STRIDE, samples_left, has_repeated: false }
    }

    #[cfg_attr(optimised, inline(always))]
    fn is_due(&mut self) -> bool {
        self.countdown -= 1;
        self.countdown == 0
    }

    fn note(&mut self, repeats: bool) -> bool {
        self.has_repeated |= repeats;
        self.samples_left = if repeats { 0 } else { self.samples_left.saturating_sub(1) };
        self.countdown = if self.samples_left == 0 { 1 } else { Sampler::STRIDE };
        repeats
    }
}

/// A number of its own for each compound term, which takes at least two cells.
fn place<S: Space>(term: Tagged<S>) -> usize {
    term.address() / 2
}

/// Notices when a walk meets a compound term again.
pub struct Revisits(Sampler, Option<Notes<bool>>);

impl Revisits {
    #[cfg_attr(optimised, inline(always))]
    pub fn new(cells: usize) -> Revisits {
        Revisits(Sampler::new(cells), None)
    }

    /// True only if the term was met before, so that the walk may skip it.
    #[cfg_attr(optimised, inline(always))]
    pub fn repeats<S: Space>(&mut self, term: Tagged<S>) -> bool {
        self.0.is_due() && self.remember(place(term))
    }

    #[cold]
    fn remember(&mut self, place: usize) -> bool {
        self.0.note(replace(self.1.get_or_insert_default().at(place), true))
    }
}

/// Notices when a walk over two terms meets a pair that follows from those it has matched. The
/// matched terms form classes (union-find), so the walk is linear even where the pairs are not.
pub struct Matches(Sampler, Option<Notes<Option<NonZeroUsize>>>);

impl Matches {
    #[cfg_attr(optimised, inline(always))]
    pub fn new(cells: usize) -> Matches {
        Matches(Sampler::new(cells), None)
    }

    /// True only if the walk may skip this pair of compound terms.
    #[cfg_attr(optimised, inline(always))]
    pub fn repeats(&mut self, left: Cell, right: Cell) -> bool {
        // A term on the right is not the same node as that term on the left.
        self.0.is_due() && self.unite([place(left) + 1, !place(right)])
    }

    #[cold]
    fn unite(&mut self, nodes: [usize; 2]) -> bool {
        let parents = self.1.get_or_insert_default();
        let [left, right] = nodes.map(|mut node| {
            while let Some(parent) = parents.get(node) {
                let next = parents.get(parent.get()).unwrap_or(parent);
                (*parents.at(node), node) = (Some(next), next.get());
            }
            node
        });
        *parents.at(left) = NonZeroUsize::new(right).filter(|_| left != right);
        self.0.note(left == right)
    }
}

/// Visits the resolved subterms depth first, left to right. A shared subterm is visited at least
/// once. Gives `Continue(true)` if any was skipped.
#[inline]
pub fn subterms<S: Space>(
    cells: &(impl Terms<S> + ?Sized),
    term: Tagged<S>,
    mut visit: impl FnMut(Tagged<S>) -> ControlFlow<()>,
) -> ControlFlow<(), bool> {
    let mut revisits = Revisits::new(cells.words().len());
    let mut waiting: Vec<&[Tagged<S>]> = Vec::new();
    let root = [term];
    let mut siblings = &root[..];
    loop {
        let Some((&first, rest)) = siblings.split_first() else {
            match waiting.pop() {
                Some(next) => siblings = next,
                None => return ControlFlow::Continue(revisits.0.has_repeated),
            }
            continue;
        };
        siblings = rest;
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
pub fn contains<S: Space>(
    cells: &(impl Terms<S> + ?Sized),
    term: Tagged<S>,
    mut test: impl FnMut(Tagged<S>) -> bool,
) -> bool {
    let visit = |cell| if test(cell) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    subterms(cells, term, visit).is_break()
}

/// Whether a walk meets subterms again often enough to notice, as it does in any cyclic term.
pub fn is_shared(cells: &Heap, term: Cell) -> bool {
    subterms(cells, term, |_| ControlFlow::Continue(())) == ControlFlow::Continue(true)
}

pub fn is_ground(cells: &Heap, term: Cell) -> bool {
    !contains(cells, term, Cell::is_var)
}

/// The distinct variables of a term, in the order in which they first appear.
pub fn variables(cells: &Heap, term: Cell) -> Vec<Cell> {
    const SCANNED: usize = 16;
    let mut found: Vec<Cell> = Vec::new();
    let mut later: Option<Notes<bool>> = None;
    contains(cells, term, |cell| {
        if cell.is_var()
            && !found[..found.len().min(SCANNED)].contains(&cell)
            && (found.len() < SCANNED
                || !replace(later.get_or_insert_default().at(cell.address()), true))
        {
            found.push(cell);
        }
        false
    });
    found
}

/// The variables that occur once, in the order in which they appear.
pub fn singletons(cells: &Heap, term: Cell) -> Vec<Cell> {
    // A node is entered at most twice, which is enough to see all below it twice.
    let mut visits = <[Notes<u8>; 2]>::default();
    let (mut waiting, mut found) = (vec![term], Vec::new());
    while let Some(cell) = waiting.pop().map(|cell| cells.resolve(cell)) {
        if cell.is_atomic() {
            continue;
        }
        let count = visits[usize::from(cell.is_var())].at(cell.address());
        if *count < 2 {
            *count += 1;
            waiting.extend(cells.arguments(cell).iter().rev());
            found.extend(cell.is_var().then_some(cell));
        }
    }
    found.retain(|variable| visits[1].get(variable.address()) == 1);
    found
}

/// The compound subterms that a depth-first walk meets inside themselves. Cutting the term at
/// these leaves it finite; an acyclic term has none.
pub fn cycle_points(cells: &Heap, term: Cell) -> Vec<Cell> {
    #[derive(Clone, Copy, Default)]
    enum Visit {
        #[default]
        Never,
        Open,
        Reported,
        Closed,
    }
    if !is_shared(cells, term) {
        return Vec::new();
    }
    let root = cells.resolve(term);
    let mut states = Notes::default();
    *states.at(place(root)) = Visit::Open;
    let mut path = vec![(root, 0)];
    let mut points = Vec::new();
    while let Some((parent, next)) = path.last_mut() {
        let Some(&argument) = cells.arguments(*parent).get(*next) else {
            *states.at(place(*parent)) = Visit::Closed;
            path.pop();
            continue;
        };
        *next += 1;
        let child = cells.resolve(argument);
        match child.is_compound().then(|| states.at(place(child))) {
            Some(state @ Visit::Open) => {
                *state = Visit::Reported;
                points.push(child);
            }
            Some(state @ Visit::Never) => {
                *state = Visit::Open;
                path.push((child, 0));
            }
            _ => {}
        }
    }
    points
}

/// The number of nodes that an acyclic term would have without sharing, up to `usize::MAX`.
pub fn tree_size(cells: &Heap, term: Cell) -> usize {
    let mut sizes = Notes::<usize>::default();
    let mut path = vec![(cells.resolve(term), 0, 1_usize)];
    loop {
        let top = path.len() - 1;
        let (parent, next, size) = path[top];
        let Some(child) = cells.arguments(parent).get(next).map(|&child| cells.resolve(child))
        else {
            if top == 0 {
                return size;
            }
            *sizes.at(place(parent)) = size;
            path.pop();
            continue;
        };
        match if child.is_compound() { sizes.get(place(child)) } else { 1 } {
            0 => path.push((child, 0, 1)),
            known => path[top] = (parent, next + 1, size.saturating_add(known)),
        }
    }
}

pub fn is_cyclic(cells: &Heap, term: Cell) -> bool {
    !cycle_points(cells, term).is_empty()
}

/// Walks two terms in step. `visit` sees each pair of resolved subterms, except those with the
/// same functor, whose arguments are walked instead.
#[inline]
pub fn pairs<B>(
    cells: &Heap,
    mut left: Cell,
    mut right: Cell,
    skip_identical: bool,
    mut visit: impl FnMut(Cell, Cell) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let mut matches = Matches::new(cells.len());
    let mut waiting: Vec<(&[Cell], &[Cell])> = Vec::new();
    let mut siblings: (&[Cell], &[Cell]) = (&[], &[]);
    loop {
        (left, right) = (cells.resolve(left), cells.resolve(right));
        if !(skip_identical && left == right) {
            match (cells.callable(left), cells.callable(right)) {
                (Some((f, lefts)), Some((g, rights))) if f == g && left.is_compound() => {
                    if !matches.repeats(left, right) {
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
