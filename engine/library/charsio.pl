% Reading from lists of codes and writing to them. library(codesio) is this library too.

:- module(charsio, [
    format_to_chars/3, format_to_codes/3, write_to_chars/2, write_to_codes/2, write_term_to_codes/3,
    atom_to_chars/2, number_to_chars/2, read_from_chars/2, read_from_codes/2, read_term_from_chars/3,
    read_term_from_codes/3, with_output_to_chars/2, with_output_to_codes/2, open_chars_stream/2,
    open_codes_stream/2, format_to_chars/4, format_to_codes/4, write_to_chars/3, write_to_codes/3,
    with_output_to_chars/3, with_output_to_codes/3
]).
:- meta_predicate with_output_to_chars(0, -), with_output_to_codes(0, -), with_output_to_chars(0, -, ?),
    with_output_to_codes(0, -, ?).

%! format_to_chars(+Format, +Arguments, -Codes)
%! format_to_codes(+Format, +Arguments, -Codes)
%! write_to_chars(@Term, -Codes)
%! write_to_codes(@Term, -Codes)
%! write_term_to_codes(@Term, -Codes, +Options)
%! with_output_to_chars(:Goal, -Codes)
%! with_output_to_codes(:Goal, -Codes)
%  The codes that format/2, write/1, write_term/2 or a goal would write.
format_to_chars(Format, Arguments, Codes) :- format_to_codes(Format, Arguments, Codes).
format_to_codes(Format, Arguments, Codes) :- format(codes(Codes), Format, Arguments).
write_to_chars(Term, Codes) :- write_to_codes(Term, Codes).
write_to_codes(Term, Codes) :- format(codes(Codes), "~w", [Term]).
write_term_to_codes(Term, Codes, Options) :- format(codes(Codes), "~W", [Term, Options]).
with_output_to_chars(Goal, Codes) :- with_output_to_codes(Goal, Codes).
with_output_to_codes(Goal, Codes) :- with_output_to(codes(Codes), Goal).

%! format_to_chars(+Format, +Arguments, -Codes, ?Tail)
%! format_to_codes(+Format, +Arguments, -Codes, ?Tail)
%! write_to_chars(@Term, -Codes, ?Tail)
%! write_to_codes(@Term, -Codes, ?Tail)
%! with_output_to_chars(:Goal, -Codes, ?Tail)
%! with_output_to_codes(:Goal, -Codes, ?Tail)
%  What would be written, as a difference list.
format_to_chars(Format, Arguments, Codes, Tail) :- format_to_codes(Format, Arguments, Codes, Tail).
format_to_codes(Format, Arguments, Codes, Tail) :- format(codes(Codes, Tail), Format, Arguments).
write_to_chars(Term, Codes, Tail) :- write_to_codes(Term, Codes, Tail).
write_to_codes(Term, Codes, Tail) :- format(codes(Codes, Tail), "~w", [Term]).
with_output_to_chars(Goal, Codes, Tail) :- with_output_to_codes(Goal, Codes, Tail).
with_output_to_codes(Goal, Codes, Tail) :- with_output_to(codes(Codes, Tail), Goal).

%! atom_to_chars(+Atom, -Codes)
%! number_to_chars(+Number, -Codes)
%  The codes of an atom or a number.
atom_to_chars(Atom, Codes) :- must_be(atom, Atom), atom_codes(Atom, Codes).
number_to_chars(Number, Codes) :- must_be(number, Number), number_codes(Number, Codes).

%! read_from_chars(+Codes, -Term)
%! read_from_codes(+Codes, -Term)
%! read_term_from_chars(+Codes, -Term, +Options)
%! read_term_from_codes(+Codes, -Term, +Options)
%  Reads a term from a list.
read_from_chars(Codes, Term) :- read_term_from_codes(Codes, Term, []).
read_from_codes(Codes, Term) :- read_term_from_codes(Codes, Term, []).
read_term_from_chars(Codes, Term, Options) :- read_term_from_codes(Codes, Term, Options).
read_term_from_codes(Codes, Term, Options) :- text_to_string(Codes, Text), read_term_from_atom(Text, Term, Options).

%! open_chars_stream(+Codes, -Stream)
%! open_codes_stream(+Codes, -Stream)
%  As open_string/2.
open_chars_stream(Codes, Stream) :- open_string(Codes, Stream).
open_codes_stream(Codes, Stream) :- open_string(Codes, Stream).
