% dif/2, freeze/2 and when/2.

:- begin_tests(coroutines).

test(dif_identical, fail) :- dif(f(X), f(X)).
test(dif_later, fail) :- dif(X, Y), X = 1, Y = 1.
test(dif_aliased, fail) :- dif(f(X, Y), f(Y, Z)), X = Y, Y = Z.
test(dif_decided, Goals == []) :- dif(f(X, Y), f(1, 2)), Y = 3, copy_term(X, _, Goals).
test(dif_shown_once, Goals == [dif(A, B)]) :- dif(X, Y), copy_term(X-Y, A-B, Goals).
test(dif_rest_shown, Goals == [dif(B, 2)]) :- dif(f(X, Y), f(1, 2)), X = 1, copy_term(Y, B, Goals).
test(dif_cyclic, fail) :- X = f(X), dif(X, Y), Y = f(Y).
test(dif_before_cut, X == b) :- dif(X, a), member(X, [a, b]), !.
test(dif_through_findall, fail) :- findall(X, dif(X, a), [Copy]), Copy = a.
test(dif_agrees_with_testing_last) :-
    Terms = [X, Y, a, f(X), f(Z), g(X, Y), g(Y, Z), g(Z, a)],
    forall(( member(Left, Terms), member(Right, Terms), permutation([X, Y, Z], [P, Q, R]) ),
           ( Bind = ( member(P, [a, Q, f(R)]), member(Q, [a, R, b]), member(R, [a, b]) ),
             findall(X-Y-Z, ( dif(Left, Right), Bind ), Early),
             findall(X-Y-Z, ( Bind, Left \== Right ), Early) )).

test(freeze_in_order, Text == "ab") :-
    with_output_to(string(Text), ( freeze(X, write(a)), freeze(X, write(b)), X = 1 )).
test(freeze_aliased, A-B == 1-2) :- freeze(X, A = 1), freeze(Y, B = 2), X = Y, var(A), X = go.
test(freeze_backtracks, all(Y == [1, 2])) :- freeze(X, member(Y, [1, 2])), X = go.
test(frozen, Goal == freeze(X, user:(Y = 1))) :- user:freeze(X, Y = 1), frozen(X, Goal).
test(frozen_leaves_constraints, fail) :- dif(X, a), frozen(X, dif(_, a)), X = a.
test(frozen_nothing, Goal == true) :- frozen(_, Goal).

test(when_ground, Z == 3) :- when(ground(X + Y), Z is X + Y), X = 1, var(Z), Y = 2.
test(when_either_runs_once, Text == "x") :-
    with_output_to(string(Text), ( when((nonvar(X) ; nonvar(Y)), write(x)), X = 1, Y = 2 )).
test(when_both, Z == 1) :- when((nonvar(X), nonvar(Y)), Z = 1), Y = 1, var(Z), X = 1.
test(when_identical, Z == 1) :- when(?=(X, Y), Z = 1), X = Y.
test(when_different, Z == 1) :- when(?=(f(_, X), f(_, a)), Z = 1), X = b.
test(when_pairs_identical, Z == 1) :- when(?=([A, B], [C, D]), Z = 1), A = k, [B, D] = [j, j], var(Z), C = k.
test(when_pairs_joined, Z == 1) :- when(?=([A, B], [C, D]), Z = 1), A = B, C = k, var(Z), D = j.
test(when_pairs_aliased_in_linear_time, Z-Result == 1-(!)) :-
    length(As, 500), length(Bs, 500), when(?=(As, Bs), Z = 1), call_with_inference_limit(once(maplist(=, As, Bs)), 50000, Result).
test(when_agrees_with_testing) :-
    Terms = [f(X, Y), f(Y, Z), f(a, Z), f(X, X), f(g(X), b)],
    forall(( member(Left, Terms), member(Right, [f(_, _)|Terms]), member(Condition, [?=(Left, Right), ground(Left-Right)]),
             when(Condition, Flag = set), term_variables(Left-Right, All), permutation(All, Order), append(Some, _, Order),
             maplist([V]>>member(V, [a, b, g(_)]), Some) ),
           ( call(Condition) -> Flag == set ; var(Flag) )).
test(when_unbound, error(instantiation_error)) :- when((nonvar(_), _), true).
test(when_unknown, error(domain_error(when_condition, a))) :- when(a, true).

:- end_tests(coroutines).

either(X, Y) :- ( X = 1, Y = 2 -> true ; true ).
after_call(X, Y) :- one(X), Y = 2.
after_binding(X, Y) :- X = 1, Y is 1 + 1.
one(1).

:- begin_tests(waking).

test(before_a_later_unification_fails, [forall(member(Goal, [either, after_call, after_binding])), throws(woke)]) :-
    freeze(X, throw(woke)), call(Goal, X, 3).
test(before_a_later_binding, Seen == unbound) :-
    freeze(X, ( var(Y) -> Seen = unbound ; Seen = bound )), either(X, Y).
test(not_within_one_unification, fail) :- freeze(X, throw(woke)), f(X, 1) = f(a, 2).

:- end_tests(waking).
