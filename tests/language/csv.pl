% Comma-separated values.

:- include(fixtures/scratch).

rows(Text, Options, Rows) :- string_codes(Text, Codes), phrase(csv(Rows, Options), Codes).

:- begin_tests(csv).

read_as("a,1,2.5\n\"x \"\"y\"\",z\",,-3\r\n", [], [row(a, 1, 2.5), row('x "y",z', '', -3)]).
read_as("a; 1", [separator(0';), convert(false), functor(r), strip(true)], [r(a, '1')]).
read_as("a;b", [separator(;)], [row(a, b)]).
read_as("a→\"b→\"→é", [separator(→)], [row(a, 'b→', é)]).
read_as("\n\na,b\n\n \t\r\n1,\r\r", [], [row(a, b), row(1, '')]).
read_as("a\tb\n\t\n", [separator(0'\t)], [row(a, b), row('', '')]).
read_as("\"two\r\n\nlines\"\n\"\"", [], [row('two\r\n\nlines'), row('')]).
read_as("\"a\",b", [ignore_quotes(true)], [row('"a"', b)]).
read_as("5\" nail,b", [], [row('5" nail', b)]).
read_as("\" a \", b ", [strip(true)], [row(' a ', b)]).
read_as("Ab,1E3", [case(down)], [row(ab, 1000.0)]).
read_as("Ab", [case(up)], [row('AB')]).
read_as("#a\r\n#\"b\n\nx,y\n#z,w", [skip_header(#)], [row(x, y), row('#z', w)]).
read_as("a,b\nc", [match_arity(false)], [row(a, b), row(c)]).
read_as("", [], []).

test(read, [forall(read_as(Text, Options, Expected)), Rows == Expected]) :- rows(Text, Options, Rows).

refused("a,b\n\nc\n", [], domain_error(row_arity(2), 1), 'line 3: this row has 1 field instead of 2').
refused("a,b\r1,2\r3,4,5\r", [], domain_error(row_arity(2), 3), 'line 3: this row has 3 fields instead of 2').
refused("a,b", [arity(3)], domain_error(row_arity(3), 2), 'line 1: this row has 2 fields instead of 3').
refused("a;b\n1,5;2\n", [], domain_error(row_arity(1), 2),
        'line 2: this row has 2 fields instead of 1; if the separator is `;`, give the option separator(0\';)').
refused("\"a\nb\",c\n1,\"2\n3,4\n", [], syntax_error(unclosed_quote), 'line 3: a quote is opened and never closed').
refused("a,\"b\nc,\"d\"\n", [], syntax_error(text_after_quote),
        'line 1: the quoted field that starts here is followed by `d` instead of a separator; is a quote missing?').
refused("\"a\"\t\"b\"", [], syntax_error(text_after_quote), Message) :-
    atom_concat('line 1: the quoted field that starts here is followed by `\t` instead of a separator; ',
                'if the separator is `\\t`, give the option separator(0\'\\t)', Message).

test(refused, [forall(refused(Text, Options, Formal, Message)), error(Formal, context(_, Message))]) :- rows(Text, Options, _).
test(write, X == `a,"b,c",1,"q"""\r\n`) :- phrase(csv([row(a, 'b,c', 1, "q\"")]), X).
test(what_is_written_reads_back, [forall(( between(1, 40, Seed), Width is Seed mod 3 + 1 )), Read == Rows]) :-
    set_random(seed(Seed)),
    findall(Row, ( between(1, 3, _), length(Fields, Width), maplist(random_field, Fields), Row =.. [row|Fields] ), Rows),
    phrase(csv(Rows), Codes), phrase(csv(Read), Codes).

random_field(Field) :-
    random_between(0, 2, Length), length(Chars, Length),
    maplist([Char]>>random_member(Char, [é, ' ', ',', '"', '\n', '\r']), Chars), atom_chars(Field, Chars).

test(encoding, X == [row(é)]) :- with_file(csv, [0xe9, 10], F, csv_read_file(F, X, [encoding(iso_latin_1)])).
test(mark, X == [0xef, 0xbb, 0xbf|`a\r\n`]) :- with_file(csv, [], F, ( csv_write_file(F, [row(a)], [bom(true)]), bytes(F, X) )).
test(dos_lines, X == `a\r\n`) :- with_file(csv, [], F, ( csv_write_file(F, [row(a)], [newline(dos)]), bytes(F, X) )).
test(tabs, X == [row(a, b)]) :- with_file('TSV', `a\tb\n`, F, csv_read_file(F, X)).
test(a_wrong_option_keeps_the_file, X == `old`) :-
    with_file(csv, `old`, F, ( \+ catch(csv_write_file(F, [], [separator(ab)]), _, fail), bytes(F, X) )).
test(each_row, X == [1-row(a, b), 2-row('x\ny')]) :-
    with_file(csv, `a,b\n\n"x\ny"\n`, F, findall(N-Row, csv_read_file_row(F, Row, [line(N)]), X)).
test(each_row_matched, error(domain_error(row_arity(2), 1))) :-
    with_file(csv, `a,b\nc\n`, F, forall(csv_read_file_row(F, _, [match_arity(true)]), true)).
test(one_row, X == [row(a, b), "rest", end_of_file]) :-
    X = [Row, Line, End], csv_options(Options, []),
    reading(`a,b\r\nrest\n`, [], S, ( csv_read_row(S, Row, Options), read_line_to_string(S, Line), csv_read_row(S, End, Options) )).

:- end_tests(csv).
