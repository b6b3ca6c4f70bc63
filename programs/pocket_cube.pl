% The pocket cube, 2×2×2. Turning three faces is enough, as the corner behind them
% never needs to move. A 2 marks a half turn, and a 3 a quarter turn anticlockwise.
%
%   ?- puzzle_solve(Moves), puzzle_play(Moves).
%   ?- puzzle_scramble(40, Cube), show(Cube), puzzle_solve(Moves, [from(Cube)]).
%   ?- puzzle_census(Counts).                                   % all 3,674,160 positions
%
% A state lists the stickers of each face:          A B
% up, left, front, right, back and down.            C D
%                                             E F   I J   M N   Q R
%                                             G H   K L   O P   S T
%                                                   U V
%                                                   W X

starting([[g,w,y,y], [o,r,o,b], [g,g,w,g], [o,r,w,r], [b,w,b,b], [o,r,y,y]]).

% Each face has one colour, whichever way up the cube is held.
solution([[U,U,U,U], [L,L,L,L], [F,F,F,F], [R,R,R,R], [B,B,B,B], [D,D,D,D]]) :-
    permutation([w-y, o-r, g-b], Axes),
    maplist(either_way, Axes, [U-D, L-R, F-B]).

either_way(A-B, A-B).
either_way(A-B, B-A).

:- multifile move/3.

move(u,  [[A,B,C,D], [E,F,G,H], [I,J,K,L], [M,N,O,P], [Q,R,S,T], [U,V,W,X]],
         [[C,A,D,B], [I,J,G,H], [M,N,K,L], [Q,R,O,P], [E,F,S,T], [U,V,W,X]]).
move(u2, [[A,B,C,D], [E,F,G,H], [I,J,K,L], [M,N,O,P], [Q,R,S,T], [U,V,W,X]],
         [[D,C,B,A], [M,N,G,H], [Q,R,K,L], [E,F,O,P], [I,J,S,T], [U,V,W,X]]).
move(u3, [[A,B,C,D], [E,F,G,H], [I,J,K,L], [M,N,O,P], [Q,R,S,T], [U,V,W,X]],
         [[B,D,A,C], [Q,R,G,H], [E,F,K,L], [I,J,O,P], [M,N,S,T], [U,V,W,X]]).
move(r,  [[A,B,C,D], [E,F,G,H], [I,J,K,L], [M,N,O,P], [Q,R,S,T], [U,V,W,X]],
         [[A,J,C,L], [E,F,G,H], [I,V,K,X], [O,M,P,N], [D,R,B,T], [U,S,W,Q]]).
move(r2, [[A,B,C,D], [E,F,G,H], [I,J,K,L], [M,N,O,P], [Q,R,S,T], [U,V,W,X]],
         [[A,V,C,X], [E,F,G,H], [I,S,K,Q], [P,O,N,M], [L,R,J,T], [U,B,W,D]]).
move(r3, [[A,B,C,D], [E,F,G,H], [I,J,K,L], [M,N,O,P], [Q,R,S,T], [U,V,W,X]],
         [[A,S,C,Q], [E,F,G,H], [I,B,K,D], [N,P,M,O], [X,R,V,T], [U,J,W,L]]).
move(f,  [[A,B,C,D], [E,F,G,H], [I,J,K,L], [M,N,O,P], [Q,R,S,T], [U,V,W,X]],
         [[A,B,H,F], [E,U,G,V], [K,I,L,J], [C,N,D,P], [Q,R,S,T], [O,M,W,X]]).
move(f2, [[A,B,C,D], [E,F,G,H], [I,J,K,L], [M,N,O,P], [Q,R,S,T], [U,V,W,X]],
         [[A,B,V,U], [E,O,G,M], [L,K,J,I], [H,N,F,P], [Q,R,S,T], [D,C,W,X]]).
move(f3, [[A,B,C,D], [E,F,G,H], [I,J,K,L], [M,N,O,P], [Q,R,S,T], [U,V,W,X]],
         [[A,B,M,O], [E,D,G,C], [J,L,I,K], [V,N,U,P], [Q,R,S,T], [F,H,W,X]]).

show([Up, Left, Front, Right, Back, Down]) :-
    Gap = [none, none, none, none],
    forall(member(Faces, [[Gap, Up], [Left, Front, Right, Back], [Gap, Down]]),
           ( forall(member([A,B,_,_], Faces), show_pair(A, B)), nl,
             forall(member([_,_,C,D], Faces), show_pair(C, D)), nl )).

show_pair(First, Second) :-
    colour(First, Left),
    colour(Second, Right),
    format("~w~w ", [Left, Right]).

colour(w, '⬜').
colour(o, '🟧').
colour(g, '🟩').
colour(r, '🟥').
colour(b, '🟦').
colour(y, '🟨').
colour(none, '  ').
