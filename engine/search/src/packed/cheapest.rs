//! Uniform-cost search on keys, or A* with estimates that the caller gives one at a time.

use std::sync::Arc;

use super::costs::IntegerCosts;
use super::race::{Contender, RaceTurn, TurnResult};
use super::rules::Puzzle;
use crate::forecast::Forecast;
use crate::host::{SearchHost, SearchResult};
use crate::search::{BestFirst, Event, Method, Settings, SteppedSearch, Successor};

const VISIT_EFFORT: u64 = 150;
const OFFER_EFFORT: u64 = 90;

pub struct CheapestFirst {
    puzzle: Arc<Puzzle>,
    costs: Vec<f64>,
    search: BestFirst,
    wants_all: bool,
    is_guided: bool,
    /// The successors of the state being visited, and how many have been offered.
    keys: Vec<u64>,
    rules: Vec<u32>,
    offered: usize,
    /// For the next of them, once the caller has given it.
    estimate: Option<f64>,
    /// The effort at which the turn under way ends.
    turn_end: Option<u64>,
    forecast: Forecast,
    spent: u64,
}

pub fn key_bytes(key: &[u64], bytes: &mut Vec<u8>) {
    bytes.clear();
    key.iter().for_each(|word| bytes.extend(word.to_le_bytes()));
}

pub fn key_words(bytes: &[u8], key: &mut Vec<u64>) {
    key.clear();
    key.extend(bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)));
}

impl CheapestFirst {
    pub fn new(
        puzzle: Arc<Puzzle>,
        costs: Option<&IntegerCosts>,
        settings: Settings,
        is_guided: bool,
        host: &dyn SearchHost,
    ) -> SearchResult<CheapestFirst> {
        let rounded = |costs: &IntegerCosts| {
            costs.multiples.iter().map(|&n| n as f64 * costs.quantum).collect()
        };
        // Which solution comes first can only be told among all of them.
        let every = Settings {
            method: Method::AStar,
            all: true,
            trace: settings.trace && !is_guided,
            ..settings
        };
        Ok(CheapestFirst {
            costs: costs.map_or_else(|| puzzle.costs.clone(), rounded),
            search: BestFirst::new(host, &puzzle.start_state(), every)?,
            wants_all: settings.all,
            is_guided,
            puzzle,
            keys: Vec::new(),
            rules: Vec::new(),
            offered: 0,
            estimate: None,
            turn_end: None,
            forecast: Forecast::default(),
            spent: 0,
        })
    }

    fn spend(&mut self, effort: u64) {
        self.spent += effort;
        self.forecast.spend(effort);
    }
}

impl Contender for CheapestFirst {
    fn advance(&mut self, turn: &RaceTurn, host: &mut dyn SearchHost) -> SearchResult<TurnResult> {
        let end = *self.turn_end.get_or_insert(self.spent + turn.allowance);
        let (mut key, mut bytes, width) = (Vec::new(), Vec::new(), self.puzzle.start.len());
        loop {
            while let Some(&label) = self.rules.get(self.offered) {
                let next = &self.keys[self.offered * width..][..width];
                key_bytes(next, &mut bytes);
                let mut successor = Successor {
                    label,
                    state: &bytes,
                    cost: self.costs[label as usize],
                    estimate: 0.0,
                };
                match self.estimate.take() {
                    Some(estimate) => successor.estimate = estimate,
                    None if self.is_guided && self.search.needs_estimate(successor) => {
                        return Ok(TurnResult::WantsEstimate(next.to_vec()));
                    }
                    None => {}
                }
                if successor.estimate < f64::INFINITY {
                    self.search.offer(successor)?;
                }
                self.offered += 1;
            }
            if self.spent >= end {
                self.turn_end = None;
                return Ok(TurnResult::Undecided);
            }
            match self.search.advance(host)? {
                Event::Visit => key_words(self.search.current(), &mut key),
                Event::Solution(_) => {
                    let is_free = |label: u32| self.costs[label as usize] == 0.0;
                    let graph = self.search.solution_graph(self.wants_all, is_free, host)?;
                    return Ok(TurnResult::Solved(Box::new(graph)));
                }
                Event::Counts(_) | Event::Finished => return Ok(TurnResult::Unsolvable),
            }
            self.forecast.prove(self.search.priority());
            if self.puzzle.is_goal(&key) {
                self.search.accept();
                continue;
            }
            self.puzzle.forward.successors(&key, &mut self.keys, &mut self.rules);
            self.offered = 0;
            self.spend(VISIT_EFFORT + OFFER_EFFORT * self.rules.len() as u64);
        }
    }

    fn bound(&self) -> f64 {
        self.forecast.bound()
    }

    fn spent(&self) -> u64 {
        self.spent
    }

    fn effort_to_pass(&self, target: f64) -> f64 {
        self.forecast.effort_to_pass(target)
    }

    fn next_step(&self) -> u64 {
        self.spent / 16 + 1
    }

    fn expanded(&self) -> u64 {
        self.search.expanded()
    }

    fn status(&self) -> String {
        self.search.status()
    }

    fn estimate(&mut self, estimate: f64, effort: u64) {
        self.estimate = Some(estimate);
        self.spend(effort);
    }
}
