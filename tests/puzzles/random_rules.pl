% Makes seeded puzzles of rules, and checks every way to solve them against a plain breadth-first
% search. Unfolding is sound only if the two back ends cannot be told apart.

:- dynamic starting/1, solution/1, move/3.

% Unfolded counts the puzzles that ran natively.
agree(Rounds, Unfolded) :-
    aggregate_all(count, ( between(1, Rounds, Seed), checked(Seed, Backend), Backend == native ), Unfolded).

checked(Seed, Backend) :-
    make_puzzle(Seed),
    starting(Start),
    layers([Start], [Start], Layers),
    maplist(length, Layers, Counts),
    (   puzzle_census(Counts, [backend(Backend)]),
        same_solutions(Start, Layers)
    ->  true
    ;   listing([starting/1, solution/1, move/3]),
        throw(differs(Seed))
    ).

same_solutions(Start, Layers) :-
    (   nth0(Length, Layers, Layer), member(End, Layer), solution(End)
    ->  findall(Moves, limit(200, puzzle_solve(Moves, [from(Start), solutions(all)])), Native),
        findall(Moves, limit(200, puzzle_solve(Moves, [native(false), solutions(all)])), Plain),
        ( length(Plain, 200) -> true ; msort(Native, Sorted), msort(Plain, Sorted) ),
        puzzle_solve(First, [native(false), states(States)]),
        puzzle_solve(First, [states(States)]),
        forall(( member(Method, [auto, bfs, iddfs, astar, idastar]), member(Tables, [true, false]) ),
               puzzle_solve(_, [method(Method), tables(Tables), cost(Length)]))
    ;   \+ puzzle_solve(_, [from(Start)])
    ).

layers([], _, []).
layers([State|States], Seen, [[State|States]|Layers]) :-
    findall(Next, ( member(Old, [State|States]), move(_, Old, Next) ), Found),
    sort(Found, Sorted),
    ord_subtract(Sorted, Seen, New),
    ord_union(Seen, New, All),
    layers(New, All, Layers).

make_puzzle(Seed) :-
    set_random(seed(Seed)),
    retractall(starting(_)), retractall(solution(_)), retractall(move(_, _, _)),
    random_member(Pieces, [[0,1,2,3], [0,1,1,2], [0,0,1,1], [0,1,2,2], [0,1,0,0]]),
    random_permutation(Pieces, Start),
    assertz(starting(Start)),
    findall(Name-State-Next-Body, rule(Name, State, Next, Body), Rules),
    random_between(1, 3, Count),
    forall(between(1, Count, _),
           ( random_member(Name-State-Next-Body, Rules), assertz((move(Name, State, Next) :- Body)) )),
    random_permutation(Pieces, Target),
    findall(End-Test, goal(Target, End, Test), Goals),
    random_member(End-Test, Goals),
    assertz((solution(End) :- Test)).

goal(Target, Target, true).
goal([A,B|_], [A,B|_], true).
goal(_, State, msort(State, State)).
goal([A|_], State, last(State, A)).
goal(_, [A,B,C,_], (A < B, B =< C)).
goal(_, [A,_,A,_], true).
goal(_, State, \+ nextto(0, 1, State)).

rule(left, [A|T], N, append(T, [A], N)).
rule(flip(K), S, N, (append([A,B|T], R, S), reverse([A,B|T], F), append(F, R, N), length(F, K))).
rule(copy, S, N, findall(X, (member(I, [2,3,1,4]), nth1(I, S, X)), N)).
rule(lambda, S, N, maplist({S}/[I,X]>>nth1(I, S, X), [4,2,1,3], N)).
rule(slide(T), S, N, (nth0(I, S, 0), member(D, [-1,1,2]), J is I + D, nth0(J, S, T), maplist(swap(T), S, N))).
rule(first_hole, S, N, (once(nth0(I, S, 0, R)), J is (I + 1) mod 4, nth0(J, N, 0, R))).
rule(order, [A,B|T], N, (A > B -> N = [B,A|T] ; append(T, [A,B], N))).
rule(unlike, [A,B,C,D], [C,B,A,D], A \== C).
rule(apart, [A,B,C,D], [A,D,B,C], (dif(A, B), D \= 1)).
rule(alike, [A,B,C,D], [C,A,B,D], A == B).
rule(twins, [A,B,A,D], [D,A,B,A], true).
rule(count, [A|T], [B|T], B is (A + 1) mod 3).
rule(add, [A,B|T], [B,C|T], C is (A + B) mod 4).
rule(toggle, [A,B,C,D], [A,X,Y,D], maplist(other, [B,C], [X,Y])).
rule(jump(I), [A|T], N, (I is A + 1, nth1(I, N, A, T))).
rule(look_up, [I|T], [X|N], (nth0(I, T, X, R) -> N = [I|R] ; X = 0, N = T)).
rule(no_ones, [A,B|T], [B,A|T], \+ memberchk(1, T)).
rule(sorted, [A,B,C,D], [D|N], msort([A,B,C], N)).
rule(cut, S, N, (S = [0|_], !, reverse(S, N))).
rule(typed, [A,B|T], [B,A|T], (nonvar(A), integer(B), \+ var(B), ground(T))).
rule(never, [A,B|T], [B,A|T], var(A)).
rule(counted, [A,B|T], [B,A|T], aggregate_all(count, member(A, T), 0)).
rule(either, [A,B,C,D], N, (N = [B,A,C,D] ; N = [A,B,D,C] ; N = [B,A,C,D])).
rule(every, [A,B|T], N, (forall(member(X, T), X >= A), append(T, [B,A], N))).
rule(zeros, S, N, (partition(==(0), S, Z, R), append(R, Z, N))).
rule(term, S, N, (T =.. [t|S], arg(3, T, C), T = t(A,B,_,D), flatten([[C],[A,[B]],D], N))).

swap(T, 0, T) :- !.
swap(T, T, 0) :- !.
swap(_, X, X).

other(0, 1).
other(1, 0).
other(2, 2).
