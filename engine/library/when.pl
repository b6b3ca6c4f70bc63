% Goals that wait for a condition on their variables.
%
% The attribute lists waiting(Done, Condition, Rest, Goal), where Rest is what remains to be shown of the condition.
% Binding a watched variable tests that again, and then either calls the goal or watches other variables.

:- module(when, [when/2]).
:- meta_predicate when(+, 0).

%! when(+Condition, :Goal)
%  Calls Goal as soon as Condition holds: `nonvar(X)`, `ground(X)`, `?=(X, Y)`, or those joined by
%  `,` and `;`.
when(Condition, Goal) :- check(Condition), try(Condition, Condition, Goal).

check(Condition) :- var(Condition), !, instantiation_error(Condition).
check(nonvar(_)) :- !.
check(ground(_)) :- !.
check(?=(_, _)) :- !.
check((First, Second)) :- !, check(First), check(Second).
check((Either ; Or)) :- !, check(Either), check(Or).
check(Condition) :- domain_error(when_condition, Condition).

try(Condition, Rest0, Goal) :-
    (   blocked(Rest0, Rest, Watches, []) -> watch(Watches, waiting(_, Condition, Rest, Goal))
    ;   call(Goal)
    ).

% The condition does not hold, and cannot until one of these variables is bound. Each comes with what its binding means.
blocked(nonvar(Term), nonvar(Term)) --> { var(Term) }, [Term-retry].
blocked(ground(Term), Rest) --> blocked(each_ground([Term]), Rest).
blocked(each_ground([Term|Terms]), Rest) -->
    (   { var(Term) } -> [Term-retry], { Rest = each_ground([Term|Terms]) }
    ;   { term_variables(Term, Variables, Terms) }, blocked(each_ground(Variables), Rest)
    ).
blocked(?=(Left, Right), ?=(Left, Right)) -->
    { unifiable(Left, Right, Bindings), Bindings \== [] },
    (   { are_independent(Bindings) } -> { length(Bindings, Count) }, pairs(Bindings, open(Count)) ; sides(Bindings) ).
blocked((First, Second), Rest) --> ( blocked(First, Left) -> { Rest = (Left, Second) } ; blocked(Second, Rest) ).
blocked((Either ; Or), (Left ; Right)) --> blocked(Either, Left), blocked(Or, Right).

sides([]) --> [].
sides([Variable = Value|Bindings]) --> [Variable-retry], ( { var(Value) } -> [Value-retry] ; [] ), sides(Bindings).

% While no variable is in two bindings, a ground value for one says nothing of the others.
are_independent(Bindings) :- foldl(count_variables, Bindings, 0, Count), term_variables(Bindings, Variables), length(Variables, Count).

count_variables(_ = Value, Before, After) :- ( var(Value) -> After is Before + 2 ; ground(Value), After is Before + 1 ).

pairs([], _) --> [].
pairs([Variable = Value|Bindings], Open) -->
    { Pair = pair(_, Variable, Value, Open) }, [Variable-Pair], ( { var(Value) } -> [Value-Pair] ; [] ), pairs(Bindings, Open).

% The binding cannot have decided the condition.
is_harmless(pair(IsCounted, Left, Right, Open), Other) :-
    (   nonvar(IsCounted) -> true
    ;   Left == Right, ( var(Other) ; ground(Other) )
    ->  arg(1, Open, Count), Count > 1, IsCounted = true, Fewer is Count - 1, setarg(1, Open, Fewer)
    ;   ground(Other), ( var(Left) ; var(Right) ) -> true
    ).

watch([], _).
watch([Variable-Meaning|Watches], Waiting) :-
    (   get_attr(Variable, when, Listed) -> without_done(Listed, Others) ; Others = [] ),
    put_attr(Variable, when, [Meaning-Waiting|Others]),
    watch(Watches, Waiting).

without_done([_-waiting(Done, _, _, _)|Listed], Others) :- nonvar(Done), !, without_done(Listed, Others).
without_done(Others, Others).

attr_unify_hook([], _).
attr_unify_hook([Meaning-waiting(Done, Condition, Rest, Goal)|Earlier], Other) :-
    attr_unify_hook(Earlier, Other),
    (   ( nonvar(Done) ; is_harmless(Meaning, Other) ) -> true ; Done = true, try(Condition, Rest, Goal) ).

attribute_goals(Variable) --> { get_attr(Variable, when, Listed) }, pending(Listed).

pending([]) --> [].
pending([_-waiting(Done, Condition, _, Goal)|Earlier]) -->
    pending(Earlier),
    (   { var(Done) }
    ->  { Done = true, ( Goal = user:Shown -> true ; Shown = Goal ) }, [when(Condition, Shown)]
    ;   []
    ).
