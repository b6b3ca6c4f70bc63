% Expands `Dict.key` into a call of './3' before the goal that holds it, and `name()` into `name` where
% it is a head or a goal. The reader gives these as '$dot'(Dict, key) and '$no_arguments'(name).

:- module('$functions', [
    '$expand_functions'/3, '$goal_functions'/3, '$plain_goal'/2, '$no_arguments'/1, '$no_arguments'/2,
    '$no_arguments'/3, '$no_arguments'/4
]).
:- meta_predicate
    '$no_arguments'(0), '$no_arguments'(1, ?), '$no_arguments'(2, ?, ?), '$no_arguments'(3, ?, ?, ?).

'$no_arguments'(Name) :- call(Name).
'$no_arguments'(Name, A) :- call(Name, A).
'$no_arguments'(Name, A, B) :- call(Name, A, B).
'$no_arguments'(Name, A, B, C) :- call(Name, A, B, C).

% A grammar rule may have added arguments.
'$plain_goal'(Goal, Plain) :-
    ( compound(Goal), Goal =.. ['$no_arguments', Name|Added], atom(Name) -> Plain =.. [Name|Added] ; Plain = Goal ).

'$expand_functions'((:- Goal), Module, (:- Expanded)) :- !, '$goal_functions'(Goal, Module, Expanded).
'$expand_functions'((?- Goal), Module, (?- Expanded)) :- !, '$goal_functions'(Goal, Module, Expanded).
'$expand_functions'(Clause, Module, Expanded) :-
    ( Clause = (Written :- Body) -> true ; Written = Clause, Body = true ),
    '$goal_functions'(Body, Module, Goals),
    (   subsumes_term('$dot'(_, _) := _, Written)
    ->  Written = ('$dot'(Dict, Function) := Result), compound_name_arguments(Function, Name, Given),
        term(Result, Module, Value, Calls, []), append(Given, [Dict, Value], Arguments), Head =.. [Name|Arguments],
        All = [Goals|Calls]
    ;   '$plain_goal'(Written, Plain), term(Plain, Module, Head, All, [Goals])
    ),
    exclude(==(true), All, Needed),
    ( Needed == [] -> Expanded = Head ; conjunction(Needed, Joined), Expanded = (Head :- Joined) ).

conjunction([Goal|Goals], Joined) :- ( Goals == [] -> Joined = Goal ; Joined = (Goal, Rest), conjunction(Goals, Rest) ).

'$goal_functions'(Goal, _, Goal) :- \+ '$has_functions'(Goal), !.
'$goal_functions'(Inner:Goal, _, Inner:Expanded) :- atom(Inner), !, '$goal_functions'(Goal, Inner, Expanded).
'$goal_functions'(Written, Module, Expanded) :-
    '$plain_goal'(Written, Goal), Goal =.. [Name|Arguments],
    (   memberchk(Name, ['$dot', :, >>])
    ->  term(Goal, Module, Last, Goals, [Last])
    ;   ( '$goal_modes'(Goal, Module, Declared) -> Declared =.. [_|Modes] ; same_length(Arguments, Modes) ),
        foldl(argument(Module), Modes, Arguments, Results, Goals, [Last]), Last =.. [Name|Results]
    ),
    conjunction(Goals, Expanded).

argument(Module, Mode, Argument, Result) -->
    (   { Mode == 0 } -> { '$goal_functions'(Argument, Module, Result) }
    ;   { Mode == (^) }
    ->  { '$goal_functions'(Argument, Module, Goal),
          term_variables(Argument, Old), term_variables(Old-Goal, All), append(Old, New, All),
          ( New == [] -> Result = Goal ; Result = New^Goal ) }
    ;   term(Argument, Module, Result)
    ).

% Gives the term without its functions, and the calls that find their values.
term(Term, _, Term) --> { \+ compound(Term) }, !.
term('$dot'(Dict, Function), Module, Value) --> !,
    term(Dict, Module, Left), term(Function, Module, Right), ['.'(Left, Right, Value)].
term(Parameters>>Body, Module, Parameters>>Goal) -->
    { nonvar(Parameters), ( Parameters = _/List -> is_list(List) ; is_list(Parameters) ) }, !,
    { '$goal_functions'(Body, Module, Goal) }.
term(Term, Module, Plain) --> { Term =.. [Name|Arguments] }, terms(Arguments, Module, Results), { Plain =.. [Name|Results] }.

terms([], _, []) --> [].
terms([Term|Terms], Module, [Plain|Rest]) --> term(Term, Module, Plain), terms(Terms, Module, Rest).
