% Priority queues, as pairing heaps. The least priority in the standard order comes first.
%
% A heap is `heap(Tree, Size)`, and a tree is `nil` or `t(Key, Priority, Subtrees)`.

:- module(heaps, [
    empty_heap/1, singleton_heap/3, is_heap/1, heap_size/2, add_to_heap/4, get_from_heap/4,
    delete_from_heap/4, min_of_heap/3, min_of_heap/5, merge_heaps/3, list_to_heap/2, heap_to_list/2
]).

%! empty_heap(?Heap)
%! singleton_heap(?Heap, ?Priority, ?Key)
%  A heap with no entry, or with one.
empty_heap(heap(nil, 0)).
singleton_heap(heap(t(Key, Priority, []), 1), Priority, Key).

%! is_heap(@Term)
%  The term is a heap.
is_heap(Term) :-
    subsumes_term(heap(_, _), Term), Term = heap(Tree, Size), integer(Size),
    ( Tree == nil -> Size =:= 0 ; subsumes_term(t(_, _, _), Tree), Size > 0 ).

%! heap_size(+Heap, -Size)
%  The number of entries.
heap_size(heap(_, Size), Size).

%! add_to_heap(+Heap, +Priority, ?Key, -New)
%  Adds an entry.
add_to_heap(heap(Tree, Size), Priority, Key, heap(New, Larger)) :-
    link(Tree, t(Key, Priority, []), New), Larger is Size + 1.

link(nil, Tree, Tree).
link(t(Key, Priority, Subtrees), Other, Tree) :-
    (   Other = t(OtherKey, OtherPriority, Others), OtherPriority @=< Priority
    ->  Tree = t(OtherKey, OtherPriority, [t(Key, Priority, Subtrees)|Others])
    ;   Other == nil -> Tree = t(Key, Priority, Subtrees)
    ;   Tree = t(Key, Priority, [Other|Subtrees])
    ).

%! get_from_heap(+Heap, ?Priority, ?Key, -New)
%  Removes the first entry; fails on an empty heap.
get_from_heap(heap(t(Key, Priority, Subtrees), Size), Priority, Key, heap(New, Smaller)) :-
    link_pairs(Subtrees, New), Smaller is Size - 1.

link_pairs([], nil).
link_pairs([First|Trees], Tree) :-
    (   Trees = [Second|Rest]
    ->  link(First, Second, Pair), link_pairs(Rest, Later), link(Pair, Later, Tree)
    ;   Tree = First
    ).

%! delete_from_heap(+Heap, ?Priority, +Key, -New)
%  Removes the first entry with this key.
delete_from_heap(Heap, Priority, Key, New) :-
    get_from_heap(Heap, First, FirstKey, Rest),
    (   First-FirstKey = Priority-Key -> New = Rest
    ;   delete_from_heap(Rest, Priority, Key, Smaller), add_to_heap(Smaller, First, FirstKey, New)
    ).

%! min_of_heap(+Heap, ?Priority, ?Key)
%! min_of_heap(+Heap, ?Priority, ?Key, ?NextPriority, ?NextKey)
%  The first entry, or the first two.
min_of_heap(heap(t(Key, Priority, _), _), Priority, Key).
min_of_heap(Heap, Priority, Key, NextPriority, NextKey) :-
    get_from_heap(Heap, Priority, Key, Rest), min_of_heap(Rest, NextPriority, NextKey).

%! merge_heaps(+Heap, +Other, -Merged)
%  The entries of both heaps.
merge_heaps(heap(Left, L), heap(Right, R), heap(Tree, Size)) :- link(Left, Right, Tree), Size is L + R.

%! list_to_heap(+Pairs, -Heap)
%  The heap of `Priority-Key` pairs.
list_to_heap(Pairs, Heap) :- must_be(list, Pairs), foldl(add_pair, Pairs, heap(nil, 0), Heap).

add_pair(Priority-Key, Heap, New) :- add_to_heap(Heap, Priority, Key, New).

%! heap_to_list(+Heap, -Pairs)
%  The entries as `Priority-Key`, in order.
heap_to_list(Heap, Pairs) :-
    (   get_from_heap(Heap, Priority, Key, Rest)
    ->  Pairs = [Priority-Key|More], heap_to_list(Rest, More)
    ;   Pairs = []
    ).
