% Runs a search. The searches are in Rust. If the moves and goals compile to facts over slots, they
% run there alone. Otherwise a search hands out states one at a time, and is told here about each
% one's moves.

solve(Problem, Options, Moves) :-
    Problem = problem(Start, _, _, _, _, _),
    ( solution_steps(Problem, Options, Steps) *-> true ; warn_if_stuck(Problem, Options), fail ),
    steps(Steps, Names, States, 0, Cost),
    report(states([Start|States]), Options),
    report(cost(Cost), Options),
    Moves = Names.

solution_steps(Problem, Options, Steps) :-
    Problem = problem(Start, Mover, _, Guide, _, _),
    setting(method(Wanted), Options, auto),
    \+ is_dead(Mover, Start),
    ( Wanted == auto, Guide == none, \+ has_costs(Mover) -> Method = plain ; Method = Wanted ),
    run(Problem, Method, Options, Steps).

steps([], [], [], Cost, Cost).
steps([step(Name, Price, State)|Steps], [Name|Names], [State|States], Cost0, Cost) :-
    Cost1 is Cost0 + Price,
    steps(Steps, Names, States, Cost1, Cost).

% The result is a list of step(Name, Cost, State), or the counts of a census. The method `plain` is
% `auto` with neither costs nor a heuristic.
run(Problem, Method, Options, Result) :-
    back_end(Problem, Method, Options, 0, BackEnd),
    announce(BackEnd, Options),
    run(BackEnd, Problem, Method, Options, Result, Name, Expanded),
    report(backend(Name), Options),
    report(expanded(Expanded), Options).

run(native(Shape, Rows, _), Problem, Method, Options, Result, native, Expanded) :-
    Problem = problem(_, _, _, Guide, _, Caller),
    settings(Method, auto, Options, Settings),
    setting(tables(Tables), Options, true),
    setting(threads(Wanted), Options, default),
    ( integer(Wanted) -> Threads is min(Wanted, 256) ; Threads = Wanted ),
    ( Guide == none -> Guided = false ; Guided = true ),
    Rows = rows(Values, Start, Facts, _),
    '$puzzle_native'(Rows, Settings, native(Tables, Guided, Threads), Event),
    (   Event = estimate(Numbers)
    ->  numbered_state(Numbers, Shape, Values, State),
        estimate(Guide, State, Caller, Estimate),
        \+ '$puzzle_estimate'(Estimate),
        bad_estimate(State, Estimate, Caller)
    ;   Event = found(Found, Expanded),
        ( Method == census -> Result = Found ; Table =.. [facts|Facts], replay(Found, Table, Shape, Start, Result) )
    ).
run(clauses(_, Retry), Problem, Method, Options, Result, Name, Expanded) :-
    Problem = problem(Start, Mover, _, _, Canonical, Caller),
    settings(Method, bfs, Options, Settings),
    keyed(Canonical, Start, Caller, Source),
    far_sources(Problem, Method, Options, Goals),
    '$puzzle_search'([Source|Goals], Settings, Search, Event),
    (   Event = visit(State)
    ->  catch(visit(Problem, Goals, State, Search), error(Formal, Context), raised(Formal, Context, Mover, State, Caller)),
        fail
    ;   Event = milestone(Spent)
    ->  Retry == true,
        back_end(Problem, Method, Options, Spent, Native),
        Native = native(_, _, _),
        !,
        announce(Native, Options),
        run(Native, Problem, Method, Options, Result, Name, Expanded)
    ;   Event = found(Found, Expanded),
        Name = clauses,
        (   ( Method == census ; Canonical == none, Goals == [] )
        ->  Result = Found
        ;   retrace(Found, Problem, Start, Start, Result)
        )
    ).

settings(Wanted, Plain, Options, settings(Method, Solutions, Most, Trace)) :-
    ( Wanted == plain -> Method = Plain ; Method = Wanted ),
    setting(solutions(Solutions), Options, first),
    setting(max_length(Most), Options, none),
    setting(trace(Trace), Options, false).

announce(BackEnd, Options) :-
    (   setting(trace(true), Options, none)
    ->  back_end_text(BackEnd, Text),
        format(user_error, "back end: ~w~n", [Text])
    ;   true
    ).

back_end_text(native(_, _, facts), "native").
back_end_text(native(_, rows(_, _, Facts, _), rules), Text) :-
    length(Facts, Count),
    format(string(Text), "native, because the rules unfold into ~D moves on a few slots", [Count]).
back_end_text(clauses(Format-Arguments, _), Text) :-
    format(string(Reason), Format, Arguments),
    string_concat("clauses, because ", Reason, Text).

% Tells the search whether State is a goal, or else what its moves are.
visit(problem(_, Mover, Goal, Guide, Canonical, Caller), Goals, State, Search) :-
    (   Goals == [], is_goal(Goal, State)
    ->  '$puzzle_accept'(Search)
    ;   successor(Mover, State, Name, Next, Cost),
        ( Canonical == none -> Keyed = _-Next ; check_move(Name, Next, Caller), keyed(Canonical, Next, Caller, Keyed) ),
        ( Guide == none -> Estimate = 0 ; true ),
        % The search refuses bad input, and a state whose estimate it needs.
        \+ '$puzzle_offer'(Search, Name, Keyed, Cost, Estimate),
        check_move(Name, Next, Caller),
        ( number(Cost), Cost >= 0, Cost < inf -> true ; bad_cost(Name, Cost, Caller) ),
        estimate(Guide, Next, Caller, Estimate),
        \+ '$puzzle_offer'(Search, Name, Keyed, Cost, Estimate),
        bad_estimate(Next, Estimate, Caller)
    ).

numbered_state(Numbers, Shape, Values, State) :-
    numbered_values(Numbers, Values, Row),
    copy_term(Shape, shape(Row, State)).

numbered_values([], _, []).
numbered_values([Number|Numbers], Values, [Value|Row]) :-
    arg(Number, Values, Value),
    numbered_values(Numbers, Values, Row).

replay([], _, _, _, []).
replay([Number|Numbers], Facts, Shape, Row, [step(Name, Cost, Next)|Steps]) :-
    arg(Number, Facts, Fact),
    copy_term(Fact, fact(Name, Row, After, Cost)),
    copy_term(Shape, shape(After, Next)),
    replay(Numbers, Facts, Shape, After, Steps).

% Searching from both ends

% The goals to search backward from, as Key-State. There are none if that cannot be done.
far_sources(problem(_, Mover, Goal, Guide, Canonical, Caller), Method, Options, Sources) :-
    (   setting(reversible(true), Options, false),
        Guide == none,
        ( Method == bfs -> \+ has_costs(Mover) ; memberchk(Method, [plain, auto]) ),
        \+ setting(solutions(all), Options, first),
        \+ memberchk(max_length(_), Options),
        listed_goals(Goal, States)
    ->  findall(Source, ( member(State, States), \+ is_dead(Mover, State), keyed(Canonical, State, Caller, Source) ), Sources)
    ;   Sources = []
    ).

% A clause that gives no state may still accept some, as `solution(S) :- S == done` does.
listed_goals(state(State), [State]) :- ground(State).
listed_goals(closure(IsGoal), States) :- answers(call(IsGoal, State), State, States).
listed_goals(solution(Module), States) :-
    forall(clause_at(Module:solution(State), Body, _), answers(Module:Body, State, _)),
    answers(Module:solution(State), State, States).

answers(Goal, State, [First|Others]) :-
    Listing = findall(State, ( call(Goal), ( ground(State) -> true ; instantiation_error(State) ) ), Found),
    catch(call_with_inference_limit(Listing, 1000000, Outcome), error(_, _), fail),
    Outcome \== inference_limit_exceeded,
    Found = [First|Others].

% Turns a path among representatives, or one whose second half was found backward, into moves from
% the real start. Of several moves between the same two classes, the nth stands for the nth.
retrace([], problem(_, _, Goal, _, _, Caller), _, State, []) :-
    (   \+ \+ is_goal(Goal, State)
    ->  true
    ;   complain(domain_error(goal_state, State), Caller, "canonical/1 gives it the key of a goal, but it is none", [])
    ).
retrace([step(Name, Cost, Target)|Found], Problem, Twin, State, [Step|Steps]) :-
    moves_into(Problem, Twin, Cost, Target, Twins),
    moves_into(Problem, State, Cost, Target, Real),
    (   nth1(Number, Twins, step(Name, _, _)), nth1(Number, Real, Step)
    ->  true
    ;   Real = [Step|_]
    ->  true
    ;   Problem = problem(_, _, _, _, _, Caller),
        (   memberchk(step(Name, _, _), Twins)
        ->  complain(domain_error(canonical_move, Name), Caller,
                     "canonical/1 counts ~q and ~q as one, but only the first has such a move", [Twin, State])
        ;   complain(domain_error(reversible_move, Name), Caller,
                     "it leads from ~q to ~q, and no move of the same cost leads back", [Target, Twin])
        )
    ),
    Step = step(_, _, Next),
    retrace(Found, Problem, Target, Next, Steps).

moves_into(problem(_, Mover, _, _, Canonical, Caller), State, Cost, Target, Steps) :-
    identity(Canonical, Target, Caller, Identity),
    findall(step(Name, Price, Next),
            (   checked_successor(Mover, State, Name, Next, Price, Caller),
                Price =:= Cost,
                identity(Canonical, Next, Caller, Identity0),
                Identity0 == Identity
            ),
            Steps).
