//! The life of a query, from its first call to the release of its memory.

use super::call::Next;
use super::choice::Choice;
use crate::machine::raw::{self, Address};
use crate::machine::{Machine, Redo};

use crate::limits::watch;
use crate::term::fault::{Abort, Cause};
use crate::term::{Cell, Fault, Result, Stored, known, pace};

/// Why the machine stopped.
#[derive(Clone)]
pub enum Outcome {
    Answer,
    Failure,
    Exception(Stored),
    Abort(Abort),
}

static NO_MORE: Redo = Redo::new(|machine| {
    machine.outcome = Outcome::Failure;
    machine.next = Next::Code(raw::stop());
    Ok(true)
});

/// What a vector may keep, in items, while its engine is idle.
pub(in crate::machine) const IDLE_CAPACITY: usize = 4096;

impl Machine {
    /// Readies an idle machine for building terms and running a goal. It must be followed by
    /// [`Machine::end_query`].
    pub fn begin_query(&mut self) {
        if !self.choices.is_empty() {
            // A host leaked the last query, or panicked through it.
            self.end_query();
        }
        let bottom = Choice {
            alternative: Address::of_redo(&NO_MORE),
            continuation: raw::stop(),
            frame: 0,
            top: 0,
            saved: 0,
            heap: 0,
            trail: 0,
        };
        self.choices.push(bottom);
        (self.frame, self.continuation) = (0, raw::stop());
        self.context = known::USER;
        self.backtrace.clear();
        self.has_run = false;
        self.restart_limits();
        self.plan_collections();
        if self.generations.next_atom_collection == 0 {
            self.plan_atom_collection();
        }
    }

    /// Runs a goal in `user` to its first answer.
    pub fn solve(&mut self, goal: Cell) -> Outcome {
        (self.frame, self.continuation) = (0, raw::stop());
        let id = self.load_system_call(known::QUERY_GOAL, &[goal]);
        self.drive(|machine| machine.call(id))
    }

    pub fn next_answer(&mut self) -> Outcome {
        self.drive(|_| raw::backtrack())
    }

    fn drive(&mut self, start: impl FnOnce(&mut Machine) -> Address) -> Outcome {
        self.unpause();
        (self.outcome, self.has_run) = (Outcome::Answer, true);
        // A host predicate may be running this engine inside another's query.
        let outer = self.publish_watch();
        let mut ran = watch::stoppable(|| {
            let entry = start(self);
            self.run(entry)
        });
        while let Err(stop) = ran {
            let entry = self.recover(stop);
            ran = watch::stoppable(|| self.run(entry));
        }
        watch::replace(outer);
        self.host.flush_aside();
        self.pause();
        let outcome = std::mem::replace(&mut self.outcome, Outcome::Failure);
        if self.host.mishap.is_some() { self.after_mishap(outcome) } else { outcome }
    }

    /// A panic of the host outranks an exception, and lost output outranks only an answer or none.
    #[cold]
    fn after_mishap(&mut self, outcome: Outcome) -> Outcome {
        let Err(fault) = self.check_host() else { return outcome };
        match (&*fault.0, outcome) {
            (_, outcome @ Outcome::Abort(_)) => outcome,
            (Cause::Abort(abort), _) => Outcome::Abort(abort.clone()),
            (_, outcome @ Outcome::Exception(_)) => outcome,
            _ => {
                self.backtrace.clear();
                let ball = self.error_term(fault, None);
                Outcome::Exception(Stored::new(&mut self.heap, ball))
            }
        }
    }

    /// Throws in place of whatever a checkpoint has left.
    #[cold]
    fn recover(&mut self, stop: Fault) -> Address {
        let heap = self.needed_after_stop().heap;
        self.copier.repair(&mut self.heap, heap);
        pace::release_if_huge(&mut self.scratch);
        self.next = Next::Proceed;
        let entry = self.throw(stop, None, raw::stop());
        // The collection that was stopped, if one was, would hold up the cleanup goals.
        self.plan_collections();
        entry
    }

    /// Reads the terms of an answer or an error for the host, within the limits of their query.
    pub fn deliver<T>(&mut self, read: impl FnOnce(&mut Machine) -> T) -> Result<T> {
        self.unpause();
        let outer = self.publish_watch();
        let result = self.stoppable(read);
        watch::replace(outer);
        self.pause();
        result
    }

    pub fn may_have_more_answers(&self) -> bool {
        self.choices.len() > 1
    }

    /// Cuts the query as far as its newest cleanup goal, if it has one, and runs that.
    pub fn run_cleanup(&mut self) -> Option<Outcome> {
        let cleanup = self.cut_to_cleanup(1)?;
        let goal = self.heap.compound(known::RUN_CLEANUP, &[cleanup]);
        Some(self.solve(goal))
    }

    /// Cuts the query, which runs its cleanup goals, and frees what it used.
    pub fn end_query(&mut self) {
        while self.run_cleanup().is_some() {}
        self.undo(0);
        self.store_globals();
        self.states.end_query();
        self.clear_alarms();
        self.host.flush().ok();
        self.host.mishap = None;
        self.heap.cells.clear();
        self.roots.clear();
        self.woken.clear();
        self.bags.clear();
        (self.frame, self.continuation) = (0, raw::stop());
        (self.generations.old, self.generations.frozen, self.generations.survivors) = (0, 0, 0);
        (self.heap_boundary, self.heap_alarm, self.attention) = (0, 0, false);
        self.drop_retired_code();
        // Collections come at calls, and a host may only ever read queries.
        if !self.has_run && self.wants_atoms_collected() {
            watch::shielded(|| self.reclaim(None, false));
        }
        self.choices.clear();
        pace::release_if_huge(&mut self.heap.cells);
        pace::release_if_huge(&mut self.choices);
        pace::release_if_huge(&mut self.trail);
        pace::release_if_huge(&mut self.scratch);
        pace::release_if_huge(&mut self.stack);
        self.stack.truncate(IDLE_CAPACITY);
        self.stack.shrink_to(IDLE_CAPACITY);
        self.heap.cells.shrink_to(IDLE_CAPACITY);
        self.choices.shrink_to(IDLE_CAPACITY / 8);
        self.trail.shrink_to(IDLE_CAPACITY / 2);
        self.scratch.shrink_to(IDLE_CAPACITY);
    }
}
