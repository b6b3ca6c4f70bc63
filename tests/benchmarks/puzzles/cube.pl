% The 3×3×3 cube as 18 facts, worked out from where its stickers lie in space.

:- dynamic move/3, solution/1.

face(r, 1, 1).
face(l, 1, -1).
face(u, 2, 1).
face(d, 2, -1).
face(f, 3, 1).
face(b, 3, -1).

% A sticker is a point three units out along its face's axis.
sticker(Face, Point) :-
    face(Face, Axis, Sign),
    Out is 3 * Sign,
    member(A, [-2, 0, 2]),
    member(B, [-2, 0, 2]),
    nth1(Axis, Point, Out, [A, B]).

% Where a quarter turn takes a point.
turned(Face, Point, Next) :-
    face(Face, Axis, Sign),
    nth1(Axis, Point, Height, [A, B]),
    (   Height * Sign >= 2
    ->  ( Axis =:= 2 -> Spin is -Sign ; Spin = Sign ),
        A1 is Spin * B,
        B1 is -Spin * A,
        nth1(Axis, Next, Height, [A1, B1])
    ;   Next = Point
    ).

% Sorting by point puts the stickers back in their order.
quarter(Face, Points, Before, After) :-
    maplist(turned(Face), Points, Moved),
    pairs_keys_values(Pairs, Moved, Before),
    keysort(Pairs, Sorted),
    pairs_values(Sorted, After).

:- findall(Point-Face, sticker(Face, Point), Stickers),
   keysort(Stickers, Sorted),
   pairs_keys_values(Sorted, Points, Colours),
   assertz(solution(Colours)),
   forall(face(Face, _, _),
          ( quarter(Face, Points, State, Once),
            quarter(Face, Points, Once, Twice),
            quarter(Face, Points, Twice, Thrice),
            assertz(move(Face-1, State, Once)),
            assertz(move(Face-2, State, Twice)),
            assertz(move(Face-3, State, Thrice)) )).

starting(State) :-
    solution(Solved),
    foldl(move, [u-1, r-2, f-3, d-1, l-3, b-1, u-3, r-1, b-2, d-2, r-3, f-1, l-2], Solved, State),
    !.
