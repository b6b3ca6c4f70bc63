% SEND + MORE = MONEY: each letter is a different digit, and no word starts with 0.
%
%   ?- money(Sum).
%   ?- letters([send, more], money, Sum).                   % the same, from the words
%   ?- letters([donald, gerald], robert, Sum).

:- use_module(library(clpfd)).

money([S, E, N, D] + [M, O, R, E] = [M, O, N, E, Y]) :-
    Digits = [S, E, N, D, M, O, R, Y],
    Digits ins 0..9,
    all_different(Digits),
    S #\= 0,
    M #\= 0,
                1000*S + 100*E + 10*N + D
              + 1000*M + 100*O + 10*R + E
    #= 10000*M + 1000*O + 100*N + 10*E + Y,
    label(Digits).

% Any sum of words.
letters(Words, Total, Numbers = Sum) :-
    atomic_list_concat([Total|Words], Text),
    atom_chars(Text, Letters),
    sort(Letters, Alphabet),
    pairs_keys_values(Key, Alphabet, Digits),
    Digits ins 0..9,
    all_different(Digits),
    maplist(spelled(Key), [Total|Words], [Result|Terms]),
    foldl(added, Terms, 0, Addition),
    Addition #= Result,
    labeling([ff], Digits),
    maplist(#=, [Sum|Numbers], [Result|Terms]).

spelled(Key, Word, Expression) :-
    atom_chars(Word, [First|Rest]),
    memberchk(First-Leading, Key),
    Leading #\= 0,
    foldl(appended(Key), Rest, Leading, Expression).

appended(Key, Letter, Expression, 10*Expression + Digit) :- memberchk(Letter-Digit, Key).

added(Term, Sum, Sum + Term).
