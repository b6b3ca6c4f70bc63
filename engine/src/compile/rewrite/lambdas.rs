//! Each lambda that a clause gives to a library's meta-predicate becomes a predicate of its own, so
//! that its body is compiled too.
//!
//! Calling a lambda copies it. The new predicate copies only the variables that the lambda shares
//! with the rest of its clause, which comes to the same.

use crate::compile::goals::is_control;
use crate::machine::{Clause, Machine, Placement, State};
use crate::program::{Kind, Origin};
use crate::term::{Atom, Cell, Functor, Map, Set, Stored, Terms, known, walk};

const LAMBDA: Functor = Functor::new(known::SHIFT_RIGHT, 2);
const MAX_GOALS: usize = 1000;

/// The predicate made for each module's lambdas, so that compiling again makes no more.
#[derive(Clone, Default)]
struct Lifted(Map<(Atom, Stored), Atom>);

impl State for Lifted {}

pub fn occur_in(block: &[Cell]) -> bool {
    block.contains(&LAMBDA.header())
}

impl Machine {
    /// Changes the body in place.
    pub(super) fn lift_lambdas(&mut self, module: Atom, head: &[Cell], body: Cell) {
        if self.library_definition(module, Functor::new(known::SHIFT_RIGHT, 3)).is_none() {
            return;
        }
        let clause = self.heap.list_with_tail(head.iter().copied(), body);
        let mut goals = vec![body];
        for _ in 0..MAX_GOALS {
            let Some(goal) = goals.pop() else { break };
            let Some((functor, arguments)) = self.heap.callable(goal) else { continue };
            if is_control(functor) {
                goals.extend_from_slice(arguments);
                continue;
            }
            let declared = self.library_definition(module, functor);
            let Some(modes) = declared.and_then(|id| self.program[id].modes.clone()) else {
                continue;
            };
            for (place, &mode) in self.heap.argument_range(goal).zip(modes.0.arguments(modes.0[0]))
            {
                match mode.as_int() {
                    Some(0) => goals.push(self.heap[place]),
                    Some(extra) => self.lift(module, clause, place, extra as usize),
                    None => {}
                }
            }
        }
    }

    /// Replaces the argument at `place`, if it is a lambda with `extra` parameters.
    fn lift(&mut self, module: Atom, clause: Cell, place: usize, extra: usize) {
        let lambda = self.heap[place];
        let Some([parameters, body]) = self.heap.matching(lambda, known::SHIFT_RIGHT) else {
            return;
        };
        // A variable goal might be a cut by the time that the lambda is called.
        if self.heap.skip_list(parameters) != (extra, Cell::NIL)
            || self.body(body).ok() != Some(body)
        {
            return;
        }
        self.heap[place] = Cell::NIL;
        let outside: Set<Cell> = walk::variables(&self.heap, clause).into_iter().collect();
        let mut shared = walk::variables(&self.heap, lambda);
        shared.retain(|variable| outside.contains(variable));
        let shared = self.heap.compound(known::MINUS, &shared);
        let both = self.heap.cons(shared, lambda);
        let key = (module, Stored::new(&mut self.heap, both));
        let name = self.state::<Lifted>().0.get(&key).copied().or_else(|| {
            let name = self.define_lifted(module, shared, parameters, body)?;
            self.state::<Lifted>().0.insert(key, name);
            Some(name)
        });
        self.heap[place] = name.map_or(lambda, |name| self.heap.compound(name, &[shared]));
    }

    /// `Name(Given, Arguments...) :- copy_term_nat(Given, Shared), Arguments = Parameters, Body.`
    fn define_lifted(
        &mut self,
        module: Atom,
        shared: Cell,
        parameters: Cell,
        mut body: Cell,
    ) -> Option<Atom> {
        if self.room_for_clauses() == 0 {
            return None;
        }
        let number = self.state::<Lifted>().0.len();
        let name = self.atoms.intern_pinned(&format!("$lambda{number}"));
        let mut arguments = [vec![shared], self.heap.list_parts(parameters).0].concat();
        if shared.is_compound() {
            for (index, argument) in arguments.iter_mut().enumerate().rev() {
                let pattern = std::mem::replace(argument, self.heap.variable());
                let action =
                    if index == 0 { self.atoms.intern("copy_term_nat") } else { known::EQUALS };
                let step = self.heap.compound(action, &[*argument, pattern]);
                let step = self.heap.compound(known::COLON, &[known::SYSTEM.into(), step]);
                body = self.heap.compound(known::COMMA, &[step, body]);
            }
        }
        let head = self.heap.compound(name, &arguments);
        let clause = Clause { body, ..self.clause(module, head).ok()? };
        let id = self.predicate(module, clause.functor);
        self.add_clause(id, &clause, Kind::Static, Placement::Back, Origin::default())
            .ok()
            .map(|()| name)
    }
}
