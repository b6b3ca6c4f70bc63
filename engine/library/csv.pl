% Comma-separated values, as RFC 4180 describes them. '$csv_row'/6 splits a row.

:- module(csv, [csv//1, csv//2, csv_read_file/2, csv_read_file/3, csv_read_stream/3,
                csv_read_file_row/3, csv_read_row/3, csv_options/2,
                csv_write_file/2, csv_write_file/3, csv_write_stream/3]).

%! csv(?Rows)//
%! csv(?Rows, +Options)//
%  Reads a list of `row(Field, ...)` from codes, or writes a ground one. Blank lines are skipped. The
%  options are `separator(Char)`, `functor(Name)`, `strip(true)`, `ignore_quotes(true)`, `case(down)` or
%  `case(up)`, `skip_header(CommentStart)`, `convert(false)` to keep numbers as atoms, `arity(N)`, and
%  `match_arity(false)` to allow rows of different lengths.
csv(Rows) --> csv(Rows, []).
csv(Rows, Options, Codes, Rest) :-
    (   ground(Rows)
    ->  with_output_to(codes(Codes, Rest), csv_write_stream(current_output, Rows, Options))
    ;   setup_call_cleanup(open_string(Codes, Stream), csv_read_stream(Stream, Rows, Options), close(Stream)),
        Rest = []
    ).

%! csv_read_file(+File, -Rows)
%! csv_read_file(+File, -Rows, +Options)
%! csv_read_stream(+Stream, -Rows, +Options)
%  Reads all the rows. A file also takes the options of open/4, and in a `.tsv` file the separator is a tab.
csv_read_file(File, Rows) :- csv_read_file(File, Rows, []).
csv_read_file(File, Rows, Options) :- with_file(File, read, Options, all_rows(Rows)), !.
csv_read_stream(Stream, Rows, Options) :- all_rows(Rows, Stream, Options).

all_rows(Rows, Stream, Options) :-
    csv_options(Compiled, Options), csv_read_row(Stream, First, Compiled),
    rows_from(First, Stream, Compiled, Found), Rows = Found.

rows_from(Row, Stream, Compiled, Rows) :-
    (   Row == end_of_file -> Rows = []
    ;   Rows = [Row|Rest], csv_read_row(Stream, Next, Compiled), rows_from(Next, Stream, Compiled, Rest)
    ).

%! csv_read_file_row(+File, -Row, +Options)
%  Each row in turn, in constant memory; `line(N)` numbers them from 1. Their lengths may differ, unless
%  `arity(N)` or `match_arity(true)` is given.
csv_read_file_row(File, Row, Options) :- with_file(File, read, Options, each_row(Row)).

each_row(Row, Stream, Options) :-
    (   ( option(arity(_), Options) ; option(match_arity(_), Options) ) -> All = Options
    ;   All = [match_arity(false)|Options]
    ),
    csv_options(Compiled, All), option(line(Wanted), Options, _),
    between(1, inf, Number), csv_read_row(Stream, Next, Compiled),
    (   Next == end_of_file -> !, fail
    ;   Number == Wanted -> !, Row = Next
    ;   Wanted = Number, Row = Next
    ).

with_file(File, Mode, Options, Goal) :-
    '$options_of'(open, Options, Opening),
    (   file_name_extension(_, Extension, File), downcase_atom(Extension, tsv)
    ->  append(Options, [separator(0'\t)], All)
    ;   All = Options
    ),
    % A wrong option must not cost the file's old content.
    csv_options(_, All),
    setup_call_cleanup(open(File, Mode, Stream, Opening), call(Goal, Stream, All), close(Stream)).

%! csv_options(-Compiled, +Options)
%! csv_read_row(+Stream, -Row, +Compiled)
%  Reads the next row, or `end_of_file`, with options of csv//2 that were compiled for this stream.
csv_options(csv(Split, Case, Name, Arity, Matches, start(Comment, Doubts), seen(none)), Options) :-
    '$check_options'(Options, csv_option,
                     [strip-boolean, ignore_quotes-boolean, convert-boolean, match_arity-boolean,
                      case-oneof([down, preserve, up]), functor-atom, skip_header-text]),
    (   option(separator(Given), Options) -> separator(Given, Separator), Doubts = false
    ;   Separator = 0',, Doubts = true
    ),
    ( option(ignore_quotes(true), Options) -> Quotes = false ; Quotes = true ),
    option(strip(Strip), Options, false), option(convert(Convert), Options, true),
    Split = split(Separator, Quotes, Strip, Convert),
    option(case(Case), Options, preserve), option(functor(Name), Options, row),
    option(match_arity(Matches), Options, true), option(skip_header(Comment), Options, ""),
    option(arity(Arity), Options, _), ( var(Arity) -> true ; must_be(nonneg, Arity) ).

separator(Given, Code) :-
    must_be(nonvar, Given),
    (   ( is_of_type(code, Given) -> Code = Given ; atomic(Given), atom_codes(Given, [Code]) ),
        \+ memberchk(Code, `"\r\n`)
    ->  true
    ;   domain_error(csv_option, separator(Given))
    ).

% Seen keeps the length of the first row, also across backtracking.
csv_read_row(Stream, Row, Compiled) :-
    (   nonvar(Compiled), Compiled = csv(Split, Case, Name, Arity, Matches, start(Comment, Doubts), Seen) -> true
    ;   must_be(nonvar, Compiled), type_error(csv_options, Compiled)
    ),
    Split = split(Separator, Quotes, Strip, Convert), arg(1, Seen, First),
    ( First == none -> skip_comments(Stream, Comment) ; true ),
    '$csv_row'(Stream, Separator, Quotes, Strip, Convert, Found),
    (   Found = row(Line, Fields)
    ->  length(Fields, Length),
        (   First \== none -> Usual = First
        ;   Usual = Length, nb_setarg(1, Seen, Length), doubt_separator(Doubts, Stream, Fields)
        ),
        ( var(Arity) -> Arity = Usual ; true ),
        ( ( Length == Arity ; Matches == false ) -> true ; ragged(Stream, Line, Separator, Arity, Fields) ),
        ( Case == preserve -> Values = Fields ; maplist(in_case(Case), Fields, Values) ),
        Row =.. [Name|Values]
    ;   Found == end_of_file -> Row = Found
    ;   bad_quote(Found, Stream, Separator)
    ).

skip_comments(Stream, Comment) :-
    text_to_string(Comment, Start), string_length(Start, Length),
    (   Length > 0, peek_string(Stream, Length, Start)
    ->  read_string(Stream, "\r\n", "", Ending, _),
        ( Ending == 0'\r, peek_code(Stream, 0'\n) -> get_code(Stream, _) ; true ),
        skip_comments(Stream, Start)
    ;   true
    ).

in_case(_, Number, Number) :- number(Number), !.
in_case(down, Atom, Lower) :- downcase_atom(Atom, Lower).
in_case(up, Atom, Upper) :- upcase_atom(Atom, Upper).

% A file with another separator is mostly also a valid file of one column, so this is no error.
doubt_separator(Doubts, Stream, Fields) :-
    (   Doubts == true, Fields = [_], stream_property(Stream, file_name(File)),
        other_separator(0',, Fields, Other, _)
    ->  advice(Other, Advice),
        format(string(Message), "~w is read as one column~w", [File, Advice]), '$report'(warning, Message)
    ;   true
    ).

ragged(Stream, Line, Separator, Arity, Fields) :-
    length(Fields, Length),
    (   other_separator(Separator, Fields, Other, Count), ( Arity =:= 1 ; Count >= Length - 1 )
    ->  advice(Other, Advice)
    ;   Advice = ''
    ),
    ( Length =:= 1 -> Noun = field ; Noun = fields ),
    complain(domain_error(row_arity(Arity), Length), Stream, Line, "this row has ~d ~w instead of ~d~w",
             [Length, Noun, Arity, Advice]).

bad_quote(unclosed(Line), Stream, _) :-
    complain(syntax_error(unclosed_quote), Stream, Line, "a quote is opened and never closed", []).
bad_quote(followed(Line, Code), Stream, Separator) :-
    char_code(Char, Code),
    ( other_separator(Separator, [Char], Other, _) -> advice(Other, Advice) ; Advice = '; is a quote missing?' ),
    complain(syntax_error(text_after_quote), Stream, Line,
             "the quoted field that starts here is followed by `~w` instead of a separator~w", [Char, Advice]).

% The commonest in these fields of the separators that people use.
other_separator(Separator, Fields, Other, Count) :-
    atomic_list_concat(Fields, Text),
    aggregate_all(max(Times, Char),
                  ( member(Char, [;, '\t', '|', ',']), \+ char_code(Char, Separator),
                    aggregate_all(count, sub_atom(Text, _, 1, _, Char), Times) ),
                  max(Count, Other)),
    Count > 0.

advice(Separator, Advice) :-
    ( Separator == '\t' -> Spelt = "\\t" ; Spelt = Separator ),
    format(atom(Advice), "; if the separator is `~w`, give the option separator(0'~w)", [Spelt, Spelt]).

complain(Formal, Stream, Line, Format, Arguments) :-
    ( stream_property(Stream, file_name(File)) -> atom_concat(File, ', ', Place) ; Place = '' ),
    format(atom(Message), "~wline ~d: ~@", [Place, Line, format(Format, Arguments)]),
    throw(error(Formal, context(_, Message))).

%! csv_write_file(+File, +Rows)
%! csv_write_file(+File, +Rows, +Options)
%! csv_write_stream(+Stream, +Rows, +Options)
%  Writes rows, with quotes around the fields that need them. A file also takes the options of open/4.
csv_write_file(File, Rows) :- csv_write_file(File, Rows, []).
csv_write_file(File, Rows, Options) :-
    must_be(list(ground), Rows), with_file(File, write, Options, write_rows(Rows)), !.
csv_write_stream(Stream, Rows, Options) :- must_be(list(ground), Rows), write_rows(Rows, Stream, Options).

write_rows(Rows, Stream, Options) :-
    csv_options(csv(split(Code, _, _, _), _, _, _, _, _, _), Options), char_code(Separator, Code),
    atom_concat(Separator, '"\r\n', Special),
    ( catch(stream_property(Stream, newline(dos)), _, fail) -> Ending = '\n' ; Ending = '\r\n' ),
    forall(member(Row, Rows),
           ( Row =.. [_|Fields], row_text(Fields, Separator, Special, Text), format(Stream, "~w~w", [Text, Ending]) )).

% Without quotes, a row of one blank field would be a blank line.
row_text([Field], _, _, Text) :- atomic(Field), Field \== [], split_string(Field, "", " \t", [""]), !, quoted(Field, Text).
row_text(Fields, Separator, Special, Text) :-
    maplist(field_text(Special), Fields, Texts), atomic_list_concat(Texts, Separator, Text).

field_text(Special, Field, Text) :-
    ( atomic(Field) -> Plain = Field ; format(string(Plain), "~w", [Field]) ),
    ( split_string(Plain, Special, "", [_]) -> Text = Plain ; quoted(Plain, Text) ).

quoted(Plain, Text) :-
    split_string(Plain, "\"", "", Parts), atomic_list_concat(Parts, '""', Inner),
    atomic_list_concat(['"', Inner, '"'], Text).
