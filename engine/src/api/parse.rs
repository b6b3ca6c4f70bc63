//! The text of a query or a term: whether it is complete, and what it holds.

use std::sync::Arc;

use super::{Engine, Error, ErrorKind, Result, Term, transfer};
use crate::diagnostic::Location;
use crate::load::operators::read_with_private_operators;
use crate::machine::Machine;
use crate::messages;
use crate::syntax::{self, Reader, Sentence, SyntaxError};
use crate::term::{Cell, Terms, known};

/// How far a text has got toward being a query; see [`text_status`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum TextStatus {
    /// Only white space and comments.
    Blank,
    /// No full stop yet.
    Incomplete,
    /// The first query ends at this byte offset.
    Complete(usize),
}

/// For a prompt: tells whether to wait for more input.
///
/// ```
/// use oxylog::{TextStatus, text_status};
///
/// assert_eq!(text_status("X = 'a. b'"), TextStatus::Incomplete);
/// assert_eq!(text_status("true. more"), TextStatus::Complete(5));
/// ```
pub fn text_status(text: &str) -> TextStatus {
    let unfinished =
        || if syntax::is_blank(text) { TextStatus::Blank } else { TextStatus::Incomplete };
    syntax::sentence_end(text).map_or_else(unfinished, TextStatus::Complete)
}

/// `noun` says what the text should be.
fn read(m: &mut Machine, text: &str, noun: &str) -> Result<Sentence> {
    let start = || Reader::new(text).full_stop_optional();
    let mut reader = start();
    let refusal = |span, kind, message: &str| SyntaxError {
        span,
        kind,
        message: message.to_owned(),
        help: None,
    };
    let mut read = reader.read(&mut m.heap, &mut m.atoms, &m.syntax);
    if read.is_err()
        && let Some((sentence, rest, warning)) = read_with_private_operators(m, known::USER, start)
    {
        m.host.report(warning);
        (read, reader) = (Ok(Some(sentence)), rest);
    }
    let error = match read {
        Ok(Some(sentence)) if syntax::is_blank(&text[reader.offset()..]) => return Ok(sentence),
        Ok(Some(_)) => {
            let start = text.len() - text[reader.offset()..].trim_start().len();
            refusal(
                start..text.len(),
                "end_of_clause_expected",
                &format!("there is more after the full stop that ends the {noun}"),
            )
        }
        Ok(None) => refusal(0..0, "end_of_file", &format!("the {noun} is empty")),
        Err(error) => error,
    };
    let line = 1 + text[..error.span.start].matches('\n').count();
    let diagnostic = messages::syntax_error(
        &error,
        Location::new(&format!("<{noun}>"), text, line, error.span.clone()),
    );
    let term = Error::from_fault(m, error.into()).term().cloned();
    Err(Error::new(ErrorKind::Syntax, term, vec![diagnostic]))
}

/// The names of a query's variables, the list of them, and its goal.
pub(super) fn parse(m: &mut Machine, text: &str) -> Result<(Arc<[String]>, Cell, Cell)> {
    let sentence = read(m, text, "query")?;
    let variables = m.heap.list(sentence.variables.iter().map(|variable| variable.cell));
    let [mut goal] = m.heap.matching(sentence.term, known::QUERY).unwrap_or([sentence.term]);
    if sentence.has_functions {
        goal = m.heap.compound(m.atoms.own("$call_functions"), &[goal]);
    }
    Ok((sentence.variables.into_iter().map(|variable| variable.name).collect(), variables, goal))
}

/// Reads Prolog text, with the default operators. Never build the text from a user's input. Each
/// text numbers its variables from 0, so two terms that are bound in one query share theirs.
///
/// ```
/// let rule: oxylog::Term = "twice(X, Y) :- Y is 2 * X".parse()?;
/// let mut engine = oxylog::Engine::new();
/// engine.assert(rule)?;
/// assert!(engine.run("twice(2, 4)")?);
/// # Ok::<(), oxylog::Error>(())
/// ```
impl std::str::FromStr for Term {
    type Err = Error;

    fn from_str(text: &str) -> Result<Term> {
        let mut engine = Engine::new();
        let m = engine.begin();
        let term = read(m, text, "term")?.term;
        transfer::from_heap(m, term, &mut Default::default())
            .map_err(|fault| Error::from_fault(m, fault))
    }
}
