% Routes over roads that run both ways. Without their tables, these predicates would never end.
%
%   ?- reachable(harbour, Town).
%   ?- distance(harbour, summit, Kilometres).               % 23
%   ?- route(harbour, summit, Kilometres, Towns).
%   ?- route(harbour, lighthouse, Kilometres, Towns).       % no road leads there

:- table reachable/2, distance(_, _, min), best(_, _, min).

road(harbour, market, 4).
road(harbour, mill, 9).
road(market, mill, 3).
road(market, abbey, 12).
road(mill, bridge, 5).
road(bridge, abbey, 2).
road(bridge, summit, 14).
road(abbey, summit, 9).
road(lighthouse, cove, 1).

leg(From, To, Length) :- road(From, To, Length) ; road(To, From, Length).

reachable(From, To) :- reachable(From, Via), leg(Via, To, _).
reachable(From, To) :- leg(From, To, _).

% The mode `min` keeps only the least third argument for each pair of towns.
distance(Town, Town, 0).
distance(From, To, Total) :- distance(From, Via, Before), leg(Via, To, Length), Total is Before + Length.

route(From, To, Total, Towns) :- best(From, To, Total-Backwards), reverse(Backwards, Towns).

% Pairs compare by their first part, so the least is a shortest route.
best(Town, Town, 0-[Town]).
best(From, To, Total-[To|Towns]) :- best(From, Via, Before-Towns), leg(Via, To, Length), Total is Before + Length.
