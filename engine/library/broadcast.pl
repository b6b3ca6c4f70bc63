% Messages to whoever listens for them.

:- module(broadcast, [
    listen/2, listen/3, listening/3, unlisten/1, unlisten/2, unlisten/3, broadcast/1, broadcast_request/1
]).
:- meta_predicate listen(+, 0), listen(+, +, 0), unlisten(+, +, 0).
:- dynamic listener/3.

%! listen(+Template, :Goal)
%! listen(+Listener, +Template, :Goal)
%! listening(?Listener, ?Template, ?Goal)
%  Has the goal called for each message that unifies with the template. The listener is by default the goal's module.
listen(Template, Goal) :- strip_module(Goal, Module, _), listen(Module, Template, Goal).
listen(Listener, Template, Goal) :-
    (   listener(Pattern, Listener, Action), Pattern-Action =@= Template-Goal -> true
    ;   assertz(listener(Template, Listener, Goal))
    ).
listening(Listener, Template, Goal) :- listener(Template, Listener, Goal).

%! unlisten(+Listener)
%! unlisten(+Listener, ?Template)
%! unlisten(+Listener, ?Template, :Goal)
%  Removes all that unify.
unlisten(Listener) :- unlisten(Listener, _).
unlisten(Listener, Template) :- retractall(listener(Template, Listener, _)).
unlisten(Listener, Template, Goal) :- retractall(listener(Template, Listener, Goal)).

%! broadcast(+Message)
%! broadcast_request(?Message)
%  Calls every listener and binds nothing, or gives the solutions of each in turn.
broadcast(Message) :- forall(broadcast_request(Message), true).
broadcast_request(Message) :- listener(Message, _, Goal), call(Goal).
