//! Chooses the method and the estimate, and raises the bound until a solution appears.
//!
//! Whatever the estimate, a pass visits paths in move order and never cuts off a shortest one.
//! So the estimate may be replaced between passes, or a pass begun again, without changing the
//! answer.

use std::sync::Arc;

use super::board::{Move, TilePosition};
use super::deepen::{self, Iteration, IterationResult, SLICE};
use super::estimate::{Estimator, Formula};
use super::patterns::{KeptTables, PatternTables, TableSchedule};
use super::walker::{Halt, Walk, Walker};
use super::{frontier, quick};
use crate::host::{Claim, SearchHost, SearchResult, grouped};
use crate::search::{self, Settings};
use crate::workers::MOST_THREADS;

/// Threads join in once a pass has taken this many nodes, about a millisecond.
const WORTH_THREADS: u64 = 1 << 15;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TileMethod {
    IdaStar,
    AStar,
    BreadthFirst,
    Quick,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Heuristic {
    /// Linear conflict at first, then tables as the search earns them.
    Auto,
    Formula(Formula),
    /// The strongest tables that fit.
    Patterns,
}

#[derive(Debug, Clone, Copy)]
pub struct TileOptions {
    pub method: TileMethod,
    pub heuristic: Heuristic,
    /// Whether every shortest solution is wanted. `Quick` has only one to give.
    pub all: bool,
    pub threads: usize,
    pub max_length: Option<u32>,
    pub trace: bool,
}

/// The solutions of one board.
pub struct Solutions {
    first: Option<Vec<Move>>,
    /// A walker in a pass whose bound is the shortest length, with that length and its memory.
    rest: Option<(Box<dyn Walk>, u32, Claim)>,
    pub expanded: u64,
}

impl Solutions {
    /// Searches as far as the first solution.
    pub fn find(
        position: &TilePosition,
        options: &TileOptions,
        kept_tables: &KeptTables,
        host: &mut dyn SearchHost,
    ) -> SearchResult<Solutions> {
        let mut solutions = Solutions { first: None, rest: None, expanded: 0 };
        let too_long =
            |length: usize| options.max_length.is_some_and(|most| length > most as usize);
        if !position.is_solvable() || too_long(Formula::Taxicab.estimate(position) as usize) {
            return Ok(solutions);
        }
        if position.homes.is_sorted() {
            solutions.first = Some(Vec::new());
            return Ok(solutions);
        }
        if options.method == TileMethod::Quick {
            solutions.first =
                Some(quick::solve(position, host)?).filter(|moves| !too_long(moves.len()));
            return Ok(solutions);
        }
        let mut solver = Solver {
            position,
            options,
            schedule: TableSchedule::new(kept_tables, position),
            tables: None,
            expanded: 0,
        };
        solver.tables = match options.heuristic {
            _ if options.method == TileMethod::BreadthFirst => None,
            Heuristic::Formula(_) => None,
            // The order of A*'s nodes, and so its answer, must not depend on earlier calls.
            Heuristic::Auto if options.method == TileMethod::AStar => None,
            Heuristic::Auto => solver.schedule.current(),
            Heuristic::Patterns => solver.schedule.strongest(options, host)?,
        };
        let first = match options.method {
            TileMethod::AStar => solver.best_first(search::Method::AStar, host)?,
            TileMethod::BreadthFirst => solver.best_first(search::Method::BreadthFirst, host)?,
            _ => solver.deepen(host)?,
        };
        solutions.expanded = solver.expanded;
        match first {
            Some(moves) if options.all => {
                let (mut walker, length) = (solver.walker(true), moves.len() as u32);
                let claim = Claim::of(host, walker.bytes(length))?;
                walker.begin(&[], length, u32::MAX);
                solutions.rest = Some((walker, length, claim));
            }
            first => solutions.first = first,
        }
        Ok(solutions)
    }

    pub fn next(&mut self, host: &mut dyn SearchHost) -> SearchResult<Option<Vec<Move>>> {
        let Some((walker, length, _)) = &mut self.rest else { return Ok(self.first.take()) };
        loop {
            let mut fuel = SLICE;
            let halt = walker.run(&mut fuel);
            self.expanded += SLICE - fuel;
            match halt {
                Halt::Arrived => return Ok(Some(walker.path())),
                Halt::Exhausted => return Ok(None),
                Halt::OutOfFuel => host.poll(&|| {
                    format!("solutions of {length} moves, {} nodes", grouped(self.expanded))
                })?,
            }
        }
    }
}

struct Solver<'a> {
    position: &'a TilePosition,
    options: &'a TileOptions,
    schedule: TableSchedule<'a>,
    tables: Option<Arc<PatternTables>>,
    expanded: u64,
}

impl Solver<'_> {
    fn estimator(&self) -> Estimator {
        match self.options.heuristic {
            Heuristic::Formula(formula) => Estimator::new(formula, self.position),
            _ => Estimator::new(Formula::LinearConflict, self.position),
        }
    }

    fn walker(&self, all: bool) -> Box<dyn Walk> {
        match &self.tables {
            Some(tables) => tables.walker(self.position, all),
            None => Walker::boxed(self.position, self.estimator()),
        }
    }

    fn best_first(
        &mut self,
        method: search::Method,
        host: &mut dyn SearchHost,
    ) -> SearchResult<Option<Vec<Move>>> {
        let TileOptions { max_length, trace, .. } = *self.options;
        let mut estimator = self.estimator();
        let mut estimate = |position: &TilePosition| match &self.tables {
            _ if method == search::Method::BreadthFirst => 0,
            Some(tables) => tables.estimate(position),
            None => {
                estimator.reset(position);
                estimator.total
            }
        };
        let settings = Settings { method, all: false, max_length, trace };
        frontier::solve(self.position, settings, &mut estimate, host, &mut self.expanded)
    }

    fn deepen(&mut self, host: &mut dyn SearchHost) -> SearchResult<Option<Vec<Move>>> {
        let upgrades = self.options.heuristic == Heuristic::Auto;
        let mut walker = self.walker(false);
        let (mut bound, mut last_pass) = (0, 0);
        loop {
            bound = walker.estimate().max(bound);
            bound += u32::from((bound % 2 == 1) != self.position.needs_odd_length());
            if self.options.max_length.is_some_and(|most| bound > most) {
                return Ok(None);
            }
            if self.options.trace {
                host.trace(&format!("depth bound {bound}: frontier {}", grouped(last_pass)));
            }
            let before = self.expanded;
            let pass = Iteration {
                bound,
                threads: if last_pass >= WORTH_THREADS {
                    self.options.threads.min(MOST_THREADS)
                } else {
                    1
                },
                allowance: if upgrades {
                    before.saturating_add(self.schedule.allowance())
                } else {
                    u64::MAX
                },
            };
            let verdict = pass.run(&mut *walker, host, &mut self.expanded);
            last_pass = self.expanded - before;
            if upgrades {
                self.schedule.spend(last_pass);
            }
            match verdict.map_err(|stop| stop.after(|| deepen::status(bound, self.expanded)))? {
                IterationResult::Solved(moves) => return Ok(Some(moves)),
                IterationResult::Refuted => bound += 2,
                IterationResult::Undecided => {
                    if let Some(tables) = self.schedule.upgrade_if_earned(self.options, host)? {
                        self.tables = Some(tables);
                        walker = self.walker(false);
                    }
                }
            }
        }
    }
}
