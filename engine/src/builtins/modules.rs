//! Modules: exports, imports, and the module of a goal.

use crate::load::declare;
use crate::machine::{Builtin, Machine};
use crate::syntax::Operator;
use crate::term::{Atom, Cell, Functor, Result, Terms, known};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::called("meta_predicate", ":Heads", "Declares the arguments, marked `0` to `9`, `:`, `^` or `//`, that take their caller's module.", meta_predicate),
    Builtin::called("strip_module", "?Term, -Module, -Plain", "Takes `Module:Plain` apart. A plain term has its caller's module.", strip_module),
    Builtin::called("context_module", "?Module", "The module of the code that makes this call.", |m, a| Ok(m.unify(a[0], m.context.into()))),
    Builtin::called("current_module", "?Module", "Module exists.", current_module),
    Builtin::called("export", ":Indicators", "Adds predicates to the exports of a module.", export),
    Builtin::inline("$exports", "+Module, -Indicators, -Operators", "", exports),
    Builtin::inline("$is_library", "+Module", "", |m, a| Ok(m.program.is_library(m.atom_argument(a[0])?))),
    Builtin::inline("$base_module", "+Module, -Base", "", base_module),
    Builtin::inline("$import", "+Module, +From, +Items", "", import),
];

fn meta_predicate(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    declare::meta_predicates(m, m.context, a[0]).map(|()| true)
}

fn strip_module(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (module, plain) = m.strip_module(m.context, a[0]);
    Ok(m.unify(a[1], module.into()) && m.unify(a[2], plain))
}

fn current_module(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let defining = m.program.ids().map(|id| m.program[id].module);
    let mut names: Vec<_> =
        defining.chain(m.program.modules().keys().copied()).chain([known::USER]).collect();
    names.retain(|name| !name.is_private());
    names.sort_unstable();
    names.dedup();
    names.retain(|&name| a[0].is_var() || a[0] == name.into());
    m.each(a[0], &names.into_iter().map(Cell::atom).collect::<Vec<_>>())
}

fn export(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    for (module, item) in m.sequence_argument(m.context, a[0])? {
        let list = m.heap.list([item]);
        declare::module(m, module, list)?;
    }
    Ok(true)
}

fn exports(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let module = m.program.modules().get(&m.atom_argument(a[0])?).cloned().unwrap_or_default();
    let public = module.exports.iter().filter(|functor| !functor.name().is_private());
    let indicators: Vec<Cell> = public.map(|&functor| m.heap.indicator(functor)).collect();
    let declaration = |(&(name, _), operator): (&(Atom, _), &Operator)| {
        let specifier = m.atoms.cell(operator.specifier.name());
        m.heap.compound(known::OP, &[Cell::count(operator.priority.into()), specifier, name.into()])
    };
    let operators: Vec<Cell> = module.exported_operators.iter().map(declaration).collect();
    let [indicators, operators] = [indicators, operators].map(|items| m.heap.list(items));
    Ok(m.unify(a[1], indicators) && m.unify(a[2], operators))
}

fn base_module(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let base = m.program.modules().get(&m.atom_argument(a[0])?).and_then(|module| module.base);
    Ok(base.is_some_and(|base| m.unify(a[1], base.into())))
}

/// Each item is an indicator or an `op/3` term.
fn import(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (module, from) = (m.atom_argument(a[0])?, m.atom_argument(a[1])?);
    for item in m.list_argument(a[2])? {
        if m.heap.functor(item) == Some(Functor::new(known::OP, 3)) {
            declare::operators(m, module, item)?;
        } else {
            let functor = m.indicator_argument(from, item)?.1;
            // Through its public name, a library gives only what it exports.
            let from =
                if m.program.is_library(from) { m.program.exporter(from, functor) } else { from };
            m.program.import(module, from, functor);
        }
    }
    Ok(true)
}
