% Reading and writing JSON.

:- use_module(library(http/json)).
:- use_module(library(json)).
:- include(fixtures/scratch).

mistake(Text, Message) :- catch(atom_json_dict(Text, _, []), error(syntax_error(json(_)), context(_, Message)), true).

:- begin_tests(json).

test(dicts, D =@= _{a: [1, -2.5, 100.0, true, null], b: _{c: "é\n😀"}}) :-
    atom_json_dict('{"b": {"c": "é\\n\\ud83d\\ude00"}, "a": [1, -2.5, 1E2, true, null]}', D, []).
test(terms, T == json([b = x, a = @(false), b = []])) :- atom_json_term('{"b": "x", "a": false, "b": []}', T, []).
test(big_integer, N == 123456789012345678901234567890) :- atom_json_dict('123456789012345678901234567890', N, []).
test(options, D == p{a: x, n: none, o: j{}}) :-
    atom_json_dict('{"t": "p", "a": "x", "n": null, "o": {}}', D, [tag(t), default_tag(j), value_string_as(atom), null(none)]).
test(one_value_at_a_time, L-Rest == [[1], 2, "x"]-" rest") :-
    open_string("[1] 2\n\"x\" rest", S), findall(V, ( between(1, 3, _), json_read_dict(S, V) ), L), read_string(S, _, Rest).
test(end, V == end) :- open_string(" \n", S), json_read_dict(S, V, [end_of_file(end)]).
test(past_the_buffer, Back == List) :-
    numlist(1, 5000, List), atom_json_dict(Codes, List, [as(codes)]), reading(Codes, [], S, json_read_dict(S, Back)).
test(place, [forall(member(Text-Place, ['{"é": 1,\n "é": }'-'line 2, column 7', '[1,'-'line 1, column 4', ''-'line 1, column 1',
                                        '[1] x'-'line 1, column 5', '\n[1e999]'-'line 2, column 2', '["\\ud800"]'-'line 1, column 2']))]) :-
    mistake(Text, Message), once(sub_atom(Message, _, _, _, Place)).
test(duplicate, error(duplicate_key(a))) :- atom_json_dict('{"a": 1, "a": 2}', _, []).
test(too_deep) :- format(atom(T), "~*c~*c", [10001, 0'[, 10001, 0']]), mistake(T, M), once(sub_atom(M, _, _, _, '10000')).
test(one_line, A == '{"a": [1, 2,  {"b":"<\\/\\"\\u0001"} ], "c":null, "d":"x"}') :-
    atom_json_dict(A, _{a: [1, 2, _{b: "</\"\x01\"}], c: null, d: x}, []).
test(lines, S == "{\n  \"a\": [1, 2 ],\n  \"b\": [\n    \"long enough\"\n  ]\n}") :-
    atom_json_dict(S, _{a: [1, 2], b: ["long enough"]}, [as(string), width(12)]).
test(classic, A == '{"a":true, "b":"true", "c":1}') :- atom_json_term(A, json([a = @(true), b-true, c(1)]), []).
test(no_json, [forall(( X is inf, member(T, [f(x), [_], [a|b], X, json([a])]) ))]) :- \+ is_json_term(T).
test(nothing_is_half_written, S == "") :-
    with_output_to(string(S), catch(json_write(current_output, [1, f(x)]), error(type_error(json_term, f(x)), _), true)).

:- end_tests(json).
