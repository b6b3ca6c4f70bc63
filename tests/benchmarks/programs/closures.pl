% call/N, catch/3 and throw/1.
fold([], _, Value, Value).
fold([X|Xs], Step, Value0, Value) :- call(Step, X, Value0, Value1), fold(Xs, Step, Value1, Value).

weigh(Weight, X, Sum0, Sum) :- catch(checked(X, Y), skip, Y = 0), Sum is Sum0 + Weight * Y.

checked(X, X) :- ( X mod 10 =:= 0 -> throw(skip) ; true ).

top :- findall(N, between(1, 2000, N), Numbers), fold(Numbers, weigh(2), 0, 3600000).
