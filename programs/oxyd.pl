% A puzzle from the game Oxyd: eight pieces of a ring, to be put back together by
% turning the sides. After the blog post "Unscrambling with Prolog" (2008).
%
%   ?- puzzle_solve(Moves), puzzle_play(Moves).     % a shortest solution: 9 moves
%   ?- puzzle_solve(Moves, [solutions(all)]).       % all 8 of them
%   ?- puzzle_try.                                  % play it by hand
%   ?- puzzle_census(Counts).                       % states by distance
%   ?- scrambled(State), show(State), puzzle_solve(Moves, [from(State)]).
%
% The post's own three searches are at the end:
%
%   ?- solve_naively(Moves).                        % runs out of memory
%   ?- solve_without_repeats(Moves), length(Moves, Length).     % 3,765 moves
%   ?- solve(Moves).                                % 10 moves

starting(([-,⌋,⌊], [-,⌈], [⌉,|,|])).
solution(([⌈,-,⌉], [|,|], [⌊,-,⌋])).

% Another file may add moves.
:- multifile move/2.

move(top_left,    ([A,B,C], [D,E], [F,G,H]) --> ([B,C,A], [D,E], [F,G,H])).
move(left_down,   ([A,B,C], [D,E], [F,G,H]) --> ([F,B,C], [A,E], [D,G,H])).
move(right_down,  ([A,B,C], [D,E], [F,G,H]) --> ([A,B,H], [D,C], [F,G,E])).
move(bottom_left, ([A,B,C], [D,E], [F,G,H]) --> ([A,B,C], [D,E], [G,H,F])).

% In a picture from puzzle_draw/2, the pieces that are in place are green.
show((Top, [Left,Right], Bottom)) :-
    solution((GoalTop, [GoalLeft,GoalRight], GoalBottom)),
    show_row(Top, GoalTop),
    show_row([Left,' ',Right], [GoalLeft,' ',GoalRight]),
    show_row(Bottom, GoalBottom).

show_row([Piece|Pieces], [Goal|Goals]) :-
    ( Piece == ' ' -> Style = [] ; Piece == Goal -> Style = [bg8(157), bold] ; Style = [bg8(223)] ),
    (   Pieces == []
    ->  ansi_format(Style, "~w", [Piece]), nl
    ;   ansi_format(Style, "~w ", [Piece]), show_row(Pieces, Goals)
    ).

% A new puzzle. Every move can be undone by making it twice more, so it has a solution.
scrambled(State) :-
    puzzle_scramble(50, State).

% First attempt: try any move, then solve the rest. It makes top_left for ever.
solve_naively(Moves) :-
    starting(State),
    solve_naively(State, Moves).

solve_naively(State, []) :-
    solution(State).
solve_naively(State, [Move|Moves]) :-
    move(Move, State --> Next),
    solve_naively(Next, Moves).

% Second attempt: never return to a state. It arrives, by a very long way.
solve_without_repeats(Moves) :-
    starting(State),
    solve_without_repeats(State, Moves, [State]).

solve_without_repeats(State, [], _) :-
    solution(State).
solve_without_repeats(State, [Move|Moves], Seen) :-
    move(Move, State --> Next),
    \+ member(Next, Seen),
    solve_without_repeats(Next, Moves, [State|Seen]).

% Third attempt: also give up on a path once it has used its allowance of moves.
solve(Moves) :-
    starting(State),
    solve(State, Moves, [State], 10).

solve(State, [], _, _) :-
    solution(State).
solve(State, [Move|Moves], Seen, Allowance) :-
    succ(Left, Allowance),
    move(Move, State --> Next),
    \+ member(Next, Seen),
    solve(Next, Moves, [State|Seen], Left).
