% Regular expressions and wildcards.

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
found("[[:^digit:]]", "1a", "1<a>").
found("a\\040b", "a b", "<a b>").
found("\\w+|\\d", "é٣a", "é٣<a>").
found("a$", "a\na\n", "a\n<a>\n").
found("(?m)^", "a\n", "<>a\n").
found("[[a&&b~~]+", "[&~c", "<[&~>c").
found("\\Qa.\\E\\h\\<", "a. < ab <", "<a. <> ab <").
found("a{,2}", "aa{,2}", "a<a{,2}>").
found("(?x) a + # [ \n [ ]", "aa b", "<aa >b").
found("(?<=ab)c", "abc ac", "ab<c> ac").
found("(?i)\\p{Lu}é", "aÉ AÉ", "aÉ <AÉ>").
found("(?<q>['\"]).*?\\k<q>", "'a\"b'", "<'a\"b'>").
found("|a", "a", "<><a><>").

test(found, [forall(found(Pattern, Text, Expected)), Marked == Expected]) :- re_replace(Pattern/g, "<$0>", Text, Marked).
test(first_only, X == 'b-a$ab') :- re_replace("(?<x>a)(b)"/a, "$2-${x}$$", abab, X).
test(split, X == ["a", "12", "b", "3", ""]) :- re_split("\\d+", a12b3, X).
test(options) :- re_match("^a.b$", "A\nB", [caseless(true), dotall(true)]), \+ re_match("a", "A").
test(malformed, [forall(member(Pattern, ["(", "a)", "[a", "*", "[b-a]", "\\q", "(?<=a+)b", "a{2,1}", "{2}", "a{2}{3}", "(?|a)", "\\p{Nope}", "(a)\\2"])), error(syntax_error(_))]) :-
    re_match(Pattern, a).
test(numbers, X == [a, 12, b]) :- re_split("\\d+"/n, a12b, X).
test(backslashes, X == "\\1a") :- re_replace("(a)", "\\\\1\\1", "a", X).
test(typed_name, X == "[12]") :- re_replace("(?<n_I>\\d+)", "[$n]", "12", X).
test(no_such_group, error(existence_error(key, new))) :- re_replace("a", "C:\\new", "a", _).
test(compiled) :- re_compile("a", Regex, [caseless(true)]), re_match(Regex, "A"), \+ re_match(Regex, "A", [start(1)]).
test(too_large, error(resource_error(pattern_space))) :- re_match("((a{1000}){1000}){1000}", a).
test(long_count) :- re_match("^\\p{L}{1,100}$", "Zoë").

:- end_tests(patterns).

:- begin_tests(wildcards).

% A pattern, a text that fits it, and one that does not.
fits("[a-c]*.pl", "b1.pl", "d1.pl").
fits("*.{pl,p{r,x}o}", "a/b.pxo", "a.po").
fits("a\\*", "a*", "ab").
fits("a**?", "abc", "a").
fits("[\\]a-]", "]", "^").
fits("[!a]", "!", "b").

test(fits, forall(fits(Pattern, Yes, No))) :- wildcard_match(Pattern, Yes), \+ wildcard_match(Pattern, No).
test(unclosed, [forall(member(Pattern, ["[a", "{a,b"])), error(syntax_error(_))]) :- wildcard_match(Pattern, a).
test(environment, X == ['/a*/x', '/a*/a*']) :-
    setenv('HOME', '/a*'), expand_file_name('~/x', [Home]), expand_file_name('$HOME${HOME}', [Twice]), X = [Home, Twice].
test(unset, error(existence_error(variable, 'NOT_SET'))) :- expand_file_name('$NOT_SET/a', _).
test(folders, X == ['csv.pl', 'shapes.pl']) :-
    source_file(fits(_, _, _), File), file_directory_name(File, Folder), setenv('HERE', Folder),
    expand_file_name('$HERE/{cs?,fi*/sh*,none}.pl', Paths), maplist(file_base_name, Paths, X).

:- end_tests(wildcards).
