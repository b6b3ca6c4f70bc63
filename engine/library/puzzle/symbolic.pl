% An interpreter for goals on a state whose slots are unknown. Each answer is a *case*: it binds
% some slots, and holds for every state that has those values. A state matches one case for each
% answer that the goal would give on it, in the same order.
%
% An unknown slot is a variable with the attribute slot(Number, Domain, Excluded). Pure code may bind
% it. A test whose failure matters (a condition, a negation, findall/3) may not: it is abandoned, the
% case is split on that slot, and the test runs again in each part. Whatever else might tell a
% variable from a value sees only slots that have been given each of their values in turn. Anything
% that is not known to be free of side effects ends the unfolding.
%
% The global variable '$puzzle_case' holds case(Mode, Slots, Spare). Mode is `pure` or `test`. If the
% moves only rearrange pieces, Spare lists those that no slot is bound to. Otherwise it is `any`.

:- dynamic callee/4.

give_up(Problem) :- throw(gave_up(Problem)).

too_many_cases :- give_up("looks at too much of the state").

% Slots

unknown_state(Shape, Range, Slots, State) :-
    copy_term(Shape, shape(Slots, State)),
    (   Range = pieces(Spare)
    ->  sort(Spare, Set), same_length(Slots, Sets), maplist(=(Set), Sets)
    ;   Range = domains(Sets), Spare = any
    ),
    foldl(unknown_slot, Slots, Sets, 1, _),
    b_setval('$puzzle_case', case(pure, Slots, Spare)).

unknown_slot(Slot, Domain, Number, Next) :-
    put_attr(Slot, '$puzzle', slot(Number, Domain, [])),
    Next is Number + 1.

'$puzzle':attr_unify_hook(Slot, Other) :- bound_slot(Slot, Other).

bound_slot(slot(Number, Domain, Excluded), Other) :-
    b_getval('$puzzle_case', Case),
    Case = case(Mode, _, Spare),
    (   ground(Other)
    ->  memberchk(Other, Domain),
        \+ memberchk(Other, Excluded),
        ( Spare == any -> true ; memberchk(Other, Spare) ),
        (   Mode == test
        ->  throw(split(Number, is(Other)))
        ;   Spare == any
        ->  true
        ;   selectchk(Other, Spare, Left), setarg(3, Case, Left)
        )
    ;   (   var(Other)
        ->  ( Spare == any -> true ; \+ \+ nextto(Twin, Twin, Spare) )
        ;   copy_term_nat(Other, Pattern), memberchk(Pattern, Domain)
        ),
        (   Mode == test
        ->  throw(split(Number, each))
        ;   Excluded == [], get_attr(Other, '$puzzle', slot(_, Same, _)), Same == Domain
        ->  true
        ;   member(Other, Domain), \+ memberchk(Other, Excluded)
        )
    ).

split(Number, How) :-
    b_getval('$puzzle_case', case(_, Slots, _)),
    nth1(Number, Slots, Slot),
    get_attr(Slot, '$puzzle', slot(Own, Domain, Excluded)),
    (   How = is(Value)
    ->  (   Slot = Value
        ;   \+ \+ ( member(Slot, Domain), Slot \== Value ),
            put_attr(Slot, '$puzzle', slot(Own, Domain, [Value|Excluded]))
        )
    ;   member(Slot, Domain)
    ).

% Gives each slot within Term each of its values.
known(Term) :-
    (   term_attvars(Term, [Slot|Slots])
    ->  foldl(times_cases, [Slot|Slots], 1, _),
        maplist(known_top, [Slot|Slots])
    ;   true
    ).

times_cases(Slot, Cases0, Cases) :-
    get_attr(Slot, '$puzzle', slot(_, Domain, _)),
    length(Domain, Size),
    Cases is Cases0 * Size,
    ( Cases =< 8192 -> true ; too_many_cases ).

known_top(Term) :-
    (   get_attr(Term, '$puzzle', slot(Number, Domain, _))
    ->  ( b_getval('$puzzle_case', case(test, _, _)) -> throw(split(Number, each)) ; member(Term, Domain) )
    ;   true
    ).

known_spine(List) :-
    '$skip_list'(_, List, End),
    known_top(End).

has_only_slots(Term) :-
    term_variables(Term, Variables),
    maplist(attvar, Variables).

% A fact cannot say what a slot does not hold, so a slot that could still hold it gets each value.
settled_copy(Slots, Term, Row, Copy) :-
    maplist(settled, Slots),
    copy_term_nat(Slots-Term, Row-Copy).

settled(Slot) :-
    (   get_attr(Slot, '$puzzle', slot(_, _, Excluded)),
        member(Value, Excluded),
        b_getval('$puzzle_case', case(_, _, Spare)),
        ( Spare == any -> true ; memberchk(Value, Spare) )
    ->  known_top(Slot)
    ;   true
    ).

% Tests

% Runs a deterministic Test once in each of the cases that it needs to have told apart.
decided(Test) :-
    b_getval('$puzzle_case', Case),
    (   Case = case(test, _, _)
    ->  call(Test)
    ;   catch(( setarg(1, Case, test), call(Test), setarg(1, Case, pure) ), split(Number, How), true),
        ( var(Number) -> true ; split(Number, How), decided(Test) )
    ).

truth(Goal, Module, Truth) :- ( prove(Goal, Module) -> Truth = true ; Truth = false ).

identical(X, Y, Truth) :- ( X == Y -> Truth = true ; ignore(\+ X = Y), Truth = false ).

% The copies share the slots.
all_answers(Template, Goal, Module, Answers) :-
    b_getval('$puzzle_case', case(_, Slots, _)),
    findall(Copy, ( prove(Goal, Module), copy_term_nat(Slots-Template, Copy) ), Copies),
    maplist(with_slots(Slots), Copies, Answers).

with_slots(Slots, Slots-Term, Term).

% Goals

prove(Goal, _) :- var(Goal), !, give_up("calls a part of the state").
prove(true, _) :- !.
prove((First, Second), Module) :- !,
    prove(First, Module),
    prove(Second, Module).
prove((Either ; Or), Module) :- !,
    (   nonvar(Either), Either = (If -> Then)
    ->  decided(truth(If, Module, Truth)),
        ( Truth == true -> prove(Then, Module) ; prove(Or, Module) )
    ;   ( prove(Either, Module) ; prove(Or, Module) )
    ).
prove((If -> Then), Module) :- !, prove((If -> Then ; fail), Module).
prove(\+ Goal, Module) :- !, decided(truth(Goal, Module, Truth)), Truth == false.
prove(X = Y, _) :- !, X = Y.
prove(Module:Goal, _) :- atom(Module), !, prove(Goal, Module).
prove(Goal, Module) :-
    functor(Goal, Name, Arity),
    (   callee(Name, Arity, Module, Found)
    ->  How = Found
    ;   classify(Name, Arity, Module, How),
        assertz(callee(Name, Arity, Module, How))
    ),
    prove(How, Goal, Module).

prove(clauses(Owner, Modes), Goal, Module) :-
    qualified_arguments(Modes, Goal, Module, Head),
    '$rule'(Owner:Head, Body),
    prove(Body, Owner).
prove(branches(Owner, Modes, Head, Body), Goal, Module) :-
    qualified_arguments(Modes, Goal, Module, Head),
    prove(Body, Owner).
prove(pure, Goal, Module) :- call(Module:Goal).
prove(list_library(How), Goal, Module) :-
    ( term_attvars(Goal, []) -> call(Module:Goal) ; prove(How, Goal, Module) ).
prove(on_values, Goal, Module) :- known(Goal), call(Module:Goal).
prove(on_first, Goal, Module) :- arg(1, Goal, Term), known_top(Term), call(Module:Goal).
prove(arithmetic, Goal, Module) :-
    ( Goal = (_ is Expression) -> true ; Expression = Goal ),
    known(Expression),
    ( is_steady(Expression) -> call(Module:Goal) ; give_up("uses random numbers or a clock") ).
prove(special, Goal, Module) :- special(Goal, Module).
prove(closure, Goal, Module) :-
    Goal =.. [call, Closure|Extra],
    prove_closure(Closure, Extra, Module).
prove(lambda, Goal, Module) :-
    Goal =.. [>>, Head, Body|Arguments],
    b_getval('$puzzle_case', case(_, Slots, _)),
    ( nonvar(Head), Head = Free/Listed -> true ; Free = [], Listed = Head ),
    copy_term_nat(lambda(Slots, Free, Listed, Body), lambda(Slots, Free, Parameters, Copy)),
    must_be(list, Parameters),
    same_length(Parameters, Given),
    ( append(Given, Extra, Arguments) -> Parameters = Given ; domain_error(lambda_parameters, Head) ),
    prove_closure(Copy, Extra, Module).

prove_closure(Qualified, Extra, Context) :-
    strip_module(Context:Qualified, Module, Closure),
    known_top(Closure),
    Closure =.. Parts0,
    append(Parts0, Extra, Parts),
    Goal =.. Parts,
    prove(Goal, Module).

qualified_arguments(none, Goal, _, Head) :- !, Head = Goal.
qualified_arguments(Modes, Goal, Module, Head) :-
    Goal =.. [Name|Arguments],
    maplist(qualified_argument(Module), Modes, Arguments, Results),
    Head =.. [Name|Results].

qualified_argument(Module, Mode, Argument, Result) :-
    (   ( integer(Mode) ; memberchk(Mode, [:, ^, //]) ), \+ ( nonvar(Argument), Argument = _:_ )
    ->  Result = Module:Argument
    ;   Result = Argument
    ).

is_steady(Expression) :-
    (   compound(Expression)
    ->  Expression \= random(_),
        \+ ( arg(_, Expression, Argument), \+ is_steady(Argument) )
    ;   number(Expression)
    ->  true
    ;   \+ memberchk(Expression, [random, random_float, cputime, realtime])
    ).

special(X == Y, _) :- decided(identical(X, Y, Truth)), Truth == true.
special(X \== Y, _) :- decided(identical(X, Y, Truth)), Truth == false.
special(X \= Y, Module) :- prove(\+ X = Y, Module).
special(dif(X, Y), Module) :-
    ( has_only_slots(X-Y) -> special(X \== Y, Module) ; give_up("leaves a constraint") ).
special(var(X), _) :- var(X), \+ attvar(X).
special(nonvar(X), _) :- ( nonvar(X) -> true ; attvar(X) ).
special(ground(X), _) :- has_only_slots(X).
special(not(Goal), Module) :- prove(\+ Goal, Module).
special(once(Goal), Module) :- prove((Goal -> true), Module).
special(ignore(Goal), Module) :- prove((Goal -> true ; true), Module).
special(forall(Each, Goal), Module) :- prove(\+ (Each, \+ Goal), Module).
special(findall(Template, Goal, List), Module) :-
    decided(all_answers(Template, Goal, Module, Answers)),
    List = Answers.
special(findall(Template, Goal, List, Tail), Module) :-
    special(findall(Template, Goal, Answers), Module),
    append(Answers, Tail, List).
special(aggregate_all(Spec, Goal, Result), Module) :-
    listed(Spec, Goal, Module, Listed), aggregate_all(Spec, Listed, Found), Result = Found.
special(length(List, Length), _) :- known_spine(List), known_top(Length), length(List, Length).
special(is_list(List), _) :- known_spine(List), is_list(List).
special('$skip_list'(Length, List, End), _) :- known_spine(List), '$skip_list'(Length, List, End).
special('$skip_clashes'(_, List, Rest), _) :- Rest = List.
special(must_be(Type, Term), _) :-
    ( memberchk(Type, [list, list_or_partial_list]) -> known_spine(Term) ; known(Term) ),
    must_be(Type, Term).
special(arg(Number, Term, Argument), _) :- known_top(Number), known_top(Term), arg(Number, Term, Argument).
special(functor(Term, Name, Arity), _) :- known_top(Term), known(Name/Arity), functor(Term, Name, Arity).
special(Term =.. List, _) :-
    known_top(Term),
    ( var(Term) -> known_spine(List), List = [Name|_], known_top(Name) ; true ),
    Term =.. List.
special(msort(List, Sorted), _) :- values_to_sort(List, Values), msort(Values, Found), Sorted = Found.
special(sort(List, Sorted), _) :- values_to_sort(List, Values), sort(Values, Found), Sorted = Found.

% A goal that gives Goal's answers again, on values.
listed(Spec, Goal, Module, member(Variables, Answers)) :-
    known(Spec),
    term_variables(Spec, Variables),
    special(findall(Variables, Goal, Answers), Module),
    known(Answers),
    ( is_steady(Spec-Answers) -> true ; give_up("uses random numbers or a clock") ).

% A list of all the pieces sorts the same, wherever they are.
values_to_sort(List, Values) :-
    (   b_getval('$puzzle_case', case(_, _, Spare)),
        Spare \== any,
        is_list(List),
        partition(attvar, List, Unknown, Others),
        ground(Others),
        is_set(Unknown),
        same_length(Unknown, Spare)
    ->  append(Others, Spare, Values)
    ;   known(List),
        Values = List
    ).

% Predicates

classify(Name, Arity, Module, How) :-
    functor(Head, Name, Arity),
    (   '$properties'(Module:Head, ['$module'(Owner)|Properties]) -> true ; Properties = [] ),
    (   memberchk(implementation_module(Home), Properties),
        ( memberchk(built_in, Properties) ; memberchk(library, Properties) ; Home == system )
    ->  (   treatment(Found, Names), ( memberchk(Name/Arity, Names) ; memberchk(Name, Names) )
        ->  How = Found
        ;   memberchk(Home, [lists, pairs, ordsets, assoc]), \+ memberchk(meta_predicate(_), Properties)
        ->  by_clauses(Owner:Head, Properties, Inner), How = list_library(Inner)
        ;   memberchk(Home, [lists, apply, pairs, assoc])
        ->  by_clauses(Owner:Head, Properties, How)
        ;   cannot_follow(Name/Arity)
        )
    ;   memberchk(number_of_clauses(_), Properties)
    ->  by_clauses(Owner:Head, Properties, How)
    ;   cannot_follow(Name/Arity)
    ).

cannot_follow(Indicator) :-
    (   Indicator == (!)/0
    ->  give_up("has a cut within a branch")
    ;   format(string(Problem), "calls ~q", [Indicator]),
        give_up(Problem)
    ).

treatment(closure, [call]).
treatment(lambda, [>>]).
treatment(arithmetic, [is, <, >, =<, >=, =:=, =\=]).
treatment(pure, [fail, false, append/3, member/2, select/3, select/4, nextto/3, last/2, same_length/2]).
treatment(on_first, [nth0, nth1, atom, atomic, callable, compound, float, integer, number, string]).
treatment(on_values,
          [ @<, @>, @=<, @>=, compare, between, succ, plus, divmod, sort/4, keysort, atom_chars,
            atom_codes, atom_concat, atom_length, atom_number, atom_string, atomic_list_concat, char_code,
            char_type, code_type, downcase_atom, upcase_atom, number_codes, string_chars, string_code,
            string_codes, string_concat, string_length, sub_atom, sub_string, type_error ]).
treatment(special,
          [ ==, \==, \=, dif/2, var, nonvar, ground/1, not, once, ignore, forall, findall, aggregate_all/3,
            length, is_list, '$skip_list', '$skip_clashes', must_be, arg, functor/3, =.., msort, sort/2 ]).

% A predicate with cuts becomes one body, in which they are conditions.
by_clauses(Owner:Head, Properties, How) :-
    ( memberchk(meta_predicate(Declared), Properties) -> Declared =.. [_|Modes] ; Modes = none ),
    (   has_cut(Owner:Head)
    ->  findall(Head-Body, '$rule'(Owner:Head, Body), Clauses),
        branches(Clauses, Head, Branches),
        How = branches(Owner, Modes, Head, Branches)
    ;   How = clauses(Owner, Modes)
    ).

has_cut(Qualified) :-
    \+ \+ ( '$rule'(Qualified, Body), Body \== true, around_cut(Body, _, _) ).

branches([], _, fail).
branches([Own-Body|Clauses], Head, (Branch ; Others)) :-
    (   around_cut(Body, Guard, Rest)
    ->  without_cuts(Rest, Then), Branch = (Head = Own, Guard -> Then)
    ;   Branch = (Head = Own, Body)
    ),
    branches(Clauses, Head, Others).

without_cuts(Body, Goal) :-
    ( around_cut(Body, Guard, Rest) -> without_cuts(Rest, Then), Goal = (Guard -> Then ; fail) ; Goal = Body ).

around_cut(Body, Before, After) :-
    nonvar(Body),
    (   Body == !
    ->  Before = true, After = true
    ;   Body = (First, Second),
        (   around_cut(First, Before, Rest)
        ->  After = (Rest, Second)
        ;   around_cut(Second, Rest, After),
            Before = (First, Rest)
        )
    ).
