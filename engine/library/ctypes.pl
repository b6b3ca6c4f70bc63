% Older names for the classes of code_type/2.

:- module(ctypes, [
    is_alnum/1, is_alpha/1, is_digit/1, is_lower/1, is_upper/1, is_punct/1, is_space/1, is_white/1,
    is_ascii/1, is_cntrl/1, is_csym/1, is_csymf/1, is_graph/1, is_print/1, is_digit/3, to_lower/2, to_upper/2,
    upper_lower/2, is_endfile/1, is_endline/1, is_newline/1, is_newpage/1, is_period/1, is_quote/1, is_paren/2
]).

%! is_alnum(?Code)
%! is_alpha(?Code)
%! is_digit(?Code)
%! is_lower(?Code)
%! is_upper(?Code)
%! is_punct(?Code)
%! is_space(?Code)
%! is_white(?Code)
%! is_ascii(?Code)
%! is_cntrl(?Code)
%! is_csym(?Code)
%! is_csymf(?Code)
%! is_graph(?Code)
%! is_print(?Code)
%  The character is in the class of that name.
is_alnum(Code) :- code_type(Code, alnum).
is_alpha(Code) :- code_type(Code, alpha).
is_digit(Code) :- code_type(Code, digit).
is_lower(Code) :- code_type(Code, lower).
is_upper(Code) :- code_type(Code, upper).
is_punct(Code) :- code_type(Code, punct).
is_space(Code) :- code_type(Code, space).
is_white(Code) :- code_type(Code, white).
is_ascii(Code) :- code_type(Code, ascii).
is_cntrl(Code) :- code_type(Code, cntrl).
is_csym(Code) :- code_type(Code, csym).
is_csymf(Code) :- code_type(Code, csymf).
is_graph(Code) :- code_type(Code, graph).
is_print(Code) :- code_type(Code, print).

%! is_endfile(?Code)
%! is_endline(?Code)
%! is_newline(?Code)
%! is_newpage(?Code)
%! is_period(?Code)
%! is_quote(?Code)
%! is_paren(?Open, ?Close)
%  The code ends a file, a line, a page or a sentence, or is a quote; the codes are a pair of brackets.
is_endfile(-1).
is_endline(Code) :- between(10, 13, Code).
is_newline(10).
is_newpage(12).
is_period(Code) :- code_type(Code, period).
is_quote(Code) :- code_type(Code, quote).
is_paren(0'(, 0')).
is_paren(0'[, 0']).
is_paren(0'{, 0'}).

%! is_digit(?Code, +Base, ?Weight)
%  The character is a digit of that weight, in a base up to 36.
is_digit(Code, Base, Weight) :-
    must_be(between(2, 36), Base),
    ( var(Code) -> between(0'0, 0'z, Code) ; true ),
    to_lower(Code, Lower), once(nth0(Found, `0123456789abcdefghijklmnopqrstuvwxyz`, Lower)),
    Found < Base, Weight = Found.

%! to_lower(+Code, -Lower)
%! to_upper(+Code, -Upper)
%  The code in lower or in upper case.
to_lower(Code, Lower) :- code_type(Found, to_lower(Code)), Lower = Found.
to_upper(Code, Upper) :- code_type(Found, to_upper(Code)), Upper = Found.

%! upper_lower(?Upper, ?Lower)
%  The codes are one letter in its two cases.
upper_lower(Upper, Lower) :- ( var(Lower) -> code_type(Upper, upper(Lower)) ; code_type(Lower, lower(Upper)) ).
