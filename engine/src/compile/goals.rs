//! The first pass: a clause body as a tree of goals.
//!
//! Negation, `once/1`, `forall/2`, `findall/3` and their like become plain branches here, so they
//! cost no meta-call. The tree's size and depth are bounded, which lets later passes recurse.

use std::ops::Range;

use super::instruction::{Classes, INLINE_ARGUMENTS, MAX_ARGUMENTS, Orders};
use super::{Linker, PredicateId, Unit};
use crate::term::cell::BoxKind;
use crate::term::known::*;
use crate::term::{Atom, Functor, Tag, Terms, Word};

const MAX_NODES: usize = 48_000;
const MAX_NESTING: usize = 24;

pub enum Goal {
    Call(PredicateId, Vec<Word>),
    Builtin(u16, Vec<Word>),
    Unify(Word, Word),
    Is(Word, Word),
    /// `arg/3`.
    Argument([Word; 3]),
    /// `functor/3` and `compare/3`, with the builtin's row for when their results are not new variables.
    NameArity([Word; 3], u16),
    OrderOf([Word; 3], u16),
    Test(Test),
    Cut,
    Fail,
    /// Alternatives, and the range of [`Clause::occurrences`] that lies in them.
    Choice(Vec<Arm>, Range<usize>),
}

/// A goal that binds nothing.
#[derive(Clone, Copy)]
pub enum Test {
    Class(Classes, Word),
    Identical(bool, Word, Word),
    Order(Orders, Word, Word),
    Compare(Orders, Word, Word),
}

impl Test {
    pub fn negated(self) -> Test {
        match self {
            Test::Class(classes, term) => Test::Class(Classes(!classes.0), term),
            Test::Identical(expect, left, right) => Test::Identical(!expect, left, right),
            Test::Order(orders, left, right) => Test::Order(orders.complement(), left, right),
            Test::Compare(orders, left, right) => Test::Compare(orders.complement(), left, right),
        }
    }
}

pub struct Arm {
    pub commit: Commit,
    pub condition: Vec<Goal>,
    pub body: Vec<Goal>,
}

/// What the success of an arm's condition cuts.
#[derive(Clone, Copy, PartialEq)]
pub enum Commit {
    /// A plain disjunct, which has no condition.
    Nothing,
    LaterArms,
    Everything,
}

pub struct Clause<'a> {
    pub unit: Unit,
    pub block: &'a [Word],
    pub body: Vec<Goal>,
    /// Every occurrence of a variable, in the order of the goals.
    pub occurrences: Vec<Word>,
    /// Its size as a tree.
    pub nodes: usize,
}

impl<'a> Clause<'a> {
    /// `None` if the clause is too large to compile.
    pub fn read(unit: Unit, block: &'a [Word], linker: &mut dyn Linker) -> Option<Clause<'a>> {
        let clause = Clause { unit, block, body: Vec::new(), occurrences: Vec::new(), nodes: 0 };
        let mut reader = Reader { clause, linker, depth: 0 };
        reader.note(reader.clause.head())?;
        reader.clause.body = reader.sequence(unit.module, block[unit.functor.arity()])?;
        Some(reader.clause)
    }

    pub fn head(&self) -> &'a [Word] {
        &self.block[..self.unit.functor.arity()]
    }
}

/// The kinds of term that a type test accepts.
pub fn type_test(name: Atom) -> Option<Classes> {
    Some(Classes(match name {
        VAR => Classes::VARIABLE,
        NONVAR => !Classes::VARIABLE,
        ATOM => Classes::tag(Tag::Atom),
        NUMBER => Classes::RATIONAL | Classes::boxed(BoxKind::Float),
        ATOMIC => !(Classes::VARIABLE | Classes::COMPOUND),
        COMPOUND => Classes::COMPOUND,
        CALLABLE => Classes::COMPOUND | Classes::tag(Tag::Atom),
        INTEGER => Classes::INTEGER,
        RATIONAL => Classes::RATIONAL,
        FLOAT => Classes::boxed(BoxKind::Float),
        STRING => Classes::boxed(BoxKind::String),
        ATTVAR => Classes::tag(Tag::Attributed),
        _ => return None,
    }))
}

fn binary_test(name: Atom, left: Word, right: Word) -> Option<Test> {
    let compare = |orders| Some(Test::Compare(Orders(orders), left, right));
    let order = |orders| Some(Test::Order(Orders(orders), left, right));
    match name {
        LESS => compare(Orders::LESS),
        GREATER => compare(Orders::GREATER),
        LESS_OR_EQUAL => compare(Orders::LESS | Orders::EQUAL),
        GREATER_OR_EQUAL => compare(Orders::GREATER | Orders::EQUAL),
        EQUAL_VALUE => compare(Orders::EQUAL),
        UNEQUAL_VALUE => compare(Orders::LESS | Orders::GREATER | Orders::UNORDERED),
        BEFORE => order(Orders::LESS),
        AFTER => order(Orders::GREATER),
        NOT_AFTER => order(Orders::LESS | Orders::EQUAL),
        NOT_BEFORE => order(Orders::GREATER | Orders::EQUAL),
        IDENTICAL | NOT_IDENTICAL => Some(Test::Identical(name == IDENTICAL, left, right)),
        _ => None,
    }
}

/// Whether the functor is one whose arguments are goals of the same body.
pub fn is_control(functor: Functor) -> bool {
    matches!(functor, CONJUNCTION | DISJUNCTION | BAR_DISJUNCTION | IF_THEN | SOFT_IF_THEN)
}

struct Reader<'a, 'l> {
    clause: Clause<'a>,
    linker: &'l mut dyn Linker,
    depth: usize,
}

impl Reader<'_, '_> {
    fn spend(&mut self, nodes: usize) -> Option<()> {
        self.clause.nodes += nodes;
        (self.clause.nodes <= MAX_NODES).then_some(())
    }

    /// Records the variables of these terms.
    fn note(&mut self, terms: &[Word]) -> Option<()> {
        let block = self.clause.block;
        let mut waiting = terms.to_vec();
        while let Some(term) = waiting.pop() {
            let term = block.resolve(term);
            self.spend(block.as_box(term).map_or(1, <[Word]>::len))?;
            if term.is_var() {
                self.clause.occurrences.push(term);
            }
            waiting.extend_from_slice(block.arguments(term));
        }
        Some(())
    }

    fn sequence(&mut self, module: Atom, body: Word) -> Option<Vec<Goal>> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return None;
        }
        let block = self.clause.block;
        let mut goals = Vec::new();
        let mut waiting = vec![(module, body)];
        while let Some((module, term)) = waiting.pop() {
            self.spend(1)?;
            if let Some([first, second]) = block.matching(term, COMMA) {
                // The tracer can follow what comes after `trace` only in a body that is not compiled.
                if first == TRACE.into() {
                    return None;
                }
                waiting.extend([(module, second), (module, first)]);
            } else if let Some([inner, goal]) = block.matching(term, COLON)
                && let Some(inner) = inner.as_atom()
            {
                waiting.push((inner, goal));
            } else {
                self.goal(module, term, &mut goals)?;
            }
        }
        self.depth -= 1;
        Some(goals)
    }

    fn goal(&mut self, module: Atom, term: Word, goals: &mut Vec<Goal>) -> Option<()> {
        let block = self.clause.block;
        let whole = [term];
        let (functor, arguments) = match block.callable(term) {
            Some((functor, arguments))
                if functor != QUALIFIED && arguments.len() <= MAX_ARGUMENTS =>
            {
                (functor, arguments)
            }
            _ => (Functor::new(CALL, 1), &whole[..]),
        };
        if is_control(functor) {
            let start = self.clause.occurrences.len();
            let arms = self.arms(module, term)?;
            goals.push(self.choice(arms, start));
        } else if functor == Functor::new(CUT, 0) {
            goals.push(Goal::Cut);
        } else if !(self.clause.unit.optimise || module == SYSTEM)
            || !self.linker.is_system(module, functor)
        {
            self.note(arguments)?;
            goals.push(Goal::Call(self.linker.predicate(module, functor), arguments.to_vec()));
        } else if !self.expand(module, functor.name(), arguments, goals)? {
            self.note(arguments)?;
            goals.extend(self.primitive(module, functor, arguments));
            // Later passes can then see that the branch does not go on.
            goals.extend((functor == Functor::new(THROW, 1)).then_some(Goal::Fail));
        }
        Some(())
    }

    fn primitive(&mut self, module: Atom, functor: Functor, arguments: &[Word]) -> Option<Goal> {
        let test = match *arguments {
            [term] => type_test(functor.name()).map(|classes| Test::Class(classes, term)),
            [left, right] => binary_test(functor.name(), left, right),
            _ => None,
        };
        Some(match (functor.name(), arguments, test) {
            (.., Some(test)) => Goal::Test(test),
            (TRUE, [], _) => return None,
            (FAIL | FALSE, [], _) => Goal::Fail,
            (EQUALS, &[left, right], _) => Goal::Unify(left, right),
            (IS, &[result, expression], _) => Goal::Is(result, expression),
            (ARG, &[number, term, argument], _) => Goal::Argument([number, term, argument]),
            (FUNCTOR, &[a, b, c], _) => {
                Goal::NameArity([a, b, c], self.linker.inline_builtin(functor)?)
            }
            (COMPARE, &[a, b, c], _) => {
                Goal::OrderOf([a, b, c], self.linker.inline_builtin(functor)?)
            }
            _ => match self
                .linker
                .inline_builtin(functor)
                .filter(|_| arguments.len() <= INLINE_ARGUMENTS)
            {
                Some(row) => Goal::Builtin(row, arguments.to_vec()),
                None => Goal::Call(self.linker.predicate(module, functor), arguments.to_vec()),
            },
        })
    }

    fn arms(&mut self, module: Atom, mut term: Word) -> Option<Vec<Arm>> {
        let block = self.clause.block;
        let mut arms = Vec::new();
        loop {
            let (this, rest) =
                match block.matching(term, SEMICOLON).or_else(|| block.matching(term, BAR)) {
                    Some([this, rest]) => (this, Some(rest)),
                    None => (term, None),
                };
            let (commit, condition, body) = match block.callable(this) {
                Some((IF_THEN, parts)) => (Commit::Everything, parts[0], parts[1]),
                Some((SOFT_IF_THEN, parts)) => (Commit::LaterArms, parts[0], parts[1]),
                _ => (Commit::Nothing, Word::TRUE, this),
            };
            let condition = if commit == Commit::Nothing {
                Vec::new()
            } else {
                self.sequence(module, condition)?
            };
            arms.push(Arm { commit, condition, body: self.sequence(module, body)? });
            match rest {
                Some(rest) => term = rest,
                None if commit == Commit::Nothing => return Some(arms),
                None => {
                    arms.push(otherwise(vec![Goal::Fail]));
                    return Some(arms);
                }
            }
        }
    }

    fn choice(&self, arms: Vec<Arm>, start: usize) -> Goal {
        Goal::Choice(arms, start..self.clause.occurrences.len())
    }

    fn if_then_else(
        &self,
        condition: Vec<Goal>,
        body: Vec<Goal>,
        rest: Vec<Goal>,
        start: usize,
    ) -> Goal {
        self.choice(
            vec![Arm { commit: Commit::Everything, condition, body }, otherwise(rest)],
            start,
        )
    }

    fn negation(&self, goals: Vec<Goal>, start: usize) -> Goal {
        match goals[..] {
            [Goal::Test(test)] => Goal::Test(test.negated()),
            _ => self.if_then_else(goals, vec![Goal::Fail], Vec::new(), start),
        }
    }

    /// Compiles a meta-predicate in place, and tells whether it did.
    fn expand(
        &mut self,
        module: Atom,
        name: Atom,
        arguments: &[Word],
        goals: &mut Vec<Goal>,
    ) -> Option<bool> {
        let start = self.clause.occurrences.len();
        let goal = match (name, arguments) {
            (NOT_EQUALS, &[left, right]) => {
                self.note(arguments)?;
                self.negation(vec![Goal::Unify(left, right)], start)
            }
            (NOT_PROVABLE | NOT, &[goal]) if self.is_body(goal) => {
                let inner = self.sequence(module, goal)?;
                self.negation(inner, start)
            }
            (ONCE | IGNORE, &[goal]) if self.is_body(goal) => {
                let inner = self.sequence(module, goal)?;
                let rest = if name == ONCE { vec![Goal::Fail] } else { Vec::new() };
                self.if_then_else(inner, Vec::new(), rest, start)
            }
            (FORALL, &[generator, action]) if self.is_body(generator) && self.is_body(action) => {
                let mut inner = self.sequence(module, generator)?;
                let action_start = self.clause.occurrences.len();
                let action = self.sequence(module, action)?;
                inner.push(self.negation(action, action_start));
                self.negation(inner, start)
            }
            (FINDALL, &[template, generator, list]) if self.is_body(generator) => {
                goals.push(self.bag_step(BAG_OPEN, list)?);
                let start = self.clause.occurrences.len();
                let mut inner = self.sequence(module, generator)?;
                inner.extend([self.bag_step(BAG_ADD, template)?, Goal::Fail]);
                goals.push(self.negation(inner, start));
                self.bag_step(BAG_CLOSE, list)?
            }
            _ => return Some(false),
        };
        goals.push(goal);
        Some(true)
    }

    fn bag_step(&mut self, name: Atom, argument: Word) -> Option<Goal> {
        self.note(&[argument])?;
        Some(Goal::Builtin(self.linker.inline_builtin(Functor::new(name, 1))?, vec![argument]))
    }

    /// Whether `call/1` would run the term as it stands now. It would not if a goal inside is a
    /// number, or a variable that may be a cut by then.
    fn is_body(&self, term: Word) -> bool {
        let block = self.clause.block;
        let mut waiting = vec![term];
        for _ in 0..MAX_NODES {
            match waiting.pop().map(|goal| block.callable(goal)) {
                None => return true,
                Some(None) => return block.resolve(term).is_var(),
                Some(Some((functor, parts))) if is_control(functor) => {
                    waiting.extend_from_slice(parts)
                }
                Some(Some(_)) => {}
            }
        }
        false
    }
}

fn otherwise(body: Vec<Goal>) -> Arm {
    Arm { commit: Commit::Nothing, condition: Vec::new(), body }
}
