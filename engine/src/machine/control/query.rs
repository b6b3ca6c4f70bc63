//! The life of a query, from its first call to the release of its memory.

use std::task::Waker;

use super::call::Next;
use super::choice::Redo;
use crate::machine::Machine;
use crate::machine::raw;

use crate::compile::PredicateId;
use crate::limits::checkpoint;
use crate::program::Origin;
use crate::term::fault::{Abort, Cause};
use crate::term::{Atom, Cell, Functor, Result, Stored, known};

/// Why the machine stopped.
#[derive(Default)]
pub enum Outcome {
    Answer,
    #[default]
    Failure,
    /// Its slice is over.
    Paused,
    Exception(Stored),
    Abort(Abort),
}

#[derive(Default)]
pub(in crate::machine) struct Query {
    is_open: bool,
    /// It has called a goal.
    has_run: bool,
    pub outcome: Outcome,
    /// The ball about to be thrown keeps the backtrace that it had.
    pub rethrowing: bool,
    /// Terms that the host reads after each answer.
    pub roots: Vec<Cell>,
    pub backtrace: Vec<(Atom, Functor, Origin)>,
    /// The length of the next slice, and how to wake the task that runs it.
    slice: Option<u64>,
    waker: Option<Waker>,
    /// The last slice ended in waiting for a future of the host's.
    is_waiting: bool,
    /// The call that a paused query makes next, unless it backtracks.
    pub paused_at: Option<PredicateId>,
    /// How many transactions the host has open around it.
    transactions: usize,
}

pub(super) static NO_MORE: Redo = Redo::new(|machine| {
    machine.query.outcome = Outcome::Failure;
    machine.next = Next::Code(raw::stop());
    Ok(true)
});

/// What a vector may keep, in items, while its engine is idle.
const IDLE_CAPACITY: usize = 4096;

impl Machine {
    /// Readies an idle machine for building terms and running a goal. It must be followed by
    /// [`Machine::end_query`].
    pub fn begin_query(&mut self) {
        self.end_leaked_query();
        self.query.is_open = true;
        self.context = known::USER;
        self.query.backtrace.clear();
        self.query.has_run = false;
        self.query.transactions = self.program.transactions();
        self.load_globals_stored_together();
        self.restart_limits();
        self.plan_collections();
        if self.generations.next_atom_collection == 0 {
            self.plan_atom_collection();
        }
    }

    /// A host may have leaked the last query, or panicked through it.
    pub fn end_leaked_query(&mut self) {
        if self.query.is_open {
            self.end_query();
        }
    }

    /// Keeps a term of a query that has not run yet, and gives its number for [`Machine::root`].
    pub fn hold(&mut self, term: Cell) -> usize {
        assert!(!self.query.has_run);
        self.query.roots.push(term);
        self.query.roots.len() - 1
    }

    pub fn has_run(&self) -> bool {
        self.query.has_run
    }

    pub fn root(&self, number: usize) -> Cell {
        self.query.roots[number]
    }

    /// The clauses that were running when the last error was raised, innermost first.
    pub fn backtrace(&mut self) -> &mut Vec<(Atom, Functor, Origin)> {
        &mut self.query.backtrace
    }

    /// Runs a goal in `user` to its first answer. Only roots keep their meaning through this.
    pub fn solve(&mut self, goal: Cell) -> Outcome {
        if !self.query.has_run {
            // Backtracking to the bottom must leave the roots.
            self.freeze();
        }
        (self.frame, self.continuation) = (0, raw::stop());
        let id = self.load_system_call(known::QUERY_GOAL, &[goal]);
        // SAFETY: the predicate's argument is in its register, and there is no frame.
        unsafe { self.drive(Some(id)) }
    }

    /// Goes on after an answer or a pause.
    pub fn go_on(&mut self) -> Outcome {
        let call = self.query.paused_at.take();
        // SAFETY: nothing has touched the registers since the pause, and backtracking takes all that
        // it needs from the newest choice point.
        unsafe { self.drive(call) }
    }

    /// Makes the next run pause after about `length` inferences.
    pub fn limit_slice(&mut self, length: u64, waker: &Waker) {
        (self.query.slice, self.query.waker) = (Some(length), Some(waker.clone()));
    }

    /// What a future should wake, if the query runs in slices.
    pub fn waker(&self) -> Option<&Waker> {
        self.query.waker.as_ref()
    }

    /// Pauses at the next retry, with the clock running.
    pub fn wait(&mut self) {
        self.query.is_waiting = true;
        self.end_slice();
    }

    pub fn is_waiting(&self) -> bool {
        self.query.is_waiting
    }

    /// Runs from a call, or else from the newest choice point.
    unsafe fn drive(&mut self, call: Option<PredicateId>) -> Outcome {
        self.restart_clock();
        (self.query.outcome, self.query.has_run) = (Outcome::Answer, true);
        self.query.is_waiting = false;
        let slice = self.query.slice.take();
        self.begin_slice(slice);
        // A host predicate may be running this engine inside another's query.
        let outer = self.publish_stop_conditions();
        let entry = call.map_or(raw::backtrack(), |id| self.call(id));
        self.run(entry);
        self.query.waker = None;
        checkpoint::replace(outer);
        self.host.flush_aside();
        if !self.query.is_waiting {
            self.stop_clock();
        }
        let outcome = std::mem::replace(&mut self.query.outcome, Outcome::Failure);
        if self.host.failure.is_some() { self.after_host_failure(outcome) } else { outcome }
    }

    /// A panic of the host outranks an exception, and lost output outranks only an answer or none.
    #[cold]
    fn after_host_failure(&mut self, outcome: Outcome) -> Outcome {
        let Err(fault) = self.check_host() else { return outcome };
        match (&*fault.0, outcome) {
            (_, outcome @ Outcome::Abort(_)) => outcome,
            (Cause::Abort(abort), _) => Outcome::Abort(abort.clone()),
            (_, outcome @ Outcome::Exception(_)) => outcome,
            _ => {
                self.query.backtrace.clear();
                let ball = self.error_term(fault, None);
                Outcome::Exception(Stored::new(&mut self.heap, ball))
            }
        }
    }

    /// Reads the terms of an answer or an error for the host, within the limits of their query.
    pub fn deliver<T>(&mut self, read: impl FnOnce(&mut Machine) -> T) -> Result<T> {
        self.restart_clock();
        let outer = self.publish_stop_conditions();
        let result = read(self);
        let result = checkpoint::confirm().map(|()| result).map_err(|stop| self.cause_of(stop));
        checkpoint::replace(outer);
        self.stop_clock();
        result
    }

    pub fn may_have_more_answers(&self) -> bool {
        self.choices.len() > 1
    }

    /// Cuts the query as far as its newest cleanup goal, if it has one, and runs that.
    pub fn run_cleanup(&mut self) -> Option<Outcome> {
        // SAFETY: no clause is running, so none counts on a choice point.
        let cleanup = unsafe { self.cut_to_cleanup(1) };
        let level = self.level();
        if self.continuations.floor() > level {
            self.continuations.unwind(level);
            self.extensions.iter_mut().for_each(|state| state.unwind(level));
        }
        let goal = self.heap.compound(known::RUN_CLEANUP, &[cleanup?]);
        Some(self.solve(goal))
    }

    /// Cuts the query, which runs its cleanup goals, and frees what it used.
    pub fn end_query(&mut self) {
        while self.run_cleanup().is_some() {}
        // SAFETY: only the bottom choice point is left.
        unsafe { self.undo(0) };
        self.roll_back(self.query.transactions);
        self.store_globals();
        self.extensions.iter_mut().for_each(|state| state.end_query());
        self.clear_alarms();
        self.host.flush().ok();
        self.host.failure = None;
        self.query.roots.clear();
        self.woken.clear();
        self.scratch.drop_bags(0);
        (self.frame, self.continuation, self.next) = (0, raw::stop(), Next::Proceed);
        (self.caller, self.query.paused_at) = (raw::stop(), None);
        let frees_objects = self.forget_objects();
        (self.generations.old, self.generations.frozen, self.generations.survivors) = (0, 0, 0);
        (self.heap_boundary, self.heap_alarm, self.attention) = (0, 0, false);
        // SAFETY: nothing refers to the heap or to any code now.
        unsafe {
            self.heap.cells_mut().clear();
            self.heap.cells_mut().shrink_to(IDLE_CAPACITY);
            self.collect_code();
            // Collections come at calls, and a host may only ever read queries.
            if frees_objects || !self.query.has_run && self.wants_atoms_collected() {
                self.reclaim(None, false);
            }
        }
        self.stack.truncate(IDLE_CAPACITY);
        self.stack.shrink_to(IDLE_CAPACITY);
        self.choices.shrink_to(IDLE_CAPACITY / 8);
        self.trail.shrink_to(IDLE_CAPACITY / 2);
        self.scratch.shrink();
        self.guards.shrink();
        self.query.is_open = false;
    }
}
