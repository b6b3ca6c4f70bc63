//! Before a static clause is compiled, each comparison of `library(clpfd)` in it gets a short cut:
//! when its operands turn out to be integers, it runs as ordinary arithmetic.
//!
//! `X #= Y + 1, Rest` becomes `( integer(Y) -> X is Y + 1, Rest ; X #= Y + 1, Rest )` if `X` is new,
//! and the first `Rest` then need not test `X` or `Y` again. Elsewhere it becomes `( integer(Y),
//! var(X) -> X is Y + 1 ; integer(X), integer(Y) -> X =:= Y + 1 ; X #= Y + 1 )`. The stored clause does
//! not change.

use super::Machine;
use crate::compile::goals::is_control;
use crate::term::known::*;
use crate::term::stored::Attributes;
use crate::term::{Atom, Cell, Functor, Tag, Terms, walk};

/// These keep the clause small enough to compile.
const MAX_GOALS: usize = 200;
const MAX_NODES: usize = 40;
const MAX_SPLITS: usize = 6;

fn plain_comparison(functor: Functor) -> Option<Atom> {
    match (functor.name(), functor.arity()) {
        (FD_EQUAL, 2) => Some(EQUAL_VALUE),
        (FD_UNEQUAL, 2) => Some(UNEQUAL_VALUE),
        (FD_LESS, 2) => Some(LESS),
        (FD_GREATER, 2) => Some(GREATER),
        (FD_LESS_OR_EQUAL, 2) => Some(LESS_OR_EQUAL),
        (FD_GREATER_OR_EQUAL, 2) => Some(GREATER_OR_EQUAL),
        _ => None,
    }
}

/// What holds at a goal of the body, when every short cut before it was taken.
struct Known {
    seen: Vec<Cell>,
    integers: Vec<Cell>,
    splits: usize,
    budget: usize,
}

impl Machine {
    /// The clause with its short cuts, if it has any comparisons.
    pub(super) fn shorten_constraints(
        &mut self,
        module: Atom,
        arity: usize,
        block: &[Cell],
    ) -> Option<Vec<Cell>> {
        let is_comparison = |cell: &Cell| {
            cell.is(Tag::Header) && plain_comparison(Functor::from_header(*cell)).is_some()
        };
        if !block.iter().any(is_comparison) {
            return None;
        }
        let start = self.heap.load(block);
        let head = self.heap.list(self.heap[start..start + arity].to_vec());
        let mut known = Known {
            seen: walk::variables(&self.heap, head),
            integers: Vec::new(),
            splits: 0,
            budget: MAX_GOALS,
        };
        let body = self.split(module, self.heap[start + arity], &mut known);
        let roots = [&self.heap[start..start + arity], &[body]].concat();
        let mut shortened = Vec::new();
        self.copier.copy(&mut self.heap, &roots, &mut shortened, 0, Attributes::Drop);
        self.heap.cells.truncate(start);
        Some(shortened)
    }

    /// Goes along the body's conjunction. The budget bounds the recursion.
    fn split(&mut self, module: Atom, body: Cell, known: &mut Known) -> Cell {
        let Some([goal, rest]) =
            self.heap.matching(body, COMMA).filter(|_| known.budget > MAX_GOALS / 2)
        else {
            return self.shorten(module, body, &mut known.budget);
        };
        known.budget -= 1;
        let plain = self.as_arithmetic(module, goal, known).filter(|_| known.splits < MAX_SPLITS);
        known.seen.extend(walk::variables(&self.heap, goal));
        let is_plain = plain.is_some();
        let (mut tests, first) =
            plain.unwrap_or_else(|| (Vec::new(), self.shorten(module, goal, &mut known.budget)));
        tests.retain(|&test| {
            self.heap.matching(test, INTEGER).is_none_or(|[term]| !known.integers.contains(&term))
        });
        known.splits += usize::from(!tests.is_empty());
        if is_plain {
            known.integers.extend(walk::variables(&self.heap, goal));
        }
        let rest = self.split(module, rest, known);
        let quick = self.heap.compound(COMMA, &[first, rest]);
        self.guarded(&tests, quick, body)
    }

    /// One arithmetic goal that does a comparison's work, and the tests under which it does.
    fn as_arithmetic(
        &mut self,
        module: Atom,
        goal: Cell,
        known: &Known,
    ) -> Option<(Vec<Cell>, Cell)> {
        let (functor, &[left, right]) = self.heap.callable(goal)? else { return None };
        let name = plain_comparison(functor).filter(|_| self.is_library_goal(module, functor))?;
        let [left, right] = [left, right].map(|side| self.heap.resolve(side));
        let is_old = |heap: &[Cell], term| {
            !walk::contains(heap, term, |inner| inner.is_var() && !known.seen.contains(&inner))
        };
        for (variable, expression) in [(left, right), (right, left)] {
            if name == EQUAL_VALUE && variable.is_var() && !known.integers.contains(&variable) {
                if !is_old(&self.heap, variable) && is_old(&self.heap, expression) {
                    return Some((
                        self.integer_tests(&[expression])?,
                        self.heap.compound(IS, &[variable, expression]),
                    ));
                }
                // An old variable may be an output, which the general short cut allows for.
                if !expression.is_var() || is_old(&self.heap, expression) {
                    return None;
                }
            }
        }
        let tests = self.integer_tests(&[left, right]).filter(|_| is_old(&self.heap, goal))?;
        Some((tests, self.heap.compound(name, &[left, right])))
    }

    /// Builds new control terms, because the old ones may be shared with the clause's data. The
    /// budget bounds the recursion.
    fn shorten(&mut self, module: Atom, goal: Cell, budget: &mut usize) -> Cell {
        let Some((functor, &[left, right])) = self.heap.callable(goal).filter(|_| *budget > 0)
        else {
            return goal;
        };
        *budget -= 1;
        if is_control(functor) {
            let parts = [left, right].map(|part| self.shorten(module, part, budget));
            return self.heap.compound(functor.name(), &parts);
        }
        match plain_comparison(functor) {
            Some(name) if self.is_library_goal(module, functor) => {
                let sides = [left, right].map(|side| self.heap.resolve(side));
                self.short_cut(goal, name, sides).unwrap_or(goal)
            }
            _ => goal,
        }
    }

    fn short_cut(&mut self, goal: Cell, name: Atom, [left, right]: [Cell; 2]) -> Option<Cell> {
        let tests = self.integer_tests(&[left, right])?;
        let comparison = self.heap.compound(name, &[left, right]);
        let mut result = self.guarded(&tests, comparison, goal);
        for (variable, expression) in [(right, left), (left, right)] {
            if name == EQUAL_VALUE && variable.is_var() {
                let mut tests = self.integer_tests(&[expression])?;
                tests.push(self.heap.compound(VAR, &[variable]));
                let assignment = self.heap.compound(IS, &[variable, expression]);
                result = self.guarded(&tests, assignment, result);
            }
        }
        Some(result)
    }

    fn guarded(&mut self, tests: &[Cell], then: Cell, otherwise: Cell) -> Cell {
        let both = |rest, test| self.heap.compound(COMMA, &[test, rest]);
        let Some(condition) = tests.iter().copied().rev().reduce(both) else { return then };
        let arm = self.heap.compound(ARROW, &[condition, then]);
        self.heap.compound(SEMICOLON, &[arm, otherwise])
    }

    /// The tests under which `is/2` gives these expressions the values that the library would.
    fn integer_tests(&mut self, expressions: &[Cell]) -> Option<Vec<Cell>> {
        let (mut waiting, mut variables, mut conditions) =
            (expressions.to_vec(), Vec::new(), Vec::new());
        for _ in 0..MAX_NODES {
            let Some(term) = waiting.pop().map(|term| self.heap.resolve(term)) else {
                let types = variables.iter().map(|&term| self.heap.compound(INTEGER, &[term]));
                // Inner divisors are tested before the outer ones that contain them.
                return Some(types.chain(conditions.into_iter().rev()).collect());
            };
            if term.is_var() || self.heap.is_integer(term) {
                variables.extend((term.is_var() && !variables.contains(&term)).then_some(term));
                continue;
            }
            let (functor, arguments) = self.heap.callable(term)?;
            waiting.extend_from_slice(arguments);
            let (test, operand) = match (functor.name(), arguments) {
                (PLUS | MINUS | STAR | MIN | MAX | BIT_AND | BIT_OR | XOR, [_, _]) => continue,
                (MINUS | ABS | BACKSLASH, [_]) => continue,
                (DOUBLE_SLASH | DIV | MOD | REM, &[_, divisor]) => (UNEQUAL_VALUE, divisor),
                (CARET | SHIFT_LEFT | SHIFT_RIGHT, &[_, exponent]) => (GREATER_OR_EQUAL, exponent),
                _ => return None,
            };
            if self.heap.resolve(operand).as_int().is_none_or(|value| value <= 0) {
                conditions.push(self.heap.compound(test, &[operand, Cell::int(0)]));
            }
        }
        None
    }
}
