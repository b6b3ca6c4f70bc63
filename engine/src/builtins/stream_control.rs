//! Opening, closing, choosing and inspecting streams.

use std::fs::OpenOptions;
use std::io::{self, BufWriter, SeekFrom};
use std::path::Path;

use super::options::{Verdict, boolean, choice, each_of, each_option, set};
use super::sink::Sink;
use super::text::{any_text, atomic_text, optional_count, system_name};
use crate::machine::{Builtin, Machine};
use crate::streams::{
    self, Content, Device, Direction, Encoding, EofAction, Id, Position, Stream, Streams,
};
use crate::term::pace;
use crate::term::{Cell, Fault, Result, Terms, known};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::inline("open", "+File, +Mode, -Stream", "Opens a file to `read`, `write`, `append` or `update`.",
        |m, a| open(m, a, Cell::NIL)),
    Builtin::inline("open", "+File, +Mode, -Stream, +Options", "Opens a file with `type`, `alias`, `eof_action`, `reposition`, `encoding` or `bom`.",
        |m, a| open(m, a, a[3])),
    Builtin::inline("open_string", "+Text, -Stream", "Opens a text for reading.",
        |m, a| { let text = any_text(m, a[0])?; m.reserve(text.len())?; add(m, Stream::reading(text.into_string()), a[1]) }),
    Builtin::inline("open_null_stream", "-Stream", "Opens a stream that discards what is written.",
        |m, a| add(m, Stream::new(Device::Null, Direction::Output), a[0])),
    Builtin::inline("$open_capture", "+Sink, -Stream", "Opens a stream that gathers text for a sink such as `atom(A)`.",
        |m, a| { Sink::term(m, a[0])?; add(m, Stream::new(Device::Memory, Direction::Output), a[1]) }),
    Builtin::inline("$captured", "+Stream, +Sink", "Gives the gathered text to the sink.", captured),
    Builtin::inline("close", "+Stream", "Closes a stream.", |m, a| close(m, a[0], Cell::NIL)),
    Builtin::inline("close", "+Stream, +Options", "Closes a stream; with `force(true)`, even if writing fails.", |m, a| close(m, a[0], a[1])),
    Builtin::inline("current_input", "?Stream", "The stream that is read by default.", |m, a| current(m, a[0], Direction::Input)),
    Builtin::inline("current_output", "?Stream", "The stream that is written by default.", |m, a| current(m, a[0], Direction::Output)),
    Builtin::inline("set_input", "+Stream", "Makes a stream the current input.", set_input),
    Builtin::inline("set_output", "+Stream", "Makes a stream the current output.", set_output),
    Builtin::inline("flush_output", "", "Sends on what the current output has buffered.", |m, _| flush(m, None)),
    Builtin::inline("flush_output", "+Stream", "Sends on what a stream has buffered.", |m, a| flush(m, Some(a[0]))),
    Builtin::inline("at_end_of_stream", "", "The current input has no more to read.", |m, _| at_end(m, None)),
    Builtin::inline("at_end_of_stream", "+Stream", "The stream has no more to read.", |m, a| at_end(m, Some(a[0]))),
    Builtin::inline("is_stream", "@Term", "The term is an open stream or its alias.", |m, a| Ok(streams::find(m, a[0]).is_ok())),
    Builtin::called("stream_property", "?Stream, ?Property", "Each open stream and each of its properties.", stream_property),
    Builtin::inline("set_stream", "+Stream, +Property", "Sets the `alias`, `type`, `encoding`, `eof_action` or `line_position` of a stream.", set_stream),
    Builtin::inline("set_stream_position", "+Stream, +Position", "Goes back to a position that stream_property/2 gave.", set_position),
    Builtin::inline("seek", "+Stream, +Offset, +From, -Position", "Moves to a byte offset from `bof`, `current` or `eof`.", seek),
];

const TYPES: &[(&str, bool)] = &[("text", false), ("binary", true)];
const EOF_ACTIONS: &[(&str, EofAction)] =
    &[("error", EofAction::Error), ("eof_code", EofAction::EofCode), ("reset", EofAction::Reset)];
const ENCODINGS: &[(&str, Encoding)] = &[
    ("utf8", Encoding::Utf8),
    ("text", Encoding::Utf8),
    ("iso_latin_1", Encoding::Latin1),
    ("octet", Encoding::Latin1),
    ("ascii", Encoding::Latin1),
];

fn add(m: &mut Machine, stream: Stream, result: Cell) -> Result<bool> {
    if !result.is_var() {
        return Err(Fault::uninstantiation(result));
    }
    m.reserve(stream.bytes())?;
    let term = m.state::<Streams>().add(stream).term(m);
    Ok(m.unify(result, term))
}

/// The error for a file that could not be used.
pub fn file_error(
    action: &'static str,
    kind: &'static str,
    file: Cell,
    error: &io::Error,
) -> Fault {
    let fault = match error.kind() {
        io::ErrorKind::NotFound => Fault::existence(kind, file),
        _ => Fault::permission(action, kind, file),
    };
    let text = error.to_string();
    fault.because(text.split(" (os error").next().unwrap_or_default())
}

fn open(m: &mut Machine, a: &[Cell], options: Cell) -> Result<bool> {
    if a[0].is_var() {
        return Err(Fault::instantiation());
    }
    let mode = m.atom_argument(a[1])?;
    let mode = m.atoms.shared_text(mode);
    let (mut binary, mut reposition, mut encoding, mut mark) = (false, None, Encoding::Utf8, None);
    let mut eof_action = if m.syntax.iso { EofAction::Error } else { EofAction::EofCode };
    let mut aliases = Vec::new();
    each_option(m, options, "stream_option", |m, name, value| {
        Ok(match name {
            "type" => set(&mut binary, choice(m, value, TYPES)),
            "reposition" => set(&mut reposition, boolean(m, value).map(Some)),
            "eof_action" => set(&mut eof_action, choice(m, value, EOF_ACTIONS)),
            "encoding" => set(&mut encoding, choice(m, value, ENCODINGS)),
            "bom" => set(&mut mark, boolean(m, value).map(Some)),
            "alias" => {
                aliases.extend(value.as_atom());
                set(&mut (), value.as_atom().map(drop))
            }
            _ => Verdict::Unknown,
        })
    })?;
    if !a[2].is_var() {
        return Err(Fault::uninstantiation(a[2]));
    }
    let name =
        atomic_text(m, a[0]).filter(|_| !m.heap.is_number(a[0])).map(system_name).transpose()?;
    let name = name.ok_or_else(|| Fault::domain("source_sink", a[0]))?;
    let mut how = OpenOptions::new();
    match &*mode {
        "read" => how.read(true),
        "write" => how.write(true).create(true).truncate(true),
        "append" => how.append(true).create(true),
        "update" => how.write(true).create(true),
        _ => return Err(Fault::domain("io_mode", a[1])),
    };
    let refuse = |m: &mut Machine, name, value| {
        Fault::permission("open", "source_sink", m.heap.compound(m.atoms.intern(name), &[value]))
    };
    for &alias in &aliases {
        if streams::find(m, alias.into()).is_ok() {
            return Err(refuse(m, "alias", alias.into()));
        }
    }
    let (reads, appends, path) = (&*mode == "read", &*mode == "append", Path::new(&*name));
    let path =
        if reads { m.host.access.check_read(path) } else { m.host.access.check_write(path) }?;
    let failed = |error| file_error("open", "source_sink", a[0], &error);
    let file = how.open(&path).map_err(failed)?;
    let kind = file.metadata().map_err(failed)?.file_type();
    if kind.is_dir() {
        return Err(failed(io::ErrorKind::IsADirectory.into()));
    }
    let can_seek = kind.is_file() && !appends;
    if reposition == Some(true) && !can_seek {
        return Err(refuse(m, "reposition", Cell::TRUE));
    }
    let mut stream = match reads {
        true => Stream::new(Device::FileInput(file), Direction::Input),
        false => Stream::new(Device::FileOutput(BufWriter::new(file)), Direction::Output),
    };
    (stream.binary, stream.appends, stream.eof_action) = (binary, appends, eof_action);
    stream.reposition = reposition.unwrap_or(can_seek);
    stream.file_name = Some(std::path::absolute(&path).unwrap_or(path).to_string_lossy().into());
    stream.set_encoding(if binary { Encoding::Latin1 } else { encoding });
    add(m, stream, a[2])?;
    let id = streams::find(m, m.heap.resolve(a[2]))?;
    for alias in aliases {
        let alias = m.atoms.text(alias).to_owned();
        m.state::<Streams>().aliases.insert(alias, id);
    }
    const MARK: char = '\u{feff}';
    if reads && kind.is_file() && mark != Some(false) && streams::peek(m, id)? == Some(MARK) {
        id.get(m).consume(MARK.len_utf8());
        id.get(m).position = Position { bytes: MARK.len_utf8() as u64, ..Position::default() };
    } else if !reads && mark == Some(true) {
        streams::write(m, id, &MARK.to_string())?;
    }
    Ok(true)
}

fn captured(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let text = pace::concat(&[streams::find(m, a[0])?.get(m).unread()]);
    Sink::term(m, a[1])?.put(m, &text)
}

fn close(m: &mut Machine, stream: Cell, options: Cell) -> Result<bool> {
    if stream.is_var() {
        return Err(Fault::instantiation());
    }
    let mut force = false;
    each_option(m, options, "close_option", |m, name, value| {
        Ok(if name == "force" { set(&mut force, boolean(m, value)) } else { Verdict::Unknown })
    })?;
    let id = streams::find(m, stream)?;
    let flushed = streams::flush(m, id);
    m.state::<Streams>().remove(id);
    if force { Ok(true) } else { flushed.map(|()| true) }
}

fn current(m: &mut Machine, result: Cell, direction: Direction) -> Result<bool> {
    let id = streams::select(m, None, direction, Content::Either)?;
    if result.is_var() {
        let term = id.term(m);
        return Ok(m.unify(result, term));
    }
    Ok(stream_argument(m, result)? == id)
}

/// Where the standard wants a stream term, and not an alias.
fn stream_argument(m: &mut Machine, term: Cell) -> Result<Id> {
    if !m.syntax.iso && (term.as_atom().is_some() || streams::is_stream_term(m, term)) {
        return streams::find(m, term);
    }
    let found = streams::find(m, term).ok().filter(|_| term.is_compound());
    found.ok_or_else(|| Fault::domain("stream", term))
}

fn set_input(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    m.state::<Streams>().input = streams::select(m, Some(a[0]), Direction::Input, Content::Either)?;
    Ok(true)
}

fn set_output(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    m.state::<Streams>().output =
        streams::select(m, Some(a[0]), Direction::Output, Content::Either)?;
    Ok(true)
}

fn flush(m: &mut Machine, stream: Option<Cell>) -> Result<bool> {
    let id = streams::select(m, stream, Direction::Output, Content::Either)?;
    streams::flush(m, id).map(|()| true)
}

fn at_end(m: &mut Machine, stream: Option<Cell>) -> Result<bool> {
    let id = streams::select(m, stream, Direction::Input, Content::Either)?;
    Ok(streams::peek(m, id)?.is_none())
}

pub fn position_term(m: &mut Machine, position: Position) -> Cell {
    let Position { characters, line, column, bytes } = position;
    let counts = [characters, line + 1, column, bytes].map(|count| m.heap.integer(count as i64));
    m.heap.compound(known::STREAM_POSITION, &counts)
}

/// The value of a stream property.
enum Value {
    None,
    Name(String),
    Position(Position),
}

const PROPERTIES: [(&str, usize); 11] = [
    ("file_name", 1),
    ("mode", 1),
    ("input", 0),
    ("output", 0),
    ("alias", 1),
    ("position", 1),
    ("end_of_stream", 1),
    ("eof_action", 1),
    ("reposition", 1),
    ("type", 1),
    ("encoding", 1),
];

fn values(m: &mut Machine, id: Id, property: &str) -> Result<Vec<Value>> {
    fn name_in<T: PartialEq>(table: &[(&'static str, T)], value: T) -> &'static str {
        table.iter().find(|(_, listed)| *listed == value).map_or("", |(name, _)| name)
    }
    if property == "alias" {
        let aliases = m.state::<Streams>().aliases.iter().filter(|(_, named)| **named == id);
        return Ok(aliases.map(|(alias, _)| Value::Name(alias.clone())).collect());
    }
    let reads = id.get(m).direction == Direction::Input;
    // Looking ahead on the host's input would wait for the user.
    if property == "end_of_stream" && reads && id != Id::INPUT {
        streams::peek(m, id)?;
    }
    let stream = id.get(m);
    let name = match property {
        "file_name" => return Ok(stream.file_name.iter().cloned().map(Value::Name).collect()),
        "input" if reads => return Ok(vec![Value::None]),
        "output" if !reads => return Ok(vec![Value::None]),
        "position" => return Ok(vec![Value::Position(stream.position)]),
        "mode" if reads => "read",
        "mode" if stream.appends => "append",
        "mode" => "write",
        "end_of_stream" if reads && stream.past_end => "past",
        "end_of_stream" if reads && stream.drained && stream.unread().is_empty() => "at",
        "end_of_stream" if reads => "not",
        "eof_action" => name_in(EOF_ACTIONS, stream.eof_action),
        "reposition" => name_in(&[("true", true), ("false", false)], stream.reposition),
        "type" => name_in(TYPES, stream.binary),
        "encoding" if stream.binary => "octet",
        "encoding" => name_in(ENCODINGS, stream.encoding()),
        _ => return Ok(Vec::new()),
    };
    Ok(vec![Value::Name(name.into())])
}

fn stream_property(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let ids =
        if a[0].is_var() { m.state::<Streams>().ids() } else { vec![stream_argument(m, a[0])?] };
    let asked = m.heap.functor(a[1]).map(|functor| (m.atoms.text(functor.name()), functor.arity()));
    let wanted: Vec<_> = PROPERTIES
        .into_iter()
        .filter(|&property| a[1].is_var() || asked == Some(property))
        .collect();
    // Properties of other systems that no stream here has.
    let is_foreign = matches!(asked, Some(("tty" | "file_no" | "bom" | "buffer" | "newline", 1)));
    if wanted.is_empty() && (m.syntax.iso || !is_foreign) {
        return Err(Fault::domain("stream_property", a[1]));
    }
    let given = m.heap.arguments(a[1]).first().and_then(|&value| m.heap.resolve(value).as_atom());
    let mut found = Vec::new();
    for id in ids {
        for &(property, _) in &wanted {
            let mut values = values(m, id, property)?;
            if let Some(given) = given {
                values.retain(
                    |value| matches!(value, Value::Name(name) if name == m.atoms.text(given)),
                );
            }
            found.extend(values.into_iter().map(|value| (id, property, value)));
        }
    }
    each_of(m, a, found, |m, a, (id, property, value)| {
        let arguments = match value {
            Value::None => vec![],
            Value::Name(name) => vec![m.atoms.cell(&name)],
            Value::Position(position) => vec![position_term(m, position)],
        };
        let (stream, property) =
            (id.term(m), m.heap.compound(m.atoms.intern(property), &arguments));
        (!m.heap.resolve(a[0]).is_var() || m.unify(a[0], stream)) && m.unify(a[1], property)
    })
}

fn set_stream(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let id = streams::find(m, a[0])?;
    let list = m.heap.list([a[1]]);
    each_option(m, list, "stream_property", |m, name, value| {
        let done = match name {
            "alias" => value.as_atom().map(|alias| {
                let alias = m.atoms.text(alias).to_owned();
                m.state::<Streams>().aliases.insert(alias, id);
            }),
            "type" => choice(m, value, TYPES).map(|binary| {
                id.get(m).binary = binary;
                id.get(m).set_encoding(if binary { Encoding::Latin1 } else { Encoding::Utf8 });
            }),
            "encoding" => choice(m, value, ENCODINGS).map(|new| id.get(m).set_encoding(new)),
            "eof_action" => choice(m, value, EOF_ACTIONS).map(|new| id.get(m).eof_action = new),
            "line_position" => {
                optional_count(m, value)?.map(|new| id.get(m).position.column = new as u32 as u64)
            }
            "buffer" | "newline" | "tty" | "close_on_abort" | "record_position" => Some(()),
            _ => None,
        };
        Ok(set(&mut (), done))
    })?;
    Ok(true)
}

fn move_to(m: &mut Machine, term: Cell, id: Id, target: SeekFrom) -> Result<u64> {
    if !id.get(m).reposition {
        return Err(Fault::permission("reposition", "stream", term));
    }
    id.get(m).seek(target).map_err(|error| streams::io_error(m, "seek", id, error))
}

fn set_position(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if a[1].is_var() {
        return Err(Fault::instantiation());
    }
    let id = streams::find(m, a[0])?;
    let counts = m.heap.matching::<4>(a[1], known::STREAM_POSITION);
    let counts = counts.map(|counts| counts.map(|count| u64::try_from(count.as_int()?).ok()));
    let Some([Some(characters), Some(line @ 1..), Some(column), Some(bytes)]) = counts else {
        return Err(Fault::domain("stream_position", a[1]));
    };
    move_to(m, a[0], id, SeekFrom::Start(bytes))?;
    id.get(m).position = Position { characters, line: line - 1, column, bytes };
    Ok(true)
}

fn seek(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (id, offset) = (streams::find(m, a[0])?, m.integer_argument(a[1])?);
    m.atom_argument(a[2])?;
    let from_start = |base: u64| SeekFrom::Start(base.saturating_add_signed(offset));
    let here = id.get(m).position.bytes;
    let targets =
        [("bof", from_start(0)), ("current", from_start(here)), ("eof", SeekFrom::End(offset))];
    let target = choice(m, a[2], &targets).ok_or_else(|| Fault::domain("seek_method", a[2]))?;
    let reached = move_to(m, a[0], id, target)?;
    let reached = m.heap.integer(reached as i64);
    Ok(m.unify(a[3], reached))
}
