//! Messages about a program: what is wrong, where, and how to mend it.

use std::fmt;
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Severity {
    /// Something was skipped or stopped.
    Error,
    /// It ran, but may not mean what was intended.
    Warning,
    /// For information.
    Note,
}

/// The limits that a [`Builder`](crate::Builder) sets.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Limit {
    /// [`Builder::max_memory`](crate::Builder::max_memory).
    Memory,
    /// [`Builder::max_inferences`](crate::Builder::max_inferences).
    Inferences,
    /// [`Builder::timeout`](crate::Builder::timeout).
    Time,
}

/// A place in Prolog text.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Location {
    /// The file's name as it was given, or a name such as `<query>`.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    /// The line in three parts: before the place, at it, and after it.
    excerpt: [String; 3],
    /// It stands for a whole clause, and has no excerpt.
    pub(crate) is_clause: bool,
}

impl Location {
    /// How many characters of a long line to show on each side.
    const CONTEXT: usize = 60;

    /// `line` is that of the span's start.
    pub(crate) fn new(file: &str, text: &str, line: usize, span: Range<usize>) -> Location {
        let line_start = text[..span.start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = text[span.start..].find('\n').map_or(text.len(), |at| span.start + at);
        let end = span.end.clamp(span.start, line_end);
        let before = &text[line_start..span.start];
        let column = before.chars().count() + 1;
        let head = |part: &str| match part.char_indices().nth(Self::CONTEXT) {
            Some((at, _)) => format!("{}...", &part[..at]),
            None => part.to_owned(),
        };
        let tail = match before.char_indices().nth_back(Self::CONTEXT) {
            Some((at, _)) => format!("...{}", &before[at..]),
            None => before.to_owned(),
        };
        let printable =
            |part: String| part.replace('\t', "    ").replace(char::is_control, "\u{fffd}");
        let excerpt = [tail, head(&text[span.start..end]), head(text[end..line_end].trim_end())]
            .map(printable);
        Location { file: file.to_owned(), line, column, excerpt, is_clause: false }
    }

    /// The place of a clause, whose text is no longer at hand.
    pub(crate) fn of_line(file: String, line: usize) -> Location {
        Location { file, line, column: 1, excerpt: Default::default(), is_clause: true }
    }

    /// The excerpt, with its widest part shortened until the whole fits in `width` columns.
    fn excerpt_within(&self, width: usize) -> [String; 3] {
        let mut parts = self.excerpt.clone();
        while parts.concat().width() > width.max(20) {
            let widest = (0..3).max_by_key(|&index| parts[index].width()).unwrap_or(0);
            let mut kept = parts[widest].chars();
            _ = if widest == 0 { kept.nth(3) } else { kept.nth_back(3) };
            let kept = kept.as_str();
            parts[widest] = if widest == 0 { format!("...{kept}") } else { format!("{kept}...") };
        }
        parts
    }
}

/// A clause that was running when an error was raised.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// Such as `allow/2`.
    pub predicate: String,
    /// Its first line, unless it was asserted.
    pub location: Option<Location>,
}

/// An error or a warning. It prints as a compiler's message does, and `{:#}` prints it in colour.
/// With a width, as in `{:80}`, the line of source is shortened to fit.
///
/// ```
/// let error = oxylog::Engine::new().consult_str("a(1).\nb(X) :- a(X) a(X).").unwrap_err();
/// let place = error.diagnostics()[0].location.as_ref().unwrap();
/// assert_eq!(place.line, 2);
/// ```
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// The cause, in plain words.
    pub message: String,
    /// Where, if that is known.
    pub location: Option<Location>,
    /// More about the circumstances.
    pub notes: Vec<String>,
    /// A likely fix.
    pub help: Option<String>,
    /// The limit that was reached, if that is the cause.
    pub limit: Option<Limit>,
    pub(crate) backtrace: Vec<Frame>,
}

impl Diagnostic {
    /// A message with no place, notes or help.
    pub fn new(severity: Severity, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity,
            message: message.into(),
            location: None,
            notes: Vec::new(),
            help: None,
            limit: None,
            backtrace: Vec::new(),
        }
    }

    pub(crate) fn error(message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Error, message)
    }

    pub(crate) fn warning(message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Warning, message)
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Diagnostic {
        Diagnostic { help: Some(help.into()), ..self }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (label, colour) = match self.severity {
            Severity::Error => ("error", "\x1b[1;31m"),
            Severity::Warning => ("warning", "\x1b[1;33m"),
            Severity::Note => ("note", "\x1b[1;32m"),
        };
        let [colour, bold, blue, plain] = [colour, "\x1b[1m", "\x1b[1;34m", "\x1b[0m"]
            .map(|code| if f.alternate() { code } else { "" });
        write!(f, "{colour}{label}{plain}{bold}: {}{plain}", self.message)?;
        let margin =
            " ".repeat(self.location.as_ref().map_or(1, |place| place.line.to_string().len()));
        if let Some(Location { file, line, .. }) = self.location.as_ref().filter(|at| at.is_clause)
        {
            write!(f, "\n{margin}{blue}-->{plain} {file}:{line}")?;
        } else if let Some(place @ Location { file, line, column, .. }) = &self.location {
            let width = f.width().unwrap_or(usize::MAX).saturating_sub(margin.len() + 3);
            let [before, at, after] = place.excerpt_within(width);
            write!(
                f,
                "\n{margin}{blue}-->{plain} {file}:{line}:{column}\n{margin} {blue}|\n{line} |{plain} {before}{at}{after}"
            )?;
            let (indent, carets) = (" ".repeat(before.width()), "^".repeat(at.width().max(1)));
            write!(f, "\n{margin} {blue}|{plain} {indent}{colour}{carets}{plain}")?;
        }
        let notes = self.notes.iter().map(|note| ("note", note));
        for (label, text) in notes.chain(self.help.iter().map(|help| ("help", help))) {
            write!(f, "\n{margin} {blue}={plain} {bold}{label}{plain}: {text}")?;
        }
        Ok(())
    }
}
