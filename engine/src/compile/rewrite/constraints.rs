//! Each comparison of `library(clpfd)` gets a short cut: when its operands turn out to be integers,
//! it runs as ordinary arithmetic.
//!
//! `X #= Y + 1, Rest` becomes `( integer(Y) -> X is Y + 1, Rest ; X #= Y + 1, Rest )` if `X` is new,
//! and the first `Rest` then need not test `X` or `Y` again. A comparison that opens a condition is
//! treated likewise. Where `X` may be an output, the goal alone becomes `( integer(Y), var(X) ->
//! X is Y + 1 ; integer(X), integer(Y) -> X =:= Y + 1 ; X #= Y + 1 )`.

use crate::compile::goals::is_control;
use crate::term::known::*;
use crate::term::{Atom, Cell, Functor, Heap, Tag, Terms, Word, walk};

/// These keep the clause small enough to compile.
const MAX_GOALS: usize = 100;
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

pub fn occur_in(block: &[Word]) -> impl Iterator<Item = Functor> {
    let functors = block.iter().filter(|word| word.is(Tag::Header));
    functors.map(|&word| Functor::from_header(word)).filter(|&f| plain_comparison(f).is_some())
}

/// What holds at a goal of the body, when every short cut before it was taken.
#[derive(Clone)]
struct Known {
    seen: Vec<Cell>,
    integers: Vec<Cell>,
}

/// How many more goals may be looked at, and how many copied along with all that follows them.
struct Budget {
    goals: usize,
    splits: usize,
}

/// Builds new control terms, because the old ones may be shared with the clause's data.
pub fn shorten(heap: &mut Heap, comparisons: Vec<Functor>, head: &[Cell], body: Cell) -> Cell {
    let head = heap.list(head.iter().copied());
    let known = Known { seen: walk::variables(heap, head), integers: Vec::new() };
    let budget = &mut Budget { goals: MAX_GOALS, splits: MAX_SPLITS };
    Rewriter { heap, comparisons }.shorten(body, known, budget)
}

struct Rewriter<'a> {
    heap: &'a mut Heap,
    /// Those that are the library's.
    comparisons: Vec<Functor>,
}

impl Rewriter<'_> {
    /// The budget bounds the recursion.
    fn shorten(&mut self, body: Cell, mut known: Known, budget: &mut Budget) -> Cell {
        let Some(goals) = budget.goals.checked_sub(1) else { return body };
        budget.goals = goals;
        let (goal, rest) =
            self.heap.matching(body, COMMA).map_or((body, None), |[goal, rest]| (goal, Some(rest)));
        let condition = self.condition(goal);
        let opening = condition.map_or(goal, |condition| self.opening(condition));
        // A condition's own bindings do not reach the other arms, so only a test is taken out of it.
        let plain = self.as_arithmetic(opening, &known).filter(|&(ref tests, plain)| {
            (tests.is_empty() || budget.splits > 0)
                && (condition.is_none() || self.heap.matching::<2>(plain, IS).is_none())
        });
        let (tests, first) = match plain {
            Some((mut tests, plain)) => {
                known.integers.extend(walk::variables(self.heap, opening));
                if !tests.is_empty() {
                    budget.splits -= 1;
                    tests.extend(rest.and_then(|rest| self.test_ahead(rest, &mut known)));
                }
                (
                    tests,
                    if condition.is_some() {
                        self.shorten_goal(goal, &known, budget)
                    } else {
                        plain
                    },
                )
            }
            None => (Vec::new(), self.shorten_goal(goal, &known, budget)),
        };
        known.seen.extend(walk::variables(self.heap, goal));
        let quick = rest.map_or(first, |rest| {
            let rest = self.shorten(rest, known, budget);
            self.heap.compound(COMMA, &[first, rest])
        });
        self.guarded(&tests, quick, body)
    }

    /// The test for one more operand, of the comparison that opens `rest`. One instruction makes two
    /// such tests for little more than one.
    fn test_ahead(&mut self, rest: Cell, known: &mut Known) -> Option<Cell> {
        let (tests, _) = self.as_arithmetic(self.opening(rest), known)?;
        let [operand] = self.heap.matching(*tests.first()?, INTEGER)?;
        known.integers.push(operand);
        Some(tests[0])
    }

    /// The first condition of an if-then-else.
    fn condition(&self, goal: Cell) -> Option<Cell> {
        let [arm, _] = self.heap.matching(goal, SEMICOLON)?;
        self.heap.matching(arm, ARROW).map(|[condition, _]| condition)
    }

    fn opening(&self, body: Cell) -> Cell {
        self.heap.matching(body, COMMA).map_or(body, |[first, _]| first)
    }

    fn shorten_goal(&mut self, goal: Cell, known: &Known, budget: &mut Budget) -> Cell {
        let Some((functor, &[left, right])) = self.heap.callable(goal) else { return goal };
        if is_control(functor) {
            let mut later = known.clone();
            if !matches!(functor, DISJUNCTION | BAR_DISJUNCTION) {
                later.seen.extend(walk::variables(self.heap, left));
            }
            let parts =
                [self.shorten(left, known.clone(), budget), self.shorten(right, later, budget)];
            return self.heap.compound(functor.name(), &parts);
        }
        self.short_cut(goal, known).unwrap_or(goal)
    }

    /// The plain comparison for a goal that is one of the library's, and its two sides.
    fn comparison(&self, goal: Cell) -> Option<(Atom, [Cell; 2])> {
        let (functor, &[left, right]) = self.heap.callable(goal)? else { return None };
        let name = plain_comparison(functor).filter(|_| self.comparisons.contains(&functor))?;
        Some((name, [left, right].map(|side| self.heap.resolve(side))))
    }

    /// One arithmetic goal that does a comparison's work, and the tests under which it does.
    fn as_arithmetic(&mut self, goal: Cell, known: &Known) -> Option<(Vec<Cell>, Cell)> {
        let (name, [left, right]) = self.comparison(goal)?;
        let is_old = |heap: &Heap, term| {
            !walk::contains(heap, term, |inner| inner.is_var() && !known.seen.contains(&inner))
        };
        for (variable, expression) in [(left, right), (right, left)] {
            if name == EQUAL_VALUE && variable.is_var() && !known.integers.contains(&variable) {
                if !is_old(self.heap, variable) && is_old(self.heap, expression) {
                    return Some((
                        self.integer_tests(&[expression], known)?,
                        self.heap.compound(IS, &[variable, expression]),
                    ));
                }
                // An old variable may be an output, which the general short cut allows for.
                if !expression.is_var() || is_old(self.heap, expression) {
                    return None;
                }
            }
        }
        let tests =
            self.integer_tests(&[left, right], known).filter(|_| is_old(self.heap, goal))?;
        Some((tests, self.heap.compound(name, &[left, right])))
    }

    fn short_cut(&mut self, goal: Cell, known: &Known) -> Option<Cell> {
        let (name, [left, right]) = self.comparison(goal)?;
        let tests = self.integer_tests(&[left, right], known)?;
        let comparison = self.heap.compound(name, &[left, right]);
        let mut result = self.guarded(&tests, comparison, goal);
        for (variable, expression) in [(right, left), (left, right)] {
            if name == EQUAL_VALUE && variable.is_var() && !known.integers.contains(&variable) {
                let mut tests = self.integer_tests(&[expression], known)?;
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
    fn integer_tests(&mut self, expressions: &[Cell], known: &Known) -> Option<Vec<Cell>> {
        let (mut waiting, mut variables, mut conditions) =
            (expressions.to_vec(), Vec::new(), Vec::new());
        for _ in 0..MAX_NODES {
            let Some(term) = waiting.pop().map(|term| self.heap.resolve(term)) else {
                let types = variables.iter().map(|&term| self.heap.compound(INTEGER, &[term]));
                // Inner divisors are tested before the outer ones that contain them.
                return Some(types.chain(conditions.into_iter().rev()).collect());
            };
            if term.is_var() || self.heap.is_integer(term) {
                let is_tested = known.integers.contains(&term) || variables.contains(&term);
                variables.extend((term.is_var() && !is_tested).then_some(term));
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
