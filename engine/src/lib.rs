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

mod api;
mod arithmetic;
mod builtins;
mod compile;
mod constraints;
mod diagnostic;
mod host;
mod limits;
mod load;
mod machine;
mod messages;
mod program;
#[cfg(feature = "puzzle")]
mod puzzle;
mod streams;
mod syntax;
mod tabling;
mod term;

pub use api::*;
pub use diagnostic::{Diagnostic, Limit, Location, Severity};

/// Runs the examples in the manual as tests.
#[cfg(doctest)]
#[doc = include_str!("../../docs/embedding.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct ReadMe;
