//! Explains a syntax error: where it is, its cause in plain words, and the likely fix.

use std::ops::Range;

use super::parser::{Item, ItemKind, Parser, Place, Waiting};
use super::{Fixity, SyntaxError, characters};

/// The kind of error after which the reader looks for the start of another clause.
pub(super) const MISSING_FULL_STOP: &str = "end_of_clause_expected";

pub(super) fn unclosed_comment(start: usize) -> SyntaxError {
    let kind = "end_of_file_in_block_comment";
    SyntaxError::new(start..start + 2, kind, "this comment is never closed")
        .help("end it with `*/`")
}

pub(super) fn unclosed_quote(start: usize, quote: char) -> SyntaxError {
    let help = format!("close it with {quote}, and write a quote inside quotes as \\{quote}");
    SyntaxError::new(start..start + 1, "end_of_file_in_quoted", "this quote is never closed")
        .help(help)
}

pub(super) fn bad_escape(text: &str, span: Range<usize>) -> SyntaxError {
    let message = format!("`{}` is not an escape sequence", text[span.clone()].trim_end());
    SyntaxError::new(span, "undefined_char_escape", message).help("write a backslash as `\\\\`")
}

pub(super) fn illegal_character(start: usize, c: char) -> SyntaxError {
    let error = |text| SyntaxError::new(start..start + c.len_utf8(), "illegal_character", text);
    if characters::is_curly_quote(c) {
        let straight = if c < '\u{201c}' { '\'' } else { '"' };
        return error("curly quotes are not Prolog quotes".into())
            .help(format!("use the straight quote {straight} instead of {c}"));
    }
    let shown = if characters::is_visible(c) { format!("`{c}` ") } else { String::new() };
    let error =
        error(format!("the character {shown}(U+{:04X}) may stand only in quotes", c as u32));
    match c {
        '\u{2010}'..='\u{2015}' => error.help("use the plain minus sign `-`"),
        _ => error,
    }
}

/// What to write in place of an operator of another language.
fn replacement(written: &str) -> Option<&'static str> {
    Some(match written {
        "<=" | "≤" => "`=<` for less than or equal",
        "≥" => "`>=` for greater than or equal",
        "!=" | "<>" | "/=" | "=/=" | "≠" => "`\\=` for not equal, or `=\\=` between numbers",
        "!==" => "`\\==` for not identical",
        "===" => "`==` for identical",
        "&&" | "&" | "and" => "`,` for and",
        "or" => "`;` for or",
        "<-" | "if" => "`:-` between a head and its body",
        "//" => "`%` to start a comment",
        _ => return None,
    })
}

impl Parser<'_> {
    fn source(&self, item: Item) -> &str {
        let text = &self.text[item.start..item.end];
        text.char_indices().nth(40).map_or(text, |(end, _)| &text[..end])
    }

    fn error_here(&self, kind: &'static str, message: impl Into<String>) -> SyntaxError {
        let item = self.items[self.at];
        SyntaxError::new(item.start..item.end, kind, message)
    }

    /// The innermost bracket that is still open.
    fn open_bracket(&self) -> Option<(Item, Waiting)> {
        let is_bracket = |waiting| !matches!(waiting, Waiting::Prefix(..) | Waiting::Infix(..));
        let frame = self.stacks.frames.iter().rfind(|frame| is_bracket(frame.waiting))?;
        Some((self.items[frame.item], frame.waiting))
    }

    fn unclosed(&self, open: Item) -> SyntaxError {
        let (opening, found) = (self.source(open), self.source(self.items[self.at]));
        let closing = [")", "]", "}"]["([{".find(opening).unwrap_or(0)];
        let help = match found {
            "" | "." => format!("add `{closing}` before the end of the clause"),
            _ => format!("`{closing}` is expected before the `{found}` that follows"),
        };
        let message = format!("this `{opening}` is never closed");
        SyntaxError::new(open.start..open.end, "unclosed_bracket", message).help(help)
    }

    fn missing_full_stop(&self, kind: &'static str, message: &str) -> SyntaxError {
        let end = self.items[self.at.saturating_sub(1)].end;
        SyntaxError::new(end..end, kind, message)
    }

    pub(super) fn clash(&self) -> SyntaxError {
        let name = self.source(self.items[self.at]);
        let message = format!("the priority of the operator `{name}` does not allow it here");
        self.error_here("operator_clash", message)
            .help("add brackets to show what belongs together")
    }

    pub(super) fn bare_operator(&self) -> SyntaxError {
        let name = self.source(self.items[self.at]);
        self.error_here("operator_clash", format!("the operator `{name}` lacks an operand"))
            .help(format!("as an atom beside another operator, write it `({name})`"))
    }

    pub(super) fn expected_key(&self) -> SyntaxError {
        self.error_here("key_expected", "a dict needs `key: Value` here")
            .help("a key is an atom or a small integer; put a space between `:` and a sign")
    }

    pub(super) fn duplicate_key(&self, (name, number): (Option<&str>, Option<i64>)) -> SyntaxError {
        let key = name.map_or_else(|| number.unwrap_or(0).to_string(), str::to_owned);
        self.error_here("duplicate_key", format!("this dict has the key `{key}` twice"))
    }

    /// A term must start here, and none does.
    pub(super) fn expected_term(&self) -> SyntaxError {
        let found = self.source(self.items[self.at]);
        let before = self.at.checked_sub(1).map_or("", |index| self.source(self.items[index]));
        let waiting = self.stacks.frames.last().map(|frame| frame.waiting);
        let error = |message: String| self.error_here("cannot_start_term", message);
        match self.kind(0) {
            ItemKind::BackQuoted => error("standard Prolog has no back-quoted text".into()),
            ItemKind::End | ItemKind::EndOfText if self.at == 0 => {
                self.error_here("end_of_clause", "a full stop has no clause before it")
            }
            ItemKind::End | ItemKind::EndOfText => {
                let kind = if found.is_empty() { "end_of_file" } else { "end_of_clause" };
                let last = self.items[self.at - 1];
                let message = format!("a term is missing after `{before}`");
                SyntaxError::new(last.start..last.end, kind, message)
            }
            ItemKind::Punctuation(b')') if before == "(" => match waiting {
                Some(Waiting::Arguments(_)) => error("a compound term needs an argument".into())
                    .help("without arguments, leave out the `()`"),
                _ => error("these brackets are empty".into()),
            },
            ItemKind::Punctuation(b'|') if before == "|" => {
                error("`||` is not an operator".into()).help("write `;` for or")
            }
            _ if before == "," => error(format!("a term is missing between `,` and `{found}`"))
                .help("remove the extra comma"),
            _ => error(format!("a term is missing before `{found}`")),
        }
    }

    /// A term is complete, and what follows can neither extend it nor close it.
    pub(super) fn unexpected_after_term(&self) -> SyntaxError {
        let (previous, item) = (self.items[self.at - 1], self.items[self.at]);
        let (before, found) = (self.source(previous), self.source(item));
        let error = |message: String| self.error_here("operator_expected", message);
        let on_previous = |message: String| {
            SyntaxError::new(previous.start..previous.end, "operator_expected", message)
        };
        let is_operator = |name| {
            let defined = |fixity| self.syntax.operators.get(name, fixity).is_some();
            defined(Fixity::Infix) || defined(Fixity::Postfix)
        };
        let on_new_line = self.text[previous.end..item.start].contains(['\n', '\r']);
        let open = self.open_bracket();
        match (previous.kind, item.kind, open) {
            (_, ItemKind::End | ItemKind::EndOfText, Some((open, _))) => self.unclosed(open),
            (_, ItemKind::End | ItemKind::EndOfText, None) => self
                .missing_full_stop("end_of_file", "the last clause has no full stop")
                .help("end it with `.`"),
            (_, ItemKind::Punctuation(b')' | b']' | b'}'), Some((open, _))) => self.unclosed(open),
            (_, ItemKind::Punctuation(b')' | b']' | b'}'), None) => {
                self.error_here("unopened_bracket", format!("this `{found}` closes nothing"))
            }
            (_, ItemKind::Punctuation(b',' | b'|'), Some((_, Waiting::Tail)))
                if self.place == Place::Element =>
            {
                error("only one term may follow the `|` of a list".into())
                    .help("put the elements before the bar, as in `[A, B|Rest]`")
            }
            _ if self.operator_name().is_some_and(is_operator) => self.clash(),
            (ItemKind::Variable(_), ItemKind::Punctuation(b'('), _) if self.touches(0) => {
                let mut letters = before.trim_start_matches('_').chars();
                let first = letters.next().unwrap_or('p').to_lowercase();
                let name = format!("{first}{}", letters.as_str());
                on_previous(format!("`{before}` is a variable, as a capital letter starts one"))
                    .help(format!("write `{name}(...)` for a name, or `call({before}, ...)`"))
            }
            (ItemKind::Name(_), ItemKind::Punctuation(b'('), _) if !on_new_line => {
                let message = format!("there is a space between `{before}` and its `(`");
                SyntaxError::new(previous.end..item.start, "operator_expected", message)
                    .help(format!("remove the space: `{before}(`"))
            }
            _ if found == "." => {
                error("a full stop must be followed by a space or a new line".into())
            }
            _ => self.missing_operator(on_new_line, open.map(|(_, waiting)| waiting)),
        }
    }

    fn missing_operator(&self, on_new_line: bool, open: Option<Waiting>) -> SyntaxError {
        let (previous, item) = (self.items[self.at - 1], self.items[self.at]);
        let error = |span, message: String| SyntaxError::new(span, "operator_expected", message);
        // `!=` is two tokens.
        let joined = self.source(item) == "!" && self.kind(1) != ItemKind::End && self.touches(1);
        let whole =
            Item { end: if joined { self.items[self.at + 1].end } else { item.end }, ..item };
        for suspect in [whole, previous] {
            let written = self.source(suspect);
            if let Some(better) = replacement(written)
                && (self.at == 1 || suspect.start == item.start)
            {
                let message = format!("`{written}` does not mean that in Prolog");
                return error(suspect.start..suspect.end, message).help(format!("write {better}"));
            }
        }
        let (span, found) = (item.start..item.end, self.source(item));
        if self.source(previous) == "not" {
            return error(previous.start..previous.end, "`not` is not an operator".into())
                .help("write `\\+ Goal` or `not(Goal)`");
        }
        if found.starts_with(characters::is_symbol) || ["in", "ins"].contains(&found) {
            let help = match found.starts_with(['#', 'i']) || found == ".." {
                true => "for constraints, first load `:- use_module(library(clpfd)).`",
                false => "declare it with op/3, or put spaces between operators",
            };
            return error(span, format!("`{found}` is not an infix operator")).help(help);
        }
        match open {
            None if on_new_line => self
                .missing_full_stop(MISSING_FULL_STOP, "a comma or a full stop is missing here")
                .help("goals are separated by `,` and a clause ends with `.`"),
            None => error(span, format!("a comma or a full stop is missing before `{found}`"))
                .help("goals are separated by `,` and a clause ends with `.`"),
            Some(_) => error(span, format!("a comma or an operator is missing before `{found}`")),
        }
    }
}
