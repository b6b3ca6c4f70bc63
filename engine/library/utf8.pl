% UTF-8, as a grammar over bytes.

:- module(utf8, [utf8_codes//1]).

%! utf8_codes(?Codes)//
%  The bytes that encode the codes. Reading takes as many whole characters as there are.
utf8_codes([Code|Codes]) --> ( { nonvar(Code) } -> encoded(Code) ; decoded(Code) ), !, utf8_codes(Codes).
utf8_codes([]) --> [].

encoded(Code, Bytes, Rest) :- string_codes(Text, [Code]), string_bytes(Text, Own, utf8), append(Own, Rest, Bytes).

decoded(Code) -->
    [Byte], { must_be(between(0, 255), Byte) },
    (   { Byte < 0x80 } -> { Code = Byte }
    ;   { Byte >= 0xc0, Count is 6 - msb(\Byte /\ 0xff \/ 1), Count =< 3, Start is Byte /\ (0x3f >> Count) },
        continued(Count, Start, Code)
    ).

continued(0, Code, Code) --> !.
continued(Count, Start, Code) -->
    [Byte], { Byte >> 6 =:= 2, Next is Start << 6 \/ (Byte /\ 0x3f), Left is Count - 1 }, continued(Left, Next, Code).
