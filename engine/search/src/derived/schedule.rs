//! Prices ever larger sets of tables, gets the one that a search has earned, and keeps its tables
//! for the next search with the same moves and goals.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::heuristic::{DerivedHeuristic, DistanceTable};
use super::model::{PuzzleModel, fingerprint};
use super::plan::{Planner, Projection, TableSpec};
use super::states::samples;
use super::symmetry::{Renaming, symmetries};
use crate::cache::{self, CacheFile};
use crate::host::{Claim, SearchHost, SearchResult, grouped};

/// Raise this with any change to the numbering of positions, classes or entries.
const VERSION: u64 = 1;
/// Smaller tables are built again in less time than is worth a file.
const SMALLEST_FILE: u64 = 1 << 21;
/// The sizes of tables, as powers of two. Up to the second, tables that add up and tables that do
/// not are both built, and the stronger kind is used from then on.
const FIRST_LEVEL: u32 = 11;
const TRIAL_LEVEL: u32 = 16;
const LAST_LEVEL: u32 = 31;

/// The tables last used, and what was learnt of their puzzle.
#[derive(Default)]
pub struct TableStore(Mutex<KeptSet>);

#[derive(Default)]
struct KeptSet {
    puzzle: [u64; 2],
    tables: Vec<Arc<DistanceTable>>,
    is_additive: Option<bool>,
    effort: u64,
}

impl TableStore {
    fn lock(&self) -> MutexGuard<'_, KeptSet> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lets go of the tables. Those that no search is using give their memory back.
    pub fn clear(&self) {
        let tables = std::mem::take(&mut self.lock().tables);
        drop(tables);
    }

    pub fn bytes(&self) -> usize {
        self.lock().tables.iter().map(|table| table.values.bytes().len()).sum()
    }
}

/// A set of tables to move up to.
pub struct TableStage {
    level: u32,
    /// One list of tables; or one that does not add up and one that does, to compare. At the trial
    /// level those of the first level follow, to show how each kind grows.
    trials: Vec<Vec<TableSpec>>,
    pub entries: u64,
    /// The effort of getting them.
    pub price: u64,
}

impl TableStage {
    fn specs(&self) -> impl Iterator<Item = &TableSpec> {
        self.trials.iter().flatten()
    }

    /// The memory that it takes while its last table is built.
    pub fn bytes(&self) -> usize {
        (self.entries + self.entries / 6).try_into().unwrap_or(usize::MAX)
    }

    /// How many runs of moves it is worth checking for redundant ones.
    pub fn pruning_budget(&self) -> usize {
        1 << self.level.saturating_sub(3).min(16)
    }

    fn sample_size(&self) -> usize {
        1 << self.level.saturating_sub(7).clamp(5, 11)
    }
}

pub struct Schedule {
    model: Arc<PuzzleModel>,
    store: Arc<TableStore>,
    planner: Planner,
    symmetries: Vec<Renaming>,
    /// The mean number of moves in a state.
    branching: f64,
    is_additive: Option<bool>,
    tables: Vec<Arc<DistanceTable>>,
    /// The effort of searching, in this call and in earlier ones on the same puzzle.
    pub effort: u64,
    /// The most memory that a stage may take.
    pub capacity: usize,
    /// The level of the tables in use, and their entries.
    level: u32,
    pub entries: u64,
    /// The stages still ahead, weakest first.
    pub stages: Vec<TableStage>,
}

impl Schedule {
    pub fn new(
        model: Arc<PuzzleModel>,
        store: Arc<TableStore>,
        capacity: usize,
        host: &dyn SearchHost,
    ) -> Schedule {
        let (tables, is_additive, effort) = match &*store.lock() {
            kept if kept.puzzle == model.fingerprint => {
                (kept.tables.clone(), kept.is_additive, kept.effort)
            }
            _ => (Vec::new(), None, 0),
        };
        let mut schedule = Schedule {
            planner: Planner::new(&model),
            symmetries: symmetries(&model),
            branching: samples(&model, 32).1,
            level: 0,
            entries: 0,
            stages: Vec::new(),
            model,
            store,
            is_additive,
            tables,
            effort,
            capacity,
        };
        schedule.plan(host);
        schedule
    }

    /// The logarithm of how much a search grows for each unit of a table's distance.
    pub fn growth(&self) -> f64 {
        let rules = self.model.rules.len();
        let costs: usize = (0..rules).map(|rule| usize::from(self.model.table_cost(rule))).sum();
        (0.75 * self.branching).max(1.5).ln() * rules as f64 / costs.max(1) as f64
    }

    fn file(&self, spec: &TableSpec, host: &dyn SearchHost) -> Option<CacheFile> {
        let folder = host.cache_folder().filter(|_| spec.entries >= SMALLEST_FILE)?;
        let ([a, b], [c, d]) = (self.model.fingerprint, fingerprint(spec));
        let path = folder.join(format!("puzzle-v{VERSION}-{a:016x}-{c:016x}.table"));
        Some(CacheFile { path, version: VERSION, identity: [a, b, c, d] })
    }

    fn price(&self, spec: &TableSpec, host: &dyn SearchHost) -> u64 {
        let per_entry = match &spec.pattern {
            _ if self.tables.iter().any(|table| table.spec == *spec) => 0.0,
            _ if self.file(spec, host).is_some_and(|file| file.path.exists()) => 0.5,
            Projection::Pieces(_) if spec.is_additive => 50.0 + 4.0 * self.branching,
            Projection::Pieces(tracked) if tracked.iter().any(|one| one.count > 1) => {
                40.0 + 12.0 * self.branching
            }
            Projection::Pieces(_) => 20.0 + 1.5 * self.branching,
            _ => 60.0 + self.model.rules.len() as f64,
        };
        (spec.entries as f64 * per_entry) as u64
    }

    /// Lists the stages ahead, each with several times the entries of the one before.
    pub fn plan(&mut self, host: &dyn SearchHost) {
        self.stages.clear();
        let mut entries = self.entries;
        let last = if self.is_additive.is_some() { LAST_LEVEL } else { TRIAL_LEVEL };
        for level in
            (self.level + 1..=last).filter(|&level| level == FIRST_LEVEL || level >= TRIAL_LEVEL)
        {
            let plan = |level: u32, is_additive| {
                self.planner.plan(&self.model, &self.symmetries, 1 << level, is_additive)
            };
            let both = |level| [plan(level, false), plan(level, true)];
            let trials = match self.is_additive {
                Some(is_additive) => vec![plan(level, is_additive)],
                None if level == FIRST_LEVEL => both(level).into(),
                None => [both(level), both(FIRST_LEVEL)].concat(),
            };
            let mut stage = TableStage { level, trials, entries: 0, price: 0 };
            stage.entries = stage.specs().map(|spec| spec.entries).sum();
            if stage.bytes() > self.capacity && level > FIRST_LEVEL {
                break;
            }
            let upkeep = stage.pruning_budget() * (200 + 4 * self.model.start.len())
                + stage.sample_size() * 1500;
            stage.price =
                upkeep as u64 + stage.specs().map(|spec| self.price(spec, host)).sum::<u64>();
            let is_at_hand =
                || stage.entries > entries && stage.price < upkeep as u64 + stage.entries;
            if level <= TRIAL_LEVEL || stage.entries >= 3 * entries.max(1) || is_at_hand() {
                entries = stage.entries;
                self.stages.push(stage);
            }
        }
    }

    /// The memory of the tables that are held for this puzzle.
    pub fn held_bytes(&self) -> usize {
        self.tables.iter().map(|table| table.values.bytes().len()).sum()
    }

    /// Tells the store what has been built and spent. Small tables do not push out the large ones
    /// of another puzzle.
    pub fn keep(&self) {
        let is_minor = self.level <= TRIAL_LEVEL && self.store.bytes() > self.held_bytes();
        let mut kept = self.store.lock();
        if kept.puzzle == self.model.fingerprint || !is_minor {
            let (puzzle, tables) = (self.model.fingerprint, self.tables.clone());
            let old = std::mem::replace(
                &mut *kept,
                KeptSet { puzzle, tables, is_additive: self.is_additive, effort: self.effort },
            );
            drop((kept, old));
        }
    }

    /// Gets the tables of a stage. Those of weaker stages are let go first, so the caller should
    /// have dropped its heuristic.
    pub fn obtain(
        &mut self,
        stage: &TableStage,
        threads: usize,
        trace: bool,
        host: &mut dyn SearchHost,
    ) -> SearchResult<DerivedHeuristic> {
        let largest = stage.specs().map(|spec| spec.entries).max().unwrap_or(0);
        self.tables.retain(|table| {
            table.spec.entries > largest || stage.specs().any(|spec| *spec == table.spec)
        });
        self.level = stage.level;
        self.keep();
        let count = stage.specs().count();
        let mut used = Vec::new();
        for (number, spec) in stage.specs().enumerate() {
            if let Some(table) = self.tables.iter().find(|table| table.spec == *spec) {
                used.push(table.clone());
                continue;
            }
            let title =
                format!("table {} of {count} ({} entries)", number + 1, grouped(spec.entries));
            let (file, words) = (self.file(spec, host), spec.entries.div_ceil(8) as usize);
            let trace = trace && stage.level > TRIAL_LEVEL;
            let values = cache::obtain(file, words, &title, trace, host, |status, host| {
                spec.build(&self.model, threads, status, host)
            })?;
            let table = Arc::new(DistanceTable { spec: spec.clone(), values });
            self.tables.push(table.clone());
            used.push(table);
            self.keep();
        }

        let _samples = Claim::of(host, stage.sample_size() * (1500 + 2 * self.model.start.len()))?;
        let (samples, _) = samples(&self.model, stage.sample_size());
        let mut heuristics: Vec<DerivedHeuristic> = (stage.trials.iter())
            .map(|specs| {
                let tables: Vec<_> = used.drain(..specs.len()).collect();
                DerivedHeuristic::new(
                    &self.model,
                    &tables,
                    &self.symmetries,
                    &samples,
                    self.growth(),
                )
            })
            .collect();
        let mut chosen = 0;
        if let [first, .., last] = &heuristics[..] {
            chosen = usize::from(heuristics[1].mean > first.mean);
            if stage.level == TRIAL_LEVEL {
                // Small tables flatter the kind that adds up, which gains less from growing.
                let outlook = |large: &DerivedHeuristic, small: &DerivedHeuristic| {
                    large.mean + 1.5 * (large.mean - small.mean).max(0.0)
                };
                let is_additive = outlook(&heuristics[1], last) > outlook(first, &heuristics[2]);
                self.is_additive = Some(is_additive);
            }
        }
        let heuristic = heuristics.swap_remove(chosen);
        self.entries = stage.trials[chosen].iter().map(|spec| spec.entries).sum();
        Ok(heuristic)
    }

    /// Forgets a stage that did not fit, and all above it.
    pub fn retreat(&mut self, stage: &TableStage, host: &dyn SearchHost) {
        (self.capacity, self.level, self.entries) = (stage.bytes() / 2, 0, 0);
        self.tables.clear();
        self.keep();
        self.plan(host);
    }
}
