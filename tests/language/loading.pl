% Directives, expansion, modules, and rules that match.

:- use_module(library(apply_macros)).
:- use_module(fixtures/shapes, [area/2, perimeter/2 as outline, measured/2, op(700, xfx, fits)]).
:- include(fixtures/included).

:- if(fail).
chosen(first).
:- elif(current_prolog_flag(bounded, false)).
chosen(second).
:- else.
chosen(third) :- this is not read (.
:- endif.

term_expansion(colours(Names), Facts) :- findall(colour(Name), member(Name, Names), Facts).
goal_expansion(doubled(X, Y), Y is 2 * X).
goal_expansion(first(Goal), (Goal -> true)).

colours([red, green]).
twice(X, Y) :- doubled(X, Y).
either(X) :- first(member(X, [1, 2])) ; X = 3.

:- dynamic started/0.
:- initialization(assertz(started)).

size([], Size) => Size = 0.
size([_|Rest], Size) => size(Rest, Smaller), Size is Smaller + 1.

same(X, X) => true.
same(_, _) => fail.

square_side(square(Side), Side).

term_expansion(end_of_file, [ended, end_of_file]) :- source_location(File, _), file_base_name(File, 'loading.pl').

:- meta_predicate later(0), received(:, -).
four(X) :- later(doubled(2, X)).
later(Goal) :- call(Goal).
received(Term, Term).

:- set_prolog_flag(double_quotes, chars).
:- use_module(fixtures/heaps).

:- begin_tests(quotes).
test(unit_starts_afresh) :- string("a").
:- end_tests(quotes).

letters("ab").
:- set_prolog_flag(double_quotes, string).

:- begin_tests(loading).

test(condition, all(X == [second])) :- chosen(X).
test(term_expansion, all(X == [red, green])) :- colour(X).
test(goal_expansion, Body =@= (Y is 2 * X)) :- clause(twice(X, Y), Body).
test(expanded_branch, all(X == [1, 3])) :- either(X).
test(declared_meta_predicate, X == 4) :- four(X).
test(end_of_file, all(X == [once])) :- ended, X = once.
test(innermost_module, X == b:c) :- received(a:b:c, X).
test(quotes_by_module, X-Y == "text"-[a, b]) :- pile(X), letters(Y).
test(library_name_taken, X == 1) :- list_to_heap([1-a], Heap), heap_size(Heap, X), \+ current_predicate(heaps:heap_size/2).
test(source_file, X == 'shapes.pl') :- source_file(area(_, _), File), file_base_name(File, X).
test(initialization) :- started.
test(include) :- included(yes).
test(import, X-Y == 4-8) :- area(square(2), X), outline(square(2), Y).
test(private, error(existence_error(procedure, _))) :- sides(_, _).
test(qualified, X == 4) :- shapes:sides(square(1), X).
test(meta_argument, X == 3) :- measured(square_side, X).
test(operator, X == fits(a, b)) :- X = (a fits b).
test(nonterminal_indicator) :- current_predicate(shapes:corner//0).
test(matches, X == 2) :- size([a, b], X).
test(matching_binds_nothing, fail) :- same(_, _).
test(no_rule_matches, error(existence_error(matching_rule, size(_, _)))) :- size(_, _).
test(exists_source) :- exists_source(library(lists)), \+ exists_source(library(chr)).
test(no_threads, error(existence_error(feature, threads))) :- thread_create(true, _).
test(no_clpr, error(existence_error(feature, real_constraints))) :- use_module(library(clpr)).
test(no_chr, error(existence_error(feature, chr))) :- use_module(library(chr)).
test(no_networking, error(existence_error(feature, networking))) :- use_module(library(http/http_open)).

ending(Goal, Ending) :-
    catch(ignore(setup_call_catcher_cleanup(true, Goal, Catcher, nb_setval(ending, Catcher))), _, true),
    nb_getval(ending, Ending).

test(catcher, Endings == [exit, fail, !, exception(x)]) :-
    maplist(ending, [true, fail, member(_, [1, 2]), throw(x)], Endings).

:- end_tests(loading).
