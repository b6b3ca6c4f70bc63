% Constraints over the truth values 0 and 1.
%
% Variables that constraints link share `store(Variables, Diagram, Formulas, IsStale)`: one decision diagram, whose
% levels are the arguments of Variables, and the formulas that it stands for. Their attribute is `b(Rank, Level, Store)`,
% and Rank orders them by age. Each operation rebuilds the stores that it touches, reading each variable as the
% formula that it has become.

:- module(clpb, [
    op(300, fy, ~), op(500, yfx, #), sat/1, taut/2, labeling/1, sat_count/2, weighted_maximum/3, random_labeling/2
]).

%! sat(+Formula)
%  Constrains the formula to be true, and binds the variables whose value or equality follows. A formula has 0, 1,
%  variables, `~`, `*`, `+`, `#` for exclusive or, the six comparisons, `Variable^Formula` for "there is",
%  `+(List)`, `*(List)`, and `card(Counts, List)`, where the number of true formulas is in a list of integers and `Low-High`.
sat(Formula) :- post(Formula, []).

attr_unify_hook(b(Rank, _, Store), Value) :-
    (   get_attr(Value, clpb, b(Other, Level, Own)), Rank < Other -> put_attr(Value, clpb, b(Rank, Level, Own)) ; true ),
    (   arg(4, Store, IsStale), IsStale == true -> true ; post(1, [Store]) ).

post(Formula, Touched) :-
    gather(Formula, Touched, Problem, Store), Problem = problem(Tables, Variables, Constraints, Stores),
    formula(Formula, Tables, Node), and(Tables, Constraints, Node, Both), flat_diagram(Both, Diagram),
    (   Diagram = diagram(_, 1) -> Store = store(v, Diagram, [], _), Variables =.. [_|Free], maplist(release, Free)
    ;   Diagram \= diagram(_, 0), maplist(arg(3), Stores, Lists),
        ( Formula == 1 -> append(Lists, Formulas) ; renamed(Formula, Own), append([[Own]|Lists], Formulas) ),
        Store = store(Variables, Diagram, Formulas, _),
        consequences(Diagram, Variables, Pairs), pairs_keys_values(Pairs, Bound, Values), Bound = Values
    ).

release(Variable) :-
    get_attr(Variable, clpb, b(Rank, _, _)), put_attr(Variable, clpb, b(Rank, 1, store(v(Variable), diagram([], 1), [], _))).

% Binding a variable must not change a formula that quantifies it.
renamed(Formula, Renamed) :- mapsubterms(fresh_quantifier, Formula, Renamed).

fresh_quantifier(Variable^Formula, Fresh^Copy) :-
    var(Variable), renamed(Formula, Inner), mapsubterms_var(swap(Variable, Fresh), Inner, Copy).

swap(Variable, Fresh, Term, Fresh) :- Term == Variable.

% Joins the stores of a term's variables, gives all their variables a level and the new Store, and rebuilds the constraints.
gather(Term, Touched, problem(Tables, Variables, Constraints, Stores), Store) :-
    must_be(acyclic, Term), term_variables(Term, Own), foldl(take_store, Touched, Stores-Own, More-Pending),
    linked(Pending, More), maplist(arg(1), Stores, Members), term_variables(Own-Members, All), by_rank(All, Ranked),
    foldl(enter(Store), Ranked, 1, _), pairs_values(Ranked, Ordered), Variables =.. [v|Ordered],
    new_tables(Tables), constant(1, True), foldl(rebuild(Tables), Stores, True, Constraints).

linked([], []).
linked([Variable|Variables], Stores) :-
    (   get_attr(Variable, clpb, b(_, _, Store)), arg(4, Store, IsStale), var(IsStale)
    ->  take_store(Store, Stores-Variables, More-Pending), linked(Pending, More)
    ;   linked(Variables, Stores)
    ).

take_store(Store, [Store|Stores]-Before, Stores-After) :-
    Store = store(Members, _, _, true), must_be(acyclic, Members),
    term_variables(Members, Variables), append(Variables, Before, After).

by_rank(Variables, Ranked) :- map_list_to_pairs(rank, Variables, Pairs), keysort(Pairs, Ranked).

rank(Variable, Rank) :- ( get_attr(Variable, clpb, b(Rank, _, _)) -> true ; flag('$clpb_rank', Rank, Rank + 1) ).

enter(Store, Rank-Variable, Level, Next) :- put_attr(Variable, clpb, b(Rank, Level, Store)), Next is Level + 1.

level(Variable, Level) :- get_attr(Variable, clpb, b(_, Level, _)).

rebuild(Tables, store(Members, Diagram, _, _), Before, After) :-
    Members =.. [_|Formulas], formulas(Formulas, Tables, Nodes), Tests =.. [v|Nodes], constant(0, False), constant(1, True),
    fold_diagram(choose(Tables, Tests), False, True, Diagram, Node), and(Tables, Before, Node, After).

choose(Tables, Tests, Level, Low, High, Node) :- arg(Level, Tests, Test), if(Tables, Test, High, Low, Node).

formulas([], _, []).
formulas([Formula|Formulas], Tables, [Node|Nodes]) :- formula(Formula, Tables, Node), formulas(Formulas, Tables, Nodes).

formula(Variable, Tables, Node) :- var(Variable), !,
    level(Variable, Level), constant(0, False), constant(1, True), node(Tables, Level, False, True, Node).
formula(Value, _, Node) :- constant(Value, Node), !.
formula(~Formula, Tables, Node) :- !, formula(Formula, Tables, Inner), not(Tables, Inner, Node).
formula(+(List), Tables, Node) :- !, last_first(List, Tables, Nodes), constant(0, False), foldl(or(Tables), Nodes, False, Node).
formula(*(List), Tables, Node) :- !, last_first(List, Tables, Nodes), constant(1, True), foldl(and(Tables), Nodes, True, Node).
formula(Variable^Formula, Tables, Node) :- ( var(Variable) ; constant(Variable, _) ), !,
    formula(Formula, Tables, Inner),
    ( var(Variable) -> level(Variable, Level), exists(Tables, 1 << Level, Inner, Node) ; Node = Inner ).
formula(card(Counts, List), Tables, Node) :- !,
    must_be(list, Counts), maplist(range, Counts, Ranges), last_first(List, Tables, Nodes), length(Nodes, Length),
    pairs_values([_-0|Ranges], Highs), max_list(Highs, High), Most is min(Length, High), numlist(0, Most, Totals),
    maplist(is_within(Ranges), Totals, Last), foldl(count_in(Tables), Nodes, Last, [Node|_]).
formula(Formula, Tables, Node) :-
    (   connective(Formula, Left, Right, WhenTrue, WhenFalse)
    ->  formula(Left, Tables, Test), formula(Right, Tables, Other),
        branch(WhenTrue, Tables, Other, Then), branch(WhenFalse, Tables, Other, Else), if(Tables, Test, Then, Else, Node)
    ;   domain_error(clpb_expr, Formula)
    ).

% What each comes to when its left side is true, and when that is false.
connective(A * B, A, B, right, 0).
connective(A + B, A, B, 1, right).
connective(A # B, A, B, negated, right).
connective(A =\= B, A, B, negated, right).
connective(A =:= B, A, B, right, negated).
connective(A =< B, A, B, right, 1).
connective(A >= B, A, B, 1, negated).
connective(A < B, A, B, 0, right).
connective(A > B, A, B, negated, 0).

branch(Kind, Tables, Right, Node) :-
    ( Kind == right -> Node = Right ; Kind == negated -> not(Tables, Right, Node) ; constant(Kind, Node) ).

% A diagram grows cheaply at its top, so lists are combined from their ends.
last_first(List, Tables, Nodes) :- must_be(list, List), reverse(List, Reversed), formulas(Reversed, Tables, Nodes).

range(Count, Low-High) :-
    ( subsumes_term(_-_, Count) -> Count = Low-High ; Low = Count, High = Count ), must_be(list(integer), [Low, High]).

is_within(Ranges, Total, Node) :- ( member(Low-High, Ranges), between(Low, High, Total) -> constant(1, Node) ; constant(0, Node) ).

% The Nth node of a row holds if the formulas from here on, after N true ones, give a count that is allowed.
count_in(Tables, Test, [First|Later], Row) :-
    constant(0, False), append(Later, [False], Shifted), maplist(if(Tables, Test), Shifted, [First|Later], Row).

% Calls the goal on the problem of a term, for a ground result, and leaves the constraints as they were.
ask(Term, Goal, Result) :- findall(Found, once(( gather(Term, [], Problem, _), call(Goal, Problem, Found) )), [Result]).

%! taut(+Formula, -Truth)
%  Truth is 1 if the constraints make the formula true, and 0 if they make it false. Otherwise it fails.
taut(Formula, Truth) :- ask(Formula, truth(Formula), Truth).

truth(Formula, problem(Tables, _, Constraints, _), Truth) :-
    formula(Formula, Tables, Node), and(Tables, Constraints, Node, Both),
    ( constant(0, Both) -> Truth = 0 ; is_same(Both, Constraints), Truth = 1 ).

%! sat_count(+Formula, -Count)
%  How many assignments to the formula's variables make it true, and are allowed by the constraints.
sat_count(Formula, Count) :- ask(Formula, count(Formula), Count).

count(Formula, problem(Tables, _, Constraints, _), Count) :-
    formula(Formula, Tables, Node), and(Tables, Constraints, Node, Both),
    term_variables(Formula, Own), foldl(add_level, Own, 0, Levels), exists(Tables, \Levels, Both, Projected),
    flat_diagram(Projected, Diagram), All is 1 << popcount(Levels), fold_diagram(mean, 0, All, Diagram, Count).

add_level(Variable, Before, After) :- level(Variable, Level), After is Before \/ 1 << Level.

mean(_, Low, High, Mean) :- Mean is (Low + High) >> 1.

%! labeling(+Variables)
%! random_labeling(+Seed, +Variables)
%  Gives each assignment that the constraints allow, the oldest variable first; or seeds the random numbers and picks one.
labeling(Variables) :- booleans(Variables, Ordered), maplist(between_0_and_1, Ordered).
random_labeling(Seed, Variables) :- booleans(Variables, Ordered), set_random(seed(Seed)), pick(Ordered).

booleans(List, Ordered) :-
    must_be(list, List), maplist(must_be_boolean, List), term_variables(List, Variables),
    by_rank(Variables, Ranked), pairs_values(Ranked, Ordered).

% A variable with a wider domain is meant for labeling/2 of library(clpfd).
must_be_boolean(Term) :-
    (   ( var(Term) -> \+ ( attvar(Term), fd_var(Term), \+ ( fd_inf(Term, 0), fd_sup(Term, 1) ) ) ; constant(Term, _) ) -> true
    ;   domain_error(clpb_variable, Term)
    ).

between_0_and_1(Variable) :- ( var(Variable) -> ( Variable = 0 ; Variable = 1 ) ; true ).

pick([]).
pick([Variable|Variables]) :-
    Any = +([1, Variable|Variables]), sat_count(Any, All), sat_count(Variable * Any, Ones),
    ( random(All) < Ones -> Variable = 1 ; Variable = 0 ), pick(Variables).

%! weighted_maximum(+Weights, +Variables, -Maximum)
%  Gives each assignment for which the integer weights of the true variables have their greatest sum.
weighted_maximum(Weights, Variables, Maximum) :-
    must_be(list(integer), Weights), booleans(Variables, Ordered), pairs_keys_values(Pairs, Variables, Weights),
    ask(Variables, best(Pairs), Maximum), maplist(keep_best(Pairs, Maximum), Ordered).

keep_best(Pairs, Maximum, Variable) :- between_0_and_1(Variable), ask(Pairs, best(Pairs), Maximum).

% Starts from each variable at its better value, and takes off the least that the constraints cost.
best(Pairs, problem(_, Variables, Constraints, _), Maximum) :-
    mapargs(weight(Pairs), Variables, Weights), weight(Pairs, 1, Fixed), Weights =.. [_|List], include(<(0), List, Gains),
    sum_list([Fixed|Gains], Ideal), flat_diagram(Constraints, Diagram), fold_diagram(loss(Weights), none, 0, Diagram, Loss),
    Maximum is Ideal - Loss.

weight(Pairs, Variable, Sum) :- aggregate_all(sum(Weight), ( member(Other-Weight, Pairs), Other == Variable ), Sum).

loss(Weights, Level, Low, High, Loss) :-
    arg(Level, Weights, Weight),
    (   Low == none -> Loss is High + max(0, -Weight)
    ;   High == none -> Loss is Low + max(0, Weight)
    ;   Loss is min(Low + max(0, Weight), High + max(0, -Weight))
    ).

% The first variable of a store shows all of it. copy_term/3 undoes the mark.
attribute_goals(Variable) -->
    { get_attr(Variable, clpb, b(_, _, store(_, _, Formulas, IsShown))) },
    (   { IsShown == true } -> []
    ;   { Formulas == [] } -> [sat(Variable =:= Variable)]
    ;   { IsShown = true, exclude(ground, Formulas, Open), reverse(Open, Oldest) }, foldl(goal, Oldest)
    ).

goal(Formula) --> [sat(Formula)].
