% Asking about predicates and modules.
:- module(system, [predicate_property/2, current_predicate/2, abolish/2, module_property/2]).

:- meta_predicate predicate_property(:, ?), current_predicate(?, :), abolish(:, +).

%! predicate_property(:Head, ?Property)
%  The predicate is `defined`, `dynamic`, `static`, `built_in`, `multifile`, `discontiguous` or
%  `exported`, or has `number_of_clauses(N)`, `imported_from(Module)`, `meta_predicate(Head)`,
%  `file(Path)` or `line_count(Line)`.
predicate_property(Qualified, Property) :-
    '$some_head'(Qualified, Module, Head),
    '$properties'(Module:Head, Properties),
    (   nonvar(Property) -> memberchk(Property, Properties) ; member(Property, Properties) ).

%! current_predicate(?Name, :Head)
%  Head is the most general call of a predicate with this name that the program defines.
current_predicate(Name, Qualified) :-
    '$some_head'(Qualified, Module, Head),
    functor(Head, Name, Arity),
    current_predicate(Module:Name/Arity).

'$some_head'(Qualified, Module, Head) :-
    strip_module(Qualified, Given, Plain),
    (   nonvar(Plain), Plain = Module:Head -> true ; Module = Given, Head = Plain ),
    (   nonvar(Module), nonvar(Head)
    ->  callable(Head)
    ;   (   nonvar(Head) -> functor(Head, Name, Arity) ; true ),
        current_predicate(Module:Name/Arity),
        functor(Head, Name, Arity)
    ).

%! abolish(:Name, +Arity)
%  As abolish/1.
abolish(Name, Arity) :- abolish(Name/Arity).

%! module_property(?Module, ?Property)
%  The module has `exports(Indicators)`.
module_property(Module, exports(Indicators)) :-
    current_module(Module),
    '$exports'(Module, Indicators).
