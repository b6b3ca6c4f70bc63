//! Throwing: building the ball, and unwinding to a catcher or a cleanup goal.
//!
//! `catch/3` and `setup_call_cleanup/3` each leave a marked choice point. A catcher is active while
//! the frame of its `catch/3` is one that the current clause will return to.

use super::call::Next;
use super::choice::{Redo, discard};
use crate::compile::Layout;
use crate::machine::raw::{self, Address};
use crate::machine::{Machine, Outcome};
use crate::term::fault::{Abort, Cause};
use crate::term::{Atom, Cell, Fault, Functor, Result, Stored, Terms, known};

/// Saves the catcher and the recovery goal.
pub(super) static CATCH: Redo = Redo::new(discard);

/// Saves the cleanup goal.
pub(super) static CLEANUP: Redo = Redo::new(|machine| {
    // SAFETY: this choice point is the newest.
    unsafe { machine.drop_choices(machine.choices.len() - 1) };
    machine.jump_to_system(known::CLEANUP_AND_FAIL, &[machine.registers[0]])
});

const BACKTRACE_LENGTH: usize = 12;

impl Machine {
    /// Marks a call of `catch/3`. Unwinding relies on that clause's frame, so no other may.
    #[inline]
    pub(super) unsafe fn push_catch(&mut self, cells: &[Cell]) -> bool {
        let (caller, _) = self.continuation.layout();
        let is_catch =
            (caller.module, caller.functor) == (known::SYSTEM, Functor::new(known::CATCH, 3));
        if is_catch {
            self.push_redo(&CATCH, cells);
        }
        is_catch
    }

    /// Throws from within a clause.
    #[cold]
    pub(in crate::machine) unsafe fn throw_at(
        &mut self,
        at: Address,
        fault: Fault,
        culprit: Functor,
    ) -> Address {
        self.throw(fault, Some(culprit), at, None)
    }

    /// `place` is in the innermost clause that is running, and `left` in one that has just made its
    /// last call. Gives the address to go on from.
    #[cold]
    pub(in crate::machine) unsafe fn throw(
        &mut self,
        fault: Fault,
        culprit: Option<Functor>,
        place: Address,
        left: Option<Address>,
    ) -> Address {
        let fault = self.cause_of(fault);
        let ball = match *fault.0 {
            Cause::Abort(abort) => return self.abort(abort),
            Cause::Ball(ball) => ball,
            Cause::Error { .. } => self.error_term(fault, culprit),
        };
        if self.heap.functor(ball) == Some(Functor::new(known::ERROR, 2))
            && !std::mem::take(&mut self.query.rethrowing)
        {
            let running = left.map(|at| at.layout().0).into_iter().chain(self.running(place));
            let frames = running.map(|clause| (clause.module, clause.functor, clause.origin));
            self.query.backtrace = frames.take(BACKTRACE_LENGTH).collect();
        }
        let ball = self.store(ball).unwrap_or_else(|fault| {
            let ball = self.error_term(fault, None);
            Stored::new(&mut self.heap, ball)
        });
        let mut frame = self.frame;
        while let Some(level) = self.newest_marker() {
            let choice = self.choices[level];
            while frame > choice.frame {
                frame = self.caller(frame).0;
            }
            let is_cleanup = choice.is(&CLEANUP);
            self.unwind_to(level);
            let [first, recovery] = [self.registers[0], self.registers[1]];
            let copy = ball.load(&mut self.heap);
            if is_cleanup {
                return self.call_system(known::CLEANUP_AND_THROW, &[first, copy]);
            }
            if frame == choice.frame
                && self.tentatively(|machine, _| machine.unify(first, copy))
                && self.unify(first, copy)
            {
                self.pop_frame();
                self.release_spare_memory();
                return self.call_system(known::CALL, &[recovery]);
            }
        }
        self.unwind_to(0);
        self.query.outcome = Outcome::Exception(ball);
        raw::stop()
    }

    /// Long work only knows that it had to stop. The cause may be an alarm or a cancellation.
    pub fn cause_of(&mut self, fault: Fault) -> Fault {
        let is_stop = matches!(*fault.0, Cause::Abort(Abort::TimeLimit));
        if is_stop { self.poll().err().unwrap_or(fault) } else { fault }
    }

    /// `error(Formal, context(Culprit, Message))`, or the ball of any other fault.
    pub fn error_term(&mut self, fault: Fault, culprit: Option<Functor>) -> Cell {
        let (name, parts, message) = match *fault.0 {
            Cause::Error { name, parts, message } => (name, parts, message),
            Cause::Ball(ball) => return ball,
            Cause::Abort(_) => return self.atoms.cell("$aborted"),
        };
        let parts: Vec<Cell> =
            parts.iter().map(|part| part.build(&mut self.heap, &mut self.atoms)).collect();
        let formal = self.heap.compound(self.atoms.intern(name), &parts);
        let culprit = culprit.filter(|culprit| !self.atoms.text(culprit.name()).starts_with('$'));
        let [culprit, message] = [
            culprit.map(|culprit| self.heap.indicator(culprit)),
            message.map(|text| self.atoms.cell(&text)),
        ]
        .map(|part| part.unwrap_or_else(|| self.heap.variable()));
        let context = self.heap.compound(known::CONTEXT, &[culprit, message]);
        self.heap.compound(known::ERROR, &[formal, context])
    }

    /// Throws a ball that was thrown before, keeping the backtrace from then.
    pub(super) fn rethrow(&mut self, ball: Cell) -> Result<bool> {
        self.query.rethrowing = self.heap.functor(ball) == Some(Functor::new(known::ERROR, 2));
        Err(Fault::ball(ball))
    }

    /// The clause at `place`, and those that it will return to.
    pub(in crate::machine) unsafe fn running(
        &self,
        place: Address,
    ) -> impl Iterator<Item = &Layout> {
        let (layout, position) = place.layout();
        let unframed = (!layout.is_framed(position)).then_some(place);
        let first = (self.frame, if unframed.is_some() { self.continuation } else { place });
        let framed = std::iter::successors(Some(first), |&(frame, _)| {
            (frame > 0).then(|| self.caller(frame))
        });
        let places = unframed.into_iter().chain(framed.map(|(_, place)| place));
        places.map(|place| place.layout().0)
    }

    /// The newest choice point of a catcher or a cleanup goal.
    pub(in crate::machine) fn newest_marker(&self) -> Option<usize> {
        let markers = [&CATCH, &CLEANUP].map(Address::of_redo);
        (0..self.level()).rev().find(|&at| markers.contains(&self.choices[at].alternative))
    }

    /// Restores the state of a choice point, and drops it unless it is the bottom one.
    unsafe fn unwind_to(&mut self, level: usize) {
        self.drop_choices(level + 1);
        self.backtrack();
        self.drop_choices(level.max(1));
        self.scratch.drop_bags(level + 1);
        self.drop_alarms(level);
        self.continuations.unwind(level);
        self.extensions.iter_mut().for_each(|state| state.unwind(level));
    }

    fn call_system(&mut self, name: Atom, arguments: &[Cell]) -> Address {
        // Going by way of the run loop keeps a chain of errors off the native stack.
        static CALL_NEXT: Redo = Redo::new(|_| Ok(true));
        self.next = Next::Call(self.load_system_call(name, arguments));
        Address::of_redo(&CALL_NEXT)
    }

    /// Ends the query. Cleanup goals still run, while a short grace lasts.
    unsafe fn abort(&mut self, abort: Abort) -> Address {
        if self.meter.begin_abort(&abort) {
            self.publish_stop_conditions();
            if let Some(level) = self.newest_cleanup(0) {
                self.unwind_to(level);
                return self.call_system(known::CLEANUP_AND_ABORT, &[self.registers[0]]);
            }
        }
        self.unwind_to(0);
        self.query.outcome = Outcome::Abort(self.meter.aborting.take().unwrap_or(abort));
        raw::stop()
    }
}
