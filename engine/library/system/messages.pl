% Messages from Prolog code.
:- module(system, [print_message/2, print_message_lines/3, message_to_string/2]).

%! print_message(+Kind, +Message)
%  Reports an `error`, a `warning` or any other Kind of message, unless Kind is `silent` or
%  `user:message_hook/3` succeeds. Message is an exception, `format(Format, Arguments)`, or a term
%  that the grammar rule `prolog:message//1` or, for an error, `prolog:error_message//1` describes.
print_message(Kind, Message) :-
    must_be(nonvar, Kind),
    (   '$message_lines'(Message, Lines) -> true ; Lines = [] ),
    (   user:message_hook(Message, Kind, Lines)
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
%  Writes the lines that a `prolog:message//1` rule gave, each after Prefix.
print_message_lines(Stream, Prefix, Lines) :-
    (   Prefix = kind(_) -> Start = '' ; Start = Prefix ),
    with_output_to(string(Text), '$print_lines'(Lines, Start)),
    format(Stream, "~w~w~n", [Start, Text]).

'$print_lines'(Lines, Prefix) :- forall(member(Line, Lines), '$print_line'(Line, Prefix)).

'$print_line'(nl, Prefix) :- !, nl, write(Prefix).
'$print_line'(flush, _) :- !.
'$print_line'(Format-Arguments, _) :- !, format(Format, Arguments).
'$print_line'(ansi(_, Format, Arguments), _) :- !, format(Format, Arguments).
'$print_line'(Format, _) :- format(Format, []).
