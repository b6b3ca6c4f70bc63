% Looks a puzzle over. A finding is Kind-Text, where Kind is wrong, doubtful or fact.

%! puzzle_check
%! puzzle_check(+Options)
%  Prints what is wrong or doubtful in the puzzle, and what was found out about it. Fails if
%  something is wrong.
puzzle_check :- check_puzzle(user:[], puzzle_check/0).
puzzle_check(Options) :- check_puzzle(Options, puzzle_check/1).

check_puzzle(Qualified, Caller) :-
    options(Qualified, check, Caller, _, _),
    findall(Kind,
            (   catch(finding(Qualified, Caller, Kind, Text), error(Formal, Context), error_finding(Formal, Context, Kind, Text)),
                ( Kind == fact -> format("~w~n", [Text]) ; format("~w: ~w~n", [Kind, Text]) )
            ),
            Kinds),
    \+ memberchk(wrong, Kinds).

error_finding(Formal, Context, wrong, Text) :-
    term_text(Formal, Error),
    (   nonvar(Context), Context = context(_, Message), atomic(Message)
    ->  format(string(Text), "~w: ~w", [Error, Message])
    ;   Text = Error
    ).

finding(Qualified, Caller, Kind, Text) :-
    posed(Qualified, check, Caller, Problem, Options),
    (   stuck(Problem, _, Text)
    ->  Kind = wrong
    ;   (   catch(small_space(Problem, Options, Space), too_large, fail)
        *-> IsWhole = true
        ;   IsWhole = false, new_space(Problem, Options, Space)
        ),
        findall(State, limit(2000, each_state(Space, _, State, _)), Sample),
        member(Check, [back_end_finding, size_finding, goal_finding, clause_finding, undoing_finding, order_finding]),
        call(Check, survey(Problem, Options, Space, IsWhole, Sample), Kind, Format, Arguments),
        format(string(Text), Format, Arguments)
    ).

back_end_finding(survey(Problem, Options, _, _, _), fact, "back end: ~w", [Text]) :-
    back_end(Problem, auto, Options, 24000000, BackEnd),
    back_end_text(BackEnd, Text).

size_finding(survey(_, _, Space, IsWhole, _), fact, Format, Arguments) :-
    (   IsWhole == true
    ->  state_count(Space, 0, 0x100000000, Count), Format = "states: ~D", Arguments = [Count]
    ;   Format = "states: too many to hold, so only the nearest are checked", Arguments = []
    ).

% The rank Low has a state, and High has none.
state_count(Space, Low, High, Count) :-
    Middle is (Low + High) // 2,
    (   Middle =:= Low
    ->  Count = High
    ;   state_at(Space, Middle, _, _)
    ->  state_count(Space, Middle, High, Count)
    ;   state_count(Space, Low, Middle, Count)
    ).

% The goal and the heuristic

goal_finding(survey(Problem, Options, Space, IsWhole, _), Kind, Format, Arguments) :-
    Problem = problem(Start, _, _, Guide, _, Caller),
    (   IsWhole == true
    ->  ( distance_by(Space, Start, any, Cost) -> Outcome = solved(Cost, measured(Space)) ; Outcome = unsolvable )
    ;   catch(call_with_time_limit(5, some_solution(Problem, Options, Outcome)), Ball, gave_out(Ball, Outcome))
    ),
    (   Outcome = solved(Cost, Known)
    ->  (   Kind = fact, Format = "a solution costs ~w", Arguments = [Cost]
        ;   Guide \== none,
            (   call(Known, State, Distance),
                estimate(Guide, State, Caller, Estimate),
                Estimate > Distance * (1 + 1.0e-12)
            ->  Kind = wrong, Arguments = [Estimate, State, Distance],
                Format = "the heuristic overestimates: it gives ~w for ~q, which can be solved for ~w"
            ;   Kind = fact, Format = "the heuristic overestimates in no state that was tried", Arguments = []
            )
        )
    ;   Outcome == unsolvable
    ->  Kind = wrong, Format = "the goal is out of reach: no state that the moves lead to is a solution", Arguments = []
    ;   Kind = doubtful, Format = "a short search found no solution", Arguments = []
    ).

some_solution(Problem, Options, Outcome) :-
    (   solution_steps(Problem, Options, Steps)
    ->  Problem = problem(Start, _, _, _, _, _),
        steps(Steps, _, _, 0, Cost),
        Outcome = solved(Cost, along([step(_, 0, Start)|Steps]))
    ;   Outcome = unsolvable
    ).

gave_out(Ball, unknown) :-
    ( ( Ball == time_limit_exceeded ; Ball = error(resource_error(_), _) ) -> true ; throw(Ball) ).

measured(Space, State, Distance) :-
    limit(500000, each_state(Space, Rank, State, _)),
    Space = space(Number, _, _),
    '$space_distance'(Number, Rank, Distance),
    Distance \== none.

along(Steps, State, Cost) :-
    append(_, [step(_, _, State)|Rest], Steps),
    steps(Rest, _, _, 0, Cost).

% The moves

clause_finding(survey(problem(Start, Mover, _, _, _, _), _, Space, IsWhole, _), Kind, Format, Arguments) :-
    Defined = defined(_, _),
    once(layer(Mover, Defined)),
    (   malformed(Defined, Start, Source, Problem),
        Source = clause(move(_, Change), _), nonvar(Change),
        Kind = wrong, Format = "~w ~w", source_text(Source, Where), Arguments = [Where, Problem]
    ;   findall(use(State, Body, Source), move_clause(Defined, State, Body, Source), Clauses),
        unused(Clauses, Space, 0, 2000000, Unused, Tried),
        (   IsWhole == true, \+ state_at(Space, Tried, _, _)
        ->  Scope = "never applies"
        ;   format(string(Scope), "applies in none of the nearest ~D states", [Tried])
        ),
        Kind = doubtful,
        (   limit(8, member(use(_, _, Source), Unused)),
            source_text(Source, Where),
            Format = "~w ~w", Arguments = [Where, Scope]
        ;   length(Unused, Count), More is Count - 8, More > 0,
            Format = "the same goes for ~D more moves", Arguments = [More]
        )
    ).

% Tries the clauses on one state after another, for at most Tries tries.
unused(Clauses, Space, Rank, Tries, Unused, Tried) :-
    Next is Rank + 1,
    (   Clauses \== [], Tries > 0, explore(Space, Next, 1), state_at(Space, Rank, State, _)
    ->  exclude(applies(State), Clauses, Others),
        length(Clauses, Count),
        Left is Tries - Count - 8,
        unused(Others, Space, Next, Left, Unused, Tried)
    ;   Unused = Clauses, Tried = Rank
    ).

applies(State, use(Taken, Body, _)) :- \+ \+ ( Taken = State, call(Body) ).

undoing_finding(survey(Problem, Options, _, _, Sample), Kind, Format, Arguments) :-
    Problem = problem(_, Mover, _, _, _, Caller),
    (   member(State, Sample),
        checked_successor(Mover, State, Name, Next, Cost, Caller),
        moves_into(Problem, Next, Cost, State, [])
    ->  ( setting(reversible(true), Options, false) -> Kind = wrong ; Kind = fact ),
        Format = "not every move can be undone: no move of the same cost undoes ~q from ~q",
        Arguments = [Name, State]
    ;   Kind = fact, Format = "every move that was tried can be undone", Arguments = []
    ).

% Lists that are really sets. Their order does not matter if states that agree once they are sorted
% also agree in where their moves lead. It is all that matters if their members never change.
order_finding(survey(Problem, _, _, _, Sample), doubtful, Format, [First, Second]) :-
    Problem = problem(Start, Mover, _, _, none, Caller),
    Format = "~q and ~q differ only in the order of a list, and have like moves; \c
              keep the list sorted with msort/2, or give canonical/1",
    once(( ( member(Which, [inner, outer]) ; compound(Start), arg(Place, Start, _), Which = within(Place) ),
           findall(Sorted-State-Lists, ( member(State, Sample), sorted_lists(Which, State, Sorted, Lists, []) ), Triples),
           pairs_keys_values(Triples, Pairs, [Contents|Others]),
           \+ maplist(==(Contents), Others),
           keysort(Pairs, Ordered),
           group_pairs_by_key(Ordered, Groups),
           memberchk(_-[First, Second|_], Groups),
           forall(member(_-[One, Two|More], Groups),
                  ( maplist(sorted_successors(Which, Mover, Caller), [One, Two|More], [Set|Sets]),
                    maplist(==(Set), Sets),
                    % Lists that are alike, such as pegs, may differ only in what the goal asks of them.
                    ( Which == inner -> true ; partition(at_goal(Problem), [One, Two|More], Goals, Rest), memberchk([], [Goals, Rest]) )
                  )) )).

sorted_successors(Which, Mover, Caller, State, Set) :-
    findall(Sorted, ( checked_successor(Mover, State, _, Next, _, Caller), sorted_lists(Which, Next, Sorted, _, []) ), All),
    sort(All, Set).

% Sorts the innermost lists of a term, its outermost, or those within one argument, and lists them.
sorted_lists(Which, Term, Sorted, Lists, Rest) :-
    (   Which = within(Place)
    ->  (   compound(Term), Term =.. [Name|Arguments], nth1(Place, Arguments, Old, Others)
        ->  sorted_lists(outer, Old, New, Lists, Rest), nth1(Place, Changed, New, Others), Sorted =.. [Name|Changed]
        ;   Sorted = Term, Lists = Rest
        )
    ;   is_list(Term)
    ->  (   Which == inner, member(Item, Term), is_list(Item)
        ->  foldl(sorted_lists(Which), Term, Sorted, Lists, Rest)
        ;   msort(Term, Sorted), Lists = [Sorted|Rest]
        )
    ;   compound(Term)
    ->  Term =.. [Name|Arguments], foldl(sorted_lists(Which), Arguments, Changed, Lists, Rest), Sorted =.. [Name|Changed]
    ;   Sorted = Term, Lists = Rest
    ).
