% Streams on text and on files.

:- begin_tests(reading).

test(terms, X =@= [a(V, V), "s", end_of_file]) :-
    open_string("a(X, X). % one\n\"s\".\n", S), length(X, 3), maplist(read(S), X), close(S).
test(past_an_error, X == b) :-
    open_string("a a. b.", S), catch(read(S, _), error(syntax_error(_), _), true), read(S, X), close(S).
test(variables, Names-Once =@= ['X' = A, 'Y' = B]-['Y' = B]) :-
    term_string(f(A, A, B, _), "f(X, X, Y, _)", [variable_names(Names), singletons(Once)]).
test(characters, X == [a, a, 0'é, end_of_file]) :-
    X = [A, B, C, D], open_string("aé", S),
    peek_char(S, A), get_char(S, B), get_code(S, C), get_char(S, D), close(S).
test(lines, X == ["a", "", "b", end_of_file]) :-
    open_string("a\r\n\nb", S), length(X, 4), maplist(read_line_to_string(S), X), close(S).
test(closed, error(existence_error(stream, _))) :- open_string("", S), close(S), get_char(S, _).
test(wrong_way, error(permission_error(input, stream, user_output))) :- get_char(user_output, _).

:- end_tests(reading).

:- begin_tests(files).

holding(Text, File) :-
    tmp_file(test, File), open(File, write, S, [encoding(utf8)]), write(S, Text), close(S).

test(append, [setup(holding("é", F)), cleanup(delete_file(F)), X == "éb"]) :-
    open(F, append, S), write(S, b), close(S), read_file_to_string(F, X, []).
test(bytes, [setup(holding("é", F)), cleanup(delete_file(F)), X == [195, 169, -1]]) :-
    open(F, read, S, [type(binary)]), length(X, 3), maplist(get_byte(S), X), close(S).
test(position, [setup(holding("é. b. c.", F)), cleanup(delete_file(F)), X-Y == b-b]) :-
    open(F, read, S), read(S, _), stream_property(S, position(P)), read(S, X),
    set_stream_position(S, P), read(S, Y), close(S).
test(past_the_end, [setup((holding("", F), open(F, read, S, [eof_action(error), alias(in)]))),
                    cleanup((close(S), delete_file(F))),
                    error(permission_error(input, past_end_of_stream, _))]) :-
    get_char(in, end_of_file), stream_property(S, end_of_stream(past)), get_char(in, _).
test(grammar, [setup(holding("12", F)), cleanup(delete_file(F))]) :- phrase_from_file("12", F).
test(pattern, [setup(holding("", F)), cleanup(delete_file(F)), X == [F]]) :-
    atom_concat(F, *, Pattern), expand_file_name(Pattern, X).
test(missing, error(existence_error(source_sink, 'no such file'))) :- open('no such file', read, _).
test(names, X == ['b.pl', '/a', b, pl]) :-
    X = [Base, Folder, Stem, Extension], file_base_name('/a/b.pl', Base),
    file_directory_name('/a/b.pl', Folder), file_name_extension(Stem, Extension, Base).

:- end_tests(files).
