% The start of a script.

:- module(prolog_main, [main/0, argv_options/3]).
:- meta_predicate argv_options(:, -, -).

%! main
%  Calls your `main/1`, in the module that is being loaded, with the command's arguments as atoms.
main :-
    current_prolog_flag(argv, Arguments),
    ( prolog_load_context(module, Module) -> true ; Module = user ),
    Module:main(Arguments).

%! argv_options(:Arguments, -Positional, -Options)
%  Takes `--name=Value`, `--name` and `--no-name`, up to a `--`, as `name(Value)`, `name(true)` and `name(false)`.
%  If you define `opt_type(Flag, Name, Type)`, it takes just those options, also as `-f Value`, and converts
%  their values; `--help` then lists them with your `opt_help(Name, Text)` and `opt_meta(Name, Word)`, and halts.
argv_options(Qualified, Positional, Options) :-
    strip_module(Qualified, Module, Arguments), must_be(list, Arguments),
    (   current_predicate(Module:opt_type/3) -> declared(Arguments, Module, Positional, Options)
    ;   sort_out(Arguments, Positional, Options)
    ).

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
    underscored(Flag, Name), Option =.. [Name, Value].

underscored(Flag, Name) :- atomic_list_concat(Words, -, Flag), atomic_list_concat(Words, '_', Name).

declared([], _, [], []).
declared([Argument|Arguments], Module, Positional, Options) :-
    (   Argument == (--) -> Positional = Arguments, Options = []
    ;   flag_in(Argument, Module, Flag, Attached, Arguments, Next)
    ->  typed_option(Module, Flag, Attached, Option, Next, Rest),
        Options = [Option|Others], declared(Rest, Module, Positional, Others)
    ;   Positional = [Argument|Others], declared(Arguments, Module, Others, Options)
    ).

% Attached is a list of the value that is part of the argument, if one is. In `-ab`, the `b` is a
% further flag if `a` takes no value.
flag_in(Argument, _, Flag, Attached, Arguments, Arguments) :-
    atom_concat(--, Text, Argument), !,
    (   sub_atom(Text, Before, _, After, =)
    ->  sub_atom(Text, 0, Before, _, Long), sub_atom(Text, _, After, 0, Value), Attached = [Value]
    ;   Long = Text, Attached = []
    ),
    underscored(Long, Flag).
flag_in(Argument, Module, Flag, Attached, Arguments, Next) :-
    atom_chars(Argument, [-, Flag|Chars]),
    (   Chars == [] -> Attached = [], Next = Arguments
    ;   Module:opt_type(Flag, _, Type), switch(Type, _) -> atom_chars(More, [-|Chars]), Attached = [], Next = [More|Arguments]
    ;   atom_chars(Value, Chars), Attached = [Value], Next = Arguments
    ).

switch(boolean, true).
switch(boolean(Value), Value).

typed_option(Module, Flag, Attached, Option, Arguments, Rest) :-
    (   Module:opt_type(Flag, Name, Type)
    ->  (   Attached == [], switch(Type, Value) -> Rest = Arguments
        ;   append(Attached, Arguments, [Text|Rest])
        ->  ( converted(Type, Text, Value) -> true ; bad_option(type_error(Type, Text), "the value of ~w", Flag) )
        ;   bad_option(existence_error(value, Name), "~w needs one", Flag)
        )
    ;   Attached == [], member(No, [no_, no]), atom_concat(No, Plain, Flag), Module:opt_type(Plain, Name, Type), switch(Type, Usual)
    ->  ( Usual == true -> Value = false ; Value = true ), Rest = Arguments
    ;   memberchk(Flag, [h, ?, help]) -> usage(Module), halt(0)
    ;   bad_option(existence_error(option, Flag), "~w is not among those that --help lists", Flag)
    ),
    Option =.. [Name, Value].

bad_option(Formal, Format, Flag) :-
    dashed(Flag, Shown), format(atom(Message), Format, [Shown]), throw(error(Formal, context(_, Message))).

dashed(Flag, Shown) :-
    (   atom_length(Flag, 1) -> atom_concat(-, Flag, Shown)
    ;   atomic_list_concat(Words, '_', Flag), atomic_list_concat([-|Words], -, Shown)
    ).

converted((Type | Other), Text, Value) :- !, ( converted(Type, Text, Value) -> true ; converted(Other, Text, Value) ).
converted(Type, Text, Value) :- switch(Type, _), !,
    downcase_atom(Text, Word), memberchk(Word-Value, [true-true, on-true, '1'-true, false-false, off-false, '0'-false]).
converted(Type, Text, Value) :- memberchk(Type, [integer, nonneg, number]), !, atom_number(Text, Value), is_of_type(Type, Value).
converted(natural, Text, Value) :- !, converted(integer, Text, Value), Value > 0.
converted(float, Text, Value) :- !, atom_number(Text, Number), Value is float(Number).
converted(between(Low, High), Text, Value) :- !,
    ( ( float(Low) ; float(High) ) -> Type = float ; Type = integer ),
    converted(Type, Text, Value), Low =< Value, Value =< High.
converted(Type, Text, Text) :- memberchk(Type, [atom, file, directory]), !.
converted(oneof(Choices), Text, Text) :- !, memberchk(Text, Choices).
converted(file(Access), Text, Text) :- !, ( Text == (-) -> true ; access_file(Text, Access) ).
converted(string, Text, Value) :- !, atom_string(Text, Value).
converted(term, Text, Value) :- !, term_string(Value, Text).
converted(term(Given), Text, Value) :- !,
    copy_term(Given, Options), term_string(Term, Text, Options),
    ( option(variable_names(Bindings), Options) -> Value = Term-Bindings ; Value = Term ).
converted(Type, _, _) :- '$unsupported_option'(option_type, Type).

usage(Module) :-
    ( described(Module, opt_help, help(usage), Usage) -> true ; Usage = " [options]" ),
    format(user_error, "Usage:~w~n~nOptions:~n", [Usage]),
    forall(distinct(Name, Module:opt_type(_, Name, Type)),
           (   findall(Shown, ( Module:opt_type(Flag, Name, _), dashed(Flag, Shown) ), All), atomic_list_concat(All, ', ', Flags),
               (   switch(Type, _) -> Word = ''
               ;   described(Module, opt_meta, Name, Word) -> true
               ;   functor(Type, Kind, _), upcase_atom(Kind, Word)
               ),
               ( described(Module, opt_help, Name, Help) -> true ; Help = '' ),
               format(user_error, "  ~w ~w~t~30|  ~w~n", [Flags, Word, Help])
           )).

described(Module, Predicate, Name, Text) :- current_predicate(Module:Predicate/2), call(Module:Predicate, Name, Text).
