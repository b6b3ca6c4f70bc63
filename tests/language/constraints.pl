% library(clpfd): what it prunes, shows and refuses.

:- use_module(library(clpfd)).

factorial(0, 1).
factorial(N, F) :- N #> 0, M #= N - 1, F #= N * G, factorial(M, G).

ratio(X, Y, Z) :- Z #= X // (Y mod 3) + 2 ^ X.

domains(Variables, Domains) :- maplist(fd_dom, Variables, Domains).

:- begin_tests(constraints).

test(forwards, all(F == [2432902008176640000])) :- factorial(20, F).
test(backwards, all(N == [25])) :- factorial(N, 15511210043330985984000000).
test(no_factorial, fail) :- factorial(_, 7).
test(compiled_known, Z == 18) :- ratio(4, 5, Z).
test(compiled_zero_divisor, fail) :- ratio(4, 3, _).
test(compiled_negative_exponent, fail) :- ratio(-1, 1, _).
test(compiled_expression, Z == 18) :- ratio(2 + 2, 5, Z).
test(compiled_float, error(domain_error(clpfd_expression, 18.0))) :- ratio(4, 5, 18.0).

test(holes, D == (2..3 \/ 5 \/ 8..sup)) :- X in 1..4 \/ 7..sup, X #\= 3, Y #= X + 1, fd_dom(Y, D).
test(reflection, Found == [inf, 3, sup, 1]) :-
    Found = [A, B, C, D], X #< 4, X #\= _, fd_var(X), fd_inf(X, A), fd_sup(X, B), fd_size(X, C), fd_degree(X, D).
test(roots, D == (-12 \/ 12)) :- X * X #= 144, fd_dom(X, D).
test(big_root, X =:= -(10 ^ 20)) :- X ^ 3 #= -(10 ^ 60).
test(logarithm, X == 200) :- 2 ^ X #= 2 ^ 200.
test(beyond_floats, X =:= 10 ^ 400 + 1) :- X #> 10 ^ 400, X + Y #=< 10 ^ 400 + 1, Y #>= 0.
test(parity, fail) :- 2 * _ + 4 * _ #= 7.
test(aliased, X == 2) :- X + Y #= 4, X = Y.
test(aliased_apart, fail) :- X #\= Y, X = Y.
test(endless_bounds_stop, fail) :- X #> Y, Y #> X, X #> 0, X = 1000.
test(endless_squares_stop, fail) :- X #> 1, Y #= X * X, X #> Y, X = 2.
test(with_other_attributes, Y == 3) :- freeze(X, Y #= X + 1), dif(X, 1), X in 1..2, once(label([X])).
test(copied, D == 2..3) :- findall(X-Y, ( X in 1..3, Y #< X ), [A-1]), fd_dom(A, D).
test(shown, Goals == [A in 3..5, A #= B + 2, B in 1..3]) :- X #= Y + 2, Y in 1..3, copy_term(X-Y, A-B, Goals).

test(long_chain, Last == 35) :- length(L, 36), chain(L, #<), L = [First|_], last(L, Last), [First, Last] ins 0..1000, once(label(L)).
test(long_chain_moved, Low == 204) :- length(L, 200), chain(L, #<), L = [F|_], F #>= 0, F #>= 5, last(L, Z), fd_inf(Z, Low).
test(shift, N == 5) :- 40 #= N << 3.
test(shift_bounds, D == 0..15) :- X in 0..255, Y #= X >> 4, fd_dom(Y, D).
test(too_large, error(resource_error(memory))) :- _ #= 2 ^ Y, Y = 1000000000000.
test(larger_than_allowed, fail) :- Z in 0..9, Z #= X ^ Y, [X, Y] = [2, 1000000000000].
test(sets, [L, R, N] == [[1, 2, 3, 7], inf..0 \/ 4..6 \/ 8..sup, 7]) :-
    X in 1..3 \/ 7, fd_set(X, S), fdset_to_list(S, L), fdset_complement(S, C), fdset_to_range(C, R), N in_set S, N #> 3.
test(set_parts, [Low, High, Size] == [1, 2, 2]) :-
    list_to_fdset([9, 1, 2, 5], S), fdset_parts(S, Low, High, Rest), fdset_size(Rest, Size), fdset_subset(Rest, S), fdset_disjoint(Rest, fdset([])).
test(counters, N == 3) :-
    Vs = [1, 0, 1, 1], automaton(Vs, _, Vs, [source(s), sink(s)], [arc(s, 0, s), arc(s, 1, s, [C + 1])], [C], [0], [N]).
test(counters_over_a_sequence, N == 12) :-
    automaton([5, 6, 7], W, [1, 0, 1], [source(s), sink(s)], [arc(s, 0, s), arc(s, 1, s, [C + W])], [C], [0], [N]).
test(edge_finding, Low == 8) :- [A, B] ins 0..5, C in 0..20, serialized([A, B, C], [4, 4, 3]), fd_inf(C, Low).
test(overload, fail) :- length(Ss, 5), Ss ins 0..2, maplist([S, task(S, 2, _, 1, t)]>>true, Ss, Ts), cumulative(Ts, [limit(2)]).
test(area, fail) :- length(Rs, 5), maplist([r(X, 2, Y, 2)]>>([X, Y] ins 0..2), Rs), disjoint2(Rs).
test(woken_while_labelling, Text == "12") :-
    [X, Y] ins 1..2, freeze(X, write(X)), with_output_to(string(Text), forall(label([X, Y]), true)).
test(last_solution, X-Y == 2-2) :- [X, Y] ins 1..2, label([X, Y]), X + Y =:= 4.
test(search_meets_limits, R == inference_limit_exceeded) :-
    length(Xs, 20), Xs ins 1..19, all_different(Xs), call_with_inference_limit(label(Xs), 100000, R).
test(forged_attribute, error(type_error(clpfd_attribute, _))) :- put_attr(X, clpfd, fd(3, 1, [], [], [], [])), X #> 0.

test(pigeons, fail) :- length(Xs, 9), Xs ins 1..8, all_distinct(Xs).
test(distinct_prunes_unbounded, D == (inf..0 \/ 2 \/ 4..sup)) :- [X, Y] ins 1 \/ 3, all_distinct([X, Y, Z]), fd_dom(Z, D).
test(element, Ds == [1 \/ 3, 10 \/ 30]) :- element(I, [10, 20, 30], V), V #\= 20, domains([I, V], Ds).
test(circuits, Count == 24) :- length(Xs, 5), circuit(Xs), aggregate_all(count, label(Xs), Count).
test(cardinality_cost, all(Xs == [[2, 1]])) :-
    Xs = [_, _], global_cardinality(Xs, [1-1, 2-1], [cost(5, [[7, 2], [3, 9]])]), label(Xs).
test(zcompare, Order-D == (<)-(6..sup)) :- X in 1..2, zcompare(Order, X, 3), zcompare(O, Y, 5), O = (>), fd_dom(Y, D).
test(transpose, Columns == [[1, 3], [2, 4]]) :- transpose([[1, 2], [3, 4]], Columns).
test(serialized, all(Xs == [[0, 2], [1, 0]])) :- Xs = [A, B], A in 0..1, B in 0..2, serialized(Xs, [2, 1]), label(Xs).
test(cumulative, all(B == [2])) :- B in 0..2, cumulative([task(0, 2, _, 2, a), task(B, 1, _, 2, b)], [limit(3)]), label([B]).
test(disjoint, all(X == [2])) :- X in 0..2, disjoint2([r(0, 2, 0, 2), r(X, 1, 1, 1)]), label([X]).
test(automaton, all(Xs == [[0, 1], [1, 1]])) :-
    Xs = [_, _], automaton(Xs, [source(a), sink(b)], [arc(a, 0, a), arc(a, 1, b), arc(b, 1, b)]), label(Xs).

test(down, all(X == [5, 2, 1])) :- X in 1..2 \/ 5, labeling([down, bisect], [X]).
test(first_fail, all(X-Y == [1-1, 2-1, 3-1, 1-2, 2-2, 3-2])) :- X in 1..3, Y in 1..2, labeling([ff], [X, Y]).
test(best_first, all(X-Y == [2-1, 2-2, 1-1, 1-2])) :- [X, Y] ins 1..2, labeling([max(X), min(Y)], [X, Y]).

test(unbounded, error(instantiation_error)) :- X #> 0, label([X]).
test(open_cost, error(instantiation_error)) :- X in 1..2, labeling([min(_)], [X]).
test(atom, error(domain_error(clpfd_expression, a))) :- _ #= a + 1.
test(bound_to_atom, error(type_error(integer, a))) :- X #> 0, X = a.
test(bound_together, error(type_error(integer, 2.5))) :- X #< Y, [X, Y] = [1, 2.5].
test(domain, error(domain_error(clpfd_domain, 1..a))) :- _ in 1..a.
test(option, error(domain_error(labeling_option, best))) :- labeling([best], []).
test(not_reifiable, error(domain_error(clpfd_reifiable_expression, 2))) :- _ #<==> 2.

:- end_tests(constraints).
