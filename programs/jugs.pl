% Measure four litres with a tap, a drain, and unmarked jugs of three and five litres.
%
%   ?- puzzle_solve(Moves), puzzle_play(Moves).             % 6 moves
%   ?- puzzle_solve(Moves, [goal(jugs(1, _)), states(States)]).
%   ?- puzzle_solve(Moves, [goal(jugs(1, 1))]).             % impossible

% A state gives the litres in the small jug and in the large one.
starting(jugs(0, 0)).
solution(jugs(_, 4)).

:- multifile move/3.

move(fill(small),  jugs(_, Large), jugs(3, Large)).
move(fill(large),  jugs(Small, _), jugs(Small, 5)).
move(empty(small), jugs(_, Large), jugs(0, Large)).
move(empty(large), jugs(Small, _), jugs(Small, 0)).
move(pour(small, large), jugs(Small, Large), jugs(Left, Filled)) :-
    pour(Small, Large, 5, Left, Filled).
move(pour(large, small), jugs(Small, Large), jugs(Filled, Left)) :-
    pour(Large, Small, 3, Left, Filled).

% Pouring stops when one jug is empty or the other is full.
pour(From, To, Capacity, Left, Filled) :-
    Filled is min(Capacity, To + From),
    Left is From - (Filled - To).

show(jugs(Small, Large)) :-
    gauge(Small, 3),
    gauge(Large, 5).

gauge(Litres, Capacity) :-
    Air is Capacity - Litres,
    format("[~*c~*c] ~d~n", [Litres, 0'#, Air, 0'., Litres]).
