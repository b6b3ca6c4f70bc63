% Lists whose elements are computed when they are unified.
%
% The tail has the attribute `lazy(Goal, State, Slice)`. Slice is unbound until the goal has run, and then holds
% its result for good, so backtracking computes nothing twice.

:- module(lazy_lists, [
    lazy_list/2, lazy_list/3, lazy_list_materialize/1, lazy_list_length/2, lazy_get_codes/4, lazy_read_lines/4,
    lazy_read_terms/4
]).
:- meta_predicate lazy_list(2, -), lazy_list(3, +, -).

%! lazy_list(:Next, -List)
%! lazy_list(:Next, +State, -List)
%  A list that grows by `call(Next, Slice, Tail)`, and ends when Tail is `[]`; or that grows by
%  `call(Next, State, NewState, Element)`, and ends when that fails.
lazy_list(Next, List) :- put_attr(Tail, lazy_lists, lazy(Next, none, _)), List = Tail.
lazy_list(Next, State, List) :- put_attr(Tail, lazy_lists, lazy(Next, state(State), _)), List = Tail.

attr_unify_hook(Lazy, Value) :-
    Lazy = lazy(Next, State, Held),
    (   nonvar(Held) -> true
    ;   once(slice(State, Next, Slice, Tail, Later)),
        % The goal is linked and not copied, as it may hold a state that changes in place.
        ( var(Tail) -> put_attr(Tail, lazy_lists, lazy(_, Later, _)) ; true ),
        nb_setarg(3, Lazy, Slice-Tail), arg(3, Lazy, _-Kept),
        ( get_attr(Kept, lazy_lists, Following) -> nb_linkarg(1, Following, Next) ; true )
    ),
    arg(3, Lazy, Value-_).

slice(none, Next, Slice, Tail, none) :- call(Next, Slice, Tail).
slice(state(State), Next, Slice, Tail, state(Later)) :-
    ( call(Next, State, Later, Element) -> Slice = [Element|Tail] ; Slice = [], Tail = [] ).

attribute_goals(_) --> [].

%! lazy_list_materialize(?List)
%! lazy_list_length(?List, -Length)
%  Computes all of a list, and perhaps counts it.
lazy_list_materialize(List) :-
    '$skip_list'(_, List, End),
    (   \+ attvar(End) -> must_be(list, End)
    ;   End = [] -> true
    ;   End = [_|Rest], lazy_list_materialize(Rest)
    ).
lazy_list_length(List, Length) :- lazy_list_materialize(List), length(List, Length).

%! lazy_get_codes(+Stream, +Count, -Slice, -Tail)
%! lazy_read_lines(+Stream, +Options, -Slice, -Tail)
%! lazy_read_terms(+Stream, +Options, -Slice, -Tail)
%  Goals for lazy_list/2. Lines come `as(string)`, `as(atom)`, `as(codes)` or `as(chars)`, and terms take the
%  options of read_term/3.
lazy_get_codes(Stream, Count, Slice, Tail) :-
    read_string(Stream, Count, Text), ( Text == "" -> Tail = [] ; true ), format(codes(Slice, Tail), "~s", [Text]).
lazy_read_lines(Stream, Options, Slice, Tail) :-
    '$check_options'(Options, lazy_option, [(as)-oneof([string, atom, codes, chars])]), option(as(Type), Options, string),
    read_line_to_string(Stream, Text),
    ( Text == end_of_file -> Slice = [], Tail = [] ; Sink =.. [Type, Line], format(Sink, "~s", [Text]), Slice = [Line|Tail] ).
lazy_read_terms(Stream, Options, Slice, Tail) :-
    '$options_of'(read, Options, Reading), read_term(Stream, Term, Reading),
    ( Term == end_of_file -> Slice = [], Tail = [] ; Slice = [Term|Tail] ).
