% Conditions that give `true` or `false` as their last argument, and so stay sound on unbound terms.
% library(reif) is this library.

:- module(reif, [
    if_/3, (=)/3, dif/3, (',')/3, (;)/3, cond_t/3, memberd_t/3, tfilter/3, tpartition/4, tmember/2, tmember_t/3
]).
:- meta_predicate
    if_(1, 0, 0), ','(1, 1, ?), ;(1, 1, ?), cond_t(1, 0, ?), tfilter(2, ?, ?), tpartition(2, ?, ?, ?), tmember(2, ?),
    tmember_t(2, ?, ?).

%! if_(:Condition, :Then, :Else)
%! cond_t(:Condition, :Then, ?Truth)
%  Calls a branch for each truth value that the condition gives.
if_(Condition, Then, Else) :- truth(Condition, Truth), ( Truth == true -> call(Then) ; call(Else) ).
cond_t(Condition, Then, Truth) :- if_(Condition, ( Then, Truth = true ), Truth = false).

truth(Condition, Truth) :- call(Condition, Truth), ( ( Truth == true ; Truth == false ) -> true ; must_be(boolean, Truth) ).

%! =(?Left, ?Right, ?Truth)
%! dif(?Left, ?Right, ?Truth)
%  Whether the terms are equal, or different. Unless that is decided, both answers are given.
=(Left, Right, Truth) :-
    (   Left == Right -> Truth = true
    ;   Left \= Right -> Truth = false
    ;   Truth = true, Left = Right
    ;   Truth = false, dif(Left, Right)
    ).
dif(Left, Right, Truth) :- =(Left, Right, Equal), ( Equal == true -> Truth = false ; Truth = true ).

%! ','(:First, :Second, ?Truth)
%! ;(:Either, :Or, ?Truth)
%  Both conditions hold, or one does.
','(First, Second, Truth) :- if_(First, call(Second, Truth), Truth = false).
;(Either, Or, Truth) :- if_(Either, Truth = true, call(Or, Truth)).

%! memberd_t(?Element, ?List, ?Truth)
%! tmember_t(:Condition, ?List, ?Truth)
%! tmember(:Condition, ?List)
%  Some element is equal to the given one, or meets the condition.
memberd_t(Element, List, Truth) :- some(List, =(Element), Truth).
tmember_t(Condition, List, Truth) :- some(List, Condition, Truth).
tmember(Condition, List) :- some(List, Condition, true).

some([], _, false).
some([Item|Items], Condition, Truth) :-
    truth(call(Condition, Item), Found), ( Found == true -> Truth = true ; some(Items, Condition, Truth) ).

%! tfilter(:Condition, ?List, ?Passed)
%! tpartition(:Condition, ?List, ?Passed, ?Failed)
%  The elements that meet the condition, and the others.
tfilter(Condition, List, Passed) :- split(List, Condition, Passed, _).
tpartition(Condition, List, Passed, Failed) :- split(List, Condition, Passed, Failed).

split([], _, [], []).
split([Item|Items], Condition, Passed, Failed) :-
    truth(call(Condition, Item), Truth),
    (   Truth == true -> Passed = [Item|Rest], split(Items, Condition, Rest, Failed)
    ;   Failed = [Item|Rest], split(Items, Condition, Passed, Rest)
    ).
