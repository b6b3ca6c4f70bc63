% The manual at the prompt.
:- module(system, [help/0, help/1, apropos/1, help_text/4, '$write_wrapped'/3]).

%! help
%  Says how to begin.
help :-
    forall(member(Line,
                  [ "End each query with a full stop. After an answer, ; gives the next and Enter stops.",
                    "",
                    "  [file].                 load file.pl; make. loads it again once it has changed",
                    "  [example:oxyd].         load a bundled puzzle; puzzle_solve(Moves). solves it",
                    "  [user].                 type clauses, then Ctrl-D",
                    "  listing(name).          show a predicate's clauses",
                    "  help(name).             describe a predicate; apropos(word). searches for one",
                    "  trace, Goal.            follow a goal step by step",
                    "  time(Goal).             measure a goal",
                    "",
                    "Tab completes a name, Ctrl-C stops a goal, and Ctrl-D leaves."
                  ]),
           writeln(Line)).

%! help(+Predicate)
%  Describes `Name` or `Name/Arity`.
help(Predicate) :-
    must_be(nonvar, Predicate),
    (   Predicate = Name/Arity -> true
    ;   Predicate = Name//Visible -> Arity is Visible + 2
    ;   Name = Predicate
    ),
    must_be(atom, Name),
    '$documentation'(Entries),
    (   \+ memberchk(doc(Name, Arity, _, _, _), Entries)
    ->  format("There is no help for ~q. Try apropos(~q).~n", [Predicate, Name])
    ;   forall(member(doc(Name, Arity, Library, Signature, Text), Entries),
               (   format("~w~t  ~w~78|~n    ", [Signature, Library]),
                   '$write_wrapped'(current_output, Text, 4)
               ))
    ).

%! apropos(+Word)
%  Lists the predicates whose name or description has the word in it.
apropos(Word) :-
    must_be(text, Word),
    text_to_string(Word, String),
    string_lower(String, Wanted),
    '$documentation'(Entries),
    findall(Name/Arity-Text,
            (   member(doc(Name, Arity, _, _, Text), Entries),
                once(( member(Part, [Name, Text]),
                       string_lower(Part, Lower),
                       sub_string(Lower, _, _, _, Wanted) ))
            ),
            Found),
    sort(Found, Sorted),
    (   Sorted == []
    ->  format("Nothing mentions ~w.~n", [String])
    ;   forall(member(Indicator-Text, Sorted),
               ( format("~q~t~26| ", [Indicator]), '$write_wrapped'(current_output, Text, 27) ))
    ).

%! help_text(?Indicator, ?Library, ?Signature, ?Text)
%  What help/1 says of each predicate. Library is `system` for one that is built in.
help_text(Name/Arity, Library, Signature, Text) :-
    '$documentation'(Entries), member(doc(Name, Arity, Library, Signature, Text), Entries).

% Writes the rest of a line. On a terminal, it is broken between words to fit in 80 columns.
'$write_wrapped'(Stream, Text, Indent) :-
    split_string(Text, " ", "", [First|Words]),
    write(Stream, First),
    forall(member(Word, Words),
           (   current_prolog_flag(tty_control, true),
               line_position(Stream, Column),
               string_length(Word, Length),
               Column + Length >= 80
           ->  format(Stream, "~n~*c~w", [Indent, 0'\s, Word])
           ;   format(Stream, " ~w", [Word])
           )),
    nl(Stream).
