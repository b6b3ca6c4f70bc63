//! Loads that are all or nothing, and the check for undefined predicates.

use oxylog::{Engine, ErrorKind};

use super::all;

#[test]
fn a_load_replaces_the_last_of_its_name() {
    let mut engine = Engine::new();
    engine.load("policy", "deny(mallory). old.").unwrap();
    engine.load("people", "person(ann).").unwrap();
    let warnings = engine.load("policy", "deny(eve). unused(X).").unwrap();
    assert_eq!(warnings.len(), 1);
    assert_eq!(all::<String>(&mut engine, "deny(X) ; person(X)"), ["eve", "ann"]);
    assert!(engine.run("old").is_err());
}

#[test]
fn a_load_with_an_error_changes_nothing() {
    let mut engine = Engine::new();
    engine.load("policy", ":- dynamic seen/1. deny(mallory). allow(X) :- \\+ deny(X).").unwrap();
    let start = ":- op(700, xfx, may). :- assertz(seen(1)). :- dynamic fresh/0. deny(eve).\n";
    for mistake in ["deny(mallory.", ":- nonsense.", "atom(_).", ":- use_module(library(none))."] {
        let error = engine.load("policy", &format!("{start}{mistake}")).unwrap_err();
        assert_eq!(error.location().unwrap().line, 2, "{mistake}");
        assert!(engine.run("\\+ allow(mallory), allow(eve), \\+ seen(_)").unwrap());
        assert!(engine.run("\\+ current_op(_, _, may), \\+ current_predicate(fresh/0)").unwrap());
    }
}

#[test]
fn a_file_is_loaded_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut engine) = (folder.path().join("policy.pl"), Engine::new());
    std::fs::write(&path, "deny(mallory).").unwrap();
    engine.load_file(&path).unwrap();
    std::fs::write(&path, "deny(eve).\ndeny(mallory)).").unwrap();
    assert_eq!(engine.load_file(&path).unwrap_err().kind(), ErrorKind::Syntax);
    assert_eq!(all::<String>(&mut engine, "deny(X)"), ["mallory"]);
    std::fs::write(&path, "deny(eve).").unwrap();
    engine.load_file(&path).unwrap();
    assert_eq!(all::<String>(&mut engine, "deny(X)"), ["eve"]);
}

#[test]
fn check_names_each_undefined_call_with_its_place() {
    let mut engine = Engine::new();
    engine.register("known", || true).unwrap();
    let rules = "allow(U) :- known, member(U, [a]).\nallow(U) :- \\+ bannd(U).\nbanned(x).";
    engine.load("policy", rules).unwrap();
    let undefined = engine.check();
    assert_eq!(undefined.len(), 1);
    let text = undefined[0].to_string();
    assert!(text.contains("bannd/1") && text.contains("policy:2"), "{text}");
}

#[test]
fn a_load_inside_a_transaction_is_undone_with_it() {
    let mut engine = Engine::new();
    engine.load("policy", "deny(mallory).").unwrap();
    engine.snapshot(|engine| engine.load("policy", "deny(eve).")).unwrap();
    assert_eq!(all::<String>(&mut engine, "deny(X)"), ["mallory"]);
    engine.load("policy", "deny(bob).").unwrap();
    assert_eq!(all::<String>(&mut engine, "deny(X)"), ["bob"]);
}

#[test]
fn bundling_a_name_again_replaces_its_text() {
    let mut engine = Engine::new();
    for colour in ["red", "green"] {
        engine.configure(|builder| builder.bundle("game:colours", format!("colour({colour}).")));
        engine.consult_file("game:colours").unwrap();
        assert_eq!(all::<String>(&mut engine, "colour(X)"), [colour]);
    }
}
