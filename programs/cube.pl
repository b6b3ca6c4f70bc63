% The 3×3×3 cube. A move is Face-Quarters, turned clockwise. Nothing here tells the search about
% corners, edges or symmetry: it finds them in the moves.
%
%   ?- puzzle_solve(Moves), puzzle_play(Moves).     % 12 turns
%   ?- solved(Cube), puzzle_scramble(14, Mixed, [from(Cube)]), puzzle_solve(Moves, [from(Mixed), trace(true)]).
%
% A state lists 48 stickers, eight to a face and row by row, without the centres. The faces are up,
% left, front, right, back and down.

solved(Cube) :- findall(Face, ( face(Face, _), between(1, 8, _) ), Cube).

solution(Cube) :- solved(Cube).

starting(Cube) :-
    solved(Solved),
    foldl(move, [r-1, u-2, f-3, l-1, d-3, b-2, r-3, f-1, u-3, l-2, b-1, d-1], Solved, Cube).

% Where a quarter turn takes the stickers.
face(u, [[1,3,8,6], [2,5,7,4], [9,33,25,17], [10,34,26,18], [11,35,27,19]]).
face(l, [[9,11,16,14], [10,13,15,12], [1,17,41,40], [4,20,44,37], [6,22,46,35]]).
face(f, [[17,19,24,22], [18,21,23,20], [6,25,43,16], [7,28,42,13], [8,30,41,11]]).
face(r, [[25,27,32,30], [26,29,31,28], [3,38,43,19], [5,36,45,21], [8,33,48,24]]).
face(b, [[33,35,40,38], [34,37,39,36], [3,9,46,32], [2,12,47,29], [1,14,48,27]]).
face(d, [[41,43,48,46], [42,45,47,44], [14,22,30,38], [15,23,31,39], [16,24,32,40]]).

move(Face-Quarters, Cube, Next) :-
    face(Face, Cycles),
    between(1, 3, Quarters),
    findall(To-From,
            ( member(Cycle, Cycles), nth0(I, Cycle, From), J is (I + Quarters) mod 4, nth0(J, Cycle, To) ),
            Moved),
    findall(Sticker,
            ( between(1, 48, To), ( memberchk(To-From, Moved) -> true ; From = To ), nth1(From, Cube, Sticker) ),
            Next).

show(Cube) :-
    forall(( member(Faces, [[none, u], [l, f, r, b], [none, d]]), member(Row, [[1,2,3], [4,centre,5], [6,7,8]]) ),
           ( forall(member(Face, Faces), show_row(Cube, Face, Row)), nl )).

show_row(Cube, Face, Row) :-
    forall(member(Place, Row), ( sticker(Cube, Face, Place, Sticker), colour(Sticker, Square), write(Square) )),
    write(' ').

sticker(Cube, Face, Place, Sticker) :-
    (   integer(Place), nth0(Number, [u, l, f, r, b, d], Face)
    ->  Index is 8 * Number + Place, nth1(Index, Cube, Sticker)
    ;   Sticker = Face
    ).

colour(u, '⬜').
colour(l, '🟧').
colour(f, '🟩').
colour(r, '🟥').
colour(b, '🟦').
colour(d, '🟨').
colour(none, '  ').
