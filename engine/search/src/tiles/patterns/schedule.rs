//! Decides when a search has earned stronger tables, gets them, and keeps them for the next one.
//!
//! Effort is counted in nodes, and carries over between boards of one kind. A plan is taken up
//! once the effort equals its price, so tables never cost much more than the search has already.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::build;
use super::graph::Graph;
use super::lookup::{PatternTable, PatternTables};
use super::plan::{Pattern, Price, TablePlan};
use super::pruner::Pruner;
use crate::cache::{self, CacheFile};
use crate::host::{SearchHost, SearchResult, Stop};
use crate::tiles::board::{BoardShape, TilePosition};
use crate::tiles::solve::TileOptions;

/// The effort before tables are even considered: a fraction of a millisecond.
const FIRST_REVIEW: u64 = 1 << 13;
/// Smaller tables are built again in less time than is worth a file.
const SMALLEST_FILE: usize = 1 << 20;

/// Measured prices, in nodes of search: of a graph's node, of building a table's word, and of
/// reading a table's kilobyte.
const GRAPH_NODE_PRICE: u64 = 4;
const BUILT_WORD_PRICE: u64 = 3;
const READ_KILOBYTE_PRICE: u64 = 2;

/// The tables last used, and the effort spent on their kind of board.
#[derive(Default)]
pub struct KeptTables(Mutex<Option<Holding>>);

impl KeptTables {
    fn lock(&self) -> MutexGuard<'_, Option<Holding>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Clone)]
struct Holding {
    shape: BoardShape,
    hole: usize,
    /// With the number of groups in their plan: the fewer, the stronger.
    tables: Option<(usize, Arc<PatternTables>)>,
    effort: u64,
    /// The effort at which to look for stronger tables again.
    review: u64,
}

/// One search's copy of what is kept, which it writes back as it goes.
pub struct TableSchedule<'a> {
    kept_tables: &'a KeptTables,
    holding: Holding,
}

impl<'a> TableSchedule<'a> {
    pub fn new(kept_tables: &'a KeptTables, position: &TilePosition) -> TableSchedule<'a> {
        let (shape, hole) = (position.shape, position.goal_hole());
        let kept = kept_tables
            .lock()
            .clone()
            .filter(|holding| (holding.shape, holding.hole) == (shape, hole));
        let holding =
            kept.unwrap_or(Holding { shape, hole, tables: None, effort: 0, review: FIRST_REVIEW });
        TableSchedule { kept_tables, holding }
    }

    pub fn current(&self) -> Option<Arc<PatternTables>> {
        self.holding.tables.as_ref().map(|(_, tables)| tables.clone())
    }

    /// How many more nodes to search before calling [`TableSchedule::upgrade_if_earned`].
    pub fn allowance(&self) -> u64 {
        self.holding.review.saturating_sub(self.holding.effort)
    }

    pub fn spend(&mut self, nodes: u64) {
        self.holding.effort += nodes;
        let mut kept = self.kept_tables.lock();
        // An easy board of another kind must not push out tables that took long to get.
        let ours =
            |kept: &Holding| (kept.shape, kept.hole) == (self.holding.shape, self.holding.hole);
        if kept.as_ref().is_none_or(|kept| kept.tables.is_none() || ours(kept)) {
            *kept = Some(self.holding.clone());
        }
    }

    /// The strongest tables that the effort so far has paid for, if they are new.
    pub fn upgrade_if_earned(
        &mut self,
        options: &TileOptions,
        host: &mut dyn SearchHost,
    ) -> SearchResult<Option<Arc<PatternTables>>> {
        self.upgrade(self.holding.effort, options, host)
    }

    /// The strongest tables that fit in memory, if any do.
    pub fn strongest(
        &mut self,
        options: &TileOptions,
        host: &mut dyn SearchHost,
    ) -> SearchResult<Option<Arc<PatternTables>>> {
        self.upgrade(u64::MAX, options, host)?;
        Ok(self.current())
    }

    fn upgrade(
        &mut self,
        budget: u64,
        options: &TileOptions,
        host: &mut dyn SearchHost,
    ) -> SearchResult<Option<Arc<PatternTables>>> {
        let Holding { shape, hole, .. } = self.holding;
        let held = self.holding.tables.as_ref().map_or(usize::MAX, |&(count, _)| count);
        let mut review = u64::MAX;
        let mut obtained = None;
        for count in TablePlan::group_counts(shape).into_iter().rev().filter(|&count| count < held)
        {
            let plan = TablePlan::new(shape, hole, count);
            let folder = host.cache_folder();
            // The disk is left alone until the effort would at least pay for reading from it.
            let mut cost =
                price(&plan, |_, price| price.table_bytes >= SMALLEST_FILE && folder.is_some());
            if cost <= budget {
                cost = price(&plan, |pattern, price| {
                    file(folder.as_deref(), pattern, price).is_some_and(|file| file.path.exists())
                });
            }
            if cost > budget {
                review = review.min(cost);
                continue;
            }
            let reusable = self.evict(&plan);
            let parts = obtain(&plan, reusable, options, host);
            match parts
                .and_then(|parts| Ok((parts, Pruner::strict(shape, pruning_budget(&plan), host)?)))
            {
                Ok((parts, pruner)) => {
                    let tables = Arc::new(PatternTables::new(&plan, shape.cells(), &parts, pruner));
                    self.holding.tables = Some((count, tables.clone()));
                    obtained = Some(tables);
                    break;
                }
                // The program may have freed some memory by the time the search is much longer.
                Err(Stop::OutOfMemory(_)) => {
                    review = review.min(self.holding.effort.max(FIRST_REVIEW).saturating_mul(16))
                }
                Err(stop) => return Err(stop),
            }
        }
        self.holding.review = review;
        if obtained.is_some() {
            *self.kept_tables.lock() = Some(self.holding.clone());
        }
        Ok(obtained)
    }

    /// Frees the memory of the kept tables, except for those that `plan` can use.
    fn evict(&self, plan: &TablePlan) -> Vec<Arc<PatternTable>> {
        let mut kept = self.kept_tables.lock();
        let foreign =
            kept.take_if(|kept| (kept.shape, kept.hole) != (self.holding.shape, self.holding.hole));
        let Some((_, tables)) = foreign.and_then(|holding| holding.tables) else {
            return Vec::new();
        };
        let needed = |table: &&Arc<PatternTable>| {
            plan.patterns.iter().any(|(pattern, _)| *pattern == table.pattern)
        };
        tables.parts().filter(needed).cloned().collect()
    }
}

/// Stronger tables serve harder boards, which repay a longer look for needless moves.
fn pruning_budget(plan: &TablePlan) -> usize {
    let nodes = plan.patterns.iter().map(|(_, price)| price.nodes).max();
    (nodes.unwrap_or(0) / 2).clamp(32, 1 << 18)
}

/// Where a table belongs on disk, if it does.
fn file(folder: Option<&Path>, pattern: &Pattern, price: &Price) -> Option<CacheFile> {
    folder.filter(|_| price.table_bytes >= SMALLEST_FILE).map(|folder| pattern.cache_file(folder))
}

fn price(plan: &TablePlan, on_disk: impl Fn(&Pattern, &Price) -> bool) -> u64 {
    let of_table = |(pattern, price): &(Pattern, Price)| match on_disk(pattern, price) {
        true => price.table_bytes as u64 / 1024 * READ_KILOBYTE_PRICE,
        false => price.table_bytes as u64 / 8 * BUILT_WORD_PRICE,
    };
    let graphs: u64 = sizes(plan).map(|same| same[0].1.nodes as u64 * GRAPH_NODE_PRICE).sum();
    graphs + plan.patterns.iter().map(of_table).sum::<u64>()
}

/// The plan's tables, in runs that share a graph.
fn sizes(plan: &TablePlan) -> impl Iterator<Item = &[(Pattern, Price)]> {
    plan.patterns.chunk_by(|first, second| first.0.size() == second.0.size())
}

/// Reads or builds the plan's tables that are not among `tables` yet. Refuses before doing any
/// work if they are not expected to fit; building one takes twice its size.
fn obtain(
    plan: &TablePlan,
    mut tables: Vec<Arc<PatternTable>>,
    options: &TileOptions,
    host: &mut dyn SearchHost,
) -> SearchResult<Vec<Arc<PatternTable>>> {
    let missing = |tables: &[Arc<PatternTable>], pattern: &Pattern| {
        tables.iter().all(|table| table.pattern != *pattern)
    };
    let graph_among = |tables: &[Arc<PatternTable>], size: usize| {
        tables.iter().map(|table| &table.graph).find(|graph| graph.size == size).cloned()
    };
    let (mut held, mut peak) = (0u64, 0);
    for same in sizes(plan) {
        held += if graph_among(&tables, same[0].0.size()).is_some() {
            0
        } else {
            same[0].1.graph_bytes as u64
        };
        for (_, price) in same.iter().filter(|(pattern, _)| missing(&tables, pattern)) {
            held += price.table_bytes as u64;
            peak = peak.max(held + price.table_bytes as u64);
        }
    }
    if peak + peak / 16 > host.memory().available() as u64 {
        return Err(Stop::NO_MEMORY);
    }
    let folder = host.cache_folder();
    for (index, (pattern, price)) in plan.patterns.iter().enumerate() {
        if !missing(&tables, pattern) {
            continue;
        }
        let graph = match graph_among(&tables, pattern.size()) {
            Some(graph) => graph,
            None => Arc::new(Graph::new(pattern.shape, pattern.size(), host)?),
        };
        let path = file(folder.as_deref(), pattern, price);
        let title = format!("table {} of {} ({})", index + 1, plan.patterns.len(), plan.name());
        let words = graph.nodes() * graph.stride;
        let bits = cache::obtain(path, words, &title, options.trace, host, |status, host| {
            build::build(&graph, pattern, options.threads, status, host)
        })?;
        tables.push(Arc::new(PatternTable { pattern: *pattern, graph, bits }));
    }
    Ok(tables)
}
