% Maps from keys to values, as AVL trees.
%
% A tree is `t` or `t(Key, Value, Tilt, Left, Right)`. Tilt is `<` when the left side is the
% taller, `>` when the right is, and `-` when they are level.

:- module(assoc, [
    empty_assoc/1, is_assoc/1, get_assoc/3, get_assoc/5, put_assoc/4, del_assoc/4, gen_assoc/3,
    list_to_assoc/2, ord_list_to_assoc/2, assoc_to_list/2, assoc_to_keys/2, assoc_to_values/2,
    min_assoc/3, max_assoc/3, del_min_assoc/4, del_max_assoc/4, map_assoc/2, map_assoc/3
]).
:- meta_predicate map_assoc(1, ?), map_assoc(2, ?, ?).

%! empty_assoc(?Assoc)
%  The map with no keys.
empty_assoc(t).

%! is_assoc(@Term)
%  The term is a balanced tree with its keys in order.
is_assoc(Term) :- height(Term, _), assoc_to_keys(Term, Keys), is_ordset(Keys).

height(Tree, Height) :-
    nonvar(Tree),
    (   Tree = t(_, _, Tilt, Left, Right)
    ->  height(Left, L), height(Right, R), abs(L - R) =< 1, tilt(L, R, Found), Tilt == Found,
        Height is max(L, R) + 1
    ;   Tree = t, Height = 0
    ).

tilt(Left, Right, Tilt) :- ( Left > Right -> Tilt = (<) ; Left < Right -> Tilt = (>) ; Tilt = (-) ).

check(Assoc) :- var(Assoc), !, instantiation_error(Assoc).
check(t) :- !.
check(t(_, _, _, _, _)) :- !.
check(Other) :- type_error(assoc, Other).

%! get_assoc(+Key, +Assoc, ?Value)
%  The value of a key; fails if it has none.
get_assoc(Key, Assoc, Value) :- check(Assoc), find(Assoc, Key, Value).

find(t(K, V, _, Left, Right), Key, Value) :-
    compare(Order, Key, K),
    ( Order == (<) -> find(Left, Key, Value) ; Order == (>) -> find(Right, Key, Value) ; Value = V ).

%! get_assoc(+Key, +Assoc, ?Old, -NewAssoc, ?New)
%  Replaces the value of a key that is there.
get_assoc(Key, Assoc, Old, NewAssoc, New) :-
    get_assoc(Key, Assoc, Old), insert(Assoc, Key, New, NewAssoc, _).

%! gen_assoc(?Key, +Assoc, ?Value)
%  Each key in order, with its value.
gen_assoc(Key, Assoc, Value) :-
    ( ground(Key) -> get_assoc(Key, Assoc, Value) ; check(Assoc), entry(Assoc, Key, Value) ).

entry(t(K, V, _, Left, Right), Key, Value) :-
    ( entry(Left, Key, Value) ; Key = K, Value = V ; entry(Right, Key, Value) ).

%! put_assoc(+Key, +Assoc, +Value, -NewAssoc)
%  Adds a key, or replaces its value.
put_assoc(Key, Assoc, Value, NewAssoc) :- check(Assoc), insert(Assoc, Key, Value, NewAssoc, _).

insert(t, Key, Value, t(Key, Value, -, t, t), taller).
insert(t(K, V, Tilt, Left, Right), Key, Value, Tree, Change) :-
    compare(Order, Key, K),
    (   Order == (<)
    ->  insert(Left, Key, Value, New, Below),
        (   Below == same -> Tree = t(K, V, Tilt, New, Right), Change = same
        ;   lean_left(Tilt, K, V, New, Right, Tree), growth(Tilt, Change)
        )
    ;   Order == (>)
    ->  insert(Right, Key, Value, New, Below),
        (   Below == same -> Tree = t(K, V, Tilt, Left, New), Change = same
        ;   lean_right(Tilt, K, V, Left, New, Tree), growth(Tilt, Change)
        )
    ;   Tree = t(K, Value, Tilt, Left, Right), Change = same
    ).

growth(Tilt, Change) :- ( Tilt == (-) -> Change = taller ; Change = same ).

% Rebuilds a node that had this tilt, now that its left side has gained a level on its right.
lean_left(>, K, V, Left, Right, t(K, V, -, Left, Right)).
lean_left(-, K, V, Left, Right, t(K, V, <, Left, Right)).
lean_left(<, K, V, t(LK, LV, Tilt, A, B), Right, Tree) :-
    (   Tilt == (<) -> Tree = t(LK, LV, -, A, t(K, V, -, B, Right))
    ;   Tilt == (-) -> Tree = t(LK, LV, >, A, t(K, V, <, B, Right))
    ;   lift(B, LK, LV, A, K, V, Right, Tree)
    ).

lean_right(<, K, V, Left, Right, t(K, V, -, Left, Right)).
lean_right(-, K, V, Left, Right, t(K, V, >, Left, Right)).
lean_right(>, K, V, Left, t(RK, RV, Tilt, A, B), Tree) :-
    (   Tilt == (>) -> Tree = t(RK, RV, -, t(K, V, -, Left, A), B)
    ;   Tilt == (-) -> Tree = t(RK, RV, <, t(K, V, >, Left, A), B)
    ;   lift(A, K, V, Left, RK, RV, B, Tree)
    ).

% A double rotation: the inner grandchild becomes the root.
lift(t(K, V, Tilt, B, C), LK, LV, A, RK, RV, D, t(K, V, -, t(LK, LV, L, A, B), t(RK, RV, R, C, D))) :-
    lifted(Tilt, L, R).

lifted(<, -, >).
lifted(-, -, -).
lifted(>, <, -).

%! del_assoc(+Key, +Assoc, ?Value, -NewAssoc)
%  Removes a key; fails if it is not there.
del_assoc(Key, Assoc, Value, NewAssoc) :- check(Assoc), remove(Assoc, Key, Value, NewAssoc, _).

remove(t(K, V, Tilt, Left, Right), Key, Value, Tree, Change) :-
    compare(Order, Key, K),
    (   Order == (<)
    ->  remove(Left, Key, Value, New, Below), rebuild(Below, >, t(K, V, Tilt, New, Right), Tree, Change)
    ;   Order == (>)
    ->  remove(Right, Key, Value, New, Below), rebuild(Below, <, t(K, V, Tilt, Left, New), Tree, Change)
    ;   Value = V,
        (   Tilt \== (>), max_assoc(Left, Next, _)
        ->  remove(Left, Next, Moved, New, Below),
            rebuild(Below, >, t(Next, Moved, Tilt, New, Right), Tree, Change)
        ;   min_assoc(Right, Next, _)
        ->  remove(Right, Next, Moved, New, Below),
            rebuild(Below, <, t(Next, Moved, Tilt, Left, New), Tree, Change)
        ;   Tree = t, Change = shorter
        )
    ).

rebuild(same, _, Tree, Tree, same).
rebuild(shorter, Toward, t(K, V, Tilt, Left, Right), Tree, Change) :-
    (   Toward == (<) -> lean_left(Tilt, K, V, Left, Right, Tree)
    ;   lean_right(Tilt, K, V, Left, Right, Tree)
    ),
    ( arg(3, Tree, -) -> Change = shorter ; Change = same ).

%! min_assoc(+Assoc, -Key, -Value)
%! max_assoc(+Assoc, -Key, -Value)
%  The least or the greatest key, with its value.
min_assoc(t(K, V, _, Left, _), Key, Value) :-
    ( Left == t -> Key = K, Value = V ; min_assoc(Left, Key, Value) ).
max_assoc(t(K, V, _, _, Right), Key, Value) :-
    ( Right == t -> Key = K, Value = V ; max_assoc(Right, Key, Value) ).

%! del_min_assoc(+Assoc, ?Key, ?Value, -NewAssoc)
%! del_max_assoc(+Assoc, ?Key, ?Value, -NewAssoc)
%  Removes the least or the greatest key.
del_min_assoc(Assoc, Key, Value, New) :- min_assoc(Assoc, Key, Value), remove(Assoc, Key, _, New, _).
del_max_assoc(Assoc, Key, Value, New) :- max_assoc(Assoc, Key, Value), remove(Assoc, Key, _, New, _).

%! list_to_assoc(+Pairs, -Assoc)
%  The map of `Key-Value` pairs with distinct keys.
list_to_assoc(Pairs, Assoc) :-
    keysort(Pairs, Sorted),
    ( from_sorted(Sorted, Found) -> Assoc = Found ; domain_error(unique_key_pairs, Pairs) ).

%! ord_list_to_assoc(+Pairs, -Assoc)
%  The map of pairs that are sorted by distinct keys.
ord_list_to_assoc(Pairs, Assoc) :-
    must_be(list, Pairs),
    ( from_sorted(Pairs, Found) -> Assoc = Found ; domain_error(key_ordered_pairs, Pairs) ).

from_sorted(Pairs, Assoc) :-
    pairs_keys(Pairs, Keys), is_ordset(Keys), length(Keys, Size), build(Size, Pairs, [], Assoc, _).

build(0, Pairs, Pairs, t, 0) :- !.
build(Size, Pairs, Rest, t(K, V, Tilt, Left, Right), Height) :-
    Before is Size // 2, After is Size - Before - 1,
    build(Before, Pairs, [K-V|Later], Left, L),
    build(After, Later, Rest, Right, R),
    tilt(L, R, Tilt), Height is L + 1.

%! assoc_to_list(+Assoc, -Pairs)
%! assoc_to_keys(+Assoc, -Keys)
%! assoc_to_values(+Assoc, -Values)
%  The pairs, the keys or the values, in the order of the keys.
assoc_to_list(Assoc, Pairs) :- check(Assoc), entries(Assoc, Pairs, []).
assoc_to_keys(Assoc, Keys) :- assoc_to_list(Assoc, Pairs), pairs_keys(Pairs, Keys).
assoc_to_values(Assoc, Values) :- assoc_to_list(Assoc, Pairs), pairs_values(Pairs, Values).

entries(t) --> [].
entries(t(K, V, _, Left, Right)) --> entries(Left), [K-V], entries(Right).

%! map_assoc(:Goal, +Assoc)
%! map_assoc(:Goal, +Assoc, -NewAssoc)
%  Calls the goal on each value, or maps each to a new one.
map_assoc(Goal, Assoc) :- assoc_to_values(Assoc, Values), maplist(Goal, Values).
map_assoc(Goal, Assoc, NewAssoc) :- check(Assoc), map(Assoc, Goal, NewAssoc).

map(t, _, t).
map(t(K, V, Tilt, Left, Right), Goal, t(K, W, Tilt, NewLeft, NewRight)) :-
    map(Left, Goal, NewLeft), call(Goal, V, W), map(Right, Goal, NewRight).
