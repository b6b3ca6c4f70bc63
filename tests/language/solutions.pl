% Gathering, counting and ordering the solutions of a goal.

:- begin_tests(solutions).

age(ann, 11).
age(bob, 7).
age(cy, 11).

shape(_, Term) :- member(Term, [_, a, 1, 4611686018427387, 2.5, "a", []]).
shape(Depth, Term) :-
    succ(Less, Depth), shape(Less, Part), member(Term, [f(Part), f(a, Part), f(Part, 1), [Part], [a|Part]]).

test(member_skips_only_what_cannot_unify) :-
    ( current_prolog_flag(gc_stress, true) -> Depth = 0 ; Depth = 2 ),
    findall(Term, shape(Depth, Term), Terms),
    forall(( shape(Depth, Wanted), member(Term, Terms) ), ( Wanted \= Term -> \+ member(Wanted, [Term]) ; member(Wanted, [Term]) )).
test(groups, all(Age-Names == [7-[bob], 11-[ann, cy]])) :- bagof(Name, age(Name, Age), Names).
test(quantified, Ages == [7, 11]) :- setof(Age, Name^age(Name, Age), Ages).
test(none, fail) :- bagof(X, age(X, 0), _).
test(variant_witnesses, all(L == [[1, 3], [2]])) :-
    bagof(X, A^B^member(X-W, [1-f(A, A), 2-g(A, B), 3-f(B, B)]), L), nonvar(W).
test(unbound, error(instantiation_error)) :- setof(X, X^_, _).
test(count, N == 3) :- aggregate_all(count, age(_, _), N).
test(extremes, X == r(29, 7, max(11, ann))) :-
    aggregate_all(r(sum(A), min(A), max(A, N)), age(N, A), X).
test(no_maximum, fail) :- aggregate_all(max(X), age(X, 0), _).
test(by_group, all(A-N == [7-1, 11-2])) :- aggregate(count, Name^age(Name, A), N).
test(foreach, X == b) :- foreach(member(L, [[b, a], [b]]), memberchk(X, L)).
test(window, all(X == [3, 4])) :- limit(2, offset(2, between(1, inf, X))).
test(distinct, all(A == [11, 7])) :- distinct(A, age(_, A)).
test(ordered, all(N == [cy, ann, bob])) :- order_by([desc(A), desc(N)], age(N, A)).
test(nth, N == bob) :- call_nth(age(N, _), 2).
test(chunks, all(L == [[1, 2], [3, 4], [5]])) :- findnsols(2, X, between(1, 5, X), L).
test(long_chunk, N == 200) :- once(findnsols(200, X, between(1, inf, X), L)), last(L, N).

:- end_tests(solutions).
