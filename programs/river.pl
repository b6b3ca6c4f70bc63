% A farmer must ferry a wolf, a goat and a cabbage over a river, one at a time.
% Left alone, the wolf eats the goat, and the goat eats the cabbage.
%
%   ?- puzzle_solve(Moves), puzzle_play(Moves).     % 7 crossings
%   ?- puzzle_solve(Moves, [solutions(all)]).       % both ways to do it

% A state gives the bank of the farmer, the wolf, the goat and the cabbage.
starting([west, west, west, west]).
solution([east, east, east, east]).

:- multifile move/3.

move(Passenger, State, Next) :-
    opposite(Here, There),
    crossing(Passenger, Here, There, State, Next),
    safe(Next).

opposite(west, east).
opposite(east, west).

crossing(alone,   A, B, [A,W,G,C], [B,W,G,C]).
crossing(wolf,    A, B, [A,A,G,C], [B,B,G,C]).
crossing(goat,    A, B, [A,W,A,C], [B,W,B,C]).
crossing(cabbage, A, B, [A,W,G,A], [B,W,G,B]).

% The farmer is with the goat, or else with both of the others.
safe([Bank, _, Bank, _]) :- !.
safe([Bank, Bank, _, Bank]).

show(State) :-
    bank(west, State, West),
    bank(east, State, East),
    format("~t~w~24| ~~~~~~~~ ~w~n", [West, East]).

bank(Bank, State, Text) :-
    findall(Name, (nth1(N, State, Bank), nth1(N, [farmer, wolf, goat, cabbage], Name)), Names),
    atomic_list_concat(Names, ' ', Text).
