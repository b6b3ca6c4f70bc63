% Counts, sums and extremes over the solutions of a goal, and the grouping behind bagof/3.

:- module(aggregate, [
    aggregate_all/3, aggregate_all/4, aggregate/3, aggregate/4, foreach/2, '$bags'/5, free_variables/4
]).
:- meta_predicate
    aggregate_all(?, 0, -), aggregate_all(?, ?, 0, -), aggregate(?, ^, -), aggregate(?, ?, ^, -),
    foreach(0, 0).

% The rest of bagof/3 and setof/3, once they have found the witness: the goal's free variables.
'$bags'(Kind, Witness, Template, Goal, Result) :-
    (   Witness == []
    ->  findall(Template, Goal, Bag), Bag \== []
    ;   findall(Witness-Template, Goal, Pairs),
        share_variables(Pairs, _),
        keysort(Pairs, Sorted),
        group_pairs_by_key(Sorted, Groups),
        member(Witness-Bag, Groups)
    ),
    ( Kind == set -> sort(Bag, Result) ; Result = Bag ).

% Makes witnesses that are variants of each other identical, so that sorting brings them together.
share_variables([], _).
share_variables([Witness-_|Pairs], Shared) :-
    ( ground(Witness) -> true ; term_variables(Witness, Variables), append(Variables, _, Shared) ),
    share_variables(Pairs, Shared).

%! aggregate_all(+Summary, :Goal, -Result)
%  Sums up all solutions as `count`, `sum(E)`, `max(E)`, `min(E)`, `max(E, Witness)`,
%  `min(E, Witness)`, `bag(T)`, `set(T)`, or a compound term of these.
aggregate_all(Summary, _, _) :- var(Summary), !, instantiation_error(Summary).
aggregate_all(count, Goal, Count) :- !, aggregate_all(sum(1), Goal, Count).
aggregate_all(sum(Value), Goal, Sum) :- !,
    State = state(0, _),
    \+ ( call(Goal), arg(1, State, Before), After is Before + Value, nb_setarg(1, State, After), fail ),
    arg(1, State, Sum).
aggregate_all(max(Value), Goal, Best) :- !, best(>, Value, [], Goal, Best, _).
aggregate_all(min(Value), Goal, Best) :- !, best(<, Value, [], Goal, Best, _).
aggregate_all(max(Value, Witness), Goal, Result) :- !,
    best(>, Value, Witness, Goal, Best, Found), Result = max(Best, Found).
aggregate_all(min(Value, Witness), Goal, Result) :- !,
    best(<, Value, Witness, Goal, Best, Found), Result = min(Best, Found).
aggregate_all(Summary, Goal, Result) :-
    template(Summary, Template), findall(Template, Goal, Items), summarise(Summary, Items, Result).

% The variable keeps the state from being a constant that calls could share.
best(Order, Expression, Witness, Goal, Best, Found) :-
    State = state(none, _),
    \+ (   call(Goal), Value is Expression, arg(1, State, Before),
           ( Before == none -> true ; Order == (>) -> Value > Before ; Value < Before ),
           nb_setarg(1, State, Value), nb_setarg(2, State, Witness),
           fail ),
    \+ arg(1, State, none), State = state(Best, Found).

%! aggregate_all(+Summary, +Distinct, :Goal, -Result)
%  Like aggregate_all/3, but solutions that agree on Distinct and on the summary count once.
aggregate_all(Summary, Distinct, Goal, Result) :-
    template(Summary, Template),
    findall(Distinct-Template, Goal, Pairs), sort(Pairs, Sorted), pairs_values(Sorted, Items),
    summarise(Summary, Items, Result).

%! aggregate(+Summary, :Goal, -Result)
%! aggregate(+Summary, +Distinct, :Goal, -Result)
%  A summary for each binding of the goal's free variables, as bagof/3 and setof/3 group them.
aggregate(Summary, Goal, Result) :-
    template(Summary, Template), bagof(Template, Goal, Items), summarise(Summary, Items, Result).

aggregate(Summary, Distinct, Goal, Result) :-
    template(Summary, Template),
    setof(Distinct-Template, Goal, Pairs), pairs_values(Pairs, Items),
    summarise(Summary, Items, Result).

% What to keep of each solution.
template(Summary, Template) :-
    must_be(nonvar, Summary),
    (   simple(Summary, Template) -> true
    ;   compound(Summary), Summary =.. [_|Parts], maplist(simple, Parts, Template) -> true
    ;   domain_error(aggregate_template, Summary)
    ).

simple(count, 1).
simple(count(Value), Value).
simple(sum(Value), Value).
simple(max(Value), Value).
simple(min(Value), Value).
simple(max(Value, Witness), Value-Witness).
simple(min(Value, Witness), Value-Witness).
simple(bag(Value), Value).
simple(set(Value), Value).

summarise(count, Items, Count) :- !, length(Items, Count).
summarise(count(_), Items, Count) :- !, length(Items, Count).
summarise(sum(_), Items, Sum) :- !, sum_list(Items, Sum).
summarise(max(_), Items, Best) :- !, aggregate_all(max(X), member(X, Items), Best).
summarise(min(_), Items, Best) :- !, aggregate_all(min(X), member(X, Items), Best).
summarise(max(_, _), Items, Best) :- !, aggregate_all(max(X, W), member(X-W, Items), Best).
summarise(min(_, _), Items, Best) :- !, aggregate_all(min(X, W), member(X-W, Items), Best).
summarise(bag(_), Items, Bag) :- !, Bag = Items.
summarise(set(_), Items, Set) :- !, sort(Items, Set).
summarise(Summary, Rows, Result) :-
    Summary =.. [Name|Parts], foldl(column, Parts, Results, Rows, _), Result =.. [Name|Results].

column(Summary, Result, Rows, Rests) :-
    maplist(first, Rows, Items, Rests), summarise(Summary, Items, Result).

first([Item|Rest], Item, Rest).

%! free_variables(+Goal, @Template, +Known, -Variables)
%  Puts before Known the other variables of a goal that are not in Template, under `\+`, or bound by `^`, bagof/3 or setof/3.
free_variables(Goal, Template, Known, Variables) :-
    must_be(acyclic, Goal), phrase(free(Template-Known, Goal), Found), term_variables(Found, New), append(New, Known, Variables).

free(Bound, Term) -->
    (   { var(Term) } -> ( { sub_var(Term, Bound) } -> [] ; [Term] )
    ;   { atomic(Term) ; Term = (\+ _) ; Term = not(_) } -> []
    ;   { Term = Own^Goal } -> free(Own-Bound, Goal)
    ;   { Term = bagof(Own, Goal, List) ; Term = setof(Own, Goal, List) } -> free(Own-Bound, Goal-List)
    ;   { Term =.. [_|Arguments] }, foldl(free(Bound), Arguments)
    ).

%! foreach(:Generator, :Goal)
%  The conjunction of Goal's instances, one for each solution of Generator.
foreach(Generator, Goal) :-
    term_variables(Generator, Own),
    template_of(8, Own, Goal, Template, Pairs, []), pairs_keys_values(Pairs, Holes, Parts),
    term_variables(Own-Holes-Template, All), append(Own, Shared, All), append(Holes, Deep, Shared), append(Parts, Deep, Values),
    copy_term_nat(Own-Shared-Template, Plain),
    findall(Own, Generator, Solutions),
    call_instances(Solutions, Values, Plain).

% Takes the parts without the generator's variables out of a goal, so that no instance copies them.
template_of(Depth, Own, Term, Template) -->
    (   { atomic(Term) } -> { Template = Term }
    ;   { term_variables(Term, Variables), \+ ( member(A, Own), member(B, Variables), A == B ) } -> [Template-Term]
    ;   { compound(Term), Depth > 0 }
    ->  { Term =.. [Name|Arguments], Left is Depth - 1 }, foldl(template_of(Left, Own), Arguments, Parts),
        { Template =.. [Name|Parts] }
    ;   { Template = Term }
    ).

call_instances([], _, _).
call_instances([Own|Solutions], Values, Plain) :-
    copy_term(Plain, Own-Values-Goal), call(Goal), call_instances(Solutions, Values, Plain).
