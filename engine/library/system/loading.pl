% Loading files and modules.
:- module(system,
          [ consult/1, '.'/2, ensure_loaded/1, load_files/1, load_files/2, use_module/1,
            use_module/2, reexport/1, reexport/2, include/1, (initialization)/1,
            (initialization)/2, make/0, source_file/1, prolog_load_context/2, style_check/1,
            encoding/1, source_location/2, source_file/2, autoload/1, autoload/2
          ]).

:- meta_predicate
    consult(:), '.'(:, +), ensure_loaded(:), load_files(:), load_files(:, +), use_module(:),
    use_module(:, +), reexport(:), reexport(:, +), include(:), initialization(0),
    initialization(0, +), source_file(:, ?), autoload(:), autoload(:, +).

%! consult(:Files)
%  Loads a file or a list of files; `[File]` is short for this. Loading a file again replaces its
%  clauses. `user` reads clauses from the input.
consult(Files) :- '$load_each'(Files, always, all).

%! '.'(:File, +Files)
%  A list as a goal consults its files.
'.'(Qualified, Files) :-
    strip_module(Qualified, Module, File),
    (   Module == example -> consult(Qualified), consult(user:Files)
    ;   consult(Module:[File|Files])
    ).

%! ensure_loaded(:Files)
%  Loads the files that are not loaded yet.
ensure_loaded(Files) :- '$load_each'(Files, once, all).

%! load_files(:Files)
%  As consult/1.
load_files(Files) :- consult(Files).

%! load_files(:Files, +Options)
%  Loads files. The options are `if(not_loaded)` and `imports(List)`.
load_files(Files, Options) :-
    (   memberchk(if(not_loaded), Options) -> How = once ; How = always ),
    (   memberchk(imports(Imports), Options) -> true ; Imports = all ),
    '$load_each'(Files, How, Imports).

%! use_module(:Files)
%  Loads modules, unless they are loaded, and imports all that they export.
use_module(Files) :- '$load_each'(Files, once, all).

%! use_module(:File, +Imports)
%  Imports only a list of predicates, or `except(List)`. `Name/Arity as Other` renames one.
use_module(File, Imports) :- '$load_each'(File, once, Imports).

%! autoload(:Files)
%! autoload(:File, +Imports)
%  As use_module/1 and use_module/2.
autoload(Files) :- use_module(Files).
autoload(File, Imports) :- use_module(File, Imports).

%! reexport(:Files)
%  As use_module/1, and exports what it imports.
reexport(Files) :- reexport(Files, all).

%! reexport(:File, +Imports)
%  As use_module/2, and exports what it imports.
reexport(File, Imports) :- '$load_each'(File, once, reexport(Imports)).

%! include(:File)
%  As a directive, reads a file as if its text stood here.
include(File) :-
    (   '$load_context'(_, _, _, _) -> '$load_open'(File, include, _) ; consult(File) ).

'$load_each'(Qualified, How, Imports) :-
    strip_module(Qualified, Module, Files),
    (   is_list(Files)
    ->  forall('$member'(File, Files), '$load_one'(Module, File, How, Imports))
    ;   '$load_one'(Module, Files, How, Imports)
    ).

'$member'(Item, [First|Rest]) :- ( Item = First ; '$member'(Item, Rest) ).

'$load_one'(Module, File, How, Imports) :-
    '$load_open'(Module:File, How, Load),
    (   '$finish_load'(Load, From) -> '$import_from'(Imports, Module, From) ; true ).

% Fails unless what was loaded is a module.
'$finish_load'(module(Module), Module).
'$finish_load'(load(Depth, Source), Module) :-
    (   Depth == none
    ->  true
    ;   call_cleanup(\+ ( repeat, \+ '$load_step'(Depth), !, fail ), '$load_close'(Depth))
    ),
    '$source_module'(Source, Module).

'$import_from'(Imports, Module, From) :-
    (   nonvar(Imports), Imports = reexport(Wanted)
    ->  '$import_from'(Wanted, Module, From, Imported),
        export(Module:Imported)
    ;   '$import_from'(Imports, Module, From, _)
    ).

'$import_from'(Imports, Module, From, Imported) :-
    '$exports'(From, Exports),
    (   Imports == all
    ->  Listed = [], Plain = Exports
    ;   nonvar(Imports), Imports = except(Listed)
    ->  findall(Export, ( '$member'(Export, Exports), \+ '$mentions'(Listed, Export) ), Plain)
    ;   must_be(list, Imports),
        Listed = Imports,
        findall(Item, ( '$member'(Item, Listed), Item \= (_ as _), Item \= op(_, _, _) ), Plain)
    ),
    '$import'(Module, From, Plain),
    findall(New, ( '$member'(Old as Name, Listed), '$rename'(From, Old, Module, Name, New) ),
            Imported, Plain).

'$mentions'(Listed, Export) :-
    '$member'(Item, Listed),
    (   Item = (Indicator as _) -> true ; Indicator = Item ),
    '$plain_indicator'(Indicator, Export).

'$plain_indicator'(Name/Arity, Name/Arity).
'$plain_indicator'(Name//Visible, Name/Arity) :- Arity is Visible + 2.

'$rename'(From, Indicator, Module, Name, Name/Arity) :-
    '$plain_indicator'(Indicator, Old/Arity),
    length(Arguments, Arity),
    Goal =.. [Old|Arguments],
    Head =.. [Name|Arguments],
    retractall(Module:Head),
    assertz(Module:(Head :- From:Goal)),
    (   predicate_property(From:Goal, meta_predicate(Declared))
    ->  Declared =.. [_|Modes], Renamed =.. [Name|Modes], meta_predicate(Module:Renamed)
    ;   true
    ).

%! initialization(:Goal)
%  As a directive, calls Goal once its file is loaded.
initialization(Goal) :- ( '$load_later'(Goal) -> true ; once(Goal) ).

%! initialization(:Goal, +When)
%  When is `now`, `after_load`, or `main`, which calls Goal after loading and then halts: with 0 if
%  it succeeds, 1 if it fails and 2 if it throws.
initialization(Goal, When) :-
    must_be(oneof([now, after_load, main, program]), When),
    (   When == now -> once(Goal)
    ;   When == main -> initialization(system:'$main'(Goal))
    ;   initialization(Goal)
    ).

'$main'(Goal) :-
    (   catch(Goal, Ball, ( '$report_error'(Ball), halt(2) ))
    ->  halt
    ;   '$report'(warning, "the main goal failed"),
        halt(1)
    ).

%! make
%  Loads again the files that have changed.
make :-
    '$loaded_files'(Files),
    forall('$member'(file(Path, Name, Module, true), Files),
           (   (   catch(same_file(Name, Path), _, fail) -> File = Name ; File = Path ),
               catch(consult(Module:File), Ball, '$report_error'(Ball))
           )).

%! source_file(?Path)
%  The file is loaded.
source_file(Path) :- '$loaded_files'(Files), '$member'(file(Path, _, _, _), Files).

%! source_file(:Head, ?Path)
%  The predicate's first clause came from this file.
source_file(Head, Path) :- predicate_property(Head, file(Path)).

%! prolog_load_context(?Key, ?Value)
%  While a file loads, gives its `module`, `source`, `file`, `directory` or `line`.
prolog_load_context(Key, Value) :-
    '$load_context'(Module, Source, File, Line),
    (   '$member'(Key-Value, [module-Module, source-Source, file-File, line-Line])
    ;   Key = directory, file_directory_name(File, Value)
    ).

%! source_location(-File, -Line)
%  Where the clause that is being loaded starts.
source_location(File, Line) :- '$load_context'(_, _, File, Line).

%! style_check(+Change)
%  Turns the warning `singleton` or `discontiguous` off with `-`, or on with `+`.
style_check(Change) :-
    must_be(compound, Change),
    (   Change = -(Style) -> '$load_style'(Style, false)
    ;   Change = +(Style) -> '$load_style'(Style, true)
    ;   domain_error(style_change, Change)
    ).

%! encoding(+Name)
%  Accepted as a directive. A file's encoding is always recognised from its content.
encoding(Name) :- must_be(atom, Name).
