//! The two calculations of `library(clpfd)` that are too slow in Prolog. Neither changes a
//! variable: they say what to prune, and the library does it.

mod matching;
mod sums;

use crate::machine::Builtin;

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::inline("$unmatchable_values", "+Domains, -Removals", "", matching::unmatchable_values),
    Builtin::inline("$sum_bounds", "+Relation, +Terms, +Constant, -Outcome", "", sums::sum_bounds),
];
