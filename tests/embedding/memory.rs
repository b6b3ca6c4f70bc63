//! An engine that has been at its memory limit.

use oxylog::{Engine, ErrorKind, Limit};

use crate::{Captured, all};

const LIMIT: usize = 4 << 20;

fn small() -> Engine {
    Engine::builder().max_memory(LIMIT).build()
}

fn fill(engine: &mut Engine, step: &str) {
    let error = engine.run(&format!("between(1, inf, I), {step}, fail")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit(Limit::Memory), "{step}");
}

#[test]
fn erased_clauses_and_their_atoms_make_room() {
    for step in ["assertz(old(I))", "atom_concat(a_rather_long_name_, I, A), assertz(old(A))"] {
        let mut engine = small();
        fill(&mut engine, step);
        assert!(engine.run("retractall(old(_))").unwrap());
        engine.clone().consult_str("loaded(1). loaded(2).").unwrap();
        engine.clone().add_facts("row", (0..40_000).map(|number| (number,))).unwrap();
        assert!(engine.clone().run("forall(between(1, 40000, I), assertz(new(I)))").unwrap());
        assert!(engine.run("garbage_collect").unwrap());
        assert!(engine.memory_used() < LIMIT / 8, "{step}");
    }
}

#[test]
fn a_clause_that_is_only_a_new_atom_outlives_the_making_of_room() {
    let mut engine = small();
    fill(&mut engine, "assertz(old(I))");
    // These take the last of the room, which a refusal leaves free.
    while engine.run("assertz(old(0))").is_ok() {}
    assert!(engine.run("retractall(old(_))").unwrap());
    let [mut loading, mut asserting] = [engine.clone(), engine];
    loading.consult_str("lonely.").unwrap();
    asserting.assert("lonely").unwrap();
    for mut engine in [loading, asserting] {
        assert!(engine.run("atom_concat(other, name, _)").unwrap());
        assert!(engine.run("lonely").unwrap());
    }
}

#[test]
fn a_search_still_sees_the_erased_clauses_that_were_there_when_it_began() {
    let mut engine = small();
    engine.add_facts("row", (1..=3).map(|number| (number,))).unwrap();
    assert_eq!(all::<u8>(&mut engine, "row(X), retractall(row(_)), garbage_collect"), [1, 2, 3]);
}

#[test]
fn indexes_stay_within_the_limit() {
    let mut engine = small();
    fill(&mut engine, "J is -I, assertz(pair(I, J))");
    assert_eq!(all::<i64>(&mut engine, "pair(777, X)"), [-777]);
    assert_eq!(all::<i64>(&mut engine, "pair(X, -999)"), [999]);
    assert!(engine.memory_used() < LIMIT);
    assert!(engine.run("retractall(pair(_, _)), assertz(pair(1, 2))").unwrap());
}

#[test]
fn an_index_is_built_once_there_is_room_for_it() {
    let mut engine = small();
    engine.add_facts("wanted", (0..10_000).map(|number| (number,))).unwrap();
    fill(&mut engine, "assertz(filler(I))");
    assert!(engine.run("wanted(7), retractall(filler(_)), garbage_collect").unwrap());
    let before = engine.memory_used();
    assert!(engine.run("wanted(8)").unwrap());
    assert!(engine.memory_used() > before + 10_000 * 8);
}

#[test]
fn the_code_of_rules_that_have_run_gives_way() {
    let mut engine = small();
    engine.consult_str("same(_, _).").unwrap();
    fill(&mut engine, "assertz((rule(X) :- same(X, I), same(I, X), same(X, X)))");
    assert!(engine.run("forall(rule(_), true), retractall(rule(_))").unwrap());
}

#[test]
fn unknown_procedures_leave_nothing_behind() {
    let mut engine = small();
    engine.consult_str("early(X) :- late(X), true.").unwrap();
    engine.run("early(_)").unwrap_err();
    let calls = "forall((between(1, 60000, I), atom_concat(p, I, Name)),
        catch(call(Name, 1), error(existence_error(_, Name/1), _), true))";
    assert!(engine.run(calls).unwrap());
    engine.consult_str("late(yes). p7(seven).").unwrap();
    assert_eq!(all::<String>(&mut engine, "early(X) ; call(p7, X)"), ["yes", "seven"]);
}

#[test]
fn a_library_loads_whole_however_little_memory_is_free() {
    let errors = Captured::default();
    let mut engine = Engine::builder().max_memory(LIMIT).error_output(errors.clone()).build();
    engine.consult_str("hold(L) :- use_module(library(clpfd)), L = [_|_].").unwrap();
    fill(&mut engine, "assertz(filler(I))");
    engine.run("length(L, 25000), hold(L)").ok();
    assert!(engine.run("retractall(filler(_))").unwrap());
    assert_eq!(all::<u8>(&mut engine, "#=(X + 2 * X, 9)"), [3]);

    let mut engine = Engine::builder().max_memory(1000).error_output(errors.clone()).build();
    engine.run("use_module(library(clpfd))").ok();
    assert_eq!(errors.text(), "");
}

#[test]
fn a_conversion_stays_within_the_limit() {
    let mut engine = small();
    engine.register("texts", |texts: Vec<String>| texts.len()).unwrap();
    engine.register("rows", |rows: Vec<Vec<u64>>| rows.len()).unwrap();
    let rules = "copies(Item, List) :- length(List, 2000), maplist(=(Item), List).
        long(Atom) :- format(atom(Atom), '~`xt~10000|', []).";
    engine.consult_str(rules).unwrap();
    for goal in ["long(A), copies(A, L), texts(L, _)", "copies(1, R), copies(R, L), rows(L, _)"] {
        assert_eq!(engine.run(goal).unwrap_err().kind(), ErrorKind::Limit(Limit::Memory), "{goal}");
    }
    assert_eq!(all::<usize>(&mut engine, "copies(short, L), texts(L, X)"), [2000]);
    let answer = engine.query("long(A), copies(A, L)").unwrap().first().unwrap().unwrap();
    let error = answer.get::<Vec<String>>("L").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit(Limit::Memory));
    assert_eq!(answer.get::<Vec<oxylog::Term>>("L").unwrap().len(), 2000);
}

#[test]
fn what_is_made_and_removed_again_takes_no_room() {
    for step in [
        "assertz(A), A, abolish(A/0)",
        "A:atom_length(a, _)",
        "A:call(=(1), _)",
        "op(200, xfy, A), op(0, xfy, A)",
        "flag(A, _, 1), flag(A, _, 0)",
        "nb_setval(A, I), nb_delete(A)",
        "b_setval(A, I)",
    ] {
        let mut engine = Engine::builder().max_memory(1 << 20).build();
        let goal = format!("forall((between(1, 30000, I), atom_concat(g, I, A)), ({step}))");
        assert!(engine.run(&goal).expect(step));
        assert!(engine.run("garbage_collect, assertz(last)").unwrap());
        assert!(engine.memory_used() < 400 << 10, "{step}");
    }
}

#[test]
fn names_outlive_their_definitions_while_they_are_in_use() {
    let mut engine = Engine::new();
    let churn = "garbage_collect, forall(between(1, 50, I), atom_concat(other, I, _))";
    let operators = format!(
        "forall(between(1, 3, I), (atom_concat(o, I, A), op(123, xfy, A))), garbage_collect,
         current_op(123, _, X), forall(current_op(123, _, O), op(0, xfy, O)), {churn}"
    );
    assert_eq!(all::<String>(&mut engine, &operators), ["o1", "o2", "o3"]);
    let rule = format!("rule :- abolish(rule/0), {churn}, atom_length(_, _), true.");
    engine.consult_str(&format!(":- dynamic rule/0. {rule}")).unwrap();
    let error = engine.run("rule").unwrap_err();
    assert!(error.diagnostics()[0].to_string().contains("rule/0"), "{error:?}");
}

#[test]
fn counters_and_flags_leave_room_for_a_query() {
    for step in ["flag(A, _, I)", "create_prolog_flag(A, I, [])"] {
        let mut engine = small();
        fill(&mut engine, &format!("atom_concat(g, I, A), {step}"));
        assert!(engine.run("garbage_collect, flag(g1, _, 0), numlist(1, 1000, _)").expect(step));
    }
}

#[test]
fn queries_that_never_run_or_are_dropped_leave_nothing_behind() {
    let mut engine = small();
    for number in 0..15_000 {
        engine.prepare(&format!("X = a{number:0200}")).unwrap();
        engine.query(&format!("f(b{number:0200}, x y)")).unwrap_err();
        assert!(engine.memory_used() < LIMIT);
    }
    let prepare = |number| {
        let prepared = engine.prepare(&format!("X = a{number}, atom(X)")).unwrap();
        assert!(engine.query_prepared(&prepared).unwrap().advance().unwrap());
        prepared
    };
    let kept = (0..3000).map(prepare).collect::<Vec<_>>().swap_remove(7);
    assert!(engine.run("garbage_collect, garbage_collect").unwrap());
    assert!(engine.memory_used() < LIMIT / 8);
    assert!(engine.run("set_prolog_flag(gc_stress, true)").unwrap());
    for prepared in std::iter::repeat_n(kept, 100) {
        let query = engine.query_prepared(&prepared).unwrap();
        drop(prepared);
        assert_eq!(query.first().unwrap().unwrap().get::<String>("X").unwrap(), "a7");
    }
}
