//! Prolog text: reading it into terms, writing terms back, and translating grammar rules.
//!
//! Whatever the writer gives with `quoted` on, the reader turns back into the same term under
//! the same [`Syntax`]. Neither recurses on the native stack.

pub mod characters;
mod diagnosis;
pub mod grammar;
pub mod literals;
pub mod operators;
mod parser;
mod reader;
#[cfg(test)]
mod tests;
mod tokens;
mod writer;

use std::ops::Range;

use crate::term::{Atoms, Cell, Fault, Heap, fault::Part};
pub use operators::{Fixity, Operator, Operators, Specifier};
pub use reader::{Reader, Sentence};
pub use tokens::{clause_end, is_blank, parse_number, sentence_end};
pub use writer::{WriteOptions, write};

/// The settings that reading and writing depend on.
#[derive(Clone)]
pub struct Syntax {
    pub operators: Operators,
    /// Accept only what the standard does, and write only what it can read.
    pub iso: bool,
    pub double_quotes: TextType,
    pub back_quotes: TextType,
    /// The `char_conversion` flag: whether `conversions` apply.
    pub char_conversion: bool,
    pub conversions: crate::term::Map<char, char>,
    /// Quoted names are read as the engine's own. This is for the bundled libraries.
    pub has_private_names: bool,
}

impl Syntax {
    pub fn new(atoms: &mut Atoms, iso: bool) -> Syntax {
        Syntax {
            operators: Operators::new(atoms, iso),
            iso,
            double_quotes: if iso { TextType::Codes } else { TextType::String },
            back_quotes: TextType::Codes,
            char_conversion: false,
            conversions: Default::default(),
            has_private_names: false,
        }
    }
}

/// The four ways to hold text in a term.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum TextType {
    Atom,
    String,
    Codes,
    Chars,
}

impl TextType {
    pub fn named(name: &str) -> Option<TextType> {
        let all = [TextType::Atom, TextType::String, TextType::Codes, TextType::Chars];
        all.into_iter().find(|kind| kind.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            TextType::Atom => "atom",
            TextType::String => "string",
            TextType::Codes => "codes",
            TextType::Chars => "chars",
        }
    }

    /// `tail` ends a list.
    pub fn build(self, heap: &mut Heap, atoms: &mut Atoms, text: &str, tail: Cell) -> Cell {
        match self {
            TextType::Atom => atoms.cell(text),
            TextType::String => heap.string(text),
            TextType::Codes => heap.list_with_tail(text.chars().map(|c| Cell::int(c as i64)), tail),
            TextType::Chars => heap
                .list_with_tail(text.chars().map(|c| atoms.cell(c.encode_utf8(&mut [0; 4]))), tail),
        }
    }
}

/// Text that is not a term.
#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    /// Byte offsets in the text that was read.
    pub span: Range<usize>,
    /// The atom in `syntax_error(Kind)`.
    pub kind: &'static str,
    /// The cause in plain words.
    pub message: String,
    /// A likely fix.
    pub help: Option<String>,
}

impl SyntaxError {
    #[cold]
    fn new(span: Range<usize>, kind: &'static str, message: impl Into<String>) -> SyntaxError {
        SyntaxError { span, kind, message: message.into(), help: None }
    }

    fn help(self, help: impl Into<String>) -> SyntaxError {
        SyntaxError { help: Some(help.into()), ..self }
    }
}

impl From<SyntaxError> for Fault {
    fn from(error: SyntaxError) -> Fault {
        let fault = Fault::error("syntax_error", vec![Part::Atom(error.kind)]);
        match error.help {
            Some(help) => fault.because(format!("{}; {help}", error.message)),
            None => fault.because(error.message),
        }
    }
}
