% Sudoku, by constraints: no digit twice in a row, a column or a box.
%
%   ?- grid(gentle, _Rows), show_grid(_Rows), sudoku(_Rows), show_grid(_Rows).
%   ?- grid(sparse, _Rows), constrain(_Rows), show_grid(_Rows).     % as far as it gets without search
%   ?- grid(sparse, _Rows), sudoku(_Rows), show_grid(_Rows).

:- use_module(library(clpfd)).

sudoku(Rows) :-
    constrain(Rows),
    append(Rows, Cells),
    labeling([ff], Cells).

constrain(Rows) :-
    length(Rows, 9),
    maplist(same_length(Rows), Rows),
    append(Rows, Cells),
    Cells ins 1..9,
    transpose(Rows, Columns),
    boxes(Rows, Boxes),
    append([Rows, Columns, Boxes], Groups),
    maplist(all_distinct, Groups).

boxes([], []).
boxes([[], [], []|Rows], Boxes) :- boxes(Rows, Boxes).
boxes([[A, B, C|Top], [D, E, F|Middle], [G, H, I|Bottom]|Rows], [[A, B, C, D, E, F, G, H, I]|Boxes]) :-
    boxes([Top, Middle, Bottom|Rows], Boxes).

grid(Name, Rows) :- clues(Name, Lines), maplist(row, Lines, Rows).

row(Line, Cells) :- string_chars(Line, Characters), maplist(cell, Characters, Cells).

cell(Character, Cell) :- ( Character == '.' -> true ; atom_number(Character, Cell) ).

clues(gentle, ["......943", ".6432.5..", "...4...6.",
               ".3125...9", "..7.6...5", ".95..41..",
               ".89.4..5.", "5.687....", "2.35.6.18"]).
clues(sparse, ["7..81.2..", "..674....", ".......75",
               "46..8....", "1.9..4..3", ".....6..9",
               "...592...", "..2...4..", "8.....9.."]).

show_grid(Rows) :-
    writeln('┌───────┬───────┬───────┐'),
    forall(nth1(Number, Rows, Row),
           ( maplist(mark, Row, Marks),
             format("│ ~w ~w ~w │ ~w ~w ~w │ ~w ~w ~w │~n", Marks),
             ( memberchk(Number, [3, 6]) -> writeln('├───────┼───────┼───────┤') ; true ) )),
    writeln('└───────┴───────┴───────┘').

mark(Cell, Mark) :- ( var(Cell) -> Mark = '.' ; Mark = Cell ).
