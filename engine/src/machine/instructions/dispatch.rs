//! Gets from one instruction to the next.
//!
//! Each [`Step`] is compiled twice. The [`Fast`] copy calls no function, so it saves no processor
//! registers, and it ends by passing on to the next instruction's copy, which an optimiser makes a
//! jump. Safety does not rest on that: a run of copies returns to the loop after [`RUN_LENGTH`] of
//! them. The [`Slow`] copy does what the fast one would not.

use std::convert::Infallible;

use super::step::HANDLERS;
use crate::compile::{Instruction, PredicateId};
use crate::machine::Machine;
use crate::machine::raw::{self, Address, Unchecked};

/// Bounds the native stack in a build that makes no jumps of calls. WebAssembly makes none, so
/// there each copy returns to the loop.
pub(in crate::machine) const RUN_LENGTH: i32 =
    if cfg!(all(optimised, not(target_family = "wasm"))) { 256 } else { 0 };

/// Whether a step may call functions.
pub(in crate::machine) trait Path: Copy {
    type Bailout;

    /// Comes before a call. On the fast path the step then starts again on the slow one, so it must
    /// not yet have changed anything that it cannot change twice.
    fn bail_out(self) -> Attempt<(), Self>;
}

pub(in crate::machine) type Attempt<T, P> = Result<T, <P as Path>::Bailout>;

#[derive(Clone, Copy)]
struct Fast;

#[derive(Clone, Copy)]
pub(in crate::machine) struct Slow;

impl Path for Fast {
    type Bailout = ();

    #[inline(always)]
    fn bail_out(self) -> Attempt<(), Fast> {
        raw::unlikely();
        Err(())
    }
}

impl Path for Slow {
    type Bailout = Infallible;

    #[inline(always)]
    fn bail_out(self) -> Attempt<(), Slow> {
        Ok(())
    }
}

/// What follows a step.
pub(in crate::machine) enum Then {
    Go(Address),
    /// A call that cannot go straight to code.
    Enter(PredicateId),
}

/// What one kind of instruction does.
pub(super) trait Step {
    /// The instruction at `at` must be of that kind.
    unsafe fn run<P: Path>(m: &mut Machine, path: P, at: Address) -> Attempt<Then, P>;
}

pub(super) type Handler = unsafe fn(&mut Machine, Address, i32) -> Address;

#[inline(never)]
pub(super) unsafe fn fast<S: Step>(machine: &mut Machine, at: Address, left: i32) -> Address {
    if !cfg!(optimised) {
        return slow::<S>(machine, at);
    }
    match S::run(machine, Fast, at) {
        Ok(Then::Go(next)) if RUN_LENGTH == 0 || left.wrapping_sub(1) < 0 => {
            raw::unlikely();
            next
        }
        Ok(Then::Go(next)) => machine.pass_to(next, left.wrapping_sub(1)),
        Ok(Then::Enter(predicate)) => machine.enter(predicate, at),
        Err(()) => slow::<S>(machine, at),
    }
}

#[inline(never)]
unsafe fn slow<S: Step>(machine: &mut Machine, at: Address) -> Address {
    let Ok(then) = S::run(machine, Slow, at);
    machine.follow(then, at)
}

impl Machine {
    /// Runs until an answer, the end of the answers, or an uncaught exception.
    pub(in crate::machine) unsafe fn run(&mut self, mut at: Address) {
        while !matches!(at.instruction(), Instruction::Stop) {
            #[cfg(feature = "jit")]
            let (from, length) = self.run_native(at);
            #[cfg(not(feature = "jit"))]
            let (from, length) = (at, RUN_LENGTH);
            at = self.pass_to(from, length);
        }
    }

    #[inline(always)]
    unsafe fn pass_to(&mut self, at: Address, left: i32) -> Address {
        HANDLERS.at(at.opcode())(self, at, left)
    }

    #[inline(always)]
    unsafe fn follow(&mut self, then: Then, from: Address) -> Address {
        match then {
            Then::Go(address) => address,
            Then::Enter(predicate) => self.enter(predicate, from),
        }
    }

    /// Calls a predicate whose arguments are in the registers.
    #[inline(always)]
    pub(in crate::machine) unsafe fn begin_call(&mut self, predicate: PredicateId) -> Then {
        self.cut_level = self.choices.len();
        self.fuel -= 1;
        match *self.program.entries().at(predicate.0 as usize) {
            Some(entry) if self.fuel >= 0 => Then::Go(Address::of_entry(entry)),
            _ => Then::Enter(predicate),
        }
    }

    /// The same, from outside the run loop.
    #[inline(always)]
    pub(in crate::machine) unsafe fn call(&mut self, predicate: PredicateId) -> Address {
        let then = self.begin_call(predicate);
        self.follow(then, raw::stop())
    }
}
