% Sliding tiles, twice: with the built-in solver, and in plain clauses to compare with.
% The seven boards are those of the Haskell module NMPuzzle (2014).
%
%   ?- board(N, Board), nm_solve(Board, Moves).             % the solver in Rust
%   ?- board(5, Board), nm_solve(Board, Moves), nm_play(Board, Moves).
%   ?- nm_random(4, 4, Board), nm_solve(Board, Moves).
%   ?- board(N, Board), plain_solve(Board, Moves).          % the same answers, in Prolog
%   ?- puzzle_solve(Moves), puzzle_play(Moves).             % A* over the clauses below

board(1, [[1,2,3], [4,5,6], [7,9,0],  [10,8,12], [13,11,14]]).
board(2, [[2,3,6], [1,5,9], [4,7,0],  [11,8,12], [10,13,14]]).
board(3, [[1,2,3], [4,5,6], [0,7,9],  [10,8,12], [13,11,14]]).
board(4, [[1,2,3], [4,5,6], [0,7,8],  [10,12,9], [13,11,14]]).
board(5, [[4,2,0], [5,1,3], [6,9,12], [8,7,11],  [10,13,14]]).
board(6, [[1,2,3], [5,6,9], [0,4,12], [11,8,14], [7,10,13]]).
board(7, [[5,6,3], [2,4,9], [1,11,8], [10,7,12], [0,13,14]]).

starting(Board) :-
    board(5, Board).

% The tiles are in order, with the hole last.
solution(Board) :-
    last(Board, Row),
    last(Row, 0),
    heuristic(Board, 0).

:- multifile move/3.

% A move names where the hole goes.
move(up,    Board, Next) :- in_rows(Board, Next, hole_rises).
move(left,  Board, Next) :- in_row(Board, Next, [Tile,0|Rest], [0,Tile|Rest]).
move(down,  Board, Next) :- in_rows(Board, Next, hole_sinks).
move(right, Board, Next) :- in_row(Board, Next, [0,Tile|Rest], [Tile,0|Rest]).

% Some row ends in Before, and gets After in its place.
in_row(Board, Next, Before, After) :-
    select(Row, Board, Changed, Next),
    append(Front, Before, Row),
    append(Front, After, Changed).

% Change relates two neighbouring rows to their replacements.
in_rows([Upper,Lower|Rows], [Upper1,Lower1|Rows], Change) :-
    call(Change, Upper, Lower, Upper1, Lower1).
in_rows([Row|Rows], [Row|Next], Change) :-
    in_rows(Rows, Next, Change).

hole_sinks([0|Upper], [Tile|Lower], [Tile|Upper], [0|Lower]).
hole_sinks([A|Upper], [B|Lower], [A|Upper1], [B|Lower1]) :-
    hole_sinks(Upper, Lower, Upper1, Lower1).

hole_rises(Upper, Lower, Upper1, Lower1) :-
    hole_sinks(Lower, Upper, Lower1, Upper1).

% Taxicab distance: the rows and columns between each tile and its home.
heuristic([Row|Rows], Estimate) :-
    length(Row, Columns),
    append([Row|Rows], Tiles),
    taxicab(Tiles, 0, Columns, 0, Estimate).

taxicab([], _, _, Sum, Sum).
taxicab([Tile|Tiles], Cell, Columns, Sum0, Sum) :-
    (   Tile =:= 0
    ->  Sum1 = Sum0
    ;   Sum1 is Sum0 + abs(Cell // Columns - (Tile - 1) // Columns)
                     + abs(Cell mod Columns - (Tile - 1) mod Columns)
    ),
    Following is Cell + 1,
    taxicab(Tiles, Following, Columns, Sum1, Sum).

show(Board) :-
    nm_show(Board).

% IDA*: allow more and more moves, and drop any path that cannot finish in what is left.
plain_solve(Board, Moves) :-
    nm_solvable(Board),
    between(0, inf, Allowance),
    within(Allowance, none, Board, Moves),
    !.

within(Allowance, Previous, Board, Moves) :-
    heuristic(Board, Estimate),
    Estimate =< Allowance,
    (   Estimate =:= 0
    ->  Moves = []
    ;   Moves = [Move|Rest],
        Left is Allowance - 1,
        move(Move, Board, Next),
        Next \== Previous,
        within(Left, Board, Next, Rest)
    ).
