//! Puzzles whose moves are all facts, searched without the interpreter.
//!
//! A state is a row of slots, each holding one of a few values. It is packed into a *key* of one
//! or more words. A fact becomes a rule that tests some slots and shuffles the rest.

mod cheapest;
mod costs;
mod kernel;
mod layers;
mod meet;
mod race;
mod rules;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod shuffles;
#[cfg(test)]
pub(crate) mod tests;

use std::sync::Arc;

pub(crate) use cheapest::{key_bytes, key_words};
pub(crate) use costs::IntegerCosts;
pub(crate) use kernel::{Condition, KeyLayout, Rule, RuleFilter, SlotSource};
pub(crate) use layers::{Layers, hash};
pub use meet::census;
pub use race::SolverOptions;
pub(crate) use race::{Answers, Contender, RaceTurn, TurnResult};
pub use rules::{Fact, Puzzle, SlotTerm};

use self::race::Race;
use crate::derived::TableStore;
use crate::host::{SearchHost, SearchResult};
use crate::search::{self, Method, SteppedSearch, Successor};

/// What a search has come to.
#[derive(Debug, PartialEq, Eq)]
pub enum Report {
    /// The numbers of its facts.
    Solution(Vec<u32>),
    /// The caller must give [`PuzzleSolver::estimate`] for the state with these values in its slots.
    WantsEstimate(Vec<u32>),
    Finished,
}

enum Phase {
    Racing(Box<Race>),
    Listing(Box<dyn Answers>),
    /// By a method that the caller chose.
    Stepping(Box<dyn SteppedSearch>),
}

/// The search for the solutions of a puzzle.
pub struct PuzzleSolver {
    puzzle: Arc<Puzzle>,
    phase: Phase,
    pub expanded: u64,
}

impl PuzzleSolver {
    pub fn new(
        mut puzzle: Puzzle,
        mut options: SolverOptions,
        store: Arc<TableStore>,
        host: &dyn SearchHost,
    ) -> SearchResult<PuzzleSolver> {
        let is_breadth_first = !options.is_auto && options.settings.method == Method::BreadthFirst;
        if is_breadth_first {
            puzzle.costs.fill(1.0);
            options.derives_tables = false;
        }
        let puzzle = Arc::new(puzzle);
        let phase = if options.is_auto || is_breadth_first {
            Phase::Racing(Box::new(Race::new(puzzle.clone(), options, store, host)))
        } else {
            Phase::Stepping(search::start(host, &puzzle.start_state(), options.settings)?)
        };
        Ok(PuzzleSolver { puzzle, phase, expanded: 0 })
    }

    pub fn advance(&mut self, host: &mut dyn SearchHost) -> SearchResult<Report> {
        let solution = match &mut self.phase {
            Phase::Racing(race) => {
                let answers = match race.advance(host)? {
                    TurnResult::WantsEstimate(key) => {
                        return Ok(Report::WantsEstimate(self.puzzle.values(&key).collect()));
                    }
                    TurnResult::Solved(answers) => answers,
                    _ => Box::new(None),
                };
                self.expanded = race.expanded();
                self.phase = Phase::Listing(answers);
                return self.advance(host);
            }
            Phase::Listing(answers) => answers.next(host)?,
            Phase::Stepping(search) => {
                let solution = step(&self.puzzle, &mut **search, host)?;
                self.expanded = search.expanded();
                solution
            }
        };
        Ok(solution.map_or(Report::Finished, Report::Solution))
    }

    /// A lower bound on the cost that remains, not negative, and the effort that it took.
    pub fn estimate(&mut self, estimate: f64, effort: u64) {
        if let Phase::Racing(race) = &mut self.phase {
            race.estimate(estimate, effort);
        }
    }
}

fn step(
    puzzle: &Puzzle,
    search: &mut dyn SteppedSearch,
    host: &mut dyn SearchHost,
) -> SearchResult<Option<Vec<u32>>> {
    let (mut key, mut bytes, mut keys, mut rules) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let steps = search::next_solution(search, host, |state, search| {
        key_words(state, &mut key);
        if puzzle.is_goal(&key) {
            search.accept();
            return Ok(());
        }
        puzzle.forward.successors(&key, &mut keys, &mut rules);
        rules.iter().zip(keys.chunks_exact(key.len())).try_for_each(|(&label, next)| {
            key_bytes(next, &mut bytes);
            let cost = puzzle.costs[label as usize];
            search.offer(Successor { label, state: &bytes, cost, estimate: 0.0 })
        })
    })?;
    Ok(steps.map(|steps| steps.iter().map(|step| step.label).collect()))
}
