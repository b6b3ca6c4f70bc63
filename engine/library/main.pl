% The start of a script.

:- module(prolog_main, [main/0, argv_options/3]).

%! main
%  Calls your `main/1`, in the module that is being loaded, with the command's arguments as atoms.
main :-
    current_prolog_flag(argv, Arguments),
    ( prolog_load_context(module, Module) -> true ; Module = user ),
    Module:main(Arguments).

%! argv_options(+Arguments, -Positional, -Options)
%  Takes `--name=Value`, `--name` and `--no-name`, up to a `--`, as `name(Value)`, `name(true)` and `name(false)`.
argv_options(Arguments, Positional, Options) :- must_be(list, Arguments), sort_out(Arguments, Positional, Options).

sort_out([], [], []).
sort_out([Argument|Arguments], Positional, Options) :-
    (   Argument == (--) -> Positional = Arguments, Options = []
    ;   atom_concat(--, Text, Argument)
    ->  long_option(Text, Option), Options = [Option|Rest], sort_out(Arguments, Positional, Rest)
    ;   Positional = [Argument|Rest], sort_out(Arguments, Rest, Options)
    ).

long_option(Text, Option) :-
    (   sub_atom(Text, Before, _, After, =)
    ->  sub_atom(Text, 0, Before, _, Flag), sub_atom(Text, _, After, 0, Given),
        ( atom_number(Given, Value) -> true ; Value = Given )
    ;   atom_concat('no-', Flag, Text) -> Value = false
    ;   Flag = Text, Value = true
    ),
    atomic_list_concat(Words, -, Flag), atomic_list_concat(Words, '_', Name), Option =.. [Name, Value].
