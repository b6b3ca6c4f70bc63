//! Counts states by their distance from the start. The store doubles as the queue.

use super::{Event, POLL_INTERVAL, SteppedSearch, Store, Successor};
use crate::host::{Claim, SearchHost, SearchResult, grouped};

pub struct Census {
    states: Store<()>,
    visited: usize,
    /// Where the layer being visited ends in the store.
    layer_end: usize,
    counts: Vec<u64>,
    max_length: usize,
    trace: bool,
    claim: Claim,
}

impl Census {
    pub fn new(
        host: &dyn SearchHost,
        start: &[u8],
        max_length: Option<u32>,
        trace: bool,
    ) -> SearchResult<Census> {
        let mut states = Store::new(host);
        states.intern(start, ())?;
        let max_length = max_length.map_or(usize::MAX, |length| length as usize);
        let claim = Claim::new(host);
        Ok(Census {
            states,
            visited: 0,
            layer_end: 0,
            counts: Vec::new(),
            max_length,
            trace,
            claim,
        })
    }
}

impl SteppedSearch for Census {
    fn advance(&mut self, host: &mut dyn SearchHost) -> SearchResult<Event> {
        if self.visited == self.layer_end {
            let size = (self.states.len() - self.layer_end) as u64;
            if size > 0 {
                if self.trace {
                    host.trace(&format!("depth {}: frontier {}", self.counts.len(), grouped(size)));
                }
                self.claim.push(&mut self.counts, size)?;
            }
            if size == 0 || self.counts.len() > self.max_length {
                return Ok(Event::Counts(std::mem::take(&mut self.counts)));
            }
            self.layer_end = self.states.len();
        }
        self.visited += 1;
        if self.expanded().is_multiple_of(POLL_INTERVAL) {
            host.poll(&|| self.status())?;
        }
        Ok(Event::Visit)
    }

    fn current(&self) -> &[u8] {
        self.states.get(self.visited as u32 - 1)
    }

    /// A census has no goals.
    fn accept(&mut self) {}

    fn prefetch(&self, state: &[u8]) {
        self.states.prefetch(state);
    }

    fn offer(&mut self, successor: Successor) -> SearchResult<()> {
        self.states.intern(successor.state, ()).map(drop)
    }

    fn expanded(&self) -> u64 {
        self.visited as u64
    }

    fn status(&self) -> String {
        let depth = self.counts.len().saturating_sub(1);
        format!("{} states, depth {depth}", grouped(self.states.len() as u64))
    }
}
