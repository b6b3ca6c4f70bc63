//! The builtin predicates, one file a topic, and the table of libraries.
//!
//! A builtin is one function and one row. Names that start with `$` serve the libraries.

mod attributes;
pub mod clauses;
pub mod consult;
mod control;
mod flags;
mod globals;
pub mod load_files;
pub mod messages;
mod modules;
mod predicates;
mod sorting;
pub mod sources;
mod terms;
mod unification;

use std::sync::LazyLock;

use crate::machine::{Builtin, Library};

pub static BUILTINS: LazyLock<Vec<Builtin>> = LazyLock::new(|| {
    [
        control::BUILTINS,
        unification::BUILTINS,
        terms::BUILTINS,
        sorting::BUILTINS,
        clauses::BUILTINS,
        predicates::BUILTINS,
        modules::BUILTINS,
        consult::BUILTINS,
        messages::BUILTINS,
        flags::BUILTINS,
        globals::BUILTINS,
        attributes::BUILTINS,
        #[cfg(feature = "puzzle")]
        crate::puzzle::BUILTINS,
    ]
    .concat()
});

macro_rules! library {
    ($name:literal) => {
        Library {
            name: $name,
            text: include_str!(concat!("../../library/", $name, ".pl")),
            install: None,
        }
    };
    ($name:literal, $install:expr) => {
        Library { install: Some($install), ..library!($name) }
    };
}

/// The first is loaded at the start. Where two export one predicate, the earlier is autoloaded.
pub static LIBRARIES: &[Library] = &[
    library!("system/core"),
    library!("system/loading"),
    library!("system/expansion"),
    library!("system/limits"),
    library!("system/interpreter"),
    library!("system/tracer"),
    library!("system/messages"),
    library!("system/reflection"),
    library!("system/attributes"),
    #[cfg(feature = "puzzle")]
    library!("nm_puzzle", crate::puzzle::install_tiles),
    #[cfg(feature = "puzzle")]
    library!("puzzle"),
];
