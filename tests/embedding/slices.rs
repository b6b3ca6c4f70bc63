//! Queries that are left and taken up again, by hand and as futures.

use std::pin::pin;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Wake, Waker};

use oxylog::{Engine, ErrorKind, Limit, Query, Step, Term};

/// The value of `X` in every answer, and how often the query paused.
fn stepped(mut query: Query, slice: u64) -> (Vec<Term>, usize) {
    let (mut values, mut pauses) = (Vec::new(), 0);
    loop {
        match query.step(slice).unwrap() {
            Step::Answer(answer) => values.push(answer.get("X").unwrap()),
            Step::Paused => pauses += 1,
            _ => return (values, pauses),
        }
    }
}

/// The value of `X` in every answer of a goal that has some, run without a pause.
fn unpaused(engine: &Engine, goal: &str) -> Vec<Term> {
    let values = super::all(&mut engine.clone(), goal);
    assert!(!values.is_empty(), "{goal}");
    values
}

const PROGRAM: &str = "
    count(0) :- !.
    count(N) :- M is N - 1, count(M).
    :- table path/2.
    path(X, Y) :- path(X, Z), edge(Z, Y).
    path(X, Y) :- edge(X, Y).
    edge(X, Y) :- between(1, 40, X), Y is X mod 40 + 1.
    queens(N, Qs) :- length(Qs, N), Qs ins 1..N, safe(Qs), label(Qs).
    safe([]).
    safe([Q|Qs]) :- foldl(apart(Q), Qs, 1, _), safe(Qs).
    apart(Q, R, D, E) :- Q #\\= R, Q #\\= R + D, Q #\\= R - D, E is D + 1.
";

#[test]
fn slices_of_any_length_give_the_same_answers() {
    let mut original = Engine::new();
    original.consult_str(&format!(":- use_module(library(clpfd)). {PROGRAM}")).unwrap();
    for goal in [
        "member(X, [a, b, c]), count(30000)",
        "findall(_N, (between(1, 3000, _N), _N mod 700 =:= 0), X)",
        "aggregate_all(count, path(_, _), X)",
        "catch((count(3000), throw(ball)), X, count(3000))",
        "freeze(_V, (count(3000), X = woken)), _V = 1",
        "setup_call_cleanup(count(2000), member(X, [1, 2]), count(2000))",
        "atom_length(a, X), \\+ (sub_atom('a fairly long text that has a great many parts in it', _, _, _, _), fail)",
        "with_output_to(string(X), forall(between(1, 2000, _N), (_N mod 500 > 0 ; write(_N))))",
        "call_with_inference_limit(count(100000), 5000, X)",
        "snapshot((assertz(added(1)), count(3000), added(X))), \\+ catch(added(_), _, fail)",
        "queens(7, X)",
    ] {
        let expected = unpaused(&original, goal);
        for slice in [1, 7, 500] {
            let (values, pauses) = stepped(original.clone().into_query(goal), slice);
            assert_eq!(values, expected, "{goal}");
            assert!(pauses > 0, "{goal} in slices of {slice}");
        }
    }
}

#[test]
fn a_slice_is_about_as_long_as_asked() {
    let mut engine = Engine::new();
    engine.consult_str("count(0) :- !. count(N) :- M is N - 1, count(M).").unwrap();
    let (_, pauses) = stepped(engine.query("count(1000000), X = 1").unwrap(), 10_000);
    assert!((95..=105).contains(&pauses), "{pauses}");
}

#[test]
fn limits_count_across_slices() {
    let mut engine = Engine::builder().max_inferences(10_000).build();
    let mut query = engine.query("repeat, fail").unwrap();
    let error = (0..200).find_map(|_| query.step(100).err()).expect("the limit is reached");
    assert_eq!(error.kind(), ErrorKind::Limit(Limit::Inferences));
    assert_eq!(query.step(100).unwrap(), Step::Done);
}

#[test]
fn a_paused_query_can_be_finished_at_once_or_dropped() {
    let goal = "setup_call_cleanup(true, (between(1, 9000, X), X > 8999), assertz(cleaned))";
    let mut query = Engine::new().into_query(goal);
    assert_eq!(query.step(3000).unwrap(), Step::Paused);
    assert_eq!(query.next().unwrap().unwrap().get::<i32>("X").unwrap(), 9000);
    let mut query = query.into_engine().unwrap().into_query(goal);
    assert_eq!(query.step(3000).unwrap(), Step::Paused);
    assert!(query.into_engine().unwrap().run("aggregate_all(count, cleaned, 2)").unwrap());
}

#[test]
fn an_owned_query_gives_its_engine_back_after_a_syntax_error() {
    let mut query = Engine::new().into_query("f(");
    assert_eq!(query.step(10).unwrap_err().kind(), ErrorKind::Syntax);
    assert!(query.into_engine().unwrap().run("true").unwrap());
}

#[cfg(feature = "puzzle")]
#[test]
fn native_searches_pause() {
    let mut original = Engine::new();
    let puzzle = "starting([8,6,7,2,5,4,3,1]). solution([1,2,3,4,5,6,7,8]).
        move(turn, [A,B,C,D,E,F,G,H], [B,C,D,E,F,G,H,A]).
        move(swap, [A,B,C,D,E,F,G,H], [B,A,C,D,E,F,G,H]).";
    original.consult_str(puzzle).unwrap();
    for goal in [
        "puzzle_solve(X)",
        "puzzle_solve(X, [solutions(all)])",
        "puzzle_census(X)",
        "starting(_S), puzzle_distance(_S, X)",
        "puzzle_count(X)",
        "nm_solve([[5,1,7,3],[9,2,11,4],[13,6,15,8],[0,14,12,10]], X)",
    ] {
        let expected = unpaused(&original, goal);
        assert_eq!(stepped(original.clone().into_query(goal), 100).0, expected, "{goal}");
    }
    // This search would take far longer than any test.
    let goal = "set_random(seed(1)), nm_random(6, 6, Board), nm_solve(Board, _)";
    let mut query = original.into_query(goal);
    (0..300).for_each(|_| assert_eq!(query.step(5000).unwrap(), Step::Paused));
    assert!(query.into_engine().unwrap().run("puzzle_solve(_)").unwrap());
}

#[derive(Default)]
struct Wakes(AtomicUsize);

impl Wake for Wakes {
    fn wake(self: Arc<Self>) {
        self.0.fetch_add(1, SeqCst);
    }
}

/// A value that arrives when the test says.
#[derive(Clone, Default)]
struct Mailbox(Arc<Mutex<(Option<i64>, Option<Waker>)>>);

impl Mailbox {
    fn post(&self, value: i64) {
        let mut mailbox = self.0.lock().unwrap();
        mailbox.0 = Some(value);
        mailbox.1.take().expect("somebody waits").wake();
    }

    async fn receive(self) -> i64 {
        std::future::poll_fn(|context| {
            let mut mailbox = self.0.lock().unwrap();
            mailbox.1 = Some(context.waker().clone());
            mailbox.0.take().map_or(Poll::Pending, Poll::Ready)
        })
        .await
    }
}

fn engine_with(mailbox: &Mailbox) -> Engine {
    let (mut engine, mailbox) = (Engine::new(), mailbox.clone());
    let add = move |base: i64| {
        let mailbox = mailbox.clone();
        async move { base + mailbox.receive().await }
    };
    engine.register_async("plus_mail", add).unwrap();
    engine
}

#[test]
fn a_query_waits_for_async_predicates_without_spinning() {
    let (mailbox, wakes) = (Mailbox::default(), Arc::new(Wakes::default()));
    let waker = Waker::from(wakes.clone());
    let mut engine = engine_with(&mailbox);
    let mut query = engine.query("findall(S, (member(B, [10, 20]), plus_mail(B, S)), X)").unwrap();
    fn sendable<F: Send>(future: F) -> F {
        future
    }
    let mut next = pin!(sendable(query.next_async()));
    let mut poll = || next.as_mut().poll(&mut Context::from_waker(&waker));
    for value in [1, 2] {
        // Loading a library may take a slice or two.
        while {
            wakes.0.store(0, SeqCst);
            assert!(poll().is_pending());
            wakes.0.load(SeqCst) > 0
        } {}
        mailbox.post(value);
        assert_eq!(wakes.0.load(SeqCst), 1);
    }
    let Poll::Ready(Some(answer)) = poll() else { panic!("both values have come") };
    assert_eq!(answer.unwrap().get::<Vec<i64>>("X").unwrap(), [11, 22]);
}

#[test]
fn a_long_computation_lets_other_tasks_run() {
    let (mut engine, wakes) = (Engine::new(), Arc::new(Wakes::default()));
    let waker = Waker::from(wakes.clone());
    let mut query = engine.query("repeat, fail").unwrap();
    let mut next = pin!(query.next_async());
    (0..5).for_each(|_| assert!(next.as_mut().poll(&mut Context::from_waker(&waker)).is_pending()));
    assert_eq!(wakes.0.load(SeqCst), 5);
}

#[test]
fn dropping_the_future_cancels_the_query() {
    struct Flag(Arc<AtomicBool>);
    impl Drop for Flag {
        fn drop(&mut self) {
            self.0.store(true, SeqCst);
        }
    }
    let (mut engine, dropped) = (Engine::new(), Arc::new(AtomicBool::new(false)));
    let flag = dropped.clone();
    let never = move || {
        let flag = Flag(flag.clone());
        async move {
            let _held = flag;
            std::future::pending::<bool>().await
        }
    };
    engine.register_async("never", never).unwrap();
    let mut query = engine.query("setup_call_cleanup(true, never, assertz(cleaned))").unwrap();
    assert!(pin!(query.next_async()).poll(&mut Context::from_waker(Waker::noop())).is_pending());
    assert!(dropped.load(SeqCst));
    assert_eq!(query.next().unwrap().unwrap_err().kind(), ErrorKind::Cancelled);
    drop(query);
    assert!(engine.run("cleaned").unwrap());
}

#[test]
fn an_async_predicate_in_a_blocking_query_is_an_error() {
    let error = engine_with(&Mailbox::default()).run("plus_mail(1, _)").unwrap_err().to_string();
    assert!(error.contains("plus_mail/2") && error.contains("next_async"), "{error}");
}

#[test]
fn sleeping_ends_a_slice() {
    let mut engine = Engine::new();
    let mut query = engine.query("sleep(1000)").unwrap();
    assert_eq!(query.step(u64::MAX).unwrap(), Step::Paused);
    drop(query);
    let mut query = engine.query("get_time(A), sleep(0.02), get_time(B), B - A >= 0.019").unwrap();
    let last =
        std::iter::repeat_with(|| query.step(1000).unwrap()).find(|step| *step != Step::Paused);
    assert!(matches!(last, Some(Step::Answer(_))) && !query.may_have_more());
}
