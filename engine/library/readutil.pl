% Reading whole lines, streams and files.

:- module(readutil, [
    read_line_to_string/2, read_line_to_codes/2, read_line_to_codes/3, read_stream_to_codes/2,
    read_stream_to_codes/3, read_file_to_string/3, read_file_to_codes/3, read_file_to_terms/3,
    '$reading'/4
]).
:- meta_predicate '$reading'(+, +, -, 0).

%! read_line_to_string(+Stream, -Line)
%  The next line without its ending, or `end_of_file`.
read_line_to_string(Stream, Line) :-
    read_string(Stream, "\n", "\r", Ending, Text),
    ( Ending == -1, Text == "" -> Line = end_of_file ; Line = Text ).

%! read_line_to_codes(+Stream, -Codes)
%  The codes of the next line without its ending, or `end_of_file`.
read_line_to_codes(Stream, Codes) :-
    read_line_to_string(Stream, Line),
    ( Line == end_of_file -> Codes = Line ; string_codes(Line, Codes) ).

%! read_line_to_codes(+Stream, -Codes, ?Tail)
%  The codes of the next line with its ending, before Tail; at the end of the stream, Tail is `[]`.
read_line_to_codes(Stream, Codes, Tail) :-
    read_string(Stream, "\n", "", Ending, Text),
    ( Ending == -1 -> Tail = [], Rest = [] ; Rest = [Ending|Tail] ),
    format(codes(Codes, Rest), "~s", [Text]).

%! read_stream_to_codes(+Stream, -Codes)
%! read_stream_to_codes(+Stream, -Codes, ?Tail)
%  All the codes that are left.
read_stream_to_codes(Stream, Codes) :- read_stream_to_codes(Stream, Codes, []).
read_stream_to_codes(Stream, Codes, Tail) :-
    read_string(Stream, _, Text), format(codes(Codes, Tail), "~s", [Text]).

%! read_file_to_string(+File, -String, +Options)
%! read_file_to_codes(+File, -Codes, +Options)
%! read_file_to_terms(+File, -Terms, +Options)
%  All of a file. The options are those of absolute_file_name/3 and open/4, `tail(Tail)` for a list, and
%  those of read_term/3 for terms.
read_file_to_string(File, String, Options) :-
    '$reading'(File, Options, Stream, read_string(Stream, _, String)).
read_file_to_codes(File, Codes, Options) :-
    option(tail(Tail), Options, []),
    '$reading'(File, Options, Stream, read_stream_to_codes(Stream, Codes, Tail)).
read_file_to_terms(File, Terms, Options) :-
    option(tail(Tail), Options, []),
    '$options_of'(read, Options, Reading),
    '$reading'(File, Options, Stream, read_terms(Stream, Reading, Terms, Tail)).

'$reading'(File, Options, Stream, Goal) :-
    '$options_of'(path, Options, Finding), '$options_of'(open, Options, Opening),
    (   Finding == [], \+ compound(File) -> Path = File
    ;   append(Finding, [access(read)], All), absolute_file_name(File, Path, All)
    ),
    setup_call_cleanup(open(Path, read, Stream, Opening), Goal, close(Stream)).

read_terms(Stream, Options, Terms, Tail) :-
    read_term(Stream, Term, Options),
    ( Term == end_of_file -> Terms = Tail ; Terms = [Term|Rest], read_terms(Stream, Options, Rest, Tail) ).
