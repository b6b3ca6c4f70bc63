//! The settings of a stream, for `system/streams.pl`, which checks them and gives them their names.

use super::stream_control::position_term;
use super::text::{any_text, word};
use crate::host::streams::{
    self, Buffering, Encoding, EofAction, StreamPosition, Streams, Unrepresentable,
};
use crate::machine::{Builtin, Machine};
use crate::term::{Cell, Result};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::inline("$open_streams", "-Streams", "", open_streams),
    Builtin::inline("$stream_state", "+Stream, -Number, -Position, -State", "", state),
    Builtin::inline("$set_stream", "+Stream, +Name, +Setting", "", set),
    Builtin::inline("$set_position", "+Stream, +Characters, +Line, +Column, +Bytes", "", set_position),
    Builtin::inline("$read_mark", "+Stream", "", |m, a| streams::find(m, a[0]).and_then(|id| streams::read_mark(m, id))),
];

fn open_streams(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let terms: Vec<Cell> = m.state::<Streams>().ids().into_iter().map(|id| id.term(m)).collect();
    Ok(m.unify_list(a[0], terms))
}

fn state(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let id = streams::find(m, a[0])?;
    let named = m.state::<Streams>().aliases.iter().filter(|(_, named)| **named == id);
    let aliases: Vec<String> = named.map(|(alias, _)| alias.clone()).collect();
    let s = id.get(m);
    let (names, position) = ([s.mode, s.encoding().name()], s.position);
    let choices = [s.eof_action as usize, s.buffering as usize, s.unrepresentable as usize];
    let switches = [s.binary, s.has_dos_lines(), s.reposition, s.has_mark, s.is_terminal];
    let ends = [s.past_end, s.is_exhausted() && s.unread().is_empty()];
    let lists = [Vec::from_iter(s.file_name.clone()), aliases];
    let mut parts = names.map(|name| m.atoms.cell(name)).to_vec();
    parts.extend(lists.map(|names| m.heap.list(names.iter().map(|name| m.atoms.cell(name)))));
    parts.extend(choices.map(Cell::count));
    parts.extend(switches.into_iter().chain(ends).map(Cell::boolean));
    let state = m.heap.compound(m.atoms.intern("state"), &parts);
    let values = [Cell::count(id.0), position_term(m, position), state];
    Ok(m.unify_each(&a[1..], values))
}

/// Any other name is that of a hint.
fn set(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    use Unrepresentable::{Error, Prolog, Unicode, Xml};
    let (id, name, text) = (streams::find(m, a[0])?, word(m, a[1])?, any_text(m, a[2]).ok());
    let (is_on, index) = (a[2] == Cell::TRUE, a[2].int_value() as usize);
    let (text, s) = (text.map_or_else(String::new, |text| text.into_string()), id.get(m));
    match &*name {
        "alias" => _ = m.state::<Streams>().aliases.insert(text, id),
        "file_name" => s.file_name = Some(text),
        "encoding" => s.set_encoding(Encoding::named(&text).unwrap_or(Encoding::Utf8)),
        "newline" => s.set_dos_lines(is_on),
        "binary" => s.binary = is_on,
        "reposition" => s.reposition = is_on,
        "has_mark" => s.has_mark = is_on,
        "tty" => s.is_terminal = is_on,
        "eof_action" => {
            s.eof_action = [EofAction::Error, EofAction::EofCode, EofAction::Reset][index]
        }
        "buffer" => s.buffering = [Buffering::Full, Buffering::Line, Buffering::None][index],
        "representation_errors" => s.unrepresentable = [Error, Prolog, Unicode, Xml][index],
        _ => {}
    }
    Ok(true)
}

fn set_position(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let [characters, line, column, bytes] = [1, 2, 3, 4].map(|index| a[index].int_value() as u64);
    let position = StreamPosition { characters, line: line - 1, column, bytes };
    streams::find(m, a[0]).map(|id| id.get(m).position = position).map(|()| true)
}
