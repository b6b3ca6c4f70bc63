% References to clauses.

:- dynamic item/1, rule/1.
fixed(1).

:- begin_tests(references).

test(erase_one_of_equals, [cleanup(retractall(item(_))), all(X == [1, 2])]) :-
    assertz(item(1)), assertz(item(2)), assertz(item(1), Reference), erase(Reference), item(X).
test(erased, fail) :- assertz(item(1), Reference), erase(Reference), ( clause(_, _, Reference) ; erase(Reference) ).
test(erased_record, fail) :- recordz(key, 1, Reference), erase(Reference), erase(Reference).
test(from_reference, [cleanup(erase(Reference)), Head-Body =@= rule(X)-(X > 1)]) :-
    asserta((rule(Y) :- Y > 1), Reference), clause(Head, Body, Reference).
test(instance, [cleanup(erase(Reference)), Clause == (item(a) :- true)]) :-
    assert(item(a), Reference), instance(Reference, Clause).
test(other_module, Head == elsewhere:thing(1)) :- assertz(elsewhere:thing(1), Reference), clause(Head, _, Reference).
test(to_reference, [cleanup(retractall(item(_))), all(X == [2])]) :-
    assertz(item(1)), assertz(item(2), Reference), clause(item(X), true, Found), Found == Reference.
test(survives_compaction, Left == []) :-
    findall(N-Reference, ( between(1, 300, N), ( N mod 3 =:= 0 -> asserta(item(N), Reference) ; assertz(item(N), Reference) ) ), Pairs),
    forall(( between(0, 6, Round), member(N-Reference, Pairs), N mod 7 =:= Round ),
           ( clause(item(Held), true, Reference), Held == N, erase(Reference), asserta(item(x), Extra), erase(Extra) )),
    findall(X, item(X), Left).
test(static, error(permission_error(modify, static_procedure, fixed/1))) :- clause(fixed(_), _, Reference), erase(Reference).
test(private, error(permission_error(access, private_procedure, _))) :- clause(atom_length(_, _), _, _).
test(bound, error(uninstantiation_error(a))) :- assertz(item(1), a).
test(malformed, error(type_error(db_reference, a))) :- clause(_, _, a).
test(forged, fail) :- clause(_, _, '$clause'(99999999, -1)).

:- end_tests(references).
