% Whole dicts, and lists of dicts as the rows of a table.

:- module(dicts, [
    dict_keys/2, dict_size/2, dict_same_keys/2, mapdict/2, mapdict/3, dicts_same_tag/2, dicts_same_keys/2,
    dicts_to_same_keys/3, dicts_to_compounds/4, dict_fill/4, dict_no_fill/3, dicts_slice/3, dicts_join/3,
    dicts_join/4
]).
:- meta_predicate mapdict(2, +), mapdict(3, +, -), dicts_to_same_keys(+, 3, -), dicts_to_compounds(?, ?, 3, ?).

%! dict_keys(+Dict, -Keys)
%! dict_size(+Dict, -Count)
%  The keys in order, and their number.
dict_keys(Dict, Keys) :- must_be(dict, Dict), dict_pairs(Dict, _, Pairs), pairs_keys(Pairs, Keys).
dict_size(Dict, Count) :- must_be(dict, Dict), functor(Dict, _, Arity), Count is Arity // 2.

%! dict_same_keys(?Dict, ?Other)
%  The dicts have the same keys. One may be unbound.
dict_same_keys(Dict, Other) :-
    ( var(Dict) -> dict_keys(Other, Keys), has_keys(Keys, Dict) ; dict_keys(Dict, Keys), has_keys(Keys, Other) ).

has_keys(Keys, Dict) :-
    ( var(Dict) -> must_be(list, Keys), pairs_keys(Pairs, Keys), dict_pairs(Dict, _, Pairs) ; dict_keys(Dict, Keys) ).

%! mapdict(:Goal, +Dict)
%! mapdict(:Goal, +Dict, -New)
%  Calls the goal on each key and value, and on the value that the key has in New.
mapdict(Goal, Dict) :- keys_values(Dict, _, Keys, Values), maplist(Goal, Keys, Values).
mapdict(Goal, Dict, New) :-
    keys_values(Dict, Tag, Keys, Values), maplist(Goal, Keys, Values, Results),
    pairs_keys_values(Pairs, Keys, Results), dict_create(New, Tag, Pairs).

keys_values(Dict, Tag, Keys, Values) :-
    must_be(dict, Dict), dict_pairs(Dict, Tag, Pairs), pairs_keys_values(Pairs, Keys, Values).

%! dicts_same_tag(+Dicts, ?Tag)
%! dicts_same_keys(+Dicts, ?Keys)
%  All the dicts have this tag, or these keys.
dicts_same_tag(Dicts, Tag) :- maplist(has_tag(Tag), Dicts).
dicts_same_keys(Dicts, Keys) :- maplist(has_keys(Keys), Dicts).

has_tag(Tag, Dict) :- is_dict(Dict, Tag).

%! dicts_to_same_keys(+Dicts, :Fill, -Filled)
%! dicts_to_compounds(?Dicts, ?Keys, :Fill, ?Rows)
%  Gives each dict all the keys that any has, or makes it a term with an argument for each key.
%  `call(Fill, Key, Dict, Value)` gives a missing value.
dicts_to_same_keys(Dicts, Fill, Filled) :- all_keys(Dicts, Keys), maplist(filled(Keys, Fill), Dicts, Filled).
dicts_to_compounds(Dicts, Keys, Fill, Rows) :-
    ( var(Keys) -> all_keys(Dicts, Keys) ; true ), maplist(row(Keys, Fill), Dicts, Rows).

all_keys(Dicts, Keys) :- must_be(list, Dicts), maplist(dict_keys, Dicts, Sets), ord_union(Sets, Keys).

filled(Keys, Fill, Dict, Filled) :-
    is_dict(Dict, Tag), maplist(value(Dict, Fill), Keys, Values), dict_of(Tag, Keys, Values, Filled).

value(Dict, Fill, Key, Value) :- ( get_dict(Key, Dict, Found) -> Value = Found ; call(Fill, Key, Dict, Value) ).

dict_of(Tag, Keys, Values, Dict) :- pairs_keys_values(Pairs, Keys, Values), dict_create(Dict, Tag, Pairs).

row(Keys, Fill, Dict, Row) :-
    (   var(Dict) -> compound_name_arguments(Row, Tag, Values), dict_of(Tag, Keys, Values, Dict)
    ;   is_dict(Dict, Tag), ( atom(Tag) -> Name = Tag ; Name = row ),
        maplist(value(Dict, Fill), Keys, Values), compound_name_arguments(Row, Name, Values)
    ).

%! dict_fill(?Given, +Key, +Dict, -Value)
%! dict_no_fill(+Key, +Dict, -Value)
%  Ways to fill in a missing value: with a copy of one term, or not at all.
dict_fill(Given, _, _, Value) :- copy_term(Given, Value).
dict_no_fill(_, _, _) :- fail.

%! dicts_slice(+Keys, +Dicts, -Slices)
%  Keeps only these keys in each dict.
dicts_slice(Keys, Dicts, Slices) :- maplist(slice(Keys), Dicts, Slices).

slice(Keys, Dict, Slice) :-
    must_be(dict, Dict), dict_pairs(Dict, Tag, Pairs), include(is_among(Keys), Pairs, Kept), dict_create(Slice, Tag, Kept).

is_among(Keys, Key-_) :- memberchk(Key, Keys).

%! dicts_join(+Key, +Dicts, -Joined)
%! dicts_join(+Key, +Dicts, +Others, -Joined)
%  Merges the dicts that have one value for the key, and sorts them by it. Their other values must agree.
dicts_join(Key, Dicts, Joined) :-
    map_list_to_pairs(get_dict_ex(Key), Dicts, Pairs), keysort(Pairs, Sorted), group_pairs_by_key(Sorted, Groups),
    maplist(merged, Groups, Joined).
dicts_join(Key, Dicts, Others, Joined) :- must_be(list, Dicts), must_be(list, Others), append(Dicts, Others, All), dicts_join(Key, All, Joined).

merged(_-[First|Rest], Merged) :- foldl(merge_two, Rest, First, Merged).

merge_two(Dict, Earlier, Merged) :- Dict >:< Earlier, put_dict(Dict, Earlier, Merged).
