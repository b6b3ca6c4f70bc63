% Constraints over the integers. This file has the interface, and the module goes on in clpfd/. It reads what users
% write into the constraints that engine/src/constraints/terms.rs knows, and shows those that remain.

:- module(clpfd, [
    op(760, yfx, #<==>), op(750, xfy, #==>), op(750, yfx, #<==), op(740, yfx, #\/),
    op(730, yfx, #\), op(720, yfx, #/\), op(710, fy, #\),
    op(700, xfx, [#=, #\=, #<, #>, #=<, #>=, in, ins, in_set]), op(450, xfx, ..), op(150, fx, #),
    (#=)/2, (#\=)/2, (#<)/2, (#>)/2, (#=<)/2, (#>=)/2, (in)/2, (ins)/2,
    (#<==>)/2, (#==>)/2, (#<==)/2, (#\/)/2, (#/\)/2, (#\)/2, (#\)/1,
    sum/3, scalar_product/4, chain/2, zcompare/3, all_different/1, all_distinct/1, element/3,
    tuples_in/2, global_cardinality/2, global_cardinality/3, circuit/1, lex_chain/1, serialized/2,
    cumulative/1, cumulative/2, disjoint2/1, automaton/3, automaton/8, transpose/2,
    label/1, labeling/2, indomain/1, fd_var/1, fd_inf/2, fd_sup/2, fd_size/2, fd_dom/2, fd_degree/2,
    (in_set)/2, fd_set/2, is_fdset/1, empty_fdset/1, fdset_parts/4, empty_interval/2, fdset_interval/3, fdset_singleton/2,
    fdset_min/2, fdset_max/2, fdset_size/2, list_to_fdset/2, fdset_to_list/2, range_to_fdset/2, fdset_to_range/2,
    fdset_add_element/3, fdset_del_element/3, fdset_member/2, fdset_disjoint/2, fdset_intersect/2, fdset_eq/2,
    fdset_subset/2, fdset_intersection/3, fdset_subtract/3, fdset_union/3, fdset_union/2, fdset_complement/2
]).

%! #=(?Left, ?Right)
%! #\=(?Left, ?Right)
%! #<(?Left, ?Right)
%! #>(?Left, ?Right)
%! #=<(?Left, ?Right)
%! #>=(?Left, ?Right)
%  Compares two integer expressions, whose variables may be unbound.
Left #= Right :- constrain(#=, Left, Right).
Left #\= Right :- constrain(#\=, Left, Right).
Left #< Right :- constrain(#<, Left, Right).
Left #> Right :- constrain(#>, Left, Right).
Left #=< Right :- constrain(#=<, Left, Right).
Left #>= Right :- constrain(#>=, Left, Right).

%! in(?Variable, +Domain)
%! ins(+Variables, +Domain)
%  Each is an integer of the domain: `Low..High`, an integer, or a union by `\/`. A bound may be
%  `inf` or `sup`.
Variable in Written :- [Variable] ins Written.
Variables ins Written :-
    must_be_integers(Variables),
    read_domain(Written, Domain),
    restrict(Variables, Domain).

%! #<==>(?Left, ?Right)
%! #==>(?Left, ?Right)
%! #<==(?Left, ?Right)
%! #\/(?Left, ?Right)
%! #/\(?Left, ?Right)
%! #\(?Left, ?Right)
%! #\(?Constraint)
%  Equivalence, implication, or, and, exclusive or, and negation. An operand is a comparison, `in/2`,
%  `tuples_in/2`, another of these, or a truth value: 0, 1 or a variable.
Left #<==> Right :- reify(Left #<==> Right, 1).
Left #==> Right :- reify(Left #==> Right, 1).
Left #<== Right :- reify(Right #==> Left, 1).
Left #\/ Right :- reify(Left #\/ Right, 1).
Left #/\ Right :- reify(Left #/\ Right, 1).
Left #\ Right :- reify(Left #\ Right, 1).
#\ Constraint :- reify(Constraint, 0).

%! sum(+Variables, +Comparison, ?Expression)
%! scalar_product(+Coefficients, +Variables, +Comparison, ?Expression)
%  Compares the sum of the variables, or of their multiples, with an expression.
sum(Variables, Comparison, Expression) :-
    must_be_integers(Variables),
    must_be_comparison(Comparison),
    foldl(add_one, Variables, 0, Sum),
    constrain(Comparison, Sum, Expression).
scalar_product(Coefficients, Variables, Comparison, Expression) :-
    must_be(list(integer), Coefficients),
    must_be_integers(Variables),
    must_be_comparison(Comparison),
    foldl(add_multiple, Coefficients, Variables, 0, Sum),
    constrain(Comparison, Sum, Expression).

add_one(Variable, Sum, Sum + Variable).
add_multiple(Coefficient, Variable, Sum, Sum + Coefficient * Variable).

%! chain(+Variables, +Comparison)
%  Each variable compares so with the next.
chain(Variables, Comparison) :-
    must_be_integers(Variables),
    must_be_comparison(Comparison),
    neighbours(Variables, constrain(Comparison)).

neighbours([], _).
neighbours([First|Rest], Goal) :- foldl(neighbour(Goal), Rest, First, _).

neighbour(Goal, Next, Previous, Next) :- call(Goal, Previous, Next).

%! zcompare(?Order, ?Left, ?Right)
%  As compare/3, for integers that may not be known yet.
zcompare(Order, Left, Right) :-
    (   nonvar(Order)
    ->  must_be_integers([Left, Right]),
        (   order_comparison(Order, Comparison) -> constrain(Comparison, Left, Right)
        ;   domain_error(order, Order)
        )
    ;   integer(Left), integer(Right) -> compare(Order, Left, Right)
    ;   must_be_integers([Left, Right]),
        freeze(Order, clpfd:zcompare(Order, Left, Right)),
        post(compare(Order, Left, Right))
    ).

order_comparison(<, #<).
order_comparison(=, #=).
order_comparison(>, #>).

%! transpose(+Rows, ?Columns)
%  Columns are the columns of a list of rows of equal length.
transpose(Rows, Columns) :-
    must_be(list, Rows),
    (   Rows = [First|_]
    ->  must_be(list, First),
        maplist(same_length(First), Rows),
        foldl(take_column, First, Columns, Rows, _)
    ;   Columns = []
    ).

take_column(_, Column, Rows, Rests) :- maplist(first_rest, Rows, Column, Rests).

first_rest([First|Rest], First, Rest).

%! fd_var(@Term)
%  Term is a variable with a domain.
fd_var(Term) :- get_attr(Term, clpfd, _).

%! fd_inf(?Variable, -Low)
%! fd_sup(?Variable, -High)
%! fd_size(?Variable, -Size)
%! fd_dom(?Variable, -Domain)
%! fd_degree(?Variable, -Count)
%  The variable's bounds, number of values, domain and number of pending constraints. What has no
%  limit is `inf` or `sup`.
fd_inf(Variable, Low) :- bounds(Variable, Min, _), written_bound(Min, Low).
fd_sup(Variable, High) :- bounds(Variable, _, Max), written_bound(Max, High).
fd_size(Variable, Size) :-
    (   get_attr(Variable, clpfd, fd(_, _, Mask, _, _, _)), integer(Mask) -> Size is popcount(Mask)
    ;   domain(Variable, Domain), size(Domain, Count), written_bound(Count, Size)
    ).
fd_dom(Variable, Written) :- domain(Variable, Domain), written_domain(Domain, Written).
fd_degree(Variable, Count) :- propagators(Variable, Live), length(Live, Count).

% Each of these runs the constraints to a fixpoint, with a pause now and then.
post(Constraint) :- '$fd_post'(Constraint, Rest), ( Rest == [] -> true ; resume(Rest) ).
attr_unify_hook(State, Other) :- '$fd_unify'(State, Other, Rest), ( Rest == [] -> true ; resume(Rest) ).
resume(Paused) :- '$fd_resume'(Paused, Rest), ( Rest == [] -> true ; resume(Rest) ).

restrict(Variables, Domain) :- post(within(Variables, Domain)).

bounds(Term, Min, Max) :-
    (   get_attr(Term, clpfd, State) -> State = fd(Min, Max, _, _, _, _)
    ;   integer(Term) -> Min = Term, Max = Term
    ;   must_be_integer(Term), Min = -1.0Inf, Max = 1.0Inf
    ).

domain(Term, Domain) :-
    (   get_attr(Term, clpfd, fd(Min, _, Intervals, _, _, _)), Intervals \== []
    ->  ( integer(Intervals) -> runs(Intervals, Min, Domain) ; Domain = Intervals )
    ;   bounds(Term, Min, Max), Domain = [Min-Max]
    ).

runs(Mask, Min, Domain) :-
    (   Mask =:= 0 -> Domain = []
    ;   Above is Mask + (Mask /\ -Mask), Low is Min + lsb(Mask), High is Min + lsb(Above) - 1, Rest is Mask /\ Above,
        Domain = [Low-High|Later], runs(Rest, Min, Later)
    ).

propagators(Term, Live) :-
    (   get_attr(Term, clpfd, fd(_, _, _, OnDomain, OnBounds, OnValue))
    ->  append([OnValue, OnBounds, OnDomain], All), include(is_live, All, Live)
    ;   must_be_integer(Term), Live = []
    ).

is_live(fd(Dead, _, _)) :- var(Dead).

must_be_integers(Variables) :- ( is_list(Variables) -> are_integers(Variables) ; must_be(list, Variables) ).

are_integers([]).
are_integers([Term|Terms]) :- must_be_integer(Term), are_integers(Terms).

must_be_integer(Term) :- ( var(Term) -> true ; integer(Term) -> true ; not_an_integer(Term) ).

not_an_integer(Term) :-
    throw(error(type_error(integer, Term), context(_, 'a constrained variable stands for an integer'))).

must_be_comparison(Comparison) :-
    must_be(nonvar, Comparison),
    (   comparison(Comparison, _, _, _) -> true ; domain_error(scalar_product_relation, Comparison) ).
