% Lists of `Key-Value` pairs.

:- module(pairs, [
    pairs_keys_values/3, pairs_keys/2, pairs_values/2, group_pairs_by_key/2, transpose_pairs/2,
    map_list_to_pairs/3
]).
:- meta_predicate map_list_to_pairs(2, +, -).

%! pairs_keys_values(?Pairs, ?Keys, ?Values)
%  Pairs, and the lists of their keys and values.
pairs_keys_values(Pairs, Keys, Values) :-
    (   nonvar(Pairs) -> unzip(Pairs, Keys, Values)
    ;   nonvar(Keys) -> zip(Keys, Values, Pairs)
    ;   pairs_values_from(Values, Pairs), unzip(Pairs, Keys, Values)
    ).

unzip([], [], []).
unzip([Key-Value|Pairs], [Key|Keys], [Value|Values]) :- unzip(Pairs, Keys, Values).

zip([], [], []).
zip([Key|Keys], [Value|Values], [Key-Value|Pairs]) :- zip(Keys, Values, Pairs).

pairs_values_from([], []).
pairs_values_from([Value|Values], [_-Value|Pairs]) :- pairs_values_from(Values, Pairs).

%! pairs_keys(?Pairs, ?Keys)
%  The keys of the pairs.
pairs_keys([], []).
pairs_keys([Key-_|Pairs], [Key|Keys]) :- pairs_keys(Pairs, Keys).

%! pairs_values(?Pairs, ?Values)
%  The values of the pairs.
pairs_values([], []).
pairs_values([_-Value|Pairs], [Value|Values]) :- pairs_values(Pairs, Values).

%! group_pairs_by_key(+Pairs, -Groups)
%  Joins neighbours with identical keys into `Key-Values`.
group_pairs_by_key([], []).
group_pairs_by_key([Key-Value|Pairs], [Key-[Value|Values]|Groups]) :-
    same_key(Pairs, Key, Values, Rest),
    group_pairs_by_key(Rest, Groups).

same_key(Pairs, Key, Values, Rest) :-
    (   Pairs = [Next-Value|Later], Next == Key
    ->  Values = [Value|More], same_key(Later, Key, More, Rest)
    ;   Values = [], Rest = Pairs
    ).

%! transpose_pairs(+Pairs, -Transposed)
%  Swaps keys and values, and sorts on the new keys.
transpose_pairs(Pairs, Transposed) :-
    unzip(Pairs, Keys, Values), zip(Values, Keys, Swapped), keysort(Swapped, Transposed).

%! map_list_to_pairs(:Goal, +List, -Pairs)
%  Gives each element the key that `call(Goal, Element, Key)` finds.
map_list_to_pairs(Goal, List, Pairs) :- maplist(Goal, List, Keys), zip(Keys, List, Pairs).
