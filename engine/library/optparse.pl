% Command-line options that a list describes.

:- module(optparse, [opt_parse/4, opt_parse/5, opt_arguments/3, opt_help/2]).

%! opt_arguments(+Specification, -Options, -Positional)
%! opt_parse(+Specification, +Arguments, -Options, -Positional)
%! opt_parse(+Specification, +Arguments, -Options, -Positional, +Settings)
%  Parses the command's arguments, or a list of atoms. Specification has a list for each option, with `opt(Name)`,
%  `type(boolean|atom|integer|float|term)`, `default`, `shortflags`, `longflags`, `meta` and `help`. Settings are
%  `duplicated_flags(keeplast|keepfirst|keepall)`, `output_functor(Name)` and `allow_empty_flag_spec(Bool)`.
opt_arguments(Specification, Options, Positional) :-
    current_prolog_flag(argv, Arguments), opt_parse(Specification, Arguments, Options, Positional).
opt_parse(Specification, Arguments, Options, Positional) :- opt_parse(Specification, Arguments, Options, Positional, []).
opt_parse(Specification, Arguments, Options, Positional, Settings) :-
    '$check_options'(Settings, optparse_option,
                     [duplicated_flags-oneof([keeplast, keepfirst, keepall]), output_functor-atom, allow_empty_flag_spec-boolean]),
    must_be(list(atom), Arguments), descriptions(Specification, Known),
    (   option(allow_empty_flag_spec(false), Settings), memberchk(opt(Bare, _, _, [], [], _, _), Known)
    ->  domain_error(option_with_flags, Bare)
    ;   true
    ),
    parse(Arguments, Known, Given, Rest), option(duplicated_flags(Policy), Settings, keeplast), kept(Policy, Given, Kept),
    findall(Name-Default, ( member(opt(Name, _, Default, _, _, _, _), Known), \+ memberchk(Name-_, Given) ), Pairs, Kept),
    maplist(result(Settings), Pairs, Options), Positional = Rest.

descriptions(Specification, Known) :-
    must_be(list(list), Specification), maplist(description, Specification, Known),
    findall(Flag, ( member(Option, Known), has_flag(Option, Flag) ), Flags),
    ( append(_, [Flag|Later], Flags), memberchk(Flag, Later) -> arg(1, Flag, Twice), domain_error(unique_atom, Twice) ; true ).

description(Given, opt(Name, Type, Default, Short, Long, Meta, Help)) :-
    '$check_options'(Given, option_description,
                     [opt-atom, type-oneof([boolean, atom, integer, float, term]), shortflags-list(char), longflags-list(atom)]),
    ( option(opt(Name), Given) -> true ; domain_error(option_description, Given) ),
    option(type(Type), Given, term), option(default(Default), Given, _), option(shortflags(Short), Given, []),
    option(longflags(Long), Given, []), option(meta(Meta), Given, ''), option(help(Help), Given, ''),
    ( ( var(Default) ; Type == term ) -> true ; must_be(Type, Default) ).

has_flag(opt(_, _, _, Short, _, _, _), short(Flag)) :- member(Flag, Short).
has_flag(opt(_, _, _, _, Long, _, _), long(Flag)) :- member(Flag, Long).

parse([], _, [], []).
parse([Argument|Arguments], Known, Pairs, Positional) :-
    (   flag_in(Argument, Flag, Attached)
    ->  pair(Flag, Attached, Known, Pair, Arguments, Rest), Pairs = [Pair|Others], parse(Rest, Known, Others, Positional)
    ;   Positional = [Argument|Others], parse(Arguments, Known, Pairs, Others)
    ).

% Attached is a list of the value that is part of the argument, if one is.
flag_in(Argument, long(Flag), Attached) :-
    atom_concat(--, Text, Argument), Text \== '', atomic_list_concat([Flag|Parts], =, Text),
    ( Parts == [] -> Attached = [] ; atomic_list_concat(Parts, =, Value), Attached = [Value] ).
flag_in(Argument, short(Flag), Attached) :-
    atom_chars(Argument, [-, Flag|Chars]), char_type(Flag, alpha),
    (   Chars == [] -> Attached = []
    ;   Chars = [=|_] -> syntax_error(equals_sign_after_short_flag)
    ;   atom_chars(Value, Chars), Attached = [Value]
    ).

pair(Flag, Attached, Known, Name-Value, Arguments, Rest) :-
    Option = opt(Name, Type, _, _, _, _, _),
    (   member(Option, Known), has_flag(Option, Flag)
    ->  (   Attached = [Text] -> Rest = Arguments
        ;   Arguments = [Text|Rest], ( Type == boolean -> is_of_type(boolean, Text) ; true ) -> true
        ;   Rest = Arguments, ( Type == boolean -> Text = true ; Text = '' )
        ),
        ( value(Type, Text, Value) -> true ; throw(error(type_error(flag_value, Type), context(_, Text))) )
    ;   Flag = long(Negated), atom_concat('no-', Plain, Negated), Attached == [], Type = boolean,
        member(Option, Known), has_flag(Option, long(Plain))
    ->  Value = false, Rest = Arguments
    ;   arg(1, Flag, Unknown), existence_error(commandline_option, Unknown)
    ).

value(atom, Text, Text).
value(boolean, Text, Text) :- is_of_type(boolean, Text).
value(integer, Text, Value) :- atom_number(Text, Value), integer(Value).
value(float, Text, Value) :- atom_number(Text, Value), float(Value).
value(term, Text, Value) :- Text \== '', term_to_atom(Value, Text).

kept(keepall, Pairs, Pairs).
kept(keepfirst, Pairs, Kept) :- findall(Name-Value, distinct(Name, member(Name-Value, Pairs)), Kept).
kept(keeplast, Pairs, Kept) :- reverse(Pairs, Reversed), kept(keepfirst, Reversed, Found), reverse(Found, Kept).

result(Settings, Name-Value, Option) :-
    ( option(output_functor(Functor), Settings) -> Option =.. [Functor, Name, Value] ; Option =.. [Name, Value] ).

%! opt_help(+Specification, -Help)
%  An atom with a row for each option that has flags: those, its type and default, and its help.
opt_help(Specification, Help) :-
    descriptions(Specification, Known), convlist(row, Known, Rows), foldl(widen, Rows, [0, 0, 0], Widths),
    with_output_to(atom(Help), maplist(write_row(Widths), Rows)).

row(opt(_, Type, Default, Short, Long, Meta, Help), [Longs, Shorts, Typed]-Lines) :-
    Short-Long \== []-[], flags(Long, --, ', ', Longs), flags(Short, -, ',', Shorts),
    ( var(Default) -> Shown = '_' ; Shown = Default ), ( Meta == '' -> Colon = '' ; Colon = (:) ),
    format(atom(Typed), "~w~w~w=~w", [Meta, Colon, Type, Shown]), ( is_list(Help) -> Lines = Help ; Lines = [Help] ).

flags(Flags, Dashes, Separator, Text) :- maplist(atom_concat(Dashes), Flags, Written), atomic_list_concat(Written, Separator, Text).

widen(Cells-_, Before, After) :- maplist(wider, Cells, Before, After).

wider(Cell, Before, After) :- atom_length(Cell, Length), After is max(Before, Length + 2).

write_row(Widths, Cells-Lines) :-
    maplist(write_cell, Widths, Cells), sum_list([2|Widths], Indent),
    format(atom(Break), "~n~*c", [Indent, 0'\s]), atomic_list_concat(Lines, Break, Text), writeln(Text).

write_cell(Width, Cell) :- atom_length(Cell, Length), Gap is Width - Length, write(Cell), tab(Gap).
