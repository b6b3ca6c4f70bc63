% Access by name to the arguments of a term.

:- module(record, [op(1150, fx, record), (record)/1, current_record/2]).
:- meta_predicate record(:), current_record(?, :).
:- dynamic declared/3.

%! record(:Declarations)
%  As a directive, `record point(x:integer = 0, y)` defines point_x/2, point_data/3, default_point/1, is_point/1,
%  make_point/2,3, set_x_of_point/2,3, nb_set_x_of_point/2, set_point_field/3 and set_point_fields/3,4.
record(Qualified) :-
    strip_module(Qualified, Module, Declaration), must_be(compound, Declaration),
    (   Declaration = (First, Rest) -> record(Module:First), record(Module:Rest)
    ;   Declaration =.. [Name|Written], maplist(field, Written, Fields),
        findall(Module:Clause, definition(Name, Fields, Module, Clause), Clauses), compile_aux_clauses(Clauses),
        retractall(declared(Name, Module, _)), assertz(declared(Name, Module, Declaration))
    ).

%! current_record(?Name, :Declaration)
%  Each record that the module has declared.
current_record(Name, Qualified) :- strip_module(Qualified, Module, Declaration), declared(Name, Module, Declaration).

field(Written, field(Name, Type, Default)) :-
    must_be(nonvar, Written),
    ( Written = (Typed = Default) -> true ; Typed = Written ),
    ( nonvar(Typed), Typed = Name:Type -> true ; Name = Typed, Type = any ),
    must_be(atom, Name).

goal(Parts, Arguments, Goal) :- atomic_list_concat(Parts, '_', Name), Goal =.. [Name|Arguments].

% The type may be another record's name.
test(Type, Module, Value, Test) :-
    (   Type == any -> Test = true
    ;   ( Type = record(Name) -> true ; atom(Type), declared(Type, Module, _), Name = Type ) -> goal([is, Name], [Value], Test)
    ;   Test = is_of_type(Type, Value)
    ).

check(Type, Module, Value, Check) :-
    test(Type, Module, Value, Test),
    (   Test = is_of_type(_, _) -> Check = must_be(Type, Value)
    ;   Test == true -> Check = true
    ;   Check = ( Test -> true ; type_error(Type, Value) )
    ).

definition(Name, Fields, _, Head) :-
    maplist(arg(3), Fields, Defaults), Record =.. [Name|Defaults], goal([default, Name], [Record], Head).
definition(Name, Fields, Module, (Head :- nonvar(Term), Term = Record, Tests)) :-
    foldl(field_test(Module), Fields, Values, Tests, true), Record =.. [Name|Values], goal([is, Name], [Term], Head).
definition(Name, Fields, Module, Clause) :-
    member(Kind, [get, data, copy, change, keep, set]),
    nth1(Place, Fields, field(Field, Type, _)), same_length(Fields, Values), nth1(Place, Values, Old, Others),
    nth1(Place, Changed, Value, Others), Record =.. [Name|Values], New =.. [Name|Changed],
    check(Type, Module, Value, Check), Setting =.. [Field, Value],
    (   Kind = get, goal([Name, Field], [Record, Old], Clause)
    ;   Kind = data, goal([Name, data], [Field, Record, Old], Clause)
    ;   Kind = copy, goal([set, Field, of, Name], [Value, Record, New], Head), Clause = (Head :- Check)
    ;   Kind = change, goal([set, Field, of, Name], [Value, Term], Head), Clause = (Head :- Check, setarg(Place, Term, Value))
    ;   Kind = keep, goal([nb_set, Field, of, Name], [Value, Term], Head), Clause = (Head :- Check, nb_setarg(Place, Term, Value))
    ;   Kind = set, goal([set, Name, field], [Setting, Record, New], Head), Clause = (Head :- Check)
    ).
definition(Name, _, _, Clause) :-
    goal([default, Name], [Start], Default), goal([set, Name, field], [Setting, Start, Next], SetOne),
    goal([set, Name, fields], [Settings, Start, Record, Rest], SetAll),
    (   goal([make, Name], [Settings, Record], Head), Rest = [], Clause = (Head :- Default, SetAll)
    ;   goal([make, Name], [Settings, Record, Rest], Head), Clause = (Head :- Default, SetAll)
    ;   goal([set, Name, fields], [Settings, Start, Record], Head), Rest = [], Clause = (Head :- SetAll)
    ;   goal([set, Name, fields], [[], Record, Record, []], Clause)
    ;   goal([set, Name, fields], [[Setting|Settings], Start, Record, Unused], Head),
        goal([set, Name, fields], [Settings, Next, Record, Rest], SetRest),
        Clause = (Head :- ( SetOne -> Unused = Rest ; Next = Start, Unused = [Setting|Rest] ), SetRest)
    ).

field_test(Module, field(_, Type, _), Value, (Test, Tests), Tests) :- test(Type, Module, Value, Test).
