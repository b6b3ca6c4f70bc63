% Lambda expressions: `Free/[X, Y]>>Body`.
%
% Each call works on a copy of the lambda, which shares only the variables of `Free`.

:- module(yall, [
    (>>)/2, (>>)/3, (>>)/4, (>>)/5, (>>)/6, (>>)/7, (>>)/8,
    (/)/2, (/)/3, (/)/4, (/)/5, (/)/6, is_lambda/1
]).
:- meta_predicate
    >>(?, 0), >>(?, :, ?), >>(?, :, ?, ?), >>(?, :, ?, ?, ?), >>(?, :, ?, ?, ?, ?),
    >>(?, :, ?, ?, ?, ?, ?), >>(?, :, ?, ?, ?, ?, ?, ?),
    /(?, 0), /(?, 1, ?), /(?, 2, ?, ?), /(?, 3, ?, ?, ?), /(?, 4, ?, ?, ?, ?).

%! >>(+Parameters, :Body)
%! >>(+Parameters, :Body, ?A)
%! >>(+Parameters, :Body, ?A, ?B)
%! >>(+Parameters, :Body, ?A, ?B, ?C)
%! >>(+Parameters, :Body, ?A, ?B, ?C, ?D)
%! >>(+Parameters, :Body, ?A, ?B, ?C, ?D, ?E)
%! >>(+Parameters, :Body, ?A, ?B, ?C, ?D, ?E, ?F)
%  Calls a copy of the body with the arguments for its parameters; any left over are added to it.
>>(Parameters, Body) :- lambda(Parameters, Body, []).
>>(Parameters, Body, A) :- lambda(Parameters, Body, [A]).
>>(Parameters, Body, A, B) :- lambda(Parameters, Body, [A, B]).
>>(Parameters, Body, A, B, C) :- lambda(Parameters, Body, [A, B, C]).
>>(Parameters, Body, A, B, C, D) :- lambda(Parameters, Body, [A, B, C, D]).
>>(Parameters, Body, A, B, C, D, E) :- lambda(Parameters, Body, [A, B, C, D, E]).
>>(Parameters, Body, A, B, C, D, E, F) :- lambda(Parameters, Body, [A, B, C, D, E, F]).

%! /(+Free, :Body)
%! /(+Free, :Body, ?A)
%! /(+Free, :Body, ?A, ?B)
%! /(+Free, :Body, ?A, ?B, ?C)
%! /(+Free, :Body, ?A, ?B, ?C, ?D)
%  Calls a copy of the body that shares the variables of `{X, Y}`.
/(Free, Body) :- lambda(Free/[], Body, []).
/(Free, Body, A) :- lambda(Free/[], Body, [A]).
/(Free, Body, A, B) :- lambda(Free/[], Body, [A, B]).
/(Free, Body, A, B, C) :- lambda(Free/[], Body, [A, B, C]).
/(Free, Body, A, B, C, D) :- lambda(Free/[], Body, [A, B, C, D]).

lambda(Parameters, _, _) :- var(Parameters), !, instantiation_error(Parameters).
lambda(Free/Parameters, Body, Arguments) :- !,
    ( is_free(Free) -> true ; must_be(nonvar, Free), type_error(lambda_free, Free) ),
    copy_term_nat(Free/Parameters>>Body, Free/Copies>>Goal),
    bind(Copies, Arguments, Goal, Parameters>>Body).
lambda(Parameters, Body, Arguments) :-
    Lambda = (Parameters>>Body),
    copy_term_nat(Lambda, Copies>>Goal),
    bind(Copies, Arguments, Goal, Lambda).

bind(Parameters, Arguments, Goal, Lambda) :-
    (   Parameters == []
    ->  ( Arguments == [] -> call(Goal) ; Call =.. [call, Goal|Arguments], call(Call) )
    ;   nonvar(Parameters), Parameters = [Parameter|Others], Arguments = [Argument|Rest]
    ->  Parameter = Argument, bind(Others, Rest, Goal, Lambda)
    ;   must_be(list, Parameters), domain_error(lambda_parameters, Lambda)
    ).

is_free(Free) :- nonvar(Free), ( Free = {_} -> true ; Free == {} ).

%! is_lambda(@Term)
%  The term is a lambda expression.
is_lambda(Term) :-
    subsumes_term(_>>_, Term), Term = (Head>>Body), callable(Body), nonvar(Head),
    ( Head = Free/Parameters -> is_free(Free), is_list(Parameters) ; is_list(Head) ).
