% Chooses the back end, and compiles facts for the native one.
%
% That is native(shape(Slots, State), Rows, From): State is what every state looks like, with the
% variables Slots where they differ. Rows are described in src/puzzle/facts.rs. From is `facts` or
% `rules`. The other is clauses(Format-Arguments, Retry), with the reason, and whether the rules
% might yet unfold once the search has earned them more time.

% Spent is the inferences of the search so far.
back_end(Problem, Method, Options, Spent, BackEnd) :-
    catch(compile(Problem, Method, Options, Spent, BackEnd), not_native(Why, Retry), BackEnd = clauses(Why, Retry)).

compile(problem(Start, Mover, Goal, Guide, Canonical, _), Method, Options, Spent, native(Shape, Rows, From)) :-
    (   setting(native(false), Options, true)
    ->  refuse("of the option native(false)", [])
    ;   Mover = spied(_)
    ->  refuse("a spy point is set", [])
    ;   Canonical \== none
    ->  refuse("of the option canonical/1", [])
    ;   Guide \== none, Method \== auto
    ->  refuse("a heuristic guides method(~w)", [Method])
    ;   Goal = state(Pattern), \+ term_attvars(Pattern, [])
    ->  refuse("the option goal/1 has constraints", [])
    ;   are_facts(Mover, Goal)
    ->  From = facts,
        fact_rows(Start, Mover, Goal, Shape, Facts, Goals)
    ;   From = rules,
        unfolded_rows(Start, Mover, Goal, Spent, Shape, Facts, Goals)
    ),
    row(Shape, Start, Row),
    foldl(fact_sides, Facts, Sides, Goals),
    append([Row|Sides], Cells),
    exclude(var, Cells, Terms),
    sort(Terms, Sorted),
    Values =.. [values|Sorted],
    Rows = rows(Values, Row, Facts, Goals),
    ( '$puzzle_compiles'(Rows) -> true ; too_many_values ).

fact_sides(fact(_, Before, After, _), [Before, After|Sides], Sides).

row(Shape, State, Row) :- copy_term(Shape, shape(Row, State)).

refuse(Format, Arguments) :- throw(not_native(Format-Arguments, false)).

too_many_values :- refuse("one place in the state can hold more than 256 values", []).

% A source is clause(Head, Place), or a string.
refuse_source(Source, Problem) :-
    source_text(Source, Text),
    refuse("~w ~w", [Text, Problem]).

source_text(Source, Text) :-
    (   Source = clause(Head, Place)
    ->  place(Place, Where),
        term_text(Head, Shown),
        format(string(Text), "~w (~w)", [Shown, Where])
    ;   Text = Source
    ).

term_text(Term, Text) :-
    copy_term_nat(Term, Shown),
    numbervars(Shown, 0, _),
    format(string(Text), "~W", [Shown, [quoted(true), numbervars(true), max_depth(20), spacing(next_argument)]]).

are_facts(defined(Module, Arities), Goal) :-
    forall(( member(Arity, Arities), move_head(Arity, _, _, _, _, Head) ), has_only_facts(Module:Head)),
    ( Goal = solution(_) -> has_only_facts(Module:solution(_)) ; Goal \= closure(_) ).

has_only_facts(Qualified) :-
    Qualified = Module:Head,
    '$properties'(Qualified, Properties),
    memberchk(number_of_clauses(_), Properties),
    functor(Head, Name, Arity),
    functor(Any, Name, Arity),
    \+ ( '$rule'(Module:Any, Body), Body \== true ).

fact_rows(Start, Mover, Goal, Shape, Facts, Goals) :-
    findall(Move, move_fact(Mover, Move), Moves),
    findall(Pattern, goal_pattern(Goal, Pattern), Ends),
    foldl(move_patterns, Moves, Patterns, Ends),
    open_slots([Start-start, State-shape|Patterns]),
    term_variables(State, Slots),
    Shape = shape(Slots, State),
    maplist(move_rows(Shape), Moves, Facts),
    pairs_keys(Ends, States),
    maplist(row(Shape), States, Goals).

move_fact(defined(Module, Arities), fact(Name, State, Next, Cost)-Source) :-
    member(Arity, Arities),
    move_head(Arity, Name, State, Next, Cost, Head),
    clause_at(Module:Head, _, Place),
    Source = clause(Head, Place),
    ( is_fixed_cost(Cost) -> true ; refuse_source(Source, "has no fixed cost of 0 or more") ),
    (   \+ \+ ( numbervars(State, 0, _), ground(Next) )
    ->  true
    ;   refuse_source(Source, "leaves a variable in the state")
    ).

is_fixed_cost(Cost) :- number(Cost), Cost >= 0, Cost < 1.0e300.

goal_pattern(solution(Module), State-clause(solution(State), Place)) :-
    clause_at(Module:solution(State), _, Place).
goal_pattern(state(State), State-"the option goal/1").

move_patterns(fact(_, State, Next, _)-Source, [State-Source, Next-Source|Patterns], Patterns).

move_rows(Shape, fact(Name, State, Next, Cost)-_, fact(Name, Before, After, Cost)) :-
    row(Shape, State, Before),
    row(Shape, Next, After).

% Gives every pattern the structure that any of them shows, until each has a variable or a ground
% term in each slot. Opening one place can bind a variable that also stands in an earlier one, which
% must then be opened too.
open_slots(Patterns) :-
    columns([Patterns], Columns),
    (   member(Column, Columns), member(Term-_, Column), is_open(Term)
    ->  open_slots(Patterns)
    ;   true
    ).

is_open(Term) :-
    compound(Term),
    \+ ground(Term).

% The start comes first and is ground, so this ends when its structure does.
columns([], []).
columns([Place|Places], Columns) :-
    (   member(Term-Source, Place), is_open(Term)
    ->  functor(Term, Name, Arity),
        Place = [Start-_|_],
        ( functor(Start, Name, Arity) -> true ; refuse_source(Source, "has a state of another shape than the start") ),
        open_all(Place, Name, Arity),
        inner_places(Arity, Place, Places, Inner),
        columns(Inner, Columns)
    ;   Columns = [Place|Rest],
        columns(Places, Rest)
    ).

open_all([], _, _).
open_all([Term-Source|Place], Name, Arity) :-
    ( functor(Term, Name, Arity) -> true ; refuse_source(Source, "has a state of another shape than the start") ),
    open_all(Place, Name, Arity).

inner_places(0, _, Places, Places) :- !.
inner_places(Number, Place, Places, Inner) :-
    arguments(Place, Number, Arguments),
    Previous is Number - 1,
    inner_places(Previous, Place, [Arguments|Places], Inner).

arguments([], _, []).
arguments([Term-Source|Place], Number, [Argument-Source|Arguments]) :-
    arg(Number, Term, Argument),
    arguments(Place, Number, Arguments).
