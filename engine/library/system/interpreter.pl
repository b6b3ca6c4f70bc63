% An interpreter that shows each call to an observer. The tracer and the depth limit use it, so
% compiled code pays nothing for them.
:- module(system, ['$interpret'/2, '$interpret_body'/4, observed_call/1, observed_call/2, observed_call/3,
                   observed_call/4, observed_call/5]).

% '$interpret'(+Module:Goal, +Observer) runs Goal. In place of each call, it runs
% call(Observer, Module:Call, Depth, Proof), which must call Proof.
'$interpret'(Goal, Observer) :- '$interpret_opaque'(Goal, user, 1, Observer).

% As '$interpret'/2, for the rest of a body whose cuts go back to Level.
'$interpret_body'(Body, Module, Level, Observer) :- '$interpret'(Body, Module, Level, 1, Observer).

'$interpret_opaque'(Goal, Module, Depth, Observer) :-
    '$level'(Level),
    '$interpret'(Goal, Module, Level, Depth, Observer).

'$interpret'(Goal, Module, _, _, _) :- \+ callable(Goal), !,
    call(Module:Goal).
'$interpret'(true, _, _, _, _) :- !.
'$interpret'(!, _, Level, _, _) :- !,
    '$cut'(Level).
'$interpret'(Inner:Goal, _, Level, Depth, Observer) :- !,
    must_be(atom, Inner),
    '$interpret'(Goal, Inner, Level, Depth, Observer).
'$interpret'((First, Second), Module, Level, Depth, Observer) :- !,
    '$interpret'(First, Module, Level, Depth, Observer),
    '$interpret'(Second, Module, Level, Depth, Observer).
'$interpret'((Either ; Or), Module, Level, Depth, Observer) :- !,
    (   nonvar(Either), Either = (If -> Then)
    ->  (   '$interpret_opaque'(If, Module, Depth, Observer) -> Next = Then ; Next = Or )
    ;   nonvar(Either), Either = (If *-> Then)
    ->  (   '$interpret_opaque'(If, Module, Depth, Observer) *-> Next = Then ; Next = Or )
    ;   (   Next = Either ; Next = Or )
    ),
    '$interpret'(Next, Module, Level, Depth, Observer).
'$interpret'((If -> Then), Module, Level, Depth, Observer) :- !,
    '$interpret'((If -> Then ; false), Module, Level, Depth, Observer).
'$interpret'((If *-> Then), Module, Level, Depth, Observer) :- !,
    '$interpret'((If, Then), Module, Level, Depth, Observer).
'$interpret'('$skip_clashes'(_, List, Rest), _, _, _, _) :- !,
    Rest = List.
'$interpret'(false, _, _, _, _) :- !,
    fail.
'$interpret'(\+ Goal, Module, _, Depth, Observer) :- !,
    \+ '$interpret_opaque'(Goal, Module, Depth, Observer).
'$interpret'(Call, Module, _, Depth, Observer) :-
    compound(Call),
    Call =.. [call, Closure|Extra], !,
    '$interpret_closure'(Module:Closure, Depth, Observer, Extra).
'$interpret'(Goal, Module, _, Depth, Observer) :-
    call(Observer, Module:Goal, Depth, system:'$prove'(Goal, Module, Depth, Observer)).

'$interpret_closure'(Qualified, Depth, Observer, Extra) :-
    strip_module(Qualified, Module, Closure),
    must_be(callable, Closure),
    Closure =.. Parts0,
    '$append'(Parts0, Extra, Parts),
    Goal =.. Parts,
    '$interpret_opaque'(Goal, Module, Depth, Observer).

% The user's predicates are followed clause by clause. Any other runs at full speed, with the
% goals that it is given wrapped so that they come back here.
'$prove'(Goal, Module, Depth, Observer) :-
    Deeper is Depth + 1,
    (   '$properties'(Module:Goal, Properties) -> true ; Properties = [foreign] ),
    (   memberchk(meta_predicate(Declared), Properties) -> true ; Declared = none ),
    (   \+ ( member(Kind, [built_in, library, foreign]), memberchk(Kind, Properties) )
    ->  memberchk('$module'(Owner), Properties),
        '$wrap_arguments'(Declared, Goal, qualify(Module), Head),
        '$level'(Level),
        '$rule'(Owner:Head, Body),
        '$interpret'(Body, Owner, Level, Deeper, Observer)
    ;   '$wrap_arguments'(Declared, Goal, observe(Module, Deeper, Observer), Wrapped),
        call(Module:Wrapped)
    ).

'$wrap_arguments'(none, Goal, _, Goal) :- !.
'$wrap_arguments'(Declared, Goal, How, Wrapped) :-
    Declared =.. [_|Modes],
    Goal =.. [Name|Arguments],
    maplist(system:'$wrap_argument'(How), Modes, Arguments, Results),
    Wrapped =.. [Name|Results].

'$wrap_argument'(qualify(Module), Mode, Argument, Result) :-
    (   ( integer(Mode) ; memberchk(Mode, [:, ^, //]) ), Argument \= _:_
    ->  Result = Module:Argument
    ;   Result = Argument
    ).
'$wrap_argument'(observe(Module, Depth, Observer), Mode, Argument, Result) :-
    (   integer(Mode), Mode =< 4
    ->  '$observer'(Name, Observer), Result = system:observed_call(in(Module:Argument, Depth, Name))
    ;   Result = Argument
    ).

% A library may keep a wrapped goal, or show it in an error. So the wrapper has only public names, and trusts nothing.

%! observed_call(+Wrapped)
%! observed_call(+Wrapped, ?A)
%! observed_call(+Wrapped, ?A, ?B)
%! observed_call(+Wrapped, ?A, ?B, ?C)
%! observed_call(+Wrapped, ?A, ?B, ?C, ?D)
%  What the tracer and the depth limit put around a goal that a library is given. Programs need not call it.
observed_call(Wrapped) :- '$observed'(Wrapped, []).
observed_call(Wrapped, A) :- '$observed'(Wrapped, [A]).
observed_call(Wrapped, A, B) :- '$observed'(Wrapped, [A, B]).
observed_call(Wrapped, A, B, C) :- '$observed'(Wrapped, [A, B, C]).
observed_call(Wrapped, A, B, C, D) :- '$observed'(Wrapped, [A, B, C, D]).

'$observed'(Wrapped, Extra) :-
    (   Wrapped = in(Goal, Depth, Name), integer(Depth), nonvar(Name), '$observer'(Name, Observer)
    ->  '$interpret_closure'(Goal, Depth, Observer, Extra)
    ;   type_error(wrapped_goal, Wrapped)
    ).

'$observer'(trace, system:'$trace_call') :- !.
'$observer'(depth(State), system:'$within_depth'(State)).
