//! Everything that the command prints: answers to stdout, and messages and progress to stderr.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use crate::interrupt;

#[derive(Clone, Copy)]
pub enum Stream {
    Output,
    Error,
}

/// The end of each stream's last line, if that is unfinished.
static UNFINISHED: [Mutex<Vec<u8>>; 2] = [const { Mutex::new(Vec::new()) }; 2];
static SHOWING_PROGRESS: AtomicBool = AtomicBool::new(false);
/// Whether the reader of each stream has gone, as `head` does once it has seen enough.
static CLOSED: [AtomicBool; 2] = [const { AtomicBool::new(false) }; 2];
static STOPS_WHEN_CLOSED: AtomicBool = AtomicBool::new(true);
/// Why stdout first refused a write, if its reader was still there.
static FAILURE: OnceLock<io::ErrorKind> = OnceLock::new();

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
        match (result, *self) {
            (Err(error), _) if error.kind() == io::ErrorKind::BrokenPipe => {
                CLOSED[*self as usize].store(true, Relaxed);
                if is_cut_off() {
                    interrupt::cancel();
                }
                Ok(bytes.len())
            }
            (Err(error), Stream::Output) => {
                FAILURE.set(error.kind()).ok();
                Err(error)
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
        if self.write_all(text.as_bytes()).is_err() {
            interrupt::cancel();
        }
    }

    pub fn is_closed(self) -> bool {
        CLOSED[self as usize].load(Relaxed)
    }

    /// The columns of a terminal; `None` for a file or a pipe.
    pub fn width(self) -> Option<u16> {
        let terminal = match self {
            Stream::Output => console::Term::stdout(),
            Stream::Error => console::Term::stderr(),
        };
        self.is_terminal().then(|| terminal.size().1)
    }

    /// Breaks the lines that are too long for a terminal at spaces, and indents what follows.
    pub fn wrapped(self, text: &str) -> String {
        let Some(width) = self.width() else { return text.to_owned() };
        let options = textwrap::Options::new(width.into())
            .subsequent_indent("    ")
            .break_words(false)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        text.split('\n')
            .flat_map(|line| textwrap::wrap(line, &options))
            .collect::<Vec<_>>()
            .join("\n")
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
        let width = usize::from(self.width().unwrap_or(0)).saturating_sub(1);
        let hint = self.styled("2", &console::truncate_str(&format!("% {hint}"), width, ""));
        let draw =
            |text: &str| write!(io::stdout(), "{text}").and_then(|()| io::stdout().flush()).ok();
        draw(&format!("\x1bD\x1bM\x1b7\r\n{hint}\x1b8"));
        let result = wait();
        draw("\x1b[J");
        result
    }

    pub fn is_terminal(self) -> bool {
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

/// Chooses whether a write to a closed pipe stops the goal, or is only discarded.
pub fn stop_when_closed(stops: bool) {
    STOPS_WHEN_CLOSED.store(stops, Relaxed);
}

pub fn output_failure() -> Option<io::ErrorKind> {
    FAILURE.get().copied()
}

/// Whether the command should end because what it prints goes nowhere.
pub fn is_cut_off() -> bool {
    let is_closed = Stream::Output.is_closed() || Stream::Error.is_closed();
    is_closed && STOPS_WHEN_CLOSED.load(Relaxed) || output_failure().is_some()
}

/// Keeps one line of a terminal for progress.
pub fn progress(line: Option<&str>) {
    let line = line.filter(|_| Stream::Error.understands_escapes());
    if SHOWING_PROGRESS.swap(line.is_some(), Relaxed) || line.is_some() {
        let width = usize::from(Stream::Error.width().unwrap_or(0)).saturating_sub(1);
        write!(
            io::stderr(),
            "\r\x1b[K{}",
            console::truncate_str(line.unwrap_or_default(), width, "...")
        )
        .ok();
    }
}
