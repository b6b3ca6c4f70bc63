% Lambda expressions in the notation `\X^Y^Goal`. library(lambda) is this library.

:- module(lambda, [
    op(201, xfx, +\),
    (\)/1, (\)/2, (\)/3, (\)/4, (\)/5, (\)/6, (\)/7, (+\)/2, (+\)/3, (+\)/4, (+\)/5, (+\)/6, (+\)/7, (+\)/8,
    (^)/3, (^)/4, (^)/5, (^)/6, (^)/7, (^)/8
]).
:- meta_predicate
    \(0), \(1, ?), \(2, ?, ?), \(3, ?, ?, ?),
    \(4, ?, ?, ?, ?), \(5, ?, ?, ?, ?, ?), \(6, ?, ?, ?, ?, ?, ?), +\(?, 0),
    +\(?, 1, ?), +\(?, 2, ?, ?), +\(?, 3, ?, ?, ?), +\(?, 4, ?, ?, ?, ?),
    +\(?, 5, ?, ?, ?, ?, ?), +\(?, 6, ?, ?, ?, ?, ?, ?), ^(?, 0, ?), ^(?, 1, ?, ?),
    ^(?, 2, ?, ?, ?), ^(?, 3, ?, ?, ?, ?), ^(?, 4, ?, ?, ?, ?, ?), ^(?, 5, ?, ?, ?, ?, ?, ?).

%! \(:Lambda)
%! \(:Lambda, ?A)
%! \(:Lambda, ?A, ?B)
%! \(:Lambda, ?A, ?B, ?C)
%! \(:Lambda, ?A, ?B, ?C, ?D)
%! \(:Lambda, ?A, ?B, ?C, ?D, ?E)
%! \(:Lambda, ?A, ?B, ?C, ?D, ?E, ?F)
%  Calls a copy of `X^Y^Goal` on the arguments.
\(Lambda) :- +\([], Lambda).
\(Lambda, A) :- +\([], Lambda, A).
\(Lambda, A, B) :- +\([], Lambda, A, B).
\(Lambda, A, B, C) :- +\([], Lambda, A, B, C).
\(Lambda, A, B, C, D) :- +\([], Lambda, A, B, C, D).
\(Lambda, A, B, C, D, E) :- +\([], Lambda, A, B, C, D, E).
\(Lambda, A, B, C, D, E, F) :- +\([], Lambda, A, B, C, D, E, F).

%! +\(?Free, :Lambda)
%! +\(?Free, :Lambda, ?A)
%! +\(?Free, :Lambda, ?A, ?B)
%! +\(?Free, :Lambda, ?A, ?B, ?C)
%! +\(?Free, :Lambda, ?A, ?B, ?C, ?D)
%! +\(?Free, :Lambda, ?A, ?B, ?C, ?D, ?E)
%! +\(?Free, :Lambda, ?A, ?B, ?C, ?D, ?E, ?F)
%  The same, with a copy that shares the variables of Free.
+\(Free, Lambda) :- copy_term_nat(Free-Lambda, Free-Copy), complete(Copy).
+\(Free, Lambda, A) :- copy_term_nat(Free-Lambda, Free-Copy), call(Copy, A).
+\(Free, Lambda, A, B) :- copy_term_nat(Free-Lambda, Free-Copy), call(Copy, A, B).
+\(Free, Lambda, A, B, C) :- copy_term_nat(Free-Lambda, Free-Copy), call(Copy, A, B, C).
+\(Free, Lambda, A, B, C, D) :- copy_term_nat(Free-Lambda, Free-Copy), call(Copy, A, B, C, D).
+\(Free, Lambda, A, B, C, D, E) :- copy_term_nat(Free-Lambda, Free-Copy), call(Copy, A, B, C, D, E).
+\(Free, Lambda, A, B, C, D, E, F) :- copy_term_nat(Free-Lambda, Free-Copy), call(Copy, A, B, C, D, E, F).

%! ^(?Parameter, :Body, ?A)
%! ^(?Parameter, :Body, ?A, ?B)
%! ^(?Parameter, :Body, ?A, ?B, ?C)
%! ^(?Parameter, :Body, ?A, ?B, ?C, ?D)
%! ^(?Parameter, :Body, ?A, ?B, ?C, ?D, ?E)
%! ^(?Parameter, :Body, ?A, ?B, ?C, ?D, ?E, ?F)
%  Binds the parameter to the first argument, and calls the body on the others.
^(A, Body, A) :- complete(Body).
^(A, Body, A, B) :- call(Body, B).
^(A, Body, A, B, C) :- call(Body, B, C).
^(A, Body, A, B, C, D) :- call(Body, B, C, D).
^(A, Body, A, B, C, D, E) :- call(Body, B, C, D, E).
^(A, Body, A, B, C, D, E, F) :- call(Body, B, C, D, E, F).

complete(Goal) :-
    strip_module(Goal, _, Plain), ( subsumes_term(_^_, Plain) -> existence_error(lambda_parameter, Goal) ; call(Goal) ).
