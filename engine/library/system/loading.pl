% Loading files and modules.
:- module(system,
          [ consult/1, ensure_loaded/1, load_files/1, load_files/2, use_module/1, use_module/2,
            reexport/1, reexport/2, include/1, (initialization)/1, (initialization)/2, make/0,
            prolog_load_context/2, source_location/2, compile_aux_clauses/1, style_check/1,
            encoding/1, unload_file/1, autoload/1, autoload/2, '$some_source'/2, '$owner_path'/2
          ]).

:- meta_predicate
    consult(:), ensure_loaded(:), load_files(:), load_files(:, +), use_module(:), use_module(:, +),
    reexport(:), reexport(:, +), include(:), initialization(0), initialization(0, +), autoload(:),
    autoload(:, +), unload_file(:).

%! consult(:Files)
%  Loads a file or a list of files; `[File]` is short for this. Loading a file again replaces its
%  clauses. `user` reads clauses from the input.
consult(Files) :- '$load_each'(Files, []).

%! ensure_loaded(:Files)
%  Loads the files that are not loaded yet.
ensure_loaded(Files) :- '$load_each'(Files, [if(not_loaded)]).

%! load_files(:Files)
%  As consult/1.
load_files(Files) :- consult(Files).

%! load_files(:Files, +Options)
%  Loads files with `if(true)`, `if(not_loaded)`, `if(changed)` or `if(exists)`, `imports(List)`,
%  `reexport(Bool)`, `must_be_module(Bool)`, `module(Module)`, `encoding(Name)`, `expand(Bool)` for
%  wildcards, or `stream(Stream)`, whose text is loaded under the name that is given as the file.
load_files(Files, Options) :-
    must_be(list, Options),
    maplist('$load_option', Options, Checked),
    '$load_each'(Files, Checked).

'$load_option'(Given, Option) :-
    must_be(compound, Given),
    (   Given = (Name = Value) -> Option =.. [Name, Value] ; Option = Given ),
    (   Option =.. [Name, Value], '$load_option_type'(Name, Type)
    ->  must_be(Type, Value)
    ;   domain_error(load_option, Option)
    ).

'$load_option_type'(if, oneof([true, not_loaded, changed, exists])).
'$load_option_type'(Name, nonvar) :- memberchk(Name, [imports, stream]).
'$load_option_type'(Name, atom) :- memberchk(Name, [module, encoding]).
'$load_option_type'(Name, boolean) :- memberchk(Name, [reexport, must_be_module, expand]).
'$load_option_type'(format, oneof([source])).
'$load_option_type'(dialect, oneof([swi, oxylog])).
'$load_option_type'(sandboxed, oneof([false])).
% These are hints.
'$load_option_type'(Name, nonvar) :-
    memberchk(Name, [silent, autoload, qcompile, optimise, register, check_script, derived_from,
                     modified, redefine_module]).

%! use_module(:Files)
%  Loads modules, unless they are loaded, and imports all that they export.
use_module(Files) :- '$load_each'(Files, [if(not_loaded)]).

%! use_module(:File, +Imports)
%  Imports only a list of predicates and `op/3` terms, or `except(List)`. `Name/Arity as Other` renames one.
use_module(File, Imports) :- '$load_each'(File, [if(not_loaded), imports(Imports)]).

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
reexport(File, Imports) :- '$load_each'(File, [if(not_loaded), imports(Imports), reexport(true)]).

%! include(:File)
%  As a directive, reads a file as if its text stood here.
include(Qualified) :-
    (   '$load_context'(_, _, _, _)
    ->  strip_module(Qualified, Given, Spec),
        (   '$resolve_source'(Spec, file(Name)) -> true ; permission_error(include, library, Spec) ),
        '$load_open'(Given:Name, include, _, _, _)
    ;   consult(Qualified)
    ).

'$load_each'(Qualified, Options) :-
    strip_module(Qualified, Module, Files),
    (   is_list(Files)
    ->  forall('$member'(File, Files), '$load_one'(Module:File, Options))
    ;   '$load_one'(Module:Files, Options)
    ).

'$member'(Item, [First|Rest]) :- ( Item = First ; '$member'(Item, Rest) ).

'$option'(Option, Options, Default) :-
    functor(Option, Name, 1), functor(First, Name, 1),
    (   '$member'(First, Options) -> Option = First ; arg(1, Option, Default) ).

'$load_one'(Qualified, Options) :-
    strip_module(Qualified, Given, Spec),
    '$option'(module(Module), Options, Given),
    '$option'(if(If), Options, true),
    (   '$option'(expand(true), Options, false), atom(Spec)
    ->  expand_file_name(Spec, Files), '$load_each'(Module:Files, [expand(false)|Options])
    ;   If == exists, \+ exists_source(Spec)
    ->  true
    ;   '$load_source'(Module, Spec, If, Options, From)
    ->  '$import_from'(Options, Module, From)
    ;   '$option'(must_be_module(Must), Options, false),
        (   Must == true -> domain_error(module_file, Spec) ; true )
    ).

% Fails unless what was loaded is a module.
'$load_source'(Module, Spec, _, Options, From) :-
    '$member'(stream(Stream), Options), !,
    read_string(Stream, _, Text),
    '$load_text'(Module:Spec, stream, Text, From).
'$load_source'(Module, Spec, If, Options, From) :-
    '$resolve_source'(Spec, Source),
    (   Source = file(Name)
    ->  (   '$member'(encoding(Encoding), Options)
        ->  '$locate'(Name, Path), read_file_to_string(Path, Text, [encoding(Encoding)])
        ;   true
        ),
        (   If == exists -> How = changed ; How = If ),
        '$load_text'(Module:Name, How, Text, From)
    ;   Source = module(From)
    ).

'$load_text'(File, How, Text, Module) :-
    '$load_open'(File, How, Text, Depth, Source),
    (   Depth == none
    ->  true
    ;   call_cleanup(\+ ( repeat, \+ '$load_step'(Depth), !, fail ), '$load_close'(Depth))
    ),
    '$source'(Source, source(_, _, _, _, Module-_, _)).

'$import_from'(Options, Module, From) :-
    '$option'(imports(Imports), Options, all),
    '$exports'(From, Indicators, Operators),
    '$append'(Indicators, Operators, Exports),
    (   Imports == all
    ->  Listed = [], Plain = Exports
    ;   nonvar(Imports), Imports = except(Listed)
    ->  findall(Export, ( '$member'(Export, Exports), \+ '$mentions'(Listed, Export) ), Plain)
    ;   must_be(list, Imports),
        Listed = Imports,
        findall(Item, ( '$member'(Item, Listed), '$is_import'(Item, Operators) ), Plain)
    ),
    '$import'(Module, From, Plain),
    findall(New, ( '$member'(Old as Name, Listed), '$rename'(From, Old, Module, Name, New) ),
            Imported, Plain),
    (   '$option'(reexport(true), Options, false) -> export(Module:Imported) ; true ).

% An `op/3` term with variables stands for each exported operator that it matches.
'$is_import'(Item, Operators) :-
    must_be(nonvar, Item),
    (   Item = op(_, _, _), \+ ground(Item) -> '$member'(Item, Operators) ; Item \= (_ as _) ).

'$mentions'(Listed, Export) :-
    '$member'(Item, Listed),
    (   Item = (Indicator as _) -> true ; Indicator = Item ),
    (   Indicator = Export -> true ; '$plain_indicator'(Indicator, Export) ).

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
%  Loads again the files that have changed, or that include one which has.
make :-
    findall(Module:File,
            (   '$some_source'(Source, source(Path, Name, Module, [], _, _)),
                once(( ( Part = Source ; '$some_source'(Part, source(_, _, _, Source, _, _)) ),
                       '$has_changed'(Part) )),
                (   catch(same_file(Name, Path), _, fail) -> File = Name ; File = Path )
            ),
            Files),
    forall('$member'(File, Files), catch(consult(File), Ball, '$report_error'(Ball))).

%! unload_file(:File)
%  Removes the clauses that a file added.
unload_file(Qualified) :-
    strip_module(Qualified, Module, Spec), '$alias_path'(Spec, Name), !,
    atomic_list_concat([Module, :, Name], Bundled), atom_concat(Name, '.pl', Full),
    % A file that has been deleted is still known by its name.
    (   '$some_source'(Source, source(Path, Given, _, [], _, _)),
        ( memberchk(Given, [Bundled, Full, Name]) ; catch(( '$locate'(Name, File), same_file(File, Path) ), error(_, _), fail) )
    ->  '$unload'(Source)
    ;   true
    ).
unload_file(_).

'$some_source'(Source, Description) :-
    '$source_count'(Count), between(1, Count, Source), '$source'(Source, Description).

% The file whose loading read this one, which is itself unless it is included.
'$owner_path'(Source, Path) :-
    '$source'(Source, source(File, _, _, Owner, _, _)),
    (   Owner == [] -> Path = File ; '$owner_path'(Owner, Path) ).

%! prolog_load_context(?Key, ?Value)
%  While a file loads, gives its `module`, `file`, `source`, `stream`, `directory`, `dialect`, `script`
%  and `reloading`, and the `term` in hand with its `line`, `term_position` and `variable_names`.
prolog_load_context(Key, Value) :-
    '$load_context'(Module, Source, Line, IsReload),
    (   nonvar(Key)
    ->  once('$context_value'(Key, Value, load(Module, Source, Line, IsReload)))
    ;   '$context_value'(Key, Value, load(Module, Source, Line, IsReload))
    ).

'$context_value'(module, Module, load(Module, _, _, _)).
'$context_value'(file, Path, load(_, Source, _, _)) :- '$source'(Source, source(Path, _, _, _, _, _)).
'$context_value'(source, Path, load(_, Source, _, _)) :- '$owner_path'(Source, Path).
'$context_value'(stream, Stream, _) :- '$load_stream'(Stream).
'$context_value'(directory, Folder, Load) :- '$context_value'(file, Path, Load), file_directory_name(Path, Folder).
'$context_value'(dialect, swi, _).
'$context_value'(term_position, Position, _) :- '$load_position'(Position).
'$context_value'(script, false, _).
'$context_value'(variable_names, Names, _) :- nb_current('$sentence', _-Names).
'$context_value'(term, Term, _) :- nb_current('$sentence', Term-_).
'$context_value'(reloading, true, load(_, _, _, true)).
'$context_value'(reload, true, load(_, _, _, true)).
'$context_value'(line, Line, load(_, _, Line, _)).

%! source_location(-File, -Line)
%  Where the clause that is being loaded starts.
source_location(File, Line) :- prolog_load_context(file, File), prolog_load_context(line, Line).

%! compile_aux_clauses(+Clauses)
%  For an expansion: adds clauses to the module being loaded, without parting those around them.
compile_aux_clauses(Clauses) :-
    (   '$load_context'(Module, _, _, _) -> true ; Module = user ),
    (   is_list(Clauses) -> '$load_aside'(Module, Clauses) ; '$load_aside'(Module, [Clauses]) ).

%! style_check(+Change)
%  Turns the warning `singleton` or `discontiguous` off with `-`, or on with `+`; `?` asks.
style_check(Change) :-
    must_be(compound, Change),
    (   Change = -(Style) -> '$load_style'(Style, false)
    ;   Change = +(Style) -> '$load_style'(Style, true)
    ;   Change = ?(Style) -> '$member'(Style, [singleton, discontiguous]), '$load_style'(Style, Warns), Warns == true
    ;   domain_error(style_change, Change)
    ).

%! encoding(+Name)
%  As a directive, says that the rest of the file is `utf8` or `iso_latin_1`.
encoding(Name) :- string_bytes("", _, Name).
