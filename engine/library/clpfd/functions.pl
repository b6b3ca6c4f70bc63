% Operations that are not linear, each as function(Name, X, Y, Z). One with a single operand has 0 for Y.

function(X * Y, *, X, Y).
function(X // Y, //, X, Y).
function(X div Y, div, X, Y).
function(X mod Y, mod, X, Y).
function(X rem Y, rem, X, Y).
function(X ^ Y, ^, X, Y).
function(min(X, Y), min, X, Y).
function(max(X, Y), max, X, Y).
function(abs(X), abs, X, 0).
function(X /\ Y, /\, X, Y).
function(X \/ Y, \/, X, Y).
function(X xor Y, xor, X, Y).
function(X << Y, <<, X, Y).
function(X >> Y, >>, X, Y).
function(\ X, \, X, 0).
function(msb(X), msb, X, 0).
function(lsb(X), lsb, X, 0).
function(popcount(X), popcount, X, 0).

% Fails where the operation has no integer value.
evaluate(*, X, Y, Z) :- !, Z is X * Y.
evaluate(//, X, Y, Z) :- !, Y =\= 0, Z is X // Y.
evaluate(div, X, Y, Z) :- !, Y =\= 0, Z is X div Y.
evaluate(mod, X, Y, Z) :- !, Y =\= 0, Z is X mod Y.
evaluate(rem, X, Y, Z) :- !, Y =\= 0, Z is X rem Y.
evaluate(^, X, Y, Z) :- !, ( Y >= 0 -> Z is X ^ Y ; abs(X) =:= 1, Z is X ^ (Y mod 2) ).
evaluate(Name, X, Y, Z) :-
    (   least_operand(Name, Least) -> X >= Least ; true ),
    once(function(Expression, Name, X, Y)),
    Z is Expression.

least_operand(msb, 1).
least_operand(lsb, 1).
least_operand(popcount, 0).

is_division(//).
is_division(div).
is_division(mod).
is_division(rem).

% Bounds say little about a remainder or a bit, so with one small operand unknown each value is tried.
is_worth_trying(Name, X, Y, Unknown, Domain) :-
    (   integer(X) -> Unknown = Y ; integer(Y), Unknown = X ),
    is_irregular(Name),
    domain(Unknown, Domain), size(Domain, Size), Size =< 128.

is_irregular(Name) :- ( is_division(Name) -> true ; least_operand(Name, _) -> true ; is_bitwise(Name) ).

is_bitwise(/\).
is_bitwise(\/).
is_bitwise(xor).
is_bitwise(\).

try_values(Name, X, Y, Z, Unknown, Domain) -->
    { domain(Z, Allowed),
      findall(Value-Result,
              ( value_in(up, Domain, Value),
                ( integer(X) -> evaluate(Name, X, Value, Result) ; evaluate(Name, Value, Y, Result) ),
                contains(Allowed, Result) ),
              Pairs),
      pairs_keys_values(Pairs, Values, Results),
      values_domain(Values, Supported), values_domain(Results, Reached)
    },
    restrict(Unknown, Supported), restrict(Z, Reached).

narrow(*, X, Y, Z, Dead) --> !,
    (   { integer(X) } -> { Dead = true }, linear(=, [Y-X, Z-(-1)], 0)
    ;   { integer(Y) } -> { Dead = true }, linear(=, [X-Y, Z-(-1)], 0)
    ;   { X == Y } -> fixed_power(X, 2, Z)
    ;   { bounds(X, MinX, MaxX), bounds(Y, MinY, MaxY), products(MinX, MaxX, MinY, MaxY, Low, High) },
        within(Z, Low, High),
        (   { may_be(Z, 0) } -> [] ; remove(X, 0), remove(Y, 0) ),
        factor(X, Y, Z), factor(Y, X, Z)
    ).
narrow(Name, X, Y, Z, _) --> { Name == (//) ; Name == (div) }, !,
    remove(Y, 0),
    { signed_parts(Y, Parts), bounds(X, MinX, MaxX), maplist(quotients(Name, MinX, MaxX), Parts, ForZ) },
    among(Z, ForZ),
    { bounds(Z, MinZ, MaxZ), maplist(dividends(Name, MinZ, MaxZ), Parts, ForX) },
    among(X, ForX),
    (   { may_be(Z, 0) ; Name == (div), may_be(Z, -1) } -> [] ; { magnitudes(X, _, Most) }, up_to(Y, Most) ).
narrow(mod, X, Y, Z, _) --> !,
    remove(Y, 0),
    { bounds(X, MinX, MaxX), bounds(Y, MinY, MaxY),
      offset(MinY, 1, Above), lesser(Above, 0, Low), offset(MaxY, -1, Below), greater(Below, 0, High)
    },
    within(Z, Low, High),
    (   { MinX >= 0, MinY > 0 } -> at_most(Z, MaxX) ; [] ),
    { bounds(Z, MinZ, MaxZ) },
    (   { MinZ > 0 } -> { Least is MinZ + 1 }, at_least(Y, Least)
    ;   { MaxZ < 0 } -> { Most is MaxZ - 1 }, at_most(Y, Most)
    ;   []
    ),
    congruent(X, Y, Z).
narrow(rem, X, Y, Z, _) --> !,
    remove(Y, 0),
    { bounds(X, MinX, MaxX), lesser(MinX, 0, Low), greater(MaxX, 0, High),
      magnitudes(Y, _, Most), offset(Most, -1, Limit)
    },
    within(Z, Low, High), up_to(Z, Limit),
    { bounds(Z, MinZ, MaxZ) },
    (   { MinZ > 0 } -> at_least(X, MinZ) ; { MaxZ < 0 } -> at_most(X, MaxZ) ; [] ),
    congruent(X, Y, Z).
narrow(^, X, Y, Z, Dead) --> !,
    (   { Y == 0 ; X == 1 } -> { Dead = true }, fix(Z, 1)
    ;   { Y == 1 } -> { Dead = true }, same(X, Z)
    ;   { integer(Y), Y < 0 } -> restrict_all([X, Z], [-1 - -1, 1-1])
    ;   { integer(Y) } -> fixed_power(X, Y, Z)
    ;   open_power(X, Y, Z)
    ).
narrow(abs, X, _, Z, _) --> !,
    at_least(Z, 0),
    { domain(X, OfX), either_sign(OfX, ForZ) }, restrict(Z, ForZ),
    { domain(Z, OfZ), either_sign(OfZ, ForX) }, restrict(X, ForX).
narrow(max, X, Y, Z, Dead) --> !,
    { bounds(X, MinX, MaxX), bounds(Y, MinY, MaxY), greater(MinX, MinY, Low), greater(MaxX, MaxY, High) },
    within(Z, Low, High),
    { bounds(Z, MinZ, MaxZ) },
    at_most(X, MaxZ), at_most(Y, MaxZ),
    (   { MaxX < MinZ } -> { Dead = true }, same(Y, Z) ; { MaxY < MinZ } -> { Dead = true }, same(X, Z) ; [] ).
narrow(min, X, Y, Z, Dead) --> !,
    { bounds(X, MinX, MaxX), bounds(Y, MinY, MaxY), lesser(MinX, MinY, Low), lesser(MaxX, MaxY, High) },
    within(Z, Low, High),
    { bounds(Z, MinZ, MaxZ) },
    at_least(X, MinZ), at_least(Y, MinZ),
    (   { MinX > MaxZ } -> { Dead = true }, same(Y, Z) ; { MinY > MaxZ } -> { Dead = true }, same(X, Z) ; [] ).
narrow(_, _, _, _, _) --> [].

may_be(X, Value) :- domain(X, Domain), contains(Domain, Value).

among(X, [Low-High]) --> !, within(X, Low, High).
among(X, Intervals) --> { foldl(nonempty, Intervals, Kept, []), normalise(Kept, Domain) }, restrict(X, Domain).

nonempty(Low-High) --> interval(Low, High).

up_to(X, Most) --> { negated(Most, Least) }, within(X, Least, Most).

either_sign(Domain, Both) :- image(-1, 0, Domain, Mirror), unite(Domain, Mirror, Both).

% The bounds of abs(X).
magnitudes(X, Least, Most) :- bounds(X, Min, Max), Min >= 0, !, Least = Min, Most = Max.
magnitudes(X, Least, Most) :-
    domain(X, Domain), either_sign(Domain, Both),
    intersect(Both, [0-1.0Inf], [Least-High|Rest]), last_high(Rest, High, Most).

products(MinX, MaxX, MinY, MaxY, Low, High) :-
    product(MinX, MinY, A), product(MinX, MaxY, B), product(MaxX, MinY, C), product(MaxX, MaxY, D),
    lesser(A, B, Low1), lesser(C, D, Low2), lesser(Low1, Low2, Low),
    greater(A, B, High1), greater(C, D, High2), greater(High1, High2, High).

% The positive and the negative values of Y, each as part(Sign, Least, Most) with bounds on their size.
signed_parts(Y, Parts) :-
    bounds(Y, Min, Max),
    signed_part(1, Min, Max, Parts, Rest),
    signed_part(-1, Min, Max, Rest, []).

signed_part(Sign, Min, Max) -->
    { signed(Sign, Min-Max, Low-Most) },
    (   { Most > 0 } -> { greater(Low, 1, Least) }, [part(Sign, Least, Most)] ; [] ).

signed(1, Interval, Interval).
signed(-1, Low-High, From-To) :- negated(High, From), negated(Low, To).

% Narrows X, where X * Y = Z.
factor(X, Y, Z) -->
    (   { may_be(Y, 0), may_be(Z, 0) } -> []
    ;   { signed_parts(Y, Parts), bounds(Z, MinZ, MaxZ), maplist(quotients(exact, MinZ, MaxZ), Parts, ForX) },
        among(X, ForX)
    ).

quotients(Rounding, Min, Max, part(Sign, Least, Most), Low-High) :-
    signed(Sign, Min-Max, From-To),
    (   Rounding == exact -> Down = up, Up = (div) ; Down = Rounding, Up = Rounding ),
    (   From < 0 -> quotient(Down, From, Least, Low) ; quotient(Down, From, Most, Low) ),
    (   To < 0 -> quotient(Up, To, Most, High) ; quotient(Up, To, Least, High) ).

% The divisor is positive. An infinite one acts as any that is larger than the dividend.
quotient(Rounding, Dividend, Bound, Quotient) :-
    (   integer(Dividend)
    ->  (   integer(Bound) -> Divisor = Bound ; Divisor is abs(Dividend) + 1 ),
        (   Rounding == up -> Quotient is -(-Dividend div Divisor) ; evaluate(Rounding, Dividend, Divisor, Quotient) )
    ;   Quotient = Dividend
    ).

dividends(Rounding, MinZ, MaxZ, part(Sign, Least, Most), Interval) :-
    (   Rounding == (//), MinZ =< 0 -> offset(MinZ, -1, Under), product(Under, Most, Outside), offset(Outside, 1, Low)
    ;   products(MinZ, MinZ, Least, Most, Low, _)
    ),
    (   Rounding == (//), MaxZ < 0 -> product(MaxZ, Least, High)
    ;   offset(MaxZ, 1, Over), products(Over, Over, Least, Most, _, Beyond), offset(Beyond, -1, High)
    ),
    signed(Sign, Low-High, Interval).

% Moves the bounds of X to values that leave the remainder Z.
congruent(X, Y, Z) -->
    (   { integer(Y), integer(Z) }
    ->  { bounds(X, Min, Max),
          ( integer(Min) -> Low is Min + (Z - Min) mod abs(Y) ; Low = Min ),
          ( integer(Max) -> High is Max - (Max - Z) mod abs(Y) ; High = Max )
        },
        within(X, Low, High)
    ;   []
    ).

% X ^ Exponent = Z, for an exponent of 2 or more.
fixed_power(X, Exponent, Z) -->
    { bounds(X, MinX, MaxX) },
    (   { Exponent mod 2 =:= 0 } -> { magnitudes(X, Min, Max) }, at_least(Z, 0)
    ;   { Min = MinX, Max = MaxX }
    ),
    { power(Min, Exponent, -1.0Inf, Low), power(Max, Exponent, 1.0Inf, High) },
    within(Z, Low, High),
    { bounds(Z, MinZ, MaxZ), root(MaxZ, Exponent, Most),
      offset(MinZ, -1, Under), root(Under, Exponent, Short), offset(Short, 1, Least),
      (   MinX < 0, Exponent mod 2 =:= 0 -> signed(-1, Least-Most, Mirror), ForX = [Mirror, Least-Most]
      ;   ForX = [Least-Most]
      )
    },
    among(X, ForX).

open_power(X, Y, Z) -->
    (   { may_be(X, 1) ; may_be(X, -1) } -> [] ; at_least(Y, 0) ),
    { bounds(X, MinX, _), magnitudes(X, Least, Most), bounds(Y, MinY, MaxY),
      greater(Most, 1, Base), greater(MaxY, 0, Exponent), power(Base, Exponent, 1.0Inf, High)
    },
    up_to(Z, High),
    (   { MinX > 0, MinY >= 0 } -> { power(MinX, MinY, 1, Low) }, at_least(Z, Low)
    ;   { MinX >= 0 } -> at_least(Z, 0)
    ;   []
    ),
    { magnitudes(Z, LeastZ, MostZ) },
    (   { Least > 1, integer(MostZ) } -> { logarithm(MostZ, Least, Highest) }, at_most(Y, Highest) ; [] ),
    (   { LeastZ > 1 }
    ->  { Most > 1, ( integer(Most) -> Under is LeastZ - 1, logarithm(Under, Most, Short) ; Short = 0 ) },
        { Lowest is Short + 1 }, at_least(Y, Lowest), restrict(X, [-1.0Inf - -2, 2-1.0Inf])
    ;   []
    ),
    (   { MinY > 0 } -> { root(MostZ, MinY, Limit) }, up_to(X, Limit) ; [] ).

% A power that is infinite or too large to be worth having as a bound gives Otherwise.
power(Base, Exponent, Otherwise, Power) :-
    (   integer(Base), integer(Exponent), msb(abs(Base) \/ 1) * Exponent < 100000 -> Power is Base ^ Exponent
    ;   Power = Otherwise
    ).

% The greatest integer whose power is at most Bound; -1 for a negative bound and an even exponent.
root(Bound, Exponent, Root) :-
    (   \+ integer(Bound) -> Root = Bound
    ;   Bound > 0, Bound < 1 << 48, Exponent < 48
    ->  Guess is round(exp(log(Bound) / Exponent)), % A float is close enough here to be at most one too high.
        (   Guess ^ Exponent =< Bound -> Root = Guess ; Root is Guess - 1 )
    ;   Bound >= 0 -> Bit is msb(Bound \/ 1) // Exponent, root_bits(Bit, Bound, Exponent, 0, Root)
    ;   Exponent mod 2 =:= 0 -> Root = -1
    ;   Under is -Bound - 1, root(Under, Exponent, Short), Root is -Short - 1
    ).

root_bits(Bit, Bound, Exponent, Root0, Root) :-
    (   Bit < 0 -> Root = Root0
    ;   Trial is Root0 + (1 << Bit), Next is Bit - 1,
        (   Trial ^ Exponent =< Bound -> root_bits(Next, Bound, Exponent, Trial, Root)
        ;   root_bits(Next, Bound, Exponent, Root0, Root)
        )
    ).

% The greatest exponent at which the power of Base is at most Bound, or -1.
logarithm(Bound, Base, Exponent) :-
    (   Bound < 1 -> Exponent = -1
    ;   Bound < Base -> Exponent = 0
    ;   Square is Base * Base, logarithm(Bound, Square, Half),
        (   Square ^ Half * Base =< Bound -> Exponent is 2 * Half + 1 ; Exponent is 2 * Half )
    ).

revise(function(Name, X, Y, Z), Dead) -->
    (   { integer(X), integer(Y) } -> { Dead = true, evaluate(Name, X, Y, Value) }, fix(Z, Value)
    ;   { is_worth_trying(Name, X, Y, Unknown, Domain) } -> try_values(Name, X, Y, Z, Unknown, Domain)
    ;   narrow(Name, X, Y, Z, Dead)
    ).

goals(function(Name, X, Y, Z)) --> { once(function(Expression, Name, X, Y)) }, [Expression #= Z].
