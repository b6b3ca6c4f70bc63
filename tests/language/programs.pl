% Small whole programs, written the way SWI-Prolog users write them.

:- use_module(library(lists)).
:- use_module(library(apply)).
:- use_module(library(dcg/basics), [blanks//0, integer//1]).

word_counts(Text, Counts) :-
    string_lower(Text, Lower),
    split_string(Lower, " ,.!?", " ,.!?", Words),
    msort(Words, Sorted), clumped(Sorted, Pairs), sort(2, @>=, Pairs, Counts).

rotate(Shift, Plain, Secret) :-
    string_codes(Plain, Codes), maplist(rotate_code(Shift), Codes, Rotated), string_codes(Secret, Rotated).

rotate_code(Shift, Code, Rotated), code_type(Code, lower) => Rotated is (Code - 0'a + Shift) mod 26 + 0'a.
rotate_code(_, Code, Rotated) => Rotated = Code.

expression(Value) --> product(First), sums(First, Value).
sums(Left, Value) --> blanks, "+", !, product(Right), { Sum is Left + Right }, sums(Sum, Value).
sums(Value, Value) --> blanks.
product(Value) --> factor(Left), ( blanks, "*" -> product(Right), { Value is Left * Right } ; { Value = Left } ).
factor(Value) --> blanks, ( "(" -> expression(Value), ")" ; integer(Value) ).

:- op(700, xfx, likes).
ann likes X :- X = tea ; X = 'Prolog'.

:- dynamic known/2.
fibonacci(N, F) :- N < 2, !, F = N.
fibonacci(N, F) :- known(N, F), !.
fibonacci(N, F) :-
    succ(A, N), succ(B, A), fibonacci(A, FA), fibonacci(B, FB), F is FA + FB, assertz(known(N, F)).

road(a, b, 7).  road(a, c, 2).  road(c, b, 3).  road(b, d, 1).

distances(From, Distances) :- singleton_heap(Heap, 0, From), empty_assoc(None), settle(Heap, None, Distances).

settle(Heap, Done, Distances) :-
    (   get_from_heap(Heap, Cost, Town, Rest)
    ->  (   get_assoc(Town, Done, _) -> settle(Rest, Done, Distances)
        ;   put_assoc(Town, Done, Cost, More),
            findall(Total-Next, ( road(Town, Next, Length), Total is Cost + Length ), Steps),
            foldl([P-K, H0, H]>>add_to_heap(H0, P, K, H), Steps, Rest, Larger),
            settle(Larger, More, Distances)
        )
    ;   assoc_to_list(Done, Distances)
    ).

receipt(Items) :-
    forall(nth1(I, Items, Name-Price), format("~d. ~w~t~12|~t~2f~8+~n", [I, Name, Price])),
    aggregate_all(sum(P), member(_-P, Items), Total),
    format("~`-t~20|~n~t~2f~20|~n", Total).

:- begin_tests(programs).

test(word_counts, First == "the"-2) :- word_counts("The cat, the hat!", [First|_]).
test(cipher, Secret == "uryyb, Z") :- rotate(13, "hello, Z", Secret).
test(calculator, Value == 23) :- phrase(expression(Value), ` 2 + 3 * (3 + 4) `).
test(operator, Text == "[ann likes tea,ann likes 'Prolog']") :-
    findall(ann likes X, ann likes X, Facts), format(string(Text), "~q", [Facts]).
test(memo, F == 354224848179261915075) :- fibonacci(100, F).
test(dijkstra, Distances == [a-0, b-5, c-2, d-6]) :- distances(a, Distances).
test(receipt, Text == "1. tea          2.50\n2. cake        10.00\n--------------------\n               12.50\n") :-
    with_output_to(string(Text), receipt([tea-2.5, cake-10])).

:- end_tests(programs).
