//! Option lists.

use crate::machine::Machine;
use crate::term::{Cell, Fault, Result, Terms, known};

/// What a builtin makes of one option.
pub enum Verdict {
    Taken,
    BadValue,
    /// SWI-Prolog would act on it, and oxylog cannot.
    Unsupported,
    /// An error with `--iso`, and ignored otherwise.
    Unknown,
}

/// Shows `take` the name and the resolved value of each option. `domain` names a bad one.
pub fn each_option(
    m: &mut Machine,
    list: Cell,
    domain: &'static str,
    mut take: impl FnMut(&mut Machine, &str, Cell) -> Result<Verdict>,
) -> Result<()> {
    let options = m.list_argument(list)?;
    if options.iter().any(|option| option.is_var()) {
        return Err(Fault::instantiation());
    }
    for option in options {
        let (name, value) = match m.heap.callable(option) {
            Some((functor, &[value])) => (Some(functor.name()), value),
            Some((known::UNIFY, &[name, value])) if !m.syntax.iso => {
                (m.heap.resolve(name).as_atom(), value)
            }
            Some((functor, [])) if !m.syntax.iso => (Some(functor.name()), Cell::TRUE),
            _ => (None, option),
        };
        let name = m.atoms.shared_text(name.ok_or_else(|| Fault::domain(domain, option))?);
        let value = m.heap.resolve(value);
        match take(m, &name, value)? {
            Verdict::Taken => {}
            Verdict::Unknown if !m.syntax.iso => {}
            Verdict::Unsupported => {
                return Err(Fault::domain(domain, option).because("oxylog does not support this"));
            }
            Verdict::BadValue if value.is_var() => return Err(Fault::instantiation()),
            _ => return Err(Fault::domain(domain, option)),
        }
    }
    Ok(())
}

/// Stores a value that was understood.
pub fn set<T>(place: &mut T, value: Option<T>) -> Verdict {
    value.map_or(Verdict::BadValue, |value| {
        *place = value;
        Verdict::Taken
    })
}

/// For an option of which only these values ask for what oxylog does anyway.
pub fn only(m: &Machine, value: Cell, supported: &[&str]) -> Verdict {
    let is_supported = value.as_atom().is_some_and(|name| supported.contains(&m.atoms.text(name)));
    if is_supported { Verdict::Taken } else { Verdict::Unsupported }
}

/// What an atom stands for in a table of names.
pub fn choice<T: Copy>(m: &Machine, term: Cell, table: &[(&str, T)]) -> Option<T> {
    let name = m.atoms.text(term.as_atom()?);
    table.iter().find(|(listed, _)| *listed == name).map(|&(_, meaning)| meaning)
}

pub fn boolean(m: &Machine, term: Cell) -> Option<bool> {
    choice(m, term, &[("true", true), ("false", false)])
}
