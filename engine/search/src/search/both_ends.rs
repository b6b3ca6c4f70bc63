//! Uniform-cost search from the start and from the goals at once, for moves that can all be undone
//! at the same cost. The moves out of a state then also stand for the moves into it.
//!
//! It ends when no way through the two frontiers can be cheaper than the best meeting so far.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{
    Event, Method, POLL_INTERVAL, Settings, SolutionStep, SteppedSearch, Store, Successor,
};
use crate::host::{Claim, SearchHost, SearchResult, grouped};

const NONE: u32 = u32::MAX;

/// The cheapest known way to a state from one end.
#[derive(Clone, Copy)]
struct Way {
    cost: f64,
    parent: u32,
    label: u32,
}

const NO_WAY: Way = Way { cost: f64::INFINITY, parent: NONE, label: 0 };

/// Arrays of two have the start's side first.
pub struct BothEnds {
    trace: bool,
    states: Store<[Way; 2]>,
    /// Costs are floats that are not negative, so their bits sort as they do.
    frontiers: [BinaryHeap<Reverse<(u64, u32)>>; 2],
    /// The cost of the state that each side visited last.
    radii: [f64; 2],
    /// No move costs less.
    least_cost: f64,
    side: usize,
    current: u32,
    /// The cost of the best meeting, and its state.
    best: (f64, u32),
    expanded: u64,
    claim: Claim,
}

impl BothEnds {
    /// The method is breadth-first if every move costs 1.
    pub fn new(
        host: &dyn SearchHost,
        start: &[u8],
        goals: &[Vec<u8>],
        settings: Settings,
    ) -> SearchResult<BothEnds> {
        let mut search = BothEnds {
            trace: settings.trace,
            states: Store::new(host),
            frontiers: Default::default(),
            radii: [-1.0; 2],
            least_cost: if settings.method == Method::BreadthFirst { 1.0 } else { 0.0 },
            side: 0,
            current: 0,
            best: (f64::INFINITY, NONE),
            expanded: 0,
            claim: Claim::new(host),
        };
        let source = Way { cost: 0.0, ..NO_WAY };
        search.reach(0, start, source)?;
        goals.iter().try_for_each(|goal| search.reach(1, goal, source))?;
        Ok(search)
    }

    fn reach(&mut self, side: usize, state: &[u8], way: Way) -> SearchResult<()> {
        // A new state is of use only if a way through it can still be the cheapest.
        let is_late =
            self.best.1 != NONE && way.cost + self.least(1 - side) + self.least_cost >= self.best.0;
        let state = match is_late {
            true => self.states.find(state),
            false => Some(self.states.intern(state, [NO_WAY; 2])?),
        };
        let Some(state) = state else { return Ok(()) };
        let ways = self.states.value(state);
        if way.cost < ways[side].cost {
            ways[side] = way;
            if ways[0].cost + ways[1].cost < self.best.0 {
                self.best = (ways[0].cost + ways[1].cost, state);
            }
            let entry = Reverse((way.cost.to_bits(), state));
            self.claim.push_heap(&mut self.frontiers[side], entry)?;
        }
        Ok(())
    }

    /// No state that a side has yet to visit costs less.
    fn least(&self, side: usize) -> f64 {
        self.frontiers[side].peek().map_or(f64::INFINITY, |top| f64::from_bits(top.0.0))
    }

    /// Past the meeting, each step has the label of the move that it undoes.
    fn steps(&mut self, meeting: u32) -> Vec<SolutionStep> {
        let mut steps = Vec::new();
        for side in 0..2 {
            steps.reverse();
            let mut state = meeting;
            while let Way { parent, label, .. } = self.states.value(state)[side]
                && parent != NONE
            {
                let reached = if side == 0 { state } else { parent };
                steps.push(SolutionStep { label, state: self.states.get(reached).to_vec() });
                state = parent;
            }
        }
        steps
    }
}

impl SteppedSearch for BothEnds {
    fn advance(&mut self, host: &mut dyn SearchHost) -> SearchResult<Event> {
        // A cheaper way than the best has a state in each frontier, and a move between them.
        while self.least(0) + self.least(1) + self.least_cost < self.best.0 {
            if self.least(self.side) > self.radii[self.side] {
                self.side = usize::from(self.frontiers[1].len() < self.frontiers[0].len());
            }
            let (side, size) = (self.side, self.frontiers[self.side].len() as u64);
            let Some(Reverse((bits, state))) = self.frontiers[side].pop() else { break };
            let cost = f64::from_bits(bits);
            if cost > self.states.value(state)[side].cost {
                continue;
            }
            if self.trace && cost > self.radii[side] {
                let end = ["", " from the goal"][side];
                host.trace(&format!("depth {cost}{end}: frontier {}", grouped(size)));
            }
            (self.radii[side], self.current) = (cost, state);
            self.expanded += 1;
            if self.expanded.is_multiple_of(POLL_INTERVAL) {
                host.poll(&|| self.status())?;
            }
            return Ok(Event::Visit);
        }
        self.frontiers = Default::default();
        Ok(match std::mem::replace(&mut self.best.1, NONE) {
            NONE => Event::Finished,
            meeting => Event::Solution(self.steps(meeting)),
        })
    }

    fn current(&self) -> &[u8] {
        self.states.get(self.current)
    }

    /// The goals are known from the start.
    fn accept(&mut self) {}

    fn prefetch(&self, state: &[u8]) {
        self.states.prefetch(state);
    }

    fn offer(&mut self, Successor { label, state, cost, .. }: Successor) -> SearchResult<()> {
        let way = Way { cost: self.radii[self.side] + cost, parent: self.current, label };
        self.reach(self.side, state, way)
    }

    fn expanded(&self) -> u64 {
        self.expanded
    }

    fn status(&self) -> String {
        let depth = self.radii[0].max(0.0) + self.radii[1].max(0.0);
        format!("{} states, depth {depth}", grouped(self.states.len() as u64))
    }
}
