//! Breadth-first search on keys: the census, and shortest paths from one end or from both.
//!
//! Each round first looks for a meeting among a frontier's successors, and stores them only if
//! there is none. So the last and largest layer takes no memory. The states on shortest paths
//! are then traced out from the meetings, and the paths are read off in move order.

use std::collections::HashMap;

use super::kernel::Kernel;
use super::layers::Layers;
use super::rules::Puzzle;
use crate::host::{Claim, Host, Outcome, grouped};
use crate::search::Settings;

/// Returns the size of each layer, and how many states were expanded.
pub fn census(
    puzzle: &Puzzle,
    max_length: Option<u32>,
    trace: bool,
    host: &mut dyn Host,
) -> Outcome<(Vec<u64>, u64)> {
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

/// One end of the search, with the moves that lead away from it and, if known, back to it.
struct Side<'a> {
    layers: Layers,
    outward: &'a Kernel,
    inward: Option<&'a Kernel>,
}

/// The shortest solutions of a puzzle.
pub struct Paths {
    /// The states on shortest paths, each with its distance from the start.
    corridor: HashMap<Vec<u64>, usize>,
    length: usize,
    all: bool,
    /// The moves still to try, the next one last: each with its depth, number and result.
    waiting: Vec<(usize, u32, Vec<u64>)>,
    path: Vec<u32>,
    pub expanded: u64,
    claim: Claim,
}

impl Paths {
    pub fn find(puzzle: &Puzzle, settings: Settings, host: &mut dyn Host) -> Outcome<Paths> {
        let mut paths = Paths {
            corridor: HashMap::new(),
            length: 0,
            all: settings.all,
            waiting: Vec::new(),
            path: Vec::new(),
            expanded: 0,
            claim: Claim::new(host),
        };
        let width = puzzle.start.len();
        let layers = Layers::new(width, &puzzle.start, host)?;
        let mut near = Side { layers, outward: &puzzle.forward, inward: puzzle.backward.as_ref() };
        let mut far = match (&puzzle.backward, &puzzle.goal_keys) {
            (Some(outward), Some(goals)) => Some(Side {
                layers: Layers::new(width, goals, host)?,
                outward,
                inward: Some(&puzzle.forward),
            }),
            _ => None,
        };
        let solved = puzzle.is_goal(&puzzle.start)
            || paths.search(puzzle, &mut near, &mut far, settings, host).map_err(|stop| {
                let stored = near.layers.count() + far.as_ref().map_or(0, |far| far.layers.count());
                stop.after(|| format!("{} states, depth {}", grouped(stored as u64), paths.length))
            })?;
        if solved {
            paths.waiting.push((0, 0, puzzle.start.clone()));
        }
        Ok(paths)
    }

    /// Fills in the corridor, if there is a solution.
    fn search<'a>(
        &mut self,
        puzzle: &Puzzle,
        near: &mut Side<'a>,
        far: &mut Option<Side<'a>>,
        settings: Settings,
        host: &mut dyn Host,
    ) -> Outcome<bool> {
        while settings.max_length.is_none_or(|most| self.length < most as usize) {
            let backward = far
                .as_ref()
                .is_some_and(|far| far.layers.frontier().len() < near.layers.frontier().len());
            let (active, other) = match far {
                Some(far) if backward => (far, Some(&mut *near)),
                _ => (&mut *near, far.as_mut()),
            };
            let size = active.layers.frontier().len() as u64;
            if size == 0 {
                break;
            }
            if settings.trace {
                let end = if backward { " from the goal" } else { "" };
                host.trace(&format!(
                    "depth {}{end}: frontier {}",
                    active.layers.depth(),
                    grouped(size)
                ));
            }
            let meetings = self.probe(puzzle, active, other, host)?;
            self.length += 1;
            if meetings.is_empty() {
                active.layers.grow(active.outward, host)?;
                continue;
            }
            let (middle, length) = (near.layers.depth() + usize::from(!backward), self.length);
            self.trace(near, &meetings, middle, |depth| depth, host)?;
            if let Some(far) = far {
                self.trace(far, &meetings, length - middle, |depth| length - depth, host)?;
            }
            return Ok(true);
        }
        Ok(false)
    }

    /// The successors of the active frontier that the other side has reached, or that are goals.
    fn probe(
        &mut self,
        puzzle: &Puzzle,
        active: &Side,
        mut other: Option<&mut Side>,
        host: &mut dyn Host,
    ) -> Outcome<Vec<u64>> {
        let (mut next, mut meetings) = (Vec::new(), Vec::new());
        for batch in active.layers.batches(active.outward) {
            host.poll(&|| {
                format!(
                    "more than {} moves, {} states expanded",
                    self.length,
                    grouped(self.expanded)
                )
            })?;
            self.expanded += batch.len() as u64;
            active.outward.expand(active.layers.keys(batch), &mut next);
            self.claim.make_room(&mut meetings, next.len())?;
            let mut found = |key: &[u64]| meetings.extend_from_slice(key);
            match &mut other {
                Some(other) => other.layers.select(&next, found),
                None => next
                    .chunks_exact(puzzle.start.len())
                    .filter(|key| puzzle.is_goal(key))
                    .for_each(&mut found),
            }
            if !self.all && !meetings.is_empty() {
                meetings.truncate(puzzle.start.len());
                break;
            }
        }
        Ok(meetings)
    }

    /// Adds the states between the meetings, which lie `reach` moves out, and the end of a side.
    /// `distance` turns a depth on that side into a distance from the start.
    fn trace(
        &mut self,
        side: &Side,
        meetings: &[u64],
        reach: usize,
        distance: impl Fn(usize) -> usize,
        host: &mut dyn Host,
    ) -> Outcome<()> {
        let width = side.outward.layout.width;
        let status = || "tracing the solution".to_owned();
        for key in meetings.chunks_exact(width) {
            self.mark(key, distance(reach))?;
        }
        let (mut outer, mut next) = (meetings.to_vec(), Vec::new());
        for depth in (0..reach).rev() {
            let layer = side.layers.layer(depth);
            let mut inner = Vec::new();
            if let Some(inward) = side.inward {
                for key in outer.chunks_exact(width) {
                    host.poll(&status)?;
                    inward.expand(key, &mut next);
                    let in_layer = |key: &&[u64]| {
                        side.layers.number_of(key).is_some_and(|number| layer.contains(&number))
                    };
                    for key in next.chunks_exact(width).filter(in_layer).take(if self.all {
                        usize::MAX
                    } else {
                        1
                    }) {
                        if self.mark(key, distance(depth))? {
                            inner.extend_from_slice(key);
                        }
                    }
                }
            } else {
                // With no way to undo a move, the layer is searched again for those that lead on.
                for (count, key) in side.layers.keys(layer).chunks_exact(width).enumerate() {
                    if count % 1024 == 0 {
                        host.poll(&status)?;
                    }
                    side.outward.expand(key, &mut next);
                    if next
                        .chunks_exact(width)
                        .any(|next| self.corridor.get(next) == Some(&distance(depth + 1)))
                    {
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
    fn mark(&mut self, key: &[u64], distance: usize) -> Outcome<bool> {
        if self.corridor.contains_key(key) {
            return Ok(false);
        }
        // The key, a copy while it is traced or waits, and a share of the table as it grows.
        self.claim.add(2 * size_of_val(key) + 128)?;
        self.corridor.insert(key.to_vec(), distance);
        Ok(true)
    }

    /// Every state of the corridor leads on to a goal, so this never runs into a dead end.
    pub fn next(&mut self, puzzle: &Puzzle) -> Option<Vec<u32>> {
        loop {
            let (depth, number, key) = self.waiting.pop()?;
            self.path.truncate(depth);
            self.path.push(number);
            if depth == self.length {
                if !self.all {
                    self.waiting.clear();
                }
                return Some(self.path[1..].to_vec());
            }
            let first = self.waiting.len();
            let onward = puzzle
                .forward
                .successors(&key)
                .filter(|(_, next)| self.corridor.get(next) == Some(&(depth + 1)));
            self.waiting.extend(onward.map(|(number, next)| (depth + 1, number, next)));
            self.waiting[first..].reverse();
        }
    }
}
