% Negation through tables, under the well-founded semantics. An answer is true or undefined.

:- module(wfs, [tnot/1, undefined/0, call_delays/2]).
:- meta_predicate tnot(0), call_delays(0, :).

%! tnot(:Goal)
%  The tabled Goal has no answer. It is undefined if that rests on itself.
tnot(Goal) :- '$table_negate'(Goal).

%! undefined
%  Neither true nor false.
undefined :- '$delay'.

%! call_delays(:Goal, -Condition)
%  Goal holds if Condition does, which is `true` or a conjunction of undefined goals.
call_delays(Goal, Qualified) :-
    strip_module(Qualified, Module, Condition),
    (   nb_current('$delays', Before) -> true ; Before = [] ),
    b_setval('$delays', []),
    call(Goal),
    b_getval('$delays', Delays),
    conjunction(Delays, Module, true, Found, After, Before),
    b_setval('$delays', After),
    Condition = Found.

% The delays come last first. Those that are not yet decided stay with the caller.
conjunction([], _, Condition, Condition) --> [].
conjunction([Worker-Code|Delays], Module, Later, Condition) -->
    { shown(Worker, Module, Goal), ( Later == true -> Both = Goal ; Both = (Goal, Later) ) },
    (   { Code < 0 } -> [] ; [Worker-Code] ),
    conjunction(Delays, Module, Both, Condition).

shown(undefined, _, undefined) :- !.
shown(tnot(Worker), Module, tnot(Goal)) :- !, shown(Worker, Module, Goal).
shown(Owner:Worker, Module, Shown) :-
    Worker =.. [Hidden|Arguments], atom_concat(Name, ' tabled', Hidden), Goal =.. [Name|Arguments],
    (   Owner == Module -> Shown = Goal ; Shown = Owner:Goal ).
