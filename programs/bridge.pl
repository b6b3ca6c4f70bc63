% Four people must cross a bridge at night. It bears two at a time, they have one
% torch, and a pair walks at the slower one's pace. How soon can all be across?
%
%   ?- puzzle_solve(Moves, [cost(Minutes)]), puzzle_play(Moves).    % 17 minutes
%   ?- puzzle_solve(Moves, [solutions(all)]).
%   ?- puzzle_solve(Moves, [from(night(near, [1,2,4,6,8,12], [])), cost(Minutes)]).

% A state gives the side of the torch, and who is on the near and the far side.
% People are known by the minutes that they need.
starting(night(near, [1,2,5,10], [])).
solution(night(far, [], _)).

:- multifile move/4.

move(cross(Party), night(near, Near, Far), night(far, Near1, Far1), Minutes) :-
    walk(Party, Near, Far, Near1, Far1, Minutes).
move(return(Party), night(far, Near, Far), night(near, Near1, Far1), Minutes) :-
    walk(Party, Far, Near, Far1, Near1, Minutes).

% Each side is kept sorted, so that one situation is always one state.
walk(Party, From, To, Stayed, Arrived, Minutes) :-
    party(Party, From, Stayed),
    max_list(Party, Minutes),
    append(Party, To, Unsorted),
    msort(Unsorted, Arrived).

party([One], People, Stayed) :-
    select(One, People, Stayed).
party([One, Other], People, Stayed) :-
    append(Before, [One|After], People),
    select(Other, After, Rest),
    append(Before, Rest, Stayed).

% The slowest person on the near side has yet to cross.
heuristic(night(_, Near, _), Minutes) :-
    max_list([0|Near], Minutes).

show(night(near, Near, Far)) :- format("~t~w~16| *======  ~w~n", [Near, Far]).
show(night(far, Near, Far))  :- format("~t~w~16|  ======* ~w~n", [Near, Far]).
