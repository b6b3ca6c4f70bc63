% Comma-separated values, as RFC 4180 describes them.

:- module(csv, [csv//1, csv//2, csv_read_file/2, csv_read_file/3, csv_read_stream/3,
                csv_write_file/2, csv_write_file/3, csv_write_stream/3]).

%! csv(?Rows)//
%! csv(?Rows, +Options)//
%  Reads a list of `row(Field, ...)` from codes, or writes a ground one. The options are
%  `separator(Code)`, `functor(Name)`, `strip(true)`, `convert(false)` to keep numbers as atoms,
%  `arity(N)`, and `match_arity(false)` to allow rows of different lengths.
csv(Rows) --> csv(Rows, []).
csv(Rows, Options) -->
    { option(separator(Separator), Options, 0',) },
    (   { ground(Rows) } -> { must_be(list, Rows) }, foldl(write_row(Separator), Rows)
    ;   read_rows(Separator, Texts),
        { option(arity(Arity), Options, _), maplist(row(Options, Arity), Texts, Rows) }
    ).

read_rows(_, [], [], []) :- !.
read_rows(Separator, [Fields|Rows]) --> read_fields(Separator, Fields), read_rows(Separator, Rows).

read_fields(Separator, [Codes|Fields]) -->
    ( "\"" -> quoted(Codes) ; bare(Separator, Codes) ),
    ( [Separator] -> read_fields(Separator, Fields) ; row_end -> { Fields = [] } ).

quoted(Codes) -->
    (   "\"\"" -> { Codes = [0'"|Rest] }, quoted(Rest)
    ;   "\"" -> { Codes = [] }
    ;   [Code], { Codes = [Code|Rest] }, quoted(Rest)
    ).

bare(Separator, [Code|Codes]) -->
    [Code], { Code \== Separator, Code \== 0'\n, Code \== 0'\r }, !, bare(Separator, Codes).
bare(_, []) --> [].

row_end --> "\r\n" | "\n" | "\r".
row_end([], []).

row(Options, Arity, Texts, Row) :-
    length(Texts, Length),
    (   ( option(match_arity(false), Options) ; Arity = Length ) -> true
    ;   domain_error(row_arity(Arity), Length)
    ),
    maplist(value(Options), Texts, Values), option(functor(Name), Options, row), Row =.. [Name|Values].

value(Options, Codes, Value) :-
    ( option(strip(true), Options) -> split_string(Codes, "", " \t", [Text]) ; string_codes(Text, Codes) ),
    atom_string(Atom, Text),
    ( \+ option(convert(false), Options), atom_number(Atom, Number) -> Value = Number ; Value = Atom ).

write_row(Separator, Row) --> { Row =.. [_|Fields] }, write_fields(Fields, Separator), "\r\n".

write_fields([], _) --> [].
write_fields([Field|Fields], Separator) -->
    { format(codes(Codes), "~w", [Field]) },
    (   { member(Code, Codes), memberchk(Code, [Separator, 0'", 0'\n, 0'\r]) }
    ->  "\"", foldl(doubled, Codes), "\""
    ;   Codes
    ),
    ( { Fields == [] } -> [] ; [Separator], write_fields(Fields, Separator) ).

doubled(Code) --> ( { Code == 0'" } -> "\"\"" ; [Code] ).

%! csv_read_file(+File, -Rows)
%! csv_read_file(+File, -Rows, +Options)
%! csv_read_stream(+Stream, -Rows, +Options)
%  Reads all the rows. In a `.tsv` file the separator is a tab.
csv_read_file(File, Rows) :- csv_read_file(File, Rows, []).
csv_read_file(File, Rows, Options) :-
    file_options(File, Options, All),
    setup_call_cleanup(open(File, read, Stream), csv_read_stream(Stream, Rows, All), close(Stream)).
csv_read_stream(Stream, Rows, Options) :-
    read_stream_to_codes(Stream, Codes), phrase(csv(Found, Options), Codes), Rows = Found.

%! csv_write_file(+File, +Rows)
%! csv_write_file(+File, +Rows, +Options)
%! csv_write_stream(+Stream, +Rows, +Options)
%  Writes rows, with quotes around the fields that need them.
csv_write_file(File, Rows) :- csv_write_file(File, Rows, []).
csv_write_file(File, Rows, Options) :-
    file_options(File, Options, All),
    setup_call_cleanup(open(File, write, Stream), csv_write_stream(Stream, Rows, All), close(Stream)).
csv_write_stream(Stream, Rows, Options) :-
    must_be(ground, Rows), phrase(csv(Rows, Options), Codes), format(Stream, "~s", [Codes]).

file_options(File, Options, All) :-
    ( file_name_extension(_, tsv, File) -> merge_options(Options, [separator(0'\t)], All) ; All = Options ).
