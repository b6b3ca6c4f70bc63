//! Breadth-first, depth-first, A* and greedy search: one algorithm with three kinds of frontier.
//!
//! A node is one way to reach a state. A state has several live nodes only under `max_length`,
//! where a dearer but shorter way may be the one that fits. A cheaper way makes a new node and
//! retires the old one, so estimates need not be consistent. Nodes are numbered as they are
//! made, and ties go to the lower number.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::solution_graph::SolutionGraph;
use super::{
    Event, Method, POLL_INTERVAL, Settings, SolutionStep, SteppedSearch, Store, Successor,
};
use crate::host::{Claim, SearchHost, SearchResult, Stop, grouped};

const NONE: u32 = u32::MAX;

/// A move into a node. Further equally cheap moves are chained through `next`.
#[derive(Clone, Copy)]
struct ParentEdge {
    parent: u32,
    label: u32,
    next: u32,
}

#[derive(Clone, Copy)]
struct SearchNode {
    cost: f64,
    /// `NONE` once the node is retired.
    depth: u32,
    state: u32,
    /// The previous node of the same state.
    rival: u32,
    link: ParentEdge,
}

enum Frontier {
    /// Every node from this number on.
    Queue(usize),
    /// The nodes above `settled` are the latest successors, still in the order offered.
    Stack { nodes: Vec<u32>, settled: usize },
    /// Priorities are floats that are not negative, so their bits sort as they do.
    Heap(BinaryHeap<Reverse<(u64, u32)>>),
}

pub struct BestFirst {
    settings: Settings,
    /// Each state with its latest node.
    states: Store<u32>,
    nodes: Vec<SearchNode>,
    links: Vec<ParentEdge>,
    frontier: Frontier,
    current: u32,
    /// That of the current node.
    priority: f64,
    goals: Vec<u32>,
    /// The cost of the first goal.
    best: f64,
    /// Set when the search is over: the path being reported, from its goal backward.
    trail: Option<Trail>,
    expanded: u64,
    deepest: u32,
    claim: Claim,
}

#[derive(Default)]
struct Trail {
    goals_done: usize,
    /// Each node with the link by which the path enters it.
    path: Vec<(u32, ParentEdge)>,
    states: HashSet<u32>,
}

impl BestFirst {
    pub fn new(host: &dyn SearchHost, start: &[u8], settings: Settings) -> SearchResult<BestFirst> {
        let mut search = BestFirst {
            settings,
            states: Store::new(host),
            nodes: Vec::new(),
            links: Vec::new(),
            frontier: match settings.method {
                Method::BreadthFirst => Frontier::Queue(0),
                Method::DepthFirst => Frontier::Stack { nodes: Vec::new(), settled: 0 },
                _ => Frontier::Heap(BinaryHeap::new()),
            },
            current: 0,
            priority: 0.0,
            goals: Vec::new(),
            best: f64::INFINITY,
            trail: None,
            expanded: 0,
            deepest: 0,
            claim: Claim::new(host),
        };
        let state = search.states.intern(start, NONE)?;
        let link = ParentEdge { parent: NONE, label: 0, next: NONE };
        search.add(SearchNode { cost: 0.0, depth: 0, state, rival: NONE, link }, 0.0)?;
        Ok(search)
    }

    fn add(&mut self, node: SearchNode, priority: f64) -> SearchResult<()> {
        let id = self.nodes.len() as u32;
        if id == NONE {
            return Err(Stop::NO_MEMORY);
        }
        self.claim.push(&mut self.nodes, node)?;
        *self.states.value(node.state) = id;
        match &mut self.frontier {
            Frontier::Queue(_) => {}
            Frontier::Stack { nodes, .. } => self.claim.push(nodes, id)?,
            Frontier::Heap(heap) => {
                self.claim.push_heap(heap, Reverse((priority.abs().to_bits(), id)))?;
            }
        }
        Ok(())
    }

    /// The next node of the frontier, unless it is too dear to tie with a goal already found.
    fn pop(&mut self) -> Option<u32> {
        let (priority, id) = match &mut self.frontier {
            Frontier::Queue(next) => {
                let cost = self.nodes.get(*next)?.cost;
                *next += 1;
                (cost, *next as u32 - 1)
            }
            Frontier::Stack { nodes, settled } => {
                nodes[*settled..].reverse();
                let id = nodes.pop()?;
                *settled = nodes.len();
                (0.0, id)
            }
            Frontier::Heap(heap) => {
                heap.pop().map(|Reverse((bits, id))| (f64::from_bits(bits), id))?
            }
        };
        self.priority = priority;
        (priority <= self.best).then_some(id)
    }

    /// In A*, no solution costs less, unless the estimates are too high.
    pub fn priority(&self) -> f64 {
        self.priority
    }

    /// Of a search for all solutions that has found them.
    pub fn solution_graph(
        &self,
        wants_all: bool,
        is_free: impl Fn(u32) -> bool,
        host: &mut dyn SearchHost,
    ) -> SearchResult<SolutionGraph> {
        let is_cheapest = |&goal: &u32| self.nodes[goal as usize].cost == self.best;
        let entering = |id: u32| {
            let node = &self.nodes[id as usize];
            let links =
                std::iter::successors(Some(&node.link), |link| self.links.get(link.next as usize));
            let edges =
                links.filter(|link| link.parent != NONE).map(|link| (link.label, link.parent));
            (node.state, edges.collect())
        };
        SolutionGraph::new(
            self.goals.iter().copied().filter(is_cheapest),
            entering,
            is_free,
            wants_all,
            host,
        )
    }

    fn frontier_size(&self) -> usize {
        match &self.frontier {
            Frontier::Queue(next) => self.nodes.len() - next,
            Frontier::Stack { nodes, .. } => nodes.len(),
            Frontier::Heap(heap) => heap.len(),
        }
    }

    /// Walks the links back from each goal. Paths that repeat a state, which moves of no cost
    /// allow, are left out.
    fn next_path(&self, trail: &mut Trail, host: &mut dyn SearchHost) -> SearchResult<Event> {
        let mut retreat = !trail.path.is_empty();
        for turn in 1u64.. {
            if turn.is_multiple_of(POLL_INTERVAL) {
                host.poll(&|| self.status())?;
            }
            let entered = match trail.path.last_mut() {
                None => match self.goals.get(trail.goals_done) {
                    Some(&goal) => {
                        trail.goals_done += 1;
                        goal
                    }
                    None => break,
                },
                Some((node, link)) if retreat => {
                    match self.links.get(link.next as usize) {
                        Some(&next) => (*link, retreat) = (next, false),
                        None => {
                            trail.states.remove(&self.nodes[*node as usize].state);
                            trail.path.pop();
                        }
                    }
                    continue;
                }
                Some((_, link)) if link.parent != NONE => link.parent,
                Some(_) => {
                    let steps = trail.path.iter().rev().skip(1).map(|&(node, link)| SolutionStep {
                        label: link.label,
                        state: self.states.get(self.nodes[node as usize].state).to_vec(),
                    });
                    return Ok(Event::Solution(steps.collect()));
                }
            };
            let node = self.nodes[entered as usize];
            retreat = !trail.states.insert(node.state);
            if !retreat {
                trail.path.push((entered, node.link));
            }
        }
        Ok(Event::Finished)
    }
}

impl SteppedSearch for BestFirst {
    fn advance(&mut self, host: &mut dyn SearchHost) -> SearchResult<Event> {
        while self.trail.is_none() && (self.settings.all || self.goals.is_empty()) {
            let Some(id) = self.pop() else { break };
            let depth = self.nodes[id as usize].depth;
            if depth == NONE {
                continue;
            }
            if self.settings.trace && (depth > self.deepest || id == 0) {
                let size = grouped(self.frontier_size() as u64 + 1);
                host.trace(&format!("depth {depth}: frontier {size}"));
            }
            self.deepest = self.deepest.max(depth);
            self.current = id;
            self.expanded += 1;
            if self.expanded.is_multiple_of(POLL_INTERVAL) {
                host.poll(&|| self.status())?;
            }
            return Ok(Event::Visit);
        }
        let mut trail = self.trail.take().unwrap_or_default();
        let event = self.next_path(&mut trail, host);
        self.trail = Some(trail);
        event
    }

    fn current(&self) -> &[u8] {
        self.states.get(self.nodes[self.current as usize].state)
    }

    fn accept(&mut self) {
        self.expanded -= 1;
        self.best = self.best.min(self.nodes[self.current as usize].cost);
        self.goals.push(self.current);
    }

    /// A* has no use for it at a state that it has reached as cheaply before.
    fn needs_estimate(&mut self, successor: Successor) -> bool {
        let cost = self.nodes[self.current as usize].cost + successor.cost;
        let known =
            self.states.find(successor.state).filter(|_| self.settings.max_length.is_none());
        let latest = known.and_then(|state| self.nodes.get(*self.states.value(state) as usize));
        self.settings.method != Method::AStar
            || cost <= self.best && latest.is_none_or(|node| node.cost > cost)
    }

    fn prefetch(&self, state: &[u8]) {
        self.states.prefetch(state);
    }

    fn offer(&mut self, successor: Successor) -> SearchResult<()> {
        let parent = self.nodes[self.current as usize];
        // A move to the same state can retire no node, so `parent` is still live.
        let depth = parent.depth + 1;
        let (cost, priority) = match self.settings.method {
            Method::BreadthFirst => (f64::from(depth), f64::from(depth)),
            Method::AStar => {
                let cost = parent.cost + successor.cost;
                (cost, cost + successor.estimate)
            }
            _ => (0.0, successor.estimate),
        };
        if priority > self.best || self.settings.max_length.is_some_and(|most| depth > most) {
            return Ok(());
        }
        let any_depth = self.settings.max_length.is_none();
        let mut link = ParentEdge { parent: self.current, label: successor.label, next: NONE };
        let state = self.states.intern(successor.state, NONE)?;
        let latest = *self.states.value(state);
        let mut id = latest;
        while let Some(rival) = self.nodes.get_mut(id as usize) {
            id = rival.rival;
            if rival.depth == NONE {
                continue;
            }
            if self.settings.all && rival.cost == cost {
                if any_depth || rival.depth == depth {
                    link.next = std::mem::replace(&mut rival.link.next, self.links.len() as u32);
                    return self.claim.push(&mut self.links, link);
                }
            } else if rival.cost <= cost && (any_depth || rival.depth <= depth) {
                return Ok(());
            } else if cost <= rival.cost && (any_depth || depth <= rival.depth) {
                rival.depth = NONE;
            }
        }
        self.add(SearchNode { cost, depth, state, rival: latest, link }, priority)
    }

    fn expanded(&self) -> u64 {
        self.expanded
    }

    fn status(&self) -> String {
        format!("{} states, depth {}", grouped(self.states.len() as u64), self.deepest)
    }
}
