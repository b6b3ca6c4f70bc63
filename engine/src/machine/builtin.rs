//! What a builtin is, and what the machine offers it: several solutions, and state of its own.

use std::any::{Any, TypeId};
use std::sync::Arc;

use super::raw::{self, Address, Unchecked};
use super::{Machine, Redo};
use crate::compile::Slot;
use crate::compile::instruction::{INLINE_ARGUMENTS, each_counted};
use crate::limits::watch;
use crate::program::Kind;
use crate::term::{AtomMarks, Cell, Functor, Heap, Result, known};

/// Takes resolved arguments, and gives true to succeed.
pub type Function = fn(&mut Machine, &[Cell]) -> Result<bool>;

/// A predicate that a host registered.
pub type Foreign = Arc<dyn Fn(&mut Machine, &[Cell]) -> Result<bool> + Send + Sync>;

/// A row of the builtin table.
#[derive(Clone, Copy)]
pub struct Builtin {
    pub name: &'static str,
    /// One for each argument, between commas.
    pub modes: &'static str,
    pub help: &'static str,
    pub(super) function: Function,
    pub(super) inline: bool,
}

impl Builtin {
    /// A deterministic builtin, which compiled code runs in place without saving its registers.
    pub const fn inline(
        name: &'static str,
        modes: &'static str,
        help: &'static str,
        function: Function,
    ) -> Builtin {
        Builtin { name, modes, help, function, inline: true }
    }

    /// A builtin that may leave choice points, read [`Machine::context`] or [`Machine::jump`].
    pub const fn called(
        name: &'static str,
        modes: &'static str,
        help: &'static str,
        function: Function,
    ) -> Builtin {
        Builtin { name, modes, help, function, inline: false }
    }

    pub fn arity(&self) -> usize {
        if self.modes.is_empty() { 0 } else { self.modes.split(',').count() }
    }
}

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

pub(super) type Generator = Box<dyn FnMut(&mut Machine, &[Cell]) -> Result<Solution> + Send>;

static GENERATE: Redo = Redo::new(Machine::generate);

/// What a group of builtins keeps for each engine.
pub trait State: Any + Send {
    /// Reports the atoms that it holds and has not pinned.
    fn mark_atoms(&self, _marks: &mut AtomMarks) {}

    /// Gives up the hidden predicates in `user` that it no longer needs.
    fn abandoned(&mut self) -> Vec<Functor> {
        Vec::new()
    }

    /// Its share of the memory limit. This is asked often.
    fn bytes(&self) -> usize {
        0
    }

    /// Called when an exception or an abort removes the choice points from `level` up.
    fn unwind(&mut self, _level: usize) {}

    /// Called when a query is over, however it ended.
    fn end_query(&mut self) {}
}

type Duplicate = fn(&dyn Any) -> Option<Box<dyn State>>;

#[derive(Default)]
pub(super) struct States(Vec<(TypeId, Box<dyn State>, Duplicate)>);

impl States {
    pub fn iter(&self) -> impl Iterator<Item = &dyn State> {
        self.0.iter().map(|(_, state, _)| &**state)
    }

    pub fn abandoned(&mut self) -> Vec<Functor> {
        self.0.iter_mut().flat_map(|(_, state, _)| state.abandoned()).collect()
    }

    pub fn unwind(&mut self, level: usize) {
        self.0.iter_mut().for_each(|(_, state, _)| state.unwind(level));
    }

    pub fn end_query(&mut self) {
        self.0.iter_mut().for_each(|(_, state, _)| state.end_query());
    }
}

impl Clone for States {
    fn clone(&self) -> States {
        let copy = |(id, state, duplicate): &(TypeId, Box<dyn State>, Duplicate)| {
            Some((*id, duplicate(&**state)?, *duplicate))
        };
        States(self.0.iter().filter_map(copy).collect())
    }
}

impl Machine {
    pub(super) fn install_builtins(&mut self) {
        for (row, builtin) in (0..).zip(self.builtins) {
            let functor = Functor::new(self.atoms.intern_pinned(builtin.name), builtin.arity());
            let id = self.predicate(known::SYSTEM, functor);
            debug_assert!(
                self.program[id].kind == Kind::Undefined,
                "{} has two rows",
                builtin.name
            );
            self.program[id].kind = Kind::Builtin(row);
        }
    }

    pub fn builtins(&self) -> &'static [Builtin] {
        self.builtins
    }

    /// This engine's value of `T`, made on first use.
    pub fn state<T: State + Default + Clone>(&mut self) -> &mut T {
        self.state_and_heap().0
    }

    pub fn state_and_heap<T: State + Default + Clone>(&mut self) -> (&mut T, &mut Heap) {
        let states = &mut self.states.0;
        let index =
            states.iter().position(|(id, ..)| *id == TypeId::of::<T>()).unwrap_or_else(|| {
                let duplicate: Duplicate =
                    |state| Some(Box::new(state.downcast_ref::<T>()?.clone()));
                states.push((TypeId::of::<T>(), Box::new(T::default()), duplicate));
                states.len() - 1
            });
        let state: &mut dyn Any = &mut *states[index].1;
        (state.downcast_mut().expect("a state is stored under its own type"), &mut self.heap)
    }

    #[inline(always)]
    pub(super) fn run_inline(
        &mut self,
        at: Address,
        row: u16,
        count: u8,
        slots: &[Slot; INLINE_ARGUMENTS],
    ) -> Address {
        let mut arguments = [Cell::NIL; INLINE_ARGUMENTS];
        each_counted(count, slots, |index, &slot| arguments[index] = self.value(slot));
        let builtin = &self.builtins[row as usize];
        let result = (builtin.function)(self, arguments.below(count.into()));
        self.after_builtin();
        match watch::confirm().and(result) {
            Ok(true) => at.next(),
            Ok(false) => raw::backtrack(),
            Err(fault) => {
                let functor = Functor::new(self.atoms.intern(builtin.name), count.into());
                self.throw_at(at, fault, functor)
            }
        }
    }

    /// Gives `function` a copy of the first `count` registers, resolved.
    #[inline(always)]
    pub(super) fn with_arguments<T>(
        &mut self,
        count: usize,
        function: impl FnOnce(&mut Machine, &[Cell]) -> T,
    ) -> T {
        let mut few = [Cell::NIL; 8];
        let mut many = Vec::new();
        let arguments = few.get_mut(..count).unwrap_or_else(|| {
            many.resize(count, Cell::NIL);
            &mut many
        });
        for (index, argument) in arguments.iter_mut().enumerate() {
            *argument = self.follow_bindings(self.registers[index]);
        }
        function(self, arguments)
    }

    /// Ends a called builtin with as many solutions as `generator` makes. It gets `arguments` anew
    /// each time, because the collector may move them; it must keep no cell of its own.
    pub fn solutions(
        &mut self,
        arguments: &[Cell],
        generator: impl FnMut(&mut Machine, &[Cell]) -> Result<Solution> + Send + 'static,
    ) -> Result<bool> {
        self.push_redo(&GENERATE, arguments);
        self.guard(Some(Box::new(generator)));
        self.generate()
    }

    fn generate(&mut self) -> Result<bool> {
        let Some(mut generator) = self.guards.newest_generator().and_then(Option::take) else {
            return Ok(false);
        };
        let solution = self.with_arguments(self.newest_choice().saved, &mut generator)?;
        match (solution, self.guards.newest_generator()) {
            (Solution::More | Solution::Skip, Some(place)) => *place = Some(generator),
            _ => self.drop_choices(self.choices.len() - 1),
        }
        Ok(matches!(solution, Solution::More | Solution::Last))
    }

    /// Ends a called builtin by unifying `term` with each of `candidates` in turn.
    pub fn each(&mut self, term: Cell, candidates: &[Cell]) -> Result<bool> {
        let list = self.heap.list(candidates.iter().copied());
        self.push_redo(&EACH, &[term, list]);
        self.next_candidate()
    }

    fn next_candidate(&mut self) -> Result<bool> {
        use crate::term::Terms;
        let first = self.heap.as_cons(self.register(1));
        match first {
            Some((_, rest)) if rest != Cell::NIL => self.resave(1, rest),
            _ => self.pop_choice(),
        }
        Ok(first.is_some_and(|(candidate, _)| self.unify(self.register(0), candidate)))
    }
}

static EACH: Redo = Redo::new(Machine::next_candidate);
