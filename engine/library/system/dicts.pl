% Dicts. One is the term '$dict'(Tag, Value, Key, Value, Key...), with its keys in the standard order.

:- module('$dicts', [
    is_dict/1, is_dict/2, get_dict/3, get_dict/5, get_dict_ex/3, put_dict/3, put_dict/4, del_dict/4,
    dict_pairs/3, dict_create/3, (:<)/2, (>:<)/2, select_dict/3, b_set_dict/3, nb_set_dict/3,
    nb_link_dict/3, '.'/3
]).

%! is_dict(@Term)
%! is_dict(@Term, ?Tag)
%  The term is a dict, `Tag{key: Value}`. A key is an atom or a small integer.
is_dict(Term) :- compound(Term), functor(Term, '$dict', Arity), Arity mod 2 =:= 1.
is_dict(Term, Tag) :- is_dict(Term), arg(1, Term, Tag).

%! get_dict(?Key, +Dict, ?Value)
%! get_dict_ex(?Key, +Dict, ?Value)
%  The value of a key, or each key with its value. For get_dict_ex/3, a missing key is an error.
get_dict(Key, Dict, Value) :-
    (   nonvar(Key) -> '$dict_get'(Key, Dict, Value)
    ;   must_be(dict, Dict), functor(Dict, _, Arity), Count is Arity // 2, between(1, Count, Pair),
        Place is 2 * Pair, Next is Place + 1, arg(Next, Dict, Key), arg(Place, Dict, Value)
    ).
get_dict_ex(Key, Dict, Value) :-
    (   var(Key) -> get_dict(Key, Dict, Value)
    ;   '$dict_get'(Key, Dict, Found) -> Value = Found
    ;   existence_error(key, Key, Dict)
    ).

%! get_dict(+Key, +Dict, ?Value, ?NewValue, -New)
%  Gives the value of a key that is there, and a dict with another value for it.
get_dict(Key, Dict, Value, NewValue, New) :- '$dict_get'(Key, Dict, Value), '$dict_put'(Key, Dict, NewValue, New).

%! put_dict(+Key, +Dict, ?Value, -New)
%! put_dict(+Changes, +Dict, -New)
%  A dict with one key set, or with all those of a dict or of a list of pairs.
put_dict(Key, Given, Value, New) :- as_dict(Given, Dict), '$dict_put'(Key, Dict, Value, New).
put_dict(Changes, Given, New) :-
    as_dict(Changes, Newer), as_dict(Given, Dict), parts(Newer, _, Added), parts(Dict, Tag, Kept),
    append(Added, Kept, All), sort(1, @<, All, Pairs), sorted_dict(Tag, Pairs, New).

as_dict(Given, Dict) :- ( is_list(Given) -> dict_create(Dict, _, Given) ; Dict = Given ).

%! del_dict(?Key, +Dict, ?Value, -New)
%  A dict without a key that it has.
del_dict(Key, Dict, Value, New) :-
    get_dict(Key, Dict, Value), parts(Dict, Tag, Pairs), selectchk(Key-_, Pairs, Others),
    sorted_dict(Tag, Others, New).

%! dict_pairs(?Dict, ?Tag, ?Pairs)
%! dict_create(-Dict, ?Tag, +Pairs)
%  A dict and its `Key-Value` pairs, in order. To make one, `Key = Value`, `Key:Value` and `Key(Value)` do too.
dict_pairs(Dict, Tag, Pairs) :- ( var(Dict) -> dict_create(Dict, Tag, Pairs) ; parts(Dict, Tag, Pairs) ).
dict_create(Dict, Tag, Given) :-
    must_be(list, Given), maplist(pair, Given, Pairs), keysort(Pairs, Sorted), sorted_dict(Tag, Sorted, Dict).

pair(Given, Key-Value) :-
    (   var(Given) -> instantiation_error(Given)
    ;   ( Given = Key-Value ; Given = (Key = Value) ; Given = Key:Value ; Given =.. [Key, Value] ) -> true
    ;   type_error(pair, Given)
    ),
    ( atom(Key) -> true ; ignore('$dict_get'(Key, _{}, _)) ).

parts(Dict, Tag, Pairs) :-
    ( is_dict(Dict) -> true ; must_be(dict, Dict) ),
    Dict =.. [_, Tag|Arguments], pairs(Arguments, Pairs).

pairs([], []).
pairs([Value, Key|Arguments], [Key-Value|Pairs]) :- pairs(Arguments, Pairs).

sorted_dict(Tag, Pairs, Dict) :- arguments(Pairs, _, Arguments), Made =.. ['$dict', Tag|Arguments], Dict = Made.

arguments([], _, []).
arguments([Key-Value|Pairs], Previous, [Value, Key|Arguments]) :-
    ( Key == Previous -> throw(error(duplicate_key(Key), _)) ; arguments(Pairs, Key, Arguments) ).

%! :<(+Select, +Dict)
%! select_dict(+Select, +Dict, -Rest)
%  The tags unify, and each key of Select is in Dict with a value that unifies. Rest has the other keys.
Select :< Dict :- parts(Select, Tag, Pairs), must_be(dict, Dict), arg(1, Dict, Tag), maplist(has(Dict), Pairs).
select_dict(Select, Dict, Rest) :-
    Select :< Dict, parts(Dict, _, Pairs), exclude(has_key(Select), Pairs, Others), sorted_dict(_, Others, Rest).

has(Dict, Key-Value) :- '$dict_get'(Key, Dict, Value).

has_key(Dict, Key-_) :- '$dict_get'(Key, Dict, _).

%! >:<(+Dict, +Other)
%  The tags unify, and so do the values of the keys that both have.
Dict >:< Other :-
    parts(Dict, Tag, Pairs), must_be(dict, Other), arg(1, Other, Tag),
    include(has_key(Other), Pairs, Shared), maplist(has(Other), Shared).

%! b_set_dict(+Key, +Dict, ?Value)
%! nb_set_dict(+Key, +Dict, ?Value)
%! nb_link_dict(+Key, +Dict, ?Value)
%  Replaces the value of a key in place, as setarg/3, nb_setarg/3 and nb_linkarg/3 do.
b_set_dict(Key, Dict, Value) :- place(Key, Dict, Place), setarg(Place, Dict, Value).
nb_set_dict(Key, Dict, Value) :- place(Key, Dict, Place), nb_setarg(Place, Dict, Value).
nb_link_dict(Key, Dict, Value) :- place(Key, Dict, Place), nb_linkarg(Place, Dict, Value).

place(Key, Dict, Place) :- ( '$dict_place'(Key, Dict, Place) -> true ; existence_error(key, Key, Dict) ).

%! '.'(+Dict, ?Function, ?Value)
%  What `Dict.Function` in a clause or a query stands for. Function is a key, `get(Path)`, `get(Path, Default)`,
%  `put(Changes)`, `put(Path, Value)`, or one that the tag's module defines with `:=`. A path is `a/b/c`.
'.'(Given, Function, Value) :-
    (   is_dict(Given) -> Dict = Given
    ;   subsumes_term(time(_, _, _), Given) -> cost_dict(Given, Dict)
    ;   as_dict(Given, Dict), must_be(dict, Dict)
    ),
    ( compound(Function) -> apply_function(Function, Dict, Value) ; get_dict_ex(Function, Dict, Value) ).

% What call_time/2 gives is a dict in SWI-Prolog.
cost_dict(time(Wall, Cpu, Inferences), time{wall: Wall, cpu: Cpu, inferences: Inferences}).

apply_function(get(Path), Dict, Value) :- !, get_path(Path, Dict, Value).
apply_function(get(Path, Default), Dict, Value) :- !, ( get_path(Path, Dict, Found) *-> Value = Found ; Value = Default ).
apply_function(put(Changes), Dict, New) :- !, put_dict(Changes, Dict, New).
apply_function(put(Path, Value), Dict, New) :- !,
    (   compound(Path) -> must_be(acyclic, Path), keys(Path, Keys, []), put_path(Keys, Dict, Value, New)
    ;   '$dict_put'(Path, Dict, Value, New)
    ).
apply_function(Function, Dict, Value) :-
    arg(1, Dict, Tag), compound_name_arguments(Function, Name, Arguments), Goal =.. [Name|Arguments],
    ( atom(Tag) -> call(Tag:Goal, Dict, Value) ; existence_error(dict_function, Function) ).

get_path(Path, Dict, Value) :-
    (   nonvar(Path), Path = Front/Key -> get_path(Front, Dict, Inner), get_dict(Key, Inner, Value)
    ;   get_dict(Path, Dict, Value)
    ).

keys(Path) --> ( { nonvar(Path), Path = Front/Key } -> keys(Front), [Key] ; [Path] ).

put_path([], _, Value, Value).
put_path([Key|Keys], Dict, Value, New) :-
    ( '$dict_get'(Key, Dict, Inner), is_dict(Inner) -> true ; Inner = _{} ),
    put_path(Keys, Inner, Value, Changed), '$dict_put'(Key, Dict, Changed, New).
