% Reading whole lines, streams and files.

:- module(readutil, [
    read_line_to_string/2, read_line_to_codes/2, read_line_to_codes/3, read_stream_to_codes/2,
    read_stream_to_codes/3, read_file_to_string/3, read_file_to_codes/3, read_file_to_terms/3
]).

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
%  All of a file. The options are those of open/4, and `tail(Tail)` for a list.
read_file_to_string(File, String, Options) :-
    reading(File, Options, Stream, read_string(Stream, _, String)).
read_file_to_codes(File, Codes, Options) :-
    option(tail(Tail), Options, []),
    reading(File, Options, Stream, read_stream_to_codes(Stream, Codes, Tail)).
read_file_to_terms(File, Terms, Options) :-
    option(tail(Tail), Options, []),
    reading(File, Options, Stream, read_terms(Stream, Terms, Tail)).

reading(File, Options, Stream, Goal) :-
    delete(Options, tail(_), Others),
    setup_call_cleanup(open(File, read, Stream, Others), Goal, close(Stream)).

read_terms(Stream, Terms, Tail) :-
    read(Stream, Term),
    ( Term == end_of_file -> Terms = Tail ; Terms = [Term|Rest], read_terms(Stream, Rest, Tail) ).
