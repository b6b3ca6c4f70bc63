% The corners of the standard's syntax: what each text is written back as, or that it is refused.

:- begin_tests(iso_syntax, [setup(operators(9)), cleanup(operators(0))]).
:- discontiguous((reads/2, refused/1)).

operators(P) :- op(P, fy, pre), op(P, yf, post), op(P, yfx, left), op(P, xfy, right).

% Quoted text.
reads('''a''''b''', '''a''''b''').
reads('''\\''''', '''''''''').
reads('''\\"\\`''', '''"`''').
reads('''a\\\nb''', 'ab').
reads('''a\\\n b''', '''a b''').
reads('''\\141\\\\x62\\''', 'ab').
reads('''\\7\\\\b\\t\\n\\v\\f\\r''', '''\\a\\b\\t\\n\\v\\f\\r''').
reads('''\\33\\''', '''\\x1b\\''').
reads('"a""''"', '[97,34,39]').
reads('''''', '''''').
reads('''/*''', '''/*''').
reads('*/', '*/').
reads('//*', '//*').
reads('''.''', '''.''').
reads('.+', '.+').
reads('''\\\\''', '\\').
refused('''a\nb''').
refused('''a\tb''').
refused('''\\141''').
refused('''\\e''').
refused('''\\s''').
refused('''\\ ''').
refused('''\\9''').
refused('''\\xG\\''').
refused('''\\77777777777\\''').
refused('`a`').

% Numbers.
reads('0''a + 0'''''' + 0''  + 0''\\n + 0''" + 0''\\x41\\', '97+39+32+10+34+65').
reads('0xfF + 0o17 + 0b11 + 007', '255+15+3+7').
reads('1.5E+2 + 1.0e-2', '150.0+0.01').
reads('0''\\\n+''1', '0+1').
reads('0b1mod 2', '1 mod 2').
refused('0xor').
refused('0''''').
refused('0''\t').
refused('0X1').
refused('1e3').
refused('1.e3').
refused('1.0e').
refused('1_000').
refused('2''1').
refused('1.0Inf').

% Negative numbers.
reads('- 1', '-1').
reads('''-''1', '-1').
reads('- /* */ 1.5', '-1.5').
reads('-(1)', '- (1)').
reads('-(-(1))', '- - (1)').
reads('-(-1)', '- -1').
reads('-(1^2)', '- (1^2)').
reads('- 1^2', '-1^2').
reads('-(1)^2', '(- (1))^2').
reads('-((1+2)^3)', '- (1+2)^3').
reads('1 - 2', '1-2').
reads('1 - -2', '1- -2').
reads('+ 1', '+1').
reads('-(-(a))', '- -a').
reads('-(a*b)', '- (a*b)').
reads('-((a,b))', '- (a,b)').
reads('-(a,b)', 'a-b').

% Operators as atoms.
reads('f(:-, -, ;, ''|'', '','')', 'f(:-,-,;,''|'','','')').
reads('[:-|:-]', '[:-|:-]').
reads('-(-)', '- (-)').
reads('-[-]', '-[-]').
reads('(-)-(-)', '(-)-(-)').
reads('*(*, *)', '(*)*(*)').
reads('- =(a)', '- =(a)').
reads('(\\+) = a', '(\\+)=a').
refused('- -').
refused('- = -').
refused('* = *').
refused('a = \\+').
refused('\\+ = a').
refused('[- - -]').
refused('(- , a)').

% Priorities.
reads('f((a:-b), (a,b))', 'f((a:-b),(a,b))').
reads('(a :- b, c ; d -> e)', 'a:-b,c;d->e').
reads('(a | b)', 'a|b').
reads('1 - (2 - 3) - 4', '1-(2-3)-4').
reads('(1 ^ 2) ^ 3 ^ 4', '(1^2)^3^4').
reads('\\+ (a, b)', '\\+ (a,b)').
reads('a = (\\+ b)', 'a=(\\+b)').
reads('1 =(2)', '1=2').
reads('f(x) is [y]', 'f(x) is [y]').
refused('f(a :- b)').
refused('[a :- b]').
refused('a = b = c').
refused('a = \\+ b').
refused(':- :- a').
refused('2 ** 3 ** 4').
refused('a '','' b').
refused('a ''|'' b').

% Brackets.
reads('[ ] + { } + [/**/]', '[]+{}+[]').
reads('''[]''(1) + [](1) + {}(1, 2)', '[](1)+[](1)+{}(1,2)').
reads('''{}''((a, b))', '{a,b}').
reads('''.''(a, ''.''(b, c))', '[a,b|c]').
reads('-{a}', '-{a}').
reads('''$VAR''(27) + ''$VAR''(-1) + ''$VAR''(a)', 'B1+''$VAR''(-1)+''$VAR''(a)').
refused('f()').
refused('f (a)').
refused('F(a)').
refused('[a, ]').
refused('[a|b, c]').
refused('[a|b|c]').
refused('[|]').
refused('(|)').
refused('{,}').

% Operators of one's own: `pre` is fy, `post` yf, `left` yfx and `right` xfy, all of priority 9.
reads('pre(post(1))', 'pre 1 post').
reads('post(pre(1))', '(pre 1)post').
reads('left(pre(1), 2)', '(pre 1) left 2').
reads('pre 1 left 2 == pre(left(1, 2))', 'pre 1 left 2==pre 1 left 2').
reads('post(right(1, 2))', '(1 right 2)post').
reads('post(post(0))', '0 post post').
reads('-(post(1))', '- (1 post)').
reads('pre(pre)', 'pre (pre)').

test(reads, [forall(reads(Text, Expected)), Written == Expected]) :-
    term_to_atom(Term, Text), term_to_atom(Term, Written).
test(refused, [forall(refused(Text)), error(syntax_error(_))]) :- term_to_atom(_, Text).
test(canonical, Written == '''.''(a,''.''({}(-(1)),[]))') :-
    with_output_to(atom(Written), write_canonical([a, {-(1)}])).
test(declaration, Written == ':- dynamic(p/1).\n') :-
    with_output_to(atom(Written), portray_clause((:- dynamic(p/1)))).
test(own_notation, [setup(op(9, xfx, '.')), cleanup(op(0, xfx, '.')), Written == '-[1]']) :-
    term_to_atom(-[1], Written).
test(exponent, X == 1000.0) :- phrase(number(X), "1e3").
test(conversion, [setup((char_conversion(x, y), set_prolog_flag(char_conversion, on))),
                  cleanup((char_conversion(x, x), set_prolog_flag(char_conversion, off))),
                  Term == f(y, x)]) :-
    term_to_atom(Term, 'f(x, ''x'')').

:- end_tests(iso_syntax).
