//! Terms to and from any type that implements serde's traits.

mod read;
mod write;
mod written;

use std::fmt::Display;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Answer, Error, ErrorKind, FromTerm, HostValue, Result, Term, budget};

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
        write::TermWriter::write(value, false)
    }

    /// The value of a term. One nested more than 64 levels deep is an error.
    pub fn deserialize<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(read::TermReader::new::<T>(self))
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
        budget::within(self.limit, || T::deserialize(read::AnswerReader(self)))
    }
}

fn is_none(term: &Term) -> bool {
    matches!(term.as_compound(), Some(("none", [])))
}

fn conversion(message: impl Display) -> Error {
    let message = message.to_string();
    Error::formal(
        ErrorKind::Conversion,
        Term::compound("representation_error", ["host_value"]),
        message.clone(),
    )
    .with_detail(&message)
}

impl serde::ser::Error for Error {
    fn custom<T: Display>(message: T) -> Error {
        conversion(message)
    }
}

impl serde::de::Error for Error {
    fn custom<T: Display>(message: T) -> Error {
        conversion(message)
    }
}

/// `HttpError` and `HTTPError` become `http_error`.
fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (index, letter) in letters.iter().enumerate() {
        let ends_acronym = |before: char| {
            before.is_uppercase()
                && letters.get(index + 1).is_some_and(|after| after.is_lowercase())
        };
        let starts_word =
            |before: char| before.is_lowercase() || before.is_numeric() || ends_acronym(before);
        if letter.is_uppercase() && index > 0 && starts_word(letters[index - 1]) {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}
