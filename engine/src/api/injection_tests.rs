//! A cancellation, a deadline or a full memory at each check of a set of programs. The query gives
//! its right answers or that error, the next one is right, and nothing leaks.

use std::time::Duration;

use crate::limits::counting_tests::ALLOCATED;
use crate::limits::testing::{Injected, inject};
use crate::{Engine, ErrorKind, Limit, Term};

const PROGRAM: &str = r#"
    :- dynamic note/1, harm/1.
    sample(f(L, "some téxt in a box", 1.5, X, g(X, S, S), 100000000000000000000)) :-
        numlist(1, 6, L), S = s(_, _, c, d, e, f).
    intact(Where, T) :- ( sample(U), T =@= U -> true ; assertz(harm(Where)) ).

    % What a cleanup goal and a global variable hold must outlive any stop.
    guarded(Goal, R) :-
        numlist(1, 9, _), sample(T), nb_setval(kept, T), numlist(1, 9, _),
        call_cleanup(call(Goal, T, R), intact(cleanup, T)).
    bare(Goal, R) :- sample(T), call(Goal, T, R).
    % So must what the goal around a time limit holds, and there the work can be done again.
    prelude(T, box(Late), Late) :-
        numlist(1, 9, _), sample(T), garbage_collect, length(Late, 2), Late = [a|_].
    timed(Goal, R) :-
        prelude(T, Box, _),
        catch(call_with_time_limit(3600, call(Goal, T, R)), time_limit_exceeded,
              ( intact(catch, T), call(Goal, T, R) )),
        Box = box([a, _]).
    sound :-
        \+ harm(_), ( nb_current(kept, T) -> sample(U), T =@= U ; true ),
        current_output(S), stream_property(S, alias(user_output)),
        current_prolog_flag(double_quotes, Quotes), Quotes == string.

    copies(T, N) :-
        copy_term(T, A), findall(A, member(_, [1, 2]), [B, C]), catch(throw(ball(B)), ball(D), true),
        C =@= D, C = D, C == D, term_variables(T-C, Vs), length(Vs, N).
    clauses(T, N) :-
        retractall(note(_)), assertz(note(T)), assertz(( note(X) :- X = T, atom(a) )),
        findall(U, ( note(U), U =@= T ), Us), length(Us, N), retract(note(_)), !.
    cleanups(T, B) :-
        catch(setup_call_cleanup(true, throw(ball(T)), intact(inner, T)), ball(U), true), arg(3, U, B).
    sorting(_, R) :-
        findall(K-V, ( between(1, 9, V), K is V * 5 mod 3 ), Pairs), keysort(Pairs, Sorted),
        setof(K, V^member(K-V, Sorted), Keys), sort(0, @>=, Sorted, [Last|_]), R = Keys/Last.
    text(T, R) :-
        arg(2, T, S), string_upper(S, U), split_string(U, " ", "", [_, W|_]), atom_codes(W, Codes),
        with_output_to(string(R), format("~s~t~8|~*c", [Codes, 6, 0'x])).
    syntax(T, R) :-
        term_string(T, S), read_term_from_atom(S, U, [double_quotes(codes)]), arg(2, U, [R|_]).
    numbers(T, R) :- arg(1, T, L), foldl([X, A, A * 1000000 + X]>>true, L, 1, E), R is E mod 1001.
    garbage(T, R) :-
        numlist(1, 200, _), numlist(1, 40, L), B = b(L), setarg(1, B, [x|L]), garbage_collect,
        arg(1, T, [R|_]), B = b([x|M]), sum_list(M, 820).
    woken(T, R) :- freeze(X, R = 1), dif(X, Y), copy_term(X-T, _), Y = 2, X = 3.
    tables(_, R) :- abolish_all_tables, findall(Y, path(1, Y), Ys), msort(Ys, R).
    :- table path/2.
    path(X, Y) :- path(X, Z), edge(Z, Y).
    path(X, Y) :- edge(X, Y).
    edge(1, s(a, b, c, d, e)).  edge(s(_, _, _, _, _), 1).
    rounds(_, R) :-
        abolish_all_tables, findall(C, ring(1, C), Cs), abolish_table_subgoals(ring(2, _)),
        findall(K-V, least(K, V), Pairs), last(Pairs, Last), ring(2, 6), R = Cs/Last.
    :- table ring/2, least(_, min).
    ring(N, C) :- M is N mod 6 + 1, ring(M, C).
    ring(6, 6).
    least(K, V) :- between(1, 6, K), member(V, [2, 1]).
    atoms(_, R) :-
        findall(A, ( between(1, 9, N), atom_concat(name, N, A) ), [_, Kept|_]), garbage_collect,
        atom_concat(name, 2, Same), Same == Kept, atom_concat(name, 7, R).
    choices(T, R) :-
        length(Vs, 6), B = b(0), foldl(choose(B), Vs, T, _), garbage_collect, B = b(N), N > 2,
        catch(foldl(choose(B), [_, _, _, _, _], T, _), other, true), !, R = N.
    choose(B, f(V), T, T) :- member(V, [1, 3]), setarg(1, B, x), setarg(1, B, V).
    host(T, R) :- arg(1, T, L), reversed(L, R).
    passes(_, Length/Count/Size) :-
        format(string(S), "~*c", [5000, 0'a]), string_upper(S, U), term_string(U, Q), string_length(Q, Length),
        functor(T, f, 4100), format(string(C), "~k", [T-T]), string_length(C, Size), numbervars(T, 0, Count).
"#;

const GOALS: [(&str, &str); 15] = [
    ("copies", "6"),
    ("clauses", "2"),
    ("cleanups", "1.5"),
    ("sorting", "[0,1,2]/(2-7)"),
    ("text", "\"TÉXT    xxxxxx\""),
    ("syntax", "115"),
    ("numbers", "22"),
    ("garbage", "1"),
    ("woken", "1"),
    ("tables", "[1,s(a,b,c,d,e)]"),
    ("rounds", "[6]/(6-1)"),
    ("atoms", "name7"),
    ("choices", "3"),
    ("host", "[6,5,4,3,2,1]"),
    ("passes", "5002/4100/35236"),
];

fn engine(setting: &str) -> Engine {
    let mut engine = Engine::builder().timeout(Duration::from_secs(7 * 24 * 3600)).build();
    engine.consult_str(PROGRAM).unwrap();
    engine
        .register("reversed", |list: Vec<i64>| list.into_iter().rev().collect::<Vec<_>>())
        .unwrap();
    assert!(engine.run(setting).unwrap());
    engine
}

fn first(engine: &mut Engine, goal: &str) -> Result<String, ErrorKind> {
    let answer = engine.query(goal).unwrap().first().map_err(|error| error.kind())?;
    Ok(answer.map_or("false".to_owned(), |answer| answer.get::<Term>("R").unwrap().to_string()))
}

fn cancellation(engine: &Engine) -> Injected {
    Injected::Cancellation(engine.machine.signals.cancelled.clone())
}

/// Gives the number of runs that ended in the error.
fn at_each_step(engine: &mut Engine, wrapper: &str, fault: Injected, error: ErrorKind) -> usize {
    // A collection at every call makes so many steps that a quick run takes only some.
    let one_in = std::env::var("OXYLOG_ONE_IN").map_or(29, |value| value.parse().unwrap());
    let stride = if engine.machine.flags.stress && !matches!(fault, Injected::Shortage(_)) {
        one_in
    } else {
        1
    };
    // A delay before the goal's time limit is set changes nothing.
    let is_early = |&step: &usize| {
        wrapper == "timed"
            && inject(fault.clone(), step, || first(engine, "prelude(_, _, _), R = done")).1
    };
    let skipped = (0..).step_by(50).take_while(is_early).last().unwrap_or(0).saturating_sub(50);
    let mut stopped = 0;
    for (name, expected) in GOALS {
        let goal = format!("{wrapper}({name}, R)");
        let check_recovery = |engine: &mut Engine, step: usize| {
            assert!(engine.run("sound").unwrap(), "{goal} at {step}");
            assert_eq!(first(engine, &goal).as_deref(), Ok(expected), "{goal} after {step}");
            // Machine code is made for each new path, and is no leak.
            let native = engine.machine.native_bytes.load(std::sync::atomic::Ordering::Relaxed);
            (engine.memory_used() - native, ALLOCATED.get())
        };
        check_recovery(engine, 0);
        let before = check_recovery(engine, 0);
        for step in (skipped..).step_by(stride) {
            let (result, was_reached) = inject(fault.clone(), step, || first(engine, &goal));
            let is_right = result.as_deref() == Ok(expected);
            assert!(
                is_right || was_reached && result == Err(error),
                "{goal} at {step}: {result:?}"
            );
            stopped += usize::from(!is_right);
            let after = check_recovery(engine, step);
            // Erased clauses wait for a compaction, and vectors keep some room.
            assert!(after.0 < before.0 + 100_000, "{goal} at {step}: {before:?} to {after:?}");
            assert!(after.1 < before.1 + 200_000, "{goal} at {step}: {before:?} to {after:?}");
            if !was_reached {
                break;
            }
        }
    }
    stopped
}

/// Runs a test, and checks that all that it allocated is freed with its engine.
fn without_leaks(setting: &str, test: impl FnOnce(&mut Engine)) {
    // What the process makes once is not a leak.
    for (name, _) in GOALS {
        first(&mut engine(setting), &format!("guarded({name}, R)")).unwrap();
    }
    inject(Injected::Delay, 0, || ());
    let before = ALLOCATED.get();
    test(&mut engine(setting));
    assert_eq!(ALLOCATED.get(), before);
}

const STRESS: &str = "set_prolog_flag(gc_stress, true)";
const NATIVE: &str = "set_prolog_flag(jit, always)";

#[test]
fn cancellation_at_each_step() {
    for (setting, wrapper) in [("true", "bare"), ("true", "guarded"), (NATIVE, "guarded")] {
        without_leaks(setting, |engine| {
            let stopped = at_each_step(engine, wrapper, cancellation(engine), ErrorKind::Cancelled);
            assert!(stopped > 40, "{stopped}");
        });
    }
}

#[test]
fn cancellation_at_each_call_with_collections() {
    without_leaks(STRESS, |engine| {
        let stopped = at_each_step(engine, "guarded", cancellation(engine), ErrorKind::Cancelled);
        assert!(stopped > 40, "{stopped}");
    });
}

#[test]
fn a_goals_time_limit_at_each_step() {
    for setting in ["true", STRESS, NATIVE] {
        without_leaks(setting, |engine| {
            assert_eq!(at_each_step(engine, "timed", Injected::Delay, ErrorKind::Exception), 0);
        });
    }
}

#[test]
fn lack_of_memory_at_each_step() {
    for (setting, length) in [("true", 1), (STRESS, 8), (NATIVE, 1)] {
        without_leaks(setting, |engine| {
            let error = ErrorKind::Limit(Limit::Memory);
            let stopped = at_each_step(engine, "guarded", Injected::Shortage(length), error);
            assert!(stopped > 20, "{stopped}");
        });
    }
}

#[test]
fn a_load_goes_on_after_a_directive_that_ran_out_of_time() {
    let text = "before.\n:- numlist(1, 9000, L), assertz(long(L)).\nafter.";
    let mut skipped = 0;
    for step in 0.. {
        let mut engine = Engine::builder().timeout(Duration::from_secs(3600)).build();
        let (loaded, was_reached) = inject(Injected::Delay, step, || engine.consult_str(text));
        let defined = ["before", "long(_)", "after"].map(|goal| engine.run(goal).is_ok());
        let lost = defined.iter().filter(|is_defined| !**is_defined).count();
        assert!(lost <= usize::from(loaded.is_err()), "{defined:?} at {step}");
        skipped += usize::from(!defined[1]);
        if !was_reached {
            break;
        }
    }
    assert!(skipped > 0, "{skipped}");
}

/// Each of these is one builtin whose work grows faster than its data, and must check all the way.
#[test]
fn work_beyond_one_pass_checks_as_it_goes() {
    let data = "numlist(1, 100000, L), length(Depth, 18), foldl([_, A, A + A]>>true, Depth, 1, Shared), \
        foldl([_, A, (A, A)]>>true, Depth, true, Goal)";
    let goals =
        ["write(Shared)", "reverse(L, M), msort(M, _)", "format('~*c', [1000000, 0'x])", "Goal"];
    let makes_checks = |goal: &str| {
        let text = format!("work :- {data}, ( true ; {goal}, keep([L, Shared, Goal]) ). keep(_).");
        let mut engine = Engine::builder().output(std::io::sink()).build();
        engine.consult_str(&text).unwrap();
        let fault = cancellation(&engine);
        let mut query = engine.query("work").unwrap();
        query.next().unwrap().unwrap();
        let (answer, _) = inject(fault, 8, || query.next().unwrap());
        answer.is_err_and(|error| error.kind() == ErrorKind::Cancelled)
    };
    assert!(!makes_checks("true"));
    for goal in goals {
        assert!(makes_checks(goal), "{goal}");
    }
}
