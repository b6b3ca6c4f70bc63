% Opening and closing streams with options, and their properties.

:- module('$streams', [open/3, open/4, close/2, stream_property/2, set_stream/2, set_stream_position/2, seek/4]).

%! open(+File, +Mode, -Stream)
%  Opens a file to `read`, `write`, `append` or `update`.
open(File, Mode, Stream) :- '$blaming'(open/3, open_file(File, Mode, Stream, [])).

%! open(+File, +Mode, -Stream, +Options)
%  Opens a file with `type`, `alias`, `eof_action`, `reposition`, `encoding`, `bom`, `newline` or `buffer`.
open(File, Mode, Stream, Options) :- '$blaming'(open/4, open_file(File, Mode, Stream, Options)).

open_file(File, Mode, Stream, Options) :-
    ( nonvar(File), atom(Mode) -> true ; must_be(nonvar, File), must_be(atom, Mode) ),
    '$parse_options'(Options, stream_option, Pairs),
    ( var(Stream) -> true ; uninstantiation_error(Stream) ),
    (   Pairs == []
    ->  '$open'(File, Mode, Stream, _, IsFile), ( IsFile-Mode == true-read -> ignore('$read_mark'(Stream)) ; true )
    ;   forall(member(Name-Value, Pairs), check_opening(Name, Value, Mode)),
        '$open'(File, Mode, Stream, Size, IsFile),
        catch(configure(Pairs, Mode, Stream, Size, IsFile), Ball, ( close(Stream, [force(true)]), throw(Ball) ))
    ).

check_opening(alias, Alias, _) :- is_stream(Alias), !, permission_error(open, source_sink, alias(Alias)).
check_opening(newline, detect, Mode) :- Mode \== read, !, domain_error(stream_option, newline(detect)).
check_opening(_, _, _).

configure(Pairs, Mode, Stream, Size, IsFile) :-
    (   memberchk(reposition-Wanted, Pairs), Wanted == true, stream_property(Stream, reposition(false))
    ->  permission_error(open, source_sink, reposition(true))
    ;   true
    ),
    % The type brings an encoding of its own, which for bytes is the only one.
    ( memberchk(type-Type, Pairs) -> set(type, Type, Stream) ; Type = text ),
    reverse(Pairs, InOrder),
    forall(( member(Name-Value, InOrder), Name \== type, Name-Type \== encoding-binary ), set(Name, Value, Stream)),
    % Looking for a mark in a pipe would wait for its writer, so that has to be asked for.
    ( memberchk(bom-Marks, Pairs) -> true ; Mode == read -> Marks = IsFile ; Marks = false ),
    (   Marks == true, stream_property(Stream, encoding(Encoding)), memberchk(Encoding, [utf8, utf16le, utf16be])
    ->  (   Mode == read -> ignore('$read_mark'(Stream))
        ;   Size > 0 -> true
        ;   put_char(Stream, '\xFEFF\'), '$set_stream'(Stream, has_mark, true), set(record_position, true, Stream)
        )
    ;   true
    ).

%! close(+Stream, +Options)
%  Closes a stream; with `force(true)`, even if writing fails.
close(Stream, Options) :-
    '$blaming'(close/2, ( must_be(nonvar, Stream), '$parse_options'(Options, close_option, Pairs),
                          ( Pairs = [force-true|_] -> catch(close(Stream), error(io_error(_, _), _), true) ; close(Stream) ) )).

%! set_stream(+Stream, +Property)
%  Sets the `alias`, `type`, `encoding`, `newline`, `buffer`, `eof_action`, `representation_errors`, `file_name`, `tty` or
%  `line_position` of a stream.
set_stream(Stream, Property) :- '$blaming'(set_stream/2, change(Stream, Property)).

change(Stream, Property) :-
    '$stream_state'(Stream, _, _, State), arg(1, State, Mode),
    '$parse_options'([Property], stream_property, [Name-Value]),
    ( needs(Name, Value, Way), \+ goes(Mode, Way) -> domain_error(stream_property, Property) ; set(Name, Value, Stream) ).

needs(alias, current_input, input).
needs(alias, current_output, output).
needs(encoding, bom, input).
needs(newline, detect, input).

goes(Mode, Way) :- ( Mode == read -> Way = input ; Way = output ).

set(alias, current_input, Stream) :- !, set_input(Stream).
set(alias, current_output, Stream) :- !, set_output(Stream).
set(encoding, bom, Stream) :- !, '$read_mark'(Stream).
set(type, Type, Stream) :- !,
    (   Type == binary -> '$set_stream'(Stream, binary, true), '$set_stream'(Stream, encoding, octet)
    ;   '$set_stream'(Stream, binary, false), '$set_stream'(Stream, encoding, utf8)
    ).
set(line_position, Given, Stream) :- !,
    '$stream_state'(Stream, _, '$stream_position'(Characters, Line, _, Bytes), _), Column is Given /\ 0xffffffff,
    '$set_position'(Stream, Characters, Line, Column, Bytes).
set(record_position, true, Stream) :- !,
    '$stream_state'(Stream, _, '$stream_position'(_, _, _, Bytes), _), '$set_position'(Stream, 0, 1, 0, Bytes).
set(Name, Value, Stream) :- ( stands_for(Name, Value, Setting) -> true ; Setting = Value ), '$set_stream'(Stream, Name, Setting).

% How the engine holds a setting.
stands_for(type, text, false).
stands_for(type, binary, true).
stands_for(newline, posix, false).
stands_for(newline, dos, true).
stands_for(newline, detect, true).
stands_for(eof_action, Word, Number) :- nth0(Number, [error, eof_code, reset], Word).
stands_for(buffer, Word, Number) :- nth0(Number, [full, line, false], Word).
stands_for(representation_errors, Word, Number) :- nth0(Number, [error, prolog, unicode, xml], Word).

%! stream_property(?Stream, ?Property)
%  Each open stream and each of its properties.
stream_property(Stream, Property) :-
    (   nonvar(Stream), nonvar(Property), Property = position(Position), is_stream(Stream), '$flag'(iso, false)
    ->  '$stream_state'(Stream, _, Position, _)
    ;   '$blaming'(stream_property/2, findall(Stream-Property, ( some_stream(Stream), property(Stream, Property) ), Found)),
        member(Stream-Property, Found)
    ).

some_stream(Stream) :-
    (   var(Stream) -> '$open_streams'(Streams), member(Stream, Streams)
    ;   '$flag'(iso, false), ( atom(Stream) ; Stream = '$stream'(Number), integer(Number) ) -> '$stream_state'(Stream, _, _, _)
    ;   compound(Stream), is_stream(Stream) -> true
    ;   domain_error(stream, Stream)
    ).

property(Stream, Property) :-
    (   \+ \+ is_property(Property) -> is_property(Property) ; domain_error(stream_property, Property) ),
    % Looking ahead on the host's input would wait for the user.
    (   Property = end_of_stream(_), '$stream_state'(Stream, Number, _, Before), Number > 0, arg(1, Before, read)
    ->  ignore(at_end_of_stream(Stream))
    ;   true
    ),
    '$stream_state'(Stream, _, Position, State),
    ( Property = position(Given) -> Given = Position ; has(Property, State) ).

is_property(Property) :-
    member(Property, [file_name(_), mode(_), input, output, alias(_), position(_), end_of_stream(_), eof_action(_), reposition(_),
                      type(_), encoding(_), bom(_), newline(_), buffer(_), representation_errors(_), tty(_)]).
% No stream here shows its file descriptor.
is_property(file_no(_)) :- '$flag'(iso, false).

has(mode(Mode), State) :- arg(1, State, Mode).
has(input, State) :- arg(1, State, read).
has(output, State) :- \+ arg(1, State, read).
has(encoding(Encoding), State) :- arg(2, State, Encoding).
has(file_name(Name), State) :- arg(3, State, [Name]).
has(alias(Alias), State) :- arg(4, State, Aliases), member(Alias, Aliases).
has(eof_action(Word), State) :- shown(eof_action, 5, State, Word).
has(buffer(Word), State) :- has(output, State), shown(buffer, 6, State, Word).
has(representation_errors(Word), State) :- shown(representation_errors, 7, State, Word).
has(type(Word), State) :- shown(type, 8, State, Word).
has(newline(Word), State) :- shown(newline, 9, State, Word).
has(reposition(Can), State) :- arg(10, State, Can).
has(bom(true), State) :- arg(11, State, true).
has(tty(true), State) :- arg(12, State, true).
has(end_of_stream(Where), State) :-
    has(input, State), ( arg(13, State, true) -> Where = past ; arg(14, State, true) -> Where = at ; Where = not ).

shown(Name, Place, State, Word) :- arg(Place, State, Setting), once(stands_for(Name, First, Setting)), Word = First.

%! set_stream_position(+Stream, +Position)
%  Goes back to a position that stream_property/2 gave.
set_stream_position(Stream, Position) :- '$blaming'(set_stream_position/2, reposition(Stream, Position)).

reposition(Stream, Position) :-
    must_be(nonvar, Position), '$stream_state'(Stream, _, _, _),
    (   Position = '$stream_position'(Characters, Line, Column, Bytes),
        forall(arg(_, Position, Count), ( integer(Count), Count >= 0, Count < max_tagged_integer )), Line > 0
    ->  '$seek'(Stream, Bytes, false, _), '$set_position'(Stream, Characters, Line, Column, Bytes)
    ;   domain_error(stream_position, Position)
    ).

%! seek(+Stream, +Offset, +From, -Position)
%  Moves to a byte offset from `bof`, `current` or `eof`.
seek(Stream, Offset, From, Position) :- '$blaming'(seek/4, move(Stream, Offset, From, Position)).

move(Stream, Offset, From, Position) :-
    '$stream_state'(Stream, _, '$stream_position'(_, _, _, Here), _), must_be(integer, Offset), must_be(atom, From),
    (   From == eof -> '$seek'(Stream, Offset, true, Position)
    ;   memberchk(From-Base, [bof-0, current-Here]) -> Target is max(0, Base + Offset), '$seek'(Stream, Target, false, Position)
    ;   domain_error(seek_method, From)
    ).
