% Random programs with tnot/1 and changing facts, against the alternating fixpoint.

% rule(Head, Body): a body lists `+Atom` and `-Atom`. An atom is p(N) or q(N), where N may be the variable X of its rule.
:- dynamic rule/2 as incremental.
:- table holds/1 as incremental.
:- table also/1 as (incremental, subsumptive).

holds(Atom) :- rule(Atom, Body), all(Body, holds), term_variables(Atom, Free), maplist(value, Free).
also(Atom) :- rule(Atom, Body), all(Body, also), term_variables(Atom, Free), maplist(value, Free).

all([], _).
all([+Atom|Goals], Name) :- call(Name, Atom), all(Goals, Name).
all([-Atom|Goals], Name) :- arg(1, Atom, N), value(N), Goal =.. [Name, Atom], tnot(Goal), all(Goals, Name).

value(N) :- between(1, 4, N).

random_atom(X, Atom) :- random_member(Name, [p, q]), random_member(N, [1, 2, 3, 4, 1, 2, X]), Atom =.. [Name, N].

add_rule :-
    random_atom(X, Head), random_member(Length, [0, 1, 1, 1, 1, 2, 2, 2, 3]), length(Body, Length),
    maplist(random_goal(X), Body), assertz(rule(Head, Body)).

random_goal(X, Goal) :- random_atom(X, Atom), random_member(Goal, [+Atom, -Atom]).

change :- findall(Reference, clause(rule(_, _), true, Reference), All), ( maybe, random_member(One, All) -> erase(One) ; add_rule ).

% The least model, in which a negation holds unless its atom is in Assumed.
least(Rules, Assumed, Known, Model) :-
    findall(Head, ( member(Head-Body, Rules), forall(member(+A, Body), memberchk(A, Known)),
                    forall(member(-A, Body), \+ memberchk(A, Assumed)) ), Heads),
    sort(Heads, Next),
    (   Next == Known -> Model = Known ; least(Rules, Assumed, Next, Model) ).

alternate(Rules, Sure, Model) :-
    least(Rules, Sure, [], Possible), least(Rules, Possible, [], Next),
    (   Next == Sure
    ->  findall(Atom-Truth, ( member(Atom, Possible), ( memberchk(Atom, Sure) -> Truth = true ; Truth = undefined ) ), Model)
    ;   alternate(Rules, Next, Model)
    ).

model(Model) :-
    findall(Head-Body, ( rule(Head, Body), term_variables(Head-Body, Free), maplist(value, Free) ), Rules),
    alternate(Rules, [], Model).

% Whichever query comes first, each gives its part of the model.
agrees(Name) :-
    model(Model), random_permutation([_, p(_), q(_), p(1), p(2), q(1), q(3), p(4)], Patterns),
    forall(member(Atom, Patterns),
           ( findall(Atom-Truth, ( call_delays(call(Name, Atom), If), ( If == true -> Truth = true ; Truth = undefined ) ), Found),
             msort(Found, Sorted), findall(Atom-Truth, member(Atom-Truth, Model), Sorted) )).

program(Seed) :-
    set_random(seed(Seed)), retractall(rule(_, _)), random_between(3, 14, Count), forall(between(1, Count, _), add_rule).

seed(Seed) :- ( current_prolog_flag(gc_stress, true) -> Last = 2 ; Last = 120 ), between(1, Last, Seed).

:- begin_tests(negation).

test(condition, Conditions == [holds(p(1)), tnot(holds(p(1))), (undefined, holds(p(1)))]) :-
    retractall(rule(_, _)), assertz(rule(p(1), [-p(1)])),
    findall(If, ( member(Goal, [holds(p(1)), tnot(holds(p(1))), (undefined, holds(p(1)))]), call_delays(user:Goal, user:If) ), Conditions).
test(unfounded_loop, fail) :-
    retractall(rule(_, _)),
    forall(member(H-B, [p(1)-[-q(1)], p(1)-[+p(2)], p(2)-[+p(1)], q(1)-[-q(2)], q(2)-[-p(1), +q(2)]]), assertz(rule(H, B))),
    holds(p(1)).
test(changes, forall(seed(Seed))) :-
    program(Seed), forall(between(1, 4, _), ( agrees(holds), agrees(also), change )).
test(undone_changes, forall(seed(Seed))) :-
    program(Seed), agrees(holds), snapshot(( change, change, agrees(holds) )), agrees(holds).
test(interrupted_or_abolished, forall(seed(Seed))) :-
    program(Seed),
    forall(between(1, 6, _),
           ( random_between(1, 200, Limit), random_member(Name, [holds, also]), random_atom(_, Atom), Goal =.. [Name, Atom],
             call_with_inference_limit(ignore(Goal), Limit, _), ( maybe -> abolish_table_subgoals(user:Goal) ; change ) )),
    agrees(holds), agrees(also).

:- end_tests(negation).
