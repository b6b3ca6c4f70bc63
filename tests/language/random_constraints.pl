% Random systems of constraints against brute force.

:- use_module(library(clpfd)).

seed(Count, Seed) :-
    (   current_prolog_flag(gc_stress, true) -> Last = 1 ; getenv('OXYLOG_ROUNDS', Text) -> atom_number(Text, Rounds), Last is Rounds * Count ; Last = Count ),
    between(1, Last, Seed).

pick(Choices, Choice) :- random_member(Choice, Choices).

expression(Variables, Depth, Expression) :-
    (   ( Depth =:= 0 ; maybe(0.25) )
    ->  ( maybe(0.7) -> pick(Variables, Expression) ; random_between(-4, 4, Expression) )
    ;   Below is Depth - 1,
        expression(Variables, Below, A), expression(Variables, Below, B), expression(Variables, 0, C),
        pick([A + B, A - B, A + B, A * B, A * B, A // B, A div B, A mod B, A rem B, A ^ C, abs(A), abs(A - B), -A,
              min(A, B), max(A, B), A xor B, A /\ B, A \/ B, \ A, A << C, A >> C, msb(A), lsb(A), popcount(A)], Expression)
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
    pick([#=, #\=, #<, #>=], Comparison), pick([<, =, >], Order), maplist(random_between(0, 3), [K, L, M]),
    pick([all_different([A, B, C]), all_distinct([A, B, C]), element(A, [B, C, D], E), tuples_in([[A, B]], Rows),
          lex_chain([[A, B, C], [D, E, F]]), circuit(Variables), A = B, chain([A, B, C], Comparison),
          scalar_product([2, -3, 4], [A, B, C], Comparison, D), global_cardinality([A, B], [0-C, 1-D, 2-_]),
          serialized([A, B, C], [K, L, M]), cumulative([task(A, 2, _, B, a), task(C, D, _, 1, b), task(E, 2, _, 1, c)], [limit(F)]),
          disjoint2([r(A, 2, B, K), r(C, D, E, 2), r(F, 1, A, 1)]), zcompare(Order, A, B), dif(A, B), freeze(A, A =\= 1),
          automaton([A, B, C], [source(s), sink(s)], [arc(s, 0, s), arc(s, 1, t), arc(t, 1, s), arc(t, 2, t)])], Goal).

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
holds(serialized(Starts, Durations)) :-
    pairs_keys_values(Tasks, Starts, Durations), \+ ( two(Tasks, A-P, B-Q), A + P > B, B + Q > A ).
holds(cumulative(Tasks, [limit(Limit)])) :-
    forall(member(task(Time, Duration, _, Use, _), Tasks),
           ( Duration > 0, Use >= 0,
             aggregate_all(sum(U), ( member(task(S, D, _, U, _), Tasks), S =< Time, Time < S + D ), Total), Total =< Limit )).
holds(disjoint2(Boxes)) :-
    \+ ( two(Boxes, r(X, W, Y, H), r(U, B, V, D)), X + W > U, U + B > X, Y + H > V, V + D > Y ).
holds(zcompare(Order, A, B)) :- compare(Order, A, B).
holds(dif(A, B)) :- A =\= B.
holds(freeze(_, Test)) :- call(Test).
holds(automaton(Labels, _, Arcs)) :- foldl({Arcs}/[Label, From, To]>>memberchk(arc(From, Label, To), Arcs), Labels, s, s).

two(List, First, Second) :- append(_, [First|Later], List), member(Second, Later).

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
    msort(Again, Expected),
    % So does a copy, whose values are tried without a labelling, and what is left after a part of one.
    findall(Variables, maplist(call, Shuffled), Copies),
    findall(Copy, ( member(Copy, Copies), garbage_collect, maplist(member, Copy, Domains) ), Expected),
    findall(Copy, ( member(Own, Copies), Own = [X, Y|_], label([X, Y]), copy_term(Own, Copy, Shown), maplist(call, Shown), label(Copy) ), Expected).

% The same solutions, however far from zero they lie and however far apart: in bitsets, in intervals and as big integers.
scales(Unit, Origin) :-
    length(Variables, 3), maplist([_, Values]>>random_values(-3, 3, Values), Variables, Steps),
    maplist(maplist({Unit, Origin}/[Step, Value]>>( Value is Origin + Unit * Step )), Steps, Domains),
    random_permutation(Variables, [A, B, C]), Twice is 2 * Unit,
    Choices = [A #< B, A #\= B + Unit, A #= C - Unit, A + B #= 2 * C, abs(A - B) #>= Twice, max(A, B) #= C, A #= B #\/ B #> C,
               (A - Origin) * (B - Origin) #= Unit * (C - Origin), A div Unit #< B div Unit, A mod Twice #= B mod Twice,
               all_different(Variables), all_distinct(Variables), lex_chain([[A, B], [B, C]]), serialized(Variables, [Unit, Twice, Unit])],
    pick(Choices, First), pick(Choices, Second),
    findall(Variables, ( maplist(member, Variables, Domains), holds(First), holds(Second) ), Expected),
    maplist(pick, [[leftmost, ff], [up, down], [step, enum, bisect]], Options),
    findall(Variables, ( maplist(among, Variables, Domains), First, Second, labeling(Options, Variables) ), Found),
    msort(Found, Expected).

% Five tasks, so that the rules on sets of them have something to find.
schedules(Kind) :-
    length(Starts, 5), same_length(Starts, Durations), maplist(random_between(1, 3), Durations),
    maplist([_, Low-High]>>( random_between(0, 5, Low), random_between(1, 5, Width), High is Low + Width ), Starts, Windows),
    (   Kind == serialized -> Goal = serialized(Starts, Durations)
    ;   Kind == cumulative
    ->  maplist([S, D, task(S, D, _, U, t)]>>random_between(1, 3, U), Starts, Durations, Tasks), Goal = cumulative(Tasks, [limit(3)])
    ;   maplist([S, D, r(S, D, Y, 2)]>>random_between(0, 2, Y), Starts, Durations, Boxes), Goal = disjoint2(Boxes)
    ),
    findall(Starts, ( maplist([S, Low-High]>>between(Low, High, S), Starts, Windows), holds(Goal) ), Expected),
    Post = ( maplist([S, Low-High]>>( S in Low..High ), Starts, Windows), Goal ),
    findall(Starts, ( Post, label(Starts) ), Expected),
    (   Post, sum(Starts, #=, Total), labeling([min(Total)], Starts)
    ->  aggregate_all(min(Sum), ( member(Each, Expected), sum_list(Each, Sum) ), Total)
    ;   Expected == []
    ).

:- begin_tests(random_constraints).

test(formulas, forall(seed(500, Seed))) :-
    set_random(seed(Seed)),
    length(Variables, 3), random_between(1, 2, Count), length(Constraints, Count),
    maplist(formula(Variables, 2), Constraints),
    agrees(Variables, Constraints).
test(globals, forall(seed(400, Seed))) :-
    set_random(seed(Seed)),
    length(Variables, 3), global(Variables, First), global(Variables, Second),
    agrees(Variables, [First, Second]).
test(scales, forall(( seed(60, Seed), member(Unit-Origin, [20-(-7), 1000-1000000, 3-(2^59), (2^58)-0, (10^20)-(-(10^30))]) ))) :-
    set_random(seed(Seed)), Size is Unit, Middle is Origin, scales(Size, Middle).
test(schedules, forall(( seed(25, Seed), member(Kind, [serialized, cumulative, disjoint]) ))) :-
    set_random(seed(Seed)), schedules(Kind).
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
