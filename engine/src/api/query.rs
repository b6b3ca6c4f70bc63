//! A running query: binding its variables, and finding its answers.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::task::Waker;

use indexmap::IndexSet;

use super::answer::{cyclic, position};
use super::parse::parse;
use super::{Answer, Engine, Error, ErrorKind, Result, Term, show, transfer};
use crate::machine::{Loan, Machine, Outcome};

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
    machine: Holder<'a>,
    names: Arc<[String]>,
    stage: QueryStage,
    /// The root of each variable in the terms that were bound.
    variables: Map<usize, usize>,
    /// The places in `names` of the variables that must be bound.
    pub(super) inputs: Vec<usize>,
    loans: Vec<&'a mut Loan>,
}

pub(super) enum Holder<'a> {
    Borrowed(&'a mut Machine),
    /// Empty once the engine has been given back.
    Owned(Option<Engine>),
}

impl Holder<'_> {
    fn get(&mut self) -> &mut Machine {
        match self {
            Holder::Borrowed(machine) => machine,
            Holder::Owned(engine) => {
                &mut engine.as_mut().expect("the query has its engine").machine
            }
        }
    }
}

enum QueryStage {
    Ready,
    /// Whether there may be more.
    Answered(bool),
    Paused,
    Refused(Error),
    Over,
}

/// The names of a query's variables, the list of them, and its goal.
pub(super) type QueryParts = (Arc<[String]>, Cell, Cell);

/// The places of a query's terms among the machine's roots.
const VARIABLES: usize = 0;
const VALUES: usize = 1;
const PENDING: usize = 2;
const GOAL: usize = 3;

/// Whether the machine stopped with an answer.
pub(super) fn answered(m: &mut Machine, outcome: Outcome) -> Result<bool> {
    match outcome {
        Outcome::Answer => Ok(true),
        Outcome::Failure | Outcome::Paused => Ok(false),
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
        Query::new(Holder::Borrowed(&mut self.machine), |m| read(m, text)).started()
    }

    /// As [`Engine::query`], for a query that owns its engine and so can be kept anywhere. An error in
    /// the text is its first answer. [`Query::into_engine`] gives the engine back.
    pub fn into_query(self, text: &str) -> Query<'static> {
        Query::new(Holder::Owned(Some(self)), |m| read(m, text))
    }

    /// Runs a goal once, and tells whether it succeeded. [Undefined](Answer::is_undefined) answers do not count.
    pub fn run(&mut self, text: &str) -> Result<bool> {
        let mut query = self.query(text)?;
        let mut found = query.advance()?;
        while found && is_undefined(query.machine.get()) {
            found = query.advance()?;
        }
        query.close().map(|()| found)
    }
}

fn read(m: &mut Machine, text: &str) -> Result<QueryParts> {
    let (names, variables, goal) = parse(m, text)?;
    // A variable that the host binds to `!` must cut nothing. An error shows when it runs.
    Ok((names, variables, m.body(goal).unwrap_or(goal)))
}

impl<'a> Query<'a> {
    pub(super) fn new(
        mut machine: Holder<'a>,
        build: impl FnOnce(&mut Machine) -> Result<QueryParts>,
    ) -> Query<'a> {
        let m = super::engine::begin(machine.get());
        let (names, stage) = match build(m) {
            Ok((names, variables, goal)) => {
                let (values, pending) = (m.heap.variable(), m.heap.variable());
                [variables, values, pending, goal].into_iter().for_each(|term| _ = m.hold(term));
                (names, QueryStage::Ready)
            }
            Err(error) => (Arc::default(), QueryStage::Refused(error)),
        };
        let (variables, inputs, loans) = Default::default();
        Query { machine, names, stage, variables, inputs, loans }
    }

    /// Gives at once the error that would be its first answer.
    pub(super) fn started(self) -> Result<Query<'a>> {
        if let QueryStage::Refused(error) = &self.stage { Err(error.clone()) } else { Ok(self) }
    }

    /// Lends the host's own data to this query, for [`Call::context`](crate::Call::context). There
    /// may be one loan of each type.
    pub fn with<T: Any + Send>(mut self, data: &'a mut T) -> Query<'a> {
        self.loans.push(data);
        self
    }

    /// Ends a query from [`Engine::into_query`], and gives its engine back. Any other query has none.
    pub fn into_engine(mut self) -> Option<Engine> {
        self.lending(Machine::end_query);
        if let Holder::Owned(engine) = &mut self.machine { engine.take() } else { None }
    }

    fn lending<T>(&mut self, run: impl FnOnce(&mut Machine) -> T) -> T {
        self.machine.get().borrowing(&mut self.loans, run)
    }

    /// Gives a variable a value before the query runs. The value is never read as Prolog text.
    /// If the query has no such variable, its first answer is an error.
    pub fn bind(mut self, name: &str, value: impl Into<Term>) -> Query<'a> {
        match self.stage {
            QueryStage::Refused(_) => return self,
            QueryStage::Over if self.machine.get().has_run() || self.names.is_empty() => {
                return self;
            }
            _ => {}
        }
        match self.try_bind(name, &value.into()) {
            Ok(true) => {}
            Ok(false) => self.stage = QueryStage::Over,
            Err(error) => self.stage = QueryStage::Refused(error),
        }
        self
    }

    fn try_bind(&mut self, name: &str, value: &Term) -> Result<bool> {
        if self.machine.get().has_run() {
            return Err(Error::plain(
                ErrorKind::Conversion,
                format!("{name} cannot be bound once the query has started"),
            ));
        }
        let m = self.machine.get();
        let variable = variable(m, position(&self.names, name)?);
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
    pub fn close(mut self) -> Result<()> {
        self.cut()
    }

    fn cut(&mut self) -> Result<()> {
        self.lending(|m| {
            let mut result = Ok(());
            while let Some(outcome) = m.run_cleanup() {
                result = result.and(answered(m, outcome).map(drop));
            }
            result
        })
    }

    /// Cuts the goal, and makes the next answer say so.
    pub(super) fn cancel(&mut self) {
        if self.may_have_more() {
            self.cut().ok();
            self.stage =
                QueryStage::Refused(Error::from_abort(self.machine.get(), Abort::Cancelled));
        }
    }

    /// Finds the next answer without converting it, and tells whether there is one.
    pub fn advance(&mut self) -> Result<bool> {
        self.run(None).map(|found| found == Some(true))
    }

    /// Whether there is another answer, or `None` if the slice has ended first.
    pub(super) fn run(&mut self, slice: Option<(u64, &Waker)>) -> Result<Option<bool>> {
        let is_cancelled = self.machine.get().signals.cancelled.load(Ordering::Relaxed);
        let is_first = match std::mem::replace(&mut self.stage, QueryStage::Over) {
            QueryStage::Ready => self.check_inputs().map(|()| true)?,
            QueryStage::Answered(_) if is_cancelled => {
                return Err(Error::from_abort(self.machine.get(), Abort::Cancelled));
            }
            QueryStage::Answered(_) | QueryStage::Paused => false,
            QueryStage::Refused(error) => return Err(error),
            QueryStage::Over => return Ok(Some(false)),
        };
        let outcome = self.lending(|m| {
            slice.into_iter().for_each(|(length, waker)| m.limit_slice(length, waker));
            if !is_first {
                return m.go_on();
            }
            let roots = [GOAL, VARIABLES, VALUES, PENDING].map(|root| m.root(root));
            let goal = m.heap.compound(known::ANSWER, &roots);
            m.restart_limits();
            m.solve(goal)
        });
        let m = self.machine.get();
        if matches!(outcome, Outcome::Paused) {
            self.stage = QueryStage::Paused;
            return Ok(None);
        }
        let found = answered(m, outcome)?;
        if found {
            self.stage = QueryStage::Answered(m.may_have_more_answers());
        }
        Ok(Some(found))
    }

    fn check_inputs(&mut self) -> Result<()> {
        let m = self.machine.get();
        let Some(&missing) = self.inputs.iter().find(|&&input| variable(m, input).is_var()) else {
            return Ok(());
        };
        let message = format!("the input {} was not bound", self.names[missing]);
        Err(Error::formal(ErrorKind::Conversion, Term::atom("instantiation_error"), message))
    }

    /// Whether its last slice ended in waiting for a future.
    pub(super) fn is_waiting(&mut self) -> bool {
        self.machine.get().is_waiting()
    }

    pub(super) fn latest_answer(&mut self) -> Result<Answer> {
        self.deliver(answer)
    }

    /// False if the query is known to have no further answer.
    pub fn may_have_more(&self) -> bool {
        !matches!(self.stage, QueryStage::Answered(false) | QueryStage::Over)
    }

    /// The latest answer as a top level shows it, such as `X = f(Y), dif(Y, a)`, with the engine's
    /// operators; `false` if there is none. With `max_length`, a term whose text would have more
    /// bytes than that is shortened with `...`.
    pub fn show(&mut self, max_length: Option<usize>) -> Result<String> {
        if !matches!(self.stage, QueryStage::Answered(_)) {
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
        self.machine.get().deliver(|m| read(m, &self.names)).unwrap_or_else(|stop| {
            self.stage = QueryStage::Over;
            Err(Error::from_fault(self.machine.get(), stop))
        })
    }
}

fn is_undefined(m: &mut Machine) -> bool {
    m.heap.as_cons(m.root(PENDING)).is_some_and(|(first, _)| first == m.atoms.cell("undefined"))
}

/// The value of one of a query's variables.
fn variable(m: &Machine, position: usize) -> Cell {
    let pairs =
        std::iter::successors(m.heap.as_cons(m.root(VARIABLES)), |pair| m.heap.as_cons(pair.1));
    pairs.map(|pair| m.heap.resolve(pair.0)).nth(position).unwrap_or(Cell::NIL)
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
        if !matches!(self.machine, Holder::Owned(None)) {
            self.lending(Machine::end_query);
        }
    }
}
