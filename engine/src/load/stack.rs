//! The texts that are being loaded, and the place that each has reached.
//!
//! They form a stack. A load is named by its depth in it, and its includes lie above it.

use std::collections::VecDeque;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::sources::{self, SourceText, Sources};
use crate::compile::PredicateId;
use crate::diagnostic::{Diagnostic, Location};
use crate::host::streams::Id;
use crate::load::decode;
use crate::machine::{Machine, State};
use crate::messages;
use crate::program::Origin;
use crate::syntax::TextType;
use crate::term::{Atom, AtomMarks, Cell, Fault, Result, Set, Stored, known};

/// Where a text stands within one `:- if`.
#[derive(Clone, Copy, PartialEq)]
pub enum Branch {
    Taking,
    Seeking,
    Finished,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Stage {
    /// Term expansion is yet to be offered `begin_of_file`.
    Beginning,
    Reading,
    /// Term expansion has been offered `end_of_file`.
    Ending,
    /// Only the `initialization/1` goals are left.
    Initializing,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    /// The host drives the load, with a query for each step.
    Hosted,
    Nested,
    Include,
}

#[derive(Clone)]
pub struct Load {
    pub text: Arc<String>,
    pub name: String,
    pub path: Option<PathBuf>,
    pub source: u32,
    pub module: Atom,
    pub manner: Manner,
    pub stage: Stage,
    pub is_reload: bool,
    /// Where the next sentence is read from.
    pub offset: usize,
    /// The start of the sentence in hand, and its line.
    pub start: usize,
    pub line: usize,
    /// The rest of the text, if a directive or a hook has asked to read it.
    pub stream: Option<Id>,
    pub warns_of_singletons: bool,
    pub warns_of_scattering: bool,
    pub branches: Vec<Branch>,
    pub defined: Set<PredicateId>,
    pub previous: Option<PredicateId>,
    /// The `initialization/1` goals, each with the start and line of its directive.
    pub later: VecDeque<(Stored, usize, usize)>,
    pub later_bytes: usize,
    outlasts_query: bool,
    double_quotes: TextType,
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
        goals.chain(&self.first_error).for_each(|term| marks.cells(term.words()));
    }

    fn bytes(&self) -> usize {
        self.loads.iter().map(|load| load.text.len() + load.later_bytes).sum()
    }

    fn end_query(&mut self) {
        while self.loads.pop_if(|load| !load.outlasts_query).is_some() {}
    }
}

impl Load {
    pub fn location(&self, span: Range<usize>) -> Location {
        let line =
            self.line + self.text[self.start..span.start.max(self.start)].matches('\n').count();
        Location::new(&self.name, &self.text, line, span)
    }

    /// The first line of the sentence in hand.
    pub fn sentence_location(&self) -> Location {
        let length = crate::syntax::sentence_end(&self.text[self.start..]).unwrap_or(0);
        self.location(
            self.start..self.start + self.text[self.start..self.start + length].trim_end().len(),
        )
    }

    pub fn move_to(&mut self, start: usize) {
        self.line +=
            self.text.as_bytes()[self.start..start].iter().filter(|&&byte| byte == b'\n').count();
        self.start = start;
    }
}

/// Starts to load a text, in place of what its source held before. Gives the load's depth and the
/// source's number.
pub fn begin(
    m: &mut Machine,
    mut source: SourceText,
    text: String,
    manner: Manner,
) -> Result<(usize, u32)> {
    if m.state::<Loader>().loads.iter().any(|load| load.path.is_some() && load.path == source.path)
    {
        return Err(Fault::permission("load", "source_sink", source.name)
            .because("it is already being loaded"));
    }
    m.atoms.pin(source.context);
    let includer = current(m).ok().filter(|_| manner == Manner::Include).map(|load| {
        (load.source, load.outlasts_query, load.warns_of_singletons, load.warns_of_scattering)
    });
    source.owner = includer.map(|includer| m.state::<Sources>().owner(includer.0));
    let (_, outlasts_query, warns_of_singletons, warns_of_scattering) =
        includer.unwrap_or((0, manner == Manner::Hosted, true, true));
    let old = m.state::<Sources>().find(&source).filter(|_| source.replaces && includer.is_none());
    old.into_iter().for_each(|old| sources::unload(m, old));
    let load = Load {
        text: Arc::new(decode::normalise(text)),
        name: source.name.clone(),
        path: source.path.clone(),
        module: source.context,
        source: m.state::<Sources>().record(source),
        manner,
        stage: if manner == Manner::Include { Stage::Ending } else { Stage::Beginning },
        is_reload: old.is_some(),
        offset: 0,
        start: 0,
        line: 1,
        stream: None,
        warns_of_singletons,
        warns_of_scattering,
        branches: Vec::new(),
        defined: Set::default(),
        previous: None,
        later: VecDeque::new(),
        later_bytes: 0,
        outlasts_query,
        double_quotes: m.syntax.double_quotes,
    };
    let (number, loads) = (load.source, &mut m.state::<Loader>().loads);
    loads.push(load);
    Ok((loads.len(), number))
}

/// Ends the load at `depth`, and any above it.
pub fn finish(m: &mut Machine, depth: usize) {
    while m.state::<Loader>().loads.len() >= depth.max(1)
        && let Some(load) = m.state::<Loader>().loads.pop()
    {
        // A module keeps the flag to itself; a plain file sets it for the queries that follow.
        if load.manner != Manner::Include && load.module != known::USER {
            m.syntax.double_quotes = load.double_quotes;
        }
    }
}

pub fn current(m: &mut Machine) -> Result<&mut Load> {
    let refusal = || {
        Fault::error("context_error", vec!["nodirective".to_owned().into()])
            .because("no file is being loaded")
    };
    m.state::<Loader>().loads.last_mut().ok_or_else(refusal)
}

/// The module of the innermost text that is still being read.
pub fn source_module(m: &mut Machine) -> Option<Atom> {
    let loads = &m.state::<Loader>().loads;
    loads.iter().rfind(|load| load.stage < Stage::Initializing).map(|load| load.module)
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
pub fn folder(m: &mut Machine) -> Option<PathBuf> {
    let load = m.state::<Loader>().loads.last().filter(|load| load.path.is_some())?;
    Path::new(&load.name).parent().map(Path::to_owned)
}

/// Keeps the first error of a load, for the host that asked for the load.
pub fn note_error(m: &mut Machine, ball: Cell) {
    if m.host.collected.is_some() && m.state::<Loader>().first_error.is_none() {
        m.state::<Loader>().first_error = m.store(ball).ok();
    }
}

/// Reports a message at the sentence being loaded.
pub fn report(m: &mut Machine, diagnostic: Diagnostic) {
    let location = location(m);
    m.host.report(Diagnostic { location, ..diagnostic });
}

/// Reports an exception at the sentence being loaded.
pub fn report_error(m: &mut Machine, ball: Cell) {
    note_error(m, ball);
    let diagnostic = messages::describe(m, ball);
    report(m, diagnostic);
}
