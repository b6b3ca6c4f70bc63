% Domains as values that a program can hold: `fdset(Domain)`.

%! in_set(?Variable, +Set)
%! fd_set(?Variable, -Set)
%  The variable is an integer of the set; and the set of its domain.
Variable in_set Set :- must_be_integer(Variable), set_domain(Set, Domain), restrict([Variable], Domain).
fd_set(Variable, fdset(Domain)) :- domain(Variable, Domain).

set_domain(Set, Domain) :- ( is_fdset(Set) -> Set = fdset(Domain) ; must_be(nonvar, Set), type_error(fdset, Set) ).

%! is_fdset(@Term)
%! empty_fdset(?Set)
%! empty_interval(+Low, +High)
%  The term is a set of integers; the set is empty; `Low..High` is empty.
is_fdset(Term) :- ground(Term), Term = fdset(Domain), is_list(Domain), maplist(is_interval, Domain), normalise(Domain, Domain).
empty_fdset(fdset([])).
empty_interval(Low, High) :- read_domain(Low..High, []).

is_interval(Low-High) :- ( integer(Low) ; Low == -1.0Inf ), ( integer(High) ; High == 1.0Inf ), Low =< High, !.

%! list_to_fdset(+Integers, -Set)
%! fdset_to_list(+Set, -Integers)
%! range_to_fdset(+Domain, -Set)
%! fdset_to_range(+Set, -Domain)
%  Between a set and a list, or a domain as in/2 takes it.
list_to_fdset(Values, fdset(Domain)) :- must_be(list(integer), Values), values_domain(Values, Domain).
fdset_to_list(Set, Values) :- findall(Value, fdset_member(Value, Set), Values).
range_to_fdset(Written, fdset(Domain)) :- read_domain(Written, Domain).
fdset_to_range(Set, Written) :- set_domain(Set, Domain), ( Domain == [] -> Written = 1..0 ; written_domain(Domain, Written) ).

%! fdset_parts(?Set, ?Low, ?High, ?Rest)
%! fdset_interval(?Set, ?Low, ?High)
%! fdset_singleton(?Set, ?Integer)
%  The set is `Low..High` and then, after a gap, Rest; or only that interval; or one integer.
fdset_parts(Set, Low, High, Rest) :-
    (   nonvar(Set) -> set_domain(Set, [Min-Max|Later]), written_bound(Min, Low), written_bound(Max, High), Rest = fdset(Later)
    ;   read_domain(Low..High, [First]), set_domain(Rest, Later), Set = fdset([First|Later]), is_fdset(Set)
    ).
fdset_interval(Set, Low, High) :- fdset_parts(Set, Low, High, fdset([])).
fdset_singleton(Set, Value) :- fdset_interval(Set, Value, Value).

%! fdset_min(+Set, -Low)
%! fdset_max(+Set, -High)
%! fdset_size(+Set, -Size)
%! fdset_member(?Integer, +Set)
%  The bounds of a set, its number of elements, and each of those.
fdset_min(Set, Low) :- set_domain(Set, [Min-_|_]), written_bound(Min, Low).
fdset_max(Set, High) :- set_domain(Set, Domain), last(Domain, _-Max), written_bound(Max, High).
fdset_size(Set, Size) :- set_domain(Set, Domain), size(Domain, Count), written_bound(Count, Size).
fdset_member(Value, Set) :-
    set_domain(Set, Domain),
    (   nonvar(Value) -> must_be(integer, Value), contains(Domain, Value)
    ;   size(Domain, Size), integer(Size) -> member(Low-High, Domain), between(Low, High, Value)
    ;   instantiation_error(Value)
    ).

%! fdset_add_element(+Set, +Integer, -Result)
%! fdset_del_element(+Set, +Integer, -Result)
%! fdset_intersection(+Left, +Right, -Result)
%! fdset_subtract(+Left, +Right, -Result)
%! fdset_union(+Left, +Right, -Result)
%! fdset_union(+Sets, -Result)
%! fdset_complement(+Set, -Result)
%  The operations on sets.
fdset_add_element(Set, Value, Result) :- list_to_fdset([Value], One), fdset_union(Set, One, Result).
fdset_del_element(Set, Value, Result) :- list_to_fdset([Value], One), fdset_subtract(Set, One, Result).
fdset_intersection(Left, Right, fdset(Domain)) :- set_domain(Left, One), set_domain(Right, Other), intersect(One, Other, Domain).
fdset_subtract(Left, Right, Result) :- fdset_complement(Right, Outside), fdset_intersection(Left, Outside, Result).
fdset_union(Left, Right, Result) :- fdset_union([Left, Right], Result).
fdset_union(Sets, fdset(Domain)) :- must_be(list, Sets), maplist(set_domain, Sets, Domains), append(Domains, All), normalise(All, Domain).
fdset_complement(Set, fdset(Outside)) :- set_domain(Set, Domain), complement(Domain, Outside).

%! fdset_eq(+Left, +Right)
%! fdset_subset(+Left, +Right)
%! fdset_disjoint(+Left, +Right)
%! fdset_intersect(+Left, +Right)
%  The relations between sets.
fdset_eq(Left, Right) :- set_domain(Left, Domain), set_domain(Right, Other), Domain == Other.
fdset_subset(Left, Right) :- fdset_subtract(Left, Right, Rest), Rest == fdset([]).
fdset_disjoint(Left, Right) :- fdset_intersection(Left, Right, Common), Common == fdset([]).
fdset_intersect(Left, Right) :- \+ fdset_disjoint(Left, Right).
