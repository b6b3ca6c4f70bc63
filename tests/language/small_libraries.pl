% The small libraries and predicates that programs for other systems ask for.

:- use_module(library(record)).
:- use_module(library(arithmetic)).
:- use_module(library(reif)).
:- use_module(library(lambda)).
:- use_module(library(dcgs)).
:- use_module(library(clpz)).
:- use_module(library(between), [between/3]).
:- use_module(library(iso_ext)), use_module(library(format)), use_module(library(quintus)), use_module(library(md5)).

:- record point(x:integer = 0, y), line(from:point).
:- arithmetic_function(twice/1).
:- mode(twice(+, -)).

twice(X, Y) :- Y is 2 * X.
angled(Count, Term) :- format("<~w ~w>", [Count, Term]).
hidden :- freeze(_, fail).
links_late :- L = [1|T], garbage_collect, sort([2], T), nb_linkval(linked, L).

:- begin_tests(records).

test(make, P-Rest == point(0, a)-[z(1)]) :- make_point([y(a), z(1)], P, Rest).
test(unknown_field, fail) :- make_point([z(1)], _).
test(get_and_set, X-Q == 1-point(1, b)) :- P = point(1, a), point_x(P, X), set_y_of_point(b, P, Q), point_data(y, Q, b).
test(in_place, X == 5) :- default_point(P), \+ \+ nb_set_x_of_point(5, P), point_x(P, X).
test(type, error(type_error(integer, a))) :- make_point([x(a)], _).
test(nested) :- is_line(line(point(1, _))), \+ is_line(line(point(a, _))), \+ is_point(_).

:- end_tests(records).

:- begin_tests(tries).

test(variants, V == 1) :- trie_new(T), trie_insert(T, f(_, _), 1), \+ trie_lookup(T, f(X, X), _), trie_lookup(T, f(_, _), V).
test(again) :- trie_new(T), trie_insert(T, k, 1), \+ trie_insert(T, k, 1), trie_new(U), trie_insert(U, k, 2).
test(conflict, error(permission_error(modify, trie_key, k))) :- trie_new(T), trie_insert(T, k, 1), trie_insert(T, k, 2).
test(change, all(K-V == [b-3])) :-
    trie_new(T), trie_insert(T, a, 1), trie_update(T, b, 2), trie_update(T, b, 3), trie_delete(T, a, 1), trie_gen(T, K, V).
test(destroyed, error(existence_error(trie, _))) :- trie_new(T), trie_destroy(T), trie_lookup(T, a, _).

:- end_tests(tries).

:- begin_tests(odds_and_ends).

test(function, X == 9) :- X is 1 + twice(twice(1 + 1)), twice(1) < 3.
test(directive, A == '<default a> <3 b>') :- format_predicate(0'V, angled(_, _)), format(atom(A), "~V ~3V", [a, b]).
test(md5, H == '900150983cd24fb0d6963f7d28e17f72') :- md5_hash("abc", H, []).
test(sha1, H == a9993e364706816aba3e25717850c26c9cd0d89d) :- sha_hash(abc, Bytes, []), hash_atom(Bytes, H).
test(variant_sha1) :- variant_sha1(f(X, X), H), variant_sha1(f(Y, Y), H), \+ variant_sha1(f(_, _), H), \+ variant_sha1(f('A', 'A'), H).
test(broadcast, L == [1, 2]) :-
    listen(me, number(X), X = 1), listen(me, number(Y), Y = 2), findall(N, broadcast_request(number(N)), L),
    unlisten(me), \+ broadcast_request(number(_)).
test(old_names, [X, Y] == [8, 2]) :- pow(2, 3, X), Y is ceil(1.5), unknown(Old, Old), require([append/3]).
test(deterministic) :- $(true).
test(choice_left, error(determinism_error(_, det, nondet, _))) :- $(member(_, [a, b])).
test(failed, error(determinism_error(fail, det, fail, _))) :- $(fail).
test(in_turn, L == [a]) :- concurrent_maplist([_, X]>>member(X, [a, b]), [1], L).
test(first_solution, X == 2) :- first_solution(X, [fail, X = 2], [on_fail(continue)]).
test(link, R == f(1)) :- T = f(V), nb_linkval(linked, T), V = 1, nb_getval(linked, R).
test(link_survives, R == [1, 2]) :- \+ \+ ( numlist(1, 2, L), nb_linkval(linked, L) ), garbage_collect, nb_getval(linked, R).
test(link_after_collection, R == [1, 2]) :- \+ \+ links_late, nb_getval(linked, R).
test(residue, N == 20) :- length(L, 20), call_residue_vars(maplist([_]>>hidden, L), Vs), length(Vs, N).
test(bound_is_no_residue, Vs == [Y]) :- freeze(Z, true), call_residue_vars(( freeze(X, true), freeze(Y, Z = Z), X = 1 ), Vs).
test(changed_is_residue, Vs == [X]) :- freeze(X, true), call_residue_vars(freeze(X, fail), Vs).
test(nested_residue, N == 2) :- call_residue_vars(( hidden, call_residue_vars(hidden, [_]) ), Vs), length(Vs, N).
test(foreach_shares, T == f(3)) :- T = f(_), foreach(between(1, 3, N), setarg(1, T, N)).
test(foreach_constrains, X == 3) :- X in 1..3, foreach(between(1, 2, N), X #\= N).
test(fractions, L == [1r6, 1, 0, -3r2, 2r3]) :- maplist([E, V]>>(V is E), [1r2 - 1r3, 1r4 + 3r4, 0 * 1r3, 1r2 / -1r3, 4r9 * 3r2], L).
test(bits, L == [0, 1, 0]) :- X is 1 << 200, findall(B, ( member(I, [199, 200, 999]), B is getbit(X, I) ), L).

:- end_tests(odds_and_ends).

:- begin_tests(scryer).

test(reified, all(X-L == [a-[a], b-[]])) :- tfilter(=(a), [X], L), member(X, [a, b]).
test(decided, R == yes) :- if_(( a = a, memberd_t(b, [a, b]) ), R = yes, R = no).
test(lambda, L-N == [2, 3]-1) :- maplist(N+\X^Y^(N = 1, Y is X + N), [1, 2], L), maplist(\_^true, L).
test(sequences, all(A == [[], [x]])) :- phrase(( seq(A), [x], ... ), [x, x]).
test(format, Cs == [a, '1']) :- phrase(format_("a~d", [1]), Cs).

:- end_tests(scryer).
