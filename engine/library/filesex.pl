% The names of files. Folders are separated by `/`.

:- module(files_ex, [
    file_base_name/2, file_directory_name/2, file_name_extension/3, directory_file_path/3,
    is_absolute_file_name/1, absolute_file_name/2, absolute_file_name/3, make_directory_path/1,
    tmp_file_stream/3, copy_file/2, expand_file_name/2, working_directory/2
]).

steps(Path, Steps) :- split_string(Path, "/", "", All), exclude(==(""), All, Steps).

joined(Path, Steps, Joined) :-
    atomic_list_concat(Steps, /, Relative),
    ( is_absolute_file_name(Path) -> atom_concat(/, Relative, Joined) ; Joined = Relative ).

%! is_absolute_file_name(@Path)
%  The path starts at the root.
is_absolute_file_name(Path) :- atomic(Path), sub_string(Path, 0, 1, _, "/").

%! file_base_name(+Path, -Name)
%! file_directory_name(+Path, -Folder)
%  The last step of a path, and all that is before it.
file_base_name(Path, Name) :-
    steps(Path, Steps), ( last(Steps, Last) -> atom_string(Name, Last) ; joined(Path, [], Name) ).
file_directory_name(Path, Folder) :-
    steps(Path, Steps), ( append(Before, [_], Steps) -> true ; Before = [] ),
    joined(Path, Before, Found), ( Found == '' -> Folder = '.' ; Folder = Found ).

%! file_name_extension(?Stem, ?Extension, ?Name)
%  A name, split at the last dot of its last step.
file_name_extension(Stem, Extension, Name) :-
    (   nonvar(Name)
    ->  (   sub_string(Name, Before, 1, After, "."), sub_string(Name, _, After, 0, Tail),
            split_string(Tail, "./", "", [_])
        ->  sub_string(Name, 0, Before, _, Front)
        ;   atom_string(Name, Front), Tail = ""
        ),
        atom_string(Stem, Front),
        ( var(Extension) -> atom_string(Extension, Tail) ; split_string(Extension, "", ".", [Tail]) )
    ;   split_string(Extension, "", ".", [Bare]),
        (   ( Bare == "" ; file_name_extension(_, Bare, Stem) ) -> atom_string(Name, Stem)
        ;   atomic_list_concat([Stem, '.', Bare], Name)
        )
    ).

%! directory_file_path(+Folder, +Name, -Path)
%  The path of a name in a folder.
directory_file_path(Folder, Name, Path) :-
    (   ( is_absolute_file_name(Name) ; Folder == '.' ) -> Path = Name
    ;   sub_string(Folder, _, 1, 0, "/") -> atomic_list_concat([Folder, Name], Path)
    ;   atomic_list_concat([Folder, /, Name], Path)
    ).

%! absolute_file_name(+Name, -Path)
%! absolute_file_name(+Name, -Path, +Options)
%  The path from the root. Options are `relative_to`, `extensions`, `access` and `file_errors`.
absolute_file_name(Name, Path) :- absolute_file_name(Name, Path, []).
absolute_file_name(Name, Path, Options) :-
    (   is_absolute_file_name(Name) -> Long = Name
    ;   ( option(relative_to(Base), Options) -> absolute_file_name(Base, Folder) ; '$current_directory'(Folder) ),
        directory_file_path(Folder, Name, Long)
    ),
    steps(Long, Steps), foldl(walk, Steps, [], Reversed), reverse(Reversed, Direct), joined(/, Direct, Stem),
    option(extensions(Extensions), Options, ['']), option(access(Mode), Options, none),
    (   member(Extension, Extensions), file_name_extension(Stem, Extension, Found), access_file(Found, Mode)
    ->  Path = Found
    ;   option(file_errors(error), Options, error), existence_error(source_sink, Name)
    ).

walk(".", Steps, Steps) :- !.
walk("..", Steps, Up) :- !, ( Steps = [_|Up] -> true ; Up = [] ).
walk(Step, Steps, [Step|Steps]).

%! make_directory_path(+Folder)
%  Makes a folder, and those above it that are missing.
make_directory_path(Folder) :-
    (   exists_directory(Folder) -> true
    ;   file_directory_name(Folder, Parent), make_directory_path(Parent), make_directory(Folder)
    ).

%! tmp_file_stream(+Encoding, -File, -Stream)
%  Opens a new temporary file for writing, as `text`, `binary` or in an encoding.
tmp_file_stream(Encoding, File, Stream) :-
    ( Encoding == binary -> Option = type(binary) ; Option = encoding(Encoding) ),
    tmp_file(stream, File), open(File, write, Stream, [Option]).

%! copy_file(+From, +To)
%  Copies a file.
copy_file(From, To) :-
    read_file_to_string(From, Bytes, [encoding(octet)]),
    setup_call_cleanup(open(To, write, Stream, [encoding(octet)]), write(Stream, Bytes), close(Stream)).

%! expand_file_name(+Pattern, -Paths)
%  The paths, in order, that fit a pattern with `*` or `?` in its last step.
expand_file_name(Pattern, Paths) :-
    file_directory_name(Pattern, Folder), file_base_name(Pattern, Last),
    (   split_string(Last, "*?", "", [_]) -> atom_string(Path, Pattern), Paths = [Path]
    ;   findall(Path, fitting(Folder, Last, Path), Paths)
    ).

fitting(Folder, Pattern, Path) :-
    exists_directory(Folder), directory_files(Folder, Names), member(Name, Names),
    wildcard_match(Pattern, Name),
    ( sub_atom(Name, 0, 1, _, '.') -> sub_atom(Pattern, 0, 1, _, '.') ; true ),
    directory_file_path(Folder, Name, Path).

%! working_directory(-Folder, +Same)
%  The folder that relative names start from. It is the whole process's, so it cannot be changed.
working_directory(Folder, New) :-
    absolute_file_name('.', Here), directory_file_path(Here, '', Folder),
    ( absolute_file_name(New, Here) -> true ; permission_error(change, working_directory, New) ).
