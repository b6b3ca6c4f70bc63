//! Opening, closing, choosing and repositioning streams.

use std::fs::OpenOptions;
use std::io::{self, BufWriter, SeekFrom};
use std::path::Path;

use super::options::{Verdict, boolean, choice, each_option, only, set};
use super::sink::Sink;
use super::stream_properties::setting;
use super::text::{any_text, atomic_text, system_name};
use crate::host::streams::{
    self, Content, Device, Direction, Encoding, EofAction, Id, Position, Stream, Streams,
};
use crate::machine::{Builtin, Machine};
use crate::term::{Cell, Fault, Result, Terms, known};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::inline("open", "+File, +Mode, -Stream", "Opens a file to `read`, `write`, `append` or `update`.",
        |m, a| open(m, a, Cell::NIL)),
    Builtin::inline("open", "+File, +Mode, -Stream, +Options", "Opens a file with `type`, `alias`, `eof_action`, `reposition`, `encoding`, `bom`, `newline` or `buffer`.",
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
    Builtin::inline("set_stream_position", "+Stream, +Position", "Goes back to a position that stream_property/2 gave.", set_position),
    Builtin::inline("seek", "+Stream, +Offset, +From, -Position", "Moves to a byte offset from `bof`, `current` or `eof`.", seek),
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
    let reads = &*mode == "read";
    let (mut reposition, mut mark, mut aliases, mut settings) = (None, None, vec![], vec![]);
    // The type comes first, since it brings an encoding of its own.
    let mut types = Vec::new();
    each_option(m, options, "stream_option", |m, name, value| {
        Ok(match name {
            "type" => setting(m, name, value, reads, &mut types),
            "reposition" => set(&mut reposition, boolean(m, value).map(Some)),
            "lock" => only(m, value, &["none"]),
            "wait" => set(&mut false, boolean(m, value)),
            "create" => match m.list_argument(value)?[..] {
                [permissions] => only(m, permissions, &["default"]),
                _ => Verdict::Unsupported,
            },
            "bom" => set(&mut mark, boolean(m, value).map(Some)),
            "alias" => {
                aliases.extend(value.as_atom());
                set(&mut (), value.as_atom().map(drop))
            }
            _ => setting(m, name, value, reads, &mut settings),
        })
    })?;
    if !a[2].is_var() {
        return Err(Fault::uninstantiation(a[2]));
    }
    let name =
        atomic_text(m, a[0]).filter(|_| !m.heap.is_number(a[0])).map(system_name).transpose()?;
    let name = name.ok_or_else(|| Fault::domain("source_sink", a[0]))?;
    let mut how = OpenOptions::new();
    let (mode, how) = match &*mode {
        "read" => ("read", how.read(true)),
        "write" => ("write", how.write(true).create(true).truncate(true)),
        "append" => ("append", how.append(true).create(true)),
        "update" => ("update", how.write(true).create(true)),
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
    let (appends, path) = (mode == "append", Path::new(&*name));
    let path =
        if reads { m.host.access.check_read(path) } else { m.host.access.check_write(path) }?;
    let failed = |error| file_error("open", "source_sink", a[0], &error);
    let file = how.open(&path).map_err(failed)?;
    let kind = file.metadata().map_err(failed)?;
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
    stream.mode = mode;
    stream.eof_action = if m.syntax.iso { EofAction::Error } else { EofAction::EofCode };
    stream.reposition = reposition.unwrap_or(can_seek);
    stream.file_name = Some(std::path::absolute(&path).unwrap_or(path).to_string_lossy().into());
    types.into_iter().chain(settings).for_each(|apply| apply(&mut stream));
    if stream.binary {
        stream.set_encoding(Encoding::Octet);
    }
    // Looking for a mark in a pipe would wait for its writer, so that has to be asked for.
    let marks = mark.unwrap_or(reads && kind.is_file()) && stream.encoding().is_unicode();
    add(m, stream, a[2])?;
    let id = streams::find(m, m.heap.resolve(a[2]))?;
    for alias in aliases {
        let alias = m.atoms.text(alias).to_owned();
        m.state::<Streams>().aliases.insert(alias, id);
    }
    if marks && reads {
        streams::read_mark(m, id)?;
    } else if marks && kind.len() == 0 {
        streams::write(m, id, "\u{feff}")?;
        let stream = id.get(m);
        stream.has_mark = true;
        stream.position = Position { bytes: stream.position.bytes, ..Position::default() };
    }
    Ok(true)
}

fn captured(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let text = [streams::find(m, a[0])?.get(m).unread()].concat();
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
pub fn stream_argument(m: &mut Machine, term: Cell) -> Result<Id> {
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
