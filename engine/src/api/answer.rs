//! One answer to a query, as values that the host owns.

use std::sync::Arc;

use super::{Error, ErrorKind, FromTerm, Result, Term, budget};

/// The values of a query's named variables.
#[derive(Clone)]
pub struct Answer {
    pub(super) names: Arc<[String]>,
    /// A variable named `_X` has none if it cannot be converted.
    pub(super) values: Vec<Option<Term>>,
    pub(super) pending: Term,
    /// The engine's memory limit, which holds for each conversion too.
    pub(super) limit: usize,
}

impl PartialEq for Answer {
    fn eq(&self, other: &Answer) -> bool {
        (&self.names, &self.values, &self.pending) == (&other.names, &other.values, &other.pending)
    }
}

impl std::fmt::Debug for Answer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut answer = f.debug_struct("Answer");
        self.iter().for_each(|(name, value)| _ = answer.field(name, value));
        if !self.residual_goals().is_empty() {
            answer.field("residual_goals", &self.pending);
        }
        answer.finish()
    }
}

pub(super) fn position(names: &[String], name: &str) -> Result<usize> {
    let missing =
        || Error::plain(ErrorKind::Conversion, format!("the query has no variable named {name}"));
    names.iter().position(|other| other == name).ok_or_else(missing)
}

pub(super) fn cyclic() -> Error {
    Error::plain(ErrorKind::Conversion, "the answer is a cyclic term")
}

impl Answer {
    /// The value of a variable, as a Rust value or as a [`Term`].
    pub fn get<T: FromTerm>(&self, name: &str) -> Result<T> {
        let value = self.values[position(&self.names, name)?].as_ref().ok_or_else(cyclic);
        budget::within(self.limit, || value?.get()).map_err(|error| error.of_variable(name))
    }

    /// Each named variable with its value, in the order in which the query first mentions them.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Term)> {
        self.names
            .iter()
            .zip(&self.values)
            .filter_map(|(name, value)| Some((name.as_str(), value.as_ref()?)))
    }

    /// Whether the answer is neither true nor false, because it rests on a cycle through `tnot/1`.
    pub fn is_undefined(&self) -> bool {
        self.residual_goals().first() == Some(&Term::atom("undefined"))
    }

    /// The constraints that the answer's variables are still under, as goals. For an answer that
    /// [is undefined](Answer::is_undefined), the first is `undefined`.
    pub fn residual_goals(&self) -> &[Term] {
        self.pending.as_list().unwrap_or_default()
    }
}
