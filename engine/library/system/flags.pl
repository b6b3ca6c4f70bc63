% Prolog flags.

:- module('$flags', [current_prolog_flag/2, set_prolog_flag/2, create_prolog_flag/3]).

% The values of flags that the engine does not obey, and the types that create_prolog_flag/3 gave them.
:- dynamic remembered/2, restriction/2.

% A flag is `fixed(Type)`, `free`, or set to one of some words, which `stands_for/3` gives a meaning.
flag(bounded, fixed(switch)).
flag(max_integer, fixed(integer)).
flag(min_integer, fixed(integer)).
flag(integer_rounding_function, fixed(rounding)).
flag(char_conversion, on_off).
flag(debug, free).
flag(max_arity, fixed(integer)).
flag(unknown, unknown).
flag(double_quotes, text).
flag(back_quotes, text).
flag(iso, switch).
flag(prefer_rationals, switch).
flag(float_overflow, error_or(infinity)).
flag(float_zero_div, error_or(infinity)).
flag(float_undefined, error_or(nan)).
flag(occurs_check, switch_or(error)).
flag(optimise, switch).
flag(gc_stress, switch).
flag(jit, switch_or(always)).
flag(max_tagged_integer, fixed(any)).
flag(min_tagged_integer, fixed(any)).
flag(max_memory, fixed(any)).
flag(argv, free).
flag(dialect, fixed(any)).
flag(version, fixed(any)).
flag(tty_control, fixed(any)).
flag(toplevel_residue_vars, switch).

% A setting is shown by the first word that stands for it.
stands_for(switch, true, true).
stands_for(switch, false, false).
stands_for(switch, on, true).
stands_for(switch, off, false).
stands_for(on_off, on, true).
stands_for(on_off, off, false).
stands_for(on_off, Word, Setting) :- '$flag'(iso, false), stands_for(switch, Word, Setting).
stands_for(unknown, error, 0).
stands_for(unknown, fail, 1).
stands_for(unknown, warning, 2).
stands_for(switch_or(Word), Word, 2).
stands_for(switch_or(_), Word, Setting) :- stands_for(switch, Word, On), ( On == true -> Setting = 1 ; Setting = 0 ).
stands_for(text, Word, Word) :- ( Word = codes ; Word = chars ; Word = atom ; Word = string ).
stands_for(error_or(Word), Word, true).
stands_for(error_or(_), error, false).

initial(bounded, false).
initial(max_integer, 9223372036854775807).
initial(min_integer, -9223372036854775808).
initial(max_tagged_integer, Value) :- Value is max_tagged_integer.
initial(min_tagged_integer, Value) :- Value is min_tagged_integer.
initial(integer_rounding_function, toward_zero).
initial(debug, Value) :- ( '$flag'(iso, true) -> Value = off ; Value = false ).
initial(dialect, oxylog).
initial(version, Value) :-
    '$flag'(version, Text), split_string(Text, ".-", "", [A, B, C|_]),
    number_string(Major, A), number_string(Minor, B), number_string(Patch, C), Value is Major * 10000 + Minor * 100 + Patch.

allows(any, _).
allows(switch, Value) :- stands_for(switch, Value, _).
allows(boolean, Value) :- atom(Value), stands_for(switch, Value, _).
allows(rounding, Value) :- ( Value == down ; Value == toward_zero ).
allows(atom, Value) :- atom(Value).
allows(integer, Value) :- integer(Value).
allows(float, Value) :- number(Value).
allows(term, Value) :- ground(Value).

value(Flag, Value) :-
    (   remembered(Flag, Found) -> true
    ;   initial(Flag, Found) -> true
    ;   flag(Flag, Kind), '$flag'(Flag, Setting), ( stands_for(Kind, Found, Setting) -> true ; Found = Setting ) -> true
    ),
    Value = Found.

%! current_prolog_flag(?Flag, ?Value)
%  Flag has this value.
current_prolog_flag(Flag, Value) :-
    (   var(Flag) -> findall(Name, ( flag(Name, _) ; remembered(Name, _), \+ flag(Name, _) ), Names), member(Flag, Names), value(Flag, Value)
    ;   \+ atom(Flag) -> refuse(type_error(atom, Flag), current_prolog_flag/2)
    ;   value(Flag, Found) -> Value = Found
    ;   '$flag'(iso, true), refuse(domain_error(prolog_flag, Flag), current_prolog_flag/2)
    ).

%! set_prolog_flag(+Flag, +Value)
%  Changes a flag.
set_prolog_flag(Flag, Value) :-
    (   ( var(Flag) ; var(Value) ) -> refuse(instantiation_error)
    ;   \+ atom(Flag) -> refuse(type_error(atom, Flag))
    ;   set(Flag, Value) -> true
    ;   refuse(domain_error(flag_value, Flag+Value))
    ).

set(debug, Value) :- !, stands_for(on_off, Value, _), remember(debug, Value).
set(Flag, Value) :- ( flag(Flag, Kind) ; restriction(Flag, Kind) ), !, set(Kind, Flag, Value).
set(Flag, _) :- '$flag'(iso, true), \+ remembered(Flag, _), refuse(domain_error(prolog_flag, Flag)).
set(Flag, Value) :- remember(Flag, Value).

set(fixed(Type), Flag, Value) :- !, allows(Type, Value), refuse(permission_error(modify, flag, Flag)).
set(typed(Type), Flag, Value) :- !, allows(Type, Value), remember(Flag, Value).
set(free, Flag, Value) :- !, remember(Flag, Value).
set(Kind, Flag, Value) :- stands_for(Kind, Value, Setting), '$set_flag'(Flag, Setting).

remember(Flag, Value) :-
    ( remembered(Flag, _) -> '$replace'(remembered(Flag, _), remembered(Flag, Value)), ! ; assertz(remembered(Flag, Value)) ).

refuse(Formal) :- refuse(Formal, set_prolog_flag/2).
refuse(Formal, Culprit) :- throw(error(Formal, context(Culprit, _))).

%! create_prolog_flag(+Flag, +Value, +Options)
%  Makes a flag of the program's own, with `type(Type)` or `access(read_only)`. With `keep(true)`, an existing value stays.
create_prolog_flag(Flag, Value, Options) :-
    must_be(atom, Flag), '$blaming'(create_prolog_flag/3, '$parse_options'(Options, prolog_flag_option, Pairs)),
    ( memberchk(type-Type, Pairs) -> true ; Type = any ),
    (   \+ allows(Type, Value) -> refuse(domain_error(flag_value, Flag+Value), create_prolog_flag/3)
    ;   \+ value(Flag, _) -> remember(Flag, Value)
    ;   memberchk(keep-Keeps, Pairs), Keeps == true -> true
    ;   set_prolog_flag(Flag, Value)
    ),
    (   memberchk(access-Access, Pairs), Access == read_only -> restrict(Flag, fixed(any))
    ;   Type == any -> true
    ;   restrict(Flag, typed(Type))
    ).

restrict(Flag, Kind) :- retractall(restriction(Flag, _)), assertz(restriction(Flag, Kind)).
