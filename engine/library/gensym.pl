% New atoms, numbered from a stem.

:- module(gensym, [gensym/2, reset_gensym/0, reset_gensym/1]).
:- dynamic counter/2.

%! gensym(+Stem, -Atom)
%  The stem followed by 1, then by 2, and so on.
gensym(Stem, Atom) :-
    must_be(atomic, Stem),
    (   counter(Stem, Last)
    ->  Number is Last + 1, '$replace'(counter(Stem, Last), counter(Stem, Number)), !
    ;   Number = 1, assertz(counter(Stem, 1))
    ),
    atomic_list_concat([Stem, Number], Atom).

%! reset_gensym
%! reset_gensym(+Stem)
%  Starts the numbering again, for every stem or for one.
reset_gensym :- retractall(counter(_, _)).
reset_gensym(Stem) :- retractall(counter(Stem, _)).
