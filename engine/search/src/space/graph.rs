//! A space that lists its moves, explored and then measured by Dijkstra's algorithm.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::{POLL_INTERVAL, Ranked};
use crate::host::{Claim, SearchHost, SearchResult};
use crate::packed::{Puzzle, key_bytes, key_words};
use crate::search::Store;

const NONE: u32 = u32::MAX;

/// What is known of a state that has been met.
#[derive(Clone, Copy)]
struct Reach {
    cost: f64,
    rank: u32,
}

struct Expansion {
    state: u32,
    is_goal: bool,
    edges_end: usize,
}

pub struct MoveGraph {
    states: Store<Reach>,
    /// Costs are floats that are not negative, so their bits sort as they do.
    frontier: BinaryHeap<Reverse<(u64, u32)>>,
    /// The state that has left the frontier and is not finished.
    current: Option<u32>,
    /// By rank.
    expansions: Vec<Expansion>,
    /// The cost of each move, and the state that it leads to.
    edges: Vec<(f64, u32)>,
    pub has_free_moves: bool,
    claim: Claim,
}

impl MoveGraph {
    pub fn new(start: &[u8], host: &dyn SearchHost) -> SearchResult<MoveGraph> {
        let mut states = Store::new(host);
        Ok(MoveGraph {
            current: Some(states.intern(start, Reach { cost: 0.0, rank: NONE })?),
            states,
            frontier: BinaryHeap::new(),
            expansions: Vec::new(),
            edges: Vec::new(),
            has_free_moves: false,
            claim: Claim::new(host),
        })
    }

    fn edges_of(&self, rank: usize) -> Range<usize> {
        let start = rank.checked_sub(1).map_or(0, |previous| self.expansions[previous].edges_end);
        start..self.expansions[rank].edges_end
    }

    /// The state to expand. There must be a horizon.
    pub fn begin(&mut self) -> &[u8] {
        self.edges.truncate(self.expansions.last().map_or(0, |last| last.edges_end));
        self.states.get(self.current.unwrap_or(0))
    }

    pub fn offer(&mut self, state: &[u8], cost: f64) -> SearchResult<()> {
        let Some(current) = self.current else { return Ok(()) };
        let (before, next) = (
            self.states.peek(current).cost,
            self.states.intern(state, Reach { cost: f64::INFINITY, rank: NONE })?,
        );
        let total = (before + cost).min(f64::MAX);
        self.has_free_moves |= total == before;
        if total < self.states.peek(next).cost {
            self.states.value(next).cost = total;
            self.claim.push_heap(&mut self.frontier, Reverse((total.to_bits(), next)))?;
        }
        self.claim.push(&mut self.edges, (cost, next))
    }

    pub fn finish(&mut self, is_goal: bool) -> SearchResult<()> {
        let Some(state) = self.current else { return Ok(()) };
        self.states.value(state).rank = self.expansions.len() as u32;
        let expansion = Expansion { state, is_goal, edges_end: self.edges.len() };
        self.claim.push(&mut self.expansions, expansion)?;
        let mut waiting = std::iter::from_fn(|| self.frontier.pop()).map(|Reverse((_, next))| next);
        self.current = waiting.find(|&next| self.states.peek(next).rank == NONE);
        Ok(())
    }

    /// Expands one state of a native puzzle.
    pub fn expand(&mut self, puzzle: &Puzzle) -> SearchResult<()> {
        let (mut key, mut bytes, mut keys, mut rules) = Default::default();
        key_words(self.begin(), &mut key);
        puzzle.forward.successors(&key, &mut keys, &mut rules);
        for (&rule, next) in rules.iter().zip(keys.chunks_exact(key.len())) {
            key_bytes(next, &mut bytes);
            self.offer(&bytes, puzzle.costs[rule as usize])?;
        }
        self.finish(puzzle.is_goal(&key))
    }
}

impl Ranked for MoveGraph {
    fn len(&self) -> usize {
        self.expansions.len()
    }

    fn horizon(&self) -> Option<f64> {
        self.current.map(|state| self.states.peek(state).cost)
    }

    fn state(&self, rank: usize) -> Vec<u8> {
        self.states.get(self.expansions[rank].state).to_vec()
    }

    fn rank(&self, state: &[u8]) -> Option<usize> {
        let rank = self.states.peek(self.states.find(state)?).rank;
        (rank != NONE).then_some(rank as usize)
    }

    fn cost(&self, rank: usize) -> f64 {
        self.states.peek(self.expansions[rank].state).cost
    }

    fn is_goal(&self, rank: usize) -> bool {
        self.expansions[rank].is_goal
    }

    fn moves(&self, rank: usize) -> Vec<(f64, usize)> {
        let ranked = |&(cost, next): &(f64, u32)| {
            let rank = self.states.peek(next).rank;
            (rank != NONE).then_some((cost, rank as usize))
        };
        self.edges[self.edges_of(rank)].iter().filter_map(ranked).collect()
    }

    fn measure(&mut self, distances: &mut [f64], host: &mut dyn SearchHost) -> SearchResult<()> {
        let (count, status) = (self.len(), || "measuring distances".to_owned());
        let mut claim = Claim::of(host, 8 * count + 12 * self.edges.len())?;
        // The edges into each state are chained from the latest: each has its source and the next.
        let mut latest = vec![usize::MAX; count];
        let (mut sources, mut earlier) = (vec![0; self.edges.len()], vec![0; self.edges.len()]);
        let mut heap = BinaryHeap::new();
        for (rank, &distance) in distances.iter().enumerate() {
            if rank.is_multiple_of(POLL_INTERVAL) {
                host.poll(&status)?;
            }
            for edge in self.edges_of(rank) {
                let target = self.states.peek(self.edges[edge].1).rank as usize;
                sources[edge] = rank as u32;
                earlier[edge] = std::mem::replace(&mut latest[target], edge);
            }
            if distance == 0.0 {
                claim.push_heap(&mut heap, Reverse((0, rank)))?;
            }
        }
        while let Some(Reverse((bits, rank))) = heap.pop() {
            if rank.is_multiple_of(POLL_INTERVAL) {
                host.poll(&status)?;
            }
            // Taking the chain leaves nothing for the state's stale entries.
            let mut edge = std::mem::replace(&mut latest[rank], usize::MAX);
            while let Some(&(cost, _)) = self.edges.get(edge) {
                let (source, distance) = (sources[edge] as usize, f64::from_bits(bits) + cost);
                if distance < distances[source] {
                    distances[source] = distance;
                    claim.push_heap(&mut heap, Reverse((distance.to_bits(), source)))?;
                }
                edge = earlier[edge];
            }
        }
        Ok(())
    }
}
