//! The owned [`Term`]. Cloning one is cheap, and nothing that it does uses the native stack in
//! proportion to its depth.

use std::cell::RefCell;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::transfer;
use crate::Engine;
use crate::syntax::{self, WriteOptions, literals};
use crate::term::{Map, Set};

/// A Prolog term that belongs to no engine.
///
/// ```
/// use oxylog::Term;
///
/// let term = Term::compound("point", [Term::from(1), Term::from("north")]);
/// assert_eq!(term.to_string(), "point(1,north)");
/// match term.as_compound() {
///     Some(("point", [Term::Integer(x), _])) => assert_eq!(*x, 1),
///     _ => unreachable!(),
/// }
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub enum Term {
    /// Equal numbers are the same variable, within one answer, fact or set of bindings.
    Variable(usize),
    /// An atom. `[]` is an empty [`Term::List`] instead.
    Atom(Arc<str>),
    /// An integer that fits in 64 bits.
    Integer(i64),
    /// A larger integer or a fraction, as Prolog writes it: `1r3`.
    BigNumber(Arc<str>),
    /// A float.
    Float(f64),
    /// A string.
    String(Arc<str>),
    /// A list that ends in `[]`. Any other is a compound named `.`.
    List(Items),
    /// A name and at least one argument.
    Compound(Arc<str>, Items),
    /// A value of the host's.
    Opaque(super::Opaque),
}

/// The elements of a list or the arguments of a compound. It dereferences to `[Term]`.
#[derive(Clone, Default)]
pub struct Items(Arc<[Term]>);

impl Term {
    /// An atom.
    pub fn atom(name: impl Into<Arc<str>>) -> Term {
        match name.into() {
            name if &*name == "[]" => Term::List(Items::default()),
            name => Term::Atom(name),
        }
    }

    /// A string.
    pub fn string(text: impl Into<Arc<str>>) -> Term {
        Term::String(text.into())
    }

    /// A list.
    pub fn list<T: Into<Term>>(elements: impl IntoIterator<Item = T>) -> Term {
        Term::List(elements.into_iter().map(Into::into).collect())
    }

    /// `name(arguments...)`, or the atom if there are none.
    pub fn compound<T: Into<Term>>(
        name: impl Into<Arc<str>>,
        arguments: impl IntoIterator<Item = T>,
    ) -> Term {
        let arguments: Items = arguments.into_iter().map(Into::into).collect();
        if arguments.is_empty() { Term::atom(name) } else { Term::Compound(name.into(), arguments) }
    }

    /// The text of an atom or a string.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Term::Atom(text) | Term::String(text) => Some(text),
            Term::List(items) if items.is_empty() => Some("[]"),
            _ => None,
        }
    }

    /// The elements of a list.
    pub fn as_list(&self) -> Option<&[Term]> {
        if let Term::List(items) = self { Some(items) } else { None }
    }

    /// The name and arguments of a compound, or of an atom, which has none.
    pub fn as_compound(&self) -> Option<(&str, &[Term])> {
        match self {
            Term::Compound(name, arguments) => Some((name, arguments)),
            Term::Atom(name) => Some((name, &[])),
            _ => None,
        }
    }

    /// Whether this is a variable.
    pub fn is_variable(&self) -> bool {
        matches!(self, Term::Variable(_))
    }

    /// Converts the term to a Rust value.
    pub fn get<T: super::FromTerm>(&self) -> super::Result<T> {
        super::budget::spend(size_of::<T>())?;
        T::from_term(self)
    }

    pub(super) fn items(&self) -> Option<&Items> {
        match self {
            Term::List(items) | Term::Compound(_, items) => Some(items),
            _ => None,
        }
    }
}

impl Items {
    /// An identity for the items, if another term may hold them too.
    pub(super) fn shared(&self) -> Option<usize> {
        (Arc::strong_count(&self.0) > 1).then(|| self.0.as_ptr().addr())
    }

    /// Moves out the nested items that nothing else holds.
    fn detach(&mut self, detached: &mut Vec<Items>) {
        for term in
            Arc::get_mut(&mut self.0).into_iter().flatten().filter(|term| term.items().is_some())
        {
            if let Term::List(items) | Term::Compound(_, items) =
                std::mem::replace(term, Term::Integer(0))
            {
                detached.push(items);
            }
        }
    }
}

impl Drop for Items {
    fn drop(&mut self) {
        let mut detached = Vec::new();
        self.detach(&mut detached);
        while let Some(mut items) = detached.pop() {
            items.detach(&mut detached);
        }
    }
}

impl std::ops::Deref for Items {
    type Target = [Term];

    fn deref(&self) -> &[Term] {
        &self.0
    }
}

impl FromIterator<Term> for Items {
    fn from_iter<I: IntoIterator<Item = Term>>(terms: I) -> Items {
        Items(terms.into_iter().collect())
    }
}

impl<'a> IntoIterator for &'a Items {
    type Item = &'a Term;
    type IntoIter = std::slice::Iter<'a, Term>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Debug for Items {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// As `==/2`.
impl PartialEq for Term {
    fn eq(&self, other: &Term) -> bool {
        let (mut waiting, mut compared) = (vec![(self, other)], Set::default());
        while let Some(pair) = waiting.pop() {
            let same_root = match pair {
                (Term::Variable(a), Term::Variable(b)) => a == b,
                (Term::Integer(a), Term::Integer(b)) => a == b,
                (Term::Float(a), Term::Float(b)) => a.to_bits() == b.to_bits(),
                (Term::Atom(a), Term::Atom(b))
                | (Term::String(a), Term::String(b))
                | (Term::BigNumber(a), Term::BigNumber(b))
                | (Term::Compound(a, _), Term::Compound(b, _)) => a == b,
                (Term::List(_), Term::List(_)) => true,
                (Term::Opaque(a), Term::Opaque(b)) => a.0.0 == b.0.0,
                _ => false,
            };
            match (pair.0.items(), pair.1.items()) {
                _ if !same_root => return false,
                (Some(a), Some(b)) if a.len() != b.len() => return false,
                (Some(a), Some(b))
                    if a.shared().zip(b.shared()).is_none_or(|both| compared.insert(both)) =>
                {
                    waiting.extend(a.iter().zip(b));
                }
                _ => {}
            }
        }
        true
    }
}

impl Eq for Term {}

/// Only the first few thousand subterms count, since sharing can make a small term have very many.
impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let mut open = vec![std::slice::from_ref(self).iter()];
        for _ in 0..4096 {
            while open.pop_if(|items| items.len() == 0).is_some() {}
            let Some(term) = open.last_mut().and_then(Iterator::next) else { return };
            (std::mem::discriminant(term), term.items().map(|items| items.len())).hash(state);
            match term {
                Term::Variable(number) => number.hash(state),
                Term::Integer(value) => value.hash(state),
                Term::Float(value) => value.to_bits().hash(state),
                Term::Atom(text)
                | Term::BigNumber(text)
                | Term::String(text)
                | Term::Compound(text, _) => {
                    text.hash(state);
                }
                Term::Opaque(object) => object.0.0.hash(state),
                Term::List(_) => {}
            }
            open.extend(term.items().map(|items| items.iter()));
        }
    }
}

/// As `writeq/1` with the default operators. Variables are `_A`, `_B`, and so on. Text beyond
/// 64 MiB is cut off with `...`.
impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        thread_local! {
            static WRITER: RefCell<Engine> = RefCell::default();
        }
        let text = WRITER.try_with(|engine| self.text(&mut engine.borrow_mut()));
        f.pad(&text.unwrap_or_else(|_| self.text(&mut Engine::new())))
    }
}

impl Term {
    fn text(&self, engine: &mut Engine) -> String {
        let (m, mut variables, mut text) = (engine.begin(), Map::default(), String::new());
        if let Ok(term) = transfer::to_heap(&mut m.heap, &mut m.atoms, self, &mut variables) {
            let name =
                |(number, cell)| (cell, format!("_{}", literals::variable_name(number as u64)));
            let names = variables.into_iter().map(name).collect();
            let options =
                WriteOptions { quoted: true, names, max_bytes: 64 << 20, ..Default::default() };
            if syntax::write(&mut text, &m.heap, &m.atoms, &m.syntax, term, &options).is_err() {
                text.push_str("...");
            }
        } else {
            text.push_str("<malformed term>");
        }
        m.end_query();
        text
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
