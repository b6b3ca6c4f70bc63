//! Iterative deepening and IDA*: depth-first passes under a rising bound.
//!
//! The cheapest known way to each state is remembered while a share of the memory lasts. That
//! prunes transpositions, and lets a finite puzzle with no solution fail. Beyond that share
//! only the current path is checked, so the search goes on in bounded memory.

use super::{
    Event, Method, POLL_INTERVAL, Settings, SolutionStep, SteppedSearch, Store, Successor,
};
use crate::host::{Claim, SearchHost, SearchResult, grouped};

/// A state waiting on the stack, or on the current path.
#[derive(Clone, Copy)]
struct StackEntry {
    /// Where the state lies in `bytes`.
    start: usize,
    end: usize,
    label: u32,
    depth: u32,
    cost: f64,
    /// The cost with the estimate added.
    total: f64,
}

#[derive(Clone, Copy)]
struct Record {
    cost: f64,
    depth: u32,
    pass: u32,
}

pub struct Deepening {
    settings: Settings,
    bytes: Vec<u8>,
    root: StackEntry,
    /// The entries above `settled` are the latest successors, still in the order offered.
    waiting: Vec<StackEntry>,
    settled: usize,
    path: Vec<StackEntry>,
    /// How much of `bytes` is in use when each state of the path has been expanded.
    marks: Vec<usize>,
    records: Store<Record>,
    record_bytes: usize,
    bound: f64,
    next_bound: f64,
    pass: u32,
    accepted: bool,
    solved: bool,
    expanded: u64,
    claim: Claim,
}

impl Deepening {
    pub fn new(host: &dyn SearchHost, start: &[u8], settings: Settings) -> SearchResult<Deepening> {
        let mut claim = Claim::new(host);
        let mut bytes = Vec::new();
        claim.make_room(&mut bytes, start.len())?;
        bytes.extend_from_slice(start);
        Ok(Deepening {
            settings,
            bytes,
            root: StackEntry {
                start: 0,
                end: start.len(),
                label: 0,
                depth: 0,
                cost: 0.0,
                total: 0.0,
            },
            waiting: Vec::new(),
            settled: 0,
            path: Vec::new(),
            marks: Vec::new(),
            records: Store::new(host),
            record_bytes: host.memory().available() / 8,
            bound: 0.0,
            next_bound: 0.0,
            pass: 0,
            accepted: false,
            solved: false,
            expanded: 0,
            claim,
        })
    }

    fn state(&self, entry: &StackEntry) -> &[u8] {
        &self.bytes[entry.start..entry.end]
    }

    fn begin_pass(&mut self) -> SearchResult<()> {
        self.pass += 1;
        self.bound = std::mem::replace(&mut self.next_bound, f64::INFINITY);
        self.path.clear();
        self.marks.clear();
        self.bytes.truncate(self.root.end);
        self.claim.push(&mut self.waiting, self.root)
    }

    /// Whether `entry` is worth a visit, in which case it is recorded.
    fn admit(&mut self, entry: &StackEntry) -> SearchResult<bool> {
        let state = &self.bytes[entry.start..entry.end];
        let new = Record { cost: entry.cost, depth: entry.depth, pass: self.pass };
        let known = self.records.find(state);
        let has_room = self.records.claimed_bytes() < self.record_bytes;
        // While there is room, every state of the path has a record.
        let mut may_be_on_path = !has_room;
        if let Some(id) = known {
            let old = *self.records.value(id);
            let no_deeper = self.settings.max_length.is_none() || old.depth <= new.depth;
            // Only the pass that lists all solutions needs every one of equally good ways.
            let repeated = old.cost == new.cost && old.pass == new.pass && !self.solved;
            if no_deeper && (old.cost < new.cost || repeated) {
                return Ok(false);
            }
            may_be_on_path = self.solved || self.settings.max_length.is_some();
        }
        if may_be_on_path && self.path.iter().any(|earlier| self.state(earlier) == state) {
            return Ok(false);
        }
        if entry.total > self.bound {
            self.next_bound = self.next_bound.min(entry.total);
            return Ok(false);
        }
        match known {
            Some(id) if new.cost <= self.records.value(id).cost => *self.records.value(id) = new,
            None if has_room => {
                self.records.intern(state, new)?;
            }
            _ => {}
        }
        Ok(true)
    }
}

impl SteppedSearch for Deepening {
    fn advance(&mut self, host: &mut dyn SearchHost) -> SearchResult<Event> {
        if std::mem::take(&mut self.accepted) {
            let first = !std::mem::replace(&mut self.solved, true);
            if !self.settings.all || first {
                self.waiting.clear();
                self.settled = 0;
            }
            if self.settings.all && first {
                self.next_bound = self.bound;
                self.begin_pass()?;
            } else {
                let step = |entry: &StackEntry| SolutionStep {
                    label: entry.label,
                    state: self.state(entry).to_vec(),
                };
                return Ok(Event::Solution(self.path[1..].iter().map(step).collect()));
            }
        }
        self.waiting[self.settled..].reverse();
        if self.marks.len() < self.path.len() {
            self.claim.push(&mut self.marks, self.bytes.len())?;
        }
        loop {
            let Some(entry) = self.waiting.pop() else {
                self.settled = 0;
                if self.solved || self.next_bound == f64::INFINITY {
                    return Ok(Event::Finished);
                }
                self.begin_pass()?;
                if self.settings.trace {
                    host.trace(&self.status());
                }
                continue;
            };
            self.settled = self.waiting.len();
            self.path.truncate(entry.depth as usize);
            self.marks.truncate(entry.depth as usize);
            self.bytes.truncate(self.marks.last().copied().unwrap_or(self.root.end));
            if self.admit(&entry)? {
                self.claim.push(&mut self.path, entry)?;
                self.expanded += 1;
                if self.expanded.is_multiple_of(POLL_INTERVAL) {
                    host.poll(&|| self.status())?;
                }
                return Ok(Event::Visit);
            }
        }
    }

    fn current(&self) -> &[u8] {
        self.state(self.path.last().unwrap_or(&self.root))
    }

    fn accept(&mut self) {
        self.expanded -= 1;
        self.accepted = true;
    }

    fn offer(&mut self, successor: Successor) -> SearchResult<()> {
        let parent = self.path.last().unwrap_or(&self.root);
        let depth = parent.depth + 1;
        if self.settings.max_length.is_some_and(|most| depth > most) {
            return Ok(());
        }
        let (cost, estimate) = match self.settings.method {
            Method::IdaStar => (parent.cost + successor.cost, successor.estimate),
            _ => (f64::from(depth), 0.0),
        };
        let start = self.bytes.len();
        self.claim.make_room(&mut self.bytes, successor.state.len())?;
        self.bytes.extend_from_slice(successor.state);
        let (end, label) = (self.bytes.len(), successor.label);
        self.claim.push(
            &mut self.waiting,
            StackEntry { start, end, label, depth, cost, total: cost + estimate },
        )
    }

    fn expanded(&self) -> u64 {
        self.expanded
    }

    fn status(&self) -> String {
        format!("depth bound {}: {} states expanded", self.bound, grouped(self.expanded))
    }
}
