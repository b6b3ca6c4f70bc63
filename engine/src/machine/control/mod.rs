//! Calls, choice points, exceptions and interruptions: what decides which code runs next.

pub(super) mod call;
pub(super) mod choice;
pub(super) mod clauses;
pub(super) mod continuations;
pub(super) mod exception;
pub(super) mod generators;
mod goals;
pub(super) mod interrupt;
pub(super) mod primitives;
mod profile;
pub(super) mod query;
mod suspend;
