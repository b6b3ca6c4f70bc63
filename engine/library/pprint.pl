% Terms laid out over several lines.

:- module(prolog_pretty_print, [print_term/2]).

%! print_term(@Term, +Options)
%  Writes a term, with an argument or an element on each line where it would not fit on one. The
%  options are `output(Stream)`, `right_margin(Column)` and `write_options(List)`.
print_term(Term, Options) :-
    option(output(Stream), Options, current_output), option(right_margin(Margin), Options, 72),
    option(write_options(Style), Options, [quoted(true), numbervars(true), portray(true)]),
    must_be(integer, Margin),
    with_output_to(string(Text), lay_out(Term, 0, Margin, Style)), write(Stream, Text).

lay_out(Term, Column, Margin, Style) :-
    write_length(Term, Length, Style),
    (   ( Column + Length =< Margin ; \+ compound(Term) ; \+ acyclic_term(Term) )
    ->  write_term(Term, Style)
    ;   is_list(Term)
    ->  write('[ '), Inner is Column + 2, lines(Term, Inner, Margin, Style), nl, tab(Column), write(']')
    ;   Term =.. [Name|Arguments], format(string(Opening), "~W(", [Name, Style]), write(Opening),
        string_length(Opening, Width), Inner is Column + Width,
        lines(Arguments, Inner, Margin, Style), write(')')
    ).

lines([Term|Terms], Column, Margin, Style) :-
    lay_out(Term, Column, Margin, [priority(999)|Style]),
    ( Terms == [] -> true ; write(','), nl, tab(Column), lines(Terms, Column, Margin, Style) ).
