//! The builtins that change how text is read: operators and character conversions.

use super::text::character_argument;
use crate::load::declare;
use crate::load::stack::source_module;
use crate::machine::{Builtin, Machine};
use crate::syntax::{Fixity, Operator, Specifier};
use crate::term::{Atom, Cell, Fault, Result, Tag, Terms, known};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::inline("op", "+Priority, +Specifier, +Names", "Defines one operator or a list of them, in the module that is being loaded or else in `user`. Priority 0 removes them.", op),
    Builtin::called("current_op", "?Priority, ?Specifier, ?Name", "Each operator that the module sees.", current_op),
    Builtin::inline("char_conversion", "+From, +To", "Reads one character as another while the `char_conversion` flag is on.", char_conversion),
    Builtin::inline("$char_conversions", "-Codes", "", conversions),
];

fn priority(term: Cell) -> Result<u16> {
    let priority = term.as_int().filter(|priority| (0..=1200).contains(priority));
    priority.map(|priority| priority as u16).ok_or_else(|| Fault::domain("operator_priority", term))
}

fn specifier(m: &Machine, term: Cell) -> Result<Specifier> {
    let specifier = term.as_atom().and_then(|name| Specifier::named(m.atoms.text(name)));
    specifier.ok_or_else(|| Fault::domain("operator_specifier", term))
}

/// The module that a name is qualified with, or else `module`, and the name.
fn qualified(m: &Machine, module: Atom, term: Cell) -> (Atom, Cell) {
    if m.syntax.iso { (module, term) } else { m.strip_module(module, term) }
}

/// The module whose operators a builtin reads with: the one being loaded, or else its caller's.
pub fn reading_module(m: &mut Machine, caller: Atom) -> Atom {
    let caller = Some(caller).filter(|&caller| !m.program.is_library(caller));
    source_module(m).filter(|&module| module != known::USER).or(caller).unwrap_or(known::USER)
}

fn op(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let module = source_module(m).unwrap_or(known::USER);
    let (module, names) = qualified(m, module, a[2]);
    let (listed, end) = m.heap.list_parts(names);
    if [a[0], a[1], end].iter().chain(&listed).any(|term| term.is_var()) {
        return Err(Fault::instantiation());
    }
    if !m.heap.is_integer(a[0]) {
        return Err(Fault::type_error("integer", a[0]));
    }
    m.atom_argument(a[1])?;
    let names = if names.is(Tag::Atom) { vec![names] } else { m.list_argument(names)? };
    let names = names.into_iter().map(|name| qualified(m, module, name));
    let names = names.map(|(module, name)| Ok((module, m.atom_argument(name)?)));
    let names = names.collect::<Result<Vec<_>>>()?;
    let (priority, specifier) = (priority(a[0])?, specifier(m, a[1])?);
    let fixity = specifier.fixity();
    for &(_, name) in &names {
        let has = |fixity| priority > 0 && m.syntax.operators.get(name, fixity).is_some();
        let is_refused = match (name, fixity) {
            (known::COMMA, _) => {
                return Err(Fault::permission("modify", "operator", Cell::atom(name)));
            }
            (known::BAR, _) => fixity != Fixity::Infix || (1..=1000).contains(&priority),
            (known::NIL | known::CURLY, _) => true,
            (_, Fixity::Infix) => m.syntax.iso && has(Fixity::Postfix),
            (_, Fixity::Postfix) => m.syntax.iso && has(Fixity::Infix),
            _ => false,
        };
        if is_refused {
            return Err(Fault::permission("create", "operator", Cell::atom(name)));
        }
    }
    for (module, name) in names {
        declare::operator(m, module, name, Operator { priority, specifier });
    }
    Ok(true)
}

fn current_op(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let module = reading_module(m, m.context);
    let (module, name) = qualified(m, module, a[2]);
    let wanted = m.heap.compound(known::COLON, &[a[0], a[1], name]);
    if !m.syntax.iso {
        (!a[0].is_var()).then(|| m.integer_argument(a[0])).transpose()?;
        (!a[1].is_var()).then(|| m.atom_argument(a[1])).transpose()?;
    }
    let priority = (!a[0].is_var()).then(|| priority(a[0])).transpose()?;
    let specifier = (!a[1].is_var()).then(|| specifier(m, a[1])).transpose()?;
    let name = (!name.is_var()).then(|| m.atom_argument(name)).transpose()?;
    let operators = m.syntax_of(module).operators;
    let found = operators.iter().filter(|&(listed, operator)| {
        name.is_none_or(|name| name == listed)
            && priority.is_none_or(|priority| priority == operator.priority)
            && specifier.is_none_or(|specifier| specifier == operator.specifier)
    });
    // On the heap, the names outlive the removal of their operators.
    let row = |(name, operator): (Atom, Operator)| {
        let specifier = m.atoms.cell(operator.specifier.name());
        m.heap.compound(
            known::COLON,
            &[Cell::count(operator.priority.into()), specifier, name.into()],
        )
    };
    let rows: Vec<Cell> = found.map(row).collect();
    m.each(wanted, &rows)
}

fn char_conversion(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if a[1].is_var() {
        return Err(Fault::instantiation());
    }
    let (from, to) = (character_argument(m, a[0])?, character_argument(m, a[1])?);
    m.syntax.conversions.insert(from, to);
    m.syntax.conversions.retain(|from, to| from != to);
    Ok(true)
}

/// The code of each character that is read as another, and then that of the other.
fn conversions(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let codes = m.syntax.conversions.iter().flat_map(|(&from, &to)| [from, to]);
    Ok(m.unify_list(a[0], Vec::from_iter(codes.map(|c| Cell::int(c as i64)))))
}
