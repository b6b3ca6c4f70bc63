//! Building terms on a [`Heap`], and reading them from it or from a stored block through [`Terms`].
//!
//! Building never fails and never moves a term. Code that builds something as large as its
//! input says asks the machine for room first.

use super::cell::{BoxKind, Inert, OnHeap, Space, Tagged};
use super::{Atom, Cell, Functor, Number, Tag, Word, raw};

/// The terms of a running query. Its safe functions only ever add whole terms.
#[cfg_attr(test, derive(Default))]
#[repr(transparent)]
pub struct Heap {
    pub(super) cells: Vec<Cell>,
}

/// A place in a new term that is yet to be given its value. Until then it is a fresh variable.
pub struct Hole(Cell);

/// Makes room for `more` items. Where `Vec` would double, a vector grows by half, and a large one by a
/// quarter, so that its capacity stays near the size that counts against the memory limit.
#[cfg_attr(optimised, inline(always))]
pub fn grow<T>(vector: &mut Vec<T>, more: usize) {
    #[cold]
    fn enlarge<T>(vector: &mut Vec<T>, more: usize) {
        let half = (vector.len() / 2).min((1 << 18) / size_of::<T>());
        vector.reserve_exact(more.saturating_add(half.max(vector.len() / 4)));
    }
    if vector.capacity() - vector.len() < more {
        enlarge(vector, more);
    }
}

impl Heap {
    /// The number of cells.
    #[cfg_attr(optimised, inline(always))]
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    #[inline]
    pub(super) fn push(&mut self, cell: Cell) {
        grow(&mut self.cells, 1);
        self.cells.push(cell);
    }

    /// A fresh variable.
    #[inline]
    pub fn variable(&mut self) -> Cell {
        let cell = raw::pointer(Tag::Variable, self.len());
        self.push(cell);
        cell
    }

    /// Starts a compound term; the caller adds its arguments next.
    #[inline]
    fn begin(&mut self, functor: Functor) -> Cell {
        grow(&mut self.cells, 1 + functor.arity());
        if functor == Functor::LIST {
            return raw::pointer(Tag::List, self.len());
        }
        self.cells.push(raw::cell(functor.header().bits()));
        raw::pointer(Tag::Structure, self.len() - 1)
    }

    /// `name(arguments...)`; the atom itself when there are none.
    #[inline]
    pub fn compound(&mut self, name: Atom, arguments: &[Cell]) -> Cell {
        if arguments.is_empty() {
            return Cell::atom(name);
        }
        assert!(arguments.len() <= Functor::MAX_ARITY);
        let cell = self.begin(Functor::new(name, arguments.len()));
        self.cells.extend_from_slice(arguments);
        cell
    }

    /// The most general term with this functor.
    pub fn skeleton(&mut self, functor: Functor) -> Cell {
        self.open(functor).0
    }

    /// A term to be built from the top down, and the holes for its arguments.
    #[inline]
    pub fn open(
        &mut self,
        functor: Functor,
    ) -> (Cell, impl DoubleEndedIterator<Item = Hole> + use<>) {
        let cell = if functor.arity() == 0 { functor.name().into() } else { self.begin(functor) };
        let places =
            (self.len()..self.len() + functor.arity()).map(|at| raw::pointer(Tag::Variable, at));
        self.cells.extend(places.clone());
        (cell, places.map(Hole))
    }

    /// As [`Heap::open`], for a list and its elements.
    pub fn open_list(
        &mut self,
        length: usize,
    ) -> (Cell, impl DoubleEndedIterator<Item = Hole> + use<>) {
        let first = self.len();
        let places = (0..length).map(move |index| raw::pointer(Tag::Variable, first + 2 * index));
        (self.list(places.clone()), places.map(Hole))
    }

    /// A term that will be whatever fills the hole.
    pub fn hole(&mut self) -> (Cell, Hole) {
        let variable = self.variable();
        (variable, Hole(variable))
    }

    #[inline]
    pub fn fill(&mut self, Hole(place): Hole, value: Cell) {
        self.cells[place.address()] = value;
    }

    #[inline]
    pub fn cons(&mut self, head: Cell, tail: Cell) -> Cell {
        grow(&mut self.cells, 2);
        self.cells.extend_from_slice(&[head, tail]);
        raw::pointer(Tag::List, self.len() - 2)
    }

    pub fn list(&mut self, items: impl IntoIterator<Item = Cell>) -> Cell {
        self.list_with_tail(items, Cell::NIL)
    }

    pub fn list_with_tail(&mut self, items: impl IntoIterator<Item = Cell>, tail: Cell) -> Cell {
        let start = self.len();
        items
            .into_iter()
            .for_each(|item| _ = self.cons(item, raw::pointer(Tag::List, self.len() + 2)));
        let Some(last) = self.cells[start..].last_mut() else { return tail };
        *last = tail;
        raw::pointer(Tag::List, start)
    }

    /// A list of fresh variables.
    pub fn variables(&mut self, length: usize) -> Cell {
        self.open_list(length).0
    }

    /// `Name/Arity`.
    pub fn indicator(&mut self, functor: Functor) -> Cell {
        self.compound(super::known::SLASH, &[functor.name().into(), Cell::count(functor.arity())])
    }

    /// Starts a box; the caller adds its words next.
    #[inline]
    pub(super) fn open_box(&mut self, kind: BoxKind, bytes: usize) -> Cell {
        grow(&mut self.cells, 2 + bytes / 8);
        self.cells.push(raw::cell(Word::box_header(kind, bytes).bits()));
        raw::pointer(Tag::Boxed, self.len() - 1)
    }

    pub fn view(&self, cell: Cell) -> View<'_> {
        let cell = self.resolve(cell);
        if let Some((functor, arguments)) = self.callable(cell) {
            return match arguments {
                [] => View::Atom(functor.name()),
                _ => View::Compound(functor.name(), arguments),
            };
        }
        let number = self.as_number(cell).map(View::Number);
        number.or_else(|| self.as_str(cell).map(View::String)).unwrap_or(View::Variable(cell))
    }
}

/// A term, one level deep. Arguments are not resolved.
pub enum View<'a> {
    /// The resolved cell of an unbound variable, plain or attributed.
    Variable(Cell),
    Atom(Atom),
    Number(Number),
    String(&'a str),
    /// A structure, or a list cell as `'.'/2`.
    Compound(Atom, &'a [Cell]),
}

/// Only this module can make one, so only it can call [`Terms::all`].
pub struct Private(());

/// Reading terms. Every method resolves the cell that it is given.
pub trait Terms<S: Space> {
    /// Every cell, headers and the words of boxes too.
    fn all(&self, _: Private) -> &[Tagged<S>];

    #[cfg_attr(optimised, inline(always))]
    fn words(&self) -> &[Word] {
        Tagged::words(self.all(Private(())))
    }

    /// Follows bound variables to a value or an unbound variable.
    #[cfg_attr(optimised, inline(always))]
    fn resolve(&self, mut cell: Tagged<S>) -> Tagged<S> {
        while cell.is_var() {
            let next = self.all(Private(()))[cell.address()];
            if next == cell {
                break;
            }
            cell = next;
        }
        cell
    }

    /// The functor and arguments of a compound term or an atom.
    #[cfg_attr(optimised, inline(always))]
    fn callable(&self, cell: Tagged<S>) -> Option<(Functor, &[Tagged<S>])> {
        let cell = self.resolve(cell);
        let at = cell.address();
        match cell.tag() {
            Tag::Structure => {
                let functor = Functor::from_header(self.all(Private(()))[at]);
                Some((functor, &self.all(Private(()))[at + 1..at + 1 + functor.arity()]))
            }
            Tag::List => Some((Functor::LIST, &self.all(Private(()))[at..at + 2])),
            _ => cell.as_atom().map(|name| (Functor::new(name, 0), &[][..])),
        }
    }

    /// The functor of a compound term or an atom.
    #[inline]
    fn functor(&self, cell: Tagged<S>) -> Option<Functor> {
        self.callable(cell).map(|(functor, _)| functor)
    }

    /// What clauses are chosen by: a constant, a functor or the header of a box. Terms with
    /// different keys do not unify; a variable has none.
    #[cfg_attr(optimised, inline(always))]
    fn key(&self, cell: Tagged<S>) -> Option<Word> {
        let cell = self.resolve(cell);
        match cell.tag() {
            Tag::Variable | Tag::Attributed => None,
            Tag::Structure | Tag::Boxed => Some(self.words()[cell.address()]),
            Tag::List => Some(Functor::LIST.header()),
            _ => Some(cell.word()),
        }
    }

    /// The arguments of a compound term; anything else has none.
    #[cfg_attr(optimised, inline(always))]
    fn arguments(&self, cell: Tagged<S>) -> &[Tagged<S>] {
        self.callable(cell).map_or(&[], |(_, arguments)| arguments)
    }

    /// The resolved arguments, if the term is `name/N`.
    #[inline]
    fn matching<const N: usize>(&self, cell: Tagged<S>, name: Atom) -> Option<[Tagged<S>; N]> {
        let (functor, arguments) = self.callable(cell)?;
        (functor == Functor::new(name, N))
            .then(|| std::array::from_fn(|i| self.resolve(arguments[i])))
    }

    /// The resolved head and tail of a list cell.
    #[inline]
    fn as_cons(&self, cell: Tagged<S>) -> Option<(Tagged<S>, Tagged<S>)> {
        let cell = self.resolve(cell);
        let at = cell.address();
        cell.is(Tag::List).then(|| {
            (self.resolve(self.all(Private(()))[at]), self.resolve(self.all(Private(()))[at + 1]))
        })
    }

    /// The header and raw words of a box.
    #[inline]
    fn as_box(&self, cell: Tagged<S>) -> Option<&[Word]> {
        let cell = self.resolve(cell);
        let at = cell.address();
        cell.is(Tag::Boxed).then(|| &self.words()[at..=at + self.words()[at].box_words()])
    }

    #[inline]
    fn box_kind(&self, cell: Tagged<S>) -> Option<BoxKind> {
        self.as_box(cell).map(|words| words[0].box_kind())
    }

    #[inline]
    fn as_number(&self, cell: Tagged<S>) -> Option<Number> {
        if let Some(value) = self.resolve(cell).as_int() {
            return Some(Number::Int(value));
        }
        let words = self.as_box(cell)?;
        let kind = words[0].box_kind();
        (kind != BoxKind::String).then(|| Number::unbox(kind, &words[1..]))
    }

    fn is_string(&self, cell: Tagged<S>) -> bool {
        self.box_kind(cell) == Some(BoxKind::String)
    }

    fn is_number(&self, cell: Tagged<S>) -> bool {
        self.resolve(cell).is(Tag::Integer)
            || self.box_kind(cell).is_some_and(|kind| kind != BoxKind::String)
    }

    fn is_integer(&self, cell: Tagged<S>) -> bool {
        self.resolve(cell).is(Tag::Integer) || self.box_kind(cell) == Some(BoxKind::Big)
    }

    /// Counts list cells, and gives what follows them, resolved: `[]` after a proper list, a
    /// variable after a partial one, and a list cell when the list is cyclic.
    fn skip_list(&self, list: Tagged<S>) -> (usize, Tagged<S>) {
        let mut rest = self.resolve(list);
        let (mut length, mut landmark, mut next_landmark) = (0, rest, 64);
        while rest.is(Tag::List) {
            rest = self.resolve(self.all(Private(()))[rest.address() + 1]);
            length += 1;
            if rest == landmark {
                break;
            } else if length == next_landmark {
                (landmark, next_landmark) = (rest, 2 * length);
            }
        }
        (length, rest)
    }

    /// The resolved elements before the end that [`Terms::skip_list`] finds, and that end.
    fn list_parts(&self, list: Tagged<S>) -> (Vec<Tagged<S>>, Tagged<S>) {
        let (length, end) = self.skip_list(list);
        let mut rest = self.resolve(list);
        let next = |_| {
            let at = rest.address();
            rest = self.resolve(self.all(Private(()))[at + 1]);
            self.resolve(self.all(Private(()))[at])
        };
        let items = (0..length).map(next).collect();
        (items, end)
    }
}

impl Terms<OnHeap> for Heap {
    #[cfg_attr(optimised, inline(always))]
    fn all(&self, _: Private) -> &[Cell] {
        &self.cells
    }
}

impl Terms<Inert> for [Word] {
    #[cfg_attr(optimised, inline(always))]
    fn all(&self, _: Private) -> &[Word] {
        self
    }
}
