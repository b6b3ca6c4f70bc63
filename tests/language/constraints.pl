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
