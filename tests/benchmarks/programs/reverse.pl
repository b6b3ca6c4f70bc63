% Naive reverse: list matching and last calls.
join([], List, List).
join([X|Xs], List, [X|Ys]) :- join(Xs, List, Ys).

turn([], []).
turn([X|Xs], Turned) :- turn(Xs, Rest), join(Rest, [X], Turned).

count_down(0, []) :- !.
count_down(N, [N|Ns]) :- M is N - 1, count_down(M, Ns).

top :- count_down(200, List), turn(List, [1|_]).
