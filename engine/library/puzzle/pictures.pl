% Draws the states along some moves as SVG.
%
% A picture is picture(Width, Height, Elements), in pixels. An element is Tag(Attributes), or
% text(Attributes, Codes). What show/1 prints is laid out as a terminal would, on cells of 10 by 19.

%! puzzle_draw(+File, +Moves)
%! puzzle_draw(+File, +Moves, +Options)
%  Writes an SVG of the states along the moves, as show/1 prints them.
puzzle_draw(File, Qualified) :-
    strip_module(Qualified, Module, Moves),
    draw_file(File, Moves, Module:[], puzzle_draw/2).
puzzle_draw(File, Moves, Options) :-
    draw_file(File, Moves, Options, puzzle_draw/3).

draw_file(File, Moves, Qualified, Caller) :-
    options(Qualified, draw, Caller, Module, Options),
    states_along(Moves, Module, Options, Caller, States),
    findall(Caption, ( Caption = `start` ; nth1(Number, Moves, Name), format(codes(Caption), "~d. ~q", [Number, Name]) ), Captions),
    maplist(state_picture(Module), States, Pictures),
    with_output_to(string(Text), write_strip(Captions, Pictures)),
    save(File, Text).

% The text is made first, so that an error in the puzzle leaves an older file whole.
save(File, Text) :-
    setup_call_cleanup(open(File, write, Stream, [encoding(utf8)]), write(Stream, Text), close(Stream)).

% Frames of one size, in rows about as wide as a page.
write_strip(Captions, Pictures) :-
    aggregate_all(max(W), ( member(picture(W, _, _), Pictures) ; member(Caption, Captions), columns_of(Caption, C), W is 7.3 * C ), Widest),
    aggregate_all(max(H), member(picture(_, H, _), Pictures), Tallest),
    Width is ceiling(Widest) + 24,
    Height is Tallest + 44,
    length(Pictures, Count),
    Rows is ceiling(Count / max(1, 900 // (Width + 8))),
    Across is ceiling(Count / Rows),
    PageWidth is Across * (Width + 8) + 8,
    PageHeight is Rows * (Height + 8) + 8,
    format('<svg xmlns="http://www.w3.org/2000/svg" width="~d" height="~d" viewBox="0 0 ~d ~d" \c
            font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="16.6" fill="#1f2328">~n',
           [PageWidth, PageHeight, PageWidth, PageHeight]),
    foldl(write_frame(Width, Height, Across), Captions, Pictures, 0, _),
    format("</svg>~n").

write_frame(Width, Height, Across, Caption, picture(Own, _, Elements), Number, Next) :-
    X is 8 + Number mod Across * (Width + 8),
    Y is 8 + Number // Across * (Height + 8),
    Middle is Width // 2,
    Left is (Width - Own) // 2,
    format('<g transform="translate(~d ~d)">~n', [X, Y]),
    write_element(rect([width=Width, height=Height, rx=6, fill='#f6f8fa', stroke='#d0d7de'])),
    write_element(text([x=Middle, y=19, 'font-size'=12, 'text-anchor'=middle, fill='#59636e'], Caption)),
    format('<g transform="translate(~d 32)">~n', [Left]),
    maplist(write_element, Elements),
    format("</g></g>~n"),
    Next is Number + 1.

% The attributes are the library's own. Only the codes come from the puzzle.
write_element(Element) :-
    Element =.. [Tag, Attributes|Content],
    format("<~w", [Tag]),
    forall(member(Name=Value, Attributes), format(' ~w="~w"', [Name, Value])),
    ( Content = [Codes] -> write(>), maplist(write_xml, Codes), format("</~w>~n", [Tag]) ; format("/>~n") ).

write_xml(Code) :-
    (   memberchk(Code-Entity, [0'<-lt, 0'>-gt, 0'&-amp]) -> format("&~w;", [Entity])
    ;   is_printable(Code) -> put_code(Code)
    ;   put_code(0xFFFD)
    ).

is_printable(Code) :- Code >= 0'\s, \+ between(0x7F, 0x9F, Code), \+ between(0xFFFE, 0xFFFF, Code).

state_picture(Module, State, Picture) :-
    (   shown(Module, State, Codes)
    ->  text_picture(Codes, Picture)
    ;   is_list(State), maplist(is_list, State), memberchk([_|_], State)
    ->  grid_picture(State, Picture)
    ;   format(codes(Codes), "~q", [State]),
        text_picture(Codes, Picture)
    ).

% What show/1 prints, with escape sequences for the styles of ansi_format/3.
shown(Module, State, Codes) :-
    defines(Module, show/1),
    findall(Own, with_output_to(codes(Own), ( b_setval('$in_colour', true), Module:show(State) )), [Codes]).

% A list of rows

grid_picture(Rows, picture(Width, Height, Elements)) :-
    findall(cell(Row, Column, Codes),
            ( nth0(Row, Rows, Pieces), nth0(Column, Pieces, Piece), format(codes(Codes), "~w", [Piece]) ),
            Cells),
    aggregate_all(max(Size), ( member(cell(_, _, Codes), Cells), columns_of(Codes, Size) ), Longest),
    aggregate_all(max(Column), member(cell(_, Column, _), Cells), Last),
    Step is max(28, 10 * Longest + 10),
    length(Rows, Count),
    Width is Step * (Last + 1),
    Height is 28 * Count,
    findall(Element,
            (   member(cell(Row, Column, Codes), Cells),
                X is Step * Column, Y is 28 * Row, Middle is X + Step // 2, Base is Y + 20,
                (   Element = rect([x=X, y=Y, width=Step, height=28, fill=white, stroke='#8c959f'])
                ;   Element = text([x=Middle, y=Base, 'text-anchor'=middle], Codes)
                )
            ),
            Elements).

% Text

text_picture(Codes, picture(Width, Height, Elements)) :-
    glyphs(Codes, Glyphs),
    aggregate_all(max(End), ( End = 0 ; member(glyph(_, Column, Size, _, _), Glyphs), End is Column + Size ), Columns),
    ( last(Glyphs, glyph(Last, _, _, _, _)) -> Height is 19 * (Last + 1) ; Height = 0 ),
    Width is 10 * Columns,
    words(Glyphs, Words),
    findall(Element, ( member(Layer, [background, foreground]), member(Word, Words), call(Layer, Word, Element) ), Elements).

% Each glyph is glyph(Row, Column, Size, Style, Codes). A style is style(Foreground, Background,
% Weight, IsReversed). Blanks that cannot be seen are left out.
glyphs(Codes, Glyphs) :- glyphs(Codes, 0, 0, style(none, none, normal, false), Glyphs).

glyphs([], _, _, _, []).
glyphs([Code|Codes], Row, Column, Style, Glyphs) :-
    (   Code == 0'\e, Codes = [0'[|Inner], append(Parameters, [Final|Rest], Inner), Final >= 0'@
    ->  (   Final == 0'm
        ->  split_string(Parameters, ";:", "", Parts),
            maplist(parameter, Parts, Numbers),
            restyled(Numbers, Style, New)
        ;   New = Style
        ),
        glyphs(Rest, Row, Column, New, Glyphs)
    ;   Code == 0'\n
    ->  Below is Row + 1, glyphs(Codes, Below, 0, Style, Glyphs)
    ;   Code == 0'\t
    ->  Stop is Column // 8 * 8 + 8, glyphs(Codes, Row, Stop, Style, Glyphs)
    ;   Code == 0'\r
    ->  glyphs(Codes, Row, Column, Style, Glyphs)
    ;   code_columns(Code, Size),
        marks(Codes, Marks, Rest),
        Next is Column + Size,
        (   Code == 0'\s, Style = style(_, none, _, false)
        ->  Glyphs = Others
        ;   Glyphs = [glyph(Row, Column, Size, Style, [Code|Marks])|Others]
        ),
        glyphs(Rest, Row, Next, Style, Others)
    ).

parameter(Text, Number) :- ( number_string(Found, Text), integer(Found), between(0, 255, Found) -> Number = Found ; Number = 0 ).

marks([Code|Codes], [Code|Marks], Rest) :- code_columns(Code, 0), !, marks(Codes, Marks, Rest).
marks(Rest, [], Rest).

columns_of(Codes, Columns) :-
    aggregate_all(sum(Size), ( member(Code, Codes), code_columns(Code, Size) ), Columns).

% Combining marks take no column. East Asian characters and emoji take two.
code_columns(Code, Size) :-
    (   Code >= 0x300,
        member(range(Low, High, Own),
               [ range(0x300, 0x36F, 0), range(0x200B, 0x200F, 0), range(0xFE00, 0xFE0F, 0),
                 range(0x1100, 0x115F, 2), range(0x26AA, 0x26AB, 2), range(0x2705, 0x2705, 2), range(0x274C, 0x274C, 2),
                 range(0x2B1B, 0x2B1C, 2), range(0x2B50, 0x2B55, 2), range(0x2E80, 0xA4CF, 2), range(0xAC00, 0xD7A3, 2),
                 range(0xF900, 0xFAFF, 2), range(0xFF00, 0xFF60, 2), range(0x1F300, 0x3FFFD, 2) ]),
        between(Low, High, Code)
    ->  Size = Own
    ;   Size = 1
    ).

% Joins neighbouring letters. Symbols stay apart, as a font may not give them the width of a cell.
words([], []).
words([Glyph|Glyphs], Words) :-
    (   Glyph = glyph(Row, Column, Size, Style, [First|Codes]),
        Glyphs = [glyph(Row, Next, 1, Style, [Code|Marks])|Rest],
        Next =:= Column + Size,
        between(0x21, 0x10FF, First), between(0x21, 0x10FF, Code)
    ->  append([First|Codes], [Code|Marks], Joined),
        Longer is Size + 1,
        words([glyph(Row, Column, Longer, Style, Joined)|Rest], Words)
    ;   Words = [Glyph|Others],
        words(Glyphs, Others)
    ).

background(glyph(Row, Column, Size, Style, _), rect([x=X, y=Y, width=Width, height=19, fill=Colour, 'shape-rendering'=crispEdges])) :-
    colours(Style, _, Colour),
    Colour \== none,
    X is 10 * Column, Y is 19 * Row, Width is 10 * Size.

% Coloured squares and discs are drawn, since few fonts have them.
foreground(glyph(Row, Column, Size, Style, Codes), Element) :-
    Codes \== ` `,
    (   Codes = [Code|_], swatch(Square, Disc, Colour), ( Code == Square -> Radius = 2 ; Code == Disc, Radius = 9 )
    ->  X is 10 * Column + 1, Y is 19 * Row + 1,
        Element = rect([x=X, y=Y, width=18, height=17, rx=Radius, fill=Colour, stroke='#59636e'])
    ;   X is 10 * Column + 5 * Size, Y is 19 * Row + 15,
        colours(Style, Colour, _),
        arg(3, Style, Weight),
        exclude(is_default, [x=X, y=Y, 'text-anchor'=middle, fill=Colour, 'font-weight'=Weight], Attributes),
        Element = text(Attributes, Codes)
    ).

is_default(_=Value) :- memberchk(Value, [none, normal]).

swatch(0x2B1C, 0x26AA, white).
swatch(0x2B1B, 0x26AB, '#1f2328').
swatch(0x1F7E5, 0x1F534, '#dd2e44').
swatch(0x1F7E6, 0x1F535, '#3b88e0').
swatch(0x1F7E7, 0x1F7E0, '#f4900c').
swatch(0x1F7E8, 0x1F7E1, '#fdd835').
swatch(0x1F7E9, 0x1F7E2, '#4caf50').
swatch(0x1F7EA, 0x1F7E3, '#aa6ed6').
swatch(0x1F7EB, 0x1F7E4, '#a5673f').

colours(style(Ink, Paper, _, false), Ink, Paper).
colours(style(Ink, Paper, _, true), Foreground, Background) :-
    ( Paper == none -> Foreground = white ; Foreground = Paper ),
    ( Ink == none -> Background = '#1f2328' ; Background = Ink ).

% Applies the numbers of an escape sequence that selects a style.
restyled([], Style, Style).
restyled([Number|Numbers], style(Ink, Paper, Weight, IsReversed), Style) :-
    (   colour_choice(Number, Numbers, Side, Colour, Rest)
    ->  ( Side == 3 -> New = style(Colour, Paper, Weight, IsReversed) ; New = style(Ink, Colour, Weight, IsReversed) )
    ;   Rest = Numbers,
        memberchk(Number-New, [ 0-style(none, none, normal, false),
                                1-style(Ink, Paper, bold, IsReversed), 22-style(Ink, Paper, normal, IsReversed),
                                7-style(Ink, Paper, Weight, true), 27-style(Ink, Paper, Weight, false),
                                _-style(Ink, Paper, Weight, IsReversed) ])
    ),
    restyled(Rest, New, Style).

% Side is 3 for the foreground and 4 for the background.
colour_choice(Number, Numbers, Side, Colour, Rest) :-
    divmod(Number, 10, Tens, Digit),
    memberchk(Tens-Side/Base, [3-3/0, 4-4/0, 9-3/8, 10-4/8]),
    (   Digit < 8 -> Index is Base + Digit, palette(Index, Colour), Rest = Numbers
    ;   Digit == 9 -> Colour = none, Rest = Numbers
    ;   Numbers = [5, Index|Rest] -> palette(Index, Colour)
    ;   Numbers = [2, Red, Green, Blue|Rest], rgb([Red, Green, Blue], Colour)
    ).

palette(Index, Colour) :-
    (   Index < 16
    ->  nth0(Index, ['#000000', '#cd3131', '#0a9b4f', '#c9a400', '#2472c8', '#bc3fbc', '#11a8cd', '#e5e5e5',
                     '#666666', '#f14c4c', '#23d18b', '#f5e043', '#3b8eea', '#d670d6', '#29b8db', '#ffffff'], Colour)
    ;   Index < 232
    ->  findall(Level, ( member(By, [36, 6, 1]), Step is (Index - 16) // By mod 6, Level is sign(Step) * (55 + 40 * Step) ), Levels),
        rgb(Levels, Colour)
    ;   Grey is 8 + 10 * (Index - 232),
        rgb([Grey, Grey, Grey], Colour)
    ).

rgb([Red, Green, Blue], Colour) :-
    Value is Red << 16 + Green << 8 + Blue,
    format(atom(Colour), "#~|~`0t~16r~6+", [Value]).
