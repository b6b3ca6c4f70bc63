% Atoms, strings and characters.

:- begin_tests(conversion).

test(length, L == 3) :- atom_length('añ→', L).
test(chars, X-Y == ['1', '.', '5']-'12') :- atom_chars(1.5, X), atom_chars(Y, ['1', '2']).
test(any_list_is_text) :- atom_codes(abc, [a, b, c]), atom_chars(X, "ab"), X == ab.
test(partial_list, error(instantiation_error)) :- atom_chars(_, [a|_]).
test(number_codes, X == -15) :- number_codes(X, " -0xf").
test(no_number, error(syntax_error(illegal_number))) :- number_codes(_, "1 ").
test(atom_number, fail) :- atom_number(' 1', _).
test(name, X-Y == 12-'1a') :- name(X, "12"), name(Y, "1a").
test(case, X-Y == 'STRAßE'-"élan") :- upcase_atom('straße', X), string_lower('ÉLAN', Y).
test(string_code, X == 0'é) :- string_code(2, "né", X).
test(bytes, X == [0x61, 0xc3, 0xa9, 0xe2, 0x86, 0x92]) :- string_bytes("aé→", X, utf8).
test(bytes_back, [forall(member(E, [utf8, utf16be, utf16le])), X == "aé→😀"]) :-
    string_bytes("aé→😀", Bytes, E), string_bytes(X, Bytes, E).
test(normalize, X == 'a b') :- normalize_space(atom(X), "  a \n b ").
test(term_to_atom, X == 'f(\'A b\',"s",[1,2])') :- term_to_atom(f('A b', "s", [1, 2]), X).
test(atom_to_term, T-Names =@= f(A, B, A)-['X' = A, 'Y' = B]) :- atom_to_term('f(X, Y, X)', T, Names).
test(float_text, forall(member(X, [0.1, 1.0e22, 5.0e-324, -0.0, 123456789.125]))) :-
    atom_number(Text, X), atom_number(Text, Y), X == Y.

:- end_tests(conversion).

:- begin_tests(parts).

test(split_in_two, all(X-Y == [''-'aé', a-'é', 'aé'-''])) :- atom_concat(X, Y, 'aé').
test(suffix, X == "a") :- string_concat(X, b, ab).
test(every_part, all(X == ['', 'é', 'éb', '', b, ''])) :- sub_atom('éb', _, _, _, X).
test(overlapping, all(B == [1, 2])) :- sub_atom('éaaa', B, _, _, aa).
test(from_the_end, X == "é→") :- sub_string("abé→c", _, 2, 1, X).
test(suffixes, all(X == [ab, b, ''])) :- sub_atom(abc, _, _, 1, X).
test(outside, fail) :- sub_atom(abc, 2, 2, _, _).
test(shared_counts, all(X == ['', b])) :- sub_atom(abc, N, N, _, X).
test(join, X == 'a, 1, s') :- atomic_list_concat([a, 1, "s"], ', ', X).
test(split, X == [a, '', b]) :- atomic_list_concat(X, ',', 'a,,b').
test(split_needs_a_separator, error(domain_error(_, ''))) :- atomic_list_concat(_, '', abc).
test(fields, X == ["", "a", "", "b", ""]) :- split_string("/a//b/", "/", "", X).
test(words, X == ["a", "b"]) :- split_string(" a  b ", " ", " ", X).
test(padding, X == ["a", "b", ""]) :- split_string("a, b ,", ",", " ", X).
test(empty_field, X == ["a", "", "b"]) :- split_string("a ,b", ", ", ",", X).
test(in_a_string, [A, X, C] == [1, "ij", 0'k]) :- sub_string("abcdefghijk", 8, 2, A, X), string_code(11, "abcdefghijk", C).
test(past_a_string, fail) :- sub_string("ab", 2, 1, _, _) ; string_code(3, "ab", _).
test(signed_hexadecimal, X == [-255, 255]) :- maplist([Codes, N]>>phrase(xinteger(N), Codes), [`-ff`, `+FF`], X).
test(writef, X == "x|+(1,2)|A") :- swritef(X, '%t|%d|\\65', [x, 1 + 2]).
test(wildcard) :- wildcard_match("a*b?*.pl", 'axxbby.pl'), \+ wildcard_match("a*b", abc).
test(lines, X == ["a", "b"]) :- string_lines("a\nb\n", X).

:- end_tests(parts).

:- begin_tests(char_type).

test(unicode) :- char_type('é', alpha), char_type('Ж', upper('ж')), \+ char_type('→', alnum).
test(digits_of_any_script) :- code_type(0x660, alnum), \+ char_type('½', alnum).
test(weight, X-Y == 7-'5') :- code_type(0'7, digit(X)), char_type(Y, digit(5)).
test(other_case, X-Y == 'A'-a) :- char_type(X, upper(a)), char_type('A', to_upper(Y)).
test(enumerates, X == `012`) :- findall(C, limit(3, code_type(C, digit)), X).
test(unknown, error(type_error(char_type, foo))) :- char_type(a, foo).

:- end_tests(char_type).
