% Peg solitaire on the English board: jump pegs over their neighbours, which are taken off, until
% one is left in the middle.
%
%   ?- puzzle_solve(Moves), puzzle_play(Moves).     % 31 jumps

starting([[-,-,o,o,o,-,-],
          [-,-,o,o,o,-,-],
          [o,o,o,o,o,o,o],
          [o,o,o,x,o,o,o],
          [o,o,o,o,o,o,o],
          [-,-,o,o,o,-,-],
          [-,-,o,o,o,-,-]]).

% Pegs and holes change places.
solution(Board) :-
    starting(Start),
    maplist(maplist(opposite), Start, Board).

opposite(o, x).
opposite(x, o).
opposite(-, -).

direction(up, -1, 0).
direction(left, 0, -1).
direction(down, 1, 0).
direction(right, 0, 1).

move(Row/Column-Direction, Board, Next) :-
    between(1, 7, Row), between(1, 7, Column),
    replace(Row, Column, o, x, Board, Lifted),
    direction(Direction, Down, Right),
    replace(Row + Down, Column + Right, o, x, Lifted, Taken),
    replace(Row + 2 * Down, Column + 2 * Right, x, o, Taken, Next).

replace(Y, X, Old, New, Board, Next) :-
    Row is Y, Row > 0, Column is X, Column > 0,
    nth1(Row, Board, Cells, Rows), nth1(Column, Cells, Old, Others),
    nth1(Column, Changed, New, Others), nth1(Row, Next, Changed, Rows).

show(Board) :-
    forall(member(Row, Board), ( forall(member(Cell, Row), ( symbol(Cell, Text), write(Text) )), nl )).

symbol(o, '● ').
symbol(x, '· ').
symbol(-, '  ').
