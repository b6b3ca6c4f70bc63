//! Calling a goal that is a term.

use super::call::Next;
use crate::compile::PredicateId;
use crate::compile::goals::is_control;
use crate::compile::instruction::MAX_ARGUMENTS;
use crate::machine::{Machine, raw};
use crate::term::{Atom, Cell, Fault, Functor, Result, Terms, known, walk};

impl Machine {
    /// A term as a body: every goal is callable, and a variable goal is wrapped in `call/1`.
    pub fn body(&mut self, term: Cell) -> Result<Cell> {
        let term = self.heap.resolve(term);
        let mut waiting = Vec::new();
        let (mut next, mut has_variable) = (Some(term), false);
        let mut revisits = walk::Revisits::new(self.heap.len());
        while let Some(goal) =
            next.take().or_else(|| waiting.pop()).map(|goal| self.heap.resolve(goal))
        {
            match self.heap.callable(goal) {
                Some((functor, parts)) if is_control(functor) && !revisits.repeats(goal) => {
                    next = Some(parts[0]);
                    waiting.push(parts[1]);
                }
                Some(_) => {}
                None if goal.is_var() => has_variable = true,
                None => return Err(Fault::type_error("callable", term)),
            }
        }
        if has_variable { self.wrap_variable_goals(term) } else { Ok(term) }
    }

    #[cold]
    fn wrap_variable_goals(&mut self, term: Cell) -> Result<Cell> {
        let (root, hole) = self.heap.hole();
        let mut waiting = vec![(term, hole)];
        while let Some((goal, hole)) = waiting.pop() {
            // Shared parts are unfolded, and a cycle would be for ever.
            self.reserve(size_of_val(&waiting[..]))?;
            self.poll()?;
            let wrapped = match self.heap.callable(goal) {
                Some((functor, &[left, right])) if is_control(functor) => {
                    let (control, holes) = self.heap.open(functor);
                    waiting.extend([left, right].into_iter().zip(holes));
                    control
                }
                Some(_) => goal,
                None => self.heap.compound(known::CALL, &[goal]),
            };
            self.heap.fill(hole, wrapped);
        }
        Ok(self.heap.resolve(root))
    }

    /// The innermost module of `Module:Term`, or else `module`, and the resolved term.
    #[inline]
    pub fn strip_module(&self, mut module: Atom, term: Cell) -> (Atom, Cell) {
        let mut term = self.follow_bindings(term);
        // The count only ends a cyclic chain.
        for _ in 0..self.heap.len() {
            match self
                .heap
                .matching(term, known::COLON)
                .map(|[name, inner]| (name.as_atom(), inner))
            {
                Some((Some(name), inner)) => (module, term) = (name, inner),
                _ => break,
            }
        }
        (module, term)
    }

    /// Ends a called builtin by going on as `call(Goal)` in [`Machine::context`].
    pub fn jump(&mut self, goal: Cell) -> Result<bool> {
        self.jump_with(self.context, goal, &[])
    }

    /// Ends a called builtin by going on as `call(Module:Closure, Extra...)`.
    #[inline]
    pub fn jump_with(&mut self, module: Atom, closure: Cell, extra: &[Cell]) -> Result<bool> {
        let (module, closure) = self.strip_module(module, closure);
        let Some((own, arguments)) = self.heap.callable(closure) else {
            return Err(Fault::expected("callable", closure));
        };
        if own == known::QUALIFIED {
            return Err(Fault::expected("module", self.heap.resolve(arguments[0])));
        }
        if arguments.len() + extra.len() > MAX_ARGUMENTS {
            return Err(Fault::representation("max_arity"));
        }
        let functor = Functor::new(own.name(), arguments.len() + extra.len());
        for (register, argument) in self.registers.iter_mut().zip(arguments.iter().chain(extra)) {
            *register = raw::read_singly(argument);
        }
        if is_control(functor) || functor == known::QUALIFIED {
            let goal = self.heap.compound(functor.name(), &self.registers[..2]);
            let body = self.body(goal)?;
            return self.jump_to_system(
                known::CONTROL,
                &[body, module.into(), Cell::count(self.choices.len())],
            );
        }
        self.next = Next::Call(self.program.predicate(module, functor));
        Ok(true)
    }

    /// Ends a called builtin by going on as `system:Name(Arguments...)`.
    pub fn jump_to_system(&mut self, name: Atom, arguments: &[Cell]) -> Result<bool> {
        self.next = Next::Call(self.load_system_call(name, arguments));
        Ok(true)
    }

    /// As [`Machine::jump_to_system`], by a name as the libraries write it.
    pub fn jump_to_library(&mut self, name: &str, arguments: &[Cell]) -> Result<bool> {
        let name = self.atoms.own(name);
        self.jump_to_system(name, arguments)
    }

    pub(in crate::machine) fn load_system_call(
        &mut self,
        name: Atom,
        arguments: &[Cell],
    ) -> PredicateId {
        self.registers[..arguments.len()].copy_from_slice(arguments);
        self.program.predicate(known::SYSTEM, Functor::new(name, arguments.len()))
    }
}
