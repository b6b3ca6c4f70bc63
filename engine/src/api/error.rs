//! Errors as values, and their way into and out of the machine.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use super::{Term, transfer};
use crate::diagnostic::{Diagnostic, Frame, Limit, Location, Severity};
use crate::machine::{Machine, State};
use crate::messages;
use crate::term::fault::{Abort, Cause, Part};
use crate::term::{Cell, Fault, Map};

/// A result with an oxylog [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something failed. After any error, the engine answers the next query.
///
/// ```
/// use oxylog::{Engine, ErrorKind};
///
/// let error = Engine::new().run("X is 1 / 0").unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Exception);
/// assert!(error.term().unwrap().to_string().starts_with("error(evaluation_error(zero_divisor)"));
/// assert_eq!(error.to_string(), "(is)/2: division by zero");
/// ```
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    term: Option<Term>,
    /// At least one of them is an error.
    diagnostics: Vec<Diagnostic>,
    source: Option<HostError>,
}

type HostError = Arc<AssertUnwindSafe<Box<dyn std::error::Error + Send + Sync>>>;

/// The last error of the host's own that a predicate threw, with the message in its ball.
#[derive(Clone, Default)]
struct Thrown(Option<(String, HostError)>);

impl State for Thrown {
    fn end_query(&mut self) {
        self.0 = None;
    }
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Text that is not Prolog; see [`Error::location`].
    Syntax,
    /// An exception that nothing caught; see [`Error::term`].
    Exception,
    /// One of the engine's limits was reached.
    Limit(Limit),
    /// [`CancelHandle::cancel`](crate::CancelHandle::cancel) was called.
    Cancelled,
    /// The program called `halt/0,1`, with this status.
    Halt(i32),
    /// A term is not of the type that was asked for, or a query has no such variable.
    Conversion,
    /// A host predicate panicked, or one of the streams or handlers that the [`Builder`](crate::Builder) was given.
    HostPanic,
}

impl Error {
    pub(super) fn new(kind: ErrorKind, term: Option<Term>, diagnostics: Vec<Diagnostic>) -> Error {
        Error(Box::new(Details { kind, term, diagnostics, source: None }))
    }

    pub(super) fn plain(kind: ErrorKind, message: impl Into<String>) -> Error {
        let limit = if let ErrorKind::Limit(limit) = kind { Some(limit) } else { None };
        Error::new(kind, None, vec![Diagnostic { limit, ..Diagnostic::error(message) }])
    }

    /// What kind of error this is. For a load, it is that of the first.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The ball of an exception, or the goal that halted.
    pub fn term(&self) -> Option<&Term> {
        self.0.term.as_ref()
    }

    /// Where the first error is: in the text of a program or a query, or else the clause that raised it.
    pub fn location(&self) -> Option<&Location> {
        self.first().location.as_ref()
    }

    /// The full message or, for a load, every error and warning in order.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0.diagnostics
    }

    /// The program's clauses that were running, innermost first. A clause that has made its last call
    /// is no longer among them.
    pub fn backtrace(&self) -> &[Frame] {
        &self.first().backtrace
    }

    /// Wraps an error of the host's own. A host predicate throws it as `error(host_error(Message), _)`.
    pub fn host(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Error {
        error.into().downcast().map_or_else(
            |other| {
                let mut error = Error::plain(ErrorKind::Exception, other.to_string());
                error.0.source = Some(Arc::new(AssertUnwindSafe(other)));
                error
            },
            |own| *own,
        )
    }

    /// The host's own error, if it is of this type.
    ///
    /// ```
    /// let mut engine = oxylog::Engine::new();
    /// engine.register("parse", |text: String| text.parse::<i64>())?;
    /// let error = engine.run("parse(twelve, _)").unwrap_err();
    /// assert!(error.downcast_ref::<std::num::ParseIntError>().is_some());
    /// # Ok::<(), oxylog::Error>(())
    /// ```
    pub fn downcast_ref<E: std::error::Error + 'static>(&self) -> Option<&E> {
        std::error::Error::source(self)?.downcast_ref()
    }

    /// The error of a whole load, of which this was the first.
    pub(super) fn among(mut self, diagnostics: Vec<Diagnostic>) -> Error {
        self.0.diagnostics = diagnostics;
        self
    }

    fn first(&self) -> &Diagnostic {
        let mut errors =
            self.0.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
        errors.next().unwrap_or(&self.0.diagnostics[0])
    }

    /// For a host predicate: throws `ball` as it is.
    pub fn throw(ball: impl Into<Term>) -> Error {
        let ball = ball.into();
        let message = format!("unhandled exception: {ball:.240}");
        Error::new(ErrorKind::Exception, Some(ball), vec![Diagnostic::error(message)])
    }

    /// `error(Formal, _)`, whose context the machine fills in.
    pub(super) fn formal(kind: ErrorKind, formal: Term, message: String) -> Error {
        let context =
            Term::compound("context", [Term::Variable(usize::MAX), Term::Variable(usize::MAX - 1)]);
        let mut error = Error::plain(kind, message);
        error.0.term = Some(Term::compound("error", [formal, context]));
        error
    }

    /// `type_error(Expected, Found)`, or `instantiation_error` if `found` is a variable.
    pub fn type_error(expected: &str, found: impl Into<Term>) -> Error {
        Error::wrong("type_error", expected, found.into())
    }

    /// `domain_error(Domain, Found)`, or `instantiation_error` if `found` is a variable.
    pub fn domain_error(domain: &str, found: impl Into<Term>) -> Error {
        Error::wrong("domain_error", domain, found.into())
    }

    fn wrong(name: &str, expected: &str, found: Term) -> Error {
        let wanted = messages::with_article(expected);
        let (message, formal) = match found {
            Term::Variable(_) => (
                format!("expected {wanted}, found an unbound variable"),
                Term::atom("instantiation_error"),
            ),
            _ => (
                format!("expected {wanted}, found {found:.240}"),
                Term::compound(name, [Term::atom(expected), found]),
            ),
        };
        Error::formal(ErrorKind::Conversion, formal, message)
    }

    pub(super) fn out_of_range(name: &str, found: &Term) -> Error {
        Error::unrepresentable(name, &format!("{found:.240} does not fit in {name}"))
    }

    pub(super) fn unrepresentable(limit: &str, message: &str) -> Error {
        let formal = Term::compound("representation_error", [limit]);
        Error::formal(ErrorKind::Conversion, formal, message.to_owned()).with_detail(message)
    }

    /// Adds the cause in plain words, to the message and to the context of an `error/2` term.
    #[must_use]
    pub fn because(mut self, cause: impl AsRef<str>) -> Error {
        self.0.diagnostics[0].message += &format!(": {}", cause.as_ref());
        self.with_detail(cause.as_ref())
    }

    pub(super) fn of_variable(mut self, name: &str) -> Error {
        self.0.diagnostics[0].message.insert_str(0, &format!("{name}: "));
        self
    }

    pub(super) fn with_detail(mut self, detail: &str) -> Error {
        if let Some(("error", [formal, _])) = self.term().and_then(Term::as_compound) {
            let context =
                Term::compound("context", [Term::Variable(usize::MAX), Term::atom(detail)]);
            self.0.term = Some(Term::compound("error", [formal.clone(), context]));
        }
        self
    }

    pub(super) fn from_abort(m: &Machine, abort: Abort) -> Error {
        match abort {
            Abort::Halt(given) => {
                let status = given.unwrap_or(0);
                let message = Diagnostic::error(format!("the program halted with status {status}"));
                Error::new(
                    ErrorKind::Halt(status),
                    Some(Term::compound("halt", given)),
                    vec![message],
                )
            }
            Abort::Cancelled => Error::plain(ErrorKind::Cancelled, "the query was cancelled"),
            Abort::HostPanic(message) => Error::plain(ErrorKind::HostPanic, message),
            Abort::TimeLimit => {
                let limit = if m.is_load_overdue() { m.limits.load_time } else { m.limits.time };
                let seconds = limit.unwrap_or_default().as_secs_f64();
                Error::plain(
                    ErrorKind::Limit(Limit::Time),
                    format!("out of time (the limit is {seconds} s)"),
                )
            }
            Abort::InferenceLimit => {
                let limit = m.limits.inferences.unwrap_or_default();
                Error::plain(
                    ErrorKind::Limit(Limit::Inferences),
                    format!("out of inferences (the limit is {limit})"),
                )
            }
        }
    }

    pub(super) fn from_ball(m: &mut Machine, ball: Cell) -> Error {
        let term = transfer::from_heap(m, ball, &mut Default::default()).ok();
        let diagnostic = messages::describe(m, ball);
        let thrown = m.state::<Thrown>().0.clone().filter(|(message, _)| {
            let formal = Term::compound("host_error", [Term::atom(&**message)]);
            matches!(term.as_ref().and_then(Term::as_compound), Some(("error", [own, _])) if *own == formal)
        });
        let kind = diagnostic.limit.map_or(ErrorKind::Exception, ErrorKind::Limit);
        let mut error = Error::new(kind, term, vec![diagnostic]);
        error.0.source = thrown.map(|(_, source)| source);
        error
    }

    pub(crate) fn from_fault(m: &mut Machine, fault: Fault) -> Error {
        if let Cause::Abort(abort) = *fault.0 {
            return Error::from_abort(m, abort);
        }
        m.backtrace().clear();
        let ball = m.error_term(fault, None);
        Error::from_ball(m, ball)
    }

    pub(super) fn with_kind(mut self, kind: ErrorKind) -> Error {
        self.0.kind = kind;
        self
    }

    /// What a host predicate that returns this error does to its query.
    pub(crate) fn into_fault(
        self,
        m: &mut Machine,
        culprit: Cell,
        variables: &mut Map<usize, Cell>,
    ) -> Fault {
        use crate::term::{Terms, known};
        let message = self.to_string();
        match (self.kind(), self.term()) {
            (ErrorKind::Cancelled, _) => Abort::Cancelled.into(),
            (ErrorKind::Halt(status), _) => Abort::Halt(Some(status)).into(),
            (ErrorKind::HostPanic, _) => Abort::HostPanic(message).into(),
            (ErrorKind::Limit(Limit::Time), _) => Abort::TimeLimit.into(),
            (ErrorKind::Limit(Limit::Inferences), _) => Abort::InferenceLimit.into(),
            (_, None) => {
                m.state::<Thrown>().0 = self.0.source.clone().map(|own| (message.clone(), own));
                Fault::error("host_error", vec![Part::Text(message.clone())]).because(message)
            }
            (_, Some(term)) => transfer::to_heap(&mut m.heap, &mut m.atoms, term, variables)
                .map_or_else(
                    |fault| fault,
                    |ball| {
                        let context = m
                            .heap
                            .matching(ball, known::ERROR)
                            .and_then(|[_, context]| m.heap.matching(context, known::CONTEXT));
                        if let Some([place, _]) = context.filter(|[place, _]| place.is_var()) {
                            m.unify(place, culprit);
                        }
                        Fault::ball(ball)
                    },
                ),
        }
    }
}

/// One line. [`Error::diagnostics`] has the rest.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Location { file, line, column, .. }) =
            self.location().filter(|at| !at.is_clause)
        {
            write!(f, "{file}:{line}:{column}: ")?;
        }
        f.write_str(&self.first().message)?;
        match self
            .diagnostics()
            .iter()
            .filter(|diagnostic| diagnostic.severity == Severity::Error)
            .count()
        {
            0 | 1 => Ok(()),
            2 => write!(f, " (and 1 more error)"),
            count => write!(f, " (and {} more errors)", count - 1),
        }
    }
}

/// The kind and every diagnostic, as `unwrap` and `main` should show them. `{:#?}` gives the fields.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.alternate() {
            return f.debug_tuple("Error").field(&self.0).finish();
        }
        write!(f, "{:?}", self.kind())?;
        self.diagnostics().iter().try_for_each(|diagnostic| write!(f, "\n{diagnostic}"))
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source.as_ref().map(|own| &*own.0 as _)
    }
}
