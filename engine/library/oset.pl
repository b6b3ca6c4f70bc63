% The `oset_` names for ordered sets.

:- module(oset, [
    oset_is/1, oset_union/3, oset_int/3, oset_diff/3, oset_addel/3, oset_delel/3, oset_dunion/2, oset_dint/2, oset_power/2
]).

%! oset_is(@Term)
%! oset_union(+Set, +Other, -Union)
%! oset_int(+Set, +Other, -Common)
%! oset_diff(+Set, +Other, -Rest)
%! oset_addel(+Set, +Element, -Larger)
%! oset_delel(+Set, +Element, -Smaller)
%  As is_ordset/1, ord_union/3, ord_intersection/3, ord_subtract/3, ord_add_element/3 and ord_del_element/3.
oset_is(Term) :- is_ordset(Term).
oset_union(Set, Other, Union) :- ord_union(Set, Other, Union).
oset_int(Set, Other, Common) :- ord_intersection(Set, Other, Common).
oset_diff(Set, Other, Rest) :- ord_subtract(Set, Other, Rest).
oset_addel(Set, Element, Larger) :- ord_add_element(Set, Element, Larger).
oset_delel(Set, Element, Smaller) :- ord_del_element(Set, Element, Smaller).

%! oset_dunion(+Sets, -Union)
%! oset_dint(+Sets, -Common)
%! oset_power(+Set, -Subsets)
%  The union or the intersection of a list of sets; the set of all subsets.
oset_dunion(Sets, Union) :- ord_union(Sets, Union).
oset_dint([Set|Sets], Common) :- foldl(ord_intersection, Sets, Set, Common).
oset_power(Set, Subsets) :- reverse(Set, Reversed), foldl(with_and_without, Reversed, [[]], All), sort(All, Subsets).

with_and_without(Element, Subsets, All) :- maplist(append([Element]), Subsets, Larger), append(Larger, Subsets, All).
