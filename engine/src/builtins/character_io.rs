//! Reading and writing characters, bytes and lines.
//!
//! Most of these come in two arities, and the longer one has the stream as its first argument.

use super::text::{
    as_character, as_code, character_argument, character_cell, character_set, code_argument,
    optional_count, unify_text,
};
use crate::host::streams::{self, Content, Direction, Id};
use crate::machine::{Builtin, Machine};
use crate::syntax::TextType;
use crate::term::{Cell, Fault, Number, Result, Terms, known};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::inline("get_char", "?Char", "Reads a character, or `end_of_file`.", |m, a| get(m, a, Datum::Char, true)),
    Builtin::inline("get_char", "+Stream, ?Char", "Reads a character from a stream.", |m, a| get(m, a, Datum::Char, true)),
    Builtin::inline("get_code", "?Code", "Reads a character code, or -1 at the end.", |m, a| get(m, a, Datum::Code, true)),
    Builtin::inline("get_code", "+Stream, ?Code", "Reads a character code from a stream.", |m, a| get(m, a, Datum::Code, true)),
    Builtin::inline("get_byte", "?Byte", "Reads a byte, or -1 at the end.", |m, a| get(m, a, Datum::Byte, true)),
    Builtin::inline("get_byte", "+Stream, ?Byte", "Reads a byte from a binary stream.", |m, a| get(m, a, Datum::Byte, true)),
    Builtin::inline("peek_char", "?Char", "The next character, left unread.", |m, a| get(m, a, Datum::Char, false)),
    Builtin::inline("peek_char", "+Stream, ?Char", "The next character of a stream, left unread.", |m, a| get(m, a, Datum::Char, false)),
    Builtin::inline("peek_code", "?Code", "The next character code, left unread.", |m, a| get(m, a, Datum::Code, false)),
    Builtin::inline("peek_code", "+Stream, ?Code", "The next character code of a stream, left unread.", |m, a| get(m, a, Datum::Code, false)),
    Builtin::inline("peek_byte", "?Byte", "The next byte, left unread.", |m, a| get(m, a, Datum::Byte, false)),
    Builtin::inline("peek_byte", "+Stream, ?Byte", "The next byte of a binary stream, left unread.", |m, a| get(m, a, Datum::Byte, false)),
    Builtin::inline("put_char", "+Char", "Writes a character.", |m, a| put(m, a, Datum::Char)),
    Builtin::inline("put_char", "+Stream, +Char", "Writes a character to a stream.", |m, a| put(m, a, Datum::Char)),
    Builtin::inline("put_code", "+Code", "Writes the character with this code.", |m, a| put(m, a, Datum::Code)),
    Builtin::inline("put_code", "+Stream, +Code", "Writes the character with this code to a stream.", |m, a| put(m, a, Datum::Code)),
    Builtin::inline("put_byte", "+Byte", "Writes a byte.", |m, a| put(m, a, Datum::Byte)),
    Builtin::inline("put_byte", "+Stream, +Byte", "Writes a byte to a binary stream.", |m, a| put(m, a, Datum::Byte)),
    Builtin::inline("nl", "", "Starts a new line.", nl),
    Builtin::inline("nl", "+Stream", "Starts a new line on a stream.", nl),
    Builtin::inline("tab", "+Count", "Writes as many spaces as the expression says.", tab),
    Builtin::inline("tab", "+Stream, +Count", "Writes spaces to a stream.", tab),
    Builtin::inline("read_string", "+Stream, ?Length, -String", "Reads so many characters, or all that are left.", |m, a| read_count(m, a, true)),
    Builtin::inline("peek_string", "+Stream, +Length, -String", "The next characters of a stream, left unread.", |m, a| read_count(m, a, false)),
    Builtin::inline("read_string", "+Stream, +Separators, +Padding, -Separator, -String", "Reads up to a separator, whose code is given (-1 at the end), and strips padding.", read_field),
];

#[derive(Clone, Copy, PartialEq)]
enum Datum {
    Char,
    Code,
    Byte,
}

impl Datum {
    fn content(self) -> Content {
        if self == Datum::Byte { Content::Bytes } else { Content::Text }
    }
}

/// The stream argument, if there is one before the last `N`, and those `N`.
pub fn split_stream<const N: usize>(a: &[Cell]) -> Result<(Option<Cell>, [Cell; N])> {
    let (stream, rest) = a.split_at(a.len() - N);
    match stream.first() {
        Some(stream) if stream.is_var() => Err(Fault::instantiation()),
        stream => Ok((stream.copied(), std::array::from_fn(|index| rest[index]))),
    }
}

pub fn text_output(m: &mut Machine, stream: Option<Cell>) -> Result<Id> {
    streams::select(m, stream, Direction::Output, Content::Text)
}

pub fn text_input(m: &mut Machine, stream: Option<Cell>) -> Result<Id> {
    streams::select(m, stream, Direction::Input, Content::Text)
}

fn get(m: &mut Machine, a: &[Cell], unit: Datum, consumes: bool) -> Result<bool> {
    let (stream, [result]) = split_stream(a)?;
    let end = if unit == Datum::Char { known::END_OF_FILE.into() } else { Cell::int(-1) };
    match unit {
        _ if result.is_var() || result == end => {}
        Datum::Char if as_character(m, result).is_none() => {
            return Err(Fault::type_error("in_character", result));
        }
        Datum::Code if !m.heap.is_integer(result) => {
            return Err(Fault::type_error("integer", result));
        }
        Datum::Code if as_code(result).is_none() => {
            return Err(Fault::representation("in_character_code"));
        }
        Datum::Byte if as_byte(result).is_none() => {
            return Err(Fault::type_error("in_byte", result));
        }
        _ => {}
    }
    let id = streams::select(m, stream, Direction::Input, unit.content())?;
    let next = streams::peek(m, id)?;
    match next {
        Some(c) if consumes => id.get(m).consume(c.len_utf8()),
        None if consumes => id.get(m).past_end = true,
        _ => {}
    }
    let kind = if unit == Datum::Char { TextType::Chars } else { TextType::Codes };
    let found = next.map_or(end, |c| character_cell(m, c, kind));
    Ok(m.unify(result, found))
}

fn as_byte(term: Cell) -> Option<u8> {
    u8::try_from(term.as_int()?).ok()
}

fn put(m: &mut Machine, a: &[Cell], unit: Datum) -> Result<bool> {
    let (stream, [value]) = split_stream(a)?;
    let c = match unit {
        Datum::Byte => as_byte(value).ok_or_else(|| Fault::expected("byte", value))?.into(),
        _ if !m.syntax.iso && as_code(value).is_some() => code_argument(m, value)?,
        _ if !m.syntax.iso && as_character(m, value).is_some() => character_argument(m, value)?,
        Datum::Char => character_argument(m, value)?,
        Datum::Code => code_argument(m, value)?,
    };
    let id = streams::select(m, stream, Direction::Output, unit.content())?;
    match unit {
        Datum::Byte => streams::write_byte(m, id, c as u8)?,
        _ => streams::write(m, id, c.encode_utf8(&mut [0; 4]))?,
    }
    Ok(true)
}

fn nl(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let id = text_output(m, a.first().copied())?;
    streams::write(m, id, "\n").map(|()| true)
}

fn tab(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (stream, [count]) = split_stream(a)?;
    let count = match m.evaluate(count)? {
        Number::Int(count) => usize::try_from(count.max(0)).unwrap_or(usize::MAX),
        other => return Err(Fault::type_error("integer", other)),
    };
    let id = text_output(m, stream)?;
    m.reserve(count)?;
    streams::write(m, id, &" ".repeat(count)).map(|()| true)
}

fn read_count(m: &mut Machine, a: &[Cell], consumes: bool) -> Result<bool> {
    let (id, count) = (text_input(m, Some(a[0]))?, optional_count(m, a[1])?);
    let end_of = |text: &str| {
        let mut ends = text.char_indices().map(|(at, _)| at).chain([text.len()]);
        count.and_then(|count| ends.nth(count))
    };
    while end_of(id.get(m).unread()).is_none() && streams::fetch(m, id)? {}
    let stream = id.get(m);
    let text =
        &stream.unread()[..end_of(stream.unread()).unwrap_or(stream.unread().len())].to_owned();
    if consumes {
        stream.consume(text.len());
    }
    Ok((count.is_some() || m.unify(a[1], Cell::count(text.chars().count())))
        && unify_text(m, a[2], TextType::String, text)?)
}

fn read_field(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let id = text_input(m, Some(a[0]))?;
    let (is_separator, is_padding) = (character_set(m, a[1])?, character_set(m, a[2])?);
    while let Some(c) = streams::peek(m, id)?.filter(|&c| is_padding(c)) {
        id.get(m).consume(c.len_utf8());
    }
    let mut searched = 0;
    let (length, separator) = loop {
        let rest = &id.get(m).unread()[searched..];
        if let Some((at, c)) = rest.char_indices().find(|&(_, c)| is_separator(c)) {
            break (searched + at, Some(c));
        }
        searched += rest.len();
        if !streams::fetch(m, id)? {
            break (searched, None);
        }
    };
    let stream = id.get(m);
    let text = stream.unread()[..length].trim_end_matches(is_padding).to_owned();
    stream.consume(length + separator.map_or(0, char::len_utf8));
    stream.past_end = separator.is_none() && length == 0;
    Ok(m.unify(a[3], Cell::int(separator.map_or(-1, |c| c as i64)))
        && unify_text(m, a[4], TextType::String, &text)?)
}
