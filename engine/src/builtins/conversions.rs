//! The conversions between atoms, strings, numbers and lists.
//!
//! With `--iso`, each builtin takes only the types that the standard names. Otherwise any text
//! will do wherever text is wanted, and a bound result is compared as text.

use super::sink::Sink;
use super::text::{
    TextArgument, any_text, atom_text, atomic_text, character_argument, code_argument, list_text,
    lower, match_text, name_or_text, optional_count, unify_number, unify_text, upper, word,
};
use crate::host::streams::Encoding;
use crate::limits::checkpoint::stoppable;
use crate::machine::{Builtin, Machine};
use crate::syntax::{self, TextType, characters};
use crate::term::{Cell, Fault, Number, Result, Tag, Terms, fault::Part};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::inline("$digest", "+Algorithm, +Text, +IsUtf8, -Hexadecimal", "", digest),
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
    Builtin::inline("string_bytes", "?String, ?Bytes, +Encoding", "A text and its bytes in an encoding of open/4.", string_bytes),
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

fn character_count(m: &Machine, text: Cell) -> Result<usize> {
    match m.heap.as_indexed(text) {
        Some(string) => Ok(string.count()),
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
    let text = if is_name { TextArgument::Owned("[]".into()) } else { any_text(m, from)? };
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
pub fn bare_number(text: &str) -> Option<Number> {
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

fn string_bytes(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let encoding =
        Encoding::named(&word(m, a[2])?).ok_or_else(|| Fault::domain("encoding", a[2]))?;
    let wrong =
        || Fault::representation("encoding").because(format!("this is not {}", encoding.name()));
    if a[0].is_var() {
        let byte = |cell: Cell| {
            let byte = cell.as_int().and_then(|byte| u8::try_from(byte).ok());
            byte.ok_or_else(|| Fault::expected("byte", cell))
        };
        let bytes = m.list_argument(a[1])?.into_iter().map(byte).collect::<Result<Vec<_>>>()?;
        let text = encoding.decode_all(&bytes).ok_or_else(wrong)?;
        return unify_text(m, a[0], TextType::String, &text);
    }
    let text = any_text(m, a[0])?;
    m.reserve_cells(2 * encoding.length(&text))?;
    if !text.chars().all(|c| encoding.can_encode(c)) {
        return Err(wrong());
    }
    Ok(m.unify_list(a[1], encoding.encode(&text).iter().map(|&byte| Cell::int(byte.into()))))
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

fn change_case(
    m: &mut Machine,
    a: &[Cell],
    case: fn(char) -> char,
    kind: TextType,
) -> Result<bool> {
    let text = name_or_text(m, a[0])?;
    match_text(m, a[1], kind, &stoppable(text.chars()).map(case).collect::<String>())
}

fn normalize_space(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let text = any_text(m, a[1])?;
    let mut words = String::new();
    for word in text.split(characters::is_layout).filter(|word| !word.is_empty()) {
        words.extend([if words.is_empty() { "" } else { " " }, word]);
    }
    Sink::of(m, a[0])?.put(m, &words)
}

/// The `md5`, `sha1` or `sha256` of a text in UTF-8, or else of characters that each stand for a byte.
fn digest(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let text = any_text(m, a[1])?;
    let bytes = match a[2] {
        Cell::TRUE => Ok(text.into_string().into_bytes()),
        _ => text.chars().map(u8::try_from).collect(),
    };
    let bytes = bytes.map_err(|_| Fault::representation("encoding"))?;
    let digest = match m.atoms.text(m.atom_argument(a[0])?) {
        "md5" => format!("{:x}", md5::compute(bytes)),
        "sha256" => hmac_sha256::Hash::hash(&bytes).map(|byte| format!("{byte:02x}")).concat(),
        _ => sha1_smol::Sha1::from(bytes).digest().to_string(),
    };
    unify_text(m, a[3], TextType::Atom, &digest)
}
