//! Loading programs. Plain clauses are added here, one after another; whatever needs Prolog to
//! run (a directive, a condition, an expansion) is handed to `system/loading.pl` as a step.
//!
//! Texts being loaded form a stack. A load is named by its depth in it, and includes lie above it.

mod warnings;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use self::warnings::{report_syntax_error, warn_of_placing, warn_of_singletons};
use super::messages;
use super::sources::{self, Source, Sources};
use crate::compile::PredicateId;
use crate::database::{Kind, Origin};
use crate::diagnostic::{Diagnostic, Limit, Location};
use crate::machine::{Builtin, Machine, Placement, State};
use crate::syntax::{Reader, TextType, grammar};
use crate::term::fault::Cause;
use crate::term::{
    Atom, AtomMarks, Cell, Fault, Functor, Result, Set, Stored, Terms, known, watch,
};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::called("$load_open", ":File, +How, -Load", "", super::load_files::open),
    Builtin::called("$load_next", "+Depth, -Step", "", next),
    Builtin::inline("$load_close", "+Depth", "", close),
    Builtin::called("$load_clause", "+Module, +Clause", "", |m, a| add(m, m.atom_argument(a[0])?, a[1]).map(|()| true)),
    Builtin::inline("$load_condition", "+Holds", "", condition),
    Builtin::inline("$load_into", "+Module, +Base", "", load_into),
    Builtin::inline("$load_style", "+Style, +Warn", "", style),
    Builtin::inline("$load_later", ":Goal", "", later),
    Builtin::inline("$load_context", "-Module, -Source, -File, -Line", "", context),
    Builtin::inline("$translate_rule", "+Rule, -Clause", "", translate_rule),
    Builtin::inline("$loaded_files", "-Files", "", super::load_files::loaded_files),
    Builtin::inline("$source_module", "+Source, -Module", "", super::load_files::source_module),
    Builtin::called("unload_file", "+File", "Removes the clauses that a file added.", super::load_files::unload_file),
];

/// Where a text stands within one `:- if`.
#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Taking,
    Seeking,
    Finished,
}

#[derive(Clone)]
pub struct Load {
    text: Arc<String>,
    pub name: String,
    pub path: Option<std::path::PathBuf>,
    source: u32,
    module: Atom,
    offset: usize,
    /// The start of the sentence in hand, and its line.
    start: usize,
    line: usize,
    is_include: bool,
    /// Term expansion has been offered `end_of_file`.
    has_ended: bool,
    /// The host drives this load, a query for each step.
    hosted: bool,
    double_quotes: TextType,
    warns_of_singletons: bool,
    warns_of_scattering: bool,
    branches: Vec<Branch>,
    defined: Set<PredicateId>,
    previous: Option<PredicateId>,
    /// The `initialization/1` goals, each with the start and line of its directive.
    later: std::collections::VecDeque<(Stored, usize, usize)>,
    later_bytes: usize,
    is_read: bool,
    /// A stop came while the sentence at `offset` was being read.
    was_stopped: bool,
}

#[derive(Clone, Default)]
pub struct Loader {
    pub loads: Vec<Load>,
    /// The first error that loading has reported.
    pub first_error: Option<Stored>,
}

impl State for Loader {
    fn mark_atoms(&self, marks: &mut AtomMarks) {
        let goals = self.loads.iter().flat_map(|load| &load.later).map(|later| &later.0);
        goals.chain(&self.first_error).for_each(|term| marks.cells(&term.0));
    }

    fn bytes(&self) -> usize {
        self.loads.iter().map(|load| load.text.len() + load.later_bytes).sum()
    }

    fn end_query(&mut self) {
        while self.loads.pop_if(|load| !load.hosted).is_some() {}
    }
}

impl Load {
    fn location(&self, span: Range<usize>) -> Location {
        let line =
            self.line + self.text[self.start..span.start.max(self.start)].matches('\n').count();
        Location::new(&self.name, &self.text, line, span)
    }

    /// The first line of the sentence in hand.
    fn sentence_location(&self) -> Location {
        let length = crate::syntax::sentence_end(&self.text[self.start..]).unwrap_or(0);
        self.location(
            self.start..self.start + self.text[self.start..self.start + length].trim_end().len(),
        )
    }

    fn move_to(&mut self, start: usize) {
        self.line +=
            self.text.as_bytes()[self.start..start].iter().filter(|&&byte| byte == b'\n').count();
        self.start = start;
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    Hosted,
    Nested,
    Include,
}

/// Starts to load a text, in place of what its source held before. Gives the load's depth and the
/// source's number.
pub fn begin(
    m: &mut Machine,
    source: Source,
    text: String,
    manner: Manner,
) -> Result<(usize, u32)> {
    let outer = m.state::<Loader>().loads.last().map(|load| (load.source, load.hosted));
    if m.state::<Loader>().loads.iter().any(|load| load.path.is_some() && load.path == source.path)
    {
        return Err(Fault::permission("load", "source_sink", source.name)
            .because("it is already being loaded"));
    }
    m.atoms.pin(source.context);
    let (name, path, module) = (source.name.clone(), source.path.clone(), source.context);
    let (number, hosted) = match outer.filter(|_| manner == Manner::Include) {
        Some(outer) => outer,
        None => {
            if let Some(old) =
                m.state::<Sources>().find(&name, path.as_deref()).filter(|_| source.replaces)
            {
                sources::unload(m, old);
            }
            (m.state::<Sources>().record(source), manner == Manner::Hosted)
        }
    };
    let load = Load {
        text: Arc::new(super::source_text::normalise(text)),
        name,
        path,
        source: number,
        module,
        offset: 0,
        start: 0,
        line: 1,
        is_include: manner == Manner::Include,
        has_ended: false,
        hosted,
        double_quotes: m.syntax.double_quotes,
        warns_of_singletons: true,
        warns_of_scattering: true,
        branches: Vec::new(),
        defined: Set::default(),
        previous: None,
        later: Default::default(),
        later_bytes: 0,
        is_read: false,
        was_stopped: false,
    };
    let loads = &mut m.state::<Loader>().loads;
    loads.push(load);
    Ok((loads.len(), number))
}

/// Ends the load at `depth`, and any above it.
pub fn finish(m: &mut Machine, depth: usize) {
    while m.state::<Loader>().loads.len() >= depth.max(1) {
        let load = m.state::<Loader>().loads.pop();
        // A module keeps the flag to itself; a plain file sets it for the queries that follow.
        if let Some(load) = load.filter(|load| !load.is_include && load.module != known::USER) {
            m.syntax.double_quotes = load.double_quotes;
        }
    }
}

fn close(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    finish(m, m.count_argument(a[0])?);
    Ok(true)
}

fn current(m: &mut Machine) -> Result<&mut Load> {
    let refusal = || {
        Fault::error("context_error", vec!["nodirective".to_owned().into()])
            .because("no file is being loaded")
    };
    m.state::<Loader>().loads.last_mut().ok_or_else(refusal)
}

/// Where the sentence being loaded is.
pub fn location(m: &mut Machine) -> Option<Location> {
    m.state::<Loader>().loads.last().map(Load::sentence_location)
}

/// The origin of a clause that the sentence being loaded makes.
pub fn origin(m: &mut Machine) -> Origin {
    let load = m.state::<Loader>().loads.last();
    load.map(|load| Origin { source: load.source, line: load.line as u32 }).unwrap_or_default()
}

/// The folder of the file being loaded.
pub fn folder(m: &mut Machine) -> Option<std::path::PathBuf> {
    let load = m.state::<Loader>().loads.last().filter(|load| load.path.is_some())?;
    Path::new(&load.name).parent().map(Path::to_owned)
}

/// Adds clauses up to the next step that Prolog must take. Fails at the end of the load.
fn next(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let depth = m.count_argument(a[0])?.max(1);
    while m.state::<Loader>().loads.len() >= depth {
        if let Some(step) = next_in_text(m)?.or_else(|| end_text(m)) {
            return Ok(m.unify(a[1], step));
        }
    }
    Ok(false)
}

fn step(m: &mut Machine, name: &str, module: Atom, term: Cell) -> Cell {
    m.heap.compound(m.atoms.intern(name), &[module.into(), term])
}

/// Gives the next `initialization/1` goal, or else ends the load.
fn end_text(m: &mut Machine) -> Option<Cell> {
    let load = current(m).ok()?;
    if !std::mem::take(&mut load.branches).is_empty() {
        let location = Some(load.sentence_location());
        m.host.report(Diagnostic { location, ..Diagnostic::error("an `:- if` has no `:- endif`") });
    }
    let load = current(m).ok()?;
    load.is_read = true;
    let Some((goal, start, line)) = load.later.pop_front() else {
        let depth = m.state::<Loader>().loads.len();
        finish(m, depth);
        return None;
    };
    (load.start, load.line) = (start, line);
    let goal = goal.load(&mut m.heap);
    Some(step(m, "run", known::USER, goal))
}

fn next_in_text(m: &mut Machine) -> Result<Option<Cell>> {
    let load = current(m)?;
    let text = load.text.clone();
    if std::mem::take(&mut load.was_stopped) {
        // Reading it again might be stopped again, for ever.
        let rest = &text[load.offset..];
        load.offset += watch::shielded(|| crate::syntax::sentence_end(rest)).unwrap_or(rest.len());
    }
    let mut reader = Reader::at(&text, load.offset);
    let (top, mut expands) = (m.heap.len(), has_expansions(m));
    for count in 1_usize.. {
        if count.is_multiple_of(256) {
            m.poll()?;
        }
        m.heap.cells.truncate(top);
        let read = m.stoppable(|m| reader.read(&mut m.heap, &mut m.atoms, &m.syntax));
        let load = current(m)?;
        load.was_stopped = read.is_err() && load.offset == reader.offset();
        load.offset = reader.offset();
        let read = read?;
        let is_skipping = load.branches.last().is_some_and(|&branch| branch != Branch::Taking);
        let sentence = match read {
            Ok(Some(sentence)) if sentence.term != known::END_OF_FILE.into() => sentence,
            Ok(_) => break,
            Err(_) if is_skipping => continue,
            Err(error) => {
                report_syntax_error(m, error)?;
                continue;
            }
        };
        load.move_to(sentence.start);
        let (module, term) = (load.module, sentence.term);
        let directive =
            m.heap.matching(term, known::NECK).or_else(|| m.heap.matching(term, known::QUERY));
        let result = match directive {
            Some([goal]) => directive_step(m, module, term, goal, is_skipping, expands),
            None if is_skipping => continue,
            None => {
                warn_of_singletons(m, &sentence)?;
                if expands || m.heap.functor(term) == Some(Functor::new(known::SINGLE_SIDED, 2)) {
                    return Ok(Some(step(m, "expand", module, term)));
                }
                add(m, module, term).map(|()| None)
            }
        };
        match result {
            Ok(None) => {}
            Ok(step) => return Ok(step),
            Err(fault) if matches!(*fault.0, Cause::Abort(_)) => return Err(fault),
            Err(fault) => {
                let ball = m.error_term(fault, None);
                m.backtrace.clear();
                messages::report_error(m, ball);
            }
        }
        if m.make_room_for_clauses(&[]).is_err()
            || count.is_multiple_of(256) && m.free_memory() == 0
        {
            let location = location(m);
            let error = Diagnostic::error("the rest of this text does not fit in memory");
            m.host.report(Diagnostic { location, limit: Some(Limit::Memory), ..error });
            break;
        }
        expands = current(m)?.previous.is_some_and(|id| is_expansion(m.database[id].functor));
    }
    let load = current(m)?;
    load.offset = text.len();
    let (module, is_news) = (load.module, !load.is_include && !load.has_ended);
    load.has_ended = true;
    Ok((is_news && has_expansions(m)).then(|| step(m, "expand", module, known::END_OF_FILE.into())))
}

fn is_expansion(functor: Functor) -> bool {
    matches!(functor.name(), known::TERM_EXPANSION | known::GOAL_EXPANSION) && functor.arity() == 2
}

fn has_expansions(m: &Machine) -> bool {
    let mut hooks = [known::TERM_EXPANSION, known::GOAL_EXPANSION]
        .into_iter()
        .flat_map(|name| m.database.namesakes(Functor::new(name, 2)));
    hooks.any(|id| m.database.table(id).is_some_and(|table| table.len() > 0))
}

/// Carries out the directives that concern the text itself, and makes a step of any other.
fn directive_step(
    m: &mut Machine,
    module: Atom,
    term: Cell,
    goal: Cell,
    is_skipping: bool,
    expands: bool,
) -> Result<Option<Cell>> {
    let name = m.heap.functor(goal).map(|functor| m.atoms.shared_text(functor.name()));
    let arguments = m.heap.arguments(goal).to_vec();
    let branches = &mut current(m)?.branches;
    let unmatched = || {
        Fault::error("context_error", vec!["no_if".to_owned().into()])
            .because("there is no `:- if` for this")
    };
    match (name.as_deref().unwrap_or_default(), &arguments[..]) {
        ("if", _) if is_skipping => branches.push(Branch::Finished),
        ("if", &[condition]) => {
            branches.push(Branch::Seeking);
            return Ok(Some(step(m, "condition", module, condition)));
        }
        ("elif", [_]) | ("else", []) => {
            match (branches.last_mut().ok_or_else(unmatched)?, arguments.first()) {
                (Branch::Seeking, Some(&condition)) => {
                    return Ok(Some(step(m, "condition", module, condition)));
                }
                (branch @ Branch::Seeking, None) => *branch = Branch::Taking,
                (branch, _) => *branch = Branch::Finished,
            }
        }
        ("endif", []) => _ = branches.pop().ok_or_else(unmatched)?,
        _ if is_skipping => {}
        ("module", &[name, exports]) => begin_module(m, name, exports)?,
        _ if expands => return Ok(Some(step(m, "expand", module, term))),
        _ => return Ok(Some(step(m, "run", module, goal))),
    }
    Ok(None)
}

fn begin_module(m: &mut Machine, name: Cell, exports: Cell) -> Result<()> {
    let module = m.atom_argument(name)?;
    if module == known::SYSTEM || m.database.is_library(module) {
        return Err(
            Fault::permission("redefine", "module", name).because("a library has that name")
        );
    }
    m.atoms.pin(module);
    m.declare_module(module, exports)?;
    m.import_operators(module)?;
    // A module reads the same whatever the file that loads it has set.
    if !m.syntax.iso {
        m.syntax.double_quotes = TextType::String;
    }
    let load = current(m)?;
    load.module = module;
    let (source, hosted) = (load.source, load.hosted);
    m.state::<Sources>().get(source).module = Some(module);
    if hosted {
        m.import(known::USER, module, &m.database.modules[&module].exports.clone());
    }
    Ok(())
}

/// The rest of the text goes into `Module`, which also sees the predicates of `Base`.
fn load_into(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (module, base) = (m.atom_argument(a[0])?, m.atom_argument(a[1])?);
    current(m)?.module = module;
    if module != base {
        m.atoms.pin(module);
        m.atoms.pin(base);
        m.database.modules.entry(module).or_default().base = Some(base);
    }
    Ok(true)
}

fn condition(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if let Some(branch) = current(m)?.branches.last_mut().filter(|_| a[0] == Cell::TRUE) {
        *branch = Branch::Taking;
    }
    Ok(true)
}

fn style(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let style = m.atoms.shared_text(m.atom_argument(a[0])?);
    match (&*style, current(m)) {
        ("singleton", Ok(load)) => load.warns_of_singletons = a[1] == Cell::TRUE,
        ("discontiguous", Ok(load)) => load.warns_of_scattering = a[1] == Cell::TRUE,
        _ => {}
    }
    Ok(true)
}

/// Fails if no text is being read.
fn later(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let goal = m.store(a[0])?;
    let load = m.state::<Loader>().loads.iter_mut().rfind(|load| !load.is_include);
    // Each of these goals gets limits of its own, so one of them must not be able to add another.
    let Some(load) = load.filter(|load| !load.is_read) else { return Ok(false) };
    load.later_bytes += size_of_val(&*goal.0) + 64;
    load.later.push_back((goal, load.start, load.line));
    Ok(true)
}

fn context(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let Ok(load) = current(m) else { return Ok(false) };
    let file =
        load.path.as_ref().map_or_else(|| load.name.clone(), |path| path.display().to_string());
    let (module, source, line) = (load.module, load.source, load.line);
    let source = m.state::<Sources>().path_or_name(source);
    let values = [module.into(), m.atoms.cell(&source), m.atoms.cell(&file), Cell::count(line)];
    Ok(a.iter().zip(values).all(|(&argument, value)| m.unify(argument, value)))
}

fn translate_rule(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    grammar::translate_rule(&mut m.heap, &mut m.atoms, a[0]).map(|clause| m.unify(a[1], clause))
}

fn add(m: &mut Machine, module: Atom, mut term: Cell) -> Result<()> {
    m.make_room_for_clauses(&[term])?;
    if m.heap.functor(term) == Some(Functor::new(known::GRAMMAR_ARROW, 2)) {
        term = grammar::translate_rule(&mut m.heap, &mut m.atoms, term)?;
    }
    let mut clause = m.clause(module, term)?;
    super::tabling::redirect(m, &mut clause);
    let load = current(m)?;
    let (origin, previous) =
        (Origin { source: load.source, line: load.line as u32 }, load.previous);
    let is_same = |&id: &PredicateId| {
        m.database[id].functor == clause.functor && m.database[id].module == clause.module
    };
    let id = match previous.filter(is_same) {
        Some(id) => id,
        None => {
            let id = m.own_predicate(clause.module, clause.functor)?;
            warn_of_placing(m, id)?;
            id
        }
    };
    m.add_clause(id, &clause, Kind::Static, Placement::Back, origin)
}
