use std::time::Duration;

use oxylog::{Engine, ErrorKind, Limit};

use crate::{Captured, all};

const ENDLESS: [&str; 6] = [
    "spin",
    "repeat, fail",
    "catch(spin, _, true)",
    "between(1, inf, X), X < 0",
    "call_cleanup(spin, spin)",
    "call_cleanup(true, spin)",
];

fn spinning(builder: oxylog::Builder) -> Engine {
    let mut engine = builder.build();
    engine.consult_str("spin :- spin.").unwrap();
    engine
}

#[test]
fn inferences_and_time_pass_through_catch() {
    let mut counted = spinning(Engine::builder().max_inferences(10_000));
    let mut timed = spinning(Engine::builder().timeout(Duration::from_millis(20)));
    for goal in ENDLESS {
        assert_eq!(
            counted.run(goal).unwrap_err().kind(),
            ErrorKind::Limit(Limit::Inferences),
            "{goal}"
        );
        assert_eq!(timed.run(goal).unwrap_err().kind(), ErrorKind::Limit(Limit::Time), "{goal}");
        assert!(counted.run("numlist(1, 100, L), sum_list(L, 5050)").unwrap());
    }
    assert_eq!(timed.run("sleep(1000)").unwrap_err().kind(), ErrorKind::Limit(Limit::Time));
}

#[test]
fn one_huge_operation_can_be_stopped() {
    let mut engine = Engine::builder().timeout(Duration::from_millis(5)).build();
    assert_eq!(engine.run("X is 7 ** 10000000").unwrap_err().kind(), ErrorKind::Limit(Limit::Time));
    let mut engine = Engine::new();
    let goal = "N is 1 << 10000000, catch(call_with_time_limit(0.005, atom_length(N, _)), X, true)";
    assert_eq!(all::<String>(&mut engine, &goal.replace('N', "_N")), ["time_limit_exceeded"]);
    let exact = "_N is 10 ** 400000, atom_length(_N, X), atom_number(_A, _N), atom_number(_A, _M), _M * _M // _N =:= _N";
    assert_eq!(all::<usize>(&mut engine, exact), [400_001]);
}

#[test]
fn a_long_fraction_is_exact_and_its_use_can_be_stopped() {
    let mut engine = Engine::new();
    let rules = "fraction(F) :- F is 7 ** 40000 rdiv 3 ** 70000.
        order(X) :- fraction(F), G is F + 1 rdiv 5 ** 50000, compare(X, F, G).
        stopped(X) :- fraction(F), catch(call_with_time_limit(0.01, ( repeat, F < 1 )), X, true).";
    engine.consult_str(rules).unwrap();
    assert_eq!(all::<String>(&mut engine, "stopped(X)"), ["time_limit_exceeded"]);
    assert_eq!(all::<String>(&mut engine, "order(X)"), ["<"]);
    assert!(engine.run("fraction(_F), _F * 3 ** 70000 =:= 7 ** 40000").unwrap());
}

#[test]
fn each_directive_has_the_whole_limit() {
    let mut engine = spinning(Engine::builder().max_inferences(10_000));
    let work = ":- forall(between(1, 2500, _), true).\n";
    let error = engine.consult_str(&format!("{work}{work}:- spin.\nloaded.")).unwrap_err();
    assert_eq!((error.kind(), error.diagnostics().len()), (ErrorKind::Limit(Limit::Inferences), 1));
    assert_eq!(error.location().unwrap().line, 3);
    assert!(engine.run("loaded").unwrap());
}

#[test]
fn a_program_cannot_renew_its_own_limits() {
    let mut engine = Engine::builder().max_inferences(1000).build();
    let error = engine.consult_str("again :- initialization(again).  :- again.").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit(Limit::Inferences));
}

#[test]
fn time_between_answers_does_not_count() {
    let mut engine = Engine::builder().timeout(Duration::from_millis(400)).build();
    let mut query = engine.query("member(X, [1, 2]), sleep(0)").unwrap();
    assert!(query.advance().unwrap());
    std::thread::sleep(Duration::from_millis(450));
    assert!(query.advance().unwrap());
}

#[test]
fn another_thread_can_cancel_anything() {
    let mut engine = spinning(Engine::builder());
    let (started, starts) = std::sync::mpsc::channel();
    engine.register("started", move || started.send(()).is_ok()).unwrap();
    let handle = engine.cancel_handle();
    std::thread::spawn(move || starts.iter().for_each(|()| handle.cancel()));
    for goal in ENDLESS.into_iter().chain(["sleep(1000)", "length(L, N), N < 0"]) {
        assert_eq!(
            engine.run(&format!("started, {goal}")).unwrap_err().kind(),
            ErrorKind::Cancelled,
            "{goal}"
        );
    }
}

#[test]
fn cancelling_an_idle_engine_does_nothing() {
    let mut engine = Engine::new();
    engine.cancel_handle().cancel();
    assert!(engine.run("forall(between(1, 100000, _), true)").unwrap());
}

#[test]
fn a_short_cleanup_still_runs_at_a_limit() {
    let output = Captured::default();
    let mut engine = spinning(Engine::builder().max_inferences(1000).output(output.clone()));
    assert!(engine.run("call_cleanup(spin, write(closed))").is_err());
    assert_eq!(output.text(), "closed");
}

#[test]
fn everything_counts_as_memory() {
    let program = "
        frames(N) :- M is N + 1, frames(M), N > 0.
        terms(T) :- terms(f(T)).
        choices :- choices.  choices.
        atoms(N, L) :- atom_concat(a_long_enough_name_, N, A), M is N + 1, atoms(M, [A|L]).
        numbers(N) :- M is N * N, numbers(M).
        clauses :- repeat, assertz(item(f(x, y))), fail.";
    let goals = [
        "frames(1)",
        "terms(a)",
        "choices",
        "atoms(1, [])",
        "numbers(3)",
        "findall(X, between(1, inf, X), _)",
        "length(_, 100000000)",
        "clauses",
    ];
    let mut engine = Engine::builder().max_memory(4 << 20).build();
    engine.consult_str(program).unwrap();
    for goal in goals {
        assert_eq!(engine.run(goal).unwrap_err().kind(), ErrorKind::Limit(Limit::Memory), "{goal}");
        assert!(engine.memory_used() < 5 << 20, "{goal}");
        assert!(engine.run("retractall(item(_))").unwrap(), "{goal}");
        let caught = format!("catch({goal}, error(resource_error(X), _), retractall(item(_)))")
            .replace("findall(X, between(1, inf, X)", "findall(Y, between(1, inf, Y)");
        assert_eq!(all::<String>(&mut engine, &caught), ["memory"], "{goal}");
    }
}

#[test]
fn prolog_code_can_limit_one_goal() {
    let mut engine = spinning(Engine::builder());
    engine.consult_str("nat(0). nat(s(N)) :- nat(N).").unwrap();
    assert_eq!(
        all::<String>(&mut engine, "catch(call_with_time_limit(0.01, spin), X, true)"),
        ["time_limit_exceeded"]
    );
    assert_eq!(
        all::<String>(&mut engine, "call_with_inference_limit(spin, 1000, X)"),
        ["inference_limit_exceeded"]
    );
    assert_eq!(
        all::<String>(&mut engine, "call_with_inference_limit(member(_, [1, 2]), 1000, X)"),
        ["true", "!"]
    );
    assert_eq!(all::<String>(&mut engine, "call_with_inference_limit(fail, 10, X)"), [""; 0]);
    let depths = all::<oxylog::Term>(&mut engine, "call_with_depth_limit(nat(_), 3, X)");
    assert_eq!(format!("{depths:?}"), "[1, 2, 3, depth_limit_exceeded]");
}

#[test]
fn a_stop_loses_no_counter() {
    let mut engine = Engine::new();
    engine.run("flag(n, _, 100), gensym(g, _), gensym(g, _), prompt(_, old)").unwrap();
    for limit in 1..40 {
        for goal in ["flag(n, N, N + 1)", "gensym(g, _)", "prompt(_, old)"] {
            engine.run(&format!("call_with_inference_limit({goal}, {limit}, _)")).unwrap();
        }
        let kept = "get_flag(n, N), N >= 100, \\+ gensym(g, g1), prompt(old, old)";
        assert!(engine.run(kept).unwrap(), "{limit}");
    }
}

#[test]
fn a_load_can_have_one_time_limit_for_all_its_directives() {
    let mut engine = spinning(Engine::builder());
    engine.configure(|settings| {
        settings.max_inferences(100_000).load_timeout(Duration::from_millis(200))
    });
    let error =
        engine.consult_str(&format!("{}last.", ":- sleep(0.01).\n".repeat(9000))).unwrap_err();
    assert_eq!((error.kind(), error.diagnostics().len()), (ErrorKind::Limit(Limit::Time), 1));
    assert!(error.to_string().ends_with("out of time (the limit is 0.2 s)"), "{error}");
    assert!(engine.run("sleep(0.25), \\+ current_predicate(last/0)").unwrap());
}

#[test]
fn a_pattern_keeps_to_the_limits() {
    let endless = r#"format(atom(T), "~*c", [60, 0'a]), re_match("^(a|aa)+\\1b", T)"#;
    assert_eq!(crate::formal(&mut Engine::new(), endless), "resource_error(match_limit)");
    let slow = r#"format(atom(T), "~*c", [2000000, 0'a]), re_match("(?=a*b)a\\b", T)"#;
    let mut engine = Engine::builder().timeout(Duration::from_millis(200)).build();
    assert_eq!(engine.run(slow).unwrap_err().kind(), ErrorKind::Limit(Limit::Time));
    let many =
        r#"forall(between(1, 600, N), (format(atom(P), "x{9}~d$", [N]), \+ re_match(P, x)))"#;
    assert!(Engine::builder().max_memory(8 << 20).build().run(many).unwrap());
}
