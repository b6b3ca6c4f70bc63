% The search for values.

%! indomain(?Variable)
%! label(+Variables)
%  As labeling/2 without options.
indomain(Variable) :- must_be_finite(Variable), ( integer(Variable) -> true ; branch(enum, up, Variable) ).
label(Variables) :-
    (   nonvar(Variables), Variables = [Only|Rest], Rest == [] -> indomain(Only) ; labeling([], Variables) ).

%! labeling(+Options, +Variables)
%  Gives the variables, whose domains must be finite, each assignment that meets the constraints. Options
%  choose the variable (`leftmost`, `ff`, `ffc`, `min`, `max`), the order of values (`up`, `down`) and the
%  branching (`step`, `enum`, `bisect`). `min(Expression)` and `max(Expression)` give the best first.
labeling(Options, Variables) :-
    must_be(list(nonvar), Options),
    must_be(list, Variables),
    maplist(must_be_finite, Variables),
    Strategy = strategy(Selection, Order, Branching),
    foldl(labeling_option(Strategy), Options, Costs, []),
    ignore(Selection = leftmost), ignore(Order = up), ignore(Branching = step),
    best_first(Costs, Variables, Strategy).

must_be_finite(Variable) :-
    bounds(Variable, Min, Max),
    (   integer(Min), integer(Max) -> true
    ;   throw(error(instantiation_error,
                    context(labeling/2, 'a variable to label has no finite domain; give it one with in/2 or ins/2')))
    ).

labeling_option(_, min(Expression)) --> !, { Cost #= Expression }, [Cost].
labeling_option(_, max(Expression)) --> !, { Cost #= -Expression }, [Cost].
labeling_option(Strategy, Option) -->
    { (   option_place(Option, Place) -> true ; domain_error(labeling_option, Option) ),
      (   arg(Place, Strategy, Option) -> true ; domain_error(consistent_labeling_options, Option) )
    }.

option_place(Option, 1) :- memberchk(Option, [leftmost, ff, ffc, min, max]).
option_place(Option, 2) :- memberchk(Option, [up, down]).
option_place(Option, 3) :- memberchk(Option, [step, enum, bisect]).

best_first([], Variables, Strategy) :-
    (   term_variables(Variables, [_, _|_]) -> '$fd_label'(Variables, Strategy, [], IsDone) ; IsDone = false ),
    (   IsDone == true -> true ; search(Variables, Strategy, none) ).
best_first([Cost|Costs], Variables, Strategy) :-
    '$fd_label'(Variables, Strategy, [Cost], Found),
    (   Found == false -> least_cost(Cost, Variables, Strategy, Least) ; Least = Found ),
    (   Cost = Least, best_first(Costs, Variables, Strategy)
    ;   Cost #> Least, best_first([Cost|Costs], Variables, Strategy)
    ).

% The rest is the search for what the native one does not take: big integers, missing bounds, and variables that other
% goals wait for.

% Branch and bound: each solution lowers a limit that backtracking does not restore.
least_cost(Cost, Variables, Strategy, Least) :-
    Limit = limit(Cost, 1.0Inf),
    (   search(Variables, Strategy, Limit),
        (   integer(Cost) -> Lower is Cost - 1, nb_setarg(2, Limit, Lower)
        ;   throw(error(instantiation_error,
                        context(labeling/2, 'the labelled variables do not determine the expression to optimise')))
        ),
        fail
    ;   arg(2, Limit, Lower), integer(Lower), Least is Lower + 1
    ).

search(Variables0, Strategy, Limit) :-
    (   Limit = limit(Cost, Most) -> restrict([Cost], [-1.0Inf-Most]) ; true ),
    Strategy = strategy(Selection, Order, Branching),
    (   choose(Selection, Variables0, Variable, Variables)
    ->  branch(Branching, Order, Variable),
        search(Variables, Strategy, Limit)
    ;   true
    ).

branch(step, Order, Variable) :-
    bounds(Variable, Min, Max),
    (   Order == up -> ( Variable = Min ; Low is Min + 1, restrict([Variable], [Low-Max]) )
    ;   ( Variable = Max ; High is Max - 1, restrict([Variable], [Min-High]) )
    ).
branch(enum, up, Variable) :- !,
    domain(Variable, Domain), member(Low-High, Domain), between(Low, High, Value), Variable = Value.
branch(enum, down, Variable) :-
    domain(Variable, Domain), reverse(Domain, Descending), member(Low-High, Descending),
    between(Low, High, Step), Variable is High + Low - Step.
branch(bisect, Order, Variable) :-
    bounds(Variable, Min, Max),
    Middle is min((Min + Max) // 2, Max - 1), Next is Middle + 1,
    (   Order == up -> Halves = [Min-Middle, Next-Max] ; Halves = [Next-Max, Min-Middle] ),
    member(Low-High, Halves),
    restrict([Variable], [Low-High]).

% Picks an unbound variable, and drops bound ones from the list. Fails if all are bound.
choose(Selection, [First|Rest], Chosen, Variables) :-
    (   nonvar(First) -> choose(Selection, Rest, Chosen, Variables)
    ;   Selection == leftmost -> Chosen = First, Variables = [First|Rest]
    ;   rank(Selection, First, Rank),
        Variables = [First|Open],
        lowest_ranked(Rest, Selection, First, Rank, Chosen, Open)
    ).

lowest_ranked([], _, Chosen, _, Chosen, []).
lowest_ranked([Variable|Rest], Selection, Best, Lowest, Chosen, Open) :-
    (   nonvar(Variable) -> lowest_ranked(Rest, Selection, Best, Lowest, Chosen, Open)
    ;   Open = [Variable|Others],
        rank(Selection, Variable, Rank),
        (   Rank @< Lowest -> lowest_ranked(Rest, Selection, Variable, Rank, Chosen, Others)
        ;   lowest_ranked(Rest, Selection, Best, Lowest, Chosen, Others)
        )
    ).

rank(ff, Variable, Size) :- fd_size(Variable, Size).
rank(ffc, Variable, Size-Freedom) :- rank(ff, Variable, Size), fd_degree(Variable, Degree), Freedom is -Degree.
rank(min, Variable, Min) :- bounds(Variable, Min, _).
rank(max, Variable, Rank) :- bounds(Variable, _, Max), Rank is -Max.
