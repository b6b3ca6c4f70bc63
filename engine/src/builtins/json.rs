//! Reads one JSON value from a stream, for `library(json)`.
//!
//! `serde_json` finds the value, checks it and decodes its strings. The numbers are read here,
//! because it would round an integer that needs more than 64 bits.

use std::io::{self, BufReader, Read};

use serde_json::{Deserializer, value::RawValue};

use super::character_io::text_input;
use super::text::{any_text, build, unify_text};
use crate::host::streams::{self, Id};
use crate::machine::{Builtin, Machine};
use crate::syntax::{TextType, characters::span, parse_number};
use crate::term::{Cell, Fault, Result, Terms, dict, fault::Part, known};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::inline("$json_read", "+Stream, +Style, -Value", "", read),
    Builtin::inline("$json_string", "+Text, -Quoted", "", quote),
];

const MAX_DEPTH: usize = 10_000;

/// Reads ahead in a stream from this offset, and consumes nothing. It keeps what went wrong.
struct Ahead<'a>(&'a mut Machine, Id, usize, &'a mut Result<bool>);

impl Read for Ahead<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Ahead(m, id, offset, has_more) = self;
        **has_more = m.poll().map(|()| true);
        while matches!(has_more, Ok(true)) && *offset == id.get(m).unread().len() {
            **has_more = streams::fetch(m, *id);
        }
        has_more.as_ref().map_err(|_| io::ErrorKind::Other)?;
        (&id.get(m).unread().as_bytes()[*offset..]).read(buffer).inspect(|count| *offset += count)
    }
}

/// Moves to an offset in the unread text, and gives the error for that place.
fn mistake(m: &mut Machine, id: Id, offset: usize, kind: &str, cause: &str) -> Fault {
    let stream = id.get(m);
    stream.consume((0..=offset).rfind(|&at| stream.unread().is_char_boundary(at)).unwrap_or(0));
    let file = stream.file_name.as_ref().map_or(String::new(), |name| format!(" of {name}"));
    let (line, column) = (stream.position.line + 1, stream.position.column + 1);
    let cause = cause.split(" at line ").next().unwrap_or_default();
    let kind = m.atoms.cell(kind);
    let kind = m.heap.compound(m.atoms.intern("json"), &[kind]);
    Fault::error("syntax_error", vec![kind.into()])
        .because(format!("JSON, line {line}, column {column}{file}: {cause}"))
}

/// The style is `style(AsDict, Tag, StringType, Null, True, False)`. Fails if only layout is left.
fn read(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (id, mut has_more) = (text_input(m, Some(a[0]))?, Ok(true));
    let input = BufReader::with_capacity(512, Ahead(m, id, 0, &mut has_more));
    let mut values = Deserializer::from_reader(input).into_iter::<Box<RawValue>>();
    let (found, end) = (values.next(), values.byte_offset());
    drop(values);
    has_more?;
    let Some(found) = found else { return Ok(false) };
    let text = found.map_err(|error| {
        let lines = id.get(m).unread().split_inclusive('\n').take(error.line().saturating_sub(1));
        let after = lines.map(str::len).sum::<usize>() + error.column();
        let kind = if error.is_eof() { "unexpected_end_of_file" } else { "illegal_json" };
        mistake(m, id, after.saturating_sub((!error.is_eof()).into()), kind, &error.to_string())
    })?;
    id.get(m).consume(end - text.get().len());
    let value = term(m, id, text.get(), a[1])?;
    id.get(m).consume(text.get().len());
    Ok(m.unify(a[2], value))
}

/// The term for a text that is known to be well formed, and that the stream goes on with.
fn term(m: &mut Machine, id: Id, text: &str, style: Cell) -> Result<Cell> {
    let style = m.heap.matching(style, m.atoms.intern("style")).ok_or_else(Fault::instantiation);
    let [as_dict, tag, strings, null, yes, no] = style?;
    let strings = TextType::named(m.atoms.text(m.atom_argument(strings)?));
    // Each open bracket, and where its items start among the values.
    let (mut open, mut values, mut at, mut next_check) = (Vec::new(), Vec::new(), 0, 0);
    while let Some(&byte) = text.as_bytes().get(at) {
        if at > next_check {
            next_check = at + 4096;
            m.poll().and_then(|()| m.reserve_cells(4 * values.len()))?;
        }
        let (bracket, start) = open.last().copied().unwrap_or_default();
        let wrong = move |m: &mut Machine, cause: &str| mistake(m, id, at, "illegal_json", cause);
        let (value, length) = match byte {
            b'[' | b'{' if open.len() == MAX_DEPTH => {
                return Err(wrong(m, &format!("more than {MAX_DEPTH} brackets are open")));
            }
            b']' => (m.heap.list(values.drain(start..)), 1),
            b'}' if as_dict == Cell::TRUE => {
                let tag = if tag.is_var() { m.heap.variable() } else { tag };
                let built = dict::build(&mut m.heap, &m.atoms, tag, &values.split_off(start));
                (built.map_err(|key| Fault::error("duplicate_key", vec![Part::Term(key)]))?, 1)
            }
            b'}' => {
                let items = values.split_off(start);
                let pairs =
                    Vec::from_iter(items.chunks(2).map(|p| m.heap.compound(known::EQUALS, p)));
                let pairs = m.heap.list(pairs);
                (m.heap.compound(m.atoms.intern("json"), &[pairs]), 1)
            }
            b'"' => {
                let mut reader = Deserializer::from_str(&text[at..]).into_iter::<String>();
                let string = reader.next().transpose().map_err(|e| wrong(m, &e.to_string()))?;
                let is_key = bracket == b'{' && (values.len() - start) % 2 == 0;
                let kind = strings.filter(|_| !is_key).unwrap_or(TextType::Atom);
                (build(m, kind, &string.unwrap_or_default())?, reader.byte_offset())
            }
            b'-' | b'0'..=b'9' => {
                let length = span(&text[at..], |c| c.is_ascii_digit() || "+-.eE".contains(c));
                let number = parse_number(&text[at..at + length], false);
                let number = number.ok_or_else(|| wrong(m, "this float is too large"))?;
                (m.heap.number(&number), length)
            }
            b'n' => (null, 4),
            b't' => (yes, 4),
            b'f' => (no, 5),
            _ => {
                open.extend(matches!(byte, b'[' | b'{').then_some((byte, values.len())));
                at += 1;
                continue;
            }
        };
        open.pop_if(|_| matches!(byte, b']' | b'}'));
        values.push(value);
        at += length;
    }
    Ok(values.pop().unwrap_or(null))
}

/// `</` is escaped too, so that the text cannot end the script of a page.
fn quote(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let text = any_text(m, a[0])?;
    m.reserve(8 * text.len())?;
    let quoted = serde_json::to_string(&*text).unwrap_or_default().replace("</", "<\\/");
    unify_text(m, a[1], TextType::String, &quoted)
}
