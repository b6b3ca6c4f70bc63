//! The states that can be reached from a start, explored nearest first and kept, with each one's
//! distance to the goal. A state's *rank* is its place in that order.
//!
//! As in [`crate::search`], states are byte strings, and a caller that has the moves is handed the
//! states to expand. After a [`Stop`](crate::host::Stop), a space is of no further use.

mod graph;
mod layered;

use std::sync::Arc;

use self::graph::MoveGraph;
use self::layered::Layered;
use crate::host::{Claim, SearchHost, SearchResult, grouped};
use crate::packed::Puzzle;

const POLL_INTERVAL: usize = 256;

/// How much of a space is wanted.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Extent {
    /// This many states, or all that there are.
    States(usize),
    /// Every state that is no further than the nearest goal.
    ToGoal,
    /// Every state, with its distance.
    Distances,
}

/// A state on a cheapest solution, with the moves that stay on one. Each move is the place of its
/// result in the list of these.
#[derive(Default)]
pub struct Waypoint {
    pub is_goal: bool,
    pub paid: Vec<u32>,
    pub free: Vec<u32>,
}

/// The states that have a rank so far.
trait Ranked: Send {
    fn len(&self) -> usize;
    /// The cost of the first state that has none, if there may be one.
    fn horizon(&self) -> Option<f64>;
    fn state(&self, rank: usize) -> Vec<u8>;
    fn rank(&self, state: &[u8]) -> Option<usize>;
    fn cost(&self, rank: usize) -> f64;
    fn is_goal(&self, rank: usize) -> bool;
    /// The cost and the result of each move that leads to a state with a rank.
    fn moves(&self, rank: usize) -> Vec<(f64, usize)>;
    /// Lowers `distances`, which are zero at the goals and infinite elsewhere, to the true ones.
    fn measure(&mut self, distances: &mut [f64], host: &mut dyn SearchHost) -> SearchResult<()>;
}

enum Storage {
    Layered(Layered),
    /// With the puzzle, if its moves are native.
    MoveGraph(MoveGraph, Option<Arc<Puzzle>>),
}

pub struct StateSpace {
    form: Storage,
    /// How many states have been tested for being the nearest goal, and its cost once one is.
    tested: usize,
    least_cost: Option<f64>,
    /// By rank. Empty until they are measured.
    distances: Vec<f64>,
    claim: Claim,
}

impl StateSpace {
    pub fn new(start: &[u8], host: &dyn SearchHost) -> SearchResult<StateSpace> {
        Ok(StateSpace::of(Storage::MoveGraph(MoveGraph::new(start, host)?, None), host))
    }

    /// Its states are keys, as [`Puzzle::state_values`] reads them.
    pub fn native(puzzle: Arc<Puzzle>, host: &mut dyn SearchHost) -> SearchResult<StateSpace> {
        let form = match Layered::suits(&puzzle) {
            true => Storage::Layered(Layered::new(puzzle, host)?),
            false => Storage::MoveGraph(MoveGraph::new(&puzzle.start_state(), host)?, Some(puzzle)),
        };
        Ok(StateSpace::of(form, host))
    }

    fn of(form: Storage, host: &dyn SearchHost) -> StateSpace {
        StateSpace {
            form,
            tested: 0,
            least_cost: None,
            distances: Vec::new(),
            claim: Claim::new(host),
        }
    }

    fn ranked(&self) -> &dyn Ranked {
        match &self.form {
            Storage::Layered(layered) => layered,
            Storage::MoveGraph(graph, _) => graph,
        }
    }

    pub fn status(&self) -> String {
        let count = self.ranked().len();
        let cost = count.checked_sub(1).map_or(0.0, |last| self.ranked().cost(last));
        format!("{} states, depth {cost}", grouped(count as u64))
    }

    fn reaches(&mut self, extent: Extent) -> bool {
        let Some(horizon) = self.ranked().horizon() else { return true };
        match extent {
            Extent::States(count) => self.ranked().len() >= count,
            Extent::ToGoal => self.least_cost().is_some_and(|cost| cost < horizon),
            Extent::Distances => false,
        }
    }

    fn least_cost(&mut self) -> Option<f64> {
        if self.least_cost.is_none() {
            let (ranked, count) = (self.ranked(), self.ranked().len());
            let goal = (self.tested..count).find(|&rank| ranked.is_goal(rank));
            (self.least_cost, self.tested) = (goal.map(|rank| ranked.cost(rank)), count);
        }
        self.least_cost
    }

    /// Explores to this extent, unless it gives a state. The caller must then [`StateSpace::offer`] its
    /// moves, [`StateSpace::finish`] it, and call this again. A state left unfinished is given again.
    pub fn explore(
        &mut self,
        extent: Extent,
        host: &mut dyn SearchHost,
    ) -> SearchResult<Option<Vec<u8>>> {
        while !self.reaches(extent) {
            if self.ranked().len().is_multiple_of(POLL_INTERVAL) {
                host.poll(&|| self.status())?;
            }
            match &mut self.form {
                Storage::Layered(layered) => layered.grow(host)?,
                Storage::MoveGraph(graph, None) => return Ok(Some(graph.begin().to_vec())),
                Storage::MoveGraph(graph, Some(puzzle)) => graph.expand(puzzle)?,
            }
        }
        if extent == Extent::Distances && self.distances.is_empty() {
            let (mut distances, count) = (Vec::new(), self.ranked().len());
            self.claim.make_room(&mut distances, count)?;
            let ranked: &mut dyn Ranked = match &mut self.form {
                Storage::Layered(layered) => layered,
                Storage::MoveGraph(graph, _) => graph,
            };
            for rank in 0..count {
                if rank.is_multiple_of(1 << 16) {
                    host.poll(&|| "finding the goals".to_owned())?;
                }
                distances.push(if ranked.is_goal(rank) { 0.0 } else { f64::INFINITY });
            }
            ranked.measure(&mut distances, host)?;
            self.distances = distances;
        }
        Ok(None)
    }

    /// The cost is finite and not negative.
    pub fn offer(&mut self, state: &[u8], cost: f64) -> SearchResult<()> {
        if let Storage::MoveGraph(graph, _) = &mut self.form {
            graph.offer(state, cost)
        } else {
            Ok(())
        }
    }

    pub fn finish(&mut self, is_goal: bool) -> SearchResult<()> {
        if let Storage::MoveGraph(graph, _) = &mut self.form {
            graph.finish(is_goal)
        } else {
            Ok(())
        }
    }

    /// A state, with the cost of reaching it.
    pub fn state(&self, rank: usize) -> Option<(Vec<u8>, f64)> {
        let ranked = self.ranked();
        (rank < ranked.len()).then(|| (ranked.state(rank), ranked.cost(rank)))
    }

    pub fn rank(&self, state: &[u8]) -> Option<usize> {
        self.ranked().rank(state)
    }

    /// By rank, once they have been explored. They are infinite where there is no solution.
    pub fn distances(&self) -> &[f64] {
        &self.distances
    }

    /// Of a space explored to the goal. They come in order of rank, so the start is the first.
    pub fn waypoints(&mut self, host: &mut dyn SearchHost) -> SearchResult<(Vec<Waypoint>, Claim)> {
        let mut claim = Claim::new(host);
        let Some(least) = self.least_cost() else { return Ok((Vec::new(), claim)) };
        let ranked = self.ranked();
        let count = (0..ranked.len()).take_while(|&rank| ranked.cost(rank) <= least).count();
        let onward = |rank: usize, is_used: &[bool]| {
            let mut moves = if ranked.is_goal(rank) { Vec::new() } else { ranked.moves(rank) };
            moves.retain(|&(cost, next)| {
                is_used.get(next) == Some(&true) && ranked.cost(rank) + cost == ranked.cost(next)
            });
            moves
        };
        claim.add(count)?;
        let (mut is_used, mut end) = (vec![false; count], count);
        while end > 0 {
            // Among states of one cost, moves of no cost may lead either way.
            let cost = ranked.cost(end - 1);
            let first = (0..end).rev().take_while(|&rank| ranked.cost(rank) == cost).last();
            let (first, mut has_grown) = (first.unwrap_or(0), true);
            while std::mem::take(&mut has_grown) {
                for rank in (first..end).rev() {
                    if rank.is_multiple_of(POLL_INTERVAL) {
                        host.poll(&|| "tracing the solutions".to_owned())?;
                    }
                    if !is_used[rank]
                        && (ranked.is_goal(rank) || !onward(rank, &is_used).is_empty())
                    {
                        is_used[rank] = true;
                        has_grown = matches!(&self.form, Storage::MoveGraph(graph, _) if graph.has_free_moves);
                    }
                }
            }
            end = first;
        }
        let ranks: Vec<usize> = (0..count).filter(|&rank| is_used[rank]).collect();
        let mut waypoints = Vec::new();
        for &rank in &ranks {
            host.poll(&|| "tracing the solutions".to_owned())?;
            let mut waypoint = Waypoint { is_goal: ranked.is_goal(rank), ..Waypoint::default() };
            for (_, next) in onward(rank, &is_used) {
                let is_free = ranked.cost(next) == ranked.cost(rank);
                let moves = if is_free { &mut waypoint.free } else { &mut waypoint.paid };
                claim.push(moves, ranks.partition_point(|&rank| rank < next) as u32)?;
            }
            claim.push(&mut waypoints, waypoint)?;
        }
        Ok((waypoints, claim))
    }
}
