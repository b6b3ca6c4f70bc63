//! Native work that a query in slices can leave and take up again.
//!
//! A search keeps its place on the native stack. So in such a query it gets a thread for its stack,
//! which runs only while the query's own thread waits for it. Without threads it runs to its end.

use std::any::Any;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::link::Link;
use crate::limits::clock::Instant;
use crate::limits::memory::Charged;
use crate::machine::{Machine, Solution};
use crate::term::{Cell, Result};
use oxylog_search::host::{Memory, SearchHost, SearchResult, Stop};

/// About how long an inference takes.
const INFERENCE: Duration = Duration::from_nanos(20);
/// The query looks at its limits after each turn.
const LONGEST_TURN: Duration = Duration::from_millis(5);

type Work<S, T> = fn(&mut S, &mut dyn SearchHost) -> SearchResult<T>;

/// A search's state, and the work that takes it to its next result.
pub struct Pausable<S, T> {
    pub link: Link,
    /// `None` while the work is under way.
    pub state: Option<S>,
    work: Work<S, T>,
    runner: Option<Runner>,
    /// The time that the work has taken since it last ended a slice.
    used: Duration,
}

/// Work that gives back its state with its result. The types are hidden, so that the runner and its
/// channels are compiled once.
type Job = Box<dyn FnOnce(&mut dyn SearchHost) -> Box<dyn Any + Send> + Send>;

/// How long the work may run, with the job if one is to begin.
type Turn = (Option<Job>, Duration);

enum Event {
    /// With a line of progress.
    Paused(String),
    Trace(String),
    Done(Box<dyn Any + Send>),
}

impl<S: Send + 'static, T: Send + 'static> Pausable<S, T> {
    pub fn new(link: Link, state: S, work: Work<S, T>) -> Pausable<S, T> {
        Pausable { link, state: Some(state), work, runner: None, used: Duration::ZERO }
    }

    /// Gives `None` if the slice ends first. The caller must then fail into a retry of itself.
    pub fn advance(&mut self, machine: &mut Machine) -> Result<Option<T>> {
        let Pausable { link, state, work, runner, used } = self;
        let slice =
            machine.slice_left().map(|left| INFERENCE * left.try_into().unwrap_or(u32::MAX));
        if slice.is_some() && runner.is_none() {
            *runner = link.run(machine, |host| Ok(Runner::spawn(host)))?;
        }
        let Some(runner) = runner else {
            let state = state.as_mut().expect("only a runner takes the state");
            return link.run(machine, |host| work(state, host)).map(Some);
        };
        let slice = slice.unwrap_or(Duration::MAX);
        let work = *work;
        let job = |mut state: S| -> Job {
            Box::new(move |host| Box::new((work(&mut state, host), state)))
        };
        let result = link.run(machine, |host| {
            loop {
                let began = Instant::now();
                let turn = (state.take().map(job), slice.saturating_sub(*used).min(LONGEST_TURN));
                let done = runner.take_turn(turn, host)?;
                *used += began.elapsed();
                if let Some(done) = done {
                    let (result, returned): (SearchResult<T>, S) =
                        *done.downcast().expect("a job gives its own types");
                    *state = Some(returned);
                    return result.map(Some);
                }
                if *used >= slice {
                    return Ok(None);
                }
            }
        });
        if *used >= slice {
            *used = Duration::ZERO;
            machine.end_slice();
        }
        result
    }

    /// Ends a called builtin with what `then` makes of the work's first result.
    pub fn conclude(
        self,
        machine: &mut Machine,
        arguments: &[Cell],
        then: fn(&mut Machine, &[Cell], S, T) -> Result<bool>,
    ) -> Result<bool> {
        machine.solutions(arguments, Charged(self), move |machine, arguments, Charged(work)| {
            let Some(result) = work.advance(machine)? else { return Ok(Solution::Skip) };
            work.link.clear_progress();
            let state = work.state.take().expect("the state comes back with a result");
            Ok(Solution::of(then(machine, arguments, state, result)?, false))
        })
    }
}

struct Runner {
    /// Both are taken when the thread is to end.
    turns: Option<Sender<Turn>>,
    thread: Option<JoinHandle<()>>,
    events: Receiver<Event>,
}

impl Runner {
    fn spawn(host: &dyn SearchHost) -> Option<Runner> {
        let ((give_turn, turns), (report, events)) = (channel(), channel());
        let (memory, cache_folder) = (host.memory(), host.cache_folder());
        let mut gate = Gate { turns, report, turn_ends: Instant::now(), memory, cache_folder };
        let thread = thread::Builder::new().spawn(move || {
            while let Ok(Some(job)) = gate.wait() {
                let done = job(&mut gate);
                gate.report.send(Event::Done(done)).ok();
            }
        });
        Some(Runner { turns: Some(give_turn), thread: Some(thread.ok()?), events })
    }

    fn take_turn(
        &mut self,
        turn: Turn,
        host: &mut dyn SearchHost,
    ) -> SearchResult<Option<Box<dyn Any + Send>>> {
        self.turns.as_ref().and_then(|turns| turns.send(turn).ok());
        loop {
            match self.events.recv().expect("a search does not panic") {
                Event::Paused(status) => return host.poll(&|| status.clone()).map(|()| None),
                Event::Trace(line) => host.trace(&line),
                Event::Done(done) => return Ok(Some(done)),
            }
        }
    }
}

impl Drop for Runner {
    /// Waits for the search to give its memory back.
    fn drop(&mut self) {
        self.turns = None;
        self.thread.take().map(JoinHandle::join);
    }
}

/// The query, as work on a runner's thread sees it.
struct Gate {
    turns: Receiver<Turn>,
    report: Sender<Event>,
    turn_ends: Instant,
    memory: Arc<dyn Memory>,
    cache_folder: Option<PathBuf>,
}

impl Gate {
    fn wait(&mut self) -> SearchResult<Option<Job>> {
        let (job, length) = self.turns.recv().map_err(|_| Stop::Interrupted)?;
        self.turn_ends = Instant::now() + length;
        Ok(job)
    }
}

impl SearchHost for Gate {
    fn poll(&mut self, status: &dyn Fn() -> String) -> SearchResult<()> {
        if Instant::now() >= self.turn_ends {
            self.report.send(Event::Paused(status())).ok();
            self.wait()?;
        }
        Ok(())
    }

    fn trace(&mut self, line: &str) {
        self.report.send(Event::Trace(line.to_owned())).ok();
    }

    fn memory(&self) -> Arc<dyn Memory> {
        self.memory.clone()
    }

    fn cache_folder(&self) -> Option<PathBuf> {
        self.cache_folder.clone()
    }
}
