//! Builtins with several solutions.
//!
//! A choice point that owns something, a generator or a cleanup goal, also has a guard, and a cut
//! goes the slow way only past a guard.

use super::choice::Redo;
use crate::limits::memory::Footprint;
use crate::machine::Machine;
use crate::term::heap::grow;
use crate::term::{Cell, Result, Terms};

/// What one step of a generator found.
#[derive(Clone, Copy, PartialEq)]
pub enum Solution {
    /// A solution, and there may be more.
    More,
    Last,
    /// No solution this time: undo the bindings and ask again.
    Skip,
    Done,
}

impl Solution {
    /// The step for a candidate that `matched` or not, with or without `more` after it.
    pub fn of(matched: bool, more: bool) -> Solution {
        match (matched, more) {
            (true, true) => Solution::More,
            (true, false) => Solution::Last,
            (false, true) => Solution::Skip,
            (false, false) => Solution::Done,
        }
    }
}

type Generator = Box<dyn FnMut(&mut Machine, &[Cell]) -> Result<Solution> + Send>;

struct Guard {
    /// The index of its choice point.
    choice: usize,
    generator: Option<Generator>,
    /// What it holds, with all the guards below it.
    bytes: usize,
}

#[derive(Default)]
pub(in crate::machine) struct Guards {
    /// A cut that leaves fewer choice points than this passes a guard.
    pub level: usize,
    stack: Vec<Guard>,
}

impl Guards {
    /// Forgets the guards of the choice points from `level` up.
    pub fn release(&mut self, level: usize) {
        while self.stack.pop_if(|guard| guard.choice >= level).is_some() {}
        self.level = self.stack.last().map_or(0, |guard| guard.choice + 1);
    }

    pub fn bytes(&self) -> usize {
        self.stack.last().map_or(0, |guard| guard.bytes)
    }

    /// The guarded choice points, newest first.
    pub fn choices(&self) -> impl Iterator<Item = usize> {
        self.stack.iter().rev().map(|guard| guard.choice)
    }

    pub fn push(&mut self, choice: usize, generator: Option<Generator>, bytes: usize) {
        let bytes = self.bytes() + size_of::<Guard>() + bytes;
        grow(&mut self.stack, 1);
        self.stack.push(Guard { choice, generator, bytes });
        self.level = choice + 1;
    }

    pub fn shrink(&mut self) {
        self.stack.shrink_to(2 * self.stack.len() + 64);
    }
}

static GENERATE: Redo = Redo::new(Machine::generate);
static EACH: Redo = Redo::new(Machine::next_candidate);

impl Machine {
    /// Ends a called builtin with as many solutions as `next` makes. It gets `arguments` anew each
    /// time, because the collector may move them. Being `Copy`, it can own nothing: what it needs
    /// from one solution to the next is in `held`, which is charged to the engine.
    pub fn solutions<H: Footprint>(
        &mut self,
        arguments: &[Cell],
        mut held: H,
        mut next: impl FnMut(&mut Machine, &[Cell], &mut H) -> Result<Solution> + Copy + Send + 'static,
    ) -> Result<bool> {
        let bytes = held.bytes();
        let generator = move |m: &mut Machine, arguments: &[Cell]| next(m, arguments, &mut held);
        // The allocator has its own word or two for each box.
        let bytes = bytes + size_of_val(&generator) + 16;
        self.start_generator(arguments, Box::new(generator), bytes)
    }

    fn start_generator(
        &mut self,
        arguments: &[Cell],
        generator: Generator,
        bytes: usize,
    ) -> Result<bool> {
        self.reserve_cells(bytes / size_of::<Cell>())?;
        // SAFETY: the arguments are cells, and the newest choice point is then the generator's.
        unsafe {
            self.push_redo(&GENERATE, arguments);
            self.guards.push(self.choices.len() - 1, Some(generator), bytes);
            self.generate()
        }
    }

    unsafe fn generate(&mut self) -> Result<bool> {
        let (level, guard) = (self.choices.len() - 1, self.guards.stack.len() - 1);
        let Some(mut generator) = self.guards.stack[guard].generator.take() else {
            return Ok(false);
        };
        let solution = self.with_arguments(self.newest_choice().saved, &mut generator)?;
        match solution {
            Solution::More | Solution::Skip => self.guards.stack[guard].generator = Some(generator),
            // Choice points that the last step has left stay, and this one is passed over.
            _ => self.soft_cut(level),
        }
        Ok(matches!(solution, Solution::More | Solution::Last))
    }

    /// Ends a called builtin by unifying `term` with each of `candidates` in turn.
    pub fn each(&mut self, term: Cell, candidates: &[Cell]) -> Result<bool> {
        let list = self.heap.list(candidates.iter().copied());
        // SAFETY: both are cells, and the newest choice point is then the one that holds them.
        unsafe {
            self.push_redo(&EACH, &[term, list]);
            self.next_candidate()
        }
    }

    unsafe fn next_candidate(&mut self) -> Result<bool> {
        let first = self.heap.as_cons(self.registers[1]);
        match first {
            Some((_, rest)) if rest != Cell::NIL => self.resave(1, rest),
            _ => self.pop_choice(),
        }
        Ok(first.is_some_and(|(candidate, _)| self.unify(self.registers[0], candidate)))
    }
}
