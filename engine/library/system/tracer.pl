% The four-port tracer. While it is on or a spy point is set, the global variable '$debugger'
% holds debugger(Mode, Spied), and queries run in the interpreter. Mode is creep, leap, or
% skip(Depth), which hides the calls deeper than Depth. A mode lasts for one query: the next starts
% by creeping if the global variable '$trace_queries' is set, and otherwise by leaping.
:- module(system,
          [trace/0, notrace/0, spy/1, nospy/1, nospyall/0, nodebug/0, get_single_char/1,
           '$debug'/1, '$trace_rest'/3]).

%! trace
%  Shows each step of the goals after it in a clause or query, or if there are none, of later
%  queries. At each port, Enter or `c` creeps to the next, `s` skips over the call, `l` leaps to a
%  spy point, `f` fails the call, `n` turns the tracer off and `a` aborts the query.
trace :- nb_setval('$trace_queries', true), '$set_mode'(creep).

%! notrace
%  Stops showing steps, until a spy point is reached.
notrace :- nb_delete('$trace_queries'), '$set_mode'(leap).

%! nodebug
%  Turns the tracer off and removes all spy points, so that queries run at full speed again.
nodebug :- nb_delete('$trace_queries'), nb_delete('$debugger').

%! spy(+Predicates)
%  Starts tracing at each call of `Name` or `Name/Arity`, from the next query on.
spy(Predicates) :-
    '$spy_points'(Predicates, New),
    '$debugger'(Mode, Spied),
    append(New, Spied, All),
    '$set_debugger'(Mode, All).

%! nospy(+Predicates)
%  Removes spy points.
nospy(Predicates) :-
    '$spy_points'(Predicates, Unwanted),
    '$debugger'(Mode, Spied),
    findall(Point, ( member(Point, Spied), \+ memberchk(Point, Unwanted) ), Kept),
    '$set_debugger'(Mode, Kept).

%! nospyall
%  Removes all spy points.
nospyall :- '$debugger'(Mode, _), '$set_debugger'(Mode, []).

'$spy_points'(Predicates, Points) :-
    (   is_list(Predicates) -> Listed = Predicates ; Listed = [Predicates] ),
    maplist('$spy_point', Listed, Points).

'$spy_point'(Qualified, Name/Arity) :-
    strip_module(Qualified, _, Predicate),
    must_be(nonvar, Predicate),
    (   Predicate = Name/Arity -> true
    ;   Predicate = Name//Visible -> Arity is Visible + 2
    ;   Name = Predicate
    ),
    must_be(atom, Name),
    (   \+ current_predicate(_:Name/Arity) -> existence_error(procedure, Predicate) ; true ).

'$debugger'(Mode, Spied) :-
    (   nb_current('$debugger', debugger(Mode0, Spied0)) -> true ; Mode0 = leap, Spied0 = [] ),
    Mode = Mode0,
    Spied = Spied0.

'$set_debugger'(Mode, Spied) :-
    (   Mode == leap, Spied == [], \+ nb_current('$trace_queries', _)
    ->  nb_delete('$debugger')
    ;   nb_setval('$debugger', debugger(Mode, Spied))
    ).

'$set_mode'(Mode) :- '$debugger'(_, Spied), '$set_debugger'(Mode, Spied).

'$debug'(Goal) :-
    (   nb_current('$trace_queries', _) -> '$set_mode'(creep) ; '$set_mode'(leap) ),
    (   (   \+ nb_current('$debugger', _)
        ;   '$sets_debugger'(Goal)
        ;   subsumes_term((nodebug, _), Goal)
        )
    ->  call(user:Goal)
    ;   '$interpret'(user:Goal, system:'$trace_call')
    ).

'$sets_debugger'(Goal) :-
    callable(Goal),
    (   Goal = (First, Rest)
    ->  '$sets_debugger'(First), '$sets_debugger'(Rest)
    ;   Goal = _:Plain
    ->  '$sets_debugger'(Plain)
    ;   functor(Goal, Name, _),
        memberchk(Name, [trace, tracing, notrace, nodebug, spy, nospy, nospyall, halt])
    ).

'$trace_rest'(Body, Module, Level) :-
    (   '$defines'(user, trace)
    ->  user:trace,
        '$control'(Body, Module, Level)
    ;   '$sets_debugger'(Body)
    ->  call(trace),
        '$control'(Body, Module, Level)
    ;   '$set_mode'(creep),
        '$interpret_body'(Body, Module, Level, system:'$trace_call')
    ).

'$trace_call'(Goal, Depth, Proof) :-
    (   Goal = _:trace, \+ '$defines'(user, trace)
    ->  '$set_mode'(creep)
    ;   '$sets_debugger'(Goal)
    ->  call(Proof)
    ;   '$level'(Outside),
        (   '$port'('Call', Goal, Depth),
            '$level'(Before),
            catch(Proof, Ball, ( '$port'('Exception', Goal, Depth), '$rethrow'(Ball) )),
            '$level'(After),
            (   After == Before
            ->  '$cut'(Outside)
            ;   ( true ; '$port'('Redo', Goal, Depth), fail )
            ),
            '$port'('Exit', Goal, Depth)
        ;   '$port'('Fail', Goal, Depth),
            fail
        )
    ).

'$port'(Port, _:Goal, Depth) :-
    '$debugger'(Mode, Spied),
    functor(Goal, Name, Arity),
    (   \+ \+ memberchk(Name/Arity, Spied) -> Mark = (*) ; Mark = ' ' ),
    (   (   Mode = skip(Level) -> Depth =< Level ; Mode == creep -> true ; Mark == (*) )
    ->  format(user_error, " ~w ~w: (~d) ~W",
               [Mark, Port, Depth, Goal, [quoted(true), max_depth(10), spacing(next_argument)]]),
        '$ask'(Action),
        '$obey'(Action, Depth)
    ;   true
    ).

% With nobody at a terminal, the tracer shows every step.
'$ask'(Action) :-
    (   current_prolog_flag(tty_control, true)
    ->  format(user_error, " ? ", []),
        user:get_single_char(Key),
        (   '$action'(Action, Keys), ( Key < 0 -> Action == abort ; memberchk(Key, Keys) )
        ->  format(user_error, "~w~n", [Action])
        ;   format(user_error, "~n   c: creep, s: skip, l: leap, f: fail, n: nodebug, a: abort", []),
            '$ask'(Action)
        )
    ;   nl(user_error),
        Action = creep
    ).

'$action'(creep, `c \n\r`).
'$action'(skip, `s`).
'$action'(leap, `l`).
'$action'(fail, `f`).
'$action'(nodebug, `n`).
'$action'(abort, `a`).

'$obey'(creep, _) :- '$set_mode'(creep).
'$obey'(skip, Depth) :- '$set_mode'(skip(Depth)).
'$obey'(leap, _) :- '$set_mode'(leap).
'$obey'(fail, _) :- '$set_mode'(creep), fail.
'$obey'(nodebug, _) :- nodebug.
'$obey'(abort, _) :- abort.

%! get_single_char(-Code)
%  Reads a key, which at the REPL needs no Enter. Code is -1 at the end of the input.
get_single_char(Code) :- get_code(user_input, Code).
