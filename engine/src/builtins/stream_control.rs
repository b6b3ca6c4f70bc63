//! Opening, closing, choosing and repositioning streams.

use std::fs::OpenOptions;
use std::io::{self, BufWriter, SeekFrom};
use std::path::Path;

use super::sink::Sink;
use super::text::{any_text, atomic_text, system_name, word};
use crate::host::streams::{
    self, Content, Device, Direction, EofAction, Id, Stream, StreamPosition, Streams,
};
use crate::machine::{Builtin, Machine};
use crate::term::{Cell, Fault, Result, Terms, known};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::inline("$open", "+File, +Mode, -Stream, -Size, -IsFile", "", open),
    Builtin::inline("open_string", "+Text, -Stream", "Opens a text for reading.",
        |m, a| { let text = any_text(m, a[0])?; m.reserve(text.len())?; add(m, Stream::reading(text.into_string()), a[1]) }),
    Builtin::inline("open_null_stream", "-Stream", "Opens a stream that discards what is written.",
        |m, a| add(m, Stream::new(Device::Null, Direction::Output), a[0])),
    Builtin::inline("$open_capture", "+Sink, -Stream", "Opens a stream that gathers text for a sink such as `atom(A)`.",
        |m, a| { Sink::term(m, a[0])?; add(m, Stream::new(Device::Memory, Direction::Output), a[1]) }),
    Builtin::inline("$captured", "+Stream, +Sink", "Gives the gathered text to the sink.", captured),
    Builtin::inline("close", "+Stream", "Closes a stream.", close),
    Builtin::inline("current_input", "?Stream", "The stream that is read by default.", |m, a| current(m, a[0], Direction::Input)),
    Builtin::inline("current_output", "?Stream", "The stream that is written by default.", |m, a| current(m, a[0], Direction::Output)),
    Builtin::inline("set_input", "+Stream", "Makes a stream the current input.", set_input),
    Builtin::inline("set_output", "+Stream", "Makes a stream the current output.", set_output),
    Builtin::inline("flush_output", "", "Sends on what the current output has buffered.", |m, _| flush(m, None)),
    Builtin::inline("flush_output", "+Stream", "Sends on what a stream has buffered.", |m, a| flush(m, Some(a[0]))),
    Builtin::inline("at_end_of_stream", "", "The current input has no more to read.", |m, _| at_end(m, None)),
    Builtin::inline("at_end_of_stream", "+Stream", "The stream has no more to read.", |m, a| at_end(m, Some(a[0]))),
    Builtin::inline("is_stream", "@Term", "The term is an open stream or its alias.", |m, a| Ok(streams::find(m, a[0]).is_ok())),
    Builtin::inline("$seek", "+Stream, +Offset, +IsFromEnd, -Position", "", seek),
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

fn open(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let name =
        atomic_text(m, a[0]).filter(|_| !m.heap.is_number(a[0])).map(system_name).transpose()?;
    let name = name.ok_or_else(|| Fault::domain("source_sink", a[0]))?;
    let mut how = OpenOptions::new();
    let (mode, how) = match &*word(m, a[1])? {
        "read" => ("read", how.read(true)),
        "write" => ("write", how.write(true).create(true).truncate(true)),
        "append" => ("append", how.append(true).create(true)),
        "update" => ("update", how.write(true).create(true)),
        _ => return Err(Fault::domain("io_mode", a[1])),
    };
    let (reads, path) = (mode == "read", Path::new(&*name));
    let path =
        if reads { m.host.access.check_read(path) } else { m.host.access.check_write(path) }?;
    let failed = |error| file_error("open", "source_sink", a[0], &error);
    let file = how.open(&path).map_err(failed)?;
    let kind = file.metadata().map_err(failed)?;
    if kind.is_dir() {
        return Err(failed(io::ErrorKind::IsADirectory.into()));
    }
    let mut stream = match reads {
        true => Stream::new(Device::FileInput(file), Direction::Input),
        false => Stream::new(Device::FileOutput(BufWriter::new(file)), Direction::Output),
    };
    stream.mode = mode;
    stream.eof_action = if m.syntax.iso { EofAction::Error } else { EofAction::EofCode };
    stream.reposition = kind.is_file() && mode != "append";
    stream.file_name = Some(std::path::absolute(&path).unwrap_or(path).to_string_lossy().into());
    let facts = [m.heap.integer(kind.len() as i64), Cell::boolean(kind.is_file())];
    Ok(add(m, stream, a[2])? && m.unify_each(&a[3..], facts))
}

fn captured(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let text = [streams::find(m, a[0])?.get(m).unread()].concat();
    Sink::term(m, a[1])?.put(m, &text)
}

fn close(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let id = streams::find(m, a[0])?;
    let flushed = streams::flush(m, id);
    m.state::<Streams>().remove(id);
    flushed.map(|()| true)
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

pub fn position_term(m: &mut Machine, position: StreamPosition) -> Cell {
    let StreamPosition { characters, line, column, bytes } = position;
    let counts = [characters, line + 1, column, bytes].map(|count| m.heap.integer(count as i64));
    m.heap.compound(known::STREAM_POSITION, &counts)
}

fn seek(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (id, offset) = (streams::find(m, a[0])?, m.integer_argument(a[1])?);
    if !id.get(m).reposition {
        return Err(Fault::permission("reposition", "stream", a[0]));
    }
    let target =
        if a[2] == Cell::TRUE { SeekFrom::End(offset) } else { SeekFrom::Start(offset as u64) };
    let reached =
        id.get(m).seek(target).map_err(|error| streams::io_error(m, "seek", id, error))?;
    Ok(m.unify(a[3], Cell::int((reached as i64).min(Cell::MAX_INT))))
}
