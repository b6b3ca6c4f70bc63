//! Fills a table by breadth-first search over bitsets, one bitset of orders for each node.
//!
//! Each round updates the nodes of one class from their neighbours, which are all in the other
//! class. So threads share nothing that they write, and the result does not depend on their
//! number. No frontier is kept: what a neighbour reached in earlier rounds adds nothing new.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::LARGEST_GROUP;
use super::graph::Graph;
use super::orders::{Shuffle, Turns, factorial};
use super::plan::Pattern;
use crate::host::{Claim, SearchHost, SearchResult};
use crate::words::Words;
use crate::workers;

/// The words that a thread takes at a time.
const CHUNK_WORDS: usize = 1 << 13;
/// Smaller tables are finished before threads would have started.
const WORTH_THREADS: usize = 1 << 17;

/// What is known of a node.
#[derive(Clone, Copy, Default)]
struct NodeProgress {
    reached: u16,
    /// Whether the last round of its class reached new orders.
    changed: bool,
}

/// One round, as the threads see it.
struct BuildRound<'a> {
    graph: &'a Graph,
    shuffles: &'a [Option<Shuffle>],
    /// The other class: its first node, its reached orders and its tallies.
    first_source: usize,
    sources: &'a [u64],
    source_tallies: &'a [NodeProgress],
    /// All ones if the bit that the table keeps is set in this round's distance.
    mark: u64,
}

impl BuildRound<'_> {
    /// Gathers the orders that are one move from a neighbour's. False if there can be no new ones.
    fn gather(&self, node: usize, gathered: &mut [u64]) -> bool {
        let mut any = false;
        for (place, edge) in self.graph.edges(node as u32) {
            let source = edge.node() as usize - self.first_source;
            if !self.source_tallies[source].changed {
                continue;
            }
            any = true;
            let source = &self.sources[source * gathered.len()..][..gathered.len()];
            match &self.shuffles[edge.place() * LARGEST_GROUP + place] {
                Some(shuffle) => shuffle.merge(source, gathered),
                None => gathered.iter_mut().zip(source).for_each(|(word, source)| *word |= source),
            }
        }
        any
    }

    /// Updates a run of nodes, and returns how many entries they gained.
    fn update(
        &self,
        first: usize,
        reached: &mut [u64],
        table: &mut [u64],
        tallies: &mut [NodeProgress],
    ) -> u64 {
        let stride = self.graph.stride;
        let orders = factorial(self.graph.size) as u16;
        let mut gathered = vec![0; stride];
        let mut total = 0;
        let bitsets = reached.chunks_exact_mut(stride).zip(table.chunks_exact_mut(stride));
        for ((node, tally), (reached, table)) in (first..).zip(tallies).zip(bitsets) {
            let mut gained = 0;
            if tally.reached < orders && self.gather(node, &mut gathered) {
                for ((gathered, reached), table) in gathered.iter_mut().zip(reached).zip(table) {
                    let new = std::mem::take(gathered) & !*reached;
                    *reached |= new;
                    *table |= new & self.mark;
                    gained += new.count_ones();
                }
            }
            *tally = NodeProgress { reached: tally.reached + gained as u16, changed: gained > 0 };
            total += u64::from(gained);
        }
        total
    }
}

/// Splits per-node data into the part of `class` and the rest.
fn by_class<T>(items: &mut [T], boundary: usize, class: usize) -> (&mut [T], &mut [T]) {
    let (first, second) = items.split_at_mut(boundary);
    if class == 0 { (first, second) } else { (second, first) }
}

/// `status` turns a percentage into a progress line.
pub fn build(
    graph: &Graph,
    pattern: &Pattern,
    threads: usize,
    status: &dyn Fn(u64) -> String,
    host: &mut dyn SearchHost,
) -> SearchResult<Words> {
    let (stride, nodes, boundary) = (graph.stride, graph.nodes(), graph.classes[0]);
    let mut table = Words::zeroed(host, nodes * stride)?;
    let mut reached = Words::zeroed(host, nodes * stride)?;
    let _claim = Claim::of(host, nodes * size_of::<NodeProgress>())?;
    let mut tallies = vec![NodeProgress::default(); nodes];
    let mut shuffles: Vec<Option<Shuffle>> =
        (0..LARGEST_GROUP * LARGEST_GROUP).map(|_| None).collect();
    for (from, to) in Turns::possible(graph.size, graph.shape.columns) {
        shuffles[from * LARGEST_GROUP + to] = Some(graph.turns.shuffle(from, to));
    }

    let goal = graph.node(pattern.homes, pattern.hole) as usize;
    reached[goal * stride] = 1;
    tallies[goal] = NodeProgress { reached: 1, changed: true };
    let threads = if table.len() < WORTH_THREADS { 1 } else { threads };
    let entries = (nodes * factorial(graph.size)) as u64;
    let done = AtomicU64::new(1);
    let chunk = CHUNK_WORDS.div_ceil(stride);
    for distance in 1usize.. {
        let class = (graph.grid.class(pattern.homes) + distance) % 2;
        let (own_reached, sources) = by_class(&mut reached, boundary * stride, class);
        let (own_table, _) = by_class(&mut table, boundary * stride, class);
        let (own_tallies, source_tallies) = by_class(&mut tallies, boundary, class);
        let mark = if distance & 2 == 0 { 0 } else { !0 };
        let first_source = (1 - class) * boundary;
        let round =
            BuildRound { graph, shuffles: &shuffles, first_source, sources, source_tallies, mark };
        let bitsets =
            own_reached.chunks_mut(chunk * stride).zip(own_table.chunks_mut(chunk * stride));
        let runs = Mutex::new(
            (class * boundary..).step_by(chunk).zip(own_tallies.chunks_mut(chunk)).zip(bitsets),
        );
        let before = done.load(Relaxed);
        workers::run(
            host,
            threads,
            &|| status(done.load(Relaxed) * 100 / entries),
            |keep_going| {
                while keep_going() {
                    let run = runs.lock().expect("a building thread panicked").next();
                    let Some(((first, tallies), (reached, table))) = run else { return };
                    done.fetch_add(round.update(first, reached, table, tallies), Relaxed);
                }
            },
        )?;
        if done.load(Relaxed) == before {
            break;
        }
    }
    Ok(table)
}
