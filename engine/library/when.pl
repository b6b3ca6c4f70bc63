% Goals that wait for a condition on their variables.
%
% The attribute lists waiting(Done, Condition, Goal). Binding a watched variable tests the condition
% again, and then either calls the goal or watches other variables.

:- module(when, [when/2]).
:- meta_predicate when(+, 0).

%! when(+Condition, :Goal)
%  Calls Goal as soon as Condition holds: `nonvar(X)`, `ground(X)`, `?=(X, Y)`, or those joined by
%  `,` and `;`.
when(Condition, Goal) :- check(Condition), try(Condition, Goal).

check(Condition) :- var(Condition), !, instantiation_error(Condition).
check(nonvar(_)) :- !.
check(ground(_)) :- !.
check(?=(_, _)) :- !.
check((First, Second)) :- !, check(First), check(Second).
check((Either ; Or)) :- !, check(Either), check(Or).
check(Condition) :- domain_error(when_condition, Condition).

try(Condition, Goal) :-
    (   blocked(Condition, Variables, []) -> watch(Variables, waiting(_, Condition, Goal))
    ;   call(Goal)
    ).

% The condition does not hold, and cannot until one of these variables is bound.
blocked(nonvar(Term)) --> { var(Term) }, [Term].
blocked(ground(Term)) --> { term_variables(Term, [Variable|_]) }, [Variable].
blocked(?=(Left, Right)) --> { unifiable(Left, Right, Bindings), Bindings \== [] }, sides(Bindings).
blocked((First, Second)) --> ( blocked(First) -> [] ; blocked(Second) ).
blocked((Either ; Or)) --> blocked(Either), blocked(Or).

sides([]) --> [].
sides([Variable = Value|Bindings]) --> [Variable], ( { var(Value) } -> [Value] ; [] ), sides(Bindings).

watch([], _).
watch([Variable|Variables], Waiting) :-
    (   get_attr(Variable, when, Listed) -> without_done(Listed, Others) ; Others = [] ),
    put_attr(Variable, when, [Waiting|Others]),
    watch(Variables, Waiting).

without_done([waiting(Done, _, _)|Listed], Others) :- nonvar(Done), !, without_done(Listed, Others).
without_done(Others, Others).

attr_unify_hook([], _).
attr_unify_hook([waiting(Done, Condition, Goal)|Earlier], Other) :-
    attr_unify_hook(Earlier, Other),
    (   var(Done) -> Done = true, try(Condition, Goal) ; true ).

attribute_goals(Variable) --> { get_attr(Variable, when, Listed) }, pending(Listed).

pending([]) --> [].
pending([waiting(Done, Condition, Goal)|Earlier]) -->
    pending(Earlier),
    (   { var(Done) }
    ->  { Done = true, ( Goal = user:Shown -> true ; Shown = Goal ) }, [when(Condition, Shown)]
    ;   []
    ).
