//! Adding, finding and removing clauses, and declaring the predicates that hold them.

use crate::compile::PredicateId;
use crate::load::clauses;
use crate::load::declare::{self, Declaration};
use crate::machine::{Builtin, Machine, Search};
use crate::program::Kind;
use crate::program::Placement;
use crate::term::{Cell, Fault, Result, known};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::called("assertz", ":Clause", "Adds a clause after the others of its predicate.", |m, a| assert(m, a, Placement::Back)),
    Builtin::called("assert", ":Clause", "As assertz/1.", |m, a| assert(m, a, Placement::Back)),
    Builtin::called("asserta", ":Clause", "Adds a clause before the others of its predicate.", |m, a| assert(m, a, Placement::Front)),
    Builtin::called("retract", ":Clause", "Removes each clause that unifies, one at a time.", retract),
    Builtin::called("clause", ":Head, ?Body", "Finds each clause that unifies. A fact has the body `true`.", clause),
    Builtin::called("abolish", ":Indicator", "Removes a dynamic predicate and all its clauses.", abolish),
    Builtin::called("dynamic", ":Indicators", "Lets assertz/1 and retract/1 change the predicates, even ones that are loaded.", |m, a| declare(m, a, Declaration::Dynamic)),
    Builtin::called("discontiguous", ":Indicators", "Lets the clauses of the predicates be scattered through a file.", |m, a| declare(m, a, Declaration::Discontiguous)),
    Builtin::called("multifile", ":Indicators", "Lets several files add clauses to the predicates, without a warning.", |m, a| declare(m, a, Declaration::Multifile)),
    Builtin::called("$replace", ":Old, :New", "", replace),
    Builtin::called("$make_dynamic", ":Head", "", |m, a| make(m, a, Kind::Dynamic)),
    Builtin::called("$make_static", ":Head", "", |m, a| make(m, a, Kind::Static)),
    Builtin::inline("$revision", "-Number", "", |m, a| Ok(m.unify(a[0], Cell::int(m.program.revision as i64)))),
    Builtin::inline("$begin_transaction", "-Depth", "", |m, a| { let depth = m.program.begin_transaction(); Ok(m.unify(a[0], Cell::count(depth))) }),
    Builtin::inline("$commit", "+Depth", "", |m, a| m.count_argument(a[0]).map(|depth| m.program.commit(depth)).map(|()| true)),
    Builtin::inline("$roll_back", "+Depth", "", |m, a| m.count_argument(a[0]).map(|depth| m.roll_back(depth)).map(|()| true)),
    Builtin::called("$rule", ":Head, ?Body", "", any_clause),
];

fn assert(m: &mut Machine, a: &[Cell], placement: Placement) -> Result<bool> {
    clauses::assert(m, m.context, a[0], placement).map(|_| true)
}

fn declare(m: &mut Machine, a: &[Cell], declaration: Declaration) -> Result<bool> {
    declare::predicates(m, m.context, declaration, a[0]).map(|()| true)
}

fn retract(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let clause = m.clause(m.context, a[0])?;
    let id = clauses::dynamic_predicate(m, clause.module, clause.functor)?;
    m.search_for(id, Search::Retract, clause.head, clause.body)
}

/// Asserts a fact and retracts another, with no stop between, so that a counter is never lost.
fn replace(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    clauses::assert(m, m.context, a[1], Placement::Back)?;
    retract(m, a)
}

fn make(m: &mut Machine, a: &[Cell], kind: Kind) -> Result<bool> {
    let (module, _, functor) = m.head(m.context, a[0])?;
    let id = clauses::dynamic_predicate(m, module, functor)?;
    m.program.set_kind(id, kind);
    Ok(true)
}

fn clause(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (module, head, functor) = m.head(m.context, a[0])?;
    if !a[1].is_var() && !a[1].is_callable() {
        return Err(Fault::type_error("callable", a[1]));
    }
    let id = m.program.predicate(module, functor);
    readable(m, id)?.map_or(Ok(false), |id| m.search_for(id, Search::Inspect, head, a[1]))
}

/// The definition of a predicate, if it has one. It is an error if its clauses are private.
pub fn readable(m: &mut Machine, id: PredicateId) -> Result<Option<PredicateId>> {
    let Some(id) = m.definition(id) else { return Ok(None) };
    let id = crate::tabling::worker(m, id).unwrap_or(id);
    let predicate = &m.program[id];
    let (module, functor) = (predicate.module, predicate.functor);
    let is_readable = match predicate.kind {
        // What a library's clauses name must stay its own.
        _ if module.is_private() => {
            let words = m.program.table(id).map_or(&[][..], |table| table.words());
            let is_public = m.program.exporter(module.public(), functor) == module;
            is_public && !m.syntax.iso && !words.iter().any(|word| word.has_private_name())
        }
        Kind::Dynamic => !functor.name().is_private(),
        Kind::Static => module != known::SYSTEM && !functor.name().is_private() && !m.syntax.iso,
        _ => false,
    };
    if !is_readable {
        return Err(Fault::permission("access", "private_procedure", functor.public()));
    }
    Ok(Some(id))
}

/// As `clause/2`, for any predicate that has clauses.
fn any_clause(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (module, head, functor) = m.head(m.context, a[0])?;
    m.lookup(module, functor).map_or(Ok(false), |id| m.search_for(id, Search::Inspect, head, a[1]))
}

fn abolish(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (module, functor) = m.indicator_argument(m.context, a[0])?;
    let id = if m.syntax.iso {
        clauses::dynamic_predicate(m, module, functor)?
    } else {
        clauses::own_predicate(m, module, functor)?
    };
    m.erase_where(id, |_| true);
    m.program.set_kind(id, Kind::Undefined);
    Ok(true)
}
