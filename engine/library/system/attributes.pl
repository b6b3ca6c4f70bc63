% Finding the constraints on attributed variables, and showing them as goals.
:- module(system, [copy_term/3, call_residue_vars/2, '$note_hidden'/2]).
:- meta_predicate call_residue_vars(0, -).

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

%! call_residue_vars(:Goal, -Variables)
%  Calls Goal, and lists the variables on which it has left new constraints, even those that it does not hold.
call_residue_vars(Goal, Variables) :-
    (   nb_current('$residue', Outer) -> true ; Outer = [] ),
    term_attvars(Goal, Old), maplist('$constraints', Old, Before),
    b_setval('$residue', '$residue'(0xffffffffff, 4, [])),
    call(Goal),
    term_attvars(Goal, Held), b_getval('$residue', '$residue'(_, _, Newest)),
    include(attvar, Newest, Made),
    (   Outer = '$residue'(Most, Room, Earlier)
    ->  '$append'(Made, Earlier, Both), b_setval('$residue', '$residue'(Most, Room, Both))
    ;   b_setval('$residue', [])
    ),
    foldl('$unchanged', Old, Before, Unchanged, []), reverse(Made, Oldest),
    '$other_variables'(Oldest-Held, Unchanged, Variables).

'$constraints'(Variable, Copy) :- get_attrs(Variable, Attributes), copy_term_nat(Attributes, Plain), duplicate_term(Plain, Copy).

'$unchanged'(Variable, Before) --> ( { '$constraints'(Variable, After), After =@= Before } -> [Variable] ; [] ).

'$other_variables'(Term, Excluded, Others) :-
    term_variables(Excluded, Known), term_variables(Known-Term, All), '$append'(Known, Others, All).

% Tells the user at the prompt of the constraints that an answer does not show.
'$note_hidden'(Made, Shown) :-
    include(attvar, Made, Constrained), '$other_variables'(Constrained, Shown, Hidden),
    (   copy_term(Shown, _, Listed), copy_term(Hidden-Shown, _, Goals), length(Listed, Count), length(Goals, All), All > Count
    ->  Goals = [Qualified|_], strip_module(Qualified, _, Goal), numbervars(Goal, 0, _, [singletons(true)]),
        format(string(Text), "constraints remain on variables that this answer does not show, such as ~W",
               [Goal, [quoted(true), numbervars(true), max_depth(8), spacing(next_argument)]]),
        '$report'(informational, Text)
    ;   true
    ).
