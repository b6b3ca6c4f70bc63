% Each builtin of the standard, with good arguments and with each kind of bad one.
% A case is `yes(Goal)`, `no(Goal)` or `bad(Goal, Error)`.

:- begin_tests(iso_builtins).
:- discontiguous((yes/1, no/1, bad/2)).

% Control.
bad(bagof(X, (Y^(X = 1 ; Y = 1) ; X = 3), _), existence_error(procedure, (^)/2)).
yes((call((X = 1 ; X = 2)), X == 2)).
yes(findall(X, (call(((X = 1 ; X = 2), !)) ; X = 3), [1, 3])).
yes(findall(X, (G = !, (X = 1 ; X = 2), G), [1, 2])).
yes(findall(X, (((X = 1 ; X = 2), !) -> true ; X = 3), [1])).
yes(call(',', true, true)).
yes(call(atom_concat(a), b, ab)).
yes(catch(throw(f(1)), f(1), true)).
yes(catch(catch(throw(a), b, fail), a, true)).
yes(catch((X = 1, throw(X)), 1, var(X))).
yes(\+ (!, fail)).
yes(once(repeat)).
no((fail -> true)).
no(false).
bad(call(_), instantiation_error).
bad(call(1), type_error(callable, 1)).
bad(call((fail, 1)), type_error(callable, (fail, 1))).
bad(call((fail ; 1)), type_error(callable, (fail ; 1))).
bad(call((true, _)), instantiation_error).
bad(call(_, a), instantiation_error).
bad(call(1, a), type_error(callable, 1)).
bad(\+ 3, type_error(callable, 3)).
bad(once(_), instantiation_error).
bad(once(3), type_error(callable, 3)).
bad(throw(_), instantiation_error).
bad(catch(1, a, true), type_error(callable, 1)).
bad(user:no_such_predicate(1), existence_error(procedure, no_such_predicate/1)).
bad(halt(_), instantiation_error).
bad(halt(a), type_error(integer, a)).

% Unification, types and order.
no(unify_with_occurs_check(X, f(X))).
no(unify_with_occurs_check(f(X, Y, X), f(g(Y), g(X), _))).
no(1 = 1.0).
yes(subsumes_term(f(_, _), f(Z, Z))).
no(subsumes_term(f(Z, Z), f(_, _))).
no(subsumes_term(X, f(X))).
yes((atom([]), compound([a]), callable(a), \+ callable(3), ground(f(a)), acyclic_term(f(_)))).
yes((1.0 @< 1, 2.0 @< 1, _ @< 1.0, 9 @< a, z @< f(a), g(a) @< f(a, a), f(a) @< f(b))).
yes(compare(<, 1, 2)).
bad(compare(1, a, b), type_error(atom, 1)).
bad(compare(>=, a, b), domain_error(order, >=)).
yes(sort([b, 1, a, 1.0, b], [1.0, 1, a, b])).
yes(keysort([b-1, a-2, b-0], [a-2, b-1, b-0])).
bad(sort([a|_], _), instantiation_error).
bad(sort([a|b], _), type_error(list, [a|b])).
bad(sort([], [a|b]), type_error(list, [a|b])).
bad(keysort([_], _), instantiation_error).
bad(keysort([a], _), type_error(pair, a)).
bad(keysort([], [a]), type_error(pair, a)).
bad(keysort([], a), type_error(list, a)).

% Making and taking apart terms.
yes((functor([_|_], '.', 2), functor(T, '.', 2), T = [_|_], functor(N, 1.5, 0), N == 1.5)).
bad(functor(_, _, 1), instantiation_error).
bad(functor(_, f, _), instantiation_error).
bad(functor(_, f(a), 1), type_error(atomic, f(a))).
bad(functor(_, f(a), 0), type_error(atomic, f(a))).
bad(functor(_, 1.5, 1), type_error(atom, 1.5)).
bad(functor(_, f, a), type_error(integer, a)).
bad(functor(_, f, -1), domain_error(not_less_than_zero, -1)).
bad((current_prolog_flag(max_arity, A), N is A + 1, functor(_, f, N)), representation_error(max_arity)).
no(arg(0, f(a), _)).
no(arg(2, f(a), _)).
bad(arg(_, f(a), _), instantiation_error).
bad(arg(1, _, _), instantiation_error).
bad(arg(a, f(a), _), type_error(integer, a)).
bad(arg(0, a, _), type_error(compound, a)).
bad(arg(-1, f(a), _), domain_error(not_less_than_zero, -1)).
yes((1 =.. [1], T =.. ['.', a, []], T == [a])).
bad(_ =.. _, instantiation_error).
bad(_ =.. [f|_], instantiation_error).
bad(_ =.. [_, a], instantiation_error).
bad(_ =.. [f|a], type_error(list, [f|a])).
bad(f(a) =.. 4, type_error(list, 4)).
bad(_ =.. [3, a], type_error(atom, 3)).
bad(_ =.. [f(a), b], type_error(atom, f(a))).
bad(_ =.. [f(a)], type_error(atomic, f(a))).
bad(_ =.. [], domain_error(non_empty_list, [])).
yes((copy_term(f(X, Y, X), f(A, B, C)), A == C, A \== B, A \== X, B \== Y)).
yes((term_variables(f(X, g(Y, X)), L), L == [X, Y])).
bad(term_variables(a, [a|b]), type_error(list, [a|b])).

% Arithmetic.
yes((2.0 is 4 / 2, 8.0 is 2 ** 3, 8 is 2 ^ 3, 0.5 is 2 ** -1, -2 is round(-2.5), -3 is 7 // -2)).
yes((-1 is 7 mod -2, 1 is 7 rem -2, -4 is -7 div 2, 6 is xor(5, 3), -6 is \ 5, 1 is +(1))).
bad(_ is _ + 1, instantiation_error).
bad(_ is foo, type_error(evaluable, foo/0)).
bad(_ < 1, instantiation_error).
bad(a =:= 1, type_error(evaluable, a/0)).
bad(_ is 1.5 mod 2, type_error(integer, 1.5)).
bad(_ is 1 << 2.0, type_error(integer, 2.0)).
bad(_ is floor(1), type_error(float, 1)).
bad(_ is 2 ^ -1, type_error(float, 2)).
bad(_ is 1 / 0, evaluation_error(zero_divisor)).
bad(_ is 0.0 / 0, evaluation_error(zero_divisor)).
bad(_ is log(0), evaluation_error(undefined)).
bad(_ is sqrt(-1.0), evaluation_error(undefined)).
bad(_ is atan2(0, 0), evaluation_error(undefined)).
bad(_ is asin(2), evaluation_error(undefined)).
bad(_ is 1.0e308 * 10, evaluation_error(float_overflow)).

% The database.
yes((asserta((k1(X) :- X, a)), clause(k1(Y), B), B == (call(Y), a))).
yes((assertz(k2(1)), assertz(k2(2)), findall(X, (k2(X), assertz(k2(3))), [1, 2]))).
yes((assertz(k3(1)), assertz(k3(2)), findall(X, (k3(X), retractall(k3(_))), [1, 2]))).
yes((assertz(k4(1)), assertz(k4(2)), findall(X, retract(k4(X)), [1, 2]), \+ k4(_))).
yes((assertz(k5(1)), current_predicate(k5/N), N == 1, abolish(k5/1), \+ current_predicate(k5/_))).
yes((retractall(k6(_)), \+ k6(_), current_predicate(k6/1))).
yes((assertz(k7(1)), assertz(k7(2)), findall(X, (retract(k7(X)), retractall(k7(_))), [1, 2]))).
yes(abolish(never_defined/3)).
no(retract(never_defined(_))).
no(clause(never_defined(_), _)).
no(current_predicate(atom_length/_)).
bad(asserta(_), instantiation_error).
bad(assertz((_ :- a)), instantiation_error).
bad(assertz((4 :- a)), type_error(callable, 4)).
bad(assertz((k :- 4)), type_error(callable, 4)).
bad(assertz((k :- a, 4)), type_error(callable, (a, 4))).
bad(assertz((atom(_) :- true)), permission_error(modify, static_procedure, atom/1)).
bad(assertz((a, b)), permission_error(modify, static_procedure, (',')/2)).
bad(assertz(bagof(_, _, _)), permission_error(modify, static_procedure, bagof/3)).
bad(assertz(yes(a)), permission_error(modify, static_procedure, _)).
bad(retract((_ :- a)), instantiation_error).
bad(retract((4 :- a)), type_error(callable, 4)).
bad(retract((atom(_) :- _)), permission_error(modify, static_procedure, atom/1)).
bad(retractall(_), instantiation_error).
bad(retractall(3), type_error(callable, 3)).
bad(retractall(retractall(_)), permission_error(modify, static_procedure, retractall/1)).
bad(clause(_, _), instantiation_error).
bad(clause(4, _), type_error(callable, 4)).
bad(clause(f(_), 5), type_error(callable, 5)).
bad(clause(atom(_), _), permission_error(access, private_procedure, atom/1)).
bad(clause(yes(_), _), permission_error(access, private_procedure, _)).
bad(abolish(_), instantiation_error).
bad(abolish(a/_), instantiation_error).
bad(abolish(_/1), instantiation_error).
bad(abolish(a), type_error(predicate_indicator, a)).
bad(abolish(a/b), type_error(integer, b)).
bad(abolish(1/1), type_error(atom, 1)).
bad(abolish(a/(-1)), domain_error(not_less_than_zero, -1)).
bad((current_prolog_flag(max_arity, A), N is A + 1, abolish(a/N)), representation_error(max_arity)).
bad(abolish(abolish/1), permission_error(modify, static_procedure, abolish/1)).
bad(abolish(yes/1), permission_error(modify, static_procedure, _)).
bad(current_predicate(4), type_error(predicate_indicator, 4)).
bad(current_predicate(dog), type_error(predicate_indicator, dog)).
bad(current_predicate(0/dog), type_error(_, _)).

% All solutions.
yes(findall(Y-L, bagof(X, ((X = 1 ; X = 2), Y = a ; X = 3, Y = b), L), [a-[1, 2], b-[3]])).
yes((bagof(X, (X = Y ; X = Z), L), L == [Y, Z])).
yes(setof(X, Y^((X = 2 ; X = 1), (Y = 1 ; Y = 2)), [1, 2])).
no(setof(X, (X = 2 ; X = 1), [2, 1])).
bad(findall(_, _, _), instantiation_error).
bad(findall(_, 4, _), type_error(callable, 4)).
bad(findall(_, true, [a|b]), type_error(list, [a|b])).
bad(bagof(_, _^_, _), instantiation_error).
bad(bagof(_, 1, _), type_error(callable, 1)).
bad(setof(X, X^(true ; 4), _), type_error(callable, (true ; 4))).
bad(setof(_, true, a), type_error(list, a)).

% Streams.
yes((current_output(S), stream_property(S, output), stream_property(S, mode(append)))).
yes((stream_property(S, alias(user_input)), stream_property(S, eof_action(reset)), close(S))).
bad(current_input(a), domain_error(stream, a)).
bad(current_output(user_output), domain_error(stream, user_output)).
bad(set_input(_), instantiation_error).
bad(set_input(1), domain_error(stream_or_alias, 1)).
bad(set_input(nothing), existence_error(stream, nothing)).
bad(set_input(user_output), permission_error(input, stream, user_output)).
bad(set_output(user_input), permission_error(output, stream, user_input)).
bad(open(_, read, _), instantiation_error).
bad(open(f, _, _), instantiation_error).
bad(open(f, read, _, [_]), instantiation_error).
bad(open(f, read, _, [type(text)|_]), instantiation_error).
bad(open(f, read, _, [type(_)]), instantiation_error).
bad(open(f, 1, _), type_error(atom, 1)).
bad(open(f, read, _, a), type_error(list, a)).
bad(open(f, read, s), uninstantiation_error(s)).
bad(open(f(1), read, _), domain_error(source_sink, f(1))).
bad(open(f, red, _), domain_error(io_mode, red)).
bad(open(f, read, _, [bar]), domain_error(stream_option, bar)).
bad(open('no such file', read, _), existence_error(source_sink, 'no such file')).
bad(open(f, write, _, [alias(user_input)]), permission_error(open, source_sink, alias(user_input))).
bad(close(_), instantiation_error).
bad(close(user_input, [_]), instantiation_error).
bad(close(user_input, a), type_error(list, a)).
bad(close(user_input, [a]), domain_error(close_option, a)).
bad(close(f(1)), domain_error(stream_or_alias, f(1))).
bad(flush_output(user_input), permission_error(output, stream, user_input)).
bad(stream_property(a, _), domain_error(stream, a)).
bad(stream_property(_, a), domain_error(stream_property, a)).
bad(at_end_of_stream(user_output), permission_error(input, stream, user_output)).
bad(set_stream_position(user_input, _), instantiation_error).
bad(set_stream_position(user_input, a), domain_error(stream_position, a)).
bad(get_char(_, _), instantiation_error).
bad(get_char(user_input, 1), type_error(in_character, 1)).
bad(peek_char(user_output, _), permission_error(input, stream, user_output)).
bad(get_code(user_input, a), type_error(integer, a)).
bad(peek_code(user_input, -2), representation_error(in_character_code)).
bad(get_byte(user_input, _), permission_error(input, text_stream, user_input)).
bad(put_char(_), instantiation_error).
bad(put_char(ab), type_error(character, ab)).
bad(put_code(a), type_error(integer, a)).
bad(put_code(-1), representation_error(character_code)).
bad(put_byte(user_output, 1), permission_error(output, text_stream, user_output)).
bad(nl(user_input), permission_error(output, stream, user_input)).

% Reading and writing terms.
bad(read_term(user_input, _, [_]), instantiation_error).
bad(read_term(user_input, _, a), type_error(list, a)).
bad(read_term(user_input, _, [a]), domain_error(read_option, a)).
bad(read(user_output, _), permission_error(input, stream, user_output)).
bad(write(_, a), instantiation_error).
bad(write_term(a, [quoted(true)|_]), instantiation_error).
bad(write_term(a, [quoted(_)]), instantiation_error).
bad(write_term(a, [quoted(maybe)]), domain_error(write_option, quoted(maybe))).
bad(write_term(a, 2), type_error(list, 2)).
bad(write_term(a, [variable_names([1 = _])]), domain_error(write_option, _)).
yes((op(30, xfy, [o1, o2]), current_op(30, xfy, o2), op(0, xfy, [o1, o2]), \+ current_op(_, _, o1))).
yes(setof(P-T, current_op(P, T, -), [200-fy, 500-yfx])).
bad(op(_, xfx, a), instantiation_error).
bad(op(1, xfx, [a|_]), instantiation_error).
bad(op(max, xfx, a), type_error(integer, max)).
bad(op(1, f(1), a), type_error(atom, f(1))).
bad(op(1, xfx, 0), type_error(list, 0)).
bad(op(1, xfx, [a + b]), type_error(atom, a + b)).
bad(op(1201, xfx, a), domain_error(operator_priority, 1201)).
bad(op(1, yfy, a), domain_error(operator_specifier, yfy)).
bad(op(1000, xfy, ','), permission_error(modify, operator, ',')).
bad(op(1, xf, =), permission_error(create, operator, =)).
bad(op(999, xfy, '|'), permission_error(create, operator, '|')).
bad(op(1, fx, {}), permission_error(create, operator, {})).
bad(op(1, fx, [[]]), permission_error(create, operator, [])).
bad(current_op(1201, _, _), domain_error(operator_priority, 1201)).
bad(current_op(_, 0, _), domain_error(operator_specifier, 0)).
bad(current_op(_, _, 5), type_error(atom, 5)).
yes((char_conversion(&, ','), current_char_conversion(&, ','), char_conversion(&, &))).
bad(char_conversion(_, a), instantiation_error).
bad(char_conversion(ab, a), type_error(character, ab)).
bad(current_char_conversion(1, _), type_error(character, 1)).

% Atoms.
yes((atom_length([], 2), atom_chars([], ['[', ']']), atom_chars(A, []), A == '')).
bad(atom_length(_, _), instantiation_error).
bad(atom_length(1, _), type_error(atom, 1)).
bad(atom_length(a, '1'), type_error(integer, '1')).
bad(atom_length(a, -1), domain_error(not_less_than_zero, -1)).
bad(atom_concat(a, _, _), instantiation_error).
bad(atom_concat(1, a, _), type_error(atom, 1)).
bad(atom_concat(_, _, f(a)), type_error(atom, f(a))).
yes(findall(B-A, sub_atom(abab, B, 2, A, ab), [0-2, 2-0])).
no(sub_atom(abc, _, 1, _, ab)).
bad(sub_atom(_, _, _, _, a), instantiation_error).
bad(sub_atom(f(a), _, _, _, _), type_error(atom, f(a))).
bad(sub_atom(a, _, _, _, 1), type_error(atom, 1)).
bad(sub_atom(a, _, n, _, _), type_error(integer, n)).
bad(sub_atom(a, _, _, -1, _), domain_error(not_less_than_zero, -1)).
bad(char_code(_, _), instantiation_error).
bad(char_code(ab, _), type_error(character, ab)).
bad(char_code(a, x), type_error(integer, x)).
bad(char_code(_, -1), representation_error(character_code)).
bad(atom_chars(_, [a, _]), instantiation_error).
bad(atom_chars(1, _), type_error(atom, 1)).
bad(atom_chars(_, a), type_error(list, a)).
bad(atom_chars(_, [a, f(b)]), type_error(character, f(b))).
bad(atom_codes(_, [a]), type_error(integer, a)).
bad(atom_codes(_, [-1]), representation_error(character_code)).
yes((number_codes(3, " 03"), number_codes(97, "0'a"), number_codes(-1, "/* */ -1"))).
yes((number_chars(3.3, ['3', '.', '3', 'E', +, '0']), number_chars(12, ['1', X]), X == '2')).
bad(number_chars(_, ['1'|_]), instantiation_error).
bad(number_chars(a, _), type_error(number, a)).
bad(number_chars(_, 4), type_error(list, 4)).
bad(number_chars(_, ['4', 2]), type_error(character, 2)).
bad(number_chars(_, ['3', ' ']), syntax_error(_)).
bad(number_chars(_, []), syntax_error(_)).
bad(number_codes(_, "1."), syntax_error(_)).

% Flags.
yes((current_prolog_flag(double_quotes, codes), current_prolog_flag(unknown, error))).
yes((current_prolog_flag(integer_rounding_function, toward_zero), current_prolog_flag(debug, off))).
yes((set_prolog_flag(char_conversion, off), current_prolog_flag(char_conversion, off))).
yes((set_prolog_flag(unknown, fail), \+ no_such_predicate, set_prolog_flag(unknown, error))).
bad(set_prolog_flag(_, a), instantiation_error).
bad(set_prolog_flag(debug, _), instantiation_error).
bad(set_prolog_flag(5, a), type_error(atom, 5)).
bad(set_prolog_flag(date, a), domain_error(prolog_flag, date)).
bad(set_prolog_flag(debug, trace), domain_error(flag_value, debug + trace)).
bad(set_prolog_flag(max_arity, 40), permission_error(modify, flag, max_arity)).
bad(set_prolog_flag(bounded, true), permission_error(modify, flag, bounded)).
bad(current_prolog_flag(5, _), type_error(atom, 5)).
bad(current_prolog_flag(date, _), domain_error(prolog_flag, date)).

test(yes, [forall(yes(Goal)), nondet]) :- call(Goal).
test(no, [forall(no(Goal)), fail]) :- call(Goal).
test(bad, [forall(bad(Goal, Error)), error(Error)]) :- call(Goal).

:- end_tests(iso_builtins).
