% Unfolds rules into facts over slots, by running them on a state whose slots are unknown.
%
% That needs to know what a slot may hold, which is a *range*. The first guess is pieces(Bag): the
% moves only rearrange the start's values. If a fact that results does otherwise, the range is
% domains(Sets), with a set for each slot, which grows until no fact adds to it. Either way, the
% facts then hold for every state that can be reached, and come in the order of the rules' answers.

% The inferences that unfolding may take before any search, and its share of a search's own.
first_allowance(400000).
search_share(12).

unfolded_rows(Start, Mover, Goal, Spent, Shape, Facts, Goals) :-
    start_shape(Start, Shape),
    row(Shape, Start, Row),
    (   Mover = defined(_, _) -> first_allowance(First) ; First = 0 ),
    search_share(Share),
    Allowance is max(First, Spent // Share),
    remembered('$puzzle_moves', Mover-Shape, Allowance, covers(Row), unfold_moves(Mover, Shape, Row), Range-Facts),
    remembered('$puzzle_goals', Goal-Shape-Range, Allowance, nonvar, unfold_goals(Goal, Shape, Range), Goals).

% Gives call(Unfold, Result), or throws its refusal. Either is kept, for the next call with this
% Key whose Result passes Fits. Where the last attempt was a waste, the next gets little time.
remembered(Variable, Key, Allowance, Fits, Unfold, Result) :-
    ( nb_current(Variable, Last) -> true ; Last = none ),
    (   Last = kept(Old, Stamp, Tried, Outcome),
        Old =@= Key,
        is_current(Stamp),
        ( Outcome = done(Found) -> call(Fits, Found) ; Outcome = not_native(_, true) -> Allowance =< Tried ; true )
    ->  true
    ;   first_allowance(First),
        ( Last = kept(_, _, _, not_native(_, true)), Allowance =< First -> Allowed is Allowance // 8 ; Allowed = Allowance ),
        attempt(Unfold, Allowed, Outcome, Called),
        stamp([Key, move|Called], Stamp),
        nb_setval(Variable, kept(Key, Stamp, Allowance, Outcome))
    ),
    ( Outcome = done(Done) -> Result = Done ; throw(Outcome) ).

attempt(Unfold, Allowance, Outcome, Called) :-
    retractall(callee(_, _, _, _)),
    catch(call_with_inference_limit(once(call(Unfold, Result)), Allowance, Ending),
          not_native(Why, Retry),
          Outcome = not_native(Why, Retry)),
    (   nonvar(Outcome)
    ->  true
    ;   Ending == inference_limit_exceeded
    ->  Outcome = not_native("unfolding the rules has not been worth its time"-[], true)
    ;   Outcome = done(Result)
    ),
    findall(Name, retract(callee(Name, _, _, _)), Called).

covers(Row, pieces(Bag)-_) :- msort(Row, Sorted), Sorted == Bag.
covers(Row, domains(Sets)-_) :- maplist(memberchk, Row, Sets).

% The shape

% Lists are opened, and so are other compound terms, unless they stand in a list among others of
% another kind: those are pieces.
start_shape(Start, shape(Slots, State)) :-
    (   skeleton(Start, State, 2048, _)
    ->  term_variables(State, Slots)
    ;   refuse("the state is too large to unfold the rules on", [])
    ),
    ( Slots = [_, _|_] -> true ; refuse("the moves are rules, and the state has no parts", []) ).

skeleton(Term, Shape, Left0, Left) :-
    Left0 > 0,
    Left1 is Left0 - 1,
    (   is_list(Term)
    ->  (   Term = [First|_], compound(First), functor(First, Name, Arity),
            forall(member(Item, Term), functor(Item, Name, Arity))
        ->  foldl(skeleton, Term, Shape, Left1, Left)
        ;   foldl(piece_skeleton, Term, Shape, Left1, Left)
        )
    ;   compound(Term)
    ->  Term =.. [Name|Arguments],
        foldl(skeleton, Arguments, Shapes, Left1, Left),
        Shape =.. [Name|Shapes]
    ;   Left = Left1
    ).

piece_skeleton(Term, Shape, Left0, Left) :-
    ( is_list(Term) -> Part = Term ; Part = piece ),
    skeleton(Part, Shape, Left0, Left).

% Moves and goals

unfold_moves(Mover, Shape, Row, Range-Facts) :-
    findall(Branch, branch(Mover, Branch), Branches),
    msort(Row, Bag),
    (   catch(facts_within(pieces(Bag), Branches, Shape, Found), not_native(_, _), fail)
    ->  Range = pieces(Bag), Facts = Found
    ;   findall([Value], member(Value, Row), Sets),
        grow_domains(32, Sets, Branches, Shape, Range, Facts)
    ).

grow_domains(Rounds, Sets, Branches, Shape, Range, Facts) :-
    ( Rounds > 0 -> true ; refuse("the values in the state are not few", []) ),
    facts_within(domains(Sets), Branches, Shape, Found),
    findall(Slot-Origin, origin(Found, Slot, Origin), Pairs),
    sort(Pairs, Origins),
    Domains =.. [domains|Sets],
    spread(Origins, Domains),
    Domains =.. [_|Grown],
    (   Grown == Sets
    ->  Range = domains(Sets), Facts = Found
    ;   Left is Rounds - 1,
        grow_domains(Left, Grown, Branches, Shape, Range, Facts)
    ).

origin(Facts, Slot, Origin) :-
    member(fact(_, Before, After, _), Facts),
    foldl(mark_slot, Before, 1, _),
    changed(Before, After, 1, Slot, Origin).

mark_slot(Term, Number, Next) :-
    ( var(Term) -> Term = '$slot'(Number) ; true ),
    Next is Number + 1.

changed([Old|Olds], [New|News], Number, Slot, Origin) :-
    (   Old \== New, Slot = Number, Origin = New
    ;   Next is Number + 1, changed(Olds, News, Next, Slot, Origin)
    ).

spread(Origins, Domains) :-
    foldl(receive(Domains), Origins, false, HasGrown),
    ( HasGrown == true -> spread(Origins, Domains) ; true ).

receive(Domains, Slot-Origin, HasGrown0, HasGrown) :-
    ( Origin = '$slot'(Source) -> arg(Source, Domains, Values) ; Values = [Origin] ),
    arg(Slot, Domains, Old),
    append(Values, Old, Both),
    sort(Both, New),
    (   New == Old
    ->  HasGrown = HasGrown0
    ;   length(New, Size),
        ( Size =< 256 -> setarg(Slot, Domains, New), HasGrown = true ; too_many_values )
    ).

% A goal for each clause of the moves, so that a refusal can name its clause.
branch(Mover, branch(Source, State, Name, Next, Cost, Goal)) :-
    move_goal(Mover, State, Name, Next, Cost, Whole),
    (   Mover = defined(_, _)
    ->  clause_branch(Whole, Source, Goal)
    ;   Source = "the search", Goal = Whole
    ).

clause_branch(Module:Head, Source, Goal) :-
    functor(Head, Name, Arity),
    functor(Own, Name, Arity),
    (   '$properties'(Module:Own, ['$module'(Owner)|Properties]),
        memberchk(number_of_clauses(_), Properties),
        \+ has_cut(Owner:Own)
    ->  clause_at(Owner:Own, Body, Place),
        copy_term(clause(Own, Place), Source),
        Goal = (Head = Own, Owner:Body)
    ;   format(string(Source), "~q", [Name/Arity]),
        Goal = Module:Head
    ).

facts_within(Range, Branches, Shape, Facts) :-
    Count = count(0),
    findall(fact(Name, Before, After, Cost),
            (   unknown_state(Shape, Range, Slots, State),
                member(branch(Source, State, Name0, Next, Cost, Goal), Branches),
                blaming(Source, ( prove(Goal, user), outcome(Shape, Next, Cost, Row), count_case(Count) )),
                settled_copy(Slots, Name0-Row, Before, Name-After),
                (   Range = pieces(_), msort(Before, Old), msort(After, New), Old \== New
                ->  refuse_source(Source, "does more than rearrange pieces")
                ;   true
                )
            ),
            Facts).

unfold_goals(none, _, _, []) :- !.
unfold_goals(Goal, Shape, Range, Rows) :-
    Count = count(0),
    findall(Row,
            (   unknown_state(Shape, Range, Slots, State),
                goal_branch(Goal, State, Source, Test),
                blaming(Source, ( prove(Test, user), count_case(Count) )),
                settled_copy(Slots, [], Row, _)
            ),
            Rows).

goal_branch(solution(Module), State, Source, Goal) :- clause_branch(Module:solution(State), Source, Goal).
goal_branch(state(Pattern), State, "the option goal/1", State = Pattern).
goal_branch(closure(IsGoal), State, "the goal", call(IsGoal, State)).

blaming(Source, Goal) :-
    catch(catch(Goal, error(_, _), give_up("may raise an error")),
          gave_up(Problem),
          refuse_source(Source, Problem)).

count_case(Count) :-
    arg(1, Count, Old),
    ( Old < 8192 -> New is Old + 1, nb_setarg(1, Count, New) ; too_many_cases ).

% The row of the state after a move. Each slot gets a slot of the state before, or a ground term.
outcome(Shape, Next, Cost, Row) :-
    known(Cost),
    ( is_fixed_cost(Cost) -> true ; give_up("has no fixed cost of 0 or more") ),
    ( acyclic_term(Next), has_only_slots(Next) -> true ; give_up("leaves a variable in the state") ),
    copy_term(Shape, shape(Row, Pattern)),
    ( fits(Pattern, Next) -> true ; give_up("changes the shape of the state") ),
    include(compound, Row, Compounds),
    known(Compounds).

fits(Pattern, Term) :-
    (   var(Pattern)
    ->  Pattern = Term
    ;   nonvar(Term),
        (   Pattern = [First|Rest]
        ->  Term = [Item|Items], fits(First, Item), fits(Rest, Items)
        ;   Pattern =.. [Name|Patterns], Term =.. [Name|Terms], maplist(fits, Patterns, Terms)
        )
    ).
