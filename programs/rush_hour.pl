% Rush Hour: slide the cars and lorries along their lanes, until the red car, x, reaches the exit on
% the right. A move is Vehicle-Direction/Cells.
%
%   ?- puzzle_try.                                  % play level 1 by hand
%   ?- level(3, Board), puzzle_solve(Moves, [from(Board)]), puzzle_play(Moves, [from(Board)]).
%   ?- puzzle_hardest(Board, Distance), show(Board).    % the worst jam that these vehicles can make

level(Number, Board) :-
    card(Number, Rows),
    maplist(atom_chars, Rows, Board).

card(1, ['..jfff', 'ggjee.', 'xxjh..', 'ac.hdd', 'ac.b.i', 'akkb.i']).
card(2, ['ace...', 'acehh.', 'axxj..', 'bbij..', 'fdij.g', 'fdkkkg']).
card(3, ['jjgggc', 'f..k.c', 'fxxkbi', 'hhaabi', '..deee', '..d...']).

starting(Board) :- level(1, Board).

solution([_, _, [_, _, _, _, x, x], _, _, _]).

move(Vehicle-Direction/Cells, Board, Next) :-
    in_a_row(Vehicle, Direction, Cells, left/right, Board, Next).
move(Vehicle-Direction/Cells, Board, Next) :-
    mirrored(Board, Columns),
    in_a_row(Vehicle, Direction, Cells, up/down, Columns, Moved),
    mirrored(Moved, Next).

in_a_row(Vehicle, Direction, Cells, Back/Forth, Rows, Moved) :-
    select(Row, Rows, New, Moved),
    (   Direction = Forth, slide(Vehicle, Cells, Row, New)
    ;   Direction = Back, reverse(Row, Reversed), slide(Vehicle, Cells, Reversed, Slid), reverse(Slid, New)
    ).

% A vehicle changes places with some of the empty cells ahead of it.
slide(Vehicle, Cells, Lane, New) :-
    append(Behind, [Vehicle, Vehicle|Ahead], Lane),
    Vehicle \== '.',
    \+ last(Behind, Vehicle),
    ( Ahead = [Vehicle|Road] -> Body = [Vehicle, Vehicle, Vehicle] ; Road = Ahead, Body = [Vehicle, Vehicle] ),
    append(['.'|Gap], Beyond, Road),
    maplist(=('.'), Gap),
    length(['.'|Gap], Cells),
    append([Behind, ['.'|Gap], Body, Beyond], New).

% Rows become columns.
mirrored([[]|_], []).
mirrored(Rows, [Column|Columns]) :-
    maplist(first_rest, Rows, Column, Rests),
    mirrored(Rests, Columns).

first_rest([First|Rest], First, Rest).

show(Board) :-
    forall(nth1(Number, Board, Row), ( maplist(show_cell, Row), ( Number =:= 3 -> write(' →') ; true ), nl )).

show_cell(Cell) :-
    (   Cell == '.' -> Style = []
    ;   Cell == x -> Style = [hbg(red)]
    ;   char_code(Cell, Code),
        Place is Code mod 11,
        nth0(Place, [117, 150, 222, 183, 252, 80, 229, 147, 180, 218, 120], Colour),
        Style = [bg8(Colour)]
    ),
    ansi_format(Style, "~w ", [Cell]).
