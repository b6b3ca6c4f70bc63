% Constraints as truth values, 0 or 1, and the connectives between them.

reify(Constraint, Truth) :-
    (   compound(Constraint) -> reify_compound(Constraint, Truth)
    ;   ( var(Constraint) ; Constraint == 0 ; Constraint == 1 ) -> Constraint = Truth, restrict([Truth], [0-1])
    ;   domain_error(clpfd_reifiable_expression, Constraint)
    ).

% For a constraint that will itself see to it that its operands are 0 or 1.
reify_operand(Constraint, Truth) :- ( var(Constraint) -> Truth = Constraint ; reify(Constraint, Truth) ).

reify_compound(#\ Constraint, Truth) :- !,
    linear(=, [Truth-1, Inner-1], 1), reify(Constraint, Inner).
reify_compound(Left #<== Right, Truth) :- !, reify_compound(Right #==> Left, Truth).
reify_compound(Left #<==> Right, Truth) :- Truth == 1, !,
    (   var(Left) -> reify(Right, Left) ; reify(Left, Shared), ( var(Right) -> Right = Shared ; reify(Right, Shared) ) ).
reify_compound(Left #/\ Right, Truth) :- Truth == 1, !, reify(Left, 1), reify(Right, 1).
reify_compound(X in Written, Truth) :- !, read_domain(Written, Domain), reify_member(X, Domain, Truth).
reify_compound(X in_set Set, Truth) :- !, set_domain(Set, Domain), reify_member(X, Domain, Truth).
reify_compound(tuples_in(Tuples, Rows), Truth) :- !,
    must_be_relation(Tuples, Rows), foldl(and_some_row(Rows), Tuples, 1, Formula), reify(Formula, Truth).
reify_compound(#(Term), Truth) :- !, must_be_integer(Term), reify(Term, Truth).
reify_compound(?(Term), Truth) :- !, must_be_integer(Term), reify(Term, Truth).
reify_compound(Constraint, Truth) :-
    (   functor(Constraint, Name, 2) -> arg(1, Constraint, Left), arg(2, Constraint, Right) ; Name = [] ),
    (   comparison(Name, _, _, _) -> reify_comparison(Name, Left, Right, Truth)
    ;   truth_table(Name, Table) -> reify_operand(Left, A), reify_operand(Right, B), post(connective(Table, A, B, Truth, Name))
    ;   domain_error(clpfd_reifiable_expression, Constraint)
    ).

reify_member(X, Domain, Truth) :- must_be_integer(X), complement(Domain, Outside), post(member(X, Domain, Outside, Truth)).

and_some_row(Rows, Tuple, Formula, Formula #/\ Some) :-
    include(same_length(Tuple), Rows, Fitting), foldl(or_row(Tuple), Fitting, 0, Some).

or_row(Tuple, Row, Formula, Formula #\/ All) :- foldl(and_equal, Tuple, Row, 1, All).

and_equal(X, Value, Formula, Formula #/\ X #= Value).

% A comparison is false where one of its operations has no value.
reify_comparison(Name, Left, Right, Truth) :- Truth == 1, !, constrain(Name, Left, Right).
reify_comparison(Name, Left, Right, Truth) :-
    read_comparison(Name, Left, Right, Relation, Terms, Constant, Definitions),
    define_totally(Definitions, Holds, Formula),
    (   Formula == Holds -> Holds = Truth ; reify(Formula, Truth) ),
    post(reified(Relation, Terms, Constant, Holds)).

define_totally([], Formula, Formula).
define_totally([Definition|Definitions], Formula0, Formula) :-
    (   made_total(Definition, Condition, Defined, Operand = Expression, Total)
    ->  reify(Condition, Defined), Operand #= Expression, post(Total), define_totally(Definitions, Formula0 #/\ Defined, Formula)
    ;   post(Definition), define_totally(Definitions, Formula0, Formula)
    ).

% Where the condition fails, the operation gets a harmless operand in place of its own.
made_total(function(Name, X, Y, Z), Y #\= 0, Defined, Safe = Y + 1 - Defined, function(Name, X, Safe, Z)) :-
    is_division(Name), may_be(Y, 0).
made_total(function(^, X, Y, Z), Y #>= 0 #\/ abs(X) #= 1, Defined, Safe = Y * Defined, function(^, X, Safe, Z)) :-
    bounds(Y, Min, _), Min < 0.
made_total(function(Name, X, Y, Z), X #>= Least, _, Safe = max(X, Least), function(Name, Safe, Y, Z)) :-
    least_operand(Name, Least).

% Bit 2 * A + B of the table is the truth of `A Name B`.
truth_table(#/\, 0b1000).
truth_table(#\/, 0b1110).
truth_table(#\, 0b0110).
truth_table(#<==>, 0b1001).
truth_table(#==>, 0b1011).
