% Each option that SWI-Prolog documents has its effect, is only a hint, or is refused by name.
% Those of library(csv), and encodings, have files of their own.

:- include(fixtures/scratch).

% try(Predicate, Options, Result) calls the predicate on a sample.
try(open, Options, Bytes) :- writing(write, [], Options, S, format(S, "a~n", []), Bytes).
try(unclosed, Options, Seen) :-
    with_file(txt, [], F, ( open(F, write, S, Options), format(S, "a~n", []), write(S, b), bytes(F, Seen), close(S) )).
try(set_stream, [Option], Bytes) :- writing(write, [], [], S, ( set_stream(S, Option), format(S, "a~n", []) ), Bytes).
try(property(Name), [Option], Value) :-
    Property =.. [Name, Value],
    writing(write, [], [], S, ( format(S, "a~n", []), set_stream(S, Option), stream_property(S, Property) ), _).
try(close, Options, closed) :- open_string("", S), close(S, Options).
try(write(Term), Options, Text) :- with_output_to(string(Text), ( write(a), write_term(Term, Options) )).
try(read(Text), Options, Term) :- term_string(Term, Text, Options).
try(write_length, Options, Length) :- ( write_length(abcdef, Length, Options) -> true ; Length = failed ).
try(file_terms, Options, Terms) :- with_file(pl, `a("x").`, F, ( file_name_extension(Stem, _, F), read_file_to_terms(Stem, Terms, [extensions([pl])|Options]) )).
try(path(Name), Options, Found) :-
    source_file(try(_, _, _), File), file_directory_name(File, Folder), append(Options, [relative_to(File)], All),
    findall(Short, ( absolute_file_name(Name, Path, All), directory_file_path(Folder, Short, Path) ), Found).
try(match(Pattern, Text), Options, Marked) :- re_replace(Pattern, "<$0>", Text, Marked, Options).
try(wildcard, Options, Fits) :- ( wildcard_match("É*", "éa", Options) -> Fits = true ; Fits = false ).
try(csv, Options, Rows) :- phrase(csv(Rows, Options), `a`).
try(numbervars, Options, Text) :-
    freeze(A, fail), numbervars(f(A, B, B, _), 0, _, Options), ( var(A) -> Text = B ; Text = A ).
try(print_term, Options, Text) :- with_output_to(string(Text), print_term(f(a + b, c), Options)).
try(portray_clause(Clause), Options, Text) :- with_output_to(string(Text), portray_clause(current_output, Clause, Options)).
try(listing, Options, Text) :- with_output_to(string(Text), listing([], Options)).
try(flag(Value), Options, Outcome) :-
    gensym(flag, Flag), create_prolog_flag(Flag, 1, Options),
    catch(( set_prolog_flag(Flag, Value), Outcome = set ), error(Error, _), functor(Error, Outcome, _)).
try(set_random, [Option], set) :- set_random(Option).
try(set_test_options, Options, set) :- set_test_options(Options).
try(begin_tests, Options, begun) :- begin_tests(unit, Options).
try(labeling, Options, X) :- #=(X, Y), in(Y, '..'(1, 3)), labeling(Options, [X]).
try(cardinality, Options, X) :- global_cardinality([X], [7-1], Options).

bee(b, _) :- write(bee).

:- begin_tests(options).

works(open, [newline(dos)], `a\r\n`).
works(unclosed, [buffer(full)], []).
works(unclosed, [buffer(line)], `a\n`).
works(unclosed, [buffer(false)], `a\nb`).
works(set_stream, [newline(dos)], `a\r\n`).
works(set_stream, [encoding(utf16be)], [0, 0'a, 0, 10]).
works(property(buffer), [buffer(line)], line).
works(property(file_name), [file_name(other)], other).
works(property(tty), [tty(true)], true).
works(property(encoding), [type(binary)], octet).
works(property(representation_errors), [representation_errors(xml)], xml).
works(property(position), [record_position(true)], '$stream_position'(0, 1, 0, 2)).
works(property(position), [line_position(7)], '$stream_position'(2, 2, 7, 2)).
works(write({x}), [brace_terms(false)], "a{}(x)").
works(write({x}), [ignore_ops(true), brace_terms(true)], "a{x}").
works(write([x]), [no_lists(true), quoted(true)], "a'.'(x,[])").
works(write(é), [quoted(true), quote_non_ascii(true)], "a'é'").
works(write(b), [partial(true)], "a b").
works(write(f(b, c)), [portray_goal(bee)], "af(bee,c)").
works(write(f(V)), [attributes(portray), variable_names(['V' = V])], "af(V)").
works(read("`a`"), [back_quotes(chars)], [a]).
works(read("`a`"), [backquoted_string(true)], "a").
works(read("@(f(A), [A = b])"), [cycles(true)], f(b)).
works(read("a"), [quasi_quotations([])], a).
works(write_length, [max_length(6)], 6).
works(write_length, [max_length(5)], failed).
works(file_terms, [double_quotes(codes), tail([end])], [a(`x`), end]).
works(path(options), [file_type(prolog)], ['options.pl']).
works(path(fixtures/shapes), [extensions([txt, '.pl']), access(read)], ['fixtures/shapes.pl']).
works(path(none), [extensions([a, b]), solutions(all)], ['none.a', 'none.b']).
works(path(fixtures), [file_type(directory), access(search)], [fixtures]).
works(path(fixtures), [access(read), file_errors(fail)], []).
works(path('options.pl'), [file_type(directory), file_errors(fail)], []).
works(path('options.pl'), [access(execute), file_errors(fail)], []).
works(path(samples(shapes)), [file_type(prolog), access(read)], ['fixtures/shapes.pl']) :-
    source_file(try(_, _, _), File), absolute_file_name(fixtures, Folder, [relative_to(File)]),
    assertz(user:file_search_path(samples, Folder)).
works(path('$PART'), [expand(true)], [filled]) :- setenv('PART', filled).
works(match("a", "Aa"), [caseless(true)], "<A>a").
works(match("^b", "a\nb"), [multiline(true)], "a\n<b>").
works(match("a.", "a\n"), [dotall(true)], "<a\n>").
works(match("a b", "ab"), [extended(true)], "<ab>").
works(match("a+", "aa"), [greedy(false)], "<a>a").
works(match("b", "ab"), [anchored(true)], "ab").
works(match("a", "aa"), [endanchored(true)], "a<a>").
works(match("a", "éaa"), [start(2)], "éa<a>").
works(match("^a", "a"), [bol(false)], "a").
works(match("a$", "a"), [eol(false)], "a").
works(match("a$", "a\n"), [dollar_endonly(true)], "a\n").
works(match("b*", "a"), [empty_atstart(false)], "a<>").
works(match("a.", "aba."), [literal(true)], "ab<a.>").
works(match("(a)(?<n>b)\\1", "abb"), [auto_capture(false)], "<abb>").
works(match("\\w", "é"), [ucp(true)], "<é>").
works(match("a", "a"), [capture_type(atom)], '<a>').
works(wildcard, [case_sensitive(false)], true).
works(numbervars, [attvar(skip)], '$VAR'(0)).
works(numbervars, [attvar(bind), singletons(true), functor_name(v)], v('_')).
works(print_term, [operators(false), fullstop(true), nl(true)], "f(+(a,b),c).\n").
works(print_term, [left_margin(1), right_margin(8)], "f(a+b,\n   c)").
works(print_term, [right_margin(6), indent_arguments(1)], "f(\n a+b,\n c)").
works(print_term, [right_margin(6), indent_arguments(false)], "f(a+b,c)").
works(portray_clause((a(X, Y) :- b(X, Y))), [variable_names(['A' = Y]), indent(1)], " a(B, A) :-\n     b(B, A).\n").
works(flag(2), [type(integer)], set).
works(flag(a), [type(integer)], domain_error).
works(flag(2), [access(read_only)], permission_error).

test(works, [forall(works(Predicate, Options, Expected)), Result == Expected]) :- once(try(Predicate, Options, Result)).

hints(open, [close_on_abort(false), create([default]), locale(default), lock(none), wait(false)], `a\n`).
hints(set_stream, [buffer_size(1), close_on_abort(false), close_on_exec(true), record_position(false), timeout(infinite)], `a\n`).
hints(close, [force(true)], closed).
hints(write(b), [attributes(ignore), back_quotes(codes), blobs(portray), character_escapes(true), cycles(true)], "ab").
hints(read("a"), [character_escapes(true), dotlists(true), var_prefix(false)], a).
hints(match("a", "a"), [jit(false), optimise(true), utf(true), utf_check(true), auto_possess(false), newline(lf)], "<a>").
hints(print_term, [tab_width(4), right_margin(_)], "f(a+b,c)").
hints(listing, [variable_names(generated), source(false)], "").
hints(set_test_options, [run(manual), sto(false), concurrent(true), cleanup(true)], set).
hints(cardinality, [consistency(value)], 7).

test(hint, [forall(( hints(Predicate, Options, Expected), member(Option, Options) )), Result == Expected]) :-
    once(try(Predicate, [Option], Result)).

refuses(open, [create([read]), locale(nl), lock(write), newline(detect), buffer(some), encoding(wchar_t)]).
refuses(set_stream, [locale(nl), timeout(1), newline(detect), encoding(bom), no_such(option)]).
refuses(write(b), [back_quotes(string), character_escapes(false), character_escapes_unicode(true), float_format('~2f')]).
refuses(write(V), [attributes(dots), attributes(write), attributes(portray)]) :- freeze(V, true).
refuses(read("a"), [character_escapes(false), comments(_), subterm_positions(_), var_prefix(true)]).
refuses(file_terms, [comments(_), lock(read)]).
refuses(path(a), [file_type(picture), solutions(some), access(any)]).
refuses(match("a", "a"), [empty(false), newline(crlf), bsr(anycrlf), firstline(true), dupnames(true), partial_soft(true),
                          partial_hard(true), alt_bsux(true), match_unset_backref(true), compat(javascript), caseless(yes)]).
refuses(csv, [separator(ab), separator(0'"), case(title), strip(yes)]).
refuses(numbervars, [attvar(ignore)]).
refuses(listing, [source(true), variable_names(source)]).
refuses(flag(2), [type(list), access(none)]).
refuses(set_random, [state(1)]).
refuses(set_test_options, [run(make), sto(true)]).
refuses(begin_tests, [sto(finite_trees), timeout(1), nondet]).
refuses(labeling, [random_value(1)]).

test(refused, [forall(( refuses(Predicate, Options), member(Option, Options) )), error(domain_error(_, Option))]) :-
    try(Predicate, [Option], _).
test(cycles, error(domain_error(cyclic_term, _))) :- X = f(X), try(write(X), [cycles(false)], _).
test(attributed, error(type_error(free_of_attvar, _))) :- try(numbervars, [], _).
test(declared_arguments, X-Y == [file, '-v']-[verbose(true), count(3), verbose(false), count(4), dry_run(true)]) :-
    declared(['-vn3', file, '--no-verbose', '--count', '4', '--dry-run', --, '-v'], X, Y).
test(wrong_argument, error(type_error(natural, '0'))) :- declared(['--count=0'], _, _).
test(undeclared_argument, error(existence_error(option, x))) :- declared(['-x'], _, _).

declared(Arguments, Positional, Options) :-
    retractall(tool:opt_type(_, _, _)),
    forall(member(Flag-Name-Type, [v-verbose-boolean, verbose-verbose-boolean, n-count-natural, count-count-natural,
                                   dry_run-dry_run-boolean]),
           assertz(tool:opt_type(Flag, Name, Type))),
    argv_options(tool:Arguments, Positional, Options).

:- end_tests(options).
