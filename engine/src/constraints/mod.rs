//! The solver behind `library(clpfd)`.
//!
//! Between calls, domains and constraints are terms on the heap (`terms.rs`). The propagators work on
//! a store that is read from those: one constraint at a time on integers of any size (`queue.rs`), or
//! a whole network on `i64` for the length of a labelling (`labeling.rs`, `search.rs`).

mod functions;
mod globals;
mod integer;
mod labeling;
mod linear;
mod matching;
mod propagator;
mod queue;
mod scheduling;
mod search;
mod store;
mod terms;

use self::store::Failure;
use crate::machine::{Builtin, Machine};
use crate::term::Fault;
use crate::term::fault::Abort;

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::inline("$fd_post", "+Constraint, -Rest", "", queue::post),
    Builtin::inline("$fd_unify", "+Attribute, ?Other, -Rest", "", queue::unify),
    Builtin::inline("$fd_resume", "+Paused, -Rest", "", queue::resume),
    Builtin::called("$fd_label", "+Variables, +Strategy, +Costs, -Result", "", labeling::label),
];

/// The steps between pauses. Each counts as an inference.
const SLICE: usize = 4096;

fn fault_of(m: &mut Machine, failure: Failure) -> Fault {
    match failure {
        Failure::TooLarge => Fault::out_of_memory().because("a constraint's value is too large"),
        _ => m.poll().err().unwrap_or_else(|| Abort::TimeLimit.into()),
    }
}
