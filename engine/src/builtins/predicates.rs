//! Asking what predicates there are, and about their properties.

use crate::compile::PredicateId;
use crate::load::autoload;
use crate::load::clauses;
use crate::load::sources::Sources;
use crate::machine::{Builtin, Machine};
use crate::program::Kind;
use crate::tabling::tabled_name;
use crate::term::{Cell, Fault, Functor, Result, Terms, known};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::called("current_predicate", ":Indicator", "`Name/Arity` is a predicate that the program defines. Given a name, and outside `--iso`, one that it has imported or that is built in counts too.", current_predicate),
    Builtin::called("$properties", ":Head, -Properties", "", properties),
    Builtin::inline("$defines", "+Module, +Head", "", defines),
    Builtin::inline("$declared_modes", "+Module, +Head, -Modes", "", declared_modes),
    Builtin::called("$clause_sources", ":Head, -Places", "", clause_sources),
];

/// What the libraries here export, and SWI-Prolog has built in.
const BUILT_IN_ELSEWHERE: &str = "\
    memberchk findnsols atomic_concat get_string_code sub_atom_icasechk term_string atom_to_term \
    write_length wildcard_match string_bytes numbervars var_number term_hash copy_term statistics \
    is_most_general_term is_absolute_file_name file_base_name file_directory_name expand_file_name \
    file_name_extension absolute_file_name tmp_file_stream working_directory date_time_stamp \
    stamp_date_time format_time see seeing seen tell telling told get0 get put ttyflush freeze frozen";

fn is_built_in(m: &Machine, id: PredicateId) -> bool {
    let (module, name) = (m.program[id].module, m.atoms.text(m.program[id].functor.name()));
    module == known::SYSTEM
        || m.program.is_library(module)
            && (m.atoms.text(module).starts_with('$')
                || BUILT_IN_ELSEWHERE.split(' ').any(|listed| listed == name))
}

/// Whether any module may call this predicate of the system or of a library.
fn is_public(m: &Machine, id: PredicateId) -> bool {
    let (module, functor) = (m.program[id].module, m.program[id].functor);
    match module {
        known::SYSTEM => !functor.name().is_private(),
        _ => m.program.modules()[&module].exports.contains(&functor),
    }
}

fn is_users(m: &Machine, id: PredicateId) -> bool {
    let predicate = &m.program[id];
    let is_hidden = predicate.functor.name().is_private();
    predicate.kind != Kind::Undefined && predicate.module != known::SYSTEM && !is_hidden
}

fn current_predicate(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let mut module = Cell::atom(m.context);
    let mut unqualify = |m: &Machine, term: Cell| {
        let (named, term) = m.strip_module(module.as_atom().unwrap_or(m.context), term);
        let (found, term) = match m.heap.matching(term, known::COLON) {
            Some([variable, inner]) if variable.is_var() => (variable, inner),
            _ => (if module.is_var() { module } else { named.into() }, term),
        };
        module = found;
        term
    };
    let indicator = unqualify(m, a[0]);
    let pattern = if indicator.is_var() { m.heap.skeleton(known::INDICATOR) } else { indicator };
    let malformed = || Fault::type_error("predicate_indicator", indicator);
    if let Some(parts) = m.heap.matching::<2>(pattern, known::DOUBLE_SLASH)
        && !m.syntax.iso
    {
        return m.jump_to_library("$current_nonterminal", &[module, parts[0], parts[1]]);
    }
    let [name, arity] = m.heap.matching(pattern, known::SLASH).ok_or_else(malformed)?;
    let name = unqualify(m, name);
    if !(name.is_var() || name.as_atom().is_some())
        || !(arity.is_var() || arity.as_int().is_some_and(|arity| arity >= 0))
    {
        return Err(malformed());
    }
    let named = name.as_atom().zip(module.as_atom()).filter(|_| !m.syntax.iso);
    if let Some((name, module)) = named {
        let exported = autoload::exports(m).get(m.atoms.text(name)).into_iter().flatten();
        for &(count, _) in exported.filter(|row| arity.is_var() || arity == Cell::count(row.0)) {
            m.lookup(module, Functor::new(name, count));
        }
    }
    let is_listed = |id: PredicateId| {
        let Some(module) = module.as_atom() else {
            let is_hidden =
                name.is_var() && m.atoms.text(m.program[id].functor.name()).starts_with('$');
            return is_users(m, id) && !is_hidden && !m.program[id].module.is_private();
        };
        let (owner, functor) = (m.program[id].module, m.program[id].functor);
        let is_bundled = m.program.is_library(owner) && owner.public() != module;
        match named {
            Some(_) if is_bundled && is_built_in(m, id) => {
                m.program.visible(module, functor).is_none_or(|seen| seen == id)
                    && m.program[id].kind != Kind::Undefined
                    && is_public(m, id)
            }
            // The clauses of a tabled predicate are in a worker, which is found only by its name.
            None if is_bundled || tabled_name(m.atoms.text(functor.name())).is_some() => false,
            _ if name.is_var() && m.atoms.text(functor.name()).starts_with('$') => false,
            _ => is_users(m, id) && m.program.visible(module, functor) == Some(id),
        }
    };
    let ids: Vec<PredicateId> = match (
        name.as_atom(),
        arity.as_int().filter(|&arity| arity <= Functor::MAX_ARITY as i64),
    ) {
        (Some(name), Some(arity)) => {
            m.program.namesakes(Functor::new(name, arity as usize)).collect()
        }
        _ => m
            .program
            .ids()
            .filter(|&id| name.is_var() || name == m.program[id].functor.name().into())
            .collect(),
    };
    let found: Vec<PredicateId> = ids.into_iter().filter(|&id| is_listed(id)).collect();
    let row = |id: PredicateId| {
        let (owner, functor) = (m.program[id].module, m.program[id].functor);
        let owner = if module.is_var() { owner.into() } else { module };
        m.heap.compound(known::COLON, &[owner, functor.name().into(), Cell::count(functor.arity())])
    };
    let rows: Vec<Cell> = found.into_iter().map(row).collect();
    let wanted = m.heap.compound(known::COLON, &[module, name, arity]);
    Ok(m.unify(indicator, pattern) && m.each(wanted, &rows)?)
}

/// Whether the module itself defines the predicate.
fn defines(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (module, _, functor) = m.head(m.atom_argument(a[0])?, a[1])?;
    let module =
        if m.program.is_library(module) { m.program.exporter(module, functor) } else { module };
    Ok(m.program.defined(module, functor).is_some())
}

/// The module's own `meta_predicate/1` declaration, which usually comes before any clause.
fn declared_modes(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (module, _, functor) = m.head(m.atom_argument(a[0])?, a[1])?;
    let modes = m.program.find(module, functor).and_then(|id| m.program[id].modes.clone());
    Ok(modes.map(|modes| modes.load(&mut m.heap)).is_some_and(|modes| m.unify(a[2], modes)))
}

/// The first property is the module that holds the code, which may be private. Fails for a predicate
/// that is not defined.
fn properties(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (module, _, functor) = m.head(m.context, a[0])?;
    let Some(id) = m.lookup(module, functor) else { return Ok(false) };
    let predicate = &m.program[id];
    let (owner, modes) = (predicate.module, predicate.modes.clone());
    let has_clauses = matches!(predicate.kind, Kind::Static | Kind::Dynamic);
    let is_exported =
        m.program.modules().get(&module).is_some_and(|module| module.exports.contains(&functor));
    let flags = [
        ("interpreted", has_clauses),
        ("visible", true),
        ("built_in", is_built_in(m, id)),
        ("foreign", !has_clauses),
        ("dynamic", predicate.kind == Kind::Dynamic),
        ("incremental", predicate.incremental),
        ("static", predicate.kind != Kind::Dynamic),
        ("exported", is_exported),
        ("transparent", predicate.meta != 0),
        ("discontiguous", predicate.discontiguous),
        ("multifile", predicate.multifile),
        ("nodebug", m.program.is_library(owner)),
        ("iso", is_built_in(m, id) && clauses::is_protected(m, functor)),
        ("defined", true),
        ("library", owner != known::SYSTEM && m.program.is_library(owner)),
    ];
    let is_counted = predicate.kind == Kind::Dynamic;
    let mut properties: Vec<Cell> =
        flags.iter().filter(|flag| flag.1).map(|flag| m.atoms.cell(flag.0)).collect();
    let table = m.program.table(id);
    let (count, modified, size) = table.map_or((0, 0, 0), |t| (t.len(), t.modified, t.bytes()));
    let origin = table
        .and_then(|table| table.alive().next().map(|clause| table.origin(clause)))
        .filter(|origin| origin.source != 0);
    let file = origin.map(|origin| m.state::<Sources>().get(origin.source).path_or_name());
    let valued = [
        ("number_of_clauses", (is_counted || count > 0).then_some(Cell::count(count))),
        ("last_modified_generation", has_clauses.then_some(Cell::int(modified as i64))),
        ("size", Some(Cell::count(size))),
        ("implementation_module", Some(owner.public().into())),
        ("imported_from", (owner.public() != module).then_some(owner.public().into())),
        ("meta_predicate", modes.map(|modes| modes.load(&mut m.heap))),
        ("file", file.map(|file| m.atoms.cell(&file))),
        ("line_count", origin.map(|origin| Cell::int(origin.line.into()))),
    ];
    for (name, value) in valued {
        properties.extend(value.map(|value| m.heap.compound(m.atoms.intern(name), &[value])));
    }
    properties.insert(0, m.heap.compound(m.atoms.own("$module"), &[owner.into()]));
    Ok(m.unify_list(a[1], properties))
}

/// `File:Line` for each clause in turn, or `[]` for one that was asserted.
fn clause_sources(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (module, _, functor) = m.head(m.context, a[0])?;
    let table = m.lookup(module, functor).and_then(|id| m.program.table(id));
    let origins: Vec<_> =
        table.iter().flat_map(|table| table.alive().map(|clause| table.origin(clause))).collect();
    let place = |origin: crate::program::Origin| {
        if origin.source == 0 {
            return Cell::NIL;
        }
        let name = m.state::<Sources>().get(origin.source).name.clone();
        m.heap.compound(known::COLON, &[m.atoms.cell(&name), Cell::int(origin.line.into())])
    };
    let places: Vec<Cell> = origins.into_iter().map(place).collect();
    Ok(m.unify_list(a[1], places))
}
