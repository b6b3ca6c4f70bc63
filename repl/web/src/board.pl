% What the page's board asks of the engine. Rules and states pass as text, and each reply is read as JSON.
%
% Rules are program(Options) for the user's puzzle, or tiles(Options) for the built-in sliding tiles. The
% options are none, or a goal/1. A step is [Name, State].

:- module(page_board, []).

% [Rules, Steps] for the start of the user's puzzle, or null if there is none.
origin(Reply) :-
    (   move_goal(_, _, _, _), defined(starting(_)), user:starting(Start)
    ->  scene(program([]), Start, [], Reply)
    ;   Reply = null
    ).

% Prints a state, and gives [IsSolved, Rows, Moves]. Rows is null unless the state is a board of tiles. A move is
% [Name, Next, Tile], where Tile is what slides, or null.
view(RulesText, StateText, [IsSolved, Rows, Moves]) :-
    parsed(RulesText-StateText, Rules-State),
    ( \+ \+ is_solved(Rules, State) -> IsSolved = true ; IsSolved = false ),
    ( is_tiles(State) -> Rows = State ; Rows = null, draw(State) ),
    findall([Label, Text, Tile],
            (   limit(200, move(Rules, Name, State, Next)),
                step(Name-Next, [Label, Text]),
                ( Rows \== null, slides(State, Next, Tile) -> true ; Tile = null )
            ),
            Moves).

% The steps of a solution, or null if there is none.
solve(RulesText, StateText, Reply) :-
    parsed(RulesText-StateText, Rules-State),
    ( solution(Rules, State, Path) -> maplist(step, Path, Reply) ; Reply = null ).

% [Rules, Steps] for the solution or the board of tiles in an answer, or null if it has neither.
in_answer(QueryText, BindingsText, Reply) :-
    (   catch(call_with_inference_limit(walk_in(QueryText, BindingsText, Rules, Start, Path), 5 000 000, Outcome), _, fail),
        Outcome \== inference_limit_exceeded
    ->  scene(Rules, Start, Path, Reply)
    ;   Reply = null
    ).

scene(Rules, Start, Path, [Text, Steps]) :-
    format(string(Text), "~k", [Rules]),
    maplist(step, [start-Start|Path], Steps).

step(Name-State, [Label, Text]) :-
    format(string(Label), "~q", [Name]),
    format(string(Text), "~k", [State]).

parsed(First-Second, One-Other) :-
    term_string(One, First, [double_quotes(string)]),
    term_string(Other, Second, [double_quotes(string)]).

% The puzzle

defined(Head) :- predicate_property(user:Head, defined), !.

move_goal(Name, State, Next, Goal) :-
    member(Goal, [move(Name, (State --> Next)), move(Name, State, Next), move(Name, State, Next, _)]),
    defined(Goal).

move(program(_), Name, State, Next) :- move_goal(Name, State, Next, Goal), user:Goal.
move(tiles(_), Name, State, Next) :- nm_move(Name, State, Next).

is_solved(Rules, State) :- arg(1, Rules, [goal(Goal)]), !, State = Goal.
is_solved(program(_), State) :- defined(solution(_)), user:solution(State).
is_solved(tiles(_), [Row|Rows]) :- length([Row|Rows], Height), length(Row, Width), nm_goal(Height, Width, [Row|Rows]).

draw(State) :-
    set_stream(user_output, tty(true)),
    (   defined(show(_)), user:show(State) -> true
    ;   is_list(State), maplist(is_list, State) -> forall(member(Row, State), ( print(Row), nl ))
    ;   print(State)
    ).

% A shortest solution of more than sixteen tiles can take hours.
solution(program(Options), State, Path) :-
    puzzle_solve(Names, user:[from(State), states([_|States])|Options]),
    pairs_keys_values(Path, Names, States).
solution(tiles(Options), State, Path) :-
    append(State, Tiles), length(Tiles, Count),
    ( Count =< 16 -> Method = auto ; Method = quick ),
    nm_solve(State, Names, [method(Method)|Options]),
    followed(Names, tiles(Options), State, Path, _).

is_tiles(State) :-
    is_list(State), State = [[_, _|_]|_], ground(State), maplist(is_list, State),
    append(State, Tiles), length(Tiles, Count), Count =< 400,
    catch(nm_board(_, _, State), error(_, _), fail).

% The tile that has taken the place of the hole.
slides(State, Next, Tile) :-
    is_tiles(Next), append(State, Before), append(Next, After),
    nth0(Hole, Before, 0), nth0(Hole, After, Tile), Tile \== 0.

% Finding a solution in an answer

% The moves are the value of a variable. The start is written in the query, is a value too, or is the puzzle's own.
walk_in(QueryText, BindingsText, Rules, Start, Path) :-
    term_string(Query, QueryText, [variable_names(Variables), module(user)]),
    term_string(Bindings, BindingsText, [double_quotes(string)]),
    subterms(Query, Parts),
    maplist(bind(Bindings), Variables, Values),
    ( member(Part, Parts), nonvar(Part), Part = goal(Goal), nonvar(Goal) -> Options = [goal(Goal)] ; Options = [] ),
    (   member(Names, Values), Names = [_|_], is_list(Names), ground(Names),
        start(Parts, Values, Options, Rules, Start),
        followed(Names, Rules, Start, Path, End),
        \+ \+ is_solved(Rules, End)
    ->  true
    ;   member(Start, Values), is_tiles(Start)
    ->  Rules = tiles(Options), Path = []
    ).

subterms(Term, [Term|Parts]) :-
    (   compound(Term) -> Term =.. [_|Arguments], maplist(subterms, Arguments, Lists), append(Lists, Parts)
    ;   Parts = []
    ).

bind(Bindings, Name = Value, Value) :- ignore(memberchk(Name = Value, Bindings)).

start(Parts, _, Options, tiles(Options), Start) :- member(Start, Parts), is_tiles(Start).
start(Parts, Values, Options, program(Options), Start) :-
    ( member(Part, Parts), nonvar(Part), Part = from(Start) ; defined(starting(_)), once(user:starting(Start)) ; member(Start, Values) ),
    ground(Start).

% A name may fit several moves, so each state that the names can lead to is kept, with one way to it.
followed(Names, Rules, Start, Path, End) :-
    foldl(extended(Rules), Names, [Start-[]], Ends),
    member(End-Backward, Ends),
    reverse(Backward, Path).

extended(Rules, Name, Ways, Distinct) :-
    foldl(longer(Rules, Name), Ways, Longer, []),
    sort(1, @<, Longer, Distinct),
    Distinct = [_|_].

longer(Rules, Name, State-Backward, Longer, Rest) :-
    findall(Next, catch(( move(Rules, Own, State, Next), Own == Name ), error(_, _), fail), States),
    foldl(way(Name, Backward), States, Longer, Rest).

way(Name, Backward, Next, [Next-[Name-Next|Backward]|Rest], Rest).
