//! Each lambda that a clause gives to a library's meta-predicate becomes a predicate of its own, so
//! that its body is compiled too. So does a conjunction, or the like, whose solutions are collected.
//!
//! Calling a lambda copies it. The new predicate copies only the variables that the lambda shares
//! with the rest of its clause, which comes to the same.

use super::Context;
use crate::compile::goals::is_control;
use crate::compile::instruction::MAX_ARGUMENTS;
use crate::term::{Atom, Cell, Functor, Heap, Map, Terms, Word, known, walk};

const LAMBDA: Functor = Functor::new(known::SHIFT_RIGHT, 2);
/// These call their second argument, and look at nothing in it but its free variables.
const COLLECTORS: [Functor; 4] = [
    Functor::new(known::AGGREGATE_ALL, 3),
    Functor::new(known::FINDALL, 4),
    Functor::new(known::BAGOF, 3),
    Functor::new(known::SETOF, 3),
];
/// These bound the work and the recursion.
const MAX_NODES: usize = 12_000;
const MAX_DEPTH: usize = 100;

pub fn may_occur_in(block: &[Word]) -> bool {
    COLLECTORS.iter().chain([&LAMBDA]).any(|functor| block.contains(&functor.header()))
}

pub fn lift(context: &mut dyn Context, module: Atom, head: &[Cell], body: Cell) -> Cell {
    let clause = context.heap().list_with_tail(head.iter().copied(), body);
    let Some(in_clause) = occurrences(context.heap(), clause) else { return body };
    Lifter { context, module, in_clause }.goal(body, 0)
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
        } else if !self.may_gain(goal) {
            return goal;
        } else if let Some(modes) = self.context.modes(self.module, functor) {
            if COLLECTORS.contains(&functor) {
                arguments[1] = self.generator(functor, arguments[1], depth).unwrap_or(arguments[1]);
            }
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

    /// Looking a goal up may load a library, which is not done for nothing.
    fn may_gain(&mut self, goal: Cell) -> bool {
        let heap = &*self.context.heap();
        let is_wanted = |functor| functor == LAMBDA || COLLECTORS.contains(&functor);
        walk::contains(heap, goal, |term| heap.functor(term).is_some_and(is_wanted))
    }

    /// Defines `Name(Variables...) :- Goal` and gives its head. Where the collector groups solutions by
    /// free variables they are all there, and else only those that occur outside the goal.
    fn generator(&mut self, collector: Functor, goal: Cell, depth: usize) -> Option<Cell> {
        let (heap, groups) = (self.context.heap(), COLLECTORS[2..].contains(&collector));
        if let Some([bound, inner]) = heap.matching(goal, known::CARET) {
            let inner = (groups && depth < MAX_DEPTH)
                .then(|| self.generator(collector, inner, depth + 1))??;
            return Some(self.context.heap().compound(known::CARET, &[bound, inner]));
        }
        let hides = |term| heap.functor(term) == Some(Functor::new(known::CARET, 2));
        if !heap.functor(goal).is_some_and(is_control)
            || !is_body(heap, goal)
            || groups && walk::contains(heap, goal, hides)
        {
            return None;
        }
        let (inside, mut shared) = (occurrences(heap, goal)?, walk::variables(heap, goal));
        shared.retain(|variable| groups || self.in_clause[variable] > inside[variable]);
        let name = (shared.len() <= MAX_ARGUMENTS)
            .then(|| self.context.define(self.module, &shared, goal))??;
        Some(self.context.heap().compound(name, &shared))
    }

    /// For a lambda with `extra` parameters, defines `Name(Given, Arguments...) :-
    /// copy_term_nat(Given, Shared), Arguments = Parameters, Body` and gives `Name(Shared)`.
    fn closure(&mut self, lambda: Cell, extra: usize) -> Option<Cell> {
        let [parameters, mut body] = self.context.heap().matching(lambda, known::SHIFT_RIGHT)?;
        if !self.context.is_bundled(self.module, Functor::new(known::SHIFT_RIGHT, 3)) {
            return None;
        }
        let heap = self.context.heap();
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
