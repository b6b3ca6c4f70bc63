% Opens the source of a predicate in the user's editor. Only the command has an editor to open.

:- module(edit, [edit/1]).

%! edit(+What)
%  In the command, runs `$VISUAL` or `$EDITOR` on a file, on `file(Path)`, or at the first clause of `Name` or
%  `Name/Arity`. Then it calls make/0.
edit(What) :-
    must_be(ground, What), atom_string(Name, "$edit"), Run =.. [Name, File, Line],
    (   '$defines'(user, Run) -> true
    ;   throw(error(existence_error(feature, editor), context(edit/1, 'only the oxylog command, outside its sandbox, has an editor')))
    ),
    ( place(What, File, Line) -> true ; existence_error('predicate or file', What) ),
    call(user:Run), make.

place(file(File), File, 1).
place(What, File, Line) :-
    ( What = Module:Plain -> true ; Plain = What ),
    ( Plain = Name/Arity -> true ; Plain = Name//Visible -> Arity is Visible + 2 ; Name = Plain ),
    atom(Name), ( Module = user ; true ), current_predicate(Module:Name/Arity), functor(Head, Name, Arity),
    predicate_property(Module:Head, file(File)), predicate_property(Module:Head, line_count(Line)), exists_file(File).
place(What, File, 1) :- absolute_file_name(What, File, [file_type(prolog), access(read), file_errors(fail)]).
place(What, File, 1) :-
    atom(What), source_file(File), file_base_name(File, Name), ( Name == What ; file_name_extension(What, _, Name) ).
