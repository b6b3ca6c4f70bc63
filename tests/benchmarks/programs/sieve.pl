% Primes in the database: assert, retract and indexed lookups.
:- dynamic(crossed/1).

sift(N, Limit, Count, Count) :- N > Limit, !.
sift(N, Limit, Count0, Count) :-
    Next is N + 1,
    (   retract(crossed(N)) -> Count1 = Count0
    ;   Count1 is Count0 + 1, Square is N * N, cross(Square, N, Limit)
    ),
    sift(Next, Limit, Count1, Count).

cross(N, _, Limit) :- N > Limit, !.
cross(N, Step, Limit) :-
    (   crossed(N) -> true ; assertz(crossed(N)) ),
    Next is N + Step, cross(Next, Step, Limit).

top :- sift(2, 5000, 0, 669).
