//! Raises the bound of IDA* until a solution appears, and moves up to larger tables on the way.
//!
//! Whatever the tables, an iteration finds the first of the lightest solutions. So they may be
//! replaced between iterations, or an iteration begun again, without changing the answer.

use std::sync::Arc;

use super::heuristic::INFINITE;
use super::iteration::{BestPath, BoundedPass, SLICE};
use super::model::{FREE_BITS, PuzzleModel};
use super::pruning::MovePruner;
use super::schedule::{Schedule, TableStore};
use super::walker::{BatchWalker, Guide, WalkEnd};
use crate::forecast::Forecast;
use crate::host::{Claim, SearchHost, SearchResult, Stop, grouped};
use crate::packed::{
    Answers, Contender, IntegerCosts, Puzzle, RaceTurn, SolverOptions, TurnResult,
};

/// Threads join in once the search has taken this much effort.
const WORTH_THREADS: u64 = 4_000_000;
/// What the model and an abstraction take, for each slot of a rule and for each rule.
const SLOT_BYTES: usize = 48;
const RULE_BYTES: usize = 2048;

pub struct TableSearch {
    model: Arc<PuzzleModel>,
    options: SolverOptions,
    /// What a cost of one in the model is in the puzzle.
    quantum: f64,
    schedule: Schedule,
    guide: Option<Arc<Guide>>,
    /// Between iterations.
    walkers: Vec<BatchWalker>,
    pass: Option<BoundedPass>,
    /// No solution costs less. The next iteration covers `step` costs from there.
    floor: u64,
    step: u64,
    /// The effort of the last iteration with the present tables.
    last_effort: u64,
    forecast: Forecast,
    spent: u64,
    /// By walkers that are gone.
    expanded: u64,
    _claim: Claim,
}

/// The greatest weight of a path of this cost.
fn heaviest(cost: u64) -> u64 {
    ((cost + 1) << FREE_BITS) - 1
}

impl TableSearch {
    /// The effort of analysing a puzzle and building its first tables, unless it is too large.
    pub fn setup_price(puzzle: &Puzzle) -> Option<u64> {
        let (slots, rules) = (puzzle.sizes.len(), puzzle.costs.len());
        (slots <= 1 << 10 && rules < 1 << 15).then_some((1_500_000 + 200 * slots * rules) as u64)
    }

    /// `capacity` is the memory that the whole race may use.
    pub fn new(
        puzzle: &Puzzle,
        costs: &IntegerCosts,
        options: SolverOptions,
        store: Arc<TableStore>,
        capacity: usize,
        host: &mut dyn SearchHost,
    ) -> SearchResult<TableSearch> {
        let claim =
            Claim::of(host, puzzle.costs.len() * (puzzle.sizes.len() * SLOT_BYTES + RULE_BYTES))?;
        let model = Arc::new(PuzzleModel::new(puzzle, &costs.multiples));
        host.poll(&|| "analysing the moves".to_owned())?;
        Ok(TableSearch {
            schedule: Schedule::new(model.clone(), store, capacity / 4 * 3, host),
            model,
            options,
            quantum: costs.quantum,
            guide: None,
            walkers: Vec::new(),
            pass: None,
            floor: 0,
            step: 1,
            last_effort: 0,
            forecast: Forecast::default(),
            spent: TableSearch::setup_price(puzzle).unwrap_or(0),
            expanded: 0,
            _claim: claim,
        })
    }

    /// The strongest stage that the search has earned. A turn that is given for having fallen
    /// behind must also fit its allowance.
    fn earned_stage(&self, turn: &RaceTurn) -> Option<usize> {
        let ahead = self.forecast.effort_to_pass(self.floor as f64 * self.quantum);
        let past = self.schedule.effort;
        let mut budget =
            past.saturating_add((ahead / 2.0) as u64).min(past + 2 * turn.total_effort);
        if !turn.is_leading {
            budget = budget.min(turn.allowance);
        }
        let stages = &self.schedule.stages;
        match stages.iter().rposition(|stage| stage.price <= budget) {
            None if self.guide.is_none() && !stages.is_empty() => Some(0),
            // The iteration under way is nearly over, and may be the last.
            Some(stage) if self.pass.is_some() && 4.0 * ahead < stages[stage].price as f64 => None,
            stage => stage,
        }
    }

    fn drop_walkers(&mut self) {
        self.expanded = self.expanded();
        (self.pass, self.walkers) = (None, Vec::new());
    }

    fn upgrade(&mut self, stage: usize, host: &mut dyn SearchHost) -> SearchResult<()> {
        self.drop_walkers();
        let old_mean = self.guide.take().map(|guide| guide.heuristic.mean);
        let stage = self.schedule.stages.swap_remove(stage);
        self.spent += stage.price;
        let SolverOptions { threads, settings, .. } = self.options;
        let obtained =
            self.schedule.obtain(&stage, threads, settings.trace, host).and_then(|heuristic| {
                Ok((heuristic, MovePruner::new(&self.model, stage.pruning_budget(), false, host)?))
            });
        let (heuristic, pruner) = match obtained {
            Err(Stop::OutOfMemory(_)) if stage.bytes() < self.schedule.capacity => {
                self.schedule.retreat(&stage, host);
                return Ok(());
            }
            obtained => obtained?,
        };
        if settings.trace {
            let lookups = heuristic.of_pieces.len() + heuristic.of_codes.len();
            let mean = heuristic.mean * self.model.table_unit as f64 * self.quantum;
            let entries = grouped(self.schedule.entries);
            host.trace(&format!(
                "tables: {entries} entries, {lookups} lookups, mean estimate {mean:.1}"
            ));
        }
        let gain = old_mean.map_or(0.0, |old| (heuristic.mean - old) * self.schedule.growth());
        self.forecast.speed_up(gain.exp().clamp(1.0, 30.0));
        self.schedule.plan(host);
        self.last_effort = 0;
        self.guide = Some(Arc::new(Guide {
            model: self.model.clone(),
            heuristic: Arc::new(heuristic),
            pruner,
            keep_all: false,
            max_length: settings.max_length,
        }));
        Ok(())
    }

    fn begin_pass(
        &mut self,
        guide: &Arc<Guide>,
        host: &mut dyn SearchHost,
    ) -> SearchResult<BoundedPass> {
        let threads = if self.spent >= WORTH_THREADS { self.options.threads } else { 1 };
        let share = self.schedule.capacity / 3 / self.options.threads;
        while self.walkers.len() < threads {
            match BatchWalker::new(guide.clone(), share, host) {
                Ok(walker) => self.walkers.push(walker),
                Err(stop) if self.walkers.is_empty() => return Err(stop),
                Err(_) => break,
            }
        }
        let bound = heaviest(self.floor + self.step - 1);
        if bound > INFINITE / 4 {
            return Err(Stop::NO_MEMORY);
        }
        BoundedPass::new(std::mem::take(&mut self.walkers), self.floor << FREE_BITS, bound, host)
    }

    /// Where there are many different costs, each iteration covers enough of them to be worth it.
    fn adjust_step(&mut self, effort: u64) {
        let cheapest = self.model.costs.iter().copied().filter(|&cost| cost > 0).min().unwrap_or(1);
        let last = std::mem::replace(&mut self.last_effort, effort);
        if last > 0 && effort < 2 * last && (effort > 10_000_000 || self.step < cheapest) {
            self.step *= 2;
        } else if last > 0 && effort > 6 * last {
            self.step /= 2;
        }
        self.step = self.step.max(cheapest.div_ceil(4));
    }

    fn answers(
        &mut self,
        guide: &Guide,
        found: BestPath,
        host: &mut dyn SearchHost,
    ) -> SearchResult<Box<dyn Answers>> {
        self.drop_walkers();
        if !self.options.settings.all {
            return Ok(Box::new(Some(numbers(&self.model, &found.path))));
        }
        let guide = Guide {
            pruner: MovePruner::new(&self.model, 1 << 10, true, host)?,
            keep_all: true,
            model: guide.model.clone(),
            heuristic: guide.heuristic.clone(),
            max_length: guide.max_length,
        };
        let mut walker = BatchWalker::new(Arc::new(guide), self.schedule.capacity / 8, host)?;
        walker.begin_walk(heaviest(found.weight >> FREE_BITS));
        walker.begin(&[], usize::MAX)?;
        Ok(Box::new(EveryCheapest { model: self.model.clone(), walker }))
    }
}

impl Contender for TableSearch {
    fn advance(&mut self, turn: &RaceTurn, host: &mut dyn SearchHost) -> SearchResult<TurnResult> {
        let dearest = self.model.costs.iter().copied().max().unwrap_or(0);
        let most = self.options.settings.max_length.map(|length| u64::from(length) * dearest);
        if self.model.pieces.goals.is_empty() || most.is_some_and(|most| self.floor > most) {
            return Ok(TurnResult::Unsolvable);
        }
        if let Some(stage) = self.earned_stage(turn) {
            let room = host.memory().available() + self.schedule.held_bytes();
            let fits = self.schedule.stages[stage].bytes() <= room;
            if !fits && turn.is_leading && turn.others_hold_memory {
                return Ok(TurnResult::WantsMemory);
            }
            if fits || !turn.others_hold_memory || self.guide.is_none() {
                return self.upgrade(stage, host).map(|()| TurnResult::Undecided);
            }
        }
        let guide = self.guide.clone().ok_or(Stop::NO_MEMORY)?;
        let (before, mut pass) = match self.pass.take() {
            Some(pass) => (pass.effort, pass),
            None => (0, self.begin_pass(&guide, host)?),
        };
        let status = format!(
            "cost {}, {} states expanded",
            self.bound(),
            grouped(self.expanded + pass.expanded())
        );
        let outcome = pass.run(turn.allowance.min(100_000_000), &|| status.clone(), host);
        let effort = pass.effort - before + 2000;
        self.spent += effort;
        self.schedule.effort += effort;
        self.forecast.spend(effort);
        if !outcome? {
            self.pass = Some(pass);
            return Ok(TurnResult::Undecided);
        }
        let (effort, bound) = (pass.effort, pass.bound >> FREE_BITS);
        let (found, least_cut, walkers) = pass.finish();
        self.walkers = walkers;
        self.schedule.keep();
        if let Some(found) = found {
            return self.answers(&guide, found, host).map(TurnResult::Solved);
        }
        if least_cut > INFINITE / 2 {
            return Ok(TurnResult::Unsolvable);
        }
        if self.options.settings.trace {
            let (cost, expanded) = (bound as f64 * self.quantum, grouped(self.expanded()));
            host.trace(&format!("depth bound {cost}: {expanded} states expanded"));
        }
        self.floor = least_cut >> FREE_BITS;
        self.forecast.prove(self.floor as f64 * self.quantum);
        self.adjust_step(effort);
        Ok(TurnResult::Undecided)
    }

    fn bound(&self) -> f64 {
        self.floor as f64 * self.quantum
    }

    fn spent(&self) -> u64 {
        self.spent
    }

    fn effort_to_pass(&self, target: f64) -> f64 {
        let as_it_is = self.forecast.effort_to_pass(target);
        let upgraded = self.schedule.stages.first().map(|stage| {
            let gain = stage.entries as f64 / self.schedule.entries.max(1) as f64;
            stage.price as f64 + as_it_is / gain.sqrt().clamp(1.0, 8.0)
        });
        upgraded.map_or(as_it_is, |upgraded| upgraded.min(as_it_is))
    }

    /// Behind the others, it saves up for the next tables once it has searched for as long.
    fn next_step(&self) -> u64 {
        let due = self.schedule.stages.first().filter(|stage| stage.price <= self.schedule.effort);
        due.map_or(SLICE as u64, |stage| stage.price)
    }

    fn expanded(&self) -> u64 {
        let walkers: u64 = self.walkers.iter().map(|walker| walker.expanded).sum();
        self.expanded + walkers + self.pass.as_ref().map_or(0, BoundedPass::expanded)
    }

    fn status(&self) -> String {
        format!("cost {}, {} states expanded", self.bound(), grouped(self.expanded()))
    }
}

fn numbers(model: &PuzzleModel, path: &[u16]) -> Vec<u32> {
    path.iter().map(|&rule| model.numbers[usize::from(rule)]).collect()
}

struct EveryCheapest {
    model: Arc<PuzzleModel>,
    walker: BatchWalker,
}

impl Answers for EveryCheapest {
    fn next(&mut self, host: &mut dyn SearchHost) -> SearchResult<Option<Vec<u32>>> {
        loop {
            match self.walker.run(&mut { SLICE })? {
                WalkEnd::Arrived => return Ok(Some(numbers(&self.model, &self.walker.path().0))),
                WalkEnd::Exhausted => return Ok(None),
                WalkEnd::OutOfFuel => host.poll(&|| {
                    format!("listing solutions, {} states expanded", grouped(self.walker.expanded))
                })?,
            }
        }
    }
}
