//! Reading and writing terms, on streams and on text.

use super::character_io::{split_stream, text_input, text_output};
use super::operators::reading_module;
use super::stream_control::position_term;
use super::text::{as_code, name_or_text, unify_text};
use crate::host::streams::{self, Id, StreamPosition};
use crate::limits::{checkpoint::stoppable, memory::BUILT_TEXT};
use crate::machine::{Builtin, Machine};
use crate::syntax::{self, Reader, Sentence, Syntax, SyntaxError, TextType, WriteOptions};
use crate::syntax::{characters, literals};
use crate::term::{Cell, Result, Tag, Terms, known, walk};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::inline("write", "@Term", "Writes a term with operators and without quotes.", |m, a| write(m, a, WriteOptions::plain(), "")),
    Builtin::inline("write", "+Stream, @Term", "Writes a term to a stream.", |m, a| write(m, a, WriteOptions::plain(), "")),
    Builtin::inline("writeln", "@Term", "Writes a term and a new line.", |m, a| write(m, a, WriteOptions::plain(), "\n")),
    Builtin::inline("writeln", "+Stream, @Term", "Writes a term and a new line to a stream.", |m, a| write(m, a, WriteOptions::plain(), "\n")),
    Builtin::inline("writeq", "@Term", "Writes a term with the quotes that reading it back needs.", |m, a| write(m, a, WriteOptions::quoted(), "")),
    Builtin::inline("writeq", "+Stream, @Term", "Writes a term with quotes to a stream.", |m, a| write(m, a, WriteOptions::quoted(), "")),
    Builtin::inline("write_canonical", "@Term", "Writes a term with quotes and without operators.", |m, a| write(m, a, canonical(m, a[0]), "")),
    Builtin::inline("write_canonical", "+Stream, @Term", "Writes a term with quotes and without operators to a stream.", |m, a| write(m, a, canonical(m, a[1]), "")),
    Builtin::inline("$write_term", "+Stream, @Term, +Style, +Last", "", write_term),
    Builtin::called("read", "?Term", "Reads a term that ends with a full stop; `end_of_file` at the end.", read),
    Builtin::called("read", "+Stream, ?Term", "Reads a term from a stream.", read),
    Builtin::called("$read_term", "+Source, +Skipped, +Caller, ?Module, ?DoubleQuotes, ?BackQuotes, -Term, -Variables, -Position", "", read_term),
    Builtin::called("term_to_atom", "?Term, ?Atom", "A term and its text as an atom.", |m, a| term_text(m, a, TextType::Atom)),
    Builtin::called("term_string", "?Term, ?String", "A term and its text as a string.", |m, a| term_text(m, a, TextType::String)),
];

pub fn term_to_text(m: &mut Machine, term: Cell, options: WriteOptions) -> Result<String> {
    text_in(m, &m.syntax, term, options)
}

fn text_in(m: &Machine, syntax: &Syntax, term: Cell, options: WriteOptions) -> Result<String> {
    let mut text = String::new();
    let max_bytes = if term.is_immediate() { usize::MAX } else { BUILT_TEXT.of(m.free_memory()) };
    let options = WriteOptions { max_bytes, ..options };
    syntax::write(&mut text, &m.heap, &m.atoms, syntax, term, &options).map(|()| text)
}

fn write(m: &mut Machine, a: &[Cell], options: WriteOptions, ending: &str) -> Result<bool> {
    let (stream, [term]) = split_stream(a)?;
    let id = text_output(m, stream)?;
    let text = term_to_text(m, term, options)? + ending;
    streams::write(m, id, &text).map(|()| true)
}

/// Outside `--iso`, variables are named `A`, `B` and so on, or `_` if they occur once.
pub fn canonical(m: &Machine, term: Cell) -> WriteOptions {
    let mut options = WriteOptions {
        quoted: true,
        ignore_ops: true,
        dotted_lists: m.syntax.iso,
        anonymous: !m.syntax.iso,
        ..WriteOptions::default()
    };
    if !m.syntax.iso && !walk::is_ground(&m.heap, term) {
        // Both lists are in the order in which the variables appear.
        let mut singletons = walk::singletons(&m.heap, term).into_iter().peekable();
        let all = stoppable(walk::variables(&m.heap, term));
        let shared = all.filter(|variable| singletons.next_if_eq(variable).is_none());
        options.names.extend(shared.zip((0..).map(literals::variable_name)));
    }
    options
}

/// `Style` has an argument for each option that the writer heeds, which is unbound if it was not given.
/// `Last` is the code that the text must not run into, or `[]` for the last that the stream has had.
fn write_term(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let Some(style) = m.heap.matching::<13>(a[2], m.atoms.intern("style")) else {
        return Ok(false);
    };
    let [
        quoted,
        ignore_ops,
        number_vars,
        dots,
        braces,
        quote_non_ascii,
        spacing,
        partial,
        full_stop,
        ..,
    ] = style.map(|option| option == Cell::TRUE);
    let [.., depth, priority, module, names] = style;
    let mut options = WriteOptions {
        quoted,
        ignore_ops,
        number_vars,
        quote_non_ascii,
        spacing,
        ..WriteOptions::default()
    };
    options.dotted_lists = dots || ignore_ops && m.syntax.iso;
    options.braces = (!style[4].is_var()).then_some(braces);
    options.max_depth = depth.as_count().unwrap_or(0);
    options.priority = priority.as_int().map_or(options.priority, |priority| priority as u16);
    // The first name of a variable wins.
    let pairs = m.heap.list_parts(names).0.into_iter().rev();
    let pairs = pairs.filter_map(|pair| m.heap.matching(pair, known::EQUALS));
    options.names.extend(
        pairs
            .filter(|[_, term]| term.is_var())
            .filter_map(|[name, term]| Some((term, m.atoms.text(name.as_atom()?).to_owned()))),
    );
    let id = text_output(m, Some(a[0]))?;
    let mut text =
        text_in(m, &m.syntax_of(module.as_atom().unwrap_or(known::USER)), a[1], options)?;
    let last = as_code(a[3]).or(id.get(m).last);
    let joins = |kind: fn(char) -> bool| last.is_some_and(kind) && text.starts_with(kind);
    if partial && (joins(characters::is_alphanumeric) || joins(characters::is_symbol)) {
        text.insert(0, ' ');
    }
    if full_stop {
        text += if text.ends_with(characters::is_symbol) { " ." } else { "." };
    }
    streams::write(m, id, &text).map(|()| true)
}

/// Fetches until a whole clause is at hand, and gives its text; at the end, what is left.
fn next_clause(m: &mut Machine, id: Id) -> Result<String> {
    let (iso, mut searched) = (m.syntax.iso, 0);
    loop {
        let stream = id.get(m);
        let text = stream.unread();
        // A user at the prompt should not have to close a quote that was opened by mistake.
        let end =
            text[searched..].contains('.').then(|| syntax::clause_end(text, iso, id == Id::INPUT));
        // The character after a full stop is what makes it one.
        if let Some(end) = end.flatten().filter(|&end| end < text.len()) {
            return Ok(text[..end].to_owned());
        }
        searched = text.trim_end_matches('.').len();
        if !streams::fetch(m, id)? {
            return Ok(id.get(m).unread().to_owned());
        }
    }
}

fn read(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let ((stream, [result]), module) = (split_stream(a)?, reading_module(m, m.context));
    let id = text_input(m, stream)?;
    let (sentence, _) = read_clause(m, id, &m.syntax_of(module))?;
    Ok(m.unify(result, term_of(&sentence)))
}

fn term_of(sentence: &Option<Sentence>) -> Cell {
    sentence.as_ref().map_or(known::END_OF_FILE.into(), |sentence| sentence.term)
}

/// The source is a stream, or a text of which `Skipped` sentences are passed over. The variables
/// come as `(Name = Variable)-Occurrences`.
fn read_term(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let module = reading_module(m, m.atom_argument(a[2])?);
    let mut syntax = m.syntax_of(a[3].as_atom().unwrap_or(module));
    let kind = |name: Cell| TextType::named(m.atoms.text(name.as_atom()?));
    syntax.double_quotes = kind(a[4]).unwrap_or(syntax.double_quotes);
    syntax.back_quotes = kind(a[5]).unwrap_or(syntax.back_quotes);
    let (sentence, start) = match a[1].as_int() {
        Some(skipped) => (read_text(m, a[0], skipped, &syntax)?, StreamPosition::default()),
        None => text_input(m, Some(a[0])).and_then(|id| read_clause(m, id, &syntax))?,
    };
    let variables = sentence.iter().flat_map(|sentence| &sentence.variables).map(|variable| {
        let pair = m.heap.compound(known::EQUALS, &[m.atoms.cell(&variable.name), variable.cell]);
        m.heap.compound(known::MINUS, &[pair, Cell::count(variable.occurrences)])
    });
    let (variables, start) = (Vec::from_iter(variables), position_term(m, start));
    Ok(m.unify(a[6], term_of(&sentence)) && m.unify_list(a[7], variables) && m.unify(a[8], start))
}

/// A character can cost a token and a list cell.
const BYTES_PER_CHARACTER: usize = 32;

/// Reads past the next clause of a stream, and gives it with the place where it starts.
fn read_clause(
    m: &mut Machine,
    id: Id,
    syntax: &Syntax,
) -> Result<(Option<Sentence>, StreamPosition)> {
    let text = next_clause(m, id)?;
    m.reserve(text.len() * BYTES_PER_CHARACTER)?;
    let mut reader = Reader::new(&text);
    let outcome = reader.read(&mut m.heap, &mut m.atoms, syntax);
    let stream = id.get(m);
    let start = match &outcome {
        Ok(sentence) => sentence.as_ref().map_or(text.len(), |sentence| sentence.start),
        Err(error) => error.span.start,
    };
    let start = stream.position_after(&text[..start]);
    stream.consume(reader.offset());
    stream.clause_end = Some(stream.position.characters);
    stream.past_end = matches!(outcome, Ok(None));
    outcome.map(|sentence| (sentence, start)).map_err(|error| {
        let place = format!("line {}, column {}", start.line + 1, start.column + 1);
        SyntaxError { message: format!("{place}: {}", error.message), ..error }.into()
    })
}

fn read_text(m: &mut Machine, text: Cell, skip: i64, syntax: &Syntax) -> Result<Option<Sentence>> {
    let text = name_or_text(m, text)?;
    m.reserve(text.len() * BYTES_PER_CHARACTER)?;
    let mut reader = Reader::new(&text).full_stop_optional();
    (0..skip).for_each(|_| _ = reader.read(&mut m.heap, &mut m.atoms, syntax));
    Ok(reader.read(&mut m.heap, &mut m.atoms, syntax)?)
}

fn term_text(m: &mut Machine, a: &[Cell], kind: TextType) -> Result<bool> {
    if !a[1].is(Tag::Variable) {
        let module = reading_module(m, m.context);
        let sentence = read_text(m, a[1], 0, &m.syntax_of(module))?;
        return Ok(m.unify(a[0], term_of(&sentence)));
    }
    let text = term_to_text(m, a[0], WriteOptions::quoted())?;
    unify_text(m, a[1], kind, &text)
}
