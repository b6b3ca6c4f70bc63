//! Text as an argument or a result of a builtin, whichever type holds it.

use std::ops::Deref;
use std::sync::Arc;

use crate::limits::memory::Footprint;
use crate::machine::Machine;
use crate::syntax::{TextType, literals};
use crate::term::{Cell, Fault, Number, Result, Tag, Terms, View};

/// The characters of an argument. Those of an atom are not copied.
#[derive(Clone)]
pub enum TextArgument {
    /// With its length in characters.
    Shared(Arc<str>, usize),
    Owned(String),
}

impl Deref for TextArgument {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            TextArgument::Shared(text, _) => text,
            TextArgument::Owned(text) => text,
        }
    }
}

impl Footprint for TextArgument {
    fn bytes(&self) -> usize {
        if let TextArgument::Owned(text) = self { text.capacity() } else { 0 }
    }
}

impl TextArgument {
    pub fn into_string(self) -> String {
        match self {
            TextArgument::Shared(text, _) => text.to_string(),
            TextArgument::Owned(text) => text,
        }
    }

    pub fn characters(&self) -> usize {
        match self {
            TextArgument::Shared(_, count) => *count,
            TextArgument::Owned(text) => text.chars().count(),
        }
    }
}

/// The text of an atom, a string or a number.
pub fn atomic_text(m: &Machine, term: Cell) -> Option<TextArgument> {
    Some(match m.heap.view(term) {
        View::Atom(atom) => TextArgument::Shared(m.atoms.shared_text(atom), m.atoms.length(atom)),
        View::String(text) => TextArgument::Owned(text.to_owned()),
        View::Number(number) => TextArgument::Owned(literals::number_text(&number)),
        _ => return None,
    })
}

/// The name of an argument that must be an atom.
pub fn word(m: &Machine, term: Cell) -> Result<Arc<str>> {
    m.atom_argument(term).map(|atom| m.atoms.shared_text(atom))
}

/// What the standard wants as an atom. Outside `--iso` anything atomic will do, and `expected`
/// names the type in the error.
pub fn atom_text(m: &Machine, term: Cell, expected: &'static str) -> Result<TextArgument> {
    let text = atomic_text(m, term).filter(|_| !m.syntax.iso || term.is(Tag::Atom));
    text.ok_or_else(|| Fault::expected(if m.syntax.iso { "atom" } else { expected }, term))
}

/// Anything atomic, or a list of characters or codes. `[]` is the empty list.
pub fn any_text(m: &Machine, term: Cell) -> Result<TextArgument> {
    if term == Cell::NIL || term.is(Tag::List) {
        let text = list_text(m, term, None)?.ok_or_else(Fault::instantiation)?;
        return Ok(TextArgument::Owned(text));
    }
    atomic_text(m, term).ok_or_else(|| Fault::expected("text", term))
}

/// As [`any_text`], but `[]` is the atom.
pub fn name_or_text(m: &Machine, term: Cell) -> Result<TextArgument> {
    atomic_text(m, term).map_or_else(|| any_text(m, term), Ok)
}

/// Refuses a name that no system takes for a file or an environment variable, before it is copied
/// again and again.
pub fn system_name<T: Deref<Target = str>>(name: T) -> Result<T> {
    if name.len() <= 128 << 10 { Ok(name) } else { Err(Fault::representation("max_path_length")) }
}

/// A test for the characters of any text, which stays quick however many they are.
pub fn character_set(m: &Machine, term: Cell) -> Result<impl Fn(char) -> bool + use<>> {
    let mut set = Vec::new();
    for c in any_text(m, term)?.chars() {
        set.resize(set.len().max(c as usize / 64 + 1), 0u64);
        set[c as usize / 64] |= 1 << (c as u32 % 64);
    }
    Ok(move |c| set.get(c as usize / 64).is_some_and(|bits| bits >> (c as u32 % 64) & 1 == 1))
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
pub fn list_text(m: &Machine, list: Cell, only: Option<TextType>) -> Result<Option<String>> {
    let (length, end) = m.heap.skip_list(list);
    if end != Cell::NIL && !end.is_var() {
        let string = m.heap.as_string(list).filter(|_| only.is_none());
        return string.map(Some).ok_or_else(|| Fault::type_error("list", list));
    }
    let (mut text, mut complete, mut rest) = (String::with_capacity(length), !end.is_var(), list);
    let mut kind = only;
    while let Some((element, tail)) = m.heap.as_cons(rest) {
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
    build_with_tail(m, kind, text, Cell::NIL)
}

/// `tail` ends a list of codes or characters.
pub fn build_with_tail(m: &mut Machine, kind: TextType, text: &str, tail: Cell) -> Result<Cell> {
    if text.len() > 1024 {
        let is_list = matches!(kind, TextType::Codes | TextType::Chars);
        m.reserve(text.len() * if is_list { 2 * size_of::<Cell>() } else { 1 })?;
    }
    Ok(kind.build(&mut m.heap, &mut m.atoms, text, tail))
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

pub fn unify_number(m: &mut Machine, term: Cell, number: &Number) -> bool {
    let built = m.heap.number(number);
    m.unify(term, built)
}

/// A character whose other case takes several characters, like `ß`, stays as it is.
pub fn upper(c: char) -> char {
    let mut changed = c.to_uppercase();
    if changed.len() == 1 { changed.next().unwrap_or(c) } else { c }
}

pub fn lower(c: char) -> char {
    c.to_lowercase().next().unwrap_or(c)
}
