//! Joining text, and finding and splitting its parts. Positions count characters, not bytes.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};

use super::text::{
    Text, any_text, atom_text, atomic_text, build, character_set, match_text, name_or_text,
    optional_count, unify_text,
};
use crate::machine::{Builtin, Machine, Solution, State};
use crate::syntax::TextType;
use crate::term::pace::{self, Paced};
use crate::term::{Cell, Fault, Result, Tag, Terms};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::called("atom_concat", "?Start, ?End, ?Whole", "Joins two atoms, or splits one in each way.",
        |m, a| concat(m, a, TextType::Atom)),
    Builtin::called("string_concat", "?Start, ?End, ?Whole", "Joins two strings, or splits one in each way.",
        |m, a| concat(m, a, TextType::String)),
    Builtin::called("sub_atom", "+Atom, ?Before, ?Length, ?After, ?Part", "Each part of an atom, with the lengths before it, of it and after it.",
        |m, a| sub_text(m, a, TextType::Atom)),
    Builtin::called("sub_string", "+String, ?Before, ?Length, ?After, ?Part", "Each part of a string, with the lengths before it, of it and after it.",
        |m, a| sub_text(m, a, TextType::String)),
    Builtin::inline("atomic_list_concat", "+List, ?Atom", "Joins atoms, strings and numbers into an atom.",
        |m, a| join(m, a[0], "", a[1], TextType::Atom)),
    Builtin::inline("atomic_list_concat", "?List, +Separator, ?Atom", "Joins with a separator, or splits at each one.", join_or_split),
    Builtin::inline("atomics_to_string", "+List, ?String", "Joins atoms, strings and numbers into a string.",
        |m, a| join(m, a[0], "", a[1], TextType::String)),
    Builtin::inline("split_string", "+Text, +Separators, +Padding, ?Strings", "Splits at any of the separator characters, and strips padding from each part.", split_string),
    Builtin::inline("string_code", "+Index, +Text, ?Code", "The code at a position, counted from 1; fails outside the text.", string_code),
];

/// The text of an argument that may be unbound.
fn optional(
    m: &Machine,
    term: Cell,
    kind: TextType,
    expected: &'static str,
) -> Result<Option<Text>> {
    match kind {
        _ if term.is_var() => Ok(None),
        TextType::Atom => atom_text(m, term, expected).map(Some),
        _ => name_or_text(m, term).map(Some),
    }
}

fn concat(m: &mut Machine, a: &[Cell], kind: TextType) -> Result<bool> {
    let [start, end, whole] = [0, 1, 2].map(|i| optional(m, a[i], kind, "atomic"));
    let mut give = |result: Cell, text: Option<&str>| match text {
        Some(text) => unify_text(m, result, kind, text),
        None => Ok(false),
    };
    match (start?, end?, whole?) {
        (Some(start), Some(end), Some(whole)) => Ok(whole.strip_prefix(&*start) == Some(&*end)),
        (Some(start), Some(end), None) => {
            m.reserve(2 * (start.len() + end.len()))?;
            unify_text(m, a[2], kind, &pace::concat(&[&start, &end]))
        }
        (Some(start), None, Some(whole)) => give(a[1], whole.strip_prefix(&*start)),
        (None, Some(end), Some(whole)) => give(a[0], whole.strip_suffix(&*end)),
        (None, None, Some(whole)) => {
            let mut at = 0;
            m.solutions(a, move |m, a| {
                let (start, end) = whole.split_at(at);
                at += end.chars().next().map_or(0, char::len_utf8);
                let found = unify_text(m, a[0], kind, start)? && unify_text(m, a[1], kind, end)?;
                Ok(Solution::of(found, !end.is_empty()))
            })
        }
        _ => Err(Fault::instantiation()),
    }
}

/// A text in which character positions are found quickly if each is near the one before.
struct Cursor {
    text: Text,
    characters: usize,
    /// A position, in characters and in bytes.
    known: (usize, usize),
}

impl Cursor {
    fn offset(&mut self, position: usize) -> usize {
        if self.characters == self.text.len() {
            return position;
        }
        let (from, offset) = if position < self.known.0 { (0, 0) } else { self.known };
        let rest = &self.text[offset..];
        let step =
            rest.char_indices().paced().nth(position - from).map_or(rest.len(), |(at, _)| at);
        self.known = (position, offset + step);
        offset + step
    }

    fn part(&mut self, before: usize, length: usize) -> &str {
        let start = self.offset(before);
        let known = self.known;
        let end = self.offset(before + length);
        self.known = known;
        &self.text[start..end]
    }

    /// The first position from `position` on at which `part` occurs.
    fn find(&mut self, position: usize, part: &str) -> Option<usize> {
        let start = (position <= self.characters).then(|| self.offset(position))?;
        let skipped = &self.text[start..start + pace::find(&self.text[start..], part)?];
        Some(position + pace::count(skipped))
    }

    fn unify_span(&self, m: &mut Machine, a: &[Cell], before: usize, length: usize) -> bool {
        let counts = [before, length, self.characters - before - length];
        a[1..4].iter().zip(counts).all(|(&term, count)| m.unify(term, Cell::count(count)))
    }
}

/// The part of a string that two of the three lengths fix, and all three. Only the part is copied.
fn fixed_part(m: &Machine, a: &[Cell]) -> Option<(String, [usize; 3])> {
    let letters = m.heap.as_letters(a[0])?;
    let mut given = [None; 3];
    for (count, &term) in given.iter_mut().zip(&a[1..]).filter(|(_, term)| !term.is_var()) {
        *count = Some(usize::try_from(term.as_int()?).ok()?);
    }
    let slack = letters.count().checked_sub(given.iter().flatten().sum())?;
    let counts @ [before, length, _] = match given.iter().flatten().count() {
        3 if slack == 0 => given.map(Option::unwrap_or_default),
        2 => given.map(|count| count.unwrap_or(slack)),
        _ => return None,
    };
    Some((letters.part(before..before + length), counts))
}

fn string_code(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let index = optional_count(m, a[0])?.ok_or_else(Fault::instantiation)?;
    let Some(at) = index.checked_sub(1) else { return Ok(false) };
    let found = match m.heap.as_letters(a[1]) {
        Some(letters) => (at < letters.count()).then(|| letters.character(at)).flatten(),
        None => {
            let text = any_text(m, a[1])?;
            let characters = text.characters();
            let mut cursor = Cursor { known: landmark(m, &text, at), text, characters };
            (at < characters).then(|| cursor.part(at, 1).chars().next()).flatten()
        }
    };
    Ok(found.is_some_and(|c| m.unify(a[2], Cell::int(c as i64))))
}

/// The byte offset of every [`LANDMARK`]th character, in the long atoms that were indexed last.
#[derive(Clone, Default)]
struct Landmarks(VecDeque<(Weak<str>, Vec<usize>)>);

const LANDMARK: usize = 64;

impl State for Landmarks {}

/// A position at or shortly before `position`, in characters and in bytes.
fn landmark(m: &mut Machine, text: &Text, position: usize) -> (usize, usize) {
    let Text::Shared(text, characters) = text else { return (0, 0) };
    if position < 4 * LANDMARK || *characters == text.len() {
        return (0, 0);
    }
    let (known, identity) = (&mut m.state::<Landmarks>().0, Arc::downgrade(text));
    let index = known.iter().position(|(other, _)| other.ptr_eq(&identity)).unwrap_or_else(|| {
        known.truncate(3);
        known.push_front((
            identity,
            text.char_indices().step_by(LANDMARK).paced().map(|(at, _)| at).collect(),
        ));
        0
    });
    let mark = (position / LANDMARK).min(known[index].1.len() - 1);
    (mark * LANDMARK, known[index].1[mark])
}

fn sub_text(m: &mut Machine, a: &[Cell], kind: TextType) -> Result<bool> {
    if (kind == TextType::String || !m.syntax.iso)
        && (a[4].is_var() || a[4].is_atomic() && a[4] != Cell::NIL)
        && let Some((part, counts)) = fixed_part(m, a)
    {
        let fits =
            a[1..].iter().zip(counts).all(|(&term, count)| m.unify(term, Cell::count(count)));
        return Ok(fits && match_text(m, a[4], kind, &part)?);
    }
    let text = optional(m, a[0], kind, "atom")?.ok_or_else(Fault::instantiation)?;
    let part = optional(m, a[4], kind, "atom")?;
    let [before, length, after] = [1, 2, 3].map(|i| optional_count(m, a[i]));
    let (before, length, after) = (before?, length?, after?);
    let length = part.as_ref().map(Text::characters).or(length);
    let total = text.characters();
    let given = [before, length, after].into_iter().flatten().fold(0, usize::saturating_add);
    let Some(slack) = total.checked_sub(given) else { return Ok(false) };
    let start = before.or(length.and(after).map(|_| slack)).unwrap_or(0);
    let mut cursor = Cursor { known: landmark(m, &text, start), text, characters: total };
    let only = match (before, length, after) {
        (Some(before), Some(length), _) => Some((before, length)),
        (Some(before), None, Some(_)) => Some((before, slack)),
        (None, Some(length), Some(_)) => Some((slack, length)),
        _ => None,
    };
    if let Some((before, length)) = only {
        return Ok(cursor.unify_span(m, a, before, length)
            && match part {
                Some(part) => cursor.part(before, length) == &*part,
                None => unify_text(m, a[4], kind, cursor.part(before, length))?,
            });
    }
    if let (Some(part), Some(length)) = (part, length) {
        // Looking one match ahead leaves no choice point after the last.
        let Some(mut at) = cursor.find(0, &part) else { return Ok(false) };
        return m.solutions(a, move |m, a| {
            let found = cursor.unify_span(m, a, at, length);
            let next = cursor.find(at + 1, &part);
            at = next.unwrap_or(at);
            Ok(Solution::of(found, next.is_some()))
        });
    }
    let mut span = (before.unwrap_or(0), length.unwrap_or(if after.is_some() { slack } else { 0 }));
    m.solutions(a, move |m, a| {
        let (start, size) = span;
        let at_end = start + size == total;
        let is_last;
        (span, is_last) = match (before, length, after) {
            (Some(_), ..) => ((start, size + 1), at_end),
            (_, Some(_), _) => ((start + 1, size), at_end),
            (.., Some(_)) => ((start + 1, size.saturating_sub(1)), size == 0),
            _ if at_end => ((start + 1, 0), start == total),
            _ => ((start, size + 1), false),
        };
        let found = cursor.unify_span(m, a, start, size)
            && unify_text(m, a[4], kind, cursor.part(start, size))?;
        Ok(Solution::of(found, !is_last))
    })
}

fn join(
    m: &mut Machine,
    list: Cell,
    separator: &str,
    result: Cell,
    kind: TextType,
) -> Result<bool> {
    let (mut joined, room) = (String::new(), m.free_memory() / 3);
    for (index, item) in m.list_argument(list)?.into_iter().enumerate().paced() {
        pace::push_str(&mut joined, if index == 0 { "" } else { separator });
        pace::push_str(
            &mut joined,
            &atomic_text(m, item).ok_or_else(|| Fault::expected("text", item))?,
        );
        if joined.len() > room {
            return Err(Fault::out_of_memory());
        }
    }
    match_text(m, result, kind, &joined)
}

fn unify_parts<'a>(
    m: &mut Machine,
    list: Cell,
    kind: TextType,
    parts: impl Iterator<Item = &'a str>,
) -> Result<bool> {
    let mut cells = Vec::new();
    for part in parts.paced() {
        if cells.len() % 4096 == 4095 {
            m.reserve(cells.len() * 4 * size_of::<Cell>())?;
        }
        cells.push(build(m, kind, part)?);
    }
    let built = m.heap.list(cells);
    Ok(m.unify(list, built))
}

fn join_or_split(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let separator = name_or_text(m, a[1])?;
    let (items, end) = m.heap.list_parts(a[0]);
    if a[2].is_var() || !end.is_var() && !items.iter().paced().any(|item| item.is_var()) {
        return join(m, a[0], &separator, a[2], TextType::Atom);
    }
    if separator.is_empty() {
        return Err(Fault::domain("non_empty_atom", a[1])
            .because("splitting needs a separator; atom_chars/2 gives the characters"));
    }
    let whole = if a[2].is(Tag::Atom) { atom_text(m, a[2], "text")? } else { any_text(m, a[2])? };
    let mut rest = Some(&*whole);
    let parts = std::iter::from_fn(|| {
        let field = rest.take()?;
        let end = pace::find(field, &separator);
        rest = end.map(|end| &field[end + separator.len()..]);
        Some(&field[..end.unwrap_or(field.len())])
    });
    unify_parts(m, a[0], TextType::Atom, parts)
}

/// The whole text is stripped first, and a run of separators that are also padding counts as one.
fn split_string(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let text = any_text(m, a[0])?;
    let (is_separator, is_padding) = (character_set(m, a[1])?, &character_set(m, a[2])?);
    let mut rest = Some(text.trim_matches(is_padding));
    let parts = std::iter::from_fn(|| {
        let field = rest.take()?;
        let end = field.char_indices().find(|&(_, c)| is_separator(c));
        rest = end.map(|(at, c)| match is_padding(c) {
            true => field[at..].trim_start_matches(is_padding),
            false => &field[at + c.len_utf8()..],
        });
        Some(end.map_or(field, |(at, _)| &field[..at]).trim_matches(is_padding))
    });
    unify_parts(m, a[3], TextType::String, parts)
}
