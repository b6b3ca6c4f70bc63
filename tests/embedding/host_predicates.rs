use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use oxylog::{Engine, Error, ErrorKind, Limit, Term};

use crate::{all, formal};

#[test]
fn tests_functions_and_options() {
    let mut engine = Engine::new();
    engine.register("even", |n: i64| n % 2 == 0).unwrap();
    engine.register("answer", || 42).unwrap();
    engine.register("half", |n: i64| (n % 2 == 0).then_some(n / 2)).unwrap();
    engine.register("join", |parts: Vec<String>, glue: String| parts.join(&glue)).unwrap();
    assert_eq!(all::<i64>(&mut engine, "between(1, 6, N), half(N, X), \\+ even(X)"), [1, 3]);
    assert_eq!(
        all::<String>(&mut engine, "answer(42), \\+ answer(1), join([a, b], -, X)"),
        ["a-b"]
    );
}

#[test]
fn a_wrong_argument_is_an_iso_error() {
    let mut engine = Engine::new();
    engine.register("byte", |_: u8| ()).unwrap();
    assert_eq!(formal(&mut engine, "byte(_)"), "instantiation_error");
    assert_eq!(formal(&mut engine, "byte(one)"), "type_error(integer,one)");
    assert_eq!(formal(&mut engine, "byte(300)"), "representation_error(u8)");
    assert_eq!(
        engine.run("byte(one)").unwrap_err().to_string(),
        "byte/1: expected an integer, found one"
    );
}

#[test]
fn errors_become_exceptions() {
    let mut engine = Engine::new();
    engine.register("parse", |text: String| text.parse::<i64>()).unwrap();
    engine
        .register("refuse", |why: Term| {
            Err::<(), _>(Error::throw(Term::compound("refused", [why])))
        })
        .unwrap();
    engine
        .register("positive", |n: i64| {
            if n > 0 { Ok(()) } else { Err(Error::domain_error("positive", n).because("too low")) }
        })
        .unwrap();
    assert_eq!(formal(&mut engine, "parse(x, _)"), "host_error('invalid digit found in string')");
    assert_eq!(all::<String>(&mut engine, "catch(refuse(now), refused(X), true)"), ["now"]);
    assert_eq!(
        engine.run("positive(0)").unwrap_err().to_string(),
        "positive/1: expected a positive, found 0: too low"
    );
}

#[test]
fn an_iterator_is_advanced_on_demand_and_dropped_at_a_cut() {
    let pulled = Arc::new(AtomicUsize::new(0));
    let mut engine = Engine::new();
    let counter = pulled.clone();
    let naturals = move || {
        let counter = counter.clone();
        (0_i64..).inspect(move |_| _ = counter.fetch_add(1, Ordering::Relaxed))
    };
    engine.register_iter("natural", naturals).unwrap();
    let mut query = engine.query("natural(X), X >= 4, !").unwrap();
    assert_eq!(query.next().unwrap().unwrap().get::<i64>("X").unwrap(), 4);
    assert_eq!((pulled.load(Ordering::Relaxed), Arc::strong_count(&pulled)), (5, 2));
}

#[test]
fn a_finished_iterator_leaves_no_choice_point() {
    let mut engine = Engine::new();
    engine.register_iter("upto", |n: i64| 1..=n).unwrap();
    let mut query = engine.query("upto(2, X)").unwrap();
    assert!(query.advance().unwrap() && query.may_have_more());
    assert!(query.advance().unwrap() && !query.may_have_more());
    drop(query);
    assert!(engine.run("upto(3, 2), \\+ upto(0, _)").unwrap());
}

#[test]
fn a_panic_ends_only_the_query() {
    let mut engine = Engine::new();
    engine.register("explode", |n: i64| assert!(n != 1, "boom")).unwrap();
    let error = engine.run("catch(explode(1), _, true)").unwrap_err();
    assert_eq!(
        (error.kind(), error.to_string().as_str()),
        (ErrorKind::HostPanic, "the host predicate explode/1 panicked: boom")
    );
    assert!(engine.run("explode(2)").unwrap());
}

#[test]
fn a_raw_predicate_keeps_the_callers_variables() {
    let mut engine = Engine::new();
    let wrap = |call: &mut oxylog::Call| {
        let inner: Term = call.get(0)?;
        call.set(1, Term::compound("box", [inner]));
        Ok(true)
    };
    engine.register_raw("wrap", 2, wrap).unwrap();
    assert_eq!(all::<i64>(&mut engine, "wrap(f(X), B), B = box(f(3))"), [3]);
}

#[test]
fn reserved_memory_counts_until_it_is_dropped() {
    let mut engine = Engine::builder().max_memory(8 << 20).build();
    let hold = |call: &mut oxylog::Call| {
        let reservation = call.reserve(5 << 20)?;
        call.retry(move |_| {
            drop(reservation);
            Ok(false)
        });
        Ok(true)
    };
    engine.register_raw("hold", 0, hold).unwrap();
    assert_eq!(engine.run("hold, hold").unwrap_err().kind(), ErrorKind::Limit(Limit::Memory));
    assert!(engine.run("once(hold), once(hold)").unwrap());
}

#[test]
fn long_host_work_can_be_cancelled() {
    let mut engine = Engine::new();
    let handle = engine.cancel_handle();
    let spin = move |call: &mut oxylog::Call| {
        call.check()?;
        handle.cancel();
        call.check().map(|()| true)
    };
    engine.register_raw("spin", 0, spin).unwrap();
    assert_eq!(engine.run("catch(spin, _, true)").unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn names_that_are_taken_are_refused() {
    let mut engine = Engine::new();
    engine.consult_str("mine(1).").unwrap();
    assert!(engine.register("mine", || 2).is_err());
    assert!(engine.register("atom_length", |_: String| 0).is_err());
    engine.register("version", || 1).unwrap();
    engine.register("version", || 2).unwrap();
    assert_eq!(all::<i64>(&mut engine, "version(X)"), [2]);
    assert!(engine.consult_str("version(3).").is_err());
}
