//! Finding and adding a key of a dict, for `system/dicts.pl`.

use crate::machine::{Builtin, Machine};
use crate::term::{Cell, Fault, Result, Terms, dict, known, walk};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::inline("$dict_get", "+Key, +Dict, -Value", "", |m, a| Ok(value(m, a[0], a[1])?.is_some_and(|value| m.unify(a[2], value)))),
    Builtin::inline("$dict_place", "+Key, +Dict, -Number", "", |m, a| Ok(find(m, a)?.is_ok_and(|at| m.unify(a[2], Cell::count(at + 1))))),
    Builtin::inline("$dict_put", "+Key, +Dict, ?Value, -New", "", put),
    Builtin::inline("$has_functions", "@Term", "", has_functions),
];

/// The index of the argument that is the key's value, or else of where that would go.
fn find(m: &Machine, a: &[Cell]) -> Result<std::result::Result<usize, usize>> {
    let (_, pairs) = dict::parts(&m.heap, a[1]).ok_or_else(|| Fault::expected("dict", a[1]))?;
    if !a[0].is_immediate() {
        return Err(Fault::expected("dict-key", a[0]));
    }
    let rank = |key| dict::rank(&m.atoms, m.heap.resolve(key));
    let same = pairs.iter().take(16).position(|pair| pair[1] == a[0]);
    let found = same.map_or_else(|| pairs.binary_search_by_key(&rank(a[0]), |p| rank(p[1])), Ok);
    Ok(found.map(|pair| 2 * pair + 1).map_err(|pair| 2 * pair + 1))
}

pub fn value(m: &Machine, key: Cell, dict: Cell) -> Result<Option<Cell>> {
    Ok(find(m, &[key, dict])?.ok().map(|at| m.heap.arguments(dict)[at]))
}

fn put(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (start, end) = find(m, a)?.map_or_else(|at| (at, at), |at| (at, at + 2));
    let old = m.heap.arguments(a[1]);
    let arguments = [&old[..start], &[a[2], a[0]], &old[end..]].concat();
    m.reserve_cells(arguments.len())?;
    let new = m.heap.compound(known::DICT, &arguments);
    Ok(m.unify(a[3], new))
}

/// Whether a finite term holds `Dict.key` or `name()`.
fn has_functions(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let name = |term: Cell| m.heap.functor(term).filter(|_| term.is_compound()).map(|f| f.name());
    let is_function = |term| matches!(name(term), Some(known::DICT_CALL | known::NO_ARGUMENTS));
    Ok(walk::contains(&m.heap, a[0], is_function) && !walk::is_cyclic(&m.heap, a[0]))
}
