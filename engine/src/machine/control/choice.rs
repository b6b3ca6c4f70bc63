//! Choice points: making them, backtracking to them and cutting them.
//!
//! There is always one at the bottom, which ends the query. A choice point that owns something, a
//! generator or a cleanup goal, also has a guard, and a cut goes the slow way only past a guard.

use crate::compile::Instruction;
use crate::machine::builtin::Generator;
use crate::machine::instructions::dispatch::{Attempt, Gear, Thorough};
use crate::machine::raw::{self, Address, Growing, Unchecked};
use crate::machine::{CLEANUP, Machine};
use crate::term::{Cell, Result, known};

#[derive(Clone, Copy)]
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

/// Copying a few registers too many is quicker than counting them.
const ALWAYS_COPIED: usize = 4;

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
pub struct Redo {
    instruction: Instruction,
    run: fn(&mut Machine) -> Result<bool>,
}

impl Redo {
    /// `run` finds the saved cells in the registers, and the choice point still in place.
    pub const fn new(run: fn(&mut Machine) -> Result<bool>) -> Redo {
        Redo { instruction: Instruction::Redo, run }
    }
}

/// The alternative of a choice point that only marks a place.
pub(in crate::machine) fn discard(machine: &mut Machine) -> Result<bool> {
    machine.drop_choices(machine.choices.len() - 1);
    Ok(false)
}

static DISCARDED: Redo = Redo::new(discard);

#[derive(Default)]
pub(in crate::machine) struct Guards {
    /// A cut that leaves fewer choice points than this passes a guard.
    level: usize,
    /// Each guarded choice point's index, in order.
    stack: Vec<(usize, Option<Generator>)>,
}

impl Clone for Guards {
    fn clone(&self) -> Guards {
        Guards::default()
    }
}

impl Guards {
    /// Forgets the guards of the choice points from `level` up.
    pub fn release(&mut self, level: usize) {
        while self.stack.pop_if(|(index, _)| *index >= level).is_some() {}
        self.level = self.stack.last().map_or(0, |(index, _)| index + 1);
    }

    /// A generator's closure is of unknown size; this is more than most take.
    pub fn bytes(&self) -> usize {
        self.stack.len() * 192
    }

    pub fn newest_generator(&mut self) -> Option<&mut Option<Generator>> {
        self.stack.last_mut().map(|(_, generator)| generator)
    }
}

impl Machine {
    #[inline(always)]
    pub(in crate::machine) fn newest_choice(&self) -> &Choice {
        self.choices.at(self.choices.len() - 1)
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
    pub(in crate::machine) fn push_choice<G: Gear>(
        &mut self,
        gear: G,
        alternative: Address,
        continuation: Address,
        saved: usize,
    ) -> Attempt<(), G> {
        let start = self.stack_top();
        let top = start + saved;
        if self.choices.len() == self.choices.capacity() || top + ALWAYS_COPIED > self.stack.len() {
            gear.detour()?;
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
        self.choices.reserve(1);
        if stack > self.stack.len() {
            self.grow_stack(stack);
        }
    }

    /// Leaves a choice point that runs `redo` with these cells in the registers.
    #[inline]
    pub fn push_redo(&mut self, redo: &'static Redo, cells: &[Cell]) {
        self.load_registers(cells);
        self.push_redo_of_registers(redo, cells.len());
    }

    #[inline]
    pub(in crate::machine) fn push_redo_of_registers(&mut self, redo: &'static Redo, saved: usize) {
        let Ok(()) = self.push_choice(Thorough, Address::of_redo(redo), self.continuation, saved);
    }

    /// Guards the newest choice point.
    pub(in crate::machine) fn guard(&mut self, generator: Option<Generator>) {
        self.guards.stack.push((self.choices.len() - 1, generator));
        self.guards.level = self.choices.len();
    }

    /// Changes one of the cells that the newest choice point saved.
    #[inline]
    pub fn resave(&mut self, index: usize, cell: Cell) {
        let choice = self.newest_choice();
        let place = choice.top - choice.saved + index;
        self.stack[place] = cell;
    }

    /// Drops the newest choice point, which has no guard.
    #[inline(always)]
    pub fn pop_choice(&mut self) {
        self.keep_choices(self.choices.len() - 1);
    }

    #[inline(always)]
    pub(in crate::machine) fn keep_choices(&mut self, level: usize) {
        self.choices.shorten(level);
        self.heap_boundary = self.newest_choice().heap.max(self.generations.old);
    }

    /// Drops choice points and their guards, without running any cleanup goal.
    pub(in crate::machine) fn drop_choices(&mut self, level: usize) {
        self.guards.release(level);
        self.keep_choices(level);
    }

    /// Restores the newest choice point's state.
    #[inline(always)]
    pub(in crate::machine) fn backtrack(&mut self) {
        self.undo(self.newest_choice().trail);
        let choice = self.choices.at(self.choices.len() - 1);
        let mut heap = choice.heap;
        if heap < self.generations.old {
            raw::unlikely();
            heap = self.generations.backtrack_to(heap);
        }
        self.heap.cells.shorten(heap);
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
    pub(in crate::machine) fn next_alternative(&mut self) -> Address {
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
            Instruction::TrustElse => {
                self.keep_choices(level);
                alternative.next()
            }
            _ => alternative,
        }
    }

    #[inline(never)]
    pub(in crate::machine) fn redo(&mut self, at: Address) -> Address {
        let Some(redo) = at.as_redo() else { raw::misplaced() };
        // A loop driven by failure may never reach a call, so retries count as inferences.
        self.fuel -= 1;
        let checked = if self.fuel < 0 { self.check_limits() } else { Ok(()) };
        let result = checked.and_then(|()| (redo.run)(self));
        match self.conclude(result, None) {
            Ok(address) => address,
            Err(predicate) => self.call(predicate),
        }
    }

    /// The cut instruction at `at`. Gives the address to go on from.
    #[inline(always)]
    pub(in crate::machine) fn cut<G: Gear>(
        &mut self,
        gear: G,
        at: Address,
        level: usize,
    ) -> Attempt<Address, G> {
        if level < self.choices.len() {
            if level < self.guards.level {
                gear.detour()?;
                return Ok(self.cut_guards(at, level));
            }
            self.keep_choices(level);
        }
        Ok(at.next())
    }

    /// Runs the newest cleanup goal that the cut removes, and then the cut again.
    #[cold]
    fn cut_guards(&mut self, at: Address, level: usize) -> Address {
        match self.cut_to_cleanup(level) {
            Some(goal) => self.suspend_for(at, known::RUN_CLEANUP, goal),
            None => at.next(),
        }
    }

    /// The newest choice point, from `level` up, that holds a cleanup goal.
    pub(in crate::machine) fn newest_cleanup(&self, level: usize) -> Option<usize> {
        let guarded = self.guards.stack.iter().rev().map(|guard| guard.0);
        guarded
            .take_while(|&index| index >= level)
            .find(|&index| self.choices[index].alternative == Address::of_redo(&CLEANUP))
    }

    /// Cuts toward `level`, and stops early with the goal of the first cleanup that it removes.
    pub fn cut_to_cleanup(&mut self, level: usize) -> Option<Cell> {
        let cleanup = self.newest_cleanup(level);
        let goal = cleanup.map(|index| self.stack[self.choices[index].top - 1]);
        self.drop_choices(cleanup.unwrap_or(level).min(self.choices.len()));
        goal
    }

    /// Removes the choice point at `level` alone.
    pub fn soft_cut(&mut self, level: usize) {
        if level + 1 == self.choices.len() {
            self.drop_choices(level);
        } else if let Some(choice) = self.choices.get_mut(level) {
            choice.alternative = Address::of_redo(&DISCARDED);
        }
    }
}
