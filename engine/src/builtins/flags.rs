//! Prolog flags, and the counters that `statistics/2` reads.

use indexmap::IndexMap;

use super::options::{self, choice};
use crate::machine::{Builtin, Machine, OccursCheck, State, Unknown};
use crate::syntax::TextType;
use crate::term::{Atom, AtomMarks, Cell, Fault, Functor, Result, Stored, Terms, known, walk};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::called("current_prolog_flag", "?Flag, ?Value", "Flag has this value.", current),
    Builtin::inline("set_prolog_flag", "+Flag, +Value", "Changes a flag.", set),
    Builtin::inline("create_prolog_flag", "+Flag, +Value, +Options", "Makes a flag of the program's own, with `type(Type)` or `access(read_only)`. With `keep(true)`, an existing value stays.", create),
    Builtin::inline("$counters", "-Inferences, -Memory, -Collections", "", counters),
];

/// Tells whether a flag may have a value. A flag that is read-only has none.
type Restriction = Option<fn(&Machine, Cell) -> bool>;

#[rustfmt::skip]
const TYPES: &[(&str, Restriction)] = &[
    ("boolean", Some(|m, value| choice(m, value, &["true", "false", "on", "off"].map(|word| (word, ()))).is_some())),
    ("atom", Some(|_, value| value.as_atom().is_some())),
    ("integer", Some(|m, value| m.heap.is_integer(value))),
    ("float", Some(|m, value| m.heap.is_number(value))),
    ("term", Some(|m, value| walk::is_ground(&m.heap, value))),
];

/// Flags that only remember their values, the bytes of those, and what the flags may be set to.
#[derive(Clone, Default)]
struct Remembered(IndexMap<Atom, Stored>, usize, IndexMap<Atom, Restriction>);

impl State for Remembered {
    fn bytes(&self) -> usize {
        self.1
    }
    fn mark_atoms(&self, marks: &mut AtomMarks) {
        for (&name, value) in &self.0 {
            marks.atom(name);
            marks.cells(value.words());
        }
    }
}

/// The flags that the engine itself has.
const FLAGS: &[&str] = &[
    "bounded",
    "max_integer",
    "min_integer",
    "integer_rounding_function",
    "char_conversion",
    "debug",
    "max_arity",
    "unknown",
    "double_quotes",
    "back_quotes",
    "iso",
    "prefer_rationals",
    "float_overflow",
    "float_zero_div",
    "float_undefined",
    "occurs_check",
    "optimise",
    "gc_stress",
    "max_tagged_integer",
    "min_tagged_integer",
    "max_memory",
    "argv",
    "dialect",
    "version",
    "tty_control",
    "toplevel_residue_vars",
];

fn value(m: &mut Machine, flag: Atom) -> Option<Cell> {
    if let Some(value) = m.state::<Remembered>().0.get(&flag).cloned() {
        return Some(value.load(&mut m.heap));
    }
    let switch = |on: bool| if on { "on" } else { "off" };
    let word = match m.atoms.text(flag) {
        "bounded" => "false",
        "occurs_check" => ["false", "true", "error"][m.flags.occurs_check as usize],
        "toplevel_residue_vars" => return Some(Cell::boolean(m.flags.notes_residue)),
        "integer_rounding_function" => "toward_zero",
        "char_conversion" => switch(m.syntax.char_conversion),
        "debug" if m.syntax.iso => "off",
        "debug" => "false",
        "dialect" => "oxylog",
        "float_overflow" if m.arithmetic.float_overflow => "infinity",
        "float_zero_div" if m.arithmetic.float_zero_div => "infinity",
        "float_undefined" if m.arithmetic.float_undefined => "nan",
        "float_overflow" | "float_zero_div" | "float_undefined" => "error",
        "double_quotes" => m.syntax.double_quotes.name(),
        "back_quotes" => m.syntax.back_quotes.name(),
        "unknown" => match m.flags.unknown {
            Unknown::Error => "error",
            Unknown::Fail => "fail",
            Unknown::Warning => "warning",
        },
        "iso" => return Some(Cell::boolean(m.syntax.iso)),
        "prefer_rationals" => return Some(Cell::boolean(m.arithmetic.prefer_rationals)),
        "optimise" => return Some(Cell::boolean(m.flags.optimise)),
        "gc_stress" => return Some(Cell::boolean(m.flags.stress)),
        "tty_control" => return Some(Cell::boolean(m.host.terminal)),
        "max_integer" => return Some(m.heap.integer(i64::MAX)),
        "min_integer" => return Some(m.heap.integer(i64::MIN)),
        "max_tagged_integer" => return Some(Cell::int(Cell::MAX_INT)),
        "min_tagged_integer" => return Some(Cell::int(Cell::MIN_INT)),
        "max_arity" => return Some(Cell::count(Functor::MAX_ARITY)),
        "max_memory" => {
            return Some(m.heap.integer(m.limits.memory.try_into().unwrap_or(i64::MAX)));
        }
        "version" => {
            let parts =
                env!("CARGO_PKG_VERSION").split('.').filter_map(|part| part.parse::<i64>().ok());
            return Some(Cell::int(parts.fold(0, |number, part| number * 100 + part)));
        }
        "argv" => {
            return Some(
                m.heap.list(m.host.arguments.iter().map(|argument| m.atoms.cell(argument))),
            );
        }
        _ => return None,
    };
    Some(m.atoms.cell(word))
}

fn current(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if !a[0].is_var() {
        return match value(m, m.atom_argument(a[0])?) {
            None if m.syntax.iso => Err(Fault::domain("prolog_flag", a[0])),
            value => Ok(value.is_some_and(|value| m.unify(a[1], value))),
        };
    }
    let mut names: indexmap::IndexSet<Atom> =
        FLAGS.iter().map(|name| m.atoms.intern(name)).collect();
    names.extend(m.state::<Remembered>().0.keys());
    let pair = |name: Atom| {
        value(m, name).map(|value| m.heap.compound(known::MINUS, &[name.into(), value]))
    };
    let pairs: Vec<Cell> = names.into_iter().filter_map(pair).collect();
    let wanted = m.heap.compound(known::MINUS, a);
    m.each(wanted, &pairs)
}

fn set(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if a[1].is_var() {
        return Err(Fault::instantiation());
    }
    let flag = m.atom_argument(a[0])?;
    let culprit = m.heap.compound(known::PLUS, &a[..2]);
    let invalid = || Fault::domain("flag_value", culprit);
    let word = a[1].as_atom().map(|word| m.atoms.shared_text(word)).unwrap_or_default();
    let word = &*word;
    let switch = match word {
        "on" => Ok(true),
        "off" => Ok(false),
        _ if m.syntax.iso && matches!(m.atoms.text(flag), "debug" | "char_conversion") => {
            Err(invalid())
        }
        _ => word.parse::<bool>().map_err(|_| invalid()),
    };
    let allows =
        |value| [value, "error"].contains(&word).then_some(word == value).ok_or_else(invalid);
    match &*m.atoms.shared_text(flag) {
        "char_conversion" => m.syntax.char_conversion = switch?,
        "double_quotes" => m.syntax.double_quotes = TextType::named(word).ok_or_else(invalid)?,
        "back_quotes" => m.syntax.back_quotes = TextType::named(word).ok_or_else(invalid)?,
        "prefer_rationals" => m.arithmetic.prefer_rationals = switch?,
        "float_overflow" => m.arithmetic.float_overflow = allows("infinity")?,
        "float_zero_div" => m.arithmetic.float_zero_div = allows("infinity")?,
        "float_undefined" => m.arithmetic.float_undefined = allows("nan")?,
        "iso" => (m.syntax.iso, m.arithmetic.iso) = switch.map(|on| (on, on))?,
        "gc_stress" => {
            m.flags.stress = switch?;
            m.interrupt();
        }
        "optimise" => {
            m.flags.optimise = switch?;
            m.program.recompile();
        }
        "unknown" => {
            m.flags.unknown = match word {
                "error" => Unknown::Error,
                "fail" => Unknown::Fail,
                "warning" => Unknown::Warning,
                _ => return Err(invalid()),
            }
        }
        "occurs_check" => {
            m.flags.occurs_check = match word {
                "error" => OccursCheck::Raise,
                _ => [OccursCheck::Succeed, OccursCheck::Fail][usize::from(switch?)],
            };
            m.heed_occurs_check();
        }
        "toplevel_residue_vars" => m.flags.notes_residue = switch?,
        "debug" => switch.and_then(|_| remember(m, flag, a[1]))?,
        "argv" => remember(m, flag, a[1])?,
        "bounded" if switch.is_err() => return Err(invalid()),
        "integer_rounding_function" if !matches!(word, "down" | "toward_zero") => {
            return Err(invalid());
        }
        "max_integer" | "min_integer" | "max_arity" if m.integer_argument(a[1]).is_err() => {
            return Err(invalid());
        }
        name if FLAGS.contains(&name) => return Err(Fault::permission("modify", "flag", a[0])),
        _ if m.syntax.iso && !m.state::<Remembered>().0.contains_key(&flag) => {
            return Err(Fault::domain("prolog_flag", a[0]));
        }
        _ => match m.state::<Remembered>().2.get(&flag).copied() {
            Some(None) => return Err(Fault::permission("modify", "flag", a[0])),
            Some(Some(allows)) if !allows(m, a[1]) => return Err(invalid()),
            _ => remember(m, flag, a[1])?,
        },
    }
    Ok(true)
}

fn remember(m: &mut Machine, flag: Atom, value: Cell) -> Result<()> {
    let value = m.store(value)?;
    let bytes = |value: &Stored| value.bytes() + 64;
    let Remembered(flags, total, _) = m.state();
    *total += bytes(&value);
    *total -= flags.insert(flag, value).as_ref().map_or(0, bytes);
    Ok(())
}

fn create(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (flag, mut keeps, mut kind, mut is_fixed) = (m.atom_argument(a[0])?, false, None, false);
    options::each_option(m, a[2], "prolog_flag_option", |m, name, value| {
        let accesses = [("read_write", false), ("read_only", true)];
        Ok(match name {
            "keep" => options::set(&mut keeps, options::boolean(m, value)),
            "type" => options::set(&mut kind, choice(m, value, TYPES)),
            "access" => options::set(&mut is_fixed, choice(m, value, &accesses)),
            _ => options::Verdict::Unknown,
        })
    })?;
    if kind.is_some_and(|allows| !allows(m, a[1])) {
        return Err(Fault::domain("flag_value", m.heap.compound(known::PLUS, &a[..2])));
    }
    match value(m, flag) {
        Some(_) if keeps => {}
        Some(_) => _ = set(m, a)?,
        // Nothing removes a flag, so flags take their room from the clauses.
        None if m.state::<Remembered>().bytes() >= m.room_for_clauses() => {
            return Err(Fault::out_of_memory().because("there are too many flags"));
        }
        None => remember(m, flag, a[1])?,
    }
    let Remembered(flags, _, restrictions) = m.state();
    if (is_fixed || kind.is_some()) && flags.contains_key(&flag) {
        restrictions.insert(flag, kind.filter(|_| !is_fixed));
    }
    Ok(true)
}

fn counters(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let counters = [m.inferences() as usize, m.memory_used(), m.collections() as usize];
    Ok(a.iter().zip(counters).all(|(&argument, counter)| m.unify(argument, Cell::count(counter))))
}
