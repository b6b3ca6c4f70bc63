% Percent-encoding of the parts of a URI.

:- module(uri, [uri_encoded/3]).
:- use_module(library(dcg/basics)).

%! uri_encoded(+Component, ?Value, ?Encoded)
%  Converts either text to the other, as an atom. Component is `query_value`, `fragment`, `path` or `segment`.
uri_encoded(Component, Value, Encoded) :-
    must_be(atom, Component), ( kept(Component, Marks) -> true ; domain_error(uri_component, Component) ),
    (   nonvar(Value)
    ->  atom_string(Value, Text), string_bytes(Text, Bytes, utf8),
        with_output_to(atom(Encoded), maplist(write_byte(Marks), Bytes))
    ;   atom_codes(Encoded, Codes), phrase(decoded(Component, Plain), Codes), atom_codes(Value, Plain)
    ).

% What stands for itself, beside the unreserved characters.
kept(query_value, `!$'()*,/?@`).
kept(fragment, `!$&'()*+,/:;=?@`).
kept(path, `!$&'()*+,/;=@`).
kept(segment, `!$&'()*+,;=@`).

write_byte(Marks, Byte) :-
    (   Byte < 128, ( code_type(Byte, csym) ; memberchk(Byte, `-.~`) ; memberchk(Byte, Marks) ) -> put_code(Byte)
    ;   format("%~16R~16R", [Byte >> 4, Byte /\ 15])
    ).

decoded(Component, Codes) --> escapes([Byte|Bytes]), !, { characters([Byte|Bytes], Codes, Rest) }, decoded(Component, Rest).
decoded(query_value, [0'\s|Codes]) --> "+", !, decoded(query_value, Codes).
decoded(Component, [Code|Codes]) --> [Code], !, decoded(Component, Codes).
decoded(_, []) --> [].

escapes([Byte|Bytes]) --> "%", xdigit(High), xdigit(Low), !, { Byte is High << 4 \/ Low }, escapes(Bytes).
escapes([]) --> [].

% A byte that is not UTF-8 is taken for Latin-1.
characters(Bytes) -->
    { phrase(utf8_codes(Codes), Bytes, Left) }, string(Codes), ( { Left = [Byte|Rest] } -> [Byte], characters(Rest) ; [] ).
