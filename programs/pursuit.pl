% A game for two, solved by one rule. A cat and a mouse take turns to run along a passage. The cat wins by
% catching the mouse, and the mouse by reaching the hole, which the cat may not enter.
% Play can go round in circles, and where neither can force a win, wins/1 is undefined.
%
%   ?- wins(turn(mouse, pantry, attic)).            % true
%   ?- wins(turn(mouse, garden, hall)).             % undefined: a draw
%   ?- best(turn(cat, attic, hall), Next).
%   ?- show_outcomes.

:- table wins/1.

% The player to move wins by leaving the other a position that is not won.
wins(Position) :- move(Position, Next), tnot(wins(Next)).

% A position is turn(Player, Mouse, Cat). Whoever has no move has lost.
move(turn(mouse, Mouse, Cat), turn(cat, Next, Cat)) :- Mouse \== Cat, leads(Mouse, Next), Next \== Cat.
move(turn(cat, Mouse, Cat), turn(mouse, Mouse, Next)) :- Mouse \== hole, leads(Cat, Next), Next \== hole.

leads(From, To) :- ( passage(From, To) ; passage(To, From) ).

passage(hole, pantry).
passage(pantry, kitchen).
passage(kitchen, hall).
passage(kitchen, yard).
passage(hall, porch).
passage(hall, stairs).
passage(porch, garden).
passage(garden, yard).
passage(stairs, attic).

% For the player to move.
outcome(Position, Outcome) :-
    (   call_delays(wins(Position), Condition)
    ->  ( Condition == true -> Outcome = win ; Outcome = draw )
    ;   Outcome = loss
    ).

% A move that keeps the outcome.
best(Position, Next) :-
    once(( member(Theirs, [loss, draw, win]), move(Position, Next), outcome(Next, Theirs) )).

% The mouse is to move, from the room of each row, with the cat in that of each column.
show_outcomes :-
    setof(Room, Other^( leads(Room, Other), Room \== hole ), Rooms),
    show_row('', Rooms),
    forall(member(Mouse, Rooms),
           ( findall(Outcome, ( member(Cat, Rooms), outcome(turn(mouse, Mouse, Cat), Outcome) ), Outcomes),
             show_row(Mouse, Outcomes) )).

show_row(Title, Cells) :- forall(member(Cell, [Title|Cells]), format("~|~w~t~8+", [Cell])), nl.
