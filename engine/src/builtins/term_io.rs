//! Reading and writing terms, on streams and on text.

use super::character_io::{split_stream, text_input, text_output};
use super::options::{Verdict, boolean, choice, each_option, only, set};
use super::stream_control::position_term;
use super::text::{name_or_text, unify_text};
use crate::diagnostic::Diagnostic;
use crate::host::streams::{self, Id, Position};
use crate::limits::memory::BUILT_TEXT;
use crate::machine::{Builtin, Machine};
use crate::syntax::{
    self, Reader, Sentence, SyntaxError, TextType, WriteOptions, characters, literals,
};
use crate::term::Map;
use crate::term::{Atom, Cell, Fault, Result, Tag, Terms, known, walk};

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
    Builtin::called("write_term", "@Term, +Options", "Writes a term with `quoted`, `ignore_ops`, `numbervars`, `variable_names`, `max_depth`, `priority`, `spacing`, `portray`, `portray_goal`, `dotlists`, `brace_terms`, `quote_non_ascii`, `cycles`, `partial`, `fullstop` or `nl`.", write_term),
    Builtin::called("write_term", "+Stream, @Term, +Options", "Writes a term with options to a stream.", write_term),
    Builtin::called("read", "?Term", "Reads a term that ends with a full stop; `end_of_file` at the end.", |m, a| read_term(m, &[a[0], Cell::NIL])),
    Builtin::called("read", "+Stream, ?Term", "Reads a term from a stream.", |m, a| read_term(m, &[a[0], a[1], Cell::NIL])),
    Builtin::called("read_term", "?Term, +Options", "Reads a term with `variables`, `variable_names`, `singletons`, `term_position`, `double_quotes`, `back_quotes`, `cycles` or `syntax_errors`.", read_term),
    Builtin::called("read_term", "+Stream, ?Term, +Options", "Reads a term with options from a stream.", read_term),
    Builtin::called("read_term_from_atom", "+Text, ?Term, +Options", "Reads a term from any text; the full stop is optional.", |m, a| read_text(m, a[0], a[1], a[2])),
    Builtin::called("term_to_atom", "?Term, ?Atom", "A term and its text as an atom.", |m, a| term_text(m, a, TextType::Atom)),
    Builtin::called("term_string", "?Term, ?String", "A term and its text as a string.", |m, a| term_text(m, a, TextType::String)),
];

pub fn term_to_text(m: &mut Machine, term: Cell, options: WriteOptions) -> Result<String> {
    text_in(m, &m.syntax, term, options)
}

fn text_in(
    m: &Machine,
    syntax: &syntax::Syntax,
    term: Cell,
    options: WriteOptions,
) -> Result<String> {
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
        ..WriteOptions::default()
    };
    if !m.syntax.iso && !walk::is_ground(&m.heap, term) {
        let names = &mut options.names;
        names.extend(walk::singletons(&m.heap, term).into_iter().map(|cell| (cell, "_".into())));
        let mut shared = walk::variables(&m.heap, term);
        shared.retain(|cell| !names.contains_key(cell));
        names.extend(shared.into_iter().zip((0..).map(literals::variable_name)));
    }
    options
}

/// The options of `write_term/2`: the writer's own, and those that act around it.
#[derive(Default)]
pub struct Style {
    pub options: WriteOptions,
    /// Whether an option needs goals to be run, so that Prolog must take over.
    pub needs_prolog: bool,
    /// Whose operators to use, if not those of `user`.
    module: Option<Atom>,
    refuses_cycles: bool,
    /// Whether the text goes on from what was written before, and must not run into that.
    partial: bool,
    full_stop: bool,
    new_line: bool,
}

impl Style {
    pub fn of(m: &mut Machine, list: Cell) -> Result<Style> {
        let mut style = Style::default();
        let (options, mut portray, mut attributes) = (&mut style.options, false, false);
        each_option(m, list, "write_option", |m, name, value| {
            let flag = boolean(m, value);
            let count = value.as_int().and_then(|count| usize::try_from(count).ok());
            Ok(match name {
                "quoted" => set(&mut options.quoted, flag),
                "ignore_ops" => set(&mut options.ignore_ops, flag),
                "numbervars" => set(&mut options.number_vars, flag),
                "dotlists" | "no_lists" => set(&mut options.dotted_lists, flag),
                "brace_terms" => set(&mut options.braces, flag.map(Some)),
                "quote_non_ascii" => set(&mut options.quote_non_ascii, flag),
                "cycles" => set(&mut style.refuses_cycles, flag.map(|allowed| !allowed)),
                "module" => set(&mut style.module, value.as_atom().map(Some)),
                "partial" => set(&mut style.partial, flag),
                "portray" | "portrayed" => set(&mut portray, flag),
                "portray_goal" => set(&mut style.needs_prolog, Some(true)),
                "attributes" => {
                    let ways =
                        [("ignore", false), ("dots", true), ("write", true), ("portray", true)];
                    set(&mut attributes, choice(m, value, &ways))
                }
                "blobs" => only(m, value, &["default", "portray"]),
                "back_quotes" => only(m, value, &["codes", "chars"]),
                "character_escapes" => only(m, value, &["true"]),
                "character_escapes_unicode" => only(m, value, &["false"]),
                "float_format" => only(m, value, &[""]),
                "max_text" | "truncated" => Verdict::Unsupported,
                "fullstop" => set(&mut style.full_stop, flag),
                "nl" => set(&mut style.new_line, flag),
                "max_depth" => set(&mut options.max_depth, count),
                "priority" => {
                    set(&mut options.priority, count.filter(|&p| p <= 1200).map(|p| p as u16))
                }
                "spacing" => {
                    let spacings = [("standard", false), ("next_argument", true)];
                    set(&mut options.spacing, choice(m, value, &spacings))
                }
                "variable_names" => set(&mut options.names, variable_names(m, value)?),
                _ => Verdict::Unknown,
            })
        })?;
        options.dotted_lists |= options.ignore_ops && m.syntax.iso;
        style.needs_prolog |= portray || attributes;
        Ok(style)
    }

    /// `last` is the character that the text will follow.
    pub fn text(self, m: &mut Machine, term: Cell, last: Option<char>) -> Result<String> {
        if self.refuses_cycles && self.options.max_depth == 0 && walk::is_cyclic(&m.heap, term) {
            return Err(Fault::domain("cyclic_term", term));
        }
        let mut text =
            text_in(m, &m.syntax_of(self.module.unwrap_or(known::USER)), term, self.options)?;
        let joins = |kind: fn(char) -> bool| last.is_some_and(kind) && text.starts_with(kind);
        if self.partial && (joins(characters::is_alphanumeric) || joins(characters::is_symbol)) {
            text.insert(0, ' ');
        }
        if self.full_stop {
            text += if text.ends_with(characters::is_symbol) { " ." } else { "." };
        }
        Ok(text + if self.new_line { "\n" } else { [" ", ""][usize::from(!self.full_stop)] })
    }
}

/// The names in a list of `Name = Variable`; the first name of a variable wins.
fn variable_names(m: &Machine, list: Cell) -> Result<Option<Map<Cell, String>>> {
    let (pairs, end) = m.heap.list_parts(list);
    let mut names = Map::default();
    for pair in pairs {
        match m.heap.matching(pair, known::EQUALS) {
            Some([name, _]) if name.is_var() => return Err(Fault::instantiation()),
            Some([name, variable]) => {
                let Some(name) = name.as_atom() else { return Ok(None) };
                if variable.is_var() {
                    names.entry(variable).or_insert_with(|| m.atoms.text(name).to_owned());
                }
            }
            None if pair.is_var() => return Err(Fault::instantiation()),
            None => return Ok(None),
        }
    }
    if end.is_var() { Err(Fault::instantiation()) } else { Ok((end == Cell::NIL).then_some(names)) }
}

fn write_term(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (stream, [term, options]) = split_stream(a)?;
    let style = Style::of(m, options)?;
    let id = text_output(m, stream)?;
    if style.needs_prolog {
        let (stream, options) =
            (id.term(m), m.heap.compound(known::COLON, &[m.context.into(), options]));
        let goal = m.heap.compound(m.atoms.own("$write_with_hooks"), &[stream, term, options]);
        return m.jump(goal);
    }
    let last = id.get(m).last;
    let text = style.text(m, term, last)?;
    streams::write(m, id, &text).map(|()| true)
}

/// What a read is to report about the term.
#[derive(Clone, Copy)]
enum Report {
    Variables,
    Names,
    Singletons,
    Position,
    QuasiQuotations,
}

#[derive(Clone, Copy, PartialEq)]
enum OnSyntaxError {
    Throw,
    ReportAndFail,
    Fail,
    ReportAndReadOn,
}

struct Request {
    reports: Vec<(Report, Cell)>,
    module: Atom,
    double_quotes: TextType,
    back_quotes: TextType,
    on_error: OnSyntaxError,
    /// Whether `@(Template, Substitutions)` stands for a cyclic term.
    cycles: bool,
}

type Outcome = std::result::Result<Option<Sentence>, SyntaxError>;

impl Request {
    fn of(m: &mut Machine, list: Cell) -> Result<Request> {
        let mut request = Request {
            reports: Vec::new(),
            module: super::operators::reading_module(m),
            double_quotes: m.syntax.double_quotes,
            back_quotes: m.syntax.back_quotes,
            on_error: OnSyntaxError::Throw,
            cycles: false,
        };
        each_option(m, list, "read_option", |m, name, value| {
            let mut report = |report| {
                request.reports.push((report, value));
                Verdict::Taken
            };
            let kind = value.as_atom().and_then(|name| TextType::named(m.atoms.text(name)));
            Ok(match name {
                "variables" => report(Report::Variables),
                "variable_names" => report(Report::Names),
                "singletons" => report(Report::Singletons),
                "term_position" => report(Report::Position),
                "quasi_quotations" => report(Report::QuasiQuotations),
                "module" => set(&mut request.module, value.as_atom()),
                "double_quotes" => set(&mut request.double_quotes, kind),
                "back_quotes" => set(&mut request.back_quotes, kind),
                "backquoted_string" => {
                    let kinds = [("true", TextType::String), ("false", TextType::Codes)];
                    set(&mut request.back_quotes, choice(m, value, &kinds))
                }
                "syntax_errors" => {
                    let actions = [
                        ("error", OnSyntaxError::Throw),
                        ("fail", OnSyntaxError::ReportAndFail),
                        ("quiet", OnSyntaxError::Fail),
                        ("dec10", OnSyntaxError::ReportAndReadOn),
                    ];
                    set(&mut request.on_error, choice(m, value, &actions))
                }
                "cycles" => set(&mut request.cycles, boolean(m, value)),
                // A list cell is '.'/2 either way.
                "dotlists" => set(&mut false, boolean(m, value)),
                "character_escapes" => only(m, value, &["true"]),
                "var_prefix" => only(m, value, &["false"]),
                "comments" | "subterm_positions" => Verdict::Unsupported,
                _ => Verdict::Unknown,
            })
        })?;
        Ok(request)
    }

    /// Reports a syntax error if that was asked for. Tells whether to read the next term instead.
    fn reads_on(&self, m: &mut Machine, outcome: &Outcome) -> bool {
        let Err(error) = outcome else { return false };
        if matches!(self.on_error, OnSyntaxError::ReportAndFail | OnSyntaxError::ReportAndReadOn) {
            m.host.report(Diagnostic::warning(format!("syntax error: {}", error.message)));
        }
        self.on_error == OnSyntaxError::ReportAndReadOn
    }

    fn parse(&self, m: &mut Machine, reader: &mut Reader, length: usize) -> Result<Outcome> {
        // A character can cost a token and a list cell.
        m.reserve(length * 32)?;
        let syntax = syntax::Syntax {
            double_quotes: self.double_quotes,
            back_quotes: self.back_quotes,
            ..m.syntax_of(self.module)
        };
        Ok(reader.read(&mut m.heap, &mut m.atoms, &syntax))
    }

    fn answer(
        self,
        m: &mut Machine,
        outcome: Outcome,
        result: Cell,
        start: Position,
    ) -> Result<bool> {
        let (term, named) = match outcome {
            Ok(Some(sentence)) => (sentence.term, sentence.variables),
            Ok(None) => (known::END_OF_FILE.into(), Vec::new()),
            Err(_) if self.on_error != OnSyntaxError::Throw => return Ok(false),
            Err(error) => return Err(error.into()),
        };
        let mut answers = vec![(result, term)];
        if self.cycles
            && let Some([template, ties]) = m.heap.matching(term, m.atoms.intern("@"))
        {
            answers[0].1 = template;
            for tie in m.list_argument(ties)? {
                let sides = m.heap.matching::<2>(tie, known::EQUALS);
                answers.push(sides.ok_or_else(|| Fault::type_error("substitution", tie))?.into());
            }
        }
        for (report, target) in self.reports {
            let items = match report {
                Report::Position => {
                    answers.push((target, position_term(m, start)));
                    continue;
                }
                Report::QuasiQuotations => Vec::new(),
                Report::Singletons if target == m.atoms.cell("warning") => {
                    for v in named.iter().filter(|v| v.occurrences == 1 && !v.name.starts_with('_'))
                    {
                        m.host.report(Diagnostic::warning(format!("{} occurs only once", v.name)));
                    }
                    continue;
                }
                Report::Variables => walk::variables(&m.heap, term),
                Report::Names | Report::Singletons => named
                    .iter()
                    .filter(|v| v.occurrences == 1 || matches!(report, Report::Names))
                    .map(|v| m.heap.compound(known::EQUALS, &[m.atoms.cell(&v.name), v.cell]))
                    .collect(),
            };
            answers.push((target, m.heap.list(items)));
        }
        Ok(answers.into_iter().all(|(target, value)| m.unify(target, value)))
    }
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

fn read_term(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (stream, [result, options]) = split_stream(a)?;
    let request = Request::of(m, options)?;
    let id = text_input(m, stream)?;
    loop {
        let (outcome, start) = read_clause(m, id, &request)?;
        if !request.reads_on(m, &outcome) {
            return request.answer(m, outcome, result, start);
        }
        m.poll()?;
    }
}

/// Reads past the next clause of a stream, and gives it with the place where it starts.
fn read_clause(m: &mut Machine, id: Id, request: &Request) -> Result<(Outcome, Position)> {
    let text = next_clause(m, id)?;
    let mut reader = Reader::new(&text);
    let outcome = request.parse(m, &mut reader, text.len())?;
    let stream = id.get(m);
    let start = match &outcome {
        Ok(sentence) => sentence.as_ref().map_or(text.len(), |sentence| sentence.start),
        Err(error) => error.span.start,
    };
    let start = stream.position_after(&text[..start]);
    stream.consume(reader.offset());
    // The line that a user typed is over, so the next read should not see its end.
    if id == Id::INPUT && stream.unread().starts_with('\n') {
        stream.consume(1);
    }
    stream.past_end = matches!(outcome, Ok(None));
    let outcome = outcome.map_err(|error| {
        let message =
            format!("line {}, column {}: {}", start.line + 1, start.column + 1, error.message);
        SyntaxError { message, ..error }
    });
    Ok((outcome, start))
}

fn read_text(m: &mut Machine, source: Cell, result: Cell, options: Cell) -> Result<bool> {
    let text = name_or_text(m, source)?;
    let request = Request::of(m, options)?;
    let mut reader = Reader::new(&text).full_stop_optional();
    loop {
        let outcome = request.parse(m, &mut reader, text.len())?;
        if !request.reads_on(m, &outcome) {
            return request.answer(m, outcome, result, Position::default());
        }
        m.poll()?;
    }
}

fn term_text(m: &mut Machine, a: &[Cell], kind: TextType) -> Result<bool> {
    if !a[1].is(Tag::Variable) {
        return read_text(m, a[1], a[0], Cell::NIL);
    }
    let text = term_to_text(m, a[0], WriteOptions::quoted())?;
    unify_text(m, a[1], kind, &text)
}
