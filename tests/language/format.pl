% format/2, the options of write_term/2, and clauses laid out.

:- begin_tests(format).

gives("~w ~q ~a ~s", ['A b', 'A b', "s", `cs`], "A b 'A b' s cs").
gives("~w", single, "single").
gives("~2d ~D ~2D", [5, 1234567, -1234567], "0.05 1,234,567 -12,345.67").
gives("~e ~3e ~g", [1.5, 100, 1.5], "1.500000e+00 1.000e+02 1.5").
gives("~0f ~2f ~4f ~20f", [2.7, 3, 1r3, 0.1], "3 3.00 0.3333 0.10000000000000000555").
gives("~1f", [100000000000000000000001], "100000000000000000000001.0").
gives("~8r ~16R ~I", [64, 255, 1000000], "100 FF 1_000_000").
gives("~3c~*c", [0'a, 2, 0'b], "aaabb").
gives("~2n~N~i~~", [skipped], "\n\n~").
gives("~w~t~6|~w", ['é', b], "é     b").
gives("~t~w~6|~t~w~4+", [a, b], "     a   b").
gives("~ta~tb~t~7|", [], " a  b  ").
gives("~`-t~5|~n~`*t~w~3|", [x], "-----\n**x").
gives("abcdef~3|g~t~3+h", [], "abcdefg  h").
gives("abcdef~3+g~t~6|h", [], "abcdefg  h").
gives("a~t~3+b~na~t~3+b", [], "a  b\na  b").
gives("~p ~k ~W", ['A', 1 + 2, [a, b], [spacing(next_argument)]], "'A' +(1,2) [a, b]").
gives("<~@~t~5|>", [write(in)], "<in  >").

test(gives, [forall(gives(Format, Arguments, Expected)), Text == Expected]) :-
    format(string(Text), Format, Arguments).

test(goal_fails, fail) :- format(atom(_), "~@", [fail]).
test(too_few, error(format(_))) :- format(atom(_), "~w", []).
test(too_many, error(format(_))) :- format(atom(_), "", [a]).
test(not_an_integer, error(format_argument_type(d, 1.0))) :- format(atom(_), "~d", [1.0]).
test(difference_list, Codes == [0'a|Tail]) :- format(codes(Codes, Tail), "a", []).
test(columns_follow_the_stream, X == 'ab  c') :- with_output_to(atom(X), (write(ab), format("~t~4|c"))).
test(capture_ends_on_error, Before == After) :-
    current_output(Before), catch(with_output_to(atom(_), throw(x)), x, true), current_output(After).
test(writef, X == "a-  b\n") :- swritef(X, '%w-%3R\\n', [a, b]).

:- end_tests(format).

:- begin_tests(write).

written(Term, Options, Text) :- with_output_to(string(Text), write_term(Term, Options)).

test(depth, X == "[1,2,3|...]") :- written([1, 2, 3, 4, 5], [max_depth(4)], X).
test(names, X == "f(Who,B)") :- written(f(V, '$VAR'(1)), [variable_names(['Who' = V]), numbervars(true)], X).
test(full_stop, X == "+ .\n") :- written(+, [fullstop(true), nl(true)], X).
test(canonical, X == "f(A,_,A,[a],'$VAR'(1))") :-
    with_output_to(string(X), write_canonical(f(V, _, V, [a], '$VAR'(1)))).
test(portray, [setup(assertz(user:(portray(secret(_)) :- write(***)))),
               cleanup(retractall(user:portray(_))), X == "f([***],'A')"]) :-
    format(string(X), "~p", [f([secret(1)], 'A')]).
test(clause, X == "a(A, _) :-\n    (   b(A),\n        c\n    ->  \\+ d\n    ;   e\n    ),\n    f(\"s\").\n") :-
    with_output_to(string(X), portray_clause((a(V, _) :- (b(V), c -> \+ d ; e), f("s")))).

:- dynamic user:listed/1.

test(listing, X == ":- dynamic listed/1.\n\nlisted([a, 'B']).\n\n") :-
    assertz(user:listed([a, 'B'])), with_output_to(string(X), user:listing(listed/1)).
test(listing_a_library, true(sub_string(X, 0, _, _, "append([], A, A)."))) :-
    with_output_to(string(X), listing(append/3)).

:- end_tests(write).

:- begin_tests(styles).

test(only_on_a_terminal, Texts == ["a", "\e[1ma\e[0m"]) :-
    findall(Text,
            (   member(IsTerminal, [false, true]),
                with_output_to(string(Text), ( current_output(Out), set_stream(Out, tty(IsTerminal)), ansi_format([bold], a, []) ))
            ),
            Texts).

:- end_tests(styles).
