//! Attributed variables. A variable's attributes are a chain `att(Module, Value, Rest)` that ends
//! in `[]`. Binding the variable calls `Module:attr_unify_hook(Value, Other)` for each.

use crate::machine::{Builtin, Machine};
use crate::term::Set;
use crate::term::{Cell, Fault, Result, Tag, Terms, known, walk};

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

/// The `att/3` terms of a variable. The count ends a chain that a program made cyclic.
fn chain(m: &Machine, variable: Cell) -> impl Iterator<Item = (Cell, [Cell; 3])> {
    let link = |term: Cell| m.heap.matching(term, known::ATTRIBUTE).map(|parts| (term, parts));
    std::iter::successors(link(m.attributes(variable)), move |(_, [_, _, rest])| link(*rest))
        .take(m.heap.len())
}

/// The attribute of a module, if the variable has it.
#[inline]
pub fn attribute(m: &Machine, variable: Cell, module: Cell) -> Option<Cell> {
    chain(m, variable).find(|(_, parts)| parts[0] == module).map(|(_, parts)| parts[1])
}

/// `variable` is resolved and unbound.
pub fn put_attribute(m: &mut Machine, variable: Cell, module: Cell, value: Cell) {
    let place = chain(m, variable).find(|(_, parts)| parts[0] == module || parts[2] == Cell::NIL);
    match place {
        Some((link, parts)) if parts[0] == module => m.set_argument(link, 1, value),
        _ => {
            let new = m.heap.compound(known::ATTRIBUTE, &[module, value, Cell::NIL]);
            match place {
                Some((last, _)) => m.set_argument(last, 2, new),
                None => set_attributes(m, variable, new),
            }
        }
    }
}

/// Also adds the variable to the global `'$residue'(Most, Room, Variables)`, if there is one. When
/// there is no more room, the variables that were bound meanwhile go, and all but the oldest `Most`.
fn set_attributes(m: &mut Machine, variable: Cell, attributes: Cell) {
    m.set_attributes(variable, attributes);
    let record = m.global(known::RESIDUE).and_then(|term| m.heap.matching(term, known::RESIDUE));
    let Some([most, room, mut list]) = record else { return };
    let mut room = room.int_value() as usize;
    if room == 0 {
        let mut kept = m.heap.list_parts(list).0;
        kept.retain(|term| term.is(Tag::Attributed));
        kept.drain(..kept.len().saturating_sub(most.int_value() as usize));
        (room, list) = (kept.len() + 4, m.heap.list(kept));
    }
    let parts = [most, Cell::count(room - 1), m.heap.cons(variable, list)];
    let record = m.heap.compound(known::RESIDUE, &parts);
    m.assign_global(known::RESIDUE, record);
}

fn unbound(term: Cell) -> Result<Cell> {
    if term.is_var() { Ok(term) } else { Err(Fault::uninstantiation(term)) }
}

fn put(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    put_attribute(m, unbound(a[0])?, m.atom_argument(a[1])?.into(), a[2]);
    Ok(true)
}

fn put_all(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    set_attributes(m, unbound(a[0])?, a[1]);
    Ok(true)
}

fn get(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    Ok(attribute(m, a[0], m.atom_argument(a[1])?.into()).is_some_and(|value| m.unify(a[2], value)))
}

fn delete(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if attribute(m, a[0], m.atom_argument(a[1])?.into()).is_some() {
        let kept: Vec<[Cell; 3]> =
            chain(m, a[0]).map(|(_, parts)| parts).filter(|parts| parts[0] != a[1]).collect();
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
