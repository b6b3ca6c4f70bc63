//! Asking what predicates there are, and about their properties.

use super::sources::Sources;
use crate::compile::PredicateId;
use crate::database::Kind;
use crate::machine::{Builtin, Machine};
use crate::term::pace::Paced;
use crate::term::{Cell, Fault, Functor, Result, Terms, known};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::called("current_predicate", ":Indicator", "`Name/Arity` is a predicate that the program defines.", current_predicate),
    Builtin::called("$properties", ":Head, -Properties", "", properties),
    Builtin::inline("$defines", "+Module, +Head", "", defines),
    Builtin::inline("$declared_modes", "+Module, +Head, -Modes", "", declared_modes),
    Builtin::called("$clause_sources", ":Head, -Places", "", clause_sources),
];

fn is_users(m: &Machine, id: PredicateId) -> bool {
    let predicate = &m.database[id];
    let is_hidden = m.atoms.text(predicate.functor.name()).starts_with('$');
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
    if let Some([name, visible]) = m.heap.matching(pattern, known::DOUBLE_SLASH)
        && let Some(visible) = visible.as_int().filter(|_| !m.syntax.iso)
    {
        let plain = [name, m.heap.integer(visible + 2)];
        let plain = m.heap.compound(known::SLASH, &plain);
        let qualified = m.heap.compound(known::COLON, &[module, plain]);
        return current_predicate(m, &[qualified]);
    }
    let [name, arity] = m.heap.matching(pattern, known::SLASH).ok_or_else(malformed)?;
    let name = unqualify(m, name);
    if !(name.is_var() || name.as_atom().is_some())
        || !(arity.is_var() || arity.as_int().is_some_and(|arity| arity >= 0))
    {
        return Err(malformed());
    }
    let is_seen = |id: PredicateId| match module.as_atom() {
        None => true,
        Some(module) => {
            let predicate = &m.database[id];
            let is_own = predicate.module == module;
            is_own
                || !m.database.is_library(predicate.module)
                    && m.database.visible(module, predicate.functor) == Some(id)
        }
    };
    let ids: Vec<PredicateId> = match (
        name.as_atom(),
        arity.as_int().filter(|&arity| arity <= Functor::MAX_ARITY as i64),
    ) {
        (Some(name), Some(arity)) => {
            m.database.namesakes(Functor::new(name, arity as usize)).collect()
        }
        _ => m
            .database
            .ids()
            .filter(|&id| name.is_var() || name == m.database[id].functor.name().into())
            .collect(),
    };
    let found: Vec<PredicateId> =
        ids.into_iter().paced().filter(|&id| is_users(m, id) && is_seen(id)).collect();
    let row = |id: PredicateId| {
        let (owner, functor) = (m.database[id].module, m.database[id].functor);
        let owner = if module.is_var() { owner.into() } else { module };
        m.heap.compound(known::COLON, &[owner, functor.name().into(), Cell::count(functor.arity())])
    };
    let rows: Vec<Cell> = found.into_iter().paced().map(row).collect();
    let wanted = m.heap.compound(known::COLON, &[module, name, arity]);
    Ok(m.unify(indicator, pattern) && m.each(wanted, &rows)?)
}

/// Whether the module itself defines the predicate.
fn defines(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (module, _, functor) = m.head(m.atom_argument(a[0])?, a[1])?;
    Ok(m.database.defined(module, functor).is_some())
}

/// The module's own `meta_predicate/1` declaration, which usually comes before any clause.
fn declared_modes(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (module, _, functor) = m.head(m.atom_argument(a[0])?, a[1])?;
    let modes = m.database.find(module, functor).and_then(|id| m.database[id].modes.clone());
    Ok(modes.map(|modes| modes.load(&mut m.heap)).is_some_and(|modes| m.unify(a[2], modes)))
}

/// Fails for a predicate that is not defined.
fn properties(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (module, _, functor) = m.head(m.context, a[0])?;
    let Some(id) = m.lookup(module, functor) else { return Ok(false) };
    let predicate = &m.database[id];
    let (owner, modes) = (predicate.module, predicate.modes.clone());
    let has_clauses = matches!(predicate.kind, Kind::Static | Kind::Dynamic);
    let is_exported =
        m.database.modules.get(&owner).is_some_and(|module| module.exports.contains(&functor));
    let flags = [
        ("defined", true),
        ("visible", true),
        ("dynamic", predicate.kind == Kind::Dynamic),
        ("static", predicate.kind != Kind::Dynamic),
        ("built_in", owner == known::SYSTEM),
        ("system", owner == known::SYSTEM),
        ("foreign", !has_clauses),
        ("discontiguous", predicate.discontiguous),
        ("multifile", predicate.multifile),
        ("exported", is_exported),
        ("library", owner != known::SYSTEM && m.database.is_library(owner)),
    ];
    let mut properties: Vec<Cell> =
        flags.iter().filter(|flag| flag.1).map(|flag| m.atoms.cell(flag.0)).collect();
    let table = m.database.table(id);
    let count = Cell::count(table.map_or(0, |table| table.len()));
    let origin = table
        .and_then(|table| table.alive().next().map(|clause| table.origin(clause)))
        .filter(|origin| origin.source != 0);
    let file = origin.map(|origin| m.state::<Sources>().path_or_name(origin.source));
    let valued = [
        ("number_of_clauses", has_clauses.then_some(count)),
        ("implementation_module", Some(owner.into())),
        ("imported_from", (owner != module).then_some(owner.into())),
        ("meta_predicate", modes.map(|modes| modes.load(&mut m.heap))),
        ("file", file.map(|file| m.atoms.cell(&file))),
        ("line_count", origin.map(|origin| Cell::int(origin.line.into()))),
    ];
    for (name, value) in valued {
        properties.extend(value.map(|value| m.heap.compound(m.atoms.intern(name), &[value])));
    }
    let list = m.heap.list(properties);
    Ok(m.unify(a[1], list))
}

/// `File:Line` for each clause in turn, or `[]` for one that was asserted.
fn clause_sources(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (module, _, functor) = m.head(m.context, a[0])?;
    let table = m.lookup(module, functor).and_then(|id| m.database.table(id));
    let origins: Vec<_> =
        table.iter().flat_map(|table| table.alive().map(|clause| table.origin(clause))).collect();
    let place = |origin: crate::database::Origin| {
        if origin.source == 0 {
            return Cell::NIL;
        }
        let name = m.state::<Sources>().get(origin.source).name.clone();
        m.heap.compound(known::COLON, &[m.atoms.cell(&name), Cell::int(origin.line.into())])
    };
    let places: Vec<Cell> = origins.into_iter().map(place).collect();
    let list = m.heap.list(places);
    Ok(m.unify(a[1], list))
}

/// The name and arity of every predicate that a user may call, the user's own first.
pub fn callable_names(m: &mut Machine) -> Vec<(String, usize)> {
    let exports = m.library_exports();
    let is_own = |id: &_| {
        m.database.visible(known::USER, m.database[*id].functor) == Some(*id)
            && m.database[*id].kind != Kind::Undefined
    };
    let mut ids: Vec<_> = m.database.ids().filter(is_own).collect();
    ids.sort_by_key(|&id| m.database.is_library(m.database[id].module));
    let defined = ids
        .into_iter()
        .map(|id| m.database[id].functor)
        .map(|functor| (m.atoms.text(functor.name()).to_owned(), functor.arity()));
    let mut exported: Vec<_> = exports
        .iter()
        .flat_map(|(name, arities)| arities.iter().map(|&(arity, _)| (name.clone(), arity)))
        .collect();
    exported.sort();
    let names: indexmap::IndexSet<_> =
        defined.chain(exported).filter(|(name, _)| !name.starts_with('$')).collect();
    names.into_iter().collect()
}
