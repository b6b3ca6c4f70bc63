//! Building terms on a [`Heap`], and reading them from any block of cells through [`Terms`].
//!
//! Building never fails and never moves a term. Code that builds something as large as its
//! input says asks the machine for room first.

use std::ops::{Deref, DerefMut};

use super::cell::BoxKind;
use super::pace::{self, Paced};
use super::string::Letters;
use super::{Atom, Cell, Functor, Number, Tag};
use crate::limits::watch;

/// A growing block of cells.
#[derive(Clone, Default)]
pub struct Heap {
    pub cells: Vec<Cell>,
}

impl Deref for Heap {
    type Target = [Cell];

    #[inline(always)]
    fn deref(&self) -> &[Cell] {
        &self.cells
    }
}

impl DerefMut for Heap {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Cell] {
        &mut self.cells
    }
}

impl Heap {
    #[inline]
    pub fn push(&mut self, cell: Cell) {
        self.cells.push(cell);
    }

    /// A fresh variable.
    #[inline]
    pub fn variable(&mut self) -> Cell {
        let cell = Cell::variable(self.len());
        self.push(cell);
        cell
    }

    /// Starts a compound term; the caller pushes its arguments next.
    #[inline]
    pub fn open(&mut self, functor: Functor) -> Cell {
        if functor == Functor::LIST {
            return Cell::pointer(Tag::List, self.len());
        }
        self.push(functor.header());
        Cell::pointer(Tag::Structure, self.len() - 1)
    }

    /// `name(arguments...)`; the atom itself when there are none.
    #[inline]
    pub fn compound(&mut self, name: Atom, arguments: &[Cell]) -> Cell {
        if arguments.is_empty() {
            return Cell::atom(name);
        }
        let cell = self.open(Functor::new(name, arguments.len()));
        pace::extend(&mut self.cells, arguments);
        cell
    }

    /// The most general term with this functor.
    pub fn skeleton(&mut self, functor: Functor) -> Cell {
        if functor.arity() == 0 {
            return Cell::atom(functor.name());
        }
        let cell = self.open(functor);
        let first = self.len();
        self.cells.extend((first..first + functor.arity()).paced().map(Cell::variable));
        cell
    }

    #[inline]
    pub fn cons(&mut self, head: Cell, tail: Cell) -> Cell {
        self.cells.extend_from_slice(&[head, tail]);
        Cell::pointer(Tag::List, self.len() - 2)
    }

    pub fn list(&mut self, items: impl IntoIterator<Item = Cell>) -> Cell {
        self.list_with_tail(items, Cell::NIL)
    }

    pub fn list_with_tail(&mut self, items: impl IntoIterator<Item = Cell>, tail: Cell) -> Cell {
        let start = self.len();
        for item in items.into_iter().paced() {
            let next = Cell::pointer(Tag::List, self.len() + 2);
            self.cells.extend_from_slice(&[item, next]);
        }
        let end = self.len();
        if end == start {
            return tail;
        }
        self[end - 1] = tail;
        Cell::pointer(Tag::List, start)
    }

    /// A list of fresh variables.
    pub fn variables(&mut self, length: usize) -> Cell {
        let first = self.len();
        self.list((0..length).map(|index| Cell::variable(first + 2 * index)))
    }

    /// `Name/Arity`.
    pub fn indicator(&mut self, functor: Functor) -> Cell {
        self.compound(super::known::SLASH, &[functor.name().into(), Cell::count(functor.arity())])
    }

    #[inline]
    pub(super) fn open_box(&mut self, kind: BoxKind, bytes: usize) -> Cell {
        self.push(Cell::box_header(kind, bytes));
        Cell::pointer(Tag::Boxed, self.len() - 1)
    }
}

/// A term, one level deep. Arguments are not resolved.
pub enum View<'a> {
    /// The resolved cell of an unbound variable, plain or attributed.
    Variable(Cell),
    Atom(Atom),
    Number(Number),
    String(String),
    /// A structure, or a list cell as `'.'/2`.
    Compound(Atom, &'a [Cell]),
}

/// Reading terms. Every method resolves the cell that it is given.
pub trait Terms {
    fn cells(&self) -> &[Cell];

    /// Follows bound variables to a value or an unbound variable.
    #[inline(always)]
    fn resolve(&self, mut cell: Cell) -> Cell {
        while cell.is_var() {
            let next = self.cells()[cell.address()];
            if next == cell {
                break;
            }
            cell = next;
        }
        cell
    }

    fn view(&self, cell: Cell) -> View<'_> {
        let cell = self.resolve(cell);
        if let Some((functor, arguments)) = self.callable(cell) {
            return match arguments {
                [] => View::Atom(functor.name()),
                _ => View::Compound(functor.name(), arguments),
            };
        }
        let number = self.as_number(cell).map(View::Number);
        number.or_else(|| self.as_string(cell).map(View::String)).unwrap_or(View::Variable(cell))
    }

    /// The functor and arguments of a compound term or an atom.
    #[inline(always)]
    fn callable(&self, cell: Cell) -> Option<(Functor, &[Cell])> {
        let cell = self.resolve(cell);
        let at = cell.address();
        match cell.tag() {
            Tag::Structure => {
                let functor = Functor::from_header(self.cells()[at]);
                Some((functor, &self.cells()[at + 1..at + 1 + functor.arity()]))
            }
            Tag::List => Some((Functor::LIST, &self.cells()[at..at + 2])),
            _ => cell.as_atom().map(|name| (Functor::new(name, 0), &[][..])),
        }
    }

    /// The functor of a compound term or an atom.
    #[inline]
    fn functor(&self, cell: Cell) -> Option<Functor> {
        self.callable(cell).map(|(functor, _)| functor)
    }

    /// What clauses are chosen by: a constant, a functor or the header of a box. Terms with
    /// different keys do not unify; a variable has none.
    #[inline(always)]
    fn key(&self, cell: Cell) -> Option<Cell> {
        let cell = self.resolve(cell);
        match cell.tag() {
            Tag::Variable | Tag::Attributed => None,
            Tag::Structure | Tag::Boxed => Some(self.cells()[cell.address()]),
            Tag::List => Some(Functor::LIST.header()),
            _ => Some(cell),
        }
    }

    /// The arguments of a compound term; anything else has none.
    #[inline]
    fn arguments(&self, cell: Cell) -> &[Cell] {
        self.callable(cell).map_or(&[], |(_, arguments)| arguments)
    }

    /// The addresses of the arguments of a compound term.
    #[inline]
    fn argument_range(&self, cell: Cell) -> std::ops::Range<usize> {
        let cell = self.resolve(cell);
        let first = if cell.is_compound() {
            cell.address() + usize::from(cell.is(Tag::Structure))
        } else {
            0
        };
        first..first + self.arguments(cell).len()
    }

    /// The resolved arguments, if the term is `name/N`.
    #[inline]
    fn matching<const N: usize>(&self, cell: Cell, name: Atom) -> Option<[Cell; N]> {
        let (functor, arguments) = self.callable(cell)?;
        (functor == Functor::new(name, N))
            .then(|| std::array::from_fn(|i| self.resolve(arguments[i])))
    }

    /// The resolved head and tail of a list cell.
    #[inline]
    fn as_cons(&self, cell: Cell) -> Option<(Cell, Cell)> {
        let cell = self.resolve(cell);
        let at = cell.address();
        cell.is(Tag::List)
            .then(|| (self.resolve(self.cells()[at]), self.resolve(self.cells()[at + 1])))
    }

    /// The header and raw words of a box.
    #[inline]
    fn as_box(&self, cell: Cell) -> Option<&[Cell]> {
        let cell = self.resolve(cell);
        let at = cell.address();
        cell.is(Tag::Boxed).then(|| &self.cells()[at..=at + self.cells()[at].box_words()])
    }

    #[inline]
    fn box_kind(&self, cell: Cell) -> Option<BoxKind> {
        self.as_box(cell).map(|words| words[0].box_kind())
    }

    #[inline]
    fn as_number(&self, cell: Cell) -> Option<Number> {
        if let Some(value) = self.resolve(cell).as_int() {
            return Some(Number::Int(value));
        }
        let words = self.as_box(cell)?;
        let kind = words[0].box_kind();
        (kind != BoxKind::String).then(|| Number::unbox(kind, &words[1..]))
    }

    #[inline]
    fn as_letters(&self, cell: Cell) -> Option<Letters<'_>> {
        let words = self.as_box(cell).filter(|words| words[0].box_kind() == BoxKind::String)?;
        Some(Letters::new(words[0], &words[1..]))
    }

    fn as_string(&self, cell: Cell) -> Option<String> {
        self.as_letters(cell).map(Letters::text)
    }

    fn is_string(&self, cell: Cell) -> bool {
        self.box_kind(cell) == Some(BoxKind::String)
    }

    fn is_number(&self, cell: Cell) -> bool {
        self.resolve(cell).is(Tag::Integer)
            || self.box_kind(cell).is_some_and(|kind| kind != BoxKind::String)
    }

    fn is_integer(&self, cell: Cell) -> bool {
        self.resolve(cell).is(Tag::Integer) || self.box_kind(cell) == Some(BoxKind::Big)
    }

    /// Counts list cells, and gives what follows them, resolved: `[]` after a proper list, a
    /// variable after a partial one, and a list cell when the list is cyclic.
    fn skip_list(&self, list: Cell) -> (usize, Cell) {
        let mut rest = self.resolve(list);
        let (mut length, mut landmark, mut next_look) = (0usize, rest, pace::STRIDE.min(64));
        while rest.is(Tag::List) {
            rest = self.resolve(self.cells()[rest.address() + 1]);
            length += 1;
            if rest == landmark {
                break;
            }
            if length == next_look {
                if length.is_power_of_two() {
                    landmark = rest;
                }
                if length >= pace::STRIDE {
                    watch::checkpoint();
                }
                next_look += length.min(pace::STRIDE);
            }
        }
        (length, rest)
    }

    /// The resolved elements before the end that [`Terms::skip_list`] finds, and that end.
    fn list_parts(&self, list: Cell) -> (Vec<Cell>, Cell) {
        let (length, end) = self.skip_list(list);
        let mut rest = self.resolve(list);
        let next = |_| {
            let at = rest.address();
            rest = self.resolve(self.cells()[at + 1]);
            self.resolve(self.cells()[at])
        };
        let items = (0..length).paced().map(next).collect();
        (items, end)
    }
}

impl Terms for [Cell] {
    #[inline(always)]
    fn cells(&self) -> &[Cell] {
        self
    }
}
