//! What a builtin is, how it is run, and the state that it may keep.

use std::any::{Any, TypeId};
use std::sync::Arc;

use super::control::call::Next;
use super::raw::{self, Address, Unchecked};
use super::{Machine, Runtime};
use crate::compile::instruction::{INLINE_ARGUMENTS, each_counted};
use crate::compile::{PredicateId, Slot};
use crate::limits::checkpoint;
use crate::program::Kind;
use crate::term::{AtomMarks, Cell, Functor, Heap, Result, known};

/// Takes resolved arguments, and gives true to succeed.
pub type BuiltinFunction = fn(&mut Machine, &[Cell]) -> Result<bool>;

/// A predicate that a host registered.
pub type Foreign = Arc<dyn Fn(&mut Machine, &[Cell]) -> Result<bool> + Send + Sync>;

/// A row of the builtin table.
#[derive(Clone, Copy)]
pub struct Builtin {
    pub name: &'static str,
    /// One for each argument, between commas.
    pub modes: &'static str,
    pub help: &'static str,
    pub(super) function: BuiltinFunction,
    pub(super) inline: bool,
}

impl Builtin {
    /// A deterministic builtin, which compiled code runs in place without saving its registers.
    pub const fn inline(
        name: &'static str,
        modes: &'static str,
        help: &'static str,
        function: BuiltinFunction,
    ) -> Builtin {
        Builtin { name, modes, help, function, inline: true }
    }

    /// A builtin that may leave choice points, read [`Machine::context`] or [`Machine::jump`].
    pub const fn called(
        name: &'static str,
        modes: &'static str,
        help: &'static str,
        function: BuiltinFunction,
    ) -> Builtin {
        Builtin { name, modes, help, function, inline: false }
    }

    #[cfg(test)]
    pub fn is_inline(&self) -> bool {
        self.inline
    }

    pub fn arity(&self) -> usize {
        if self.modes.is_empty() { 0 } else { self.modes.split(',').count() }
    }
}

/// What a group of builtins keeps for each engine.
pub trait State: Any + Send + Sync {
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

    /// Called when changes to the clauses have been undone, with whether all were to incremental predicates.
    fn rolled_back(&mut self, _were_incremental: bool) {}

    /// Called when a query is over, however it ended.
    fn end_query(&mut self) {}
}

type Duplicate = fn(&dyn Any) -> Option<Box<dyn State>>;

/// The Rust code that a machine has been given, and what that code keeps.
pub(super) struct Extensions {
    pub runtime: &'static Runtime,
    pub foreign: Vec<Foreign>,
    states: Vec<(TypeId, Box<dyn State>, Duplicate)>,
}

impl Extensions {
    pub fn new(runtime: &'static Runtime) -> Extensions {
        Extensions { runtime, foreign: Vec::new(), states: Vec::new() }
    }

    /// The state that was used last is the likeliest to be used next.
    #[inline(never)]
    fn put_first<T: State + Default + Clone>(&mut self) {
        let known = self.states.iter().position(|(id, ..)| *id == TypeId::of::<T>());
        let index = known.unwrap_or_else(|| {
            let duplicate: Duplicate = |state| Some(Box::new(state.downcast_ref::<T>()?.clone()));
            self.states.push((TypeId::of::<T>(), Box::new(T::default()), duplicate));
            self.states.len() - 1
        });
        self.states.swap(0, index);
    }

    pub fn iter(&self) -> impl Iterator<Item = &dyn State> {
        self.states.iter().map(|(_, state, _)| &**state)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Box<dyn State>> {
        self.states.iter_mut().map(|(_, state, _)| state)
    }
}

impl Clone for Extensions {
    fn clone(&self) -> Extensions {
        let copy = |(id, state, duplicate): &(TypeId, Box<dyn State>, Duplicate)| {
            Some((*id, duplicate(&**state)?, *duplicate))
        };
        let states = self.states.iter().filter_map(copy).collect();
        Extensions { runtime: self.runtime, foreign: self.foreign.clone(), states }
    }
}

impl Machine {
    pub(super) fn install_builtins(&mut self) {
        for (row, builtin) in (0..).zip(self.builtins()) {
            let name = self.atoms.own(builtin.name);
            let functor = Functor::new(self.atoms.pin(name), builtin.arity());
            let id = self.program.predicate(known::SYSTEM, functor);
            debug_assert!(
                self.program[id].kind == Kind::Undefined,
                "{} has two rows",
                builtin.name
            );
            self.program.install(id, row);
        }
    }

    pub fn builtins(&self) -> &'static [Builtin] {
        &self.extensions.runtime.builtins
    }

    /// Gives an undefined predicate a host's closure, or replaces the one that it has.
    pub fn set_foreign(&mut self, id: PredicateId, closure: Foreign) {
        let closures = &mut self.extensions.foreign;
        if let Kind::Foreign(number) = self.program[id].kind {
            return closures[number as usize] = closure;
        }
        self.program.set_kind(id, Kind::Foreign(closures.len() as u32));
        closures.push(closure);
    }

    /// This engine's value of `T`, made on first use.
    #[inline]
    pub fn state<T: State + Default + Clone>(&mut self) -> &mut T {
        self.state_and_heap().0
    }

    #[inline]
    pub fn state_and_heap<T: State + Default + Clone>(&mut self) -> (&mut T, &mut Heap) {
        if self.extensions.states.first().is_none_or(|first| first.0 != TypeId::of::<T>()) {
            self.extensions.put_first::<T>();
        }
        let state: *mut dyn State = &mut *self.extensions.states[0].1;
        // SAFETY: a state is stored beside the id of its own type.
        (unsafe { &mut *state.cast::<T>() }, &mut self.heap)
    }

    #[inline(always)]
    pub(super) unsafe fn run_inline(
        &mut self,
        at: Address,
        row: u16,
        count: u8,
        slots: &[Slot; INLINE_ARGUMENTS],
    ) -> Address {
        let mut arguments = [Cell::NIL; INLINE_ARGUMENTS];
        each_counted(count, slots, |index, &slot| arguments[index] = self.value(slot));
        let builtin = &self.builtins()[row as usize];
        let level = self.choices.len();
        let result = (builtin.function)(self, arguments.below(count.into()));
        assert!(
            self.choices.len() <= level && matches!(self.next, Next::Proceed),
            "an inline builtin has left a choice point or made a jump"
        );
        self.after_builtin();
        let fault = match checkpoint::confirm() {
            Err(stop) => stop,
            Ok(()) => match result {
                Ok(true) => return at.next(),
                Ok(false) => return raw::backtrack(),
                Err(fault) => fault,
            },
        };
        let functor = Functor::new(self.atoms.own(builtin.name), count.into());
        self.throw_at(at, fault, functor)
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
}
