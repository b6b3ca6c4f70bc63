//! The matching behind `library(pcre)` and `wildcard_match/2`. The libraries put a pattern into
//! the notation of `fancy-regex` or `glob` first.

use std::ops::Range;
use std::sync::Arc;

use fancy_regex::{CompileError, Error, Regex, RegexBuilder, RegexInput};

use super::text::{TextArgument, any_text, build};
use crate::limits::detach::detached;
use crate::limits::memory;
use crate::machine::{Builtin, Machine, State};
use crate::syntax::TextType;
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
/// A search within both of these is too short to need a stop.
const SHORT_TEXT: usize = 2048;
const FEW_BACKTRACKS: usize = 1 << 12;

/// The place of a group that took no part in a match. It is given as `''`.
const UNSET: Range<usize> = usize::MAX..usize::MAX;

/// Compiled patterns, by their text and their limit of backtracks, and the most that they can hold.
#[derive(Clone, Default)]
struct PatternCache(Map<(String, usize), Arc<Regex>>, usize);

impl State for PatternCache {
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
fn compile(m: &mut Machine, pattern: &str, backtracks: usize) -> Result<Arc<Regex>> {
    let key = (pattern.to_owned(), backtracks);
    if let Some(regex) = m.state::<PatternCache>().0.get(&key) {
        return Ok(regex.clone());
    }
    if m.state::<PatternCache>().1 > memory::PATTERNS.of(m.free_memory()) {
        *m.state() = PatternCache::default();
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
                let PatternCache(known, total) = m.state();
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

/// Runs a search, which gives `None` if it backtracks too much. The crate cannot be stopped, so a
/// search that may be long is detached.
fn search<T: Send + 'static>(
    m: &mut Machine,
    pattern: &str,
    text: &Arc<TextArgument>,
    work: impl Fn(&Regex, &str) -> Option<T> + Clone + Send + 'static,
) -> Result<T> {
    if text.len() <= SHORT_TEXT
        && let Some(found) = work(&*compile(m, pattern, FEW_BACKTRACKS)?, text)
    {
        return Ok(found);
    }
    // Each place in the text where no match starts counts as a few backtracks.
    let backtracks = text.len().next_power_of_two().saturating_mul(16).max(LEAST_BACKTRACKS);
    let (regex, text) = (compile(m, pattern, backtracks)?, text.clone());
    detached(move || work(&regex, &text))?.ok_or_else(|| {
        resource_error("match_limit", "the pattern backtracks too much on this text")
    })
}

/// The offset of the character whose index is `start`.
fn offset(m: &Machine, text: &str, start: Cell) -> Result<usize> {
    let mut offsets = text.char_indices().map(|(at, _)| at).chain([text.len()]);
    offsets.nth(m.count_argument(start)?).ok_or_else(|| Fault::domain("offset", start))
}

fn is_match(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (pattern, text) = (any_text(m, a[0])?, Arc::new(any_text(m, a[1])?));
    let from = offset(m, &text, a[2])?;
    search(m, &pattern, &text, move |regex, text| {
        regex.is_match_input(RegexInput::new(text).from_pos(from)).ok()
    })
}

/// Gives the texts between the matches and, by turns, the list of each match's groups.
fn pieces(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (pattern, text) = (any_text(m, a[0])?, Arc::new(any_text(m, a[1])?));
    let (mut from, mut pieces, mut copied) = (offset(m, &text, a[2])?, Vec::new(), 0);
    // After an empty match, the next one may not be empty at the same place.
    let (advancing, mut was_empty) = (format!("(?:{})(?!\\G)", &*pattern), false);
    loop {
        // One search finds many matches, up to one that calls for the other pattern.
        let count = if a[3] == Cell::TRUE { 1024 } else { 1 };
        let next = move |regex: &Regex, text: &str| {
            let (mut matches, mut from) = (Vec::<Vec<Range<usize>>>::new(), from);
            while matches.len() < count
                && matches.last().is_none_or(|last| last[0].is_empty() == was_empty)
                && let Some(groups) = regex.captures_from_pos(text, from).ok()?
            {
                from = groups.get(0)?.end();
                matches.push(
                    groups.iter().map(|group| group.map_or(UNSET, |part| part.range())).collect(),
                );
            }
            Some(matches)
        };
        let matches = search(m, if was_empty { &advancing } else { &pattern }, &text, next)?;
        let goes_on = matches.len() == count
            || matches.last().is_some_and(|last| last[0].is_empty() != was_empty);
        for groups in &matches {
            m.reserve(size_of_val(&pieces[..]) * 4)?;
            pieces.push(build(m, TextType::String, &text[copied..groups[0].start.max(copied)])?);
            let part = |group: &Range<usize>| match text.get(group.clone()) {
                Some(part) => build(m, TextType::String, part),
                None => Ok(m.atoms.cell("")),
            };
            let parts = groups.iter().map(part).collect::<Result<Vec<_>>>()?;
            pieces.push(m.heap.list(parts));
            (from, copied, was_empty) = (groups[0].end, groups[0].end, groups[0].is_empty());
        }
        if count == 1 || !goes_on {
            break;
        }
        m.poll()?;
    }
    pieces.push(build(m, TextType::String, &text[copied..])?);
    Ok(m.unify_list(a[4], pieces))
}

fn glob_match(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (pattern, text) = (any_text(m, a[0])?, any_text(m, a[1])?);
    // The crate recurses at each star, and may try the whole pattern at each character.
    if pattern.len() > 4096 || pattern.matches('*').count() > 128 {
        return Err(resource_error("pattern_space", "the pattern is too large"));
    }
    Ok(glob::Pattern::new(&pattern).map_err(|error| syntax_error(error.msg.into()))?.matches(&text))
}
