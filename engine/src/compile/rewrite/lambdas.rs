//! Each lambda that a clause gives to a library's meta-predicate becomes a predicate of its own, so
//! that its body is compiled too.
//!
//! Calling a lambda copies it. The new predicate copies only the variables that the lambda shares
//! with the rest of its clause, which comes to the same.

use super::Context;
use crate::compile::goals::is_control;
use crate::term::{Atom, Cell, Functor, Heap, Map, Terms, known, walk};

pub const LAMBDA: Functor = Functor::new(known::SHIFT_RIGHT, 2);
/// These bound the work and the recursion.
const MAX_NODES: usize = 12_000;
const MAX_DEPTH: usize = 100;

pub fn lift(context: &mut dyn Context, module: Atom, head: &[Cell], body: Cell) -> Cell {
    let clause = context.heap().list_with_tail(head.iter().copied(), body);
    match occurrences(context.heap(), clause) {
        Some(in_clause) if context.is_bundled(module, Functor::new(known::SHIFT_RIGHT, 3)) => {
            Lifter { context, module, in_clause }.goal(body, 0)
        }
        _ => body,
    }
}

/// How often each variable occurs in a term. `None` if the term is too large to compile.
fn occurrences(heap: &Heap, term: Cell) -> Option<Map<Cell, usize>> {
    let (mut counts, mut waiting) = (Map::default(), vec![term]);
    for _ in 0..MAX_NODES {
        let Some(term) = waiting.pop().map(|term| heap.resolve(term)) else { return Some(counts) };
        if term.is_var() {
            *counts.entry(term).or_default() += 1;
        }
        waiting.extend(heap.arguments(term).iter().take(MAX_NODES));
    }
    None
}

/// Whether every goal in it is known. A variable goal might be a cut by the time that it is called.
fn is_body(heap: &Heap, body: Cell) -> bool {
    let mut waiting = vec![body];
    while let Some(goal) = waiting.pop() {
        let Some((functor, parts)) = heap.callable(goal) else { return false };
        waiting.extend_from_slice(if is_control(functor) { parts } else { &[] });
    }
    true
}

struct Lifter<'a> {
    context: &'a mut dyn Context,
    module: Atom,
    in_clause: Map<Cell, usize>,
}

impl Lifter<'_> {
    fn goal(&mut self, goal: Cell, depth: usize) -> Cell {
        let found = self.context.heap().callable(goal).filter(|_| depth < MAX_DEPTH);
        let Some((functor, mut arguments)) = found.map(|(f, parts)| (f, parts.to_vec())) else {
            return goal;
        };
        let extras: Vec<Option<i64>> = if is_control(functor) {
            vec![Some(0); 2]
        } else if let Some(modes) = self.context.modes(self.module, functor) {
            modes.words().arguments(modes.words()[0]).iter().map(|mode| mode.as_int()).collect()
        } else {
            return goal;
        };
        for (argument, extra) in arguments.iter_mut().zip(extras) {
            *argument = match extra {
                Some(0) => self.goal(*argument, depth + 1),
                Some(extra) => self.closure(*argument, extra as usize).unwrap_or(*argument),
                None => *argument,
            };
        }
        self.context.heap().compound(functor.name(), &arguments)
    }

    /// For a lambda with `extra` parameters, defines `Name(Given, Arguments...) :-
    /// copy_term_nat(Given, Shared), Arguments = Parameters, Body` and gives `Name(Shared)`.
    fn closure(&mut self, lambda: Cell, extra: usize) -> Option<Cell> {
        let heap = self.context.heap();
        let [parameters, mut body] = heap.matching(lambda, known::SHIFT_RIGHT)?;
        if heap.skip_list(parameters) != (extra, Cell::NIL) || !is_body(heap, body) {
            return None;
        }
        let (inside, mut shared) = (occurrences(heap, lambda)?, walk::variables(heap, lambda));
        shared.retain(|variable| self.in_clause[variable] > inside[variable]);
        let shared = heap.compound(known::MINUS, &shared);
        let mut arguments = [vec![shared], heap.list_parts(parameters).0].concat();
        if shared.is_compound() {
            for (index, argument) in arguments.iter_mut().enumerate().rev() {
                let pattern = std::mem::replace(argument, heap.variable());
                let action = if index == 0 { known::COPY_TERM_NAT } else { known::EQUALS };
                let step = heap.compound(action, &[*argument, pattern]);
                let step = heap.compound(known::COLON, &[known::SYSTEM.into(), step]);
                body = heap.compound(known::COMMA, &[step, body]);
            }
        }
        let name = self.context.define(self.module, &arguments, body)?;
        Some(self.context.heap().compound(name, &[shared]))
    }
}
