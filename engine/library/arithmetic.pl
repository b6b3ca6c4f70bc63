% Arithmetic functions that a program defines.

:- module(arithmetic, [arithmetic_function/1, arithmetic_expression_value/2]).
:- meta_predicate arithmetic_function(:), arithmetic_expression_value(:, -).
:- dynamic function/2, system:goal_expansion/2.

%! arithmetic_function(:Indicator)
%  Lets `Name/Arity` stand in the arithmetic of the clauses that are loaded later. The predicate with one more
%  argument gives its value.
arithmetic_function(Qualified) :-
    strip_module(Qualified, Module, Indicator), must_be(ground, Indicator),
    ( Indicator = Name/Arity -> functor(Function, Name, Arity) ; type_error(predicate_indicator, Indicator) ),
    ( function(_, _) -> true ; assertz(system:(goal_expansion(Goal, Expanded) :- arithmetic:expand(Goal, Expanded))) ),
    ( function(Function, Module) -> true ; assertz(function(Function, Module)) ).

% The hook is a clause that anyone may read, so what it calls is public.
:- multifile expand/2.
expand(Goal, Expanded) :-
    compound(Goal), Goal =.. [Name, Left, Right], memberchk(Name, [is, =:=, =\=, <, >, =<, >=]),
    ( prolog_load_context(module, Module) -> true ; Module = user ),
    ( Name == (is) -> First = Left, Calls = Later ; calls(Module, Left, First, Calls, Later) ),
    calls(Module, Right, Second, Later, [Last]), Last =.. [Name, First, Second],
    Calls = [_, _|_], comma_list(Expanded, Calls).

% Gives an expression without the program's functions, and the calls that find their values.
calls(_, Term, Term) --> { \+ callable(Term) ; Term = [_] }, !.
calls(Module, Term, Plain) -->
    { Term =.. [Name|Arguments] },
    (   { member(Owner, [Module, user]), function(Term, Owner) }
    ->  foldl(value(Module), Arguments, Values), { append(Values, [Plain], All), Call =.. [Name|All] }, [Owner:Call]
    ;   foldl(calls(Module), Arguments, Parts), { Plain =.. [Name|Parts] }
    ).

value(Module, Term, Value) -->
    calls(Module, Term, Plain), ( { number(Plain) } -> { Value = Plain } ; [Value is Plain] ).

%! arithmetic_expression_value(:Expression, -Value)
%  As is/2, with the program's functions.
arithmetic_expression_value(Qualified, Value) :-
    strip_module(Qualified, Module, Expression), must_be(acyclic, Expression),
    calls(Module, Expression, Plain, Calls, []), maplist(call, Calls), Value is Plain.
