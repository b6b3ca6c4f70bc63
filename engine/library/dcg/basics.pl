% Grammar rules for white space, words and numbers in a list of codes.
%
% Rules for numbers and atoms also write them, when the value is given and the list is not.

:- module(dcg_basics, [
    blank//0, blanks//0, blanks_to_nl//0, white//0, whites//0, nonblank//1, nonblanks//1,
    eos//0, eol//0, remainder//1, string//1, string_without//2, alpha_to_lower//1, csym//1,
    csymf//1, digit//1, digits//1, integer//1, float//1, number//1, xdigit//1, xdigits//1,
    xinteger//1, atom//1, prolog_var_name//1
]).

one(Type, Code) --> [Code], { nonvar(Code), code_type(Code, Type) }.

many(Type, [Code|Codes]) --> one(Type, Code), !, many(Type, Codes).
many(_, []) --> [].

%! blank//
%! blanks//
%! blanks_to_nl//
%  One character of white space; all that follow; all up to and with the end of the line.
blank --> one(space, _).
blanks --> many(space, _).

blanks_to_nl --> one(space, Code), !, ( { Code == 0'\n } -> [] ; blanks_to_nl ).
blanks_to_nl --> eos.

%! white//
%! whites//
%  One space or tab; all that follow.
white --> one(white, _).
whites --> many(white, _).

%! nonblank(?Code)//
%! nonblanks(?Codes)//
%  One visible character; all that follow.
nonblank(Code) --> one(graph, Code).
nonblanks(Codes) --> many(graph, Codes).

%! csym(?Code)//
%! csymf(?Code)//
%  A character of a name in C, or one that may start such a name.
csym(Code) --> one(csym, Code).
csymf(Code) --> one(csymf, Code).

%! eos//
%! eol//
%  The end of the input; that or the end of a line.
eos([], []).
eol --> ( "\n" -> [] ; "\r\n" -> [] ; eos ).

%! remainder(-Codes)//
%  All that is left.
remainder(Codes, Rest, []) :- ( '$skip_list'(_, Rest, End), attvar(End) -> '$read_rest'(Rest) ; true ), Codes = Rest.

%! string(-Codes)//
%  As few codes as possible, and more on backtracking.
string([]) --> [].
string([Code|Codes]) --> [Code], string(Codes).

%! string_without(+Stops, -Codes)//
%  The codes before the first that is in Stops, a string or a list.
string_without(Stops, Codes) -->
    { string(Stops) -> string_codes(Stops, List) ; List = Stops },
    until(List, Codes).

until(Stops, [Code|Codes]) --> [Code], { \+ memberchk(Code, Stops) }, !, until(Stops, Codes).
until(_, []) --> [].

%! alpha_to_lower(?Lower)//
%  A letter, given in lower case.
alpha_to_lower(Lower) -->
    [Code],
    { var(Code) -> Code = Lower ; code_type(Code, alpha), code_type(Code, to_upper(Found)), Lower = Found }.

%! digit(?Code)//
%! digits(?Codes)//
%  One decimal digit; all that follow.
digit(Code) --> one(digit, Code).
digits(Codes) --> many(digit, Codes).

some_digits([First|Rest]) --> digit(First), digits(Rest).

sign(`-`) --> "-", !.
sign([]) --> "+", !.
sign([]) --> [].

written(Format, Value, Codes, Rest) :- var(Codes), nonvar(Value), format(codes(Codes, Rest), Format, [Value]).

%! integer(?Integer)//
%! number(?Number)//
%! float(?Float)//
%  An integer with an optional sign; that or a float; either of them, given as a float.
integer(Integer) --> written("~d", Integer), !.
integer(Integer) -->
    sign(Sign), some_digits(Digits), { append(Sign, Digits, Codes), number_codes(Integer, Codes) }.

number(Number) --> written("~w", Number), !.
number(Number) -->
    sign(Sign), some_digits(Whole),
    ( ".", some_digits(Digits) -> { Fraction = [0'.|Digits] } ; { Fraction = [] } ),
    ( ( "e" ; "E" ), sign(Way), some_digits(Power) -> { Exponent = [`e`, Way, Power] } ; { Exponent = [] } ),
    { Fraction == [], Exponent \== [] -> Point = `.0` ; Point = Fraction },
    { append([Sign, Whole, Point|Exponent], Codes), number_codes(Number, Codes) }.

float(Float) --> written("~w", Float), !.
float(Float) --> number(Number), { Float is float(Number) }.

%! xdigit(-Weight)//
%! xdigits(-Weights)//
%! xinteger(?Integer)//
%  One hexadecimal digit; all that follow; the integer that they spell, with an optional sign.
xdigit(Weight) --> one(xdigit(Weight), _).

xdigits([Weight|Weights]) --> xdigit(Weight), !, xdigits(Weights).
xdigits([]) --> [].

xinteger(Integer) --> written("~16r", Integer), !.
xinteger(Integer) -->
    sign(Sign), xdigit(First), xdigits(Rest),
    { foldl(shift_in, Rest, First, Size), ( Sign == [] -> Integer = Size ; Integer is -Size ) }.

shift_in(Weight, Before, After) :- After is Before * 16 + Weight.

%! atom(+Atom)//
%  The codes of a given atom.
atom(Atom, Codes, Rest) :- must_be(nonvar, Atom), format(codes(Codes, Rest), "~w", [Atom]).

%! prolog_var_name(-Name)//
%  The name of a Prolog variable, as an atom.
prolog_var_name(Name) -->
    one(prolog_var_start, First), many(prolog_identifier_continue, Rest),
    { atom_codes(Name, [First|Rest]) }.
