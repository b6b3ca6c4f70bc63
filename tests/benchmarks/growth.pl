% Work whose cost should grow in step with its size. seconds(Name, Size) prints what it took.
:- dynamic job/1, row/3.

seconds(Name, Size) :-
    prepare(Name, Size, Input),
    Start is cputime,
    work(Name, Size, Input),
    Seconds is cputime - Start,
    format("~6f~n", [Seconds]).

prepare(lookups, Size, _) :- !,
    forall(between(1, Size, N), ( A is N mod 300, B is N // 300, assertz(row(A, B, key(N))) )).
prepare(sorting, Size, Keys) :- !,
    findall(k(Key), ( between(1, Size, N), Key is N * 7919 mod 1000003 ), Keys).
prepare(text, Size, Atom) :- !,
    format(atom(Atom), "~*c", [Size, 0'é]).
prepare(collection, Size, Live) :- !,
    findall(f(N), between(1, Size, N), Live).
prepare(_, _, _).

work(queue, Size, _) :-
    forall(between(1, Size, N), assertz(job(N))),
    forall(between(1, Size, _), ( once(retract(job(N))), assertz(job(N)) )).
work(lookups, Size, _) :-
    forall(between(1, Size, N), ( row(A, B, key(N)), row(A, B, _) )).
work(sorting, _, Keys) :-
    msort(Keys, _).
work(text, Size, Atom) :-
    forall(between(1, Size, N), ( atom_length(Atom, Size), At is N - 1, sub_atom(Atom, At, 1, _, _) )).
work(collection, Size, Live) :-
    churn(Size),
    Live = [_|_].

churn(0) :- !.
churn(N) :- length(_, 30), M is N - 1, churn(M).
