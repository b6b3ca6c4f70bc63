//! Reads one row of comma-separated values from a stream, for `library(csv)`.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::character_io::text_input;
use super::conversions::bare_number;
use super::text::{build, code_argument};
use crate::host::streams::{self, Id};
use crate::machine::{Builtin, Machine, State};
use crate::syntax::TextType;
use crate::term::{Cell, Result, known};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::inline("$csv_row", "+Stream, +Separator, +Quotes, +Strip, +Convert, -Row", "", read_row),
];

/// `csv-core` splits at a byte, so it is given this one, which is in no UTF-8, for the separator.
const SEPARATOR: u8 = 0xff;

/// A reader that ignores quotes and one that heeds them. Building one takes far longer than a row.
#[derive(Default)]
struct Readers([Option<Reader>; 2]);

impl State for Readers {}

impl Clone for Readers {
    fn clone(&self) -> Readers {
        Readers::default()
    }
}

/// Gives `row(Line, Fields)`, `end_of_file`, or for a quoted field that does not end as it should,
/// `unclosed(Line)` or `followed(Line, Character)`. Blank lines are skipped.
fn read_row(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (id, separator) = (text_input(m, Some(a[0]))?, code_argument(m, a[1])?);
    let [quotes, strip, convert] = [a[2], a[3], a[4]].map(|flag| flag == Cell::TRUE);
    let is_blank = |c| matches!(c, ' ' | '\t') && c != separator;
    let (mut fields, mut start) = (Vec::new(), Cell::NIL);
    let (name, parts) = loop {
        while fields.is_empty() && matches!(streams::peek(m, id)?, Some('\r' | '\n')) {
            consume(m, id, 1)?;
        }
        if fields.is_empty() && streams::peek(m, id)?.is_none() {
            return Ok(m.unify(a[5], known::END_OF_FILE.into()));
        }
        let line = Cell::int(id.get(m).position.line as i64 + 1);
        let (text, length, ending) = read_field(m, id, separator, quotes)?;
        let source = &id.get(m).unread()[..length];
        let is_quoted = quotes && source.starts_with('"');
        // The crate takes any quotes at all, so those of the source are checked here.
        let spelt = is_quoted.then(|| format!("\"{}\"", text.replace('"', "\"\"")));
        let problem = spelt.filter(|spelt| spelt != source).map(|spelt| {
            let mut pairs = source.chars().skip(1).zip(spelt.chars().skip(1));
            let closed = pairs.position(|(given, expected)| given != expected);
            closed.and_then(|closed| source.chars().nth(closed + 2))
        });
        consume(m, id, length + ending.map_or(0, char::len_utf8))?;
        match problem {
            Some(Some(next)) => break ("followed", vec![line, Cell::int(next as i64)]),
            Some(None) => break ("unclosed", vec![line]),
            None if fields.is_empty() => start = line,
            None => {}
        }
        let is_last = ending != Some(separator);
        if is_last && fields.is_empty() && !is_quoted && text.chars().all(is_blank) {
            continue;
        }
        let text = if strip && !is_quoted { text.trim_matches(is_blank) } else { &text };
        m.reserve_cells(4 * fields.len())?;
        fields.push(match convert.then(|| bare_number(text)).flatten() {
            Some(number) => m.heap.number(&number),
            None => build(m, TextType::Atom, text)?,
        });
        if is_last {
            break ("row", vec![start, m.heap.list(fields)]);
        }
    };
    let row = m.heap.compound(m.atoms.intern(name), &parts);
    Ok(m.unify(a[5], row))
}

/// The text of the next field, its length in the stream, and the character that ends it.
fn read_field(
    m: &mut Machine,
    id: Id,
    separator: char,
    quotes: bool,
) -> Result<(String, usize, Option<char>)> {
    let build = || ReaderBuilder::new().delimiter(SEPARATOR).quoting(quotes).build();
    let mut reader = m.state::<Readers>().0[usize::from(quotes)].take().unwrap_or_else(build);
    // An empty field first puts the reader within a row, where it skips nothing.
    reader.reset();
    reader.read_field(&[SEPARATOR], &mut [0]);
    let (mut text, mut length) = (String::new(), 0);
    let ending = loop {
        let mut ends_field = |&c: &char| {
            let mut bytes = [SEPARATOR, 0, 0, 0];
            let count = if c == separator { 1 } else { c.encode_utf8(&mut bytes).len() };
            let (result, _, written) = reader.read_field(&bytes[..count], &mut [0; 8]);
            text.extend((written > 0).then_some(c));
            matches!(result, ReadFieldResult::Field { .. })
        };
        let rest = &id.get(m).unread()[length..];
        let found = rest.char_indices().find(|(_, c)| ends_field(c));
        length += found.map_or(rest.len(), |(at, _)| at);
        if found.is_some() || !streams::fetch(m, id)? {
            break found.map(|(_, c)| c);
        }
    };
    m.state::<Readers>().0[usize::from(quotes)] = Some(reader);
    Ok((text, length, ending))
}

/// Moves past some text. A final CR takes its LF along, and without one it counts as a line's end.
fn consume(m: &mut Machine, id: Id, length: usize) -> Result<()> {
    let stream = id.get(m);
    let ends_in_return = stream.unread()[..length].ends_with('\r');
    stream.consume(length);
    if ends_in_return {
        match streams::peek(m, id)? {
            Some('\n') => id.get(m).consume(1),
            _ => id.get(m).position.line += 1,
        }
    }
    Ok(())
}
