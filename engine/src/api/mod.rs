//! The public interface: engines, queries, terms, host predicates and errors.

mod builder;
mod call;
mod convert;
mod engine;
mod error;
mod host;
mod load;
mod query;
#[cfg(feature = "serde")]
mod serde;
mod show;
mod term;
mod transfer;

pub use builder::Builder;
pub(crate) use call::define as define_host_predicate;
pub use call::{Call, Reservation};
pub use convert::{Arguments, FromTerm, Text};
pub use engine::{CancelHandle, Engine};
pub use error::{Error, ErrorKind, Result};
pub use host::{HostFunction, HostValue};
pub use query::{Answer, Prepared, Query, TextStatus, text_status};
#[cfg(feature = "serde")]
pub use serde::Serde;
pub use term::{Items, Term};
