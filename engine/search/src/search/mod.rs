//! Searches over opaque states, as machines that their caller steps.
//!
//! A search never calls the puzzle. It names a state to visit; the caller either accepts that
//! state as a goal or offers its successors, and advances again. So Prolog can drive a search
//! without being re-entered. States are byte strings.

mod best_first;
mod both_ends;
mod census;
mod deepening;
mod pipeline;
mod representatives;
mod solution_graph;
mod store;
#[cfg(test)]
mod tests;

pub(crate) use best_first::BestFirst;
pub use both_ends::BothEnds;
pub use census::Census;
pub use pipeline::Pipeline;
pub use representatives::Representatives;
pub use store::Store;

use super::host::{SearchHost, SearchResult};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Method {
    BreadthFirst,
    DepthFirst,
    IterativeDeepening,
    AStar,
    IdaStar,
    Greedy,
}

#[derive(Debug, Clone, Copy)]
pub struct Settings {
    pub method: Method,
    /// Whether to report every best solution, not only the first.
    pub all: bool,
    pub max_length: Option<u32>,
    pub trace: bool,
}

/// One move out of the state being visited.
#[derive(Clone, Copy)]
pub struct Successor<'a> {
    /// The caller's name for the move.
    pub label: u32,
    pub state: &'a [u8],
    /// Finite and not negative.
    pub cost: f64,
    /// A lower bound on the cost that remains; not negative.
    pub estimate: f64,
}

/// A move of a solution, and the state it leads to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SolutionStep {
    pub label: u32,
    pub state: Vec<u8>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Event {
    /// The caller must now look at [`SteppedSearch::current`].
    Visit,
    Solution(Vec<SolutionStep>),
    /// How many states lie at each distance from the start.
    Counts(Vec<u64>),
    Finished,
}

pub trait SteppedSearch: Send {
    fn advance(&mut self, host: &mut dyn SearchHost) -> SearchResult<Event>;
    /// The state being visited.
    fn current(&self) -> &[u8];
    /// Declares the current state a goal. Its successors are not wanted.
    fn accept(&mut self);
    /// Whether offering it would make use of its estimate.
    fn needs_estimate(&mut self, _successor: Successor) -> bool {
        true
    }
    /// A hint that this state will soon be offered.
    fn prefetch(&self, _state: &[u8]) {}
    fn offer(&mut self, successor: Successor) -> SearchResult<()>;
    /// How many visits did not end at a goal.
    fn expanded(&self) -> u64;
    /// How far the search has got, for a progress line or an error.
    fn status(&self) -> String;
}

/// How many visits pass between two polls of the host.
const POLL_INTERVAL: u64 = 256;
const LARGE_STATE: usize = 256;

pub fn start(
    host: &dyn SearchHost,
    state: &[u8],
    mut settings: Settings,
) -> SearchResult<Box<dyn SteppedSearch>> {
    // These two have no notion of a best solution, so they cannot list all of them.
    if settings.all && matches!(settings.method, Method::DepthFirst | Method::Greedy) {
        settings.method = Method::AStar;
    }
    Ok(match settings.method {
        Method::IterativeDeepening | Method::IdaStar => {
            Box::new(deepening::Deepening::new(host, state, settings)?)
        }
        _ => Box::new(best_first::BestFirst::new(host, state, settings)?),
    })
}

/// Steps a search to its next solution, for a puzzle written in Rust. `visit` gets each state,
/// and accepts it or offers its successors.
pub fn next_solution(
    search: &mut dyn SteppedSearch,
    host: &mut dyn SearchHost,
    mut visit: impl FnMut(&[u8], &mut dyn SteppedSearch) -> SearchResult<()>,
) -> SearchResult<Option<Vec<SolutionStep>>> {
    let mut state = Vec::new();
    loop {
        match search.advance(host).map_err(|stop| stop.after(|| search.status()))? {
            Event::Visit => {
                state.clear();
                // Very large states take too long to wait for the search's own polls.
                if search.current().len() > LARGE_STATE {
                    host.poll(&|| search.status())?;
                }
                state.extend_from_slice(search.current());
                visit(&state, search).map_err(|stop| stop.after(|| search.status()))?;
            }
            Event::Solution(steps) => return Ok(Some(steps)),
            Event::Counts(_) | Event::Finished => return Ok(None),
        }
    }
}
