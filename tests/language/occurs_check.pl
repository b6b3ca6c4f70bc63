% The flag occurs_check.

same(X, X).
wraps(X, f(X)).
knot(X) :- X = f(X).
:- dynamic stored/2.
stored(X, g(X)).

with(Value, Goal) :- setup_call_cleanup(set_prolog_flag(occurs_check, Value), once(Goal), set_prolog_flag(occurs_check, false)).

cyclic(same(X, f(X))).
cyclic(wraps(X, X)).
cyclic(knot(_)).
cyclic(stored(X, X)).
cyclic(clause(stored(X, X), true)).
cyclic(memberchk(X, [f(X)])).
cyclic(append([a], X, X)).
cyclic(arg(1, f(g(X)), X)).
cyclic(X =.. [f, X]).

:- begin_tests(occurs_check).

test(off, [forall(cyclic(Goal))]) :- with(false, Goal).
test(on, [forall(cyclic(Goal))]) :- \+ with(true, Goal).
test(error, [forall(cyclic(Goal)), error(occurs_check(_, _))]) :- with(error, Goal).
test(finite, X == f(a)) :- with(true, ( wraps(Y, X), same(Y, a), Z \= f(Z) )).
test(explicit_check_only_fails) :- with(error, \+ unify_with_occurs_check(X, f(X))).
test(in_the_same_clause, cleanup(set_prolog_flag(occurs_check, false))) :- set_prolog_flag(occurs_check, true), \+ X = f(X).

:- end_tests(occurs_check).
