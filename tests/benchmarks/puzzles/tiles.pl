% The goals that `run` times for library(nm_puzzle). It supplies board(Number, Tiles, Length).

% Solves the boards that match Number, and prints each length.
solve(Number, Options) :-
    forall(board(Number, Tiles, Length),
           ( length(Tiles, Cells),
             Side is round(sqrt(Cells)),
             nm_board(Side, Tiles, Board),
             msort(Tiles, Sorted),
             nm_board(Side, Sorted, Goal),
             nm_solve(Board, Moves, [goal(Goal)|Options]),
             replay(Moves, Board, Goal),
             length(Moves, Length),
             writeln(Length) )).

replay([], Board, Board).
replay([Move|Moves], Board, Goal) :-
    nm_move(Move, Board, Next),
    replay(Moves, Next, Goal).

% Turning a board half round, and renumbering it, takes the default goal to 0, 1, 2, ...
print_seeded(Count) :-
    set_random(seed(1)),
    forall(between(1, Count, Number),
           ( nm_random(4, 4, Board),
             nm_board(4, Tiles, Board),
             reverse(Tiles, Reversed),
             findall(Tile, (member(Old, Reversed), Tile is (16 - Old) mod 16), Renumbered),
             atomic_list_concat(Renumbered, ',', Text),
             format("~d\t~w~n", [Number, Text]) )).

% The replay changes one flat term in place, as copying so large a board would dwarf the search.
quick(Side) :-
    set_random(seed(1)),
    nm_random(Side, Side, Board),
    nm_solve(Board, Moves, [method(quick)]),
    nm_board(Side, Tiles, Board),
    once(nth1(Hole, Tiles, 0)),
    Cells =.. [cells|Tiles],
    slide(Moves, Hole, Side, Cells),
    Cells =.. [cells|Final],
    nm_goal(Side, Side, Goal),
    nm_board(Side, Final, Goal).

slide([], _, _, _).
slide([Move|Moves], Hole, Side, Cells) :-
    step(Move, Hole, Side, Next),
    arg(Next, Cells, Tile),
    setarg(Hole, Cells, Tile),
    setarg(Next, Cells, 0),
    slide(Moves, Next, Side, Cells).

step(up, Hole, Side, Next) :- Next is Hole - Side.
step(down, Hole, Side, Next) :- Next is Hole + Side.
step(left, Hole, Side, Next) :- Hole mod Side =\= 1, Next is Hole - 1.
step(right, Hole, Side, Next) :- Hole mod Side =\= 0, Next is Hole + 1.
