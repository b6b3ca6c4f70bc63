//! Reading the sentences of a text. Plain clauses are added here, one after another. Whatever needs
//! Prolog to run (a directive, a condition, an expansion) is handed to `system/core.pl` as a step.

use super::clauses;
use super::declare;
use super::operators::read_with_private_operators;
use super::sources::Sources;
use super::stack::{self, Branch, Loader, Manner, Stage, current};
use super::warnings::{
    is_expansion_hook, report_syntax_error, warn_of_placing, warn_of_singletons,
};
use crate::compile::PredicateId;
use crate::diagnostic::{Diagnostic, Limit};
use crate::host::streams::Streams;
use crate::limits::checkpoint;
use crate::machine::Machine;
use crate::program::Placement;
use crate::program::{Kind, Origin};
use crate::syntax::{Reader, Sentence, TextType, grammar};
use crate::term::fault::Cause;
use crate::term::{Atom, Cell, Fault, Functor, Result, Stored, Terms, known};

/// Adds clauses up to the next step that Prolog must take, which is `step(Action, Module, Term,
/// VariableNames)`. `None` at the end of the load at `depth`.
pub fn next_step(m: &mut Machine, depth: usize) -> Result<Option<Cell>> {
    while m.state::<Loader>().loads.len() >= depth.max(1) {
        if let Some(step) = next_in_text(m)?.map_or_else(|| end_text(m), |step| Ok(Some(step)))? {
            return Ok(Some(step));
        }
    }
    Ok(None)
}

fn step(m: &mut Machine, action: &str, term: Cell, sentence: Option<&Sentence>) -> Result<Cell> {
    let variables = sentence.iter().flat_map(|sentence| &sentence.variables);
    let names: Vec<Cell> = variables
        .map(|named| m.heap.compound(known::EQUALS, &[m.atoms.cell(&named.name), named.cell]))
        .collect();
    let parts = [m.atoms.cell(action), current(m)?.module.into(), term, m.heap.list(names)];
    Ok(m.heap.compound(m.atoms.intern("step"), &parts))
}

/// Gives the next `initialization/1` goal, or else ends the load.
fn end_text(m: &mut Machine) -> Result<Option<Cell>> {
    if !std::mem::take(&mut current(m)?.branches).is_empty() {
        stack::report(m, Diagnostic::error("an `:- if` has no `:- endif`"));
    }
    let load = current(m)?;
    let source = load.source;
    if std::mem::replace(&mut load.stage, Stage::Initializing) < Stage::Initializing
        && load.manner == Manner::Hosted
        && let Some((module, _)) = m.state::<Sources>().get(source).module
    {
        declare::import_all(m, known::USER, module);
    }
    let load = current(m)?;
    let Some((goal, start, line)) = load.later.pop_front() else {
        let depth = m.state::<Loader>().loads.len();
        stack::finish(m, depth);
        return Ok(None);
    };
    (load.start, load.line) = (start, line);
    let goal = goal.load(&mut m.heap);
    step(m, "initialize", goal, None).map(Some)
}

/// Passes over what Prolog code has read from the load's stream.
fn resume(m: &mut Machine) -> Result<()> {
    let stream = current(m)?.stream.take().and_then(|id| m.state::<Streams>().remove(id));
    let load = current(m)?;
    let read = stream.and_then(|stream| load.text[load.offset..].strip_suffix(stream.unread()));
    load.offset += read.map_or(0, str::len);
    Ok(())
}

/// How reading some sentences ended.
enum Batch {
    Step(Stored),
    More,
    End,
}

fn next_in_text(m: &mut Machine) -> Result<Option<Cell>> {
    resume(m)?;
    if current(m)?.stage == Stage::Beginning {
        current(m)?.stage = Stage::Reading;
        if has_expansions(m) {
            let marker = m.atoms.cell("begin_of_file");
            return step(m, "expand", marker, None).map(Some);
        }
    }
    loop {
        match m.discarding(read_batch)? {
            Batch::Step(step) => return Ok(Some(step.load(&mut m.heap))),
            Batch::More => m.poll()?,
            Batch::End => break,
        }
    }
    let load = current(m)?;
    load.offset = load.text.len();
    if load.stage != Stage::Reading {
        return Ok(None);
    }
    load.stage = Stage::Ending;
    has_expansions(m).then(|| step(m, "expand", known::END_OF_FILE.into(), None)).transpose()
}

/// Reads until a sentence needs a step, or until those that did not have left enough garbage.
fn read_batch(m: &mut Machine) -> Result<Batch> {
    const CELLS: usize = 2048;
    let (top, mut expands) = (m.heap.len(), has_expansions(m));
    let load = current(m)?;
    let (text, offset, module) = (load.text.clone(), load.offset, load.module);
    let (mut reader, mut syntax) = (Reader::at(&text, offset), m.syntax_of(module));
    for count in 1..=256 {
        if m.heap.len() > top + CELLS {
            break;
        }
        let start = reader.offset();
        let read = reader.read(&mut m.heap, &mut m.atoms, &syntax);
        let load = current(m)?;
        load.offset = reader.offset();
        checkpoint::confirm()?;
        let is_skipping = load.branches.last().is_some_and(|&branch| branch != Branch::Taking);
        let sentence = match read {
            Ok(Some(sentence)) if sentence.term != known::END_OF_FILE.into() => sentence,
            Ok(_) => return Ok(Batch::End),
            Err(_) if is_skipping => continue,
            Err(error) => {
                let again = || Reader::at(&text, start);
                let Some((sentence, rest, warning)) = read_with_private_operators(m, module, again)
                else {
                    report_syntax_error(m, error)?;
                    continue;
                };
                (current(m)?.offset, syntax) = (rest.offset(), m.syntax_of(module));
                reader = rest;
                current(m)?.move_to(sentence.start);
                stack::report(m, warning);
                sentence
            }
        };
        current(m)?.move_to(sentence.start);
        match take(m, &sentence, is_skipping, expands) {
            Ok(None) => {}
            Ok(Some(step)) => return m.store(step).map(Batch::Step),
            Err(fault) if matches!(*fault.0, Cause::Abort(_)) => return Err(fault),
            Err(fault) => {
                let ball = m.error_term(fault, None);
                m.backtrace().clear();
                stack::report_error(m, ball);
            }
        }
        if m.make_room_for_clauses(&[]).is_err() || count == 1 && m.free_memory() == 0 {
            let error = Diagnostic::error("the rest of this text does not fit in memory");
            stack::report(m, Diagnostic { limit: Some(Limit::Memory), ..error });
            return Ok(Batch::End);
        }
        expands |= current(m)?.previous.is_some_and(|id| is_expansion_hook(m.program[id].functor));
    }
    Ok(Batch::More)
}

fn has_expansions(m: &Machine) -> bool {
    let names = [known::TERM_EXPANSION, known::GOAL_EXPANSION];
    let hooks = names.into_iter().flat_map(|name| [2, 4].map(|arity| Functor::new(name, arity)));
    hooks
        .flat_map(|hook| m.program.namesakes(hook))
        .any(|id| m.program.table(id).is_some_and(|table| table.len() > 0))
}

/// Adds a plain clause, follows `:- if` and its kin, and makes a step of any other sentence.
fn take(
    m: &mut Machine,
    sentence: &Sentence,
    is_skipping: bool,
    expands: bool,
) -> Result<Option<Cell>> {
    let (term, expands) = (sentence.term, expands || sentence.has_functions);
    let directive =
        m.heap.matching(term, known::NECK).or_else(|| m.heap.matching(term, known::QUERY));
    let Some([goal]) = directive else {
        if is_skipping {
            return Ok(None);
        }
        warn_of_singletons(m, sentence)?;
        if expands || m.heap.functor(term) == Some(Functor::new(known::SINGLE_SIDED, 2)) {
            return step(m, "expand", term, Some(sentence)).map(Some);
        }
        let module = current(m)?.module;
        return add(m, module, term).map(|()| None);
    };
    let name = m.heap.functor(goal).map(|functor| m.atoms.shared_text(functor.name()));
    let arguments = m.heap.arguments(goal).to_vec();
    let branches = &mut current(m)?.branches;
    let unmatched = || {
        Fault::error("context_error", vec!["no_if".to_owned().into()])
            .because("there is no `:- if` for this")
    };
    let test = if expands { "expand_test" } else { "test" };
    let (action, term) = match (name.as_deref().unwrap_or_default(), &arguments[..]) {
        ("if", &[condition]) => {
            branches.push(if is_skipping { Branch::Finished } else { Branch::Seeking });
            (Some(test).filter(|_| !is_skipping), condition)
        }
        ("elif", [_]) | ("else", []) => {
            let branch = branches.last_mut().ok_or_else(unmatched)?;
            *branch = match (*branch, arguments.len()) {
                (Branch::Seeking, 0) => Branch::Taking,
                (Branch::Seeking, _) => Branch::Seeking,
                _ => Branch::Finished,
            };
            (Some(test).filter(|_| *branch == Branch::Seeking), *arguments.first().unwrap_or(&goal))
        }
        ("endif", []) => (branches.pop().map(|_| None).ok_or_else(unmatched)?, goal),
        _ if is_skipping => (None, goal),
        _ if expands => (Some("expand"), term),
        _ => (Some("run"), goal),
    };
    action.map(|action| step(m, action, term, Some(sentence))).transpose()
}

/// `:- module(Name, Exports).`
pub fn begin_module(m: &mut Machine, name: Cell, exports: Cell) -> Result<()> {
    let module = m.atom_argument(name)?;
    let hook = Functor::new(m.atoms.intern("attr_unify_hook"), 2);
    if m.program.is_library(module) {
        // A library gives up its public name, unless its attributes need that.
        if module == known::SYSTEM || m.program.exporter(module, hook) != module {
            return Err(
                Fault::permission("redefine", "module", name).because("a library has that name")
            );
        }
        let imports = m.program.update_module(module, std::mem::take).imports;
        imports.into_keys().for_each(|functor| m.program.relink(functor));
    }
    m.atoms.pin(module);
    declare::module(m, module, exports)?;
    // A module reads the same whatever the file that loads it has set.
    if !m.syntax.iso {
        m.syntax.double_quotes = TextType::String;
    }
    let load = current(m)?;
    load.module = module;
    let (source, line, manner) = (load.source, load.line, load.manner);
    m.state::<Sources>().get(source).module = Some((module, line));
    if manner == Manner::Hosted {
        declare::import_all(m, known::USER, module);
    }
    Ok(())
}

/// Adds a clause or a grammar rule, as a part of the sentence being loaded.
pub fn add(m: &mut Machine, module: Atom, mut term: Cell) -> Result<()> {
    m.make_room_for_clauses(&[term])?;
    if m.heap.functor(term) == Some(Functor::new(known::GRAMMAR_ARROW, 2)) {
        term = grammar::translate_rule(&mut m.heap, &mut m.atoms, term)?;
    }
    let mut clause = m.clause(module, term)?;
    if let Some(hooks) = m.state::<Sources>().hooks {
        (hooks.redirect)(m, &mut clause);
    }
    let load = current(m)?;
    let (origin, previous) =
        (Origin { source: load.source, line: load.line as u32 }, load.previous);
    let is_same = |&id: &PredicateId| {
        m.program[id].functor == clause.functor && m.program[id].module == clause.module
    };
    let id = match previous.filter(is_same) {
        Some(id) => id,
        None => {
            let id = clauses::own_predicate(m, clause.module, clause.functor)?;
            warn_of_placing(m, id)?;
            id
        }
    };
    m.add_clause(id, &clause, Kind::Static, Placement::Back, origin)
}
