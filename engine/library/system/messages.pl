% Messages from Prolog code.
:- module(system, [print_message/2, print_message_lines/3, message_to_string/2]).

%! print_message(+Kind, +Message)
%  Reports an `error`, a `warning` or any other Kind of message, unless Kind is `silent` or
%  `user:message_hook/3` succeeds. Message is an exception, `format(Format, Arguments)`, or a term
%  that the grammar rule `prolog:message//1` or, for an error, `prolog:error_message//1` describes.
print_message(Kind, Message) :-
    must_be(nonvar, Kind),
    (   '$message_lines'(Message, Lines) -> true ; Lines = [] ),
    (   Lines == [], Message = error(_, _) -> '$description'(Message, Description), Shown = ['~w'-[Description]] ; Shown = Lines ),
    (   user:message_hook(Message, Kind, Shown)
    ->  true
    ;   Kind == silent
    ->  true
    ;   functor(Kind, Severity, _),
        (   Lines == []
        ->  '$report'(Severity, Message)
        ;   with_output_to(string(Text), '$print_lines'(Lines, '')),
            '$report'(Severity, Text)
        )
    ).

'$message_lines'(Message, ['~p'-[Message]]) :- var(Message), !.
'$message_lines'(Message, Lines) :-
    '$defines'(prolog, message(_, _, _)),
    prolog:message(Message, Lines, []).
'$message_lines'(error(Formal, _), Lines) :-
    nonvar(Formal), '$defines'(prolog, error_message(_, _, _)),
    prolog:error_message(Formal, Lines, []).
'$message_lines'(format(Format, Arguments), [Format-Arguments]).
'$message_lines'(Message, ['~p'-[Message]]) :- Message \= error(_, _).

%! message_to_string(+Message, -String)
%  The text of a message. An error that no rule describes is written as a term.
message_to_string(Message, String) :-
    (   '$message_lines'(Message, Lines) -> true ; Lines = ['~p'-[Message]] ),
    with_output_to(string(String), '$print_lines'(Lines, '')).

%! print_message_lines(+Stream, +Prefix, +Lines)
%  Writes the lines of a message, each after Prefix, which is a format. They may start with `at_same_line`,
%  for no prefix, and end with `flush`, for no line break.
print_message_lines(Stream, Prefix, Lines) :-
    must_be(list, Lines),
    (   Prefix = kind(_) -> Start = '' ; Start = Prefix ),
    (   Lines = [at_same_line|Rest] -> true ; Rest = [Start|Lines] ),
    (   append(Body, [nl], Rest) -> true ; Body = Rest ),
    with_output_to(string(Text), '$print_lines'(Body, Start)),
    write(Stream, Text),
    (   last(Lines, flush) -> flush_output(Stream) ; nl(Stream) ).

'$print_lines'(Lines, Prefix) :- forall(member(Line, Lines), '$print_line'(Line, Prefix)).

'$print_line'(nl, Prefix) :- !, nl, '$print_line'(Prefix, '').
'$print_line'(flush, _) :- !.
'$print_line'(at_same_line, _) :- !.
'$print_line'(full_stop, _) :- !, write('.').
'$print_line'(url(Place), _) :- !, write(Place).
'$print_line'(url(_, Label), _) :- !, write(Label).
'$print_line'(Format-Arguments, _) :- !, format(Format, Arguments).
'$print_line'(ansi(_, Format, Arguments), _) :- !, format(Format, Arguments).
'$print_line'(Format, _) :- format(Format, []).
