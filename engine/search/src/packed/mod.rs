//! Puzzles whose moves are all facts, searched without the interpreter.
//!
//! A state is a row of slots, each holding one of a few values. It is packed into a *key* of one
//! or more words. A fact becomes a rule that tests some slots and shuffles the rest.

mod kernel;
mod layers;
mod meet;
mod rules;
#[cfg(target_arch = "x86_64")]
mod shuffles;
#[cfg(test)]
mod tests;

pub use meet::{Paths, census};
pub use rules::{Cell, Fact, Puzzle};

use super::host::{Host, Outcome};
use super::search::{self, Method, Search, Settings, Successor};

/// The solutions of a puzzle, each as the numbers of its facts.
pub enum Solutions {
    Met(Paths),
    Stepped(Box<dyn Search>),
}

impl Solutions {
    /// With `auto`, the method is free, and only a cheapest solution is required.
    pub fn find(
        puzzle: &Puzzle,
        settings: Settings,
        auto: bool,
        host: &mut dyn Host,
    ) -> Outcome<Solutions> {
        if settings.method == Method::BreadthFirst || auto && puzzle.has_one_cost() {
            return Paths::find(puzzle, settings, host).map(Solutions::Met);
        }
        let start: Vec<u8> = puzzle.start.iter().flat_map(|word| word.to_le_bytes()).collect();
        search::start(host, &start, settings).map(Solutions::Stepped)
    }

    pub fn next(&mut self, puzzle: &Puzzle, host: &mut dyn Host) -> Outcome<Option<Vec<u32>>> {
        let search = match self {
            Solutions::Met(paths) => return Ok(paths.next(puzzle)),
            Solutions::Stepped(search) => &mut **search,
        };
        let (mut key, mut bytes) = (Vec::new(), Vec::new());
        let steps = search::next_solution(search, host, |state, search| {
            key.clear();
            key.extend(state.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)));
            if puzzle.is_goal(&key) {
                search.accept();
                return Ok(());
            }
            puzzle.forward.successors(&key).try_for_each(|(label, next)| {
                bytes.clear();
                bytes.extend(next.iter().flat_map(|word| word.to_le_bytes()));
                search.offer(Successor {
                    label,
                    state: &bytes,
                    cost: puzzle.costs[label as usize],
                    estimate: 0.0,
                })
            })
        })?;
        Ok(steps.map(|steps| steps.iter().map(|step| step.label).collect()))
    }

    pub fn expanded(&self) -> u64 {
        match self {
            Solutions::Met(paths) => paths.expanded,
            Solutions::Stepped(search) => search.expanded(),
        }
    }
}
