% Constrained variables, and the queue that runs their propagators to a fixpoint.
%
% The attribute is fd(Min, Max, Domain, OnValue, OnBounds, OnDomain), whose last three list the
% propagators that each kind of change wakes. ('$sum_bounds'/4 reads the first two.)
%
% A propagator is p(Dead, IsQueued, Constraint). revise//2 narrows the constraint's variables, and binds
% Dead once it has no more to do. It may prune less than it could, but must decide the constraint when
% all is bound. The grammar rules here and in the other files describe what they add to the queue.

propagate(Rule) :- call(Rule, Queue, End), run(Queue, End).

% Bounds can chase each other for ever in domains without an end, as in X #> Y, Y #> X, X #> 0. So
% one run follows only this many changes to such domains. That also keeps a recursion such as
% N #> 0, M #= N - 1 on an unknown N from revising all its earlier levels at each new one.
run(Queue, End) :- run(Queue, End, 32).

run(Queue, End, Patience) :-
    (   var(Queue) -> true ; Queue = [Item|Rest], run_item(Item, Rest, End, Patience) ).

run_item(Propagator, Rest, End0, Patience) :-
    Propagator = p(Dead, _, Constraint), !,
    (   var(Dead) -> setarg(2, Propagator, false), revise(Constraint, Dead, End0, End) ; End = End0 ),
    run(Rest, End, Patience).
run_item(each(Propagators), Rest, End0, Patience) :-
    revise_each(Propagators, End0, End),
    run(Rest, End, Patience).
run_item(unbounded(Propagators), Rest, End0, Patience) :-
    (   Patience > 0 -> wake(Propagators, End0, End) ; End = End0 ),
    Left is Patience - 1,
    run(Rest, End, Left).

revise_each([]) --> [].
revise_each([p(Dead, _, Constraint)|Rest]) -->
    (   { var(Dead) } -> revise(Constraint, Dead) ; [] ),
    revise_each(Rest).

wake([]) --> [].
wake([Propagator|Rest]) -->
    { Propagator = p(Dead, IsQueued, _) },
    (   { var(Dead), IsQueued == false } -> { setarg(2, Propagator, true) }, [Propagator] ; [] ),
    wake(Rest).

% Queues a new propagator, which Event on any of the variables wakes: `value`, `bounds` or `domain`.
post(Constraint, Event, Variables) -->
    { Propagator = p(_, true, Constraint), attach(Variables, Event, Propagator) },
    [Propagator].

attach([], _, _).
attach([Variable|Variables], Event, Propagator) :-
    (   var(Variable)
    ->  state(Variable, Old), subscribe(Event, Propagator, Old, New), put_attr(Variable, clpfd, New)
    ;   true
    ),
    attach(Variables, Event, Propagator).

subscribe(value, P, fd(Min, Max, Domain, Vs, Bs, Ds), fd(Min, Max, Domain, [P|Vs], Bs, Ds)).
subscribe(bounds, P, fd(Min, Max, Domain, Vs, Bs, Ds), fd(Min, Max, Domain, Vs, [P|Bs], Ds)).
subscribe(domain, P, fd(Min, Max, Domain, Vs, Bs, Ds), fd(Min, Max, Domain, Vs, Bs, [P|Ds])).

state(Term, State) :-
    (   get_attr(Term, clpfd, Found) -> State = Found
    ;   integer(Term) -> State = fd(Term, Term, [Term-Term], [], [], [])
    ;   var(Term) -> State = fd(-1.0Inf, 1.0Inf, [-1.0Inf-1.0Inf], [], [], [])
    ;   not_an_integer(Term)
    ).

% Gives a variable a domain, if it has none.
integral(Term) :- ( var(Term) -> state(Term, State), put_attr(Term, clpfd, State) ; true ).

bounds(Term, Min, Max) :-
    (   integer(Term) -> Min = Term, Max = Term ; state(Term, State), State = fd(Min, Max, _, _, _, _) ).

domain(Term, Domain) :- state(Term, State), State = fd(_, _, Domain, _, _, _).

propagators(Term, Live) :-
    state(Term, fd(_, _, _, OnValue, OnBounds, OnDomain)),
    append([OnValue, OnBounds, OnDomain], All),
    include(is_live, All, Live).

is_live(p(Dead, _, _)) :- var(Dead).

restrict_all([], _) --> [].
restrict_all([Term|Terms], Domain) --> { integral(Term) }, restrict(Term, Domain), restrict_all(Terms, Domain).

restrict(Term, Allowed) -->
    (   { integer(Term) } -> { contains(Allowed, Term) }
    ;   { state(Term, State), State = fd(_, _, Old, _, _, _), intersect(Old, Allowed, New) },
        (   { New == Old } -> [] ; update(Term, State, New) )
    ).

within(Term, Low, High) -->
    (   { integer(Term) } -> { Low =< Term, Term =< High }
    ;   { get_attr(Term, clpfd, State) -> true ; state(Term, State) },
        { State = fd(Min, Max, Old, _, _, _) },
        (   { Low =< Min, Max =< High } -> []
        ;   { Low =< High, overlap(Old, Low, High, [], New) }, update(Term, State, New)
        )
    ).

at_least(Term, Low) --> within(Term, Low, 1.0Inf).
at_most(Term, High) --> within(Term, -1.0Inf, High).

fix(Term, Value) --> ( { var(Term), \+ attvar(Term) } -> { Term = Value } ; within(Term, Value, Value) ).

remove(Term, Value) -->
    (   { integer(Term) } -> { Term =\= Value }
    ;   { get_attr(Term, clpfd, State) -> true ; state(Term, State) },
        { State = fd(Min, Max, Old, _, _, _) },
        (   { Value >= Min, Value =< Max, without(Old, Value, New) }
        ->  (   { Value == Max } -> update(Term, State, New)
            ;   { New = [Least-_|_] }, update(Term, State, New, Least, Max)
            )
        ;   []
        )
    ).

% Gives a variable a smaller domain, and fails if that is empty.
update(Variable, State, Domain) -->
    { Domain = [Min-High|Rest], ( Rest == [] -> Max = High ; last_high(Rest, High, Max) ) },
    update(Variable, State, Domain, Min, Max).

update(Variable, fd(OldMin, OldMax, _, OnValue, OnBounds, OnDomain), Domain, Min, Max) -->
    (   { Min == Max }
    ->  { del_attr(Variable, clpfd), Variable = Min },
        [each(OnValue)], wake(OnBounds), wake(OnDomain)
    ;   { put_attr(Variable, clpfd, fd(Min, Max, Domain, OnValue, OnBounds, OnDomain)) },
        (   { integer(Min), integer(Max) }
        ->  (   { Min == OldMin, Max == OldMax } -> wake(OnDomain)
            ;   { OnDomain == [] } -> wake(OnBounds)
            ;   wake(OnBounds), wake(OnDomain)
            )
        ;   { is_runaway(Min) ; is_runaway(Max) } -> []
        ;   wake_patiently(OnBounds), wake_patiently(OnDomain)
        )
    ).

% Products can square a bound at each step, which would fill the memory before patience ran out.
is_runaway(Bound) :- integer(Bound), msb(abs(Bound) + 1) > 4096.

wake_patiently([]) --> [].
wake_patiently([First|Rest]) --> [unbounded([First|Rest])].

attr_unify_hook(fd(_, _, Domain, OnValue, OnBounds, OnDomain), Other) :-
    (   integer(Other)
    ->  contains(Domain, Other),
        revise_each(OnValue, Queue, Queue1), wake(OnBounds, Queue1, Queue2), wake(OnDomain, Queue2, End),
        run(Queue, End)
    ;   var(Other) -> propagate(alias(Other, Domain, OnValue, OnBounds, OnDomain))
    ;   not_an_integer(Other)
    ).

% A constraint that now has one variable twice is among those of the variable that was bound.
alias(Variable, Domain, OnValue, OnBounds, OnDomain) -->
    { state(Variable, fd(Min, Max, Own, Values0, Bounds0, Domains0)),
      append(OnValue, Values0, Values), append(OnBounds, Bounds0, Bounds), append(OnDomain, Domains0, Domains),
      put_attr(Variable, clpfd, fd(Min, Max, Own, Values, Bounds, Domains)),
      append([OnValue, OnBounds, OnDomain], Moved)
    },
    restrict(Variable, Domain),
    foldl(simplify, Moved),
    [each(OnValue)], wake(OnBounds), wake(OnDomain).

simplify(p(Dead, _, Constraint)) -->
    (   { var(Dead), has_repeats(Constraint, Repost) } -> { Dead = true }, call(Repost) ; [] ).

% Showing a propagator kills it, so that it shows once; copy_term/3 undoes that.
attribute_goals(Variable) -->
    { domain(Variable, Domain), written_domain(Domain, Written),
      state(Variable, fd(_, _, _, OnValue, OnBounds, OnDomain)),
      append([OnValue, OnBounds, OnDomain], All)
    },
    (   { Written == inf..sup, member(p(Dead, _, _), All), Dead \== true } -> [] ; [Variable in Written] ),
    foldl(show, All).

show(p(Dead, _, Constraint)) --> ( { var(Dead) } -> { Dead = shown }, goals(Constraint) ; [] ).

% The last lines of each file that follows say how its constraints are revised and shown.
:- discontiguous revise//2, goals//1.
