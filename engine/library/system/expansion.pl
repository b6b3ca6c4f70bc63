% Term and goal expansion. The hooks are term_expansion and goal_expansion, in the module
% being loaded, then in the one around a test unit, then in user, then in system.
:- module(system, [expand_term/2, expand_goal/2, dcg_translate_rule/2, var_property/2, '$load_expanded'/2,
                   '$call_functions'/1, '$goal_modes'/3]).

%! expand_term(?Term, -Expanded)
%  Expanded is what loading makes of Term: a clause, a directive or a list of them.
expand_term(Term, Expanded) :-
    '$expansion_module'(Module),
    '$expand_term'(Module, Term, Terms),
    (   Terms = [Single] -> Expanded = Single ; Expanded = Terms ).

%! expand_goal(?Goal, -Expanded)
%  Applies goal_expansion/2 throughout Goal.
expand_goal(Goal, Expanded) :-
    '$expansion_module'(Module),
    (   '$has_functions'(Goal) -> '$goal_functions'(Goal, Module, Plain) ; Plain = Goal ),
    '$expand_goal'(Plain, Module, [], Expanded).

% A query that holds `Dict.key` or `name()`.
'$call_functions'(Goal) :-
    '$goal_functions'(Goal, user, Plain),
    (   nb_current('$debugger', _) -> '$debug'(Plain) ; call(user:Plain) ).

%! dcg_translate_rule(+Rule, -Clause)
%  Clause is the grammar rule as an ordinary clause.
dcg_translate_rule(Rule, Clause) :- '$translate_rule'(Rule, Clause).

%! var_property(@Variable, ?Property)
%  For goal expansion: `fresh(Bool)` says whether nothing before the goal can have bound the variable,
%  `singleton(Bool)` whether it appears once in the clause, and `name(Name)` what it is called.
var_property(Variable, Property) :-
    must_be(var, Variable),
    (   nonvar(Property) -> once('$var_property'(Property, Variable)) ; '$var_property'(Property, Variable) ).

'$var_property'(fresh(Fresh), Variable) :-
    '$earlier'(Terms), ( sub_var(Variable, Terms) -> Fresh = false ; Fresh = true ).
'$var_property'(singleton(Single), Variable) :-
    nb_current('$sentence', Term-_), ( occurrences_of_var(Variable, Term, 1) -> Single = true ; Single = false ).
'$var_property'(name(Name), Variable) :- nb_current('$sentence', _-Names), member(Name = Named, Names), Named == Variable.

% The head, and the goals that may have run before the one in hand.
'$earlier'(Terms) :- ( nb_current('$earlier', Found) -> Terms = Found ; Terms = [] ).

'$expansion_module'(Module) :- ( '$load_context'(Found, _, _, _) -> Module = Found ; Module = user ).

'$load_expanded'(Module, Term) :-
    '$expand_term'(Module, Term, Terms),
    '$load_terms'(Terms).

% One of the terms may start a module, to which the rest then belong.
'$load_terms'([]).
'$load_terms'([Term|Terms]) :-
    '$expansion_module'(Module),
    (   nonvar(Term), ( Term = (:- Goal) ; Term = (?- Goal) )
    ->  '$take_step'(run, Module, Goal)
    ;   ( Term == end_of_file ; Term == begin_of_file )
    ->  true
    ;   '$load_clause'(Module, Term)
    ),
    '$load_terms'(Terms).

'$expand_term'(_, Term, [Term]) :- var(Term), !.
'$expand_term'(Module, Term, Terms) :-
    '$hooks'(Module, term_expansion, Hooks),
    '$apply_term_hooks'(Hooks, [Term], Expanded),
    '$expand_bodies'(Expanded, Module, Terms).

% For each module that has such hooks, in order, the list of them. Each is `Module:Name/Arity`.
'$hooks'(Module, Name, Hooks) :-
    (   Module == user -> Modules = [user, system]
    ;   '$base_module'(Module, Base), Base \== user -> Modules = [Module, Base, user, system]
    ;   Modules = [Module, user, system]
    ),
    '$defined_hooks'(Modules, Name, Hooks).

'$defined_hooks'([], _, []).
'$defined_hooks'([Module|Modules], Name, Hooks) :-
    '$defined_hook'(Module:Name/4, Own, Rest), '$defined_hook'(Module:Name/2, Rest, []),
    (   Own == [] -> Hooks = Others ; Hooks = [Own|Others] ),
    '$defined_hooks'(Modules, Name, Others).

'$defined_hook'(Module:Name/Arity, Hooks, Rest) :-
    functor(Head, Name, Arity),
    (   '$defines'(Module, Head) -> Hooks = [Module:Name/Arity|Rest] ; Hooks = Rest ).

'$call_hook'([Module:Name/Arity|Hooks], Term, Result) :-
    (   Arity == 2 -> call(Module:Name, Term, Result) ; call(Module:Name, Term, _, Result, _) )
    ;   '$call_hook'(Hooks, Term, Result).

'$apply_term_hooks'([], Terms, Terms).
'$apply_term_hooks'([Own|Hooks], Terms0, Terms) :-
    '$apply_term_hook'(Terms0, Own, Terms1),
    '$apply_term_hooks'(Hooks, Terms1, Terms).

'$apply_term_hook'([], _, []).
'$apply_term_hook'([Term|Terms], Hooks, Expanded) :-
    (   '$call_hook'(Hooks, Term, Result)
    ->  (   is_list(Result) -> flatten(Result, Flat), '$append'(Flat, Rest, Expanded) ; Expanded = [Result|Rest] )
    ;   Expanded = [Term|Rest]
    ),
    '$apply_term_hook'(Terms, Hooks, Rest).

'$expand_bodies'([], _, []).
'$expand_bodies'([Term|Terms], Module, [Expanded|Rest]) :-
    '$expand_body'(Term, Module, Expanded),
    '$expand_bodies'(Terms, Module, Rest).

'$expand_body'(Term, _, Term) :- var(Term), !.
'$expand_body'((Head --> Body), Module, Expanded) :- !,
    '$translate_rule'((Head --> Body), Clause),
    '$expand_body'(Clause, Module, Expanded).
'$expand_body'((Pattern => Body), Module, Expanded) :- !,
    '$matching_rule'(Pattern, Body, Module, Clause),
    '$expand_body'(Clause, Module, Expanded).
'$expand_body'(Module:Term, _, Module:Expanded) :- atom(Module), !,
    '$expand_body'(Term, Module, Expanded).
'$expand_body'(Term, Module, Expanded) :-
    (   '$has_functions'(Term) -> '$expand_functions'(Term, Module, Plain) ; Plain = Term ),
    '$expand_goals'(Plain, Module, Expanded).

'$expand_goals'((Head :- Body), Module, (Head :- Expanded)) :- !,
    b_setval('$earlier', [Head]),
    '$expand_goal'(Body, Module, [], Expanded).
'$expand_goals'((:- Goal), Module, (:- Expanded)) :- !,
    '$expand_goal'(Goal, Module, [], Expanded).
'$expand_goals'((?- Goal), Module, (?- Expanded)) :- !,
    '$expand_goal'(Goal, Module, [], Expanded).
'$expand_goals'(Term, _, Term).

% `Head, Guard => Body` matches a call without binding it, and then commits.
'$matching_rule'(Pattern, Body, Module, (Head :- Goals)) :-
    must_be(callable, Pattern),
    (   Pattern = (Qualified, Guard) -> Rest = (Guard, !, Body) ; Qualified = Pattern, Rest = (!, Body) ),
    strip_module(Module:Qualified, Owner, Given),
    must_be(callable, Given),
    (   Given = '$no_arguments'(Written) -> true ; Written = Given ),
    '$match_arguments'(Written, Plain, []-Goals, _-Rest),
    (   Owner == Module -> Head = Plain ; Head = Owner:Plain ),
    functor(Plain, Name, Arity),
    functor(General, Name, Arity),
    (   '$defines'(Owner, General) -> true
    ;   ignore('$load_later'(system:'$last_rule'(Owner, General)))
    ).

'$match_arguments'(Pattern, General) -->
    { Pattern =.. [Name|Parts] }, foldl(system:'$match', Parts, Arguments), { General =.. [Name|Arguments] }.

% The state is the variables met so far, and the hole for the next test.
'$match'(Pattern, Argument, Seen-Goals, State) :-
    (   var(Pattern), \+ ( member(Earlier, Seen), Earlier == Pattern )
    ->  Argument = Pattern, State = [Pattern|Seen]-Goals
    ;   compound(Pattern)
    ->  Goals = (nonvar(Argument), Argument = General, Rest),
        '$match_arguments'(Pattern, General, Seen-Rest, State)
    ;   Goals = (Argument == Pattern, Rest), State = Seen-Rest
    ).

% Added when the file has been read: a call that no rule matches is an error.
'$last_rule'(Module, Head) :-
    (   Module == user -> Culprit = Head ; Culprit = Module:Head ),
    '$load_style'(discontiguous, false),
    '$load_clause'(Module, (Head :- existence_error(matching_rule, Culprit))).

% Seen holds the goals that this one came from, so that an expansion may use its own goal.
'$expand_goal'(Goal, Module, Seen, Expanded) :-
    '$hooks'(Module, goal_expansion, Hooks),
    (   Hooks == [] -> Expanded = Goal ; '$expand_goal'(Goal, Module, Hooks, Seen, Expanded) ).

'$expand_goal'(Goal, _, _, _, Goal) :- \+ callable(Goal), !, '$follow'(Goal).
'$expand_goal'(Inner:Goal, _, _, Seen, Inner:Expanded) :- !,
    (   atom(Inner) -> '$expand_goal'(Goal, Inner, Seen, Expanded) ; Expanded = Goal ).
'$expand_goal'(Goal, Module, Hooks, Seen, Expanded) :-
    \+ ( member(Earlier, Seen), Earlier =@= Goal ),
    member(Own, Hooks),
    '$call_hook'(Own, Goal, Result),
    Result \== Goal, !,
    '$expand_goal'(Result, Module, Hooks, [Goal|Seen], Found),
    % Before a `;`, a bare if-then would take the other branch as its else.
    (   nonvar(Found), ( Found = (_ -> _) ; Found = (_ *-> _) ), Goal \= (_ -> _), Goal \= (_ *-> _)
    ->  Expanded = (Found ; fail)
    ;   Expanded = Found
    ).
'$expand_goal'((Either ; Or), Module, Hooks, Seen, (First ; Second)) :- !,
    '$earlier'(Terms), '$expand_goal'(Either, Module, Hooks, Seen, First),
    b_setval('$earlier', Terms), '$expand_goal'(Or, Module, Hooks, Seen, Second),
    b_setval('$earlier', [First, Second|Terms]).
'$expand_goal'(\+ Goal, Module, Hooks, Seen, \+ Expanded) :- !,
    '$earlier'(Terms), '$expand_goal'(Goal, Module, Hooks, Seen, Expanded), b_setval('$earlier', Terms).
'$expand_goal'(Goal, Module, Hooks, Seen, Expanded) :-
    compound(Goal),
    '$goal_modes'(Goal, Module, Declared), !,
    Goal =.. [Name|Arguments],
    Declared =.. [_|Modes],
    (   maplist(==(0), Modes) -> true ; '$follow'(Goal) ),
    '$expand_arguments'(Modes, Arguments, Module, Hooks, Seen, Results),
    Expanded =.. [Name|Results].
'$expand_goal'(Goal, _, _, _, Goal) :- '$follow'(Goal).

'$follow'(Goal) :- '$earlier'(Terms), b_setval('$earlier', [Goal|Terms]).

'$goal_modes'((_, _), _, f(0, 0)) :- !.
'$goal_modes'((_ ; _), _, f(0, 0)) :- !.
'$goal_modes'((_ -> _), _, f(0, 0)) :- !.
'$goal_modes'((_ *-> _), _, f(0, 0)) :- !.
'$goal_modes'(Goal, _, Modes) :- Goal =.. [call, _|Extra], !, length(Extra, Count), length(Free, Count), Modes =.. [f, Count|Free].
'$goal_modes'('|'(_, _), _, f(0, 0)) :- !.
'$goal_modes'(Goal, Module, Modes) :- '$declared_modes'(Module, Goal, Modes), !.
'$goal_modes'(Goal, Module, Modes) :- predicate_property(Module:Goal, meta_predicate(Modes)).

'$expand_arguments'([], [], _, _, _, []).
'$expand_arguments'([Mode|Modes], [Argument|Arguments], Module, Hooks, Seen, [Result|Results]) :-
    (   ( Mode == 0 ; Mode == (^) )
    ->  '$expand_goal'(Argument, Module, Hooks, Seen, Result)
    ;   integer(Mode), '$expand_closure'(Argument, Mode, Module, Hooks, Seen, Closure)
    ->  Result = Closure
    ;   Result = Argument
    ),
    '$expand_arguments'(Modes, Arguments, Module, Hooks, Seen, Results).

% Expands a closure as the goal that it will become. Unless the result is a closure again, it gets a
% predicate of its own. Fails if nothing changes.
'$expand_closure'(Closure, Count, Module, Hooks, Seen, Result) :-
    callable(Closure), Closure \= _:_, Closure \= (_>>_),
    length(Extra, Count), Closure =.. Parts, '$append'(Parts, Extra, Longer), Goal =.. Longer,
    '$expand_goal'(Goal, Module, Hooks, Seen, Expanded),
    Expanded \== Goal,
    (   compound(Expanded), \+ '$goal_modes'(Expanded, Module, _), Expanded \= _:_, Expanded \= (_ ; _),
        Expanded =.. New, length(Last, Count), append(Front, Last, New), Last == Extra, Result =.. Front,
        term_variables(Result, Kept), \+ ( member(A, Extra), member(B, Kept), A == B )
    ->  true
    ;   '$load_context'(_, _, _, _),
        flag('$closure', Number, Number + 1), atom_concat('$expanded closure ', Number, Name),
        term_variables(Closure, Shared), Result =.. [Name|Shared],
        '$append'(Shared, Extra, Arguments), Head =.. [Name|Arguments],
        '$load_aside'(Module, [(Head :- Expanded)])
    ).
