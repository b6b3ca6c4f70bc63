//! The matching behind `library(pcre)` and `wildcard_match/2`. The libraries put a pattern into
//! the notation of `fancy-regex` or `glob` first.

use std::ops::Range;
use std::sync::Arc;

use fancy_regex::{CompileError, Error, Input, Regex, RegexBuilder, RegexInput};

use super::text::{any_text, build};
use crate::machine::{Builtin, Machine, State};
use crate::syntax::TextType;
use crate::term::pace::{Pace, Paced};
use crate::term::{Cell, Fault, Map, Result, fault::Part};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::inline("$re_match", "+Pattern, +Text, +Start", "", is_match),
    Builtin::inline("$re_pieces", "+Pattern, +Text, +Start, +All, -Pieces", "", pieces),
    Builtin::inline("$glob_match", "+Pattern, +Text", "", glob_match),
];

/// The most that one part of a pattern may compile to. It also bounds the time for a character.
const LARGEST_AUTOMATON: usize = 32 << 20;
/// The room for the states that a search works out as it goes.
const SEARCH_CACHE: usize = 128 << 10;
const LEAST_BACKTRACKS: usize = 1 << 24;

/// Compiled patterns, by their text and their limit of backtracks, and the most that they can hold.
#[derive(Clone, Default)]
struct Compiled(Map<(String, usize), Arc<Regex>>, usize);

impl State for Compiled {
    fn bytes(&self) -> usize {
        self.1
    }
}

fn syntax_error(message: String) -> Fault {
    Fault::error("syntax_error", vec![Part::Atom("malformed_or_unsupported_pattern")])
        .because(message)
}

fn resource_error(resource: &'static str, message: &str) -> Fault {
    Fault::error("resource_error", vec![Part::Atom(resource)]).because(message)
}

/// The crate does not tell the size of a pattern, so it is given a limit that grows until the pattern
/// fits, and that is charged.
fn compile(m: &mut Machine, pattern: &str, text: &str) -> Result<Arc<Regex>> {
    // Each place in the text where no match starts counts as a few backtracks.
    let backtracks = text.len().next_power_of_two().saturating_mul(16).max(LEAST_BACKTRACKS);
    let key = (pattern.to_owned(), backtracks);
    if let Some(regex) = m.state::<Compiled>().0.get(&key) {
        return Ok(regex.clone());
    }
    if m.state::<Compiled>().1 > m.free_memory() / 8 {
        *m.state() = Compiled::default();
    }
    // Only a count or a Unicode property makes a part large, and each of those has a brace.
    let large_parts = pattern.matches('{').count() - pattern.matches("\\x{").count();
    let mut automaton = 16 << 10;
    loop {
        let bytes = (large_parts + 3).saturating_mul(automaton);
        let bytes = bytes.saturating_add(SEARCH_CACHE + 256 * pattern.len());
        m.reserve(bytes)?;
        m.poll()?;
        let mut builder = RegexBuilder::new(pattern);
        builder.backtrack_limit(backtracks).delegate_dfa_size_limit(SEARCH_CACHE);
        match builder.delegate_size_limit(automaton).build() {
            Ok(regex) => {
                let Compiled(known, total) = m.state();
                *total += bytes;
                return Ok(known.entry(key).or_insert(regex.into()).clone());
            }
            Err(Error::CompileError(error)) => match *error {
                CompileError::InnerError(error) => match error.syntax_error() {
                    Some(error) => return Err(syntax_error(error.to_string())),
                    None if automaton < LARGEST_AUTOMATON => automaton *= 2,
                    None => {
                        return Err(resource_error("pattern_space", "the pattern is too large"));
                    }
                },
                error => return Err(syntax_error(error.to_string())),
            },
            Err(Error::ParseError(_, error)) => return Err(syntax_error(error.to_string())),
            Err(error) => return Err(syntax_error(error.to_string())),
        }
    }
}

/// A text that passes checkpoints as it is looked at, so that a limit can stop a match.
struct Subject<'a>(&'a str, std::cell::Cell<Pace>);

impl Input for Subject<'_> {
    type Match<'t>
        = Range<usize>
    where
        Self: 't;

    fn as_bytes(&self) -> &[u8] {
        // One look may be a pass over the whole text.
        let mut pace = self.1.get();
        pace.advance(1 + self.0.len() / 1024);
        self.1.set(pace);
        self.0.as_bytes()
    }
    fn len(&self) -> usize {
        self.0.len()
    }
    fn is_char_boundary(&self, at: usize) -> bool {
        self.0.is_char_boundary(at)
    }
    fn is_ascii(&self) -> bool {
        self.0.is_ascii()
    }
    fn prev_codepoint_ix(&self, at: usize) -> usize {
        self.0.prev_codepoint_ix(at)
    }
    fn advance_position(&self, at: usize) -> usize {
        self.0.advance_position(at)
    }
    fn make_match(&self, start: usize, end: usize) -> Range<usize> {
        start..end
    }
}

fn too_hard(_: Error) -> Fault {
    resource_error("match_limit", "the pattern backtracks too much on this text")
}

/// The offset of the character whose index is `start`.
fn offset(m: &Machine, text: &str, start: Cell) -> Result<usize> {
    let mut offsets = text.char_indices().paced().map(|(at, _)| at).chain([text.len()]);
    offsets.nth(m.count_argument(start)?).ok_or_else(|| Fault::domain("offset", start))
}

fn is_match(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (pattern, text) = (any_text(m, a[0])?, any_text(m, a[1])?);
    let subject = Subject(&text, Default::default());
    let input = RegexInput::new(&subject).from_pos(offset(m, &text, a[2])?);
    compile(m, &pattern, &text)?.is_match_input(input).map_err(too_hard)
}

/// Gives the texts between the matches and, by turns, the list of each match's groups.
fn pieces(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (pattern, text) = (any_text(m, a[0])?, any_text(m, a[1])?);
    let subject = Subject(&text, Default::default());
    let (usual, mut from) = (compile(m, &pattern, &text)?, offset(m, &text, a[2])?);
    let (mut regex, mut pieces, mut copied) = (usual.clone(), Vec::new(), 0);
    while let Some(groups) = regex.captures_from_pos(&subject, from).map_err(too_hard)? {
        m.reserve(size_of_val(&pieces[..]) * 4)?;
        let found = groups.get(0).unwrap_or(from..from);
        pieces.push(build(m, TextType::String, &text[copied..found.start.max(copied)])?);
        let part = |group: Option<_>| build(m, TextType::String, &text[group.unwrap_or(0..0)]);
        let parts = groups.iter().map(part).collect::<Result<Vec<_>>>()?;
        pieces.push(m.heap.list(parts));
        (from, copied) = (found.end, found.end);
        if a[3] != Cell::TRUE {
            break;
        }
        // After an empty match, the next one may not be empty at the same place.
        let advancing = || format!("(?:{})(?!\\G)", &*pattern);
        regex = if found.is_empty() { compile(m, &advancing(), &text)? } else { usual.clone() };
    }
    pieces.push(build(m, TextType::String, &text[copied..])?);
    let pieces = m.heap.list(pieces);
    Ok(m.unify(a[4], pieces))
}

fn glob_match(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (pattern, text) = (any_text(m, a[0])?, any_text(m, a[1])?);
    // The crate recurses at each star, and may try the whole pattern at each character.
    if pattern.len() > 4096 || pattern.matches('*').count() > 128 {
        return Err(resource_error("pattern_space", "the pattern is too large"));
    }
    Ok(glob::Pattern::new(&pattern).map_err(|error| syntax_error(error.msg.into()))?.matches(&text))
}
