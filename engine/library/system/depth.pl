% call_with_depth_limit/3. Compiled code keeps no count of its depth, so each predicate that a limited goal
% reaches gets a twin that does, with two more arguments: its depth, and the state
% `depth(Limit, Deepest, IsExceeded)`. Goals that are built at run time go through the interpreter.

:- module('$depth', [call_with_depth_limit/3, '$within_depth'/4]).
:- meta_predicate call_with_depth_limit(0, +, -).

% plan(Head, Module, Depth, State, Proof, Definition) says how to prove each goal that has been met, and which
% definition that is true of. The plans were last checked at checked(Revision).
:- dynamic plan/6, checked/1.

%! call_with_depth_limit(:Goal, +Limit, -Result)
%  Calls Goal, failing every call nested deeper than Limit. Result is the deepest level reached,
%  or `depth_limit_exceeded` if Goal fails after meeting the limit.
call_with_depth_limit(Goal, Limit, Result) :-
    must_be(nonneg, Limit),
    State = depth(Limit, 0, false),
    '$level'(Before),
    (   '$interpret'(Goal, system:'$within_depth'(State)),
        '$level'(After),
        ( arg(3, State, true) -> Deepest is Limit + 1 ; arg(2, State, Deepest) ),
        nb_setarg(2, State, 0), nb_setarg(3, State, false),
        ( After =:= Before + 1 -> ! ; true ),
        Result is max(1, Deepest)
    ;   arg(3, State, true),
        Result = depth_limit_exceeded
    ).

'$within_depth'(State, Module:Goal, Depth, _) :-
    (   arg(1, State, Limit), Depth > Limit -> nb_setarg(3, State, true), fail
    ;   arg(2, State, Deepest), Depth > Deepest -> nb_setarg(2, State, Depth)
    ;   true
    ),
    (   '$revision'(Now), checked(Now), plan(Goal, Module, Depth, State, Proof, _) -> true
    ;   update(Goal, Module), plan(Goal, Module, Depth, State, Proof, _) -> true
    ),
    call(Proof).

% The same test, for the body of a twin.
entry(Depth, State,
      system:(   arg(2, State, Deepest), Depth =< Deepest -> true
             ;   arg(1, State, Limit), Depth =< Limit -> nb_linkarg(2, State, Depth)
             ;   nb_setarg(3, State, true), fail
             )).

% If this is cut short, no revision is noted, and the next update starts afresh.
update(Goal, Module) :-
    '$revision'(Before),
    (   retract(checked(Revision)) -> ( Revision == Before -> true ; replan )
    ;   retractall(plan(_, _, _, _, _, _))
    ),
    planned(Goal, Module, _, _, _),
    '$revision'(After), assertz(checked(After)).

% A twin calls a builtin directly, so all twins are made again if one of those is replaced.
replan :-
    findall(Head-Module-Old, ( plan(Head, Module, _, _, _, Old), \+ definition(Head, Module, Old) ), Changed),
    (   ( memberchk(_-_-direct, Changed) ; memberchk(_-_-observed, Changed) ) -> retractall(plan(_, _, _, _, _, _))
    ;   forall(member(Head-Module-_, Changed), ( retractall(plan(Head, Module, _, _, _, _)), planned(Head, Module, _, _, _) ))
    ).

definition(Head, Module, Definition) :-
    (   '$properties'(Module:Head, Properties)
    ->  memberchk('$module'(Owner), Properties),
        (   \+ is_followed(Head, Properties) -> ( memberchk(meta_predicate(_), Properties) -> Found = observed ; Found = direct )
        ;   memberchk(meta_predicate(_), Properties) -> Found = interpreted
        ;   memberchk(dynamic, Properties) -> Found = dynamic(Owner)
        ;   memberchk(last_modified_generation(Generation), Properties), Found = static(Owner, Generation)
        )
    ;   Found = interpreted
    ),
    Definition = Found.

is_followed(_, Properties) :- \+ ( member(Kind, [built_in, library, foreign]), memberchk(Kind, Properties) ).
% These can walk along an open list for ever, so each element must count.
is_followed(Head, Properties) :-
    memberchk(implementation_module(lists), Properties), functor(Head, Name, Arity),
    memberchk(Name/Arity, [member/2, member_from/3, append/3, select/3, select_from/4]).

planned(Goal, Module, Depth, State, Proof) :-
    (   plan(Goal, Module, Depth, State, Proof, _) -> true
    ;   functor(Goal, Name, Arity), functor(Head, Name, Arity), definition(Head, Module, Definition),
        make_plan(Definition, Head, Module), planned(Goal, Module, Depth, State, Proof)
    ).

make_plan(direct, Head, Module) :- !, assertz(plan(Head, Module, _, _, Module:Head, direct)).
make_plan(observed, Head, Module) :- !,
    twin_body(interpreted, Head, Module, Depth, State, Proof), assertz(plan(Head, Module, Depth, State, Proof, observed)).
make_plan(Definition, Head, Module) :-
    Head =.. [Name|Arguments], format(atom(Hidden), "$~q", [Module:Name]),
    append(Arguments, [Depth, State], Longer), Twin =.. [Hidden|Longer], functor(Twin, _, Arity),
    assertz(plan(Head, Module, Depth, State, '$twins':Twin, Definition)),
    findall((Twin :- Body), twin_body(Definition, Head, Module, Depth, State, Body), Clauses),
    abolish('$twins':Hidden/Arity), forall(member(Clause, Clauses), assertz('$twins':Clause)), '$make_static'('$twins':Twin).

twin_body(interpreted, Head, Module, Depth, State, system:'$prove'(Head, Module, Depth, system:'$within_depth'(State))).
twin_body(dynamic(Owner), Head, _, Depth, State,
          system:( Deeper is Depth + 1, '$level'(Level), '$rule'(Owner:Head, Body),
                   '$interpret'(Body, Owner, Level, Deeper, system:'$within_depth'(State)) )).
twin_body(static(Owner, _), Head, _, Depth, State, Counted) :-
    (   \+ ( '$rule'(Owner:Head, Body), Body \== true ) -> Counted = Owner:Head
    ;   '$rule'(Owner:Head, Body), counted(Body, Owner, Deeper, State, false, _, Goals),
        % A cut that opens the body stays there, where it spares a choice point.
        ( Goals = (!, Rest) -> Counted = (!, Deeper is Depth + 1, Rest) ; Counted = (Deeper is Depth + 1, Goals) )
    ).

% All goals of a body have one depth, so only the first on each path is tested. Before and After tell whether one was.
counted(Goal, _, _, _, Tested, Tested, Goal) :- memberchk(Goal, [true, !, false]), !.
counted('$skip_clashes'(_, List, Rest), _, _, _, Tested, Tested, Rest = List) :- !.
counted(Inner:Goal, _, Depth, State, Before, After, Counted) :- atom(Inner), callable(Goal), !,
    counted(Goal, Inner, Depth, State, Before, After, Counted).
counted(Goal, Module, Depth, State, Before, After, Counted) :-
    Goal =.. [Name, First, Second], memberchk(Name, [',', ->, *->]), !,
    counted(First, Module, Depth, State, Before, Between, Left), counted(Second, Module, Depth, State, Between, After, Right),
    Counted =.. [Name, Left, Right].
counted(Goal, Module, Depth, State, Tested, Tested, (Left ; Right)) :- ( Goal = (First ; Second) ; Goal = '|'(First, Second) ), !,
    counted(First, Module, Depth, State, Tested, _, Left), counted(Second, Module, Depth, State, Tested, _, Right).
counted(\+ Goal, Module, Depth, State, Tested, Tested, \+ Counted) :- callable(Goal), !,
    counted(Goal, Module, Depth, State, Tested, _, Counted).
counted(Goal, Module, Depth, State, Tested, Tested, system:'$interpret_opaque'(Goal, Module, Depth, system:'$within_depth'(State))) :-
    ( \+ callable(Goal) ; functor(Goal, Name, _), memberchk(Name, [call, :, \+]) ), !.
counted(Goal, Module, Depth, State, Tested, true, Counted) :-
    planned(Goal, Module, Depth, State, Proof),
    ( Tested == true -> Counted = Proof ; entry(Depth, State, Test), Counted = (Test, Proof) ).
