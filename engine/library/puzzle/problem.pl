% A puzzle as the rest of the library sees it: problem(Start, Mover, Goal, Guide, Canonical, Caller).
%
% Mover is defined(Module, Arities) or closure(Move), perhaps within priced(Mover, Price),
% pruned(Mover, Dead) or spied(Mover). Goal is solution(Module), state(Pattern), closure(IsGoal) or
% none. Guide and Canonical are closures, or none. Caller is the predicate to name in errors.

posed(Qualified, Task, Caller, Problem, Options) :-
    options(Qualified, Task, Caller, Module, Options),
    start(Module, Options, Caller, Start),
    defined_moves(Module, Caller, Mover),
    defined_goal(Task, Module, Options, Caller, Goal),
    problem(Start, Mover, Goal, Module, Options, Caller, Problem).

problem(Start, Mover0, Goal0, Module, Options, Caller, problem(Start, Mover, Goal, Guide, Canonical, Caller)) :-
    ( memberchk(step_cost(Price), Options) -> Mover1 = priced(Mover0, Module:Price) ; Mover1 = Mover0 ),
    guide(Mover1, Goal0, Module, Options, Guide0),
    ( memberchk(dead(Dead), Options) -> Mover2 = pruned(Mover1, Module:Dead) ; Mover2 = Mover1 ),
    ( memberchk(canonical(Keyer), Options) -> Canonical = Module:Keyer ; Canonical = none ),
    (   nb_current('$debugger', debugger(_, [_|_]))
    ->  Mover = spied(Mover2),
        ( Goal0 = solution(_) -> Goal = closure(observed(Module:solution)) ; Goal = Goal0 ),
        ( Guide0 == none -> Guide = none ; Guide = observed(Guide0) )
    ;   Mover = Mover2, Goal = Goal0, Guide = Guide0
    ).

% heuristic/2 bounds the puzzle's own costs to its own goals, so it is unsafe for any others.
guide(Mover, Goal, Module, Options, Guide) :-
    (   ( Goal == none ; setting(method(Method), Options, auto), memberchk(Method, [bfs, dfs, iddfs]) )
    ->  Guide = none
    ;   memberchk(heuristic(Heuristic), Options)
    ->  Guide = Module:Heuristic
    ;   Mover = defined(_, _), Goal = solution(_), defines(Module, heuristic/2)
    ->  Guide = Module:heuristic
    ;   Guide = none
    ).

% Mover itself, and each within it.
layer(Mover, Mover).
layer(Mover, Layer) :-
    ( Mover = priced(Inner, _) ; Mover = pruned(Inner, _) ; Mover = spied(Inner) ),
    layer(Inner, Layer).

has_costs(Mover) :-
    ( layer(Mover, priced(_, _)) ; layer(Mover, defined(_, Arities)), memberchk(4, Arities) ),
    !.

is_dead(Mover, State) :-
    layer(Mover, pruned(_, Dead)),
    call(Dead, State),
    !.

% Calling the puzzle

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
successor(pruned(Mover, Dead), State, Name, Next, Cost) :-
    successor(Mover, State, Name, Next, Cost),
    \+ ( ground(Next), call(Dead, Next) ).
successor(spied(Mover), State, Name, Next, Cost) :-
    move_goal(Mover, State, Name, Next, Cost, Goal),
    '$interpret'(user:Goal, system:'$trace_call').

defined_move(2, Module, State, Name, Next, 1) :- call(Module:move, Name, (State --> Next)).
defined_move(3, Module, State, Name, Next, 1) :- call(Module:move, Name, State, Next).
defined_move(4, Module, State, Name, Next, Cost) :- call(Module:move, Name, State, Next, Cost).

% What successor/5 runs, as goals for an interpreter.
move_goal(defined(Module, Arities), State, Name, Next, Cost, Module:Head) :-
    member(Arity, Arities),
    move_head(Arity, Name, State, Next, Cost, Head).
move_goal(closure(Move), State, Name, Next, 1, call(Move, Name, State, Next)).
move_goal(priced(Mover, Price), State, Name, Next, Cost, (Goal, ( call(Price, Name, State, Next, Cost) -> true ; true ))) :-
    move_goal(Mover, State, Name, Next, _, Goal).
move_goal(pruned(Mover, Dead), State, Name, Next, Cost, (Goal, \+ call(Dead, Next))) :-
    move_goal(Mover, State, Name, Next, Cost, Goal).

move_head(2, Name, State, Next, 1, move(Name, (State --> Next))).
move_head(3, Name, State, Next, 1, move(Name, State, Next)).
move_head(4, Name, State, Next, Cost, move(Name, State, Next, Cost)).

% Calls a closure where spy points can see it.
observed(Closure, A) :- '$interpret'(user:call(Closure, A), system:'$trace_call').
observed(Closure, A, B) :- '$interpret'(user:call(Closure, A, B), system:'$trace_call').

checked_successor(Mover, State, Name, Next, Cost, Caller) :-
    catch(successor(Mover, State, Found, Next, Cost), error(Formal, Context), raised(Formal, Context, Mover, State, Caller)),
    Found = Name,
    check_move(Name, Next, Caller),
    ( number(Cost), Cost >= 0, Cost < inf -> true ; bad_cost(Name, Cost, Caller) ).

estimate(Guide, State, Caller, Estimate) :-
    (   call(Guide, State, Found)
    ->  ( Found == inf -> Estimate is inf ; number(Found) -> Estimate = Found ; bad_estimate(State, Found, Caller) )
    ;   complain(existence_error(estimate, State), Caller, "the heuristic must succeed for every state", [])
    ).

% Gives Key-State. Key stays a variable if each state is its own.
keyed(Canonical, State, Caller, Key-State) :-
    (   Canonical == none
    ->  true
    ;   call(Canonical, State, Key)
    ->  check_state(Key, Caller, "the canonical form of ~q", [State])
    ;   complain(existence_error(canonical_form, State), Caller, "canonical/1 must succeed for every state", [])
    ).

identity(Canonical, State, Caller, Identity) :-
    ( Canonical == none -> Identity = State ; keyed(Canonical, State, Caller, Identity-_) ).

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

defined_goal(Task, Module, Options, Caller, Goal) :-
    (   memberchk(goal(State), Options)
    ->  Goal = state(State)
    ;   \+ memberchk(Task, [census, scramble]), defines(Module, solution/1)
    ->  Goal = solution(Module)
    ;   memberchk(Task, [solve, count, question, check])
    ->  complain(existence_error(procedure, solution/1), Caller,
                 "define solution(State), or give the option goal(State)", [])
    ;   Goal = none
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

% The clauses of Head's predicate that match it, each with its place.
clause_at(Module:Head, Body, Place) :-
    functor(Head, Name, Arity),
    functor(Any, Name, Arity),
    findall(Any-Own, '$rule'(Module:Any, Own), Clauses),
    '$clause_sources'(Module:Any, Places),
    pairs_keys_values(Pairs, Clauses, Places),
    member((Head-Body)-Place, Pairs).

% What is kept between calls

% A stamp of all that Roots may call or read: clauses, and global variables.
stamp(Roots, stamp(Roots, Generation, Clauses, Globals)) :-
    '$puzzle_generation'(Generation),
    findall(Key, nb_current(Key, _), Keys),
    '$puzzle_dependencies'(Roots, [nb_getval, b_getval, nb_current|Keys], Clauses, Mentioned),
    partition(reads_globals, Mentioned, Readers, Read),
    findall(Key-Value, ( Readers = [_|_], member(Key, Read), nb_current(Key, Value) ), Globals).

reads_globals(Name) :- memberchk(Name, [nb_getval, b_getval, nb_current]).

is_current(stamp(Roots, Generation, Clauses, Globals)) :-
    ( '$puzzle_generation'(Generation) -> true ; '$puzzle_dependencies'(Roots, [], Clauses, _) ),
    forall(member(Key-Value, Globals), ( nb_current(Key, Now), Now =@= Value )).
