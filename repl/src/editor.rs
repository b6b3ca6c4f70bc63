//! The line editor: history, queries over several lines, and completion.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use oxylog::{Severity, TextStatus};
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{
    Cmd, CompletionType, ConditionalEventHandler, Config, Context, Event, EventContext,
    EventHandler, KeyEvent,
};

use crate::history::HistoryFile;
use crate::screen::Stream;
use crate::{highlight, messages};

pub enum Typed {
    Text(String),
    /// Ctrl-C.
    Interrupted,
    /// Ctrl-O.
    ShowAll,
    End,
}

/// Queries and goals must read through one editor, because it holds the keys that were typed ahead.
pub struct Editor {
    lines: rustyline::Editor<Helper, FileHistory>,
    history: HistoryFile,
    show_all: Arc<AtomicBool>,
}

impl Editor {
    pub fn new() -> rustyline::Result<Editor> {
        let config =
            Config::builder().completion_type(CompletionType::List).max_history_size(5000)?.build();
        let mut lines = rustyline::Editor::with_config(config)?;
        let show_all = Arc::new(AtomicBool::new(false));
        lines.bind_sequence(
            KeyEvent::ctrl('O'),
            EventHandler::Conditional(Box::new(ShowAll(show_all.clone()))),
        );
        let history = HistoryFile::load(lines.history_mut());
        Ok(Editor { lines, history, show_all })
    }

    /// Reads whole queries. `predicates` are the names and arities to complete.
    pub fn read_queries(&mut self, prompt: &str, predicates: Vec<(String, usize)>) -> Typed {
        self.lines.set_helper(Some(Helper {
            predicates,
            files: FilenameCompleter::new(),
            matches_brackets: AtomicBool::new(true),
        }));
        let typed = self.read(prompt);
        if let Typed::Text(text) = &typed {
            self.history.add(self.lines.history_mut(), text.trim());
        }
        typed
    }

    /// Reads a line of any text, which stays out of the history.
    pub fn read_line(&mut self, prompt: &str) -> Typed {
        self.lines.set_helper(None);
        // Nothing is completed here, and a pasted tab may be all that separates two words.
        let tab = KeyEvent::from('\t');
        self.lines.bind_sequence(tab, Cmd::Insert(1, "\t".into()));
        let typed = self.read(prompt);
        self.lines.unbind_sequence(tab);
        typed
    }

    fn read(&mut self, prompt: &str) -> Typed {
        match self.lines.readline(prompt) {
            Ok(text) => Typed::Text(text),
            Err(ReadlineError::Interrupted) if self.show_all.swap(false, Ordering::Relaxed) => {
                Typed::ShowAll
            }
            Err(ReadlineError::Interrupted) => Typed::Interrupted,
            Err(ReadlineError::Io(error)) if error.kind() == std::io::ErrorKind::InvalidData => {
                messages::say(Severity::Warning, "the line was dropped: it is not UTF-8".into());
                Typed::Text(String::new())
            }
            Err(_) => Typed::End,
        }
    }
}

struct ShowAll(Arc<AtomicBool>);

impl ConditionalEventHandler for ShowAll {
    fn handle(
        &self,
        _: &Event,
        _: rustyline::RepeatCount,
        _: bool,
        context: &EventContext,
    ) -> Option<Cmd> {
        context.line().is_empty().then(|| {
            self.0.store(true, Ordering::Relaxed);
            Cmd::Interrupt
        })
    }
}

#[derive(rustyline::Helper, rustyline::Hinter)]
struct Helper {
    predicates: Vec<(String, usize)>,
    files: FilenameCompleter,
    /// Off for the last drawing of a line, which stays on the screen.
    matches_brackets: AtomicBool,
}

impl Validator for Helper {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let mut rest = context.input();
        while let TextStatus::Complete(end) = oxylog::text_status(rest) {
            rest = &rest[end..];
        }
        // An empty line ends any query, so that an unclosed quote cannot trap the user.
        let is_open = oxylog::text_status(rest) == TextStatus::Incomplete && !rest.ends_with('\n');
        Ok(if is_open { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl Completer for Helper {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let before = &line[..cursor];
        let start = before.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len();
        let (lead, word) = before.split_at(start);
        let named = |name: &str, display: String| Pair { display, replacement: name.to_owned() };
        if lead.ends_with("example:") {
            let names =
                crate::EXAMPLES.iter().map(|(name, _)| *name).filter(|name| name.starts_with(word));
            return Ok((start, names.map(|name| named(name, name.to_owned())).collect()));
        }
        let is_quoted =
            before.matches('\'').count() % 2 == 1 || before.matches('"').count() % 2 == 1;
        if is_quoted {
            return self.files.complete_path(line, cursor);
        }
        let path_start =
            before.trim_end_matches(|c: char| c.is_alphanumeric() || "_/".contains(c)).len();
        let opening = before[..path_start].trim();
        if opening == "["
            || ["consult(", "ensure_loaded(", "use_module("]
                .iter()
                .any(|goal| opening.ends_with(goal))
        {
            let (_, mut files) =
                self.files.complete_path(&before[path_start..], cursor - path_start)?;
            files.retain(|file| {
                file.replacement.ends_with(".pl") || file.replacement.ends_with('/')
            });
            files.iter_mut().for_each(|file| {
                file.replacement = file.replacement.trim_end_matches(".pl").to_owned()
            });
            return Ok((path_start, files));
        }
        let mut found: Vec<_> = self
            .predicates
            .iter()
            .filter(|(name, _)| !word.is_empty() && name.starts_with(word))
            .collect();
        found.sort();
        Ok((
            start,
            found.into_iter().map(|(name, arity)| named(name, format!("{name}/{arity}"))).collect(),
        ))
    }
}

impl Highlighter for Helper {
    fn highlight<'l>(&self, line: &'l str, cursor: usize) -> Cow<'l, str> {
        let cursor = self.matches_brackets.load(Ordering::Relaxed).then_some(cursor);
        if Stream::Output.has_colour() {
            highlight::colour(line, cursor).into()
        } else {
            line.into()
        }
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        self.matches_brackets.store(kind != CmdKind::ForcedRefresh, Ordering::Relaxed);
        Stream::Output.has_colour()
    }
}
