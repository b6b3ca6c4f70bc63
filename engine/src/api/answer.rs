//! One answer to a query, as values that the host owns.

use std::sync::Arc;

use super::{Error, ErrorKind, FromTerm, Result, Term};

/// The values of a query's named variables.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub(super) names: Arc<[String]>,
    /// A variable named `_X` has none if it cannot be converted.
    pub(super) values: Vec<Option<Term>>,
    pub(super) pending: Term,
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
        self.values[position(&self.names, name)?].as_ref().ok_or_else(cyclic)?.get()
    }

    /// Each named variable with its value, in the order in which the query first mentions them.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Term)> {
        self.names
            .iter()
            .zip(&self.values)
            .filter_map(|(name, value)| Some((name.as_str(), value.as_ref()?)))
    }

    /// The constraints that the answer's variables are still under, as goals.
    pub fn residual_goals(&self) -> &[Term] {
        self.pending.as_list().unwrap_or_default()
    }
}
