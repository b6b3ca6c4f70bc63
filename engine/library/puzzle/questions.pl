% Questions about a puzzle's states, answered from one explored space.
%
% A space is space(Number, Problem, Form), where Form is `terms` or rows(Shape, Values). The global
% variable '$puzzle_space' holds kept(Stamp, Rules, Space) for the one that the engine keeps, and
% '$puzzle_large' holds large(Stamp, Rules) for the last puzzle whose space was too large to hold.

%! puzzle_state(-State, -Cost)
%! puzzle_state(-State, -Cost, +Options)
%  Each state that can be reached from the start, nearest first, with the cost of reaching it.
puzzle_state(State, Qualified) :-
    strip_module(Qualified, Module, Cost),
    reachable(State, Cost, Module:[], puzzle_state/2).
puzzle_state(State, Cost, Options) :-
    reachable(State, Cost, Options, puzzle_state/3).

reachable(State, Cost, Qualified, Caller) :-
    posed(Qualified, state, Caller, Problem, Options),
    (   ground(State)
    ->  identity(Problem, State, Identity),
        once(( space(Problem, Options, Space), each_state(Space, _, Found, Reach), identity(Problem, Found, Identity) ))
    ;   space(Problem, Options, Space),
        each_state(Space, _, State, Reach)
    ),
    same_number(Reach, Cost).

each_state(Space, Rank, State, Cost) :-
    between(0, inf, Rank),
    Count is Rank + 1,
    explore(Space, Count, 1),
    ( state_at(Space, Rank, Found, Reach) -> true ; !, fail ),
    State = Found,
    Cost = Reach.

same_number(Number, Wanted) :- ( number(Wanted) -> Number =:= Wanted ; Wanted = Number ).

%! puzzle_distance(?State, ?Distance)
%! puzzle_distance(?State, ?Distance, +Options)
%  The cost of a cheapest solution from State; fails if there is none. With State unbound, each
%  reachable state that has a solution.
puzzle_distance(State, Qualified) :-
    strip_module(Qualified, Module, Distance),
    distance(State, Distance, Module:[], puzzle_distance/2).
puzzle_distance(State, Distance, Options) :-
    distance(State, Distance, Options, puzzle_distance/3).

distance(State, Distance, Qualified, Caller) :-
    (   ground(State)
    ->  posed_at(State, Qualified, Caller, Problem, Options),
        once(( oracle(Problem, Options, Oracle), distance_by(Oracle, State, any, Found) ))
    ;   measured_space(Qualified, Caller, Space),
        Space = space(Number, _, _),
        (   number(Distance)
        ->  '$space_ranks'(Number, Distance, Ranks), member(Rank, Ranks)
        ;   between(0, inf, Rank), ( '$space_distance'(Number, Rank, _) -> true ; !, fail )
        ),
        '$space_distance'(Number, Rank, Found),
        Found \== none,
        state_at(Space, Rank, State, _)
    ),
    same_number(Found, Distance).

%! puzzle_hardest(-State, -Distance)
%! puzzle_hardest(-State, -Distance, +Options)
%  Each reachable state at the greatest distance from the goal.
puzzle_hardest(State, Qualified) :-
    strip_module(Qualified, Module, Distance),
    hardest(State, Distance, Module:[], puzzle_hardest/2).
puzzle_hardest(State, Distance, Options) :-
    hardest(State, Distance, Options, puzzle_hardest/3).

hardest(State, Distance, Qualified, Caller) :-
    measured_space(Qualified, Caller, Space),
    Space = space(Number, _, _),
    '$space_ranks'(Number, greatest, Ranks),
    member(Rank, Ranks),
    '$space_distance'(Number, Rank, Greatest),
    same_number(Greatest, Distance),
    state_at(Space, Rank, State, _).

%! puzzle_generate(+Distance, -State)
%! puzzle_generate(+Distance, -State, +Options)
%  A random reachable state at exactly this distance from the goal. Fails if there is none.
puzzle_generate(Qualified, State) :-
    strip_module(Qualified, Module, Distance),
    generate(Distance, State, Module:[], puzzle_generate/2).
puzzle_generate(Distance, State, Options) :-
    generate(Distance, State, Options, puzzle_generate/3).

generate(Distance, State, Qualified, Caller) :-
    check(amount, Distance, Caller, "the distance"),
    measured_space(Qualified, Caller, Space),
    Space = space(Number, _, _),
    '$space_ranks'(Number, Distance, Ranks),
    random_member(Rank, Ranks),
    state_at(Space, Rank, Found, _),
    !,
    State = Found.

%! puzzle_hint(+State, -Move)
%! puzzle_hint(+State, -Move, +Options)
%  Each move that begins a cheapest solution from State, once.
puzzle_hint(State, Qualified) :-
    strip_module(Qualified, Module, Move),
    hint(State, Move, Module:[], puzzle_hint/2).
puzzle_hint(State, Move, Options) :-
    hint(State, Move, Options, puzzle_hint/3).

hint(State, Move, Qualified, Caller) :-
    posed_at(State, Qualified, Caller, Problem, Options),
    oracle(Problem, Options, Oracle),
    findall(Name, best_move(Oracle, Problem, State, _, Name), Names),
    restamp(Oracle),
    !,
    list_to_set(Names, Distinct),
    member(Move, Distinct).

best_move(Oracle, Problem, State, Distance, Name) :-
    \+ at_goal(Problem, State),
    distance_by(Oracle, State, any, Distance),
    identity(Problem, State, Identity),
    onward(Oracle, Problem, State, Distance, Name, Next, Cost),
    ( Cost > 0 -> true ; leads_on([Next], [Identity], Oracle, Problem, Distance) ).

at_goal(problem(_, _, Goal, _, _, _), State) :- \+ \+ is_goal(Goal, State).

% A move that loses nothing.
onward(Oracle, problem(_, Mover, _, _, _, Caller), State, Distance, Name, Next, Cost) :-
    checked_successor(Mover, State, Name, Next, Cost, Caller),
    Most is Distance - Cost,
    distance_by(Oracle, Next, Most, Left),
    ( integer(Most), integer(Left) -> Left =< Most ; Left + Cost =< Distance * (1 + 1.0e-12) ).

% After a move of no cost, the only way on might be back through a state already passed.
leads_on([State|States], Seen, Oracle, Problem, Distance) :-
    identity(Problem, State, Identity),
    (   memberchk(Identity, Seen)
    ->  leads_on(States, Seen, Oracle, Problem, Distance)
    ;   at_goal(Problem, State)
    ->  true
    ;   findall(Cost-Next, onward(Oracle, Problem, State, Distance, _, Next, Cost), Moves),
        (   member(Paid-_, Moves), Paid > 0
        ->  true
        ;   pairs_values(Moves, Nexts),
            append(Nexts, States, Waiting),
            leads_on(Waiting, [Identity|Seen], Oracle, Problem, Distance)
        )
    ).

%! puzzle_count(-Count)
%! puzzle_count(-Count, +Options)
%  How many cheapest solutions solutions(all) would give, without listing them.
puzzle_count(Qualified) :-
    strip_module(Qualified, Module, Count),
    count(Count, Module:[], puzzle_count/1).
puzzle_count(Count, Options) :-
    count(Count, Options, puzzle_count/2).

count(Count, Qualified, Caller) :-
    posed(Qualified, count, Caller, Problem, Options),
    Solutions = solution_steps(Problem, [solutions(all)|Options], _),
    (   memberchk(max_length(_), Options)
    ->  aggregate_all(count, Solutions, Found)
    ;   % A native search lists a few solutions long before the space up to them is explored.
        back_end(Problem, auto, Options, 0, native(_, _, _)),
        aggregate_all(count, limit(1000, Solutions), Found),
        Found < 1000
    ->  true
    ;   % Asking about other starts leaves the kept space as it is.
        ( memberchk(from(_), Options) -> Getting = new_space(Problem, Options, Space) ; Getting = space(Problem, Options, Space) ),
        call(Getting),
        explore(Space, goal, 1),
        Space = space(Number, _, _),
        '$space_waypoints'(Number, Waypoints)
    ->  count_paths(Waypoints, Found)
    ;   Found = 0
    ),
    Count = Found.

% Works back from the goals. Only moves of no cost can lead in a circle, so only those are followed.
count_paths([], 0).
count_paths([First|Others], Count) :-
    Waypoints =.. [waypoints, First|Others],
    functor(Waypoints, _, Size),
    functor(Counts, counts, Size),
    count_from(Size, Waypoints, Counts),
    arg(1, Counts, Count).

count_from(Place, Waypoints, Counts) :-
    (   Place =:= 0
    ->  true
    ;   arg(Place, Counts, Count),
        paths(Waypoints, Counts, [], Place, 0, Count),
        Previous is Place - 1,
        count_from(Previous, Waypoints, Counts)
    ).

paths(Waypoints, Counts, Passed, Place, Sum0, Sum) :-
    (   memberchk(Place, Passed)
    ->  Sum = Sum0
    ;   arg(Place, Waypoints, moves(Paid, Free))
    ->  foldl(add_count(Counts), Paid, Sum0, Sum1),
        foldl(paths(Waypoints, Counts, [Place|Passed]), Free, Sum1, Sum)
    ;   Sum is Sum0 + 1
    ).

add_count(Counts, Place, Sum0, Sum) :- arg(Place, Counts, Count), Sum is Sum0 + Count.

% Spaces

% What a space depends on, beside its start and the clauses.
rules(problem(_, Mover, Goal, _, Canonical, _), Options, rules(Mover, Goal, Canonical, Native)) :-
    setting(native(Native), Options, true).

% The kept space if it fits, or else a new one, which is then kept. A choice point holds it.
space(Problem, Options, Space) :-
    Problem = problem(Start, Mover, _, _, _, _),
    (   kept_space(Problem, Options, Kept, Space), Kept == Start
    *-> report_space(Space, Options)
    ;   '$space_keep'(none),
        new_space(Problem, Options, Space),
        Space = space(Number, _, _),
        (   Mover = spied(_)
        ->  true
        ;   '$space_keep'(Number),
            rules(Problem, Options, Rules),
            stamp([move, Start, Rules], Stamp),
            nb_setval('$puzzle_space', kept(Stamp, Rules, Space))
        )
    ).

kept_space(Problem, Options, Start, space(Number, Problem, Form)) :-
    nb_current('$puzzle_space', kept(Stamp, Old, space(Number, problem(Start, _, _, _, _, _), Form))),
    rules(Problem, Options, Rules),
    Old =@= Rules,
    is_current(Stamp),
    '$space_hold'(Number).

new_space(Problem, Options, Space) :-
    Problem = problem(Start, Mover, Goal, _, Canonical, Caller),
    \+ is_dead(Mover, Start),
    % A whole space is worth as much unfolding as a search of this many inferences.
    back_end(problem(Start, Mover, Goal, none, Canonical, Caller), auto, Options, 24000000, BackEnd),
    announce(BackEnd, Options),
    (   BackEnd = native(Shape, Rows, _)
    ->  Rows = rows(Values, _, Facts, _),
        ( forall(member(fact(_, _, _, Cost), Facts), integer(Cost)) -> Source = native(Rows, true) ; Source = native(Rows, false) ),
        Form = rows(Shape, Values)
    ;   keyed(Canonical, Start, Caller, Source),
        Form = terms
    ),
    '$space_begin'(Source, Number),
    Space = space(Number, Problem, Form),
    report_space(Space, Options).

report_space(space(_, _, Form), Options) :-
    ( Form == terms -> report(backend(clauses), Options) ; report(backend(native), Options) ).

measured_space(Qualified, Caller, Space) :-
    posed(Qualified, question, Caller, Problem, Options),
    space(Problem, Options, Space),
    explore(Space, distances, 1),
    restamp(Space).

% What the moves have just changed themselves, such as a count of their calls, is no change to the puzzle.
restamp(Used) :-
    (   nb_current('$puzzle_space', kept(Old, Rules, Space)),
        Used = space(Number, _, _), Space = space(Number, _, _),
        \+ is_current(Old)
    ->  Old = stamp(Roots, _, _, _),
        stamp(Roots, Stamp),
        nb_setval('$puzzle_space', kept(Stamp, Rules, Space))
    ;   true
    ).

explore(space(Number, problem(_, Mover, Goal, _, Canonical, Caller), _), Extent, Share) :-
    repeat,
    (   '$space_explore'(Number, Extent, Share, Event)
    ->  true
    ;   complain(existence_error(state_space, Number), Caller, "it was lost when its exploration was stopped", [])
    ),
    (   Event = visit(State)
    ->  (   checked_successor(Mover, State, _, Next, Cost, Caller),
            keyed(Canonical, Next, Caller, Keyed),
            '$space_offer'(Number, Keyed, Cost),
            fail
        ;   ( is_goal(Goal, State) -> IsGoal = true ; IsGoal = false ),
            '$space_finish'(Number, IsGoal),
            fail
        )
    ;   !
    ).

state_at(space(Number, _, Form), Rank, State, Cost) :-
    '$space_state'(Number, Rank, Found, Cost),
    ( Form = rows(Shape, Values) -> numbered_state(Found, Shape, Values, Own) ; Own = Found ),
    State = Own.

rank(space(Number, problem(_, _, _, _, Canonical, Caller), Form), State, Rank) :-
    ( Form = rows(Shape, _) -> row(Shape, State, Encoded) ; keyed(Canonical, State, Caller, Encoded) ),
    '$space_rank'(Number, Encoded, Rank).

identity(problem(_, _, _, _, Canonical, Caller), State, Identity) :-
    identity(Canonical, State, Caller, Found),
    Identity = Found.

% The distances of given states

% The puzzle with State for its start, which therefore need not be defined.
posed_at(State, Qualified, Caller, Problem, Options) :-
    options(Qualified, question, Caller, Module, Options),
    check_state(State, Caller, "the state", []),
    defined_moves(Module, Caller, Mover),
    defined_goal(question, Module, Options, Caller, Goal),
    problem(State, Mover, Goal, Module, Options, Caller, Problem).

% What knows the distances of the problem's start and of the states after it: a measured space, or
% search(Problem, Options). The puzzle's own start is tried first, as its space serves all questions.
oracle(Problem, Options, Oracle) :-
    Problem = problem(State, Mover, _, _, _, _),
    \+ is_dead(Mover, State),
    rules(Problem, Options, Rules),
    (   kept_space(Problem, Options, _, Space), knows(Space, State)
    *-> report_space(Space, Options), Oracle = Space
    ;   nb_current('$puzzle_large', large(Stamp, Old)), Old =@= Rules, is_current(Stamp)
    ->  Oracle = search(Problem, Options)
    ;   catch(space_around(Problem, Options, Space), too_large, Space = none)
    *-> (   Space == none
        ->  stamp([move, Rules], Stamp),
            nb_setval('$puzzle_large', large(Stamp, Rules)),
            Oracle = search(Problem, Options)
        ;   Oracle = Space
        )
    ).

knows(Space, State) :-
    rank(Space, State, Rank),
    Space = space(Number, _, _),
    '$space_distance'(Number, Rank, _).

space_around(Problem, Options, Space) :-
    Problem = problem(State, Mover, Goal, Guide, Canonical, Caller),
    (   \+ ( kept_space(Problem, Options, _, space(Number, _, _)), '$space_distance'(Number, 0, _) ),
        once(layer(Mover, defined(Module, _))),
        catch(start(Module, Options, Caller, Start), error(_, _), fail),
        small_space(problem(Start, Mover, Goal, Guide, Canonical, Caller), Options, Space),
        knows(Space, State)
    *-> true
    ;   small_space(Problem, Options, Space)
    ).

% A measured space, unless it takes more than an eighth of the memory, or several seconds in Prolog.
small_space(Problem, Options, Space) :-
    space(Problem, Options, Space),
    catch(call_with_inference_limit(explore(Space, distances, 8), 200000000, Outcome),
          error(resource_error(_), _),
          Outcome = inference_limit_exceeded),
    ( Outcome == inference_limit_exceeded -> '$space_keep'(none), throw(too_large) ; restamp(Space) ).

% Fails if State has no solution, and may fail if its distance is more than Most.
distance_by(space(Number, Problem, Form), State, _, Distance) :-
    rank(space(Number, Problem, Form), State, Rank),
    '$space_distance'(Number, Rank, Distance),
    Distance \== none.
distance_by(search(problem(_, Mover, Goal, Guide, Canonical, Caller), Options), State, Most, Distance) :-
    (   integer(Most), \+ has_costs(Mover), \+ setting(reversible(true), Options, false)
    ->  Limited = [max_length(Most)|Options]
    ;   Limited = Options
    ),
    once(solution_steps(problem(State, Mover, Goal, Guide, Canonical, Caller), Limited, Steps)),
    steps(Steps, _, _, 0, Distance).
