% Guards, frames and small integers.
fibonacci(N, N) :- N < 2.
fibonacci(N, F) :-
    N >= 2, A is N - 1, B is N - 2,
    fibonacci(A, FA), fibonacci(B, FB), F is FA + FB.

collatz(N, Steps0, Steps) :-
    (   N =:= 1 -> Steps = Steps0
    ;   Steps1 is Steps0 + 1,
        (   N mod 2 =:= 0 -> Next is N // 2 ; Next is 3 * N + 1 ),
        collatz(Next, Steps1, Steps)
    ).

top :- fibonacci(18, 2584), collatz(837799, 0, 524).
