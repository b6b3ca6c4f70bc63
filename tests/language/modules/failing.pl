% Each way for a test not to pass.

:- begin_tests(failing).

test(fails) :- fail.
test(wrong, X == 2) :- X = 1.
test(succeeds, fail) :- true.
test(other_ball, throws(x)) :- throw(y).
test(too_few, all(X == [1, 2])) :- X = 1.
test(some, forall(member(X, [1, 2]))) :- X < 2.
test(choice) :- member(_, [1, 2]).
test(blocked, blocked(later)) :- fail.
test(not_run, condition(fail)) :- fail.

:- end_tests(failing).
