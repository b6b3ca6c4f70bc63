% Relations between numbers, and the seed of the random generator.

:- module('$numbers', [
    divmod/4, nth_integer_root_and_remainder/4, rational/3, succ_or_zero/2, float_class/2, plus/3,
    set_random/1, '$between'/3
]).

%! divmod(+Dividend, +Divisor, -Quotient, -Remainder)
%  Both `div` and `mod`.
divmod(Dividend, Divisor, Quotient, Remainder) :-
    must_be(integer, Dividend), must_be(integer, Divisor),
    Quotient is Dividend div Divisor, Remainder is Dividend mod Divisor.

%! nth_integer_root_and_remainder(+Degree, +Integer, -Root, -Remainder)
%  `Root^Degree + Remainder` is Integer, and Root is as far from zero as it can be.
nth_integer_root_and_remainder(Degree, Integer, Root, Remainder) :-
    must_be(positive_integer, Degree), must_be(integer, Integer),
    (   Integer =:= 0 -> Root = 0
    ;   Integer < 0, Degree mod 2 =:= 0 -> throw(error(evaluation_error(undefined), _))
    ;   Size is abs(Integer), Guess is 1 << (msb(Size) // Degree + 1),
        ( Degree > msb(Size) -> Found = 1 ; newton(Guess, Degree, Size, Found) ),
        Root is sign(Integer) * Found
    ),
    Remainder is Integer - Root ^ Degree.

newton(Guess, Degree, Size, Root) :-
    Better is ((Degree - 1) * Guess + Size // Guess ^ (Degree - 1)) // Degree,
    ( Better < Guess -> newton(Better, Degree, Size, Root) ; Root = Guess ).

%! rational(@Term, -Numerator, -Denominator)
%  The parts of an integer or a rational, in lowest terms.
rational(Term, Numerator, Denominator) :-
    rational(Term), Numerator is numerator(Term), Denominator is denominator(Term).

%! succ_or_zero(+Natural, -Previous)
%  One less, but not below zero.
succ_or_zero(Natural, Previous) :- must_be(nonneg, Natural), Previous is max(0, Natural - 1).

%! float_class(+Float, -Class)
%  One of `nan`, `infinite`, `zero`, `subnormal` and `normal`.
float_class(Float, Class) :-
    must_be(float, Float),
    (   Float =\= Float -> Class = nan
    ;   abs(Float) =:= inf -> Class = infinite
    ;   Float =:= 0 -> Class = zero
    ;   abs(Float) < 2.2250738585072014e-308 -> Class = subnormal
    ;   Class = normal
    ).

%! plus(?Left, ?Right, ?Sum)
%  Left + Right is Sum, given any two of them.
plus(Left, Right, Sum) :-
    (   integer(Left), integer(Right), ( var(Sum) -> true ; integer(Sum) ) -> Sum is Left + Right
    ;   integer(Left), var(Right), integer(Sum) -> Right is Sum - Left
    ;   var(Left), integer(Right), integer(Sum) -> Left is Sum - Right
    ;   '$blaming'(plus/3, ( member(Term, [Left, Right, Sum]), nonvar(Term), must_be(integer, Term), fail ; instantiation_error(_) ))
    ).

% between/3, if it has no end or a wrong argument.
'$between'(Low, High, Value) :-
    (   ( High == inf ; High == infinite ), integer(Low), ( var(Value) ; integer(Value) )
    ->  ( var(Value) -> count_from(Low, Value) ; Low =< Value )
    ;   ( ( High == inf ; High == infinite ) -> Bounds = [Low] ; Bounds = [Low, High] ),
        ( var(Value) -> Given = Bounds ; Given = [Value|Bounds] ),
        '$blaming'(between/3, maplist(must_be(integer), Given))
    ).

count_from(Low, Value) :- ( Value = Low ; Next is Low + 1, count_from(Next, Value) ).

%! set_random(+Option)
%  Restarts the random generator from `seed(N)`, or from `seed(random)`.
set_random(Option) :-
    '$blaming'(set_random/1, '$parse_options'([Option], random_option, Pairs)),
    ( Pairs = [seed-Seed] -> '$seed'(Seed) ; domain_error(random_option, Option) ).
