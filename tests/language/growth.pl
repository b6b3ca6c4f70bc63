% What is done a piece at a time, so that it does not grow with the whole: lazy lists, references, the twins of the
% depth limit, and keys that differ late. These tests check the answers; tests/benchmarks/growth.pl has the times.

:- include(fixtures/scratch).
:- dynamic seen/1, step/1, rule/2.

lines(Count, Count) --> eos, !.
lines(Before, Count) --> string_without(`\n`, _), "\n", { Next is Before + 1 }, lines(Next, Count).

lazily(Grammar) :- format(string(Text), "~*c~nab~n", [17000, 0'x]), open_string(Text, S), stream_to_lazy_list(S, Codes), phrase(Grammar, Codes).

down(0) :- !.
down(N) :- M is N - 1, down(M).
through(X) :- step(X).

wide(N, State) :- length(Zeros, 30), maplist(=(0), Zeros), append(Zeros, [N], Cells), State =.. [s|Cells].

:- begin_tests(lazy_lists).

test(blocks, N == 2) :- lazily(lines(0, N)).
test(backtracking, N == 2) :- lazily(( remainder(_), { fail } ; lines(0, N) )).
test(remainder_is_whole, N == 17004) :- lazily(remainder(Codes)), string_length(Codes, N).
test(count, N == 1) :- lazily(( "x", lazy_list_character_count(N), remainder(_) )).
test(place, throws(error(syntax_error(digit), file(_, 2, 1, 4)))) :-
    with_file(txt, `ab\ncd`, File, phrase_from_file(( "ab\nc", syntax_error(digit) ), File)).

:- end_tests(lazy_lists).

:- begin_tests(depth).

test(counted, R == 4) :- call_with_depth_limit(down(3), 10, R).
test(exceeded, R == depth_limit_exceeded) :- call_with_depth_limit(down(30), 10, R).
test(follows_changes, [A, B] == [2, 4]) :-
    assertz(user:step(a)), call_with_depth_limit(through(a), 9, A), retract(user:step(a)),
    assertz(user:(step(b) :- down(1))), compile_predicates([user:step/1]), call_with_depth_limit(through(b), 9, B).

:- end_tests(depth).

:- begin_tests(large_tables).

test(late_keys, All == [7]) :-
    forall(( between(1, 40, N), wide(N, S) ), ( \+ seen(S), assertz(user:seen(S)) )),
    wide(7, Seven), once(seen(Seven)), wide(K, Open), findall(K, ( seen(Open), K =:= 7 ), All),
    assertz(user:seen(Open)), wide(99, Other), aggregate_all(count, seen(Other), 1).
test(rules_run_twice, L == [71, 71]) :-
    forall(between(1, 70, N), assertz(user:(rule(N, X) :- ( X is N + 1 ; X = 0 ), !))),
    findall(X, ( between(1, 2, _), rule(70, X) ), L).
test(many_modules, L == [1, 12, 13]) :-
    forall(between(1, 12, N), ( atom_concat(many, N, M), assertz(M:own(N)), M:own(N) )),
    many1:own(A), many12:own(B), abolish(many1:own/1), assertz(many1:own(13)), many1:own(C), L = [A, B, C].

:- end_tests(large_tables).
