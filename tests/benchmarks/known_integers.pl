% What library(clpfd) costs as plain arithmetic. main/0 times each program written both ways.
:- use_module(library(clpfd)).

plain_loop(0, Sum, Sum) :- !.
plain_loop(N, Sum0, Sum) :- N > 0, Sum1 is Sum0 + N * 2, M is N - 1, plain_loop(M, Sum1, Sum).

fd_loop(0, Sum, Sum) :- !.
fd_loop(N, Sum0, Sum) :- N #> 0, Sum1 #= Sum0 + N * 2, M #= N - 1, fd_loop(M, Sum1, Sum).

plain_total([], Sum, Sum).
plain_total([X|Xs], Sum0, Sum) :- Sum1 is Sum0 + X, plain_total(Xs, Sum1, Sum).

fd_total([], Sum, Sum).
fd_total([X|Xs], Sum0, Sum) :- Sum1 #= Sum0 + X, fd_total(Xs, Sum1, Sum).

plain_triangle(0, 0).
plain_triangle(N, T) :- N > 0, M is N - 1, plain_triangle(M, S), T is S + N.

fd_triangle(0, 0).
fd_triangle(N, T) :- N #> 0, M #= N - 1, fd_triangle(M, S), T #= S + N.

plain_fibonacci(N, F) :-
    (   N < 2 -> F = N
    ;   A is N - 1, B is N - 2, plain_fibonacci(A, G), plain_fibonacci(B, H), F is G + H
    ).

fd_fibonacci(N, F) :-
    (   N #< 2 -> F = N
    ;   A #= N - 1, B #= N - 2, fd_fibonacci(A, G), fd_fibonacci(B, H), F #= G + H
    ).

pair(loop, plain_loop(1000, 0, _), fd_loop(1000, 0, _)).
pair(total, plain_total(List, 0, _), fd_total(List, 0, _)) :- numlist(1, 1000, List).
pair(triangle, plain_triangle(1000, _), fd_triangle(1000, _)).
pair(fibonacci, plain_fibonacci(14, _), fd_fibonacci(14, _)).

seconds(Goal, Seconds) :-
    Start is cputime,
    forall(between(1, 3000, _), Goal),
    Seconds is cputime - Start.

% The two take turns, and each counts its best time of nine.
main :-
    forall(pair(Name, Plain, Constrained),
           ( findall(P-C, ( between(1, 9, _), seconds(Plain, P), seconds(Constrained, C) ), Times),
             pairs_keys_values(Times, Ps, Cs), min_list(Ps, P), min_list(Cs, C),
             Ratio is C / P,
             format("~w~t~12|~2f~n", [Name, Ratio]) )).
