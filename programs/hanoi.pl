% The Tower of Hanoi: move the discs to the right peg, one at a time, and never
% onto a smaller one.
%
%   ?- puzzle_solve(Moves), puzzle_play(Moves).     % 15 moves
%   ?- numlist(1, 8, Discs), puzzle_solve(Moves, [from([Discs,[],[]])]), length(Moves, Length).

% A state lists the discs on each peg, from the top down.
starting([[1,2,3,4], [], []]).
solution([[], [], _]).

:- multifile move/3.

move(left-middle,  [L,M,R], [L1,M1,R]) :- lift(L, M, L1, M1).
move(left-right,   [L,M,R], [L1,M,R1]) :- lift(L, R, L1, R1).
move(middle-left,  [L,M,R], [L1,M1,R]) :- lift(M, L, M1, L1).
move(middle-right, [L,M,R], [L,M1,R1]) :- lift(M, R, M1, R1).
move(right-left,   [L,M,R], [L1,M,R1]) :- lift(R, L, R1, L1).
move(right-middle, [L,M,R], [L,M1,R1]) :- lift(R, M, R1, M1).

lift([Disc|From], To, From, [Disc|To]) :-
    \+ (To = [Top|_], Top < Disc).

show(Pegs) :-
    append(Pegs, Discs),
    length(Discs, Height),
    forall(between(1, Height, Line),
           ( forall(member(Peg, Pegs), show_level(Peg, Line, Height)), nl )).

show_level(Peg, Line, Height) :-
    length(Peg, Count),
    Place is Line + Count - Height,
    ( Place >= 1 -> nth1(Place, Peg, Disc) ; Disc = 0 ),
    Gap is Height - Disc,
    format("~*c~*c|~*c~*c ", [Gap, 32, Disc, 0'=, Disc, 0'=, Gap, 32]).
