% Grammars run on the codes of a file, which is read as they go.
%
% The tail of what has been read has the attribute `block(Stream, Codes, Tail)`. Codes and Tail are unbound
% until the next block is read, and then hold that for good, so backtracking reads nothing twice.

:- module(pure_input, [
    phrase_from_file/2, phrase_from_file/3, phrase_from_stream/2, stream_to_lazy_list/2, syntax_error//1,
    lazy_list_location//1, lazy_list_character_count//1, '$read_rest'/1
]).
:- meta_predicate phrase_from_file(//, +), phrase_from_file(//, +, +), phrase_from_stream(//, +).

%! phrase_from_file(:Grammar, +File)
%! phrase_from_file(:Grammar, +File, +Options)
%! phrase_from_stream(:Grammar, +Stream)
%  The grammar describes the whole text. What lies before its oldest choice point takes no memory. The
%  options are those of open/4.
phrase_from_file(Grammar, File) :- phrase_from_file(Grammar, File, []).
phrase_from_file(Grammar, File, Options) :- '$reading'(File, Options, Stream, phrase_from_stream(Grammar, Stream)).

% Most texts fit in the first block, and are then plain lists.
phrase_from_stream(Grammar, Stream) :-
    ( nb_current('$parsed_stream', Outer) -> true ; Outer = [] ),
    b_setval('$parsed_stream', [Stream]),
    current_prolog_flag(max_memory, Memory), Size is max(4096, min(1 << 20, Memory // 256)),
    block(Size, block(Stream, _, _), Codes), phrase(Grammar, Codes),
    b_setval('$parsed_stream', Outer).

%! stream_to_lazy_list(+Stream, -Codes)
%  The codes of a stream, as a list whose tail is read when it is unified.
stream_to_lazy_list(Stream, Codes) :- must_be(stream, Stream), put_attr(Tail, pure_input, block(Stream, _, _)), Codes = Tail.

% The list ends in the lasting copy of its tail, so it holds no binding that backtracking could undo.
block(Size, Block, Codes) :-
    arg(1, Block, Stream), read_string(Stream, Size, Text),
    ( string_length(Text, Size) -> put_attr(Fresh, pure_input, block(Stream, _, _)) ; Fresh = [] ),
    nb_setarg(3, Block, Fresh), arg(3, Block, Tail), format(codes(Codes, Tail), "~s", [Text]).

attr_unify_hook(Block, Value) :-
    arg(2, Block, Held),
    ( var(Held) -> block(16384, Block, Codes), nb_linkarg(2, Block, Codes), Value = Codes ; Value = Held ).

attribute_goals(_) --> [].

% Makes a lazy list a plain one.
'$read_rest'(Codes) :-
    '$skip_list'(_, Codes, End),
    ( get_attr(End, pure_input, _) -> ( End = [] -> true ; End = [_|Rest], '$read_rest'(Rest) ) ; true ).

%! lazy_list_character_count(-Count)//
%! lazy_list_location(-Location)//
%  Where the grammar is in its text: after so many characters, or at `file(Name, Line, Column, Count)` or
%  `stream(Stream, Line, Column, Count)`. If the stream cannot be read again, that is `character(Count)`.
lazy_list_character_count(Count, Rest, Rest) :- place(Rest, _, Count).
lazy_list_location(Location, Rest, Rest) :-
    place(Rest, Stream, Count),
    (   line_and_column(Stream, Count, Line, Column)
    ->  ( stream_property(Stream, file_name(Name)) -> Location = file(Name, Line, Column, Count)
        ; Location = stream(Stream, Line, Column, Count) )
    ;   Location = character(Count)
    ).

place(Rest, Stream, Count) :-
    unread(Rest, Stream, 0, Left), character_count(Stream, Read), Count is Read - Left.

unread(Codes, Stream, Before, Left) :-
    '$skip_list'(Length, Codes, End), Sum is Before + Length,
    (   get_attr(End, pure_input, block(Stream, Held, _)) -> ( var(Held) -> Left = Sum ; unread(Held, Stream, Sum, Left) )
    ;   Left = Sum, ( nonvar(Stream) -> true ; nb_current('$parsed_stream', [Stream]) )
    ).

line_and_column(Stream, Count, Line, Column) :-
    stream_property(Stream, reposition(true)), stream_property(Stream, position(Now)),
    setup_call_cleanup(set_stream_position(Stream, '$stream_position'(0, 1, 0, 0)),
                       ( ( stream_property(Stream, bom(true)) -> get_char(Stream, _) ; true ),
                         pass(Stream, Count), line_count(Stream, Line), line_position(Stream, Column) ),
                       set_stream_position(Stream, Now)).

pass(Stream, Count) :-
    Size is min(Count, 65536), read_string(Stream, Size, _), Left is Count - Size,
    ( Left > 0 -> pass(Stream, Left) ; true ).

%! syntax_error(+Problem)//
%  Throws `syntax_error(Problem)`, with the location that the grammar has reached.
syntax_error(Problem, Rest, _) :-
    ignore(lazy_list_location(Location, Rest, _)), throw(error(syntax_error(Problem), Location)).
