% Tables that change in place. Backtracking undoes a change, as it does for setarg/3.
%
% A table is `ht(Size, Buckets)`, and each argument of Buckets is a list of `Key-Value`.

:- module(hashtable, [
    ht_new/1, ht_size/2, ht_get/3, ht_gen/3, ht_put/3, ht_put/5, ht_put_new/3, ht_update/4, ht_del/3,
    ht_pairs/2, ht_keys/2
]).

%! ht_new(-Table)
%! ht_size(+Table, -Size)
%  An empty table; the number of keys in a table.
ht_new(Table) :- buckets(8, Buckets), Table = ht(0, Buckets).
ht_size(Table, Size) :- parts(Table, Size, _).

buckets(Count, Buckets) :- length(Lists, Count), maplist(=([]), Lists), Buckets =.. [buckets|Lists].

parts(Table, Size, Buckets) :-
    must_be(nonvar, Table), ( Table = ht(Held, Buckets) -> Size = Held ; type_error(hashtable, Table) ).

bucket(Table, Key, Buckets, Index, Pairs) :-
    parts(Table, _, Buckets), must_be(ground, Key), functor(Buckets, _, Count),
    variant_hash(Key, Hash), Index is Hash mod Count + 1, arg(Index, Buckets, Pairs).

%! ht_get(+Table, +Key, ?Value)
%! ht_gen(+Table, ?Key, ?Value)
%  The value of a ground key; each key with its value.
ht_get(Table, Key, Value) :- bucket(Table, Key, _, _, Pairs), memberchk(Key-Held, Pairs), Value = Held.
ht_gen(Table, Key, Value) :- all_pairs(Table, Pairs), member(Key-Value, Pairs).

all_pairs(Table, Pairs) :- parts(Table, _, Buckets), Buckets =.. [_|Lists], append(Lists, Pairs).

%! ht_put(+Table, +Key, ?Value)
%! ht_put(+Table, +Key, ?Value, +Default, -Old)
%! ht_put_new(+Table, +Key, ?Value)
%! ht_update(+Table, +Key, ?Old, ?Value)
%  Sets the value of any key, of a new one, or of one that is there. For a new key, Old is Default.
ht_put(Table, Key, Value) :- ht_put(Table, Key, Value, _, _).
ht_put(Table, Key, Value, Default, Old) :-
    (   ht_update(Table, Key, Held, Value) -> Old = Held
    ;   Old = Default, ht_put_new(Table, Key, Value)
    ).
ht_put_new(Table, Key, Value) :-
    \+ ht_get(Table, Key, _), insert(Table, Key-Value), resize(Table, 1).
ht_update(Table, Key, Old, Value) :-
    bucket(Table, Key, Buckets, Index, Pairs), selectchk(Key-Old, Pairs, Others),
    setarg(Index, Buckets, [Key-Value|Others]).

insert(Table, Key-Value) :- bucket(Table, Key, Buckets, Index, Pairs), setarg(Index, Buckets, [Key-Value|Pairs]).

resize(Table, Change) :-
    parts(Table, Before, Buckets), Size is Before + Change, setarg(1, Table, Size), functor(Buckets, _, Count),
    (   Size =< 2 * Count -> true
    ;   all_pairs(Table, Pairs), buckets(Size, Wider), setarg(2, Table, Wider), maplist(insert(Table), Pairs)
    ).

%! ht_del(+Table, +Key, ?Value)
%  Removes a key; fails if it is not there.
ht_del(Table, Key, Value) :-
    bucket(Table, Key, Buckets, Index, Pairs), selectchk(Key-Value, Pairs, Others),
    setarg(Index, Buckets, Others), resize(Table, -1).

%! ht_pairs(?Table, ?Pairs)
%! ht_keys(+Table, -Keys)
%  The pairs or the keys in order. An unbound Table is made from the pairs.
ht_pairs(Table, Pairs) :-
    (   var(Table) -> must_be(list(pair), Pairs), ht_new(Table), maplist(put_pair(Table), Pairs)
    ;   all_pairs(Table, Found), keysort(Found, Pairs)
    ).
ht_keys(Table, Keys) :- all_pairs(Table, Pairs), pairs_keys(Pairs, Found), sort(Found, Keys).

put_pair(Table, Key-Value) :- ht_put(Table, Key, Value).
