//! The settings that the engine itself obeys, for `system/flags.pl`, which checks their values. Also
//! the counters that `statistics/2` reads.

use super::text::word;
use crate::machine::{Builtin, Jit, Machine, OccursCheck, Unknown};
use crate::syntax::TextType;
use crate::term::{Cell, Functor, Result};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::inline("$flag", "+Flag, ?Value", "", get),
    Builtin::inline("$set_flag", "+Flag, +Value", "", set),
    Builtin::inline("$counters", "-Inferences, -Memory, -Collections", "", counters),
];

fn switch<'a>(m: &'a mut Machine, flag: &str) -> Option<&'a mut bool> {
    Some(match flag {
        "iso" => &mut m.syntax.iso,
        "char_conversion" => &mut m.syntax.char_conversion,
        "prefer_rationals" => &mut m.arithmetic.prefer_rationals,
        "float_overflow" => &mut m.arithmetic.float_overflow,
        "float_zero_div" => &mut m.arithmetic.float_zero_div,
        "float_undefined" => &mut m.arithmetic.float_undefined,
        "optimise" => &mut m.flags.optimise,
        "gc_stress" => &mut m.flags.stress,
        "toplevel_residue_vars" => &mut m.flags.notes_residue,
        "tty_control" => &mut m.host.terminal,
        _ => return None,
    })
}

fn get(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let value = match &*word(m, a[0])? {
        "double_quotes" => m.atoms.cell(m.syntax.double_quotes.name()),
        "back_quotes" => m.atoms.cell(m.syntax.back_quotes.name()),
        "unknown" => Cell::count(m.flags.unknown as usize),
        "occurs_check" => Cell::count(m.flags.occurs_check as usize),
        "jit" => Cell::count(if cfg!(feature = "jit") { m.flags.jit as usize } else { 0 }),
        "max_arity" => Cell::count(Functor::MAX_ARITY),
        "max_memory" => m.heap.integer(m.limits.memory.try_into().unwrap_or(i64::MAX)),
        "version" => m.heap.string(env!("CARGO_PKG_VERSION")),
        "argv" => m.heap.list(m.host.arguments.iter().map(|argument| m.atoms.cell(argument))),
        flag => Cell::boolean(switch(m, flag).is_some_and(|on| *on)),
    };
    Ok(m.unify(a[1], value))
}

fn set(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    use OccursCheck::{Fail, Raise, Succeed};
    let (flag, index) = (word(m, a[0])?, a[1].int_value() as usize);
    switch(m, &flag).into_iter().for_each(|on| *on = a[1] == Cell::TRUE);
    let kind = a[1].as_atom().and_then(|name| TextType::named(m.atoms.text(name)));
    match (&*flag, kind) {
        ("double_quotes", Some(kind)) => m.syntax.double_quotes = kind,
        ("back_quotes", Some(kind)) => m.syntax.back_quotes = kind,
        ("iso", _) => m.arithmetic.iso = m.syntax.iso,
        ("gc_stress", _) => m.interrupt(),
        ("jit", _) => m.flags.jit = [Jit::Off, Jit::Hot, Jit::Always][index],
        ("optimise", _) => m.program.recompile(),
        ("unknown", _) => {
            m.flags.unknown = [Unknown::Error, Unknown::Fail, Unknown::Warning][index]
        }
        ("occurs_check", _) => {
            m.flags.occurs_check = [Succeed, Fail, Raise][index];
            m.heed_occurs_check();
        }
        _ => {}
    }
    Ok(true)
}

fn counters(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let counters = [m.inferences() as i64, m.memory_used() as i64, m.collections() as i64];
    Ok(m.unify_each(a, counters.map(Cell::int)))
}
