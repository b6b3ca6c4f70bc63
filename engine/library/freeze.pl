% Goals that wait for a variable to be bound.
%
% The attribute is a goal with its module, or both(Earlier, Later).

:- module(freeze, [freeze/2, frozen/2]).
:- meta_predicate freeze(?, 0).

%! freeze(?Variable, :Goal)
%  Calls Goal as soon as Variable is bound.
freeze(Variable, Goal) :- ( var(Variable) -> delay(Variable, Goal) ; call(Goal) ).

delay(Variable, Goals) :-
    (   get_attr(Variable, freeze, Earlier) -> put_attr(Variable, freeze, both(Earlier, Goals))
    ;   put_attr(Variable, freeze, Goals)
    ).

attr_unify_hook(Goals, Other) :- ( var(Other) -> delay(Other, Goals) ; run(Goals) ).

run(both(Earlier, Later)) :- run(Earlier), run(Later).
run(Module:Goal) :- call(Module:Goal).

attribute_goals(Variable) --> { get_attr(Variable, freeze, Goals) }, pending(Goals, Variable).

pending(both(Earlier, Later), Variable) --> pending(Earlier, Variable), pending(Later, Variable).
pending(Module:Goal, Variable) --> [freeze(Variable, Module:Goal)].

%! frozen(@Term, -Goal)
%  Goal is the conjunction of all that waits on the variables of Term, or `true`.
frozen(Term, Goal) :-
    term_attvars(Term, Constrained),
    maplist(get_attrs, Constrained, Attributes),
    term_variables(Constrained-Attributes, Variables),
    copy_term(Variables, Copies, Goals),
    maplist(restore, Copies, Variables),
    conjunction(Goals, Goal).

% Describing a constraint may bind a variable inside it, which must stay unbound in the original.
restore(Copy, Variable) :- ( var(Copy), \+ attvar(Copy) -> Copy = Variable ; true ).

conjunction([], true).
conjunction([First|Rest], Goal) :-
    (   Rest == [] -> Goal = First ; Goal = (First, Others), conjunction(Rest, Others) ).
