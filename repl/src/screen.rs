//! Everything that the command prints: answers to stdout, and messages and progress to stderr.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use oxylog::{Diagnostic, Error, ErrorKind, Limit, Severity};

#[derive(Clone, Copy)]
pub enum Stream {
    Output,
    Error,
}

/// The end of each stream's last line, if that is unfinished.
static UNFINISHED: [Mutex<Vec<u8>>; 2] = [const { Mutex::new(Vec::new()) }; 2];
static SHOWING_PROGRESS: AtomicBool = AtomicBool::new(false);
static SHOWN_ERROR: AtomicBool = AtomicBool::new(false);

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        progress(None);
        let line_start = bytes.iter().rposition(|&byte| byte == b'\n').map(|at| at + 1);
        let mut unfinished = self.unfinished();
        if line_start.is_some() || unfinished.len() > 4096 && !bytes.is_empty() {
            unfinished.clear();
        }
        unfinished.extend_from_slice(&bytes[line_start.unwrap_or(0)..]);
        let result = match self {
            Stream::Output => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
            Stream::Error => io::stderr().write_all(bytes),
        };
        match (result, self) {
            // Whoever reads the output has seen enough.
            (Err(error), _) if error.kind() == io::ErrorKind::BrokenPipe => std::process::exit(0),
            (Err(error), Stream::Output) => {
                writeln!(io::stderr(), "error: cannot write the output: {}", error.kind()).ok();
                std::process::exit(crate::ERROR.into())
            }
            _ => Ok(bytes.len()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream {
    pub fn print(mut self, text: &str) {
        self.write_all(text.as_bytes()).ok();
    }

    fn unfinished(self) -> MutexGuard<'static, Vec<u8>> {
        UNFINISHED[self as usize].lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn end_line(self) {
        if !self.unfinished().is_empty() {
            self.print("\n");
        }
    }

    /// Gives the unfinished line to something that will draw it again.
    pub fn take_unfinished_line(self) -> String {
        let line = String::from_utf8_lossy(&std::mem::take(&mut *self.unfinished())).into_owned();
        if self.understands_escapes() {
            write!(io::stdout(), "\r").and_then(|()| io::stdout().flush()).ok();
        }
        line
    }

    /// Shows a hint below the cursor for as long as `wait` takes.
    pub fn with_hint<T>(self, hint: &str, wait: impl FnOnce() -> T) -> T {
        if hint.is_empty() || !self.understands_escapes() {
            self.print(&if hint.is_empty() { String::new() } else { format!(" /* {hint} */") });
            return wait();
        }
        // Moving down and up first scrolls if it must, so that the saved position stays true.
        let width = usize::from(console::Term::stdout().size().1).saturating_sub(1);
        let hint = self.styled("2", &console::truncate_str(&format!("% {hint}"), width, ""));
        let draw =
            |text: &str| write!(io::stdout(), "{text}").and_then(|()| io::stdout().flush()).ok();
        draw(&format!("\x1bD\x1bM\x1b7\r\n{hint}\x1b8"));
        let result = wait();
        draw("\x1b[J");
        result
    }

    fn is_terminal(self) -> bool {
        match self {
            Stream::Output => io::stdout().is_terminal(),
            Stream::Error => io::stderr().is_terminal(),
        }
    }

    fn understands_escapes(self) -> bool {
        self.is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
    }

    pub fn has_colour(self) -> bool {
        self.understands_escapes()
            && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
    }

    /// `text` in the style that an ANSI `code` selects, if this stream has colour.
    pub fn styled(self, code: &str, text: &str) -> String {
        if self.has_colour() { format!("\x1b[{code}m{text}\x1b[0m") } else { text.to_owned() }
    }
}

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
    Stream::Error.print(&if Stream::Error.has_colour() {
        format!("{diagnostic:#}\n")
    } else {
        format!("{diagnostic}\n")
    });
}

/// Shows why a query ended. `text` is the query, if a user typed it as one.
pub fn error(error: &Error, text: Option<&str>) {
    if error.kind() == ErrorKind::Cancelled {
        return Stream::Error.print("\n% Interrupted.\n");
    }
    for mut message in error.diagnostics().iter().cloned() {
        if message.notes.is_empty() && text.is_some_and(|text| looks_like_a_clause(error, text)) {
            message.notes.push("the prompt runs goals; add a clause with assertz(Clause), or type clauses after [user]".to_owned());
        }
        diagnostic(&message);
    }
}

/// Whether the query is a rule, or a single call of a predicate that does not exist.
fn looks_like_a_clause(error: &Error, text: &str) -> bool {
    let unknown = || {
        let ("error", [formal, _]) = error.term()?.as_compound()? else { return None };
        let ("existence_error", [kind, indicator]) = formal.as_compound()? else { return None };
        indicator.as_compound()?.1.first()?.as_str().filter(|_| kind.as_str() == Some("procedure"))
    };
    unknown()
        .is_some_and(|name| matches!(name, ":-" | "-->") || text.trim_start().starts_with(name))
}

/// Keeps one line of a terminal for progress.
pub fn progress(line: Option<&str>) {
    let line = line.filter(|_| Stream::Error.understands_escapes());
    if SHOWING_PROGRESS.swap(line.is_some(), Relaxed) || line.is_some() {
        let width = usize::from(console::Term::stderr().size().1).saturating_sub(1);
        write!(
            io::stderr(),
            "\r\x1b[K{}",
            console::truncate_str(line.unwrap_or_default(), width, "...")
        )
        .ok();
    }
}

/// The full stop after an answer, which must not join a symbol before it.
pub fn full_stop(answer: &str) -> &'static str {
    let joins = |last: char| !last.is_alphanumeric() && !"_)]}'\"`!;".contains(last);
    if answer.ends_with(joins) { " ." } else { "." }
}
