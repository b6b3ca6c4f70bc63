//! Indexes and compaction must never change what a call sees.

use oxylog::{Engine, Term};

use crate::{Random, answers, variants};

fn argument(random: &mut Random, variables: usize) -> Term {
    match random.below(12 + variables) {
        0..=3 => Term::from(random.below(12)),
        4 => Term::from(random.below(3) as f64),
        5 => Term::string(random.pick(&["a", "b"])),
        6..=9 => Term::compound("f", [Term::from(random.below(6)), argument(random, variables)]),
        10 | 11 => Term::list([random.below(4)]),
        _ => Term::Variable(random.below(1000)),
    }
}

#[test]
fn an_indexed_table_agrees_with_a_list() {
    let mut engine = Engine::new();
    let program = "
        :- dynamic t/4.
        :- nb_setval(model, []).
        step(assertz, T) :- assertz(T), nb_getval(model, L), append(L, [T], M), nb_setval(model, M).
        step(asserta, T) :- asserta(T), nb_getval(model, L), nb_setval(model, [T|L]).
        step(find, T) :- findall(T, T, Found), nb_getval(model, L), findall(T, member(T, L), Expected), Found =@= Expected.
        step(retract, T) :- nb_getval(model, L), exclude(unifies(T), L, M), retractall(T), nb_setval(model, M).
        unifies(A, B) :- \\+ A \\= B.";
    engine.consult_str(program).unwrap();
    let random = &mut Random(1);
    for number in 0..3000 {
        let action = random.pick(&["assertz", "assertz", "asserta", "find", "find", "retract"]);
        let (variables, identity) = if action.starts_with("assert") {
            (1, Term::from(number))
        } else {
            (8, Term::Variable(1000))
        };
        let fact = Term::compound(
            "t",
            [
                argument(random, variables),
                argument(random, variables),
                argument(random, variables),
                identity,
            ],
        );
        assert!(
            engine
                .query("step(A, T)")
                .unwrap()
                .bind("A", action)
                .bind("T", &fact)
                .advance()
                .unwrap(),
            "step {number}: {action} {fact}"
        );
    }
}

#[test]
fn a_running_call_keeps_its_view_through_compaction() {
    let program = "
        :- dynamic n/2.
        fill :- forall(between(1, 40, N), ( K is N mod 2, assertz(n(K, N)) )).
        churn :- forall(between(1, 60, _), ( asserta(n(1, 0)), once(retract(n(1, 0))) )).
        seen(K, L) :- fill, findall(N, ( n(K, N), retractall(n(_, _)), churn, assertz(n(1, 99)) ), L), retractall(n(_, _)).";
    for mut engine in variants(program) {
        assert!(engine.run("seen(_, L), numlist(1, 40, L)").unwrap());
        assert!(engine.run("seen(1, L), length(L, 20), sum_list(L, 400)").unwrap());
    }
}

#[test]
fn a_clause_may_erase_itself_while_it_runs() {
    let program = "
        :- dynamic once_only/1.
        once_only(R) :- retractall(once_only(_)), forall(between(1, 200, _), ( assertz((once_only(_) :- nl)), retractall(once_only(_)) )),
            garbage_collect, member(R, [a_name_only_here, 2.5]).";
    for mut engine in variants(program) {
        assert_eq!(
            answers(&mut engine, "once_only(R), garbage_collect"),
            ["R = a_name_only_here", "R = 2.5"]
        );
    }
}

#[test]
fn any_argument_can_make_a_call_deterministic() {
    let mut engine = Engine::new();
    let program = "
        second(_, []). second(_, [_|_]).
        sign(N, negative) :- N < 0.  sign(0, zero).  sign(N, positive) :- N > 0.
        inner(f(a)). inner(f(b)).
        :- forall(between(1, 500, N), ( A is N mod 25, B is N // 25, assertz(big(A, B, g(h(N)))) )).";
    engine.consult_str(program).unwrap();
    for goal in [
        "second(x, [])",
        "sign(-1, _)",
        "sign(0, _)",
        "inner(f(a))",
        "big(3, 4, _)",
        "big(_, _, g(h(7)))",
    ] {
        let mut query = engine.query(goal).unwrap();
        assert!(query.advance().unwrap() && !query.may_have_more(), "{goal}");
    }
}

#[test]
fn a_users_definition_replaces_the_systems_even_in_compiled_code() {
    let mut engine = Engine::new();
    engine.consult_str("use(L, N) :- msort([b, a], L), last([1, 2], N).").unwrap();
    assert_eq!(answers(&mut engine, "use(L, N)"), ["L = [a, b],\nN = 2"]);
    engine.consult_str("msort(_, mine). last(_, mine). append(_, _, mine).").unwrap();
    assert_eq!(answers(&mut engine, "use(L, N)"), ["L = mine,\nN = mine"]);
    assert_eq!(answers(&mut engine, "append([[1], [2]], L)"), ["L = [1, 2]"]);
}

#[test]
fn a_compiled_lambda_acts_as_a_copied_one() {
    let program = "
        scale(K, Xs, Ys) :- maplist([X, Y]>>(Y is K * X), Xs, Ys).
        unshared(Z) :- maplist([X]>>(Z = X), [1, 2]), var(Z), Z = free.
        shared(Z) :- maplist({Z}/[X]>>(Z = X), [1, 1]).
        nested(Rows) :- forall(true, maplist([Row]>>maplist([X]>>(X > 0, !), Row), Rows)).
        data(T) :- T = maplist([X]>>true, X).
        bound(X) :- X = 1, maplist([X]>>true, [2]).";
    for mut engine in variants(program) {
        let goal = "scale(3, [1, 2], A), unshared(B), shared(C), nested([[1], [2]]), \\+ nested([[0]]), data(maplist(_>>D, _)), \\+ bound(_)";
        assert_eq!(answers(&mut engine, goal), ["A = [3, 6],\nB = free,\nC = 1,\nD = true"]);
    }
}

#[test]
fn compiled_comparisons_agree_with_the_constraints() {
    let program = "
        :- use_module(library(clpfd)).
        chain(A, B, R) :- A #> 0, C #= A * 2, D #= C - B, E #= 12 // D, A + 1 #= F, R #= E + F, R #\\= 8.
        copy(A, R) :- B #= A, A #= C, B #= C, R = B.
        first(A, R) :- A #>= 0, !, R = yes.
        first(_, no).";
    let cases: [(&str, &[&str]); 8] = [
        ("chain(3, 2, R)", &["R = 7"]),
        ("chain(3, 6, _)", &[]),
        ("chain(3, 3, _)", &[]),
        ("chain(0, 1, _)", &[]),
        ("chain(3, B, R), B = 2", &["B = 2,\nR = 7"]),
        ("chain(A, 2, R), A = 3", &["A = 3,\nR = 7"]),
        ("copy(1 + 1, R), copy(A, S), A = 5", &["R = 2,\nA = 5,\nS = 5"]),
        ("first(1, R), first(-1, S)", &["R = yes,\nS = no"]),
    ];
    for mut engine in variants(program) {
        for (goal, expected) in cases {
            assert_eq!(answers(&mut engine, goal), expected, "{goal}");
        }
    }
}
