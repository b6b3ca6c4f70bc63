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
    (   Comparison == (#\=), is_distance(Left, Right, From, To)
    ->  constrain(#\=, From, To + Right), constrain(#\=, From, To - Right)
    ;   read_comparison(Comparison, Left, Right, Relation, Terms, Constant, Definitions),
        linear(Relation, Terms, Constant),
        define_all(Definitions)
    ).

linear(Relation, Terms, Constant) :-
    (   Terms == [] -> holds(Relation, Constant)
    ;   Relation == (=), Constant == 0, Terms = [X-1, Y-(-1)], var(X), var(Y), \+ ( attvar(X), attvar(Y) )
    ->  X = Y, ( fd_var(X) -> true ; restrict([X], [-1.0Inf-1.0Inf]) )
    ;   post(linear(Relation, Terms, Constant))
    ).

holds(=, 0).
holds(\=, Constant) :- Constant =\= 0.
holds(=<, Constant) :- Constant >= 0.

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
operation(\ Operand, Factor, Terms0, Terms, Sum0, Sum) --> !,
    summands(-1 - Operand, Factor, Terms0, Terms, Sum0, Sum).
operation(Left >> Right, Factor, Terms0, Terms, Sum0, Sum) --> !,
    summands(Left << -Right, Factor, Terms0, Terms, Sum0, Sum).
operation(Left << Right, Factor, Terms0, Terms, Sum0, Sum) --> !,
    operand(Left, X),
    operand(Right, Y),
    {   integer(X), integer(Y) -> Shifted is X << Y
    ;   integer(Y) -> ( Y >= 0 -> Shifted = 2 ^ Y * X ; Shifted = X div 2 ^ -Y )
    ;   Shifted = X * 2 ^ max(Y, 0) div 2 ^ max(-Y, 0)
    },
    summands(Shifted, Factor, Terms0, Terms, Sum0, Sum).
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
    ;   { Constant is -Sum }, [linear(=, [Value-(-1)|Terms], Constant)]
    ).

define_all([]).
define_all([Definition|Definitions]) :- post(Definition), define_all(Definitions).

% The operations that are not linear. One with a single operand has 0 for Y.
function(X * Y, *, X, Y).
function(X // Y, //, X, Y).
function(X div Y, div, X, Y).
function(X mod Y, mod, X, Y).
function(X rem Y, rem, X, Y).
function(X ^ Y, ^, X, Y).
function(min(X, Y), min, X, Y).
function(max(X, Y), max, X, Y).
function(abs(X), abs, X, 0).
function(X /\ Y, /\, X, Y).
function(X \/ Y, \/, X, Y).
function(X xor Y, xor, X, Y).
function(msb(X), msb, X, 0).
function(lsb(X), lsb, X, 0).
function(popcount(X), popcount, X, 0).

% Fails where the operation has no integer value.
evaluate(*, X, Y, Z) :- !, Z is X * Y.
evaluate(//, X, Y, Z) :- !, Y =\= 0, Z is X // Y.
evaluate(div, X, Y, Z) :- !, Y =\= 0, Z is X div Y.
evaluate(mod, X, Y, Z) :- !, Y =\= 0, Z is X mod Y.
evaluate(rem, X, Y, Z) :- !, Y =\= 0, Z is X rem Y.
evaluate(^, X, Y, Z) :- !, ( Y >= 0 -> Z is X ^ Y ; abs(X) =:= 1, Z is X ^ (Y mod 2) ).
evaluate(Name, X, Y, Z) :-
    (   least_operand(Name, Least) -> X >= Least ; true ),
    once(function(Expression, Name, X, Y)),
    Z is Expression.

least_operand(msb, 1).
least_operand(lsb, 1).
least_operand(popcount, 0).

is_division(//).
is_division(div).
is_division(mod).
is_division(rem).
