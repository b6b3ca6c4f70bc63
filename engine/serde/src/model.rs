//! What reading and writing ask of the engine's terms.

use serde::{de, ser};

/// A term, one level deep.
pub enum View<'a, T> {
    Variable,
    Atom(&'a str),
    Integer(i64),
    /// A larger integer or a fraction, as it is written.
    BigNumber(&'a str),
    Float(f64),
    String(&'a str),
    List(&'a [T]),
    Compound(&'a str, &'a [T]),
    /// A value of the host's.
    Opaque,
}

pub type Result<T, M> = std::result::Result<T, <M as Model>::Error>;

/// Reads a term as one of Rust's own types.
pub trait Read<T, Term, Error> {
    fn read(term: &Term) -> std::result::Result<T, Error>;
}

macro_rules! model {
    ($($type:ty),*) => {
        /// The engine's terms, and its conventions for Rust's own types.
        pub trait Model: Copy + 'static $(+ Read<$type, Self::Term, Self::Error>)* {
            type Term: Clone + 'static $(+ From<$type>)*;
            type Error: ser::Error + de::Error;

            fn view(term: &Self::Term) -> View<'_, Self::Term>;
            /// What is inside a term that stands for an `Option`.
            fn optional(term: &Self::Term) -> Option<&Self::Term>;
            fn elements(list: &Self::Term) -> Result<&[Self::Term], Self>;
            fn tuple_parts(tuple: &Self::Term, count: usize) -> Result<Vec<&Self::Term>, Self>;

            fn string(text: &str) -> Self::Term;
            fn list(elements: Vec<Self::Term>) -> Self::Term;
            /// An atom, if there are no arguments.
            fn compound(name: &str, arguments: Vec<Self::Term>) -> Self::Term;
            fn tuple(parts: Vec<Self::Term>) -> Self::Term;

            /// Counts bytes of the value that is being read against a limit.
            fn spend(bytes: usize) -> Result<(), Self>;
            fn type_error(expected: &str, found: &Self::Term) -> Self::Error;
            /// Says in which variable of an answer an error was found.
            fn of_variable(error: Self::Error, name: &str) -> Self::Error;
        }
    };
}

model!(bool, char, f32, f64, i8, i16, i32, i64, i128, u8, u16, u32, u64, u128, String, Vec<u8>);

/// The name and arguments of a compound, or of an atom, which has none.
pub fn as_compound<M: Model>(term: &M::Term) -> Option<(&str, &[M::Term])> {
    match M::view(term) {
        View::Compound(name, arguments) => Some((name, arguments)),
        View::Atom(name) => Some((name, &[])),
        _ => None,
    }
}

/// The text of an atom or a string.
pub fn as_str<M: Model>(term: &M::Term) -> Option<&str> {
    match M::view(term) {
        View::Atom(text) | View::String(text) => Some(text),
        View::List([]) => Some("[]"),
        _ => None,
    }
}

pub fn is_none<M: Model>(term: &M::Term) -> bool {
    matches!(as_compound::<M>(term), Some(("none", [])))
}
