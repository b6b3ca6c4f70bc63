//! The engine's open streams, their aliases, and reading and writing on them.
//!
//! A stream is the term `'$stream'(N)`, and no number is used twice. The three standard streams
//! belong to the host and are always open. A clone of an engine has only those three.

mod encoding;
mod stream;

use std::collections::BTreeMap;
use std::io;

use crate::diagnostic::Diagnostic;
use crate::limits::checkpoint;
use crate::machine::{Machine, State};
use crate::term::{Cell, Fault, Result, Terms, fault::Part, known};
pub use encoding::Encoding;
pub use stream::{
    Buffering, Device, Direction, EofAction, Stream, StreamPosition, Unrepresentable, column_after,
};

/// The number of an open stream.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Id(pub usize);

impl Id {
    pub const INPUT: Id = Id(0);
    pub const OUTPUT: Id = Id(1);
    pub const ERROR: Id = Id(2);

    pub fn term(self, m: &mut Machine) -> Cell {
        m.heap.compound(known::STREAM, &[Cell::count(self.0)])
    }

    pub fn get(self, m: &mut Machine) -> &mut Stream {
        m.state::<Streams>().open.get_mut(&self).expect("an id is checked before it is used")
    }
}

const STANDARD_ALIASES: [(&str, Id); 3] =
    [("user_input", Id::INPUT), ("user_output", Id::OUTPUT), ("user_error", Id::ERROR)];

pub struct Streams {
    open: BTreeMap<Id, Stream>,
    pub aliases: BTreeMap<String, Id>,
    pub input: Id,
    pub output: Id,
    next: usize,
}

impl Default for Streams {
    fn default() -> Streams {
        let aliases = STANDARD_ALIASES.iter().map(|&(name, id)| (name.into(), id)).collect();
        let mut streams = Streams {
            open: BTreeMap::new(),
            aliases,
            input: Id::INPUT,
            output: Id::OUTPUT,
            next: 0,
        };
        for (device, direction) in [
            (Device::HostInput, Direction::Input),
            (Device::HostOutput, Direction::Output),
            (Device::HostError, Direction::Output),
        ] {
            let mut stream = Stream::new(device, direction);
            stream.eof_action = EofAction::Reset;
            if direction == Direction::Output {
                (stream.mode, stream.unrepresentable) = ("append", Unrepresentable::Unicode);
            }
            streams.add(stream);
        }
        streams
    }
}

impl Clone for Streams {
    fn clone(&self) -> Streams {
        Streams { next: self.next, ..Streams::default() }
    }
}

impl State for Streams {
    fn bytes(&self) -> usize {
        let aliases = self.aliases.keys().map(|alias| 96 + alias.len());
        self.open.values().map(Stream::bytes).chain(aliases).sum()
    }

    /// Writes out what files still hold, since the host may exit, and undoes any capture of
    /// output that a limit or a cancellation cut short.
    fn end_query(&mut self) {
        let is_capture = |stream: &Stream| {
            matches!(stream.device, Device::Memory) && stream.direction == Direction::Output
        };
        for id in self.ids() {
            if is_capture(&self.open[&id]) {
                self.remove(id);
            }
        }
        for stream in self.open.values_mut() {
            // The data stays buffered, so `close/1` reports the failure.
            let _ = stream.flush();
            // A line that ended with a term is over, so the next query should not see its end.
            let is_after_term = stream.clause_end == Some(stream.position.characters);
            if matches!(stream.device, Device::HostInput) && is_after_term {
                stream.consume(usize::from(stream.unread().starts_with('\n')));
            }
        }
    }
}

impl Streams {
    pub fn add(&mut self, stream: Stream) -> Id {
        let id = Id(self.next);
        self.next += 1;
        self.open.insert(id, stream);
        id
    }

    /// Forgets what a standard stream has read ahead, and its position.
    pub fn renew(&mut self, id: Id) {
        self.open.extend(Streams::default().open.remove_entry(&id));
    }

    pub fn ids(&self) -> Vec<Id> {
        self.open.keys().copied().collect()
    }

    /// Takes a stream out of the table, unless it is a standard one.
    pub fn remove(&mut self, id: Id) -> Option<Stream> {
        if id <= Id::ERROR {
            return None;
        }
        self.aliases.retain(|_, named| *named != id);
        for (name, standard) in STANDARD_ALIASES {
            self.aliases.entry(name.into()).or_insert(standard);
        }
        if self.input == id {
            self.input = Id::INPUT;
        }
        if self.output == id {
            self.output = Id::OUTPUT;
        }
        self.open.remove(&id)
    }
}

pub fn is_stream_term(m: &Machine, term: Cell) -> bool {
    m.heap.matching(term, known::STREAM).is_some_and(|[number]| number.as_int().is_some())
}

/// The open stream that a resolved stream term or alias names.
pub fn find(m: &mut Machine, term: Cell) -> Result<Id> {
    let found = if let Some(alias) = term.as_atom() {
        let alias = m.atoms.shared_text(alias);
        let streams = m.state::<Streams>();
        streams.aliases.get(&*alias).copied().or(match &*alias {
            "current_input" => Some(streams.input),
            "current_output" => Some(streams.output),
            _ => None,
        })
    } else if is_stream_term(m, term) {
        let id = Id(m.heap.resolve(m.heap.arguments(term)[0]).as_count().unwrap_or(usize::MAX));
        m.state::<Streams>().open.contains_key(&id).then_some(id)
    } else if term.is_var() {
        return Err(Fault::instantiation());
    } else {
        return Err(Fault::domain("stream_or_alias", term));
    };
    found.ok_or_else(|| Fault::existence("stream", term))
}

/// What an operation moves through a stream.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Text,
    Bytes,
    Either,
}

/// The stream that `term` names, or else the current one, once it is known to allow the use.
pub fn select(
    m: &mut Machine,
    term: Option<Cell>,
    direction: Direction,
    content: Content,
) -> Result<Id> {
    let is_input = direction == Direction::Input;
    let id = match term {
        Some(term) => find(m, term)?,
        None if is_input => m.state::<Streams>().input,
        None => m.state::<Streams>().output,
    };
    let strict = m.syntax.iso;
    let stream = id.get(m);
    let reads_on = is_input && stream.past_end && content != Content::Either;
    let problem = match content {
        _ if stream.direction != direction => "stream",
        Content::Text if stream.binary && strict => "binary_stream",
        Content::Bytes if !stream.binary && (strict || id > Id::ERROR) => "text_stream",
        _ if reads_on && stream.eof_action == EofAction::Error => "past_end_of_stream",
        _ => {
            if reads_on && stream.eof_action == EofAction::Reset {
                (stream.past_end, stream.drained) =
                    (false, matches!(stream.device, Device::Memory));
            }
            if content != Content::Either && is_input {
                stream.give_bytes(content == Content::Bytes);
            }
            return Ok(id);
        }
    };
    let culprit = term.unwrap_or_else(|| id.term(m));
    Err(Fault::permission(if is_input { "input" } else { "output" }, problem, culprit))
}

pub fn io_error(m: &mut Machine, action: &'static str, id: Id, error: io::Error) -> Fault {
    let stream = id.get(m);
    stream.has_failed = true;
    let cause =
        stream.file_name.as_ref().map_or(error.to_string(), |name| format!("{name}: {error}"));
    Fault::error("io_error", vec![Part::Atom(action), id.term(m).into()]).because(cause)
}

/// Flushes each stream whose failure no goal has been told of.
pub fn flush_unreported(m: &mut Machine) -> Result<()> {
    let ids = m.state::<Streams>().ids();
    ids.into_iter().try_for_each(|id| if id.get(m).has_failed { Ok(()) } else { flush(m, id) })
}

/// Fetches more input. False when there is no more.
pub fn fetch(m: &mut Machine, id: Id) -> Result<bool> {
    m.poll()?;
    let stream = id.get(m);
    if stream.is_exhausted() {
        return Ok(false);
    }
    if stream.decode() {
        warn_of_wrong_bytes(m, id);
        return Ok(true);
    }
    let (held, from_host) = (stream.unread().len(), matches!(stream.device, Device::HostInput));
    m.reserve(held * 4)?;
    let fetched = if from_host {
        let mut line = Vec::new();
        m.host.read_line(&mut line).map(|_| id.get(m).receive(&line))
    } else {
        id.get(m).fetch_from_file()
    };
    m.poll()?;
    fetched.map(|()| true).map_err(|error| io_error(m, "read", id, error))
}

/// Says where the first wrong bytes are, and lets the stream read past those and any others.
fn warn_of_wrong_bytes(m: &mut Machine, id: Id) {
    let stream = id.get(m);
    let StreamPosition { line, column, .. } = stream.position_after(stream.unread());
    let (name, encoding) = (stream.file_name.as_deref(), stream.encoding().name());
    let (name, line, column) = (name.unwrap_or("the input"), line + 1, column + 1);
    let warning = format!("{name}, line {line}, column {column}: bytes that are not {encoding}");
    stream.has_warned = true;
    stream.decode();
    let help = "give the real encoding as an option, such as encoding(iso_latin_1)";
    m.host.report(Diagnostic::warning(warning).help(help));
}

/// If the input goes on with a byte-order mark, skips it and takes its encoding.
pub fn read_mark(m: &mut Machine, id: Id) -> Result<bool> {
    let given = id.get(m).encoding();
    id.get(m).set_encoding(Encoding::Octet);
    while id.get(m).unread().chars().nth(2).is_none() && fetch(m, id)? {}
    let stream = id.get(m);
    let start: Vec<u8> = stream.unread().chars().take(3).map(|c| c as u8).collect();
    let (encoding, length) = Encoding::marked(&start).unwrap_or((given, 0));
    let position =
        StreamPosition { bytes: stream.position.bytes + length as u64, ..stream.position };
    stream.consume(stream.unread().chars().take(length).map(char::len_utf8).sum());
    (stream.position, stream.has_mark) = (position, length > 0);
    stream.set_encoding(encoding);
    Ok(length > 0)
}

/// The next character, left unread; `None` at the end.
pub fn peek(m: &mut Machine, id: Id) -> Result<Option<char>> {
    loop {
        let next = id.get(m).unread().chars().next();
        if next.is_some() || !fetch(m, id)? {
            return Ok(next);
        }
    }
}

pub fn write(m: &mut Machine, id: Id, text: &str) -> Result<()> {
    const PIECE: usize = 1 << 16;
    let stream = id.get(m);
    let buffering = stream.buffering;
    if matches!(stream.device, Device::Memory) {
        let needed = (stream.unread().len() + text.len()) * 2;
        m.reserve(needed)?;
    }
    // A long text goes in pieces, so that no copy of it is large and a slow device can be stopped.
    checkpoint::confirm()?;
    let mut rest = text;
    while !rest.is_empty() {
        let end = (PIECE..rest.len()).find(|&end| rest.is_char_boundary(end));
        let piece;
        (piece, rest) = rest.split_at(end.unwrap_or(rest.len()));
        let written = id.get(m).put(piece).and_then(|bytes| match id {
            Id::OUTPUT | Id::ERROR => write_to_host(m, id, &bytes),
            _ => Ok(()),
        });
        written.map_err(|error| io_error(m, "write", id, error))?;
        if !rest.is_empty() {
            checkpoint::check()?;
        }
    }
    match buffering {
        Buffering::None => flush(m, id),
        Buffering::Line if text.contains('\n') => flush(m, id),
        _ => Ok(()),
    }
}

pub fn write_byte(m: &mut Machine, id: Id, byte: u8) -> Result<()> {
    if id <= Id::ERROR {
        return write_to_host(m, id, &[byte]).map_err(|error| io_error(m, "write", id, error));
    }
    write(m, id, char::from(byte).encode_utf8(&mut [0; 4]))
}

fn write_to_host(m: &mut Machine, id: Id, bytes: &[u8]) -> io::Result<()> {
    if id == Id::ERROR { m.host.write_error(bytes) } else { m.host.write_output(bytes) }
}

pub fn write_current(m: &mut Machine, text: &str) -> Result<()> {
    let id = select(m, None, Direction::Output, Content::Text)?;
    write(m, id, text)
}

pub fn flush(m: &mut Machine, id: Id) -> Result<()> {
    let flushed = if id <= Id::ERROR { m.host.flush() } else { id.get(m).flush() };
    flushed.map_err(|error| io_error(m, "write", id, error))
}
