% Explains the mistakes that make a search fail at once, and errors inside moves.

% A dead end that was given with from/1 is no mistake.
warn_if_stuck(Problem, Options) :-
    (   stuck(Problem, Kind, Text),
        \+ ( Kind == conditions, memberchk(from(_), Options) )
    ->  print_message(warning, format("~w", [Text]))
    ;   true
    ).

% Why no move applies to the start.
stuck(Problem, Kind, Text) :-
    Problem = problem(Start, Mover, _, _, _, _),
    Defined = defined(_, _),
    once(layer(Mover, Defined)),
    \+ successor(Defined, Start, _, _, _),
    \+ at_goal(Problem, Start),
    once(reason(Defined, Start, Kind, Format, Arguments)),
    format(string(Reason), Format, Arguments),
    term_text(Start, Shown),
    format(string(Text), "no move applies to the start, ~w: ~w", [Shown, Reason]).

reason(Mover, Start, form, "~w ~w", [Where, Problem]) :-
    malformed(Mover, Start, Source, Problem),
    source_text(Source, Where).
reason(Mover, Start, Kind, Format, Arguments) :-
    findall(State-Source, move_clause(Mover, State, _, Source), Heads),
    (   Heads == []
    ->  Kind = form, Format = "there are no moves; write move(Name, State, Next)", Arguments = []
    ;   member(Alike-_, Heads), same_shape(Alike, Start)
    ->  Kind = conditions, Arguments = [],
        Format = "no clause of move(Name, State, Next) accepts it as its State"
    ;   Heads = [Expected-Source|_],
        Kind = shape,
        Format = "it has another shape than the moves take; ~w expects ~w~w",
        source_text(Source, Where),
        term_text(Expected, Shown),
        (   is_list(Expected), is_list(Start), length(Expected, Wanted), length(Start, Given), Wanted =\= Given
        ->  format(string(Sizes), ", a list of ~d and not of ~d", [Wanted, Given])
        ;   Sizes = ""
        ),
        Arguments = [Where, Shown, Sizes]
    ).

% Each clause of the moves, with the state that it takes, and the goal that runs it alone.
move_clause(defined(Module, Arities), State, Owner:Body, clause(Head, Place)) :-
    member(Arity, Arities),
    move_head(Arity, _, State, _, _, Head),
    '$properties'(Module:Head, ['$module'(Owner)|Properties]),
    memberchk(number_of_clauses(_), Properties),
    clause_at(Owner:Head, Body, Place).

same_shape(Pattern, Term) :-
    (   var(Pattern)
    ->  true
    ;   compound(Pattern)
    ->  compound(Term), Pattern =.. [Name|Patterns], Term =.. [Name|Terms], maplist(same_shape, Patterns, Terms)
    ;   atomic(Term),
        ( Pattern == [] -> Term == [] ; Term \== [] )
    ).

malformed(defined(Module, Arities), Start, clause(Head, Place), Problem) :-
    member(Arity, Arities),
    functor(Head, move, Arity),
    predicate_property(Module:Head, number_of_clauses(_)),
    clause_at(Module:Head, _, Place),
    wrong_form(Head, Start, Problem).

wrong_form(move(Name, Change), Start, Problem) :-
    (   nonvar(Change), Change = (State -> Next)
    ->  advice("has the wrong arrow for the form move(Name, State --> Next)", move(Name, (State --> Next)), Problem)
    ;   nonvar(Change), Change = (_ --> _)
    ->  fail
    ;   ( nonvar(Change) ; \+ atom(Name), same_shape(Name, Start) )
    ->  Problem = "has no name for the move; write move(Name, State, Next) or move(Name, State --> Next)"
    ).
wrong_form(move(State, Next, Cost), Start, Problem) :-
    ( number(Cost) -> \+ number(Start) ; var(Cost), State == Start ),
    advice("looks like an edge with a cost, but lacks the name in move(Name, State, Next, Cost)",
           move(to(Next), State, Next, Cost), Problem).

advice(Fault, Better, Problem) :-
    (   Better = move(Name, (State --> Next))
    ->  copy_term([Name, State, Next], Parts),
        numbervars(Parts, 0, _),
        maplist(term_text, Parts, Texts),
        format(string(Shown), "move(~w, ~w --> ~w)", Texts)
    ;   term_text(Better, Shown)
    ),
    format(string(Problem), "~w; write ~w", [Fault, Shown]).

% Throws an error again, with the state in which it arose and the clause that raised it.
raised(Formal, Context, Mover, State, Caller) :-
    (   Formal \= resource_error(_),
        ( var(Context) -> true ; Context = context(Culprit, Old) -> Culprit \== Caller ; Context = _/_ )
    ->  (   once(layer(Mover, defined(Module, Arities))),
            move_clause(defined(Module, Arities), State, Body, clause(_, Place)),
            catch(( call(Body), fail ), error(_, _), true)
        ->  place(Place, Where),
            format(atom(New), "in the move at ~w, from the state ~q", [Where, State])
        ;   format(atom(New), "at the state ~q", [State])
        ),
        ( atomic(Old) -> atomic_list_concat([Old, New], '; ', Message) ; Message = New ),
        '$rethrow'(error(Formal, context(Culprit, Message)))
    ;   '$rethrow'(error(Formal, Context))
    ).
