% Predicates that remember their answers, and so end on left recursion and on cycles.
:- module(system, [(table)/1, abolish_table_subgoals/1]).
:- meta_predicate table(:), abolish_table_subgoals(:).

%! table(:Predicates)
%  Tables each `Name/Arity` or `Name//Arity`. In a head such as `path(_, _, min)`, an argument with
%  the mode `min`, `max`, `first`, `last`, `lattice(Name/3)` or `po(Name/2)` keeps one best value.
table(Qualified) :-
    strip_module(Qualified, Module, Predicates),
    must_be(acyclic, Predicates),
    '$table'(Predicates, Module).

'$table'(Variable, _) :- var(Variable), !, instantiation_error(Variable).
'$table'([], _) :- !.
'$table'([First|Rest], Module) :- !, '$table'(First, Module), '$table'(Rest, Module).
'$table'((First, Rest), Module) :- !, '$table'(First, Module), '$table'(Rest, Module).
'$table'(Module:Predicates, _) :- !, must_be(atom, Module), '$table'(Predicates, Module).
'$table'(Predicates as Options, Module) :- !, '$table_options'(Options), '$table'(Predicates, Module).
'$table'(Name//Arity, Module) :- !,
    must_be(nonneg, Arity),
    Full is Arity + 2,
    '$table'(Name/Full, Module).
'$table'(Name/Arity, Module) :- !,
    must_be(atom, Name),
    must_be(nonneg, Arity),
    functor(Head, Name, Arity),
    '$table_head'(Head, Module).
'$table'(Head, Module) :- must_be(callable, Head), '$table_head'(Head, Module).

% These change how SWI-Prolog stores a table, and not its answers.
'$table_options'(Options) :-
    must_be(nonvar, Options),
    (   Options = (First, Rest) -> '$table_options'(First), '$table_options'(Rest)
    ;   memberchk(Options, [variant, subsumptive, shared, private]) -> true
    ;   domain_error(table_option, Options)
    ).

'$table_head'(Declared, Module) :-
    Declared =.. [Name|Marks],
    '$table_arguments'(Marks, Module, Outer, Inner, Results, Values, Modes),
    '$table_worker'(Name, Worker),
    Head =.. [Name|Outer],
    Goal =.. [Worker|Inner],
    Call = '$tabled'(Module:Goal, Values, Modes),
    (   Modes == [] -> Body = Call ; Body = (Call, Results = Values) ),
    '$table_declare'(Module:(Head :- Body), Worker).

'$table_worker'(Name, Worker) :- atom_concat(Name, ' tabled', Worker).

% The worker gets a fresh variable for each moded argument, so that all calls share the best value.
'$table_arguments'([], _, [], [], [], [], []).
'$table_arguments'([Mark|Marks], Module, [Outer|Outers], [Inner|Inners], Results, Values, Modes) :-
    (   ( var(Mark) ; Mark == index ; Mark == (+) )
    ->  Inner = Outer,
        '$table_arguments'(Marks, Module, Outers, Inners, Results, Values, Modes)
    ;   '$table_mode'(Mark, Module, Mode)
    ->  Results = [Outer|Results1], Values = [Inner|Values1], Modes = [Mode|Modes1],
        '$table_arguments'(Marks, Module, Outers, Inners, Results1, Values1, Modes1)
    ;   domain_error(tabled_mode, Mark)
    ).

'$table_mode'(first, _, first).
'$table_mode'(-, _, first).
'$table_mode'(last, _, last).
'$table_mode'(min, _, min).
'$table_mode'(max, _, max).
'$table_mode'(lattice(Join), Module, lattice(Closure)) :- '$table_closure'(Module:Join, 3, Closure).
'$table_mode'(po(Order), Module, po(Closure)) :- '$table_closure'(Module:Order, 2, Closure).

'$table_closure'(Qualified, Arity, Module:Name) :-
    strip_module(Qualified, Module, Given),
    must_be(callable, Given),
    (   Given = Name/Arity -> true ; atom(Given) -> Name = Given ; functor(Given, Name, Arity) ).

%! abolish_table_subgoals(:Goal)
%  Forgets the answers of the tabled calls that unify with Goal.
abolish_table_subgoals(Qualified) :-
    strip_module(Qualified, Caller, Goal),
    must_be(callable, Goal),
    (   predicate_property(Caller:Goal, imported_from(Module)) -> true ; Module = Caller ),
    Goal =.. [Name|Arguments],
    '$table_worker'(Name, Worker),
    Call =.. [Worker|Arguments],
    '$table_abolish'(Module:Call).

% Runs every clause of a tabled call, and fails into the choice point that '$tabled'/3 left.
'$table_pass'(Goal, Template, []) :-
    call(Goal),
    '$table_add'(Template),
    fail.
'$table_pass'(Goal, Template, [Mode|Modes]) :-
    functor(Template, _, Last),
    arg(Last, Template, New),
    call(Goal),
    (   '$table_best'(Template, Old) -> '$table_join'([Mode|Modes], Old, New, Best), Best \== Old
    ;   Best = New
    ),
    '$table_replace'(Template, Best),
    fail.

'$table_join'([], [], [], []).
'$table_join'([Mode|Modes], [Old|Olds], [New|News], [Best|Bests]) :-
    '$table_choose'(Mode, Old, New, Best),
    '$table_join'(Modes, Olds, News, Bests).

'$table_choose'(first, Old, _, Old).
'$table_choose'(last, _, New, New).
'$table_choose'(min, Old, New, Best) :- ( New @< Old -> Best = New ; Best = Old ).
'$table_choose'(max, Old, New, Best) :- ( New @> Old -> Best = New ; Best = Old ).
'$table_choose'(lattice(Join), Old, New, Best) :- once(call(Join, Old, New, Best)).
'$table_choose'(po(Order), Old, New, Best) :- ( call(Order, Old, New) -> Best = Old ; Best = New ).
