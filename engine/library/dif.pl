% Terms that must never become identical.
%
% A pending constraint is differ(Done, Variables, Values), for the bindings that would make its terms
% identical. All of them must happen before it fails, so it is enough to watch one.

:- module(dif, [dif/2]).

%! dif(?Left, ?Right)
%  The terms are different, now and after any later binding.
dif(Left, Right) :- ( atomic(Left), atomic(Right) -> Left \== Right ; differ([Left], [Right]) ).

% Some pair is to differ. Only the first that is not yet identical is looked into.
differ([Left|Lefts], [Right|Rights]) :-
    (   Left == Right -> differ(Lefts, Rights)
    ;   unifier(Left, Right, Variables, Lefts, Values, Rights)
    ->  Variables = [Variable|_], Values = [Value|_],
        Constraint = differ(_, Variables, Values),
        watch(Variable, Constraint),
        (   var(Value) -> watch(Value, Constraint) ; true )
    ;   true
    ).

unifier(Left, Right, [Left|Lefts], Lefts, [Right|Rights], Rights) :- var(Left), !.
unifier(Left, Right, Variables, Lefts, Values, Rights) :-
    unifiable(Left, Right, Bindings), sides(Bindings, Lefts, Variables, Rights, Values).

sides([], Variables, Variables, Values, Values).
sides([Variable = Value|Bindings], Variables0, Variables, Values0, Values) :-
    sides(Bindings, [Variable|Variables0], Variables, [Value|Values0], Values).

watch(Variable, Constraint) :-
    (   get_attr(Variable, dif, Others) -> true ; Others = [] ),
    put_attr(Variable, dif, [Constraint|Others]).

attr_unify_hook([], _).
attr_unify_hook([differ(Done, Variables, Values)|Constraints], Other) :-
    (   nonvar(Done) -> true
    ;   Done = true, differ(Variables, Values)
    ),
    attr_unify_hook(Constraints, Other).

attribute_goals(Variable) --> { get_attr(Variable, dif, Constraints) }, pending(Constraints).

pending([]) --> [].
pending([differ(Done, Variables, Values)|Constraints]) -->
    pending(Constraints),
    (   { nonvar(Done) } -> []
    ;   { Variables = [_] } -> { Done = true }, goal(Variables, Values)
    ;   { unifier(Variables, Values, Lefts, [], Rights, []) } -> { Done = true }, goal(Lefts, Rights)
    ;   []
    ).

goal([Left], [Right]) --> !, [dif(Left, Right)].
goal(Lefts, Rights) --> { Left =.. [f|Lefts], Right =.. [f|Rights] }, [dif(Left, Right)].
