% Sets as lists in the standard order of terms, with no element twice.

:- module(ordsets, [
    is_ordset/1, list_to_ord_set/2, ord_empty/1, ord_memberchk/2, ord_add_element/3,
    ord_insert/3, ord_del_element/3, ord_selectchk/3, ord_union/2, ord_union/3, ord_union/4,
    ord_intersection/2, ord_intersection/3, ord_intersection/4, ord_intersect/2, ord_intersect/3,
    ord_disjoint/2, ord_subtract/3, ord_symdiff/3, ord_subset/2, ord_seteq/2
]).

%! is_ordset(@Term)
%  The term is a list in strictly ascending order.
is_ordset(Term) :- is_list(Term), ( Term = [First|Rest] -> ascending(Rest, First) ; true ).

ascending([], _).
ascending([X|Xs], Before) :- Before @< X, ascending(Xs, X).

%! list_to_ord_set(+List, -Set)
%  The set of a list's elements.
list_to_ord_set(List, Set) :- sort(List, Set).

%! ord_empty(?Set)
%  The empty set.
ord_empty([]).

%! ord_seteq(+Set, +Other)
%  The sets are the same.
ord_seteq(Set, Other) :- Set == Other.

%! ord_memberchk(@Element, +Set)
%  The element is in the set.
ord_memberchk(X, [Y|Ys]) :- ( X @> Y -> ord_memberchk(X, Ys) ; X == Y ).

%! ord_add_element(+Set, +Element, -New)
%! ord_insert(+Set, +Element, -New)
%  Adds an element.
ord_add_element(Set, X, New) :- ord_union(Set, [X], New).
ord_insert(Set, X, New) :- ord_union(Set, [X], New).

%! ord_del_element(+Set, +Element, -New)
%  Removes an element, if it is there.
ord_del_element(Set, X, New) :- ord_subtract(Set, [X], New).

%! ord_selectchk(+Element, ?Set, ?Rest)
%  Set is Rest with the element added, which Rest lacks.
ord_selectchk(X, Set, Rest) :-
    (   is_list(Set) -> ord_memberchk(X, Set), ord_subtract(Set, [X], Rest)
    ;   \+ ord_memberchk(X, Rest), ord_union(Rest, [X], Set)
    ).

%! ord_union(+Sets, -Union)
%! ord_union(+Set, +Other, -Union)
%! ord_union(+Set, +Other, -Union, -Added)
%  The elements of any of the sets; Added holds those that only Other has.
ord_union(Sets, Union) :- append(Sets, All), sort(All, Union).

ord_union([], Ys, Ys).
ord_union([X|Xs], Ys, Union) :- unite(Ys, X, Xs, Union).

ord_union(Set, Other, Union, Added) :- ord_union(Set, Other, Union), ord_subtract(Other, Set, Added).

unite([], X, Xs, [X|Xs]).
unite([Y|Ys], X, Xs, [Least|Union]) :-
    compare(Order, X, Y),
    (   Order == (<) -> Least = X, unite(Xs, Y, Ys, Union)
    ;   Order == (>) -> Least = Y, unite(Ys, X, Xs, Union)
    ;   Least = X, ord_union(Xs, Ys, Union)
    ).

%! ord_intersection(+Sets, -Common)
%! ord_intersection(+Set, +Other, -Common)
%! ord_intersect(+Set, +Other, -Common)
%! ord_intersection(+Set, +Other, -Common, -Rest)
%  The elements of all of the sets; Rest holds those that only Other has.
ord_intersection([], []).
ord_intersection([Set|Sets], Common) :- foldl(ord_intersection, Sets, Set, Common).

ord_intersection([], _, []).
ord_intersection([X|Xs], Ys, Common) :- meet(Ys, X, Xs, Common).

ord_intersect(Set, Other, Common) :- ord_intersection(Set, Other, Common).

ord_intersection(Set, Other, Common, Rest) :-
    ord_intersection(Set, Other, Common), ord_subtract(Other, Set, Rest).

meet([], _, _, []).
meet([Y|Ys], X, Xs, Common) :-
    compare(Order, X, Y),
    (   Order == (<) -> meet(Xs, Y, Ys, Common)
    ;   Order == (>) -> meet(Ys, X, Xs, Common)
    ;   Common = [X|Rest], ord_intersection(Xs, Ys, Rest)
    ).

%! ord_intersect(+Set, +Other)
%! ord_disjoint(+Set, +Other)
%  The sets share an element, or share none.
ord_intersect(Set, Other) :- \+ ord_intersection(Set, Other, []).
ord_disjoint(Set, Other) :- ord_intersection(Set, Other, []).

%! ord_subtract(+Set, +Other, -Rest)
%  The elements of Set that are not in Other.
ord_subtract([], _, []).
ord_subtract([X|Xs], Ys, Rest) :- without(Ys, X, Xs, Rest).

without([], X, Xs, [X|Xs]).
without([Y|Ys], X, Xs, Rest) :-
    compare(Order, X, Y),
    (   Order == (<) -> Rest = [X|More], ord_subtract(Xs, [Y|Ys], More)
    ;   Order == (>) -> without(Ys, X, Xs, Rest)
    ;   ord_subtract(Xs, Ys, Rest)
    ).

%! ord_symdiff(+Set, +Other, -Difference)
%  The elements of exactly one of the sets.
ord_symdiff(Set, Other, Difference) :-
    ord_subtract(Set, Other, Left), ord_subtract(Other, Set, Right), ord_union(Left, Right, Difference).

%! ord_subset(+Part, +Set)
%  Every element of Part is in Set.
ord_subset(Part, Set) :- ord_subtract(Part, Set, []).
