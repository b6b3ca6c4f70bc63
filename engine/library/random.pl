% Random numbers and choices. All of them follow `set_random(seed(N))`.

:- module(random, [
    random/1, random/3, random_between/3, random_member/2, random_select/3, random_permutation/2,
    random_subseq/3, randseq/3, randset/3, maybe/0, maybe/1, maybe/2, random_perm2/4, random_numlist/4
]).

%! random(-Float)
%  A float between 0 and 1.
random(Float) :- Float is random_float.

%! random(+Low, +High, -Number)
%  A number from Low up to, but not including, High; an integer if both are.
random(Low, High, Number) :-
    (   integer(Low), integer(High) -> Number is Low + random(High - Low)
    ;   must_be(number, Low), must_be(number, High), Number is Low + (High - Low) * random_float
    ).

%! random_between(+Low, +High, -Integer)
%  An integer from Low to High; fails if there is none.
random_between(Low, High, Integer) :-
    must_be(integer, Low), must_be(integer, High), Low =< High,
    Integer is Low + random(High - Low + 1).

%! random_member(-Element, +List)
%  One element; fails on the empty list.
random_member(Element, List) :-
    must_be(list, List), length(List, Length), Length > 0,
    Index is random(Length), nth0(Index, List, Element).

%! random_select(?Element, ?List, ?Rest)
%  Removes one element from List, or inserts one into Rest.
random_select(Element, List, Rest) :-
    (   is_list(List) -> length(List, Places), Places > 0
    ;   must_be(list, Rest), length([Element|Rest], Places)
    ),
    Index is random(Places), nth0(Index, List, Element, Rest).

%! random_permutation(?List, ?Shuffled)
%  The elements of either list in a random order.
random_permutation(List, Shuffled) :- \+ is_list(List), is_list(Shuffled), !, shuffle(Shuffled, List).
random_permutation(List, Shuffled) :- must_be(list, List), shuffle(List, Shuffled).

shuffle(List, Shuffled) :-
    map_list_to_pairs(lot, List, Pairs), keysort(Pairs, Sorted), pairs_values(Sorted, Shuffled).

lot(_, Key) :- Key is random(1 << 59).

%! random_subseq(+List, -Kept, -Left)
%  Deals each element at random into one of two lists.
random_subseq(List, Kept, Left) :- partition(heads, List, Kept, Left).

heads(_) :- maybe.

%! random_perm2(?A, ?B, ?First, ?Second)
%  First and Second are A and B, in either order.
random_perm2(A, B, First, Second) :- ( maybe -> A-B = First-Second ; A-B = Second-First ).

%! random_numlist(+Probability, +Low, +High, -List)
%  Keeps each integer from Low to High with the given probability.
random_numlist(Probability, Low, High, List) :- findall(Integer, ( between(Low, High, Integer), maybe(Probability) ), List).

%! randset(+Count, +High, -Set)
%! randseq(+Count, +High, -List)
%  So many distinct integers from 1 to High, in order or shuffled.
randset(Count, High, Set) :-
    must_be(nonneg, Count), must_be(nonneg, High), Count =< High,
    Low is High - Count + 1, findall(Top, between(Low, High, Top), Tops),
    empty_assoc(None), foldl(draw, Tops, None, Drawn), assoc_to_keys(Drawn, Set).
randseq(Count, High, List) :- randset(Count, High, Set), shuffle(Set, List).

% Floyd's method: a number that was drawn before stands for the newest one in range.
draw(Top, Before, After) :-
    Number is 1 + random(Top),
    ( get_assoc(Number, Before, _) -> New = Top ; New = Number ),
    put_assoc(New, Before, drawn, After).

%! maybe
%! maybe(+Probability)
%! maybe(+Chances, +Total)
%  Succeeds half of the time, or with the given probability.
maybe :- random(2) =:= 0.
maybe(Probability) :- must_be(between(0.0, 1.0), Probability), random_float < Probability.
maybe(Chances, Total) :- must_be(nonneg, Chances), random(Total) < Chances.
