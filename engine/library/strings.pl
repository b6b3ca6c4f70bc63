% Text made of lines, and conversions that are rarely needed.

:- module(strings, [
    string_lines/2, text_concat/3, term_string/3, atom_to_term/3, sub_atom_icasechk/3,
    atomic_concat/3, get_string_code/3, text_length/2, atomics_to_string/3, write_length/3, wildcard_match/2,
    string_bytes/3
]).

%! string_lines(?String, ?Lines)
%  A text and its lines. A last line needs no ending to be split off, and gets one when joined.
string_lines(String, Lines) :-
    (   var(String)
    ->  append(Lines, [""], Ended), atomic_list_concat(Ended, '\n', Atom), atom_string(Atom, String)
    ;   split_string(String, "\n", "\r", Parts),
        ( append(Found, [""], Parts), Lines = Found -> true ; Lines = Parts )
    ).

%! text_concat(?Start, ?End, ?Whole)
%  Joins or splits text. The result has the type of the text that was given.
text_concat(Start, End, Whole) :-
    Parts = [Start, End, Whole],
    maplist(as_string, Parts, Strings),
    include(nonvar, Parts, Given),
    (   member(Text, Given), string(Text) -> Convert = (=)
    ;   member(Text, Given), Text = [First|_]
    ->  ( integer(First) -> Convert = string_codes ; Convert = string_chars )
    ;   Convert = string_to_atom
    ),
    Strings = [A, B, C], string_concat(A, B, C),
    maplist(give(Convert), Strings, Parts).

as_string(Text, String) :- ( var(Text) -> true ; string_concat(Text, "", String) ).

give(Convert, String, Text) :- ( var(Text) -> call(Convert, String, Text) ; true ).

%! text_length(+Text, -Length)
%  The number of characters in any text.
text_length(Text, Length) :- string_length(Text, Length).

%! atomic_concat(+Start, +End, -Atom)
%  Joins two atomic terms.
atomic_concat(Start, End, Atom) :- atomic_list_concat([Start, End], Atom).

%! get_string_code(+Index, +Text, -Code)
%  Like string_code/3, but an index outside the text is an error.
get_string_code(Index, Text, Code) :-
    string_length(Text, Length), must_be(between(1, Length), Index), string_code(Index, Text, Code).

%! sub_atom_icasechk(+Text, ?Start, +Part)
%  Where a part first occurs, whatever the case.
sub_atom_icasechk(Text, Start, Part) :-
    downcase_atom(Text, Lower), downcase_atom(Part, Sought), sub_atom(Lower, Start, _, _, Sought), !.

%! term_string(?Term, ?String, +Options)
%  Like term_string/2, with options for reading or for writing.
term_string(Term, String, Options) :-
    (   var(String) -> format(string(String), "~W", [Term, [quoted(true)|Options]])
    ;   read_term_from_atom(String, Term, Options)
    ).

%! atom_to_term(+Text, -Term, -Bindings)
%  Reads a term, and gives its variables as `Name = Variable`.
atom_to_term(Text, Term, Bindings) :- read_term_from_atom(Text, Term, [variable_names(Bindings)]).

%! atomics_to_string(+List, +Separator, -String)
%  Joins atomic terms into a string, with a separator.
atomics_to_string(List, Separator, String) :-
    atomic_list_concat(List, Separator, Atom), atom_string(Atom, String).

%! write_length(@Term, -Length, +Options)
%  How many characters write_term/2 would write.
write_length(Term, Length, Options) :-
    format(string(Text), "~W", [Term, Options]), string_length(Text, Length).

%! wildcard_match(+Pattern, +Text)
%  The text fits a pattern in which `?` is any character and `*` is any number of them.
wildcard_match(Pattern, Text) :-
    split_string(Pattern, "*", "", Parts), maplist(mask, Parts, [First|Masks]),
    string_chars(Text, Chars), append(First, Rest, Chars), after_star(Masks, Rest).

mask(Part, Mask) :- string_chars(Part, Chars), maplist(mask_char, Chars, Mask).

mask_char(Char, Mask) :- ( Char == ? -> true ; Mask = Char ).

% The earliest place for each middle part is as good as any, so nothing is tried twice.
after_star([], []).
after_star([Mask|Masks], Chars) :-
    append(_, From, Chars), ( Masks == [] -> From = Mask, Rest = [] ; append(Mask, Rest, From) ), !,
    after_star(Masks, Rest).

%! string_bytes(?String, ?Bytes, +Encoding)
%  A text and its bytes in `utf8`, `utf16be`, `utf16le` or `iso_latin_1`.
string_bytes(String, Bytes, Encoding) :-
    must_be(oneof([utf8, utf16be, utf16le, iso_latin_1]), Encoding),
    (   nonvar(String)
    ->  string_codes(String, Codes),
        ( foldl(encoded(Encoding), Codes, Found, []) -> Bytes = Found ; representation_error(encoding) )
    ;   must_be(list(between(0, 255)), Bytes),
        ( decoded(Bytes, Encoding, Codes) -> string_codes(String, Codes) ; representation_error(encoding) )
    ).

encoded(iso_latin_1, Code) --> { Code < 256 }, [Code].
encoded(utf8, Code) -->
    (   { Code < 0x80 } -> [Code]
    ;   { Count is (msb(Code) - 1) // 5, Lead is (0xff80 >> Count) /\ 0xff \/ (Code >> (6 * Count)) },
        [Lead], trailing(Count, Code)
    ).
encoded(Encoding, Code) -->
    (   { Code < 0x10000 } -> unit(Encoding, Code)
    ;   { High is 0xd7c0 + (Code >> 10), Low is 0xdc00 + (Code /\ 0x3ff) }, unit(Encoding, High), unit(Encoding, Low)
    ).

trailing(0, _) --> !.
trailing(Count, Code) --> { Left is Count - 1, Byte is 0x80 \/ ((Code >> (6 * Left)) /\ 0x3f) }, [Byte], trailing(Left, Code).

unit(utf16be, Unit) --> { divmod(Unit, 256, High, Low) }, [High, Low].
unit(utf16le, Unit) --> { divmod(Unit, 256, High, Low) }, [Low, High].

% A guess at the next code is right if it encodes as the bytes that follow.
decoded([], _, []).
decoded([Byte|Bytes], Encoding, [Code|Codes]) :-
    guess(Encoding, [Byte|Bytes], Code), \+ between(0xd800, 0xdfff, Code), Code =< 0x10ffff,
    encoded(Encoding, Code, [Byte|Bytes], Rest), !,
    decoded(Rest, Encoding, Codes).

guess(iso_latin_1, [Code|_], Code).
guess(utf8, [Lead|Bytes], Code) :-
    between(0, 3, Count), length(Trailing, Count), append(Trailing, _, Bytes),
    ( Count =:= 0 -> Start = Lead ; Start is Lead /\ (0x3f >> Count) ),
    foldl([Byte, Before, After]>>(After is Before << 6 \/ (Byte /\ 0x3f)), Trailing, Start, Code).
guess(utf16be, [High, Low|_], Code) :- Code is High << 8 + Low.
guess(utf16be, [A, B, C, D|_], Code) :- Code is (A << 8 + B - 0xd7c0) << 10 + (C /\ 3) << 8 + D, Code > 0.
guess(utf16le, [Low, High|Bytes], Code) :-
    ( Bytes = [D, C|_] -> More = [C, D] ; More = [] ), guess(utf16be, [High, Low|More], Code).
