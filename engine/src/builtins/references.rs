//! References to clauses. One is `'$clause'(Predicate, Birth)`: no two clauses are born in one
//! generation, and unlike a clause's number its birth survives compaction.

use super::clauses::readable;
use crate::compile::PredicateId;
use crate::load::clauses;
use crate::machine::{Builtin, Machine, Search};
use crate::program::Kind;
use crate::program::Placement;
use crate::term::{Cell, Fault, Result, Terms, known};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::called("assertz", ":Clause, -Reference", "As assertz/1, and gives a reference for clause/3 and erase/1.", |m, a| assert(m, a, Placement::Back)),
    Builtin::called("assert", ":Clause, -Reference", "As assertz/2.", |m, a| assert(m, a, Placement::Back)),
    Builtin::called("asserta", ":Clause, -Reference", "As asserta/1, and gives a reference for clause/3 and erase/1.", |m, a| assert(m, a, Placement::Front)),
    Builtin::called("$clause_reference", ":Head, ?Body, -Reference", "", search),
    Builtin::called("$referenced_clause", "+Reference, -Module, -Head, -Body", "", referenced_clause),
    Builtin::inline("$clause_facts", "+Reference, -Predicate, -Facts", "", facts),
    Builtin::called("$erase_clause", "+Reference", "", erase),
];

fn reference(m: &mut Machine, id: PredicateId, birth: Cell) -> Cell {
    m.heap.compound(m.atoms.own("$clause"), &[Cell::int(id.0.into()), birth])
}

fn parts(m: &mut Machine, reference: Cell) -> Result<Option<(PredicateId, u64)>> {
    let parts = m.heap.matching(reference, m.atoms.own("$clause"));
    let numbers = parts.and_then(|[id, birth]| id.as_int().zip(birth.as_int()));
    let (id, birth) = numbers.ok_or_else(|| Fault::expected("db_reference", reference))?;
    let id = usize::try_from(id).ok().and_then(|id| m.program.ids().nth(id));
    Ok(id.map(|id| (id, birth as u64)))
}

/// The predicate and the number of a clause, unless it has been erased.
fn locate(m: &mut Machine, reference: Cell) -> Result<Option<(PredicateId, u32)>> {
    let parts = parts(m, reference)?;
    Ok(parts.and_then(|(id, birth)| Some((id, m.program.table(id)?.born_in(birth)?))))
}

/// `Module:Name/Arity`, and `[Source, Line, Bytes, IsFact]` or, for an erased clause, `[]`.
fn facts(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let Some((id, birth)) = parts(m, a[0])? else { return Ok(false) };
    let indicator = m.heap.indicator(m.program[id].functor.public());
    let predicate =
        m.heap.compound(known::COLON, &[m.program[id].module.public().into(), indicator]);
    let facts = m.program.table(id).and_then(|table| {
        let clause = table.born_in(birth)?;
        let [source, line] = [table.origin(clause).source, table.origin(clause).line];
        let size = Cell::count(size_of_val(table.block(clause)));
        let is_fact = Cell::boolean(table.is_fact(clause));
        Some([Cell::int(source.into()), Cell::int(line.into()), size, is_fact])
    });
    let facts = m.heap.list(facts.into_iter().flatten());
    Ok(m.unify(a[1], predicate) && m.unify(a[2], facts))
}

fn assert(m: &mut Machine, a: &[Cell], placement: Placement) -> Result<bool> {
    if !a[1].is_var() {
        return Err(Fault::uninstantiation(a[1]));
    }
    let id = clauses::assert(m, m.context, a[0], placement)?;
    let reference = reference(m, id, Cell::int(m.program.generation() as i64));
    Ok(m.unify(a[1], reference))
}

fn search(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (module, head, functor) = m.head(m.context, a[0])?;
    let id = m.program.predicate(module, functor);
    let Some(id) = readable(m, id)? else { return Ok(false) };
    let birth = m.heap.variable();
    let (reference, wanted) = (reference(m, id, birth), m.heap.cons(a[1], birth));
    Ok(m.unify(a[2], reference) && m.search_for(id, Search::Refer, head, wanted)?)
}

fn referenced_clause(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let Some((id, clause)) = locate(m, a[0])? else { return Ok(false) };
    // The clauses of a tabled predicate are those of its worker, under its own name.
    if readable(m, id)? != Some(id) {
        return Ok(false);
    }
    let Some([head, body]) = m.load_clause(id, clause) else { return Ok(false) };
    let (name, arguments) =
        (m.atoms.shared_text(m.program[id].functor.name()), m.heap.arguments(head).to_vec());
    let head = m
        .heap
        .compound(m.atoms.intern(crate::tabling::tabled_name(&name).unwrap_or(&name)), &arguments);
    Ok(m.unify(a[1], m.program[id].module.public().into())
        && m.unify(a[2], head)
        && m.unify(a[3], body))
}

fn erase(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let Some((id, clause)) = locate(m, a[0])? else { return Ok(false) };
    if readable(m, id).is_err() || m.program[id].kind != Kind::Dynamic {
        return Err(Fault::permission(
            "modify",
            "static_procedure",
            m.program[id].functor.public(),
        ));
    }
    Ok(m.erase(id, clause))
}
