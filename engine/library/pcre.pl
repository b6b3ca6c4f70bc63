% Regular expressions in the notation of PCRE. pcre/notation.pl translates them for the matcher.

:- module(pcre, [re_match/2, re_match/3, re_replace/4, re_replace/5, re_split/3, re_split/4,
                 re_compile/3, re_flush/0, re_matchsub/3, re_matchsub/4, re_foldl/6]).
:- meta_predicate re_foldl(3, +, +, ?, ?, +).
:- dynamic translation/4.

%! re_match(+Pattern, +Text)
%! re_match(+Pattern, +Text, +Options)
%  The pattern occurs in the text. In `Pattern/Flags`, the flags `i`, `m`, `s` and `x` stand for the options
%  `caseless(true)`, `multiline(true)`, `dotall(true)` and `extended(true)`. Other options are `start(Index)`,
%  and `anchored`, `endanchored`, `bol`, `eol`, `empty_atstart`, `dollar_endonly`, `greedy`, `literal`,
%  `auto_capture` and `ucp`, each `true` or `false`.
re_match(Pattern, Text) :- re_match(Pattern, Text, []).
re_match(Pattern, Text, Options) :-
    prepared(Pattern, Options, regex(Regex, _, _, Start)), '$re_match'(Regex, Text, Start).

%! re_matchsub(+Pattern, +Text, -Groups)
%! re_matchsub(+Pattern, +Text, -Groups, +Options)
%! re_foldl(:Goal, +Pattern, +Text, ?Start, ?End, +Options)
%  The groups of the first match as a dict, or a fold over those of each match. They are strings, or as the flag `a` or `t`
%  or `capture_type(Type)` says. A name that ends in `_S`, `_A`, `_I`, `_F`, `_N` or `_T` gives its group a type of its own.
re_matchsub(Pattern, Text, Groups) :- re_matchsub(Pattern, Text, Groups, []).
re_matchsub(Pattern, Text, Groups, Options) :- matches(Pattern, Text, Options, false, [Found]), Groups = Found.
re_foldl(Goal, Pattern, Text, Start, End, Options) :- matches(Pattern, Text, Options, true, Dicts), foldl(Goal, Dicts, Start, End).

matches(Pattern, Text, Options, All, Dicts) :-
    prepared(Pattern, Options, regex(Regex, Names, Modes, Start)),
    ( member(Flag-Type, [a-'A', t-'T', r-'R']), memberchk(Flag, Modes) -> true ; Type = 'S' ),
    '$re_pieces'(Regex, Text, Start, All, Pieces), exclude(string, Pieces, Matches), maplist(groups(Names, Type), Matches, Dicts).

groups(Names, Type, Texts, Dict) :- captures(Texts, 0, Names, Type, Pairs), dict_create(Dict, re_match, Pairs).

% The last groups are left out if they took no part in the match.
captures(Texts, _, _, _, []) :- maplist(==(''), Texts), !.
captures([Text|Texts], Number, Names, Default, [Key-Value|Pairs]) :-
    (   \+ memberchk(_-Number, Names) -> Key = Number, Type = Default
    ;   memberchk(Name-Number, Names),
        (   sub_atom(Name, Before, 2, 0, Suffix), atom_concat('_', Type, Suffix), sub_atom('SAIFNTRL', _, 1, _, Type)
        ->  sub_atom(Name, 0, Before, _, Key)
        ;   Key = Name, Type = Default
        )
    ),
    (   Type == 'S' -> atom_string(Text, Value)
    ;   Type == 'A' -> atom_string(Value, Text)
    ;   memberchk(Type, ['R', 'L']) -> '$unsupported_option'(regex_option, capture_type(range))
    ;   term_string(Value, Text)
    ),
    Next is Number + 1, captures(Texts, Next, Names, Default, Pairs).

%! re_replace(+Pattern, +With, +Text, -Replaced)
%! re_replace(+Pattern, +With, +Text, -Replaced, +Options)
%  Replaces the first match, or with the flag `g` each. In With, `$1`, `\1`, `$name` and `${name}` are
%  groups, and `$` and `\` are doubled to stand for themselves. The flag `a` makes Replaced an atom.
re_replace(Pattern, With, Text, Replaced) :- re_replace(Pattern, With, Text, Replaced, []).
re_replace(Pattern, With, Text, Replaced, Options) :-
    prepared(Pattern, Options, regex(Regex, Names, Modes, Start)),
    string_codes(With, Codes), phrase(template(Template), Codes),
    ( memberchk(g, Modes) -> All = true ; All = false ),
    '$re_pieces'(Regex, Text, Start, All, Pieces),
    foldl(filled(Template, Names), Pieces, Parts, []), atomics_to_string(Parts, String),
    ( memberchk(a, Modes) -> atom_string(Found, String) ; Found = String ),
    Replaced = Found.

template([Item|Items]) -->
    (   "$$" -> { Item = $ }
    ;   "\\\\" -> { Item = (\) }
    ;   ( "$" | "\\" ), ( "{", key(Key), "}" | key(Key) ) -> { Item = group(Key) }
    ;   [Code], { char_code(Item, Code) }
    ), !,
    template(Items).
template([]) --> [].

key(Key) --> ( count(Key) -> [] ; identifier(Key) ).

filled(Template, Names, Piece) --> ( { string(Piece) } -> [Piece] ; foldl(fill(Names, Piece), Template) ).

fill(Names, Groups, Item) -->
    (   { Item = group(Key) }
    ->  {   ( integer(Key) -> Number = Key ; memberchk(Key-Number, Names) ), nth0(Number, Groups, Text) -> true
        ;   throw(error(existence_error(key, Key),
                        context(_, 'the pattern has no such group; double a $ or \\ that stands for itself')))
        },
        [Text]
    ;   [Item]
    ).

%! re_split(+Pattern, +Text, -Parts)
%! re_split(+Pattern, +Text, -Parts, +Options)
%  The texts between the matches and the matches themselves, by turns. The flag `a` makes them atoms,
%  and `n` numbers where it can.
re_split(Pattern, Text, Parts) :- re_split(Pattern, Text, Parts, []).
re_split(Pattern, Text, Parts, Options) :-
    prepared(Pattern, Options, regex(Regex, _, Modes, Start)),
    '$re_pieces'(Regex, Text, Start, true, Pieces), maplist(part(Modes), Pieces, Found), Parts = Found.

part(Modes, Piece, Part) :-
    ( Piece = [String|_] -> true ; String = Piece ),
    (   memberchk(n, Modes) -> string_codes(String, Codes), name(Part, Codes)
    ;   memberchk(a, Modes) -> atom_string(Part, String)
    ;   Part = String
    ).

%! re_compile(+Pattern, -Regex, +Options)
%  Checks a pattern, and gives a term that stands for it with its options.
re_compile(Pattern, '$regex'(Pattern, Options), Options) :- ignore(re_match(Pattern, "", [start(0)|Options])).

%! re_flush
%  Forgets the patterns that were translated.
re_flush :- retractall(translation(_, _, _, _)).

% Gives `regex(Text, Names, Modes, Start)`. Names has `Name-Number` for each named group.
prepared(Pattern, Options, Regex) :-
    (   nonvar(Pattern), Pattern = '$regex'(Inner, Own)
    ->  must_be(list, Options), must_be(list, Own), append(Options, Own, All), prepared(Inner, All, Regex)
    ;   nonvar(Pattern), Pattern = Source/Flags -> prepared(Source, Flags, Options, Regex)
    ;   prepared(Pattern, '', Options, Regex)
    ).

prepared(Source, Flags, Options, regex(Text, Names, Modes, Start)) :-
    (   Options == [] -> Start = 0, Others = []
    ;   select_option(start(Start), Options, Others, 0), must_be(ground, Others)
    ),
    ( atom(Flags) -> true ; must_be(ground, Flags) ),
    ( atom(Source) -> Key = Source ; string_concat(Source, "", String), atom_string(Key, String) ),
    (   translation(Key, Flags-Others, Text, Names-Modes) -> true
    ;   modes(Flags, Others, Modes), atom_codes(Key, Codes), translated(Codes, Modes, Text, Names),
        ( predicate_property(translation(_, _, _, _), number_of_clauses(256)) -> re_flush ; true ),
        assertz(translation(Key, Flags-Others, Text, Names-Modes))
    ).

% The sorted list of the modes that flags and options turn on.
modes(Flags, Options, Modes) :-
    atom_chars(Flags, Letters), must_be(list(oneof([i, m, s, x, g, a, n, r, t])), Letters),
    (   Options == [] -> Given = []
    ;   findall(Name-boolean, ( mode(Option, _), Option =.. [Name, _], Name \== capture_type ), Switches),
        option_rules(Rules), append(Switches, Rules, All), '$check_options'(Options, regex_option, All),
        findall(Mode, ( mode(Option, Mode), option(Option, Options) ), Given)
    ),
    append(Letters, Given, Unsorted), sort(Unsorted, Modes).

mode(caseless(true), i).
mode(multiline(true), m).
mode(dotall(true), s).
mode(extended(true), x).
mode(greedy(false), 'U').
mode(ungreedy(true), 'U').
mode(capture_type(atom), a).
mode(capture_type(term), t).
mode(capture_type(range), r).
mode(anchored(true), anchored).
mode(endanchored(true), end_anchored).
mode(bol(false), not_line_start).
mode(eol(false), not_line_end).
mode(empty_atstart(false), must_advance).
mode(dollar_endonly(true), dollar_at_end).
mode(literal(true), literal).
mode(auto_capture(false), only_named).
mode(no_auto_capture(true), only_named).
mode(ucp(true), unicode).

% The options that only tune PCRE's own matcher, such as `jit` and `optimise`, need no rule.
option_rules([
    capture_type-oneof([string, atom, range, term]), empty-only([true]),
    newline-only([lf]), newline2-only([lf]), bsr-only([unicode]), bsr2-only([unicode]), compat-only([]),
    firstline-only([false]), dupnames-only([false]), extended_more-only([false]),
    partial_soft-only([false]), partial_hard-only([false]), dfa_restart-only([false]),
    dfa_shortest-only([false]), allow_empty_class-only([false]), alt_bsux-only([false]),
    extra_alt_bsux-only([false]), alt_circumflex-only([false]), alt_verbnames-only([false]),
    auto_callout-only([false]), match_unset_backref-only([false]), never_utf-only([false]),
    never_ucp-only([false])
]).
