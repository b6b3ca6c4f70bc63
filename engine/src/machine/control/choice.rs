//! Choice points: making them, backtracking to them and cutting them.
//!
//! There is always one at the bottom, which ends the query.

use super::exception::CLEANUP;
use crate::compile::{Instruction, Site};
use crate::machine::Machine;
use crate::machine::instructions::dispatch::{Attempt, Path, Slow, Then};
use crate::machine::raw::{self, Address, Growing, Unchecked};
use crate::term::heap::grow;
use crate::term::{Cell, Result, known};

#[derive(Clone, Copy)]
#[repr(C)]
pub(in crate::machine) struct Choice {
    pub alternative: Address,
    pub continuation: Address,
    pub frame: usize,
    /// The stack is in use below this, with the saved registers just under it.
    pub top: usize,
    pub saved: usize,
    pub heap: usize,
    pub trail: usize,
}

impl Choice {
    pub fn bottom() -> Choice {
        let (alternative, continuation) = (Address::of_redo(&super::query::NO_MORE), raw::stop());
        Choice { alternative, continuation, frame: 0, top: 0, saved: 0, heap: 0, trail: 0 }
    }

    #[inline]
    pub fn is(&self, redo: &'static Redo) -> bool {
        self.alternative == Address::of_redo(redo)
    }
}

/// Copying a few registers too many is quicker than counting them.
pub(in crate::machine) const ALWAYS_COPIED: usize = 4;

#[inline(always)]
fn each_saved(saved: usize, mut copy: impl FnMut(usize)) {
    if saved > 0 {
        (0..ALWAYS_COPIED).for_each(&mut copy);
        if saved > ALWAYS_COPIED {
            raw::unlikely();
            raw::count_down(saved, ALWAYS_COPIED, copy);
        }
    }
}

/// How a builtin goes on when backtracking reaches the choice point that it left.
#[repr(C)]
pub(in crate::machine) struct Redo {
    site: Site,
    run: unsafe fn(&mut Machine) -> Result<bool>,
}

impl Redo {
    /// `run` finds the saved cells in the registers, and the choice point still in place.
    pub const fn new(run: unsafe fn(&mut Machine) -> Result<bool>) -> Redo {
        Redo { site: Site::new(Instruction::Redo), run }
    }
}

/// The alternative of a choice point that only marks a place.
pub(in crate::machine) unsafe fn discard(machine: &mut Machine) -> Result<bool> {
    machine.drop_choices(machine.choices.len() - 1);
    Ok(false)
}

static DISCARDED: Redo = Redo::new(discard);

impl Machine {
    #[inline(always)]
    pub(in crate::machine) fn newest_choice(&self) -> &Choice {
        // SAFETY: the bottom choice point is never removed.
        unsafe { self.choices.at(self.choices.len() - 1) }
    }

    #[inline(always)]
    pub(in crate::machine) fn stack_top(&self) -> usize {
        self.frame.max(self.newest_choice().top)
    }

    /// The number of choice points.
    pub fn level(&self) -> usize {
        self.choices.len()
    }

    /// Saves the first `saved` registers.
    #[inline(always)]
    pub(in crate::machine) unsafe fn push_choice<P: Path>(
        &mut self,
        path: P,
        alternative: Address,
        continuation: Address,
        saved: usize,
    ) -> Attempt<(), P> {
        let start = self.stack_top();
        let top = start + saved;
        if self.choices.len() == self.choices.capacity() || top + ALWAYS_COPIED > self.stack.len() {
            path.bail_out()?;
            self.make_room_for_choice(top + ALWAYS_COPIED);
        }
        let level = self.choices.len();
        self.choices.put([Choice {
            alternative,
            continuation,
            frame: self.frame,
            top,
            saved,
            heap: 0,
            trail: 0,
        }]);
        // Apart from the rest, so that the processor has registers enough for each half.
        let choice = self.choices.at_mut(level);
        (choice.heap, choice.trail) = (self.heap.len(), self.trail.len());
        self.heap_boundary = choice.heap;
        let stack = &mut self.stack[..];
        each_saved(saved, |index| {
            *stack.at_mut(start + index) = raw::read_singly(self.registers.at(index))
        });
        Ok(())
    }

    #[cold]
    fn make_room_for_choice(&mut self, stack: usize) {
        grow(&mut self.choices, 1);
        if stack > self.stack.len() {
            self.grow_stack(stack);
        }
    }

    /// Leaves a choice point that runs `redo` with these cells in the registers.
    #[inline]
    pub(in crate::machine) unsafe fn push_redo(&mut self, redo: &'static Redo, cells: &[Cell]) {
        self.load_registers(cells);
        self.push_redo_of_registers(redo, cells.len());
    }

    #[inline]
    pub(in crate::machine) unsafe fn push_redo_of_registers(
        &mut self,
        redo: &'static Redo,
        saved: usize,
    ) {
        let Ok(()) = self.push_choice(Slow, Address::of_redo(redo), self.continuation, saved);
    }

    /// Changes one of the cells that the newest choice point saved.
    #[inline]
    pub(in crate::machine) unsafe fn resave(&mut self, index: usize, cell: Cell) {
        let choice = self.newest_choice();
        let place = choice.top - choice.saved + index;
        self.stack[place] = cell;
    }

    /// Drops the newest choice point, which has no guard.
    #[inline(always)]
    pub(in crate::machine) unsafe fn pop_choice(&mut self) {
        self.keep_choices(self.choices.len() - 1);
    }

    #[inline(always)]
    pub(in crate::machine) unsafe fn keep_choices(&mut self, level: usize) {
        self.choices.shorten(level);
        self.heap_boundary = self.newest_choice().heap.max(self.generations.old);
    }

    /// Drops choice points and their guards, without running any cleanup goal.
    pub(in crate::machine) unsafe fn drop_choices(&mut self, level: usize) {
        self.guards.release(level);
        self.keep_choices(level);
    }

    /// Restores the newest choice point's state.
    #[inline(always)]
    pub(in crate::machine) unsafe fn backtrack(&mut self) {
        self.undo(self.newest_choice().trail);
        let choice = self.choices.at(self.choices.len() - 1);
        let mut heap = choice.heap;
        if heap < self.generations.old {
            raw::unlikely();
            heap = self.generations.backtrack_to(heap);
        }
        self.heap.cells_mut().shorten(heap);
        self.heap_boundary = heap;
        self.woken.shorten(0);
        (self.frame, self.continuation) = (choice.frame, choice.continuation);
        let (stack, start) = (&self.stack[..], choice.top - choice.saved);
        each_saved(choice.saved, |index| {
            *self.registers.at_mut(index) = raw::read_singly(stack.at(start + index))
        });
    }

    /// Backtracks, and moves the choice point on if it is for a chain of clauses.
    #[inline(always)]
    pub(in crate::machine) unsafe fn next_alternative(&mut self) -> Address {
        let (level, alternative) = (self.choices.len() - 1, self.newest_choice().alternative);
        self.backtrack();
        match *alternative.instruction() {
            Instruction::Retry { target } => {
                self.cut_level = level;
                self.choices.at_mut(level).alternative = alternative.next();
                alternative.offset(target)
            }
            Instruction::Trust { target } => {
                self.cut_level = level;
                self.keep_choices(level);
                alternative.offset(target)
            }
            Instruction::TrustElse { .. } => {
                self.keep_choices(level);
                alternative.next()
            }
            _ => alternative,
        }
    }

    #[inline(never)]
    pub(in crate::machine) unsafe fn redo(&mut self, at: Address) -> Address {
        let Some(redo) = at.as_redo() else { raw::misplaced() };
        // A loop driven by failure may never reach a call, so retries count as inferences.
        self.fuel -= 1;
        let result = if self.fuel >= 0 {
            (redo.run)(self)
        } else if self.newest_choice().is(redo) && self.pauses_before(None) {
            Ok(true)
        } else {
            self.check_limits().and_then(|()| (redo.run)(self))
        };
        match self.conclude(result, None) {
            Then::Go(address) => address,
            Then::Enter(predicate) => self.call(predicate),
        }
    }

    /// The cut instruction at `at`. Gives the address to go on from.
    #[inline(always)]
    pub(in crate::machine) unsafe fn cut<P: Path>(
        &mut self,
        path: P,
        at: Address,
        level: usize,
    ) -> Attempt<Address, P> {
        if level < self.choices.len() {
            if level < self.guards.level {
                path.bail_out()?;
                return Ok(self.cut_guards(at, level));
            }
            self.keep_choices(level);
        }
        Ok(at.next())
    }

    /// Runs the newest cleanup goal that the cut removes, and then the cut again.
    #[cold]
    unsafe fn cut_guards(&mut self, at: Address, level: usize) -> Address {
        match self.cut_to_cleanup(level) {
            Some(goal) => self.suspend_for(at, known::RUN_CLEANUP, goal),
            None => at.next(),
        }
    }

    /// The newest choice point, from `level` up, that holds a cleanup goal.
    pub(in crate::machine) fn newest_cleanup(&self, level: usize) -> Option<usize> {
        let mut guarded = self.guards.choices().take_while(|&index| index >= level);
        guarded.find(|&index| self.choices[index].is(&CLEANUP))
    }

    /// Cuts toward `level`, and stops early with the goal of the first cleanup that it removes.
    pub(in crate::machine) unsafe fn cut_to_cleanup(&mut self, level: usize) -> Option<Cell> {
        let cleanup = self.newest_cleanup(level);
        let goal = cleanup.map(|index| self.stack[self.choices[index].top - 1]);
        self.drop_choices(cleanup.unwrap_or(level).min(self.choices.len()));
        goal
    }

    /// Removes the choice point at `level` alone.
    pub(in crate::machine) unsafe fn soft_cut(&mut self, level: usize) {
        if level + 1 == self.choices.len() {
            self.drop_choices(level);
        } else if let Some(choice) = self.choices.get_mut(level) {
            choice.alternative = Address::of_redo(&DISCARDED);
        }
    }
}
