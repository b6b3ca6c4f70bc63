//! The engine as a search sees it, and the terms that pass between the two.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use super::{Ticker, progress_made};
use crate::Reservation;
use crate::host::{Progress, guarded};
use crate::machine::Machine;
use crate::term::{Cell, Fault, Result, Terms};
use oxylog_search::host::{Memory, SearchHost, SearchResult, Stop};
use oxylog_search::search::{Method, Settings};

/// What a search keeps of its engine between steps.
pub struct Link {
    memory: Arc<dyn Memory>,
    ticker: Ticker,
    progress: Option<Progress>,
}

impl Link {
    pub fn new(machine: &Machine) -> Link {
        Link::with_memory(machine, Arc::new(Mutex::new(Reservation::empty(machine))))
    }

    pub fn with_memory(machine: &Machine, memory: Arc<dyn Memory>) -> Link {
        Link { memory, ticker: Ticker::new(), progress: machine.host.progress.clone() }
    }

    /// Does some work of a search.
    pub fn run<T>(
        &mut self,
        machine: &mut Machine,
        work: impl FnOnce(&mut dyn SearchHost) -> SearchResult<T>,
    ) -> Result<T> {
        let mut host = MachineHost { machine, link: self, interruption: None };
        work(&mut host).map_err(|stop| host.interruption.unwrap_or_else(|| lack_of_memory(stop)))
    }

    pub fn clear_progress(&mut self) {
        if self.ticker.clear() {
            guarded(|| self.progress.iter().for_each(|show| show(None))).ok();
        }
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.clear_progress();
    }
}

pub fn lack_of_memory(stop: Stop) -> Fault {
    match stop {
        Stop::OutOfMemory(progress) => Fault::out_of_memory().because(progress_made(&progress)),
        Stop::Interrupted => unreachable!("an interruption comes with its own fault"),
    }
}

struct MachineHost<'a> {
    machine: &'a mut Machine,
    link: &'a mut Link,
    interruption: Option<Fault>,
}

impl SearchHost for MachineHost<'_> {
    fn poll(&mut self, status: &dyn Fn() -> String) -> SearchResult<()> {
        if self.link.progress.is_some() && self.link.ticker.is_due() {
            self.machine.host.show_progress(Some(&status()));
        }
        self.machine.poll().map_err(|fault| {
            self.interruption = Some(fault);
            Stop::Interrupted
        })
    }

    fn trace(&mut self, line: &str) {
        self.link.clear_progress();
        self.machine.host.write_error(format!("{line}\n").as_bytes()).ok();
    }

    fn memory(&self) -> Arc<dyn Memory> {
        self.link.memory.clone()
    }

    fn cache_folder(&self) -> Option<PathBuf> {
        self.machine.host.cache.clone()
    }
}

/// The text of an atom, or else nothing.
pub fn word(machine: &Machine, cell: Cell) -> &str {
    machine.heap.resolve(cell).as_atom().map_or("", |atom| machine.atoms.text(atom))
}

pub fn natural(machine: &Machine, cell: Cell) -> Option<usize> {
    machine.heap.resolve(cell).as_count()
}

pub fn float(machine: &Machine, cell: Cell) -> Option<f64> {
    if let Some(value) = cell.as_int() {
        return Some(value as f64);
    }
    machine.heap.as_number(cell)?.to_float().ok().filter(|value| !value.is_nan())
}

pub fn counts_term(machine: &mut Machine, counts: &[u64]) -> Result<Cell> {
    machine.reserve_cells(2 * counts.len())?;
    Ok(machine.heap.list(counts.iter().map(|&count| Cell::int(count as i64))))
}

/// Reads `settings(Method, Solutions, MaxLength, Trace)`. It gives the method's name too, since
/// `auto` and `census` have no [`Method`] of their own.
pub fn settings(machine: &Machine, term: Cell) -> Result<(Settings, String)> {
    let &[method, solutions, max_length, trace] = machine.heap.arguments(term) else {
        return Err(Fault::type_error("settings", term));
    };
    let settings = Settings {
        method: match word(machine, method) {
            "bfs" => Method::BreadthFirst,
            "dfs" => Method::DepthFirst,
            "iddfs" => Method::IterativeDeepening,
            "idastar" => Method::IdaStar,
            "greedy" => Method::Greedy,
            _ => Method::AStar,
        },
        all: word(machine, solutions) == "all",
        max_length: natural(machine, max_length).and_then(|length| length.try_into().ok()),
        trace: word(machine, trace) == "true",
    };
    Ok((settings, word(machine, method).to_owned()))
}
