% library(clpb), on puzzles and against truth tables.

:- use_module(library(clpb)).

% The value of a formula without free variables.
value(Value, Value) :- integer(Value), !.
value(~A, Value) :- !, value(A, X), Value is 1 - X.
value(+(List), Value) :- !, maplist(value, List, Values), max_list([0|Values], Value).
value(*(List), Value) :- !, maplist(value, List, Values), min_list([1|Values], Value).
value(card(Counts, List), Value) :- !,
    maplist(value, List, Values), sum_list(Values, Sum),
    truth(( member(Count, Counts), ( Count = Low-High -> between(Low, High, Sum) ; Count = Sum ) ), Value).
value(Formula, Value) :-
    Formula =.. [Name, A, B], value(A, X), value(B, Y),
    (   memberchk(Name-Value0, [(+)-max(X, Y), (*)-min(X, Y), (#)-xor(X, Y)]) -> Value is Value0
    ;   truth(call(Name, X, Y), Value)
    ).

truth(Goal, Value) :- ( Goal -> Value = 1 ; Value = 0 ).

bit(Bit) :- member(Bit, [0, 1]).

formula(Variables, 0, Formula) :- !, ( maybe(0.1) -> random_between(0, 1, Formula) ; random_member(Formula, Variables) ).
formula(Variables, Depth, Formula) :-
    Less is random(Depth), length(Parts, 3), maplist(formula(Variables, Less), Parts), Parts = [A, B, _],
    random_between(0, 3, Count),
    random_member(Formula, [~A, A + B, A * B, A # B, A =:= B, A =\= B, A =< B, A >= B, A < B, A > B, +(Parts), *(Parts),
                            card([Count], Parts), card([0, 2-Count], Parts)]).

step(Variables, Step) :-
    formula(Variables, 3, Formula), maplist(formula(Variables, 0), [A, B, C, D]),
    random_member(Step, [sat(Formula), sat(Formula), sat(Formula + A), [A, B] = [C, D]]).

holds(sat(Formula)) :- value(Formula, 1).
holds(A = B) :- A == B.

% After random constraints and unifications, every question has the answer that the truth table gives.
agrees(Seed) :-
    set_random(seed(Seed)), length(Variables, 5), length(Steps, 3), maplist(step(Variables), Steps),
    formula(Variables, 2, Question), length(Weights, 5), maplist(random_between(-3, 3), Weights),
    findall(Variables, ( maplist(bit, Variables), maplist(holds, Steps) ), Rows),
    findall(Value, ( member(Variables, Rows), value(Question, Value) ), Values), sort(Values, Truths),
    findall(Sum-Row, ( member(Row, Rows), foldl([W, X, S0, S]>>(S is S0 + W * X), Weights, Row, 0, Sum) ), Sums),
    (   maplist(call, Steps)
    ->  findall(Variables, labeling(Variables), Found), msort(Found, Rows), Rows \== [],
        forall(( nth1(I, Variables, X), nth1(J, [0, 1|Variables], Y), forall(member(Row, Rows), ( nth1(I, Row, V), nth1(J, [0, 1|Row], V) )) ), X == Y),
        ( taut(Question, Truth) -> Truths == [Truth] ; Truths == [0, 1] ),
        term_variables(Question, Own), findall(Own, ( member(Variables, Rows), value(Question, 1) ), Models),
        sort(Models, Distinct), length(Distinct, Count), sat_count(Question, Count),
        max_member(Most-_, Sums), findall(Most-Row, member(Most-Row, Sums), Best),
        findall(Sum-Variables, weighted_maximum(Weights, Variables, Sum), Maxima), msort(Maxima, Best),
        copy_term(Variables, Copy, Goals), maplist(call, Goals), findall(Copy, labeling(Copy), Again), msort(Again, Rows)
    ;   Rows == []
    ).

:- begin_tests(booleans).

test(knights, [A, B, C] == [0, 1, 0]) :- sat(A =:= ~A * ~B * ~C), sat(B =:= card([1], [A, B, C])).
test(contradiction, fail) :- sat(X * ~X).
test(equal, X == Y) :- sat(X =< Y), sat(Y =< X).
test(oldest_first, all(X-Y == [0-1, 1-0, 1-1])) :- sat(X + Y), labeling([Y, X]).
test(tautology, T-U == 1-0) :- taut(X + ~X, T), taut(X * ~X, U), \+ taut(X, _), \+ attvar(X).
test(quantifier, T == 1) :- taut(X^(X =:= _), T).
test(quantified_residue, Y == 1) :- sat(X^(X * A) + B), X = 0, copy_term(A-B, Y-0, Goals), maplist(call, Goals).
test(large_count, Count =:= 2 ** 100 - 1) :- length(Bits, 100), sat_count(+(Bits), Count).
test(cardinality, Count == 184756) :- length(Bits, 20), sat(card([10], Bits)), sat_count(+([1|Bits]), Count).
test(copies, Count == 4) :- sat(X + Y), copy_term(X-Y, A-B), sat(X =\= A), sat_count(+([1, X, Y, A, B]), Count).
test(bound_to_formula, Y == 1) :- sat(X + Y), X = ~Z, Z = 1.
test(woken, Z == 1) :- freeze(X, sat(Y =< Z)), sat(X * Y).
test(random) :- length(Bits, 6), sat(card([2], Bits)), random_labeling(7, Bits), sum_list(Bits, 2).
test(no_formula, error(domain_error(clpb_expr, f(x)))) :- sat(_ + f(x)).
test(no_atoms, error(domain_error(clpb_expr, a))) :- sat(_ + a).
test(no_truth_value, error(domain_error(clpb_expr, 2))) :- sat(X + _), X = 2.
test(integer_variable, error(domain_error(clpb_variable, _))) :- in(X, '..'(0, 9)), labeling([X]).
test(truth_tables, forall(between(1, 40, Seed))) :- once(agrees(Seed)).

:- end_tests(booleans).
