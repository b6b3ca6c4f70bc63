% Names from older Prolog systems, which tutorials still use.

:- module(backward_compatibility, [
    see/1, seeing/1, seen/0, tell/1, append/1, telling/1, told/0, get0/1, get0/2, get/1, get/2,
    put/1, put/2, ttyflush/0, display/1, writef/1, writef/2, swritef/2, swritef/3, sformat/3,
    checklist/2, sublist/3, concat_atom/2, concat_atom/3, concat/3, string_to_list/2,
    merge/3, merge_set/3, current_stream/3, write_ln/1, reconsult/1, otherwise/0, on_exception/3,
    raise_exception/1, abs/2, proper_list/1, sformat/2, displayq/1, display/2, flush/0, substring/4,
    free_variables/2, hash_term/2, atom_prefix/2, tty_clear/0
]).
:- meta_predicate checklist(1, +), sublist(1, +, -), reconsult(:), on_exception(?, 0, 0).
:- dynamic opened/3, earlier/2.

%! see(+Source)
%! seeing(?Stream)
%! seen
%  Makes a file, a stream or `user` the current input; asks which it is; closes it and goes back.
see(Source) :- switch(input, Source, read).
seeing(Stream) :- current(input, Found), shown(Found, user_input, Stream).
seen :- finish(input).

%! tell(+Sink)
%! append(+File)
%! telling(?Stream)
%! told
%  Makes a file, a stream or `user` the current output; asks which it is; closes it and goes back.
tell(Sink) :- switch(output, Sink, write).
append(File) :- switch(output, File, append).
telling(Stream) :- current(output, Found), shown(Found, user_output, Stream).
told :- finish(output).

current(input, Stream) :- current_input(Stream).
current(output, Stream) :- current_output(Stream).

choose(input, Stream) :- set_input(Stream).
choose(output, Stream) :- set_output(Stream).

shown(Stream, Alias, Shown) :- ( stream_property(Stream, alias(Alias)) -> Shown = user ; Shown = Stream ).

switch(Way, Name, Mode) :-
    must_be(nonvar, Name),
    (   Name == user -> atom_concat(user_, Way, Stream)
    ;   is_stream(Name) -> Stream = Name
    ;   opened(Name, Way, Stream), is_stream(Stream) -> true
    ;   open(Name, Mode, Stream), asserta(opened(Name, Way, Stream)),
        current(Way, Before), asserta(earlier(Stream, Before))
    ),
    choose(Way, Stream).

finish(Way) :-
    current(Way, Stream), retractall(opened(_, _, Stream)), close(Stream),
    ( retract(earlier(Stream, Before)), is_stream(Before) -> choose(Way, Before) ; true ).

%! current_stream(?File, ?Mode, ?Stream)
%  Each open file.
current_stream(File, Mode, Stream) :-
    stream_property(Stream, file_name(File)), stream_property(Stream, mode(Mode)).

%! get0(?Code)
%! get0(+Stream, ?Code)
%! get(?Code)
%! get(+Stream, ?Code)
%  Reads the next code; get/1 and get/2 skip white space first.
get0(Code) :- get_code(Code).
get0(Stream, Code) :- get_code(Stream, Code).
get(Code) :- get(current_input, Code).
get(Stream, Code) :- repeat, get_code(Stream, Next), \+ between(0, 32, Next), !, Code = Next.

%! put(+Char)
%! put(+Stream, +Char)
%  Writes a character, given as an atom or as an expression for its code.
put(Char) :- put(current_output, Char).
put(Stream, Char) :- ( atom(Char) -> put_char(Stream, Char) ; Code is Char, put_code(Stream, Code) ).

%! ttyflush
%  Sends on what `user_output` has buffered.
ttyflush :- flush_output(user_output).

%! display(@Term)
%  Writes a term without operators.
display(Term) :- write_term(Term, [quoted(true), ignore_ops(true)]).

%! writef(+Format)
%! writef(+Format, +Arguments)
%! swritef(-String, +Format)
%! swritef(-String, +Format, +Arguments)
%  Writes a text with `%w`, `%d`, `%p`, `%t`, `%q`, `%s`, `%n`, `%r`, `%10L`, `%10R`, `%10C`, `\n`, `\l` and `\65` filled in.
writef(Format) :- writef(Format, []).
writef(Format, Arguments) :- text_to_string(Format, Text), string_chars(Text, Chars), fill(Chars, Arguments).
swritef(String, Format) :- swritef(String, Format, []).
swritef(String, Format, Arguments) :- with_output_to(string(String), writef(Format, Arguments)).

fill([], _).
fill([Char|Chars], Arguments) :-
    (   Char == '%', directive(Arguments, Others, Chars, Rest) -> fill(Rest, Others)
    ;   Char == (\), Chars = [Letter|Rest], escape(Letter, Meant) -> put_char(Meant), fill(Rest, Arguments)
    ;   Char == (\), member(Count, [3, 2, 1]), length(Digits, Count), append(Digits, Rest, Chars), width(Digits, Digits, [])
    ->  number_chars(Code, Digits), put_code(Code), fill(Rest, Arguments)
    ;   put_char(Char), fill(Chars, Arguments)
    ).

directive([Term|Others], Others) --> [Letter], { writer(Letter, Format) }, !, { format(Format, [Term]) }.
directive([Term|Others], Others) --> [d], !, { write_term(Term, [ignore_ops(true)]) }.
directive([Term, Count|Others], Others) --> [r], !, { forall(between(1, Count, _), write(Term)) }.
directive(Others, Others) --> [f], !, { flush_output }.
directive([Term|Others], Others) -->
    width(Digits), [Letter],
    { Digits \== [], number_chars(Width, Digits), upcase_atom(Letter, Side), field(Side, Format),
      format(string(Text), Format, [Term, Width]), write(Text) }.

width([Digit|Digits]) --> [Digit], { char_type(Digit, digit) }, !, width(Digits).
width([]) --> [].

writer(w, "~w").
writer(t, "~p").
writer(p, "~p").
writer(q, "~q").
writer(s, "~s").
writer(n, "~c").

field('L', "~w~t~*|").
field('R', "~t~w~*|").
field('C', "~t~w~t~*|").

escape(n, '\n').
escape(l, '\n').
escape(r, '\r').
escape(t, '\t').
escape(\, \).
escape('%', '%').

%! sformat(-String, +Format)
%! sformat(-String, +Format, +Arguments)
%  Formats into a string.
sformat(String, Format) :- sformat(String, Format, []).
sformat(String, Format, Arguments) :- format(string(String), Format, Arguments).

%! checklist(:Goal, +List)
%! sublist(:Goal, +List, -Passed)
%  The old names of maplist/2 and include/3.
checklist(Goal, List) :- maplist(Goal, List).
sublist(Goal, List, Passed) :- include(Goal, List, Passed).

%! concat_atom(+List, -Atom)
%! concat_atom(?List, +Separator, ?Atom)
%! concat(?Start, ?End, ?Whole)
%! string_to_list(?String, ?Codes)
%  The old names of atomic_list_concat, atom_concat/3 and string_codes/2.
concat_atom(List, Atom) :- atomic_list_concat(List, Atom).
concat_atom(List, Separator, Atom) :- atomic_list_concat(List, Separator, Atom).
concat(Start, End, Whole) :- atom_concat(Start, End, Whole).
string_to_list(String, Codes) :- string_codes(String, Codes).

%! merge(+Sorted, +Other, -Merged)
%! merge_set(+Set, +Other, -Union)
%  Merges sorted lists, with or without their duplicates.
merge(Sorted, Other, Merged) :- append(Sorted, Other, All), msort(All, Merged).
merge_set(Set, Other, Union) :- ord_union(Set, Other, Union).

%! write_ln(@Term)
%! reconsult(:Files)
%! otherwise
%! proper_list(@Term)
%! on_exception(?Catcher, :Goal, :Recovery)
%! raise_exception(+Ball)
%  The old names of writeln/1, consult/1, true/0, is_list/1, catch/3 and throw/1.
write_ln(Term) :- writeln(Term).
reconsult(Files) :- consult(Files).
otherwise.
proper_list(Term) :- is_list(Term).
on_exception(Catcher, Goal, Recovery) :- catch(Goal, Catcher, Recovery).
raise_exception(Ball) :- throw(Ball).

%! abs(+Number, -Size)
%  The function of this name, as a predicate.
abs(Number, Size) :- Size is abs(Number).

%! flush
%! free_variables(@Term, -Variables)
%! hash_term(@Term, -Hash)
%  The old names of flush_output/0, term_variables/2 and term_hash/2.
flush :- flush_output.
free_variables(Term, Variables) :- term_variables(Term, Variables).
hash_term(Term, Hash) :- term_hash(Term, Hash).

%! display(+Stream, @Term)
%! displayq(@Term)
%  Writes a term without operators, and for displayq/1 with quotes.
display(Stream, Term) :- with_output_to(string(Text), display(Term)), write(Stream, Text).
displayq(Term) :- write_term(Term, [quoted(true), ignore_ops(true)]).

%! substring(+Text, +Start, ?Length, ?String)
%! atom_prefix(+Text, +Prefix)
%  As sub_string/5 with places counted from 1; a test for how a text starts.
substring(Text, Start, Length, String) :- Before is Start - 1, sub_string(Text, Before, Length, _, String).
atom_prefix(Text, Prefix) :- must_be(nonvar, Prefix), sub_string(Text, 0, _, _, Prefix).

%! tty_clear
%  Clears the screen of an ANSI terminal.
tty_clear :- format("\e[H\e[2J"), flush_output.
