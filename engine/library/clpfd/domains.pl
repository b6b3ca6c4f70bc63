% Domains.
%
% A domain is an ascending list of Low-High with a gap between each two. A missing bound is an
% infinite float, which compares rightly with any integer but is never calculated with.

read_domain(Written, Domain) :-
    (   nonvar(Written), Written = Low..High, integer(Low), integer(High), Low =< High -> Domain = [Low-High]
    ;   intervals(Written, Intervals, []) -> normalise(Intervals, Domain)
    ;   domain_error(clpfd_domain, Written)
    ).

intervals(Written) --> { var(Written) }, !, { instantiation_error(Written) }.
intervals(Left \/ Right) --> !, intervals(Left), intervals(Right).
intervals(From..To) --> !, { read_bound(From, Low), read_bound(To, High) }, interval(Low, High).
intervals(Value) --> { integer(Value) }, [Value-Value].

read_bound(Written, Bound) :-
    (   integer(Written) -> Bound = Written
    ;   var(Written) -> instantiation_error(Written)
    ;   Written == inf -> Bound = -1.0Inf
    ;   Written == sup, Bound = 1.0Inf
    ).

interval(Low, High) --> ( { Low < High ; integer(Low), Low == High } -> [Low-High] ; [] ).

written_bound(Bound, Written) :-
    (   integer(Bound) -> Written = Bound ; Bound < 0 -> Written = inf ; Written = sup ).

written_domain([Value-Value], Written) :- !, Written = Value..Value.
written_domain([First|Rest], Written) :-
    written_interval(First, Start),
    foldl(add_written, Rest, Start, Whole),
    Written = Whole.

add_written(Interval, Left, Left \/ Right) :- written_interval(Interval, Right).

written_interval(Low-High, Written) :-
    (   Low == High -> Written = Low
    ;   written_bound(Low, From), written_bound(High, To), Written = From..To
    ).

% The domain that covers some intervals, given in any order.
normalise(Intervals, Domain) :-
    keysort(Intervals, Sorted),
    (   Sorted = [Low-High|Rest] -> coalesce(Rest, Low, High, Domain) ; Domain = [] ).

coalesce([], Low, High, [Low-High]).
coalesce([From-To|Rest], Low, High, Domain) :-
    (   integer(From), From - 1 > High -> Domain = [Low-High|Later], coalesce(Rest, From, To, Later)
    ;   To > High -> coalesce(Rest, Low, To, Domain)
    ;   coalesce(Rest, Low, High, Domain)
    ).

values_domain(Values, Domain) :- pairs_keys_values(Intervals, Values, Values), normalise(Intervals, Domain).

intersect([], _, []).
intersect([Low-High|Rest], Other, Domain) :- overlap(Other, Low, High, Rest, Domain).

overlap([], _, _, _, []).
overlap([From-To|Others], Low, High, Rest, Domain) :-
    (   To < Low -> overlap(Others, Low, High, Rest, Domain)
    ;   High < From -> overlap(Rest, From, To, Others, Domain)
    ;   (   From > Low -> Start = From ; Start = Low ),
        (   To < High -> Domain = [Start-To|Later], overlap(Others, Low, High, Rest, Later)
        ;   Domain = [Start-High|Later], overlap(Rest, From, To, Others, Later)
        )
    ).

complement(Domain, Outside) :- gaps(Domain, -1.0Inf, Outside, []).

gaps([], Start) --> interval(Start, 1.0Inf).
gaps([Low-High|Rest], Start) -->
    { offset(Low, -1, End), offset(High, 1, Next) }, interval(Start, End), gaps(Rest, Next).

contains([Low-High|Rest], Value) :- ( Value > High -> contains(Rest, Value) ; Value >= Low ).

size(Domain, Size) :- size(Domain, 0, Size).

size([], Size, Size).
size([Low-High|Rest], Size0, Size) :-
    (   integer(Low), integer(High) -> Size1 is Size0 + High - Low + 1, size(Rest, Size1, Size)
    ;   Size = 1.0Inf
    ).

offset(Bound, Constant, Sum) :- ( integer(Bound) -> Sum is Bound + Constant ; Sum = Bound ).

may_be(X, Value) :- domain(X, Domain), contains(Domain, Value).
