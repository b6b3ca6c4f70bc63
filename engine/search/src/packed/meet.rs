//! Breadth-first search on keys: the census, and shortest paths from one end or from both.
//!
//! Where layers grow fast, a round first looks for a meeting among a frontier's successors, and
//! stores them only if there is none. So the last and largest layer takes no memory. The states on
//! shortest paths are then traced out from the meetings, and the paths are read off in move order.
//! States are numbered in the order of the first paths to them, so the first solution passes the
//! meeting that has the lowest number on the start's side.

use std::collections::HashMap;
use std::sync::Arc;

use super::kernel::Kernel;
use super::layers::Layers;
use super::race::{Answers, Contender, RaceTurn, TurnResult};
use super::rules::Puzzle;
use crate::forecast::Forecast;
use crate::host::{Claim, SearchHost, SearchResult, grouped};
use crate::search::Settings;

/// The effort of making a successor and looking it up, and of storing it instead.
const PROBE_EFFORT: f64 = 12.0;
const STORE_EFFORT: f64 = 28.0;
const ROUND_EFFORT: u64 = 500;

/// Returns the size of each layer, and how many states were expanded.
pub fn census(
    puzzle: &Puzzle,
    max_length: Option<u32>,
    trace: bool,
    host: &mut dyn SearchHost,
) -> SearchResult<(Vec<u64>, u64)> {
    let mut layers = Layers::new(puzzle.start.len(), &puzzle.start, host)?;
    let mut counts = Vec::new();
    while !layers.frontier().is_empty() {
        let size = layers.frontier().len() as u64;
        if trace {
            host.trace(&format!("depth {}: frontier {}", layers.depth(), grouped(size)));
        }
        counts.push(size);
        if max_length.is_some_and(|most| layers.depth() == most as usize) {
            break;
        }
        layers.grow(&puzzle.forward, host).map_err(|stop| stop.after(|| layers.status()))?;
    }
    Ok((counts, layers.frontier().start as u64))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Start,
    Goal,
}

/// The search for a shortest path, one layer at a time.
pub struct Meeting {
    puzzle: Arc<Puzzle>,
    settings: Settings,
    /// That of every move.
    cost: f64,
    near: Layers,
    /// If the goals can be listed and the moves undone.
    far: Option<Layers>,
    /// The end whose successors have been looked up, and not yet stored.
    unstored: Option<Side>,
    /// No solution has this many moves or fewer, but for the empty one.
    length: usize,
    /// The successors of a state in the last round.
    branching: f64,
    expanded: u64,
    spent: u64,
    forecast: Forecast,
    claim: Claim,
}

impl Puzzle {
    /// The moves that lead away from an end.
    fn outward(&self, end: Side) -> Option<&Kernel> {
        if end == Side::Start { Some(&self.forward) } else { self.backward.as_ref() }
    }
}

impl Meeting {
    pub fn new(
        puzzle: Arc<Puzzle>,
        cost: f64,
        settings: Settings,
        host: &mut dyn SearchHost,
    ) -> SearchResult<Meeting> {
        let width = puzzle.start.len();
        let goals = puzzle.backward.as_ref().and(puzzle.goal_keys.as_ref());
        Ok(Meeting {
            near: Layers::new(width, &puzzle.start, host)?,
            far: goals.map(|goals| Layers::new(width, goals, host)).transpose()?,
            puzzle,
            settings,
            cost,
            unstored: None,
            length: 0,
            branching: 1.0,
            expanded: 0,
            spent: 0,
            forecast: Forecast::default(),
            claim: Claim::new(host),
        })
    }

    /// The layers of an end, and those of the other.
    fn sides(&mut self, end: Side) -> (&mut Layers, Option<&mut Layers>) {
        match (end, self.far.as_mut()) {
            (Side::Goal, Some(far)) => (far, Some(&mut self.near)),
            (_, far) => (&mut self.near, far),
        }
    }

    fn frontier(&self, end: Side) -> usize {
        let layers = if end == Side::Start { Some(&self.near) } else { self.far.as_ref() };
        layers.map_or(usize::MAX, |layers| layers.frontier().len())
    }

    fn effort(&self, states: f64, per_successor: f64) -> u64 {
        let per_state =
            self.puzzle.forward.selection_effort() as f64 + self.branching * per_successor;
        ROUND_EFFORT + (states * per_state) as u64
    }

    fn spend(&mut self, states: usize, successors: usize, per_successor: f64) {
        self.branching = successors as f64 / states.max(1) as f64;
        let effort = self.effort(states as f64, per_successor);
        self.spent += effort;
        self.forecast.spend(effort);
    }

    fn grow(&mut self, end: Side, kernel: &Kernel, host: &mut dyn SearchHost) -> SearchResult<()> {
        let states = self.frontier(end);
        let successors = self.sides(end).0.grow(kernel, host)?;
        self.spend(states, successors, STORE_EFFORT);
        Ok(())
    }

    /// Looks for solutions that are one move longer.
    fn round(&mut self, puzzle: &Puzzle, host: &mut dyn SearchHost) -> SearchResult<TurnResult> {
        if self.settings.max_length.is_some_and(|most| self.length >= most as usize) {
            return Ok(TurnResult::Unsolvable);
        }
        if let Some(end) = self.unstored.take()
            && let Some(kernel) = puzzle.outward(end)
        {
            self.grow(end, kernel, host)?;
        }
        let end = if self.frontier(Side::Goal) < self.frontier(Side::Start) {
            Side::Goal
        } else {
            Side::Start
        };
        let (size, depth) = (self.frontier(end), self.sides(end).0.depth());
        let Some(kernel) = puzzle.outward(end).filter(|_| size > 0) else {
            return Ok(TurnResult::Unsolvable);
        };
        if self.settings.trace {
            let from = if end == Side::Goal { " from the goal" } else { "" };
            host.trace(&format!("depth {depth}{from}: frontier {}", grouped(size as u64)));
        }
        let middle = self.near.depth() + usize::from(end == Side::Start);
        let grows_slowly = depth > 0 && size < 2 * self.sides(end).0.layer(depth - 1).len();
        if grows_slowly {
            self.grow(end, kernel, host)?;
            self.expanded += size as u64;
        } else {
            self.unstored = Some(end);
        }
        let meetings = self.probe(puzzle, end, (!grows_slowly).then_some(kernel), host)?;
        self.length += 1;
        self.forecast.prove(self.bound());
        if meetings.is_empty() {
            return Ok(TurnResult::Undecided);
        }
        let (mut paths, length) = (self.paths(host), self.length);
        paths.trace(Side::Start, &self.near, &meetings, middle, |depth| depth, host)?;
        if let Some(far) = &self.far {
            paths.trace(
                Side::Goal,
                far,
                &meetings,
                length - middle,
                |depth| length - depth,
                host,
            )?;
        }
        Ok(TurnResult::Solved(Box::new(paths)))
    }

    /// The states of a frontier, or with a kernel their successors, that the other end has reached
    /// or that are goals.
    fn probe(
        &mut self,
        puzzle: &Puzzle,
        end: Side,
        kernel: Option<&Kernel>,
        host: &mut dyn SearchHost,
    ) -> SearchResult<Vec<u64>> {
        let (width, wants_all, length) = (puzzle.start.len(), self.settings.all, self.length);
        let (mut next, mut found, mut meetings) = (Vec::new(), Vec::new(), Vec::new());
        let (mut states, mut successors, mut lowest) = (0, 0, usize::MAX);
        for batch in self.sides(end).0.batches(&puzzle.forward) {
            let expanded = self.expanded + states as u64;
            host.poll(&|| {
                format!("more than {length} moves, {} states expanded", grouped(expanded))
            })?;
            states += batch.len();
            let (active, mut other) = self.sides(end);
            let mut keys = active.keys(batch);
            if let Some(kernel) = kernel {
                kernel.expand(keys, &mut next);
                keys = &next;
            }
            successors += keys.len() / width;
            found.clear();
            let mut add = |key: &[u64]| found.extend_from_slice(key);
            match &mut other {
                Some(other) => other.select(keys, |key, _| add(key)),
                None => keys.chunks_exact(width).filter(|key| puzzle.is_goal(key)).for_each(add),
            }
            if wants_all {
                self.claim.make_room(&mut meetings, found.len())?;
                meetings.extend_from_slice(&found);
            } else if end == Side::Start && !found.is_empty() {
                meetings = found[..width].to_vec();
                break;
            } else {
                for key in found.chunks_exact(width) {
                    if let Some(number) = self.near.number_of(key).filter(|&number| number < lowest)
                    {
                        (lowest, meetings) = (number, key.to_vec());
                    }
                }
            }
        }
        if kernel.is_some() {
            self.expanded += states as u64;
            self.spend(states, successors, PROBE_EFFORT);
        }
        Ok(meetings)
    }

    fn paths(&self, host: &dyn SearchHost) -> Paths {
        Paths {
            puzzle: self.puzzle.clone(),
            corridor: HashMap::new(),
            length: self.length,
            all: self.settings.all,
            waiting: vec![(0, 0, self.puzzle.start.clone())],
            path: Vec::new(),
            claim: Claim::new(host),
        }
    }
}

impl Contender for Meeting {
    fn advance(&mut self, turn: &RaceTurn, host: &mut dyn SearchHost) -> SearchResult<TurnResult> {
        let (puzzle, end) = (self.puzzle.clone(), self.spent.saturating_add(turn.allowance));
        if puzzle.is_goal(&puzzle.start) {
            return Ok(TurnResult::Solved(Box::new(Some(Vec::new()))));
        }
        loop {
            match self.round(&puzzle, host)? {
                TurnResult::Undecided if self.spent + self.next_step() <= end => {}
                result => return Ok(result),
            }
        }
    }

    fn bound(&self) -> f64 {
        (self.length + 1) as f64 * self.cost
    }

    fn spent(&self) -> u64 {
        self.spent
    }

    fn effort_to_pass(&self, target: f64) -> f64 {
        let next = self.next_step() as f64;
        if target > self.bound() { self.forecast.effort_to_pass(target).max(next) } else { next }
    }

    fn next_step(&self) -> u64 {
        let size = |end| self.frontier(end) as f64;
        let grown =
            |end| size(end) * if self.unstored == Some(end) { self.branching * 0.75 } else { 1.0 };
        self.unstored.map_or(0, |end| self.effort(size(end), STORE_EFFORT))
            + self.effort(grown(Side::Start).min(grown(Side::Goal)), PROBE_EFFORT)
    }

    fn expanded(&self) -> u64 {
        self.expanded
    }

    fn status(&self) -> String {
        let stored = self.near.count() + self.far.as_ref().map_or(0, Layers::count);
        format!("{} states, depth {}", grouped(stored as u64), self.length)
    }
}

/// The shortest solutions of a puzzle.
struct Paths {
    puzzle: Arc<Puzzle>,
    /// The states on shortest paths, each with its distance from the start.
    corridor: HashMap<Vec<u64>, usize>,
    length: usize,
    all: bool,
    /// The moves still to try, the next one last: each with its depth, number and result.
    waiting: Vec<(usize, u32, Vec<u64>)>,
    path: Vec<u32>,
    claim: Claim,
}

impl Paths {
    /// Adds the states between the meetings, which lie `reach` moves out, and an end.
    /// `distance` turns a depth on that side into a distance from the start.
    fn trace(
        &mut self,
        end: Side,
        layers: &Layers,
        meetings: &[u64],
        reach: usize,
        distance: impl Fn(usize) -> usize,
        host: &mut dyn SearchHost,
    ) -> SearchResult<()> {
        let puzzle = self.puzzle.clone();
        let inward = puzzle.outward(if end == Side::Start { Side::Goal } else { Side::Start });
        let width = puzzle.start.len();
        let status = || "tracing the solution".to_owned();
        for key in meetings.chunks_exact(width) {
            self.mark(key, distance(reach))?;
        }
        let (mut outer, mut next) = (meetings.to_vec(), Vec::new());
        for depth in (0..reach).rev() {
            let layer = layers.layer(depth);
            let mut inner = Vec::new();
            if let Some(inward) = inward {
                for key in outer.chunks_exact(width) {
                    host.poll(&status)?;
                    inward.expand(key, &mut next);
                    let numbers = next.chunks_exact(width).filter_map(|key| layers.number_of(key));
                    let mut numbers: Vec<usize> = numbers.filter(|n| layer.contains(n)).collect();
                    if end == Side::Start {
                        numbers.sort_unstable();
                    }
                    for number in numbers.into_iter().take(if self.all { usize::MAX } else { 1 }) {
                        let key = layers.keys(number..number + 1);
                        if self.mark(key, distance(depth))? {
                            inner.extend_from_slice(key);
                        }
                    }
                }
            } else {
                // With no way to undo a move, the layer is searched again for those that lead on.
                for (count, key) in layers.keys(layer).chunks_exact(width).enumerate() {
                    if count % 1024 == 0 {
                        host.poll(&status)?;
                    }
                    puzzle.forward.expand(key, &mut next);
                    let is_marked = |next| self.corridor.get(next) == Some(&distance(depth + 1));
                    if next.chunks_exact(width).any(is_marked) {
                        self.mark(key, distance(depth))?;
                        if !self.all {
                            break;
                        }
                    }
                }
            }
            outer = inner;
        }
        Ok(())
    }

    /// Returns whether the state is new to the corridor.
    fn mark(&mut self, key: &[u64], distance: usize) -> SearchResult<bool> {
        if self.corridor.contains_key(key) {
            return Ok(false);
        }
        // The key, a copy while it is traced or waits, and a share of the table as it grows.
        self.claim.add(2 * size_of_val(key) + 128)?;
        self.corridor.insert(key.to_vec(), distance);
        Ok(true)
    }
}

impl Answers for Paths {
    /// Every state of the corridor leads on to a goal, so this never runs into a dead end.
    fn next(&mut self, _: &mut dyn SearchHost) -> SearchResult<Option<Vec<u32>>> {
        let (mut keys, mut numbers) = (Vec::new(), Vec::new());
        while let Some((depth, number, key)) = self.waiting.pop() {
            self.path.truncate(depth);
            self.path.push(number);
            if depth == self.length {
                if !self.all {
                    self.waiting.clear();
                }
                return Ok(Some(self.path[1..].to_vec()));
            }
            self.puzzle.forward.successors(&key, &mut keys, &mut numbers);
            let onward = (numbers.iter().zip(keys.chunks_exact(key.len())).rev())
                .filter(|(_, next)| self.corridor.get(*next) == Some(&(depth + 1)));
            self.waiting.extend(onward.map(|(&number, next)| (depth + 1, number, next.to_vec())));
        }
        Ok(None)
    }
}
