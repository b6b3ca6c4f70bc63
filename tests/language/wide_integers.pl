% A position or a count beyond 32 bits is not taken for its low bits, as it could be where addresses are that short.

:- begin_tests(wide_integers).

wide(N) :- member(N, [0x100000001, 0x100000000, 0x80000001]).

compiled_arg(N, Term, Argument) :- arg(N, Term, Found), Argument = Found.

test(compiled_arg, [forall(wide(N)), fail]) :- member(Term, [f(a), [a]]), compiled_arg(N, Term, _).
test(called_arg, [forall(wide(N)), fail]) :- Goal = arg(N, f(a), _), call(Goal).
test(setarg, [forall(wide(N)), fail]) :- setarg(N, f(a), b).
test(sub_atom, [forall(wide(N)), fail]) :- ( sub_atom(abc, N, _, _, _) ; sub_atom(abc, _, N, _, _) ; sub_atom(abc, _, _, N, _) ).
test(sort_key, [forall(wide(N)), error(existence_error(argument, _, _))]) :- sort(N, @<, [f(b), f(a)], _).
test(stream, [forall(wide(N)), fail]) :- is_stream('$stream'(N)).
test(max_depth, [forall(wide(N)), Text == "f(g(h))"]) :- with_output_to(string(Text), write_term(f(g(h)), [max_depth(N)])).
test(tab, [forall(wide(N)), error(resource_error(_))]) :- with_output_to(string(_), tab(N)).
test(column, [forall(wide(N)), error(resource_error(_))]) :- format(string(_), "~t~*|", [N]).
test(bit, [forall(wide(N)), Bit == 0]) :- Big is 1 << 70 + 3, Bit is getbit(Big, N).
test(inference_limit, [forall(wide(N)), Result == !]) :- call_with_inference_limit(numlist(1, 100, _), N, Result).

:- end_tests(wide_integers).
