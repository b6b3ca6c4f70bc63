% Hooks for messages and types. The first clause comes before library(error) is loaded.

:- multifile error:has_type/2, prolog:error_message//1, user:message_hook/3.

error:has_type(money, Amount) :- error:has_type(nonneg, Amount).
prolog:error_message(overdraft(Account)) --> ['~w is overdrawn'-[Account]].
user:message_hook(_, shown, Lines) :- print_message_lines(current_output, '> ', Lines).

:- must_be(integer, 1).
error:has_type(even, Number) :- integer(Number), Number mod 2 =:= 0.

shown(Message, Text) :- with_output_to(string(Text), print_message(shown, Message)).
lines(Prefix, Lines, Text) :- with_output_to(string(Text), print_message_lines(current_output, Prefix, Lines)).

:- begin_tests(hooks).

test(types) :- must_be(money, 3), must_be(list(even), [2]), is_of_type(money, 0), \+ is_of_type(money, -1).
test(wrong_type, error(type_error(money, -1))) :- must_be(money, -1).
test(unknown_type, error(existence_error(type, wealth))) :- must_be(wealth, 1).
test(own_error, Text == "> a is overdrawn\n") :- shown(error(overdraft(a), _), Text).
test(standard_error, Text == "> expected a money, found -1\n") :- shown(error(type_error(money, -1), _), Text).
test(context, Text == "> f/1: there is no key a: why\n") :- shown(error(existence_error(key, a), context(f/1, why)), Text).
test(other_error, Text == "> odd(1)\n") :- shown(error(odd(1), _), Text).
test(last_line_break, Text == "1 a\n1 b\n") :- lines('~w '-[1], [a, nl, b, nl], Text).
test(same_line, Text == "a\n> b") :- lines('> ', [at_same_line, a, nl, url(b), flush], Text).
test(cost) :- call_time(true, Cost), Cost = time(Wall, Cpu, Count), Wall == Cost.wall, Cpu == Cost.cpu, Count == Cost.inferences.
test(not_networking, error(existence_error(source_sink, library(http/json_convert)))) :- use_module(library(http/json_convert)).

:- end_tests(hooks).
