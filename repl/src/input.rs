//! The one input that queries and goals share. A goal that reads takes whatever follows its query,
//! whether that was typed, pasted or piped, and the next query starts where the goal stopped.

use std::io::{self, BufRead, Read};
use std::sync::{Mutex, MutexGuard, PoisonError};

use console::{Key, Term};
use oxylog::{Engine, Severity, TextStatus, text_status};

use crate::editor::{Editor, Typed};
use crate::screen::Stream;
use crate::{interrupt, messages};

/// Text that has been read, and that no query or goal has taken yet.
static WAITING: Mutex<String> = Mutex::new(String::new());
/// `None` unless a person is at the prompt.
static EDITOR: Mutex<Option<Editor>> = Mutex::new(None);

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Reads through the line editor from now on, and lets goals such as the tracer read single keys.
pub fn use_terminal(engine: &mut Engine) -> rustyline::Result<()> {
    *lock(&EDITOR) = Some(Editor::new()?);
    let read = |call: &mut oxylog::Call| {
        let key = read_key();
        call.check()?;
        call.set(0, key.map_or(-1, |key| key as i64));
        Ok(true)
    };
    engine.register_raw("get_single_char", 1, read).ok();
    Ok(())
}

pub fn ask_for_queries(prompt: &str, predicates: Vec<(String, usize)>) -> Typed {
    lock(&EDITOR).as_mut().map_or(Typed::End, |editor| editor.read_queries(prompt, predicates))
}

pub fn push(text: &str) {
    lock(&WAITING).push_str(text);
}

/// Takes the first whole query that waits, or if no more text will come, whatever is left.
pub fn take_query(is_over: bool) -> Option<String> {
    let mut waiting = lock(&WAITING);
    let end = match text_status(&waiting) {
        TextStatus::Complete(end) => end,
        _ if !is_over => return None,
        TextStatus::Incomplete => waiting.trim_end_matches('\n').len(),
        _ => {
            waiting.clear();
            return None;
        }
    };
    let query = waiting[..end].trim_start().to_owned();
    // Spaces and a comment after the full stop belong to the query.
    let rest = first_line(&waiting[end..]);
    let skipped = if text_status(rest) == TextStatus::Blank { rest.len() } else { 0 };
    waiting.drain(..end + skipped);
    Some(query)
}

fn first_line(text: &str) -> &str {
    text.split_inclusive('\n').next().unwrap_or_default()
}

pub fn next_piped_query() -> Option<String> {
    let mut query = take_query(false);
    while query.is_none() {
        let line = read_piped_line();
        if line.is_empty() {
            return take_query(true);
        }
        let text = String::from_utf8_lossy(&line);
        if text.as_bytes() != line {
            let message = format!("replaced bytes that are not UTF-8 in: {}", text.trim());
            messages::say(Severity::Warning, message);
        }
        push(text.trim_start_matches('\u{feff}'));
        if line.contains(&b'.') {
            query = take_query(false);
        }
    }
    query
}

/// `None` for Ctrl-C, Ctrl-D, or the end of the input.
pub fn read_key() -> Option<char> {
    let terminal = if Term::stdout().is_term() { Term::stdout() } else { Term::stderr() };
    if !terminal.is_term() {
        return read_piped_line().first().map(|&byte| char::from(byte));
    }
    match terminal.read_key_raw().ok()? {
        Key::CtrlC => {
            interrupt::cancel();
            None
        }
        Key::Char('\u{4}') => None,
        Key::Char(key) => Some(key),
        Key::Enter => Some('\n'),
        Key::Tab => Some('\t'),
        _ => Some(char::REPLACEMENT_CHARACTER),
    }
}

/// A line of stdin with its newline; an empty one at the end.
fn read_piped_line() -> Vec<u8> {
    let mut line = Vec::new();
    io::stdin().lock().read_until(b'\n', &mut line).ok();
    line
}

/// The next line for a goal, with its newline; an empty one at the end of the input.
fn read_line() -> Vec<u8> {
    while lock(&WAITING).is_empty() {
        let Some(editor) = &mut *lock(&EDITOR) else { return read_piped_line() };
        // The editor redraws its line, so the goal's own prompt must become the editor's.
        let prompt = Stream::Output.take_unfinished_line();
        match editor.read_line(if prompt.is_empty() { "|: " } else { &prompt }) {
            // A paste may hold many lines.
            Typed::Text(text) => push(&(text + "\n")),
            Typed::ShowAll => {}
            Typed::Interrupted => {
                interrupt::cancel();
                break;
            }
            Typed::End => break,
        }
    }
    let mut waiting = lock(&WAITING);
    let length = first_line(&waiting).len();
    waiting.drain(..length).collect::<String>().into_bytes()
}

/// Gives the engine one line at a time, so that it never holds the queries that come later.
#[derive(Default)]
pub struct GoalInput {
    line: io::Cursor<Vec<u8>>,
}

impl BufRead for GoalInput {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.line.fill_buf()?.is_empty() {
            self.line = io::Cursor::new(read_line());
        }
        self.line.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        self.line.consume(count);
    }
}

impl Read for GoalInput {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.line.read(buffer)
    }
}
