% Output that runs Prolog goals: capturing it as text, and the hooks of format/2.

:- module('$output', [
    with_output_to/2, line_count/2, line_position/2, character_count/2,
    byte_count/2, stream_position_data/3, copy_stream_data/2, skip/1, skip/2, prompt/2, prompt1/1,
    ansi_format/3, '$format_goals'/4, format_predicate/2, current_format_predicate/2,
    '$call_directive'/2, copy_stream_data/3
]).
:- meta_predicate with_output_to(?, 0), ansi_format(+, +, :), format_predicate(+, :), current_format_predicate(?, :).
:- dynamic prompt_text/1, directive/2.

%! with_output_to(+Sink, :Goal)
%  Runs the goal once, and gives what it wrote as `atom(A)`, `string(S)`, `codes(Cs)` or `chars(Cs)`.
with_output_to(Sink, Goal) :-
    current_output(Before),
    setup_call_cleanup(
        ( '$open_capture'(Sink, Stream), set_output(Stream) ),
        ( once(Goal), '$captured'(Stream, Sink) ),
        ( set_output(Before), close(Stream) )).

'$format_goals'(Output, Format, Arguments, Goals) :-
    maplist(written, Goals, Texts), '$format'(Output, Format, Arguments, Texts).

written(Goal, Text) :- with_output_to(string(Text), \+ \+ Goal).

%! format_predicate(+Char, :Head)
%! current_format_predicate(?Code, :Head)
%  Has format/2 call a predicate for `~Char`, with the column argument or `default`, and then the arguments it takes.
format_predicate(Char, Qualified) :-
    ( integer(Char) -> Code = Char ; char_code(Char, Code) ),
    strip_module(Qualified, Module, Head), must_be(compound, Head), functor(Head, Name, Arity), functor(General, Name, Arity),
    Taken is Arity - 1, '$format_directive'(Code, Taken),
    retractall(directive(Code, _)), assertz(directive(Code, Module:General)).
current_format_predicate(Code, Head) :- directive(Code, Head).

'$call_directive'(Code, Arguments) :- directive(Code, Module:Goal), Goal =.. [_|Arguments], call(Module:Goal).

%! ansi_format(+Style, +Format, :Arguments)
%  Like format/2. The style shows in pictures, and on a stream that has been set to `tty(true)`.
ansi_format(Style, Format, Module:Arguments) :-
    (   ( nb_current('$in_colour', true) ; current_output(Out), stream_property(Out, tty(true)) )
    ->  forall(( ( is_list(Style) -> member(One, Style) ; One = Style ), '$style_code'(One, Code) ), format("\e[~wm", [Code])),
        Module:format(Format, Arguments),
        format("\e[0m")
    ;   Module:format(Format, Arguments)
    ).

'$style_code'(bold, 1).
'$style_code'(negative, 7).
'$style_code'(Style, Code) :-
    compound(Style),
    Style =.. [Name|Colour],
    memberchk(Name-Side/Bright, [fg-38/0, bg-48/0, hfg-38/8, hbg-48/8, fg8-38/0, bg8-48/0]),
    (   Colour = [Word], nth0(Number, [black, red, green, yellow, blue, magenta, cyan, white], Word)
    ->  Index is Number + Bright, Numbers = [5, Index]
    ;   Colour = [Word], atom(Word), atom_concat(#, Digits, Word), atom_concat('0x', Digits, Hex), atom_number(Hex, Value)
    ->  findall(Part, ( Part = 2 ; member(Shift, [16, 8, 0]), Part is Value >> Shift /\ 255 ), Numbers)
    ;   maplist(integer, Colour),
        ( Colour = [_] -> Numbers = [5|Colour] ; Numbers = [2|Colour] )
    ),
    atomic_list_concat([Side|Numbers], ;, Code).

%! stream_position_data(?Field, +Position, -Value)
%  The `char_count`, `line_count`, `line_position` or `byte_count` of a stream position.
stream_position_data(char_count, '$stream_position'(Value, _, _, _), Value).
stream_position_data(line_count, '$stream_position'(_, Value, _, _), Value).
stream_position_data(line_position, '$stream_position'(_, _, Value, _), Value).
stream_position_data(byte_count, '$stream_position'(_, _, _, Value), Value).

%! line_count(+Stream, -Line)
%! line_position(+Stream, -Column)
%! character_count(+Stream, -Count)
%! byte_count(+Stream, -Count)
%  Where a stream stands. Lines count from 1, and the rest from 0.
line_count(Stream, Line) :- position(Stream, line_count, Line).
line_position(Stream, Column) :- position(Stream, line_position, Column).
character_count(Stream, Count) :- position(Stream, char_count, Count).
byte_count(Stream, Count) :- position(Stream, byte_count, Count).

position(Stream, Field, Value) :-
    must_be(nonvar, Stream),
    stream_property(Stream, position(Position)), stream_position_data(Field, Position, Value).

%! copy_stream_data(+From, +To)
%! copy_stream_data(+From, +To, +Count)
%  Writes all that is left of one stream to another, or at most so many characters.
copy_stream_data(From, To, Count) :- must_be(nonneg, Count), read_string(From, Count, Text), write(To, Text).
copy_stream_data(From, To) :-
    repeat, read_string(From, 65536, Text), write(To, Text), Text == "", !.

%! skip(+Char)
%! skip(+Stream, +Char)
%  Reads up to and with a character.
skip(Char) :- skip(current_input, Char).
skip(Stream, Char) :-
    ( integer(Char) -> Stop = Char ; char_code(Char, Stop) ),
    repeat, get_code(Stream, Code), ( Code =:= Stop ; Code =:= -1 ), !.

%! prompt(-Old, +New)
%! prompt1(+Text)
%  Accepted for programs that turn the prompt off. Reading a term shows no prompt.
prompt(Old, New) :-
    ( prompt_text(Text) -> Old = Text ; Old = '' ),
    must_be(atomic, New),
    ( prompt_text(_) -> '$replace'(prompt_text(_), prompt_text(New)), ! ; assertz(prompt_text(New)) ).
prompt1(Text) :- must_be(atomic, Text).
