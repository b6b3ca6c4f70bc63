% A module for loading.pl to import.

:- module(shapes, [area/2, perimeter/2, measured/2, op(700, xfx, fits)]).
:- meta_predicate measured(2, -).

area(square(Side), Area) :- Area is Side * Side.
perimeter(square(Side), Length) :- sides(square(Side), Count), Length is Count * Side.
measured(Measure, Value) :- call(Measure, square(3), Value).

sides(square(_), 4).
corner --> "+".
