% The patterns of a shell. Braces and escapes are dealt with here, and the crate glob does the rest.

:- module(wildcards, [wildcard_match/2, wildcard_match/3, expand_file_name/2]).

%! wildcard_match(+Pattern, +Text)
%! wildcard_match(+Pattern, +Text, +Options)
%  The text fits a pattern in which `?` is any character, `*` any number of them, `[a-z_]` one of those,
%  `{this,that}` either pattern, and `\` an escape. The option is `case_sensitive(false)`.
wildcard_match(Pattern, Text) :- wildcard_match(Pattern, Text, []).
wildcard_match(Pattern, Text, Options) :-
    '$check_options'(Options, wildcard_option, [case_sensitive-boolean]),
    (   option(case_sensitive(false), Options) -> string_lower(Pattern, Source), string_lower(Text, Subject)
    ;   Source = Pattern, Subject = Text
    ),
    parsed(Source, Items), phrase(alternative(Items), Plain), fits(Plain, Subject), !.

% A list of characters, `any`, `star`, `set(Ranges)` and `either(Lists)`.
parsed(Pattern, Items) :- string_chars(Pattern, Chars), phrase(items([], Items), Chars).

items(Stops, [Item|Items]) --> [Char], { \+ memberchk(Char, Stops) }, !, item(Char, Item), items(Stops, Items).
items(_, []) --> [].

item(?, any) --> !.
item(*, star) --> !.
item('[', set(Ranges)) --> !, ranges(Ranges).
item('{', either(Lists)) --> !, choices(Lists).
item(\, Char) --> [Char], !.
item(Char, Char) --> [].

ranges([]) --> [']'], !.
ranges([Low-High|Ranges]) --> member_char(Low), ( [-], \+ [']'] -> member_char(High) ; { High = Low } ), ranges(Ranges).

member_char(Char) --> ( [\, Char] -> [] ; [Char] -> [] ; { unmatched('[') } ).

choices([Items|Lists]) -->
    items([',', '}'], Items), ( [','] -> choices(Lists) ; ['}'] -> { Lists = [] } ; { unmatched('{') } ).

unmatched(Bracket) :-
    format(atom(Message), "a ~w in the pattern is not closed; \\~w is the character itself", [Bracket, Bracket]),
    throw(error(syntax_error(unmatched_bracket), context(_, Message))).

% Each pattern without braces that the items stand for.
alternative([]) --> [].
alternative([Item|Items]) --> ( { Item = either(Lists) } -> { member(List, Lists) }, alternative(List) ; [Item] ), alternative(Items).

fits(Items, Text) :- phrase(glob(Items), Chars), '$glob_match'(Chars, Text).

% In the crate's notation, `**` is special and brackets are the only escape.
glob([]) --> [].
glob([star, star|Items]) --> !, glob([star|Items]).
glob([Item|Items]) --> glob_item(Item), glob(Items).

glob_item(any) --> !, [?].
glob_item(star) --> !, [*].
% A `]` is a member only at the start, and a `!` only elsewhere, so an empty range comes before the rest.
glob_item(set(Ranges)) --> !,
    ['['], ( { member(Low-High, Ranges), Low @=< ']', ']' @=< High } -> [']'] ; [] ), [z, -, a],
    foldl(glob_range, Ranges), [']'].
glob_item(Char) --> ( { memberchk(Char, [?, *, '[']) } -> ['[', Char, ']'] ; [Char] ).

glob_range(Low-High) --> ( { Low == ']' } -> [^] ; [Low] ), [-], ( { High == ']' } -> [\] ; [High] ).

%! expand_file_name(+Pattern, -Paths)
%  The paths, in order, that fit a pattern of wildcard_match/2, once a first `~` and each `$NAME` are
%  filled in from the environment. A name without wildcards is given whether it exists or not.
expand_file_name(Pattern, Paths) :-
    string_codes(Pattern, Codes), phrase(( home(Filled, Rest), variables(Rest) ), Codes), parsed(Filled, Items),
    (   is_plain(Items) -> atom_chars(Path, Items), Paths = [Path]
    ;   findall(Path, ( phrase(alternative(Items), Plain), path(Plain, '', Path) ), Found), sort(Found, Paths)
    ).

home(Filled, Rest) -->
    (   "~"
    ->  string_without(`/`, User),
        { User == [] -> value('HOME', Filled, Rest) ; atom_codes(Name, User), existence_error(user, Name) }
    ;   { Filled = Rest }
    ).

variables(Filled) -->
    (   "$", ( "{", variable(Name), "}" | variable(Name) ) -> { value(Name, Filled, Rest) }, variables(Rest)
    ;   "\\", [Code] -> { Filled = [0'\\, Code|Rest] }, variables(Rest)
    ;   [Code] -> { Filled = [Code|Rest] }, variables(Rest)
    ;   { Filled = [] }
    ).

variable(Name) --> csymf(First), name_codes(Rest), { atom_codes(Name, [First|Rest]) }.

name_codes(Codes) --> ( csym(Code) -> { Codes = [Code|Rest] }, name_codes(Rest) ; { Codes = [] } ).

% The characters of a value are escaped, since they are no wildcards.
value(Name, Filled, Rest) :-
    ( getenv(Name, Value) -> true ; existence_error(variable, Name) ),
    atom_codes(Value, Codes), foldl(escaped, Codes, Filled, Rest).

escaped(Code) --> [0'\\, Code].

is_plain(Items) :- is_of_type(chars, Items).

% Each path that exists and is Before followed by a text that fits the items.
path(Items, Before, Path) :-
    ( append(Step, [/|Rest], Items) -> true ; Step = Items, Rest = none ),
    step(Step, Before, Name), atom_concat(Before, Name, Here),
    (   Rest == none -> access_file(Here, exist), Path = Here
    ;   atom_concat(Here, /, Folder), path(Rest, Folder, Path)
    ).

step(Step, _, Name) :- is_plain(Step), !, atom_chars(Name, Step).
step(Step, Before, Name) :-
    ( Before == '' -> Folder = '.' ; Folder = Before ),
    exists_directory(Folder), access_file(Folder, read), directory_files(Folder, Names), member(Name, Names),
    ( sub_atom(Name, 0, 1, _, '.') -> Step = ['.'|_] ; true ),
    fits(Step, Name).
