//! Tables and constraints across queries, limits, reloads and clones.

use oxylog::{Engine, ErrorKind};

use crate::{all, formal};

const COUNTING: &str = "
    :- table upto/2, step/2, endless/1.
    upto(Limit, N) :- step(Limit, N).
    upto(_, 0).
    step(Limit, N) :- upto(Limit, M), M < Limit, N is M + 1, ( retract(stop(N, How)) -> How ; true ).
    endless(0).
    endless(N) :- endless(M), N is M + 1.
    :- dynamic stop/2.";

#[test]
fn an_aborted_query_leaves_no_partial_table() {
    for how in ["abort", "halt", "(repeat, fail)", "throw(up)"] {
        let mut engine = Engine::builder().max_inferences(100_000).build();
        engine.consult_str(COUNTING).unwrap();
        engine.run(&format!("assertz(stop(5, {how})), upto(9, _)")).unwrap_err();
        assert_eq!(all::<u8>(&mut engine, "upto(9, X)").len(), 10, "{how}");
    }
}

#[test]
fn mutual_recursion_does_not_redo_old_answers() {
    let mut engine = Engine::builder().max_inferences(200_000).build();
    engine.consult_str(COUNTING).unwrap();
    assert_eq!(all::<u32>(&mut engine, "aggregate_all(count, upto(5000, _), X)"), [5001]);
}

#[test]
fn tables_count_against_the_memory_limit() {
    let mut engine = Engine::builder().max_memory(8 << 20).build();
    engine.consult_str(COUNTING).unwrap();
    assert_eq!(formal(&mut engine, "endless(_)"), "resource_error(memory)");
    engine.run("catch(endless(_), error(resource_error(_), _), numlist(1, 200000, _))").unwrap();
    let filling = "between(1, inf, N), Limit is -N, upto(Limit, _), fail";
    assert_eq!(formal(&mut engine, filling), "resource_error(memory)");
    engine.run("abolish_all_tables, upto(1000, 1000)").unwrap();
}

#[test]
fn loading_clears_tables() {
    let folder = tempfile::tempdir().unwrap();
    let (rules, facts) = (folder.path().join("rules.pl"), folder.path().join("facts.pl"));
    let mut engine = Engine::new();
    let mut load = |path: &std::path::Path, text: &str| {
        std::fs::write(path, text).unwrap();
        engine.consult_file(path).unwrap();
        all::<u8>(&mut engine, "catch(p(X), _, fail)")
    };
    load(&facts, "q(1).");
    assert_eq!(load(&rules, ":- table p/1.  p(X) :- q(X).  p(1)."), [1]);
    assert_eq!(load(&facts, "q(2)."), [2, 1]);
    assert_eq!(load(&rules, ":- table p/1.  p(3).  p(3)."), [3]);
    assert_eq!(load(&rules, "p(4).  p(4)."), [4, 4]);
}

#[test]
fn a_clone_has_tables_of_its_own() {
    let mut engine = Engine::new();
    engine.consult_str(":- table p/1.  :- dynamic q/1.  p(X) :- q(X).  q(old).").unwrap();
    engine.run("p(_), retract(q(old)), assertz(q(new)), garbage_collect").unwrap();
    let mut clone = engine.clone();
    assert_eq!(all::<String>(&mut clone, "abolish_all_tables, p(X)"), ["new"]);
    assert_eq!(all::<String>(&mut engine, "p(X)"), ["old"]);
}

#[test]
fn a_long_propagation_meets_the_limits() {
    let mut engine = Engine::builder().max_inferences(100_000).build();
    engine.run("use_module(library(clpfd))").unwrap();
    let error = engine.run("[X, Y] ins 0..1000000000000, X #< Y, Y #< X").unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Limit(_)), "{error}");
}
