% The checking of option lists, for the libraries.

:- module('$options', ['$parse_options'/3, '$check_options'/3, '$options_of'/3, '$unsupported_option'/2, '$blaming'/2]).
:- meta_predicate '$blaming'(+, 0).

% Names the predicate that the user called in any error of Goal.
'$blaming'(Culprit, Goal) :-
    catch(Goal, error(Formal, Context), ( ignore(Context = context(Culprit, _)), throw(error(Formal, Context)) )).

% For a builtin: Pairs has `Name-Value` for each option that type/3 knows, the last first. Any other
% option is an error with `--iso`, and ignored otherwise.
'$parse_options'(Options, Domain, Pairs) :-
    ( is_list(Options) -> true ; must_be(list, Options) ), parse(Options, Domain, [], Pairs).

parse([], _, Pairs, Pairs).
parse([Option|Options], Domain, Earlier, Pairs) :-
    (   loose_parts(Option, Name, Value),
        (   type(Domain, Name, Type) -> fits(Type, Value), Later = [Name-Value|Earlier]
        ;   Domain \== stream_property, '$flag'(iso, false), Later = Earlier
        )
    ->  parse(Options, Domain, Later, Pairs)
    ;   maplist(must_be(nonvar), [Option|Options]),
        (   loose_parts(Option, Name, Value), type(Domain, Name, Type)
        ->  ( Type = only(_) -> '$unsupported_option'(Domain, Option) ; must_be(nonvar, Value) )
        ;   true
        ),
        domain_error(Domain, Option)
    ).

loose_parts(Option, Name, Value) :-
    (   compound(Option), functor(Option, Name, 1) -> arg(1, Option, Value)
    ;   '$flag'(iso, false),
        ( atom(Option) -> Name = Option, Value = true ; nonvar(Option), Option = (Name = Value), atom(Name) )
    ).

fits(any, _).
fits(boolean, Value) :- ( Value == true -> true ; Value == false ).
fits(atom, Value) :- atom(Value).
fits(atomic, Value) :- atomic(Value).
fits(count, Value) :- integer(Value), Value >= 0.
fits(priority, Value) :- integer(Value), Value >= 0, Value =< 1200.
fits(oneof(Values), Value) :- atom(Value), memberchk(Value, Values).
fits(only(Values), Value) :- ground(Value), memberchk(Value, Values).
fits(encoding, Value) :- atom(Value), catch(string_bytes("", _, Value), error(domain_error(_, _), _), fail).
fits(encoding_or_mark, Value) :- ( Value == bom -> true ; fits(encoding, Value) ).
fits(names, Value) :- acyclic_list(Value), are_names(Value).

acyclic_list(List) :- '$skip_list'(_, List, End), ( var(End) -> true ; End \= [_|_] ).

are_names(List) :- var(List), instantiation_error(List).
are_names([]).
are_names([Pair|Pairs]) :- Pair = (Name = _), ( atom(Name) -> are_names(Pairs) ; must_be(nonvar, Name), fail ).

% The type `only(Values)` says that oxylog cannot do what the other values ask for.
type(write_option, Name, Type) :- writing(Name, Type).
type(read_option, Name, Type) :- reading(Name, Type).
type(stream_option, Name, Type) :- ( opening(Name, Type) ; setting(Name, Type) ).
type(stream_property, Name, Type) :- ( changing(Name, Type) ; setting(Name, Type) ).
type(close_option, force, boolean).
type(random_option, seed, atomic).
type(prolog_flag_option, keep, boolean).
type(prolog_flag_option, type, oneof([boolean, atom, integer, float, term])).
type(prolog_flag_option, access, oneof([read_write, read_only])).

writing(quoted, boolean).
writing(ignore_ops, boolean).
writing(numbervars, boolean).
writing(dotlists, boolean).
writing(no_lists, boolean).
writing(brace_terms, boolean).
writing(quote_non_ascii, boolean).
writing(cycles, boolean).
writing(partial, boolean).
writing(portray, boolean).
writing(portrayed, boolean).
writing(fullstop, boolean).
writing(nl, boolean).
writing(module, atom).
writing(portray_goal, any).
writing(max_depth, count).
writing(priority, priority).
writing(variable_names, names).
writing(spacing, oneof([standard, next_argument])).
writing(attributes, oneof([ignore, dots, write, portray])).
writing(blobs, only([default, portray])).
writing(back_quotes, only([codes, chars])).
writing(character_escapes, only([true])).
writing(character_escapes_unicode, only([false])).
writing(float_format, only([''])).
writing(max_text, only([])).
writing(truncated, only([])).

reading(variables, any).
reading(variable_names, any).
reading(singletons, any).
reading(term_position, any).
reading(quasi_quotations, any).
reading(module, atom).
reading(double_quotes, oneof([codes, chars, atom, string])).
reading(back_quotes, oneof([codes, chars, atom, string])).
reading(backquoted_string, boolean).
reading(syntax_errors, oneof([error, fail, quiet, dec10])).
reading(cycles, boolean).
% A list cell is '.'/2 either way.
reading(dotlists, boolean).
reading(character_escapes, only([true])).
reading(var_prefix, only([false])).
reading(comments, only([])).
reading(subterm_positions, only([])).

opening(reposition, boolean).
opening(lock, only([none])).
opening(wait, boolean).
opening(create, only([[default]])).
opening(bom, boolean).

changing(encoding, encoding_or_mark).
changing(file_name, atomic).
changing(line_position, count).
changing(record_position, boolean).
changing(tty, boolean).
changing(buffer_size, count).
changing(timeout, only([infinite, inf])).

setting(alias, atom).
setting(type, oneof([text, binary])).
setting(encoding, encoding).
setting(newline, oneof([posix, dos, detect])).
setting(eof_action, oneof([error, eof_code, reset])).
setting(buffer, oneof([full, line, false])).
setting(representation_errors, oneof([error, prolog, unicode, xml])).
setting(locale, only([default, current])).
% Nothing aborts to a top level, and no process is started.
setting(close_on_abort, boolean).
setting(close_on_exec, boolean).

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
    must_be(list, Options), include(is_for(Kind), Options, Own).

is_for(Kind, Option) :- parts(Option, Name, _), \+ \+ takes(Kind, Name).

takes(open, Name) :- type(stream_option, Name, _).
takes(read, Name) :- reading(Name, _).
takes(path, Name) :- memberchk(Name, [access, expand, extensions, file_errors, file_type, relative_to]).
