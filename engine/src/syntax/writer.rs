//! Writes a term as text, with the fewest brackets and spaces that let it be read back.
//!
//! What is left to write is a stack of [`Task`]s. A cyclic term is written as
//! `@(Template, Substitutions)`, unless names or a depth limit already make it finite.

use super::characters::{is_alphanumeric, is_symbol, starts_variable};
use super::{Fixity, Operator, Syntax, literals};
use crate::limits::checkpoint;
use crate::term::Map;
use crate::term::{Atom, Atoms, Cell, Fault, Heap, Number, Result, Tag, Terms, View};
use crate::term::{dict, known, walk};

pub type VariableNames = Map<Cell, String>;

#[derive(Clone)]
pub struct WriteOptions {
    pub quoted: bool,
    pub ignore_ops: bool,
    /// Write lists as `'.'(Head,Tail)`.
    pub dotted_lists: bool,
    /// Whether to write `{}(Term)` as `{Term}`, if that is not to follow `ignore_ops`.
    pub braces: Option<bool>,
    /// Also quote an atom that has a character beyond ASCII.
    pub quote_non_ascii: bool,
    /// Write `'$VAR'(N)` as a variable name.
    pub number_vars: bool,
    /// Put a space after each comma.
    pub spacing: bool,
    /// Shorten deeper terms and longer lists with `...`; 0 for no limit.
    pub max_depth: usize,
    /// Bracket the term if its priority is higher.
    pub priority: u16,
    /// Text to write in place of resolved cells: variables, or compound terms below the top.
    pub names: VariableNames,
    /// Write each other variable as `_`.
    pub anonymous: bool,
    /// More output than this is a resource error.
    pub max_bytes: usize,
}

impl Default for WriteOptions {
    fn default() -> WriteOptions {
        WriteOptions {
            quoted: false,
            ignore_ops: false,
            dotted_lists: false,
            braces: None,
            quote_non_ascii: false,
            number_vars: false,
            spacing: false,
            max_depth: 0,
            priority: 1200,
            names: VariableNames::default(),
            anonymous: false,
            max_bytes: usize::MAX,
        }
    }
}

impl WriteOptions {
    /// As `write/1` does.
    pub fn plain() -> WriteOptions {
        WriteOptions { number_vars: true, ..WriteOptions::default() }
    }

    /// As `writeq/1` does.
    pub fn quoted() -> WriteOptions {
        WriteOptions { quoted: true, ..WriteOptions::plain() }
    }
}

/// Appends the text of `term` to `out`.
pub fn write(
    out: &mut String,
    cells: &Heap,
    atoms: &Atoms,
    syntax: &Syntax,
    term: Cell,
    options: &WriteOptions,
) -> Result<()> {
    let term = cells.resolve(term);
    let mut cycles = Vec::new();
    let is_shared = term.is_compound() && options.max_depth == 0 && walk::is_shared(cells, term);
    if is_shared {
        cycles = walk::cycle_points(cells, term);
        cycles.retain(|point| !options.names.contains_key(point));
    }
    let mut writer = Writer {
        start: out.len(),
        out,
        cells,
        atoms,
        syntax,
        options,
        cycles: cycles.iter().zip(1..).map(|(&point, n)| (point, format!("S_{n}"))).collect(),
        tasks: Vec::new(),
        after_prefix: None,
    };
    if cycles.is_empty() {
        // Text that is too long to finish is refused at once, not after memory has been filled.
        if is_shared && options.names.keys().all(|named| named.is_var()) {
            writer.check_room(walk::tree_size(cells, term))?;
        }
        let slot =
            Surroundings { priority: options.priority, operand: options.priority < 999, depth: 1 };
        writer.unnamed(term, slot)?;
        return writer.finish();
    }
    writer.token("@(");
    writer.term(term, Surroundings::argument(1))?;
    writer.finish()?;
    for (index, &point) in cycles.iter().enumerate() {
        writer.comma();
        writer.token(if index == 0 { "[" } else { "" });
        writer.term(point, Surroundings::argument(1))?;
        writer.token("=");
        writer.unnamed(point, Surroundings::operand(699, 1))?;
        writer.finish()?;
    }
    writer.token("])");
    Ok(())
}

/// Where a term is written.
#[derive(Clone, Copy)]
struct Surroundings {
    priority: u16,
    /// Beside an operator, where an atom that is itself an operator needs brackets.
    operand: bool,
    depth: u32,
}

impl Surroundings {
    fn argument(depth: u32) -> Surroundings {
        Surroundings { priority: 999, operand: false, depth }
    }

    fn operand(priority: u16, depth: u32) -> Surroundings {
        Surroundings { priority, operand: true, depth }
    }

    fn bracketed(depth: u32) -> Surroundings {
        Surroundings { priority: 1200, operand: false, depth }
    }
}

enum Piece {
    Term(Cell, Surroundings),
    /// The arguments of a compound from this index on, and its closing bracket.
    Arguments(Cell, u32, u32),
    /// What follows an element of a list: the tail, at this depth.
    Elements(Cell, u32),
    /// The pairs of a dict from this index on, and its closing brace.
    Pairs(Cell, u32, u32),
    Infix(Atom),
    Postfix(Atom),
    Close(char),
}

struct Writer<'a> {
    out: &'a mut String,
    /// The length of `out` before this term.
    start: usize,
    cells: &'a Heap,
    atoms: &'a Atoms,
    syntax: &'a Syntax,
    options: &'a WriteOptions,
    cycles: Map<Cell, String>,
    tasks: Vec<Piece>,
    /// The prefix operator that was the last token, if one was.
    after_prefix: Option<Atom>,
}

impl Writer<'_> {
    fn finish(&mut self) -> Result<()> {
        let mut done = 0_usize;
        while let Some(task) = self.tasks.pop() {
            done += 1;
            if done.is_multiple_of(1024) {
                checkpoint::check()?;
            }
            match task {
                Piece::Term(term, slot) => self.term(term, slot)?,
                Piece::Arguments(term, index, depth) => self.arguments(term, index, depth),
                Piece::Elements(tail, depth) => self.elements(tail, depth),
                Piece::Pairs(term, index, depth) => self.pairs(term, index, depth)?,
                Piece::Infix(name) => self.infix(name),
                Piece::Postfix(name) => drop(self.atom(name)),
                Piece::Close(bracket) => self.out.push(bracket),
            }
            self.check_room(self.tasks.len() * size_of::<Piece>())?;
        }
        Ok(())
    }

    fn check_room(&self, more: usize) -> Result<()> {
        let fits = (self.out.len() - self.start).saturating_add(more) <= self.options.max_bytes;
        if fits { Ok(()) } else { Err(Fault::out_of_memory()) }
    }

    /// Writes a space if a token that starts with `first` would join the last one.
    fn separate(&mut self, first: char) -> bool {
        let after_prefix = self.after_prefix.take();
        let Some(last) = self.out[self.start..].chars().next_back() else { return false };
        let joins = match first {
            '(' => after_prefix.is_some(),
            '{' => after_prefix.is_some() && is_alphanumeric(last),
            '[' => after_prefix.is_some() && is_alphanumeric(last) && self.syntax.iso,
            '0'..='9' if after_prefix == Some(known::MINUS) => true,
            '\'' => last == '\'' || last.is_ascii_digit(),
            '"' => last == '"',
            _ if is_alphanumeric(first) => is_alphanumeric(last),
            _ => is_symbol(first) && is_symbol(last),
        };
        if joins {
            self.out.push(' ');
        }
        joins
    }

    /// True if a space had to come first.
    fn token(&mut self, text: &str) -> bool {
        let spaced = text.chars().next().is_some_and(|first| self.separate(first));
        self.out.push_str(text);
        spaced
    }

    fn quoted(&mut self, text: &str, quote: char) -> bool {
        let spaced = self.separate(quote);
        literals::write_quoted(self.out, text, quote, self.syntax.iso);
        spaced
    }

    fn atom(&mut self, atom: Atom) -> bool {
        let text = self.atoms.text(atom);
        let is_foreign = self.options.quote_non_ascii && !text.is_ascii();
        if self.options.quoted && (is_foreign || literals::needs_quotes(text)) {
            return self.quoted(text, '\'');
        }
        self.token(text)
    }

    fn comma(&mut self) {
        self.out.push_str(if self.options.spacing { ", " } else { "," });
    }

    fn open(&mut self, opening: &str, closing: char) {
        self.token(opening);
        self.tasks.push(Piece::Close(closing));
    }

    fn is_named(&self, term: Cell) -> bool {
        self.options.names.contains_key(&term) || self.cycles.contains_key(&term)
    }

    fn too_deep(&self, depth: u32) -> bool {
        self.options.max_depth != 0 && depth as usize > self.options.max_depth
    }

    fn term(&mut self, term: Cell, slot: Surroundings) -> Result<()> {
        let term = self.cells.resolve(term);
        if self.too_deep(slot.depth) {
            self.token("...");
        } else if term.is_compound() && self.is_named(term) {
            let name = self.options.names.get(&term).or(self.cycles.get(&term)).cloned();
            self.token(&name.unwrap_or_default());
        } else {
            self.unnamed(term, slot)?;
        }
        Ok(())
    }

    fn unnamed(&mut self, term: Cell, slot: Surroundings) -> Result<()> {
        match self.cells.view(term) {
            View::Variable(cell) => drop(match self.options.names.get(&cell) {
                Some(name) => self.token(name),
                None if self.options.anonymous => self.token("_"),
                None => self.token(&format!("_{}", cell.address())),
            }),
            View::Atom(atom) => {
                if slot.operand && self.syntax.operators.contains(atom) {
                    self.open("(", ')');
                }
                self.atom(atom);
            }
            View::Number(number) => {
                // A word of a big number takes under twenty digits.
                self.check_room(self.cells.as_box(term).map_or(0, |words| words.len() * 20))?;
                self.separate(if number.is_negative() { '-' } else { '0' });
                literals::write_number(self.out, &number);
            }
            View::String(text) if self.options.quoted => drop(self.quoted(text, '"')),
            View::String(text) => drop(self.token(text)),
            View::Compound(name, arguments) => self.compound(term, name, arguments, slot),
        }
        checkpoint::confirm()
    }

    fn numbered_variable(&self, name: Atom, arguments: &[Cell]) -> Option<String> {
        if name != known::NUMBERED_VARIABLE || arguments.len() != 1 || !self.options.number_vars {
            return None;
        }
        let argument = self.cells.resolve(arguments[0]);
        if let Some(text) = argument.as_atom().map(|name| self.atoms.text(name)) {
            let is_name = text.starts_with(starts_variable) && text.chars().all(is_alphanumeric);
            return (is_name && !self.syntax.iso).then(|| text.to_owned());
        }
        u64::try_from(argument.as_int()?).ok().map(literals::variable_name)
    }

    /// The operator that a compound term is written with.
    fn operator(&self, name: Atom, arity: usize) -> Option<Operator> {
        let get = |fixity| self.syntax.operators.get(name, fixity);
        match arity {
            _ if self.options.ignore_ops => None,
            1 => get(Fixity::Postfix).or_else(|| get(Fixity::Prefix)),
            2 => get(Fixity::Infix),
            _ => None,
        }
    }

    fn operator_of(&self, term: Cell) -> Option<Operator> {
        let (term, functor) = (self.cells.resolve(term), self.cells.functor(term)?);
        // Lists and numbered variables keep their own notation, even if their name is an operator.
        let has_notation = term.is(Tag::List)
            || self.numbered_variable(functor.name(), self.cells.arguments(term)).is_some();
        self.operator(functor.name(), functor.arity()).filter(|_| !has_notation)
    }

    fn compound(&mut self, term: Cell, name: Atom, arguments: &[Cell], slot: Surroundings) {
        let depth = slot.depth.saturating_add(1);
        if term.is(Tag::List) && !self.options.dotted_lists {
            self.open("[", ']');
            self.element(arguments, depth);
        } else if let Some(variable) = self.numbered_variable(name, arguments) {
            self.token(&variable);
        } else if name == known::DICT && self.is_dict(term) {
            let tag = Piece::Term(arguments[0], Surroundings::argument(slot.depth));
            self.tasks.extend([Piece::Pairs(term, 0, depth), tag]);
        } else if let (known::NO_ARGUMENTS, &[inner], false) = (name, arguments, self.syntax.iso)
            && let Some(name) = self.cells.resolve(inner).as_atom()
        {
            self.atom(name);
            self.out.push_str("()");
        } else if name == known::CURLY
            && arguments.len() == 1
            && self.options.braces.unwrap_or(!self.options.ignore_ops)
        {
            self.open("{", '}');
            self.tasks.push(Piece::Term(arguments[0], Surroundings::bracketed(depth)));
        } else if let Some(operator) = self.operator(name, arguments.len()) {
            if operator.priority > slot.priority {
                self.open("(", ')');
            }
            self.operation(name, operator, arguments, depth);
        } else {
            self.atom(name);
            self.out.push('(');
            self.after_prefix = None;
            self.arguments(term, 0, depth);
        }
    }

    /// Whether the term would be read back from the notation of a dict.
    fn is_dict(&self, term: Cell) -> bool {
        let Some((tag, pairs)) = dict::parts(self.cells, term) else { return false };
        let has_tag = match self.cells.view(tag) {
            View::Atom(name) => self.syntax.operators.get(name, Fixity::Prefix).is_none(),
            View::Compound(name, arguments) => self.numbered_variable(name, arguments).is_some(),
            _ => tag.is_var(),
        };
        let ranks = pairs.iter().map(|pair| dict::rank(self.atoms, self.cells.resolve(pair[1])));
        has_tag
            && !self.syntax.iso
            && [(None, None)].into_iter().chain(ranks).is_sorted_by(|a, b| a < b)
    }

    fn pairs(&mut self, term: Cell, index: u32, depth: u32) -> Result<()> {
        self.out.extend((index == 0).then_some('{'));
        let Some(&[value, key, ..]) = self.cells.arguments(term).get(2 * index as usize + 1..)
        else {
            self.out.push('}');
            return Ok(());
        };
        if index > 0 {
            self.comma();
        }
        if self.too_deep(index + 1) {
            self.out.push_str("...}");
            return Ok(());
        }
        self.unnamed(key, Surroundings::argument(depth))?;
        self.token(":");
        let rest = Piece::Pairs(term, index + 1, depth);
        self.tasks.extend([rest, Piece::Term(value, Surroundings::argument(depth))]);
        Ok(())
    }

    fn operation(&mut self, name: Atom, operator: Operator, arguments: &[Cell], depth: u32) {
        let first = arguments[0];
        let right = Surroundings::operand(operator.right(), depth);
        match operator.specifier.fixity() {
            Fixity::Prefix => {
                self.atom(name);
                self.after_prefix = Some(name);
                // The standard reads `- 1` as a number.
                if name == known::MINUS && self.syntax.iso && self.starts_with_digit(first) {
                    self.open("(", ')');
                    self.tasks.push(Piece::Term(first, Surroundings::bracketed(depth)));
                } else {
                    self.tasks.push(Piece::Term(first, right));
                }
                return;
            }
            Fixity::Infix => {
                self.tasks.extend([Piece::Term(arguments[1], right), Piece::Infix(name)])
            }
            Fixity::Postfix => self.tasks.push(Piece::Postfix(name)),
        }
        // A left operand that is open to the right at this priority would take in the operator.
        let is_open = self.operator_of(first).is_some_and(|inner| {
            inner.specifier.fixity() != Fixity::Postfix && inner.right() >= operator.priority
        });
        let priority = if is_open { 0 } else { operator.left() };
        self.tasks.push(Piece::Term(first, Surroundings::operand(priority, depth)));
    }

    fn starts_with_digit(&self, mut term: Cell) -> bool {
        let mut priority = 1200;
        // A path longer than the heap is a cycle.
        for _ in 0..self.cells.len() {
            let is_leftmost = |operator: &Operator| {
                operator.specifier.fixity() != Fixity::Prefix && operator.priority <= priority
            };
            let Some(operator) = self.operator_of(term).filter(is_leftmost) else { break };
            (term, priority) = (self.cells.arguments(term)[0], operator.left());
        }
        self.cells.as_number(term).as_ref().is_some_and(|number| !Number::is_negative(number))
    }

    fn infix(&mut self, name: Atom) {
        match name {
            known::COMMA => self.comma(),
            known::BAR => self.out.push('|'),
            _ if self.syntax.iso && self.atoms.text(name).starts_with(is_alphanumeric) => {
                self.out.push(' ');
                self.atom(name);
                self.out.push(' ');
            }
            _ if self.atom(name) && !self.syntax.iso => self.out.push(' '),
            _ => {}
        }
    }

    fn arguments(&mut self, term: Cell, index: u32, depth: u32) {
        let arguments = self.cells.arguments(term);
        if index > 0 {
            self.comma();
        }
        let is_last = index as usize + 1 == arguments.len();
        let rest =
            if is_last { Piece::Close(')') } else { Piece::Arguments(term, index + 1, depth) };
        self.tasks
            .extend([rest, Piece::Term(arguments[index as usize], Surroundings::argument(depth))]);
    }

    fn element(&mut self, pair: &[Cell], depth: u32) {
        let rest = Piece::Elements(pair[1], depth.saturating_add(1));
        self.tasks.extend([rest, Piece::Term(pair[0], Surroundings::argument(depth))]);
    }

    fn elements(&mut self, tail: Cell, depth: u32) {
        let tail = self.cells.resolve(tail);
        if tail.is(Tag::List) && !self.too_deep(depth) && !self.is_named(tail) {
            self.comma();
            self.element(self.cells.arguments(tail), depth);
        } else if tail != Cell::NIL {
            self.out.push('|');
            self.tasks.push(Piece::Term(tail, Surroundings::argument(depth)));
        }
    }
}
