//! Gets from one instruction to the next.
//!
//! [`Machine::step`] is compiled twice for each opcode. The [`Quick`] copy calls no function, so it
//! saves no processor registers, and it ends by passing on to the next instruction's copy, which an
//! optimiser makes a jump. Safety does not rest on that: a run of copies returns to the loop after
//! [`RUN_LENGTH`] of them. The [`Thorough`] copy does what the quick one would not.

use std::convert::Infallible;

use crate::compile::{Instruction, PredicateId};
use crate::machine::Machine;
use crate::machine::raw::{self, Address, Unchecked};

/// Bounds the native stack in a build that makes no jumps of calls.
const RUN_LENGTH: i32 = 256;

/// Whether a step may call functions.
pub(in crate::machine) trait Gear: Copy {
    type Detour;

    /// Comes before a call. A step must take its detour before it changes anything that it cannot
    /// change twice, as it then starts again.
    fn detour(self) -> Attempt<(), Self>;
}

pub(in crate::machine) type Attempt<T, G> = Result<T, <G as Gear>::Detour>;

#[derive(Clone, Copy)]
struct Quick;

#[derive(Clone, Copy)]
pub(in crate::machine) struct Thorough;

impl Gear for Quick {
    type Detour = ();

    #[inline(always)]
    fn detour(self) -> Attempt<(), Quick> {
        raw::unlikely();
        Err(())
    }
}

impl Gear for Thorough {
    type Detour = Infallible;

    #[inline(always)]
    fn detour(self) -> Attempt<(), Thorough> {
        Ok(())
    }
}

/// What follows a step.
pub(in crate::machine) enum Then {
    Go(Address),
    /// A call that cannot go straight to code.
    Enter(PredicateId),
}

type Handler = fn(&mut Machine, Address, i32) -> Address;

macro_rules! handlers {
    ($($row:literal)*) => {
        [$(handlers!($row; 0 1 2 3 4 5 6 7)),*]
    };
    ($row:literal; $($column:literal)*) => {
        [$(quickly::<{ 8 * $row + $column }> as Handler),*]
    };
}

/// Without optimisation each copy would be all of `step`, with a large frame.
const HANDLERS: &[Handler] = if cfg!(optimised) {
    handlers!(0 1 2 3 4 5 6 7 8 9 10).as_flattened()
} else {
    &[singly as Handler; 88]
};

const _: () = assert!(raw::LAST_OPCODE < HANDLERS.len());

#[inline(never)]
fn singly(machine: &mut Machine, at: Address, _: i32) -> Address {
    let Ok(then) = machine.step(Thorough, at);
    machine.follow(then)
}

#[inline(never)]
fn quickly<const OPCODE: u8>(machine: &mut Machine, at: Address, left: i32) -> Address {
    at.assume_opcode(OPCODE);
    match machine.step(Quick, at) {
        Ok(Then::Go(next)) if left.wrapping_sub(1) < 0 => {
            raw::unlikely();
            next
        }
        Ok(Then::Go(next)) => machine.pass_to(next, left.wrapping_sub(1)),
        Ok(Then::Enter(predicate)) => machine.enter(predicate),
        // One copy for every opcode makes a checked build much quicker to compile.
        Err(()) if cfg!(debug_assertions) => singly(machine, at, left),
        Err(()) => thoroughly::<OPCODE>(machine, at),
    }
}

#[inline(never)]
fn thoroughly<const OPCODE: u8>(machine: &mut Machine, at: Address) -> Address {
    at.assume_opcode(OPCODE);
    let Ok(then) = machine.step(Thorough, at);
    machine.follow(then)
}

impl Machine {
    /// Runs until an answer, the end of the answers, or an uncaught exception.
    pub(in crate::machine) fn run(&mut self, mut at: Address) {
        while !matches!(at.instruction(), Instruction::Stop) {
            at = self.pass_to(at, RUN_LENGTH);
        }
    }

    #[inline(always)]
    fn pass_to(&mut self, at: Address, left: i32) -> Address {
        HANDLERS.at(at.opcode())(self, at, left)
    }

    #[inline(always)]
    fn follow(&mut self, then: Then) -> Address {
        match then {
            Then::Go(address) => address,
            Then::Enter(predicate) => self.enter(predicate),
        }
    }

    /// Calls a predicate whose arguments are in the registers.
    #[inline(always)]
    pub(in crate::machine) fn begin_call(&mut self, predicate: PredicateId) -> Then {
        self.cut_level = self.choices.len();
        self.fuel -= 1;
        match *self.entries.at(predicate.0 as usize) {
            Some(entry) if self.fuel >= 0 => Then::Go(entry),
            _ => Then::Enter(predicate),
        }
    }

    /// The same, from outside the run loop.
    #[inline(always)]
    pub(in crate::machine) fn call(&mut self, predicate: PredicateId) -> Address {
        let then = self.begin_call(predicate);
        self.follow(then)
    }
}
