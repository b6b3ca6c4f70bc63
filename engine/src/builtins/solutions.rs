//! Builtins that analyse a goal and then go on as Prolog: `bagof/3`, `setof/3` and `phrase/3`.

use crate::machine::{Builtin, Machine};
use crate::syntax::grammar;
use crate::term::Set;
use crate::term::{Cell, Fault, Result, Tag, Terms, known, walk};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::called("bagof", "?Template, :Goal, ?Bag", "The solutions for each binding of the variables that are not in Template or before a `^`.",
        |m, a| gather(m, a, "bag")),
    Builtin::called("setof", "?Template, :Goal, ?Set", "Like bagof/3, with each list sorted and without duplicates.", |m, a| gather(m, a, "set")),
    Builtin::called("phrase", ":Grammar, ?List", "The grammar describes the whole list.", |m, a| phrase(m, &[a[0], a[1], Cell::NIL])),
    Builtin::called("phrase", ":Grammar, ?List, ?Rest", "The grammar describes the list up to Rest.", phrase),
    Builtin::called("call_dcg", ":Grammar, ?Before, ?After", "Like phrase/3, on any state and not only on lists.", call_grammar),
];

fn gather(m: &mut Machine, a: &[Cell], kind: &str) -> Result<bool> {
    let (mut module, mut goal) = m.strip_module(m.context, a[1]);
    let mut quantified = vec![a[0]];
    while let Some([variables, inner]) = m.heap.matching(goal, known::CARET) {
        if quantified.len() > m.heap.len() {
            return Err(Fault::representation("cyclic_term"));
        }
        quantified.push(variables);
        (module, goal) = m.strip_module(module, inner);
    }
    if !goal.is_callable() {
        return Err(Fault::expected("callable", goal));
    }
    m.check_partial_list(a[2])?;
    let quantified = m.heap.list(quantified);
    let bound = Set::from_iter(walk::variables(&m.heap, quantified));
    let mut free = walk::variables(&m.heap, goal);
    free.retain(|variable| !bound.contains(variable));
    let witness = match free[..] {
        [] => Cell::NIL,
        [only] => only,
        _ => m.heap.compound(m.atoms.intern("v"), &free),
    };
    let goal = m.heap.compound(known::COLON, &[module.into(), goal]);
    let (name, kind) = (m.atoms.own("$bags"), m.atoms.cell(kind));
    m.jump_to_system(name, &[kind, witness, a[0], goal, a[2]])
}

fn phrase(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    // Only the first cell is checked, so that a call costs the same on any length of input.
    let is_list = |list: &&Cell| list.is_var() || **list == Cell::NIL || list.is(Tag::List);
    match a[1..].iter().find(|list| !is_list(list)) {
        Some(&text) if m.heap.is_string(text) => Err(Fault::type_error("list", text).because(
            "a grammar works on a list: write the text in `back quotes`, or use string_codes/2",
        )),
        Some(&other) => Err(Fault::type_error("list", other)),
        None => call_grammar(m, a),
    }
}

fn call_grammar(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (module, body) = m.strip_module(m.context, a[0]);
    if body.is_var() {
        return Err(Fault::instantiation());
    }
    let goal = grammar::translate_body(&mut m.heap, &mut m.atoms, body, a[1], a[2])?;
    m.jump_with(module, goal, &[])
}
