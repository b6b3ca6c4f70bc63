% Writes docs/reference.md from the help text of the builtins and the libraries:
%
%     cargo run -- tests/reference.pl -g reference > docs/reference.md

reference :-
    findall(doc(Name, Count, Library, Signature, Text), help_text(Name/Count, Library, Signature, Text), Entries),
    findall(Library, member(doc(_, _, Library, _, _), Entries), All), sort(All, Sorted),
    select(system, Sorted, Libraries), !,
    format("# Predicate reference~n~n\c
            Every library loads on first use. A mode is `+` for an input, `-` for an output, `?` for either, `@` for a term~n\c
            that is not bound any further, and `:` for a goal or a name in a module. `//` marks a grammar rule.~n~n\c
            This page is generated from the builtin table and the libraries' comments by~n\c
            `cargo run -- tests/reference.pl -g reference > docs/reference.md`.~n~n\c
            [Built in](#built-in) · [Arithmetic functions](#arithmetic-functions)"),
    forall(member(Library, Libraries), link(Library)),
    format("~n~n## Built in~n"), sort(1, @=<, Entries, ByName), table(system, ByName),
    format("~n## Arithmetic functions~n~n| Arity | Functions |~n|---|---|~n"),
    forall(setof(Function, function(Function, Arity), Names), functions(Arity, Names)),
    forall(member(Library, Libraries), ( format("~n## ~w~n", [Library]), table(Library, Entries) )).

link(Library) :-
    atomic_list_concat(Parts, /, Library), atomic_list_concat(Parts, Anchor),
    format(" ·~n[~w](#~w)", [Library, Anchor]).

function(Name, Arity) :- current_arithmetic_function(Head), functor(Head, Name, Arity).

functions(Arity, Names) :-
    format("| ~d |", [Arity]), forall(member(Name, Names), format(" `~w`", [Name])), format(" |~n").

% Neighbours with one text share a row.
table(Library, Entries) :-
    findall(Text-Signature, member(doc(_, _, Library, Signature, Text), Entries), Pairs),
    group_pairs_by_key(Pairs, Rows),
    format("~n| Predicate | Meaning |~n|---|---|~n"),
    forall(member(Text-Signatures, Rows),
           ( atomic_list_concat(Signatures, '`<br>`', Joined),
             format("| `~@` | ~@ |~n", [cell(Joined), cell(Text)]) )).

cell(Text) :- atomic_list_concat(Parts, '|', Text), atomic_list_concat(Parts, '\\|', Escaped), write(Escaped).
