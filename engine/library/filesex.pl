% The names of files. Folders are separated by `/`.

:- module(files_ex, [
    file_base_name/2, file_directory_name/2, file_name_extension/3, directory_file_path/3,
    is_absolute_file_name/1, absolute_file_name/2, absolute_file_name/3, make_directory_path/1,
    tmp_file_stream/3, copy_file/2, working_directory/2, directory_member/3, delete_directory_and_contents/1,
    delete_directory_contents/1, relative_file_name/3, prolog_to_os_filename/2, expand_file_search_path/2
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

%! directory_file_path(?Folder, ?Name, ?Path)
%  The path of a name in a folder.
directory_file_path(Folder, Name, Path) :-
    var(Name), nonvar(Path), !,
    (   var(Folder) -> file_directory_name(Path, Folder), file_base_name(Path, Name)
    ;   directory_file_path(Folder, '', Start), atom_concat(Start, Name, Path)
    ).
directory_file_path(Folder, Name, Path) :-
    (   ( is_absolute_file_name(Name) ; Folder == '.' ) -> Path = Name
    ;   sub_string(Folder, _, 1, 0, "/") -> atomic_list_concat([Folder, Name], Path)
    ;   atomic_list_concat([Folder, /, Name], Path)
    ).

%! absolute_file_name(+Name, -Path)
%! absolute_file_name(+Name, -Path, +Options)
%  The path from the root of a name or of `Alias(Name)`. Options are `relative_to`, `extensions`, `file_type`,
%  `access`, `expand`, `solutions` and `file_errors`.
absolute_file_name(Name, Path) :- absolute_file_name(Name, Path, []).
absolute_file_name(Name, Options, Path) :- is_list(Options), \+ is_list(Path), !, absolute_file_name(Name, Path, Options).
absolute_file_name(Name, Path, Options) :-
    '$check_options'(Options, absolute_file_name_option,
                     [relative_to-atomic, extensions-list(atomic), expand-boolean,
                      access-oneof([read, write, append, execute, search, exist, none]),
                      file_type-oneof([txt, prolog, source, executable, qlf, directory, regular]),
                      file_errors-oneof([error, fail]), solutions-oneof([first, all])]),
    (   option(solutions(all), Options) -> findall(Found, located(Name, Options, Found), All), list_to_set(All, Paths)
    ;   located(Name, Options, Found) -> Paths = [Found]
    ;   Paths = []
    ),
    (   Paths == [] -> option(file_errors(error), Options, error), existence_error(source_sink, Name)
    ;   member(Path, Paths)
    ).

located(Name, Options, Path) :-
    option(file_type(Type), Options, any), option(access(Mode), Options, none),
    ( option(extensions(Extensions), Options) -> true ; extensions(Type, Extensions) -> true ; Extensions = [''] ),
    spelt(Name, Options, Text), from_root(Text, Options, Stem),
    member(Extension, Extensions), file_name_extension(Stem, Extension, Path), access_file(Path, Mode),
    (   Type == directory -> exists_directory(Path)
    ;   Mode == none, Type \== regular -> true
    ;   \+ is_folder(Path)
    ).

extensions(prolog, [pl, prolog, '']).
extensions(source, [pl, prolog, '']).
extensions(executable, [so, '']).
extensions(qlf, [qlf, '']).

% Unlike exists_directory/1, this fails for what the sandbox hides.
is_folder(Path) :- access_file(Path, exist), exists_directory(Path).

spelt(Name, Options, Text) :-
    must_be(acyclic, Name), must_be(nonvar, Name),
    (   Name = Folder/Last -> spelt(Folder, Options, Start), must_be(atomic, Last), atomic_list_concat([Start, /, Last], Text)
    ;   compound(Name), functor(Name, _, 1) -> '$alias_path'(Name, Text)
    ;   option(expand(true), Options) -> expand_file_name(Name, Texts), member(Text, Texts)
    ;   Text = Name
    ).

from_root(Text, Options, Path) :-
    ( is_absolute_file_name(Text) -> Long = Text ; base(Options, Folder), directory_file_path(Folder, Text, Long) ),
    steps(Long, Steps), foldl(walk, Steps, [], Reversed), reverse(Reversed, Direct), joined(/, Direct, Path).

% A name that does not exist is taken for a file's if it has an extension.
base(Options, Folder) :-
    option(relative_to(Name), Options), !, absolute_file_name(Name, Path),
    (   \+ is_folder(Path), ( access_file(Path, exist) ; \+ file_name_extension(_, '', Path) )
    ->  file_directory_name(Path, Folder)
    ;   Folder = Path
    ).
base(_, Folder) :- '$current_directory'(Folder).
base(Options, Folder) :-
    ( option(file_type(directory), Options) -> true ; \+ option(access(none), Options, none) ),
    prolog_load_context(directory, Folder), is_absolute_file_name(Folder).

walk(".", Steps, Steps) :- !.
walk("..", Steps, Up) :- !, ( Steps = [_|Up] -> true ; Up = [] ).
walk(Step, Steps, [Step|Steps]).

%! expand_file_search_path(+Name, -Path)
%! prolog_to_os_filename(?Path, ?Same)
%  Each path that `Alias(Name)` may stand for; a path as the system writes it, which is the same.
expand_file_search_path(Name, Path) :- '$alias_path'(Name, Path).
prolog_to_os_filename(Path, Same) :- ( var(Path) -> atom_string(Path, Same) ; atom_string(Same, Path) ).

%! relative_file_name(?Path, +From, ?Relative)
%  The way to a path from the folder of the file From, or from a folder that is written with a last `/`.
relative_file_name(Path, From, Relative) :-
    absolute_file_name(From, Full), ( sub_string(From, _, 1, 0, "/") -> Folder = Full ; file_directory_name(Full, Folder) ),
    (   var(Path) -> directory_file_path(Folder, Relative, Long), absolute_file_name(Long, Path)
    ;   absolute_file_name(Path, Full) -> Relative = '.'
    ;   absolute_file_name(Path, Target), steps(Folder, Here), steps(Target, There), way(Here, There, Steps),
        ( Steps == [] -> Relative = '.' ; atomic_list_concat(Steps, /, Relative) )
    ).

way([Step|Here], [Step|There], Steps) :- !, way(Here, There, Steps).
way(Here, There, Steps) :- findall("..", member(_, Here), Steps, There).

%! directory_member(+Folder, -Path, +Options)
%  Each path in a folder. Options are `recursive`, `hidden`, `extensions`, `file_type`, `access`, `file_errors`,
%  and the wildcards `matches`, `exclude` and `exclude_directory`. Links are followed, to each folder once.
directory_member(Folder, Path, Options) :-
    '$check_options'(Options, directory_member_option,
                     [recursive-boolean, hidden-boolean, follow_links-only([true]), extensions-list(atom),
                      file_type-oneof([directory, regular, prolog, source]), file_errors-oneof([fail, warning, error])]),
    (   is_folder(Folder) -> Visited = visited([]), member_below(Folder, Options, Visited, Path)
    ;   option(file_errors(Action), Options, warning), Action \== fail,
        catch(directory_files(Folder, _), error(Formal, Context),
              ( Action == error -> throw(error(Formal, Context)) ; print_message(warning, error(Formal, Context)) )),
        fail
    ).

member_below(Folder, Options, Visited, Path) :-
    is_first_visit(Folder, Visited), entry(Folder, Name, Found),
    \+ ( option(hidden(false), Options), sub_atom(Name, 0, _, _, '.') ),
    (   \+ ( member(Option, Options), rejects(Option, Name, Found) ), Path = Found
    ;   option(recursive(true), Options), is_folder(Found),
        \+ ( option(exclude_directory(Pattern), Options), wildcard_match(Pattern, Name) ),
        member_below(Found, Options, Visited, Path)
    ).

entry(Folder, Name, Path) :-
    directory_files(Folder, Names), member(Name, Names), Name \== '.', Name \== '..', directory_file_path(Folder, Name, Path).

is_first_visit(Folder, Visited) :-
    time_file(Folder, Time), arg(1, Visited, Earlier), \+ ( member(Time-Other, Earlier), same_file(Folder, Other) ),
    duplicate_term(Time-Folder, Visit), nb_linkarg(1, Visited, [Visit|Earlier]).

rejects(Name = Value, File, Path) :- Option =.. [Name, Value], rejects(Option, File, Path).
rejects(matches(Pattern), Name, _) :- \+ wildcard_match(Pattern, Name).
rejects(exclude(Pattern), Name, _) :- wildcard_match(Pattern, Name).
rejects(extensions(Extensions), Name, _) :- \+ ( member(Extension, Extensions), file_name_extension(_, Extension, Name) ).
rejects(access(Mode), _, Path) :- \+ access_file(Path, Mode).
rejects(file_type(directory), _, Path) :- \+ is_folder(Path).
rejects(file_type(regular), _, Path) :- is_folder(Path).
rejects(file_type(Type), Name, Path) :- memberchk(Type, [prolog, source]), rejects(extensions([pl, prolog]), Name, Path).

%! delete_directory_and_contents(+Folder)
%! delete_directory_contents(+Folder)
%  Deletes all that is in a folder, with or without the folder. A link is deleted, and not followed.
delete_directory_and_contents(Folder) :-
    ( exists_directory(Folder) -> delete_entry(Folder) ; existence_error(directory, Folder) ).
delete_directory_contents(Folder) :- forall(entry(Folder, _, Path), delete_entry(Path)).

% Only a real folder is refused for not being empty, so no link is entered.
delete_entry(Path) :-
    (   catch(delete_file(Path), error(Formal, Context), ( is_folder(Path) -> fail ; throw(error(Formal, Context)) )) -> true
    ;   catch(delete_directory(Path), Error, ( is_not_empty(Error) -> fail ; throw(Error) )) -> true
    ;   delete_directory_contents(Path), delete_directory(Path)
    ).

is_not_empty(error(_, context(_, Reason))) :- atomic(Reason), sub_atom_icasechk(Reason, _, 'not empty').

%! make_directory_path(+Folder)
%  Makes a folder, and those above it that are missing.
make_directory_path(Folder) :-
    (   exists_directory(Folder) -> true
    ;   file_directory_name(Folder, Parent), make_directory_path(Parent), make_directory(Folder)
    ).

%! tmp_file_stream(+Encoding, -File, -Stream)
%  Opens a new temporary file for writing, as `text`, `binary` or in an encoding. Called as
%  `tmp_file_stream(-File, -Stream, +Options)`, it takes `encoding(Encoding)` and `extension(Extension)`.
tmp_file_stream(File, Stream, Options) :-
    var(File), is_list(Options), !,
    option(encoding(Encoding), Options, text), option(extension(Extension), Options, ''),
    temporary(Encoding, Extension, File, Stream).
tmp_file_stream(Encoding, File, Stream) :- temporary(Encoding, '', File, Stream).

temporary(Encoding, Extension, File, Stream) :-
    ( Encoding == binary -> Option = type(binary) ; Option = encoding(Encoding) ),
    tmp_file(stream, Stem), file_name_extension(Stem, Extension, File), open(File, write, Stream, [Option]).

%! copy_file(+From, +To)
%  Copies a file to another name, or into a folder.
copy_file(From, To) :-
    ( is_folder(To) -> file_base_name(From, Name), directory_file_path(To, Name, Copy) ; Copy = To ),
    read_file_to_string(From, Bytes, [encoding(octet)]),
    setup_call_cleanup(open(Copy, write, Stream, [encoding(octet)]), write(Stream, Bytes), close(Stream)).

%! working_directory(-Folder, +Same)
%  The folder that relative names start from. It is the whole process's, so it cannot be changed.
working_directory(Folder, New) :-
    absolute_file_name('.', Here), directory_file_path(Here, '', Folder),
    ( absolute_file_name(New, Here) -> true ; permission_error(change, working_directory, New) ).
