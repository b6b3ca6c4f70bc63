% Search paths: the files that a name such as `library(Name)` may mean.
:- module(system, [exists_source/1, attach_packs/1, pack_attach/2, '$alias_path'/2, '$resolve_source'/2]).

% '$alias_path'(+Spec, -Path) gives each path that Spec may stand for. None need exist.
'$alias_path'(Spec, Path) :- '$alias_path'(Spec, 0, Path).

'$alias_path'(Spec, Depth, Path) :-
    (   '$is_aliased'(Spec)
    ->  (   Depth < 32 -> Deeper is Depth + 1
        ;   throw(error(resource_error(search_path), context(_, 'file_search_path/2 leads in a circle')))
        ),
        Spec =.. [Alias, Name],
        '$alias_folder'(Alias, Given),
        '$alias_path'(Given, Deeper, Folder),
        '$path_in'(Folder, Name, Path)
    ;   '$path_text'(Spec, Path)
    ).

'$is_aliased'(Spec) :- compound(Spec), functor(Spec, _, 1).

'$alias_folder'(library, Folder) :- user:library_directory(Folder).
'$alias_folder'(Alias, Folder) :- user:file_search_path(Alias, Folder).

'$path_in'(Folder, Name, Path) :- '$path_text'(Name, Rest), directory_file_path(Folder, Rest, Path).

'$path_text'(Spec, Path) :-
    (   nonvar(Spec), Spec = Folder/Name, acyclic_term(Spec)
    ->  '$path_text'(Folder, First), '$path_text'(Name, Last), atomic_list_concat([First, Last], /, Path)
    ;   ( atom(Spec) ; string(Spec) )
    ->  (   sub_atom(Spec, 0, _, _, '~/'), catch(getenv('HOME', Home), error(_, _), fail)
        ->  sub_atom(Spec, 1, _, 0, Rest), atom_concat(Home, Rest, Path)
        ;   atom_string(Path, Spec)
        )
    ;   must_be(nonvar, Spec), domain_error(source_sink, Spec)
    ).

% '$resolve_source'(+Spec, -Source) gives `module(Module)` for a bundled library, which it loads,
% and otherwise `file(Name)`. The order of the search is SWI-Prolog's.
'$resolve_source'(Spec, Source) :-
    (   '$is_aliased'(Spec) -> '$search_source'(Spec, Source)
    ;   atom(Spec), sub_atom(Spec, 0, _, _, '~/') -> '$path_text'(Spec, Path), Source = file(Path)
    ;   Source = file(Spec)
    ).

'$search_source'(library(Name), file(Path)) :-
    user:library_directory(Given), '$alias_path'(Given, Folder), '$path_in'(Folder, Name, Path),
    '$is_source'(Path), !.
'$search_source'(library(Name), module(Module)) :- '$load_library'(Name, Module), !.
'$search_source'(Spec, file(Path)) :- '$alias_path'(Spec, Path), '$is_source'(Path), !.
'$search_source'(library(Name), module(Module)) :- '$built_in_library'(Name, Module), !.
'$search_source'(Spec, _) :-
    % If the sandbox is the cause, this says so.
    forall('$alias_path'(Spec, Path), catch('$locate'(Path, _), error(existence_error(_, _), _), true)),
    ( Spec = library(Name) -> '$missing_library'(Name) ; existence_error(source_sink, Spec) ).

'$is_source'(Path) :- catch('$locate'(Path, _), error(_, _), fail).

% What most users of these libraries want is built in, or is in another library.
'$built_in_library'(Name, Module) :- ground(Name), '$library_alias'(Names, Other), memberchk(Name, Names), '$load_library'(Other, Module).
'$built_in_library'(Name, system) :-
    ground(Name),
    memberchk(Name, [ansi_term, apply_macros, dialect, edinburgh, help, make, modules, occurs, pldoc, predicate_options,
                     prolog_debug, prolog_stack, readline, sort, system, tables, time, tty, varnumbers, writef]).

'$library_alias'([codesio], charsio).
'$library_alias'([http/dcg_basics], dcg/basics).
'$library_alias'([pio], pure_input).
'$library_alias'([json], http/json).
'$library_alias'([crypto, md5, sha], system/digests).
'$library_alias'([clpz, clp/clpfd], clpfd).
'$library_alias'([dcgs, format, between, iso_ext, si], scryer/basics).
'$library_alias'([reif], scryer/reif).
'$library_alias'([lambda], scryer/lambda).

%! exists_source(+Source)
%  There is such a file or `library(Name)` to load. Asking loads a bundled library.
exists_source(Spec) :-
    must_be(ground, Spec),
    catch('$resolve_source'(Spec, Source), error(existence_error(_, _), _), fail),
    (   Source = file(Name) -> catch('$locate'(Name, _), error(existence_error(_, _), _), fail) ; true ).

%! pack_attach(+Folder, +Options)
%  Lets `library(Name)` find the files in the folder `prolog` of a pack. The one option is
%  `search(first)` or `search(last)`, among packs.
pack_attach(Given, Options) :-
    must_be(list(oneof([search(first), search(last)])), Options),
    absolute_file_name(Given, Pack), directory_file_path(Pack, prolog, Folder),
    (   \+ exists_directory(Folder) -> existence_error(directory, Folder)
    ;   user:file_search_path(library, Folder) -> true
    ;   memberchk(search(first), Options) -> asserta(user:file_search_path(library, Folder))
    ;   assertz(user:file_search_path(library, Folder))
    ).

%! attach_packs(+Folder)
%  Attaches each pack in the folder.
attach_packs(Folder) :-
    directory_files(Folder, Unordered), sort(Unordered, Names),
    forall(( member(Name, Names), \+ sub_atom(Name, 0, _, _, '.'), directory_file_path(Folder, Name, Pack),
             directory_file_path(Pack, prolog, Code), exists_directory(Code) ),
           pack_attach(Pack, [])).
