% The libraries and predicates that scripts use: encodings, options, settings, stored facts and folders.

:- use_module(library(persistency)).
:- use_module([library(prolog_stack), library(predicate_options), library(crypto), library(modules), library(tty)]).
:- license(mit).
:- predicate_options(reading/2, 2, [fast(boolean)]).

:- persistent score(name:atom, points:integer), note(term:any).
:- setting(retries, nonneg, 1 + 2, 'How often').
:- setting(label, atom, env('OXYLOG_NO_SUCH_VARIABLE', a) + b, 'A name').

:- dynamic([link/2], [incremental(true)]).
:- table linked/1 as incremental.
linked(X) :- link(X, _).

% A program's own predicate wins.
license(own, own).
sat(own).

reading(Text, Goal) :-
    current_input(Old), setup_call_cleanup(( open_string(Text, Stream), set_input(Stream) ), Goal, ( set_input(Old), close(Stream) )).

put_text(File, Text) :- setup_call_cleanup(open(File, write, Stream), write(Stream, Text), close(Stream)).

in_folder(Folder, Goal) :-
    tmp_file(folder, Folder), setup_call_cleanup(make_directory(Folder), once(Goal), delete_directory_and_contents(Folder)).

with_file(File, Goal) :- in_folder(Folder, ( directory_file_path(Folder, data, File), call_cleanup(Goal, db_detach) )).

scores(Pairs) :- findall(Name-Points, score(Name, Points), Pairs).

found(Options, Names) :-
    in_folder(Folder, (
        directory_file_path(Folder, 'sub/deep', Deep), make_directory_path(Deep),
        forall(member(Name, ['a.pl', '.b.pl', 'sub/c.txt', 'sub/deep/d.pl']), ( directory_file_path(Folder, Name, File), put_text(File, x) )),
        findall(Name, ( directory_member(Folder, Path, Options), directory_file_path(Folder, Name, Path) ), Names) )),
    \+ exists_directory(Folder).

counted(Counter, [Number|Tail], Tail) :- arg(1, Counter, Number), Next is Number + 1, nb_setarg(1, Counter, Next).
below(Limit, Number, Next, Number) :- Number < Limit, Next is Number + 1.

specification([[opt(count), type(integer), default(1), shortflags([n]), longflags([count]), help('how many')],
               [opt(loud), type(boolean), default(false), shortflags([v]), longflags([loud])]]).
parsed(Arguments, Settings, Options-Rest) :- specification(Known), opt_parse(Known, Arguments, Options, Rest, Settings).

:- begin_tests(declarations).

test(incremental, Xs == [a]) :- \+ linked(_), assertz(user:link(a, b)), findall(X, linked(X), Xs).
test(refused, error(domain_error(dynamic_option, abstract(1)))) :- dynamic([other/1], [abstract(1)]).
test(own, X-Y == own-own) :- license(X, _), sat(Y).
test(temporary, X == 1) :-
    in_temporary_module(Module, assertz(kept(1)), ( scores(_), other:assertz(made(1)), Module:kept(X) )), other:made(1),
    \+ current_predicate(Module:kept/1), \+ current_predicate(kept/1).

:- end_tests(declarations).

:- begin_tests(subterms).

test(subsumer, General =@= f(X, b, X, _)) :- term_subsumer(f(a, b, a, g(1)), f(c, b, c, g(1, 2)), General).
test(factorized, Skeleton-Bindings =@= f(H, H, G, b, b)-[G = g(a), H = h(G)]) :-
    term_factorized(f(h(g(a)), h(g(a)), g(a), b, b), Skeleton, Bindings).
test(fold_and_map, Term-Sum == f(2, g(3))-3) :-
    foldsubterms([X, Y, S0, S]>>( integer(X), Y is X + 1, S is S0 + X ), f(1, g(2)), Term, 0, Sum).
test(map_variables, Term == f(v, a)) :- mapsubterms_var([X, v]>>var(X), f(_, a), Term).
test(same_functor, Term-Arity =@= f(_)-1) :- same_functor(f(a), Term, Arity).
test(numbers, Copy-Most =@= f('$VAR'(1), X, X)-3) :-
    Term = f('$VAR'(1), '$VAR'(3), '$VAR'(3)), varnumbers(Term, 2, Copy), max_var_number(Term, 0, Most).
test(names, Copy-Names =@= f(X, A, X)-['A' = A, 'X' = X]) :- varnumbers_names(f('$VAR'('X'), '$VAR'('A'), '$VAR'('X')), Copy, Names).
test(shallow_hash, One == Other) :- term_hash(f(_), 1, 9, One), term_hash(f(a), 1, 9, Other), term_hash(f(_), 2, 9, None), var(None).
test(free, Free == [B, L, K]) :- free_variables(( p(A, B), \+ q(_), X^setof(Y, r(X, Y), L) ), A, [K], Free).
test(control) :- is_control_goal(\+ a), \+ is_control_goal(a), \+ is_control_goal(_).
test(sets, Sets-Common == [[], [1], [1, 2], [2]]-[2]) :- oset_power([1, 2], Sets), oset_dint([[1, 2], [2, 3]], Common).
test(trees, Pairs-Fresh =@= [a-2, b-2]-[a-_, b-_]) :-
    list_to_rbtree([a-1, b-2], Tree), rb_partial_map(Tree, [a], succ, New), rb_visit(New, Pairs), rb_clone(Tree, _, Fresh).
test(order, List == [a, b, end]) :- top_sort([a-[b], b-[]], [end], List).
test(random, Sum-List == 3-[1, 2]) :- random_perm2(1, 2, A, B), Sum is A + B, random_numlist(1.0, 1, 2, List).

:- end_tests(subterms).

:- begin_tests(words).

test(readln, Words-Next == ['It', '\'', s, a_1, -, 2, 0.5, '.']-([b]-end_of_file)) :-
    reading("It's a_1 -2 .5.\nb", ( readln(Words), readln(Rest, Last) )), Next = Rest-Last.
test(readln_options, Words == [ab, '_', c, !]) :- reading("Ab_\nC! d", readln(Words, 0'!, `.!`, [], lowercase)).
test(tokens, Tokens == ['It', '\'', s, -3, +, 4, 1500.0, x, a1, '_', 2, '.']) :- tokenize_atom("It's -3 +4 1.5e3x a1_2.", Tokens).
test(dedent, Text == "a\n b\n\nc\n") :- dedent_lines("  a\n   b\n \n  c\n", Text, []).
test(dedent_tabs, Text == "  a\nb") :- dedent_lines("\ta\n  b", Text, [tab(4)]).
test(indent, Text == "> a\n \n> b\n") :- indent_lines("> ", "a\n \nb\n", Text).
test(tails, Codes == `a1b`) :- write_to_codes(a, Codes, Tail), format_to_chars("~d", [1], Tail, `b`).
test(old_names, Part-Text == "ell"-"+(1,'A')") :-
    substring(hello, 2, 3, Part), atom_prefix(hello, he), is_period(0'?), with_output_to(string(Text), displayq(1 + 'A')).
test(portray, Text == "[`a\\nb`,[1,2,3]][97,98,99]") :-
    with_output_to(string(Text), ( portray_text(true), print([`a\nb`, [1, 2, 3]]), portray_text(false), print(`abc`) )).

:- end_tests(words).

:- begin_tests(encodings).

test(base64, forall(member(Plain-Encoded, [''-'', f-'Zg==', fo-'Zm8=', foo-'Zm9v', foobar-'Zm9vYmFy', é-'6Q==']))) :-
    base64(Plain, Made), Made == Encoded, base64(Read, Encoded), Read == Plain.
test(base64_url, Encoded == 'YT8-P2I=') :- base64url('a?>?b', Encoded).
test(base64_options, Encoded-Plain == "w6k"-"é") :-
    base64_encoded("é", Encoded, [padding(false)]), base64_encoded(Plain, "w6k=", []).
test(base64_grammar, Bytes-Rest == `ab`-` x`) :- phrase(base64(Bytes), `YWI= x`, Rest).
test(base64_stray, error(syntax_error(base64_char(2, 0'*)))) :- base64(_, 'aG*s').
test(base64_short, fail) :- base64(_, aGVsbG8).
test(utf8, Bytes-Codes == [97, 195, 169, 240, 159, 152, 128]-[97, 233, 0x1f600]) :-
    phrase(utf8_codes([97, 233, 0x1f600]), Bytes), phrase(utf8_codes(Codes), Bytes).
test(utf8_cut_short, fail) :- phrase(utf8_codes(_), [97, 195]).
test(uri, Query-Path == 'a%20%26/%C3%A9'-'a%20&/%C3%A9') :- uri_encoded(query_value, 'a &/é', Query), uri_encoded(path, 'a &/é', Path).
test(uri_back, Value == 'a b é%zzé') :- uri_encoded(query_value, Value, 'a+b%20%C3%A9%zz%E9').
test(sha256, Hash == ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad) :- crypto_data_hash(abc, Hash, []).
test(sha256_two_blocks, Hash == '248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1') :-
    sha_hash(abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq, Bytes, [algorithm(sha256)]), hex_bytes(Hash, Bytes).
test(md5, Hash == '900150983cd24fb0d6963f7d28e17f72') :- crypto_data_hash("abc", Hash, [algorithm(md5)]).
test(other_digest, error(domain_error(hash_option, algorithm(sha512)))) :- crypto_data_hash(a, _, [algorithm(sha512)]).
test(hex, Bytes == [1, 171]) :- hex_bytes("01AB", Bytes).

:- end_tests(encodings).

:- begin_tests(lazy_lists).

test(computed_once, Start == [1, 2, 3]) :-
    lazy_list(counted(counter(1)), List), \+ List = [_, 5|_], length(Start, 3), append(Start, _, List).
test(state, List-Length == [0, 1, 2]-3) :- lazy_list(below(3), 0, List), \+ List = [_, _], lazy_list_length(List, Length).
test(lines, Lines == [a, b]) :- open_string("a\nb", Stream), lazy_list(lazy_read_lines(Stream, [as(atom)]), Lines), lazy_list_materialize(Lines).
test(terms, Terms == [a, b]) :- open_string("a. b.", Stream), lazy_list(lazy_read_terms(Stream, []), Terms), lazy_list_materialize(Terms).
test(codes, Codes == `abc`) :- open_string("abc", Stream), lazy_list(lazy_get_codes(Stream, 2), Codes), lazy_list_materialize(Codes).

:- end_tests(lazy_lists).

:- begin_tests(command_options).

test(defaults_first, Result == [loud(false), count(3)]-[a]) :- parsed(['-n2', a, '--count=3'], [], Result).
test(booleans, Result == [count(1), loud(true), loud(false)]-[a]) :- parsed(['-v', a, '--no-loud'], [duplicated_flags(keepall)], Result).
test(functor, Result == [o(loud, false), o(count, -2)]-[]) :- parsed(['-n', '-2'], [output_functor(o)], Result).
test(unknown, error(existence_error(commandline_option, x))) :- parsed(['-x'], [], _).
test(wrong_value, error(type_error(flag_value, integer))) :- parsed(['-n', '2.5'], [], _).
test(help, Help == '--count  -n  integer=1      how many\n--loud   -v  boolean=false  \n') :- specification(Known), opt_help(Known, Help).

:- end_tests(command_options).

:- begin_tests(settings).

test(defaults, all(Name-Value == [retries-3, label-ab])) :- setting(user:Name, Value).
test(type, error(type_error(nonneg, -1))) :- set_setting(user:retries, -1).
test(unknown, error(existence_error(setting, user:other))) :- setting(user:other, _).
test(saved, Values == [3, 5]) :-
    with_file(File, ( set_setting(user:retries, 5), save_settings(File), restore_setting(user:retries), setting(user:retries, A),
                      load_settings(File), setting(user:retries, B), restore_setting(user:retries) )),
    Values = [A, B].

:- end_tests(settings).

:- begin_tests(persistency).

test(log, Changes == [assert(score(a, 1)), asserta(score(b, 2)), retract(score(a, 1)), retractall(score(b, 2), 1)]) :-
    with_file(File, ( db_attach(user:File, []), assert_score(a, 1), asserta_score(b, 2), retract_score(a, _),
                      retractall_score(b, 2), retractall_score(_, _), read_file_to_terms(File, [created(_)|Changes], []) )).
test(read_again, Pairs-Note =@= [b-2]-f("s", '$VAR'(1), X, X, - 1)) :-
    with_file(File, ( db_attach(user:File, []), assert_score(a, 1), assert_score(b, 2), retract_score(a, _),
                      assert_note(f("s", '$VAR'(1), Y, Y, - 1)), db_sync(user:gc), db_detach, scores([]),
                      db_attach(user:File, []), db_sync(user:reload), scores(Pairs), note(Note) )).
test(damaged, Pairs == []) :-
    with_file(File, ( put_text(File, "assert(score(a, 1)).\nassert(other(1)).\n"),
                      catch(db_attach(user:File, []), error(domain_error(_, _), _), true), \+ db_attached(user:_), scores(Pairs) )).
test(type, error(type_error(integer, x))) :- with_file(File, ( db_attach(user:File, []), assert_score(a, x) )).
test(no_file, error(existence_error(db_file, user))) :- assert_score(a, 1).

:- end_tests(persistency).

:- begin_tests(folders).

test(plain, Names == ['.b.pl', 'a.pl', sub]) :- found([], Names).
test(sources, Names == ['a.pl', 'sub/deep/d.pl']) :- found([recursive(true), hidden(false), extensions([pl])], Names).
test(pruned, Names == ['sub/c.txt']) :- found([recursive(true), exclude_directory(deep), exclude('.*'), matches('[cd].*')], Names).
test(only_folders, Names == [sub, 'sub/deep']) :- found([recursive(true), file_type(directory)], Names).
test(missing, error(existence_error(_, 'no such folder'))) :- directory_member('no such folder', _, [file_errors(error)]).
test(relative, Way-Path == '../b/c'-'/a/d') :- relative_file_name('/a/b/c', '/a/d/e', Way), relative_file_name(Path, '/a/b/c', '../d').

:- end_tests(folders).
