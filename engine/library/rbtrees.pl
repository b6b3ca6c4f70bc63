% The `rb_` names for ordered maps. The trees are those of library(assoc).

:- module(rbtrees, [
    rb_new/1, rb_empty/1, is_rbtree/1, rb_lookup/3, rb_in/3, rb_insert/4, rb_insert_new/4,
    rb_update/4, rb_update/5, rb_apply/4, rb_delete/3, rb_delete/4, rb_min/3, rb_max/3,
    rb_del_min/4, rb_del_max/4, rb_visit/2, rb_keys/2, rb_size/2, rb_map/2, rb_map/3, rb_fold/4,
    list_to_rbtree/2, ord_list_to_rbtree/2, rb_next/4, rb_previous/4, rb_clone/3, rb_partial_map/4
]).
:- meta_predicate rb_apply(+, +, 2, -), rb_map(+, 1), rb_map(+, 2, -), rb_fold(3, +, +, -), rb_partial_map(+, +, 2, -).

%! rb_new(-Tree)
%! rb_empty(?Tree)
%! is_rbtree(@Term)
%  The empty map; a test for any map.
rb_new(Tree) :- empty_assoc(Tree).
rb_empty(Tree) :- empty_assoc(Tree).
is_rbtree(Term) :- is_assoc(Term).

%! rb_lookup(+Key, ?Value, +Tree)
%! rb_in(?Key, ?Value, +Tree)
%  The value of a key; each key with its value.
rb_lookup(Key, Value, Tree) :- get_assoc(Key, Tree, Value).
rb_in(Key, Value, Tree) :- gen_assoc(Key, Tree, Value).

%! rb_insert(+Tree, +Key, +Value, -New)
%! rb_insert_new(+Tree, +Key, +Value, -New)
%  Sets the value of any key, or of one that is not there yet.
rb_insert(Tree, Key, Value, New) :- put_assoc(Key, Tree, Value, New).
rb_insert_new(Tree, Key, Value, New) :- \+ get_assoc(Key, Tree, _), put_assoc(Key, Tree, Value, New).

%! rb_update(+Tree, +Key, +Value, -New)
%! rb_update(+Tree, +Key, ?Old, +Value, -New)
%! rb_apply(+Tree, +Key, :Goal, -New)
%  Replaces the value of a key that is there.
rb_update(Tree, Key, Value, New) :- get_assoc(Key, Tree, _, New, Value).
rb_update(Tree, Key, Old, Value, New) :- get_assoc(Key, Tree, Old, New, Value).
rb_apply(Tree, Key, Goal, New) :- get_assoc(Key, Tree, Old, New, Value), call(Goal, Old, Value).

%! rb_delete(+Tree, +Key, -New)
%! rb_delete(+Tree, +Key, ?Value, -New)
%  Removes a key; fails if it is not there.
rb_delete(Tree, Key, New) :- del_assoc(Key, Tree, _, New).
rb_delete(Tree, Key, Value, New) :- del_assoc(Key, Tree, Value, New).

%! rb_min(+Tree, -Key, -Value)
%! rb_max(+Tree, -Key, -Value)
%! rb_del_min(+Tree, -Key, -Value, -New)
%! rb_del_max(+Tree, -Key, -Value, -New)
%  Finds or removes the least or the greatest key.
rb_min(Tree, Key, Value) :- min_assoc(Tree, Key, Value).
rb_max(Tree, Key, Value) :- max_assoc(Tree, Key, Value).
rb_del_min(Tree, Key, Value, New) :- del_min_assoc(Tree, Key, Value, New).
rb_del_max(Tree, Key, Value, New) :- del_max_assoc(Tree, Key, Value, New).

%! rb_next(+Tree, +Key, -Next, -Value)
%! rb_previous(+Tree, +Key, -Previous, -Value)
%  The key after or before one that is there, and its value.
rb_next(Tree, Key, Next, Value) :- get_assoc(Key, Tree, _), nearest(Tree, Key, >, Next-Value).
rb_previous(Tree, Key, Previous, Value) :- get_assoc(Key, Tree, _), nearest(Tree, Key, <, Previous-Value).

nearest(t(Here, Value, _, Left, Right), Key, Side, Pair) :-
    ( Side == (>) -> Nearer = Left, Further = Right ; Nearer = Right, Further = Left ),
    (   compare(Side, Here, Key)
    ->  ( nearest(Nearer, Key, Side, Found) -> Pair = Found ; Pair = Here-Value )
    ;   nearest(Further, Key, Side, Pair)
    ).

%! rb_visit(+Tree, -Pairs)
%! rb_keys(+Tree, -Keys)
%! rb_size(+Tree, -Size)
%  The pairs or the keys in order, or their number.
rb_visit(Tree, Pairs) :- assoc_to_list(Tree, Pairs).
rb_keys(Tree, Keys) :- assoc_to_keys(Tree, Keys).
rb_size(Tree, Size) :- assoc_to_list(Tree, Pairs), length(Pairs, Size).

%! rb_map(+Tree, :Goal)
%! rb_map(+Tree, :Goal, -New)
%! rb_fold(:Goal, +Tree, +Start, -End)
%  Calls a goal on each value, or folds it over each `Key-Value`.
rb_map(Tree, Goal) :- map_assoc(Goal, Tree).
rb_map(Tree, Goal, New) :- map_assoc(Goal, Tree, New).
rb_fold(Goal, Tree, Start, End) :- assoc_to_list(Tree, Pairs), foldl(Goal, Pairs, Start, End).

%! rb_partial_map(+Tree, +Keys, :Goal, -New)
%! rb_clone(+Tree, -New, -Pairs)
%  Maps the values of some keys that are there; or gives each key a fresh variable, and lists the new pairs.
rb_partial_map(Tree, Keys, Goal, New) :- foldl(apply_at(Goal), Keys, Tree, New).
rb_clone(Tree, New, Pairs) :- map_assoc(fresh, Tree, New), assoc_to_list(New, Pairs).

apply_at(Goal, Key, Tree, New) :- rb_apply(Tree, Key, Goal, New).

fresh(_, _).

%! list_to_rbtree(+Pairs, -Tree)
%! ord_list_to_rbtree(+Pairs, -Tree)
%  The map of `Key-Value` pairs.
list_to_rbtree(Pairs, Tree) :- sort(1, @<, Pairs, Sorted), ord_list_to_assoc(Sorted, Tree).
ord_list_to_rbtree(Pairs, Tree) :- ord_list_to_assoc(Pairs, Tree).
