% A nonogram: the clues give the lengths of the runs of black cells in each row and each column.
%
%   ?- nonogram(lighthouse, _Rows), show_picture(_Rows).

:- use_module(library(clpfd)).

% A cell is 1 if it is black.
nonogram(Name, Rows) :-
    clues(Name, Across, Down),
    same_length(Across, Rows),
    maplist(same_length(Down), Rows),
    transpose(Rows, Columns),
    maplist(line, Across, Rows),
    maplist(line, Down, Columns),
    append(Rows, Cells),
    label(Cells).

% An automaton reads the line. Its state counts the cells of the runs, and the gaps after them.
line(Runs, Cells) :-
    phrase(arcs(Runs, 0, Last), Arcs),
    Before is Last - 1,
    automaton(Cells, [source(0), sink(Before), sink(Last)], Arcs).

arcs([], State, State) --> [arc(State, 0, State)].
arcs([Run|Runs], State, Last) -->
    [arc(State, 0, State)],
    black(Run, State, End),
    { Next is End + 1 },
    [arc(End, 0, Next)],
    arcs(Runs, Next, Last).

black(0, State, State) --> !.
black(Count, State, End) --> { Next is State + 1, Fewer is Count - 1 }, [arc(State, 1, Next)], black(Fewer, Next, End).

clues(lighthouse,
      [[3], [5], [2, 1, 2], [7], [1, 1], [1, 1, 1], [7], [2, 2, 1],
       [7, 3], [4, 4, 1], [3, 3, 1], [9, 1], [5, 6], [4, 4], [15]],
      [[1], [1], [3], [6], [2, 9], [14], [2, 1, 1, 2, 2, 1], [4, 2, 1, 1, 1],
       [2, 1, 1, 2, 2, 1], [14], [2, 9], [6], [1, 3], [6, 1], [1, 1]]).

show_picture(Rows) :- forall(member(Row, Rows), ( forall(member(Cell, Row), show_cell(Cell)), nl )).

show_cell(0) :- write(' .').
show_cell(1) :- write('██').
