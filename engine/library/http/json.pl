% JSON, as dicts and as classic terms. library(json) is this library too.

:- module(json, [
    json_read_dict/2, json_read_dict/3, json_read/2, json_read/3, json_write_dict/2, json_write_dict/3,
    json_write/2, json_write/3, atom_json_dict/3, atom_json_term/3, is_json_term/1, is_json_term/2
]).

%! json_read_dict(+Stream, -Value)
%! json_read_dict(+Stream, -Value, +Options)
%  Reads the next value, with objects as dicts and strings as strings. Options are `null(Term)`, `true(Term)`,
%  `false(Term)`, `value_string_as(Type)`, `tag(Key)`, `default_tag(Tag)` and `end_of_file(Term)`. At most
%  10,000 brackets may be open at once.
json_read_dict(Stream, Value) :- json_read_dict(Stream, Value, []).
json_read_dict(Stream, Value, Options) :- read_value(dict, Stream, Value, Options).

%! json_read(+Stream, -Value)
%! json_read(+Stream, -Value, +Options)
%  As json_read_dict/3, with objects as `json([Key = Value])`, strings as atoms unless `string(Type)` says
%  otherwise, and `@(true)`, `@(false)` and `@(null)`.
json_read(Stream, Value) :- json_read(Stream, Value, []).
json_read(Stream, Value, Options) :- read_value(term, Stream, Value, Options).

constants(dict, Options, Null, True, False) :-
    option(null(Null), Options, null), option(true(True), Options, true), option(false(False), Options, false).
constants(term, Options, Null, True, False) :-
    option(null(Null), Options, @(null)), option(true(True), Options, @(true)), option(false(False), Options, @(false)).

read_value(Kind, Stream, Value, Options) :-
    Types = oneof([atom, string, codes, chars]),
    '$check_options'(Options, json_option, [string-Types, value_string_as-Types, tag-atom, qqdict-only([])]),
    constants(Kind, Options, Null, True, False),
    (   Kind == dict
    ->  option(value_string_as(Strings), Options, string), option(default_tag(Tag), Options, _), AsDict = true
    ;   option(string(Strings), Options, atom), AsDict = false
    ),
    (   '$json_read'(Stream, style(AsDict, Tag, Strings, Null, True, False), Found)
    ->  ( option(tag(Key), Options), Key \== '' -> tagged(Key, Found, Value) ; Value = Found )
    ;   option(end_of_file(End), Options), End \== error -> Value = End
    ;   complain(Stream, unexpected_end_of_file, "a value is missing")
    ).

complain(Stream, Kind, Cause) :-
    line_count(Stream, Line), line_position(Stream, Before), Column is Before + 1,
    format(atom(Message), "JSON, line ~d, column ~d: ~w", [Line, Column, Cause]),
    throw(error(syntax_error(json(Kind)), context(_, Message))).

% Makes the text under a key the tag of its dict.
tagged(Key, Term, Tagged) :-
    (   is_list(Term) -> maplist(tagged(Key), Term, Tagged)
    ;   is_dict(Term)
    ->  dict_pairs(Term, Default, All),
        ( selectchk(Key-Name, All, Pairs), is_text(Name) -> atom_string(Tag, Name) ; Tag = Default, Pairs = All ),
        pairs_keys_values(Pairs, Keys, Values), maplist(tagged(Key), Values, Results),
        pairs_keys_values(New, Keys, Results), dict_create(Tagged, Tag, New)
    ;   Tagged = Term
    ).

is_text(Term) :- ( string(Term) -> true ; atom(Term), Term \== [] ).

%! atom_json_dict(?Text, ?Value, +Options)
%! atom_json_term(?Text, ?Value, +Options)
%  Reads a text that is one value, or writes one `as(atom)`, `as(string)`, `as(codes)` or `as(chars)`.
atom_json_dict(Text, Value, Options) :- convert(dict, Text, Value, Options).
atom_json_term(Text, Value, Options) :- convert(term, Text, Value, Options).

convert(Kind, Text, Value, Options) :-
    (   var(Text)
    ->  '$check_options'(Options, json_option, [(as)-oneof([atom, string, codes, chars])]),
        option(as(Type), Options, atom), Sink =.. [Type, Text],
        with_output_to(Sink, write_value(Kind, current_output, Value, Options))
    ;   setup_call_cleanup(open_string(Text, Stream), ( read_value(Kind, Stream, Found, Options), ends(Stream) ), close(Stream)),
        Value = Found
    ).

ends(Stream) :-
    peek_code(Stream, Code),
    (   Code =:= -1 -> true
    ;   memberchk(Code, ` \t\r\n`) -> get_code(Stream, _), ends(Stream)
    ;   complain(Stream, illegal_json, "there is more after the value")
    ).

%! json_write_dict(+Stream, +Value)
%! json_write_dict(+Stream, +Value, +Options)
%! json_write(+Stream, +Value)
%! json_write(+Stream, +Value, +Options)
%  Writes what the readers give. Options are their constants, `tag(Key)`, `width(Columns)`, of which 0 is one line,
%  `indent(Columns)`, `step(Columns)`, `tab(Columns)`, and `serialize_unknown(true)`, which writes any term as a string.
json_write_dict(Stream, Value) :- json_write_dict(Stream, Value, []).
json_write_dict(Stream, Value, Options) :- write_value(dict, Stream, Value, Options).
json_write(Stream, Value) :- json_write(Stream, Value, []).
json_write(Stream, Value, Options) :- write_value(term, Stream, Value, Options).

%! is_json_term(@Term)
%! is_json_term(@Term, +Options)
%  json_write/3 can write the term.
is_json_term(Term) :- is_json_term(Term, []).
is_json_term(Term, Options) :- style(term, Options, Style), catch(measured(Term, Style, 0, _, _), error(Formal, Context), is_misfit(Formal, Context)).

is_misfit(Formal, Context) :- Formal = resource_error(_), throw(error(Formal, Context)).

style(Kind, Options, style(Null, True, False, TagKey, Serializes)) :-
    '$check_options'(Options, json_option,
                     [width-nonneg, indent-nonneg, step-nonneg, tab-nonneg, tag-atom, serialize_unknown-boolean]),
    constants(Kind, Options, Null, True, False),
    option(tag(TagKey), Options, ''), option(serialize_unknown(Serializes), Options, false).

% Nothing is written unless all of the value can be.
write_value(Kind, Stream, Value, Options) :-
    style(Kind, Options, Style), measured(Value, Style, 0, Node, _),
    option(width(Width), Options, 72), option(step(Step), Options, 2), option(tab(Tab), Options, 8),
    option(indent(Indent), Options, 0), line_position(Stream, Column),
    ( ( Column =:= 0 ; Column =:= Indent ) -> true ; space_before(Node, Stream) ),
    block(Node, Indent, page(Stream, Width, Step, Tab)).

% A node is a text, or `nest(Open, Close, Items, Length)` with the length that it has on one line.
% An item is a node, or `Key-Node` in an object.
measured(Term, _, _, _, _) :- var(Term), !, instantiation_error(Term).
measured(Term, style(Null, True, False, _, _), _, Text, Length) :-
    ( Term == Null -> Text = null ; Term == True -> Text = true ; Term == False -> Text = false ), !,
    atom_length(Text, Length).
measured(Term, _, _, Number, Length) :- number(Term), !,
    ( integer(Term) -> Number = Term ; Number is float(Term), abs(Number) < inf -> true ; domain_error(json_number, Term) ),
    atom_length(Number, Length).
measured(Term, _, _, Text, Length) :- is_text(Term), !, quoted(Term, Text, Length).
measured(_, _, 10000, _, _) :- !,
    throw(error(representation_error(json_depth), context(_, 'a JSON value may be at most 10000 levels deep'))).
measured(Term, Style, Depth, nest('[', ']', Items, Length), Length) :- is_list(Term), !,
    Deeper is Depth + 1, foldl(element(Style, Deeper), Term, Items, 0, Sum), Length is max(2, Sum).
measured(Term, Style, Depth, nest('{', '}', Items, Length), Length) :- members(Term, Style, Pairs), !,
    Deeper is Depth + 1, foldl(entry(Style, Deeper), Pairs, Items, 0, Sum), Length is max(2, Sum).
measured(Term, Style, _, Text, Length) :-
    ( arg(5, Style, true) -> format(string(Written), "~w", [Term]), quoted(Written, Text, Length) ; type_error(json_term, Term) ).

quoted(Text, Quoted, Length) :- '$json_string'(Text, Quoted), string_length(Text, Count), Length is Count + 2.

members(json(Pairs), _, Pairs) :- is_list(Pairs).
members(Dict, style(_, _, _, TagKey, _), Pairs) :-
    is_dict(Dict), dict_pairs(Dict, Tag, Own), ( TagKey \== '', atom(Tag) -> Pairs = [TagKey-Tag|Own] ; Pairs = Own ).

element(Style, Depth, Term, Node, Before, After) :- measured(Term, Style, Depth, Node, Length), After is Before + Length + 2.

entry(Style, Depth, Pair, Quoted-Node, Before, After) :-
    must_be(nonvar, Pair),
    ( ( Pair = Key-Value ; Pair = (Key = Value) ; Pair =.. [Key, Value] ) -> true ; type_error(pair, Pair) ),
    must_be(atomic, Key), atom_string(Key, Name), quoted(Name, Quoted, Width),
    measured(Value, Style, Depth, Node, Length), After is Before + Width + Length + 4.

space_before(Node, Stream) :- ( compound(Node) -> put_char(Stream, ' ') ; true ).

block(Node, Indent, Page) :-
    Page = page(Stream, Width, Step, _),
    (   Node = nest(Open, Close, Items, Length), Width > 0, Indent + Length > Width
    ->  write(Stream, Open), Inner is Indent + Step, foldl(block_item(Inner, Page), Items, '', _),
        new_line(Indent, Page), write(Stream, Close)
    ;   in_line(Node, Stream)
    ).

block_item(Indent, Page, Item, Separator, ',') :-
    arg(1, Page, Stream), write(Stream, Separator), new_line(Indent, Page),
    ( Item = Key-Node -> key(Key, Stream), space_before(Node, Stream) ; Node = Item ),
    block(Node, Indent, Page).

new_line(Indent, page(Stream, _, _, Tab)) :-
    ( Tab > 1 -> Tabs is Indent // Tab, Spaces is Indent mod Tab ; Tabs = 0, Spaces = Indent ),
    format(Stream, "~n~*c~*c", [Tabs, 0'\t, Spaces, 0'\s]).

key(Key, Stream) :- write(Stream, Key), put_char(Stream, :).

in_line(nest(Open, Close, Items, _), Stream) :- !,
    write(Stream, Open), foldl(line_item(Stream), Items, '', _),
    ( Close == ']', Items \== [] -> write(Stream, ' ]') ; write(Stream, Close) ).
in_line(Text, Stream) :- write(Stream, Text).

line_item(Stream, Item, Separator, ', ') :-
    write(Stream, Separator), ( Item = Key-Node -> key(Key, Stream) ; Node = Item ),
    space_before(Node, Stream), in_line(Node, Stream).
