//! Stopping a program at each of its steps in turn leaves the engine sound, and leaks nothing.

use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex};

use oxylog::{Engine, ErrorKind, Limit};

use crate::answers;

const PROGRAM: &str = "
    :- dynamic note/1.
    work(Result) :-
        retractall(note(_)),
        setup_call_cleanup(assertz(note(open)), steps(Result), retractall(note(open))).
    steps(Sorted-Text-Caught) :-
        findall(Y, ( between(1, 4, X), tick, once(double(X, Y)) ), Ys),
        forall(member(Y, Ys), ( assertz(note(Y)), tick )),
        setof(N, ( retract(note(N)), integer(N), tick ), Sorted),
        with_output_to(string(Text), ( tick, print(Sorted), tick )),
        catch(( tick, throw(ball(1.5)) ), ball(Caught), tick).
    double(X, Y) :- tick, Y is 2 * X.
";

const EXPECTED: [&str; 1] = ["R = [2, 4, 6, 8]-\"[2, 4, 6, 8]\"-1.5"];

fn check_recovery(engine: &mut Engine, expected: &[String], size: usize) {
    assert_eq!(answers(engine, "work(R)"), expected);
    assert!(
        engine
            .run("garbage_collect, current_output(S), stream_property(S, alias(user_output))")
            .unwrap()
    );
    assert!(engine.memory_used() < size + 32_000, "{size} grew to {}", engine.memory_used());
}

fn warmed_up(engine: &mut Engine) -> (Vec<String>, usize) {
    engine.consult_str(PROGRAM).unwrap();
    let expected = answers(engine, "work(R)");
    assert_eq!(expected.concat().replace(' ', ""), EXPECTED.concat().replace(' ', ""));
    check_recovery(engine, &expected, usize::MAX / 2);
    (expected, engine.memory_used())
}

#[test]
fn after_a_limit_at_every_inference() {
    // Code that turns hot would take memory, which is no leak.
    let mut engine = Engine::builder().jit(false).build();
    engine.consult_str("tick.").unwrap();
    engine.run("call_with_inference_limit(true, 10, _)").unwrap();
    let (expected, size) = warmed_up(&mut engine);
    let mut stopped = 0;
    while engine
        .run(&format!("call_with_inference_limit(work(_), {stopped}, inference_limit_exceeded)"))
        .unwrap()
    {
        check_recovery(&mut engine, &expected, size);
        stopped += 1;
    }
    assert!(stopped > 50, "{stopped}");
}

#[test]
fn after_cancellation_and_lack_of_memory_at_every_tick() {
    for kind in [ErrorKind::Cancelled, ErrorKind::Limit(Limit::Memory)] {
        let countdown = Arc::new(AtomicI64::new(-1));
        let mut engine = Engine::builder().max_memory(32 << 20).jit(false).build();
        let reserved = Arc::new(Mutex::new(None));
        let (handle, ticks, hoard) = (engine.cancel_handle(), countdown.clone(), reserved.clone());
        let tick = move |call: &mut oxylog::Call| {
            if ticks.fetch_sub(1, Ordering::Relaxed) == 0 {
                if kind == ErrorKind::Cancelled {
                    handle.cancel();
                } else {
                    // The machine itself then finds its memory full, at the next call.
                    *hoard.lock().unwrap() = Some(call.reserve(call.free_memory())?);
                }
            }
            Ok(true)
        };
        engine.register_raw("tick", 0, tick).unwrap();
        engine.run("set_prolog_flag(gc_stress, false)").unwrap();
        let (expected, size) = warmed_up(&mut engine);
        engine.run(crate::STRESS).unwrap();
        let mut stopped = 0;
        for step in 0..20 {
            countdown.store(step, Ordering::Relaxed);
            let result = engine.run("work(_)").map_err(|error| error.kind());
            assert!(result == Ok(true) || result == Err(kind), "{result:?} at step {step}");
            stopped += usize::from(result.is_err());
            countdown.store(-1, Ordering::Relaxed);
            *reserved.lock().unwrap() = None;
            check_recovery(&mut engine, &expected, size);
        }
        assert!(stopped >= 10, "{kind:?} stopped only {stopped} runs");
    }
}
