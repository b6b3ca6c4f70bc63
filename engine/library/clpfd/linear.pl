% Comparisons. Each becomes `Terms Relation Constant`, where Terms lists Variable-Coefficient and the
% relation is `=`, `\=` or `=<`. What is not linear gets a new variable, and a definition of that.

% comparison(Name, Relation, Sign, Margin): Sign * (Left - Right) stands in the relation to Margin.
comparison(#=, =, 1, 0).
comparison(#\=, \=, 1, 0).
comparison(#=<, =<, 1, 0).
comparison(#<, =<, 1, -1).
comparison(#>=, =<, -1, 0).
comparison(#>, =<, -1, -1).

constrain(Comparison, Left, Right) :-
    (   var(Left), is_shifted(Right, Other, Offset), Other \== Left
    ->  comparison(Comparison, Relation, Sign, Margin),
        Opposite is -Sign, Constant is Margin + Sign * Offset,
        binary(Relation, Left, Sign, Other, Opposite, Constant, Queue, End),
        run(Queue, End)
    ;   Comparison == (#\=), is_distance(Left, Right, From, To)
    ->  constrain(#\=, From, To + Right), constrain(#\=, From, To - Right)
    ;   read_comparison(Comparison, Left, Right, Relation, Terms, Constant, Definitions),
        linear(Relation, Terms, Constant, Queue, Queue1),
        define_all(Definitions, Queue1, End),
        run(Queue, End)
    ).

% The commonest constraint compares a variable with another plus a constant, and needs no reading.
is_shifted(Expression, Variable, Offset) :-
    (   var(Expression) -> Variable = Expression, Offset = 0
    ;   Expression = Variable + Offset -> var(Variable), integer(Offset)
    ;   Expression = Variable - Amount, var(Variable), integer(Amount), Offset is -Amount
    ).

% Two disequalities prune more than one on an absolute value does.
is_distance(Left, Right, From, To) :-
    integer(Right), Right > 0, nonvar(Left), Left = abs(Difference), nonvar(Difference), Difference = From - To.

read_comparison(Comparison, Left, Right, Relation, Terms, Constant, Definitions) :-
    comparison(Comparison, Relation, Sign, Margin),
    Opposite is -Sign,
    summands(Left, Sign, Terms, Terms1, 0, Sum1, Definitions, Definitions1),
    summands(Right, Opposite, Terms1, [], Sum1, Sum, Definitions1, []),
    Constant is Margin - Sum.

% Adds Factor * Expression to a list of terms and to a constant, and describes the definitions.
summands(Expression, Factor, Terms0, Terms, Sum0, Sum) -->
    (   { var(Expression) } -> { Terms0 = [Expression-Factor|Terms], Sum = Sum0 }
    ;   { integer(Expression) } -> { Terms0 = Terms, Sum is Sum0 + Factor * Expression }
    ;   operation(Expression, Factor, Terms0, Terms, Sum0, Sum)
    ).

operation(Left + Right, Factor, Terms0, Terms, Sum0, Sum) --> !,
    summands(Left, Factor, Terms0, Terms1, Sum0, Sum1),
    summands(Right, Factor, Terms1, Terms, Sum1, Sum).
operation(Left - Right, Factor, Terms0, Terms, Sum0, Sum) --> !,
    summands(Left, Factor, Terms0, Terms1, Sum0, Sum1),
    { Opposite is -Factor },
    summands(Right, Opposite, Terms1, Terms, Sum1, Sum).
operation(-Operand, Factor, Terms0, Terms, Sum0, Sum) --> !,
    { Opposite is -Factor },
    summands(Operand, Opposite, Terms0, Terms, Sum0, Sum).
operation(Left * Right, Factor, Terms0, Terms, Sum0, Sum) --> !,
    (   { integer(Right) }
    ->  { Scaled is Factor * Right }, summands(Left, Scaled, Terms0, Terms, Sum0, Sum)
    ;   operand(Left, X),
        (   { integer(X) } -> { Scaled is Factor * X }, summands(Right, Scaled, Terms0, Terms, Sum0, Sum)
        ;   operand(Right, Y), [function(*, X, Y, Z)], { Terms0 = [Z-Factor|Terms], Sum = Sum0 }
        )
    ).
operation(Marked, Factor, Terms0, Terms, Sum0, Sum) --> { Marked = #(Term) ; Marked = ?(Term) }, !,
    { must_be_integer(Term) },
    summands(Term, Factor, Terms0, Terms, Sum0, Sum).
operation(Expression, Factor, Terms0, Terms, Sum0, Sum) --> { function(Expression, Name, Left, Right) }, !,
    operand(Left, X),
    operand(Right, Y),
    (   { integer(X), integer(Y), evaluate(Name, X, Y, Z) } -> [] ; [function(Name, X, Y, Z)] ),
    summands(Z, Factor, Terms0, Terms, Sum0, Sum).
operation(Expression, _, _, _, _, _) -->
    { throw(error(domain_error(clpfd_expression, Expression),
                  context(_, 'a constraint is made of integers, variables and integer operations'))) }.

% An integer or a variable that equals the expression.
operand(Expression, Value) -->
    summands(Expression, 1, Terms, [], 0, Sum),
    (   { Terms == [] } -> { Value = Sum }
    ;   { Sum == 0, Terms = [Variable-1] } -> { Value = Variable }
    ;   { Constant is -Sum }, [equation([Value-(-1)|Terms], Constant)]
    ).

define_all([]) --> [].
define_all([Definition|Definitions]) --> define(Definition), define_all(Definitions).

define(equation(Terms, Constant)) --> linear(=, Terms, Constant).
define(function(Name, X, Y, Z)) -->
    { Name == abs -> Event = domain ; Event = bounds },
    post(function(Name, X, Y, Z), Event, [X, Y, Z]).

% Moves the known terms into the constant, and leaves each variable once.
collect(Terms0, Constant0, Terms, Constant) :-
    unknowns(Terms0, Unknown, Constant0, Constant),
    (   Unknown = [_, _|_] -> keysort(Unknown, Sorted) ; Sorted = Unknown ),
    combine(Sorted, Terms).

unknowns([], [], Constant, Constant).
unknowns([Term|Terms], Unknown, Constant0, Constant) :-
    Term = X-A,
    (   var(X) -> Unknown = [Term|Rest], unknowns(Terms, Rest, Constant0, Constant)
    ;   integer(X) -> Constant1 is Constant0 - A * X, unknowns(Terms, Unknown, Constant1, Constant)
    ;   not_an_integer(X)
    ).

combine([], []).
combine([X-A|Rest], Terms) :-
    (   Rest = [Y-B|Later], X == Y -> Sum is A + B, combine([X-Sum|Later], Terms)
    ;   A == 0 -> integral(X), combine(Rest, Terms)
    ;   Terms = [X-A|Others], combine(Rest, Others)
    ).

has_repeats(linear(Relation, Terms, Constant), linear(Relation, Terms, Constant)) :- has_repeats(Terms).
has_repeats(reified(Relation, Terms, Constant, Truth), reified(Relation, Terms, Constant, Truth)) :-
    has_repeats(Terms).
has_repeats(tied(X, Sign, Y, Constant), linear(=, [X-1, Y-Opposite], Constant)) :- X == Y, Opposite is -Sign.

has_repeats(Terms) :-
    unknowns(Terms, Unknown, 0, _), term_variables(Unknown, Variables), \+ same_length(Unknown, Variables).

linear(Relation, Terms0, Constant0) -->
    { collect(Terms0, Constant0, Terms, Constant) },
    (   { Terms == [] } -> { holds(Relation, Constant) }
    ;   { Terms = [X-A] } -> unary(Relation, X, A, Constant)
    ;   { Terms = [X-A, Y-B], abs(A) =:= 1, ( B =:= -A -> true ; B == A, Relation == (=) ) }
    ->  binary(Relation, X, A, Y, B, Constant)
    ;   { foldl(common_divisor, Terms, 0, Divisor), Divisor > 1 }
    ->  (   { Relation == (=<) ; Constant mod Divisor =:= 0 }
        ->  { maplist(divide_term(Divisor), Terms, Reduced), Quotient is Constant div Divisor },
            linear(Relation, Reduced, Quotient)
        ;   { Relation == (\=), pairs_keys(Terms, Variables), maplist(integral, Variables) }
        )
    ;   { pairs_keys(Terms, Variables), ( Relation == (\=) -> Event = value ; Event = bounds ) },
        post(linear(Relation, Terms, Constant), Event, Variables)
    ).

common_divisor(_-A, Divisor0, Divisor) :- Divisor is gcd(A, Divisor0).

divide_term(Divisor, X-A, X-B) :- B is A // Divisor.

holds(=, 0).
holds(\=, Constant) :- Constant =\= 0.
holds(=<, Constant) :- Constant >= 0.

unary(=, X, A, Constant) --> { Constant mod A =:= 0, Value is Constant // A }, fix(X, Value).
unary(\=, X, A, Constant) -->
    (   { Constant mod A =:= 0 } -> { Value is Constant // A }, remove(X, Value) ; { integral(X) } ).
unary(=<, X, A, Constant) -->
    (   { A > 0 } -> { High is Constant div A }, at_most(X, High)
    ;   { Low is -(Constant div -A) }, at_least(X, Low)
    ).

% A*X + B*Y Relation Constant. The coefficients are 1 or -1, and opposite unless it is an equation.
binary(=, X, A, Y, B, Constant) -->
    { Sign is -A * B, Offset is A * Constant },
    (   { Sign == 1, Offset == 0 } -> same(X, Y) ; post(tied(X, Sign, Y, Offset), domain, [X, Y]) ).
binary(\=, X, A, Y, _, Constant) --> { Offset is A * Constant }, post(apart(X, Y, Offset), value, [X, Y]).
binary(=<, X, A, Y, _, Constant) -->
    (   { A == 1 } -> post(below(X, Y, Constant), bounds, [X, Y]) ; post(below(Y, X, Constant), bounds, [X, Y]) ).

same(X, Y) --> { X = Y, integral(X) }.

revise_linear(\=, Terms, Constant0, Dead) --> !,
    { unknowns(Terms, Unknown, Constant0, Constant) },
    (   { Unknown = [_, _|_] } -> [] ; { Dead = true }, linear(\=, Unknown, Constant) ).
revise_linear(Relation, Terms, Constant, Dead) -->
    { '$sum_bounds'(Relation, Terms, Constant, Outcome) },
    (   { Outcome == true } -> { Dead = true }
    ;   { Outcome == pair } -> { Dead = true }, linear(=, Terms, Constant)
    ;   { Outcome \== false }, move_bounds(Outcome)
    ).

move_bounds([]) --> [].
move_bounds([X-(Low-High)|Changes]) --> within(X, Low, High), move_bounds(Changes).

% The comparison as a user would write it, with no negative coefficient.
written_linear(Relation, Terms0, Constant0, Goal) :-
    unknowns(Terms0, Terms, Constant0, Constant),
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

% X =\= Y + Offset.
revise(apart(X, Y, Offset), Dead) -->
    (   { integer(X) } -> { Dead = true, Value is X - Offset }, remove(Y, Value)
    ;   { integer(Y) } -> { Dead = true, Value is Y + Offset }, remove(X, Value)
    ;   { X == Y } -> { Dead = true, Offset =\= 0 }
    ;   []
    ).
% X =< Y + Offset.
revise(below(X, Y, Offset), Dead) -->
    (   { X == Y } -> { Dead = true, Offset >= 0 }
    ;   { bounds(X, MinX, MaxX), bounds(Y, MinY, MaxY) },
        (   { integer(MinY), MaxX =< MinY + Offset } -> { Dead = true }
        ;   { offset(MaxY, Offset, High), Back is -Offset, offset(MinX, Back, Low) },
            at_most(X, High), at_least(Y, Low),
            { MinX \== MaxX, MinY \== MaxY -> true ; Dead = true }
        )
    ).
% X =:= Sign * Y + Offset.
revise(tied(X, Sign, Y, Offset), Dead) -->
    (   { integer(Y) } -> { Dead = true, Value is Sign * Y + Offset }, fix(X, Value)
    ;   { integer(X) } -> { Dead = true, Value is Sign * (X - Offset) }, fix(Y, Value)
    ;   { domain(Y, OfY), image(Sign, Offset, OfY, ForX) }, restrict(X, ForX),
        { domain(X, OfX), Back is -Sign * Offset, image(Sign, Back, OfX, ForY) }, restrict(Y, ForY)
    ).
revise(linear(Relation, Terms, Constant), Dead) --> revise_linear(Relation, Terms, Constant, Dead).
revise(order(Order, X, Y), Dead) -->
    { bounds(X, MinX, MaxX), bounds(Y, MinY, MaxY),
      (   X == Y -> Dead = true, Order = (=)
      ;   MaxX < MinY -> Dead = true, Order = (<)
      ;   MaxY < MinX -> Dead = true, Order = (>)
      ;   true
      )
    }.

goals(apart(X, Y, Offset)) --> goals(linear(\=, [X-1, Y-(-1)], Offset)).
goals(below(X, Y, Offset)) --> goals(linear(=<, [X-1, Y-(-1)], Offset)).
goals(tied(X, Sign, Y, Offset)) --> { Opposite is -Sign }, goals(linear(=, [X-1, Y-Opposite], Offset)).
goals(linear(Relation, Terms, Constant)) --> { written_linear(Relation, Terms, Constant, Goal) }, [Goal].
goals(order(_, _, _)) --> [].
