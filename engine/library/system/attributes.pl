% Showing the constraints on attributed variables as goals.
:- module(system, [copy_term/3]).

%! copy_term(?Term, -Copy, -Goals)
%  Copy is Term without attributes, and Goals would put its constraints back. Each attribute's
%  module describes it with the grammar rule `attribute_goals//1`.
copy_term(Term, Copy, Goals) :-
    term_attvars(Term, Variables),
    (   Variables == []
    ->  copy_term(Term, Copy), Goals = []
    ;   findall(Plain,
                ( '$variables_goals'(Variables, Found, []), copy_term_nat(Term-Found, Plain) ),
                [Copy-Goals|_])
    ).

'$variables_goals'([]) --> [].
'$variables_goals'([Variable|Variables]) -->
    (   { get_attrs(Variable, Attributes) } -> '$attributes_goals'(Attributes, Variable) ; [] ),
    '$variables_goals'(Variables).

'$attributes_goals'([], _) --> [].
'$attributes_goals'(att(Module, Value, Attributes), Variable) -->
    (   { \+ get_attr(Variable, Module, _) }
    ->  []
    ;   { '$defines'(Module, attribute_goals(_, _, _)) }, call(Module:attribute_goals, Variable)
    ->  []
    ;   [put_attr(Variable, Module, Value)]
    ),
    '$attributes_goals'(Attributes, Variable).
