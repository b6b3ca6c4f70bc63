% Dynamic facts whose changes are logged to a file.
%
% The file has SWI-Prolog's format: `created(Time)`, and then `assert(Fact)`, `asserta(Fact)`, `retract(Fact)` or
% `retractall(Pattern, Count)` for each change. It is closed after each, so nothing waits in a buffer.

:- module(persistency, [op(1150, fx, persistent), (persistent)/1, db_attach/2, db_attached/1, db_sync/1, db_sync_all/1]).
:- meta_predicate persistent(:), db_attach(:, +), db_attached(:), db_sync(:).
:- dynamic declared/2, attached/2.
% The generated clauses call this, and a multifile predicate is reachable without being imported.
:- multifile db_change/3.

%! persistent(:Declarations)
%  As a directive, `persistent score(name:atom, points:integer)` makes score/2 dynamic, and defines assert_score/2,
%  asserta_score/2, retract_score/2 and retractall_score/2, which log what they do. It defines db_detach/0 too.
persistent(Qualified) :-
    strip_module(Qualified, Module, Declaration), must_be(callable, Declaration),
    (   Declaration = (First, Rest) -> persistent(Module:First), persistent(Module:Rest)
    ;   Declaration =.. [Name|Fields], maplist(field_type, Fields, Types), length(Fields, Arity), functor(Fact, Name, Arity),
        dynamic(Module:Name/Arity), retractall(declared(Module, Fact)), assertz(declared(Module, Fact)),
        findall(Module:Clause, definition(Module, Fact, Types, Clause), Clauses), compile_aux_clauses(Clauses)
    ).

field_type(Field, Type) :- ( subsumes_term(_:_, Field) -> Field = _:Type ; type_error(persistent_field, Field) ).

definition(Module, Fact, Types, (Head :- persistency:db_change(Action, Module:Fact, Types))) :-
    member(Action, [assert, asserta, retract, retractall]),
    Fact =.. [Name|Arguments], atomic_list_concat([Action, '_', Name], Changer), Head =.. [Changer|Arguments].
definition(Module, _, _, (db_detach :- persistency:db_sync(Module:detach))) :- \+ '$defines'(Module, db_detach).

% The log is written first, so a change that cannot be kept is not made.
db_change(Action, Module:Fact, Types) :-
    ( attached(Module, File) -> true ; existence_error(db_file, Module) ),
    (   Action == retract -> once(Module:Fact), Entry = retract(Fact)
    ;   Action == retractall -> aggregate_all(count, Module:Fact, Count), Entry = retractall(Fact, Count)
    ;   Fact =.. [_|Arguments], maplist(must_be, Types, Arguments), Entry =.. [Action, Fact]
    ),
    ( Count == 0 -> true ; log(File, append, [Entry]), replay(Module, Entry) ).

log(File, Mode, Entries) :-
    must_be(acyclic, Entries),
    ( Mode == append, exists_file(File) -> All = Entries ; get_time(Now), All = [created(Now)|Entries] ),
    setup_call_cleanup(open(File, Mode, Stream, [encoding(utf8)]),
                       forall(member(Entry, All), format(Stream, "~k.~n", [Entry])), close(Stream)).

replay(Module, Entry) :-
    (   subsumes_term(created(_), Entry) -> true
    ;   compound(Entry), arg(1, Entry, Fact), callable(Fact), declared(Module, Fact), effect(Entry, Module:Fact, Goal)
    ->  ignore(Goal)
    ;   domain_error(persistent_change, Entry)
    ).

effect(assert(_), Fact, assertz(Fact)).
effect(asserta(_), Fact, asserta(Fact)).
effect(retract(_), Fact, retract(Fact)).
effect(retractall(_, _), Fact, retractall(Fact)).

%! db_attach(:File, +Options)
%! db_attached(:File)
%  Adds the facts in a file, if it exists, to the module, and logs their changes to it; gives that file. The option
%  `sync` is only a hint: each change is written at once.
db_attach(Qualified, Options) :-
    '$check_options'(Options, db_option, [sync-oneof([close, flush, none])]),
    strip_module(Qualified, Module, Spec), absolute_file_name(Spec, File),
    (   attached(Module, Other) -> ( Other == File -> true ; permission_error(attach, db, Spec) )
    ;   transaction(load(Module, File)), assertz(attached(Module, File))
    ).
db_attached(Qualified) :- strip_module(Qualified, Module, File), attached(Module, File).

load(Module, File) :-
    (   exists_file(File)
    ->  read_file_to_terms(File, Entries, [encoding(utf8), double_quotes(string)]), maplist(replay(Module), Entries)
    ;   true
    ).

forget(Module) :- forall(declared(Module, Fact), retractall(Module:Fact)).

%! db_sync(:What)
%! db_sync_all(+What)
%  For one module or all: `reload` or `update` reads the file again, `gc` or `gc(When)` rewrites it with only the
%  present facts, and `detach` forgets both file and facts. `close` and `nop` have nothing to do.
db_sync(Qualified) :-
    strip_module(Qualified, Module, What), must_be(nonvar, What),
    ( memberchk(What, [reload, update, gc, gc(_), detach, close, nop]) -> true ; domain_error(db_sync, What) ),
    forall(attached(Module, File), sync(What, Module, File)).
db_sync_all(What) :- forall(attached(Module, _), db_sync(Module:What)).

sync(What, Module, File) :-
    (   memberchk(What, [reload, update]) -> transaction(( forget(Module), load(Module, File) ))
    ;   functor(What, gc, _)
    ->  findall(assert(Fact), ( declared(Module, Fact), Module:Fact ), Entries),
        atom_concat(File, '.new', Draft), log(Draft, write, Entries), rename_file(Draft, File)
    ;   What == detach -> retractall(attached(Module, _)), forget(Module)
    ;   true
    ).
