% Printing lists of codes as text.

:- module(portray_text, [portray_text/1]).
% The clause for portray/1 calls this, and a multifile predicate is reachable without being imported.
:- multifile portray_codes/1.

%! portray_text(+IsOn)
%  Has print/1 show a list of three or more printable ASCII codes between back quotes, without its middle if it has over 30.
portray_text(IsOn) :-
    must_be(boolean, IsOn), Clause = (portray(Codes) :- portray_text:portray_codes(Codes)),
    ignore(retract(user:Clause)), ( IsOn == true -> assertz(user:Clause) ; true ).

portray_codes(Codes) :-
    is_list(Codes), length(Codes, Length), Length >= 3, maplist(is_printable, Codes),
    (   Length =< 30 -> Shown = Codes
    ;   length(Start, 25), append(Start, _, Codes), length(End, 5), once(append(_, End, Codes)), append([Start, `...`, End], Shown)
    ),
    put_char('`'), maplist(put_escaped, Shown), put_char('`').

is_printable(Code) :- integer(Code), ( between(32, 126, Code) -> true ; memberchk(Code, `\t\n\r`) ).

put_escaped(Code) :- ( memberchk(Code-Letter, [0'\\-(\), 0'\t-t, 0'\n-n, 0'\r-r]) -> format("\\~w", [Letter]) ; put_code(Code) ).
