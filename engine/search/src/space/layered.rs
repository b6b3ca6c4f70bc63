//! A space whose native moves all cost the same and can be run backward, so that it lists none.

use std::sync::Arc;

use super::Ranked;
use crate::bits::bit;
use crate::host::{Claim, SearchHost, SearchResult};
use crate::packed::{Layers, Puzzle, key_bytes, key_words};

/// How many states have their predecessors looked up together.
const BATCH: usize = 128;

pub struct Layered {
    puzzle: Arc<Puzzle>,
    layers: Layers,
    move_cost: f64,
}

impl Layered {
    /// Sums of a cost that is not whole would be rounded, and so differ from its multiples.
    pub fn suits(puzzle: &Puzzle) -> bool {
        let is_whole = |cost: &f64| cost.fract() == 0.0 && *cost < 1e6;
        puzzle.backward.is_some() && puzzle.has_one_cost() && puzzle.costs.iter().all(is_whole)
    }

    pub fn new(puzzle: Arc<Puzzle>, host: &mut dyn SearchHost) -> SearchResult<Layered> {
        Ok(Layered {
            layers: Layers::new(puzzle.start.len(), &puzzle.start, host)?,
            move_cost: puzzle.costs.first().copied().unwrap_or(1.0),
            puzzle,
        })
    }

    pub fn grow(&mut self, host: &mut dyn SearchHost) -> SearchResult<()> {
        self.layers.grow(&self.puzzle.forward, host).map(drop)
    }

    fn key(&self, rank: usize) -> &[u64] {
        self.layers.keys(rank..rank + 1)
    }
}

impl Ranked for Layered {
    fn len(&self) -> usize {
        self.layers.count()
    }

    fn horizon(&self) -> Option<f64> {
        let next = (self.layers.depth() + 1) as f64 * self.move_cost;
        (!self.layers.frontier().is_empty()).then_some(next)
    }

    fn state(&self, rank: usize) -> Vec<u8> {
        let mut bytes = Vec::new();
        key_bytes(self.key(rank), &mut bytes);
        bytes
    }

    fn rank(&self, state: &[u8]) -> Option<usize> {
        let mut key = Vec::new();
        key_words(state, &mut key);
        self.layers.number_of(&key)
    }

    fn cost(&self, rank: usize) -> f64 {
        self.layers.depth_of(rank) as f64 * self.move_cost
    }

    fn is_goal(&self, rank: usize) -> bool {
        self.puzzle.is_goal(self.key(rank))
    }

    fn moves(&self, rank: usize) -> Vec<(f64, usize)> {
        let mut keys = Vec::new();
        self.puzzle.forward.expand(self.key(rank), &mut keys);
        let ranks =
            keys.chunks_exact(self.puzzle.start.len()).filter_map(|key| self.layers.number_of(key));
        ranks.map(|rank| (self.move_cost, rank)).collect()
    }

    fn measure(&mut self, distances: &mut [f64], host: &mut dyn SearchHost) -> SearchResult<()> {
        let (puzzle, count) = (self.puzzle.clone(), distances.len());
        let Some(backward) = &puzzle.backward else { return Ok(()) };
        let _claim = Claim::of(host, 4 * count + count / 8)?;
        let (mut queue, mut is_queued) = (Vec::with_capacity(count), vec![0; count.div_ceil(64)]);
        let mut enqueue = |queue: &mut Vec<u32>, rank: usize| {
            if is_queued[rank / 64] & bit(rank) == 0 {
                is_queued[rank / 64] |= bit(rank);
                queue.push(rank as u32);
            }
        };
        (0..count)
            .filter(|&rank| distances[rank] == 0.0)
            .for_each(|rank| enqueue(&mut queue, rank));
        let (mut keys, mut before, mut first, mut distance) = (Vec::new(), Vec::new(), 0, 0.0);
        while first < queue.len() {
            let end = queue.len();
            for start in (first..end).step_by(BATCH) {
                host.poll(&|| format!("measuring distances: {distance}"))?;
                keys.clear();
                for &rank in &queue[start..end.min(start + BATCH)] {
                    distances[rank as usize] = distance;
                    keys.extend_from_slice(self.key(rank as usize));
                }
                if queue.len() < count {
                    backward.expand(&keys, &mut before);
                    self.layers.select(&before, |_, rank| enqueue(&mut queue, rank));
                }
            }
            (first, distance) = (end, distance + self.move_cost);
        }
        Ok(())
    }
}
