//! What interrupts a running program: limits, cancellation, alarms and collections.
//!
//! Each call spends one unit of fuel, and the machine checks its limits only when the fuel
//! is gone. Whatever cannot wait takes the fuel away and asks for attention, which suspends a
//! clause that reaches a cut, a test or a builtin before its next call.

use std::sync::atomic::Ordering;
use std::time::Duration;

use crate::compile::PredicateId;
use crate::host::HostFailure;
use crate::limits::checkpoint::{self, StopConditions};
use crate::limits::clock::{self, Instant};
use crate::machine::control::call::Next;
use crate::machine::{Machine, Outcome, raw};
use crate::term::fault::{Abort, Part};
use crate::term::{Cell, Fault, Result};

/// Calls between checks of the limits.
const SLICE: u64 = 1024;
/// A builtin may take time in proportion to all the data there is. With a time limit, the clock is
/// read whenever builtins could have gone through this many cells.
const PATIENCE: usize = 1 << 20;
/// How long, in all, cleanup goals may run once a query is being aborted.
const GRACE: Duration = Duration::from_millis(20);

/// A limit that Prolog code set on one goal. Passing it throws an exception that can be caught.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Alarm {
    Time(Instant),
    /// The count, and the number of choice points under its goal. An exception that leaves the goal
    /// removes the alarm, which could otherwise ring and take that exception's place.
    Inferences(u64, usize),
}

#[derive(Clone, Default)]
pub(in crate::machine) struct Meter {
    /// The inferences made, plus the fuel left.
    granted: u64,
    inference_limit: Option<u64>,
    deadline: Option<Instant>,
    clock_stopped: Option<Instant>,
    /// The first of the deadline and the alarms.
    published_deadline: Option<Instant>,
    work: usize,
    /// The count of inferences after which the query pauses, if it runs in slices.
    slice_end: Option<u64>,
    alarms: Vec<(i64, Alarm)>,
    alarms_set: i64,
    pub aborting: Option<Abort>,
    pub profile: Option<Box<super::profile::Profile>>,
}

impl Meter {
    /// Notes the first reason to abort, and tells whether cleanup goals may still run.
    pub fn begin_abort(&mut self, abort: &Abort) -> bool {
        if self.aborting.is_none() {
            self.aborting = Some(abort.clone());
            self.deadline = Some(clock::now() + GRACE);
            self.inference_limit = None;
            self.alarms.clear();
        }
        !matches!(abort, Abort::Halt(_))
            && self.deadline.is_some_and(|deadline| clock::now() < deadline)
    }
}

impl Machine {
    pub fn inferences(&self) -> u64 {
        self.meter.granted.wrapping_add_signed(-self.fuel)
    }

    /// Counts the work of a builtin as inferences.
    pub fn spend(&mut self, inferences: usize) {
        self.fuel -= inferences.min(1 << 20) as i64;
    }

    fn set_fuel(&mut self, fuel: u64) {
        self.meter.granted = self.inferences() + fuel;
        self.fuel = fuel as i64;
    }

    /// Asks for [`Machine::service`] at the first chance.
    #[cold]
    pub fn interrupt(&mut self) {
        self.attention = true;
        self.set_fuel(0);
    }

    /// Gives what runs next the whole of the time and inference limits.
    pub fn restart_limits(&mut self) {
        self.meter.inference_limit =
            self.limits.inferences.map(|limit| self.inferences().saturating_add(limit));
        let deadline = self.limits.time.and_then(|limit| clock::now().checked_add(limit));
        self.meter.deadline = deadline.into_iter().chain(self.limits.load_deadline).min();
        self.meter.clock_stopped = None;
        // A short query runs without a check, so one can still free a memory that is full.
        let is_due = self.flags.stress || self.wants_atoms_collected() || self.attention;
        self.set_fuel(if is_due { 0 } else { self.limits.inferences.unwrap_or(SLICE).min(64) });
    }

    pub(in crate::machine) fn begin_slice(&mut self, length: Option<u64>) {
        let length = length.map(|length| length.clamp(1, i64::MAX as u64));
        self.meter.slice_end = length.map(|length| self.inferences() + length);
        self.set_fuel((self.fuel.max(0) as u64).min(length.unwrap_or(u64::MAX)));
    }

    /// How many inferences are left before the query pauses, if it runs in slices.
    pub fn slice_left(&self) -> Option<u64> {
        self.meter.slice_end.map(|end| end.saturating_sub(self.inferences()))
    }

    /// Makes a query that runs in slices pause at its next call or retry.
    pub fn end_slice(&mut self) {
        self.meter.slice_end = self.meter.slice_end.map(|_| 0);
        self.set_fuel(0);
    }

    /// Pauses before a call, or else before a retry, if the slice is over.
    pub(in crate::machine) fn pauses_before(&mut self, call: Option<PredicateId>) -> bool {
        let is_over = self.meter.slice_end.is_some_and(|end| self.inferences() > end);
        if is_over {
            // It is counted when it is made.
            self.fuel += 1;
            (self.query.outcome, self.query.paused_at) = (Outcome::Paused, call);
            self.next = Next::Code(raw::stop());
        }
        is_over
    }

    pub fn is_load_overdue(&self) -> bool {
        self.limits.load_deadline.is_some_and(|deadline| clock::now() >= deadline)
    }

    pub(in crate::machine) fn clear_alarms(&mut self) {
        self.meter.alarms.clear();
        self.meter.aborting = None;
        self.meter.profile = None;
    }

    /// Stops the clock while the host has control.
    pub(in crate::machine) fn stop_clock(&mut self) {
        self.meter.clock_stopped = self.meter.deadline.map(|_| clock::now());
    }

    pub(in crate::machine) fn restart_clock(&mut self) {
        if let (Some(deadline), Some(paused)) =
            (self.meter.deadline, self.meter.clock_stopped.take())
        {
            self.meter.deadline = deadline.checked_add(clock::now() - paused);
        }
    }

    /// Gives a number with which to remove the alarm.
    pub(super) fn set_alarm(&mut self, alarm: Alarm) -> i64 {
        self.meter.alarms_set += 1;
        self.meter.alarms.push((self.meter.alarms_set, alarm));
        self.publish_stop_conditions();
        self.set_fuel(0);
        self.meter.alarms_set
    }

    pub(super) fn remove_alarm(&mut self, number: i64) {
        if let Some(index) = self.meter.alarms.iter().rposition(|alarm| alarm.0 == number) {
            self.meter.alarms.remove(index);
            self.publish_stop_conditions();
        }
    }

    /// An exception has removed the choice points from `level` up.
    pub(in crate::machine) fn drop_alarms(&mut self, level: usize) {
        self.meter
            .alarms
            .retain(|alarm| !matches!(alarm.1, Alarm::Inferences(_, own) if own > level));
    }

    /// Checks for cancellation and the time limits. A long builtin calls this now and then.
    #[inline]
    pub fn poll(&mut self) -> Result<()> {
        #[cfg(test)]
        crate::limits::testing::count_check();
        if self.signals.cancelled.load(Ordering::Relaxed) && self.meter.aborting.is_none() {
            return Err(Abort::Cancelled.into());
        }
        if self.meter.deadline.is_none() && self.meter.alarms.is_empty() {
            return Ok(());
        }
        let now = clock::now();
        if self.meter.deadline.is_some_and(|deadline| now >= deadline) {
            return Err(Abort::TimeLimit.into());
        }
        match self.ring(|alarm| matches!(alarm, Alarm::Time(deadline) if now >= deadline)) {
            Some(_) => Err(Fault::ball(self.atoms.cell("time_limit_exceeded"))),
            None => Ok(()),
        }
    }

    /// Removes the outermost alarm that is due, and gives its number.
    fn ring(&mut self, is_due: impl Fn(Alarm) -> bool) -> Option<i64> {
        let index = self.meter.alarms.iter().position(|alarm| is_due(alarm.1))?;
        let (number, _) = self.meter.alarms.remove(index);
        self.publish_stop_conditions();
        Some(number)
    }

    /// Waits, and notices cancellation and time limits meanwhile.
    pub fn sleep(&mut self, duration: Duration) -> Result<()> {
        self.host.flush_aside();
        let start = Instant::now();
        while let Some(left) = duration.checked_sub(start.elapsed()) {
            self.poll()?;
            // WebAssembly has no way to wait but to watch the clock.
            if cfg!(not(target_family = "wasm")) {
                std::thread::sleep(left.min(Duration::from_millis(5)));
            }
        }
        self.poll()
    }

    #[inline(always)]
    pub(in crate::machine) fn after_builtin(&mut self) {
        self.watch_heap();
        if self.meter.published_deadline.is_some() || self.signals.cancelled.load(Ordering::Relaxed)
        {
            self.watch_time();
        }
    }

    /// A comparison of huge fractions may have been given up, and its result must not be acted on.
    pub(in crate::machine) fn after_comparison(&mut self) {
        self.after_builtin();
        if checkpoint::confirm().is_err() {
            self.interrupt();
        }
    }

    #[inline(never)]
    fn watch_time(&mut self) {
        self.meter.work +=
            self.heap.len() + (self.atoms.bytes() + self.program.bytes()) / size_of::<Cell>();
        if self.meter.work > PATIENCE {
            self.meter.work = 0;
            if checkpoint::check().is_err() {
                self.interrupt();
            }
        }
    }

    /// Tells long work on this thread when to stop, and returns the conditions that it had.
    pub(in crate::machine) fn publish_stop_conditions(&mut self) -> StopConditions {
        let alarms = self.meter.alarms.iter().filter_map(|alarm| match alarm.1 {
            Alarm::Time(deadline) => Some(deadline),
            Alarm::Inferences(..) => None,
        });
        self.meter.published_deadline = alarms.chain(self.meter.deadline).min();
        let cancelled = self.meter.aborting.is_none().then(|| self.signals.cancelled.clone());
        let abandoned = Some(self.signals.abandoned.clone());
        checkpoint::replace(StopConditions {
            cancelled,
            deadline: self.meter.published_deadline,
            abandoned,
        })
    }

    /// Gives the failure of one of the host's streams or handlers, if there has been one.
    pub fn check_host(&mut self) -> Result<()> {
        match self.host.failure.take() {
            None => Ok(()),
            Some(HostFailure::Panic(message)) => Err(Abort::HostPanic(message).into()),
            Some(HostFailure::LostOutput(cause)) => {
                let parts = vec![Part::Atom("write"), Part::Atom("user_output")];
                Err(Fault::error("io_error", parts).because(cause))
            }
        }
    }

    /// Checks every limit but memory, and refuels.
    #[cold]
    pub(in crate::machine) fn check_limits(&mut self) -> Result<()> {
        let made = self.inferences();
        if self.meter.inference_limit.is_some_and(|limit| made > limit) {
            return Err(Abort::InferenceLimit.into());
        }
        if let Some(number) =
            self.ring(|alarm| matches!(alarm, Alarm::Inferences(limit, _) if made > limit))
        {
            let name = self.atoms.own("$inference_limit");
            return Err(Fault::ball(self.heap.compound(name, &[Cell::int(number)])));
        }
        self.poll()?;
        self.host.flush_if_stale();
        self.check_host()?;
        let alarms = self.meter.alarms.iter().filter_map(|alarm| match alarm.1 {
            Alarm::Inferences(limit, _) => Some(limit),
            Alarm::Time(_) => None,
        });
        let sees_each_call = self.flags.stress || self.meter.profile.is_some();
        let fuel = alarms
            .chain(self.meter.inference_limit)
            .map(|limit| limit - made)
            .chain(self.slice_left())
            .chain(sees_each_call.then_some(0))
            .fold(SLICE, u64::min);
        if self.wants_collection() {
            self.interrupt();
        } else if !self.attention {
            self.set_fuel(fuel);
        }
        Ok(())
    }

    /// Runs at a call, with its arguments in the registers and no goal woken.
    #[cold]
    pub(in crate::machine) unsafe fn service(&mut self, called: PredicateId) -> Result<()> {
        self.attention = false;
        if self.flags.stress || self.wants_collection() {
            self.collect(called)?;
        }
        self.check_limits()?;
        if self.meter.profile.is_some() {
            self.count_call(called);
        }
        Ok(())
    }
}
