% The predicates that share work among threads elsewhere. An engine has one, so here the goals run in turn.

:- module(thread, [
    concurrent/3, concurrent_maplist/2, concurrent_maplist/3, concurrent_maplist/4, concurrent_forall/2,
    concurrent_forall/3, concurrent_and/2, concurrent_and/3, first_solution/3
]).
:- meta_predicate
    concurrent(+, :, +), concurrent_maplist(1, +), concurrent_maplist(2, ?, ?), concurrent_maplist(3, ?, ?, ?),
    concurrent_forall(0, 0), concurrent_forall(0, 0, +), concurrent_and(0, 0), concurrent_and(0, 0, +),
    first_solution(-, :, +).

%! concurrent(+Threads, :Goals, +Options)
%! concurrent_maplist(:Goal, +List)
%! concurrent_maplist(:Goal, ?List, ?Second)
%! concurrent_maplist(:Goal, ?List, ?Second, ?Third)
%  Calls each goal once, in turn.
concurrent(Threads, Qualified, Options) :-
    must_be(positive_integer, Threads), must_be(list, Options), goals(Qualified, Module, Goals),
    maplist(once_in(Module), Goals).
concurrent_maplist(Goal, As) :- maplist(once_with(Goal), As).
concurrent_maplist(Goal, As, Bs) :- maplist(once_with(Goal), As, Bs).
concurrent_maplist(Goal, As, Bs, Cs) :- maplist(once_with(Goal), As, Bs, Cs).

goals(Qualified, Module, Goals) :- strip_module(Qualified, Module, Goals), must_be(list, Goals).

once_in(Module, Goal) :- call(Module:Goal), !.

once_with(Goal, A) :- call(Goal, A), !.
once_with(Goal, A, B) :- call(Goal, A, B), !.
once_with(Goal, A, B, C) :- call(Goal, A, B, C), !.

%! concurrent_forall(:Generator, :Test)
%! concurrent_forall(:Generator, :Test, +Options)
%! concurrent_and(:Generator, :Test)
%! concurrent_and(:Generator, :Test, +Options)
%  As forall/2, and as a conjunction.
concurrent_forall(Generator, Test) :- forall(Generator, Test).
concurrent_forall(Generator, Test, Options) :- must_be(list, Options), forall(Generator, Test).
concurrent_and(Generator, Test) :- call(Generator), call(Test).
concurrent_and(Generator, Test, Options) :- must_be(list, Options), concurrent_and(Generator, Test).

%! first_solution(?Template, :Goals, +Options)
%  The template from the first goal. With `on_fail(continue)` or `on_error(continue)`, the next goal is tried if
%  one fails or throws. A goal that never ends keeps the others from starting.
first_solution(Template, Qualified, Options) :-
    '$check_options'(Options, first_solution_option, [on_fail-oneof([stop, continue]), on_error-oneof([stop, continue])]),
    goals(Qualified, Module, Goals), member(Goal, Goals),
    catch(findall(Template, once(Module:Goal), Found), error(Formal, Context),
          ( \+ option(on_error(continue), Options), throw(error(Formal, Context)) )),
    ( Found = [_] ; \+ option(on_fail(continue), Options) ), !,
    Found = [Template].
