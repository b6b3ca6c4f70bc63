//! Errors and warnings, with the command's own advice, laid out for the terminal.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use oxylog::{Diagnostic, Error, ErrorKind, Limit, Severity};

use crate::screen::Stream;
use crate::wording;

static SHOWN_ERROR: AtomicBool = AtomicBool::new(false);

pub fn has_shown_error() -> bool {
    SHOWN_ERROR.load(Relaxed)
}

pub fn diagnostic(diagnostic: &Diagnostic) {
    SHOWN_ERROR.fetch_or(diagnostic.severity == Severity::Error, Relaxed);
    let mut diagnostic = diagnostic.clone();
    let advice = match diagnostic.limit {
        Some(Limit::Memory) => {
            Some("if the program needs more, raise the limit with --max-memory".to_owned())
        }
        Some(Limit::Inferences) => Some("raise the limit with --max-inferences".to_owned()),
        Some(Limit::Time) => Some("raise the limit with --timeout".to_owned()),
        _ => diagnostic
            .message
            .contains("example:")
            .then(|| format!("the examples are {}", crate::options::example_names())),
    };
    diagnostic.help = diagnostic.help.or(advice);
    if Stream::Output.is_terminal() {
        Stream::Output.end_line();
    }
    Stream::Error.end_line();
    let width = Stream::Error.width().unwrap_or(u16::MAX).into();
    let text = if Stream::Error.has_colour() {
        format!("{diagnostic:#width$}\n")
    } else {
        format!("{diagnostic:width$}\n")
    };
    Stream::Error.print(&Stream::Error.wrapped(&text));
}

pub fn say(severity: Severity, message: String) {
    diagnostic(&Diagnostic::new(severity, message));
}

/// Shows why a query ended. `text` is the query, if a user typed it as one.
pub fn error(error: &Error, text: Option<&str>) {
    if error.kind() == ErrorKind::Cancelled {
        return Stream::Error.print("\n% Interrupted.\n");
    }
    wording::explained(error, text).for_each(|message| diagnostic(&message));
}
