% The start of a script.

:- module(prolog_main, [main/0]).

%! main
%  Calls your `main/1` with the command's arguments, as atoms.
main :- current_prolog_flag(argv, Arguments), user:main(Arguments).
