% The rest of lambda expressions. `Parameters>>Body` is built in.

:- module(yall, [(/)/2, (/)/3, (/)/4, (/)/5, (/)/6, is_lambda/1]).
:- meta_predicate /(?, 0), /(?, 1, ?), /(?, 2, ?, ?), /(?, 3, ?, ?, ?), /(?, 4, ?, ?, ?, ?).

%! /(+Free, :Body)
%! /(+Free, :Body, ?A)
%! /(+Free, :Body, ?A, ?B)
%! /(+Free, :Body, ?A, ?B, ?C)
%! /(+Free, :Body, ?A, ?B, ?C, ?D)
%  Short for `Free/[]>>Body`.
/(Free, Body) :- >>(Free/[], Body).
/(Free, Body, A) :- >>(Free/[], Body, A).
/(Free, Body, A, B) :- >>(Free/[], Body, A, B).
/(Free, Body, A, B, C) :- >>(Free/[], Body, A, B, C).
/(Free, Body, A, B, C, D) :- >>(Free/[], Body, A, B, C, D).

%! is_lambda(@Term)
%  The term is a lambda expression.
is_lambda(Term) :-
    subsumes_term(_>>_, Term), Term = (Head>>Body), callable(Body), nonvar(Head),
    (   Head = Free/Parameters -> ( Free == {} ; subsumes_term({_}, Free) ), is_list(Parameters), !
    ;   is_list(Head)
    ).
