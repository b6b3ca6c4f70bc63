% The smaller libraries: tables, dates, lists of codes, goals as data, and messages.

:- use_module(library(codesio)).
:- multifile prolog:error_message//1.

prolog:error_message(too_hot(Degrees)) --> ['~w is too hot'-[Degrees]].

:- begin_tests(utilities).

test(strings_before_atoms, X == [1, "z", a, f(a)]) :- msort([a, f(a), "z", 1], X).
test(assertion, error(assertion_error(fail, _))) :- assertion(1 == 2).
test(assertion_raises, error(assertion_error(error(instantiation_error, _), _))) :- assertion(_ > 1).
test(exception_option, exception(ball)) :- throw(ball).
test(depth_of_member, all(X == [2, 3, 4])) :- call_with_depth_limit(member(_, [a, b, c]), 9, X).
test(depth_of_a_late_member, all(X == [4])) :- call_with_depth_limit(member(c, [a, b, c]), 9, X).
test(depth_of_select, all(X == [2, 3])) :- call_with_depth_limit(select(_, [a, b], _), 9, X).
test(depth_ends_an_open_list, all(X == [1, 2, depth_limit_exceeded])) :-
    call_with_depth_limit(append(_, _, _), 2, X).
test(outer_inference_limit_outlives_inner) :-
    Spin = ( repeat, fail ),
    forall(( between(1, 30, Inner), between(1, 60, Outer) ),
           call_with_inference_limit(( between(1, 100, _), call_with_inference_limit(Spin, Inner, _), fail ),
                                     Outer, inference_limit_exceeded)).
test(inference_limit_in_a_cleanup_outranks_its_exception, X == inference_limit_exceeded) :-
    call_with_inference_limit(catch(setup_call_cleanup(true, throw(a), ( repeat, fail )), a, true), 1000, X).
test(time_limit_in_a_cleanup_outranks_its_exception, throws(time_limit_exceeded)) :-
    call_with_time_limit(0.05, catch(setup_call_cleanup(true, throw(a), sleep(60)), a, true)).
test(depth_of_true, X == 1) :- call_with_depth_limit(true, 5, X).
test(error_message, X == "99 is too hot") :- message_to_string(error(too_hot(99), _), X).
test(flat_conjunction, X == "a :-\n    b,\n    c,\n    d.\n") :-
    with_output_to(string(X), portray_clause((a :- (b, c), d))).
test(print_term, X == "f([ aaaa,\n    bbbb\n  ],\n  'C')") :-
    with_output_to(string(X), print_term(f([aaaa, bbbb], 'C'), [right_margin(10)])).

test(table_grows, Size-Value-Keys == 39-40-Rest) :-
    numlist(1, 40, Numbers), Numbers = [_|Rest], pairs_keys_values(Pairs, Numbers, Numbers), ht_pairs(Table, Pairs),
    ht_del(Table, 1, _), ht_size(Table, Size), ht_get(Table, 40, Value), ht_keys(Table, Keys).
test(table_backtracks, X == [a-1]) :-
    ht_new(Table), ht_put(Table, a, 1), \+ ( ht_put(Table, a, 2), ht_put(Table, b, 2), fail ), ht_pairs(Table, X).
test(table_default, Old-New == 0-1) :- ht_new(Table), ht_put(Table, k, 1, 0, Old), ht_update(Table, k, New, 2).

test(codes, X-Y == `f(A)`-g(1)) :- write_to_codes(f('A'), X), read_from_chars(`g(1).`, Y).
test(comma_list, X-Y == [a, b, c]-(x ; y)) :- comma_list(((a, b), c), X), semicolon_list(Y, [x, y]).
test(goals, X-Y-Z == (m:f/1)-(m:f(a, b))-a) :- pi_head(X, m:f(a)), extend_goal(m:f(a), [b], Y), mkconj(true, a, Z).
test(options, X-Y == [a, '--y']-[n(3), x(false), a_b(true)]) :- argv_options([a, '--n=3', '--no-x', '--a-b', --, '--y'], X, Y).
test(partial_copy) :- copy_term([X], f(X, Y), [New], f(A, B)), A == New, A \== X, B == Y.
test(most_general) :- is_most_general_term(f(_, _)), \+ is_most_general_term(f(X, X)), \+ is_most_general_term([_|_]).
test(chunks, all(X == [[a, end], [b, end]])) :- findnsols(1, Y, member(Y, [a, b]), X, [end]).
test(classes, X-Y == 15-0'A) :- is_digit(0'F, 16, X), upper_lower(Y, 0'a).
test(graphs, X-Y == [a-[], b-[a]]-[a-[c], b-[], c-[]]) :-
    complement([a-[b], b-[]], X), compose([a-[b], b-[]], [b-[c], c-[]], Y).
test(neighbours, X-Y == c-a) :-
    list_to_rbtree([a-1, b-2, c-3], Tree), rb_next(Tree, b, X, 3), rb_previous(Tree, b, Y, 1), \+ rb_next(Tree, c, _, _).
test(last_line) :- string_lines("a\n", ["a"]), string_lines("a\n", ["a", ""]).
test(old_names, X-Y == a-1) :- on_exception(X, raise_exception(a), otherwise), abs(-1, Y).

test(goals_as_arguments, Text == "a(A) :-\n    findall(B,\n            ( b(B),\n              c\n            ),\n            A),\n    own((b, c)).\n") :-
    with_output_to(string(Text), portray_clause((a(L) :- findall(X, (b(X), c), L), own((b, c))))).

:- end_tests(utilities).
