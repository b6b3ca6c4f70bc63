% The 8-puzzle, and its census as it would be written without library(puzzle).

:- use_module(library(assoc)).

starting(b(1,2,3,4,5,6,7,8,0)).

move(down,  b(0,B,C,D,E,F,G,H,I), b(D,B,C,0,E,F,G,H,I)).
move(right, b(0,B,C,D,E,F,G,H,I), b(B,0,C,D,E,F,G,H,I)).
move(left,  b(A,0,C,D,E,F,G,H,I), b(0,A,C,D,E,F,G,H,I)).
move(down,  b(A,0,C,D,E,F,G,H,I), b(A,E,C,D,0,F,G,H,I)).
move(right, b(A,0,C,D,E,F,G,H,I), b(A,C,0,D,E,F,G,H,I)).
move(left,  b(A,B,0,D,E,F,G,H,I), b(A,0,B,D,E,F,G,H,I)).
move(down,  b(A,B,0,D,E,F,G,H,I), b(A,B,F,D,E,0,G,H,I)).
move(up,    b(A,B,C,0,E,F,G,H,I), b(0,B,C,A,E,F,G,H,I)).
move(down,  b(A,B,C,0,E,F,G,H,I), b(A,B,C,G,E,F,0,H,I)).
move(right, b(A,B,C,0,E,F,G,H,I), b(A,B,C,E,0,F,G,H,I)).
move(up,    b(A,B,C,D,0,F,G,H,I), b(A,0,C,D,B,F,G,H,I)).
move(left,  b(A,B,C,D,0,F,G,H,I), b(A,B,C,0,D,F,G,H,I)).
move(down,  b(A,B,C,D,0,F,G,H,I), b(A,B,C,D,H,F,G,0,I)).
move(right, b(A,B,C,D,0,F,G,H,I), b(A,B,C,D,F,0,G,H,I)).
move(up,    b(A,B,C,D,E,0,G,H,I), b(A,B,0,D,E,C,G,H,I)).
move(left,  b(A,B,C,D,E,0,G,H,I), b(A,B,C,D,0,E,G,H,I)).
move(down,  b(A,B,C,D,E,0,G,H,I), b(A,B,C,D,E,I,G,H,0)).
move(up,    b(A,B,C,D,E,F,0,H,I), b(A,B,C,0,E,F,D,H,I)).
move(right, b(A,B,C,D,E,F,0,H,I), b(A,B,C,D,E,F,H,0,I)).
move(up,    b(A,B,C,D,E,F,G,0,I), b(A,B,C,D,0,F,G,E,I)).
move(left,  b(A,B,C,D,E,F,G,0,I), b(A,B,C,D,E,F,0,G,I)).
move(right, b(A,B,C,D,E,F,G,0,I), b(A,B,C,D,E,F,G,I,0)).
move(up,    b(A,B,C,D,E,F,G,H,0), b(A,B,C,D,E,0,G,H,F)).
move(left,  b(A,B,C,D,E,F,G,H,0), b(A,B,C,D,E,F,G,0,H)).

assoc_census(Counts) :-
    starting(Start),
    list_to_assoc([Start-seen], Seen),
    count_layers([Start], Seen, Counts).

count_layers([], _, []) :- !.
count_layers(Layer, Seen0, [Count|Counts]) :-
    length(Layer, Count),
    findall(Next, (member(State, Layer), move(_, State, Next)), Successors),
    keep_new(Successors, Seen0, Seen, New),
    count_layers(New, Seen, Counts).

keep_new([], Seen, Seen, []).
keep_new([State|States], Seen0, Seen, New) :-
    (   get_assoc(State, Seen0, _)
    ->  keep_new(States, Seen0, Seen, New)
    ;   put_assoc(State, Seen0, seen, Seen1),
        New = [State|Rest],
        keep_new(States, Seen1, Seen, Rest)
    ).
