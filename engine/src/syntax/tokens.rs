//! Cuts text into tokens, with `nom`. It knows nothing of operators, atoms or the heap.
//!
//! A bad token is an error with a span, and the lexer always moves past it, so that a caller
//! can carry on to the end of the clause.

use std::borrow::Cow;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while_m_n};
use nom::character::complete::{char, digit1, one_of};
use nom::combinator::{not, opt, recognize, value};
use nom::multi::{many0_count, many1_count};
use nom::sequence::preceded;

use super::characters::{self as class, is_alphanumeric, is_layout, is_symbol};
use super::{SyntaxError, diagnosis};
use crate::limits::detach;
use crate::term::Number;

type Scanned<'a, T> = nom::IResult<&'a str, T, ()>;

#[derive(Debug, PartialEq)]
pub(super) enum Token<'a> {
    Name(&'a str),
    Variable(&'a str),
    Number(Number),
    /// The quote character, and the text with its escapes replaced.
    Quoted(char, Cow<'a, str>),
    /// One of `( ) [ ] { } , |`.
    Punctuation(u8),
    FullStop,
    EndOfText,
}

pub(super) struct Lexer<'a> {
    pub text: &'a str,
    /// Where the last token starts.
    pub start: usize,
    pub offset: usize,
    iso: bool,
}

/// As nom's, and quicker on ASCII.
#[inline(always)]
fn take_while(test: impl Fn(char) -> bool + Copy) -> impl Fn(&str) -> Scanned<'_, &str> {
    move |input| {
        let (taken, rest) = input.split_at(super::characters::span(input, test));
        Ok((rest, taken))
    }
}

#[inline(always)]
fn take_while1(test: impl Fn(char) -> bool + Copy) -> impl Fn(&str) -> Scanned<'_, &str> {
    let take = take_while(test);
    move |input| take(input).ok().filter(|(_, taken)| !taken.is_empty()).ok_or(nom::Err::Error(()))
}

fn word(input: &str) -> Scanned<'_, &str> {
    take_while1(is_alphanumeric).parse(input)
}

fn symbols(input: &str) -> Scanned<'_, &str> {
    take_while1(is_symbol).parse(input)
}

fn line_comment(input: &str) -> Scanned<'_, &str> {
    preceded(char('%'), take_while(|c| c != '\n' && c != '\r')).parse(input)
}

fn block_comment(input: &str) -> Scanned<'_, &str> {
    let (inside, _) = tag("/*").parse(input)?;
    let end = inside.find("*/").ok_or(nom::Err::Error(()))?;
    Ok((&inside[end + 2..], &inside[..end]))
}

fn layout(input: &str) -> Scanned<'_, usize> {
    many0_count(alt((take_while1(is_layout), line_comment, block_comment))).parse(input)
}

fn digits(radix: u32, grouped: bool) -> impl Fn(&str) -> Scanned<'_, &str> {
    move |input| {
        let run = || take_while1(move |c: char| c.is_digit(radix));
        let (rest, first) = run().parse(input)?;
        if grouped && rest.starts_with('_') {
            return recognize((run(), many0_count((char('_'), run())))).parse(input);
        }
        Ok((rest, first))
    }
}

fn exponent(input: &str) -> Scanned<'_, &str> {
    recognize((one_of("eE"), opt(one_of("+-")), digit1)).parse(input)
}

fn integer(digits: &str, radix: u32) -> IBig {
    let parse = move |digits: &str| IBig::from_str_radix(digits, radix).unwrap_or_default();
    if digits.len() < super::literals::MANY_DIGITS {
        return parse(digits);
    }
    let digits = std::sync::Arc::<str>::from(digits);
    // Not zero, which could be a denominator.
    detach::detached_or_empty(move || Some(parse(&digits))).unwrap_or(IBig::ONE)
}

fn whole_number(digits: &str, radix: u32) -> Number {
    i64::from_str_radix(digits, radix).map_or_else(|_| integer(digits, radix).into(), Number::Int)
}

/// What follows a backslash: a character, or nothing when the escape only joins lines.
/// An `Err` gives the rest of the input after a bad escape.
fn escape(input: &str, iso: bool) -> Result<(&str, Option<char>), &str> {
    let mut characters = input.chars();
    let first = characters.next().ok_or(input)?;
    let rest = characters.as_str();
    let plain = match first {
        'a' => '\x07',
        'b' => '\x08',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\x0b',
        '\\' | '\'' | '"' | '`' => first,
        'e' if !iso => '\x1b',
        's' if !iso => ' ',
        'c' if !iso => return Ok((rest.trim_start(), None)),
        '\n' => return Ok((rest, None)),
        '\r' => return Ok((rest.strip_prefix('\n').unwrap_or(rest), None)),
        'u' | 'U' if !iso => {
            let count = if first == 'u' { 4 } else { 8 };
            let scanned: Scanned<&str> =
                take_while_m_n(count, count, |c: char| c.is_ascii_hexdigit()).parse(rest);
            let (rest, code) = scanned.map_err(|_| rest)?;
            return character(code, 16).map(|c| (rest, Some(c))).ok_or(rest);
        }
        'x' | '0'..='7' => {
            let (radix, from) = if first == 'x' { (16, rest) } else { (8, input) };
            let scanned = (digits(radix, false), opt(char('\\'))).parse(from);
            let (rest, (code, close)) = scanned.map_err(|_| rest)?;
            let found = character(code, radix).filter(|_| close.is_some() || !iso);
            return found.map(|c| (rest, Some(c))).ok_or(rest);
        }
        _ => return Err(rest),
    };
    Ok((rest, Some(plain)))
}

fn character(code: &str, radix: u32) -> Option<char> {
    char::from_u32(u32::from_str_radix(code, radix).ok()?)
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, offset: usize, iso: bool) -> Lexer<'a> {
        Lexer { text, start: offset, offset, iso }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn move_to(&mut self, rest: &str) {
        self.offset = self.text.len() - rest.len();
    }

    /// Runs a parser here, and moves past what it matches.
    #[inline]
    fn take<T>(&mut self, mut parser: impl Parser<&'a str, Output = T, Error = ()>) -> Option<T> {
        let (rest, found) = parser.parse(self.rest()).ok()?;
        self.move_to(rest);
        Some(found)
    }

    fn error(&self, kind: &'static str, message: impl Into<String>) -> SyntaxError {
        SyntaxError::new(self.start..self.offset, kind, message)
    }

    #[inline]
    pub fn next(&mut self) -> Result<Token<'a>, Box<SyntaxError>> {
        if !matches!(self.text.as_bytes().get(self.offset), Some(b'\''..=b'.' | b'0'..=b'~')) {
            self.take(layout);
        }
        self.start = self.offset;
        let rest = self.rest();
        let Some(first) = rest.chars().next() else { return Ok(Token::EndOfText) };
        let after = &rest[first.len_utf8()..];
        Ok(match first {
            '(' | ')' | '[' | ']' | '{' | '}' | ',' | '|' => {
                self.offset += 1;
                Token::Punctuation(first as u8)
            }
            '0'..='9' => Token::Number(self.number()?),
            '\'' | '"' | '`' => Token::Quoted(first, self.quoted(first)?),
            '!' | ';' => {
                self.offset += 1;
                Token::Name(&rest[..1])
            }
            '.' if after.chars().next().is_none_or(|c| is_layout(c) || c == '%') => {
                self.offset += 1;
                Token::FullStop
            }
            '/' if after.starts_with('*') => {
                self.offset = self.text.len();
                return Err(diagnosis::unclosed_comment(self.start).into());
            }
            _ if class::starts_name(first) => Token::Name(self.take(word).unwrap_or_default()),
            _ if class::starts_variable(first) => {
                Token::Variable(self.take(word).unwrap_or_default())
            }
            _ if is_symbol(first) => Token::Name(self.symbol_name()),
            _ => {
                self.move_to(after);
                return Err(diagnosis::illegal_character(self.start, first).into());
            }
        })
    }

    /// The full stop in `X = ⌈.` ends the clause, though in `X = +.` it is part of the name.
    fn symbol_name(&mut self) -> &'a str {
        let name = self.take(symbols).unwrap_or_default();
        let ends_clause = |stem: &&str| {
            !stem.ends_with(|c: char| c.is_ascii())
                && self.rest().chars().next().is_none_or(is_layout)
        };
        let stem = name.strip_suffix('.').filter(|stem| !stem.is_empty()).filter(ends_clause);
        self.offset -= usize::from(stem.is_some());
        stem.unwrap_or(name)
    }

    fn number(&mut self) -> Result<Number, Box<SyntaxError>> {
        let extended = !self.iso;
        if self.rest().len() > detach::MAX_BITS / 3 {
            let length = class::span(self.rest(), |c| is_alphanumeric(c) || c == '\'');
            if length > detach::MAX_BITS / 3 {
                self.offset += length;
                return Err(self.error("illegal_number", "this number has too many digits").into());
            }
        }
        let whole = self.take(digits(10, extended)).unwrap_or_default();
        match self.rest().as_bytes().first() {
            Some(b'\'') if whole == "0" => return self.character_code(),
            Some(b'\'') => {
                if let Ok(radix @ 2..=36) = whole.parse()
                    && extended
                    && let Some(found) = self.take(preceded(char('\''), digits(radix, true)))
                {
                    return Ok(whole_number(found, radix));
                }
            }
            Some(&letter @ (b'x' | b'o' | b'b')) if whole == "0" => {
                let radix = [2, 8, 16][usize::from(letter > b'b') + usize::from(letter > b'o')];
                let after_prefix = preceded(char(letter as char), digits(radix, extended));
                if let Some(found) = self.take(after_prefix) {
                    return Ok(whole_number(found, radix));
                }
            }
            // Only in threes, as in `1 000 000`, so that most forgotten commas are still noticed.
            Some(b' ') if extended && whole.len() <= 3 => {
                let three = take_while_m_n(3, 3, |c: char| c.is_ascii_digit());
                if self.take(many1_count((char(' '), three, not(word)))).is_some() {
                    return Ok(whole_number(
                        &self.text[self.start..self.offset].replace(' ', ""),
                        10,
                    ));
                }
            }
            Some(b'r') if extended => {
                if let Some((_, below, ())) = self.take((char('r'), digits(10, true), not(word))) {
                    let below = UBig::try_from(integer(below, 10)).ok().filter(|n| !n.is_zero());
                    let zero = || self.error("illegal_number", "this fraction divides by zero");
                    let below = below.ok_or_else(zero)?;
                    return Ok(RBig::from_parts(integer(whole, 10), below).into());
                }
            }
            Some(b'.') if self.take((char('.'), digit1)).is_some() => {
                let special = alt((value(f64::INFINITY, tag("Inf")), value(f64::NAN, tag("NaN"))));
                if extended && let Some(special) = self.take(special) {
                    return Ok(Number::Float(special));
                }
                self.take(exponent);
                return self.float();
            }
            Some(b'e' | b'E') if extended && self.take(exponent).is_some() => return self.float(),
            _ => {}
        }
        Ok(whole_number(whole, 10))
    }

    fn float(&self) -> Result<Number, Box<SyntaxError>> {
        let text = &self.text[self.start..self.offset];
        let parsed = text.parse().or_else(|_| text.replace('_', "").parse::<f64>());
        let finite = parsed.ok().filter(|value| value.is_finite()).map(Number::Float);
        finite.ok_or_else(|| self.error("illegal_number", "this float is too large").into())
    }

    /// After a `0` and before its quote. Where no character follows, the token is the `0` alone.
    fn character_code(&mut self) -> Result<Number, Box<SyntaxError>> {
        let mut characters = self.rest()[1..].chars();
        let (first, rest) = (characters.next(), characters.as_str());
        let (rest, found) = match first {
            Some('\'') if rest.starts_with('\'') => (&rest[1..], '\''),
            Some('\\') => match escape(rest, self.iso) {
                Ok((rest, Some(found))) => (rest, found),
                Ok((_, None)) => return Ok(Number::Int(0)),
                Err(rest) => {
                    self.move_to(rest);
                    return Err(
                        diagnosis::bad_escape(self.text, self.start + 2..self.offset).into()
                    );
                }
            },
            Some(c) if !self.iso || c != '\'' && !c.is_control() => (rest, c),
            _ => return Ok(Number::Int(0)),
        };
        self.move_to(rest);
        Ok(Number::Int(found as i64))
    }

    fn quoted(&mut self, quote: char) -> Result<Cow<'a, str>, Box<SyntaxError>> {
        self.offset += 1;
        let iso = self.iso;
        let plain = || take_while(move |c: char| c != quote && c != '\\' && !c.is_control());
        let mut text = Cow::Borrowed(self.take(plain()).unwrap_or_default());
        let mut problem = None;
        loop {
            let at = self.offset;
            let mut characters = self.rest().chars();
            let (next, rest) = (characters.next(), characters.as_str());
            self.move_to(rest);
            match next {
                Some(c) if c == quote && rest.starts_with(quote) => {
                    self.offset += 1;
                    text.to_mut().push(quote);
                }
                Some(c) if c == quote => return problem.map_or(Ok(text), |e| Err(Box::new(e))),
                Some('\\') => match escape(rest, iso) {
                    Ok((rest, found)) => {
                        self.move_to(rest);
                        text.to_mut().extend(found);
                    }
                    Err(rest) => {
                        self.move_to(rest);
                        problem.get_or_insert(diagnosis::bad_escape(self.text, at..self.offset));
                    }
                },
                Some('\r') if !iso && rest.starts_with('\n') => {}
                Some(c) if !iso => text.to_mut().push(c),
                Some(c) if c != '\n' && c != '\r' => {
                    let message = "a control character in quotes must be written as an escape";
                    let error = SyntaxError::new(at..self.offset, "illegal_character", message);
                    problem.get_or_insert(error);
                }
                _ => return Err(diagnosis::unclosed_quote(self.start, quote).into()),
            }
            text.to_mut().push_str(self.take(plain()).unwrap_or_default());
        }
    }

    /// If the last token opens a quote that runs past its line, where that line ends.
    pub fn broken_quote(&self) -> Option<usize> {
        let token = &self.text[self.start..self.offset];
        let line = token
            .starts_with(['\'', '"', '`'])
            .then(|| super::characters::span(token, |c| c != '\n' && c != '\r'));
        let line = line.filter(|&line| line < token.len())?;
        (!token[..line].ends_with('\\') && !token[..line].ends_with("\\c"))
            .then_some(self.start + line)
    }
}

/// Whether the line that ends at `line_end`, read from `from`, looks like the last of a clause.
pub(super) fn line_ends_clause(text: &str, from: usize, line_end: usize) -> bool {
    let line = &text[from..line_end];
    let before_comment = line.rfind('%').map_or(line, |at| &line[..at]);
    line.trim_end().ends_with('.') || before_comment.trim_end().ends_with('.')
}

/// Where the first clause ends, just after its full stop; `None` if more input is needed.
/// A quote left open on a line that ends like a clause ends it too, as an error to report.
pub fn sentence_end(text: &str) -> Option<usize> {
    clause_end(text, false, true)
}

/// [`sentence_end`] under either syntax, and with or without its guess at an open quote.
pub fn clause_end(text: &str, iso: bool, guesses: bool) -> Option<usize> {
    let mut lexer = Lexer::new(text, 0, iso);
    loop {
        let token = lexer.next();
        match (token, lexer.broken_quote().filter(|_| guesses || iso)) {
            (Ok(Token::FullStop), _) => return Some(lexer.offset),
            (Ok(Token::EndOfText), _) => return None,
            (_, Some(end)) if line_ends_clause(text, lexer.start, end) => return Some(end),
            _ => {}
        }
    }
}

/// Whether the text holds only layout and whole comments.
pub fn is_blank(text: &str) -> bool {
    layout(text).is_ok_and(|(rest, _)| rest.is_empty())
}

/// The number that `text` spells: layout, an optional sign, one number token, and no more.
pub fn parse_number(text: &str, iso: bool) -> Option<Number> {
    if let (Some(b'0'..=b'9'), Ok(value)) = (text.bytes().next(), text.parse()) {
        return Some(Number::Int(value));
    }
    let mut lexer = Lexer::new(text, 0, iso);
    let mut token = lexer.next().ok().filter(|_| iso || text[..lexer.start].trim().is_empty())?;
    let negative = token == Token::Name("-");
    if negative || token == Token::Name("+") && !iso {
        let sign_end = lexer.offset;
        token = lexer.next().ok().filter(|_| iso || lexer.start == sign_end)?;
    }
    match token {
        Token::Number(number) if lexer.offset == text.len() => {
            Some(if negative { number.negated() } else { number })
        }
        _ => None,
    }
}
