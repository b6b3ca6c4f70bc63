% Solves puzzles written as clauses: starting/1, solution/1 and move/2,3,4.
%
% The searches are in Rust. If every move and goal is a fact, they run there alone. Otherwise
% a search hands out states one at a time, and is told here about each one's moves.

:- module(puzzle,
          [ puzzle_solve/1, puzzle_solve/2, puzzle_census/1, puzzle_census/2,
            puzzle_scramble/2, puzzle_play/1, puzzle_play/2, puzzle_search/5 ]).

% The colons on plain arguments only tell us which module holds the puzzle.
:- meta_predicate
    puzzle_solve(:), puzzle_solve(?, :), puzzle_census(:), puzzle_census(?, :),
    puzzle_scramble(:, ?), puzzle_play(:), puzzle_play(+, :), puzzle_search(3, +, 1, ?, :).

%! puzzle_solve(-Moves)
%  A cheapest solution of the puzzle defined by starting/1, solution/1 and move/2,3,4.
puzzle_solve(Qualified) :-
    strip_module(Qualified, Module, Moves),
    solve_defined(Moves, Module:[], puzzle_solve/1).

%! puzzle_solve(-Moves, +Options)
%  Solves the puzzle; options include from/1, goal/1, method/1, solutions(all) and cost/1.
puzzle_solve(Moves, Options) :-
    solve_defined(Moves, Options, puzzle_solve/2).

solve_defined(Moves, Qualified, Caller) :-
    options(Qualified, solve, Caller, Module, Options),
    start(Module, Options, Caller, Start),
    defined_moves(Module, Caller, Mover),
    (   memberchk(goal(State), Options)
    ->  Goal = state(State)
    ;   defines(Module, solution/1)
    ->  Goal = solution(Module)
    ;   complain(existence_error(procedure, solution/1), Caller,
                 "define solution(State), or give the option goal(State)", [])
    ),
    solve(Start, Mover, Goal, Module, Options, Caller, Moves).

%! puzzle_search(:Move, +Start, :IsGoal, -Moves, +Options)
%  As puzzle_solve/2, on call(Move, Name, State, Next) and call(IsGoal, State).
puzzle_search(Move, From, IsGoal, Moves, Qualified) :-
    Caller = puzzle_search/5,
    options(Qualified, solve, Caller, Module, Options),
    setting(from(Start), Options, From),
    check_start(Start, Caller),
    ( memberchk(goal(State), Options) -> Goal = state(State) ; Goal = closure(IsGoal) ),
    solve(Start, closure(Move), Goal, Module, Options, Caller, Moves).

%! puzzle_census(-Counts)
%  How many states of the puzzle lie 0, 1, 2, ... moves from the start.
puzzle_census(Qualified) :-
    strip_module(Qualified, Module, Counts),
    census(Counts, Module:[], puzzle_census/1).

%! puzzle_census(-Counts, +Options)
%  Counts states by distance; options include from/1 and max_length/1.
puzzle_census(Counts, Options) :-
    census(Counts, Options, puzzle_census/2).

census(Counts, Qualified, Caller) :-
    options(Qualified, census, Caller, Module, Options),
    start(Module, Options, Caller, Start),
    defined_moves(Module, Caller, Mover),
    run(problem(Start, Mover, none, none), census, Options, Caller, Found),
    Counts = Found.

solve(Start, Mover0, Goal, Module, Options, Caller, Moves) :-
    ( memberchk(step_cost(Price), Options) -> Mover = priced(Mover0, Module:Price) ; Mover = Mover0 ),
    setting(method(Wanted), Options, auto),
    guide(Wanted, Mover, Goal, Module, Options, Guide),
    ( Wanted == auto, Guide == none, \+ has_costs(Mover) -> Method = bfs ; Method = Wanted ),
    run(problem(Start, Mover, Goal, Guide), Method, Options, Caller, Steps),
    steps(Steps, Names, States, 0, Cost),
    report(states([Start|States]), Options),
    report(cost(Cost), Options),
    Moves = Names.

% heuristic/2 bounds the puzzle's own costs to its own goals, so it is unsafe for any others.
guide(Method, Mover, Goal, Module, Options, Guide) :-
    (   memberchk(Method, [bfs, dfs, iddfs])
    ->  Guide = none
    ;   memberchk(heuristic(Heuristic), Options)
    ->  Guide = Module:Heuristic
    ;   Mover = defined(_, _), Goal = solution(_), defines(Module, heuristic/2)
    ->  Guide = Module:heuristic
    ;   Guide = none
    ).

has_costs(priced(_, _)).
has_costs(defined(_, Arities)) :- memberchk(4, Arities).

steps([], [], [], Cost, Cost).
steps([step(Name, Price, State)|Steps], [Name|Names], [State|States], Cost0, Cost) :-
    Cost1 is Cost0 + Price,
    steps(Steps, Names, States, Cost1, Cost).

% Running a search

% The result is a list of step(Name, Cost, State), or the counts of a census.
run(Problem, Method, Options, Caller, Result) :-
    setting(solutions(Solutions), Options, first),
    setting(max_length(Most), Options, none),
    setting(trace(Trace), Options, false),
    Settings = settings(Method, Solutions, Most, Trace),
    Problem = problem(Start, _, _, _),
    back_end(Problem, Options, Compiled),
    (   Compiled = native(Rows, Facts)
    ->  trace_line(Trace, "back end: native", []),
        report(backend(native), Options),
        '$puzzle_native'(Rows, Settings, Found, Expanded),
        ( Method == census -> Result = Found ; replay(Found, Facts, Start, Result) )
    ;   Compiled = clauses(Why, Arguments),
        format(string(Reason), Why, Arguments),
        trace_line(Trace, "back end: clauses, because ~w", [Reason]),
        report(backend(clauses), Options),
        '$puzzle_search'(Start, Settings, Search, Event),
        event(Event, Search, Problem, Caller, Result, Expanded)
    ),
    report(expanded(Expanded), Options).

trace_line(false, _, _).
trace_line(true, Format, Arguments) :-
    format(user_error, Format, Arguments),
    nl(user_error).

% A visit always fails, back into the search for the next event.
event(found(Result, Expanded), _, _, _, Result, Expanded).
event(visit(State), Search, problem(_, Mover, Goal, Guide), Caller, _, _) :-
    (   is_goal(Goal, State)
    ->  '$puzzle_accept'(Search)
    ;   successor(Mover, State, Name, Next, Cost),
        estimate(Guide, Name, Next, Caller, Estimate),
        \+ '$puzzle_offer'(Search, Name, Next, Cost, Estimate),
        check_move(Name, Next, Caller),
        bad_number(Name, Next, Cost, Estimate, Caller)
    ),
    fail.

is_goal(solution(Module), State) :- Module:solution(State).
is_goal(state(State), State).
is_goal(closure(IsGoal), State) :- call(IsGoal, State).

successor(defined(Module, [Arity|Arities]), State, Name, Next, Cost) :-
    (   Arities == []
    ->  defined_move(Arity, Module, State, Name, Next, Cost)
    ;   member(Any, [Arity|Arities]),
        defined_move(Any, Module, State, Name, Next, Cost)
    ).
successor(closure(Move), State, Name, Next, 1) :-
    call(Move, Name, State, Next).
successor(priced(Mover, Price), State, Name, Next, Cost) :-
    successor(Mover, State, Name, Next, _),
    ( call(Price, Name, State, Next, Cost) -> true ; true ).

defined_move(2, Module, State, Name, Next, 1) :- call(Module:move, Name, (State --> Next)).
defined_move(3, Module, State, Name, Next, 1) :- call(Module:move, Name, State, Next).
defined_move(4, Module, State, Name, Next, Cost) :- call(Module:move, Name, State, Next, Cost).

estimate(none, _, _, _, 0).
estimate(Module:Heuristic, Name, State, Caller, Estimate) :-
    check_move(Name, State, Caller),
    (   call(Module:Heuristic, State, Found)
    ->  ( Found == inf -> Estimate is inf ; Estimate = Found )
    ;   complain(existence_error(estimate, State), Caller, "the heuristic must succeed for every state", [])
    ).

% What the puzzle defines

defines(Module, Name/Arity) :-
    functor(Head, Name, Arity),
    once(predicate_property(Module:Head, defined)).

defined_moves(Module, Caller, defined(Module, Arities)) :-
    findall(Arity, (between(2, 4, Arity), defines(Module, move/Arity)), Arities),
    (   Arities == []
    ->  complain(existence_error(procedure, move/3), Caller,
                 "define move(Name, State, Next), move(Name, State --> Next) or move(Name, State, Next, Cost)", [])
    ;   true
    ).

start(Module, Options, Caller, Start) :-
    (   memberchk(from(State), Options)
    ->  Start = State
    ;   first_starts(Module, Starts),
        only_start(Starts, Module, Caller, Start)
    ),
    check_start(Start, Caller).

% Two answers are enough to object to, and there may be no end of them.
first_starts(Module, Starts) :-
    (   defines(Module, starting/1)
    ->  Count = count(0),
        findall(Start, first_two(Module:starting(Start), Count), Starts)
    ;   Starts = []
    ).

first_two(Goal, Count) :-
    call(Goal),
    ( Count = count(0) -> nb_setarg(1, Count, 1) ; ! ).

only_start([], _, Caller, _) :-
    complain(existence_error(procedure, starting/1), Caller,
             "define starting(State), or give the option from(State)", []).
only_start([First|Others], Module, Caller, First) :-
    (   Others == []
    ->  true
    ;   '$clause_sources'(Module:starting(_), Places),
        maplist(place, Places, Wheres),
        list_to_set(Wheres, Distinct),
        atomic_list_concat(Distinct, ' and ', Text),
        complain(domain_error(one_start, [First|Others]), Caller,
                 "starting/1 has several answers, from ~w; load one puzzle, or give the option from(State)", [Text])
    ).

place([], 'an asserted clause').
place(File:Line, Where) :- atomic_list_concat([File, :, Line], Where).

% Compiling facts

% Gives native(Rows, Facts), or clauses(Why, Arguments) with the reason as a format.
back_end(Problem, Options, Compiled) :-
    (   memberchk(native(false), Options)
    ->  Compiled = clauses("of the option native(false)", [])
    ;   catch(compile(Problem, Compiled), not_native(Why, Arguments), Compiled = clauses(Why, Arguments))
    ).

compile(problem(Start, Mover, Goal, Guide), native(Rows, Facts)) :-
    ( Guide == none -> true ; throw(not_native("a heuristic guides the search", [])) ),
    findall(Fact, move_fact(Mover, Fact), Originals),
    Facts =.. [facts|Originals],
    copy_term(Originals, Moves),
    findall(Pattern, goal_pattern(Goal, Pattern), Goals),
    move_patterns(Moves, Costs, Patterns, Goals),
    slots([Start-start|Patterns], Columns),
    Rows = rows(Columns, Costs),
    (   '$puzzle_compiles'(Rows)
    ->  true
    ;   throw(not_native("one place in the state can hold more than 256 values", []))
    ).

refuse(clause(Head, Place), Problem) :-
    place(Place, Where),
    copy_term(Head, Shown),
    numbervars(Shown, 0, _),
    throw(not_native("~W (~w) ~w", [Shown, [quoted(true), numbervars(true), max_depth(6)], Where, Problem])).
refuse(option, Problem) :-
    throw(not_native("the option goal/1 ~w", [Problem])).

move_fact(closure(_), _) :- throw(not_native("the moves are a closure", [])).
move_fact(priced(_, _), _) :- throw(not_native("of the option step_cost/1", [])).
move_fact(defined(Module, Arities), fact(Name, State, Next, Cost, Source)) :-
    member(Arity, Arities),
    move_head(Arity, Name, State, Next, Cost, Head),
    fact(Module, Head, Source),
    ( number(Cost), Cost >= 0, Cost < 1.0e300 -> true ; refuse(Source, "has no fixed cost of 0 or more") ),
    ( \+ \+ (numbervars(State, 0, _), ground(Next)) -> true ; refuse(Source, "leaves a variable in the state") ).

move_head(2, Name, State, Next, 1, move(Name, (State --> Next))).
move_head(3, Name, State, Next, 1, move(Name, State, Next)).
move_head(4, Name, State, Next, Cost, move(Name, State, Next, Cost)).

fact(Module, Head, Source) :-
    functor(Head, Name, Arity),
    functor(Any, Name, Arity),
    findall(Any-Body, '$rule'(Module:Any, Body), Clauses),
    '$clause_sources'(Module:Any, Places),
    (   Clauses == [], \+ predicate_property(Module:Any, number_of_clauses(_))
    ->  throw(not_native("~w has no clauses to read", [Name/Arity]))
    ;   pairs_keys_values(Pairs, Clauses, Places)
    ),
    member((Head-Body)-Place, Pairs),
    Source = clause(Head, Place),
    ( Body == true -> true ; refuse(Source, "is not a fact") ).

goal_pattern(solution(Module), State-Source) :-
    fact(Module, solution(State), Source).
goal_pattern(state(State), State-option) :-
    ( term_attvars(State, []) -> true ; refuse(option, "has constraints") ).

move_patterns([], [], Goals, Goals).
move_patterns([fact(_, State, Next, Cost, Source)|Facts], [Cost|Costs], [State-Source, Next-Source|Patterns], Goals) :-
    move_patterns(Facts, Costs, Patterns, Goals).

% A column lists what every pattern has in one slot: a variable or a ground term. Opening one
% place can bind a variable that also stands in an earlier one, which must then be opened too.
slots(Patterns, Columns) :-
    columns([Patterns], Found),
    (   member(Column, Found), member(Term, Column), is_open(Term)
    ->  slots(Patterns, Columns)
    ;   Columns = Found
    ).

is_open(Term) :-
    compound(Term),
    \+ ground(Term).

% The start comes first and is ground, so this ends when its structure does.
columns([], []).
columns([Place|Places], Columns) :-
    (   member(Term-Source, Place), is_open(Term)
    ->  functor(Term, Name, Arity),
        Place = [Start-_|_],
        ( functor(Start, Name, Arity) -> true ; refuse(Source, "has a state of another shape than the start") ),
        open_all(Place, Name, Arity),
        inner_places(Arity, Place, Places, Inner),
        columns(Inner, Columns)
    ;   pairs_keys(Place, Column),
        Columns = [Column|Rest],
        columns(Places, Rest)
    ).

open_all([], _, _).
open_all([Term-Source|Place], Name, Arity) :-
    ( functor(Term, Name, Arity) -> true ; refuse(Source, "has a state of another shape than the start") ),
    open_all(Place, Name, Arity).

inner_places(0, _, Places, Places) :- !.
inner_places(Number, Place, Places, Inner) :-
    arguments(Place, Number, Arguments),
    Previous is Number - 1,
    inner_places(Previous, Place, [Arguments|Places], Inner).

arguments([], _, []).
arguments([Term-Source|Place], Number, [Argument-Source|Arguments]) :-
    arg(Number, Term, Argument),
    arguments(Place, Number, Arguments).

replay([], _, _, []).
replay([Number|Numbers], Facts, State, [step(Name, Cost, Next)|Steps]) :-
    arg(Number, Facts, Fact),
    copy_term(Fact, fact(Name, State, Next, Cost, _)),
    replay(Numbers, Facts, Next, Steps).

% Scrambling and playing

%! puzzle_scramble(+Count, -State)
%  The state after Count random moves from the start.
puzzle_scramble(Qualified, State) :-
    Caller = puzzle_scramble/2,
    strip_module(Qualified, Module, Count),
    check(natural, Count, Caller, "the count"),
    start(Module, [], Caller, Start),
    defined_moves(Module, Caller, Mover),
    wander(Count, Mover, Caller, Start, End),
    State = End.

wander(Count, Mover, Caller, State, End) :-
    (   Count > 0,
        findall(Next, checked_successor(Mover, State, _, Next, Caller), Choices),
        length(Choices, Length),
        Length > 0
    ->  Place is random(Length),
        nth0(Place, Choices, Chosen),
        Left is Count - 1,
        wander(Left, Mover, Caller, Chosen, End)
    ;   End = State
    ).

checked_successor(Mover, State, Name, Next, Caller) :-
    successor(Mover, State, Found, Next, _),
    Found = Name,
    check_move(Name, Next, Caller).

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
    findall(Next, checked_successor(Mover, State, Name, Next, Caller), States),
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

% Options and errors

options(Qualified, Task, Caller, Module, Options) :-
    strip_module(Qualified, Module, Options),
    check(list, Options, Caller, "the options"),
    forall(member(Option, Options), check_option(Option, Task, Caller)).

check_option(Option, Task, Caller) :-
    (   var(Option)
    ->  complain(instantiation_error, Caller, "one of the options is unbound", [])
    ;   Option =.. [Name, Value], known_option(Name, Type, Tasks), memberchk(Task, Tasks)
    ->  check(Type, Value, Caller, Name/1)
    ;   findall(Name, (known_option(Name, _, Tasks), memberchk(Task, Tasks)), Names),
        atomic_list_concat(Names, '/1, ', Known),
        complain(domain_error(puzzle_option, Option), Caller, "the options are ~w/1", [Known])
    ).

known_option(from,       any,      [solve, census, play]).
known_option(goal,       any,      [solve, play]).
known_option(heuristic,  callable, [solve]).
known_option(step_cost,  callable, [solve]).
known_option(method,     one_of([auto, bfs, dfs, iddfs, astar, idastar, greedy]), [solve]).
known_option(solutions,  one_of([first, all]), [solve]).
known_option(max_length, natural,  [solve, census]).
known_option(states,     any,      [solve]).
known_option(cost,       any,      [solve]).
known_option(expanded,   any,      [solve, census]).
known_option(trace,      one_of([true, false]), [solve, census]).
known_option(native,     one_of([true, false]), [solve, census]).
known_option(backend,    any,      [solve, census]).
known_option(delay,      amount,   [play]).

setting(Option, Options, Default) :-
    ( memberchk(Option, Options) -> true ; arg(1, Option, Default) ).

% Unifies every option that asks for this result.
report(_, []) :- !.
report(Result, [Option|Options]) :-
    ( functor(Result, Name, 1), functor(Option, Name, 1) -> Option = Result ; true ),
    report(Result, Options).

check(Type, Value, Caller, What) :-
    (   mistake(Type, Value, Formal)
    ->  description(Type, Description),
        complain(Formal, Caller, "~w must be ~w", [What, Description])
    ;   true
    ).

mistake(Type, Value, instantiation_error) :- Type \== any, var(Value).
mistake(list, Value, Formal) :-
    \+ is_list(Value),
    ( acyclic_term(Value), \+ \+ append(Value, [], _) -> Formal = instantiation_error ; Formal = type_error(list, Value) ).
mistake(callable, Value, type_error(callable, Value)) :- \+ callable(Value).
mistake(natural, Value, type_error(integer, Value)) :- \+ integer(Value).
mistake(natural, Value, domain_error(not_less_than_zero, Value)) :- Value < 0.
mistake(amount, Value, type_error(number, Value)) :- \+ number(Value).
mistake(amount, Value, domain_error(not_less_than_zero, Value)) :- \+ Value >= 0.
mistake(one_of(Values), Value, domain_error(oneof(Values), Value)) :- \+ memberchk(Value, Values).

description(list, 'a list').
description(callable, 'a closure').
description(natural, 'an integer, 0 or more').
description(amount, 'a number, 0 or more').
description(one_of(Values), Text) :-
    atomic_list_concat(Values, ', ', Listed),
    atom_concat('one of ', Listed, Text).

check_start(Start, Caller) :-
    check_state(Start, Caller, "the start", []).

check_move(Name, Next, Caller) :-
    check_state(Next, Caller, "the state after the move ~q", [Name]).

check_state(State, Caller, Subject, Arguments) :-
    (   \+ acyclic_term(State-Arguments)
    ->  format(string(What), Subject, Arguments),
        complain(type_error(acyclic_term, State), Caller, "~w is cyclic", [What])
    ;   ground(State)
    ->  true
    ;   format(string(What), Subject, Arguments),
        complain(instantiation_error, Caller, "~w has a variable in it: ~q", [What, State])
    ).

bad_number(Name, Next, Cost, Estimate, Caller) :-
    format(string(What), "the cost of the move ~q", [Name]),
    check(amount, Cost, Caller, What),
    (   number(Estimate)
    ->  complain(domain_error(finite_number, Cost-Estimate), Caller, "~w, or its estimate, is out of range", [What])
    ;   ( var(Estimate) -> Formal = instantiation_error ; Formal = type_error(number, Estimate) ),
        complain(Formal, Caller, "the heuristic must give a number for ~q", [Next])
    ).

complain(Formal, Caller, Format, Arguments) :-
    format(atom(Message), Format, Arguments),
    throw(error(Formal, context(Caller, Message))).
