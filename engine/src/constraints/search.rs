//! Depth-first search, and branch and bound, over a store of small integers.
//!
//! A search knows nothing of the heap, and can pause after any propagator.

use std::collections::VecDeque;

use super::SLICE;
use super::propagator::{PRIORITIES, Progress, Propagator};
use super::store::{Event, Failure, Mark, Pruned, Store, Var};

#[derive(Clone, Copy, PartialEq)]
pub enum Selection {
    Leftmost,
    FewestValues,
    /// Of those with the fewest values, the one with the most constraints.
    MostConstrained,
    LeastMin,
    GreatestMax,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Branching {
    Step,
    /// As a step, but the same variable is tried again.
    Enumerate,
    Bisect,
}

#[derive(Clone, Copy)]
pub struct Strategy {
    pub selection: Selection,
    pub is_upward: bool,
    pub branching: Branching,
}

/// What each variable's changes set off.
#[derive(Clone, Default)]
struct Watchers {
    /// The propagators, in the order of the events that they need.
    propagators: Vec<u32>,
    /// How many of them each event wakes.
    woken: [u32; 4],
    /// Disequalities are so cheap that they run without the queue: the other variable and its offset.
    apart: Vec<(Var, i64)>,
    /// Each `all_different/1` that it is in, and its place there.
    groups: Vec<(usize, usize)>,
}

/// A branch that is still to be tried.
struct Alternative {
    mark: Mark,
    entailed: usize,
    /// The variables to label before this one are fixed.
    first: usize,
    x: Var,
    /// The last value that the first branch had.
    value: i64,
}

pub enum Report {
    Solved,
    Paused,
    Exhausted,
}

pub struct Labeler {
    pub store: Store<i64>,
    propagators: Vec<Propagator<i64>>,
    /// The priority and the cost of each.
    weights: Vec<(u32, u32)>,
    /// Whether each is queued or entailed, so that nothing need wake it.
    is_blocked: Vec<bool>,
    entailed: Vec<u32>,
    watchers: Vec<Watchers>,
    queues: [VecDeque<u32>; PRIORITIES],
    /// The fixed variables whose disequalities have yet to run.
    fixed: Vec<Var>,
    labelled: Vec<Var>,
    first: usize,
    again: Option<Var>,
    strategy: Strategy,
    alternatives: Vec<Alternative>,
    /// A variable, and the most that it may be in any further solution.
    pub bound: Option<(Var, i64)>,
    has_failed: bool,
    /// The steps since the last report.
    pub work: usize,
}

impl Labeler {
    /// Each propagator comes with its variables, of which the store has `count`.
    pub fn new(
        store: Store<i64>,
        count: usize,
        constraints: Vec<(Propagator<i64>, Vec<Var>)>,
        labelled: Vec<Var>,
        strategy: Strategy,
    ) -> Labeler {
        let mut watchers = vec![Watchers::default(); count];
        for event in [Event::Domain, Event::Bounds, Event::Value] {
            let matching = constraints.iter().enumerate().filter(|(_, one)| one.0.event() == event);
            for (number, (propagator, variables)) in matching {
                match *propagator {
                    Propagator::Apart { x, y, offset } => {
                        watchers[x].apart.push((y, -offset));
                        watchers[y].apart.push((x, offset));
                    }
                    Propagator::Different(ref items) => {
                        (0..)
                            .zip(items)
                            .for_each(|(place, &x)| watchers[x].groups.push((number, place)));
                    }
                    _ => {
                        variables.iter().for_each(|&x| watchers[x].propagators.push(number as u32))
                    }
                }
            }
            watchers
                .iter_mut()
                .for_each(|own| own.woken[event as usize] = own.propagators.len() as u32);
        }
        let propagators: Vec<_> = constraints.into_iter().map(|one| one.0).collect();
        let weights =
            propagators.iter().map(|one| (one.priority() as u32, one.cost().min(SLICE) as u32));
        let mut queues: [VecDeque<u32>; PRIORITIES] = Default::default();
        (0..)
            .zip(weights.clone())
            .for_each(|(number, (priority, _))| queues[priority as usize].push_back(number));
        Labeler {
            store,
            weights: weights.collect(),
            is_blocked: vec![true; propagators.len()],
            propagators,
            entailed: Vec::new(),
            watchers,
            queues,
            fixed: Vec::new(),
            labelled,
            first: 0,
            again: None,
            strategy,
            alternatives: Vec::new(),
            bound: None,
            has_failed: false,
            work: 0,
        }
    }

    /// What grows as the search goes deeper.
    pub fn trail_bytes(&self) -> usize {
        self.store.bytes() + size_of_val(&self.alternatives[..])
    }

    pub fn may_have_more(&self) -> bool {
        !self.alternatives.is_empty()
    }

    /// At a solution.
    pub fn is_entailed(&self, number: usize) -> bool {
        match self.propagators[number] {
            Propagator::Apart { x, y, .. } => self.store.is_fixed(x) || self.store.is_fixed(y),
            Propagator::Different(ref items) => {
                items.iter().filter(|&&x| !self.store.is_fixed(x)).nth(1).is_none()
            }
            _ => self.is_blocked[number],
        }
    }

    /// Goes on to the next solution, or for one slice of work.
    pub fn advance(&mut self) -> Pruned<Report> {
        self.work = 0;
        while self.work < SLICE {
            let start = match std::mem::take(&mut self.has_failed) {
                true => match self.backtrack() {
                    Some(start) => start,
                    None => return Ok(Report::Exhausted),
                },
                false => Ok(()),
            };
            match start.and_then(|()| self.propagate()) {
                Ok(false) => break,
                Ok(true) => match self.choose() {
                    Some(x) => self.has_failed = self.branch(x).is_err(),
                    None => {
                        self.has_failed = true;
                        return Ok(Report::Solved);
                    }
                },
                Err(Failure::NoSolution) => self.has_failed = true,
                Err(failure) => return Err(failure),
            }
        }
        Ok(Report::Paused)
    }

    #[cfg_attr(optimised, inline(always))]
    fn schedule(&mut self) {
        while let Some((x, event)) = self.store.take_change() {
            let watchers = &self.watchers[x];
            for &number in &watchers.propagators[..watchers.woken[event as usize] as usize] {
                if !std::mem::replace(&mut self.is_blocked[number as usize], true) {
                    self.queues[self.weights[number as usize].0 as usize].push_back(number);
                }
            }
            if event == Event::Value {
                self.fixed.push(x);
            }
        }
    }

    /// Whether it reached a fixpoint within the slice.
    fn propagate(&mut self) -> Pruned<bool> {
        self.schedule();
        loop {
            while let Some(x) = self.fixed.pop() {
                self.exclude(x)?;
                self.schedule();
            }
            if self.work >= SLICE {
                return Ok(false);
            }
            let Some(number) = self.queues.iter_mut().find_map(VecDeque::pop_front) else {
                return Ok(true);
            };
            let at = number as usize;
            self.work += self.weights[at].1 as usize + 1;
            match self.propagators[at].propagate(&mut self.store) {
                Ok(Progress::Entailed) => {
                    self.entailed.push(number);
                    self.schedule();
                }
                Ok(Progress::Stable) => {
                    self.schedule();
                    self.is_blocked[at] = false;
                }
                progress => {
                    self.is_blocked[at] = false;
                    progress?;
                    self.schedule();
                }
            }
        }
    }

    /// Removes the value of a fixed variable from those that must differ from it.
    #[cfg_attr(optimised, inline(always))]
    fn exclude(&mut self, x: Var) -> Pruned {
        let (value, watchers) = (self.store.min(x), &self.watchers[x]);
        self.work += 1 + watchers.apart.len() / 4;
        watchers.apart.iter().try_for_each(|&(y, offset)| self.store.remove(y, value + offset))?;
        for &(group, place) in &watchers.groups {
            let Propagator::Different(items) = &self.propagators[group] else { continue };
            self.work += items.len() / 4;
            items[..place].iter().try_for_each(|&y| self.store.remove(y, value))?;
            items[place + 1..].iter().try_for_each(|&y| self.store.remove(y, value))?;
        }
        Ok(())
    }

    fn choose(&mut self) -> Option<Var> {
        let store = &self.store;
        if let Some(x) = self.again.take().filter(|&x| !store.is_fixed(x)) {
            return Some(x);
        }
        self.first += self.labelled[self.first..].iter().position(|&x| !store.is_fixed(x))?;
        let rest = self.labelled[self.first..].iter().copied();
        let mut open = rest.clone().filter(|&x| !store.is_fixed(x));
        if self.strategy.selection != Selection::Leftmost {
            self.work += (self.labelled.len() - self.first) / 4;
        }
        match self.strategy.selection {
            Selection::Leftmost => open.next(),
            Selection::FewestValues => {
                let mut best = (i64::MAX, None);
                for x in rest {
                    match self.store.counted_size(x) {
                        1 => {}
                        2 => return Some(x),
                        size if size < best.0 => best = (size, Some(x)),
                        _ => {}
                    }
                }
                best.1
            }
            Selection::MostConstrained => {
                open.min_by_key(|&x| (store.size(x), usize::MAX - self.degree(x)))
            }
            Selection::LeastMin => open.min_by_key(|&x| store.min(x)),
            Selection::GreatestMax => open.min_by_key(|&x| -store.max(x)),
        }
    }

    fn degree(&self, x: Var) -> usize {
        let Watchers { propagators, apart, groups, .. } = &self.watchers[x];
        let live = propagators.iter().filter(|&&number| !self.is_blocked[number as usize]);
        live.count() + apart.iter().filter(|(y, _)| !self.store.is_fixed(*y)).count() + groups.len()
    }

    fn branch(&mut self, x: Var) -> Pruned {
        let (Strategy { is_upward, branching, .. }, (min, max)) =
            (self.strategy, self.store.bounds(x));
        let value = match branching {
            Branching::Bisect => ((min + max) / 2).min(max - 1) + i64::from(!is_upward),
            _ if is_upward => min,
            _ => max,
        };
        let (mark, entailed) = (self.store.descend(), self.entailed.len());
        self.alternatives.push(Alternative { mark, entailed, first: self.first, x, value });
        self.work += 1;
        if is_upward { self.store.at_most(x, value) } else { self.store.at_least(x, value) }
    }

    /// Starts on the newest alternative, if there is one.
    fn backtrack(&mut self) -> Option<Pruned> {
        let Alternative { mark, entailed, first, x, value } = self.alternatives.pop()?;
        self.store.ascend(mark);
        self.fixed.clear();
        for queue in &mut self.queues {
            while let Some(number) = queue.pop_front() {
                self.is_blocked[number as usize] = false;
            }
        }
        self.entailed.drain(entailed..).for_each(|number| self.is_blocked[number as usize] = false);
        (self.first, self.again) =
            (first, (self.strategy.branching == Branching::Enumerate).then_some(x));
        let rest = match self.strategy.is_upward {
            true => self.store.at_least(x, value + 1),
            false => self.store.at_most(x, value - 1),
        };
        Some(rest.and_then(|()| {
            self.bound.map_or(Ok(()), |(cost, most)| self.store.at_most(cost, most))
        }))
    }
}
