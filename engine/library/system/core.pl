% The part of the system that is written in Prolog and that every program needs.
:- module(system,
          [ (\+)/1, not/1, once/1, ignore/1, forall/2, (\=)/2, catch/3, findall/3, findall/4,
            setup_call_cleanup/3, call_cleanup/2, retractall/1, between/3, tracing/0, term_expansion/2,
            term_expansion/4, goal_expansion/2, goal_expansion/4, file_search_path/2,
            library_directory/1, portray/1, message_hook/3
          ]).

:- meta_predicate
    \+(0), not(0), once(0), ignore(0), forall(0, 0), catch(0, ?, 0), findall(?, 0, -),
    findall(?, 0, -, ?), setup_call_cleanup(0, 0, 0), call_cleanup(0, 0), retractall(:).

% The compiler expands the bodies of the next few in place, so they do not call themselves.

%! \+(:Goal)
%  Goal has no solution. Binds nothing.
\+ Goal :- \+ Goal.

%! not(:Goal)
%  As \+/1.
not(Goal) :- \+ Goal.

%! once(:Goal)
%  Calls Goal for its first solution only.
once(Goal) :- once(Goal).

%! ignore(:Goal)
%  Calls Goal for its first solution, and succeeds even if it has none.
ignore(Goal) :- ignore(Goal).

%! forall(:Generator, :Test)
%  Test succeeds for every solution of Generator. Binds nothing.
forall(Generator, Test) :- forall(Generator, Test).

%! \=(?Left, ?Right)
%  The terms do not unify.
Left \= Right :- \+ '$unify'(Left, Right).

%! findall(?Template, :Goal, -List)
%  List has a copy of Template for each solution of Goal.
findall(Template, Goal, List) :- findall(Template, Goal, List).

%! findall(?Template, :Goal, -List, ?Tail)
%  As findall/3, as a difference list.
findall(Template, Goal, List, Tail) :-
    findall(Template, Goal, Found),
    '$append'(Found, Tail, List).

'$append'([], Tail, Tail).
'$append'([Item|Items], Tail, [Item|List]) :- '$append'(Items, Tail, List).

% length/2 for an open list, which grows by one element for each solution.
'$lengths'([], Length, Length).
'$lengths'([_|Rest], Before, Length) :- Next is Before + 1, '$lengths'(Rest, Next, Length).

%! catch(:Goal, ?Catcher, :Recovery)
%  Calls Goal. If it throws a ball that unifies with Catcher, calls Recovery instead.
catch(Goal, Catcher, Recovery) :-
    '$catch'(Catcher, Recovery),
    call(Goal),
    '$exit_catch'.

%! setup_call_cleanup(:Setup, :Goal, :Cleanup)
%  Calls Setup once, then Goal, and Cleanup as soon as Goal can have no more solutions: when it
%  fails, throws, gives its last solution or is cut.
setup_call_cleanup(Setup, Goal, Cleanup) :-
    once(Setup),
    strip_module(Cleanup, _, Plain),
    (   callable(Plain) -> true
    ;   var(Plain) -> throw(error(instantiation_error, context(setup_call_cleanup/3, _)))
    ;   throw(error(type_error(callable, Plain), context(setup_call_cleanup/3, _)))
    ),
    '$mark_cleanup'(Cleanup),
    call(Goal),
    '$exit_cleanup'(Finished),
    (   Finished == true -> '$cleanup'(Cleanup) ; true ).

%! call_cleanup(:Goal, :Cleanup)
%  As setup_call_cleanup/3, with nothing to set up.
call_cleanup(Goal, Cleanup) :- setup_call_cleanup(true, Goal, Cleanup).

'$cleanup'(Cleanup) :- ignore(Cleanup).
'$cleanup_and_fail'(Cleanup) :- '$cleanup'(Cleanup), fail.
'$cleanup_and_cut'(Cleanup, Level) :- '$cleanup'(Cleanup), '$cut'(Level).
% The first exception stands, unless the cleanup goal meets a limit, which would not ring again.
'$cleanup_and_throw'(Cleanup, Ball) :-
    catch('$cleanup'(Cleanup), Later, true),
    (   nonvar(Later), '$is_limit'(Later), \+ '$is_limit'(Ball) -> throw(Later) ; '$rethrow'(Ball) ).
'$cleanup_and_abort'(Cleanup) :- catch('$cleanup'(Cleanup), _, true), '$continue_abort'.

'$is_limit'(time_limit_exceeded).
'$is_limit'('$inference_limit'(_)).

%! retractall(:Head)
%  Removes every clause whose head unifies. An unknown predicate becomes dynamic.
retractall(Head) :-
    '$make_dynamic'(Head),
    \+ ( retract((Head :- _)), fail ).

%! between(+Low, +High, ?Value)
%  Value is each integer from Low to High, which may be `inf`.
between(Low, High, Value) :-
    (   integer(Low), integer(High), var(Value) -> Low =< High, '$count_up'(Low, High, Value)
    ;   integer(Low), integer(High), integer(Value) -> Low =< Value, Value =< High
    ;   '$between'(Low, High, Value)
    ).

'$count_up'(Low, High, Value) :-
    (   Low < High
    ->  ( Value = Low ; Next is Low + 1, '$count_up'(Next, High, Value) )
    ;   Value = Low
    ).

% '$control'(+Body, +Module, +Level) runs a body that was built at run time. A cut in it goes
% back to Level choice points.
'$control'((trace, Rest), Module, Level) :- !,
    '$trace_rest'(Rest, Module, Level).
'$control'((First, Second), Module, Level) :- !,
    '$control'(First, Module, Level),
    '$control'(Second, Module, Level).
'$control'((Either ; Or), Module, Level) :- !,
    '$alternatives'(Either, Or, Module, Level).
'$control'('|'(Either, Or), Module, Level) :- !,
    '$alternatives'(Either, Or, Module, Level).
'$control'((If -> Then), Module, Level) :- !,
    '$alternatives'((If -> Then), fail, Module, Level).
'$control'((If *-> Then), Module, Level) :- !,
    '$alternatives'((If *-> Then), fail, Module, Level).
'$control'(!, _, Level) :- !,
    '$cut'(Level).
'$control'(Module:Goal, _, Level) :- atom(Module), nonvar(Goal), !,
    '$control'(Goal, Module, Level).
'$control'(Goal, Module, _) :-
    call(Module:Goal).

'$alternatives'((If -> Then), Else, Module, Level) :- !,
    (   '$level'(Local), '$control'(If, Module, Local)
    ->  '$control'(Then, Module, Level)
    ;   '$control'(Else, Module, Level)
    ).
'$alternatives'((If *-> Then), Else, Module, Level) :- !,
    (   '$level'(Local), '$control'(If, Module, Local)
    *-> '$control'(Then, Module, Level)
    ;   '$control'(Else, Module, Level)
    ).
'$alternatives'(Either, _, Module, Level) :- '$control'(Either, Module, Level).
'$alternatives'(_, Or, Module, Level) :- '$control'(Or, Module, Level).

% '$wake'(+Woken) runs the hooks of attributed variables that were bound. Woken holds the
% attributes and the new value of each, by turns.
'$wake'([]).
'$wake'([Attributes, Value|Woken]) :- '$call_hooks'(Attributes, Value), '$wake'(Woken).

'$wake'(Woken, Module, Goal) :- '$wake'(Woken), call(Module:Goal).

'$call_hooks'([], _).
'$call_hooks'(att(Module, Attribute, Attributes), Value) :-
    call(Module:attr_unify_hook, Attribute, Value),
    '$call_hooks'(Attributes, Value).

% What a unification wakes when the flag `occurs_check` is `error`.
'$check_cycles':attr_unify_hook(Left, Right) :- throw(error(occurs_check(Left, Right), _)).

% The test lets goals that the last unification woke run before the query stops.
'$query'(Goal) :- call(user:Goal), nonvar(done).

% '$answer'(+Goal, +Variables, -Values, -Pending) is a host's query. Values are the variables
% without their constraints, which Pending lists as goals, after `undefined` if the answer is that.
'$answer'(Goal, Variables, Values, Pending) :-
    (   '$notes_residue' -> b_setval('$residue', '$residue'(256, 4, [])) ; true ),
    (   nb_current('$debugger', _), Goal \= '$call_functions'(_) -> '$debug'(Goal) ; call(user:Goal) ),
    term_attvars(Variables, Constrained),
    (   '$notes_residue', nb_current('$residue', '$residue'(_, _, Made))
    ->  b_setval('$residue', []),
        (   Made == [] -> true ; '$note_hidden'(Made, Constrained) )
    ;   true
    ),
    (   '$is_delayed' -> Pending = [undefined|Goals] ; Pending = Goals ),
    (   Constrained == []
    ->  Values = Variables, Goals = []
    ;   copy_term(Variables, Values, Goals)
    ).

% '$load_step'(+Depth) takes a load one step on, and fails at its end.
'$load_step'(Depth) :-
    '$load_next'(Depth, step(Action, Module, Term, Names)),
    (   Action == initialize -> Sentence = []-[] ; Sentence = Term-Names ),
    \+ \+ catch(( b_setval('$sentence', Sentence), '$take_step'(Action, Module, Term) ),
                Ball, '$report_error'(Ball)).

'$take_step'(run, Module, Goal) :-
    (   nonvar(Goal), Goal = module(Name, Exports) -> '$begin_module'(Name, Exports)
    ;   call(Module:Goal) -> true
    ;   '$report'(warning, "this directive failed")
    ).
'$take_step'(initialize, Module, Goal) :- '$take_step'(run, Module, Goal).
'$take_step'(test, Module, Goal) :- ( call(Module:Goal) -> '$load_branch' ; true ).
'$take_step'(expand_test, Module, Goal) :- expand_goal(Goal, Test), '$take_step'(test, Module, Test).
'$take_step'(expand, Module, Term) :- '$load_expanded'(Module, Term).

'$begin_module'(Name, Exports) :-
    (   var(Name), prolog_load_context(file, Path)
    ->  file_base_name(Path, File), file_name_extension(Name, _, File)
    ;   true
    ),
    '$load_module'(Name, Exports).

%! term_expansion(+Term, -Expanded)
%! term_expansion(+Term, ?Layout, -Expanded, ?NewLayout)
%  A hook: each term that is loaded becomes a clause, a directive or a list of them. Layout is unbound.
:- dynamic term_expansion/2, term_expansion/4.
:- multifile term_expansion/2, term_expansion/4.

%! goal_expansion(+Goal, -Expanded)
%! goal_expansion(+Goal, ?Layout, -Expanded, ?NewLayout)
%  A hook: each goal that is loaded becomes another. Layout is unbound.
:- dynamic goal_expansion/2, goal_expansion/4.
:- multifile goal_expansion/2, goal_expansion/4.

%! file_search_path(?Alias, ?Folder)
%! library_directory(?Folder)
%  Hooks in `user`: the folders in which to look for the file `Alias(Name)`, or `library(Name)`.
:- dynamic file_search_path/2, library_directory/1.
:- multifile file_search_path/2, library_directory/1.

%! portray(+Term)
%! message_hook(+Message, +Kind, +Lines)
%  Hooks in `user`, which succeed to write a term for print/1, or a message for print_message/2.
:- dynamic portray/1, message_hook/3.
:- multifile portray/1, message_hook/3.

%! tracing
%  The tracer is on.
tracing :- nb_current('$debugger', debugger(creep, _)).
