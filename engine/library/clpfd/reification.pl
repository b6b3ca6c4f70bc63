% Constraints as truth values, 0 or 1, and the connectives between them.

reify(Constraint, Truth) -->
    (   { var(Constraint) ; Constraint == 0 ; Constraint == 1 }
    ->  { Constraint = Truth }, within(Truth, 0, 1)
    ;   within(Truth, 0, 1), reify_compound(Constraint, Truth)
    ).

reify_compound(#\ Constraint, Truth) --> !, opposite(Truth, Inner), reify(Constraint, Inner).
reify_compound(Left #<== Right, Truth) --> !, reify_compound(Right #==> Left, Truth).
reify_compound(Left #<==> Right, Truth) --> { Truth == 1 }, !, reify(Left, Shared), reify(Right, Shared).
reify_compound(X in Written, Truth) --> !,
    { must_be_integer(X), read_domain(Written, Domain) },
    post(member(X, Domain, Truth), domain, [X, Truth]).
reify_compound(tuples_in(Tuples, Rows), Truth) --> !,
    { must_be_relation(Tuples, Rows), foldl(and_some_row(Rows), Tuples, 1, Formula) },
    reify(Formula, Truth).
reify_compound(Marked, Truth) --> { Marked = #(Term) ; Marked = ?(Term) }, !,
    { must_be_integer(Term) }, reify(Term, Truth).
reify_compound(Constraint, Truth) --> { compound(Constraint), Constraint =.. [Name, Left, Right] },
    (   { truth_table(Name, _) }
    ->  !, reify(Left, A), reify(Right, B), post(connective(Name, A, B, Truth), value, [A, B, Truth])
    ;   { comparison(Name, _, _, _) }
    ->  !, reify_comparison(Name, Left, Right, Truth)
    ).
reify_compound(Constraint, _) --> { domain_error(clpfd_reifiable_expression, Constraint) }.

and_some_row(Rows, Tuple, Formula, Formula #/\ Some) :-
    include(same_length(Tuple), Rows, Fitting), foldl(or_row(Tuple), Fitting, 0, Some).

or_row(Tuple, Row, Formula, Formula #\/ All) :- foldl(and_equal, Tuple, Row, 1, All).

and_equal(X, Value, Formula, Formula #/\ X #= Value).

opposite(Truth, Opposite) --> linear(=, [Truth-1, Opposite-1], 1).

% A comparison is false where one of its operations has no value.
reify_comparison(Name, Left, Right, Truth) -->
    { read_comparison(Name, Left, Right, Relation, Terms, Constant, Definitions) },
    define_totally(Definitions, Holds, Formula),
    (   { Formula == Holds } -> { Holds = Truth } ; reify(Formula, Truth) ),
    reified(Relation, Terms, Constant, Holds).

define_totally([], Formula, Formula) --> [].
define_totally([Definition|Definitions], Formula0, Formula) -->
    (   { made_total(Definition, Condition, Defined, Operand = Expression, Total) }
    ->  reify(Condition, Defined), { Operand #= Expression }, define(Total),
        define_totally(Definitions, Formula0 #/\ Defined, Formula)
    ;   define(Definition), define_totally(Definitions, Formula0, Formula)
    ).

% Where the condition fails, the operation gets a harmless operand in place of its own.
made_total(function(Name, X, Y, Z), Y #\= 0, Defined, Safe = Y + 1 - Defined, function(Name, X, Safe, Z)) :-
    is_division(Name), may_be(Y, 0).
made_total(function(^, X, Y, Z), Y #>= 0 #\/ abs(X) #= 1, Defined, Safe = Y * Defined, function(^, X, Safe, Z)) :-
    bounds(Y, Min, _), Min < 0.
made_total(function(Name, X, Y, Z), X #>= Least, _, Safe = max(X, Least), function(Name, Safe, Y, Z)) :-
    least_operand(Name, Least).

reified(Relation, Terms0, Constant0, Truth) -->
    { collect(Terms0, Constant0, Terms, Constant), pairs_keys(Terms, Variables),
      (   Relation == (=<) -> Event = bounds ; Event = domain )
    },
    post(reified(Relation, Terms, Constant, Truth), Event, [Truth|Variables]).

refute(=, Terms, Constant) --> linear(\=, Terms, Constant).
refute(\=, Terms, Constant) --> linear(=, Terms, Constant).
refute(=<, Terms, Constant) -->
    { maplist(divide_term(-1), Terms, Negated), Limit is -Constant - 1 }, linear(=<, Negated, Limit).

% Fails while the domains leave the truth open.
decided(=<, Terms, Constant, Truth) :-
    '$sum_bounds'(=<, Terms, Constant, Outcome),
    (   Outcome == false -> Truth = 0 ; Outcome == true, Truth = 1 ).
decided(=, Terms, Constant0, Truth) :-
    unknowns(Terms, Unknown, Constant0, Constant),
    (   Unknown == [] -> ( Constant == 0 -> Truth = 1 ; Truth = 0 )
    ;   Unknown = [X-A] -> \+ ( Constant mod A =:= 0, Value is Constant // A, may_be(X, Value) ), Truth = 0
    ;   '$sum_bounds'(=, Unknown, Constant, false), Truth = 0
    ).
decided(\=, Terms, Constant, Truth) :- decided(=, Terms, Constant, Equal), Truth is 1 - Equal.

% Bit 2 * A + B of the table is the truth of `A Name B`.
truth_table(#/\, 0b1000).
truth_table(#\/, 0b1110).
truth_table(#\, 0b0110).
truth_table(#<==>, 0b1001).
truth_table(#==>, 0b1011).

% Truth is IfFalse or IfTrue, as Operand is 0 or 1.
follow(Operand, IfFalse, IfTrue, Truth) -->
    (   { IfFalse =:= IfTrue } -> fix(Truth, IfTrue)
    ;   { IfTrue =:= 1 } -> same(Operand, Truth)
    ;   opposite(Operand, Truth)
    ).

% Rows is a truth table with a bit for each pair of operands that is still possible. Fails for three.
rows_rule(0b1000, A, B, foldl(fix, [A, B], [1, 1])).
rows_rule(0b0100, A, B, foldl(fix, [A, B], [1, 0])).
rows_rule(0b0001, A, B, foldl(fix, [A, B], [0, 0])).
rows_rule(0b1001, A, B, same(A, B)).
rows_rule(0b0110, A, B, opposite(A, B)).

revise(reified(Relation, Terms, Constant, Truth), Dead) -->
    (   { Truth == 1 } -> { Dead = true }, linear(Relation, Terms, Constant)
    ;   { Truth == 0 } -> { Dead = true }, refute(Relation, Terms, Constant)
    ;   { decided(Relation, Terms, Constant, Value) } -> { Dead = true }, fix(Truth, Value)
    ;   []
    ).
revise(member(X, Domain, Truth), Dead) -->
    (   { Truth == 1 } -> { Dead = true }, restrict(X, Domain)
    ;   { Truth == 0 } -> { Dead = true, complement(Domain, Outside) }, restrict(X, Outside)
    ;   { domain(X, Own), intersect(Own, Domain, Common) },
        (   { Common == [] } -> { Dead = true }, fix(Truth, 0)
        ;   { Common == Own } -> { Dead = true }, fix(Truth, 1)
        ;   []
        )
    ).
revise(connective(Name, A, B, Truth), Dead) -->
    { truth_table(Name, Table) },
    (   { integer(A) }
    ->  { Dead = true, IfFalse is Table >> (2 * A) /\ 1, IfTrue is Table >> (2 * A + 1) /\ 1 },
        follow(B, IfFalse, IfTrue, Truth)
    ;   { integer(B) }
    ->  { Dead = true, IfFalse is Table >> B /\ 1, IfTrue is Table >> (2 + B) /\ 1 },
        follow(A, IfFalse, IfTrue, Truth)
    ;   { integer(Truth), Rows is Table xor (15 * (1 - Truth)), rows_rule(Rows, A, B, Rule) }
    ->  { Dead = true }, call(Rule)
    ;   []
    ).

goals(reified(Relation, Terms, Constant, Truth)) -->
    { written_linear(Relation, Terms, Constant, Goal) }, [Goal #<==> Truth].
goals(member(X, Domain, Truth)) --> { written_domain(Domain, Written) }, [X in Written #<==> Truth].
goals(connective(Name, A, B, Truth)) -->
    { Goal =.. [Name, A, B] }, ( { Truth == 1 } -> [Goal] ; [Goal #<==> Truth] ).
