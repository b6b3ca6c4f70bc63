//! The second tier: finds hot code, has it compiled to machine code, and runs that.
//!
//! Native code works on the machine's own fields, and leaves every unusual case to the interpreter.
//! Neither tier is ever below the other on the native stack.

use std::mem::offset_of;
use std::sync::LazyLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use oxylog_jit::{Abi, Bytecode, Generator, Vector, choice};

use super::control::choice::{ALWAYS_COPIED, Choice};
use super::instructions::dispatch::{RUN_LENGTH, Slow};
use super::raw::{self, Address};
use super::{Jit, Machine};
use crate::compile::code::Tier;
use crate::compile::{Entry, PredicateId, Site};
use crate::limits::memory;
use crate::program::Program;
use crate::term::Cell;

/// Code is hot once the run loop has found itself there this often, and more for each instruction.
/// By then the interpreter has spent about as long on it as compiling will take.
const HEAT: usize = 100;
const HEAT_PER_INSTRUCTION: usize = 8;
/// Longer code stays with the interpreter, so that compiling never holds up a stop for long.
const MAX_INSTRUCTIONS: usize = 8192;
/// A helper's answer when the interpreter must take over.
const LEAVE: i64 = -1;

const _: () = assert!(
    offset_of!(Choice, alternative) == choice::ALTERNATIVE as usize
        && offset_of!(Choice, continuation) == choice::CONTINUATION as usize
        && offset_of!(Choice, frame) == choice::FRAME as usize
        && offset_of!(Choice, top) == choice::TOP as usize
        && offset_of!(Choice, saved) == choice::SAVED as usize
        && offset_of!(Choice, heap) == choice::HEAP as usize
        && offset_of!(Choice, trail) == choice::TRAIL as usize
        && size_of::<Choice>() == choice::SIZE as usize
        && ALWAYS_COPIED == choice::SPARE as usize
        && offset_of!((usize, Cell), 0) == 0
        || !oxylog_jit::KNOWS_PLATFORM
);

/// A function that native code can call, with the machine and two terms.
macro_rules! helper {
    (|$m:ident, $left:ident, $right:ident| $outcome:expr) => {{
        unsafe extern "C" fn helper(machine: *mut (), left: u64, right: u64) -> i64 {
            let $m = &mut *machine.cast::<Machine>();
            let ($left, $right) = (raw::cell(left), raw::cell(right));
            let outcome = $outcome;
            if $m.attention { LEAVE } else { outcome }
        }
        helper
    }};
}

static GENERATOR: LazyLock<Option<Generator>> = LazyLock::new(|| {
    Generator::new(Abi {
        heap: Vector::at::<Cell>(offset_of!(Machine, heap))?,
        stack: Vector::at::<Cell>(offset_of!(Machine, stack))?,
        choices: Vector::at::<Choice>(offset_of!(Machine, choices))?,
        trail: Vector::at::<(usize, Cell)>(offset_of!(Machine, trail))?,
        entries: Vector::at::<Option<Entry>>(offset_of!(Machine, program) + Program::ENTRIES)?,
        frame: offset_of!(Machine, frame) as i32,
        continuation: offset_of!(Machine, continuation) as i32,
        cut_level: offset_of!(Machine, cut_level) as i32,
        heap_boundary: offset_of!(Machine, heap_boundary) as i32,
        heap_alarm: offset_of!(Machine, heap_alarm) as i32,
        fuel: offset_of!(Machine, fuel) as i32,
        guard_level: offset_of!(Machine, guards.level) as i32,
        old: offset_of!(Machine, generations.old) as i32,
        registers: offset_of!(Machine, registers) as i32,
        callees: offset_of!(Machine, callees) as i32,
        stride: size_of::<Site>(),
        native: offset_of!(Site, native) as i32,
        backtrack: raw::backtrack().expose(),
        unify: helper!(|m, left, right| m.unify_arguments(left, right).into()),
        identical: helper!(|m, left, right| (m.identical(Slow, left, right) == Ok(true)).into()),
        order: helper!(|m, left, right| m.order(Slow, left, right).map_or(LEAVE, |o| o as i64 + 1)),
        look: helper!(|m, left, right| m.look(Slow, left, right).map_or(LEAVE, |seen| seen as i64)),
    })
});

impl Machine {
    /// Runs native code, if the instruction has any. Gives the address from which to interpret, and
    /// for how many more instructions.
    #[inline(always)]
    pub(super) unsafe fn run_native(&mut self, mut at: Address) -> (Address, i32) {
        if self.flags.jit == Jit::Off {
            return (at, RUN_LENGTH);
        }
        loop {
            let word = at.site().native.load(Acquire);
            if word < 0 {
                if !self.warm(&*std::ptr::with_exposed_provenance(!word as usize)) {
                    return (at, RUN_LENGTH);
                }
            } else if word == 0 || self.attention {
                // Native code never looks whether something needs attention.
                return (at, 0);
            } else {
                // Some code is native, so there is a generator.
                let generator = GENERATOR.as_ref().unwrap_unchecked();
                let machine = std::ptr::from_mut(self).cast();
                at = Address::of_exposed(generator.run(machine, word as usize));
                if at.site().native.load(Relaxed) >= 0 {
                    return (at, 0);
                }
            }
        }
    }

    /// Counts a visit to code that is not native. True if that has made it so.
    #[inline(always)]
    unsafe fn warm(&mut self, tier: &Tier) -> bool {
        let heat = tier.heat.load(Relaxed);
        if heat < HEAT + HEAT_PER_INSTRUCTION * tier.length && self.flags.jit == Jit::Hot {
            tier.heat.store(heat + 1, Relaxed);
            return false;
        }
        !matches!(tier.native.get(), Some(None)) && self.translate(tier)
    }

    /// Where memory is short, this is tried again later.
    #[cold]
    unsafe fn translate(&mut self, tier: &Tier) -> bool {
        let room =
            memory::NATIVE.of(self.limits.memory).saturating_sub(self.native_bytes.load(Relaxed));
        let needed = oxylog_jit::working_bytes(tier.length.min(MAX_INSTRUCTIONS));
        if needed > self.free_memory().min(self.room_for_clauses()).min(room) {
            tier.heat.store(0, Relaxed);
            return false;
        }
        let sites = std::slice::from_raw_parts(
            std::ptr::with_exposed_provenance::<Site>(tier.entry.0.get()),
            tier.length,
        );
        let translate = || {
            let generator = GENERATOR.as_ref().filter(|_| tier.length <= MAX_INSTRUCTIONS)?;
            let instructions = sites.iter().map(|site| &site.instruction).collect();
            let is_own = |id: PredicateId| {
                self.program.entries().get(id.0 as usize) == Some(&Some(tier.entry))
            };
            let bytecode = Bytecode { address: tier.entry.0.get(), instructions, is_own: &is_own };
            let (native, entries) = generator.compile(&bytecode, room, &self.native_bytes)?;
            for (site, entry) in sites.iter().zip(entries) {
                site.native.store(entry as isize, Release);
            }
            Some(native)
        };
        tier.native.get_or_init(translate).is_some()
    }
}
