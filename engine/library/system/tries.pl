% Tries: tables from terms to values that outlast backtracking. Keys that are variants are one key.

:- module('$tries', [
    trie_new/1, is_trie/1, current_trie/1, trie_destroy/1, trie_insert/2, trie_insert/3, trie_update/3,
    trie_lookup/3, trie_delete/3, trie_gen/2, trie_gen/3, trie_gen_compiled/2, trie_gen_compiled/3, trie_property/2
]).

% entry(Hash, Trie, Key, Value). The hash is that of the trie's number and the key.
:- dynamic trie/1, entry/4.

%! trie_new(-Trie)
%! trie_destroy(+Trie)
%! is_trie(@Term)
%! current_trie(?Trie)
%  Makes a table, frees one, tests for one, or finds each. Only trie_destroy/1 gives its memory back.
trie_new(Trie) :- flag('$trie', Number, Number + 1), assertz(trie(Number)), Trie = '<trie>'(Number).
trie_destroy(Trie) :- number_of(Trie, Number), retractall(entry(_, Number, _, _)), retractall(trie(Number)).
is_trie(Term) :- ground(Term), current_trie(Term).
current_trie('<trie>'(Number)) :- trie(Number).

number_of(Trie, Number) :-
    (   nonvar(Trie), Trie = '<trie>'(Number), integer(Number) -> ( trie(Number) -> true ; existence_error(trie, Trie) )
    ;   must_be(nonvar, Trie), type_error(trie, Trie)
    ).

hash(Trie, Key, Number, Hash) :-
    number_of(Trie, Number), variant_hash(Number-Key, Hash),
    ( term_attvars(Key, []) -> true ; type_error(free_of_attvar, Key) ).

held(Hash, Number, Key, Value) :- entry(Hash, Number, Held, Found), Held =@= Key, !, Value = Found.

%! trie_insert(+Trie, @Key)
%! trie_insert(+Trie, @Key, @Value)
%! trie_update(+Trie, @Key, @Value)
%  Adds a key. If it is there, trie_insert fails, or raises an error for another value; trie_update/3 replaces that.
trie_insert(Trie, Key) :- trie_insert(Trie, Key, []).
trie_insert(Trie, Key, Value) :-
    hash(Trie, Key, Number, Hash),
    (   held(Hash, Number, Key, Old) -> Old \=@= Value, permission_error(modify, trie_key, Key)
    ;   assertz(entry(Hash, Number, Key, Value))
    ).
trie_update(Trie, Key, Value) :-
    hash(Trie, Key, Number, Hash), ignore(remove(Hash, Number, Key, _)), assertz(entry(Hash, Number, Key, Value)).

remove(Hash, Number, Key, Value) :-
    held(Hash, Number, Key, Value), \+ \+ retract(entry(Hash, Number, Key, _)).

%! trie_lookup(+Trie, @Key, ?Value)
%! trie_delete(+Trie, @Key, ?Value)
%  Gives the value of a key, and trie_delete/3 removes it.
trie_lookup(Trie, Key, Value) :- hash(Trie, Key, Number, Hash), held(Hash, Number, Key, Value).
trie_delete(Trie, Key, Value) :- hash(Trie, Key, Number, Hash), remove(Hash, Number, Key, Value).

%! trie_gen(+Trie, ?Key)
%! trie_gen(+Trie, ?Key, ?Value)
%! trie_gen_compiled(+Trie, ?Key)
%! trie_gen_compiled(+Trie, ?Key, ?Value)
%  Each key that unifies, in the order in which they were set.
trie_gen(Trie, Key) :- trie_gen(Trie, Key, _).
trie_gen(Trie, Key, Value) :- number_of(Trie, Number), entry(_, Number, Key, Value).
trie_gen_compiled(Trie, Key) :- trie_gen(Trie, Key).
trie_gen_compiled(Trie, Key, Value) :- trie_gen(Trie, Key, Value).

%! trie_property(?Trie, ?Property)
%  The one property is `value_count(Count)`.
trie_property(Trie, value_count(Count)) :- current_trie(Trie), aggregate_all(count, trie_gen(Trie, _), Count).
