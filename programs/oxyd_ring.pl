% The Oxyd ring at 6×5, with eighteen different pieces, as one rule. Each side turns one way only.
% It has 6,402,373,705,728,000 states, so the search needs the tables that it works out for itself.
%
%   ?- puzzle_solve(Moves, [trace(true)]), puzzle_play(Moves).
%   ?- puzzle_scramble(500, Ring), show(Ring), puzzle_solve(Moves, [from(Ring)]).

% The pieces, clockwise from the top left corner.
starting([h,c,q,a,m,f,r,b,k,o,e,j,p,d,l,g,n,i]).
solution(Ring) :- msort(Ring, Ring).

% The positions along each side. Its pieces move toward the first, and the first goes to the end.
side(top_left,    [1,2,3,4,5,6]).
side(right_down,  [10,9,8,7,6]).
side(bottom_left, [15,14,13,12,11,10]).
side(left_down,   [15,16,17,18,1]).

move(Side, Ring, Next) :-
    side(Side, [First|Rest]),
    append([First|Rest], [First], Loop),
    findall(Piece,
            (   nth1(To, Ring, _),
                ( nextto(To, From, Loop) -> true ; From = To ),
                nth1(From, Ring, Piece)
            ),
            Next).

show([A,B,C,D,E,F,G,H,I,J,K,L,M,N,O,P,Q,R]) :-
    format("~w ~w ~w ~w ~w ~w~n", [A,B,C,D,E,F]),
    forall(member(Pair, [[R,G], [Q,H], [P,I]]), format("~w         ~w~n", Pair)),
    format("~w ~w ~w ~w ~w ~w~n", [O,N,M,L,K,J]).
