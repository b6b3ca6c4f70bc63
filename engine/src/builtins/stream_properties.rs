//! The settings of a stream: reading them, and changing them with `set_stream/2` or `open/4`.

use super::options::{Verdict, boolean, choice, each_option, only, set};
use super::stream_control::{position_term, stream_argument};
use super::text::{atomic_text, optional_count};
use crate::host::streams::{
    self, Buffering, Direction, Encoding, EofAction, Id, Position, Stream, Streams, Unrepresentable,
};
use crate::machine::{Builtin, Machine};
use crate::term::{Cell, Fault, Result, Terms};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::called("stream_property", "?Stream, ?Property", "Each open stream and each of its properties.", stream_property),
    Builtin::inline("set_stream", "+Stream, +Property", "Sets the `alias`, `type`, `encoding`, `newline`, `buffer`, `eof_action`, `representation_errors`, `file_name`, `tty` or `line_position` of a stream.", set_stream),
];

const TYPES: &[(&str, bool)] = &[("text", false), ("binary", true)];
const EOF_ACTIONS: &[(&str, EofAction)] =
    &[("error", EofAction::Error), ("eof_code", EofAction::EofCode), ("reset", EofAction::Reset)];
const BUFFERINGS: &[(&str, Buffering)] =
    &[("full", Buffering::Full), ("line", Buffering::Line), ("false", Buffering::None)];
/// The last is only for input.
const NEWLINES: &[(&str, bool)] = &[("posix", false), ("dos", true), ("detect", true)];
const UNREPRESENTABLE: &[(&str, Unrepresentable)] = &[
    ("error", Unrepresentable::Error),
    ("prolog", Unrepresentable::Prolog),
    ("unicode", Unrepresentable::Unicode),
    ("xml", Unrepresentable::Xml),
];

/// A change to a stream, once the option that asks for it has been checked.
pub type Setting = Box<dyn FnOnce(&mut Stream)>;

/// Understands the options that `open/4` and `set_stream/2` share.
pub fn setting(
    m: &Machine,
    name: &str,
    value: Cell,
    reads: bool,
    settings: &mut Vec<Setting>,
) -> Verdict {
    fn change<T: 'static>(value: Option<T>, apply: fn(&mut Stream, T)) -> Option<Setting> {
        value.map(|value| Box::new(move |stream: &mut Stream| apply(stream, value)) as Setting)
    }
    let setting = match name {
        "type" => change(choice(m, value, TYPES), |stream, binary| {
            stream.binary = binary;
            stream.set_encoding(if binary { Encoding::Octet } else { Encoding::Utf8 });
        }),
        "encoding" => change(choice(m, value, Encoding::NAMES), Stream::set_encoding),
        "newline" => {
            change(choice(m, value, &NEWLINES[..2 + usize::from(reads)]), Stream::set_dos_lines)
        }
        "eof_action" => change(choice(m, value, EOF_ACTIONS), |s, new| s.eof_action = new),
        "buffer" => change(choice(m, value, BUFFERINGS), |s, new| s.buffering = new),
        "representation_errors" => {
            change(choice(m, value, UNREPRESENTABLE), |s, new| s.unrepresentable = new)
        }
        // Nothing aborts to a top level, and no process is started.
        "close_on_abort" | "close_on_exec" => return set(&mut false, boolean(m, value)),
        "locale" => return only(m, value, &["default", "current"]),
        _ => return Verdict::Unknown,
    };
    set(&mut (), setting.map(|setting| settings.push(setting)))
}

/// The value of a stream property.
enum Value {
    None,
    Name(String),
    Position(Position),
}

const PROPERTIES: [(&str, usize); 16] = [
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
    ("bom", 1),
    ("newline", 1),
    ("buffer", 1),
    ("representation_errors", 1),
    ("tty", 1),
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
        "mode" => stream.mode,
        "end_of_stream" if reads && stream.past_end => "past",
        "end_of_stream" if reads && stream.is_exhausted() && stream.unread().is_empty() => "at",
        "end_of_stream" if reads => "not",
        "eof_action" => name_in(EOF_ACTIONS, stream.eof_action),
        "reposition" => name_in(&[("true", true), ("false", false)], stream.reposition),
        "type" => name_in(TYPES, stream.binary),
        "encoding" => stream.encoding().name(),
        "bom" if stream.has_mark => "true",
        "tty" if stream.is_terminal => "true",
        "newline" => name_in(NEWLINES, stream.has_dos_lines()),
        "buffer" if !reads => name_in(BUFFERINGS, stream.buffering),
        "representation_errors" => name_in(UNREPRESENTABLE, stream.unrepresentable),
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
    // No stream here shows its file descriptor.
    if wanted.is_empty() && (m.syntax.iso || asked != Some(("file_no", 1))) {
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
            for value in values {
                let arguments = match value {
                    Value::None => vec![],
                    Value::Name(name) => vec![m.atoms.cell(&name)],
                    Value::Position(position) => vec![position_term(m, position)],
                };
                let stream = if a[0].is_var() { id.term(m) } else { a[0] };
                let property = m.heap.compound(m.atoms.intern(property), &arguments);
                found.push(m.heap.cons(stream, property));
            }
        }
    }
    let wanted = m.heap.cons(a[0], a[1]);
    m.each(wanted, &found)
}

fn set_stream(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let id = streams::find(m, a[0])?;
    let (list, mut settings, mut succeeds) = (m.heap.list([a[1]]), Vec::new(), true);
    each_option(m, list, "stream_property", |m, name, value| {
        let (text, flag) = (atomic_text(m, value), boolean(m, value));
        let reads = id.get(m).direction == Direction::Input;
        let done = match (name, text.as_deref()) {
            ("alias", Some(alias)) if value.as_atom().is_some() => {
                let streams = m.state::<Streams>();
                match alias {
                    "current_input" => reads.then(|| streams.input = id),
                    "current_output" => (!reads).then(|| streams.output = id),
                    _ => Some(_ = streams.aliases.insert(alias.to_owned(), id)),
                }
            }
            ("encoding", Some("bom")) if reads => {
                succeeds = streams::read_mark(m, id)?;
                Some(())
            }
            ("file_name", file) => file.map(|file| id.get(m).file_name = Some(file.to_owned())),
            ("line_position", _) => {
                optional_count(m, value)?.map(|new| id.get(m).position.column = new as u32 as u64)
            }
            ("record_position", _) => flag.map(|restarts| {
                let position = &mut id.get(m).position;
                if restarts {
                    *position = Position { bytes: position.bytes, ..Position::default() };
                }
            }),
            ("tty", _) => flag.map(|new| id.get(m).is_terminal = new),
            ("buffer_size", _) => optional_count(m, value)?.map(drop),
            ("timeout", _) => return Ok(only(m, value, &["infinite", "inf"])),
            _ => match setting(m, name, value, reads, &mut settings) {
                Verdict::Unknown => None,
                verdict => return Ok(verdict),
            },
        };
        Ok(set(&mut (), done))
    })?;
    settings.into_iter().for_each(|apply| apply(id.get(m)));
    Ok(succeeds)
}
