% Grammars run on the codes of a file. The file is read whole before the grammar starts.

:- module(pure_input, [phrase_from_file/2, phrase_from_file/3, phrase_from_stream/2]).
:- meta_predicate phrase_from_file(//, +), phrase_from_file(//, +, +), phrase_from_stream(//, +).

%! phrase_from_file(:Grammar, +File)
%! phrase_from_file(:Grammar, +File, +Options)
%! phrase_from_stream(:Grammar, +Stream)
%  The grammar describes the whole text. The options are those of open/4.
phrase_from_file(Grammar, File) :- phrase_from_file(Grammar, File, []).
phrase_from_file(Grammar, File, Options) :-
    read_file_to_codes(File, Codes, Options), phrase(Grammar, Codes).
phrase_from_stream(Grammar, Stream) :- read_stream_to_codes(Stream, Codes), phrase(Grammar, Codes).
