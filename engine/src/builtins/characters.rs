//! `char_type/2` and `code_type/2`, over all of Unicode.

use super::text::{as_character, as_code, character_cell, lower, upper};
use crate::machine::{Builtin, Machine, Solution};
use crate::syntax::{TextType, characters as class};
use crate::term::{Cell, Fault, Result, Terms};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::called("char_type", "?Char, ?Type", "Classifies a character: `alpha`, `digit(Weight)`, `space`, `upper(Lower)` and so on.",
        |m, a| classify(m, a, TextType::Chars)),
    Builtin::called("code_type", "?Code, ?Type", "Classifies a character code, as char_type/2 does.",
        |m, a| classify(m, a, TextType::Codes)),
];

#[derive(Clone, Copy)]
enum Class {
    Plain(fn(char) -> bool),
    /// With an integer argument.
    Weighted(fn(char) -> Option<u32>),
    /// With a character argument: from the character to it, and back.
    Paired(fn(char) -> Option<char>, fn(char) -> Option<char>),
}

use Class::{Paired, Plain, Weighted};

fn lowered(c: char) -> Option<char> {
    c.is_uppercase().then(|| lower(c))
}

fn raised(c: char) -> Option<char> {
    c.is_lowercase().then(|| upper(c))
}

const CLASSES: &[(&str, Class)] = &[
    ("digit", Plain(|c| c.is_ascii_digit())),
    ("digit", Weighted(|c| c.to_digit(10))),
    ("space", Plain(char::is_whitespace)),
    ("alpha", Plain(char::is_alphabetic)),
    ("alnum", Plain(class::is_letter_or_digit)),
    ("csym", Plain(|c| class::is_letter_or_digit(c) || c == '_')),
    ("csymf", Plain(|c| c.is_alphabetic() || c == '_')),
    ("upper", Plain(char::is_uppercase)),
    ("lower", Plain(char::is_lowercase)),
    ("upper", Paired(lowered, raised)),
    ("lower", Paired(raised, lowered)),
    ("to_lower", Paired(|c| Some(upper(c)), |c| Some(lower(c)))),
    ("to_upper", Paired(|c| Some(lower(c)), |c| Some(upper(c)))),
    ("white", Plain(|c| c == ' ' || c == '\t')),
    ("punct", Plain(class::is_punctuation)),
    ("graph", Plain(class::is_visible)),
    ("print", Plain(|c| class::is_visible(c) || c.is_whitespace() && !c.is_control())),
    ("cntrl", Plain(char::is_control)),
    ("ascii", Plain(|c| c.is_ascii())),
    ("end_of_line", Plain(|c| ('\n'..='\r').contains(&c))),
    ("newline", Plain(|c| c == '\n')),
    ("end_of_file", Plain(|_| false)),
    ("period", Plain(|c| ".?!".contains(c))),
    ("quote", Plain(|c| "'\"`".contains(c))),
    ("paren", Plain(|c| "()[]{}".contains(c))),
    ("xdigit", Weighted(|c| c.to_digit(16))),
    ("code", Weighted(|c| Some(c as u32))),
    ("prolog_var_start", Plain(class::starts_variable)),
    ("prolog_atom_start", Plain(class::starts_name)),
    ("prolog_identifier_continue", Plain(class::is_alphanumeric)),
    ("prolog_symbol", Plain(class::is_symbol)),
];

fn character(m: &Machine, term: Cell) -> Result<char> {
    let found = as_code(term).or_else(|| as_character(m, term));
    let found = found.or_else(|| m.heap.as_string(term)?.parse().ok());
    found.ok_or_else(|| Fault::expected("character", term))
}

/// Whether `c` is in the class, whose term is `class_term`.
fn test(m: &mut Machine, c: char, class: Class, class_term: Cell, kind: TextType) -> Result<bool> {
    let argument = m.heap.arguments(class_term).first().map_or(Cell::NIL, |&a| m.heap.resolve(a));
    Ok(match class {
        Plain(holds) => holds(c),
        Weighted(weight) => weight(c).is_some_and(|w| m.unify(argument, Cell::int(w.into()))),
        Paired(forth, _) if argument.is_var() => forth(c).is_some_and(|other| {
            let other = character_cell(m, other, kind);
            m.unify(argument, other)
        }),
        Paired(forth, back) => {
            let other = character(m, argument)?;
            forth(c) == Some(other) || back(other) == Some(c)
        }
    })
}

fn classify(m: &mut Machine, a: &[Cell], kind: TextType) -> Result<bool> {
    if a[1].is_var() {
        return enumerate(m, a, 0..CLASSES.len(), kind);
    }
    let index = m.heap.functor(a[1]).and_then(|functor| {
        let name = m.atoms.text(functor.name());
        let arity = |class: &Class| usize::from(!matches!(class, Plain(_)));
        CLASSES.iter().position(|(n, class)| *n == name && arity(class) == functor.arity())
    });
    let index = index.ok_or_else(|| Fault::type_error("char_type", a[1]))?;
    let (name, class) = CLASSES[index];
    if a[0] == Cell::int(-1) || name == "end_of_file" {
        return Ok(name == "end_of_file" && m.unify(a[0], Cell::int(-1)));
    }
    if !a[0].is_var() {
        return test(m, character(m, a[0])?, class, a[1], kind);
    }
    let argument = m.heap.arguments(a[1]).first().map(|&argument| m.heap.resolve(argument));
    let found = match (class, argument.filter(|argument| !argument.is_var())) {
        (Paired(_, back), Some(argument)) => back(character(m, argument)?),
        (Weighted(_), Some(argument)) if name == "code" => as_code(argument),
        (Weighted(weight), Some(argument)) => ('0'..='9')
            .chain('a'..='f')
            .find(|&c| weight(c).map(i64::from) == argument.as_int() && weight(c).is_some()),
        _ => return enumerate(m, a, index..index + 1, kind),
    };
    Ok(found.is_some_and(|c| {
        let c = character_cell(m, c, kind);
        m.unify(a[0], c)
    }))
}

/// Tries each of the classes on the character, or on every character if it is unbound.
fn enumerate(
    m: &mut Machine,
    a: &[Cell],
    classes: std::ops::Range<usize>,
    kind: TextType,
) -> Result<bool> {
    let given = (!a[0].is_var()).then(|| character(m, a[0])).transpose()?;
    let (first, last) = (given.unwrap_or('\0'), given.unwrap_or(char::MAX));
    let (start, count, mut tried) = (classes.start, classes.len(), 0);
    m.solutions(a, (), move |m, a, ()| {
        let candidate = |number: usize| {
            let (name, class) = CLASSES[start + number % count];
            let c = char::from_u32(first as u32 + (number / count) as u32)?;
            let holds = match class {
                Plain(holds) => holds(c),
                Weighted(weight) => weight(c).is_some(),
                Paired(forth, _) => forth(c).is_some(),
            };
            holds.then_some((number, c, name, class))
        };
        let found = (tried..(1 + last as usize - first as usize) * count).find_map(candidate);
        let Some((number, c, name, class)) = found else { return Ok(Solution::Done) };
        tried = number + 1;
        let arguments = if matches!(class, Plain(_)) { vec![] } else { vec![m.heap.variable()] };
        let class_term = m.heap.compound(m.atoms.intern(name), &arguments);
        let subject = if given.is_some() { a[0] } else { character_cell(m, c, kind) };
        let found = test(m, c, class, class_term, kind)? && m.unify(a[0], subject);
        Ok(Solution::of(found && m.unify(a[1], class_term), true))
    })
}
