//! Rust values to terms, by [`From`], and terms to Rust values, by [`FromTerm`].

use super::{Error, Result, Term, budget};

/// A Rust value that can be read from a term.
///
/// | Rust | Prolog |
/// |---|---|
/// | integers | an integer in the type's range |
/// | `f64`, `f32` | a float; an integer is read as one |
/// | `String`, `&str`, `char` | an atom; a string is read too |
/// | [`Text`] | a string; an atom is read too |
/// | `bool` | `true` or `false` |
/// | `Option<T>` | `some(T)` or `none`; an unbound variable is read as `None`, and a bare `T` as `Some` |
/// | `Vec<T>`, arrays, slices | a list |
/// | tuples | `A-B`, `A-B-C`, ...; `(A, B)` and `[A, B]` are read too |
///
/// ```
/// use oxylog::{FromTerm, Error, Term};
///
/// struct Point(i32, i32);
///
/// impl FromTerm for Point {
///     fn from_term(term: &Term) -> Result<Point, Error> {
///         match term.as_compound() {
///             Some(("point", [x, y])) => Ok(Point(x.get()?, y.get()?)),
///             _ => Err(Error::type_error("point", term)),
///         }
///     }
/// }
///
/// let point: Point = Term::compound("point", [3, 4]).get()?;
/// assert_eq!((point.0, point.1), (3, 4));
/// # Ok::<(), Error>(())
/// ```
pub trait FromTerm: Sized {
    /// In a host predicate, the error becomes the ISO error for a wrong argument.
    fn from_term(term: &Term) -> Result<Self>;
}

/// Text that is a Prolog string rather than an atom.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
pub struct Text(pub String);

/// The arguments of a fact: a tuple, an array or a `Vec` of values.
pub trait Arguments {
    /// The values as terms.
    fn into_terms(self) -> Vec<Term>;
}

impl FromTerm for Term {
    fn from_term(term: &Term) -> Result<Term> {
        Ok(term.clone())
    }
}

impl From<&Term> for Term {
    fn from(term: &Term) -> Term {
        term.clone()
    }
}

macro_rules! integers {
    ($($type:ident)*) => {$(
        impl From<$type> for Term {
            fn from(value: $type) -> Term {
                i64::try_from(i128::try_from(value).unwrap_or(i128::MAX))
                    .map_or_else(|_| Term::BigNumber(value.to_string().into()), Term::Integer)
            }
        }

        impl FromTerm for $type {
            fn from_term(term: &Term) -> Result<$type> {
                let value = match term {
                    Term::Integer(value) => $type::try_from(i128::from(*value)).ok(),
                    Term::BigNumber(text) if !text.contains('r') => text.parse().ok(),
                    _ => return Err(Error::type_error("integer", term)),
                };
                value.ok_or_else(|| Error::out_of_range(stringify!($type), term))
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 usize u128);

macro_rules! from {
    ($($type:ty => |$value:pat_param| $term:expr;)*) => {$(
        impl From<$type> for Term {
            fn from($value: $type) -> Term {
                $term
            }
        }
    )*};
}

from! {
    f64 => |value| Term::Float(value);
    f32 => |value| Term::Float(value.into());
    bool => |value| Term::atom(value.to_string());
    char => |value| Term::atom(value.to_string());
    &str => |text| Term::atom(text);
    String => |text| Term::atom(text);
    &String => |text| Term::atom(text.as_str());
    Text => |Text(text)| Term::string(text);
}

impl FromTerm for f64 {
    fn from_term(term: &Term) -> Result<f64> {
        match term {
            Term::Float(value) => Ok(*value),
            Term::Integer(value) => Ok(*value as f64),
            Term::BigNumber(text) => {
                let value = crate::syntax::parse_number(text, false)
                    .and_then(|number| number.to_float().ok());
                value.ok_or_else(|| Error::out_of_range("f64", term))
            }
            _ => Err(Error::type_error("number", term)),
        }
    }
}

impl FromTerm for f32 {
    fn from_term(term: &Term) -> Result<f32> {
        let value: f64 = term.get()?;
        if (value as f32).is_finite() == value.is_finite() {
            Ok(value as f32)
        } else {
            Err(Error::out_of_range("f32", term))
        }
    }
}

impl FromTerm for String {
    fn from_term(term: &Term) -> Result<String> {
        let text = term.as_str().ok_or_else(|| Error::type_error("text", term))?;
        budget::spend(text.len()).map(|()| text.to_owned())
    }
}

impl FromTerm for Text {
    fn from_term(term: &Term) -> Result<Text> {
        term.get().map(Text)
    }
}

impl FromTerm for char {
    fn from_term(term: &Term) -> Result<char> {
        term.as_str()
            .and_then(|text| text.parse().ok())
            .ok_or_else(|| Error::type_error("character", term))
    }
}

impl FromTerm for bool {
    fn from_term(term: &Term) -> Result<bool> {
        term.as_compound()
            .and_then(|_| term.as_str()?.parse().ok())
            .ok_or_else(|| Error::type_error("boolean", term))
    }
}

impl<T: Into<Term>> From<Option<T>> for Term {
    fn from(value: Option<T>) -> Term {
        value.map_or_else(|| Term::atom("none"), |value| Term::compound("some", [value]))
    }
}

/// What is inside a term that stands for an `Option`.
pub(super) fn optional(term: &Term) -> Option<&Term> {
    match term.as_compound() {
        Some(("none", [])) => None,
        Some(("some", [inner])) => Some(inner),
        _ => Some(term).filter(|term| !term.is_variable()),
    }
}

impl<T: FromTerm> FromTerm for Option<T> {
    fn from_term(term: &Term) -> Result<Option<T>> {
        optional(term).map(T::from_term).transpose()
    }
}

impl<T: Into<Term>> From<Vec<T>> for Term {
    fn from(elements: Vec<T>) -> Term {
        Term::list(elements)
    }
}

impl<T: Into<Term>, const N: usize> From<[T; N]> for Term {
    fn from(elements: [T; N]) -> Term {
        Term::list(elements)
    }
}

impl<T: Into<Term> + Clone> From<&[T]> for Term {
    fn from(elements: &[T]) -> Term {
        Term::list(elements.iter().cloned())
    }
}

/// The elements of a list. One with an unbound end is an instantiation error.
pub(super) fn elements(term: &Term) -> Result<&[Term]> {
    let rests = std::iter::successors(Some(term), |term| match term.as_compound() {
        Some((".", [_, rest])) => Some(rest),
        _ => None,
    });
    term.as_list().ok_or_else(|| {
        Error::type_error("list", rests.last().filter(|end| end.is_variable()).unwrap_or(term))
    })
}

impl<T: FromTerm> FromTerm for Vec<T> {
    fn from_term(term: &Term) -> Result<Vec<T>> {
        elements(term)?.iter().map(Term::get).collect()
    }
}

impl<T: Into<Term>> Arguments for Vec<T> {
    fn into_terms(self) -> Vec<Term> {
        self.into_iter().map(Into::into).collect()
    }
}

impl<T: Into<Term>, const N: usize> Arguments for [T; N] {
    fn into_terms(self) -> Vec<Term> {
        self.into_iter().map(Into::into).collect()
    }
}

impl<A: Into<Term>> Arguments for (A,) {
    fn into_terms(self) -> Vec<Term> {
        vec![self.0.into()]
    }
}

pub(super) fn tuple(parts: Vec<Term>) -> Term {
    parts
        .into_iter()
        .reduce(|left, right| Term::compound("-", [left, right]))
        .unwrap_or_else(|| Term::atom("[]"))
}

/// The parts of `A-B-C`, `(A, B, C)` or `[A, B, C]`.
pub(super) fn tuple_parts(term: &Term, count: usize) -> Result<Vec<&Term>> {
    if let Some(elements) = term.as_list().filter(|elements| elements.len() == count) {
        return Ok(elements.iter().collect());
    }
    let is_dashed = matches!(term.as_compound(), Some(("-", _)));
    let (mut parts, mut rest) = (Vec::new(), term);
    while parts.len() + 1 < count {
        let (part, more) = match rest.as_compound() {
            Some(("-", [more, part])) if is_dashed => (part, more),
            Some((",", [part, more])) if !is_dashed => (part, more),
            _ => return Err(Error::type_error(if count == 2 { "pair" } else { "tuple" }, term)),
        };
        parts.push(part);
        rest = more;
    }
    parts.push(rest);
    if is_dashed {
        parts.reverse();
    }
    Ok(parts)
}

macro_rules! tuples {
    ($(($($type:ident $index:tt)*))*) => {$(
        impl<$($type: Into<Term>),*> Arguments for ($($type,)*) {
            fn into_terms(self) -> Vec<Term> {
                vec![$(self.$index.into()),*]
            }
        }

        impl<$($type: Into<Term>),*> From<($($type,)*)> for Term {
            fn from(parts: ($($type,)*)) -> Term {
                tuple(parts.into_terms())
            }
        }

        impl<$($type: Into<Term>),*> super::HostValue for ($($type,)*) {
            fn into_outcome(self) -> Result<Option<Term>> {
                Ok(Some(self.into()))
            }
        }

        impl<$($type: FromTerm),*> FromTerm for ($($type,)*) {
            fn from_term(term: &Term) -> Result<Self> {
                let parts = tuple_parts(term, [$($index),*].len())?;
                Ok(($(parts[$index].get::<$type>()?,)*))
            }
        }
    )*};
}

tuples! {
    (A 0 B 1)
    (A 0 B 1 C 2)
    (A 0 B 1 C 2 D 3)
    (A 0 B 1 C 2 D 3 E 4)
    (A 0 B 1 C 2 D 3 E 4 F 5)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7)
}
