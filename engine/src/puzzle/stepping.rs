//! The builtins through which `library(puzzle)` steps a search over its clauses.
//!
//! A search belongs to the choice point of `'$puzzle_search'/4`, so a cut, an error or the end of
//! the query frees it. The other builtins find it by number, through a weak reference. They fail
//! on bad input, and leave it to the library to say what is wrong.

use std::sync::{Arc, Mutex, Weak};

use super::codec::{Codec, Groundness};
use super::link::{Link, counts_term, float, lack_of_memory, settings};
use super::{kept, lock};
use crate::limits::memory::Charged;
use crate::machine::{Machine, Solution, State};
use crate::term::{AtomMarks, Cell, Result};
use oxylog_search::host::Claim;
use oxylog_search::search::{
    self, BothEnds, Census, Event, Pipeline, Representatives, SolutionStep, SteppedSearch, Store,
    Successor,
};

/// A search reports a milestone after this many inferences, and whenever they have quadrupled.
const FIRST_MILESTONE: u64 = 1 << 20;

struct Running {
    search: Pipeline,
    codec: Codec,
    /// The name and the cost of each kind of move offered.
    labels: Store<()>,
    representatives: Representatives,
    buffer: Vec<u8>,
    link: Link,
    is_visiting: bool,
    /// The machine's inferences when the search began, and how many more make a milestone.
    began: u64,
    milestone: u64,
}

/// The searches under way, outermost first.
#[derive(Default, Clone)]
struct Searches(Vec<Weak<Mutex<Running>>>);

impl State for Searches {
    fn mark_atoms(&self, marks: &mut AtomMarks) {
        for running in self.0.iter().filter_map(Weak::upgrade) {
            lock(&running).codec.symbols.iter().for_each(|&symbol| marks.cells(&[symbol]));
        }
    }
}

/// Gives the search's number, and each event in turn: `visit(State)`, `milestone(Inferences)` or
/// `found(Result, Expanded)`. Its sources are the start and, to search from both ends, the goals.
/// Each is `Key-State`, with a variable for a key if the states are their own.
pub fn begin(machine: &mut Machine, arguments: &[Cell]) -> Result<bool> {
    let (settings, method) = settings(machine, arguments[1])?;
    kept::make_room(machine, false);
    let mut link = Link::new(machine);
    let (mut codec, labels, mut representatives) = link.run(machine, |host| {
        Ok((Codec::new(Claim::new(host)), Store::new(host), Representatives::new(host)))
    })?;
    let mut sources = Vec::new();
    for source in machine.list_argument(arguments[0])? {
        let mut buffer = Vec::new();
        let Some(state) = codec.keyed(machine, source, &mut buffer)? else { return Ok(false) };
        sources.push(representatives.of(&buffer, state).map_err(lack_of_memory)?.to_vec());
    }
    let Some((start, goals)) = sources.split_first() else { return Ok(false) };
    let search = link.run(machine, |host| {
        Ok::<Box<dyn SteppedSearch>, _>(match &method[..] {
            "census" => Box::new(Census::new(host, start, settings.max_length, settings.trace)?),
            _ if goals.is_empty() => search::start(host, start, settings)?,
            _ => Box::new(BothEnds::new(host, start, goals, settings)?),
        })
    })?;
    let running = Arc::new(Mutex::new(Running {
        search: Pipeline::new(search),
        codec,
        labels,
        representatives,
        buffer: Vec::new(),
        link,
        is_visiting: false,
        began: machine.inferences(),
        milestone: FIRST_MILESTONE,
    }));
    let Searches(searches) = machine.state();
    while searches.pop_if(|search| search.strong_count() == 0).is_some() {}
    let number = searches.len();
    searches.push(Arc::downgrade(&running));
    machine.solutions(arguments, Charged(running), move |machine, arguments, Charged(running)| {
        let mut running = lock(running);
        let Some(event) = running.next_event(machine)? else { return Ok(Solution::Done) };
        let matched =
            machine.unify(arguments[2], Cell::count(number)) && machine.unify(arguments[3], event);
        Ok(Solution::of(matched, running.milestone < u64::MAX || settings.all))
    })
}

impl Running {
    fn next_event(&mut self, machine: &mut Machine) -> Result<Option<Cell>> {
        let spent = machine.inferences() - self.began;
        if spent >= self.milestone {
            (self.milestone, self.is_visiting) = (4 * spent, false);
            let name = machine.atoms.intern("milestone");
            return Ok(Some(machine.heap.compound(name, &[Cell::int(spent as i64)])));
        }
        let search = &mut self.search;
        let event = self.link.run(machine, |host| {
            search.advance(host).map_err(|stop| stop.after(|| search.status()))
        })?;
        self.is_visiting = event == Event::Visit;
        let result = match event {
            Event::Visit => {
                let state = self.codec.decode(&mut machine.heap, &mut self.search.current().iter());
                return Ok(Some(machine.heap.compound(machine.atoms.intern("visit"), &[state])));
            }
            Event::Finished => return Ok(None),
            Event::Counts(counts) => counts_term(machine, &counts)?,
            Event::Solution(steps) => self.steps_term(machine, &steps)?,
        };
        self.link.clear_progress();
        self.milestone = u64::MAX;
        let expanded = Cell::int(self.search.expanded() as i64);
        Ok(Some(machine.heap.compound(machine.atoms.intern("found"), &[result, expanded])))
    }

    /// A list of `step(Name, Cost, State)`.
    fn steps_term(&mut self, machine: &mut Machine, steps: &[SolutionStep]) -> Result<Cell> {
        let name = machine.atoms.intern("step");
        let mut terms = Vec::new();
        for step in steps {
            let mut label = self.labels.get(step.label).iter();
            machine.reserve(size_of::<Cell>() * (8 + 2 * (label.len() + step.state.len())))?;
            let [move_name, cost] =
                [(); 2].map(|()| self.codec.decode(&mut machine.heap, &mut label));
            let state = self.codec.decode(&mut machine.heap, &mut step.state.iter());
            terms.push(machine.heap.compound(name, &[move_name, cost, state]));
        }
        Ok(machine.heap.list(terms))
    }
}

/// Acts on the search that `number` names, if it is visiting a state.
fn with_search(
    machine: &mut Machine,
    number: Cell,
    action: impl FnOnce(&mut Machine, &mut Running) -> Result<bool>,
) -> Result<bool> {
    let Searches(searches) = machine.state();
    let Some(running) = number.as_count().and_then(|number| searches.get(number)?.upgrade()) else {
        return Ok(false);
    };
    let mut running = lock(&running);
    if running.is_visiting { action(machine, &mut running) } else { Ok(false) }
}

pub fn accept(machine: &mut Machine, arguments: &[Cell]) -> Result<bool> {
    with_search(machine, arguments[0], |_, running| {
        running.is_visiting = false;
        running.search.accept();
        Ok(true)
    })
}

/// Takes the search, the move's name, `Key-State`, the cost and the estimate. Given a variable for
/// that, it fails unless the search can do without.
pub fn offer(machine: &mut Machine, arguments: &[Cell]) -> Result<bool> {
    let cost = float(machine, arguments[3]).filter(|cost| (0.0..f64::INFINITY).contains(cost));
    let is_deferred = arguments[4].is_var();
    let estimate = if is_deferred { Some(0.0) } else { float(machine, arguments[4]) };
    let (Some(cost), Some(estimate)) = (cost, estimate) else {
        return Ok(false);
    };
    with_search(machine, arguments[0], |machine, running| {
        let Running { search, codec, labels, representatives, buffer, .. } = running;
        buffer.clear();
        if codec.encode(machine, arguments[1], buffer)? == Groundness::Cyclic {
            return Ok(false);
        }
        codec.encode(machine, arguments[3], buffer)?;
        let label = labels.intern(buffer, ());
        let Some(state) = codec.keyed(machine, arguments[2], buffer)? else { return Ok(false) };
        let offered = codec.settle().and(label).and_then(|label| {
            let state = representatives.of(buffer, state)?;
            // An infinite estimate says that no goal can be reached from there.
            let successor = Successor { label, state, cost, estimate: estimate.max(0.0) };
            match estimate {
                _ if is_deferred && search.needs_estimate(successor) => Ok(false),
                f64::INFINITY => Ok(true),
                _ => search.offer(successor).map(|()| true),
            }
        });
        offered.map_err(|stop| lack_of_memory(stop.after(|| search.status())))
    })
}
