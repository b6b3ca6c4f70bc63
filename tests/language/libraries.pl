% Lists, maps, sets, queues, lambdas and the smaller libraries.

:- begin_tests(lists).

test(last_member_is_deterministic) :- member(b, [a, b]).
test(nth, X-I-Rest == f-2-[a, x]) :-
    nth0(5, [a, b, c, d, e, f], X), once(nth1(I, [a, b], b)), nth1(2, Rest, x, [a]).
test(permutations, all(X == [[1, 2, 3], [1, 3, 2], [2, 1, 3], [2, 3, 1], [3, 1, 2], [3, 2, 1]])) :-
    permutation([1, 2, 3], X).
test(flatten, X == [a, V, b]) :- flatten([a, [[], V, [b]]], X).
test(sets, [S, U, I, D] == [[b, a], [a, b, c], [b], [a]]) :-
    list_to_set([b, a, b], S), union([a, b], [b, c], U),
    intersection([a, b], [b, c], I), subtract([a, b], [b, c], D).
test(clumped, X == [a-2, b-1]) :- clumped([a, a, b], X).
test(extremes, [A, B, C] == [f(x), 1, 3.5]) :-
    max_member(A, [a, f(x), 1]), min_list([2, 1], B), sum_list([1, 2.5], C).
test(predsort, X == [c, ab]) :-
    predsort([O, A, B]>>(atom_length(A, M), atom_length(B, N), compare(O, M, N)), [ab, c, ab], X).
test(pairs, X == [a-[1, 2], b-[3]]) :-
    pairs_keys_values(P, [a, a, b], [1, 2, 3]), group_pairs_by_key(P, X).

:- end_tests(lists).

:- begin_tests(apply).

test(maplist, X == [4, 6]) :- maplist(plus, [1, 2], [3, 4], X).
test(scanl, X == [0, 1, 3]) :- scanl(plus, [1, 2], 0, X).
test(partition, In-Out == [1]-[a]) :- partition(integer, [1, a], In, Out).
test(convlist, X == [1]) :- convlist([A, B]>>atom_number(A, B), [a, '1'], X).
test(lambda_copies, true(var(Y))) :- G = [X]>>(X = Y), maplist(G, [1, 2]).
test(lambda_shares, Y == 1) :- maplist({Y}/[X]>>(X = Y), [1, 1]).
test(lambda_lacks_arguments, error(domain_error(lambda_parameters, _))) :- call([_, _]>>true, a).
test(lambda_passes_the_rest, X == [2]) :- maplist([A]>>succ(A), [1], X).

:- end_tests(apply).

:- begin_tests(maps).

% Random additions and removals must agree with a sorted list, and keep the tree balanced.
step(_, Assoc-Set, NewAssoc-NewSet) :-
    random_between(1, 30, Key),
    (   del_assoc(Key, Assoc, Key, NewAssoc) -> ord_selectchk(Key, Set, NewSet)
    ;   put_assoc(Key, Assoc, Key, NewAssoc), ord_add_element(Set, Key, NewSet)
    ),
    is_assoc(NewAssoc), assoc_to_keys(NewAssoc, NewSet).

test(assoc_against_ordset) :-
    set_random(seed(3)), empty_assoc(Empty), numlist(1, 400, Steps), foldl(step, Steps, Empty-[], _).
test(duplicate_keys, error(domain_error(unique_key_pairs, _))) :- list_to_assoc([a-1, a-2], _).
test(rb, X == [a-2]) :- rb_new(T0), rb_insert(T0, a, 1, T1), rb_apply(T1, a, succ, T2), rb_visit(T2, X).
test(ordsets, [U, I, D] == [[1, 2, 3, 4], [3], [1, 2, 4]]) :-
    ord_union([1, 3], [2, 3, 4], U), ord_intersection([1, 3], [2, 3, 4], I),
    ord_symdiff([1, 3], [2, 3, 4], D).
test(heap_sorts, Keys == Sorted) :-
    findall(P-x, (between(1, 200, N), P is N * 37 mod 101), Pairs),
    list_to_heap(Pairs, Heap), heap_to_list(Heap, Keys), msort(Pairs, Sorted).
test(graph, Order-Reached == [a, b, c]-[b, c]) :-
    vertices_edges_to_ugraph([], [b-c, a-b], G), top_sort(G, Order), reachable(b, G, Reached).

:- end_tests(maps).

:- begin_tests(small).

test(must_be, error(type_error(integer, a))) :- must_be(list(integer), [1, a]).
test(must_be_bound, error(instantiation_error)) :- must_be(list, [a|_]).
test(option, X-Y == 1-2) :- option(a(X), [a = 1]), option(b(Y), [a(1)], 2).
test(gensym, X-Y == n1-n2) :- reset_gensym(n), gensym(n, X), gensym(n, Y).
test(flag, X == 5) :- flag(counter, _, 2), flag(counter, N, N + 3), flag(counter, X, 0).
test(records, all(X == [a, c])) :-
    recordz(k, b, Reference), recorda(k, a), recordz(k, c), erase(Reference), recorded(k, X).
test(numbervars, T-End == f('$VAR'(0), '$VAR'(1))-2) :- T = f(_, _), numbervars(T, 0, End).
test(subterms, all(X == [f(g(a)), g(a), a])) :- sub_term(X, f(g(a))).
test(date, Text == 'Thu 29 Feb 2024 01:46:40') :-
    date_time_stamp(date(1992, 6, 22), Start), Later is Start + 10 ** 9,
    stamp_date_time(Later, Date, 'UTC'), format_time(atom(Text), '%a %d %b %Y %T', Date).

:- end_tests(small).

:- begin_tests(compiled_generators).

pair(1, a).
pair(2, b).
pair(3, a).

counted(Least, Count) :- aggregate_all(count, ( pair(N, _), N >= Least ), Count).
grouped(Key, Numbers) :- bagof(N, ( pair(N, Key), N > 0 ), Numbers).
grouped_unseen(Numbers) :- bagof(N, ( pair(N, _), true ), Numbers).
ungrouped(Numbers) :- setof(N, Key^( pair(N, Key) ; N = 0, Key = c ), Numbers).
first_only(List) :- findall(N, ( pair(N, _), ! ), List, [end]).
given(Goal, Count) :- aggregate_all(count, ( pair(_, _), Goal ), Count).

test(outer_variables_go_in, Count == 2) :- counted(2, Count).
test(free_variables_group, all(Key-Numbers == [a-[1, 3], b-[2]])) :- grouped(Key, Numbers).
test(anonymous_variables_group, all(Numbers == [[1, 3], [2]])) :- grouped_unseen(Numbers).
test(carets_hide, Numbers == [0, 1, 2, 3]) :- ungrouped(Numbers).
test(a_cut_is_local, List == [1, end]) :- first_only(List).
test(a_variable_goal_may_be_a_cut, Count == 1) :- given(!, Count).

:- end_tests(compiled_generators).
