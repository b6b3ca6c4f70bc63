% Options, and the errors for bad input.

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

% The tasks are named after their predicates. A `question` is any other about distances.
known_option(from,       any,      [solve, census, state, count, question, check, scramble, play, try, draw, graph]).
known_option(goal,       any,      [solve, state, count, question, check, play, try, draw, graph]).
known_option(heuristic,  callable, [solve, count, question, check, try, graph]).
known_option(step_cost,  callable, [solve, state, count, question, check, try, graph]).
known_option(method,     one_of([auto, bfs, dfs, iddfs, astar, idastar, greedy]), [solve]).
known_option(solutions,  one_of([first, all]), [solve]).
known_option(max_length, natural,  [solve, census, count, graph]).
known_option(reversible, one_of([true, false]), [solve, census, state, count, question, check, scramble, try, graph]).
known_option(canonical,  callable, [solve, census, state, count, question, check, try, graph]).
known_option(dead,       callable, [solve, census, state, count, question, check, scramble, try, graph]).
known_option(tables,     one_of([true, false]), [solve, census, state, count, question, check, try, graph]).
known_option(threads,    positive, [solve, census, state, count, question, check, try, graph]).
known_option(states,     any,      [solve]).
known_option(cost,       any,      [solve]).
known_option(expanded,   any,      [solve, census]).
known_option(trace,      one_of([true, false]), [solve, census, state, count, question]).
known_option(native,     one_of([true, false]), [solve, census, state, count, question, check, try, graph]).
known_option(backend,    any,      [solve, census, state, count, question]).
known_option(delay,      amount,   [play]).

setting(Option, Options, Default) :-
    functor(Option, Name, 1),
    functor(Given, Name, 1),
    ( memberchk(Given, Options) -> Option = Given ; arg(1, Option, Default) ).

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
mistake(positive, Value, type_error(integer, Value)) :- \+ integer(Value).
mistake(positive, Value, domain_error(not_less_than_one, Value)) :- Value < 1.
mistake(amount, Value, type_error(number, Value)) :- \+ number(Value).
mistake(amount, Value, domain_error(not_less_than_zero, Value)) :- \+ Value >= 0.
mistake(one_of(Values), Value, domain_error(oneof(Values), Value)) :- \+ memberchk(Value, Values).

description(list, 'a list').
description(callable, 'a closure').
description(natural, 'an integer, 0 or more').
description(positive, 'an integer, 1 or more').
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

bad_cost(Name, Cost, Caller) :-
    format(string(What), "the cost of the move ~q", [Name]),
    check(amount, Cost, Caller, What),
    complain(domain_error(finite_number, Cost), Caller, "~w is out of range", [What]).

bad_estimate(State, Estimate, Caller) :-
    (   var(Estimate)
    ->  Formal = instantiation_error
    ;   number(Estimate)
    ->  Formal = domain_error(finite_number, Estimate)
    ;   Formal = type_error(number, Estimate)
    ),
    complain(Formal, Caller, "the heuristic must give a number for ~q", [State]).

complain(Formal, Caller, Format, Arguments) :-
    format(atom(Message), Format, Arguments),
    throw(error(Formal, context(Caller, Message))).
