//! The host's own data in a query: loans, opaque values, inputs and errors.

use std::collections::HashSet;
use std::sync::Arc;

use oxylog::{Engine, Opaque, Step, Term};

struct World {
    health: i64,
}

fn game() -> Engine {
    let mut engine = Engine::new();
    let hurt = |call: &mut oxylog::Call| {
        let world = call.context::<World>()?;
        world.health -= 1;
        let health = world.health;
        call.set(0, health);
        Ok(true)
    };
    engine.register_raw("hurt", 1, hurt).unwrap();
    engine
}

#[test]
fn a_loan_lasts_for_one_query() {
    let (mut engine, mut world) = (game(), World { health: 5000 });
    let mut query = engine.query("repeat, hurt(0), !").unwrap().with(&mut world);
    while query.step(100).unwrap() == Step::Paused {}
    drop(query);
    assert_eq!(world.health, 0);
    let error = engine.run("hurt(_)").unwrap_err().to_string();
    assert!(error.contains("World") && error.contains("Query::with"), "{error}");
}

#[test]
fn a_cleanup_has_the_loan_and_a_leaked_query_does_not_keep_it() {
    let (mut engine, mut world) = (game(), World { health: 3 });
    let goal = "setup_call_cleanup(true, member(_, [a, b]), hurt(_))";
    engine.query(goal).unwrap().with(&mut world).first().unwrap();
    assert_eq!(world.health, 2);
    let mut query = engine.query(goal).unwrap().with(&mut world);
    query.next().unwrap().unwrap();
    std::mem::forget(query);
    assert!(engine.run("hurt(_)").is_err());
    assert_eq!(world.health, 2);
}

#[test]
fn an_opaque_value_lives_while_something_holds_it() {
    let (mut engine, value) = (Engine::new(), Arc::new(7));
    engine.register("open_it", |held: Opaque<Arc<i32>>| **held).unwrap();
    let query = engine.query("assertz(kept(It))").unwrap();
    query.bind("It", Opaque::new(value.clone())).first().unwrap();
    assert!(engine.run("garbage_collect_atoms, kept(It), open_it(It, 7)").unwrap());
    assert!(engine.run("kept(It), term_to_atom(It, Text), open_it(Text, _)").is_err());
    assert_eq!(Arc::strong_count(&value), 2);
    engine.retract_all("kept(_)".parse::<Term>().unwrap()).unwrap();
    engine.run("garbage_collect_atoms").unwrap();
    assert_eq!(Arc::strong_count(&value), 1);
}

#[test]
fn dropped_opaque_values_do_not_pile_up() {
    let (mut engine, value) = (Engine::new(), Arc::new(7));
    let source = value.clone();
    engine.register("make", move || Opaque::new(source.clone())).unwrap();
    assert!(engine.run("forall(between(1, 100000, _), make(_))").unwrap());
    assert!(Arc::strong_count(&value) < 50_000, "{}", Arc::strong_count(&value));
    drop(engine);
    assert_eq!(Arc::strong_count(&value), 1);
}

#[test]
fn equal_terms_hash_alike() {
    let texts = ["f(1, [a, b])", "f(1, [a|[b]])", "f(1.0, [a, b])", "\"a\"", "a"];
    let terms: HashSet<Term> = texts.iter().map(|text| text.parse().unwrap()).collect();
    assert_eq!(terms.len(), 4);
}

#[test]
fn a_forgotten_input_is_an_error() {
    let mut engine = Engine::new();
    engine.consult_str("admin(ann).").unwrap();
    let admin = engine.prepare("admin(User)").unwrap().inputs(["User"]).unwrap();
    let error = engine.query_prepared(&admin).unwrap().first().unwrap_err();
    assert!(error.to_string().contains("User"), "{error}");
    assert!(engine.query_prepared(&admin).unwrap().bind("User", "ann").first().unwrap().is_some());
    assert!(admin.inputs(["Usr"]).is_err());
}

#[test]
fn threads_clone_an_engine_through_a_reference() {
    let mut engine = Engine::new();
    engine.consult_str("double(X, Y) :- Y is 2 * X.").unwrap();
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| assert!(engine.clone().run("double(2, 4)").unwrap()));
        }
    });
}

#[test]
fn an_error_has_its_clause_its_callers_and_the_hosts_own_cause() {
    let mut engine = Engine::new();
    engine.register("parse", |text: String| text.parse::<u8>()).unwrap();
    let rules = "outer(X) :- inner(X), true(X).\n\ninner(X) :- parse(X, N), true(N).\ntrue(_).\nlast(X) :- atom_length(X, _).";
    engine.load("rules", rules).unwrap();
    let error = engine.run("outer(twelve)").unwrap_err();
    assert!(error.downcast_ref::<std::num::ParseIntError>().is_some());
    assert!(error.downcast_ref::<std::fmt::Error>().is_none());
    let place = error.location().unwrap();
    assert_eq!((&*place.file, place.line), ("rules", 3));
    let callers: Vec<_> = error.backtrace().iter().map(|frame| &*frame.predicate).collect();
    assert_eq!(callers, ["inner/1", "outer/1"]);
    assert_eq!(engine.run("last(_)").unwrap_err().location().unwrap().line, 5);
}
