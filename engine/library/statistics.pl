% What a program has cost so far, and what one goal costs.

:- module(prolog_statistics, [statistics/0, statistics/2, time/1, call_time/2, profile/1, profile/2]).
:- meta_predicate time(0), call_time(0, -), profile(0), profile(0, +).
:- dynamic last_reading/2.

%! statistics(+Key, -Value)
%  `cputime` in seconds, `inferences`, `memory_used` in bytes, `collections`; or `runtime`,
%  `walltime` and `real_time`, each as `[Total, SinceLastAsked]`.
statistics(Key, Value) :-
    must_be(atom, Key),
    ( reading(Key, Found) -> Value = Found ; domain_error(statistics_key, Key) ).

reading(cputime, Seconds) :- Seconds is cputime.
reading(process_cputime, Seconds) :- Seconds is cputime.
reading(inferences, Count) :- '$counters'(Count, _, _).
reading(collections, Count) :- '$counters'(_, _, Count).
reading(Key, Bytes) :- memberchk(Key, [memory_used, stack, globalused]), '$counters'(_, Bytes, _).
reading(memory, [Bytes, 0]) :- '$counters'(_, Bytes, _).
reading(runtime, Pair) :- Now is round(cputime * 1000), since(runtime, Now, Pair).
reading(real_time, Pair) :- Now is realtime, since(real_time, Now, Pair).
reading(walltime, Pair) :-
    get_time(Time),
    % An engine keeps no clock until it is asked; the processor time stands for what came before.
    ( last_reading(start, Start) -> true ; Start is Time - cputime, assertz(last_reading(start, Start)) ),
    Now is round((Time - Start) * 1000), since(walltime, Now, Pair).

since(Key, Now, [Now, Elapsed]) :-
    (   last_reading(Key, Before)
    ->  Elapsed is Now - Before, '$replace'(last_reading(Key, _), last_reading(Key, Now)), !
    ;   Elapsed = Now, assertz(last_reading(Key, Now))
    ).

%! statistics
%  Prints the time, the inferences and the memory used.
statistics :-
    '$counters'(Inferences, Bytes, Collections),
    format(user_error, "% ~3f seconds of CPU, ~D inferences, ~D bytes in use, ~D collections~n",
           [cputime, Inferences, Bytes, Collections]).

%! time(:Goal)
%  Calls the goal, and prints what each solution, or its failure, cost.
time(Goal) :-
    now(Start), Mark = mark(Start),
    (   catch(call_cleanup(Goal, Done = true), Ball, ( show(Mark), throw(Ball) )),
        show(Mark),
        ( Done == true -> ! ; ( true ; now(Again), nb_setarg(1, Mark, Again), fail ) )
    ;   show(Mark), fail
    ).

show(mark(Start)) :-
    cost(Start, time(Wall, Cpu, Inferences)),
    ( Cpu > 0 -> Speed is round(Inferences / Cpu) ; Speed = 0 ),
    format(user_error, "% ~D inferences, ~3f CPU in ~3f seconds (~D Lips)~n", [Inferences, Cpu, Wall, Speed]).

%! call_time(:Goal, -Cost)
%  Calls the goal, and gives its cost so far as `time(WallSeconds, CpuSeconds, Inferences)`. `Cost.wall`,
%  `Cost.cpu` and `Cost.inferences` read it too.
call_time(Goal, Cost) :- now(Start), call(Goal), cost(Start, Cost).

now(time(Wall, Cpu, Inferences)) :- '$counters'(Inferences, _, _), get_time(Wall), Cpu is cputime.

cost(Start, Cost) :- now(End), End =.. [_|Ends], Start =.. [_|Starts],
    maplist(difference, Ends, Starts, Costs), Cost =.. [time|Costs].

difference(End, Start, Cost) :- Cost is End - Start.

%! profile(:Goal)
%! profile(:Goal, +Options)
%  Calls the goal once, and prints the calls and the time of each predicate, or of the `top(Count)`. A predicate's
%  time runs from each call of it to the next call of any. Counting makes the goal several times slower.
profile(Goal) :- profile(Goal, []).
profile(Goal, Options) :-
    '$check_options'(Options, profile_option, [top-nonneg, cumulative-only([false]), time-oneof([cpu, wall])]),
    option(top(Top), Options, 25),
    setup_call_cleanup('$profile'(true, _), once(Goal), ( '$profile'(false, Costs), show_profile(Costs, Top) )).

show_profile(Costs, Top) :-
    findall(Name-(Calls-Time), ( member(cost(Module, Indicator, Calls, Time), Costs), row_name(Module, Indicator, Name) ), Pairs),
    keysort(Pairs, Sorted), group_pairs_by_key(Sorted, Groups), maplist(row, Groups, Rows), sort(0, @>=, Rows, Ordered),
    aggregate_all(sum(Time), member(row(Time, _, _), Rows), Total),
    format("Predicate~t~40|~tCalls~14+~tSeconds~10+~tShare~8+~n"),
    forall(limit(Top, member(row(Time, Calls, Name), Ordered)),
           format("~w ~t~40|~t~D~14+~t~3f~10+~t~1f%~8+~n", [Name, Calls, Time / 1.0e9, 100 * Time / max(1, Total)])).

row_name(Module, Name/Arity, Text) :-
    (   sub_string(Name, 0, _, _, "$lambda") -> Text = "(lambdas)"
    ;   sub_atom(Name, 0, _, _, $) -> Text = "(system)"
    ;   ( memberchk(Module, [user, system]) ; sub_atom(Module, 0, _, _, $) ) -> format(string(Text), "~q", [Name/Arity])
    ;   format(string(Text), "~q", [Module:Name/Arity])
    ).

row(Name-Costs, row(Time, Calls, Name)) :- pairs_keys_values(Costs, Counts, Times), sum_list(Counts, Calls), sum_list(Times, Time).
