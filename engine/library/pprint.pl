% Terms laid out over several lines.

:- module(prolog_pretty_print, [print_term/2]).

%! print_term(@Term, +Options)
%  Writes a term, with an argument or an element on each line where it would not fit on one. The
%  options are `output(Stream)`, `left_margin(Column)`, `right_margin(Column)`, `indent_arguments(How)`,
%  `operators(false)`, `write_options(List)`, `fullstop(true)` and `nl(true)`.
print_term(Term, Options) :-
    '$check_options'(Options, print_term_option,
                     [left_margin-nonneg, tab_width-nonneg, operators-boolean, write_options-list,
                      fullstop-boolean, nl-boolean]),
    option(output(Stream), Options, current_output), option(left_margin(Left), Options, 0),
    option(right_margin(Right), Options, 72), ignore(Right = 72), must_be(integer, Right),
    option(indent_arguments(Indent), Options, auto),
    ( integer(Indent) -> true ; must_be(oneof([auto, true, false]), Indent) ),
    option(write_options(Given), Options, [quoted(true), numbervars(true), portray(true)]),
    ( option(operators(false), Options) -> append(Given, [ignore_ops(true)], Style) ; Style = Given ),
    with_output_to(string(Text), lay_out(Term, Left, page(Right, Indent), Style)), write(Stream, Text),
    (   \+ option(fullstop(true), Options) -> true
    ;   sub_string(Text, _, 1, 0, Last), char_type(Last, prolog_symbol) -> write(Stream, ' .')
    ;   write(Stream, '.')
    ),
    ( option(nl(true), Options) -> nl(Stream) ; true ).

lay_out(Term, Column, Page, Style) :-
    Page = page(Margin, Indent), write_length(Term, Length, Style),
    (   ( Column + Length =< Margin ; \+ compound(Term) ; \+ acyclic_term(Term) ; Indent == false, \+ is_list(Term) )
    ->  write_term(Term, Style)
    ;   is_list(Term)
    ->  write('[ '), Inner is Column + 2, lines(Term, Inner, Page, Style), nl, tab(Column), write(']')
    ;   Term =.. [Name|Arguments], format(string(Opening), "~W(", [Name, Style]), write(Opening),
        (   integer(Indent) -> Inner is Column + Indent, nl, tab(Inner)
        ;   string_length(Opening, Width), Inner is Column + Width
        ),
        lines(Arguments, Inner, Page, Style), write(')')
    ).

lines([Term|Terms], Column, Page, Style) :-
    lay_out(Term, Column, Page, [priority(999)|Style]),
    ( Terms == [] -> true ; write(','), nl, tab(Column), lines(Terms, Column, Page, Style) ).
