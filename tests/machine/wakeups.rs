//! Goals that a binding wakes run before the next cut, test or builtin, wherever that is.

use crate::{answers, variants};

const PROGRAM: &str = "
    on(X, Goal) :- put_attr(X, user, Goal).
    attr_unify_hook(Goal, _) :- garbage_collect, call(Goal).

    neck(1, first) :- !.
    neck(_, second).
    guard(1, Y, R) :- integer(Y), !, R is Y + 1.
    guard(_, _, none).
    shallow(X, Kept, R) :- Copy = f(Kept), ( X = 1 -> R = yes(Copy) ; R = no(Copy) ).
    framed(X, Kept, R) :- same(Kept, A), B = g(A), X = 1, atom(Kept), same(B, R).
    differ(X) :- X \\= 1.
    sum(1, Y, Z) :- Z is Y + 1.
    same(X, X).
    output(0, f(g(X), X)) :- !.
    output(_, other).
    shape(X, R) :- ( X = f(_) -> R = yes ; R = no ).
    both(X, Y, R) :- ( X = Y -> R = yes ; R = no ).
    count(1, N, R) :- ( integer(N) -> R = N ; R = none ).
    attribute_goals(_) --> [].
    m:attribute_goals(_, Goals, Goals).
";

#[test]
fn woken_goals_run_before_anything_commits() {
    let cases: [(&str, &[&str]); 16] = [
        ("on(_X, fail), neck(_X, R)", &["R = second"]),
        ("on(_X, member(Y, [a, b])), neck(_X, R)", &["Y = a,\nR = first"]),
        ("on(_X, Y = 4), guard(_X, Y, R)", &["Y = 4,\nR = 5"]),
        ("on(_X, fail), shallow(_X, k(1.5), R)", &["R = no(f(k(1.5)))"]),
        ("on(_X, true), shallow(_X, k(1.5), R)", &["R = yes(f(k(1.5)))"]),
        ("on(_X, member(_, [1, 2])), framed(_X, k, R)", &["R = g(k)", "R = g(k)"]),
        ("on(_X, fail), differ(_X)", &["true"]),
        ("on(_X, member(Y, [1, 2.5])), sum(_X, Y, Z)", &["Y = 1,\nZ = 2", "Y = 2.5,\nZ = 3.5"]),
        ("on(_X, fail), _X = 1", &[]),
        ("on(X, X == other), output(0, X)", &["X = other"]),
        ("on(_X, member(_, [1, 2])), output(0, _X), _X = f(g(1), Y)", &["Y = 1"]),
        ("on(_X, fail), shape(_X, R), del_attr(_X, user)", &["R = no"]),
        ("on(_X, fail), both(_X, 1, R), del_attr(_X, user)", &["R = no"]),
        ("on(_X, Y = 2), both(_X, 1, R)", &["Y = 2,\nR = yes"]),
        ("on(_X, N = 7), count(_X, N, R)", &["N = 7,\nR = 7"]),
        ("on(_X, throw(late)), catch(_X = 1, E, true)", &["E = late"]),
    ];
    for mut engine in variants(PROGRAM) {
        for (goal, expected) in cases {
            assert_eq!(answers(&mut engine, goal), expected, "{goal}");
        }
    }
}

#[test]
fn attributes_survive_copies_and_collections() {
    for mut engine in variants(PROGRAM) {
        let goal = "put_attr(_V, m, t(1.5, _V)), findall(_V, true, [_C]), garbage_collect, get_attr(_C, m, t(F, _S)), _S == _C";
        assert_eq!(answers(&mut engine, goal), ["F = 1.5"]);
        let goal = "put_attr(_V, m, old), ( put_attr(_V, m, new), garbage_collect, fail ; get_attr(_V, m, A) )";
        assert_eq!(answers(&mut engine, goal), ["A = old"]);
    }
}
