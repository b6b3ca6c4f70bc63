//! The builtins through which `library(puzzle)` steps a search over its clauses.
//!
//! A search belongs to the choice point of `'$puzzle_search'/4`, so a cut, an error or the end of
//! the query frees it. The other builtins find it by number, through a weak reference. They fail
//! on bad input, and leave it to the library to say what is wrong.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, Weak};

use super::codec::{Codec, Form};
use super::{Ticker, facts, lock, progress_made};
use crate::Reservation;
use crate::host::{Progress, guarded};
use crate::limits::memory::Charged;
use crate::machine::{Builtin, Machine, Solution, State};
use crate::term::{AtomMarks, Cell, Fault, Result, Terms};
use oxylog_search::host::{Claim, Host, Memory, Outcome, Stop};
use oxylog_search::search::{
    self, Census, Event, Method, Search, Settings, Step, Store, Successor,
};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::called("$puzzle_search", "+Start, +Settings, -Search, -Event", "", begin),
    Builtin::called("$puzzle_offer", "+Search, +Name, +State, +Cost, +Estimate", "", offer),
    Builtin::inline("$puzzle_accept", "+Search", "", accept),
    Builtin::inline("$puzzle_compiles", "+Rows", "", facts::compiles),
    Builtin::called("$puzzle_native", "+Rows, +Settings, -Result, -Expanded", "", facts::search),
    Builtin::inline("$puzzle_terminal", "", "", |machine, _| Ok(machine.host.terminal)),
];

/// What a search keeps of its engine between steps.
pub struct Link {
    memory: Arc<dyn Memory>,
    ticker: Ticker,
    progress: Option<Progress>,
}

impl Link {
    pub fn new(machine: &Machine) -> Link {
        let memory = Arc::new(Mutex::new(Reservation::empty(machine)));
        Link { memory, ticker: Ticker::new(), progress: machine.host.progress.clone() }
    }

    /// Does some work of a search.
    pub fn run<T>(
        &mut self,
        machine: &mut Machine,
        work: impl FnOnce(&mut dyn Host) -> Outcome<T>,
    ) -> Result<T> {
        let mut stepper = Stepper { machine, link: self, interruption: None };
        work(&mut stepper)
            .map_err(|stop| stepper.interruption.unwrap_or_else(|| lack_of_memory(stop)))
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

struct Stepper<'a> {
    machine: &'a mut Machine,
    link: &'a mut Link,
    interruption: Option<Fault>,
}

impl Host for Stepper<'_> {
    fn poll(&mut self, status: &dyn Fn() -> String) -> Outcome<()> {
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
        None
    }
}

/// What `settings(Method, Solutions, MaxLength, Trace)` asks for.
pub struct Task {
    pub settings: Settings,
    pub is_census: bool,
    pub is_auto: bool,
}

impl Task {
    pub fn new(machine: &Machine, term: Cell) -> Result<Task> {
        let &[method, solutions, max_length, trace] = machine.heap.arguments(term) else {
            return Err(Fault::type_error("settings", term));
        };
        let word =
            |cell| machine.heap.resolve(cell).as_atom().map_or("", |atom| machine.atoms.text(atom));
        let settings = Settings {
            method: match word(method) {
                "bfs" => Method::BreadthFirst,
                "dfs" => Method::DepthFirst,
                "iddfs" => Method::IterativeDeepening,
                "idastar" => Method::IdaStar,
                "greedy" => Method::Greedy,
                _ => Method::AStar,
            },
            all: word(solutions) == "all",
            max_length: machine
                .heap
                .resolve(max_length)
                .as_int()
                .and_then(|length| length.try_into().ok()),
            trace: word(trace) == "true",
        };
        Ok(Task { settings, is_census: word(method) == "census", is_auto: word(method) == "auto" })
    }
}

pub fn float(machine: &Machine, cell: Cell) -> Option<f64> {
    if let Some(value) = cell.as_int() {
        return Some(value as f64);
    }
    machine.heap.as_number(cell)?.to_float().ok().filter(|value| !value.is_nan())
}

struct Running {
    search: Box<dyn Search>,
    codec: Codec,
    /// The name and the cost of each kind of move offered.
    labels: Store<()>,
    buffer: Vec<u8>,
    link: Link,
    is_visiting: bool,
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

/// Gives the search's number, and each event in turn: `visit(State)` or `found(Result, Expanded)`.
fn begin(machine: &mut Machine, arguments: &[Cell]) -> Result<bool> {
    let Task { settings, is_census, .. } = Task::new(machine, arguments[1])?;
    let mut link = Link::new(machine);
    let (mut codec, labels) =
        link.run(machine, |host| Ok((Codec::new(Claim::new(host)), Store::new(host))))?;
    let mut buffer = Vec::new();
    if codec.encode(machine, arguments[0], &mut buffer)? != Form::Ground {
        return Ok(false);
    }
    let search = link.run(machine, |host| match is_census {
        true => Ok(Box::new(Census::new(host, &buffer, settings.max_length, settings.trace)?)
            as Box<dyn Search>),
        false => search::start(host, &buffer, settings),
    })?;
    let running =
        Arc::new(Mutex::new(Running { search, codec, labels, buffer, link, is_visiting: false }));
    let Searches(searches) = machine.state();
    while searches.pop_if(|search| search.strong_count() == 0).is_some() {}
    let number = searches.len();
    searches.push(Arc::downgrade(&running));
    machine.solutions(arguments, Charged(running), move |machine, arguments, Charged(running)| {
        let mut running = lock(running);
        let Some(event) = running.next_event(machine)? else { return Ok(Solution::Done) };
        let matched =
            machine.unify(arguments[2], Cell::count(number)) && machine.unify(arguments[3], event);
        Ok(Solution::of(matched, running.is_visiting || settings.all))
    })
}

impl Running {
    fn next_event(&mut self, machine: &mut Machine) -> Result<Option<Cell>> {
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
        let expanded = Cell::count(self.search.expanded() as usize);
        Ok(Some(machine.heap.compound(machine.atoms.intern("found"), &[result, expanded])))
    }

    /// A list of `step(Name, Cost, State)`.
    fn steps_term(&mut self, machine: &mut Machine, steps: &[Step]) -> Result<Cell> {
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

pub fn counts_term(machine: &mut Machine, counts: &[u64]) -> Result<Cell> {
    machine.reserve_cells(2 * counts.len())?;
    Ok(machine.heap.list(counts.iter().map(|&count| Cell::count(count as usize))))
}

/// Acts on the search that `number` names, if it is visiting a state.
fn with_search(
    machine: &mut Machine,
    number: Cell,
    action: impl FnOnce(&mut Machine, &mut Running) -> Result<bool>,
) -> Result<bool> {
    let Searches(searches) = machine.state();
    let Some(running) = number.as_int().and_then(|number| searches.get(number as usize)?.upgrade())
    else {
        return Ok(false);
    };
    let mut running = lock(&running);
    if running.is_visiting { action(machine, &mut running) } else { Ok(false) }
}

fn accept(machine: &mut Machine, arguments: &[Cell]) -> Result<bool> {
    with_search(machine, arguments[0], |_, running| {
        running.is_visiting = false;
        running.search.accept();
        Ok(true)
    })
}

fn offer(machine: &mut Machine, arguments: &[Cell]) -> Result<bool> {
    let cost = float(machine, arguments[3]).filter(|cost| (0.0..f64::INFINITY).contains(cost));
    let (Some(cost), Some(estimate)) = (cost, float(machine, arguments[4])) else {
        return Ok(false);
    };
    with_search(machine, arguments[0], |machine, Running { search, codec, labels, buffer, .. }| {
        buffer.clear();
        let name = codec.encode(machine, arguments[1], buffer)?;
        codec.encode(machine, arguments[3], buffer)?;
        let label_end = buffer.len();
        if name == Form::Cyclic || codec.encode(machine, arguments[2], buffer)? != Form::Ground {
            return Ok(false);
        }
        let (label, state) = buffer.split_at(label_end);
        let offered = codec.settle().and_then(|()| labels.intern(label, ())).and_then(|label| {
            // An infinite estimate says that no goal can be reached from there.
            let successor = Successor { label, state, cost, estimate: estimate.max(0.0) };
            if estimate == f64::INFINITY { Ok(()) } else { search.offer(successor) }
        });
        offered.map(|()| true).map_err(|stop| lack_of_memory(stop.after(|| search.status())))
    })
}
