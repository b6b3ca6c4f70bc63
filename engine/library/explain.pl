% Why a goal succeeds, and why it fails.
%
% A proof is `proved(Goal, Place, Proofs)`: the clause at Place, with the proofs of its conditions.
% A failure is `failed(Goal, Place, Reasons)`: a condition of the clause at Place, with the failures of
% its own conditions or, for a negation, the proofs that stood in its way. A place is `File:Line`,
% `asserted`, `built_in`, `tabled` for an answer that could not be derived again, or `query`.
% Strict ISO keeps static clauses private, so there it is `unknown`.

:- module(explain, [explain/2, explain_failure/2, print_explanation/1, why/1, why_not/1]).
:- meta_predicate explain(0, -), explain_failure(0, -), why(0), why_not(0).

% A failure keeps at most this many reasons, to this depth.
most_reasons(20).
deepest_reason(30).

%! explain(:Goal, -Proof)
%  Each answer of Goal, with its proof as `proved(Goal, File:Line, Proofs)`.
explain(Qualified, Proof) :-
    strip_module(Qualified, Module, Goal),
    phrase(called(Goal, Module, in(query, none, [])), Proofs),
    ( Proofs = [Only], Only = proved(Proved, _, _), Proved == Goal -> Proof = Only ; Proof = proved(Goal, query, Proofs) ).

%! explain_failure(:Goal, -Failure)
%  Goal has no answer, for the reasons in `failed(Goal, query, Reasons)`. Each reason is a condition that failed, with the place of its clause and its own reasons.
explain_failure(Qualified, Failure) :-
    strip_module(Qualified, Module, Goal), Log = log([], 0),
    \+ phrase(called(Goal, Module, in(query, Log, [])), _),
    reasons(Log, Reasons),
    (   Reasons = [failed(Failed, _, Own)], Failed =@= Goal -> Failure = failed(Goal, query, Own)
    ;   Failure = failed(Goal, query, Reasons)
    ).

%! why(:Goal)
%  Prints the proof of each answer.
why(Goal) :- explain(Goal, Proof), print_explanation(Proof).

%! why_not(:Goal)
%  Prints the conditions that make Goal fail. If it has an answer, says so and fails.
why_not(Goal) :-
    (   explain_failure(Goal, Failure) -> print_explanation(Failure)
    ;   format("The goal does not fail; why/1 shows its proof.~n"), fail
    ).

% The context is `in(Place, Log, Open)`: the clause in hand, where failures are noted, and the tabled
% answers whose proofs are being sought.
called(Goal, Module, Context) --> { '$level'(Level) }, body(Goal, Module, Level, Context).

body(Goal, Module, _, _) --> { \+ callable(Goal) }, !, { call(Module:Goal) }.
body(true, _, _, _) --> !.
body(!, _, Level, _) --> !, { '$cut'(Level) }.
body(Module:Goal, _, Level, Context) --> !, { must_be(atom, Module) }, body(Goal, Module, Level, Context).
body((First, Second), Module, Level, Context) --> !, body(First, Module, Level, Context), body(Second, Module, Level, Context).
body((Either ; Or), Module, Level, Context) --> !,
    (   { nonvar(Either), Either = (If -> Then) } -> ( called(If, Module, Context) -> { Next = Then } ; { Next = Or } )
    ;   { nonvar(Either), Either = (If *-> Then) } -> ( called(If, Module, Context) *-> { Next = Then } ; { Next = Or } )
    ;   { Next = Either ; Next = Or }
    ),
    body(Next, Module, Level, Context).
body((If -> Then), Module, Level, Context) --> !, ( called(If, Module, Context) -> body(Then, Module, Level, Context) ).
body((If *-> Then), Module, Level, Context) --> !, called(If, Module, Context), body(Then, Module, Level, Context).
body(once(Goal), Module, _, Context) --> !, ( called(Goal, Module, Context) -> [] ).
body(\+ Goal, Module, _, in(Place, Log, _)) --> { Log \== none }, !,
    { \+ ( phrase(called(Goal, Module, in(Place, none, [])), Proofs), note(Log, failed(\+ Goal, Place, Proofs)) ) },
    [proved(\+ Goal, built_in, [])].
body(Call, Module, _, Context) --> { compound(Call), Call =.. [call, Closure|Extra] }, !,
    { strip_module(Module:Closure, Inner, Plain), must_be(callable, Plain), extend_goal(Plain, Extra, Goal) },
    called(Goal, Inner, Context).
body(Goal, Module, _, in(_, none, Open)) --> !, [Proof], { prove(Goal, Module, none, Open, Proof) }.
body(Goal, Module, _, in(Place, Log, Open)) --> [Proof],
    { arg(2, Log, Depth), Deeper is Depth + 1, ( deepest_reason(Depth) -> Own = none ; Own = log([], Deeper) ),
      (   prove(Goal, Module, Own, Open, Proof) *-> true
      ;   reasons(Own, Reasons), note(Log, failed(Goal, Place, Reasons)), fail
      ) }.

note(Log, Failure) :-
    arg(1, Log, Noted), copy_term_nat(Failure, Copy),
    (   ( most_reasons(Most), length(Noted, Most) ; member(Other, Noted), Other =@= Copy ) -> true
    ;   nb_setarg(1, Log, [Copy|Noted])
    ).

reasons(none, []).
reasons(log(Noted, _), Reasons) :- reverse(Noted, Reasons).

prove(Goal, Module, Log, Open, Proof) :-
    (   \+ is_users(Module:Goal) -> call(Module:Goal), Proof = proved(Goal, built_in, [])
    ;   \+ predicate_property(Module:Goal, tabled) -> by_clause(Goal, Module, Log, Open, Proof)
    ;   Open \== [] -> call(Module:Goal), Proof = later(Module:Goal)
    ;   call(Module:Goal) *-> ( derived([], later(Module:Goal), Proof) -> true ; Proof = proved(Goal, tabled, []) )
    ;   Log \== none, by_clause(Goal, Module, Log, [Module:Goal], _), fail
    ).

is_users(Goal) :-
    '$properties'(Goal, Properties), \+ ( member(Kind, [built_in, library, foreign]), memberchk(Kind, Properties) ).

by_clause(Goal, Module, Log, Open, proved(Goal, Place, Proofs)) :-
    predicate_property(Module:Goal, implementation_module(Owner)),
    (   predicate_property(Module:Goal, meta_predicate(Modes))
    ->  Modes =.. [Name|Kinds], Goal =.. [_|Given], maplist(qualified(Module), Kinds, Given, Arguments), Head =.. [Name|Arguments]
    ;   Head = Goal
    ),
    '$level'(Level),
    placed_clause(Owner:Head, Body, Place),
    phrase(body(Body, Owner, Level, in(Place, Log, Open)), Proofs).

qualified(Module, Kind, Given, Argument) :-
    ( ( integer(Kind) ; memberchk(Kind, [:, ^, //]) ), \+ subsumes_term(_:_, Given) -> Argument = Module:Given ; Argument = Given ).

placed_clause(Head, Body, Place) :-
    (   current_prolog_flag(iso, true) -> '$rule'(Head, Body), Place = unknown
    ;   clause(Head, Body, Reference),
        ( clause_property(Reference, file(File)), clause_property(Reference, line_count(Line)) -> Place = File:Line ; Place = asserted )
    ).

% A table has only answers, so each is derived again from other answers, but never from itself.
derived(Open, later(Module:Goal), Proof) :-
    \+ ( member(Other, Open), Other =@= Module:Goal ),
    by_clause(Goal, Module, none, [Module:Goal|Open], Outline),
    derived([Module:Goal|Open], Outline, Proof), !.
derived(Open, proved(Goal, Place, Outlines), proved(Goal, Place, Proofs)) :- maplist(derived(Open), Outlines, Proofs).

%! print_explanation(+Explanation)
%  Prints a proof or a failure as a tree.
print_explanation(Explanation) :-
    copy_term_nat(Explanation, Copy), numbervars(Copy, 0, _, [singletons(true)]), print_tree(Copy, "", "").

print_tree(Explanation, First, Later) :-
    (   Explanation = proved(Goal, Place, Parts) -> Verdict = ""
    ;   Explanation = failed(Goal, Place, Parts) -> Verdict = " fails"
    ;   type_error(explanation, Explanation)
    ),
    format("~w~W~w", [First, Goal, [quoted(true), numbervars(true), spacing(next_argument), max_depth(12)], Verdict]),
    ( Place = File:Line -> file_base_name(File, Name), format("  % ~w:~d~n", [Name, Line]) ; nl ),
    print_branches(Parts, Later).

print_branches([], _).
print_branches([Part|Parts], Margin) :-
    ( Parts == [] -> Fork = "└─ ", Stem = "   " ; Fork = "├─ ", Stem = "│  " ),
    string_concat(Margin, Fork, First), string_concat(Margin, Stem, Later),
    print_tree(Part, First, Later), print_branches(Parts, Margin).
