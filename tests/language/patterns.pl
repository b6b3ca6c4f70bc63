% Regular expressions.

:- use_module(library(pcre)).

:- begin_tests(patterns).

% A pattern, a text, and that text with each match in angle brackets.
found("a+", "baab a", "b<aa>b <a>").
found("a+?", "aa", "<a><a>").
found("a++a", "aaa", "aaa").
found("\\d{2,3}", "1 12 1234", "1 <12> <123>4").
found("[^\\w']+", "it's - ok", "it's< - >ok").
found("[]a-c-]", "]b-d", "<]><b><->d").
found("[[:upper:]]\\p{L}", "aBé", "a<Bé>").
found("\\b\\w", "one two", "<o>ne <t>wo").
found("^a|b$", "aabb", "<a>ab<b>").
found("(?m)^a", "a\na", "<a>\n<a>").
found("(?i)a.", "Ab a\n", "<Ab> a\n").
found("(.)\\1", "abbcc", "a<bb><cc>").
found("(?<=a)b(?!c)", "ab abc b", "a<b> abc b").
found("(a*)*", "ba", "<>b<a><>").
found("\\x41\\.", "A. AB", "<A.> AB").

test(found, [forall(found(Pattern, Text, Expected)), Marked == Expected]) :- re_replace(Pattern/g, "<$0>", Text, Marked).
test(first_only, X == 'b-a$ab') :- re_replace("(?<x>a)(b)"/a, "$2-${x}$$", abab, X).
test(split, X == ["a", "12", "b", "3", ""]) :- re_split("\\d+", a12b3, X).
test(options) :- re_match("^a.b$", "A\nB", [caseless(true), dotall(true)]), \+ re_match("a", "A").
test(malformed, [forall(member(Pattern, ["(", "a)", "[a", "*", "[b-a]", "\\q", "(?<=ab)"])), error(syntax_error(_))]) :-
    re_match(Pattern, a).
test(no_dicts, error(existence_error(feature, dicts))) :- re_matchsub(a, a, _, []).

:- end_tests(patterns).
