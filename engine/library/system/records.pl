% Terms and counters kept under a key: the recorded database and flag/3. Also references to clauses.

:- module('$records', [
    recorda/2, recorda/3, recordz/2, recordz/3, recorded/2, recorded/3, erase/1, instance/2,
    current_key/1, flag/3, get_flag/2, set_flag/2, clause/3
]).
:- meta_predicate clause(:, ?, ?).
:- dynamic record/3, flag_value/2.

% Only the name and the arity of a compound key count.
key(Key, General) :-
    must_be(nonvar, Key),
    ( compound(Key) -> functor(Key, Name, Arity), functor(General, Name, Arity) ; General = Key ).

%! recorda(+Key, @Term)
%! recorda(+Key, @Term, -Reference)
%! recordz(+Key, @Term)
%! recordz(+Key, @Term, -Reference)
%  Keeps a copy of the term, before or after the others under the key.
recorda(Key, Term) :- recorda(Key, Term, _).
recorda(Key, Term, Reference) :- new_record(Key, Term, Reference, Record), asserta(Record).
recordz(Key, Term) :- recordz(Key, Term, _).
recordz(Key, Term, Reference) :- new_record(Key, Term, Reference, Record), assertz(Record).

new_record(Key, Term, Reference, record(General, Number, Term)) :-
    key(Key, General), must_be(var, Reference),
    flag('$record', Number, Number + 1), Reference = '$record'(Number).

%! recorded(?Key, ?Term)
%! recorded(?Key, ?Term, ?Reference)
%  Each term under the key.
recorded(Key, Term) :- recorded(Key, Term, _).
recorded(Key, Term, '$record'(Number)) :- record(Key, Number, Term).

%! instance(+Reference, -Term)
%  The term or the clause that a reference names.
instance(Reference, Term) :-
    subsumes_term('$clause'(_, _), Reference), !,
    '$referenced_clause'(Reference, _, Head, Body), Term = (Head :- Body).
instance(Reference, Term) :- number_of(Reference, Number), record(_, Number, Found), !, Term = Found.

%! erase(+Reference)
%  Removes the recorded term or the clause that a reference names; fails if that is gone.
erase(Reference) :- subsumes_term('$clause'(_, _), Reference), !, '$erase_clause'(Reference).
erase(Reference) :- number_of(Reference, Number), retract(record(_, Number, _)), !.

number_of(Reference, Number) :-
    must_be(ground, Reference),
    ( Reference = '$record'(Number) -> true ; type_error(db_reference, Reference) ).

%! clause(:Head, ?Body, ?Reference)
%  As clause/2, with a reference to each clause. Given the reference, it finds the clause.
clause(Qualified, Body, Reference) :-
    strip_module(Qualified, Context, Head),
    (   var(Reference)
    ->  '$clause_reference'(Qualified, Body, Reference)
    ;   '$referenced_clause'(Reference, Module, Found, Body),
        (   ( subsumes_term(_:_, Head) ; var(Head), Module \== Context, Module \== user )
        ->  Head = Module:Found
        ;   Head = Found
        )
    ).

%! current_key(?Key)
%  Each key that has a term under it.
current_key(Key) :- distinct(Key, record(Key, _, _)).

%! flag(+Key, -Old, +New)
%  Gives a counter's value, at first 0, and sets it to an atom or to the value of an expression.
flag(Key, Old, New) :-
    get_flag(Key, Old), ( atom(New) -> Value = New ; Value is New ), set_flag(Key, Value).

%! get_flag(+Key, -Value)
%! set_flag(+Key, +Value)
%  Reads or sets a counter of flag/3.
get_flag(Key, Value) :- key(Key, General), ( flag_value(General, Held) -> Value = Held ; Value = 0 ).
set_flag(Key, Value) :-
    key(Key, General), must_be(atomic, Value),
    (   Value == 0 -> retractall(flag_value(General, _))
    ;   \+ flag_value(General, _) -> assertz(flag_value(General, Value))
    ;   '$replace'(flag_value(General, _), flag_value(General, Value)), !
    ).
