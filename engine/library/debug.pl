% Assertions, and messages that are printed only while their topic is switched on.

:- module(debug, [assertion/1, debug/1, nodebug/1, debugging/1, debug/3]).
:- meta_predicate assertion(0).
:- dynamic topic/1.

%! assertion(:Goal)
%  Throws `assertion_error(Reason, Goal)` unless the goal succeeds. Reason is `fail` or an error. It binds nothing.
assertion(Goal) :-
    (   \+ \+ catch(Goal, error(Formal, Context), refute(error(Formal, Context), Goal)) -> true
    ;   refute(fail, Goal)
    ).

refute(Reason, Goal) :- throw(error(assertion_error(Reason, Goal), _)).

%! debug(+Topic)
%! nodebug(+Topic)
%! debugging(?Topic)
%  Switches a topic on or off, or asks whether it is on.
debug(Topic) :- nodebug(Topic), assertz(topic(Topic)).
nodebug(Topic) :- retractall(topic(Topic)).
debugging(Topic) :- topic(Topic).

%! debug(+Topic, +Format, +Arguments)
%  Prints a message on `user_error` if its topic is on.
debug(Topic, Format, Arguments) :-
    ( \+ topic(Topic) -> true ; format(user_error, "% ~@~n", [format(Format, Arguments)]) ).
