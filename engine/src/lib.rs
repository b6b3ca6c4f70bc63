//! A small, very fast Prolog engine, made to be embedded.
//!
//! ```
//! use oxylog::Engine;
//!
//! let mut engine = Engine::new();
//! engine.consult_str("parent(tom, bob). parent('O''Hara', ann).")?;
//! engine.register("twice", |n: i64| n * 2)?; // twice(+N, -Result)
//! engine.register_iter("upto", |n: i64| 1..=n)?; // upto(+N, -I), an answer at a time
//!
//! for answer in engine.query("parent(Who, Child)")?.bind("Who", "O'Hara") {
//!     let child: String = answer?.get("Child")?;
//!     assert_eq!(child, "ann");
//! }
//!
//! let guarded = Engine::builder().max_inferences(1_000_000).max_memory(64 << 20).build();
//! let stop = guarded.cancel_handle(); // stop.cancel(), from any thread
//! # Ok::<(), oxylog::Error>(())
//! ```
//!
//! Start at [`Engine`]. Prolog code can neither crash the host nor end its process, and it reaches
//! no file or environment variable until the [`Builder`] allows it.
//!
//! # Features
//!
//! - `puzzle` (default): `library(puzzle)` and `library(nm_puzzle)`, the native searches.
//! - `serde`: structs and enums to and from terms.

#![warn(missing_docs)]
// Only `machine`, and the part of `term` that serves it, allow this again.
#![deny(unsafe_code)]

#[forbid(unsafe_code)]
mod api;
#[forbid(unsafe_code)]
mod arithmetic;
#[forbid(unsafe_code)]
mod builtins;
#[forbid(unsafe_code)]
mod compile;
#[forbid(unsafe_code)]
mod constraints;
#[forbid(unsafe_code)]
mod diagnostic;
#[forbid(unsafe_code)]
mod host;
#[cfg_attr(not(test), forbid(unsafe_code))]
mod limits;
#[forbid(unsafe_code)]
mod load;
mod machine;
#[forbid(unsafe_code)]
mod messages;
#[forbid(unsafe_code)]
mod program;
#[cfg(feature = "puzzle")]
#[forbid(unsafe_code)]
mod puzzle;
#[forbid(unsafe_code)]
mod syntax;
#[forbid(unsafe_code)]
mod tabling;
mod term;

pub use api::*;
pub use diagnostic::{Diagnostic, Frame, Limit, Location, Severity};

/// Runs the examples in the manual as tests.
#[cfg(doctest)]
#[doc = include_str!("../../docs/embedding.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct ReadMe;
