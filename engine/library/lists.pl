% Lists, and lists used as sets.

:- module(lists, [
    append/2, append/3, clumped/2, delete/3, flatten/2, intersection/3, is_set/1,
    last/2, list_to_set/2, max_list/2, max_member/2, max_member/3, member/2, memberchk/2,
    min_list/2, min_member/2, min_member/3, nextto/3, nth0/3, nth0/4, nth1/3, nth1/4, numlist/3,
    permutation/2, predsort/3, prefix/2, proper_length/2, reverse/2, same_length/2,
    select/3, select/4, selectchk/3, selectchk/4, subseq/3, subset/2, subtract/3, sum_list/2,
    sumlist/2, union/3
]).
:- meta_predicate max_member(2, -, +), min_member(2, -, +), predsort(3, +, -).

%! member(?Element, ?List)
%  Each element of a list.
member(X, List) :-
    '$skip_clashes'(X, List, Candidates),
    Candidates = [First|Rest],
    member_from(Rest, First, X).

% The tail comes first, so that the last element leaves no choice point.
member_from(_, X, X).
member_from([Next|Rest], _, X) :- member_from(Rest, Next, X).

%! memberchk(?Element, +List)
%  The first element that unifies.
memberchk(X, List) :-
    '$skip_clashes'(X, List, Candidates),
    (   Candidates = [First|Rest]
    ->  ( X = First -> true ; memberchk(X, Rest) )
    ;   Candidates \== [], type_error(list, Candidates)
    ).

%! append(?Front, ?Back, ?List)
%  List is Front followed by Back.
append([], Back, Back).
append([X|Front], Back, [X|List]) :- append(Front, Back, List).

%! append(+Lists, ?List)
%  Joins a list of lists.
append(Lists, List) :- must_be(list, Lists), append_all(Lists, List).

append_all([], []).
append_all([Front|Lists], List) :- append(Front, Back, List), append_all(Lists, Back).

%! prefix(?Front, ?List)
%  List starts with Front.
prefix(Front, List) :- append(Front, _, List).

%! select(?Element, ?List, ?Rest)
%  Rest is List without one occurrence of Element.
select(X, [First|Tail], Rest) :- select_from(Tail, First, X, Rest).

select_from(Tail, X, X, Tail).
select_from([Next|Tail], Kept, X, [Kept|Rest]) :- select_from(Tail, Next, X, Rest).

%! selectchk(?Element, +List, ?Rest)
%  Removes the first element that unifies.
selectchk(X, List, Rest) :- select(X, List, Found), !, Rest = Found.

%! select(?Old, ?OldList, ?New, ?NewList)
%  The lists differ in one place, where Old stands for New.
select(Old, [Old|Tail], New, [New|Tail]).
select(Old, [X|Olds], New, [X|News]) :- select(Old, Olds, New, News).

%! selectchk(?Old, ?OldList, ?New, ?NewList)
%  Replaces the first element that unifies.
selectchk(Old, Olds, New, News) :- select(Old, Olds, New, News), !.

%! nextto(?Left, ?Right, ?List)
%  Right follows Left.
nextto(Left, Right, [Left, Right|_]).
nextto(Left, Right, [_|Tail]) :- nextto(Left, Right, Tail).

%! delete(+List, @Pattern, -Rest)
%  Removes every element that would unify with Pattern.
delete([], _, []).
delete([X|Xs], Pattern, Rest) :-
    ( X \= Pattern -> Rest = [X|Kept] ; Rest = Kept ),
    delete(Xs, Pattern, Kept).

%! nth0(?Index, ?List, ?Element)
%  The element at an index, counted from 0.
nth0(Index, List, X) :- nth(Index, 0, List, X).

%! nth1(?Index, ?List, ?Element)
%  The element at an index, counted from 1.
nth1(Index, List, X) :- nth(Index, 1, List, X).

nth(Index, Base, List, X) :- integer(Index), !, Skip is Index - Base, Skip >= 0, after(Skip, List, X).
nth(Index, Base, List, X) :- var(Index), !, List = [First|Rest], indexed(Rest, First, X, Base, Index).
nth(Index, _, _, _) :- type_error(integer, Index).

after(Skip, List, X) :-
    (   Skip >= 4 -> List = [_, _, _, _|Rest], Left is Skip - 4, after(Left, Rest, X)
    ;   Skip =:= 0 -> List = [X|_]
    ;   List = [_|Rest], Left is Skip - 1, after(Left, Rest, X)
    ).

indexed(_, X, X, Index, Index).
indexed([Next|Rest], _, X, Here, Index) :- There is Here + 1, indexed(Rest, Next, X, There, Index).

%! nth0(?Index, ?List, ?Element, ?Rest)
%  Removes or inserts an element at an index, counted from 0.
nth0(Index, List, X, Rest) :- nth(Index, 0, List, X, Rest).

%! nth1(?Index, ?List, ?Element, ?Rest)
%  Removes or inserts an element at an index, counted from 1.
nth1(Index, List, X, Rest) :- nth(Index, 1, List, X, Rest).

nth(Index, Base, List, X, Rest) :- var(Index), !, taken(List, X, Rest, Base, Index).
nth(Index, Base, List, X, Rest) :-
    ( integer(Index), Index >= Base -> true ; Base =:= 0 -> must_be(nonneg, Index) ; must_be(positive_integer, Index) ),
    Skip is Index - Base, take(Skip, List, X, Rest).

take(0, List, X, Rest) :- !, List = [X|Rest].
take(Skip, [Y|List], X, [Y|Rest]) :- Left is Skip - 1, take(Left, List, X, Rest).

taken([X|Rest], X, Rest, Index, Index).
taken([Y|List], X, [Y|Rest], Here, Index) :- There is Here + 1, taken(List, X, Rest, There, Index).

%! last(?List, ?Last)
%  The last element.
last([First|Rest], Last) :- last_from(Rest, First, Last).

last_from([], Last, Last).
last_from([Next|Rest], _, Last) :- last_from(Rest, Next, Last).

%! same_length(?List, ?Other)
%  The lists are equally long.
same_length([], []).
same_length([_|Xs], [_|Ys]) :- same_length(Xs, Ys).

%! proper_length(@List, -Length)
%  The length of a proper list; fails on anything else.
proper_length(List, Length) :- '$skip_list'(Count, List, End), End == [], Length = Count.

%! reverse(?List, ?Reversed)
%  The same elements in the opposite order.
reverse(List, Reversed) :-
    ( var(List), is_list(Reversed) -> onto(Reversed, [], List) ; onto(List, [], Reversed) ).

onto([], Reversed, Reversed).
onto([X|Xs], Seen, Reversed) :- onto(Xs, [X|Seen], Reversed).

%! permutation(?List, ?Permuted)
%  Each order of the elements.
permutation(List, Permuted) :-
    must_be(list_or_partial_list, List),
    must_be(list_or_partial_list, Permuted),
    ( is_list(Permuted) -> same_length(Permuted, List) ; same_length(List, Permuted) ),
    permute(List, Permuted).

permute([], []).
permute([First|Tail], [X|Permuted]) :- select_from(Tail, First, X, Rest), permute(Rest, Permuted).

%! subseq(?List, ?Kept, ?Left)
%  Each way to deal the elements, in order, into two lists.
subseq([], [], []).
subseq([X|Xs], Kept, [X|Left]) :- subseq(Xs, Kept, Left).
subseq([X|Xs], [X|Kept], Left) :- subseq(Xs, Kept, Left).

%! flatten(+Nested, -Flat)
%  The elements of lists within lists, as one list.
flatten(Nested, Flat) :- leaves(Nested, Found, []), Flat = Found.

leaves(X, Flat, End) :-
    (   var(X) -> Flat = [X|End]
    ;   X = [First|Rest] -> leaves(First, Flat, Middle), leaves(Rest, Middle, End)
    ;   X == [] -> Flat = End
    ;   Flat = [X|End]
    ).

%! clumped(+List, -Pairs)
%  Each run of identical elements, as `Element-Count`.
clumped([], []).
clumped([X|Xs], [X-Count|Pairs]) :- run(Xs, X, 1, Count, Rest), clumped(Rest, Pairs).

run([Y|Ys], X, Seen, Count, Rest) :- X == Y, !, More is Seen + 1, run(Ys, X, More, Count, Rest).
run(Rest, _, Count, Count, Rest).

%! sum_list(+Numbers, -Sum)
%! sumlist(+Numbers, -Sum)
%  The sum of a list.
sum_list(Numbers, Sum) :- sum_from(Numbers, 0, Sum).
sumlist(Numbers, Sum) :- sum_from(Numbers, 0, Sum).

sum_from([], Sum, Sum).
sum_from([X|Xs], Before, Sum) :- After is Before + X, sum_from(Xs, After, Sum).

%! max_list(+Numbers, -Greatest)
%  The greatest number; fails on the empty list.
max_list([X|Xs], Greatest) :- greatest(Xs, X, Greatest).

greatest([], Best, Best).
greatest([X|Xs], Before, Best) :- After is max(Before, X), greatest(Xs, After, Best).

%! min_list(+Numbers, -Least)
%  The least number; fails on the empty list.
min_list([X|Xs], Least) :- least(Xs, X, Least).

least([], Best, Best).
least([X|Xs], Before, Best) :- After is min(Before, X), least(Xs, After, Best).

%! max_member(-Greatest, +List)
%! max_member(:AtMost, -Greatest, +List)
%  The last element in the standard order of terms, or in the order that `AtMost` tests.
max_member(Greatest, List) :- max_member(@=<, Greatest, List).
max_member(AtMost, Greatest, [X|Xs]) :- foldl(later(AtMost), Xs, X, Greatest).

later(AtMost, X, Before, After) :- ( call(AtMost, X, Before) -> After = Before ; After = X ).

%! min_member(-Least, +List)
%! min_member(:AtMost, -Least, +List)
%  The first element in the standard order of terms, or in the order that `AtMost` tests.
min_member(Least, List) :- min_member(@=<, Least, List).
min_member(AtMost, Least, [X|Xs]) :- foldl(earlier(AtMost), Xs, X, Least).

earlier(AtMost, X, Before, After) :- ( call(AtMost, Before, X) -> After = Before ; After = X ).

%! numlist(+Low, +High, -List)
%  The integers from Low to High; fails if there are none.
numlist(Low, High, List) :-
    must_be(integer, Low), must_be(integer, High), Low =< High, count_up(Low, High, List).

count_up(N, High, [N|Rest]) :- ( N < High -> Next is N + 1, count_up(Next, High, Rest) ; Rest = [] ).

%! is_set(@List)
%  A proper list with no element twice.
is_set(List) :- proper_length(List, Length), sort(List, Set), length(Set, Length).

%! list_to_set(+List, -Set)
%  Keeps the first of identical elements.
list_to_set(List, Set) :-
    must_be(list, List),
    numbered(List, 0, Pairs),
    sort(1, @<, Pairs, Distinct),
    sort(2, @<, Distinct, InOrder),
    pairs_keys(InOrder, Set).

numbered([], _, []).
numbered([X|Xs], N, [X-N|Pairs]) :- Next is N + 1, numbered(Xs, Next, Pairs).

%! subset(+Part, +Set)
%  Every element of Part is in Set.
subset([], _) :- !.
subset([X|Xs], Set) :- memberchk(X, Set), subset(Xs, Set).

%! subtract(+Set, +Unwanted, -Rest)
%  The elements of Set that are not in Unwanted.
subtract(Set, Unwanted, Rest) :- missing(Set, Unwanted, Rest, []).

%! union(+Set, +Other, -Union)
%  The elements of Set that are not in Other, and then Other.
union(Set, Other, Union) :- missing(Set, Other, Union, Other).

missing([], _, Found, End) :- !, Found = End.
missing([X|Xs], Other, Found, End) :-
    ( memberchk(X, Other) -> Found = Rest ; Found = [X|Rest] ),
    missing(Xs, Other, Rest, End).

%! intersection(+Set, +Other, -Common)
%  The elements of Set that are in Other.
intersection([], _, Common) :- !, Common = [].
intersection([X|Xs], Other, Common) :-
    ( memberchk(X, Other) -> Common = [X|Rest] ; Common = Rest ),
    intersection(Xs, Other, Rest).

%! predsort(:Compare, +List, -Sorted)
%  Sorts by `call(Compare, Order, A, B)`, and keeps one of the elements that compare `=`.
predsort(Compare, List, Sorted) :-
    must_be(list, List), length(List, Length),
    sort_front(Length, Compare, List, _, Found), !,
    Sorted = Found.

sort_front(0, _, Rest, Rest, []) :- !.
sort_front(1, _, [X|Rest], Rest, [X]) :- !.
sort_front(Length, Compare, List, Rest, Sorted) :-
    Half is Length // 2, Other is Length - Half,
    sort_front(Half, Compare, List, Middle, Left),
    sort_front(Other, Compare, Middle, Rest, Right),
    merge_by(Left, Right, Compare, Sorted).

merge_by([], Ys, _, Ys) :- !.
merge_by(Xs, [], _, Xs) :- !.
merge_by([X|Xs], [Y|Ys], Compare, Merged) :-
    call(Compare, Order, X, Y), !,
    (   Order == (<) -> Merged = [X|Rest], merge_by(Xs, [Y|Ys], Compare, Rest)
    ;   Order == (>) -> Merged = [Y|Rest], merge_by([X|Xs], Ys, Compare, Rest)
    ;   Order == (=), merge_by([X|Xs], Ys, Compare, Merged)
    ).
