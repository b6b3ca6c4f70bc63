% Scrambling, and showing the states along some moves.

%! puzzle_scramble(+Count, -State)
%  The state after Count random moves from the start.
puzzle_scramble(Qualified, State) :-
    strip_module(Qualified, Module, Count),
    scramble(Count, State, Module:[], puzzle_scramble/2).

%! puzzle_scramble(+Count, -State, +Options)
%  A random walk; the options are from/1 and dead/1.
puzzle_scramble(Count, State, Options) :-
    scramble(Count, State, Options, puzzle_scramble/3).

scramble(Count, State, Qualified, Caller) :-
    check(natural, Count, Caller, "the count"),
    posed(Qualified, scramble, Caller, problem(Start, Mover, _, _, _, _), _),
    wander(Count, Mover, Caller, Start, End),
    State = End.

wander(Count, Mover, Caller, State, End) :-
    (   Count > 0,
        findall(Next, checked_successor(Mover, State, _, Next, _, Caller), Choices),
        length(Choices, Length),
        Length > 0
    ->  Place is random(Length),
        nth0(Place, Choices, Chosen),
        Left is Count - 1,
        wander(Left, Mover, Caller, Chosen, End)
    ;   End = State
    ).

%! puzzle_play(+Moves)
%  Shows each state that the moves pass, with show/1; on a terminal, as an animation.
puzzle_play(Qualified) :-
    strip_module(Qualified, Module, Moves),
    play(Moves, Module:[], puzzle_play/1).

%! puzzle_play(+Moves, +Options)
%  Shows each state; the options are from/1, goal/1 and delay(Seconds).
puzzle_play(Moves, Options) :-
    play(Moves, Options, puzzle_play/2).

play(Moves, Qualified, Caller) :-
    options(Qualified, play, Caller, Module, Options),
    check(list, Moves, Caller, "the moves"),
    start(Module, Options, Caller, Start),
    defined_moves(Module, Caller, Mover),
    follow(Moves, 1, Mover, Caller, [Start-[]], Ends),
    ( memberchk(goal(State), Options) -> Goal = state(State) ; Goal = solution(Module) ),
    (   ( Goal = state(_) -> true ; defines(Module, solution/1) ),
        member(End-Earlier, Ends),
        \+ \+ is_goal(Goal, End)
    ->  true
    ;   Ends = [End-Earlier|_]
    ),
    reverse([End|Earlier], [_|States]),
    length(Moves, Count),
    Usual is min(0.5, 20 / max(Count, 1)),
    setting(delay(Delay), Options, Usual),
    frame(Module, "start", [], Start, Height),
    frames(Moves, States, 1, Count, Module, Delay, Height).

% A name may fit several moves, so every state that the names can lead to is kept, each with the
% states before it.
follow([], _, _, _, Ends, Ends).
follow([Name|Names], Number, Mover, Caller, Paths, Ends) :-
    extend(Paths, Name, Mover, Caller, Longer),
    sort(1, @<, Longer, Distinct),
    (   Distinct == []
    ->  Paths = [State-_|_],
        complain(domain_error(possible_move, Name), Caller, "move ~d cannot be made from ~q", [Number, State])
    ;   Following is Number + 1,
        follow(Names, Following, Mover, Caller, Distinct, Ends)
    ).

extend([], _, _, _, []).
extend([State-Earlier|Paths], Name, Mover, Caller, Longer) :-
    findall(Next, checked_successor(Mover, State, Name, Next, _, Caller), States),
    with_path(States, [State|Earlier], Longer, Rest),
    extend(Paths, Name, Mover, Caller, Rest).

with_path([], _, Rest, Rest).
with_path([State|States], Path, [State-Path|Pairs], Rest) :-
    with_path(States, Path, Pairs, Rest).

frames([], [], _, _, _, _, _).
frames([Name|Names], [State|States], Number, Count, Module, Delay, Height0) :-
    (   '$puzzle_terminal'
    ->  flush_output,
        sleep(Delay),
        format("\e[~dA\e[J", [Height0])
    ;   nl
    ),
    frame(Module, "~d of ~d: ~q", [Number, Count, Name], State, Height),
    Following is Number + 1,
    frames(Names, States, Following, Count, Module, Delay, Height).

% Prints a caption and a state, in Height whole lines.
frame(Module, Caption, Arguments, State, Height) :-
    with_output_to(codes(Codes), (format(Caption, Arguments), nl, draw(Module, State))),
    findall(x, member(0'\n, Codes), Breaks),
    length(Breaks, Count),
    format("~s", [Codes]),
    ( last(Codes, 0'\n) -> Height = Count ; nl, Height is Count + 1 ).

draw(Module, State) :-
    ( defines(Module, show/1), Module:show(State) -> true ; writeq(State) ).
