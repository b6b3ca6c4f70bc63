//! The public interface: engines, queries, terms, host predicates and errors.

mod answer;
mod budget;
mod builder;
mod call;
#[cfg(test)]
mod charge_tests;
mod convert;
mod engine;
mod error;
mod host;
#[cfg(test)]
mod injection_tests;
#[cfg(feature = "json")]
mod json;
mod load;
mod opaque;
mod parse;
mod prepared;
mod query;
mod reservation;
#[cfg(feature = "serde")]
mod serde;
mod show;
mod slices;
mod term;
mod transactions;
mod transfer;

pub use answer::Answer;
pub use builder::Builder;
pub use call::Call;
pub(crate) use call::define as define_host_predicate;
pub use convert::{Arguments, FromTerm, Text};
pub use engine::{CancelHandle, Engine};
pub use error::{Error, ErrorKind, Result};
pub use host::{HostFunction, HostValue};
pub use opaque::Opaque;
pub use parse::{TextStatus, text_status};
pub use prepared::Prepared;
pub use query::Query;
pub use reservation::Reservation;
#[cfg(feature = "serde")]
pub use serde::Serde;
pub use slices::Step;
pub use term::{Items, Term};
