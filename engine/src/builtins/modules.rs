//! Modules: exports, imports, and the module of a goal.

use crate::machine::{Builtin, Machine};
use crate::term::{Cell, Result, known};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::called("meta_predicate", ":Heads", "Declares the arguments, marked `0` to `9`, `:`, `^` or `//`, that take their caller's module.", meta_predicate),
    Builtin::called("strip_module", "?Term, -Module, -Plain", "Takes `Module:Plain` apart. A plain term has its caller's module.", strip_module),
    Builtin::called("context_module", "?Module", "The module of the code that makes this call.", |m, a| Ok(m.unify(a[0], m.context.into()))),
    Builtin::called("current_module", "?Module", "Module exists.", current_module),
    Builtin::called("export", ":Indicators", "Adds predicates to the exports of a module.", export),
    Builtin::inline("$exports", "+Module, -Indicators", "", exports),
    Builtin::inline("$base_module", "+Module, -Base", "", base_module),
    Builtin::inline("$import", "+Module, +From, +Indicators", "", import),
];

fn meta_predicate(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    m.declare_meta(m.context, a[0]).map(|()| true)
}

fn strip_module(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (module, plain) = m.strip_module(m.context, a[0]);
    Ok(m.unify(a[1], module.into()) && m.unify(a[2], plain))
}

fn current_module(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let defining = m.database.ids().map(|id| m.database[id].module);
    let mut names: Vec<_> =
        defining.chain(m.database.modules.keys().copied()).chain([known::USER]).collect();
    names.sort_unstable();
    names.dedup();
    names.retain(|&name| a[0].is_var() || a[0] == name.into());
    m.each(a[0], &names.into_iter().map(Cell::atom).collect::<Vec<_>>())
}

fn export(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    for (module, item) in m.sequence_argument(m.context, a[0])? {
        let list = m.heap.list([item]);
        m.declare_module(module, list)?;
    }
    Ok(true)
}

fn exports(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let functors =
        m.database.modules.get(&m.atom_argument(a[0])?).map(|module| module.exports.clone());
    let indicators: Vec<Cell> =
        functors.unwrap_or_default().into_iter().map(|functor| m.heap.indicator(functor)).collect();
    let list = m.heap.list(indicators);
    Ok(m.unify(a[1], list))
}

fn base_module(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let base = m.database.modules.get(&m.atom_argument(a[0])?).and_then(|module| module.base);
    Ok(base.is_some_and(|base| m.unify(a[1], base.into())))
}

fn import(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (module, from) = (m.atom_argument(a[0])?, m.atom_argument(a[1])?);
    let functors =
        m.list_argument(a[2])?.into_iter().map(|item| Ok(m.indicator_argument(from, item)?.1));
    m.import(module, from, &functors.collect::<Result<Vec<_>>>()?);
    m.import_operators(from).map(|()| true)
}
