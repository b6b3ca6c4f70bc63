% Older names for the classes of code_type/2.

:- module(ctypes, [
    is_alnum/1, is_alpha/1, is_digit/1, is_lower/1, is_upper/1, is_punct/1, is_space/1, is_white/1,
    to_lower/2, to_upper/2
]).

%! is_alnum(?Code)
%! is_alpha(?Code)
%! is_digit(?Code)
%! is_lower(?Code)
%! is_upper(?Code)
%! is_punct(?Code)
%! is_space(?Code)
%! is_white(?Code)
%  The character is in the class of that name.
is_alnum(Code) :- code_type(Code, alnum).
is_alpha(Code) :- code_type(Code, alpha).
is_digit(Code) :- code_type(Code, digit).
is_lower(Code) :- code_type(Code, lower).
is_upper(Code) :- code_type(Code, upper).
is_punct(Code) :- code_type(Code, punct).
is_space(Code) :- code_type(Code, space).
is_white(Code) :- code_type(Code, white).

%! to_lower(+Code, -Lower)
%! to_upper(+Code, -Upper)
%  The code in lower or in upper case.
to_lower(Code, Lower) :- code_type(Found, to_lower(Code)), Lower = Found.
to_upper(Code, Upper) :- code_type(Found, to_upper(Code)), Upper = Found.
