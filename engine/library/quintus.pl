% Names from Quintus Prolog, and the declarations of its time.

:- module(quintus, [
    mode/1, require/1, unknown/2, no_style_check/1, compile/1, prolog_flag/2, prolog_flag/3, simple/1, genarg/3,
    atom_char/2, skip_line/0, skip_line/1, date/1, 'C'/3, pow/3, sqrt/2, log/2, log10/2, sin/2, cos/2, tan/2, asin/2,
    acos/2, atan/2, atan2/3, floor/2, ceiling/2, round/2, sign/2
]).
:- meta_predicate compile(:).

%! mode(+Heads)
%! require(+Indicators)
%  Hints. Modes are not checked, and a library loads when it is first used.
mode(Heads) :- must_be(callable, Heads).
require(Indicators) :- must_be(callable, Indicators).

%! unknown(?Old, ?New)
%  Gets and sets the flag `unknown`, as `trace` for an error or as `fail`.
unknown(Old, New) :-
    current_prolog_flag(unknown, Value), ( Value == error -> Old = trace ; Old = Value ),
    ( New == trace -> set_prolog_flag(unknown, error) ; set_prolog_flag(unknown, New) ).

%! no_style_check(+Style)
%  Turns off the warnings `single_var` or `discontiguous`, or `all` of them.
no_style_check(Style) :-
    must_be(oneof([all, single_var, discontiguous, multiple]), Style),
    forall(( member(Name-Own, [single_var-singleton, (discontiguous)-(discontiguous)]), memberchk(Style, [all, Name]) ),
           style_check(-Own)).

%! prolog_flag(?Flag, ?Value)
%! prolog_flag(+Flag, ?Old, +New)
%  Gets a flag, and sets it.
prolog_flag(Flag, Value) :- current_prolog_flag(Flag, Value).
prolog_flag(Flag, Old, New) :- current_prolog_flag(Flag, Old), ( Old == New -> true ; set_prolog_flag(Flag, New) ).

%! compile(:Files)
%! genarg(?Number, +Term, ?Argument)
%! atom_char(?Char, ?Code)
%  The old names of consult/1, arg/3 and char_code/2.
compile(Files) :- consult(Files).
genarg(Number, Term, Argument) :- functor(Term, _, Arity), between(1, Arity, Number), arg(Number, Term, Argument).
atom_char(Char, Code) :- char_code(Char, Code).

%! simple(@Term)
%  The term is not compound.
simple(Term) :- \+ compound(Term).

%! skip_line
%! skip_line(+Stream)
%  Reads past the end of the line.
skip_line :- skip(0'\n).
skip_line(Stream) :- skip(Stream, 0'\n).

%! date(-Date)
%  Today, as `date(Year, Month, Day)`.
date(date(Year, Month, Day)) :- get_time(Now), stamp_date_time(Now, date(Year, Month, Day, _, _, _, _, _, _), local).

%! 'C'(?List, ?First, ?Rest)
%  A terminal of a grammar rule.
'C'([First|Rest], First, Rest).

%! pow(+Base, +Exponent, -Y)
%! sqrt(+X, -Y)
%! log(+X, -Y)
%! log10(+X, -Y)
%! sin(+X, -Y)
%! cos(+X, -Y)
%! tan(+X, -Y)
%! asin(+X, -Y)
%! acos(+X, -Y)
%! atan(+X, -Y)
%! atan2(+Rise, +Run, -Y)
%! floor(+X, -Y)
%! ceiling(+X, -Y)
%! round(+X, -Y)
%! sign(+X, -Y)
%  The arithmetic functions, as predicates.
pow(Base, Exponent, Y) :- Y is Base ** Exponent.
sqrt(X, Y) :- Y is sqrt(X).
log(X, Y) :- Y is log(X).
log10(X, Y) :- Y is log10(X).
sin(X, Y) :- Y is sin(X).
cos(X, Y) :- Y is cos(X).
tan(X, Y) :- Y is tan(X).
asin(X, Y) :- Y is asin(X).
acos(X, Y) :- Y is acos(X).
atan(X, Y) :- Y is atan(X).
atan2(Rise, Run, Y) :- Y is atan2(Rise, Run).
floor(X, Y) :- Y is floor(X).
ceiling(X, Y) :- Y is ceiling(X).
round(X, Y) :- Y is round(X).
sign(X, Y) :- Y is sign(X).
