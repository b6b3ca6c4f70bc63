% What help/1 says about the parts of a puzzle, which the library does not define.

'$puzzle_guide'(puzzle,
                [ "A puzzle is three things, written as clauses:",
                  "",
                  "  starting([2,3,1]).                  the start: any term without variables",
                  "  solution([1,2,3]).                  true of each goal",
                  "  move(swap, [A,B,C], [B,A,C]).       each move; see help(move)",
                  "",
                  "It may add show(State), which prints a state, and heuristic/2; see help(heuristic).",
                  "",
                  "  puzzle_solve(Moves)                 a cheapest solution",
                  "  puzzle_check                        finds mistakes",
                  "  puzzle_try, puzzle_play(Moves)      play by hand, or watch",
                  "  puzzle_hint(State, Move)            a best move",
                  "  puzzle_generate(Distance, State)    a new level",
                  "",
                  "apropos(puzzle_) lists the rest, and [example:oxyd] loads an example."
                ]).
'$puzzle_guide'(move,
                [ "A puzzle's moves are facts or rules, in any of three forms:",
                  "",
                  "  move(Name, State, Next)             costs 1",
                  "  move(Name, State --> Next)          the same",
                  "  move(Name, State, Next, Cost)       costs any number that is not negative",
                  "",
                  "State is given, and Next must have no variables. Moves run fastest if every state has the",
                  "same shape, and each move looks at only a few cells. The option trace(true) tells."
                ]).
'$puzzle_guide'(heuristic,
                [ "heuristic(State, Estimate) gives a lower bound on the cost that remains, or inf for a dead end.",
                  "It is optional, and must succeed for every state. If it overestimates, a solution may not be",
                  "a cheapest one; puzzle_check looks for that. Native moves get heuristics without it."
                ]).
