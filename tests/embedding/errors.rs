use oxylog::{Engine, ErrorKind, Severity};

use crate::{Captured, all};

#[test]
fn a_half_typed_query_has_a_place() {
    let mut engine = Engine::new();
    for text in ["foo(", "X = 'abc", "", "a. b.", "X = [1,\n  2"] {
        let error = engine.query(text).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Syntax, "{text}");
        assert_eq!(error.location().unwrap().file, "<query>");
    }
    let error = engine.query("true,\n  f(a b)").unwrap_err();
    assert_eq!(error.location().unwrap().line, 2);
    assert!(engine.run("true.").unwrap());
}

#[test]
fn loading_reports_everything_and_keeps_the_good_clauses() {
    let mut engine = Engine::new();
    let error =
        engine.consult_str("p(1).\np(2 3).\np(Unused).\n:- nothing.\natom(a).\np(4).").unwrap_err();
    let found: Vec<_> = error
        .diagnostics()
        .iter()
        .map(|d| (d.severity, d.location.as_ref().unwrap().line))
        .collect();
    assert_eq!(
        found,
        [(Severity::Error, 2), (Severity::Warning, 3), (Severity::Error, 4), (Severity::Error, 5)]
    );
    assert_eq!(error.kind(), ErrorKind::Syntax);
    assert!(error.to_string().ends_with("(and 2 more errors)"), "{error}");
    assert_eq!(all::<Option<i64>>(&mut engine, "p(X)"), [Some(1), None, Some(4)]);
}

#[test]
fn warnings_are_returned_and_not_printed() {
    let errors = Captured::default();
    let mut engine = Engine::builder().error_output(errors.clone()).build();
    assert_eq!(engine.consult_str("p(X).\n:- fail.").unwrap().len(), 2);
    assert_eq!(errors.text(), "");
    assert!(engine.run("print_message(warning, format(\"low on ~w\", [tea]))").unwrap());
    assert_eq!(errors.text(), "warning: low on tea\n");
}

#[test]
fn halt_is_only_an_error() {
    let mut engine = Engine::new();
    assert_eq!(engine.run("catch(halt(3), _, true)").unwrap_err().kind(), ErrorKind::Halt(3));
    assert_eq!(engine.consult_str("a. :- halt. b.").unwrap_err().kind(), ErrorKind::Halt(0));
    assert!(engine.run("a, \\+ current_predicate(b/0)").unwrap());
}

#[test]
fn an_exception_is_a_term_with_a_backtrace() {
    let mut engine = Engine::new();
    engine.consult_str("outer :- inner(_), nl. inner(X) :- atom_length(X, _), nl.").unwrap();
    assert_eq!(engine.run("throw(mine(1))").unwrap_err().term().unwrap().to_string(), "mine(1)");
    assert_eq!(
        engine.run("outer").unwrap_err().diagnostics()[0].notes,
        ["in inner/1, called from outer/0"]
    );
}

#[test]
fn a_second_text_extends_the_first() {
    let mut engine = Engine::new();
    engine.consult_str("p(1).").unwrap();
    assert_eq!(all::<i64>(&mut engine, "p(X)"), [1]);
    assert_eq!(engine.consult_str("p(2).").unwrap(), []);
    assert_eq!(all::<i64>(&mut engine, "p(X)"), [1, 2]);
}

#[test]
fn input_is_empty_unless_it_is_given() {
    assert_eq!(all::<String>(&mut Engine::new(), "read(X)"), ["end_of_file"]);
    assert_eq!(
        all::<String>(&mut Engine::builder().input(&b"hello.\n"[..]).build(), "read(X)"),
        ["hello"]
    );
}

#[test]
fn a_hosts_domain_is_named_readably() {
    for (domain, words) in [
        ("open_door", "an open door"),
        ("user_name", "a user name"),
        ("not_empty", "a value that is not empty"),
        ("nm_solve_option", "a valid nm_solve_option"),
    ] {
        let message = oxylog::Error::domain_error(domain, 1).to_string();
        assert_eq!(message, format!("expected {words}, found 1"));
    }
}

#[test]
fn a_status_that_is_too_large_does_not_halt() {
    assert_eq!(crate::formal(&mut Engine::new(), "halt(4294967296)"), "representation_error(int)");
}

#[test]
fn errors_name_their_place() {
    let mut engine = Engine::new();
    let answer = engine.query("Age = old").unwrap().first().unwrap().unwrap();
    let error = answer.get::<u8>("Age").unwrap_err();
    assert_eq!(format!("{error:?}"), "Conversion\nerror: Age: expected an integer, found old");
    assert_eq!(
        " ".parse::<oxylog::Term>().unwrap_err().to_string(),
        "<term>:1:1: syntax error: the term is empty"
    );
    engine.register("small", |_: u8| true).unwrap();
    assert_eq!(
        engine.run("small(256)").unwrap_err().to_string(),
        "small/1: 256 does not fit in u8"
    );
    assert!(
        engine.run("assertz(small(1))").unwrap_err().to_string().ends_with("it is written in Rust")
    );
}
