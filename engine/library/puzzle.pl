% Solves puzzles written as clauses: starting/1, solution/1 and move/2,3,4. The files in puzzle/
% continue this module.

:- module(puzzle,
          [ puzzle_solve/1, puzzle_solve/2, puzzle_search/5, puzzle_census/1, puzzle_census/2,
            puzzle_state/2, puzzle_state/3, puzzle_distance/2, puzzle_distance/3,
            puzzle_hardest/2, puzzle_hardest/3, puzzle_count/1, puzzle_count/2,
            puzzle_hint/2, puzzle_hint/3, puzzle_generate/2, puzzle_generate/3,
            puzzle_check/0, puzzle_check/1, puzzle_scramble/2, puzzle_scramble/3,
            puzzle_play/1, puzzle_play/2, puzzle_try/0, puzzle_try/1,
            puzzle_draw/2, puzzle_draw/3, puzzle_graph/1, puzzle_graph/2, '$puzzle_guide'/2 ]).

% The colons on plain arguments only tell us which module holds the puzzle.
:- meta_predicate
    puzzle_solve(:), puzzle_solve(?, :), puzzle_search(3, +, 1, ?, :), puzzle_census(:), puzzle_census(?, :),
    puzzle_state(?, :), puzzle_state(?, ?, :), puzzle_distance(?, :), puzzle_distance(?, ?, :),
    puzzle_hardest(?, :), puzzle_hardest(?, ?, :), puzzle_count(:), puzzle_count(?, :),
    puzzle_hint(+, :), puzzle_hint(+, ?, :), puzzle_generate(:, ?), puzzle_generate(+, ?, :),
    puzzle_check(:), puzzle_scramble(:, ?), puzzle_scramble(+, ?, :), puzzle_play(:), puzzle_play(+, :),
    puzzle_try(:), puzzle_draw(+, :), puzzle_draw(+, +, :), puzzle_graph(:), puzzle_graph(+, :).

%! puzzle_solve(-Moves)
%  A cheapest solution of the puzzle defined by starting/1, solution/1 and move/2,3,4.
puzzle_solve(Qualified) :-
    strip_module(Qualified, Module, Moves),
    solve_defined(Moves, Module:[], puzzle_solve/1).

%! puzzle_solve(-Moves, +Options)
%  Solves the puzzle; options include from/1, goal/1, method/1, solutions(all) and cost/1.
puzzle_solve(Moves, Options) :-
    solve_defined(Moves, Options, puzzle_solve/2).

solve_defined(Moves, Qualified, Caller) :-
    posed(Qualified, solve, Caller, Problem, Options),
    solve(Problem, Options, Moves).

%! puzzle_search(:Move, +Start, :IsGoal, -Moves, +Options)
%  As puzzle_solve/2, on call(Move, Name, State, Next) and call(IsGoal, State).
puzzle_search(Move, From, IsGoal, Moves, Qualified) :-
    Caller = puzzle_search/5,
    options(Qualified, solve, Caller, Module, Options),
    setting(from(Start), Options, From),
    check_start(Start, Caller),
    ( memberchk(goal(State), Options) -> Goal = state(State) ; Goal = closure(IsGoal) ),
    problem(Start, closure(Move), Goal, Module, Options, Caller, Problem),
    solve(Problem, Options, Moves).

%! puzzle_census(-Counts)
%  How many states of the puzzle lie 0, 1, 2, ... moves from the start.
puzzle_census(Qualified) :-
    strip_module(Qualified, Module, Counts),
    census(Counts, Module:[], puzzle_census/1).

%! puzzle_census(-Counts, +Options)
%  Counts states by distance; options include from/1 and max_length/1.
puzzle_census(Counts, Options) :-
    census(Counts, Options, puzzle_census/2).

census(Counts, Qualified, Caller) :-
    posed(Qualified, census, Caller, Problem, Options),
    run(Problem, census, Options, Found),
    Counts = Found.
