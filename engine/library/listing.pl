% Clauses written as a programmer would lay them out.

:- module(prolog_listing, [listing/0, listing/1, listing/2, portray_clause/1, portray_clause/2,
                           portray_clause/3]).
:- meta_predicate listing(:), listing(:, +).

%! listing
%! listing(:What)
%  Writes the clauses of every predicate, or of `Name`, `Name/Arity`, `Name//Arity` or a list of these.
listing :- listing(user:_).
listing(Qualified) :-
    strip_module(Qualified, Module, What),
    (   is_list(What) -> forall(member(One, What), listing(Module:One))
    ;   indicator(What, Name, Arity),
        (   setof(Name/Arity, in_program(Module, Name, Arity), Found) -> true
        ;   var(What) -> Found = []
        ;   setof(Name/Arity, in_library(Module, Name, Arity), Found) -> true
        ;   existence_error(procedure, What)
        ),
        forall(member(Name/Arity, Found), list_predicate(Module, Name, Arity))
    ).

%! listing(:What, +Options)
%  As listing/1. Source texts are not kept, so it takes only `variable_names(generated)` and `source(false)`.
listing(What, Options) :-
    '$check_options'(Options, listing_option, [variable_names-only([generated]), source-only([false])]),
    listing(What).

in_program(Module, Name, Arity) :-
    current_predicate(Module:Name/Arity), functor(Head, Name, Arity),
    \+ predicate_property(Module:Head, built_in).

in_library(Module, Name, Arity) :-
    atom(Name), between(0, 12, Arity), functor(Head, Name, Arity),
    predicate_property(Module:Head, imported_from(_)), \+ \+ '$rule'(Module:Head, _).

indicator(What, _, _) :- var(What), !.
indicator(Name/Arity, Name, Arity) :- !.
indicator(Name//Count, Name, Arity) :- !, ( var(Count) -> true ; Arity is Count + 2 ).
indicator(Name, Name, _) :- atom(Name), !.
indicator(What, _, _) :- type_error(predicate_indicator, What).

list_predicate(_, Name, _) :- atom_concat(_, ' tabled', Name), !.
list_predicate(Module, Name, Arity) :-
    length(Arguments, Arity), Head =.. [Name|Arguments],
    (   atom_concat(Name, ' tabled', Worker), current_predicate(Module:Worker/Arity)
    ->  format("% ~q is tabled.~n", [Name/Arity]), Stored =.. [Worker|Arguments]
    ;   Stored = Head
    ),
    findall(Kind, ( member(Kind, [dynamic, multifile]), predicate_property(Module:Head, Kind) ), Kinds),
    forall(member(Kind, Kinds), ( Declaration =.. [Kind, Name/Arity], portray_clause((:- Declaration)) )),
    ( Kinds == [] -> true ; nl ),
    forall('$rule'(Module:Stored, Body), list_clause(Module, Head, Body)),
    nl.

list_clause(Module, Head, Body) :-
    predicate_property(Module:Head, implementation_module(Owner)),
    portray_clause(current_output, (Head :- Body), [module(Owner)]).

%! portray_clause(@Clause)
%! portray_clause(+Stream, @Clause)
%! portray_clause(+Stream, @Clause, +Options)
%  Writes a clause with a goal on each line, named variables and a full stop. The options are
%  `indent(Columns)` and those of write_term/2.
portray_clause(Clause) :- portray_clause(current_output, Clause).
portray_clause(Stream, Clause) :- portray_clause(Stream, Clause, []).
portray_clause(Stream, Clause, Options) :-
    '$check_options'(Options, portray_clause_option, [indent-nonneg, variable_names-list]),
    select_option(indent(Indent), Options, Others, 0), select_option(variable_names(Given), Others, Own, []),
    copy_term_nat(Clause-Given, Copy-Named),
    term_variables(Copy, Variables), term_singletons(Copy, Singletons),
    findall(Names, name_variables(Variables, Singletons, Named, Names), [Names]),
    maplist(naming, Names, Variables, Bindings),
    append([quoted(true), numbervars(true), spacing(next_argument), variable_names(Bindings)|Own],
           [fullstop(false), nl(false)], Style),
    with_output_to(string(Text), lay_out(Copy, Style)),
    ( sub_string(Text, _, 1, 0, Last), char_type(Last, prolog_symbol) -> Stop = " ." ; Stop = "." ),
    string_concat(Text, Stop, Whole), split_string(Whole, "\n", "", Lines),
    forall(member(Line, Lines), format(Stream, "~*c~s~n", [Indent, 0'\s, Line])).

name_variables(Names, Singletons, Named, Names) :-
    maplist(take_name, Named), include(var, Singletons, Blank), maplist(=('_'), Blank),
    foldl(letter(Named), Names, 0, _).

take_name(Binding) :- ( Binding = (Name = Variable), var(Variable) -> Variable = Name ; true ).

letter(Named, Name, Count, Next) :-
    (   var(Name)
    ->  format(atom(Letter), "~w", ['$VAR'(Count)]), After is Count + 1,
        ( memberchk(Letter = _, Named) -> letter(Named, Name, After, Next) ; Name = Letter, Next = After )
    ;   Next = Count
    ).

naming(Name, Variable, Name = Variable).

lay_out(Term, Style) :- ( var(Term) ; \+ acyclic_term(Term) ), !, put_term(Term, 1200, Style).
lay_out((Head :- Body), Style) :- Body == true, !, put_term(Head, 1199, Style).
lay_out((:- Body), Style) :- !,
    write(':- '),
    (   compound(Body), functor(Body, _, 1) -> put_term(Body, 1199, Style)
    ;   body(Body, 3, 1000, Style)
    ).
lay_out(Rule, Style) :-
    Rule =.. [Neck, Head, Body], memberchk(Neck, [:-, -->, =>]), !,
    put_term(Head, 1199, Style), format(" ~w", [Neck]), new_line(4), body(Body, 4, 1000, Style).
lay_out(Fact, Style) :- put_term(Fact, 1200, Style).

put_term(Term, Priority, Style) :- write_term(Term, [priority(Priority)|Style]).

new_line(Column) :- nl, tab(Column).

% Limit is the highest priority that needs no brackets here.
body(Goal, _, _, Style) :- var(Goal), !, put_term(Goal, 999, Style).
body((Nested, Last), Column, Limit, Style) :- nonvar(Nested), Nested = (First, Second), !,
    body((First, Second, Last), Column, Limit, Style).
body((First, Second), Column, Limit, Style) :- Limit >= 1000, !,
    body(First, Column, 999, Style), write(','), new_line(Column), body(Second, Column, 1000, Style).
body((First, Second), Column, _, Style) :- !,
    write('( '), Inner is Column + 2, body((First, Second), Inner, 1000, Style),
    new_line(Column), write(')').
body(Goal, Column, _, Style) :- branch(Goal, _, _, _, _), !,
    write('(   '), branches(Goal, Column, 1100, Style), new_line(Column), write(')').
body(\+ Goal, Column, _, Style) :- !, write('\\+ '), Inner is Column + 3, body(Goal, Inner, 900, Style).
body(Goal, Column, _, Style) :- meta_call(Goal, Style, Name, Modes, Arguments), !,
    format(string(Start), "~q(", [Name]), write(Start), string_length(Start, Width), Inner is Column + Width,
    arguments(Modes, Arguments, Inner, Style), write(')').
body(Goal, _, Limit, Style) :- Priority is min(Limit, 999), put_term(Goal, Priority, Style).

% A call that is given a conjunction or a branch as a goal has an argument on each line.
meta_call(Goal, Style, Name, Modes, Arguments) :-
    compound(Goal), Goal =.. [Name|Arguments], \+ \+ ( member(Argument, Arguments), is_control(Argument) ),
    \+ current_op(_, _, Name), option(module(Module), Style, user),
    predicate_property(Module:Goal, meta_predicate(Declaration)), Declaration =.. [_|Modes],
    \+ \+ ( nth1(Place, Modes, Mode), integer(Mode), nth1(Place, Arguments, Argument), is_control(Argument) ).

is_control(Goal) :- nonvar(Goal), ( Goal = (_, _) -> true ; branch(Goal, _, _, _, _) ).

arguments([Mode|Modes], [Argument|Arguments], Column, Style) :-
    ( integer(Mode) -> body(Argument, Column, 999, Style) ; put_term(Argument, 999, Style) ),
    ( Modes == [] -> true ; write(','), new_line(Column), arguments(Modes, Arguments, Column, Style) ).

branch((Left ; Right), Left, ';   ', Right, 1100).
branch((Left -> Right), Left, '->  ', Right, 1050).
branch((Left *-> Right), Left, '*-> ', Right, 1050).

branches(Goal, Column, Limit, Style) :-
    (   nonvar(Goal), branch(Goal, Left, Mark, Right, Priority), Priority =< Limit
    ->  Tighter is Priority - 1, branches(Left, Column, Tighter, Style),
        new_line(Column), write(Mark), branches(Right, Column, Priority, Style)
    ;   Inner is Column + 4, body(Goal, Inner, 1000, Style)
    ).
