% Reading and writing terms with options.

:- module('$term_io', [
    write_term/2, write_term/3, print/1, print/2, read_term/2, read_term/3, read_term_from_atom/3,
    current_char_conversion/2, '$write_after'/3
]).
:- meta_predicate
    write_term(?, :), write_term(+, ?, :), '$write_after'(+, ?, :), read_term(?, :), read_term(+, ?, :),
    read_term_from_atom(+, ?, :).

%! write_term(@Term, :Options)
%! write_term(+Stream, @Term, :Options)
%  Writes a term with `quoted`, `ignore_ops`, `numbervars`, `variable_names`, `max_depth`, `priority`, `spacing`, `portray`,
%  `portray_goal`, `dotlists`, `brace_terms`, `quote_non_ascii`, `cycles`, `partial`, `fullstop` or `nl`.
write_term(Term, Options) :- current_output(Stream), '$blaming'(write_term/2, write_styled(Stream, [], Term, Options)).
write_term(Stream, Term, Options) :- '$blaming'(write_term/3, write_styled(Stream, [], Term, Options)).

% For `~W`: Last is the code that the text follows.
'$write_after'(Last, Term, Options) :- write_styled(current_output, Last, Term, Options).

%! print(@Term)
%! print(+Stream, @Term)
%  Like writeq, but each subterm is first offered to your `portray/1`.
print(Term) :- print(current_output, Term).
print(Stream, Term) :- write_term(Stream, Term, [portray(true), numbervars(true), quoted(true)]).

write_styled(Stream, Last, Term, Qualified) :-
    strip_module(Qualified, Module, Options), '$parse_options'(Options, write_option, Pairs),
    functor(Style, style, 13), Around = around(Cycles, NewLine, Portray, Goal, Attributes), style(Pairs, Style, Around),
    (   Cycles == false, arg(10, Style, Depth), \+ ( integer(Depth), Depth > 0 ), cyclic_term(Term)
    ->  domain_error(cyclic_term, Term)
    ;   nonvar(Attributes), Attributes \== ignore, term_attvars(Term, [_|_])
    ->  '$unsupported_option'(write_option, attributes(Attributes))
    ;   hook(Goal, Portray, Module, Options, Hook), acyclic_term(Term)
    ->  arg(13, Style, Given), ignore(Given = []), portrayed(Hook, Term, Shown, Names, Given), setarg(13, Style, Names)
    ;   Shown = Term
    ),
    '$write_term'(Stream, Shown, Style, Last),
    ( NewLine == true -> nl(Stream) ; arg(9, Style, Stops), Stops == true -> put_char(Stream, ' ') ; true ).

style([], _, _).
style([Name-Value|Pairs], Style, Around) :-
    (   Name == spacing -> ( Value == next_argument -> give(7, Style, true) ; give(7, Style, false) )
    ;   Name == portray_goal -> give(4, Around, given(Value))
    ;   style_place(Name, Place) -> give(Place, Style, Value)
    ;   around_place(Name, Place) -> give(Place, Around, Value)
    ;   true
    ),
    style(Pairs, Style, Around).

% The pairs come last first, and the last option of a name wins.
give(Place, Term, Value) :- arg(Place, Term, Old), ( var(Old) -> Old = Value ; true ).

style_place(quoted, 1).
style_place(ignore_ops, 2).
style_place(numbervars, 3).
style_place(dotlists, 4).
style_place(no_lists, 4).
style_place(brace_terms, 5).
style_place(quote_non_ascii, 6).
style_place(partial, 8).
style_place(fullstop, 9).
style_place(max_depth, 10).
style_place(priority, 11).
style_place(module, 12).
style_place(variable_names, 13).

around_place(cycles, 1).
around_place(nl, 2).
around_place(portray, 3).
around_place(portrayed, 3).
around_place(attributes, 5).

hook(Given, Portray, Module, Options, Hook) :-
    (   nonvar(Given)
    ->  Given = given(Goal), exclude(is_for_whole, Options, Inner),
        Hook = with_options(Module:Goal, [portray_goal(Module:Goal)|Inner])
    ;   Portray == true, '$defines'(user, portray(_)), Hook = user:portray
    ).

is_for_whole(Option) :-
    ( Option = (Name = _) -> true ; functor(Option, Name, _) ),
    memberchk(Name, [portray, portrayed, portray_goal, attributes, fullstop, nl]).

with_options(Goal, Options, Term) :- call(Goal, Term, Options).

% A subterm that the hook takes is replaced by a variable whose name is the text that the hook wrote.
portrayed(_, Term, Term) --> { var(Term) }, !.
portrayed(Hook, Term, Shown) --> { with_output_to(atom(Text), \+ \+ call(Hook, Term)) }, !, [Text = Shown].
portrayed(Hook, [X|Xs], [Y|Ys]) --> !, portrayed(Hook, X, Y), portrayed_tail(Hook, Xs, Ys).
portrayed(Hook, Term, Shown) -->
    { Term =.. [Name|Arguments] }, portrayed_tail(Hook, Arguments, Parts), { Shown =.. [Name|Parts] }.

portrayed_tail(_, Tail, Tail) --> { var(Tail) ; Tail == [] }, !.
portrayed_tail(Hook, [X|Xs], [Y|Ys]) --> !, portrayed(Hook, X, Y), portrayed_tail(Hook, Xs, Ys).
portrayed_tail(Hook, Tail, Shown) --> portrayed(Hook, Tail, Shown).

%! read_term(?Term, :Options)
%! read_term(+Stream, ?Term, :Options)
%  Reads a term with `variables`, `variable_names`, `singletons`, `term_position`, `double_quotes`, `back_quotes`, `cycles` or
%  `syntax_errors`.
read_term(Term, Options) :- current_input(Stream), '$blaming'(read_term/2, read_from(Stream, none, Term, Options)).
read_term(Stream, Term, Options) :- '$blaming'(read_term/3, read_from(Stream, none, Term, Options)).

%! read_term_from_atom(+Text, ?Term, :Options)
%  Reads a term from any text; the full stop is optional.
read_term_from_atom(Text, Term, Options) :- '$blaming'(read_term_from_atom/3, read_from(Text, 0, Term, Options)).

read_from(Source, Skipped, Term, Qualified) :-
    ( var(Source) -> instantiation_error(Source) ; true ),
    strip_module(Qualified, Caller, Options), '$parse_options'(Options, read_option, Pairs),
    Manner = manner(_, _, _, OnError, Cycles), manner(Pairs, Manner),
    (   ( var(OnError) ; OnError == error ) -> read_once(Source, Skipped, Caller, Manner, Read)
    ;   read_on(Source, Skipped, Caller, Manner, Read)
    ),
    Read = read(Whole, _, _), reports(Pairs, Read, Answers, Values),
    (   Cycles == true, nonvar(Whole), Whole = @(Template, Ties) -> must_be(list, Ties), maplist(tie, Ties), Term = Template
    ;   Term = Whole
    ),
    Answers = Values.

manner([], _).
manner([Name-Value|Pairs], Manner) :-
    (   manner_place(Name, Place) -> give(Place, Manner, Value)
    ;   Name == backquoted_string -> ( Value == true -> give(3, Manner, string) ; give(3, Manner, codes) )
    ;   true
    ),
    manner(Pairs, Manner).

manner_place(module, 1).
manner_place(double_quotes, 2).
manner_place(back_quotes, 3).
manner_place(syntax_errors, 4).
manner_place(cycles, 5).

read_once(Source, Skipped, Caller, manner(Module, DoubleQuotes, BackQuotes, _, _), read(Term, Variables, Position)) :-
    '$read_term'(Source, Skipped, Caller, Module, DoubleQuotes, BackQuotes, Term, Variables, Position).

read_on(Source, Skipped, Caller, Manner, Read) :-
    catch(read_once(Source, Skipped, Caller, Manner, Read), error(syntax_error(_), context(_, Cause)), true),
    (   var(Cause) -> true
    ;   arg(4, Manner, OnError), OnError \== quiet, warn("syntax error: ~w", Cause), OnError == dec10,
        ( integer(Skipped) -> Next is Skipped + 1 ; Next = Skipped ), read_on(Source, Next, Caller, Manner, Read)
    ).

warn(Format, Argument) :- format(string(Text), Format, [Argument]), '$report'(warning, Text).

tie(Tie) :- ( nonvar(Tie), Tie = (Left = Right) -> Left = Right ; type_error(substitution, Tie) ).

reports([], _, [], []).
reports([Name-Answer|Pairs], Read, Answers, Values) :-
    (   report(Name, Answer, Read, Value) -> Answers = [Answer|Others], Values = [Value|Rest] ; Answers = Others, Values = Rest ),
    reports(Pairs, Read, Others, Rest).

report(variables, _, read(Term, _, _), Variables) :- term_variables(Term, Variables).
report(variable_names, _, read(_, Counted, _), Names) :- names(Counted, Names).
report(term_position, _, read(_, _, Position), Position).
report(quasi_quotations, _, _, []).
report(singletons, Answer, read(_, Counted, _), Value) :-
    singletons(Counted, Names),
    (   Answer == warning
    ->  forall(( member(Name = _, Names), \+ sub_atom(Name, 0, _, _, '_') ), warn("~w occurs only once", Name)), Value = warning
    ;   Value = Names
    ).

names([], []).
names([Name-_|Counted], [Name|Names]) :- names(Counted, Names).

singletons([], []).
singletons([Name-Count|Counted], Names) :- ( Count =:= 1 -> Names = [Name|Rest] ; Names = Rest ), singletons(Counted, Rest).

%! current_char_conversion(?From, ?To)
%  Each character and what it is read as.
current_char_conversion(From, To) :-
    '$blaming'(current_char_conversion/2, ( optional_code(From, Code), optional_code(To, Other) )), '$char_conversions'(Codes),
    (   nonvar(Code) -> true
    ;   nonvar(Other) -> ( Code = Other ; converts(Codes, Code, Other) )
    ;   between(0, 0x10ffff, Code), \+ between(0xd800, 0xdfff, Code)
    ),
    ( converts(Codes, Code, Found) -> Other = Found ; Other = Code ),
    char_code(From, Code), char_code(To, Other).

optional_code(Char, Code) :-
    ( var(Char) -> true ; atom(Char), atom_length(Char, 1) -> char_code(Char, Code) ; type_error(character, Char) ).

converts([From, To|Codes], Code, Other) :- ( Code-Other = From-To ; converts(Codes, Code, Other) ).
