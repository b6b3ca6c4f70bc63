% Floating point: an orbit, step by step.
orbit(0, X, _, _, _, X) :- !.
orbit(N, X, Y, U, V, Last) :-
    Square is X * X + Y * Y, Pull is 0.001 / (Square * sqrt(Square)),
    U1 is U - X * Pull, V1 is V - Y * Pull,
    X1 is X + U1 * 0.001, Y1 is Y + V1 * 0.001,
    M is N - 1, orbit(M, X1, Y1, U1, V1, Last).

top :- orbit(6283, 1.0, 0.0, 0.0, 1.0, X), X > 0.99.
