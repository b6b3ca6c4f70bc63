% A goal applied to each element of a list.
%
% Each worker takes a list first, so that indexing leaves no choice point.

:- module(apply, [
    maplist/2, maplist/3, maplist/4, maplist/5, maplist/6, maplist/7, foldl/4, foldl/5, foldl/6,
    foldl/7, scanl/4, scanl/5, scanl/6, include/3, exclude/3, partition/4, partition/5, convlist/3
]).
:- meta_predicate
    maplist(1, ?), maplist(2, ?, ?), maplist(3, ?, ?, ?), maplist(4, ?, ?, ?, ?),
    maplist(5, ?, ?, ?, ?, ?), maplist(6, ?, ?, ?, ?, ?, ?),
    foldl(3, ?, +, -), foldl(4, ?, ?, +, -), foldl(5, ?, ?, ?, +, -), foldl(6, ?, ?, ?, ?, +, -),
    scanl(3, ?, +, -), scanl(4, ?, ?, +, -), scanl(5, ?, ?, ?, +, -),
    include(1, +, -), exclude(1, +, -), partition(1, +, -, -), partition(2, +, -, -, -),
    convlist(2, +, -).

%! maplist(:Goal, ?As)
%! maplist(:Goal, ?As, ?Bs)
%! maplist(:Goal, ?As, ?Bs, ?Cs)
%! maplist(:Goal, ?As, ?Bs, ?Cs, ?Ds)
%! maplist(:Goal, ?As, ?Bs, ?Cs, ?Ds, ?Es)
%! maplist(:Goal, ?As, ?Bs, ?Cs, ?Ds, ?Es, ?Fs)
%  Calls the goal on the elements at each position of the lists.
maplist(Goal, As) :- map(As, Goal).
maplist(Goal, As, Bs) :- map(As, Bs, Goal).
maplist(Goal, As, Bs, Cs) :- map(As, Bs, Cs, Goal).
maplist(Goal, As, Bs, Cs, Ds) :- map(As, Bs, Cs, Ds, Goal).
maplist(Goal, As, Bs, Cs, Ds, Es) :- map(As, Bs, Cs, Ds, Es, Goal).
maplist(Goal, As, Bs, Cs, Ds, Es, Fs) :- map(As, Bs, Cs, Ds, Es, Fs, Goal).

map([], _).
map([A|As], Goal) :- call(Goal, A), map(As, Goal).

map([], [], _).
map([A|As], [B|Bs], Goal) :- call(Goal, A, B), map(As, Bs, Goal).

map([], [], [], _).
map([A|As], [B|Bs], [C|Cs], Goal) :- call(Goal, A, B, C), map(As, Bs, Cs, Goal).

map([], [], [], [], _).
map([A|As], [B|Bs], [C|Cs], [D|Ds], Goal) :- call(Goal, A, B, C, D), map(As, Bs, Cs, Ds, Goal).

map([], [], [], [], [], _).
map([A|As], [B|Bs], [C|Cs], [D|Ds], [E|Es], Goal) :-
    call(Goal, A, B, C, D, E), map(As, Bs, Cs, Ds, Es, Goal).

map([], [], [], [], [], [], _).
map([A|As], [B|Bs], [C|Cs], [D|Ds], [E|Es], [F|Fs], Goal) :-
    call(Goal, A, B, C, D, E, F), map(As, Bs, Cs, Ds, Es, Fs, Goal).

%! foldl(:Goal, ?As, +Start, -End)
%! foldl(:Goal, ?As, ?Bs, +Start, -End)
%! foldl(:Goal, ?As, ?Bs, ?Cs, +Start, -End)
%! foldl(:Goal, ?As, ?Bs, ?Cs, ?Ds, +Start, -End)
%  Threads a value through the lists: `call(Goal, Element..., Before, After)`.
foldl(Goal, As, Start, End) :- fold(As, Goal, Start, End).
foldl(Goal, As, Bs, Start, End) :- fold(As, Bs, Goal, Start, End).
foldl(Goal, As, Bs, Cs, Start, End) :- fold(As, Bs, Cs, Goal, Start, End).
foldl(Goal, As, Bs, Cs, Ds, Start, End) :- fold(As, Bs, Cs, Ds, Goal, Start, End).

fold([], _, End, End).
fold([A|As], Goal, Before, End) :- call(Goal, A, Before, After), fold(As, Goal, After, End).

fold([], [], _, End, End).
fold([A|As], [B|Bs], Goal, Before, End) :-
    call(Goal, A, B, Before, After), fold(As, Bs, Goal, After, End).

fold([], [], [], _, End, End).
fold([A|As], [B|Bs], [C|Cs], Goal, Before, End) :-
    call(Goal, A, B, C, Before, After), fold(As, Bs, Cs, Goal, After, End).

fold([], [], [], [], _, End, End).
fold([A|As], [B|Bs], [C|Cs], [D|Ds], Goal, Before, End) :-
    call(Goal, A, B, C, D, Before, After), fold(As, Bs, Cs, Ds, Goal, After, End).

%! scanl(:Goal, ?As, +Start, -Values)
%! scanl(:Goal, ?As, ?Bs, +Start, -Values)
%! scanl(:Goal, ?As, ?Bs, ?Cs, +Start, -Values)
%  Like foldl, but gives the start and every value after it.
scanl(Goal, As, Start, [Start|Values]) :- scan(As, Goal, Start, Values).
scanl(Goal, As, Bs, Start, [Start|Values]) :- scan(As, Bs, Goal, Start, Values).
scanl(Goal, As, Bs, Cs, Start, [Start|Values]) :- scan(As, Bs, Cs, Goal, Start, Values).

scan([], _, _, []).
scan([A|As], Goal, Before, [After|Values]) :-
    call(Goal, A, Before, After), scan(As, Goal, After, Values).

scan([], [], _, _, []).
scan([A|As], [B|Bs], Goal, Before, [After|Values]) :-
    call(Goal, A, B, Before, After), scan(As, Bs, Goal, After, Values).

scan([], [], [], _, _, []).
scan([A|As], [B|Bs], [C|Cs], Goal, Before, [After|Values]) :-
    call(Goal, A, B, C, Before, After), scan(As, Bs, Cs, Goal, After, Values).

%! include(:Test, +List, -Passed)
%  The elements that pass a test.
include(Test, List, Passed) :- passing(List, Test, Passed).

passing([], _, []).
passing([X|Xs], Test, Passed) :-
    ( call(Test, X) -> Passed = [X|Rest] ; Passed = Rest ),
    passing(Xs, Test, Rest).

%! exclude(:Test, +List, -Failed)
%  The elements that fail a test.
exclude(Test, List, Failed) :- split(List, Test, _, Failed).

%! partition(:Test, +List, -Passed, -Failed)
%  The elements that pass a test, and the others.
partition(Test, List, Passed, Failed) :- split(List, Test, Passed, Failed).

split([], _, [], []).
split([X|Xs], Test, Passed, Failed) :-
    (   call(Test, X) -> Passed = [X|Rest], split(Xs, Test, Rest, Failed)
    ;   Failed = [X|Rest], split(Xs, Test, Passed, Rest)
    ).

%! partition(:Compare, +List, -Less, -Equal, -Greater)
%  Sorts elements into three lists by `call(Compare, Element, Order)`.
partition(Compare, List, Less, Equal, Greater) :- deal(List, Compare, Less, Equal, Greater).

deal([], _, [], [], []).
deal([X|Xs], Compare, Less, Equal, Greater) :-
    call(Compare, X, Order),
    (   Order == (<) -> Less = [X|Rest], deal(Xs, Compare, Rest, Equal, Greater)
    ;   Order == (=) -> Equal = [X|Rest], deal(Xs, Compare, Less, Rest, Greater)
    ;   must_be(oneof([<, =, >]), Order), Greater = [X|Rest], deal(Xs, Compare, Less, Equal, Rest)
    ).

%! convlist(:Goal, +List, -Results)
%  Like maplist/3, but leaves out the elements on which the goal fails.
convlist(Goal, List, Results) :- convert(List, Goal, Results).

convert([], _, []).
convert([X|Xs], Goal, Results) :-
    ( call(Goal, X, Y) -> Results = [Y|Rest] ; Results = Rest ),
    convert(Xs, Goal, Rest).
