% Klotski: slide the blocks, with only two holes to work in, until the large one
% stands at the bottom, in the middle. Blocks of one shape are interchangeable.
%
%   ?- puzzle_solve(Moves), puzzle_play(Moves).     % 116 steps of one cell
%   ?- puzzle_census(Counts), sum_list(Counts, States).
%   ?- puzzle_solve(_, [backend(Backend)]).         % native: the rule unfolds

starting([['┌┐', '╔═', '═╗', '┌┐'],
          ['└┘', '╚═', '═╝', '└┘'],
          ['┌┐', '[=', '=]', '┌┐'],
          ['└┘', '()', '()', '└┘'],
          ['()', '  ', '  ', '()']]).

solution([_, _, _, [_, '╔═', _, _], _]).

% The cells of each block, by row and column from its corner.
block(large, [0/0-'╔═', 0/1-'═╗', 1/0-'╚═', 1/1-'═╝']).
block(tall,  [0/0-'┌┐', 1/0-'└┘']).
block(wide,  [0/0-'[=', 0/1-'=]']).
block(small, [0/0-'()']).

direction(up, -1, 0).
direction(left, 0, -1).
direction(down, 1, 0).
direction(right, 0, 1).

% Lift a block off the board, and put it down on empty cells one step away.
move(Move, Board, Next) :-
    block(Block, Parts),
    between(1, 5, Row), between(1, 4, Column),
    foldl(lift(Row, Column), Parts, Board, Lifted),
    direction(Direction, Down, Right),
    foldl(put(Row + Down, Column + Right), Parts, Lifted, Next),
    Move =.. [Direction, Block, Row/Column].

lift(Row, Column, I/J-Part, Board, Next) :- replace(Row + I, Column + J, Part, '  ', Board, Next).
put(Row, Column, I/J-Part, Board, Next) :- replace(Row + I, Column + J, '  ', Part, Board, Next).

replace(Y, X, Old, New, Board, Next) :-
    Row is Y, Row > 0, Column is X, Column > 0,
    nth1(Row, Board, Cells, Rows), nth1(Column, Cells, Old, Others),
    nth1(Column, Changed, New, Others), nth1(Row, Next, Changed, Rows).

show(Board) :-
    format("+--------+~n"),
    forall(member(Row, Board), format("|~w~w~w~w|~n", Row)),
    format("+--    --+~n").
