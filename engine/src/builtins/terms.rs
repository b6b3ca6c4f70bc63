//! Taking terms apart, building them, copying them, and changing them in place.

use crate::limits::checkpoint::stoppable;
use crate::machine::{Builtin, Machine, Solution};
use crate::term::stored::Attributes;
use crate::term::{Cell, Fault, Functor, Result, Tag, Terms, known, walk};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::inline("functor", "?Term, ?Name, ?Arity", "Term has this name and arity. Makes a term with fresh arguments.", functor),
    Builtin::called("arg", "?Number, +Term, ?Argument", "Argument is that argument of Term, counted from 1.", arg),
    Builtin::inline("=..", "?Term, ?List", "List is the name of Term followed by its arguments.", univ),
    Builtin::inline("compound_name_arity", "?Term, ?Name, ?Arity", "As functor/3, for compound terms only, such as `f()`.", |m, a| compound_parts(m, a, Cell::int(0))),
    Builtin::inline("compound_name_arguments", "?Term, ?Name, ?Arguments", "Term is the compound with this name and list of arguments.", |m, a| compound_parts(m, a, Cell::NIL)),
    Builtin::inline("copy_term", "?Term, -Copy", "Copy is Term with fresh variables.", |m, a| copy(m, a, Attributes::Keep)),
    Builtin::inline("copy_term_nat", "?Term, -Copy", "As copy_term/2, without the attributes of variables.", |m, a| copy(m, a, Attributes::Drop)),
    Builtin::inline("duplicate_term", "?Term, -Copy", "As copy_term/2, sharing nothing, so that setarg/3 changes only one of them.", duplicate),
    Builtin::inline("setarg", "+Number, +Term, ?Value", "Replaces an argument, until backtracking undoes it.", |m, a| set_argument(m, a, false)),
    Builtin::inline("nb_setarg", "+Number, +Term, ?Value", "Replaces an argument with a copy of Value, for good.", |m, a| m.duplicate(a[2], Attributes::Keep).and_then(|copy| set_argument(m, &[a[0], a[1], copy], true))),
    Builtin::inline("nb_linkarg", "+Number, +Term, ?Value", "As nb_setarg/3, without the copy. Backtracking still undoes the bindings in Value.", |m, a| set_argument(m, a, true)),
    Builtin::inline("term_variables", "?Term, -Variables", "Lists the variables of Term in the order in which they first appear.", term_variables),
    Builtin::inline("term_variables", "?Term, -Variables, ?Tail", "As term_variables/2, as a difference list.", term_variables),
    Builtin::inline("term_singletons", "?Term, -Variables", "The variables that occur once.", term_singletons),
    Builtin::inline("variant_hash", "?Term, -Hash", "An integer that is the same for terms that are variants.", variant_hash),
    Builtin::inline("numbervars", "?Term, +Start, -End", "Binds the variables of Term to `'$VAR'(N)`, counting from Start.", number_variables),
    Builtin::called("length", "?List, ?Length", "List has Length elements. Makes lists, longer and longer if need be.", length),
    Builtin::inline("$skip_list", "-Length, ?List, -Rest", "", skip_list),
];

fn functor(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if !a[0].is_var() {
        let (name, arity) = m
            .heap
            .functor(a[0])
            .map_or((a[0], 0), |functor| (functor.name().into(), functor.arity()));
        return Ok(m.unify(a[1], name) && m.unify(a[2], Cell::count(arity)));
    }
    if !a[1].is_atomic() {
        return Err(Fault::expected("atomic", a[1]));
    }
    let term = match m.count_argument(a[2])? {
        0 => a[1],
        arity => {
            let functor = new_functor(m, a[1], arity)?;
            m.heap.skeleton(functor)
        }
    };
    Ok(m.unify(a[0], term))
}

/// Checks the name and the arity, and that there is room for the term.
fn new_functor(m: &mut Machine, name: Cell, arity: usize) -> Result<Functor> {
    let name = m.atom_argument(name)?;
    if arity > Functor::MAX_ARITY {
        return Err(Fault::representation("max_arity"));
    }
    m.reserve_cells(arity)?;
    Ok(Functor::new(name, arity))
}

fn compound_arguments(m: &Machine, term: Cell) -> Result<&[Cell]> {
    if term.is_compound() {
        Ok(m.heap.arguments(term))
    } else {
        Err(Fault::expected("compound", term))
    }
}

/// The index of an argument, from 0, if the term has it.
#[inline]
fn argument_index(m: &Machine, number: Cell, term: Cell) -> Result<Option<usize>> {
    if !number.is(Tag::Integer) && !m.heap.is_integer(number) {
        return Err(Fault::expected("integer", number));
    }
    let count = compound_arguments(m, term)?.len();
    let number =
        if m.syntax.iso { m.count_argument(number)? } else { number.as_count().unwrap_or(0) };
    Ok(number.checked_sub(1).filter(|&index| index < count))
}

fn arg(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if !a[0].is_var() || m.syntax.iso {
        return Ok(argument_index(m, a[0], a[1])?
            .is_some_and(|index| m.unify(a[2], m.heap.arguments(a[1])[index])));
    }
    let (mut number, count) = (0, compound_arguments(m, a[1])?.len());
    m.solutions(a, (), move |m, a, ()| {
        number += 1;
        let matched =
            m.unify(a[2], m.heap.arguments(a[1])[number - 1]) && m.unify(a[0], Cell::count(number));
        Ok(Solution::of(matched, number < count))
    })
}

fn set_argument(m: &mut Machine, a: &[Cell], lasting: bool) -> Result<bool> {
    let Some(index) = argument_index(m, a[0], a[1])? else {
        return m.count_argument(a[0]).map(|_| false);
    };
    if lasting {
        m.link_argument(a[1], index, a[2]);
    } else {
        m.set_argument(a[1], index, a[2]);
    }
    Ok(true)
}

fn argument_list(m: &mut Machine, term: Cell) -> Result<Cell> {
    let count = m.heap.arguments(term).len();
    m.reserve_cells(2 * count)?;
    Ok((0..count)
        .rev()
        .fold(Cell::NIL, |rest, index| m.heap.cons(m.heap.arguments(term)[index], rest)))
}

fn univ(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if !a[0].is_var() {
        m.check_partial_list(a[1])?;
        let arguments = argument_list(m, a[0])?;
        let list = m
            .heap
            .cons(m.heap.functor(a[0]).map_or(a[0], |functor| functor.name().into()), arguments);
        return Ok(m.unify(a[1], list));
    }
    let term = match m.list_argument(a[1])?[..] {
        [] => return Err(Fault::domain("non_empty_list", Cell::NIL)),
        [only] if only.is_atomic() => only,
        [only] => return Err(Fault::expected("atomic", only)),
        [name, ref arguments @ ..] => {
            let functor = new_functor(m, name, arguments.len())?;
            m.heap.compound(functor.name(), arguments)
        }
    };
    Ok(m.unify(a[0], term))
}

/// `compound_name_arity/3` or `compound_name_arguments/3`, whose last argument is `none` for `name()`.
fn compound_parts(m: &mut Machine, a: &[Cell], none: Cell) -> Result<bool> {
    if let Some([name]) = m.heap.matching(a[0], known::NO_ARGUMENTS) {
        return Ok(m.unify(a[1], name) && m.unify(a[2], none));
    } else if !a[0].is_var() {
        compound_arguments(m, a[0])?;
    } else if a[2] == none {
        let term = m.heap.compound(known::NO_ARGUMENTS, &[m.atom_argument(a[1])?.into()]);
        return Ok(m.unify(a[0], term));
    }
    let list = m.heap.cons(a[1], a[2]);
    if none == Cell::NIL { univ(m, &[a[0], list]) } else { functor(m, a) }
}

fn copy(m: &mut Machine, a: &[Cell], attributes: Attributes) -> Result<bool> {
    let copy = if walk::is_ground(&m.heap, a[0]) { a[0] } else { m.duplicate(a[0], attributes)? };
    Ok(m.unify(a[1], copy))
}

fn duplicate(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    m.duplicate(a[0], Attributes::Keep).map(|copy| m.unify(a[1], copy))
}

fn term_variables(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    m.check_list_output(a[1])?;
    let variables = walk::variables(&m.heap, a[0]);
    m.reserve_cells(2 * variables.len())?;
    let list = m.heap.list_with_tail(variables, a.get(2).copied().unwrap_or(Cell::NIL));
    Ok(m.unify(a[1], list))
}

fn number_variables(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let mut next = m.integer_argument(a[1])?;
    for variable in stoppable(walk::variables(&m.heap, a[0])) {
        let number = m.heap.integer(next);
        let name = m.heap.compound(known::NUMBERED_VARIABLE, &[number]);
        m.unify(variable, name);
        next = next.checked_add(1).ok_or_else(|| Fault::representation("int64_t"))?;
    }
    let end = m.heap.integer(next);
    Ok(m.unify(a[2], end))
}

fn fresh_list(m: &mut Machine, length: usize) -> Result<Cell> {
    m.reserve_cells(length.saturating_mul(2))?;
    Ok(m.heap.variables(length))
}

fn length(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if !a[1].is_var() && !m.heap.is_integer(a[1]) {
        return Err(Fault::type_error("integer", a[1]));
    }
    let is_negative = m.heap.as_number(a[1]).is_some_and(|length| length.is_negative());
    let (known, end) = m.heap.skip_list(a[0]);
    if is_negative && (end.is_var() || m.syntax.iso) {
        return Err(Fault::domain("not_less_than_zero", a[1]));
    } else if end == Cell::NIL {
        return Ok(m.unify(a[1], Cell::count(known)));
    } else if !end.is_var() {
        return Err(Fault::type_error("list", a[0]));
    } else if end == a[1] {
        return Err(Fault::error("resource_error", vec!["finite_memory".to_owned().into()]));
    } else if !a[1].is_var() {
        let Some(missing) = m.count_argument(a[1])?.checked_sub(known) else { return Ok(false) };
        return fresh_list(m, missing).map(|rest| m.unify(end, rest));
    }
    m.jump_to_library("$lengths", &[end, Cell::count(known), a[1]])
}

fn skip_list(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (length, end) = m.heap.skip_list(a[1]);
    Ok(m.unify(a[0], Cell::count(length)) && m.unify(a[2], end))
}

fn term_singletons(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let singletons = walk::singletons(&m.heap, a[0]);
    Ok(m.unify_list(a[1], singletons))
}

/// Only the first nodes count, so that a cyclic or heavily shared term ends the walk too.
fn variant_hash(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    use std::hash::{BuildHasher, Hash, Hasher};
    const NODES: usize = 1 << 16;
    let mut hasher = foldhash::quality::FixedState::default().build_hasher();
    let (root, mut variables) = ([a[0]], crate::term::Map::default());
    let mut waiting = vec![&root[..]];
    for _ in 0..NODES {
        let Some((&first, rest)) = waiting.pop().and_then(<[Cell]>::split_first) else { break };
        let (cell, count) = (m.heap.resolve(first), variables.len());
        match m.heap.callable(cell) {
            Some((functor, _)) => (m.atoms.text(functor.name()), functor.arity()).hash(&mut hasher),
            None if cell.is_var() => variables.entry(cell).or_insert(count).hash(&mut hasher),
            None => m.heap.as_box(cell).unwrap_or(&[cell.word()]).hash(&mut hasher),
        }
        waiting.extend([rest, m.heap.arguments(cell)].into_iter().filter(|part| !part.is_empty()));
    }
    Ok(m.unify(a[1], Cell::int((hasher.finish() >> 4) as i64)))
}
