//! What Prolog goals read, and the keys that answer a question or stop a goal.

use std::io::{self, BufRead, Read};
use std::sync::OnceLock;

use console::{Key, Term};
use oxylog::{CancelHandle, Engine};
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use crate::screen::Stream;

static CANCEL: OnceLock<CancelHandle> = OnceLock::new();

fn cancel() {
    CANCEL.get().into_iter().for_each(CancelHandle::cancel);
}

/// Makes Ctrl-C stop the engine's goal, and lets goals such as the tracer read single keys.
pub fn connect(engine: &mut Engine) {
    CANCEL.set(engine.cancel_handle()).ok();
    ctrlc::set_handler(cancel).ok();
    let read = |call: &mut oxylog::Call| {
        let key = read_key();
        call.check()?;
        call.set(0, key.map_or(-1, |key| key as i64));
        Ok(true)
    };
    engine.register_raw("get_single_char", 1, read).ok();
}

/// `None` for Ctrl-C, Ctrl-D, or the end of the input.
pub fn read_key() -> Option<char> {
    let terminal = if Term::stdout().is_term() { Term::stdout() } else { Term::stderr() };
    if !terminal.is_term() {
        return read_piped_line().first().map(|&byte| char::from(byte));
    }
    match terminal.read_key_raw().ok()? {
        Key::CtrlC => {
            cancel();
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
pub fn read_piped_line() -> Vec<u8> {
    let mut line = Vec::new();
    io::stdin().lock().read_until(b'\n', &mut line).ok();
    line
}

/// Takes one line of stdin at a time, so that goals and the reader of queries can share it.
pub struct Input {
    line: io::Cursor<Vec<u8>>,
    editor: Option<DefaultEditor>,
}

impl Input {
    pub fn new(is_interactive: bool) -> Input {
        Input {
            line: io::Cursor::default(),
            editor: is_interactive.then(|| DefaultEditor::new().ok()).flatten(),
        }
    }

    fn read_line(&mut self) -> Vec<u8> {
        let Some(editor) = &mut self.editor else { return read_piped_line() };
        // The editor redraws its line, so the goal's own prompt must become the editor's.
        let prompt = Stream::Output.take_unfinished_line();
        match editor.readline(if prompt.is_empty() { "|: " } else { &prompt }) {
            Ok(line) => (line + "\n").into_bytes(),
            Err(error) => {
                if matches!(error, ReadlineError::Interrupted) {
                    cancel();
                }
                Vec::new()
            }
        }
    }
}

impl BufRead for Input {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.line.fill_buf()?.is_empty() {
            self.line = io::Cursor::new(self.read_line());
        }
        self.line.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        self.line.consume(count);
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.line.read(buffer)
    }
}
