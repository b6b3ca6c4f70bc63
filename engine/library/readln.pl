% Reading a line as a list of words, numbers and punctuation.

:- module(readln, [readln/1, readln/2, readln/5]).
:- use_module(library(dcg/basics)).

%! readln(-Tokens)
%! readln(-Tokens, -Last)
%! readln(-Tokens, -Last, ?Stops, ?WordCodes, ?Case)
%  Reads up to a line break, or to one of the codes Stops. Last is that code or `end_of_file`. A word has letters
%  and WordCodes, which by default are the digits and `_`. With the Case `lowercase`, words are put in lower case.
readln(Tokens) :- readln(Tokens, _).
readln(Tokens, Last) :- readln(Tokens, Last, _, _, _).
readln(Tokens, Last, Stops, WordCodes, Case) :-
    ( var(Stops) -> Stops = `\n` ; must_be(codes, Stops) ),
    ( var(WordCodes) -> WordCodes = `_0123456789` ; must_be(codes, WordCodes) ),
    current_input(Stream), string_codes(Endings, Stops), read_string(Stream, Endings, "", Ending, Text),
    ( Case == lowercase -> string_lower(Text, Cased) ; Cased = Text ), string_codes(Cased, Read),
    ( Ending == -1 -> Last = end_of_file, Codes = Read ; Last = Ending, append(Read, [Ending], Codes) ),
    phrase(tokens(WordCodes, Found), Codes), Tokens = Found.

tokens(WordCodes, Tokens) --> [Code], { Code =< 0'\s }, !, tokens(WordCodes, Tokens).
tokens(WordCodes, [Token|Tokens]) --> token(WordCodes, Token), !, tokens(WordCodes, Tokens).
tokens(_, []) --> [].

token(_, Float) -->
    digits(Whole), ".", digit(First), digits(Rest), { append([0'0|Whole], [0'., First|Rest], Codes), number_codes(Float, Codes) }.
token(_, Integer) --> digit(First), digits(Rest), { number_codes(Integer, [First|Rest]) }.
token(WordCodes, Word) --> word(WordCodes, [First|Rest]), { atom_codes(Word, [First|Rest]) }.
token(_, Mark) --> [Code], { char_code(Mark, Code) }.

word(WordCodes, [Code|Codes]) --> [Code], { code_type(Code, alpha) ; memberchk(Code, WordCodes) }, !, word(WordCodes, Codes).
word(_, []) --> [].
