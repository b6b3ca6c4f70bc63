% Checks on arguments, and the standard error terms.

:- module(error, [
    must_be/2, is_of_type/2, instantiation_error/1, uninstantiation_error/1, type_error/2,
    domain_error/2, existence_error/2, existence_error/3, permission_error/3,
    representation_error/1, resource_error/1, syntax_error/1
]).
:- multifile has_type/2.

%! instantiation_error(+Culprit)
%! uninstantiation_error(+Culprit)
%! type_error(+Type, +Culprit)
%! domain_error(+Domain, +Culprit)
%! existence_error(+Kind, +Culprit)
%! existence_error(+Kind, +Culprit, +Place)
%! permission_error(+Action, +Kind, +Culprit)
%! representation_error(+Limit)
%! resource_error(+Resource)
%! syntax_error(+Problem)
%  Throws the error of the same name.
instantiation_error(_) :- throw(error(instantiation_error, _)).
uninstantiation_error(Culprit) :- throw(error(uninstantiation_error(Culprit), _)).
type_error(Type, Culprit) :- throw(error(type_error(Type, Culprit), _)).
domain_error(Domain, Culprit) :- throw(error(domain_error(Domain, Culprit), _)).
existence_error(Kind, Culprit) :- throw(error(existence_error(Kind, Culprit), _)).
existence_error(Kind, Culprit, Place) :- throw(error(existence_error(Kind, Culprit, Place), _)).
permission_error(Action, Kind, Culprit) :- throw(error(permission_error(Action, Kind, Culprit), _)).
representation_error(Limit) :- throw(error(representation_error(Limit), _)).
resource_error(Resource) :- throw(error(resource_error(Resource), _)).
syntax_error(Problem) :- throw(error(syntax_error(Problem), _)).

%! must_be(+Type, @Term)
%  Throws an error unless the term has the type: `integer`, `nonneg`, `positive_integer`, `atom`,
%  `callable`, `boolean`, `list`, `list(Type)`, `between(Low, High)`, `oneof(List)` and more. A clause for
%  `error:has_type(Type, Term)` adds a type.
must_be(Type, Term) :- ( nonvar(Type), has_type(Type, Term) -> true ; complain(Type, Term) ).

%! is_of_type(+Type, @Term)
%  The term has a type of must_be/2.
is_of_type(Type, Term) :- ( nonvar(Type), has_type(Type, Term) -> true ; known(Type), fail ).

known(Type) :- var(Type), !, instantiation_error(Type).
known(Type) :- ( \+ \+ '$rule'(has_type(Type, _), _) -> true ; existence_error(type, Type) ).

complain(Type, Term) :-
    known(Type),
    (   Type == var -> uninstantiation_error(Term)
    ;   element_type(Type, Element) -> complain_of_list(Type, Element, Term)
    ;   ( var(Term) ; Type == ground ) -> instantiation_error(Term)
    ;   ( Type == acyclic ; Type == cyclic ) -> domain_error(Type, Term)
    ;   Type == list_or_partial_list -> type_error(list, Term)
    ;   type_error(Type, Term)
    ).

element_type(list, any).
element_type(proper_list, any).
element_type(list(Type), Type).
element_type(list_of(Type), Type).
element_type(chars, char).
element_type(codes, code).

complain_of_list(Type, Element, List) :-
    '$skip_list'(_, List, End),
    (   var(End) -> instantiation_error(List)
    ;   End == [] -> maplist(must_be(Element), List)
    ;   type_error(Type, List)
    ).

may_be_list(X) :- '$skip_list'(_, X, End), ( var(End) -> true ; End == [] ).

% A clause here that named a primitive would make them all unreadable to known/1.
:- dynamic has_type/2.
has_type(any, _).
has_type(acyclic, X) :- acyclic_term(X).
has_type(atom, X) :- atom(X).
has_type(atomic, X) :- atomic(X).
has_type(between(Low, High), X) :-
    (   integer(Low), ( integer(High) ; High == inf ; High == infinite )
    ->  integer(X), between(Low, High, X)
    ;   number(X), X >= Low, X =< High
    ).
has_type(boolean, X) :- ( X == true -> true ; X == false ).
has_type(bool, X) :- has_type(boolean, X).
has_type(callable, X) :- callable(X).
has_type(char, X) :- atom(X), atom_length(X, 1).
has_type(chars, X) :- has_type(list(char), X).
has_type(code, X) :- integer(X), X >= 0, X =< 0x10ffff.
has_type(codes, X) :- has_type(list(code), X).
has_type(compound, X) :- compound(X).
has_type(constant, X) :- atomic(X).
has_type(cyclic, X) :- \+ acyclic_term(X).
has_type(dict, X) :- is_dict(X).
has_type(float, X) :- float(X).
has_type(ground, X) :- ground(X).
has_type(integer, X) :- integer(X).
has_type(list, X) :- is_list(X).
has_type(list(Type), X) :- is_list(X), maplist(is_of_type(Type), X).
has_type(list_of(Type), X) :- has_type(list(Type), X).
has_type(list_or_partial_list, X) :- may_be_list(X).
has_type(negative_integer, X) :- integer(X), X < 0.
has_type(nonneg, X) :- integer(X), X >= 0.
has_type(nonvar, X) :- nonvar(X).
has_type(number, X) :- number(X).
has_type(oneof(Choices), X) :- ground(X), \+ \+ memberchk(X, Choices).
has_type(pair, X) :- nonvar(X), X = _-_.
has_type(positive_integer, X) :- integer(X), X > 0.
has_type(proper_list, X) :- is_list(X).
has_type(rational, X) :- rational(X).
has_type(stream, X) :- is_stream(X).
has_type(string, X) :- string(X).
has_type(symbol, X) :- atom(X).
has_type(text, X) :- ( atom(X) ; string(X) ; has_type(chars, X) ; has_type(codes, X) ), !.
has_type(var, X) :- var(X).
