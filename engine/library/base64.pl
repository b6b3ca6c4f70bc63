% The Base64 encodings of RFC 4648.

:- module(base64, [base64/2, base64url/2, base64_encoded/3, base64//1, base64url//1]).

%! base64(?Plain, ?Encoded)
%! base64url(?Plain, ?Encoded)
%! base64_encoded(?Plain, ?Encoded, +Options)
%  Converts either text to the other. The first two take Plain as Latin-1, and give atoms. The options, with their
%  defaults first, are `charset(classic|url)`, `padding(true|false)`, `encoding(utf8|iso_latin_1)` and `as(string|atom)`.
base64(Plain, Encoded) :- base64_encoded(Plain, Encoded, [as(atom), encoding(iso_latin_1)]).
base64url(Plain, Encoded) :- base64_encoded(Plain, Encoded, [as(atom), encoding(iso_latin_1), charset(url)]).
base64_encoded(Plain, Encoded, Options) :-
    '$check_options'(Options, base64_option, [charset-only([classic, url]), padding-boolean, (as)-oneof([string, atom])]),
    option(charset(Charset), Options, classic), option(padding(IsPadded), Options, true),
    option(encoding(Encoding), Options, utf8), option(as(Type), Options, string),
    (   nonvar(Plain)
    ->  string_bytes(Plain, Bytes, Encoding), phrase(encoded(Bytes, Charset, IsPadded), Codes), text(Type, Codes, Encoded)
    ;   string_codes(Encoded, Codes), phrase(decoded(Bytes, Charset, IsPadded), Codes, Rest),
        (   Rest == [] -> string_bytes(Text, Bytes, Encoding), text(Type, Text, Plain)
        ;   nth0(Place, Codes, Code), Code \== 0'=, \+ sextet_of(Charset, Code, _) -> syntax_error(base64_char(Place, Code))
        )
    ).

text(atom, Text, Atom) :- text_to_string(Text, String), atom_string(Atom, String).
text(string, Text, String) :- text_to_string(Text, String).

%! base64(?Bytes)//
%! base64url(?Bytes)//
%  The codes that encode a list of bytes. The second has no padding.
base64(Bytes) --> coded(Bytes, classic, true).
base64url(Bytes) --> coded(Bytes, url, false).

coded(Bytes, Charset, IsPadded) -->
    (   { var(Bytes) } -> decoded(Bytes, Charset, IsPadded)
    ;   { must_be(list(between(0, 255)), Bytes) }, encoded(Bytes, Charset, IsPadded)
    ).

encoded([], _, _) --> [].
encoded([A|Bytes], Charset, IsPadded) -->
    digit(Charset, A >> 2),
    (   { Bytes = [B, C|Rest] }
    ->  digit(Charset, A << 4 \/ B >> 4), digit(Charset, B << 2 \/ C >> 6), digit(Charset, C), encoded(Rest, Charset, IsPadded)
    ;   { Bytes = [B] } -> digit(Charset, A << 4 \/ B >> 4), digit(Charset, B << 2), padding(IsPadded)
    ;   digit(Charset, A << 4), padding(IsPadded), padding(IsPadded)
    ).

decoded(Bytes, Charset, IsPadded) -->
    (   sextet(Charset, P), sextet(Charset, Q), { A is P << 2 \/ Q >> 4 },
        (   sextet(Charset, R)
        ->  { B is (Q << 4 \/ R >> 2) /\ 255 },
            ( sextet(Charset, S) -> { C is (R << 6 \/ S) /\ 255, Group = [A, B, C|Rest] } ; padding(IsPadded), { Group = [A, B] } )
        ;   padding(IsPadded), padding(IsPadded), { Group = [A] }
        )
    ->  { Bytes = Group }, ( { Group = [_, _, _|_] } -> decoded(Rest, Charset, IsPadded) ; [] )
    ;   { Bytes = [] }
    ).

padding(true) --> "=".
padding(false) --> [].

digit(Charset, Bits) --> { alphabet(Charset, Digits), Place is (Bits /\ 63) + 1, string_code(Place, Digits, Code) }, [Code].

sextet(Charset, Value) --> [Code], { sextet_of(Charset, Code, Value) }.

sextet_of(Charset, Code, Value) :- alphabet(Charset, Digits), char_code(Char, Code), once(sub_atom(Digits, Value, 1, _, Char)).

alphabet(classic, 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/').
alphabet(url, 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_').
