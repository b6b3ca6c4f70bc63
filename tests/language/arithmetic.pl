% Evaluation: integers of any size, rationals, floats, and their errors.

:- begin_tests(arithmetic).

value(7 // -2, -3).                 value(7 div -2, -4).
value(-7 mod 2, 1).                 value(-7 rem 2, -1).
value(4 / 2, 2).                    value(7 / 2, 3.5).
value(2 ** 3, 8).                   value(2 ** -1, 0.5).
value(2 ^ 100, 1267650600228229401496703205376).
value((-1) ^ -3, -1).               value(0 ^ 0, 1).
value(10 ** 30 / 10 ** 29, 10).     value(-(10 ** 20) mod 7, 5).
value(-(10 ** 20) div 7, -14285714285714285715).
value(1 << 70 >> 68, 4).            value(-1 >> 200, -1).
value(1 << -1, 0).                  value(\ (2 ** 64) /\ 255, 255).
value(5 xor 3, 6).                  value(msb(1000), 9).
value(gcd(0, -4), 4).               value(lcm(4, -6), 12).
value(powm(2, 10, 7), 2).           value(popcount(2 ** 70 - 1), 70).
value(1152921504606846975 + 1, 1152921504606846976).
value(-9223372036854775808 // -1, 9223372036854775808).
value(abs(-9223372036854775808), 9223372036854775808).
value(1r3 + 1r6, 1r2).              value(1r3 * 3, 1).
value(2 rdiv 4, 1r2).               value(1r4 ^ 1r2, 1r2).
value(rational(0.25), 1r4).         value(rationalize(0.1), 1r10).
value(1r2 + 0.5, 1.0).              value(ceiling(1r2), 1).
value(round(-2.5), -3).             value(integer(2.5), 3).
value(truncate(1.0e20), 100000000000000000000).
value(max(1, 1.0), 1.0).            value(min(2, 3.0), 2).
value(sign(-3.0), -1.0).            value(float_fractional_part(-1.5), -0.5).
value(copysign(2, -0.0), -2).       value(max(1, nan), 1).
value("a", 97).                     value([0'a], 97).

test(value, [forall(value(Expression, Expected)), Value == Expected]) :- Value is Expression.

fault(1 / 0, evaluation_error(zero_divisor)).
fault(1 mod 0, evaluation_error(zero_divisor)).
fault(1 / 0.0, evaluation_error(zero_divisor)).
fault(0 / 0.0, evaluation_error(undefined)).
fault(sqrt(-1), evaluation_error(undefined)).
fault(exp(1000), evaluation_error(float_overflow)).
fault(10 ** 400 * 1.0, evaluation_error(float_overflow)).
fault(5.0 mod 2, type_error(integer, 5.0)).
fault(2.0 rdiv 4, type_error(rational, 2.0)).
fault(foo(1), type_error(evaluable, foo/1)).
fault(_ + 1, instantiation_error).
fault(7 ** (10 ** 11), resource_error(_)).

test(fault, [forall(fault(Expression, Error)), error(Error)]) :- _ is Expression.

test(mixed_comparison) :- 2 ** 100 + 1 =:= 2.0 ** 100, 10 ** 400 > 1.0e308, 1 =:= 1.0, 1r3 < 0.34.
test(infinity_by_flag, [setup(set_prolog_flag(float_zero_div, infinity)),
                        cleanup(set_prolog_flag(float_zero_div, error)), X == -1.0Inf]) :- X is -1 / 0.0.
test(succ, X-Y == 3-1152921504606846976) :- succ(X, 4), succ(1152921504606846975, Y).
test(succ_of_zero, fail) :- succ(_, 0).
test(succ_of_nothing, error(instantiation_error)) :- succ(_, _).
test(plus, X == -2) :- plus(X, 5, 3).
test(divmod, Q-R == -4-1) :- divmod(-7, 2, Q, R).
test(root, Root-Rest == 100000000000000000000-5) :-
    N is 10 ** 60 + 5, nth_integer_root_and_remainder(3, N, Root, Rest).

draws(Draws) :-
    set_random(seed(7)), numlist(1, 20, List), random_permutation(List, Shuffled),
    Big is random(10 ** 30), Draws = [Big|Shuffled].

test(seeded, First == Second) :- draws(First), draws(Second).
test(random_between, set(X == [1, 2, 3])) :-
    set_random(seed(1)), between(1, 200, _), random_between(1, 3, X).
test(randset, Set == [1, 2, 3, 4]) :- randset(4, 4, Set).

test(long_fractions, Difference =:= 0) :-
    numlist(1, 2000, Ns), foldl([N, Sum, Next]>>(Next is Sum + 1 rdiv N), Ns, 0, Up),
    foldl([N, Old, New]>>(New is lcm(N, Old)), Ns, 1, Common), aggregate_all(sum(Common // N), member(N, Ns), Above),
    Difference is denominator(Up) - Common // gcd(Above, Common).

test(long_fractions_are_in_lowest_terms, forall(between(1, 200, Seed))) :-
    set_random(seed(Seed)), Long is 1 << 700,
    random_member(Shared, [1, 2, 48, 1000003, 4294967311, 9223372036854775808, 18446744073709551615]),
    A is random(Long) - (Long >> 1), B is Shared * (1 + random(Long)), C is random(99) - 49, D is Shared * (1 + random(2)),
    forall(member(Expression = Above / Below, [A rdiv B + C rdiv D = (A * D + C * B) / (B * D), B rdiv 7 * (C rdiv D) = (B * C) / (7 * D)]),
           ( Value is Expression, rational(Value, N, M), gcd(N, M) =:= 1, N * Below =:= M * Above )).

:- end_tests(arithmetic).
