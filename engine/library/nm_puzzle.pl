% Sliding-tile puzzles of any shape. Every predicate is written in Rust, in puzzle/predicates/.

:- module(nm_puzzle,
          [ nm_board/3, nm_goal/3, nm_move/3, nm_heuristic/4, nm_solvable/1, nm_solvable/2,
            nm_solve/2, nm_solve/3, nm_scramble/3, nm_random/3, nm_show/1, nm_play/2 ]).

%! nm_board(?Columns, ?Tiles, ?Board)
%  Board is the flat list Tiles, cut into rows.

%! nm_goal(+Rows, +Columns, -Board)
%  The default goal: 1, 2, 3, ... with the hole, 0, last.

%! nm_move(?Move, +Board, -Next)
%  Each legal move of the hole: up, left, down, right.

%! nm_heuristic(+Name, +Board, +Goal, -Estimate)
%  A lower bound on the moves to Goal: misplaced, taxicab or linear_conflict.

%! nm_solvable(+Board)
%  Board can reach the default goal.

%! nm_solvable(+Board, +Goal)
%  Board can reach Goal.

%! nm_solve(+Board, -Moves)
%  A shortest solution of a sliding-tile board.

%! nm_solve(+Board, -Moves, +Options)
%  Solves a board; options include goal/1, method/1, heuristic/1 and solutions(all).

%! nm_scramble(+Board, +Count, -Scrambled)
%  The board after Count random moves.

%! nm_random(+Rows, +Columns, -Board)
%  A solvable board, each equally likely.

%! nm_show(+Board)
%  Draws a board.

%! nm_play(+Board, +Moves)
%  Shows each board that the moves pass; on a terminal, as an animation.
