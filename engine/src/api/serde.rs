//! Terms to and from any type that implements serde's traits.

use std::fmt::Display;

use oxylog_serde::{Model, Read, View};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Answer, Error, FromTerm, HostValue, Result, Term, budget, convert};

/// Makes a serde type an argument or the result of a host closure.
///
/// | Rust | Prolog |
/// |---|---|
/// | `struct User { name, age }`, `struct User(a, b)` | `user(Name, Age)`: the name in snake case, then the fields in order |
/// | an enum's variant | the same, so a unit variant is an atom |
/// | a newtype struct | what it wraps |
/// | a map | a list of `Key-Value` |
/// | `()` | `[]` |
///
/// Everything else is as for [`FromTerm`], except that serde treats an array as a tuple. The last
/// fields may be left out if they have a `default`, and a variant marked `other` takes any unknown
/// name. `docs/embedding.md` says which attributes can be read back, and which give an error.
///
/// ```
/// use oxylog::{Engine, Serde};
///
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct Point { x: i32, y: i32 }
///
/// let mut engine = Engine::new();
/// engine.register("flip", |Serde(p): Serde<Point>| Serde(Point { x: p.y, y: p.x }))?;
/// assert!(engine.run("flip(point(1, 2), point(2, 1))")?);
/// # Ok::<(), oxylog::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Serde<T>(pub T);

impl<T: DeserializeOwned> FromTerm for Serde<T> {
    fn from_term(term: &Term) -> Result<Serde<T>> {
        term.deserialize().map(Serde)
    }
}

impl<T: Serialize> HostValue for Serde<T> {
    fn into_outcome(self) -> Result<Option<Term>> {
        Term::serialize(&self.0).map(Some)
    }
}

impl Term {
    /// The term for a value; [`Serde`] says what it looks like.
    pub fn serialize<T: Serialize + ?Sized>(value: &T) -> Result<Term> {
        oxylog_serde::to_term::<Terms, T>(value)
    }

    /// The value of a term. One nested more than 64 levels deep is an error.
    pub fn deserialize<T: DeserializeOwned>(&self) -> Result<T> {
        oxylog_serde::from_term::<Terms, T>(self)
    }
}

impl Answer {
    /// The whole answer as a struct or a map. A field takes the variable with its name, ignoring
    /// case and underscores.
    ///
    /// ```
    /// #[derive(serde::Deserialize, PartialEq, Debug)]
    /// struct Row { first_name: String, age: u8 }
    ///
    /// let answer = oxylog::Engine::new().query("FirstName = ann, Age = 31")?.first()?.unwrap();
    /// assert_eq!(answer.deserialize::<Row>()?, Row { first_name: "ann".into(), age: 31 });
    /// # Ok::<(), oxylog::Error>(())
    /// ```
    pub fn deserialize<T: DeserializeOwned>(&self) -> Result<T> {
        budget::within(self.limit, || {
            oxylog_serde::from_bindings::<Terms, T>(self.iter().collect())
        })
    }
}

impl serde::ser::Error for Error {
    fn custom<T: Display>(message: T) -> Error {
        Error::unrepresentable("host_value", &message.to_string())
    }
}

impl serde::de::Error for Error {
    fn custom<T: Display>(message: T) -> Error {
        serde::ser::Error::custom(message)
    }
}

#[derive(Clone, Copy)]
struct Terms;

impl<T: FromTerm> Read<T, Term, Error> for Terms {
    fn read(term: &Term) -> Result<T> {
        term.get()
    }
}

impl Model for Terms {
    type Term = Term;
    type Error = Error;

    fn view(term: &Term) -> View<'_, Term> {
        match term {
            Term::Variable(_) => View::Variable,
            Term::Atom(name) => View::Atom(name),
            Term::Integer(value) => View::Integer(*value),
            Term::BigNumber(text) => View::BigNumber(text),
            Term::Float(value) => View::Float(*value),
            Term::String(text) => View::String(text),
            Term::List(items) => View::List(items),
            Term::Compound(name, arguments) => View::Compound(name, arguments),
            Term::Opaque(_) => View::Opaque,
        }
    }

    fn optional(term: &Term) -> Option<&Term> {
        convert::optional(term)
    }

    fn elements(list: &Term) -> Result<&[Term]> {
        convert::elements(list)
    }

    fn tuple_parts(tuple: &Term, count: usize) -> Result<Vec<&Term>> {
        convert::tuple_parts(tuple, count)
    }

    fn string(text: &str) -> Term {
        Term::string(text)
    }

    fn list(elements: Vec<Term>) -> Term {
        Term::list(elements)
    }

    fn compound(name: &str, arguments: Vec<Term>) -> Term {
        Term::compound(name, arguments)
    }

    fn tuple(parts: Vec<Term>) -> Term {
        convert::tuple(parts)
    }

    fn spend(bytes: usize) -> Result<()> {
        budget::spend(bytes)
    }

    fn type_error(expected: &str, found: &Term) -> Error {
        Error::type_error(expected, found)
    }

    fn of_variable(error: Error, name: &str) -> Error {
        error.of_variable(name)
    }
}
