% Splitting text into words, numbers and punctuation. The stemmer of this name is not here.

:- module(porter_stem, [tokenize_atom/2]).
:- use_module(library(dcg/basics)).

%! tokenize_atom(+Text, -Tokens)
%  The numbers in a text, its words of letters and digits as atoms, and an atom for each other character but spaces.
tokenize_atom(Text, Tokens) :- string_codes(Text, Codes), phrase(tokens(Found), Codes), Tokens = Found.

tokens(Tokens) --> [Code], { code_type(Code, space) }, !, tokens(Tokens).
tokens([Token|Tokens]) --> token(Token), !, tokens(Tokens).
tokens([]) --> [].

token(Number) -->
    sign(`-`, Sign), digit(First), digits(Rest), fraction(Fraction), exponent(Exponent),
    { Fraction == [], Exponent \== [] -> Point = `.0` ; Point = Fraction },
    { append([Sign, [First|Rest], Point, Exponent], Codes), read_number(Codes, Number) }.
token(Word) --> word([First|Rest]), { atom_codes(Word, [First|Rest]) }.
token(Mark) --> [Code], { char_code(Mark, Code) }.

% An exponent may be too large for a float.
read_number(Codes, Number) :- catch(number_codes(Number, Codes), error(syntax_error(_), _), atom_codes(Number, Codes)).

sign(Signs, Sign) --> ( [Code], { memberchk(Code, Signs) } -> { Sign = [Code] } ; { Sign = [] } ).

fraction(Codes) --> ( ".", digit(First) -> digits(Rest), { Codes = [0'., First|Rest] } ; { Codes = [] } ).

exponent(Codes) -->
    ( ( "e" ; "E" ), sign(`+-`, Sign), digit(First) -> digits(Rest), { append([0'e|Sign], [First|Rest], Codes) } ; { Codes = [] } ).

word([Code|Codes]) --> [Code], { code_type(Code, alnum) }, !, word(Codes).
word([]) --> [].
