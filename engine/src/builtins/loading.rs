//! The primitives under `system/loading.pl`: opening a source, stepping through it, and asking
//! where loading has got to.

use std::path::{Path, PathBuf};

use super::text::{TextArgument, any_text, atomic_text, system_name, unify_text, word};
use crate::diagnostic::{Diagnostic, Severity};
use crate::host::streams::{Stream, StreamPosition, Streams};
use crate::load::autoload;
use crate::load::decode;
use crate::load::sources::{self, SourceText, Sources};
use crate::load::stack::{self, Branch, Loader, Manner, Stage, current};
use crate::load::{consult, find};
use crate::machine::{Builtin, Machine};
use crate::messages;
use crate::syntax::{TextType, grammar};
use crate::term::{Cell, Fault, Result, Terms, known};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::called(".", ":File, +Files", "A list as a goal consults its files.", consult_list),
    Builtin::called("$unload", "+Source", "", |m, a| { sources::unload(m, a[0].int_value() as u32); Ok(true) }),
    Builtin::inline("$load_library", "+Name, -Module", "", load_library),
    Builtin::inline("$locate", "+Name, -Path", "", |m, a| { let path = locate(m, a[0])?; let path = m.atoms.cell(&path.to_string_lossy()); Ok(m.unify(a[1], path)) }),
    Builtin::called("$load_open", ":File, +How, ?Text, -Depth, -Source", "", open),
    Builtin::called("$load_next", "+Depth, -Step", "", |m, a| Ok(consult::next_step(m, m.count_argument(a[0])?)?.is_some_and(|step| m.unify(a[1], step)))),
    Builtin::inline("$load_close", "+Depth", "", |m, a| { stack::finish(m, m.count_argument(a[0])?); Ok(true) }),
    Builtin::inline("$load_module", "+Name, +Exports", "", |m, a| consult::begin_module(m, a[0], a[1]).map(|()| true)),
    Builtin::called("$load_clause", "+Module, +Clause", "", |m, a| consult::add(m, m.atom_argument(a[0])?, a[1]).map(|()| true)),
    Builtin::called("$load_aside", "+Module, +Clauses", "", add_aside),
    Builtin::inline("$load_branch", "", "", take_branch),
    Builtin::inline("$load_into", "+Module, +Base", "", load_into),
    Builtin::inline("$load_style", "+Style, ?Warn", "", style),
    Builtin::inline("$load_later", ":Goal", "", later),
    Builtin::inline("$load_context", "-Module, -Source, -Line, -IsReload", "", context),
    Builtin::inline("$load_position", "-Position", "", position),
    Builtin::inline("$load_stream", "-Stream", "", stream),
    Builtin::inline("$source", "+Source, -Description", "", describe_source),
    Builtin::inline("$source_count", "-Count", "", |m, a| { let count = m.state::<Sources>().iter().count(); Ok(m.unify(a[0], Cell::count(count))) }),
    Builtin::inline("$has_changed", "+Source", "", |m, a| Ok(numbered(m, a[0])?.is_some_and(|source| source.has_changed()))),
    Builtin::inline("$translate_rule", "+Rule, -Clause", "", |m, a| grammar::translate_rule(&mut m.heap, &mut m.atoms, a[0]).map(|clause| m.unify(a[1], clause))),
    Builtin::inline("$report_error", "+Ball", "", |m, a| { stack::report_error(m, a[0]); Ok(true) }),
    Builtin::inline("$description", "+Ball, -Text", "", |m, a| { let text = messages::describe(m, a[0]).message; unify_text(m, a[1], TextType::String, &text) }),
    Builtin::inline("$report", "+Severity, +Message", "", report),
];

fn consult_list(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let files = m.heap.cons(a[0], a[1]);
    let files = m.heap.compound(known::COLON, &[m.context.into(), files]);
    m.jump_to_library("consult", &[files])
}

/// An atom, a string, or names joined by `/`.
fn file_name(m: &Machine, mut term: Cell) -> Result<String> {
    let mut parts = Vec::new();
    loop {
        let [rest, last] = m
            .heap
            .matching(term, known::SLASH)
            .filter(|_| parts.len() < 256)
            .unwrap_or([term, term]);
        let text = atomic_text(m, last).filter(|_| !m.heap.is_number(last));
        let text = text.map(|text| system_name(text).map(TextArgument::into_string)).transpose()?;
        parts.push(text.ok_or_else(|| {
            if last.is_var() { Fault::instantiation() } else { Fault::domain("source_sink", last) }
        })?);
        if rest == term {
            parts.reverse();
            return Ok(parts.join("/"));
        }
        term = rest;
    }
}

fn locate(m: &mut Machine, name: Cell) -> Result<PathBuf> {
    let (name, folder) = (file_name(m, name)?, stack::folder(m));
    find::locate(Path::new(&name), folder.as_deref(), |path| m.host.access.check_read(path))
}

/// Fails unless the library is bundled.
fn load_library(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let Some(library) = autoload::find(m, a[0]) else { return Ok(false) };
    let module = autoload::load(m, library);
    let name = autoload::publish(m, module);
    Ok(m.unify(a[1], name.into()))
}

/// Reads what is typed, up to the end of the input or `end_of_file.`
fn typed_text(m: &mut Machine) -> Result<String> {
    if m.host.terminal {
        m.host.write_error(b"% Type clauses, then Ctrl-D or `end_of_file.`\n").ok();
    }
    let mut bytes = Vec::new();
    loop {
        let start = bytes.len();
        let length = m.host.read_line(&mut bytes).unwrap_or(0);
        m.poll()?;
        m.reserve(bytes.len())?;
        if length == 0 || bytes[start..].trim_ascii_end().ends_with(b"end_of_file.") {
            let refusal = || {
                Fault::permission("open", "source_sink", Cell::atom(known::USER))
                    .because("it is not text")
            };
            return decode::decode(m, "user", bytes).ok_or_else(refusal);
        }
    }
}

/// `How` is `true`, `not_loaded`, `changed` or `include`. A text that is given stands for the
/// file's, and `How` is then `stream` if there is no file. The depth is `none` if nothing is to load.
fn open(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (module, term) = m.strip_module(m.context, a[0]);
    let (name, how) = (file_name(m, term)?, word(m, a[1])?);
    let mut text =
        (!a[2].is_var()).then(|| any_text(m, a[2])).transpose()?.map(TextArgument::into_string);
    let (bundled_name, mut path) = (format!("{}:{name}", m.atoms.text(module)), None);
    let source = if &*how == "stream" {
        SourceText::text(&name, module, true)
    } else if let Some(bundled) = m.host.bundled(&bundled_name) {
        text = Some(bundled);
        SourceText::text(&bundled_name, known::USER, true)
    } else if term == known::USER.into() {
        text = Some(typed_text(m)?);
        SourceText::text("user", module, false)
    } else {
        SourceText::file(path.insert(locate(m, term)?), module)
    };
    let sources = m.state::<Sources>();
    let loaded = sources.find(&source).filter(|&old| sources.get(old).loaded && source.replaces);
    let is_current = |&old: &u32| match &*how {
        "not_loaded" => true,
        "changed" => !sources.get(old).has_changed(),
        _ => false,
    };
    let manner = if &*how == "include" { Manner::Include } else { Manner::Nested };
    let (depth, number) = match (loaded.filter(is_current), text, path) {
        (Some(number), ..) => (0, number),
        (None, None, Some(path)) => {
            let text = decode::read(m, &path)?;
            stack::begin(m, source, text, manner)?
        }
        (None, text, _) => stack::begin(m, source, text.unwrap_or_default(), manner)?,
    };
    let depth = if depth == 0 { m.atoms.cell("none") } else { Cell::count(depth) };
    Ok(m.unify(a[3], depth) && m.unify(a[4], Cell::int(number.into())))
}

/// Adds clauses that do not count as coming between those around them.
fn add_aside(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (module, clauses) = (m.atom_argument(a[0])?, m.list_argument(a[1])?);
    let previous = current(m)?.previous;
    let added = clauses.into_iter().try_for_each(|clause| consult::add(m, module, clause));
    current(m)?.previous = previous;
    added.map(|()| true)
}

fn take_branch(m: &mut Machine, _: &[Cell]) -> Result<bool> {
    current(m)?.branches.last_mut().into_iter().for_each(|branch| *branch = Branch::Taking);
    Ok(true)
}

/// The rest of the text goes into `Module`, which also sees the predicates of `Base`.
fn load_into(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (module, base) = (m.atom_argument(a[0])?, m.atom_argument(a[1])?);
    current(m)?.module = module;
    if module != base {
        m.atoms.pin(module);
        m.program.shared_modules.insert(m.atoms.pin(base));
        m.program.update_module(module, |module| module.base = Some(base));
    }
    Ok(true)
}

/// Turns a warning on or off, or tells which it is.
fn style(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let style = word(m, a[0])?;
    let warns = match (&*style, current(m)) {
        ("singleton", Ok(load)) => &mut load.warns_of_singletons,
        ("discontiguous", Ok(load)) => &mut load.warns_of_scattering,
        _ => &mut true,
    };
    *warns = if a[1].is_var() { *warns } else { a[1] == Cell::TRUE };
    let warns = Cell::boolean(*warns);
    Ok(m.unify(a[1], warns))
}

/// Fails if no text is being read.
fn later(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let goal = m.store(a[0])?;
    let load = m.state::<Loader>().loads.iter_mut().rfind(|load| load.manner != Manner::Include);
    // Each of these goals gets limits of its own, so one of them must not be able to add another.
    let Some(load) = load.filter(|load| load.stage < Stage::Initializing) else { return Ok(false) };
    load.later_bytes += goal.bytes() + 64;
    load.later.push_back((goal, load.start, load.line));
    Ok(true)
}

fn context(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let Ok(load) = current(m) else { return Ok(false) };
    let (source, is_reload) = (Cell::int(load.source.into()), Cell::boolean(load.is_reload));
    let values = [load.module.into(), source, Cell::count(load.line), is_reload];
    Ok(m.unify_each(a, values))
}

fn position_at(text: &str, offset: usize) -> StreamPosition {
    Stream::reading(String::new()).position_after(&text[..offset])
}

fn position(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let load = current(m)?;
    let start = position_at(&load.text, load.start);
    let start = super::stream_control::position_term(m, start);
    Ok(m.unify(a[0], start))
}

/// A stream on the rest of the text. Loading goes on after what is read from it.
fn stream(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let load = current(m)?;
    let id = match load.stream {
        Some(id) => id,
        None => {
            let mut rest = Stream::reading(load.text[load.offset..].to_owned());
            rest.position = position_at(&load.text, load.offset);
            rest.file_name = load.path.as_ref().map(|path| path.display().to_string());
            m.state::<Streams>().add(rest)
        }
    };
    current(m)?.stream = Some(id);
    let stream = id.term(m);
    Ok(m.unify(a[0], stream))
}

fn numbered(m: &mut Machine, number: Cell) -> Result<Option<SourceText>> {
    let index = m.count_argument(number)?.wrapping_sub(1);
    Ok(m.state::<Sources>().iter().nth(index).map(|(_, source)| source.clone()))
}

/// `source(Path, Name, Context, Owner, Module-Line, Modified)` for a source that is loaded. The
/// last three are `[]` where they do not apply.
fn describe_source(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let Some(source) = numbered(m, a[0])?.filter(|source| source.loaded) else { return Ok(false) };
    let modified = source.modified.and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
    let module =
        |(name, line)| m.heap.compound(known::MINUS, &[Cell::atom(name), Cell::count(line)]);
    let parts = [
        m.atoms.cell(&source.path_or_name()),
        m.atoms.cell(&source.name),
        source.context.into(),
        source.owner.map_or(Cell::NIL, |owner| Cell::int(owner.into())),
        source.module.map_or(Cell::NIL, module),
        modified.map_or(Cell::NIL, |time| m.heap.float(time.as_secs_f64())),
    ];
    let description = m.heap.compound(m.atoms.intern("source"), &parts);
    Ok(m.unify(a[1], description))
}

/// The message is a string, or an exception to describe.
fn report(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let severity = match m.atoms.text(m.atom_argument(a[0])?) {
        "error" => Severity::Error,
        "warning" => Severity::Warning,
        _ => Severity::Note,
    };
    let text = m.heap.as_string(a[1]);
    let diagnostic = text.map_or_else(|| messages::describe(m, a[1]), Diagnostic::error);
    let location = stack::location(m).filter(|_| severity != Severity::Note);
    m.host.report(Diagnostic { severity, location, ..diagnostic });
    Ok(true)
}
