% From the notation of PCRE to that of the crate fancy-regex.
%
% The two agree on groups and repetition. They differ on classes, anchors and many
% escapes, so those are spelt out, and each literal character but a letter is written by its code.

translated(Codes, Modes, Text, Names) :-
    (   memberchk(literal, Modes) -> maplist(literal, Codes, Body), Groups = []
    ;   phrase(sequence(Modes, Body, [], Groups), Codes, Rest),
        ( Rest == [] -> true ; malformed('a ) has no (') )
    ),
    reverse(Groups, InOrder), findall(Name-Number, group_name(InOrder, Name, Number), Names),
    findall(Flag, ( member(Flag, [i, s, 'U']), memberchk(Flag, Modes) ), Flags),
    findall(Test, ( memberchk(anchored, Modes), Test = '\\G' ), Before),
    findall(Test, ( member(Mode-Test, [end_anchored-'\\z', must_advance-'(?!\\G)']), memberchk(Mode, Modes) ), After),
    ( Flags == [], Before == [], After == [] -> Whole = Body ; Whole = [Before, '(?', Flags, :, Body, ')', After] ),
    flatten(Whole, Parts), atomic_list_concat(Parts, Text).

% A name may end in the type of its capture, as in `year_I`.
group_name(Groups, Name, Number) :-
    nth1(Number, Groups, named(Full)),
    (   Name = Full
    ;   member(Type, ['_S', '_A', '_I', '_F', '_N', '_T', '_R']), atom_concat(Name, Type, Full)
    ).

malformed(Message) :- throw(error(syntax_error(malformed_or_unsupported_pattern), context(_, Message))).

% Up to a closing bracket. The last two arguments are the groups opened so far, newest first.
sequence(Modes, Parts, Before, After) -->
    layout(Modes),
    (   "(?", switches(Modes, Inner, Flags), ")"
    ->  { Flags == [] -> Parts = Rest ; Parts = ['(?', Flags, ')'|Rest] }, sequence(Inner, Rest, Before, After)
    ;   "("
    ->  opening(Modes, Inner, Opening, Before, Opened), sequence(Inner, Body, Opened, Closed), closing,
        repetition(Modes, Times), { Parts = ['(', Opening, Body, ')', Times|Rest] }, sequence(Modes, Rest, Closed, After)
    ;   quantifier(_) -> { malformed('there is nothing to repeat') }
    ;   bar_or_anchor(Modes, Part) -> { Parts = [Part|Rest] }, sequence(Modes, Rest, Before, After)
    ;   [Code], { Code \== 0') }
    ->  item(Code, Modes, Before, Part), repetition(Modes, Times),
        { Parts = [Part, Times|Rest] }, sequence(Modes, Rest, Before, After)
    ;   { Parts = [], After = Before }
    ).

layout(Modes) -->
    (   "(?#" -> string_without(`)`, _), closing, layout(Modes)
    ;   "\\E" -> layout(Modes)
    ;   { memberchk(x, Modes) }, ( "#" -> string_without(`\n`, _) ; [Code], { memberchk(Code, `\s\t\n\v\f\r`) } ) -> layout(Modes)
    ;   []
    ).

repetition(Modes, Part) -->
    layout(Modes),
    ( quantifier(Times) -> layout(Modes), ( "?" -> { Part = [Times, ?] } ; "+" -> { Part = [Times, +] } ; { Part = Times } ) ; { Part = [] } ).

quantifier(Part) --> [Code], { memberchk(Code, `*+?`), char_code(Part, Code) }.
quantifier(['{', Least, Upto, '}']) -->
    "{", count(Least), ( "," -> ( count(Most) -> { Upto = [',', Most] } ; { Upto = ',' } ) ; { Upto = [] } ), "}",
    { nonvar(Most), Most < Least -> malformed('the numbers in {} are out of order') ; true }.

closing --> ( ")" -> [] ; { malformed('a ( has no )') } ).

% Flags such as `i-x`. The matcher is told of those that are not dealt with here.
switches(Modes, Inner, Flags) -->
    letters(On), ( "-" -> letters(Off) ; { Off = [] } ),
    {   append(On, Modes, More), subtract(More, Off, Inner),
        subtract(On, [m, x], Set), subtract(Off, [m, x], Unset),
        ( Unset == [] -> Flags = Set ; Flags = [Set, -, Unset] )
    }.

letters([Mode|Modes]) --> [Code], { memberchk(Code, `imsxU`), char_code(Mode, Code) }, !, letters(Modes).
letters([]) --> [].

opening(Modes, Inner, [?, Flags, :], Groups, Groups) --> "?", switches(Modes, Inner, Flags), ":", !.
opening(Modes, Modes, Opening, Groups, Groups) -->
    { member(Opening, ['?=', '?!', '?<=', '?<!', '?>']), atom_codes(Opening, Codes) }, Codes, !.
opening(Modes, Modes, ['?<', Name, >], Groups, [named(Name)|Groups]) -->
    ( ( "?<" | "?P<" ), identifier(Name), ">" | "?'", identifier(Name), "'" ), !,
    { memberchk(named(Name), Groups) -> malformed('two groups have one name') ; true }.
opening(Modes, Modes, ['?:\\k<', Name, >], Groups, Groups) --> "?P=", identifier(Name), !.
opening(Modes, Modes, ['?(', Condition, ')'], Groups, Groups) -->
    "?(", ( count(Condition) | "<", identifier(Name), ">", { Condition = [<, Name, >] } ), ")", !.
opening(_, _, _, _, _) --> ( "?" | "*" ), !, { malformed('this kind of group is not supported') }.
opening(Modes, Modes, '?:', Groups, Groups) --> { memberchk(only_named, Modes) }, !.
opening(Modes, Modes, [], Groups, [plain|Groups]) --> [].

bar_or_anchor(_, '|') --> "|".
bar_or_anchor(Modes, Part) --> "^", { line_start(Modes, Part) }.
bar_or_anchor(Modes, Part) --> "$", { line_end(Modes, Part) }.
bar_or_anchor(_, '(?=\\n?\\z)') --> "\\Z".
bar_or_anchor(_, [\, Letter]) --> "\\", [Code], { memberchk(Code, `AzGK`), char_code(Letter, Code) }.
bar_or_anchor(Modes, ['(?-i:(?<=', Word, ')(?', AfterWord, Word, ')|(?<!', Word, ')(?', Otherwise, Word, '))']) -->
    ( "\\b" -> { AfterWord = !, Otherwise = (=) } ; "\\B", { AfterWord = (=), Otherwise = ! } ),
    { named_set(word, Modes, Word) }.

item(0'., _, _, '.') --> !.
item(0'[, Modes, _, ['[', Sign, Members, ']']) --> !, ( "^" -> { Sign = (^) } ; { Sign = [] } ), members(Modes, Members).
item(0'\\, Modes, Groups, Part) --> !, escape(Modes, Groups, Part).
item(Code, _, _, Part) --> { literal(Code, Part) }.

literal(Code, Part) :- ( is_name_code(Code), Code > 0'9 -> char_code(Part, Code) ; format(atom(Part), "\\x{~16r}", [Code]) ).

line_start(Modes, Part) :-
    (   memberchk(m, Modes)
    ->  ( memberchk(not_line_start, Modes) -> Part = '(?:(?<=\\n)(?!\\z))' ; Part = '(?:\\A|(?<=\\n)(?!\\z))' )
    ;   memberchk(not_line_start, Modes) -> Part = '(*FAIL)'
    ;   Part = '\\A'
    ).

line_end(Modes, Part) :-
    (   memberchk(m, Modes) -> ( memberchk(not_line_end, Modes) -> Part = '(?=\\n)' ; Part = '(?m:$)' )
    ;   memberchk(not_line_end, Modes) -> Part = '(*FAIL)'
    ;   memberchk(dollar_at_end, Modes) -> Part = '\\z'
    ;   Part = '(?=\\n?\\z)'
    ).

escape(_, _, Parts) --> "Q", !, quoted(Codes), { maplist(literal, Codes, Parts) }.
escape(_, _, [\, Letter]) --> [Code], { memberchk(Code, `RN`), char_code(Letter, Code) }, !.
escape(_, Groups, ['\\k<', Key, >]) --> back_reference(Groups, Key), !.
escape(Modes, _, ['(?-i:', Set, ')']) --> escaped_set(Modes, Set), !.
escape(_, _, Part) --> escaped_code(Code), { literal(Code, Part) }.

% A number above 9 is a character in octal, unless so many groups have been opened.
back_reference(Groups, Number) --> \+ "0", count(Number), { Number < 10 ; length(Groups, Count), Number =< Count }.
back_reference(_, Name) --> "k", ( "<", identifier(Name), ">" | "'", identifier(Name), "'" | "{", identifier(Name), "}" ).
back_reference(_, Key) --> "g", ( count(Key) | "{", ( integer(Key) | identifier(Key) ), "}" ).

quoted(Codes) --> ( ( "\\E" | eos ) -> { Codes = [] } ; [Code], { Codes = [Code|Rest] }, quoted(Rest) ).

escaped_code(Code) -->
    (   "x{", \+ "-", xinteger(Code), "}" -> []
    ;   "x", xdigit(High) -> ( xdigit(Low) -> { Code is 16 * High + Low } ; { Code = High } )
    ;   octal(First) -> more_octal(First, Second), more_octal(Second, Code)
    ;   "c", [Letter], { between(32, 126, Letter) } -> { to_upper(Letter, Upper), Code is Upper xor 64 }
    ;   [Letter], { memberchk(Letter-Code, [0'a-7, 0'b-8, 0'e-27, 0'f-12, 0'n-10, 0'r-13, 0't-9]) } -> []
    ;   [Code], { Code == 0'_ ; \+ is_name_code(Code) } -> []
    ;   [Letter] -> { format(atom(Message), "the escape \\~c is not supported", [Letter]), malformed(Message) }
    ;   { malformed('the pattern ends in a backslash') }
    ).

octal(Weight) --> [Code], { between(0'0, 0'7, Code), Weight is Code - 0'0 }.

more_octal(Before, After) --> ( octal(Weight) -> { After is 8 * Before + Weight } ; { After = Before } ).

% The members of a class, and its closing bracket. A bracket that comes first is a member.
members(Modes, [Member|Members]) -->
    (   "[:", ( "^" -> { Sign = (^) } ; { Sign = [] } ), identifier(Name), ":]"
    ->  { named_set(Name, Modes, Set) -> Member = ['[', Sign, Set, ']'] ; malformed('there is no such [:class:]') }
    ;   "\\Q" -> quoted(Codes), { maplist(literal, Codes, Member) }
    ;   "\\", escaped_set(Modes, Member) -> []
    ;   member_code(Low), { literal(Low, From) },
        (   "-", \+ "]" -> member_code(High), { literal(High, To), Member = [From, -, To] },
            { Low =< High -> true ; malformed('a range in [] is out of order') }
        ;   { Member = From }
        )
    ),
    ( "]" -> { Members = [] } ; members(Modes, Members) ).

member_code(Code) --> ( "\\" -> escaped_code(Code) ; [Code] -> [] ; { malformed('a [ has no ]') } ).

escaped_set(Modes, Part) -->
    [Code], { to_lower(Code, Lower) },
    (   { Lower == 0'p }
    ->  ( "{" -> string_without(`}`, Codes), "}" ; [Letter], { Codes = [Letter] } ), { property(Codes, Set) }
    ;   { memberchk(Lower-Name, [0'd-digit, 0'w-word, 0's-space, 0'h-horizontal, 0'v-vertical]), named_set(Name, Modes, Set) }
    ),
    { Code == Lower -> Part = Set ; Part = ['[^', Set, ']'] }.

property([0'^|Codes], ['[^', Set, ']']) :- !, property(Codes, Set).
property(`L&`, '\\p{LC}') :- !.
property(Codes, ['\\p{', Name, '}']) :- atom_codes(Name, Codes).

named_set(Name, Modes, ['[', Members, ']']) :-
    set(Name, Ascii, Unicode), !, ( memberchk(unicode, Modes) -> Members = Unicode ; Members = Ascii ).

% The members of each named set, without and with the option `ucp(true)`.
set(alpha, 'A-Za-z', '\\p{L}').
set(alnum, '0-9A-Za-z', '\\p{L}\\p{N}').
set(word, '0-9A-Za-z_', '\\p{L}\\p{N}_').
set(digit, '0-9', '\\p{Nd}').
set(lower, 'a-z', '\\p{Ll}').
set(upper, 'A-Z', '\\p{Lu}').
set(space, '\\t-\\r ', '\\t-\\r\\x{85}\\x{180e}\\p{Z}').
set(blank, '\\t ', '\\t\\x{180e}\\p{Zs}').
set(cntrl, '[:cntrl:]', '\\p{Cc}').
set(punct, '[:punct:]', '[:punct:]\\p{P}').
set(graph, '[:graph:]', '\\p{L}\\p{M}\\p{N}\\p{P}\\p{S}\\p{Cf}').
set(print, '[:print:]', '\\p{L}\\p{M}\\p{N}\\p{P}\\p{S}\\p{Cf}\\p{Zs}').
set(xdigit, Members, Members) :- Members = '0-9A-Fa-f'.
set(ascii, Members, Members) :- Members = '[:ascii:]'.
set(horizontal, Members, Members) :- Members = '\\t\\x{180e}\\p{Zs}'.
set(vertical, Members, Members) :- Members = '\\n-\\r\\x{85}\\x{2028}\\x{2029}'.

count(Count) --> digits([First|Rest]), { number_codes(Count, [First|Rest]) }.

identifier(Name) --> name_codes([First|Rest]), { First > 0'9, atom_codes(Name, [First|Rest]) }.

name_codes(Codes) --> ( [Code], { is_name_code(Code) } -> { Codes = [Code|Rest] }, name_codes(Rest) ; { Codes = [] } ).

is_name_code(Code) :- Code < 128, code_type(Code, csym).
