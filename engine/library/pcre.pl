% Regular expressions in Perl's notation, matched by backtracking.
%
% A place in the text is `at(Index, Previous, Rest)`: the count of codes passed, the last of them or
% `none`, and those to come. Captures are `Key-(From-To)` with the newest first.

:- module(pcre, [re_match/2, re_match/3, re_replace/4, re_split/3]).

%! re_match(+Pattern, +Text)
%! re_match(+Pattern, +Text, +Options)
%  The pattern occurs in the text. In `Pattern/Flags`, the flags `i`, `m` and `s` stand for the
%  options `caseless(true)`, `multiline(true)` and `dotall(true)`.
re_match(Pattern, Text) :- re_match(Pattern, Text, []).
re_match(Pattern, Text, Options) :-
    must_be(list, Options),
    findall(Flag, ( member(Flag-Option, [i-caseless(true), m-multiline(true), s-dotall(true)]), option(Option, Options) ), Given),
    compiled(Pattern, Node, Written), append(Given, Written, Flags),
    string_codes(Text, Codes), search(Node, Flags, at(0, none, Codes), may_be_empty, _, _, _).

%! re_replace(+Pattern, +With, +Text, -Replaced)
%  Replaces the first match, or with the flag `g` each. In With, `$1`, `$name` and `${name}` are
%  groups and `$$` is a dollar sign. The flag `a` makes Replaced an atom.
re_replace(Pattern, With, Text, Replaced) :-
    compiled(Pattern, Node, Flags), string_codes(With, Codes), phrase(template(Template), Codes),
    string_codes(Text, Subject), pieces(Node, Flags, at(0, none, Subject), may_be_empty, Pieces),
    maplist(filled(Template), Pieces, Parts), append(Parts, All), result(Flags, All, Replaced).

%! re_split(+Pattern, +Text, -Parts)
%  The texts between the matches and the matches themselves, by turns.
re_split(Pattern, Text, Parts) :-
    compiled(Pattern, Node, Flags), string_codes(Text, Codes),
    pieces(Node, [g|Flags], at(0, none, Codes), may_be_empty, Pieces),
    maplist(filled([group(0)]), Pieces, Lists), maplist(result(Flags), Lists, Parts).

result(Flags, Codes, Text) :- ( memberchk(a, Flags) -> atom_codes(Found, Codes) ; string_codes(Found, Codes) ), Text = Found.

template([Item|Items]) -->
    (   "$$" -> { Item = 0'$ }
    ;   "${", key(Key), "}" -> { Item = group(Key) }
    ;   ( "$" | "\\" ), key(Key) -> { Item = group(Key) }
    ;   [Item]
    ), !,
    template(Items).
template([]) --> [].

key(Key) --> ( count(Key) -> [] ; word(Codes), { atom_codes(Key, Codes) } ).

word([Code|Codes]) --> [Code], { is_word(Code) }, ( word(Codes) -> [] ; { Codes = [] } ).

filled(Template, Piece, Codes) :-
    ( Piece = found(Captures) -> maplist(fill(Captures), Template, Parts), append(Parts, Codes) ; Codes = Piece ).

fill(Captures, Item, Codes) :-
    (   Item = group(Key) -> ( memberchk(Key-(From-To), Captures) -> between_places(From, To, Codes) ; Codes = [] )
    ;   Codes = [Item]
    ).

pieces(Node, Flags, Place, Rule, [Skipped|Pieces]) :-
    (   search(Node, Flags, Place, Rule, From, To, Captures)
    ->  between_places(Place, From, Skipped), Pieces = [found([0-(From-To)|Captures])|Rest],
        (   \+ memberchk(g, Flags) -> To = at(_, _, Codes), Rest = [Codes]
        ;   same_place(From, To) -> pieces(Node, Flags, To, must_advance, Rest)
        ;   pieces(Node, Flags, To, may_be_empty, Rest)
        )
    ;   Place = at(_, _, Skipped), Pieces = []
    ).

between_places(at(From, _, Codes), at(To, _, _), Part) :- Length is To - From, length(Part, Length), append(Part, _, Codes).

same_place(at(Index, _, _), at(Index, _, _)).

% After an empty match, the next one may not be empty at the same place.
search(Node, Flags, Place, Rule, From, To, Captures) :-
    (   match(Node, Flags, Place-[], End-Found), ( Rule == may_be_empty -> true ; \+ same_place(Place, End) )
    ->  From = Place, To = End, Captures = Found
    ;   step(Place, _, Next), search(Node, Flags, Next, may_be_empty, From, To, Captures)
    ).

step(at(Index, _, [Code|Codes]), Code, at(Next, Code, Codes)) :- Next is Index + 1.

match([], _, State, State).
match([Node|Nodes], Flags) --> match(Node, Flags), match(Nodes, Flags).
match(either(Left, Right), Flags) --> match(Left, Flags) | match(Right, Flags).
match(flags(More, Node), Flags) --> { append(More, Flags, All) }, match(Node, All).
match(atomic(Node), Flags, Before, After) :- once(match(Node, Flags, Before, After)).
match(one(Set), Flags, Place-Captures, Next-Captures) :- step(Place, Code, Next), in(Set, Flags, Code), !.
match(group(Keys, Node), Flags, From-Before, To-After) :-
    match(Node, Flags, From-Before, To-Inner), foldl(capture(From-To), Keys, Inner, After).
match(again(Key), Flags, Place-Captures, After) :-
    memberchk(Key-(From-To), Captures), between_places(From, To, Codes),
    findall(one(Code-Code), member(Code, Codes), Nodes), match(Nodes, Flags, Place-Captures, After).
match(ahead(Node), Flags, Place-Before, Place-After) :- once(match(Node, Flags, Place-Before, _-After)).
match(behind(one(Set)), Flags, State, State) :- State = at(_, Code, _)-_, Code \== none, in(Set, Flags, Code), !.
match(unless(Node), Flags, State, State) :- \+ match(Node, Flags, State, _).
match(anchor(Kind), Flags, State, State) :- State = at(_, Previous, Rest)-_, anchor(Kind, Flags, Previous, Rest), !.
match(repeat(Least, Most, Manner, Node), Flags, Before, After) :-
    (   Least > 0 -> Fewer is Least - 1, Left is Most - 1, match([Node, repeat(Fewer, Left, Manner, Node)], Flags, Before, After)
    ;   Most =:= 0 -> After = Before
    ;   Manner == lazy, After = Before
    ;   match(Node, Flags, Before, Middle), Before = From-_, Middle = To-_, Left is Most - 1,
        ( same_place(From, To) -> After = Middle ; match(repeat(0, Left, Manner, Node), Flags, Middle, After) )
    ;   Manner == greedy, After = Before
    ).

capture(Span, Key, Captures, [Key-Span|Captures]).

anchor(start, _, none, _).
anchor(end, _, _, []).
anchor(last_line, _, _, Rest) :- ( Rest == [] ; Rest == `\n` ).
anchor(line_start, Flags, Previous, Rest) :- ( Previous == none ; memberchk(m, Flags), Previous == 0'\n, Rest \== [] ).
anchor(line_end, Flags, _, Rest) :- ( anchor(last_line, Flags, _, Rest) ; memberchk(m, Flags), Rest = [0'\n|_] ).
anchor(boundary, _, Previous, Rest) :-
    ( Rest = [Next|_] -> true ; Next = none ), ( is_word(Previous) -> \+ is_word(Next) ; is_word(Next) ).

is_word(Code) :- Code \== none, in(ascii(csym), [], Code).

in(dot, Flags, Code) :- ( Code \== 0'\n ; memberchk(s, Flags) ).
in(Low-High, Flags, Code) :-
    ( Case = Code ; memberchk(i, Flags), ( to_lower(Code, Case) ; to_upper(Code, Case) ) ), between(Low, High, Case).
in(ascii(Type), _, Code) :- Code < 128, code_type(Code, Type).
in(letter, _, Code) :- Code \== 0'_, code_type(Code, csymf).
in(unicode(Type), _, Code) :- code_type(Code, Type).
in(any(Sets), Flags, Code) :- member(Set, Sets), in(Set, Flags, Code).
in(not(Set), Flags, Code) :- \+ in(Set, Flags, Code).

compiled(Pattern, Node, Flags) :-
    ( nonvar(Pattern), Pattern = Source/Letters -> atom_chars(Letters, Flags) ; Source = Pattern, Flags = [] ),
    must_be(list(oneof([i, m, s, g, a])), Flags), string_codes(Source, Codes),
    ( phrase(alternatives(Node, 0, _), Codes) -> true ; syntax_error(malformed_or_unsupported_pattern) ).

% The two numbers count the groups opened before and after.
alternatives(flags(Flags, Node), Before, After) --> "(?", flag_letters(Flags), ")", !, alternatives(Node, Before, After).
alternatives(Node, Before, After) -->
    items(Left, Before, Middle),
    ( "|" -> alternatives(Right, Middle, After), { Node = either(Left, Right) } ; { Node = Left, After = Middle } ).

flag_letters([Flag|Flags]) -->
    [Code], { memberchk(Code, `ims`), char_code(Flag, Code) }, ( flag_letters(Flags) -> [] ; { Flags = [] } ).

items([Node|Nodes], Before, After) --> primary(Primary, Before, Middle), !, repeated(Primary, Node), items(Nodes, Middle, After).
items([], Count, Count) --> [].

repeated(Primary, Node) -->
    (   bounds(Least, Most)
    ->  (   "?" -> { Node = repeat(Least, Most, lazy, Primary) }
        ;   "+" -> { Node = atomic(repeat(Least, Most, greedy, Primary)) }
        ;   { Node = repeat(Least, Most, greedy, Primary) }
        )
    ;   { Node = Primary }
    ).

% Counting down from -1 never reaches 0, so -1 is no limit.
bounds(0, -1) --> "*".
bounds(1, -1) --> "+".
bounds(0, 1) --> "?".
bounds(Least, Most) --> "{", count(Least), ( "," -> ( count(Most) -> [] ; { Most = -1 } ) ; { Most = Least } ), "}".

count(Count) --> digits([First|Rest]), { number_codes(Count, [First|Rest]) }.

primary(Node, Before, After) --> "(", !, opening(Node, Inner, Before, Middle), alternatives(Inner, Middle, After), ")".
primary(Node, Count, Count) --> single(Node).

opening(Inner, Inner, Count, Count) --> "?:", !.
opening(atomic(Inner), Inner, Count, Count) --> "?>", !.
opening(ahead(Inner), Inner, Count, Count) --> "?=", !.
opening(unless(Inner), Inner, Count, Count) --> "?!", !.
opening(behind(Inner), [Inner], Count, Count) --> "?<=", !, { Inner = one(_) }.
opening(unless(behind(Inner)), [Inner], Count, Count) --> "?<!", !, { Inner = one(_) }.
opening(flags(Flags, Inner), Inner, Count, Count) --> "?", flag_letters(Flags), ":", !.
opening(group(Keys, Inner), Inner, Before, Number) -->
    { Number is Before + 1 }, ( ( "?<" | "?P<" ) -> key(Name), ">", { Keys = [Number, Name] } ; { Keys = [Number] } ).

single(one(Set)) --> "[", !, ( "^" -> { Set = not(any(Sets)) } ; { Set = any(Sets) } ), class_members(Sets).
single(one(dot)) --> ".", !.
single(anchor(line_start)) --> "^", !.
single(anchor(line_end)) --> "$", !.
single(unless(anchor(boundary))) --> "\\B", !.
single(anchor(Kind)) --> "\\", [Code], { memberchk(Code-Kind, [0'b-boundary, 0'A-start, 0'z-end, 0'Z-last_line]) }, !.
single(again(Number)) --> "\\", count(Number), !.
single(one(Set)) --> "\\", !, escape(Set).
single(one(Code-Code)) --> [Code], { \+ memberchk(Code, `|)*+?`) }.

class_members([Set|Sets]) --> class_member(Set), ( "]" -> { Sets = [] } ; class_members(Sets) ).

class_member(Set) --> "[:", key(Name), ":]", !, { named_class(Name, Set) }.
class_member(Set) -->
    class_code(First),
    ( { First = Low-Low }, "-", \+ "]" -> class_code(High-High), { Low =< High, Set = Low-High } ; { Set = First } ).

class_code(Set) --> ( "\\" -> escape(Set) ; [Code], { Set = Code-Code } ).

named_class(alpha, any([0'a-0'z, 0'A-0'Z])) :- !.
named_class(alnum, any([0'a-0'z, 0'A-0'Z, 0'0-0'9])) :- !.
named_class(xdigit, any([0'a-0'f, 0'A-0'F, 0'0-0'9])) :- !.
named_class(Name, ascii(Type)) :-
    memberchk(Name-Type, [digit-digit, lower-lower, upper-upper, space-space, blank-white, punct-punct, word-csym,
                          graph-graph, print-print, cntrl-cntrl]).

escape(Set) --> "p", !, property(Set).
escape(not(Set)) --> "P", !, property(Set).
escape(Code-Code) --> "x", !, ( "{" -> xinteger(Code), "}" ; xdigit(High), xdigit(Low), { Code is 16 * High + Low } ).
escape(Set) -->
    [Code],
    {   memberchk(Code-Type, [0'd-digit, 0'w-csym, 0's-space]) -> Set = ascii(Type)
    ;   memberchk(Code-Type, [0'D-digit, 0'W-csym, 0'S-space]) -> Set = not(ascii(Type))
    ;   memberchk(Code-Meant, [0'n-0'\n, 0'r-0'\r, 0't-0'\t, 0'f-0'\f, 0'e-27]) -> Set = Meant-Meant
    ;   ( Code == 0'_ ; \+ is_word(Code) ) -> Set = Code-Code
    }.

property(letter) --> "L" | "{L}".
property(unicode(upper)) --> "{Lu}".
property(unicode(lower)) --> "{Ll}".
