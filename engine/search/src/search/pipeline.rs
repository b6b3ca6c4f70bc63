//! Holds a search's offers back for a moment, while the memory that they need is fetched.

use super::{Event, LARGE_STATE, SteppedSearch, Successor};
use crate::host::{SearchHost, SearchResult};

const MOST_WAITING: usize = 16;

pub struct Pipeline {
    search: Box<dyn SteppedSearch>,
    /// Each offer without its state, and where that ends in `states`.
    waiting: Vec<(Successor<'static>, usize)>,
    states: Vec<u8>,
}

impl Pipeline {
    pub fn new(search: Box<dyn SteppedSearch>) -> Pipeline {
        Pipeline { search, waiting: Vec::new(), states: Vec::new() }
    }

    fn flush(&mut self) -> SearchResult<()> {
        let mut start = 0;
        let offered = self.waiting.drain(..).try_for_each(|(successor, end)| {
            let state = &self.states[std::mem::replace(&mut start, end)..end];
            self.search.offer(Successor { state, ..successor })
        });
        self.states.clear();
        offered
    }
}

impl SteppedSearch for Pipeline {
    fn advance(&mut self, host: &mut dyn SearchHost) -> SearchResult<Event> {
        self.flush()?;
        self.search.advance(host)
    }

    fn current(&self) -> &[u8] {
        self.search.current()
    }

    fn accept(&mut self) {
        self.search.accept();
    }

    fn needs_estimate(&mut self, successor: Successor) -> bool {
        self.search.needs_estimate(successor)
    }

    #[inline]
    fn offer(&mut self, successor: Successor) -> SearchResult<()> {
        if self.waiting.len() == MOST_WAITING || successor.state.len() > LARGE_STATE {
            return self.flush().and_then(|()| self.search.offer(successor));
        }
        self.search.prefetch(successor.state);
        self.states.extend_from_slice(successor.state);
        self.waiting.push((Successor { state: &[], ..successor }, self.states.len()));
        Ok(())
    }

    fn expanded(&self) -> u64 {
        self.search.expanded()
    }

    fn status(&self) -> String {
        self.search.status()
    }
}
