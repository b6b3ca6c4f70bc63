% Lists of options, each `Name(Value)` or `Name = Value`. A dict does for a list.

:- module(option, [option/2, option/3, select_option/3, select_option/4, merge_options/3, dict_options/2,
                   meta_options/3]).
:- meta_predicate meta_options(1, :, -).

%! option(?Option, +Options)
%! option(?Option, +Options, +Default)
%  The first option with this name; without one, fails or takes the default.
option(Option, Options) :- select_option(Option, Options, _).
option(Option, Options, Default) :- select_option(Option, Options, _, Default).

%! select_option(?Option, +Options, -Rest)
%! select_option(?Option, +Options, -Rest, +Default)
%  Like option/2 and option/3, and gives the other options.
select_option(Option, Options, Rest) :- named(Option, Options, Found, Rest), Option = Found.
select_option(Option, Options, Rest, Default) :-
    (   named(Option, Options, Found, Others) -> Option = Found, Rest = Others
    ;   arg(1, Option, Default), Rest = Options
    ).

named(Option, Options, Found, Rest) :-
    compound(Options), Options \= [_|_], is_dict(Options), !,
    functor(Option, Name, 1), del_dict(Name, Options, Value, Rest), Found =.. [Name, Value].
named(Option, Options, Found, Rest) :-
    must_be(list, Options), functor(Option, Name, Arity),
    select(Given, Options, Others), canonical(Given, Found), functor(Found, Name, Arity), !,
    Rest = Others.

canonical(Given, Option) :-
    must_be(nonvar, Given),
    ( Given = (Name = Value) -> Option =.. [Name, Value] ; Option = Given ).

%! merge_options(+New, +Old, -Merged)
%  The new options, and the old ones with other names, sorted.
merge_options(New, Old, Merged) :-
    append(New, Old, Given), maplist(canonical, Given, All),
    map_list_to_pairs(indicator, All, Pairs), sort(1, @<, Pairs, Sorted), pairs_values(Sorted, Merged).

indicator(Option, Name/Arity) :- functor(Option, Name, Arity).

%! dict_options(?Dict, ?Options)
%  A dict, and the list of its pairs as options.
dict_options(Dict, Options) :-
    (   var(Dict) -> merge_options(Options, [], Distinct), dict_create(Dict, _, Distinct)
    ;   dict_pairs(Dict, _, Pairs), maplist(pair_option, Pairs, Options)
    ).

pair_option(Name-Value, Option) :- Option =.. [Name, Value].

%! meta_options(:IsGoal, :Options, -Qualified)
%  Gives the caller's module to the value of each option whose name passes the test.
meta_options(IsGoal, Given, Qualified) :-
    strip_module(Given, Module, Options), must_be(list, Options), maplist(qualified(IsGoal, Module), Options, Qualified).

qualified(IsGoal, Module, Given, Option) :-
    ( canonical(Given, Found), Found =.. [Name, Value], call(IsGoal, Name) -> Option =.. [Name, Module:Value] ; Option = Given ).
