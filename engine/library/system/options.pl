% The checking of option lists, for the libraries.

:- module('$options', ['$check_options'/3, '$options_of'/3, '$unsupported_option'/2]).

% Rules has `Name-Type` for each option that the caller knows. The type is one of must_be/2, or
% `only(Values)` if oxylog cannot do what the other values ask for. Other options are ignored.
'$check_options'(Options, Domain, Rules) :-
    must_be(list, Options), maplist(check(Domain, Rules), Options).

check(Domain, Rules, Option) :-
    (   parts(Option, Name, Value), memberchk(Name-Type, Rules)
    ->  (   Type = only(Values)
        ->  ( is_of_type(oneof(Values), Value) -> true ; '$unsupported_option'(Domain, Option) )
        ;   is_of_type(Type, Value) -> true
        ;   must_be(nonvar, Value), domain_error(Domain, Option)
        )
    ;   true
    ).

parts(Option, Name, Value) :-
    must_be(nonvar, Option),
    ( Option = (Name = Value) -> atom(Name) ; Option =.. [Name, Value] ).

'$unsupported_option'(Domain, Option) :-
    throw(error(domain_error(Domain, Option), context(_, 'oxylog does not support this'))).

% The options in a list that are meant for `open`, `read` or `path`, which is absolute_file_name/3.
'$options_of'(Kind, Options, Own) :-
    must_be(list, Options), names(Kind, Names), include(is_among(Names), Options, Own).

is_among(Names, Option) :- parts(Option, Name, _), memberchk(Name, Names).

names(open, [alias, bom, buffer, close_on_abort, create, encoding, eof_action, locale, lock, newline,
             reposition, representation_errors, type, wait]).
names(read, [back_quotes, backquoted_string, character_escapes, comments, cycles, dotlists, double_quotes,
             module, quasi_quotations, singletons, subterm_positions, syntax_errors, term_position,
             var_prefix, variable_names, variables]).
names(path, [access, expand, extensions, file_errors, file_type, relative_to]).
