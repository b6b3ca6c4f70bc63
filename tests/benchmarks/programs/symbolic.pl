% Differentiating and simplifying: structures, switches and cuts.
slope(x, 1) :- !.
slope(N, 0) :- number(N), !.
slope(A + B, DA + DB) :- slope(A, DA), slope(B, DB).
slope(A * B, DA * B + A * DB) :- slope(A, DA), slope(B, DB).
slope(sin(A), cos(A) * DA) :- slope(A, DA).
slope(cos(A), -1 * sin(A) * DA) :- slope(A, DA).

tidy(Term, Term) :- atomic(Term), !.
tidy(Term, Tidy) :- Term =.. [Name|Parts], tidy_all(Parts, Tidied), New =.. [Name|Tidied], rule(New, Tidy).

tidy_all([], []).
tidy_all([X|Xs], [Y|Ys]) :- tidy(X, Y), tidy_all(Xs, Ys).

rule(0 + X, X) :- !.
rule(X + 0, X) :- !.
rule(0 * _, 0) :- !.
rule(_ * 0, 0) :- !.
rule(1 * X, X) :- !.
rule(X * 1, X) :- !.
rule(X, X).

higher(0, Term, Term) :- !.
higher(N, Term, Result) :- slope(Term, Raw), tidy(Raw, Next), M is N - 1, higher(M, Next, Result).

top :- higher(5, sin(x * x) * (x + 3), _ + _).
