% Asking about predicates, clauses, modules and the files that they came from.
:- module(system,
          [ predicate_property/2, current_predicate/2, abolish/2, clause_property/2, nth_clause/3,
            module_property/2, source_file/1, source_file/2, source_file_property/2,
            '$current_nonterminal'/3
          ]).

:- meta_predicate
    predicate_property(:, ?), current_predicate(?, :), abolish(:, +), nth_clause(:, ?, ?),
    source_file(:, ?).

%! predicate_property(:Head, ?Property)
%  The predicate is `defined`, `undefined`, `visible`, `dynamic`, `static`, `built_in`, `foreign`,
%  `interpreted`, `iso`, `multifile`, `discontiguous`, `transparent`, `tabled` or `exported`, or has
%  `number_of_clauses(N)`, `number_of_rules(N)`, `imported_from(Module)`, `implementation_module(Module)`,
%  `autoload(Library)`, `meta_predicate(Head)`, `file(Path)`, `line_count(Line)`, `size(Bytes)` or
%  `last_modified_generation(N)`.
predicate_property(Qualified, Property) :-
    '$some_head'(Qualified, Module, Head),
    (   '$properties'(Module:Head, ['$module'(_)|Own])
    ->  '$with_clauses'(Module:Head, Own, Holder, Properties),
        (   nonvar(Property)
        ->  '$has_property'(Property, Holder, Properties)
        ;   member(Property, Properties), Property \== library, Property \= implementation_module(_)
        ;   Property = number_of_rules(_), '$has_property'(Property, Holder, Properties)
        )
    ;   nonvar(Property), ( Property = undefined -> true ; Property = implementation_module(Module) )
    ).

% Holder has the predicate's clauses. For a tabled predicate, that is its worker.
'$with_clauses'(_:Head, Own, Holder, Properties) :-
    memberchk(implementation_module(Module), Own),
    Head =.. [Name|Arguments], atom_concat(Name, ' tabled', Hidden), Worker =.. [Hidden|Arguments],
    (   '$defines'(Module, Worker)
    ->  Holder = Module:Worker, '$properties'(Holder, Held),
        partition('$is_of_clauses', Own, _, Kept), partition('$is_of_clauses', Held, Taken, _),
        append(Kept, [tabled, tabled(variant)|Taken], Properties)
    ;   Holder = Module:Head,
        (   Module == system, '$builtin_modes'(Head, Modes)
        ->  Properties = [transparent, meta_predicate(Modes)|Own]
        ;   Properties = Own
        )
    ).

% Builtins in Rust have no declaration, as they can ask for their caller's module.
'$builtin_modes'(Head, Modes) :-
    functor(Head, Name, Arity),
    (   Name == call
    ->  Extra is Arity - 1, length(Rest, Extra), maplist(=(?), Rest), Modes =.. [call, Extra|Rest]
    ;   functor(Modes, Name, Arity),
        memberchk(Modes, [(0, 0), (0 ; 0), (0 -> 0), (0 *-> 0), apply(:, +), assert(:), asserta(:),
                          assertz(:), retract(:), clause(:, ?), dynamic(:), bagof(?, ^, -), setof(?, ^, -)])
    ).

'$is_of_clauses'(Property) :-
    memberchk(Property, [dynamic, static, number_of_clauses(_), file(_), line_count(_), size(_), last_modified_generation(_)]).

'$has_property'(system, _, Properties) :- !, memberchk(built_in, Properties).
'$has_property'(autoload(Library), _, Properties) :- !,
    memberchk(library, Properties), \+ memberchk(built_in, Properties),
    memberchk(implementation_module(Library), Properties).
'$has_property'(number_of_rules(Count), Module:Head, Properties) :- !,
    memberchk(number_of_clauses(_), Properties),
    functor(Head, Name, Arity), functor(General, Name, Arity),
    aggregate_all(count, ( '$rule'(Module:General, Body), Body \== true ), Count).
'$has_property'(Property, _, Properties) :- memberchk(Property, Properties).

%! current_predicate(?Name, :Head)
%  Head is a call of a predicate with this name. Unless Head is given, the program defines it.
current_predicate(Name, Qualified) :-
    '$some_head'(Qualified, Module, Head, Name),
    functor(Head, Name, Arity),
    current_predicate(Module:Name/Arity).

'$some_head'(Qualified, Module, Head) :- '$some_head'(Qualified, Module, Head, _).

'$some_head'(Qualified, Module, Head, Name) :-
    strip_module(Qualified, Given, Plain),
    (   nonvar(Plain), Plain = Module:Head -> true ; Module = Given, Head = Plain ),
    (   nonvar(Module), nonvar(Head)
    ->  callable(Head)
    ;   (   nonvar(Head) -> functor(Head, Name, Arity) ; true ),
        current_predicate(Module:Name/Arity),
        functor(Head, Name, Arity),
        '$properties'(Module:Head, Properties), \+ memberchk(built_in, Properties)
    ).

'$current_nonterminal'(Module, Name, Visible) :-
    (   var(Visible) -> true ; must_be(nonneg, Visible), Arity is Visible + 2 ),
    current_predicate(Module:Name/Arity),
    Arity >= 2, Visible is Arity - 2.

%! abolish(:Name, +Arity)
%  As abolish/1.
abolish(Name, Arity) :- abolish(Name/Arity).

%! clause_property(+Reference, ?Property)
%  The clause is a `fact` or `erased`, or has `line_count(Line)`, `file(Path)`, `source(Path)`,
%  `size(Bytes)`, `predicate(Indicator)` or `module(Module)`. The source of an included file's clause
%  is the file that includes it.
clause_property(Reference, Property) :-
    '$clause_facts'(Reference, Module:Indicator, Facts),
    phrase('$clause_properties'(Facts), Properties, [predicate(Module:Indicator), module(Module)]),
    (   nonvar(Property) -> memberchk(Property, Properties) ; member(Property, Properties) ).

'$clause_properties'([]) --> [erased].
'$clause_properties'([Source, Line, Bytes, IsFact]) -->
    (   { '$source'(Source, source(File, _, _, _, _, _)), '$owner_path'(Source, Owner) }
    ->  [line_count(Line), file(File), source(Owner)]
    ;   []
    ),
    [size(Bytes)],
    (   { IsFact == true } -> [fact] ; [] ).

%! nth_clause(:Head, ?Number, ?Reference)
%  The reference names the clause with this number, from 1, of the predicate.
nth_clause(Qualified, Number, Reference) :-
    (   var(Reference)
    ->  '$some_head'(Qualified, Module, Head), functor(Head, Name, Arity)
    ;   '$clause_facts'(Reference, Module:Name/Arity, [_|_]),
        functor(Head, Name, Arity),
        strip_module(Qualified, Context, Given),
        (   Module == Context, \+ subsumes_term(_:_, Given) -> Given = Head
        ;   ( var(Given) ; Given = _:_ ) -> Given = Module:Head
        ;   Given = Head
        )
    ),
    functor(General, Name, Arity),
    (   var(Reference)
    ->  ( integer(Number) -> Number > 0 ; true ), call_nth('$clause_reference'(Module:General, _, Reference), Number)
    ;   call_nth('$clause_reference'(Module:General, _, Found), Place), Found == Reference, !, Number = Place
    ).

%! module_property(?Module, ?Property)
%  The module has `class(Class)`, `file(Path)`, `line_count(Line)`, `exports(Indicators)` or
%  `exported_operators(Operators)`.
module_property(Module, Property) :-
    current_module(Module),
    (   nonvar(Property) -> once('$module_property'(Property, Module)) ; '$module_property'(Property, Module) ).

'$module_property'(class(Class), Module) :-
    (   Module == system -> Class = system ; '$is_library'(Module) -> Class = library ; Class = user ).
'$module_property'(file(Path), Module) :- '$some_source'(_, source(Path, _, _, _, Module-_, _)).
'$module_property'(line_count(Line), Module) :- '$some_source'(_, source(_, _, _, _, Module-Line, _)).
'$module_property'(exports(Indicators), Module) :- '$exports'(Module, Indicators, _).
'$module_property'(exported_operators([Operator|Others]), Module) :- '$exports'(Module, _, [Operator|Others]).

%! source_file(?Path)
%  The file is loaded.
source_file(Path) :- '$some_source'(_, source(Path, _, _, [], _, Modified)), Modified \== [].

%! source_file(:Head, ?Path)
%  The predicate's first clause came from this file.
source_file(Head, Path) :- predicate_property(Head, file(Path)).

%! source_file_property(?Path, ?Property)
%  The loaded file has `modified(Time)`, `module(Module)` or `includes(Path, Time)`.
source_file_property(Path, Property) :-
    '$some_source'(Source, source(Path, _, _, [], Declared, Modified)), Modified \== [],
    (   Property = modified(Modified)
    ;   Declared = Module-_, Property = module(Module)
    ;   Property = includes(File, Time), '$some_source'(_, source(File, _, _, Source, _, Time))
    ).
