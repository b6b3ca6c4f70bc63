% The goals that describe a variable's domain and its pending constraints.

% Showing a constraint kills it, so that it shows once; copy_term/3 undoes that.
attribute_goals(Variable) -->
    { domain(Variable, Domain), written_domain(Domain, Written),
      get_attr(Variable, clpfd, fd(_, _, _, OnDomain, OnBounds, OnValue)), append([OnValue, OnBounds, OnDomain], All)
    },
    (   { Written == inf..sup, member(fd(Dead, _, _), All), Dead \== true } -> [] ; [Variable in Written] ),
    foldl(show, All).

show(fd(Dead, _, Constraint)) --> ( { var(Dead) } -> { Dead = shown }, goals(Constraint) ; [] ).

goals(linear(Relation, Terms, Constant)) --> { written_linear(Relation, Terms, Constant, Goal) }, [Goal].
goals(\=(X, Y, Offset)) --> goals(linear(\=, [X-1, Y-(-1)], Offset)).
goals(reified(Relation, Terms, Constant, Truth)) -->
    (   { Truth == 0 } -> { negation(Relation, Terms, Constant, Opposite) }, goals(Opposite)
    ;   { written_linear(Relation, Terms, Constant, Goal) }, with_truth(Goal, Truth)
    ).
goals(member(X, Domain, _, Truth)) --> { written_domain(Domain, Written) }, with_truth(X in Written, Truth).
goals(connective(_, A, B, Truth, Name)) --> { Goal =.. [Name, A, B] }, with_truth(Goal, Truth).
goals(function(Name, X, Y, Z)) --> { once(function(Expression, Name, X, Y)) }, [Expression #= Z].
goals(compare(_, _, _)) --> [].
goals(different(_, Whole)) --> show_once(Whole).
goals(distinct(Variables)) --> [all_distinct(Variables)].
goals(element(Index, List, Value)) --> [element(Index, List, Value)].
goals(tuple(Tuple, Rows)) --> { maplist(domain, Tuple, Domains), include(maplist(contains, Domains), Rows, Left) }, [tuples_in([Tuple], Left)].
goals(count(_, _, _, Whole)) --> show_once(Whole).
goals(circuit(Successors)) --> [circuit(Successors)].
goals(lexical(Pairs)) --> { pairs_keys_values(Pairs, Xs, Ys) }, [lex_chain([Xs, Ys])].
goals(cumulative(_, _, Goal)) --> [Goal].
goals(disjoint(Rectangles)) --> [disjoint2(Rectangles)].

with_truth(Goal, Truth) --> ( { Truth == 1 } -> [Goal] ; [Goal #<==> Truth] ).

% The parts of one constraint share Shown, so that only one of them shows it.
show_once(Shown-Goal) --> ( { var(Shown) } -> { Shown = shown }, [Goal] ; [] ).

negation(=, Terms, Constant, linear(\=, Terms, Constant)).
negation(\=, Terms, Constant, linear(=, Terms, Constant)).
negation(=<, Terms, Constant, linear(=<, Negated, Limit)) :- maplist(negated_term, Terms, Negated), Limit is -Constant - 1.

negated_term(X-A, X-B) :- B is -A.

% Moves the known terms into the constant, and leaves each variable once.
collect(Terms0, Constant0, Terms, Constant) :-
    partition(is_unknown, Terms0, Unknown, Known), foldl(subtract_term, Known, Constant0, Constant),
    keysort(Unknown, Sorted), combine(Sorted, Terms).

is_unknown(X-_) :- var(X).

subtract_term(X-A, Constant0, Constant) :- Constant is Constant0 - A * X.

combine([], []).
combine([X-A|Rest], Terms) :-
    (   Rest = [Y-B|Later], X == Y -> Sum is A + B, combine([X-Sum|Later], Terms)
    ;   A == 0 -> combine(Rest, Terms)
    ;   Terms = [X-A|Others], combine(Rest, Others)
    ).

% The comparison as a user would write it, with no negative coefficient.
written_linear(Relation, Terms0, Constant0, Goal) :-
    collect(Terms0, Constant0, Terms, Constant),
    partition(is_positive, Terms, Positive, Negative),
    (   Relation == (=<), Constant == -1 -> Name = (#<), Margin = 0
    ;   once(comparison(Name, Relation, 1, 0)), Margin = Constant
    ),
    (   Negative \== [], ( Margin < 0 ; Positive == [] ) -> Extra is -Margin, Rest = 0 ; Extra = 0, Rest = Margin ),
    written_sum(Positive, Extra, Left),
    written_sum(Negative, Rest, Right),
    Goal =.. [Name, Left, Right].

is_positive(_-A) :- A > 0.

written_sum([], Constant, Constant).
written_sum([First|Terms], Constant, Sum) :-
    written_term(First, Start),
    foldl(add_term, Terms, Start, Partial),
    (   Constant == 0 -> Sum = Partial ; Sum = Partial + Constant ).

add_term(Term, Sum, Sum + Written) :- written_term(Term, Written).

written_term(X-A, Written) :- Size is abs(A), ( Size == 1 -> Written = X ; Written = Size * X ).
