//! The builtins on attributed variables.

use crate::machine::{Builtin, Machine};
use crate::term::Set;
use crate::term::{Cell, Fault, Result, Tag, known, walk};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::inline("put_attr", "-Variable, +Module, ?Value", "Sets an attribute of a variable, until backtracking undoes it.", put),
    Builtin::inline("get_attr", "?Variable, +Module, -Value", "Gets an attribute of a variable, or fails.", get),
    Builtin::inline("del_attr", "?Variable, +Module", "Removes an attribute of a variable, if it has it.", delete),
    Builtin::inline("get_attrs", "?Variable, -Attributes", "Gets all attributes, as `att(Module, Value, Rest)`.", |m, a| Ok(a[0].is(Tag::Attributed) && m.unify(a[1], m.attributes(a[0])))),
    Builtin::inline("put_attrs", "-Variable, +Attributes", "Replaces all attributes of a variable.", put_all),
    Builtin::inline("del_attrs", "?Variable", "Removes all attributes of a variable.", |m, a| if a[0].is_var() { put_all(m, &[a[0], Cell::NIL]) } else { Ok(true) }),
    Builtin::inline("term_attvars", "?Term, -Variables", "Lists the attributed variables in Term, and in their attributes.", attributed_variables),
    Builtin::inline("$notes_residue", "", "", |m, _| Ok(m.flags.notes_residue)),
];

fn unbound(term: Cell) -> Result<Cell> {
    if term.is_var() { Ok(term) } else { Err(Fault::uninstantiation(term)) }
}

fn put(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    m.put_attribute(unbound(a[0])?, m.atom_argument(a[1])?.into(), a[2]);
    Ok(true)
}

fn put_all(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    m.put_attributes(unbound(a[0])?, a[1]);
    Ok(true)
}

fn get(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    Ok(m.attribute(a[0], m.atom_argument(a[1])?.into()).is_some_and(|value| m.unify(a[2], value)))
}

fn delete(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if m.attribute(a[0], m.atom_argument(a[1])?.into()).is_some() {
        let kept: Vec<[Cell; 3]> = m
            .attribute_chain(a[0])
            .map(|(_, parts)| parts)
            .filter(|parts| parts[0] != a[1])
            .collect();
        let link = |rest, [module, value, _]: [Cell; 3]| {
            m.heap.compound(known::ATTRIBUTE, &[module, value, rest])
        };
        let attributes = kept.into_iter().rev().fold(Cell::NIL, link);
        m.set_attributes(a[0], attributes);
    }
    Ok(true)
}

fn attributed_variables(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (mut found, mut seen) = (Vec::new(), Set::default());
    let (mut next, mut searched) = (Some(a[0]), 0);
    while let Some(term) = next {
        walk::contains(&m.heap, term, |cell| {
            found.extend((cell.is(Tag::Attributed) && seen.insert(cell)).then_some(cell));
            false
        });
        m.poll()?;
        next = found.get(searched).map(|&variable| m.attributes(variable));
        searched += 1;
    }
    Ok(m.unify_list(a[1], found))
}
