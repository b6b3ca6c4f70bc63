//! Joining text, and finding and splitting its parts. Positions count characters, not bytes.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};

use super::text::{
    TextArgument, any_text, atom_text, atomic_text, build, character_set, match_text, name_or_text,
    optional_count, unify_text,
};
use crate::limits::memory::{BUILT_TEXT, Footprint};
use crate::machine::{Builtin, Machine, Solution, State};
use crate::syntax::TextType;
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
) -> Result<Option<TextArgument>> {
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
            unify_text(m, a[2], kind, &[&*start, &*end].concat())
        }
        (Some(start), None, Some(whole)) => give(a[1], whole.strip_prefix(&*start)),
        (None, Some(end), Some(whole)) => give(a[0], whole.strip_suffix(&*end)),
        (None, None, Some(whole)) => {
            let mut at = 0;
            m.solutions(a, whole, move |m, a, whole| {
                let (start, end) = whole.split_at(at);
                at += end.chars().next().map_or(0, char::len_utf8);
                let found = unify_text(m, a[0], kind, start)? && unify_text(m, a[1], kind, end)?;
                Ok(Solution::of(found, !end.is_empty()))
            })
        }
        _ => Err(Fault::instantiation()),
    }
}

/// The text of an argument, in which character positions are found quickly if each is near the one
/// before. A string is read where it lies, so each method is given the argument again.
struct TextCursor {
    /// Unless the argument is a string.
    copy: Option<TextArgument>,
    characters: usize,
    /// A position, in characters and in bytes.
    known: (usize, usize),
}

impl Footprint for TextCursor {
    fn bytes(&self) -> usize {
        self.copy.as_ref().map_or(0, TextArgument::bytes)
    }
}

impl TextCursor {
    /// `text` gives the text of anything but a string.
    fn new(
        m: &Machine,
        term: Cell,
        text: impl FnOnce() -> Result<TextArgument>,
    ) -> Result<TextCursor> {
        if let Some(string) = m.heap.as_indexed(term) {
            return Ok(TextCursor { copy: None, characters: string.count(), known: (0, 0) });
        }
        text().map(|text| TextCursor {
            characters: text.characters(),
            copy: Some(text),
            known: (0, 0),
        })
    }

    fn text<'a>(&'a self, m: &'a Machine, term: Cell) -> &'a str {
        self.copy.as_deref().or_else(|| m.heap.as_str(term)).unwrap_or_default()
    }

    fn seek(&mut self, m: &mut Machine, term: Cell, position: usize) -> usize {
        let behind = Some(self.known).filter(|known| known.0 <= position);
        let (from, offset) = match (behind, &self.copy) {
            (Some(known), _) if position - known.0 < LANDMARK => known,
            (_, Some(text)) => landmark(m, text, position).max(behind.unwrap_or_default()),
            (_, None) => {
                (position, m.heap.as_indexed(term).map_or(0, |text| text.offset(position)))
            }
        };
        self.known = (position, self.after(self.text(m, term), offset, position - from));
        self.known.1
    }

    /// The offset `count` characters after this one.
    fn after(&self, text: &str, offset: usize, count: usize) -> usize {
        if self.characters == text.len() {
            return offset + count;
        }
        text[offset..].char_indices().nth(count).map_or(text.len(), |(at, _)| offset + at)
    }

    fn part<'a>(
        &'a mut self,
        m: &'a mut Machine,
        term: Cell,
        before: usize,
        length: usize,
    ) -> &'a str {
        let start = self.seek(m, term, before);
        let text = self.text(m, term);
        &text[start..self.after(text, start, length)]
    }

    /// The first position from `position` on at which `part` occurs.
    fn find(&mut self, m: &mut Machine, term: Cell, position: usize, part: &str) -> Option<usize> {
        let start = (position <= self.characters).then(|| self.seek(m, term, position))?;
        let rest = &self.text(m, term)[start..];
        Some(position + rest[..rest.find(part)?].chars().count())
    }

    fn unify_span(&self, m: &mut Machine, a: &[Cell], before: usize, length: usize) -> bool {
        let counts = [before, length, self.characters - before - length];
        a[1..4].iter().zip(counts).all(|(&term, count)| m.unify(term, Cell::count(count)))
    }

    fn unify_part(
        &mut self,
        m: &mut Machine,
        a: &[Cell],
        kind: TextType,
        span: (usize, usize),
    ) -> Result<bool> {
        if !self.unify_span(m, a, span.0, span.1) {
            return Ok(false);
        }
        let part = self.part(m, a[0], span.0, span.1).to_owned();
        unify_text(m, a[4], kind, &part)
    }
}

fn string_code(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let index = optional_count(m, a[0])?.ok_or_else(Fault::instantiation)?;
    let Some(at) = index.checked_sub(1) else { return Ok(false) };
    let mut cursor = TextCursor::new(m, a[1], || any_text(m, a[1]))?;
    let found = (at < cursor.characters).then(|| cursor.part(m, a[1], at, 1).chars().next());
    Ok(found.flatten().is_some_and(|c| m.unify(a[2], Cell::int(c as i64))))
}

/// The byte offset of every [`LANDMARK`]th character, in the long atoms that were indexed last.
#[derive(Clone, Default)]
struct Landmarks(VecDeque<(Weak<str>, Vec<usize>)>);

const LANDMARK: usize = 64;

impl State for Landmarks {}

/// A position at or shortly before `position`, in characters and in bytes.
fn landmark(m: &mut Machine, text: &TextArgument, position: usize) -> (usize, usize) {
    let TextArgument::Shared(text, characters) = text else { return (0, 0) };
    if position < 4 * LANDMARK || *characters == text.len() {
        return (0, 0);
    }
    let (known, identity) = (&mut m.state::<Landmarks>().0, Arc::downgrade(text));
    let index = known.iter().position(|(other, _)| other.ptr_eq(&identity)).unwrap_or_else(|| {
        known.truncate(3);
        known.push_front((
            identity,
            text.char_indices().step_by(LANDMARK).map(|(at, _)| at).collect(),
        ));
        0
    });
    let mark = (position / LANDMARK).min(known[index].1.len() - 1);
    (mark * LANDMARK, known[index].1[mark])
}

fn sub_text(m: &mut Machine, a: &[Cell], kind: TextType) -> Result<bool> {
    let text = || optional(m, a[0], kind, "atom")?.ok_or_else(Fault::instantiation);
    if kind == TextType::Atom && m.syntax.iso {
        text()?;
    }
    let mut cursor = TextCursor::new(m, a[0], text)?;
    let part = optional(m, a[4], kind, "atom")?;
    let [before, length, after] = [1, 2, 3].map(|i| optional_count(m, a[i]));
    let (before, length, after) = (before?, length?, after?);
    let length = part.as_ref().map(TextArgument::characters).or(length);
    let total = cursor.characters;
    let given = [before, length, after].into_iter().flatten().fold(0, usize::saturating_add);
    let Some(slack) = total.checked_sub(given) else { return Ok(false) };
    let only = match (before, length, after) {
        (Some(before), Some(length), _) => Some((before, length)),
        (Some(before), None, Some(_)) => Some((before, slack)),
        (None, Some(length), Some(_)) => Some((slack, length)),
        _ => None,
    };
    if let Some((before, length)) = only {
        let Some(part) = part else { return cursor.unify_part(m, a, kind, (before, length)) };
        return Ok(cursor.unify_span(m, a, before, length)
            && cursor.part(m, a[0], before, length) == &*part);
    }
    if let (Some(part), Some(length)) = (part, length) {
        let Some(mut at) = cursor.find(m, a[0], 0, &part) else { return Ok(false) };
        return m.solutions(a, (cursor, part), move |m, a, (cursor, part)| {
            let found = cursor.unify_span(m, a, at, length);
            // Looking one match ahead leaves no choice point after the last.
            let next = cursor.find(m, a[0], at + 1, part);
            at = next.unwrap_or(at);
            Ok(Solution::of(found, next.is_some()))
        });
    }
    let mut span = (before.unwrap_or(0), length.unwrap_or(if after.is_some() { slack } else { 0 }));
    m.solutions(a, cursor, move |m, a, cursor| {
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
        let found = cursor.unify_part(m, a, kind, (start, size))?;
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
    let (mut joined, room) = (String::new(), BUILT_TEXT.of(m.free_memory()));
    for (index, item) in m.list_argument(list)?.into_iter().enumerate() {
        joined.push_str(if index == 0 { "" } else { separator });
        joined.push_str(&atomic_text(m, item).ok_or_else(|| Fault::expected("text", item))?);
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
    for part in parts {
        if cells.len() % 4096 == 4095 {
            m.reserve(cells.len() * 4 * size_of::<Cell>())?;
        }
        cells.push(build(m, kind, part)?);
    }
    Ok(m.unify_list(list, cells))
}

fn join_or_split(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let separator = name_or_text(m, a[1])?;
    let (items, end) = m.heap.list_parts(a[0]);
    if a[2].is_var() || !end.is_var() && !items.iter().any(|item| item.is_var()) {
        return join(m, a[0], &separator, a[2], TextType::Atom);
    }
    if separator.is_empty() {
        return Err(Fault::domain("non_empty_atom", a[1])
            .because("splitting needs a separator; atom_chars/2 gives the characters"));
    }
    let whole = if a[2].is(Tag::Atom) { atom_text(m, a[2], "text")? } else { any_text(m, a[2])? };
    unify_parts(m, a[0], TextType::Atom, whole.split(&*separator))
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
