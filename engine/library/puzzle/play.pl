% Scrambling, showing the states along some moves, and playing by hand.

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
    states_along(Moves, Module, Options, Caller, [Start|States]),
    length(Moves, Count),
    Usual is min(0.5, 20 / max(Count, 1)),
    setting(delay(Delay), Options, Usual),
    frame(Module, "start", [], Start, Height),
    frames(Moves, States, 1, Count, Module, Delay, Height).

% Of several ways to read the moves, one that ends at a goal is preferred.
states_along(Moves, Module, Options, Caller, States) :-
    check(list, Moves, Caller, "the moves"),
    start(Module, Options, Caller, Start),
    defined_moves(Module, Caller, Mover),
    follow(Moves, 1, Mover, Caller, [Start-[]], Ends),
    defined_goal(play, Module, Options, Caller, Goal),
    ( member(End-Earlier, Ends), \+ \+ is_goal(Goal, End) -> true ; Ends = [End-Earlier|_] ),
    reverse([End|Earlier], States).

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
    ( '$puzzle_terminal' -> flush_output, sleep(Delay) ; true ),
    leave_frame(Height0),
    frame(Module, "~d of ~d: ~q", [Number, Count, Name], State, Height),
    Following is Number + 1,
    frames(Names, States, Following, Count, Module, Delay, Height).

leave_frame(Height) :- ( '$puzzle_terminal' -> format("\e[~dA\e[J", [Height]) ; nl ).

% Prints a caption and a state, in Height whole lines.
frame(Module, Caption, Arguments, State, Height) :-
    whole_lines(( format(Caption, Arguments), nl, draw(Module, State) ), Height).

whole_lines(Printing, Height) :-
    with_output_to(codes(Codes), Printing),
    findall(x, member(0'\n, Codes), Breaks),
    length(Breaks, Count),
    format("~s", [Codes]),
    ( last(Codes, 0'\n) -> Height = Count ; nl, Height is Count + 1 ).

draw(Module, State) :-
    ( defines(Module, show/1), Module:show(State) -> true ; writeq(State) ).

%! puzzle_try
%! puzzle_try(+Options)
%  Lets you play the puzzle by keys, with undo, hints and the distance that is left.
puzzle_try :- try(user:[], puzzle_try/0).
puzzle_try(Options) :- try(Options, puzzle_try/1).

try(Qualified, Caller) :-
    posed(Qualified, try, Caller, Problem, Options),
    strip_module(Qualified, Module, _),
    Problem = problem(Start, _, _, _, _, _),
    turn(game(Module, Problem, Options), [Start], plain, 0).

move_keys(`123456789abcdefgijklmnopstvwxyz`).

% Path has the states passed, the latest first. The moves on offer begin after the first Skipped.
turn(Game, Path, Help, Skipped) :-
    Game = game(Module, Problem, Options),
    Problem = problem(_, Mover, Goal, Guide, Canonical, Caller),
    Path = [State|Earlier],
    length(Earlier, Made),
    (   at_goal(Problem, State)
    ->  frame(Module, "solved; moves made: ~d", [Made], State, _)
    ;   outlook(problem(State, Mover, Goal, Guide, Canonical, Caller), Options, Help, Outlook),
        findall(Name-Next, checked_successor(Mover, State, Name, Next, _, Caller), Moves),
        length(Hidden, Skipped),
        append(Hidden, Offered, Moves),
        move_keys(Keys),
        keyed_moves(Keys, Offered, Menu, Later),
        ( Skipped =:= 0, Later == [] -> Paging = "" ; Paging = ", space: more moves" ),
        frame(Module, "moves made: ~d~w", [Made, Outlook], State, Above),
        whole_lines(( foldl(menu_entry, Menu, 0, _), format("~Nu: undo, h: hint, r: restart, q: quit~w", [Paging]) ), Below),
        flush_output,
        command(Menu, Command),
        (   Command == quit
        ->  true
        ;   Height is Above + Below,
            leave_frame(Height),
            obey(Command, Path, NewPath),
            ( Command == more, Later \== [] -> length(Menu, Shown), Skip is Skipped + Shown ; Skip = 0 ),
            turn(Game, NewPath, Command, Skip)
        )
    ).

keyed_moves([Key|Keys], [Move|Moves], [Key-Move|Menu], Later) :- !, keyed_moves(Keys, Moves, Menu, Later).
keyed_moves(_, Later, [], Later).

menu_entry(Key-(Name-_), Column0, Column) :-
    format(string(Entry), "~c: ~q   ", [Key, Name]),
    string_length(Entry, Length),
    ( Column0 > 0, Column0 + Length > 78 -> nl, Column = Length ; Column is Column0 + Length ),
    write(Entry).

command(Menu, Command) :-
    user:get_single_char(Key),
    (   memberchk(Key-(_-Next), Menu)
    ->  Command = go(Next)
    ;   memberchk(Key-Found, [0'u-undo, 0'h-hint, 0'r-restart, 0'q-quit, 0'\s-more, 3-quit, 4-quit, -1-quit])
    ->  Command = Found
    ;   command(Menu, Command)
    ).

obey(Command, Path, NewPath) :-
    (   Command = go(Next) -> NewPath = [Next|Path]
    ;   Command == undo, Path = [_, Last|Earlier] -> NewPath = [Last|Earlier]
    ;   Command == restart -> last(Path, Start), NewPath = [Start]
    ;   NewPath = Path
    ).

% A search for the distance gets a second, unless the player has asked for a hint.
outlook(problem(_, _, none, _, _, _), _, _, "") :- !.
outlook(Problem, Options, Help, Text) :-
    (   oracle(Problem, Options, Oracle)
    ->  Finding = once(outlook_by(Oracle, Problem, Help, Text)),
        (   Oracle = search(_, _), Help \== hint
        ->  catch(call_with_time_limit(1, Finding), Ball, ( gave_out(Ball, _), Text = "" ))
        ;   catch(Finding, error(resource_error(_), _), Text = "; no hint fits in memory")
        )
    ;   Text = "; no solution from here"
    ).

outlook_by(Oracle, Problem, Help, Text) :-
    Problem = problem(State, _, _, _, _, _),
    (   Help == hint, best_move(Oracle, Problem, State, Distance, Name)
    ->  format(string(Text), "; distance left: ~w; hint: ~q", [Distance, Name])
    ;   distance_by(Oracle, State, any, Distance)
    ->  format(string(Text), "; distance left: ~w", [Distance])
    ;   Text = "; no solution from here"
    ).
