% Loading texts that the tests write: ways of loading, hooks, search paths, operators and reflection.

folder(Folder) :- tmp_file(sources, Folder), make_directory(Folder).

write_file(Folder, Name, Lines, Path) :-
    directory_file_path(Folder, Name, Path), file_directory_name(Path, Parent), make_directory_path(Parent),
    setup_call_cleanup(open(Path, write, Out), forall(member(Line, Lines), format(Out, "~w~n", [Line])), close(Out)).

source(Lines, Path) :- folder(Folder), write_file(Folder, 'text.pl', Lines, Path).

% The goal runs in a module of its own, into which the lines were loaded.
after(Lines, Goal) :-
    source(Lines, Path), gensym(loaded, Module), consult(Module:Path),
    call_cleanup(Module:Goal, unload_file(Path)).

:- begin_tests(lists_as_goals).

test(callers_module, X == 1) :- source(['inner(X) :- outer(X).'], File), assertz(a:outer(1)), a:[File], a:inner(X).
test(several, X-Y == 1-2) :- source(['one(1).'], A), source(['two(2).'], B), b:[A, B], b:one(X), b:two(Y).
test(partial_list, error(instantiation_error)) :- call([_]).

:- end_tests(lists_as_goals).

:- begin_tests(hooks).

test(after_any_directive, [forall(member(Directives, [':- if(true). :- endif.', ':- if(fail). :- else. :- endif.', ':- true.',
                                                       ':- if(fail). x. :- endif. y.', 'other.'])),
                           X-Y == 1-yes]) :-
    after([':- style_check(-discontiguous).', 'term_expansion(old(X), new(X)).', 'goal_expansion(no(X), X = yes).',
           'other.', Directives, 'old(1).', Directives, 'ask(X) :- no(X).'], (new(X), ask(Y))).
test(term_expansion_4, X == 1) :- after(['term_expansion(old(X), P, new(X), P).', 'old(1).'], new(X)).
test(four_before_two, X == four) :-
    after(['term_expansion(old, new(two)).', 'term_expansion(old, _, new(four), _).', 'old.'], new(X)).
test(goal_expansion_4, X == yes) :- after(['goal_expansion(no(X), P, X = yes, P).', 'ask(X) :- no(X).'], ask(X)).
test(system_hook_in_two_runs, X == 1) :-
    after(['system:term_expansion(sys_a, b).', 'other.', 'system:term_expansion(sys_old(X), new(X)).', 'sys_old(1).'], new(X)).
test(asserted_beside_loaded, X == 1) :-
    after(['user:term_expansion(user_a, b).', ':- assertz(user:term_expansion(user_old(X), new(X))).', 'user_old(1).'], new(X)).
test(condition, X == yes) :- after(['goal_expansion(absent, true).', ':- if(absent).', 'a(yes).', ':- endif.'], a(X)).
test(closure, X-Y == [2, 4]-[b]) :-
    after(['goal_expansion(twice(X, Y), Y is 2 * X).', 'goal_expansion(old(A, X, Y), new(A, X, Y)).', 'new(B, _, B).',
           'go(X, Y) :- maplist(twice, [1, 2], X), maplist(old(b), [a], Y).'], go(X, Y)).
test(qualified_clause, X == yes) :-
    after([':- multifile user:goal_expansion/2.', 'user:goal_expansion(qualified_no(X), X = yes).',
           'elsewhere:(ask(X) :- qualified_no(X)).'], elsewhere:ask(X)).
test(auxiliary_clauses, all(X == [1, 2])) :-
    after(['goal_expansion(fact(N, X), aux(N, X)) :- compile_aux_clauses([aux(N, N)]).', ':- discontiguous aux/2.',
           'p(X) :- fact(1, X).', 'p(X) :- fact(2, X).'], p(X)).
test(module_by_expansion, X == 1) :-
    source([':- wrapped.', 'inside(1).'], Path),
    after(['user:term_expansion((:- wrapped), (:- module(wrapped, [inside/1]))).'], use_module(Path)),
    wrapped:inside(X), predicate_property(wrapped:inside(_), exported).
test(begin_of_file, X == 1) :-
    source(['second(1).'], Path),
    after(['term_expansion(begin_of_file, first(1)).'], (consult(Path), first(X))).
test(fresh_variables, X == [true, false, true, false]) :-
    after(['goal_expansion(is_fresh(V, F), true) :- var_property(V, fresh(F)).',
           'go([A, B, C, D]) :- is_fresh(X, A), ( X = 1, Y = 2, is_fresh(X, B) ; is_fresh(Y, C) ), is_fresh(Y, D).'], once(go(X))).
test(undefined_hook_fails, fail) :- user:file_search_path(nowhere, _).

:- end_tests(hooks).

:- begin_tests(load_context).

test(variable_names, X == 'Abc') :-
    after(['term_expansion(old(V, V), name(N)) :- prolog_load_context(variable_names, [N = W]), V == W.', 'old(Abc, Abc).'], name(X)).
test(term, X == whole(a)) :- after(['term_expansion(whole(_), got(T)) :- prolog_load_context(term, T).', 'whole(a).'], got(X)).
test(position, Line-Column == 2-2) :-
    after(['% one', '  :- prolog_load_context(term_position, P), assertz(at(P)).'], at(Position)),
    stream_position_data(line_count, Position, Line), stream_position_data(line_position, Position, Column).
test(stream, X-Y == data(1)-[2]) :-
    after([':- prolog_load_context(stream, S), read(S, T), assertz(got(T)).', 'data(1).', 'data(2).'],
          (got(X), findall(N, data(N), Y))).
test(include, File-Source == 'part.pl'-'whole.pl') :-
    folder(Folder),
    write_file(Folder, 'part.pl', [':- prolog_load_context(file, F), prolog_load_context(source, S), assertz(seen(F, S)).'], _),
    write_file(Folder, 'whole.pl', [':- include(part).'], Path),
    consult(including:Path), including:seen(F, S), file_base_name(F, File), file_base_name(S, Source).
test(reloading, all(X == [true])) :-
    source([':- forall(prolog_load_context(reloading, X), assertz(again:reloading(X))).'], Path),
    consult(Path), consult(Path), again:reloading(X).

:- end_tests(load_context).

:- begin_tests(load_files).

test(stream, X == 1) :- open_string("zz(1).", S), load_files(streamed:some_name, [stream(S)]), streamed:zz(X).
test(if_changed, all(X == [once])) :-
    source([':- assertz(changed:ran(once)).'], Path), load_files(Path, []), load_files(Path, [if(changed)]), changed:ran(X).
test(if_exists) :- load_files(no_such_file, [if(exists)]).
test(module, X == 1) :- source(['placed(1).'], Path), load_files(Path, [module(placed), silent(true)]), placed:placed(X).
test(must_be_module, error(domain_error(module_file, _))) :- source(['plain.'], Path), load_files(Path, [must_be_module(true)]).
test(encoding, X == '\xc3\\xa9\') :-
    source(['letters(\'\xe9\\').'], Path), load_files(encoded:Path, [encoding(iso_latin_1)]), encoded:letters(X).
test(expand, all(X == [1, 2])) :-
    folder(Folder), write_file(Folder, 'a.pl', [':- multifile n/1.', 'n(1).'], _), write_file(Folder, 'b.pl', ['n(2).'], _),
    directory_file_path(Folder, '*.pl', Pattern), load_files(wild:Pattern, [expand(true)]), wild:n(X).
test(unknown_option, error(domain_error(load_option, colour(red)))) :- load_files(x, [colour(red)]).
test(long_extension, X == 1) :-
    folder(Folder), write_file(Folder, 'long.prolog', ['long(1).'], _), consult(long:Folder/long), long:long(X).
test(make_follows_includes, all(X == [new])) :-
    folder(Folder), write_file(Folder, 'part.pl', ['age(old).'], _), write_file(Folder, 'whole.pl', [':- include(part).'], Path),
    consult(made:Path), sleep(0.02), write_file(Folder, 'part.pl', ['age(new).'], _), make, made:age(X).

:- end_tests(load_files).

:- begin_tests(search_paths).

with(Fact, Goal) :- setup_call_cleanup(assertz(user:Fact, Reference), once(Goal), erase(Reference)).

test(library, X == 1) :-
    folder(Folder), write_file(Folder, 'deep/part.pl', [':- module(deep_part, [part/1]).', 'part(1).'], _),
    write_file(Folder, 'mine.pl', [':- module(mine, []).', ':- reexport(library(deep/part)).'], _),
    with(file_search_path(library, Folder), use_module(paths:library(mine))), paths:part(X).
test(alias_of_alias, X == 1) :-
    folder(Folder), write_file(Folder, 'data/facts.pl', ['fact(1).'], _),
    with(file_search_path(home, Folder), with(file_search_path(data, home(data)), consult(aliased:data(facts)))),
    aliased:fact(X).
test(library_directory_comes_first, X == own) :-
    folder(Folder), write_file(Folder, 'ugraphs.pl', [':- module(own_graphs, [vertices/1]).', 'vertices(own).'], _),
    with(library_directory(Folder), use_module(first:library(ugraphs))), first:vertices(X).
test(search_path_comes_last, X == [a]) :-
    folder(Folder), write_file(Folder, 'pairs.pl', [':- throw(loaded).'], _),
    with(file_search_path(library, Folder), use_module(last:library(pairs))), last:pairs_keys([a-1], X).
test(pack, X == 1) :-
    folder(Folder), write_file(Folder, 'tool/prolog/tool.pl', [':- module(tool, [tool/1]).', 'tool(1).'], _),
    attach_packs(Folder), use_module(packed:library(tool)), retractall(user:file_search_path(library, _)), packed:tool(X).
test(missing, error(existence_error(source_sink, nowhere(x)))) :- consult(nowhere(x)).
test(circle, error(resource_error(search_path))) :- with(file_search_path(loop, loop(x)), consult(loop(y))).

:- end_tests(search_paths).

:- begin_tests(operators).

module_file(Name, Exports, Lines, Path) :-
    format(atom(Header), ":- module(~q, ~q).", [Name, Exports]), source([Header|Lines], Path).

test(private, X-Y == 5-9) :-
    module_file(right, [inner/1], [':- op(200, xfy, -).', 'inner(X) :- X is 10-3-2.'], Path),
    format(atom(Use), ":- use_module(~q).", [Path]),
    after([Use, 'outer(X) :- X is 10-3-2.'], (outer(X), inner(Y))).
test(not_current) :-
    module_file(arrows, [], [':- op(700, xfx, ~~>).'], Path), use_module(Path),
    \+ current_op(_, _, ~~>), current_op(700, xfx, arrows:(~~>)).
test(exported_to_importer_only) :-
    module_file(tilde, [op(700, xfx, ~~~)], [], Path), use_module(importer:Path),
    current_op(700, xfx, importer:(~~~)), \+ current_op(_, _, ~~~).
test(import_list) :-
    module_file(listed, [op(700, xfx, aa), op(700, xfx, bb), op(200, fy, cc)], [], Path),
    use_module(some:Path, [op(_, xfx, aa)]), use_module(most:Path, except([op(_, xfx, _)])),
    findall(M:N, ( member(M, [some, most]), member(N, [aa, bb, cc]), current_op(_, _, M:N) ), [some:aa, most:cc]).
test(for_user) :- module_file(giver, [], [':- op(200, xfy, user:given).'], Path), use_module(Path), current_op(200, xfy, given).
test(hidden, X == dynamic/1) :- after([':- op(0, fx, dynamic).', 'p(dynamic/1).'], p(X)), current_op(1150, fx, dynamic).
test(read_in_own_module, X == '<~'(a, b)) :- after([':- op(700, xfx, <~).', 'p(T) :- term_to_atom(T, \'a <~ b\').'], p(X)).
test(module_option, X-Y == "a<~~b"-'<~~'(a, b)) :-
    op(700, xfx, written:(<~~)), term_string(Y, "a <~~ b", [module(written)]),
    with_output_to(string(X), write_term(Y, [module(written)])).
test(listing, X == "p(a<~b).\n\n") :- after([':- op(700, xfx, <~).', 'p(a <~ b).'], with_output_to(string(X), listing(p/1))).
test(quoted_prefix, X-Y == (+) - a - +(-(a))) :- term_string(X, "'+' - a"), term_string(Y, "+ - a").

:- end_tests(operators).

:- dynamic counted/1.
counted(1).
counted(X) :- X = 2.
:- table remembered/1.
remembered(1).
remembered(2).
nonterminal --> [].

:- begin_tests(reflection).

test(built_in, forall(member(Name/Arity, [succ/2, memberchk/2, with_output_to/2, flag/3, call/3]))) :-
    current_predicate(Name/Arity), functor(Head, Name, Arity), predicate_property(Head, built_in).
test(any_arity, set(N == [2])) :- current_predicate(succ/N).
test(library_is_not_built_in) :- \+ predicate_property(append(_, _, _), built_in), \+ current_predicate(nobody:sum_list/2).
test(imported) :- use_module(importer:library(lists)), current_predicate(importer:sum_list/2).
test(listed_without_builtins, fail) :- current_predicate(Name/_), ( Name == succ ; Name == 'remembered tabled' ).
test(nonterminal, N == 0) :- once(current_predicate(nonterminal//N)).
test(rules, Rules-Clauses == 1-2) :-
    predicate_property(counted(_), interpreted),
    predicate_property(counted(1), number_of_rules(Rules)), predicate_property(counted(_), number_of_clauses(Clauses)).
test(tabled, N == 2) :- predicate_property(remembered(_), tabled), predicate_property(remembered(_), number_of_clauses(N)).
test(undefined) :- predicate_property(absent(_), undefined), \+ predicate_property(counted(_), undefined).
test(control, X-Y == (0, 0)-call(1, ?)) :- predicate_property((_, _), meta_predicate(X)), predicate_property(call(_, _), meta_predicate(Y)).
test(generation) :-
    assertz(aged(1)), predicate_property(aged(_), last_modified_generation(A)),
    retract(aged(1)), predicate_property(aged(_), last_modified_generation(B)), B > A.
test(clause, Name-Predicate == 'sources.pl'-(user:counted/1)) :-
    nth_clause(counted(_), 1, First), nth_clause(counted(_), 2, Second),
    clause_property(First, fact), \+ clause_property(Second, fact),
    clause_property(First, line_count(Line)), succ(Line, Next), clause_property(Second, line_count(Next)),
    clause_property(First, file(File)), file_base_name(File, Name), clause_property(First, predicate(Predicate)).
test(number_of_clause, N == 2) :- clause(user:counted(_), _ = 2, Reference), nth_clause(_, N, Reference).
test(erased) :- assertz(gone, Reference), \+ clause_property(Reference, erased), erase(Reference), clause_property(Reference, erased).
test(module, Line-Operators == 2-[op(200, xfy, ++)]) :-
    source(['', ':- module(described, [op(200, xfy, ++)]).'], Path), use_module(nobody:Path),
    module_property(described, file(Path)), module_property(described, line_count(Line)),
    module_property(described, exported_operators(Operators)), once(source_file_property(Path, module(described))).

:- end_tests(reflection).
