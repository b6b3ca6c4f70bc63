//! The builtin predicates, one file a topic, and the table of libraries.
//!
//! A builtin is one function and one row. Names that start with `$` serve the libraries.

mod attributes;
mod calendar;
mod character_io;
mod characters;
pub mod clauses;
mod control;
mod conversions;
mod csv;
mod dicts;
mod documentation;
mod files;
mod flags;
mod format;
mod format_numbers;
mod globals;
mod json;
mod lambdas;
mod loading;
mod modules;
mod numbers;
mod operators;
mod patterns;
mod predicates;
mod references;
mod sink;
mod solutions;
mod sorting;
mod stream_control;
mod stream_properties;
mod substrings;
mod term_io;
mod terms;
mod text;
mod unification;

use std::sync::LazyLock;

use crate::load::autoload::{self, Library};
use crate::machine::{Builtin, Machine, Runtime};

/// A machine with all the builtins and libraries.
pub fn machine() -> Box<Machine> {
    static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime {
        builtins: table(),
        autoload: autoload::autoload,
        rewriting: |machine| machine,
    });
    let mut machine = Machine::new(&RUNTIME);
    autoload::install(&mut machine, LIBRARIES);
    machine
}

fn table() -> Vec<Builtin> {
    [
        crate::machine::PRIMITIVES,
        control::BUILTINS,
        unification::BUILTINS,
        terms::BUILTINS,
        sorting::BUILTINS,
        clauses::BUILTINS,
        references::BUILTINS,
        predicates::BUILTINS,
        modules::BUILTINS,
        loading::BUILTINS,
        flags::BUILTINS,
        globals::BUILTINS,
        attributes::BUILTINS,
        crate::tabling::BUILTINS,
        crate::constraints::BUILTINS,
        #[cfg(feature = "puzzle")]
        crate::puzzle::BUILTINS,
        #[cfg(feature = "puzzle")]
        crate::puzzle::SPACE_BUILTINS,
        conversions::BUILTINS,
        substrings::BUILTINS,
        characters::BUILTINS,
        character_io::BUILTINS,
        term_io::BUILTINS,
        operators::BUILTINS,
        format::BUILTINS,
        stream_control::BUILTINS,
        stream_properties::BUILTINS,
        csv::BUILTINS,
        json::BUILTINS,
        dicts::BUILTINS,
        patterns::BUILTINS,
        calendar::BUILTINS,
        numbers::BUILTINS,
        files::BUILTINS,
        solutions::BUILTINS,
        lambdas::BUILTINS,
        documentation::BUILTINS,
    ]
    .concat()
}

macro_rules! library {
    ($name:literal) => {
        Library {
            name: $name,
            text: include_str!(concat!("../../library/", $name, ".pl")),
            install: None,
        }
    };
    // One module, whose text goes on in the files of a folder.
    ($name:literal: $($part:literal)+) => {
        Library {
            text: concat!(
                include_str!(concat!("../../library/", $name, ".pl")),
                $("\n", include_str!(concat!("../../library/", $name, "/", $part, ".pl"))),+
            ),
            ..library!($name)
        }
    };
    ($name:literal, $install:expr) => {
        Library { install: Some($install), ..library!($name) }
    };
}

/// The first is loaded at the start. Where two export one predicate, the earlier is autoloaded.
static LIBRARIES: &[Library] = &[
    library!("system/core"),
    library!("system/loading"),
    library!("system/paths"),
    library!("system/expansion"),
    library!("system/limits"),
    library!("system/interpreter"),
    library!("system/tracer"),
    library!("system/help"),
    library!("system/messages"),
    library!("system/reflection"),
    library!("system/attributes"),
    #[cfg(feature = "puzzle")]
    library!("nm_puzzle", crate::puzzle::install_tiles),
    #[cfg(feature = "puzzle")]
    library!("puzzle": "options" "problem" "search" "facts" "unfolding" "symbolic" "questions"
        "mistakes" "check" "play" "pictures" "graph" "guide"),
    library!("system/output"),
    library!("system/term_io"),
    library!("system/streams"),
    library!("system/flags"),
    library!("system/options"),
    library!("system/numbers"),
    library!("system/records"),
    library!("system/declarations"),
    library!("system/depth"),
    library!("system/dicts"),
    library!("system/functions"),
    library!("system/tries"),
    library!("system/digests"),
    library!("lists"),
    library!("apply"),
    library!("error"),
    library!("yall"),
    library!("pairs"),
    library!("assoc"),
    library!("ordsets"),
    library!("heaps"),
    library!("aggregate"),
    library!("solution_sequences"),
    library!("option"),
    library!("readutil"),
    library!("gensym"),
    library!("random"),
    library!("strings"),
    library!("listing"),
    library!("terms"),
    library!("debug"),
    library!("statistics"),
    library!("filesex"),
    library!("pure_input"),
    library!("dcg/basics"),
    library!("dcg/high_order"),
    library!("rbtrees"),
    library!("nb_set"),
    library!("hashtable"),
    library!("ugraphs"),
    library!("csv"),
    library!("pcre": "notation"),
    library!("wildcards"),
    library!("charsio"),
    library!("prolog_code"),
    library!("pprint"),
    library!("date"),
    library!("ctypes"),
    library!("backcomp"),
    library!("main"),
    library!("plunit"),
    library!("dicts"),
    library!("http/json"),
    library!("record"),
    library!("broadcast"),
    library!("arithmetic"),
    library!("quintus"),
    library!("thread"),
    library!("check"),
    library!("explain"),
    library!("transactions"),
    library!("edit"),
    library!("oset"),
    library!("portray_text"),
    library!("readln"),
    library!("porter_stem"),
    library!("utf8"),
    library!("base64"),
    library!("uri"),
    library!("lazy_lists"),
    library!("settings"),
    library!("persistency"),
    library!("optparse"),
    library!("scryer/basics"),
    library!("scryer/reif"),
    library!("scryer/lambda"),
    library!("dif"),
    library!("freeze"),
    library!("when"),
    library!("tabling"),
    library!("wfs"),
    library!("clpfd": "domains" "sets" "expressions" "reification" "globals" "labeling" "residuals"),
    library!("clpb": "diagrams"),
    library!("system/unsupported"),
];
