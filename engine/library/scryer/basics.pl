% What Scryer Prolog's `dcgs`, `format`, `between`, `iso_ext` and `si` have beyond what is built in here.
% Each of those names is this library.

:- module(scryer_basics, [
    seq//1, seqq//1, (...)//0, format_//2, portray_clause_//1, gen_int/1, gen_nat/1, numlist/2, repeat/1, bb_put/2,
    bb_b_put/2, bb_get/2, countall/2, atom_si/1, integer_si/1, atomic_si/1, list_si/1, chars_si/1, dif_si/2
]).
:- meta_predicate countall(0, ?), format_(+, :, ?, ?).

%! seq(?List)//
%! seqq(?Lists)//
%! ...//
%  The elements of a list, those of a list of lists, or any elements, fewest first.
seq([]) --> [].
seq([Item|Items]) --> [Item], seq(Items).
seqq([]) --> [].
seqq([List|Lists]) --> seq(List), seqq(Lists).
... --> [] ; [_], ... .

%! format_(+Format, :Arguments)//
%! portray_clause_(@Clause)//
%  The characters that format/2 or portray_clause/1 would write.
format_(Format, Module:Arguments, Chars, Rest) :- Module:format(chars(Chars, Rest), Format, Arguments).
portray_clause_(Clause, Chars, Rest) :- with_output_to(chars(Chars, Rest), portray_clause(Clause)).

%! gen_nat(?Number)
%! gen_int(?Number)
%  Each integer from 0 up, or with its negative too.
gen_nat(Number) :- between(0, inf, Number).
gen_int(Number) :- ( nonvar(Number) -> must_be(integer, Number) ; gen_nat(Size), ( Number = Size ; Size > 0, Number is -Size ) ).

%! numlist(+High, -List)
%! repeat(+Count)
%  The integers from 1 to High; so many solutions.
numlist(High, List) :- findall(Number, between(1, High, Number), List).
repeat(Count) :- between(1, Count, _).

%! bb_put(+Key, @Value)
%! bb_b_put(+Key, ?Value)
%! bb_get(+Key, ?Value)
%  As nb_setval/2, b_setval/2 and nb_current/2.
bb_put(Key, Value) :- nb_setval(Key, Value).
bb_b_put(Key, Value) :- b_setval(Key, Value).
bb_get(Key, Value) :- must_be(atom, Key), nb_current(Key, Value).

%! countall(:Goal, ?Count)
%  The number of solutions.
countall(Goal, Count) :- aggregate_all(count, Goal, Count).

%! atom_si(@Term)
%! integer_si(@Term)
%! atomic_si(@Term)
%! list_si(@Term)
%! chars_si(@Term)
%! dif_si(@Left, @Right)
%  Tests that raise an instantiation error when a binding could still change their answer.
atom_si(Term) :- must_be(nonvar, Term), atom(Term).
integer_si(Term) :- must_be(nonvar, Term), integer(Term).
atomic_si(Term) :- must_be(nonvar, Term), atomic(Term).
list_si(Term) :- '$skip_list'(_, Term, End), must_be(nonvar, End), End == [].
chars_si(Term) :-
    '$skip_list'(Length, Term, End), length(Items, Length), append(Items, _, Term), ( var(End) -> true ; End == [] ),
    forall(member(Item, Items), ( var(Item) ; is_of_type(char, Item) )), must_be(ground, Term).
dif_si(Left, Right) :- Left \== Right, ( Left \= Right -> true ; instantiation_error(Left) ).
