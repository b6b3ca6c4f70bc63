% Grammar rules and their libraries.

:- use_module(library(dcg/basics)).
:- use_module(library(dcg/high_order)).

unread, two_letters --> [].
two_letters --> [x, y].

:- begin_tests(grammars).

peek(X), [X] --> [X].
twice(Rule) --> call(Rule), call(Rule).
ab --> "a", !, "b".
ab --> "ac".
other --> \+ "a", [_].

test(pushback_rule, Rest == [x, y, z]) :- phrase(unread, [z], Rest).
test(pushback, X-Rest == a-[a, b]) :- phrase(peek(X), [a, b], Rest).
test(call) :- phrase(twice(ab), `abab`).
test(cut, fail) :- phrase(ab, `ac`).
test(negation, all(X == [`b`])) :- member(X, [`a`, `b`]), phrase(other, X).
test(body, all(X == [[a], [b, c]])) :- phrase(([a] | [b], {true}, [c]), X).
test(unbound, error(instantiation_error)) :- phrase(_, []).
test(not_a_list, error(type_error(list, a))) :- phrase([], a).
test(number, X-Y == -12-150.0) :- phrase((integer(X), blanks, number(Y)), `-12  1.5e2`).
test(generates, X == `42ff`) :- phrase((integer(42), xinteger(255)), X).
test(until, X-Y == `a`-`b`) :- phrase((string_without(",", X), ",", remainder(Y)), `a,b`).
test(sequence, X == [1, 2, 3]) :- phrase(sequence(`[`, integer, `,`, `]`, X), `[1,2,3]`).
test(foreach, X == `1, 2`) :- phrase(foreach(member(N, [1, 2]), integer(N), `, `), X).

:- end_tests(grammars).
