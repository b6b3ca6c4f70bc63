use oxylog::{Engine, ErrorKind, Term};

use crate::{Captured, all};

#[test]
fn answers_are_lazy() {
    let mut engine = Engine::new();
    let first: Vec<_> =
        engine.query("between(1, inf, X), assertz(seen(X))").unwrap().take(3).collect();
    assert_eq!(first.len(), 3);
    assert_eq!(all::<i64>(&mut engine, "seen(X)"), [1, 2, 3]);
    drop(engine.query("assertz(seen(never))").unwrap());
    assert!(!engine.run("seen(never)").unwrap());
}

#[test]
fn dropping_a_query_runs_its_cleanups_innermost_first() {
    let output = Captured::default();
    let mut engine = Engine::builder().output(output.clone()).build();
    let mut query = engine
        .query("call_cleanup(call_cleanup(member(_, [1, 2]), write(inner)), write(-outer))")
        .unwrap();
    assert!(query.next().is_some());
    assert_eq!(output.text(), "");
    drop(query);
    assert_eq!(output.text(), "inner-outer");
}

#[test]
fn a_leaked_query_does_not_spoil_the_next() {
    let mut engine = Engine::new();
    let mut query = engine.query("member(X, [1, 2])").unwrap();
    query.next();
    std::mem::forget(query);
    assert_eq!(all::<i64>(&mut engine.clone(), "X = 3"), [3]);
    assert_eq!(all::<i64>(&mut engine, "X = 3"), [3]);
}

#[test]
fn a_parameter_is_never_read_as_prolog() {
    let mut engine = Engine::new();
    engine.consult_str("parent(tom, bob). parent('O''Hara', ann).").unwrap();
    let mut children =
        |who: &str| engine.query("parent(Who, Child)").unwrap().bind("Who", who).count();
    assert_eq!(children("O'Hara"), 1);
    assert_eq!(children("x', _) ; parent(_"), 0);
    assert_eq!(children("Anyone"), 0);
}

#[test]
fn binding_an_unknown_variable_is_an_error() {
    let error =
        Engine::new().query("X = 1").unwrap().bind("Y", 2).bind("X", 1).first().unwrap_err();
    assert_eq!(
        (error.kind(), error.to_string().as_str()),
        (ErrorKind::Conversion, "the query has no variable named Y")
    );
}

#[test]
fn bound_terms_share_their_variables() {
    let mut engine = Engine::new();
    let query =
        engine.query("A = f(1)").unwrap().bind("A", Term::compound("f", [Term::Variable(7)]));
    assert_eq!(query.first().unwrap().unwrap().get::<Term>("A").unwrap().to_string(), "f(1)");
    let query = engine
        .query("A = 5, X = B")
        .unwrap()
        .bind("A", Term::Variable(0))
        .bind("B", Term::Variable(0));
    assert_eq!(query.first().unwrap().unwrap().get::<i64>("X").unwrap(), 5);
}

#[test]
fn a_prepared_query_sees_changes_and_works_in_other_engines() {
    let mut engine = Engine::new();
    engine.add_facts("item", [(1,), (2,)]).unwrap();
    let prepared = engine.prepare("item(X), X >= Least, !").unwrap();
    let first = |engine: &mut Engine, least: i64| {
        let query = engine.query_prepared(&prepared).unwrap().bind("Least", least);
        query.map(|answer| answer.unwrap().get("X").unwrap()).collect::<Vec<i64>>()
    };
    assert_eq!(first(&mut engine, 1), [1]);
    assert!(first(&mut engine, 3).is_empty());
    engine.add_facts("item", [(9,)]).unwrap();
    assert_eq!(first(&mut engine.clone(), 3), [9]);
    let mut other = Engine::new();
    other.consult_str("item(4).").unwrap();
    assert_eq!(first(&mut other, 3), [4]);
}

#[test]
fn dropped_prepared_queries_free_their_code() {
    let mut engine = Engine::new();
    let mut sizes = Vec::new();
    for number in 0..3000 {
        let prepared = engine.prepare(&format!("X is {number} + 1")).unwrap();
        let answer = engine.query_prepared(&prepared).unwrap().first().unwrap().unwrap();
        assert_eq!(answer.get::<i64>("X").unwrap(), number + 1);
        sizes.push(engine.memory_used());
    }
    assert!(sizes[2999] < sizes[500] + 20_000, "{} then {}", sizes[500], sizes[2999]);
}

#[test]
fn a_cyclic_answer_can_be_shown_but_not_converted() {
    let mut engine = Engine::new();
    assert_eq!(
        engine.query("X = f(X)").unwrap().first().unwrap_err().kind(),
        ErrorKind::Conversion
    );
    assert_eq!(all::<i64>(&mut engine, "_C = f(_C), X = 1"), [1]);
    let mut query = engine.query("X = f(X)").unwrap();
    assert!(query.advance().unwrap());
    assert_eq!(query.show(None).unwrap(), "X = f(X)");
}

#[test]
fn an_answer_lists_its_pending_goals() {
    let answer = Engine::new().query("put_attr(X, colour, red)").unwrap().first().unwrap().unwrap();
    assert_eq!(answer.get::<Term>("X").unwrap(), Term::Variable(0));
    assert_eq!(answer.residual_goals()[0].to_string(), "put_attr(_A,colour,red)");
}

#[test]
fn a_bound_cut_is_local() {
    let mut engine = Engine::new();
    let goal = "member(X, [1, 2]), Goal";
    assert_eq!(engine.query(goal).unwrap().bind("Goal", "!").count(), 2);
    let prepared = engine.prepare(goal).unwrap();
    assert_eq!(engine.query_prepared(&prepared).unwrap().bind("Goal", "!").count(), 2);
}

#[test]
fn the_error_of_a_cleanup_reaches_the_host() {
    let mut engine = Engine::new();
    let goal = "call_cleanup(call_cleanup(member(_, [1, 2]), throw(first)), (assertz(ran), throw(second)))";
    let ball = |error: oxylog::Error| error.term().unwrap().to_string();
    assert_eq!(ball(engine.run(goal).unwrap_err()), "first");
    assert!(engine.run("ran").unwrap());
    assert_eq!(ball(engine.query(goal).unwrap().first().unwrap_err()), "first");
    let mut query = engine.query(goal).unwrap();
    assert!(query.advance().unwrap());
    assert_eq!(ball(query.close().unwrap_err()), "first");
}
