//! Loading a program for the host. Each directive runs as a query of its own, with the whole of
//! the limits, so one that passes a limit loses nothing but itself.

use std::path::Path;

use super::engine::with_machine;
use super::query::Holder;
use super::{Answer, Engine, Error, ErrorKind, Query, Result};
use crate::diagnostic::{Diagnostic, Limit, Location, Severity};
use crate::host::streams::Streams;
use crate::load::decode;
use crate::load::find::locate;
use crate::load::sources::SourceText;
use crate::load::stack::{self, Loader, Manner};
use crate::machine::{Machine, Outcome};
use crate::term::fault::Abort;
use crate::term::{self, Cell, known};

impl Engine {
    /// Adds the clauses in `text` and runs its directives, and gives the warnings.
    ///
    /// A clause or directive with an error is skipped and the rest is loaded; the `Err` then holds
    /// every [diagnostic](Error::diagnostics).
    pub fn consult_str(&mut self, text: &str) -> Result<Vec<Diagnostic>> {
        let source = SourceText::text("<text>", known::USER, false);
        consult(&mut self.machine, |m| stack::begin(m, source, text.to_owned(), Manner::Hosted))
    }

    /// As [`Engine::consult_str`], for a file, whose `.pl` or `.prolog` may be left out. Loading it again
    /// replaces its clauses. The sandbox does not apply to this file, but does to those it loads.
    pub fn consult_file(&mut self, path: impl AsRef<Path>) -> Result<Vec<Diagnostic>> {
        consult(&mut self.machine, |m| begin_file(m, path.as_ref()))
    }

    /// Replaces what was last loaded under this name, and gives the warnings. If there is any error,
    /// the engine stays as it was, but for the input and output that directives have done.
    ///
    /// ```
    /// let mut engine = oxylog::Engine::new();
    /// engine.load("policy", "deny(mallory).")?;
    /// assert!(engine.load("policy", "deny(mallory. deny(eve).").is_err());
    /// assert!(engine.run("deny(mallory), \\+ deny(eve)")?);
    /// # Ok::<(), oxylog::Error>(())
    /// ```
    pub fn load(&mut self, name: &str, text: &str) -> Result<Vec<Diagnostic>> {
        let source = SourceText::text(name, known::USER, true);
        self.load_whole(|m| stack::begin(m, source, text.to_owned(), Manner::Hosted))
    }

    /// As [`Engine::load`], for a file that [`Engine::consult_file`] would find.
    pub fn load_file(&mut self, path: impl AsRef<Path>) -> Result<Vec<Diagnostic>> {
        self.load_whole(|m| begin_file(m, path.as_ref()))
    }

    fn load_whole(
        &mut self,
        begin: impl FnOnce(&mut Machine) -> term::Result<(usize, u32)>,
    ) -> Result<Vec<Diagnostic>> {
        self.machine.end_leaked_query();
        self.machine.all_or_nothing::<Streams, _, _>(|m| consult(m, begin))
    }

    /// A warning for each place where a clause calls a predicate that nothing defines or asserts.
    pub fn check(&mut self) -> Vec<Diagnostic> {
        let query = Query::new(Holder::Borrowed(&mut self.machine), |m| {
            let variables = m.heap.variables(3);
            let goal = m.heap.compound(m.atoms.own("$undefined_call"), &[variables]);
            Ok((["Message", "File", "Line"].map(String::from).into(), variables, goal))
        });
        let warning = |answer: Result<Answer>| {
            let answer = answer?;
            let place = answer.get("File").ok().zip(answer.get("Line").ok());
            let location = place.map(|(file, line)| Location::of_line(file, line));
            Ok(Diagnostic { location, ..Diagnostic::warning(answer.get::<String>("Message")?) })
        };
        query
            .map(|answer| {
                warning(answer).unwrap_or_else(|error: Error| error.diagnostics()[0].clone())
            })
            .collect()
    }
}

fn begin_file(m: &mut Machine, path: &Path) -> term::Result<(usize, u32)> {
    let name = path.to_string_lossy();
    let (source, text) = match m.host.bundled(&name) {
        Some(text) => (SourceText::text(&name, known::USER, true), text),
        None => {
            let path = locate(path, None, |path| Ok(path.to_owned()))?;
            (SourceText::file(&path, known::USER), decode::read(m, &path)?)
        }
    };
    stack::begin(m, source, text, Manner::Hosted)
}

fn consult(
    m: &mut Machine,
    begin: impl FnOnce(&mut Machine) -> term::Result<(usize, u32)>,
) -> Result<Vec<Diagnostic>> {
    m.host.collected = Some(Vec::new());
    let limits = &mut m.limits;
    limits.load_deadline =
        limits.load_time.and_then(|limit| crate::limits::clock::now().checked_add(limit));
    let mut first = None;
    match with_machine(m, begin) {
        Ok((depth, _)) => {
            while load_step(m, depth, &mut first) && m.host.failure.is_none() {}
            stack::finish(m, depth);
        }
        Err(error) => report(m, error, &mut first),
    }
    m.limits.load_deadline = None;
    let diagnostics = m.host.collected.take().unwrap_or_default();
    if let Err(fault) = m.check_host() {
        return with_machine(m, |_| Err(fault));
    }
    match first {
        Some(error)
            if diagnostics.is_empty()
                || matches!(error.kind(), ErrorKind::Halt(_) | ErrorKind::Cancelled) =>
        {
            Err(error)
        }
        Some(error) => Err(error.among(diagnostics)),
        None if diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error) => {
            Err(Error::new(ErrorKind::Exception, None, diagnostics))
        }
        None => Ok(diagnostics),
    }
}

/// Loads up to the next directive and runs it. Tells whether there is more to do.
fn load_step(m: &mut Machine, depth: usize, first: &mut Option<Error>) -> bool {
    m.begin_query();
    let goal = m.heap.compound(m.atoms.own("$load_step"), &[Cell::count(depth)]);
    let outcome =
        if m.is_load_overdue() { Outcome::Abort(Abort::TimeLimit) } else { m.solve(goal) };
    let noted = m.state::<Loader>().first_error.take();
    if let Some(ball) = noted.filter(|_| first.is_none()).map(|ball| ball.load(&mut m.heap)) {
        let error = Error::from_ball(m, ball);
        let is_syntax =
            error.term().is_some_and(|ball| ball.to_string().starts_with("error(syntax_error("));
        *first = Some(if is_syntax { error.with_kind(ErrorKind::Syntax) } else { error });
    }
    let result = super::query::answered(m, outcome);
    m.end_query();
    result.unwrap_or_else(|error| {
        let goes_on = !matches!(error.kind(), ErrorKind::Halt(_) | ErrorKind::Cancelled);
        let is_late = error.kind() == ErrorKind::Limit(Limit::Time) && m.is_load_overdue();
        if goes_on {
            report(m, error, first);
        } else {
            *first = Some(error);
        }
        goes_on && !is_late
    })
}

fn report(m: &mut Machine, error: Error, first: &mut Option<Error>) {
    stack::report(m, error.diagnostics()[0].clone());
    first.get_or_insert(error);
}
