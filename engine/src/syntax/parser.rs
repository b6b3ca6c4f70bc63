//! Turns the tokens of one sentence into a term, by operator precedence.
//!
//! What waits for an operand is a [`Frame`] on an explicit stack, so nesting is limited only by
//! memory. The last item is always an end, and the parser never moves past it.

use super::{Fixity, Syntax, SyntaxError};
use crate::term::{Atom, Atoms, Cell, Heap, Terms, dict, known};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ItemKind {
    Name(Atom),
    Variable(Cell),
    Number(Cell),
    Text(Cell),
    /// A token of the standard that is never a term.
    BackQuoted,
    Punctuation(u8),
    End,
    /// The text ran out before a full stop.
    EndOfText,
}

#[derive(Clone, Copy)]
pub(super) struct Item {
    pub kind: ItemKind,
    pub start: usize,
    pub end: usize,
}

/// Where a term stands, which decides whether a comma or a bar ends it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Free,
    Argument,
    Element,
}

#[derive(Clone, Copy)]
pub(super) enum Waiting {
    /// An operator with its priority. The left operand of an infix one is on the value stack.
    Prefix(Atom, u16),
    Infix(Atom, u16),
    Brackets,
    Braces,
    Arguments(Atom),
    Elements,
    Tail,
    /// The value stack has the tag, and then keys and values by turns.
    Dict,
}

#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub waiting: Waiting,
    /// The index of the operator or the opening bracket.
    pub item: usize,
    /// The height of the value stack under this frame's own values.
    base: usize,
    /// What to go back to when the frame is complete.
    limit: u16,
    place: Place,
}

/// Kept from one sentence to the next, to save allocations.
#[derive(Default)]
pub(super) struct Stacks {
    pub frames: Vec<Frame>,
    values: Vec<Cell>,
    /// Whether the sentence has `Dict.key` or `name()`.
    pub has_functions: bool,
}

pub(super) struct Parser<'a> {
    pub text: &'a str,
    pub items: &'a [Item],
    pub at: usize,
    pub stacks: &'a mut Stacks,
    pub syntax: &'a Syntax,
    heap: &'a mut Heap,
    atoms: &'a Atoms,
    /// The highest priority that the term being read may have.
    limit: u16,
    pub place: Place,
}

/// A term with its priority, or `None` when a new frame waits for an operand.
type Parsed = Option<(Cell, u16)>;

impl<'a> Parser<'a> {
    pub fn new(
        text: &'a str,
        items: &'a [Item],
        stacks: &'a mut Stacks,
        (heap, atoms): (&'a mut Heap, &'a Atoms),
        syntax: &'a Syntax,
    ) -> Parser<'a> {
        stacks.frames.clear();
        stacks.values.clear();
        stacks.has_functions = false;
        Parser { text, items, at: 0, stacks, syntax, heap, atoms, limit: 1200, place: Place::Free }
    }

    pub fn sentence(mut self) -> Result<Cell, SyntaxError> {
        loop {
            let mut operand = self.primary()?;
            while let Some((term, priority)) = operand {
                operand = match self.operator_after(term, priority) {
                    Some(extended) => extended,
                    None if !self.stacks.frames.is_empty() => self.reduce(term)?,
                    None if self.kind(0) == ItemKind::End => return Ok(term),
                    None => return Err(self.unexpected_after_term()),
                };
            }
        }
    }

    pub fn kind(&self, ahead: usize) -> ItemKind {
        self.items.get(self.at + ahead).map_or(ItemKind::End, |item| item.kind)
    }

    /// Whether no layout comes before the item `ahead` of this one.
    pub fn touches(&self, ahead: usize) -> bool {
        self.items[self.at + ahead - 1].end == self.items[self.at + ahead].start
    }

    fn opens_arguments(&self, ahead: usize) -> bool {
        self.kind(ahead) == ItemKind::Punctuation(b'(') && self.touches(ahead)
    }

    fn closes(&self, ahead: usize) -> bool {
        use ItemKind::{End, EndOfText, Punctuation};
        matches!(self.kind(ahead), End | EndOfText | Punctuation(b')' | b']' | b'}' | b',' | b'|'))
    }

    /// Takes the current item as the start of a frame, and reads on under new limits.
    fn open(&mut self, waiting: Waiting, limit: u16, place: Place) -> Parsed {
        let (item, base) = (self.at, self.stacks.values.len());
        let frame = Frame { waiting, item, base, limit: self.limit, place: self.place };
        self.stacks.frames.push(frame);
        (self.limit, self.place) = (limit, place);
        self.at += 1;
        None
    }

    fn argument_limit(&self) -> u16 {
        if self.syntax.iso { 999 } else { 1200 }
    }

    fn primary(&mut self) -> Result<Parsed, SyntaxError> {
        use ItemKind::Punctuation;
        Ok(match (self.kind(0), self.kind(1)) {
            (ItemKind::Variable(tag), Punctuation(b'{')) if self.opens_dict() => self.dict(tag)?,
            (ItemKind::Variable(cell) | ItemKind::Number(cell) | ItemKind::Text(cell), _) => {
                self.at += 1;
                Some((cell, 0))
            }
            (ItemKind::Name(name), _) => self.name(name)?,
            (Punctuation(open @ b'['), Punctuation(b']'))
            | (Punctuation(open @ b'{'), Punctuation(b'}')) => {
                self.at += 1;
                self.name(if open == b'[' { known::NIL } else { known::CURLY })?
            }
            (Punctuation(b'('), _) => self.open(Waiting::Brackets, 1200, Place::Free),
            (Punctuation(b'{'), _) => self.open(Waiting::Braces, 1200, Place::Free),
            (Punctuation(b'['), _) => {
                self.open(Waiting::Elements, self.argument_limit(), Place::Element)
            }
            (Punctuation(b'|'), Punctuation(b',' | b']' | b')'))
                if !self.syntax.iso
                    && self.at > 0
                    && matches!(self.items[self.at - 1].kind, Punctuation(b'[' | b'(' | b',')) =>
            {
                self.at += 1;
                Some((known::BAR.into(), 0))
            }
            _ => return Err(self.expected_term()),
        })
    }

    /// A term that starts with a name: a compound, a negative number, an operator or an atom.
    fn name(&mut self, name: Atom) -> Result<Parsed, SyntaxError> {
        let (iso, operators) = (self.syntax.iso, &self.syntax.operators);
        if self.opens_arguments(1) {
            self.at += 1;
            if !iso && self.kind(1) == ItemKind::Punctuation(b')') {
                (self.at, self.stacks.has_functions) = (self.at + 2, true);
                return Ok(Some((self.heap.compound(known::NO_ARGUMENTS, &[name.into()]), 0)));
            }
            return Ok(self.open(Waiting::Arguments(name), self.argument_limit(), Place::Argument));
        }
        let item = self.items[self.at];
        if name == known::MINUS
            && let ItemKind::Number(cell) = self.kind(1)
            && (iso || self.touches(1) && item.end == item.start + 1)
            && let Some(number) = self.heap.as_number(cell)
        {
            self.at += 2;
            return Ok(Some((self.heap.number(&number.negated()), 0)));
        }
        let prefix = operators.get(name, Fixity::Prefix).filter(|_| !self.follows_dot());
        if prefix.is_none() && self.kind(1) == ItemKind::Punctuation(b'{') && self.opens_dict() {
            return self.dict(name.into());
        }
        if let Some(operator) = prefix
            && self.operand_follows()
            && (iso || !self.is_quoted_operand())
        {
            if iso && operator.priority > self.limit {
                return Err(self.clash());
            }
            // Outside the standard, `X = \+ a` means what it seems to.
            let waiting = Waiting::Prefix(name, operator.priority.min(self.limit));
            return Ok(self.open(waiting, operator.right().min(self.limit), self.place));
        }
        if iso && operators.contains(name) && !self.stands_alone() {
            return Err(self.bare_operator());
        }
        self.at += 1;
        Ok(Some((name.into(), 0)))
    }

    /// Whether the brace after the current item makes that the tag of a dict.
    fn opens_dict(&self) -> bool {
        !self.syntax.iso && self.touches(1)
    }

    fn dict(&mut self, tag: Cell) -> Result<Parsed, SyntaxError> {
        self.at += 1;
        if self.kind(1) == ItemKind::Punctuation(b'}') {
            self.at += 2;
            return Ok(Some((self.heap.compound(known::DICT, &[tag]), 0)));
        }
        self.open(Waiting::Dict, 1200, Place::Argument);
        self.stacks.values.push(tag);
        self.key()
    }

    /// Takes a key of a dict and its colon.
    fn key(&mut self) -> Result<Parsed, SyntaxError> {
        let (key, length) = match (self.kind(0), self.kind(1)) {
            (ItemKind::Name(known::MINUS), ItemKind::Number(n)) => {
                (n.as_int().map(|n| Cell::int(-n)), 2)
            }
            (ItemKind::Name(name), _) => (Some(name.into()), 1),
            (ItemKind::Punctuation(b'['), ItemKind::Punctuation(b']')) => (Some(Cell::NIL), 2),
            (ItemKind::Punctuation(b'{'), ItemKind::Punctuation(b'}')) => {
                (Some(known::CURLY.into()), 2)
            }
            (ItemKind::Number(number), _) => (number.as_int().map(Cell::int), 1),
            _ => (None, 0),
        };
        let key = key.filter(|_| self.kind(length) == ItemKind::Name(known::COLON));
        let key = key.ok_or_else(|| self.expected_key())?;
        self.stacks.values.push(key);
        self.at += length + 1;
        Ok(None)
    }

    fn follows_dot(&self) -> bool {
        let waiting = self.stacks.frames.last().map(|frame| frame.waiting);
        matches!(waiting, Some(Waiting::Infix(known::DICT_CALL, 0)))
    }

    /// Whether the dot here applies a function to a term, which must be able to be a dict.
    fn is_dict_call(&self, left: Cell) -> bool {
        let name = self.heap.functor(left).map(|functor| functor.name());
        (left.is_var() || matches!(name, Some(known::DICT | known::DICT_CALL)))
            && (self.touches(0) && !self.follows_dot())
            && !(self.syntax.iso || self.syntax.operators.contains(known::DOT))
    }

    /// Whether the prefix operator here applies to what follows, rather than being an atom.
    fn operand_follows(&self) -> bool {
        let ItemKind::Name(next) = self.kind(1) else { return !self.closes(1) };
        let is = |fixity| self.syntax.operators.get(next, fixity).is_some();
        !is(Fixity::Infix) || is(Fixity::Prefix) || self.opens_arguments(2) || self.closes(2)
    }

    /// Whether the name here is in quotes and has an infix operator after it, as in `'-' - 1`.
    fn is_quoted_operand(&self) -> bool {
        let is_infix = |next| self.syntax.operators.get(next, Fixity::Infix).is_some();
        self.text[self.items[self.at].start..].starts_with('\'')
            && matches!(self.kind(1), ItemKind::Name(next) if is_infix(next) && !self.closes(2))
    }

    /// Whether the atom here is no operator's operand.
    fn stands_alone(&self) -> bool {
        let waiting = self.stacks.frames.last().map(|frame| frame.waiting);
        let is_infix = match self.kind(1) {
            ItemKind::Punctuation(b',') => self.place == Place::Free,
            ItemKind::Punctuation(b'|') => self.place != Place::Element,
            _ => !self.closes(1),
        };
        !is_infix && !matches!(waiting, Some(Waiting::Prefix(..) | Waiting::Infix(..)))
    }

    /// The name that the current item has as an infix or postfix operator.
    pub fn operator_name(&self) -> Option<Atom> {
        match self.kind(0) {
            // The quoted forms of the comma and the bar are plain atoms.
            ItemKind::Name(name) if name != known::COMMA && name != known::BAR => Some(name),
            ItemKind::Punctuation(b',') if self.place == Place::Free => Some(known::COMMA),
            ItemKind::Punctuation(b'|') if self.place != Place::Element => Some(known::BAR),
            _ => None,
        }
    }

    /// Makes `left` the operand of the operator that follows it, if one does and may.
    fn operator_after(&mut self, left: Cell, priority: u16) -> Option<Parsed> {
        let name = self.operator_name()?;
        if name == known::DOT && self.is_dict_call(left) {
            self.open(Waiting::Infix(known::DICT_CALL, 0), 0, self.place);
            self.stacks.values.push(left);
            self.stacks.has_functions = true;
            return Some(None);
        }
        let fitting = |fixity| {
            let operator = self.syntax.operators.get(name, fixity)?;
            (operator.priority <= self.limit && priority <= operator.left()).then_some(operator)
        };
        let postfix = fitting(Fixity::Postfix);
        if let Some(infix) = fitting(Fixity::Infix)
            && (postfix.is_none() || self.operand_follows())
        {
            self.open(Waiting::Infix(name, infix.priority), infix.right(), self.place);
            self.stacks.values.push(left);
            return Some(None);
        }
        let priority = postfix?.priority;
        self.at += 1;
        Some(Some((self.heap.compound(name, &[left]), priority)))
    }

    /// Gives a finished term to the innermost frame.
    fn reduce(&mut self, term: Cell) -> Result<Parsed, SyntaxError> {
        use ItemKind::Punctuation;
        let next = self.kind(0);
        let Stacks { frames, values, .. } = &mut *self.stacks;
        let Some(frame) = frames.last_mut() else { return Ok(Some((term, 0))) };
        let base = frame.base;
        let (built, priority) = match (frame.waiting, next) {
            (Waiting::Prefix(name, priority), _) => (self.heap.compound(name, &[term]), priority),
            (Waiting::Infix(name, priority), _) => {
                (self.heap.compound(name, &[values[base], term]), priority)
            }
            (Waiting::Arguments(_) | Waiting::Elements, Punctuation(b','))
            | (Waiting::Elements, Punctuation(b'|')) => {
                if next == Punctuation(b'|') {
                    frame.waiting = Waiting::Tail;
                }
                values.push(term);
                self.at += 1;
                return Ok(None);
            }
            (Waiting::Dict, Punctuation(b',')) => {
                values.push(term);
                self.at += 1;
                return self.key();
            }
            (Waiting::Dict, Punctuation(b'}')) => {
                values.push(term);
                match dict::build(self.heap, self.atoms, values[base], &values[base + 1..]) {
                    Ok(built) => (built, 0),
                    Err(key) => return Err(self.duplicate_key(dict::rank(self.atoms, key))),
                }
            }
            (Waiting::Brackets, Punctuation(b')')) => (term, 0),
            (Waiting::Braces, Punctuation(b'}')) => (self.heap.compound(known::CURLY, &[term]), 0),
            (Waiting::Arguments(name), Punctuation(b')')) => {
                values.push(term);
                (self.heap.compound(name, &values[base..]), 0)
            }
            (Waiting::Elements, Punctuation(b']')) => {
                (self.heap.list(values.drain(base..).chain([term])), 0)
            }
            (Waiting::Tail, Punctuation(b']')) => {
                (self.heap.list_with_tail(values.drain(base..), term), 0)
            }
            _ => return Err(self.unexpected_after_term()),
        };
        // Only brackets give priority 0, and they have a closing item to pass.
        self.at += usize::from(!matches!(frame.waiting, Waiting::Prefix(..) | Waiting::Infix(..)));
        (self.limit, self.place) = (frame.limit, frame.place);
        values.truncate(base);
        frames.pop();
        Ok(Some((built, priority)))
    }
}
