//! Text as an argument, and the conversions between atoms, strings, numbers and lists.
//!
//! With `--iso`, each builtin takes only the types that the standard names. Otherwise any text
//! will do wherever text is wanted, and a bound result is compared as text.

use std::ops::Deref;
use std::sync::Arc;

use crate::machine::{Builtin, Machine};
use crate::syntax::{self, TextType, characters, literals};
use crate::term::pace::{self, Pace, Paced};
use crate::term::{Cell, Fault, Number, Result, Tag, Terms, View, fault::Part};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::inline("atom_length", "+Atom, ?Length", "The number of characters in an atom.", atom_length),
    Builtin::inline("string_length", "+Text, ?Length", "The number of characters in any text.",
        |m, a| length(m, character_count(m, a[0])?, a[1])),
    Builtin::inline("atom_chars", "?Atom, ?Chars", "An atom and the list of its characters.",
        |m, a| spell(m, a, TextType::Atom, TextType::Chars)),
    Builtin::inline("atom_codes", "?Atom, ?Codes", "An atom and the list of its character codes.",
        |m, a| spell(m, a, TextType::Atom, TextType::Codes)),
    Builtin::inline("string_chars", "?String, ?Chars", "A string and the list of its characters.",
        |m, a| spell(m, a, TextType::String, TextType::Chars)),
    Builtin::inline("string_codes", "?String, ?Codes", "A string and the list of its character codes.",
        |m, a| spell(m, a, TextType::String, TextType::Codes)),
    Builtin::inline("number_chars", "?Number, ?Chars", "A number and the characters that spell it.",
        |m, a| spell_number(m, a, TextType::Chars)),
    Builtin::inline("number_codes", "?Number, ?Codes", "A number and the codes that spell it.",
        |m, a| spell_number(m, a, TextType::Codes)),
    Builtin::inline("char_code", "?Char, ?Code", "A character and its code.", char_code),
    Builtin::inline("atom_string", "?Atom, ?String", "An atom and the string with the same text.",
        |m, a| convert(m, a, TextType::Atom, TextType::String)),
    Builtin::inline("string_to_atom", "?String, ?Atom", "A string and the atom with the same text.",
        |m, a| convert(m, a, TextType::String, TextType::Atom)),
    Builtin::inline("text_to_string", "+Text, ?String", "Any text as a string.", text_to_string),
    Builtin::inline("atom_number", "?Atom, ?Number", "An atom and the number that it spells; fails if it spells none.", atom_number),
    Builtin::inline("number_string", "?Number, ?String", "A number and a string that spells it; fails if it spells none.", number_string),
    Builtin::inline("name", "?Atomic, ?Codes", "An atom or a number, and its codes.", name),
    Builtin::inline("upcase_atom", "+Text, ?Upper", "The text in upper case, as an atom.",
        |m, a| change_case(m, a, upper, TextType::Atom)),
    Builtin::inline("downcase_atom", "+Text, ?Lower", "The text in lower case, as an atom.",
        |m, a| change_case(m, a, lower, TextType::Atom)),
    Builtin::inline("string_upper", "+Text, ?Upper", "The text in upper case, as a string.",
        |m, a| change_case(m, a, upper, TextType::String)),
    Builtin::inline("string_lower", "+Text, ?Lower", "The text in lower case, as a string.",
        |m, a| change_case(m, a, lower, TextType::String)),
    Builtin::inline("normalize_space", "+Output, +Text", "Writes the text trimmed, with each run of white space as one space.", normalize_space),
];

/// The characters of an argument. Those of an atom are not copied.
#[derive(Clone)]
pub enum Text {
    /// With its length in characters.
    Shared(Arc<str>, usize),
    Owned(String),
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Text::Shared(text, _) => text,
            Text::Owned(text) => text,
        }
    }
}

impl Text {
    pub fn into_string(self) -> String {
        match self {
            Text::Shared(text, _) => pace::concat(&[&text]),
            Text::Owned(text) => text,
        }
    }

    pub fn characters(&self) -> usize {
        match self {
            Text::Shared(_, count) => *count,
            Text::Owned(text) => pace::count(text),
        }
    }
}

/// The text of an atom, a string or a number.
pub fn atomic_text(m: &Machine, term: Cell) -> Option<Text> {
    Some(match m.heap.view(term) {
        View::Atom(atom) => Text::Shared(m.atoms.shared_text(atom), m.atoms.length(atom)),
        View::String(text) => Text::Owned(text),
        View::Number(number) => Text::Owned(literals::number_text(&number)),
        _ => return None,
    })
}

/// What the standard wants as an atom. Outside `--iso` anything atomic will do, and `expected`
/// names the type in the error.
pub fn atom_text(m: &Machine, term: Cell, expected: &'static str) -> Result<Text> {
    let text = atomic_text(m, term).filter(|_| !m.syntax.iso || term.is(Tag::Atom));
    text.ok_or_else(|| Fault::expected(if m.syntax.iso { "atom" } else { expected }, term))
}

/// Anything atomic, or a list of characters or codes. `[]` is the empty list.
pub fn any_text(m: &Machine, term: Cell) -> Result<Text> {
    if term == Cell::NIL || term.is(Tag::List) {
        let text = list_text(m, term, None)?.ok_or_else(Fault::instantiation)?;
        return Ok(Text::Owned(text));
    }
    atomic_text(m, term).ok_or_else(|| Fault::expected("text", term))
}

/// A test for the characters of any text, which stays quick however many they are. Each use of it
/// is a step toward a checkpoint.
pub fn character_set(m: &Machine, term: Cell) -> Result<impl Fn(char) -> bool + use<>> {
    let mut set = Vec::new();
    for piece in pace::pieces(&any_text(m, term)?) {
        set.extend(piece.chars());
        // There are only so many characters, so a long text need not make a long sort.
        if set.len() > set.capacity() / 2 {
            set.sort();
            set.dedup();
        }
    }
    set.sort();
    let pace = std::cell::Cell::new(Pace::default());
    Ok(move |c| {
        Pace::step_shared(&pace);
        set.binary_search(&c).is_ok()
    })
}

pub fn as_character(m: &Machine, term: Cell) -> Option<char> {
    m.atoms.text(term.as_atom()?).parse().ok()
}

pub fn as_code(term: Cell) -> Option<char> {
    char::from_u32(u32::try_from(term.as_int()?).ok()?)
}

pub fn character_argument(m: &Machine, term: Cell) -> Result<char> {
    as_character(m, term).ok_or_else(|| Fault::expected("character", term))
}

pub fn code_argument(m: &Machine, term: Cell) -> Result<char> {
    as_code(term).ok_or_else(|| match m.heap.is_integer(term) {
        true if m.syntax.iso => Fault::representation("character_code"),
        true => Fault::type_error("character_code", term),
        false => Fault::expected("integer", term),
    })
}

pub fn character_cell(m: &mut Machine, c: char, kind: TextType) -> Cell {
    match kind {
        TextType::Codes => Cell::int(c as i64),
        _ => m.atoms.cell(c.encode_utf8(&mut [0; 4])),
    }
}

/// The text in a list; `None` if the list is partial or holds a variable. With `only`, the
/// elements must be of that kind.
fn list_text(m: &Machine, list: Cell, only: Option<TextType>) -> Result<Option<String>> {
    let (length, end) = m.heap.skip_list(list);
    if end != Cell::NIL && !end.is_var() {
        let string = m.heap.as_string(list).filter(|_| only.is_none());
        return string.map(Some).ok_or_else(|| Fault::type_error("list", list));
    }
    let (mut text, mut complete, mut rest) = (String::with_capacity(length), !end.is_var(), list);
    let (mut kind, mut pace) = (only, Pace::default());
    while let Some((element, tail)) = m.heap.as_cons(rest) {
        pace.step();
        rest = tail;
        if element.is_var() {
            complete = false;
            continue;
        }
        let is_character = as_character(m, element).is_some();
        let first = if is_character { TextType::Chars } else { TextType::Codes };
        text.push(match *kind.get_or_insert(first) {
            TextType::Chars => character_argument(m, element)?,
            _ if only.is_some() => code_argument(m, element)?,
            _ => as_code(element).ok_or_else(|| Fault::type_error("character_code", element))?,
        });
    }
    Ok(complete.then_some(text))
}

/// Builds a term for the text, if there is room.
pub fn build(m: &mut Machine, kind: TextType, text: &str) -> Result<Cell> {
    if text.len() > 1024 {
        let is_list = matches!(kind, TextType::Codes | TextType::Chars);
        m.reserve(text.len() * if is_list { 2 * size_of::<Cell>() } else { 1 })?;
    }
    Ok(kind.build(&mut m.heap, &mut m.atoms, text))
}

pub fn unify_text(m: &mut Machine, term: Cell, kind: TextType, text: &str) -> Result<bool> {
    let built = build(m, kind, text)?;
    Ok(m.unify(term, built))
}

/// Like [`unify_text`], but a result that is atomic already need only have the same text.
pub fn match_text(m: &mut Machine, term: Cell, kind: TextType, text: &str) -> Result<bool> {
    match atomic_text(m, term) {
        Some(given) if term != Cell::NIL => Ok(*given == *text),
        _ => unify_text(m, term, kind, text),
    }
}

/// A length or position that may be unbound. One too large for memory becomes `usize::MAX`.
pub fn optional_count(m: &Machine, term: Cell) -> Result<Option<usize>> {
    match m.heap.as_number(term) {
        _ if term.is_var() => Ok(None),
        Some(number @ (Number::Int(_) | Number::Big(_))) if number.is_negative() => {
            Err(Fault::domain("not_less_than_zero", term))
        }
        Some(Number::Int(count)) => Ok(Some(usize::try_from(count).unwrap_or(usize::MAX))),
        Some(Number::Big(_)) => Ok(Some(usize::MAX)),
        _ => Err(Fault::type_error("integer", term)),
    }
}

fn character_count(m: &Machine, text: Cell) -> Result<usize> {
    match m.heap.as_letters(text) {
        Some(letters) => Ok(letters.count()),
        None => Ok(any_text(m, text)?.characters()),
    }
}

fn length(m: &mut Machine, count: usize, result: Cell) -> Result<bool> {
    if m.syntax.iso || !m.heap.is_integer(result) {
        optional_count(m, result)?;
    }
    Ok(m.unify(result, Cell::count(count)))
}

fn atom_length(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let count = match (a[0].is(Tag::List) || m.heap.is_string(a[0])) && !m.syntax.iso {
        true => character_count(m, a[0])?,
        false => atom_text(m, a[0], "text")?.characters(),
    };
    length(m, count, a[1])
}

/// `atom_codes/2` and its kin: `a[0]` is a `whole`, and `a[1]` the list of its `parts`.
fn spell(m: &mut Machine, a: &[Cell], whole: TextType, parts: TextType) -> Result<bool> {
    let only = (m.syntax.iso && whole == TextType::Atom).then_some(parts);
    if a[0].is_var() {
        let text = list_text(m, a[1], only)?.ok_or_else(Fault::instantiation)?;
        return unify_text(m, a[0], whole, &text);
    }
    let text = match whole {
        TextType::Atom => atom_text(m, a[0], "atom")?,
        _ => any_text(m, a[0])?,
    };
    match list_text(m, a[1], only) {
        Ok(Some(given)) => Ok(given == *text),
        Err(fault) if only.is_some() => Err(fault),
        _ => unify_text(m, a[1], parts, &text),
    }
}

fn illegal_number(text: &str) -> Fault {
    let shown: String = text.chars().take(40).collect();
    Fault::error("syntax_error", vec![Part::Atom("illegal_number")])
        .because(format!("{shown:?} does not spell a number"))
}

fn spell_number(m: &mut Machine, a: &[Cell], parts: TextType) -> Result<bool> {
    if !a[0].is_var() && !m.heap.is_number(a[0]) {
        return Err(Fault::type_error("number", a[0]));
    }
    if let Some(text) = list_text(m, a[1], m.syntax.iso.then_some(parts))? {
        let number = syntax::parse_number(&text, m.syntax.iso);
        return Ok(unify_number(m, a[0], &number.ok_or_else(|| illegal_number(&text))?));
    }
    let text = atomic_text(m, a[0]).ok_or_else(Fault::instantiation)?;
    unify_text(m, a[1], parts, &text)
}

pub fn unify_number(m: &mut Machine, term: Cell, number: &Number) -> bool {
    let built = m.heap.number(number);
    m.unify(term, built)
}

fn char_code(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if a[0].is_var() {
        let c = code_argument(m, a[1])?;
        return unify_text(m, a[0], TextType::Atom, c.encode_utf8(&mut [0; 4]));
    }
    let from_string = || m.heap.as_string(a[0])?.parse::<char>().ok();
    let c = character_argument(m, a[0]).or_else(|fault| from_string().ok_or(fault))?;
    if !a[1].is_var() {
        code_argument(m, a[1])?;
    }
    Ok(m.unify(a[1], Cell::int(c as i64)))
}

fn convert(m: &mut Machine, a: &[Cell], left: TextType, right: TextType) -> Result<bool> {
    let (from, to, kind) = if a[0].is_var() { (a[1], a[0], left) } else { (a[0], a[1], right) };
    let is_name = from == Cell::NIL && kind == TextType::String;
    let text = if is_name { Text::Owned("[]".into()) } else { any_text(m, from)? };
    match_text(m, to, kind, &text)
}

fn text_to_string(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if m.heap.is_number(a[0]) {
        return Err(Fault::type_error("text", a[0]));
    }
    let text = any_text(m, a[0])?;
    unify_text(m, a[1], TextType::String, &text)
}

/// The number in a text that holds nothing else, not even layout.
fn bare_number(text: &str) -> Option<Number> {
    let starts_well = text.starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '+');
    starts_well.then(|| syntax::parse_number(text, false))?
}

fn atom_number(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if a[0].is_var() {
        let text = atomic_text(m, a[1]).filter(|_| m.heap.is_number(a[1]));
        let text = text.ok_or_else(|| Fault::expected("number", a[1]))?;
        return unify_text(m, a[0], TextType::Atom, &text);
    }
    let text = atomic_text(m, a[0]).filter(|_| !m.heap.is_number(a[0]));
    let text = text.ok_or_else(|| Fault::type_error("atom", a[0]))?;
    Ok(bare_number(&text).is_some_and(|number| unify_number(m, a[1], &number)))
}

fn number_string(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if a[1].is_var() {
        let text = atomic_text(m, a[0]).filter(|_| m.heap.is_number(a[0]));
        let text = text.ok_or_else(|| Fault::expected("number", a[0]))?;
        return unify_text(m, a[1], TextType::String, &text);
    }
    let number = bare_number(any_text(m, a[1])?.trim_start());
    Ok(number.is_some_and(|number| unify_number(m, a[0], &number)))
}

fn name(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if !a[0].is_var() {
        let text = atomic_text(m, a[0]).ok_or_else(|| Fault::type_error("atomic", a[0]))?;
        return match_text(m, a[1], TextType::Codes, &text);
    }
    let text = list_text(m, a[1], None)?.ok_or_else(Fault::instantiation)?;
    match bare_number(&text) {
        Some(number) => Ok(unify_number(m, a[0], &number)),
        None => unify_text(m, a[0], TextType::Atom, &text),
    }
}

/// A character whose other case takes several characters, like `ß`, stays as it is.
pub fn upper(c: char) -> char {
    let mut changed = c.to_uppercase();
    if changed.len() == 1 { changed.next().unwrap_or(c) } else { c }
}

pub fn lower(c: char) -> char {
    c.to_lowercase().next().unwrap_or(c)
}

fn change_case(
    m: &mut Machine,
    a: &[Cell],
    case: fn(char) -> char,
    kind: TextType,
) -> Result<bool> {
    let text = atomic_text(m, a[0]).map_or_else(|| any_text(m, a[0]), Ok)?;
    match_text(m, a[1], kind, &text.chars().paced().map(case).collect::<String>())
}

fn normalize_space(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let text = any_text(m, a[1])?;
    let (mut words, mut rest) = (String::new(), &*text);
    let mut pace = Pace::default();
    loop {
        pace.step();
        rest = &rest[pace::span(rest, characters::is_layout)..];
        if rest.is_empty() {
            return super::format::Sink::of(m, a[0])?.put(m, &words);
        }
        let word;
        (word, rest) = rest.split_at(pace::span(rest, |c| !characters::is_layout(c)));
        words.extend((!words.is_empty()).then_some(' '));
        pace::push_str(&mut words, word);
    }
}
