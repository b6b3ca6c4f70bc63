% Dicts, their functional notation, and compounds without arguments.

name_of(Person, Person.name).
total(Rows, Sum) :- aggregate_all(sum(X), ( member(Row, Rows), X = Row.n ), Sum).
sizes(Rows, Sizes) :- bagof(X, Row^( member(Row, Rows), X = Row.n ), Sizes).
greeting(Person) --> [hello], [Person.name], nothing().
nothing() --> [].
large(Box, Answer), Box.n > 9 => Answer = yes.
large(_, Answer) => Answer = no.
started() :- true.
matched() => true.
point:(P.times(K) := point{x: X} :- X is P.x * K).
point:(P.size() := P.x).

:- begin_tests(notation).

test(keys_are_sorted, S == "t{-1:c,2:d,a:1,'b c':\"x\"}") :- term_string(t{'b c': "x", a: 1, 2: d, -1: c}, S).
test(unification, X-T == 2-t) :- T{a: 1, b: X} = t{b: 2, a: 1}.
test(other_keys, fail) :- _{a: 1} = _{a: 1, b: 2}.
test(operators_as_keys, X == 3) :- D = _{table: 1, - : 1, dynamic: 2}, X is D.table + D.dynamic.
test(round_trip, [forall(member(D, [a{}, a{k: -1}, a{k: (a:-b), l: (a, b)}, a{- : -}, 'A b'{k: b{k: [x]}}, f(), 'A'(),
                                    - a{k: 1}, 1 - f(), '$dict'(-, 1, k), '$dict'(t, 1, b, 2, a), '$dict'(t, 1)])), E == D]) :-
    term_string(D, S), term_string(E, S).
test(duplicate, error(syntax_error(duplicate_key))) :- term_string(_, "_{a: 1, a: 2}").
test(key, error(syntax_error(key_expected))) :- term_string(_, "_{\"a\": 1}").
test(prefix_operator_stays, X == \+({a})) :- term_string(X, "\\+{a}").
test(lists_stay, X == [a]) :- X = '.'(a, []).
test(dot_as_operator, [setup(op(200, xfy, '.')), cleanup(op(0, xfy, '.')), X = [_|b]]) :- term_string(X, "A.b").
test(order, L == [z, f(), f(a), a{k: 1}, a{k: 2}]) :- msort([a{k: 2}, f(a), a{k: 1}, f(), z], L).

test(sorted_by_key, L == [t{a: 2, b: 0}, t{a: 1, b: 1}]) :- sort(b, @=<, [t{a: 1, b: 1}, t{a: 2, b: 0}], L).
test(sorted_by_missing_key, error(existence_error(key, c, _))) :- sort(c, @=<, [t{a: 1}], _).

:- end_tests(notation).

:- begin_tests(functions).

test(in_a_head, N == ann) :- name_of(_{name: ann}, N).
test(within_goal_arguments, S-L == 3-[1, 2]) :- Rows = [_{n: 1}, _{n: 2}], total(Rows, S), sizes(Rows, L).
test(within_a_lambda, L == [1, 2]) :- maplist([D, X]>>(X = D.n), [_{n: 1}, _{n: 2}], L).
test(only_in_its_branch, X == no) :- D = _{}, ( true -> X = no ; X = D.missing ).
test(in_a_grammar) :- phrase(greeting(_{name: ann}), [hello, ann]).
test(in_a_guard, [A, B] == [yes, no]) :- large(_{n: 10}, A), large(_{n: 1}, B).
test(chain, X == 2) :- X = _{}.put(a/b, 1).put([c = 2]).put(_{d: 3}).c.
test(get, [X, Y] == [1, none]) :- D = _{a: _{b: 1}}, X = D.get(a/b), Y = D.get(c, none), \+ _ = D.get(c).
test(unbound_key, all(K-V == [a-1, b-2])) :- V = _{a: 1, b: 2}.K.
test(missing, error(existence_error(key, b, _))) :- _ = _{a: 1}.b.
test(no_dict, error(type_error(dict, 1))) :- D = 1, _ = D.a.
test(defined, X == 6) :- X = point{x: 2}.times(3).size().

:- end_tests(functions).

:- begin_tests(dict_predicates).

test(pairs, T-P == t-[3-c, a-1, b-2]) :- dict_create(D, t, [b = 2, a-1, 3:c]), dict_pairs(D, T, P).
test(duplicate, error(duplicate_key(a))) :- dict_create(_, t, [a-1, a(2)]).
test(bad_key, error(type_error('dict-key', "a"))) :- dict_create(_, t, ["a"-1]).
test(put, D == t{a: 1, b: 3, c: 4}) :- put_dict([b = 3], t{a: 1, b: 2}, E), put_dict(c, E, 4, D).
test(delete, V-D == 1-t{b: 2}) :- del_dict(a, t{a: 1, b: 2}, V, D).
test(select, X-R =@= 1-_{b: 2}) :- _{a: X} :< t{a: 1, b: 2}, \+ _{c: _} :< t{a: 1}, select_dict(_{a: _}, t{a: 1, b: 2}, R).
test(partial, X == 1) :- _{a: X, c: 3} >:< t{a: 1, b: 2}, \+ _{a: 1} >:< _{a: 2}.
test(in_place, V == 2) :- dict_create(D, t, [a-1]), \+ \+ nb_set_dict(a, D, 2), \+ \+ b_set_dict(a, D, 3), get_dict(a, D, V).
test(many_keys, Found == Pairs) :-
    findall(K-N, ( between(1, 40, N), ( K = N ; atom_concat(k, N, K) ) ), Pairs), random_permutation(Pairs, Mixed),
    foldl([K-V, A, B]>>put_dict(K, A, V, B), Mixed, t{}, D), dict_create(D, t, Pairs),
    findall(K-V, ( member(K-_, Pairs), get_dict(K, D, V) ), Found).
test(as_options, X-Y == 1-0) :- option(a(X), _{a: 1}), option(b(Y), _{a: 1}, 0).
test(rows, R == [t(1, null), t(null, 2)]) :- dicts_to_compounds([t{a: 1}, t{b: 2}], _, dict_fill(null), R).
test(groups, D == re_match{0: "12b", 2: "b", n: 12}) :- re_matchsub("(?<n_I>\\d+)(b)(c)?", "x12b", D, []).
test(each_match, S == 6) :- re_foldl([M, A, B]>>(B is A + M.n), "(?<n_I>\\d)", "1 2 3", 0, S, []).

:- end_tests(dict_predicates).

:- begin_tests(no_arguments).

test(goals) :- started, started(), matched(), G = started(), call(G), current_predicate(started/0).
test(parts, [N, A, T] == [f, 0, g()]) :- compound_name_arity(f(), N, A), compound_name_arguments(T, g, []).
test(is_its_own_term) :- compound(f()), f() \= f, f() \= f(_).
test(evaluated, X =:= pi) :- X is pi().
test(asserted) :- assertz((made() :- true)), call(made), retract((made() :- true)).

:- end_tests(no_arguments).

:- begin_tests(lists_of_dicts).

test(keys, Keys == [a, b]) :- dict_keys(t{b: 1, a: 2}, Keys).
test(join, L == [t{a: 2, b: 3, k: 1}, t{a: 0, k: 2}]) :- dicts_join(k, [t{k: 1, a: 2}, t{k: 2, a: 0}], [t{k: 1, b: 3}], L).
test(join_needs_lists, error(type_error(list, _))) :- dicts_join(k, t{k: 1}, t{k: 1}, _).
test(slice, L == [t{a: 1}]) :- dicts_slice([a], [t{a: 1, b: 2}], L).
test(same_keys, L == [t{a: 1, b: null}, t{a: null, b: 2}]) :- dicts_to_same_keys([t{a: 1}, t{b: 2}], dict_fill(null), L).
test(map, D == t{a: 2}) :- mapdict([_, V, W]>>(W is V + 1), t{a: 1}, D).

:- end_tests(lists_of_dicts).
