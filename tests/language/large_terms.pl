% Text, streams and arithmetic on terms that are deep, long, shared or cyclic, and on requests
% that are too large to meet.

nested(0, Term, _, Term) :- !.
nested(Depth, Inner, Wrap, Term) :- call(Wrap, Inner, Outer), Next is Depth - 1, nested(Next, Outer, Wrap, Term).

left(X, X + 1).
right(X, (a, X)).
argument(X, f(X, a)).
element(X, [X]).
prefix(X, -X).
both(X, X + X).

:- begin_tests(large_terms).

test(round_trip, forall(member(Wrap, [left, right, argument, element, prefix]))) :-
    nested(100000, 0, Wrap, Term), term_string(Term, Text), term_string(Again, Text), Again == Term.
test(deep_sum, X == 100000) :- nested(100000, 0, left, Sum), X is Sum.
test(shared_sum, X =:= 2 ** 200) :- nested(200, 1, both, Sum), X is Sum.
test(deep_grammar) :- nested(100000, [], [X, ([], X)]>>true, Body), phrase(Body, []).
test(long_text, Length == 300000) :-
    format(atom(Text), "~*c", [300000, 0'é]), aggregate_all(count, sub_atom(Text, _, 1, _, _), Length).
test(many_separators, Count == 1) :-
    format(string(Text), "~*c", [300000, 0'a]), format(string(Others), "~*c", [300000, 0'b]),
    split_string(Text, Others, Others, Parts), length(Parts, Count).
test(longer_than_a_buffer, [setup(tmp_file(test, File)), cleanup(delete_file(File)), Terms == Expected]) :-
    findall('é→'(N, 1.5), between(1, 9000, N), Expected),
    tell(File), forall(member(T, Expected), portray_clause(T)), told,
    read_file_to_terms(File, Terms, []).
test(cyclic_write, Text == "@(S_1,[S_1=[a|S_1]])") :- List = [a|List], term_string(List, Text).

refused(X, _ is X) :- X = X + 1.
refused(L, atom_chars(_, L)) :- L = [a|L].
refused(L, atomic_list_concat(L, _)) :- L = [a|L].
refused(L, write_term(a, L)) :- L = [quoted(true)|L].
refused(B, phrase(B, _)) :- B = (B, B).
refused(G, bagof(_, G, _)) :- G = _^G.
refused(_, format(atom(_), "~*c", [10000000000, 0'x])).
refused(_, format(atom(_), "~10000000000|", [])).
refused(_, format(atom(_), "~10000000000f", [1.0])).
refused(T, term_string(T, _)) :- nested(100, a, both, T).
refused(_, tab(10000000000)).
refused(Name, Goal) :-
    format(atom(Name), "~*c", [200000, 0'a]), member(Goal, [exists_file(Name), getenv(Name, _)]).
refused(_, _ is 1 << 10000000000000).

% The first variable of each list below lies in the list's own cell.
test(variables_in_list_cells, Singles == Odd) :-
    length(Odd, 300), length(Even, 300), T = f(Odd, Even, Even),
    term_singletons(T, Singles), acyclic_term(T),
    copy_term(T, U), U =@= T, U = f([Same, Same|_], _, _), U \=@= T.
test(canonical_names, Text == "f(_,A,[_,B|_],B,A)") :-
    with_output_to(string(Text), write_canonical(f(_, X, [_, Y|_], Y, X))).

test(boxes_in_a_search, Places == [1, 2, 3, 4, 5, 6, 7, 8]) :-
    Big is 2 ** 70, Next is Big + 1, Keys = ["ab", "ac", 0.0, -0.0, Big, Next, 1r3, f("ab", 1.5)],
    findall(Key-N, nth1(N, Keys, Key), Pairs),
    findall(N, ( member(Key, Keys), memberchk(Key-N, Pairs), findall(M, member(Key-M, Pairs), [N]) ), Places),
    \+ memberchk("a"-_, Pairs), \+ memberchk(f("ab", 2.5)-_, Pairs).

% The first keys of each pool are sorted by abbreviations, and the last one rules those out.
key_pool([0.0, -0.0, 1.5, -1.5, 1.0e-320, -1.0e300, 1.0Inf, -1.0Inf, 2.5, 1.5NaN]).
key_pool([0.5, 1.0, -2.0, 1]).
key_pool(["b", "a", 0.5]).
key_pool([0.5, 0.25, 1r3]).
key_pool([3, -3, 0, 2305843009213693952]).
key_pool(["", "a", "a\0\", "é", "z", "long prefix 2", "long prefix 10", a]).

test(sorted_as_compared) :-
    set_random(seed(2)),
    forall(( key_pool(All), ( Pool = All ; append(Pool, [_], All) ), member(Size, [40, 1100]) ),
           ( findall(k(Key)-N, ( between(1, Size, N), random_member(Key, Pool) ), Pairs),
             predsort(compare, Pairs, Expected), keysort(Pairs, Sorted), Sorted == Expected,
             pairs_keys(Pairs, Keys), predsort(compare, Keys, Rising), sort(0, @>, Keys, Falling),
             reverse(Falling, Reversed), Reversed == Rising )).

test(any_format) :-
    set_random(seed(1)), string_chars("~~~~~~`*:0139wqkaspcdDIrRefgt|+nNiW@é\n", Pieces),
    Values = [0, 3, -7, 1.0e308, -0.0, 1.5NaN, 1r3, 0xd800, 100000000000000000000, a, "é", [], `ab`, f(_), _],
    forall(between(1, 20000, N),
           ( Size is N mod 7, length(Chars, Size), maplist([C]>>random_member(C, Pieces), Chars),
             Count is N mod 3, length(Arguments, Count), maplist([V]>>random_member(V, Values), Arguments),
             catch(ignore(format(atom(_), Chars, Arguments)), error(_, _), true) )).
test(refused) :- forall(refused(_, Goal), catch((Goal, fail), error(_, _), true)).

:- end_tests(large_terms).
