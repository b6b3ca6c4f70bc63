% Klotski: slide the blocks, with only two holes to work in, until the large one
% stands at the bottom, in the middle. Blocks of one shape are interchangeable.
%
%   ?- puzzle_solve(Moves), puzzle_play(Moves).     % 116 steps of one cell
%   ?- puzzle_census(Counts), sum_list(Counts, States).
%   ?- puzzle_solve(_, [backend(Backend)]).         % native: the moves are facts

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

% One way for one block to move, as a pair of boards with variables in all other cells.
slide(Move, Before, After) :-
    block(Block, Parts),
    between(1, 5, Row), between(1, 4, Column),
    direction(Direction, Down, Right),
    Move =.. [Direction, Block, Row/Column],
    placed(Parts, Row, Column, Old),
    placed(Parts, Row + Down, Column + Right, New),
    maplist(row(Old, New), [1,2,3,4,5], Before, After).

placed(Parts, Row, Column, Cells) :-
    findall(R/C-Part, (member(I/J-Part, Parts), R is Row + I, C is Column + J), Cells),
    forall(member(R/C-_, Cells), (between(1, 5, R), between(1, 4, C))).

row(Old, New, Row, Before, After) :-
    maplist(cell(Old, New), [Row/1, Row/2, Row/3, Row/4], Before, After).

cell(Old, New, Cell, Before, After) :-
    (   ( memberchk(Cell-_, Old) ; memberchk(Cell-_, New) )
    ->  ( memberchk(Cell-Before, Old) -> true ; Before = '  ' ),
        ( memberchk(Cell-After, New) -> true ; After = '  ' )
    ;   Before = After
    ).

% Asserting each slide as a fact lets the search run natively.
:- dynamic move/3.
:- retractall(move(_, _, _)),
   forall(slide(Move, Before, After), assertz(move(Move, Before, After))).

show(Board) :-
    format("+--------+~n"),
    forall(member(Row, Board), format("|~w~w~w~w|~n", Row)),
    format("+--    --+~n").
