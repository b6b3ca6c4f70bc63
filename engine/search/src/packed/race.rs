//! Finds the cheapest solutions by running several methods in turns.
//!
//! Each *contender* proves ever higher lower bounds on the cost. Most of the effort goes to the one
//! that is expected to raise the highest bound soonest, and a small share to the others, in case
//! that is wrong. They all find the same answer: of the cheapest solutions, and of those the ones
//! with the fewest moves of no cost, the first in the order of the rules. So it does not matter
//! which finishes, and the race may depend on the cache, the memory and the threads.
//!
//! A contender that runs out of memory leaves the race. If others held some of that memory, it
//! gets one more try alone, so that it still decides whatever it could have decided without them.

use std::sync::Arc;

use super::cheapest::CheapestFirst;
use super::costs::IntegerCosts;
use super::meet::Meeting;
use super::rules::Puzzle;
use crate::derived::{TableSearch, TableStore};
use crate::host::{SearchHost, SearchResult, Stop};
use crate::search::Settings;

/// The least effort of a turn.
const SHORTEST_TURN: u64 = 200_000;
/// A contender that was behind when it ran out of memory is tried alone once the race has taken
/// this much effort for each byte of memory, which is several times what it takes to fill it.
const RETRY_EFFORT: u64 = 64;

#[derive(Debug, Clone, Copy)]
pub struct SolverOptions {
    pub settings: Settings,
    /// Whether the method is free. Only a cheapest solution is then required.
    pub is_auto: bool,
    pub derives_tables: bool,
    /// Whether the caller has estimates to give. The method must be free.
    pub is_guided: bool,
    pub threads: usize,
}

/// What a contender is told for one turn.
pub struct RaceTurn {
    /// The effort to spend. Only the leader may begin a step that takes more.
    pub allowance: u64,
    pub is_leading: bool,
    pub total_effort: u64,
    pub others_hold_memory: bool,
}

pub enum TurnResult {
    Undecided,
    Solved(Box<dyn Answers>),
    Unsolvable,
    /// The caller must give the estimate for the state with this key.
    WantsEstimate(Vec<u64>),
    /// It could go faster with the memory that the others hold.
    WantsMemory,
}

pub trait Contender: Send {
    fn advance(&mut self, turn: &RaceTurn, host: &mut dyn SearchHost) -> SearchResult<TurnResult>;
    /// No solution costs less.
    fn bound(&self) -> f64;
    fn spent(&self) -> u64;
    /// The predicted effort until its bound exceeds `target`.
    fn effort_to_pass(&self, target: f64) -> f64;
    /// The least effort that its next turn can take.
    fn next_step(&self) -> u64;
    fn expanded(&self) -> u64;
    fn status(&self) -> String;
    /// Answers [`TurnResult::WantsEstimate`].
    fn estimate(&mut self, _estimate: f64, _effort: u64) {}
}

/// Solutions, each as the numbers of its rules.
pub trait Answers: Send {
    fn next(&mut self, host: &mut dyn SearchHost) -> SearchResult<Option<Vec<u32>>>;
}

impl Answers for Option<Vec<u32>> {
    fn next(&mut self, _: &mut dyn SearchHost) -> SearchResult<Option<Vec<u32>>> {
        Ok(self.take())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Strategy {
    /// A* with the caller's estimates.
    Guided,
    /// Breadth-first from both ends, or cheapest first.
    Blind,
    Tables,
}

struct Entrant {
    strategy: Strategy,
    /// `None` until its first turn.
    search: Option<Box<dyn Contender>>,
    setup_price: u64,
}

impl Entrant {
    fn spent(&self) -> u64 {
        self.search.as_ref().map_or(0, |search| search.spent())
    }

    fn next_step(&self) -> u64 {
        self.search.as_ref().map_or(self.setup_price, |search| search.next_step())
    }
}

pub struct Race {
    puzzle: Arc<Puzzle>,
    options: SolverOptions,
    costs: Option<IntegerCosts>,
    store: Arc<TableStore>,
    entrants: Vec<Entrant>,
    /// Those that wait for a try alone, each with the effort at which it is due.
    starved: Vec<(Strategy, u64)>,
    /// Whether one of them is having it.
    is_solo: bool,
    /// The entrant that has asked for an estimate, and its turn.
    asking: Option<(usize, RaceTurn)>,
    capacity: usize,
    /// The effort and the expansions of those that have left.
    past_effort: u64,
    past_expanded: u64,
}

impl Race {
    pub fn new(
        puzzle: Arc<Puzzle>,
        options: SolverOptions,
        store: Arc<TableStore>,
        host: &dyn SearchHost,
    ) -> Race {
        // Rounding could make a difference to which solutions tie.
        let costs = IntegerCosts::new(&puzzle.costs)
            .filter(|costs| costs.are_exact || !options.settings.all);
        let mut race = Race {
            capacity: host.memory().available() + store.bytes(),
            puzzle,
            options,
            costs,
            store,
            entrants: Vec::new(),
            starved: Vec::new(),
            is_solo: false,
            asking: None,
            past_effort: 0,
            past_expanded: 0,
        };
        [Strategy::Guided, Strategy::Blind, Strategy::Tables]
            .into_iter()
            .for_each(|one| race.enter(one));
        race
    }

    fn enter(&mut self, strategy: Strategy) {
        let price = match strategy {
            Strategy::Guided => self.options.is_guided.then_some(0),
            Strategy::Blind => Some(0),
            Strategy::Tables if self.options.derives_tables && self.costs.is_some() => {
                TableSearch::setup_price(&self.puzzle)
            }
            Strategy::Tables => None,
        };
        self.entrants.extend(price.map(|setup_price| Entrant {
            strategy,
            search: None,
            setup_price,
        }));
    }

    fn searches(&self) -> impl Iterator<Item = &dyn Contender> {
        self.entrants.iter().filter_map(|entrant| entrant.search.as_deref())
    }

    fn effort(&self) -> u64 {
        self.past_effort + self.entrants.iter().map(Entrant::spent).sum::<u64>()
    }

    pub fn expanded(&self) -> u64 {
        self.past_expanded + self.searches().map(Contender::expanded).sum::<u64>()
    }

    fn start(
        &self,
        strategy: Strategy,
        host: &mut dyn SearchHost,
    ) -> SearchResult<Box<dyn Contender>> {
        let (puzzle, settings) = (self.puzzle.clone(), self.options.settings);
        Ok(match (strategy, &self.costs) {
            (Strategy::Tables, Some(costs)) => {
                let store = self.store.clone();
                Box::new(TableSearch::new(
                    &puzzle,
                    costs,
                    self.options,
                    store,
                    self.capacity,
                    host,
                )?)
            }
            (Strategy::Blind, _) if puzzle.has_one_cost() => {
                let cost = self.costs.as_ref().map_or(1.0, |costs| costs.quantum);
                Box::new(Meeting::new(puzzle, cost, settings, host)?)
            }
            (_, costs) => {
                let is_guided = strategy == Strategy::Guided;
                Box::new(CheapestFirst::new(puzzle, costs.as_ref(), settings, is_guided, host)?)
            }
        })
    }

    /// Whose turn it is.
    fn next_turn(&self) -> (usize, RaceTurn) {
        let total_effort = self.effort();
        let target = self.searches().map(Contender::bound).fold(0.0, f64::max);
        let prospect = |&number: &usize| {
            let search = self.entrants[number].search.as_ref();
            let effort = search.map_or(f64::INFINITY, |search| search.effort_to_pass(target));
            // Positive floats sort as their bits do.
            effort.to_bits()
        };
        let is_guided = |number: &usize| self.entrants[*number].strategy == Strategy::Guided;
        let best = (0..self.entrants.len()).min_by_key(prospect).unwrap_or(0);
        // The caller's estimates may promise more than they give, so they get half at most.
        let unguided = (0..self.entrants.len()).filter(|number| !is_guided(number));
        let leader = unguided.min_by_key(prospect).unwrap_or(best);
        // The leader's next step may be most of all the effort, so the others get their shares first.
        let ahead = match &self.entrants[leader] {
            Entrant { strategy: Strategy::Blind, search: Some(search), .. } => search.next_step(),
            _ => 0,
        };
        let owed = |entrant: &Entrant| {
            let share = match entrant.strategy {
                // The extra is so that a faulty heuristic shows on the smallest puzzle.
                Strategy::Guided => {
                    (total_effort + ahead) / if is_guided(&best) { 2 } else { 8 } + SHORTEST_TURN
                }
                Strategy::Blind => total_effort / 16,
                Strategy::Tables => (total_effort + ahead) / 7,
            };
            share.checked_sub(entrant.spent()).filter(|&owed| owed >= entrant.next_step())
        };
        let trailing = (0..self.entrants.len())
            .filter(|&number| number != leader)
            .find_map(|number| Some((number, owed(&self.entrants[number])?)));
        let (number, allowance) = trailing.unwrap_or((leader, total_effort / 16));
        let others = self.searches().count() > usize::from(self.entrants[number].search.is_some());
        let turn = RaceTurn {
            allowance: allowance.max(SHORTEST_TURN),
            is_leading: number == leader,
            total_effort,
            others_hold_memory: others,
        };
        (number, turn)
    }

    fn remove(&mut self, number: usize) -> Strategy {
        let Entrant { strategy, search, .. } = self.entrants.remove(number);
        self.past_effort += search.as_ref().map_or(0, |search| search.spent());
        self.past_expanded += search.map_or(0, |search| search.expanded());
        strategy
    }

    /// Removes an entrant for the sake of memory, to be tried alone at once or much later.
    fn starve(&mut self, number: usize, is_urgent: bool) {
        let strategy = self.remove(number);
        let due = if is_urgent { 0 } else { self.effort() + RETRY_EFFORT * self.capacity as u64 };
        self.starved.push((strategy, due));
    }

    /// Gives a starved entrant its try alone if that is due, and brings the tables back after it.
    fn rearrange(&mut self) {
        let effort = if self.entrants.is_empty() { u64::MAX } else { self.effort() };
        if self.is_solo && self.entrants.is_empty() {
            self.is_solo = false;
            self.enter(Strategy::Tables);
        }
        let effort = if self.entrants.is_empty() { effort } else { self.effort() };
        if !self.is_solo
            && let Some(place) = self.starved.iter().position(|&(_, due)| due <= effort)
        {
            let (strategy, _) = self.starved.remove(place);
            while let Some(entrant) = self.entrants.first() {
                match entrant.strategy {
                    Strategy::Tables => drop(self.remove(0)),
                    _ => self.starve(0, false),
                }
            }
            self.store.clear();
            self.is_solo = strategy != Strategy::Tables;
            self.enter(strategy);
        }
    }

    /// Runs until the puzzle is decided or an estimate is wanted.
    pub fn advance(&mut self, host: &mut dyn SearchHost) -> SearchResult<TurnResult> {
        loop {
            let (number, turn) = self.asking.take().unwrap_or_else(|| self.next_turn());
            let strategy = self.entrants[number].strategy;
            let mut outcome = Ok(TurnResult::Undecided);
            if self.entrants[number].search.is_none() {
                match self.start(strategy, host) {
                    Ok(search) => self.entrants[number].search = Some(search),
                    Err(stop) => outcome = Err(stop),
                }
            }
            if let Some(search) = &mut self.entrants[number].search {
                outcome =
                    search.advance(&turn, host).map_err(|stop| stop.after(|| search.status()));
            }
            match outcome {
                Ok(TurnResult::Undecided) => {}
                Ok(TurnResult::WantsMemory) => {
                    (0..self.entrants.len())
                        .rev()
                        .filter(|&other| other != number)
                        .for_each(|other| self.starve(other, false));
                }
                Ok(TurnResult::WantsEstimate(key)) => {
                    self.asking = Some((number, turn));
                    return Ok(TurnResult::WantsEstimate(key));
                }
                Err(Stop::OutOfMemory(progress)) => {
                    if self.options.settings.trace {
                        host.trace(&format!("memory is full at {progress}"));
                    }
                    if turn.others_hold_memory {
                        let was_crowded = self.store.bytes() > self.capacity / 16;
                        let is_urgent = turn.is_leading && was_crowded;
                        self.starve(number, is_urgent && strategy != Strategy::Tables);
                    } else {
                        self.remove(number);
                    }
                    self.rearrange();
                    if self.entrants.is_empty() {
                        return Err(Stop::OutOfMemory(progress));
                    }
                }
                decided => {
                    while !self.entrants.is_empty() {
                        self.remove(0);
                    }
                    return decided;
                }
            }
            self.rearrange();
        }
    }

    /// `effort` is what it took to work the estimate out.
    pub fn estimate(&mut self, estimate: f64, effort: u64) {
        if let Some((number, _)) = self.asking {
            self.entrants[number]
                .search
                .iter_mut()
                .for_each(|search| search.estimate(estimate, effort));
        }
    }
}
