//! A running query: binding its variables, and finding its answers.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use indexmap::IndexSet;

use super::answer::{cyclic, position};
use super::parse::parse;
use super::{Answer, Engine, Error, ErrorKind, Result, Term, show, transfer};
use crate::machine::{Machine, Outcome};

use crate::term::fault::Abort;
use crate::term::{Cell, Map, Terms, known};

/// The answers to a goal, found one at a time. Dropping it cuts the goal, which runs its cleanups.
///
/// ```
/// let mut engine = oxylog::Engine::new();
/// let squares: Vec<i64> = engine
///     .query("between(1, Limit, N), Square is N * N")?
///     .bind("Limit", 3)
///     .map(|answer| answer?.get("Square"))
///     .collect::<Result<_, _>>()?;
/// assert_eq!(squares, [1, 4, 9]);
/// # Ok::<(), oxylog::Error>(())
/// ```
#[must_use = "a query runs only when asked for an answer"]
pub struct Query<'a> {
    machine: &'a mut Machine,
    names: Arc<[String]>,
    stage: QueryStage,
    /// The root of each variable in the terms that were bound.
    variables: Map<usize, usize>,
}

enum QueryStage {
    Ready,
    Answered,
    Refused(Error),
    Over,
}

/// The places of a query's terms among the machine's roots.
const VARIABLES: usize = 0;
const VALUES: usize = 1;
const PENDING: usize = 2;
const GOAL: usize = 3;

/// Whether the machine stopped with an answer.
pub(super) fn answered(m: &mut Machine, outcome: Outcome) -> Result<bool> {
    match outcome {
        Outcome::Answer => Ok(true),
        Outcome::Failure => Ok(false),
        Outcome::Abort(abort) => Err(Error::from_abort(m, abort)),
        Outcome::Exception(ball) => {
            let error = m.deliver(|m| {
                let ball = ball.load(&mut m.heap);
                Error::from_ball(m, ball)
            });
            Err(error.unwrap_or_else(|stop| Error::from_fault(m, stop)))
        }
    }
}

impl Engine {
    /// Reads a goal, whose full stop may be left out. Never build the text from a user's input:
    /// give values to [`Query::bind`].
    pub fn query(&mut self, text: &str) -> Result<Query<'_>> {
        Query::start(self.begin(), |m| {
            let (names, variables, goal) = parse(m, text)?;
            // A variable that the host binds to `!` must cut nothing. An error shows when it runs.
            Ok((names, variables, m.body(goal).unwrap_or(goal)))
        })
    }

    /// Runs a goal once, and tells whether it succeeded.
    pub fn run(&mut self, text: &str) -> Result<bool> {
        let mut query = self.query(text)?;
        let found = query.advance()?;
        query.close().map(|()| found)
    }
}

impl<'a> Query<'a> {
    pub(super) fn start(
        machine: &'a mut Machine,
        build: impl FnOnce(&mut Machine) -> Result<(Arc<[String]>, Cell, Cell)>,
    ) -> Result<Query<'a>> {
        let (names, variables, goal) = build(machine).inspect_err(|_| machine.end_query())?;
        let (values, pending) = (machine.heap.variable(), machine.heap.variable());
        [variables, values, pending, goal].into_iter().for_each(|term| _ = machine.hold(term));
        Ok(Query { machine, names, stage: QueryStage::Ready, variables: Map::default() })
    }

    /// Gives a variable a value before the query runs. The value is never read as Prolog text.
    /// If the query has no such variable, its first answer is an error.
    pub fn bind(mut self, name: &str, value: impl Into<Term>) -> Query<'a> {
        match self.try_bind(name, &value.into()) {
            _ if matches!(self.stage, QueryStage::Refused(_)) => {}
            _ if matches!(self.stage, QueryStage::Over) && self.machine.has_run() => {}
            Ok(true) => {}
            Ok(false) => self.stage = QueryStage::Over,
            Err(error) => self.stage = QueryStage::Refused(error),
        }
        self
    }

    fn try_bind(&mut self, name: &str, value: &Term) -> Result<bool> {
        if self.machine.has_run() {
            return Err(Error::plain(
                ErrorKind::Conversion,
                format!("{name} cannot be bound once the query has started"),
            ));
        }
        let m = &mut *self.machine;
        let pairs =
            std::iter::successors(m.heap.as_cons(m.root(VARIABLES)), |pair| m.heap.as_cons(pair.1));
        let variable =
            pairs.map(|pair| pair.0).nth(position(&self.names, name)?).unwrap_or(Cell::NIL);
        let mut variables =
            self.variables.iter().map(|(&number, &root)| (number, m.root(root))).collect();
        let value = transfer::to_heap(&mut m.heap, &mut m.atoms, value, &mut variables);
        for (number, variable) in variables {
            self.variables.entry(number).or_insert_with(|| m.hold(variable));
        }
        value.map(|value| m.unify(variable, value)).map_err(|fault| Error::from_fault(m, fault))
    }

    /// The first answer, if there is one.
    pub fn first(mut self) -> Result<Option<Answer>> {
        let answer = self.next().transpose()?;
        self.close().map(|()| answer)
    }

    /// Cuts the goal as dropping it does, and gives the first error of its cleanup goals.
    pub fn close(self) -> Result<()> {
        let mut result = Ok(());
        while let Some(outcome) = self.machine.run_cleanup() {
            result = result.and(answered(self.machine, outcome).map(drop));
        }
        result
    }

    /// Finds the next answer without converting it, and tells whether there is one.
    pub fn advance(&mut self) -> Result<bool> {
        let m = &mut *self.machine;
        let outcome = match std::mem::replace(&mut self.stage, QueryStage::Over) {
            QueryStage::Ready => {
                let goal = m.heap.compound(
                    known::ANSWER,
                    &[m.root(GOAL), m.root(VARIABLES), m.root(VALUES), m.root(PENDING)],
                );
                m.restart_limits();
                m.solve(goal)
            }
            QueryStage::Answered if m.signals.cancelled.load(Ordering::Relaxed) => {
                Outcome::Abort(Abort::Cancelled)
            }
            QueryStage::Answered => m.next_answer(),
            QueryStage::Refused(error) => return Err(error),
            QueryStage::Over => return Ok(false),
        };
        let found = answered(m, outcome)?;
        if found {
            self.stage = QueryStage::Answered;
        }
        Ok(found)
    }

    /// False if the query is known to have no further answer.
    pub fn may_have_more(&self) -> bool {
        match self.stage {
            QueryStage::Answered => self.machine.may_have_more_answers(),
            QueryStage::Over => false,
            QueryStage::Ready | QueryStage::Refused(_) => true,
        }
    }

    /// The latest answer as a top level shows it, such as `X = f(Y), dif(Y, a)`, with the engine's
    /// operators; `false` if there is none. With `max_length`, a term whose text would have more
    /// bytes than that is shortened with `...`.
    pub fn show(&mut self, max_length: Option<usize>) -> Result<String> {
        if !matches!(self.stage, QueryStage::Answered) {
            return Ok("false".to_owned());
        }
        self.deliver(|m, names| {
            let text = show::answer(m, names, m.root(VALUES), m.root(PENDING), max_length);
            text.map_err(|fault| Error::from_fault(m, fault))
        })
    }

    /// Reads the latest answer. A stop meanwhile ends the query.
    fn deliver<T>(
        &mut self,
        read: impl FnOnce(&mut Machine, &Arc<[String]>) -> Result<T>,
    ) -> Result<T> {
        self.machine.deliver(|m| read(m, &self.names)).unwrap_or_else(|stop| {
            self.stage = QueryStage::Over;
            Err(Error::from_fault(self.machine, stop))
        })
    }
}

fn answer(m: &mut Machine, names: &Arc<[String]>) -> Result<Answer> {
    let (values, pending) = (m.heap.list_parts(m.root(VALUES)).0, m.root(PENDING));
    let mut variables = IndexSet::new();
    let mut convert = |term: Cell| {
        transfer::from_heap(m, term, &mut variables).map_err(|fault| {
            match Error::from_fault(m, fault) {
                error if error.kind() == ErrorKind::Exception => cyclic(),
                error => error,
            }
        })
    };
    let value = |(name, term): (&String, Cell)| match convert(term) {
        Err(_) if name.starts_with('_') => Ok(None),
        value => value.map(Some),
    };
    let values = names.iter().zip(values).map(value).collect::<Result<_>>()?;
    Ok(Answer { names: names.clone(), values, pending: convert(pending)?, limit: m.limits.memory })
}

impl Iterator for Query<'_> {
    type Item = Result<Answer>;

    fn next(&mut self) -> Option<Result<Answer>> {
        self.advance().and_then(|found| found.then(|| self.deliver(answer)).transpose()).transpose()
    }
}

impl std::iter::FusedIterator for Query<'_> {}

impl std::fmt::Debug for Query<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Query").field("variables", &self.names).finish_non_exhaustive()
    }
}

impl Drop for Query<'_> {
    fn drop(&mut self) {
        self.machine.end_query();
    }
}
