% Text made of lines, and conversions that are rarely needed.

:- module(strings, [
    string_lines/2, text_concat/3, term_string/3, atom_to_term/3, sub_atom_icasechk/3,
    atomic_concat/3, get_string_code/3, text_length/2, atomics_to_string/3, write_length/3, dedent_lines/3,
    indent_lines/3, indent_lines/4
]).
:- meta_predicate indent_lines(1, +, +, -).

%! string_lines(?String, ?Lines)
%  A text and its lines. A last line needs no ending to be split off, and gets one when joined.
string_lines(String, Lines) :-
    (   var(String)
    ->  append(Lines, [""], Ended), atomic_list_concat(Ended, '\n', Atom), atom_string(Atom, String)
    ;   split_string(String, "\n", "\r", Parts),
        ( append(Found, [""], Parts), Lines = Found -> true ; Lines = Parts )
    ).

%! dedent_lines(+Text, -String, +Options)
%  Removes the indentation that all lines but the blank ones share. `chars(Text)` gives its characters, in place of
%  space and tab, and `tab(Width)` turns its tabs into spaces first.
dedent_lines(Text, String, Options) :-
    '$check_options'(Options, dedent_option, [chars-text, tab-nonneg]),
    option(chars(Given), Options, " \t"), string_codes(Given, Blanks), option(tab(Width), Options, 0),
    split_string(Text, "\n", "", Lines), maplist(indented(Blanks, Width), Lines, Pairs),
    findall(Indent, ( member(Indent-Rest, Pairs), Rest \== [], Rest \== `\r` ), Indents),
    ( Indents = [First|Others] -> foldl(common_start, Others, First, Shared) ; Shared = none ),
    maplist(dedented(Shared), Pairs, Shorter), atomics_to_string(Shorter, "\n", String).

indented(Blanks, Width, Line, Indent-Rest) :- string_codes(Line, Codes), indentation(Codes, Blanks, Width, 0, Indent, Rest).

indentation([0'\t|Codes], Blanks, Width, Column, [0'\s|Indent], Rest) :- Width > 0, !,
    Next is Column + 1, ( Next mod Width =:= 0 -> Left = Codes ; Left = [0'\t|Codes] ),
    indentation(Left, Blanks, Width, Next, Indent, Rest).
indentation([Code|Codes], Blanks, Width, Column, [Code|Indent], Rest) :- memberchk(Code, Blanks), !,
    Next is Column + 1, indentation(Codes, Blanks, Width, Next, Indent, Rest).
indentation(Rest, _, _, _, [], Rest).

common_start([Code|These], [Code|Those], [Code|Shared]) :- !, common_start(These, Those, Shared).
common_start(_, _, []).

dedented(Shared, Indent-Rest, Line) :-
    ( append(Shared, Kept, Indent) -> append(Kept, Rest, Codes) ; Codes = Rest ), string_codes(Line, Codes).

%! indent_lines(+Prefix, +Text, -String)
%! indent_lines(:Test, +Prefix, +Text, -String)
%  Puts Prefix before each line that is not blank, or that passes the test.
indent_lines(Prefix, Text, String) :- indent_lines(is_not_blank, Prefix, Text, String).
indent_lines(Test, Prefix, Text, String) :-
    split_string(Text, "\n", "", Lines), maplist(prefixed(Test, Prefix), Lines, Longer), atomics_to_string(Longer, "\n", String).

is_not_blank(Line) :- \+ split_string(Line, "", " \t", [""]).

prefixed(Test, Prefix, Line, Longer) :- ( call(Test, Line) -> string_concat(Prefix, Line, Longer) ; Longer = Line ).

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
%  How many characters write_term/2 would write. With `max_length(Most)`, fails if they are more.
write_length(Term, Length, Options) :-
    '$check_options'(Options, write_option, [max_length-nonneg]),
    select_option(max_length(Most), Options, Style, inf),
    format(string(Text), "~W", [Term, Style]), string_length(Text, Length), Length =< Most.
