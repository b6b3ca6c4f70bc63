//! Unifying, comparing and testing terms. The compiler puts most of these in line; the rows serve
//! calls that it cannot see.

use std::cmp::Ordering;

use crate::compile::goals::type_test;
use crate::machine::{Builtin, Machine, OccursCheck, order};
use crate::term::{Atom, Cell, Fault, Result, Terms, equality, known, walk};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::inline("=", "?Left, ?Right", "Unifies the terms. Only the flag `occurs_check` stops that from making a cyclic term.", |m, a| Ok(m.unify(a[0], a[1]))),
    Builtin::inline("unify_with_occurs_check", "?Left, ?Right", "Unifies the terms, unless that would make a cyclic term.", unify_soundly),
    Builtin::inline("$unify", "?Left, ?Right", "", |m, a| Ok(m.unify(a[0], a[1]))),
    Builtin::inline("$check_cycles", "@Term", "", |m, a| Ok(m.flags.occurs_check == OccursCheck::Succeed || !walk::is_cyclic(&m.heap, a[0]) || m.refuse_cycle(a[0], a[0]))),
    Builtin::inline("subsumes_term", "?General, ?Specific", "Specific is an instance of General. Binds nothing.", subsumes),
    Builtin::inline("unifiable", "?Left, ?Right, -Bindings", "Lists the `Var = Value` bindings that unifying the terms would make.", unifiable),
    Builtin::inline("?=", "?Left, ?Right", "The terms are identical or cannot unify, so comparing them is safe.", is_decided),
    Builtin::inline("$skip_clashes", "?Term, ?List, -Rest", "", skip_clashes),
    Builtin::inline("==", "?Left, ?Right", "The terms are identical.", |m, a| Ok(equality::identical(&m.heap, a[0], a[1]))),
    Builtin::inline("\\==", "?Left, ?Right", "The terms are not identical.", |m, a| Ok(!equality::identical(&m.heap, a[0], a[1]))),
    Builtin::inline("=@=", "?Left, ?Right", "The terms differ only in the names of their variables.", |m, a| Ok(equality::variant(&m.heap, a[0], a[1]))),
    Builtin::inline("\\=@=", "?Left, ?Right", "The terms differ in more than the names of their variables.", |m, a| Ok(!equality::variant(&m.heap, a[0], a[1]))),
    Builtin::inline("same_term", "?Left, ?Right", "The terms are one and the same in memory, or equal constants.", |m, a| Ok(equality::same_leaf(&m.heap, a[0], a[1]))),
    Builtin::inline("@<", "?Left, ?Right", "Left comes before Right in the standard order.", |m, a| Ok(m.compare(a[0], a[1]).is_lt())),
    Builtin::inline("@>", "?Left, ?Right", "Left comes after Right in the standard order.", |m, a| Ok(m.compare(a[0], a[1]).is_gt())),
    Builtin::inline("@=<", "?Left, ?Right", "Left does not come after Right in the standard order.", |m, a| Ok(m.compare(a[0], a[1]).is_le())),
    Builtin::inline("@>=", "?Left, ?Right", "Left does not come before Right in the standard order.", |m, a| Ok(m.compare(a[0], a[1]).is_ge())),
    Builtin::inline("compare", "?Order, ?Left, ?Right", "Order is `<`, `=` or `>`, by the standard order: variables, numbers, strings, atoms, compounds.", compare),
    Builtin::inline("is", "?Number, +Expression", "Number is the value of the expression.", is),
    Builtin::inline("=:=", "+Left, +Right", "The expressions have equal values.", |m, a| Ok(by_value(m, a)? == Some(Ordering::Equal))),
    Builtin::inline("=\\=", "+Left, +Right", "The expressions have different values.", |m, a| Ok(by_value(m, a)? != Some(Ordering::Equal))),
    Builtin::inline("<", "+Left, +Right", "Left has the smaller value.", |m, a| Ok(by_value(m, a)?.is_some_and(Ordering::is_lt))),
    Builtin::inline(">", "+Left, +Right", "Left has the greater value.", |m, a| Ok(by_value(m, a)?.is_some_and(Ordering::is_gt))),
    Builtin::inline("=<", "+Left, +Right", "The value of Left is at most that of Right.", |m, a| Ok(by_value(m, a)?.is_some_and(Ordering::is_le))),
    Builtin::inline(">=", "+Left, +Right", "The value of Left is at least that of Right.", |m, a| Ok(by_value(m, a)?.is_some_and(Ordering::is_ge))),
    Builtin::inline("var", "?Term", "Term is an unbound variable.", |m, a| has_type(m, a, known::VAR)),
    Builtin::inline("nonvar", "?Term", "Term is not an unbound variable.", |m, a| has_type(m, a, known::NONVAR)),
    Builtin::inline("attvar", "?Term", "Term is a variable with attributes.", |m, a| has_type(m, a, known::ATTVAR)),
    Builtin::inline("atom", "?Term", "Term is an atom.", |m, a| has_type(m, a, known::ATOM)),
    Builtin::inline("number", "?Term", "Term is a number.", |m, a| has_type(m, a, known::NUMBER)),
    Builtin::inline("integer", "?Term", "Term is an integer.", |m, a| has_type(m, a, known::INTEGER)),
    Builtin::inline("rational", "?Term", "Term is an integer or a fraction.", |m, a| has_type(m, a, known::RATIONAL)),
    Builtin::inline("float", "?Term", "Term is a float.", |m, a| has_type(m, a, known::FLOAT)),
    Builtin::inline("string", "?Term", "Term is a string.", |m, a| has_type(m, a, known::STRING)),
    Builtin::inline("atomic", "?Term", "Term is an atom, a number or a string.", |m, a| has_type(m, a, known::ATOMIC)),
    Builtin::inline("compound", "?Term", "Term has arguments.", |m, a| has_type(m, a, known::COMPOUND)),
    Builtin::inline("callable", "?Term", "Term is an atom or a compound.", |m, a| has_type(m, a, known::CALLABLE)),
    Builtin::inline("is_list", "?Term", "Term is a list that ends in `[]`.", |m, a| Ok(m.heap.skip_list(a[0]).1 == Cell::NIL)),
    Builtin::inline("ground", "?Term", "Term has no variables.", |m, a| Ok(walk::is_ground(&m.heap, a[0]))),
    Builtin::inline("cyclic_term", "?Term", "Term contains itself, or a term that does.", |m, a| Ok(walk::is_cyclic(&m.heap, a[0]))),
    Builtin::inline("acyclic_term", "?Term", "Term is finite.", |m, a| Ok(!walk::is_cyclic(&m.heap, a[0]))),
];

fn has_type(m: &mut Machine, a: &[Cell], name: Atom) -> Result<bool> {
    Ok(type_test(name).is_some_and(|classes| m.is_of(classes, a[0])))
}

fn unify_soundly(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let mode = std::mem::take(&mut m.flags.occurs_check);
    let unified = m.unify_with_occurs_check(a[0], a[1]);
    m.flags.occurs_check = mode;
    unified
}

fn subsumes(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let variables = walk::variables(&m.heap, a[1]);
    let kept = m.heap.list(variables.iter().copied());
    Ok(m.tentatively(|m, _| {
        m.unify(a[0], a[1])
            && variables.iter().all(|&variable| m.heap.resolve(variable).is_var())
            && walk::variables(&m.heap, kept).len() == variables.len()
    }))
}

fn unifiable(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let Some(bindings) =
        m.tentatively(|m, mark| m.unify(a[0], a[1]).then(|| m.bindings_since(mark)))
    else {
        return Ok(false);
    };
    let equations: Vec<Cell> = bindings
        .iter()
        .rev()
        .map(|&(variable, value)| m.heap.compound(known::EQUALS, &[variable, value]))
        .collect();
    Ok(m.unify_list(a[2], equations))
}

fn is_decided(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    Ok(m.tentatively(|m, mark| !m.unify(a[0], a[1]) || m.bindings_since(mark).is_empty()))
}

fn compare(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if !a[0].is_var()
        && !matches!(m.atom_argument(a[0])?, known::LESS | known::EQUALS | known::GREATER)
    {
        return Err(Fault::domain("order", a[0]));
    }
    Ok(m.unify(a[0], order::symbol(m.compare(a[1], a[2]))))
}

fn is(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let value = m.evaluate(a[1])?;
    let value = m.heap.number(&value);
    Ok(m.unify(a[0], value))
}

fn by_value(m: &mut Machine, a: &[Cell]) -> Result<Option<Ordering>> {
    let (left, right) = (m.evaluate(a[0])?, m.evaluate(a[1])?);
    Ok(crate::arithmetic::compare(&left, &right))
}

fn skip_clashes(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let rest = m.skip_clashes(a[0], a[1]);
    Ok(m.unify(a[2], rest))
}
