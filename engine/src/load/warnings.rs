//! What loading has to say about a text: syntax errors, singletons and misplaced clauses.

use super::sources::Sources;
use super::stack::{self, current};
use crate::compile::PredicateId;
use crate::diagnostic::Diagnostic;
use crate::machine::Machine;
use crate::messages;
use crate::program::Kind;
use crate::syntax::{Sentence, SyntaxError};
use crate::term::{Functor, Result, known};

pub(super) fn is_expansion_hook(functor: Functor) -> bool {
    matches!(functor.name(), known::TERM_EXPANSION | known::GOAL_EXPANSION)
        && matches!(functor.arity(), 2 | 4)
}

/// Looks at the first of a run of clauses for one predicate.
pub(super) fn warn_of_placing(m: &mut Machine, id: PredicateId) -> Result<()> {
    let load = current(m)?;
    load.previous = Some(id);
    let (is_first_run, source) =
        (load.defined.insert(id) || !load.warns_of_scattering, load.source);
    let predicate = &m.program[id];
    if predicate.kind != Kind::Static || predicate.multifile || is_expansion_hook(predicate.functor)
    {
        return Ok(());
    }
    let earlier = m
        .program
        .table(id)
        .and_then(|table| table.alive().next().map(|clause| table.origin(clause)));
    let Some(earlier) =
        earlier.filter(|origin| origin.source != 0 && (is_first_run || !predicate.discontiguous))
    else {
        return Ok(());
    };
    let name = messages::indicator(m, predicate.functor);
    let sources = m.state::<Sources>();
    let (other, are_files) = (
        sources.get(earlier.source).name.clone(),
        sources.get(source).replaces && sources.get(earlier.source).replaces,
    );
    let warning = if !is_first_run {
        Diagnostic::warning(format!("the clauses of {name} are not together")).help(format!(
            "the first is on line {}; if this is meant, add `:- discontiguous {name}.`",
            earlier.line
        ))
    } else if sources.owner(earlier.source) != sources.owner(source) && are_files {
        Diagnostic::warning(format!(
            "{name} is also defined in {other}, and now has the clauses of both"
        ))
        .help(format!("if this is meant, add `:- multifile {name}.`"))
    } else {
        return Ok(());
    };
    stack::report(m, warning);
    Ok(())
}

pub(super) fn warn_of_singletons(m: &mut Machine, sentence: &Sentence) -> Result<()> {
    let mut singletons = sentence
        .variables
        .iter()
        .filter(|variable| variable.occurrences == 1 && !variable.name.starts_with('_'));
    let Some(first) = singletons.next().filter(|_| !sentence.term.is_var()) else { return Ok(()) };
    if !current(m)?.warns_of_singletons {
        return Ok(());
    }
    let others: String =
        singletons.take(8).map(|variable| format!(", `{}`", variable.name)).collect();
    let message = match others.is_empty() {
        true => format!("singleton variable `{}`: it appears only once in its clause", first.name),
        false => format!(
            "singleton variables `{}`{others}: each appears only once in its clause",
            first.name
        ),
    };
    let location = Some(current(m)?.location(first.offset..first.offset + first.name.len()));
    let warning = Diagnostic::warning(message)
        .help(format!("check the spelling, or write `_{}` if that is meant", first.name));
    m.host.report(Diagnostic { location, ..warning });
    Ok(())
}

pub(super) fn report_syntax_error(m: &mut Machine, error: SyntaxError) -> Result<()> {
    let load = current(m)?;
    load.move_to(error.span.start.max(load.start));
    let diagnostic = messages::syntax_error(&error, load.location(error.span.clone()));
    let ball = m.error_term(error.into(), None);
    stack::note_error(m, ball);
    m.host.report(diagnostic);
    Ok(())
}
