% Predicates that remember their answers, and so end on left recursion and on cycles.
:- module(system, [(table)/1, abolish_table_subgoals/1]).
:- meta_predicate table(:), abolish_table_subgoals(:).

%! table(:Predicates)
%  Tables each `Name/Arity` or `Name//Arity`, perhaps `as incremental` or `as subsumptive`. In a head such as
%  `path(_, _, min)`, an argument with the mode `min`, `max`, `sum`, `first`, `last`, `lattice(Name/3)` or `po(Name/2)`
%  keeps one value.
table(Qualified) :-
    strip_module(Qualified, Module, Predicates),
    must_be(acyclic, Predicates),
    findall(Error, ( '$table_item'(Predicates, Module, [], Item), catch(( '$table'(Item), fail ), Error, '$is_error'(Error)) ), Errors),
    (   Errors = [First|_] -> throw(First) ; true ).

'$is_error'(Ball) :- ( Ball = error(_, _) -> true ; throw(Ball) ).

% Each predicate, with its module and the options around it.
'$table_item'(Variable, Module, Options, item(Variable, Module, Options)) :- var(Variable), !.
'$table_item'([], _, _, _) :- !, fail.
'$table_item'(Both, Module, Options, Item) :- ( Both = [First|Rest] ; Both = (First, Rest) ), !,
    ( '$table_item'(First, Module, Options, Item) ; '$table_item'(Rest, Module, Options, Item) ).
'$table_item'(Module:Predicates, _, Options, Item) :- atom(Module), !, '$table_item'(Predicates, Module, Options, Item).
'$table_item'(Predicates as More, Module, Options, Item) :- !, '$table_item'(Predicates, Module, (More, Options), Item).
'$table_item'(Predicate, Module, Options, item(Predicate, Module, Options)).

% A predicate whose options or modes are refused raises that error when it is called, and so cannot loop.
'$table'(item(Predicate, Module, Options)) :-
    '$table_marks'(Predicate, Name, Marks),
    '$table_worker'(Name, Worker),
    catch('$table_wrapper'(Marks, Module, Worker, Options, Outer, Number, Body, Flags), error(Formal, Context),
          ( same_length(Marks, Outer), Body = throw(error(Formal, Context)), Flags = [] )),
    Head =.. [Name|Outer],
    '$table_declare'(Module:(Head :- Body), Worker, Flags, Number),
    (   nonvar(Formal) -> Body ; true ).

'$table_marks'(Predicate, Name, Marks) :-
    must_be(callable, Predicate),
    (   Predicate = Name//Count -> must_be(atom, Name), must_be(nonneg, Count), length(Own, Count), Marks = [_, _|Own]
    ;   Predicate = Name/Arity -> must_be(atom, Name), must_be(nonneg, Arity), length(Marks, Arity)
    ;   Predicate = Module:_ -> must_be(atom, Module)
    ;   Predicate =.. [Name|Marks]
    ).

'$table_wrapper'(Marks, Module, Worker, Options, Outer, Number, Body, Flags) :-
    '$table_options'(Options, Given, []),
    '$table_arguments'(Marks, Module, Outer, Inner, Results, Values, Modes),
    Goal =.. [Worker|Inner],
    Call = '$tabled'(Number, Module:Goal, Values, Modes),
    (   Modes == [] -> Body = Call, Flags = Given
    ;   memberchk(subsumptive, Given)
    ->  throw(error(domain_error(table_option, subsumptive), context((table)/1, 'it does not go with answer modes')))
    ;   Body = (Call, Results = Values), Flags = [moded|Given]
    ).

% `shared` and `private` are about threads, and so only hints.
'$table_options'(Options) -->
    { must_be(nonvar, Options) },
    (   { Options = (First, Rest) } -> '$table_options'(First), '$table_options'(Rest)
    ;   { memberchk(Options, [incremental, subsumptive]) } -> [Options]
    ;   { memberchk(Options, [[], variant, shared, private]) } -> []
    ;   { domain_error(table_option, Options) }
    ).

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
'$table_mode'(sum, _, sum).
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
abolish_table_subgoals(Goal) :- '$table_abolish'(Goal).

% Runs every clause of a tabled call, and fails into the choice point that '$tabled'/4 left. A suspended consumer
% goes on here too.
'$table_run'([], Goal, Template) :-
    call(Goal),
    '$table_add'(Template),
    fail.
'$table_run'([Mode|Modes], Goal, Template) :-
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
'$table_choose'(sum, Old, New, Best) :- Best is Old + New.
'$table_choose'(min, Old, New, Best) :- ( New @< Old -> Best = New ; Best = Old ).
'$table_choose'(max, Old, New, Best) :- ( New @> Old -> Best = New ; Best = Old ).
'$table_choose'(lattice(Join), Old, New, Best) :- once(call(Join, Old, New, Best)).
'$table_choose'(po(Order), Old, New, Best) :- ( call(Order, Old, New) -> Best = Old ; Best = New ).
