% Makes seeded puzzles of facts, and checks that the two back ends cannot be told apart, and that the
% questions agree with the searches.

:- dynamic starting/1, solution/1, move/4.

agree(Rounds) :-
    forall(between(1, Rounds, Seed),
           (   make_puzzle(Seed),
               report(true, native, Native),
               report(false, clauses, Clauses),
               Native == Clauses
           ->  true
           ;   format(user_error, "the back ends differ on seed ~d~n", [Seed]),
               fail
           )).

report(Native, Backend, Counts-Sorted-Cost) :-
    puzzle_census(Counts, [native(Native), backend(Backend)]),
    findall(Moves-States, puzzle_solve(Moves, [native(Native), solutions(all), states(States)]), All),
    msort(All, Sorted),
    (   puzzle_solve(First, [native(Native), backend(Backend), cost(Cost)])
    ->  memberchk(First-_, All)
    ;   Cost = none
    ).

% Each question must agree with searches from every state.
answers_agree(Rounds) :-
    forall(( between(1, Rounds, Seed), make_puzzle(Seed), member(Native, [true, false]) ),
           (   answers([native(Native)])
           ->  true
           ;   format(user_error, "the answers differ on seed ~d~n", [Seed]),
               fail
           )).

answers(Options) :-
    findall(Cost-State, puzzle_state(State, Cost, Options), Reached),
    puzzle_census(Counts), sum_list(Counts, Size), length(Reached, Size),
    keysort(Reached, Reached),
    forall(limit(25, member(Cost-State, Reached)),
           ( puzzle_solve(_, [goal(State), cost(Least)]), Least =:= Cost, answers_at(State, Options) )),
    findall(Distance-State, puzzle_distance(State, Distance, Options), Solvable),
    findall(Distance-State, puzzle_hardest(State, Distance, Options), Hardest),
    findall(Most-State, ( max_member(Most-_, Solvable), member(Most-State, Solvable) ), Hardest).

answers_at(State, Options) :-
    findall(Cost-Moves, puzzle_solve(Moves, [from(State), solutions(all), cost(Cost)]), All),
    length(All, Count),
    puzzle_count(Count, [from(State)|Options]),
    ( All = [Least-_|_] -> puzzle_distance(State, Least, Options) ; \+ puzzle_distance(State, _, Options) ),
    findall(First, member(_-[First|_], All), Firsts),
    sort(Firsts, Hints),
    findall(Move, puzzle_hint(State, Move, Options), Hints).

make_puzzle(Seed) :-
    set_random(seed(Seed)),
    retractall(starting(_)),
    retractall(solution(_)),
    retractall(move(_, _, _, _)),
    length(Start, 5),
    maplist(piece, Start),
    shaped(Start, State),
    assertz(starting(State)),
    shuffled(Start, Goal0),
    maplist(rarely(_), Goal0, Goal1),
    maplist(sometimes_open, Goal1, Goal),
    shaped(Goal, Solution),
    assertz(solution(Solution)),
    Count is 2 + random(3),
    forall(between(1, Count, Name), make_move(Name, Seed)).

make_move(Name, Seed) :-
    length(Cells, 5),
    Cells = [First|_],
    maplist(rarely(First), Cells, Before0),
    piece(Condition),
    maplist(rarely(Condition), Before0, Before),
    shuffled(Before, After0),
    piece(Result),
    maplist(rarely(Result), After0, After),
    ( Seed mod 3 =:= 0 -> Cost is 1 + random(3) ; Seed mod 7 =:= 0, Name =:= 1 -> Cost = 0 ; Cost = 1 ),
    shaped(Before, State),
    shaped(After, Next),
    assertz(move(Name, State, Next, Cost)).

shaped([A,B,C,D,E], board([A,B], C-D, E)).

piece(Piece) :-
    Place is random(4),
    nth0(Place, [a, 7, f(x), [b]], Piece).

rarely(Other, Old, New) :-
    ( random(14) =:= 0 -> New = Other ; New = Old ).

sometimes_open(Old, New) :-
    ( random(4) =:= 0 -> true ; New = Old ).

shuffled(List, Shuffled) :-
    maplist(keyed, List, Pairs),
    keysort(Pairs, Sorted),
    pairs_values(Sorted, Shuffled).

keyed(Item, Key-Item) :-
    Key is random(1000).
