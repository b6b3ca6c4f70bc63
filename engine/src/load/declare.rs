//! Declarations: of modules and their imports, and of the properties of predicates.

use super::clauses::own_predicate;
use crate::machine::Machine;
use crate::program::Kind;
use crate::syntax::{Operator, Specifier};
use crate::term::{Atom, Cell, Fault, Functor, Result, Stored, Terms, known};

#[derive(Clone, Copy, PartialEq)]
pub enum Declaration {
    Dynamic,
    Discontiguous,
    Multifile,
}

/// Declares each predicate in a sequence of indicators.
pub fn predicates(
    m: &mut Machine,
    module: Atom,
    declaration: Declaration,
    indicators: Cell,
) -> Result<()> {
    let with_options = m.atoms.intern("as");
    for (module, item) in m.sequence_argument(module, indicators)? {
        if let Some([inner, options]) = m
            .heap
            .matching(item, with_options)
            .filter(|parts| m.heap.functor(parts[0]) != m.heap.functor(item))
        {
            // The other options only say how SWI-Prolog stores the clauses.
            let [is_incremental, is_discontiguous, is_multifile] =
                ["incremental", "discontiguous", "multifile"].map(|name| m.atoms.cell(name)).map(
                    |name| crate::term::walk::contains(&m.heap, options, |option| option == name),
                );
            for (module, item) in m.sequence_argument(module, inner)? {
                let id = one_predicate(m, module, declaration, item)?;
                m.program.declare(id, is_discontiguous, is_multifile);
                if is_incremental {
                    m.program.declare_incremental(id);
                }
            }
        } else {
            one_predicate(m, module, declaration, item)?;
        }
    }
    Ok(())
}

fn one_predicate(
    m: &mut Machine,
    module: Atom,
    declaration: Declaration,
    indicator: Cell,
) -> Result<crate::compile::PredicateId> {
    let (module, functor) = m.indicator_argument(module, indicator)?;
    let mut id = own_predicate(m, module, functor)?;
    match declaration {
        Declaration::Dynamic => {
            id = super::clauses::holder(m, id);
            m.program.set_kind(id, Kind::Dynamic);
        }
        Declaration::Discontiguous => m.program.declare(id, true, false),
        Declaration::Multifile => m.program.declare(id, false, true),
    }
    if m.program[id].kind == Kind::Undefined {
        m.program.set_kind(id, Kind::Static);
    }
    Ok(id)
}

/// `meta_predicate/1`.
pub fn meta_predicates(m: &mut Machine, module: Atom, heads: Cell) -> Result<()> {
    for (module, head) in m.sequence_argument(module, heads)? {
        let (module, head, functor) = m.head(module, head)?;
        let id = own_predicate(m, module, functor)?;
        m.program.declare_meta(id, Stored::new(&mut m.heap, head));
    }
    Ok(())
}

/// `module/2`: adds to the module's exports.
pub fn module(m: &mut Machine, name: Atom, exports: Cell) -> Result<()> {
    m.program.update_module(name, |_| ());
    for item in m.list_argument(exports)? {
        if m.heap.functor(item) == Some(Functor::new(known::OP, 3)) {
            for (atom, operator) in self::operators(m, name, item)? {
                let key = (atom, operator.specifier.fixity());
                m.program.update_module(name, |own| own.exported_operators.insert(key, operator));
            }
        } else {
            let functor = m.indicator_argument(name, item)?.1;
            let is_new = !m.program.modules()[&name].exports.contains(&functor);
            m.program.update_module(name, |own| own.exports.extend(is_new.then_some(functor)));
        }
    }
    Ok(())
}

/// Makes all the predicates and operators that `from` exports visible in `module`.
pub fn import_all(m: &mut Machine, module: Atom, from: Atom) {
    let Some(exporter) = m.program.modules().get(&from) else { return };
    let (functors, operators) = (exporter.exports.clone(), exporter.exported_operators.clone());
    functors.into_iter().for_each(|functor| m.program.import(module, from, functor));
    for ((name, _), operator) in operators {
        self::operator(m, module, name, operator);
    }
}

/// An operator of `user` or `system` is seen in every module but the libraries.
pub fn operator(m: &mut Machine, module: Atom, name: Atom, operator: Operator) {
    if matches!(module, known::USER | known::SYSTEM) {
        return m.syntax.operators.define(name, operator);
    }
    let key = (name, operator.specifier.fixity());
    m.program.update_module(module, |module| module.operators.insert(key, operator));
}

/// Defines the operators of an `op/3` term from an export list or a library, and gives them.
pub fn operators(m: &mut Machine, module: Atom, term: Cell) -> Result<Vec<(Atom, Operator)>> {
    let &[priority, specifier, names] = m.heap.arguments(term) else { return Ok(vec![]) };
    let number = u16::try_from(m.integer_argument(priority)?).ok().filter(|&number| number <= 1200);
    let kind = Specifier::named(m.atoms.text(m.atom_argument(specifier)?));
    let operator = Operator {
        priority: number.ok_or_else(|| Fault::domain("operator_priority", priority))?,
        specifier: kind.ok_or_else(|| Fault::domain("operator_specifier", specifier))?,
    };
    let names = m.sequence_argument(module, names)?;
    let define = |(module, name)| {
        let atom = m.atom_argument(name)?;
        if atom == known::COMMA {
            return Err(Fault::permission("modify", "operator", name));
        }
        self::operator(m, module, atom, operator);
        Ok((atom, operator))
    };
    names.into_iter().map(define).collect()
}
