% Five houses in a row differ in colour, and in their owner's country, pet, drink and game.
% Who keeps the zebra, and who drinks water?
%
%   ?- has(Who, zebra).
%   ?- has(Who, water).
%   ?- show_street.

:- use_module(library(clpfd)).

% Each variable is the number of a house, from the left.
street(Groups) :-
    Groups = [ [england-England, spain-Spain, ukraine-Ukraine, norway-Norway, japan-Japan],
               [red-Red, green-Green, ivory-Ivory, yellow-Yellow, blue-Blue],
               [dog-Dog, snails-Snails, fox-Fox, horse-Horse, zebra-_],
               [coffee-Coffee, tea-Tea, milk-Milk, juice-Juice, water-_],
               [chess-Chess, go-Go, darts-Darts, bridge-Bridge, tennis-Tennis] ],
    maplist(pairs_values, Groups, Kinds),
    append(Kinds, Houses),
    Houses ins 1..5,
    maplist(all_different, Kinds),
    England #= Red,
    Spain #= Dog,
    Coffee #= Green,
    Ukraine #= Tea,
    Green #= Ivory + 1,
    Chess #= Snails,
    Go #= Yellow,
    Milk #= 3,
    Norway #= 1,
    next_door(Darts, Fox),
    next_door(Go, Horse),
    Bridge #= Juice,
    Japan #= Tennis,
    next_door(Norway, Blue),
    label(Houses).

next_door(A, B) :- abs(A - B) #= 1.

has(Country, Thing) :-
    street([Countries|Others]),
    member(Group, Others),
    member(Thing-House, Group),
    member(Country-House, Countries).

show_street :-
    street(Groups),
    forall(member(Group, Groups),
           ( transpose_pairs(Group, ByHouse),
             pairs_values(ByHouse, Names),
             format("~w~t~10|~w~t~20|~w~t~30|~w~t~40|~w~n", Names) )).
