% Building goals and taking them apart.

:- module(prolog_code, [
    comma_list/2, semicolon_list/2, mkconj/3, mkdisj/3, pi_head/2, most_general_goal/2, extend_goal/3,
    is_control_goal/1
]).

%! comma_list(?Conjunction, ?Goals)
%! semicolon_list(?Disjunction, ?Goals)
%  A term nested with `,` or `;`, and the list of its parts.
comma_list(Conjunction, Goals) :- nested(',', Conjunction, Goals).
semicolon_list(Disjunction, Goals) :- nested(;, Disjunction, Goals).

nested(Name, Term, Parts) :-
    (   var(Term), is_list(Parts) -> Parts = [First|Rest], joined(Rest, First, Name, Term)
    ;   parts(Name, Term, Found, []), Parts = Found
    ).

joined([], Last, _, Last).
joined([Next|Rest], First, Name, Term) :- Term =.. [Name, First, Tail], joined(Rest, Next, Name, Tail).

parts(Name, Term) -->
    ( { compound(Term), Term =.. [Name, Left, Right] } -> parts(Name, Left), parts(Name, Right) ; [Term] ).

%! mkconj(?Left, ?Right, -Conjunction)
%! mkdisj(?Left, ?Right, -Disjunction)
%  Joins two goals, leaving out one that would make no difference.
mkconj(Left, Right, Both) :- ( Left == true -> Both = Right ; Right == true -> Both = Left ; Both = (Left, Right) ).
mkdisj(Left, Right, Either) :- ( fails(Left) -> Either = Right ; fails(Right) -> Either = Left ; Either = (Left ; Right) ).

fails(Goal) :- ( Goal == fail -> true ; Goal == false ).

%! pi_head(?Indicator, ?Head)
%  A predicate's indicator and its most general head, both with the same module if any.
pi_head(Indicator, Head) :-
    (   ( subsumes_term(_:_, Indicator) ; subsumes_term(_:_, Head) )
    ->  Indicator = Module:Inner, Head = Module:Plain, pi_head(Inner, Plain)
    ;   subsumes_term(_//_, Indicator)
    ->  Indicator = Name//Visible,
        ( var(Head) -> Arity is Visible + 2, functor(Head, Name, Arity) ; functor(Head, Name, Arity), Visible is Arity - 2 )
    ;   Indicator = Name/Arity, functor(Head, Name, Arity)
    ).

%! most_general_goal(+Goal, -General)
%  The goal with a new variable for each argument.
most_general_goal(Goal, General) :- must_be(callable, Goal), pi_head(Indicator, Goal), pi_head(Indicator, General).

%! extend_goal(+Closure, +Arguments, -Goal)
%  The goal that calling the closure with these further arguments would run.
extend_goal(Closure, Arguments, Goal) :-
    (   var(Closure) -> Goal =.. [call, Closure|Arguments]
    ;   Closure = Module:Plain -> Goal = Module:Extended, extend_goal(Plain, Arguments, Extended)
    ;   must_be(callable, Closure), Closure =.. Parts, append(Parts, Arguments, All), Goal =.. All
    ).

%! is_control_goal(@Goal)
%  The goal is made with `,`, `;`, `->`, `*->` or `\+`.
is_control_goal(Goal) :- nonvar(Goal), \+ \+ memberchk(Goal, [(_, _), (_ ; _), '|'(_, _), (_ -> _), (_ *-> _), \+ _]).
