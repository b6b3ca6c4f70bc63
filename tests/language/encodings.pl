% Bytes as text, and text as bytes. Wrong bytes are tested with the command, since they give a warning.

:- include(fixtures/scratch).

:- begin_tests(encodings).

read_as([0xff, 0xfe, 0x61, 0, 0x3d, 0xd8, 0, 0xde], [], "a😀").
read_as([0xfe, 0xff, 0, 0xe9], [encoding(utf8)], "é").
read_as([0, 0xe9], [encoding(unicode_be)], "é").
read_as([0xef, 0xbb, 0xbf, 0x61], [], "a").
read_as([0xef, 0xbb, 0xbf, 0x61], [bom(false)], "\uFEFFa").
read_as([0xff, 0xfe, 0x80], [encoding(iso_latin_1)], "ÿþ\x80\").
read_as([0xff, 0xfe, 13], [encoding(utf8), type(binary), newline(dos)], "ÿþ\r").
read_as(`a\r\nb`, [], "a\r\nb").
read_as(`a\r\nb`, [newline(dos)], "a\nb").
read_as(`a\r\nb`, [newline(detect)], "a\nb").

test(read, [forall(read_as(Bytes, Options, Expected)), Text == Expected]) :- reading(Bytes, Options, S, read_string(S, _, Text)).

written_as("é\n", [encoding(utf16le), bom(true), newline(dos)], [0xff, 0xfe, 0xe9, 0, 13, 0, 10, 0]).
written_as("é", [encoding(utf16be)], [0, 0xe9]).
written_as("é", [encoding(iso_latin_1), bom(true)], [0xe9]).
written_as("é", [encoding(ascii), representation_errors(xml)], `&#233;`).
written_as("é", [encoding(ascii), representation_errors(prolog)], `\\xE9\\`).
written_as("é😀", [encoding(ascii), representation_errors(unicode)], `\\u00E9\\U0001F600`).

test(write, [forall(written_as(Text, Options, Expected)), Bytes == Expected]) :-
    writing(write, [], Options, S, write(S, Text), Bytes).
test(unrepresentable, [forall(member(Encoding-Text, [iso_latin_1-"€", octet-"€", ascii-"é"])), error(io_error(write, _))]) :-
    writing(write, [], [encoding(Encoding)], S, write(S, Text), _).
test(a_mark_only_at_the_start, X-Y == [0xef, 0xbb, 0xbf, 0'b]-`ab`) :-
    writing(append, [], [bom(true)], S, write(S, b), X), writing(append, `a`, [bom(true)], T, write(T, b), Y).
test(changed_after_opening, X == "éb") :-
    reading([0x61, 0xe9, 0x62], [], S, ( get_char(S, a), set_stream(S, encoding(iso_latin_1)), read_string(S, _, X) )).
test(lines_changed_back, X == "b\r\n") :-
    reading(`a\r\nb\r\n`, [newline(dos)], S, ( read_string(S, 2, "a\n"), set_stream(S, newline(posix)), read_string(S, _, X) )).
test(mark_sought_later, X == utf16le-a) :-
    X = Encoding-Char,
    reading([0xff, 0xfe, 0x61, 0], [bom(false)], S,
            ( set_stream(S, encoding(bom)), stream_property(S, bom(true)), stream_property(S, encoding(Encoding)),
              get_char(S, Char), \+ set_stream(S, encoding(bom)) )).
test(positions_count_bytes, [forall(member(Encoding, [utf8, utf16le, utf16be])), Count-X-Y == Length-b-b]) :-
    string_bytes("\uFEFFé.\r\n%\r\nb.\r\n", Bytes, Encoding), string_bytes("\uFEFFé.\r\n%\r\nb.", Start, Encoding), length(Start, Length),
    reading(Bytes, [newline(dos)], S,
            ( read(S, é), stream_property(S, position(P)), read(S, X), byte_count(S, Count), set_stream_position(S, P), read(S, Y) )).
test(characters_across_buffers, [forall(member(Encoding, [utf8, utf16le])), Read == Text]) :-
    format(string(Text), "a~*c", [9000, 0'😀]),
    with_file(txt, [], F, ( open(F, write, S, [encoding(Encoding), bom(true)]), write(S, Text), close(S), read_file_to_string(F, Read, []) )).
test(wrong_for_string_bytes, [forall(member(Goal, [string_bytes("é", _, ascii), string_bytes(_, [0xe9], utf8)])),
                              error(representation_error(encoding))]) :- call(Goal).

:- end_tests(encodings).
