//! Reads a text one clause at a time: gathers the clause's tokens, has them parsed, and after
//! an error finds where the next good clause begins.

use std::ops::Range;

use super::parser::{Item, ItemKind, Parser, Stacks};
use super::tokens::{Lexer, Token, line_ends_clause, sentence_end};
use super::{Syntax, SyntaxError, diagnosis};
use crate::term::Map;
use crate::term::{Atoms, Cell, Heap};

/// A clause, a directive or a query.
pub struct Sentence {
    pub term: Cell,
    /// The byte offset of its first token.
    pub start: usize,
    /// In order of first appearance, without `_`.
    pub variables: Vec<NamedVariable>,
    /// Whether it has `Dict.key` or `name()`, which must be expanded before it runs.
    pub has_functions: bool,
}

pub struct NamedVariable {
    pub name: String,
    pub cell: Cell,
    pub occurrences: usize,
    /// The byte offset of its first appearance.
    pub offset: usize,
}

pub struct Reader<'a> {
    text: &'a str,
    offset: usize,
    full_stop_optional: bool,
    items: Vec<Item>,
    stacks: Stacks,
}

/// The named variables of one sentence. A few are searched in turn, and more by a table.
#[derive(Default)]
struct Variables<'a> {
    list: Vec<NamedVariable>,
    later: Option<Map<&'a str, usize>>,
}

impl<'a> Variables<'a> {
    const SEARCHED: usize = 16;

    fn cell(&mut self, heap: &mut Heap, name: &'a str, offset: usize) -> Cell {
        if name == "_" {
            return heap.variable();
        }
        let count = self.list.len();
        let index = match self.list.iter().take(Self::SEARCHED).position(|v| v.name == name) {
            Some(index) => index,
            None if count < Self::SEARCHED => count,
            None => *self.later.get_or_insert_default().entry(name).or_insert(count),
        };
        if index == count {
            let cell = heap.variable();
            self.list.push(NamedVariable { name: name.into(), cell, occurrences: 0, offset });
        }
        self.list[index].occurrences += 1;
        self.list[index].cell
    }
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Reader<'a> {
        Reader::at(text, 0)
    }

    pub fn at(text: &'a str, offset: usize) -> Reader<'a> {
        let (items, stacks) = Default::default();
        Reader { text, offset, full_stop_optional: false, items, stacks }
    }

    /// Lets the end of the text stand for the last full stop.
    pub fn full_stop_optional(self) -> Reader<'a> {
        Reader { full_stop_optional: true, ..self }
    }

    /// Where the next read starts.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// The next sentence, or `None` at the end of the text. After an error, the reader stands
    /// past the bad clause.
    pub fn read(
        &mut self,
        heap: &mut Heap,
        atoms: &mut Atoms,
        syntax: &Syntax,
    ) -> Result<Option<Sentence>, SyntaxError> {
        if syntax.char_conversion && !syntax.conversions.is_empty() {
            return self.read_converted(heap, atoms, syntax);
        }
        self.read_plain(heap, atoms, syntax)
    }

    fn read_plain(
        &mut self,
        heap: &mut Heap,
        atoms: &mut Atoms,
        syntax: &Syntax,
    ) -> Result<Option<Sentence>, SyntaxError> {
        let mut lexer = Lexer::new(self.text, self.offset, syntax.iso);
        let mut variables = Variables::default();
        let mut bad_token = None;
        // The first quote that runs past its line: from the quote to the end of that line.
        let mut long_quote: Option<Range<usize>> = None;
        self.items.clear();
        loop {
            let token = lexer.next();
            if matches!(token, Ok(Token::Quoted(..)) | Err(_)) && long_quote.is_none() {
                long_quote = lexer.broken_quote().map(|end| lexer.start..end);
            }
            let kind = match token {
                Ok(Token::Name(name)) => ItemKind::Name(atoms.intern(name)),
                Ok(Token::Quoted('\'', name)) if syntax.has_private_names => {
                    ItemKind::Name(atoms.own(&name))
                }
                Ok(Token::Quoted('\'', name)) => ItemKind::Name(atoms.intern(&name)),
                Ok(Token::Quoted('"', text)) => {
                    ItemKind::Text(syntax.double_quotes.build(heap, atoms, &text, Cell::NIL))
                }
                Ok(Token::Quoted(..)) if syntax.iso => ItemKind::BackQuoted,
                Ok(Token::Quoted(_, text)) => {
                    ItemKind::Text(syntax.back_quotes.build(heap, atoms, &text, Cell::NIL))
                }
                Ok(Token::Variable(name)) => {
                    ItemKind::Variable(variables.cell(heap, name, lexer.start))
                }
                Ok(Token::Number(number)) => ItemKind::Number(heap.number(&number)),
                Ok(Token::Punctuation(mark)) => ItemKind::Punctuation(mark),
                Ok(Token::FullStop) => ItemKind::End,
                Ok(Token::EndOfText) if self.full_stop_optional => ItemKind::End,
                Ok(Token::EndOfText) => ItemKind::EndOfText,
                Err(error) => {
                    bad_token.get_or_insert(*error);
                    continue;
                }
            };
            self.items.push(Item { kind, start: lexer.start, end: lexer.offset });
            if matches!(kind, ItemKind::End | ItemKind::EndOfText) {
                break;
            }
        }
        self.offset = lexer.offset;
        let start = self.items[0].start;
        let error = match bad_token {
            Some(error) => error,
            None if start == self.text.len() => return Ok(None),
            None => {
                let stacks = &mut self.stacks;
                match Parser::new(self.text, &self.items, stacks, (heap, atoms), syntax).sentence()
                {
                    Ok(term) => {
                        let (variables, has_functions) = (variables.list, stacks.has_functions);
                        return Ok(Some(Sentence { term, start, variables, has_functions }));
                    }
                    Err(error) => error,
                }
            }
        };
        Err(self.recover(error, long_quote, syntax.iso))
    }

    /// Takes back any good clauses that the bad one ran into, and gives the error to report.
    #[cold]
    fn recover(
        &mut self,
        error: SyntaxError,
        long_quote: Option<Range<usize>>,
        iso: bool,
    ) -> SyntaxError {
        let text = self.text;
        if let Some(quote) = long_quote {
            let ends_clause = line_ends_clause(text, quote.start, quote.end);
            // A well-formed long quote is not to blame for an error elsewhere in its clause.
            let next = self.items.iter().find(|item| item.start > quote.start);
            let closed_well = next
                .is_some_and(|item| matches!(item.kind, ItemKind::Punctuation(_)))
                && self.items.iter().any(|item| item.start == quote.start);
            if ends_clause || !closed_well {
                let rest = &text[quote.end..];
                let more = if ends_clause { 0 } else { sentence_end(rest).unwrap_or(rest.len()) };
                self.offset = quote.end + more;
                let mark = char::from(text.as_bytes()[quote.start]);
                return diagnosis::unclosed_quote(quote.start, mark);
            }
        }
        // After a forgotten full stop, the first unindented line is the next clause.
        let starts_line = |item: &&Item| text[..item.start].ends_with(['\n', '\r']);
        if let Some(next) = self.items.iter().skip(1).find(starts_line)
            && !iso
            && error.kind == diagnosis::MISSING_FULL_STOP
            && super::is_blank(&text[error.span.end.min(next.start)..next.start])
            && next.start >= error.span.end
        {
            self.offset = next.start;
        }
        error
    }

    /// Reads with `char_conversion/2` applied to all that is not in quotes.
    #[cold]
    fn read_converted(
        &mut self,
        heap: &mut Heap,
        atoms: &mut Atoms,
        syntax: &Syntax,
    ) -> Result<Option<Sentence>, SyntaxError> {
        let (base, rest) = (self.offset, &self.text[self.offset..]);
        let source = &rest[..sentence_end(rest).unwrap_or(rest.len())];
        let mut lexer = Lexer::new(source, 0, syntax.iso);
        let mut converted = String::new();
        while lexer.offset < source.len() {
            let from = lexer.offset;
            let quoted = matches!(lexer.next(), Ok(Token::Quoted(..)));
            let kept = if quoted { lexer.start } else { lexer.offset };
            let convert = |c| syntax.conversions.get(&c).copied().unwrap_or(c);
            converted.extend(source[from..kept].chars().map(convert));
            converted.push_str(&source[kept..lexer.offset]);
        }
        // Conversion keeps the number of characters, but not of bytes.
        let original = |offset: usize| {
            let count = converted[..offset].chars().count();
            base + source.char_indices().nth(count).map_or(source.len(), |(at, _)| at)
        };
        let mut inner = Reader::new(&converted);
        inner.full_stop_optional = self.full_stop_optional;
        let mut result = inner.read_plain(heap, atoms, syntax);
        self.offset = original(inner.offset);
        match &mut result {
            Ok(Some(sentence)) => {
                sentence.start = original(sentence.start);
                sentence.variables.iter_mut().for_each(|v| v.offset = original(v.offset));
            }
            Err(error) => error.span = original(error.span.start)..original(error.span.end),
            Ok(None) => {}
        }
        result
    }
}
