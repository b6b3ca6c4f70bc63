% Grammar rules that repeat other grammar rules.

:- module(dcg_high_order, [sequence//2, sequence//3, sequence//5, optional//2, foreach//2, foreach//3]).
:- meta_predicate
    sequence(3, ?, ?, ?), sequence(3, //, ?, ?, ?), sequence(//, 3, //, //, ?, ?, ?),
    optional(//, //, ?, ?), foreach(0, //, ?, ?), foreach(0, //, //, ?, ?).

%! sequence(:Element, ?List)//
%! sequence(:Element, :Separator, ?List)//
%! sequence(:Start, :Element, :Separator, :End, ?List)//
%  Elements in a row, the longest row first. After a separator, an element must follow.
sequence(Element, List) --> row(List, Element).

sequence(Element, Separator, List) --> separated(List, Element, Separator).

sequence(Start, Element, Separator, End, List) -->
    Start, separated(List, Element, Separator), End, !.

row([X|Xs], Element) --> call(Element, X), row(Xs, Element).
row([], _) --> [].

separated([X|Xs], Element, Separator) -->
    call(Element, X),
    ( Separator, { Xs = [_|_] } -> !, separated(Xs, Element, Separator) ; { Xs = [] } ).
separated([], _, _) --> [].

%! optional(:Match, :Default)//
%  Match if it applies, and else Default.
optional(Match, Default) --> ( Match -> [] ; Default, ! ).

%! foreach(:Generator, :Element)//
%! foreach(:Generator, :Element, :Separator)//
%  The element once for each solution of the generator.
foreach(Generator, Element) --> foreach(Generator, Element, []).

foreach(Generator, Element, Separator) -->
    { term_variables(Generator, Own),
      term_variables(Own-Element, All), append(Own, Shared, All),
      findall(Shared-Element, Generator, Instances) },
    instances(Instances, Shared, Separator).

instances([], _, _) --> [].
instances([Shared-Element|Rest], Shared, Separator) -->
    Element, ( { Rest == [] } -> [] ; Separator, instances(Rest, Shared, Separator) ).
