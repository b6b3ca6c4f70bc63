% Put N queens on an N by N board so that none attacks another.
%
%   ?- queens(8, Columns), show_queens(Columns).
%   ?- aggregate_all(count, queens(8, _), Count).           % 92
%   ?- once(queens(50, Columns)).

:- use_module(library(clpfd)).

% Columns has the column of the queen in each row.
queens(N, Columns) :-
    length(Columns, N),
    Columns ins 1..N,
    all_different(Columns),
    off_diagonals(Columns),
    labeling([ff], Columns).

off_diagonals([]).
off_diagonals([Column|Below]) :-
    foldl(off_diagonal(Column), Below, 1, _),
    off_diagonals(Below).

off_diagonal(Column, Other, Distance, Next) :-
    abs(Column - Other) #\= Distance,
    Next #= Distance + 1.

show_queens(Columns) :-
    forall(member(Queen, Columns),
           ( findall(Mark, ( nth1(Column, Columns, _), ( Column =:= Queen -> Mark = 'Q' ; Mark = '.' ) ), Marks),
             atomic_list_concat(Marks, ' ', Line),
             writeln(Line) )).
