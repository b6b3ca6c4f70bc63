% Sokoban: push every box ($) onto a target (.). The keeper (@) cannot pull, so some moves cannot be
% undone, and some states have no solution.
%
%   ?- puzzle_try([dead(cornered)]).                % play level 1 by hand
%   ?- level(3, State), puzzle_solve(Moves, [from(State), dead(cornered)]), puzzle_play(Moves, [from(State)]).
%   ?- puzzle_check.

map(1, ["######",
        "#.   #",
        "# $$ #",
        "#. @ #",
        "######"]).
map(2, ["#######",
        "#  #  #",
        "# $ $ #",
        "#.#@  #",
        "#.   ##",
        "#######"]).
map(3, ["########",
        "#   #  #",
        "# $    #",
        "##$#$#@#",
        "#    ..#",
        "#   # .#",
        "########"]).

:- dynamic cell/4.
:- retractall(cell(_, _, _, _)),
   forall(( map(Level, Rows), nth1(Row, Rows, Text), string_chars(Text, Signs), nth1(Column, Signs, Sign) ),
          assertz(cell(Level, Row, Column, Sign))).

% The boxes are an ordered set, so that one position is one term.
level(Level, state(Level, Row/Column, Boxes)) :-
    cell(Level, Row, Column, @),
    findall(R/C, cell(Level, R, C, $), Boxes).

starting(State) :- level(1, State).

solution(state(Level, _, Boxes)) :-
    forall(member(Row/Column, Boxes), cell(Level, Row, Column, '.')).

move(Direction, state(Level, Keeper, Boxes), state(Level, Next, Moved)) :-
    floor_beside(Level, Keeper, Direction, Next),
    (   selectchk(Next, Boxes, Others)
    ->  floor_beside(Level, Next, Direction, Beyond),
        \+ memberchk(Beyond, Others),
        sort([Beyond|Others], Moved)
    ;   Moved = Boxes
    ).

floor_beside(Level, Row/Column, Direction, R/C) :-
    member(Direction-Down/Right, [up-(-1)/0, left-0/(-1), down-1/0, right-0/1]),
    R is Row + Down,
    C is Column + Right,
    \+ cell(Level, R, C, #).

% A box in a corner never moves again.
cornered(state(Level, _, Boxes)) :-
    member(Row/Column, Boxes),
    \+ cell(Level, Row, Column, '.'),
    forall(member(Ways, [[up, down], [left, right]]),
           ( member(Way, Ways), \+ floor_beside(Level, Row/Column, Way, _) )).

show(state(Level, Keeper, Boxes)) :-
    map(Level, Rows),
    forall(nth1(Row, Rows, _),
           ( forall(cell(Level, Row, Column, Sign), show_cell(Row/Column, Sign, Keeper, Boxes)), nl )).

show_cell(Place, Sign, Keeper, Boxes) :-
    (   Sign == (#) -> write('⬛')
    ;   Place == Keeper -> write('🔵')
    ;   memberchk(Place, Boxes) -> ( Sign == '.' -> write('🟩') ; write('🟫') )
    ;   Sign == '.' -> write('()')
    ;   write('  ')
    ).
