% A meta-interpreter over dynamic clauses: clause/2 and unification.
:- dynamic(plus_of/3).
:- dynamic(times_of/3).

plus_of(z, N, N).
plus_of(s(A), B, s(C)) :- plus_of(A, B, C).

times_of(z, _, z).
times_of(s(A), B, D) :- times_of(A, B, C), plus_of(B, C, D).

prove(true) :- !.
prove((A, B)) :- !, prove(A), prove(B).
prove(Goal) :- clause(Goal, Body), prove(Body).

numeral(0, z) :- !.
numeral(N, s(S)) :- M is N - 1, numeral(M, S).

top :- numeral(30, A), numeral(900, B), prove(times_of(A, A, B)), times_of(A, A, B).
