% Every way to place seven queens: backtracking.
take([X|Xs], X, Xs).
take([X|Xs], Y, [X|Ys]) :- take(Xs, Y, Ys).

place([], Queens, Queens).
place([F|Free], Placed, Queens) :-
    take([F|Free], Queen, Rest),
    clear(Placed, Queen, 1),
    place(Rest, [Queen|Placed], Queens).

clear([], _, _).
clear([Other|Others], Queen, Gap) :-
    Queen =\= Other + Gap, Queen =\= Other - Gap,
    Next is Gap + 1, clear(Others, Queen, Next).

top :- findall(Queens, place([1, 2, 3, 4, 5, 6, 7], [], Queens), All), length(All, 40).
