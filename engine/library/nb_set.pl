% Sets of terms that keep their elements on backtracking. Variants count as one element.
%
% A set is `nb_set(Size, Root)`, over a trie on the bits of each element's hash. A node is `[]`
% or `node(Element, Zero, One)`, so adding an element writes only one new leaf.

:- module(nb_set, [
    empty_nb_set/1, add_nb_set/2, add_nb_set/3, size_nb_set/2, gen_nb_set/2, nb_set_to_list/2
]).

%! empty_nb_set(?Set)
%  A new, empty set.
empty_nb_set(Set) :- Set =.. [nb_set, 0, []].

%! add_nb_set(+Element, +Set)
%! add_nb_set(+Element, +Set, ?IsNew)
%  Adds a copy of the element. IsNew tells whether it was missing; given `false`, nothing is added.
add_nb_set(Element, Set) :- add_nb_set(Element, Set, _).
add_nb_set(Element, Set, IsNew) :- variant_hash(Element, Hash), add(2, Set, Hash, Element, Set, IsNew).

add(Index, Parent, Hash, Element, Set, IsNew) :-
    arg(Index, Parent, Node),
    (   Node == []
    ->  IsNew = true,
        nb_setarg(Index, Parent, node(Element, [], [])),
        arg(1, Set, Size), Larger is Size + 1, nb_setarg(1, Set, Larger)
    ;   arg(1, Node, Held), Held =@= Element
    ->  IsNew = false
    ;   Branch is 2 + (Hash /\ 1), Rest is Hash >> 1, add(Branch, Node, Rest, Element, Set, IsNew)
    ).

%! size_nb_set(+Set, -Size)
%  The number of elements.
size_nb_set(nb_set(Size, _), Size).

%! nb_set_to_list(+Set, -List)
%! gen_nb_set(+Set, ?Element)
%  The elements in the standard order, as a list or one at a time.
nb_set_to_list(nb_set(_, Root), List) :- elements(Root, Found, []), sort(Found, List).
gen_nb_set(Set, Element) :- nb_set_to_list(Set, List), member(Element, List).

elements([]) --> [].
elements(node(Element, Zero, One)) --> [Element], elements(Zero), elements(One).
