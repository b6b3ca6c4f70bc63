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
%  Describes `Name` or `Name/Arity`. `help(puzzle)` says how to write a puzzle.
help(Predicate) :-
    must_be(nonvar, Predicate),
    (   Predicate = Name/Arity -> true
    ;   Predicate = Name//Visible -> Arity is Visible + 2
    ;   Name = Predicate
    ),
    must_be(atom, Name),
    '$documentation'(Entries),
    (   memberchk(Name, [puzzle, move, heuristic]), memberchk(doc(puzzle_solve, _, _, _, _), Entries)
    ->  '$puzzle_guide'(Name, Lines),
        forall(member(Line, Lines), writeln(Line))
    ;   \+ memberchk(doc(Name, Arity, _, _, _), Entries)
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

% `doc(Name, Arity, Library, Signature, Text)` for the builtins in the order of their table, and then for each library in
% the order of its text. There, lines of `%! name(+Mode, -Mode)` are followed by the `%  ` lines that they share.
'$documentation'(Entries) :-
    '$help_sources'(Builtins, Libraries),
    findall(Entry, ( member(Row, Builtins), '$builtin_entry'(Row, Entry) ; member(Row, Libraries), '$library_entry'(Row, Entry) ),
            Entries).

'$builtin_entry'([Written, Modes, Text], doc(Name, Arity, system, Signature, Text)) :-
    \+ sub_string(Written, 0, _, _, "$"), atom_string(Name, Written),
    (   Modes == "" -> Arity = 0, Signature = Written
    ;   '$count_modes'(Modes, Arity), atomics_to_string([Name, "(", Modes, ")"], Signature)
    ).

'$library_entry'([File, Source], doc(Name, Arity, Library, Signature, Text)) :-
    ( sub_string(File, 0, _, _, "system/") -> Library = system ; atom_string(Library, File) ),
    sub_string(Source, Before, 4, _, "\n%! "), Start is Before + 4,
    '$help_line'(Source, Start, Signature, End), '$help_lines'(Source, End, Lines),
    atomic_list_concat(Lines, ' ', Joined), atom_string(Joined, Text),
    ( string_concat(Head, "//", Signature) -> Hidden = 2 ; Head = Signature, Hidden = 0 ),
    ( split_string(Head, "(", "", [Quoted, Modes|_]) -> '$count_modes'(Modes, Count) ; Quoted = Head, Count = 0 ),
    split_string(Quoted, "", "'", [Written]), atom_string(Name, Written), Arity is Count + Hidden.

'$count_modes'(Modes, Count) :- split_string(Modes, ",", "", Parts), length(Parts, Count).

% A comment's line is never longer than this.
'$help_line'(Source, Start, Line, End) :-
    string_length(Source, Size), Most is min(400, Size - Start), sub_string(Source, Start, Most, _, Rest),
    once(sub_string(Rest, Length, 1, _, "\n")), sub_string(Rest, 0, Length, _, Raw), split_string(Raw, "", " \r", [Line]), End is Start + Length.

'$help_lines'(Source, At, Lines) :-
    (   sub_string(Source, At, 4, _, Mark), ( Mark == "\n%! " -> Lines = Rest ; Mark == "\n%  ", Lines = [Line|Rest] )
    ->  Start is At + 4, '$help_line'(Source, Start, Line, End), '$help_lines'(Source, End, Rest)
    ;   Lines = []
    ).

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
