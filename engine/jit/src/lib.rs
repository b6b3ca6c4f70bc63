//! Turns a predicate's instructions into machine code.
//!
//! The engine gives a predicate as [`Bytecode`], and where its machine keeps things as an [`Abi`].
//! `lower` makes simple operations of the instructions, `translate` makes micro-operations of those,
//! and `x86_64` encodes them.
//!
//! Native code does only the usual case of each instruction. For anything else it *leaves*: it
//! stores the machine's state as it was before that instruction, and gives the instruction's address
//! to the interpreter. So it never raises an error, wakes a goal, collects or runs a builtin.
//!
//! This crate is part of oxylog, and has no stable interface of its own.

#![deny(unsafe_code)]

mod abi;
mod lower;
mod micro;
mod procedure;
mod translate;
mod x86_64;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

pub use abi::{Abi, Helper, Vector, choice};
pub use lower::Bytecode;
use memmap2::{Mmap, MmapMut};
use procedure::{Op, Step};

/// Whether there is a back end for this processor and calling convention.
pub const KNOWS_PLATFORM: bool =
    cfg!(all(target_arch = "x86_64", target_pointer_width = "64", unix));

/// About the most memory that compiling so many instructions takes while it lasts.
pub fn working_bytes(instructions: usize) -> usize {
    PAGE * (8 + instructions)
}

/// The smallest piece of memory that can be made executable.
const PAGE: usize = 4096;

/// Makes and runs native code for one kind of machine.
pub struct Generator {
    abi: Abi,
    entrance: Mmap,
}

/// The machine code of one procedure.
pub struct Native {
    memory: Mmap,
    account: Arc<AtomicUsize>,
}

impl Generator {
    /// `None` if the processor is unknown, or the system refuses executable memory.
    pub fn new(abi: Abi) -> Option<Generator> {
        if !KNOWS_PLATFORM {
            return None;
        }
        let (code, _) = x86_64::assemble(&translate::entrance(&abi), &[])?;
        Some(Generator { entrance: executable(&code)?, abi })
    }

    /// Gives the code, and for each instruction the address at which to enter it, or 0 if that would only
    /// leave again. Its bytes are added to `account` for as long as it lives. `None` if they would be
    /// more than `room`.
    pub fn compile(
        &self,
        bytecode: &Bytecode,
        room: usize,
        account: &Arc<AtomicUsize>,
    ) -> Option<(Native, Vec<usize>)> {
        let procedure = lower::procedure(bytecode);
        let (micros, entries) = translate::procedure(&self.abi, &procedure);
        let (code, offsets) = x86_64::assemble(&micros, &entries)?;
        if code.len().next_multiple_of(PAGE) > room {
            return None;
        }
        let native = Native { memory: executable(&code)?, account: account.clone() };
        account.fetch_add(native.bytes(), Ordering::Relaxed);
        let start = native.memory.as_ptr().expose_provenance();
        let entry = |(step, offset): (&Step, usize)| match step.ops[..] {
            [Op::Interpret] => 0,
            _ => start + offset,
        };
        Some((native, procedure.steps.iter().zip(offsets).map(entry).collect()))
    }

    /// Runs native code until it leaves, and gives the address of the instruction to go on from.
    ///
    /// # Safety
    ///
    /// `machine` must be as the [`Abi`] says, and in a state in which the interpreter could run the
    /// step that `entry` belongs to. All native code that it can reach must be alive.
    #[allow(unsafe_code)]
    #[inline(always)]
    pub unsafe fn run(&self, machine: *mut (), entry: usize) -> usize {
        type Entrance = unsafe extern "C" fn(*mut (), usize) -> usize;
        // SAFETY: the entrance was assembled as such a function.
        unsafe {
            std::mem::transmute::<*const u8, Entrance>(self.entrance.as_ptr())(machine, entry)
        }
    }
}

/// The pages are written first and made executable afterwards, so they are never both.
fn executable(code: &[u8]) -> Option<Mmap> {
    let mut memory = MmapMut::map_anon(code.len()).ok()?;
    memory.copy_from_slice(code);
    memory.make_exec().ok()
}

impl Native {
    fn bytes(&self) -> usize {
        self.memory.len().next_multiple_of(PAGE)
    }
}

impl Drop for Native {
    fn drop(&mut self) {
        self.account.fetch_sub(self.bytes(), Ordering::Relaxed);
    }
}
