% Named and typed settings of a module, which can be kept in a file of `setting(Module:Name, Value)` terms.

:- module(settings, [
    setting/4, setting/2, set_setting/2, set_setting_default/2, restore_setting/1, current_setting/1,
    setting_property/2, list_settings/0, list_settings/1, load_settings/1, save_settings/0, save_settings/1
]).
:- meta_predicate
    setting(:, +, +, +), setting(:, ?), set_setting(:, +), set_setting_default(:, +), restore_setting(:),
    current_setting(:), setting_property(:, ?).
:- dynamic declared/5, changed/3, new_default/3, loaded_from/1.

%! setting(:Name, +Type, +Default, +Comment)
%  As a directive, declares a setting with a type of must_be/2. Default may be `env(Variable)`, `env(Variable, Value)`,
%  `setting(Other)`, an expression for a number, or parts joined by `+` for an atom.
setting(Qualified, Type, Default, Comment) :-
    strip_module(Qualified, Module, Name), must_be(atom, Name),
    ( subsumes_term(env(_), Default) -> true ; subsumes_term(setting(_), Default) -> true ; default(Default, Module, Type, _) ),
    retractall(declared(Name, Module, _, _, _)), assertz(declared(Name, Module, Type, Default, Comment)).

default(Default, Module, Type, Value) :- evaluated(Default, Module, Type, Value), must_be(Type, Value).

evaluated(Default, _, _, Default) :- \+ callable(Default), !.
evaluated(env(Variable), _, Type, Value) :- !,
    ( getenv(Variable, Text) -> from_text(Type, Text, Value) ; existence_error(environment_variable, Variable) ).
evaluated(env(Variable, Otherwise), _, Type, Value) :- !,
    ( getenv(Variable, Text) -> from_text(Type, Text, Value) ; Value = Otherwise ).
evaluated(setting(Other), Module, _, Value) :- !, setting(Module:Other, Value).
evaluated(Left + Right, Module, atom, Value) :- !,
    evaluated(Left, Module, atom, Start), evaluated(Right, Module, atom, End), atomic_concat(Start, End, Value).
evaluated(Default, _, Type, Value) :-
    ( memberchk(Type, [integer, nonneg, positive_integer, float, number, between(_, _)]) -> Value is Default ; Value = Default ).

from_text(Type, Text, Value) :-
    ( is_of_type(Type, Text) -> Value = Text ; Type == string -> atom_string(Text, Value) ; term_to_atom(Value, Text) ).

%! setting(:Name, ?Value)
%! current_setting(:Name)
%! setting_property(:Name, ?Property)
%  The value of a setting; each setting; its `type(Type)`, `default(Default)` or `comment(Text)`.
setting(Qualified, Value) :-
    parts(Qualified, Module, Name),
    ( ground(Module:Name) -> known(Qualified, Module, Name, _) ; declared(Name, Module, _, _, _) ),
    ( changed(Name, Module, Found) -> true ; default_value(Module, Name, Found) ), Value = Found.
current_setting(Qualified) :- parts(Qualified, Module, Name), declared(Name, Module, _, _, _).
setting_property(Qualified, Property) :-
    parts(Qualified, Module, Name), declared(Name, Module, Type, First, Comment),
    ( new_default(Name, Module, Default) -> true ; Default = First ),
    Properties = [type(Type), default(Default), comment(Comment)],
    ( var(Property) -> member(Property, Properties) ; memberchk(Property, Properties) ).

parts(Qualified, Module, Name) :-
    strip_module(Qualified, Given, Plain), ( nonvar(Plain), Plain = Module:Name -> true ; Module = Given, Name = Plain ).

known(Qualified, Module, Name, Type) :-
    strip_module(Qualified, Module, Name), must_be(atom, Name),
    ( declared(Name, Module, Type, _, _) -> true ; existence_error(setting, Module:Name) ).

default_value(Module, Name, Value) :-
    known(Module:Name, _, _, Type), once(setting_property(Module:Name, default(Default))), default(Default, Module, Type, Value).

%! set_setting(:Name, +Value)
%! restore_setting(:Name)
%! set_setting_default(:Name, +Default)
%  Gives a setting a value or its default again, and broadcasts `settings(changed(Module:Name, Old, New))`; or
%  replaces its default.
set_setting(Qualified, Value) :-
    known(Qualified, Module, Name, Type), must_be(Type, Value), setting(Module:Name, Old),
    (   Old == Value -> true
    ;   store(Module, Name, Value), broadcast(settings(changed(Module:Name, Old, Value)))
    ).
restore_setting(Qualified) :-
    known(Qualified, Module, Name, _), default_value(Module, Name, Value), set_setting(Qualified, Value),
    retractall(changed(Name, Module, _)).
set_setting_default(Qualified, Default) :-
    strip_module(Qualified, Module, Name), must_be(atom, Name),
    retractall(new_default(Name, Module, _)), assertz(new_default(Name, Module, Default)).

store(Module, Name, Value) :- retractall(changed(Name, Module, _)), assertz(changed(Name, Module, Value)).

%! list_settings
%! list_settings(?Module)
%  Prints each setting with its value, a `*` if that was changed, and its comment.
list_settings :- list_settings(_).
list_settings(Module) :-
    forall(( declared(Name, Module, _, _, Comment), setting(Module:Name, Value) ),
           ( ( changed(Name, Module, _) -> Mark = (*) ; Mark = '' ),
             format("~q ~t~26|~q~w ~t~41|~w~n", [Module:Name, Value, Mark, Comment]) )).

%! load_settings(+File)
%! save_settings(+File)
%! save_settings
%  Reads the values in a file, if it exists; or writes those that were changed, by default to the file last read.
load_settings(Spec) :-
    absolute_file_name(Spec, File), retractall(loaded_from(_)), assertz(loaded_from(File)),
    ( exists_file(File) -> read_file_to_terms(File, Terms, [double_quotes(string)]) ; Terms = [] ),
    forall(member(Term, Terms), catch(load(Term), error(Formal, Context), print_message(error, error(Formal, Context)))).
save_settings(Spec) :-
    absolute_file_name(Spec, File),
    setup_call_cleanup(open(File, write, Stream),
                       forall(changed(Name, Module, Value), format(Stream, "setting(~q, ~k).~n", [Module:Name, Value])),
                       close(Stream)).
save_settings :- ( loaded_from(File) -> save_settings(File) ; existence_error(settings_file, default) ).

load(Term) :-
    ( subsumes_term(setting(_:_, _), Term) -> Term = setting(Qualified, Value) ; type_error(setting, Term) ),
    known(Qualified, Module, Name, Type), must_be(Type, Value), store(Module, Name, Value).
