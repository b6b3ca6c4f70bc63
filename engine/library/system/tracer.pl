% The four-port tracer. While it is on or a spy point is set, the global variable '$debugger'
% holds debugger(Mode, Spied), and queries run in the interpreter. Mode is creep, leap, or
% skip(Depth), which hides the calls deeper than Depth.
:- module(system,
          [trace/0, notrace/0, spy/1, nospy/1, nospyall/0, nodebug/0, get_single_char/1,
           '$debug'/1, '$trace_rest'/3]).

%! trace
%  Shows each step of the rest of this clause or query, and of later queries. At each port, Enter
%  or `c` creeps to the next, `s` skips over the call, `l` leaps to a spy point, `f` fails the call,
%  `n` turns the tracer off and `a` aborts the query.
trace :- '$debugger'(_, Spied), '$set_debugger'(creep, Spied).

%! notrace
%  Stops showing steps, until a spy point is reached.
notrace :- '$debugger'(_, Spied), '$set_debugger'(leap, Spied).

%! nodebug
%  Turns the tracer off and removes all spy points, so that queries run at full speed again.
nodebug :- nb_delete('$debugger').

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
    (   Mode == leap, Spied == [] -> nodebug ; nb_setval('$debugger', debugger(Mode, Spied)) ).

'$set_mode'(Mode) :- '$debugger'(_, Spied), '$set_debugger'(Mode, Spied).

% Leaping and skipping last for one query, and so does the creeping that a spy point starts.
'$debug'(Goal) :-
    '$debugger'(Mode, _),
    (   '$sets_debugger'(Goal)
    ->  call(user:Goal)
    ;   call_cleanup('$interpret'(user:Goal, system:'$trace_call'), '$end_debug'(Mode))
    ).

'$end_debug'(Mode) :-
    (   nb_current('$debugger_off', _) -> nb_delete('$debugger_off'), nodebug ; '$set_mode'(Mode) ).

'$sets_debugger'(Goal) :-
    callable(Goal),
    (   Goal = (First, _)
    ->  '$sets_debugger'(First)
    ;   functor(Goal, Name, _),
        memberchk(Name, [trace, tracing, notrace, nodebug, spy, nospy, nospyall, halt])
    ).

'$trace_rest'(Body, Module, Level) :-
    (   '$defines'(user, trace)
    ->  user:trace,
        '$control'(Body, Module, Level)
    ;   call(trace),
        '$interpret_body'(Body, Module, Level, system:'$trace_call')
    ).

'$trace_call'(Goal, Depth, Proof) :-
    (   Goal = _:Plain, '$sets_debugger'(Plain)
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
'$obey'(nodebug, _) :- nb_setval('$debugger_off', true), nodebug.
'$obey'(abort, _) :- abort.

%! get_single_char(-Code)
%  Reads a key, which at the REPL needs no Enter. Code is -1 at the end of the input.
get_single_char(Code) :- get_code(user_input, Code).
