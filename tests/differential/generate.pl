% Writes random goals for answer.pl, in the dialect `everyday` or `standard`.
%
% The goals keep clear of the differences that docs/compatibility.md lists.

generate(Dialect, Seed, Count) :-
    set_random(seed(Seed)),
    op(9, fy, pre), op(9, yf, post), op(9, yfx, left), op(9, xfy, right),
    findall(Topic, topic(Dialect, Topic), Topics),
    forall(( member(Topic, Topics), between(1, Count, _) ),
           ( once(case(Topic, Result, Goal)), write_case(Result, Goal) )).

write_case(_, text(Text)) :- !, format("case(X, X = (~w)).~n", [Text]).
write_case(Result, Goal) :-
    write_term(case(Result, Goal), [quoted(true), ignore_ops(true), fullstop(true), nl(true)]).

topic(_, Topic) :- member(Topic, [writing, control, grouping, sub_atom, sorting]).
topic(standard, Topic) :- member(Topic, [small_arithmetic, reading, inspection]).
topic(everyday, Topic) :- member(Topic, [big_arithmetic, format, splitting, lists, sets, conversion]).

one(Choices, Choice) :- random_member(Choice, Choices).

some(Most, Generator, Items) :- random_between(0, Most, Count), length(Items, Count), maplist(Generator, Items).

% A term with leaves from a list, and functors from a list of Name/Arity.
tree(Depth, Leaves, Functors, Term) :-
    (   ( Depth =:= 0 ; maybe(0.2) ) -> one(Leaves, Term)
    ;   one(Functors, Name/Arity), length(Arguments, Arity), Below is Depth - 1,
        maplist(tree(Below, Leaves, Functors), Arguments), Term =.. [Name|Arguments]
    ).

word(Letters, Word) :- some(6, one(Letters), Chars), atom_chars(Word, Chars).

perhaps(Value, Term) :- ( maybe -> Term = Value ; true ).

item(Item) :- tree(1, [a, b, 1, 2, 3], [f/1, (-)/2], Item).

case(writing, Term, true) :-
    tree(3, [a, 'B', 'x y', 0, 7, -1, 2.5, [], -, *, ;, \+, mod],
         [(-)/1, (-)/2, (+)/2, (*)/2, (^)/2, (=)/2, (:-)/2, (',')/2, (;)/2, (->)/2, (\+)/1, (\)/1,
          (mod)/2, f/1, f/2], Term).
case(reading, _, text(Text)) :-
    some(5, one([a, '1', 'Y', -, -, +, ^, =, \+, 'f(a)', '[b]', '(-)', '(a,b)', pre, post, left]), Tokens),
    atomic_list_concat([a, =|Tokens], ' ', Text).
case(control, X-Y, Goal) :-
    tree(4, [true, fail, !, member(X, [1, 2]), member(Y, [1, 2]), X = 2, X == Y, Y = 1],
         [(',')/2, (',')/2, (;)/2, (;)/2, (->)/2, (*->)/2, (\+)/1, call/1, once/1], Goal).
case(grouping, X-Y-List, Goal) :-
    some(6, [Row]>>( length(Row, 3), maplist(random_between(1, 3), Row) ), Rows),
    one([member([X, Y, Z], Rows), Y^member([X, Y, Z], Rows)], Inner),
    one([bagof(Z, Inner, List), setof(Z, Inner, List), setof(Z-X, Inner, List)], Goal).
case(sub_atom, [B, L, A, Part], sub_atom(Whole, B, L, A, Part)) :-
    % GNU Prolog gives negative counts when those that are given exceed the atom.
    word([a, b], Start), atom_concat(Start, abab, Whole), one([_, _, a, ab, ''], Part),
    maplist([Count]>>one([_, _, _, 0, 1, 2], Count), [B, L, A]).
case(sorting, Sorted, Goal) :-
    some(8, item, Items), some(8, [K-V]>>( item(K), item(V) ), Pairs),
    one([sort(Items, Sorted), msort(Items, Sorted), keysort(Pairs, Sorted)], Goal).
case(inspection, Goal, Goal) :-
    one([functor/3, arg/3, (=..)/2, atom_length/2, atom_chars/2, atom_codes/2, char_code/2,
         atom_concat/3, compare/3, copy_term/2], Name/Arity),
    length(Arguments, Arity), Goal =.. [Name|Arguments],
    maplist([Argument]>>one([_, _, _, a, ab, 1, 2, f(x), [a], [a, b]], Argument), Arguments),
    % GNU Prolog checks the other arguments of functor/3 even when the term is bound.
    ( Name == functor -> Arguments = [First|_], var(First) ; true ).
case(inspection, Name/Arity, functor(Term, Name, Arity)) :- item(Term).
case(small_arithmetic, Value, Value is Expression) :-
    tree(3, [0, 1, 2, 3, 7, -1, -5, 12], [(+)/2, (-)/2, (*)/2, (//)/2, (mod)/2, (rem)/2, (div)/2,
         min/2, max/2, (/\)/2, (\/)/2, xor/2, (-)/1, abs/1, sign/1, (\)/1], Expression).
case(big_arithmetic, Shown, ( Value is Expression, rounded(Value, Shown) )) :-
    Big is 2 ** 64 + 3, Edge is 2 ** 60, Low is -(2 ** 63),
    one([[(//)/2, (mod)/2, (rem)/2, (div)/2, gcd/2, (/\)/2, (\/)/2, xor/2, (\)/1]-[],
         [(rdiv)/2, truncate/1, ceiling/1, floor/1, round/1]-[1r3, -7r2],
         [truncate/1, round/1, float/1]-[0.5, -2.25]], Functors-Leaves),
    tree(3, [1, 2, -3, 10, Big, Edge, Low|Leaves], [(+)/2, (-)/2, (*)/2, (-)/1, abs/1|Functors], Expression).
case(format, Text, format(string(Text), Format, Arguments)) :-
    some(6, one(["~w"-['A b'], "~q"-['A b'], "~a"-[ab], "~d"-[-42], "~2d"-[7], "~D"-[1234567],
                 "~2f"-[3.14159], "~1f"-[7], "~e"-[1234.5], "~s"-[`cs`], "~8r"-[99], "~2c"-[0'x],
                 "~t"-[], "~`.t"-[], "~12|"-[], "~6+"-[], "-"-[]]), Parts),
    pairs_keys_values(Parts, Directives, Lists), atomic_list_concat(Directives, Format), append(Lists, Arguments).
case(splitting, Parts, Goal) :-
    word([a, b, ' ', ' ', ',', 'é'], Text), one(["", " ", ",", ", "], Separators), one(["", " ", ","], Padding),
    one([split_string(Text, Separators, Padding, Parts), atomic_list_concat(Parts, ',', Text),
         normalize_space(atom(Parts), Text), upcase_atom(Text, Parts)], Goal).
case(conversion, Result, Goal) :-
    word(['1', '2', '0', '.', e, -, x], Text), atom_codes(Text, Codes),
    one([atom_number(Text, Result), name(Result, Codes), atom_string(Text, Result)], Goal).
case(lists, X-Y, Goal) :-
    some(4, item, A), some(4, item, B), item(I), random_between(0, 4, N),
    one([append(X, Y, A), select(X, A, Y), select(I, X, A), nth0(X, A, Y), nth1(N, A, X, Y), last(A, X),
         permutation(A, X), subtract(A, B, X), union(A, B, X), intersection(A, B, X), delete(A, I, X),
         list_to_set(A, X), max_member(X, A), min_member(X, A), flatten([A, [B]], X), nextto(X, Y, A),
         clumped(A, X), sumlist([N, N], X), numlist(2, N, X), predsort(compare, A, X),
         sort(0, @>=, A, X), partition(integer, A, X, Y), distinct(X, member(X, A)),
         order_by([desc(X)], member(X, A)), limit(N, member(X, A))], Goal).
case(sets, X-Y, Goal) :-
    some(6, item, A0), some(6, item, B0), sort(A0, A), sort(B0, B), item(I),
    findall(K-N, nth1(N, A0, K), Pairs),
    one([ord_union(A, B, X, Y), ord_intersection(A, B, X, Y), ord_subtract(A, B, X), ord_symdiff(A, B, X),
         ord_subset(A, B), ord_memberchk(I, A), ord_add_element(A, I, X), ord_del_element(A, I, X),
         ( list_to_assoc(Pairs, T), put_assoc(I, T, new, X) ),
         ( list_to_heap(Pairs, H), heap_to_list(H, X) ),
         aggregate(max(V), member(X-V, Pairs), Y), transpose_pairs(Pairs, X)], Goal).
