% Tabling: examples, and programs on random graphs against a plain fixpoint.

:- dynamic edge/3, fuse/1, step/2.

:- table fibonacci/2, sum//1, general/1, outer/1, inner/1, guarded/1, faulty/1, echo/1, ping/0.
fibonacci(0, 0).
fibonacci(1, 1).
fibonacci(N, F) :- N > 1, A is N - 1, B is N - 2, fibonacci(A, FA), fibonacci(B, FB), F is FA + FB.

sum(Left + N) --> sum(Left), [+], [N].
sum(N) --> [N].

general(f(X, X)).
general(f(_, _)).
general(f(Y, Y)).
general(Term) :- Shared = g(1.5, "s"), ( Term = h(Shared, Shared) ; Term = h(g(1.5, "s"), g(1.5, "s")) ).

outer(N) :- inner(N).
outer(0).
inner(N) :- outer(M), M < 5, N is M + 1, ( retract(fuse(N)) -> throw(blown) ; true ).

guarded(0).
guarded(2).
guarded(N) :- catch(faulty(N), blown, fail).
faulty(N) :- guarded(M), M < 3, N is M + 1, ( retract(fuse(N)) -> throw(blown) ; true ).

:- discontiguous echo/1.
echo(_).
ping :- ping.
echo(again).

late(X) :- late(X).
late(1).
:- table late/1.

:- table extremes(_, min, max), earliest(_, first), latest(_, last), least(po((<)/2)).
extremes(a, N, N) :- member(N, [2, 1, 3]).
earliest(a, N) :- member(N, [2, 1, 3]).
latest(a, N) :- member(N, [2, 1, 3]).
least(N) :- member(N, [2, 1, 3]).

:- table left/2, right/2, double/2, even/2, odd/2, mixed/2, apart/2.
left(X, Y) :- left(X, Z), edge(Z, Y, _).
left(X, Y) :- edge(X, Y, _).
right(X, Y) :- edge(X, Z, _), right(Z, Y).
right(X, Y) :- edge(X, Y, _).
double(X, Y) :- double(X, Z), double(Z, Y).
double(X, Y) :- edge(X, Y, _).
even(X, Y) :- odd(X, Z), edge(Z, Y, _).
odd(X, Y) :- even(X, Z), edge(Z, Y, _).
odd(X, Y) :- edge(X, Y, _).
mixed(X, Y) :- mixed(X, Z), ( Z mod 2 =:= 0 -> edge(Z, Y, _) ; mixed(Z, Y) ).
mixed(X, Y) :- edge(X, Z, _), ( Y = Z ; left(Z, Y) ; mixed(Z, Y) ).
apart(X, Y) :- edge(X, _, _), edge(_, Y, _), \+ right(X, Y).

:- table near(_, _, min), far(_, _, lattice(smaller/3)).
near(X, Y, D) :- near(X, Z, A), edge(Z, Y, B), D is A + B.
near(X, Y, D) :- edge(X, Y, D).
far(X, Y, D) :- edge(X, Z, A), far(Z, Y, B), D is A + B.
far(X, Y, D) :- edge(X, Y, D).

smaller(A, B, C) :- C is min(A, B).

random_graph(Seed) :-
    set_random(seed(Seed)), retractall(edge(_, _, _)), abolish_all_tables,
    random_between(0, 12, Edges),
    forall(between(1, Edges, _),
           ( random_between(1, 6, X), random_between(1, 6, Y), random_between(1, 9, Length), assertz(edge(X, Y, Length)) )).

% Walks are X-Y-Measure. Reduce picks from a sorted list those that matter.
fixpoint(Measure, Reduce, Known, Walks) :-
    findall(X-Y-M, ( edge(Z, Y, Length), ( X = Z, M0 = 0 ; member(X-Z-M0, Known) ), call(Measure, M0, Length, M) ), Found),
    sort(Found, Sorted), call(Reduce, Sorted, Next),
    (   Next == Known -> Walks = Known ; fixpoint(Measure, Reduce, Next, Walks) ).

parity(Before, _, After) :- After is 1 - Before.

shortest(Walks, Best) :- exclude([Ends-D]>>( member(Ends-E, Walks), E < D ), Walks, Best).

% Each pattern of call gives just the expected answers, each once.
agrees(Template, Goal, Expected) :-
    term_variables(Template, [X, Y|_]),
    random_permutation([true, X = 1, X = 2, Y = 3, X-Y = 4-5, X = Y], Patterns),
    forall(( member(Pattern, Patterns), call(Pattern) ),
           ( findall(Template, Goal, Found), msort(Found, Sorted),
             findall(Template, Expected, All), sort(All, Sorted) )).

seed(Seed) :- ( current_prolog_flag(gc_stress, true) -> Last = 3 ; Last = 150 ), between(1, Last, Seed).

:- table total(_, sum), recent(_, last).
total(shop, N) :- member(N, [4, 7, 4]).
recent(k, N) :- member(N, [1, 2, 1]).

:- table plain_negation/0, collects/1, counts/1, first_step/1, built/1, rescued/1, rewritten/1, constrained/1, dear(min).
plain_negation :- \+ plain_negation.
collects(L) :- findall(X, collects(X), L).
counts(N) :- aggregate_all(count, counts(_), N).
first_step(N) :- once(( first_step(M), member(Step, [1, 5]), N is M + Step )).
first_step(0).
built(N) :- Body = ( built(_), !, N = later ), call(Body).
built(first).
rescued(N) :- catch(( rescued(M), M == 0, throw(late) ), late, N = 1).
rescued(0).
rewritten(N) :- assertz(( step(X, Y) :- rewritten(X), X < 3, Y is X + 1 )), step(_, N).
rewritten(0) :- retractall(step(_, _)), garbage_collect.
constrained(N) :- dif(N, 2), constrained(M), M < 4, ( N is M + 1 ; N is M + 3 ).
constrained(0).
dear(1) :- undefined.

:- table (below/2, any/1) as subsumptive.
below(X, Y) :- edge(X, Z, _), below(Z, Y).
below(X, Y) :- edge(X, Y, _).
any(X) :- any(f(X)).
any(f(a)).

:- dynamic part/2 as incremental.
:- table (inside/2, size/2) as incremental.
inside(A, B) :- flag(runs, N, N + 1), part(A, B).
inside(A, C) :- inside(A, B), part(B, C).
size(A, N) :- aggregate_all(count, inside(A, _), N).

:- dynamic dynamic_first/1 as incremental.
:- table (dynamic_first/1, tabled_first/1) as incremental.
:- dynamic tabled_first/1 as incremental.
dynamic_first(X) :- dynamic_first(X).
dynamic_first(1).
tabled_first(X) :- tabled_first(X).
tabled_first(1).

runs(Goal, Runs) :- flag(runs, _, 0), call(Goal), flag(runs, Runs, 0).

:- begin_tests(tabling).

test(memo, F == 354224848179261915075) :- fibonacci(100, F).
test(left_recursive_grammar, all(Tree == [1 + 2 + 3])) :- phrase(sum(Tree), [1, +, 2, +, 3]).
test(variants, Count == 3) :- aggregate_all(count, general(_), Count).
test(ground_call_without_answers, fail) :- ping.
test(declared_after_its_clauses, all(X == [1])) :- late(X).
test(modes, all(Found == [[1, 3, 2, 3, 1]])) :-
    Found = [A, B, C, D, E], extremes(a, A, B), earliest(a, C), latest(a, D), least(E).
test(bound_moded_argument, fail) :- earliest(a, 1).
test(exception, set(N == [0, 1, 2, 3, 4, 5])) :-
    assertz(fuse(3)), catch(( outer(_), fail ), blown, true), outer(N).
test(exception_within_a_component, set(N == [1, 3])) :- assertz(fuse(3)), once(guarded(_)), faulty(N).
test(abolished_while_read, Count == 6) :- aggregate_all(count, ( outer(_), abolish_all_tables, garbage_collect ), Count).
test(abolish_some, Kept-Renewed == [2]-[1, 3]) :-
    retractall(edge(_, _, _)), abolish_all_tables, assertz(edge(1, 2, 0)), left(1, 2), \+ left(2, _), once(left(1, _)),
    retractall(edge(_, _, _)), assertz(edge(2, 1, 0)), assertz(edge(1, 3, 0)), abolish_table_subgoals(left(2, _)),
    findall(Y, left(1, Y), Kept), setof(Y, left(2, Y), Renewed).
test(listing_dynamic, true(sub_string(Text, 0, _, _, "% tabled_first/1 is tabled.\n:- dynamic tabled_first/1.\n"))) :-
    with_output_to(string(Text), listing(user:tabled_first/1)).
test(dynamic_as_multifile) :-
    dynamic(user:(shared_part/1 as (incremental, multifile))),
    predicate_property(user:shared_part(_), dynamic), predicate_property(user:shared_part(_), multifile).
test(listing, Text == "% ping/0 is tabled.\nping :-\n    ping.\n\n") :- with_output_to(string(Text), listing(user:ping/0)).
test(constrained, error(type_error(free_of_attvar, _))) :- dif(X, a), echo(X).
test(cyclic, error(representation_error(acyclic_term))) :- X = f(X), echo(X).
test(sum_and_last, S-L == 15-1) :- total(shop, S), recent(k, L).
test(plain_negation, error(permission_error(negate, incomplete_table, plain_negation/0))) :- plain_negation.
test(collection, error(permission_error(negate, incomplete_table, collects/1))) :- collects(_).
test(aggregation, error(permission_error(negate, incomplete_table, counts/1))) :- counts(_).
test(resumed_cut, set(N == [0, 1])) :- first_step(N).
test(resumed_cut_in_built_body, set(N == [first, later])) :- built(N).
test(resumed_catch, set(N == [0, 1])) :- rescued(N).
test(resumed_in_erased_rule, set(N == [0, 1, 2, 3])) :- rewritten(N).
test(resumed_with_constraints, set(N == [0, 1, 3, 4, 6])) :- constrained(N).
test(undefined_with_modes, error(permission_error(aggregate, undefined_answer, _))) :- dear(_).
test(tnot_needs_a_table, error(permission_error(tnot, non_tabled_procedure, edge/3))) :- tnot(edge(1, 1, 1)).
test(subsumed_call_ends, set(X == [a, f(a)])) :- any(X).
test(only_dependents_run_again, Counts == [2, 0, 1, 1]) :-
    retractall(part(_, _)), abolish_all_tables, assertz(part(car, wheel)), assertz(part(house, door)),
    runs(( size(car, 1), size(house, 1) ), First),
    assertz(part(boat, sail)), runs(( size(car, 1), size(house, 1) ), Second),
    assertz(part(wheel, nut)), runs(( size(car, 2), size(house, 1) ), Third),
    retract(part(house, _)), runs(( size(car, 2), size(house, 0) ), Fourth),
    Counts = [First, Second, Third, Fourth].
test(snapshot, Inner-Outer-Runs == 2-1-0) :-
    retractall(part(_, _)), assertz(part(car, wheel)), size(car, 1), size(house, 0),
    snapshot(( assertz(part(wheel, nut)), size(car, Inner) )), size(car, Outer), runs(size(house, 0), Runs).
test(refused_declaration, error(domain_error(table_option, quickly))) :-
    catch(table(user:(refused/0 as quickly, accepted/0)), _, true), predicate_property(user:accepted, tabled), user:refused.
test(unknown_mode, error(domain_error(tabled_mode, most))) :- table(p(most)).
test(dynamic, [forall(member(Name, [dynamic_first, tabled_first])), true(Lists == [[1], [1, 2], [2]])]) :-
    One =.. [Name, 1], Two =.. [Name, 2], predicate_property(user:One, dynamic), predicate_property(user:One, tabled),
    findall(Sorted, ( member(Change, [true, assertz(Two), retract(One)]), once(Change),
                      findall(X, call(Name, X), Found), msort(Found, Sorted) ), Lists).

test(reachability, forall(seed(Seed))) :-
    random_graph(Seed), fixpoint(parity, =, [], Walks),
    forall(member(Name, [mixed, left, right, double, below]), agrees(X-Y, call(Name, X, Y), member(X-Y-_, Walks))),
    agrees(X-Y, even(X, Y), member(X-Y-0, Walks)),
    agrees(X-Y, odd(X, Y), member(X-Y-1, Walks)),
    agrees(X-Y, apart(X, Y), ( edge(X, _, _), edge(_, Y, _), \+ member(X-Y-_, Walks) )).
test(distances, forall(seed(Seed))) :-
    random_graph(Seed), fixpoint(plus, shortest, [], Walks),
    forall(member(Name, [near, far]), agrees(X-Y-D, call(Name, X, Y, D), member(X-Y-D, Walks))).
test(interrupted_anywhere, forall(seed(Seed))) :-
    random_graph(Seed), fixpoint(parity, =, [], Walks),
    forall(between(1, 8, _), ( random_between(1, 300, Limit), call_with_inference_limit(ignore(double(1, _)), Limit, _) )),
    agrees(X-Y, double(X, Y), member(X-Y-_, Walks)).

:- end_tests(tabling).
