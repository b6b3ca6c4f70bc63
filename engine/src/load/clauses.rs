//! Which predicate a clause or a declaration belongs to, and who may change it.

use super::autoload;
use crate::compile::PredicateId;
use crate::machine::{Foreign, Machine};
use crate::program::{Kind, Origin, Placement};
use crate::term::{Atom, Cell, Fault, Functor, Result, known};

/// The predicates of the standard, which no user may define, with their arities.
const PROTECTED: &str = "\
    ,/2 ;/2 ->/2 *->/2 !/0 :/2 \\+/1 true/0 fail/0 false/0 call/12345678 catch/3 throw/1 once/1 repeat/0 halt/01 \
    =/2 \\=/2 unify_with_occurs_check/2 subsumes_term/2 var/1 nonvar/1 atom/1 number/1 integer/1 float/1 \
    atomic/1 compound/1 callable/1 ground/1 acyclic_term/1 ==/2 \\==/2 @</2 @>/2 @=</2 @>=/2 compare/3 \
    sort/2 keysort/2 functor/3 arg/3 =../2 copy_term/2 term_variables/2 is/2 =:=/2 =\\=/2 </2 >/2 =</2 >=/2 \
    clause/2 current_predicate/1 asserta/1 assertz/1 retract/1 retractall/1 abolish/1 findall/3 bagof/3 \
    setof/3 current_input/1 current_output/1 set_input/1 set_output/1 open/34 close/12 flush_output/01 \
    stream_property/2 at_end_of_stream/01 set_stream_position/2 get_char/12 peek_char/12 put_char/12 nl/01 \
    get_code/12 peek_code/12 put_code/12 get_byte/12 peek_byte/12 put_byte/12 read_term/23 read/12 \
    write_term/23 write/12 writeq/12 write_canonical/12 op/3 current_op/3 char_conversion/2 \
    current_char_conversion/2 atom_length/2 atom_concat/3 sub_atom/5 atom_chars/2 atom_codes/2 char_code/2 \
    number_chars/2 number_codes/2 set_prolog_flag/2 current_prolog_flag/2 dynamic/1 discontiguous/1 multifile/1";

pub fn is_protected(m: &Machine, functor: Functor) -> bool {
    let name = m.atoms.text(functor.name());
    let is_listed = |(listed, arities): (&str, &str)| {
        listed == name
            && arities.chars().any(|digit| digit.to_digit(10) == Some(functor.arity() as u32))
    };
    PROTECTED.split(' ').filter_map(|entry| entry.rsplit_once('/')).any(is_listed)
}

/// The predicate that a clause or a declaration in `module` belongs to. That is an imported
/// one, unless it is static and a library's, which a user's own definition replaces.
#[inline]
pub fn own_predicate(m: &mut Machine, module: Atom, functor: Functor) -> Result<PredicateId> {
    match m.program.find(module, functor) {
        Some(id) if m.program[id].kind == Kind::Dynamic => Ok(id),
        _ => claim_predicate(m, module, functor),
    }
}

fn claim_predicate(m: &mut Machine, module: Atom, functor: Functor) -> Result<PredicateId> {
    // A clause for a library's hook may come before the library is loaded.
    if module != known::USER && !m.program.modules().contains_key(&module) {
        let namesake = autoload::find(m, module.into());
        let line = || format!(":- multifile {}/{}.", m.atoms.text(functor.name()), functor.arity());
        _ = namesake.filter(|it| it.text.contains(&line())).map(|it| autoload::load(m, it));
    }
    let exporter = m.program.exporter(module, functor);
    let existing = m.program.defined(exporter, functor);
    let is_builtin_module = |module| module == known::SYSTEM || m.program.is_library(module);
    match existing.map(|id| (id, &m.program[id])) {
        Some((id, predicate)) if predicate.kind == Kind::Dynamic || predicate.multifile => {
            return Ok(id);
        }
        Some((id, predicate))
            if predicate.kind == Kind::Static
                && exporter == module
                && !is_builtin_module(module) =>
        {
            return Ok(id);
        }
        _ if m.program.is_loading_library => return Ok(m.program.predicate(module, functor)),
        _ => {}
    }
    // The libraries see what is in `system`, so nothing there may stand in for one of theirs.
    let hides_library = module == known::SYSTEM && autoload::exporter(m, functor).is_some();
    if hides_library || existing.is_some() && exporter == module || is_protected(m, functor) {
        let is_hosts = existing.is_some_and(|id| matches!(m.program[id].kind, Kind::Foreign(_)));
        let cause = if is_hosts { "it is written in Rust" } else { "it is built in" };
        return Err(Fault::permission("modify", "static_procedure", functor).because(cause));
    }
    let id = m.program.predicate(module, functor);
    // The system's multifile predicates are hooks, to which any file or goal may add in `user`.
    let hook = m.program.defined(known::SYSTEM, functor);
    if module == known::USER && hook.is_some_and(|hook| m.program[hook].multifile) {
        m.program.declare(id, false, true);
        m.program.set_kind(id, Kind::Dynamic);
    }
    Ok(id)
}

/// `assertz/1` and `asserta/1`. Gives the predicate that has grown.
pub fn assert(
    m: &mut Machine,
    module: Atom,
    term: Cell,
    placement: Placement,
) -> Result<PredicateId> {
    m.make_room_for_clauses(&[term])?;
    let clause = m.clause(module, term)?;
    let id = dynamic_predicate(m, clause.module, clause.functor)?;
    m.add_clause(id, &clause, Kind::Dynamic, placement, Origin::default()).map(|()| id)
}

/// The predicate that `assert` and `retract` may change: dynamic, or not yet defined.
#[inline]
pub fn dynamic_predicate(m: &mut Machine, module: Atom, functor: Functor) -> Result<PredicateId> {
    let mut id = own_predicate(m, module, functor)?;
    if m.program[id].kind == Kind::Undefined
        && let Some(seen) = m.program.visible(module, functor)
        && m.program[seen].module != known::SYSTEM
        && !m.program.is_library(m.program[seen].module)
    {
        id = seen;
    }
    if matches!(m.program[id].kind, Kind::Dynamic | Kind::Undefined) {
        return Ok(id);
    }
    let holder = holder(m, id);
    if m.program[holder].kind == Kind::Dynamic {
        return Ok(holder);
    }
    let advice =
        format!("declare it with dynamic({}/{})", m.atoms.text(functor.name()), functor.arity());
    let indicator = m.qualified_indicator(m.program[id].module, functor);
    Err(Fault::permission("modify", "static_procedure", indicator).because(advice))
}

/// The predicate that holds the clauses of `id`: itself, unless it is tabled.
pub fn holder(m: &mut Machine, id: PredicateId) -> PredicateId {
    m.state::<super::sources::Sources>().hooks.and_then(|hooks| (hooks.worker)(m, id)).unwrap_or(id)
}

/// Defines a predicate by a closure, replacing any earlier closure.
pub fn define_foreign(
    m: &mut Machine,
    module: Atom,
    functor: Functor,
    closure: Foreign,
) -> Result<()> {
    let id = m.program.predicate(module, functor);
    match m.program[id].kind {
        Kind::Foreign(_) | Kind::Undefined if !is_protected(m, functor) => {
            m.set_foreign(id, closure);
            Ok(())
        }
        _ => Err(Fault::permission("modify", "static_procedure", functor)
            .because("it is already defined")),
    }
}
