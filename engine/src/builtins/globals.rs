//! Global variables.

use crate::machine::{Builtin, Machine};
use crate::term::stored::Attributes;
use crate::term::{Cell, Fault, Result, known};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::inline("nb_setval", "+Name, ?Value", "Sets a global variable to a copy of Value, for good.", |m, a| m.duplicate(a[1], Attributes::Keep).and_then(|copy| link(m, &[a[0], copy]))),
    Builtin::inline("nb_linkval", "+Name, ?Value", "As nb_setval/2, without the copy. Backtracking still undoes the bindings in Value.", link),
    Builtin::inline("b_setval", "+Name, ?Value", "Sets a global variable, until backtracking undoes it.", assign),
    Builtin::inline("nb_getval", "+Name, -Value", "Gets the value of a global variable.", get),
    Builtin::inline("b_getval", "+Name, -Value", "As nb_getval/2.", get),
    Builtin::called("nb_current", "?Name, ?Value", "Name is a global variable with this value.", current),
    Builtin::inline("nb_delete", "+Name", "Removes a global variable.", |m, a| { m.delete_global(m.atom_argument(a[0])?); Ok(true) }),
];

fn assign(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    m.assign_global(m.atom_argument(a[0])?, a[1]);
    Ok(true)
}

fn link(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    m.link_global(m.atom_argument(a[0])?, a[1]);
    Ok(true)
}

fn get(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let value =
        m.global(m.atom_argument(a[0])?).ok_or_else(|| Fault::existence("variable", a[0]))?;
    Ok(m.unify(a[1], value))
}

fn current(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if !a[0].is_var() {
        return Ok(a[0]
            .as_atom()
            .and_then(|name| m.global(name))
            .is_some_and(|value| m.unify(a[1], value)));
    }
    let mut names = m.global_names();
    names.sort_unstable();
    let pair = |name: crate::term::Atom| {
        m.global(name).map(|value| m.heap.compound(known::MINUS, &[name.into(), value]))
    };
    let pairs: Vec<Cell> = names.into_iter().filter_map(pair).collect();
    let wanted = m.heap.compound(known::MINUS, a);
    m.each(wanted, &pairs)
}
