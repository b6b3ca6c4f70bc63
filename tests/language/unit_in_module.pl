% A test unit is expanded by the hooks of the module around it.

:- module(unit_in_module, []).

term_expansion(square(Side, Area), (test(square, Found == Area) :- squared(Side, Found))).
goal_expansion(squared(X, Y), Y is X * X).

:- begin_tests(unit_in_module).

square(3, 9).
square(4, 16).

:- end_tests(unit_in_module).
