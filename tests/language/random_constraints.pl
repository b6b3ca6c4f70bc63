% Random systems of constraints against brute force.

:- use_module(library(clpfd)).

seed(Count, Seed) :-
    (   current_prolog_flag(gc_stress, true) -> Last = 4 ; Last = Count ),
    between(1, Last, Seed).

pick(Choices, Choice) :- random_member(Choice, Choices).

expression(Variables, Depth, Expression) :-
    (   ( Depth =:= 0 ; maybe(0.25) )
    ->  ( maybe(0.7) -> pick(Variables, Expression) ; random_between(-4, 4, Expression) )
    ;   Below is Depth - 1,
        expression(Variables, Below, A), expression(Variables, Below, B), expression(Variables, 0, C),
        pick([A + B, A - B, A + B, A * B, A * B, A // B, A div B, A mod B, A rem B, A ^ C, abs(A), abs(A - B), -A,
              min(A, B), max(A, B), A xor B, msb(A)], Expression)
    ).

formula(Variables, Depth, Formula) :-
    (   Depth > 0, maybe(0.4)
    ->  Below is Depth - 1, formula(Variables, Below, P), formula(Variables, Below, Q),
        pick([P #/\ Q, P #\/ Q, P #==> Q, P #<== Q, P #<==> Q, P #\ Q, #\ P], Formula)
    ;   expression(Variables, 2, A), expression(Variables, 1, B), pick(Variables, X),
        pick([A #= B, A #= B, A #\= B, A #< B, A #> B, A #=< B, A #>= B, X in -1..0 \/ 2..sup], Formula)
    ).

global(Variables, Goal) :-
    length(Xs, 6), maplist(expression(Variables, 0), Xs), Xs = [A, B, C, D, E, F],
    findall([P, Q], ( between(-3, 3, P), between(-3, 3, Q), maybe ), Rows),
    pick([#=, #\=, #<, #>=], Comparison),
    pick([all_different([A, B, C]), all_distinct([A, B, C]), element(A, [B, C, D], E), tuples_in([[A, B]], Rows),
          lex_chain([[A, B, C], [D, E, F]]), circuit(Variables), A = B, chain([A, B, C], Comparison),
          scalar_product([2, -3, 4], [A, B, C], Comparison, D), global_cardinality([A, B], [0-C, 1-D, 2-_])], Goal).

% The meaning of each constraint on integers, without the library.
value(Expression, Value) :-
    Expression =.. [Name|Operands], maplist(value, Operands, Values), Plain =.. [Name|Values],
    \+ ( Plain = Base ^ Exponent, Exponent < 0, abs(Base) =\= 1 ),
    catch(Value is Plain, error(_, _), fail).

truth(Formula, Truth) :- ( holds(Formula) -> Truth = 1 ; Truth = 0 ).

holds(Formula) :-
    Formula =.. [Name, A, B], memberchk(Name-Test, [(#=)-(=:=), (#\=)-(=\=), (#<)-(<), (#>)-(>), (#=<)-(=<), (#>=)-(>=)]),
    value(A, X), value(B, Y), call(Test, X, Y).
holds(Formula) :-
    Formula =.. [Name, P, Q],
    memberchk(Name-Test, [(#/\)-(X + Y =:= 2), (#\/)-(X + Y > 0), (#==>)-(X =< Y), (#<==)-(X >= Y), (#<==>)-(X =:= Y), (#\)-(X =\= Y)]),
    truth(P, X), truth(Q, Y), call(Test).
holds(#\ P) :- \+ holds(P).
holds(X in _) :- X >= -1, X =\= 1.
holds(X = X).
holds(all_different(Xs)) :- is_set(Xs).
holds(all_distinct(Xs)) :- is_set(Xs).
holds(element(I, Xs, X)) :- I > 0, nth1(I, Xs, X).
holds(tuples_in([Tuple], Rows)) :- memberchk(Tuple, Rows).
holds(lex_chain([Xs, Ys])) :- Xs @=< Ys.
holds(circuit(Xs)) :- memberchk(Xs, [[2, 3, 1], [3, 1, 2]]).
holds(chain([A, B, C], Name)) :- P =.. [Name, A, B], Q =.. [Name, B, C], holds(P), holds(Q).
holds(scalar_product([K, L, M], [A, B, C], Name, D)) :- P =.. [Name, K * A + L * B + M * C, D], holds(P).
holds(global_cardinality(Xs, Pairs)) :-
    forall(member(X, Xs), memberchk(X-_, Pairs)),
    forall(member(Key-Count, Pairs), aggregate_all(count, member(Key, Xs), Count)).

random_values(Low, High, Values) :- findall(V, ( between(Low, High, V), ( maybe(0.7) -> true ; V =:= 1 ) ), Values).

among(X, [First|Rest]) :- foldl([V, D, D \/ V]>>true, Rest, First, Domain), X in Domain.

% The domains come in among the constraints, so that some of those start unbounded.
agrees(Variables, Constraints) :-
    maplist([_, Values]>>random_values(-3, 3, Values), Variables, Domains),
    findall(Variables, ( maplist(member, Variables, Domains), forall(member(C, Constraints), holds(C)) ), Expected),
    maplist([X, Values, among(X, Values)]>>true, Variables, Domains, Restrictions),
    maplist([X, Bound]>>pick([true, X #>= -3, X #=< 3, X in -500..500], Bound), Variables, Bounds),
    append([Restrictions, Bounds, Constraints], Goals), random_permutation(Goals, Shuffled),
    maplist(pick, [[leftmost, ff, ffc, min, max], [up, down], [step, enum, bisect]], Options),
    findall(Variables, ( maplist(call, Shuffled), labeling(Options, Variables) ), Found),
    msort(Found, Expected),
    % The goals that describe a store mean the same as the store.
    findall(Copy, ( maplist(call, Shuffled), copy_term(Variables, Copy, Shown), maplist(call, Shown), label(Copy) ), Again),
    msort(Again, Expected).

:- begin_tests(random_constraints).

test(formulas, forall(seed(500, Seed))) :-
    set_random(seed(Seed)),
    length(Variables, 3), random_between(1, 2, Count), length(Constraints, Count),
    maplist(formula(Variables, 2), Constraints),
    agrees(Variables, Constraints).
test(globals, forall(seed(200, Seed))) :-
    set_random(seed(Seed)),
    length(Variables, 3), global(Variables, First), global(Variables, Second),
    agrees(Variables, [First, Second]).
test(all_distinct_leaves_only_values_that_are_used, forall(seed(200, Seed))) :-
    set_random(seed(Seed)),
    length(Variables, 5),
    maplist([_, Values]>>( random_between(1, 6, High), random_values(1, High, Values) ), Variables, Domains),
    findall(Variables, ( maplist(member, Variables, Domains), is_set(Variables) ), Solutions),
    (   maplist(among, Variables, Domains), all_distinct(Variables)
    ->  transpose(Solutions, Columns),
        maplist([X, Column]>>( sort(Column, Used), length(Used, Size), fd_size(X, Size) ), Variables, Columns)
    ;   Solutions == []
    ).

:- end_tests(random_constraints).
