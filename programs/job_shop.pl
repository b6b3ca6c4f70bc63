% Fisher and Thompson's 6 by 6 job shop (1963): each job visits the machines in its own order, and a
% machine does one thing at a time. The shortest schedule takes 55.
%
%   ?- shortest(Length, _Tasks), show_schedule(_Tasks).

:- use_module(library(clpfd)).

% The steps of each job, as Machine-Duration.
job(a, [3-1, 1-3, 2-6, 4-7, 6-3, 5-6]).
job(b, [2-8, 3-5, 5-10, 6-10, 1-10, 4-4]).
job(c, [3-5, 4-4, 6-8, 1-9, 2-1, 5-7]).
job(d, [2-5, 1-5, 3-5, 4-3, 5-8, 6-9]).
job(e, [3-9, 2-3, 5-5, 6-4, 1-3, 4-1]).
job(f, [2-3, 4-3, 6-9, 1-10, 5-4, 3-1]).

% The first answer of a labelling with min/1 is proved to be the best.
shortest(Length, Tasks) :-
    schedule(Length, Tasks),
    maplist(task_start, Tasks, Starts),
    once(labeling([ff, bisect, min(Length)], [Length|Starts])).

schedule(Length, Tasks) :-
    findall(Job-Steps, job(Job, Steps), Jobs),
    aggregate_all(sum(Duration), ( job(_, Steps), member(_-Duration, Steps) ), Horizon),
    Length in 0..Horizon,
    foldl(job_tasks(Length), Jobs, Tasks, []),
    machines(Tasks, Machines),
    maplist(one_at_a_time(Tasks), Machines).

job_tasks(Length, Job-Steps) --> steps(Steps, Job, 0, Length).

steps([], _, Ready, Length) --> { Ready #=< Length }.
steps([Machine-Duration|Steps], Job, Ready, Length) -->
    [task(Job, Machine, Start, Duration)],
    { Start #>= Ready },
    steps(Steps, Job, Start + Duration, Length).

machines(Tasks, Machines) :- findall(Machine, member(task(_, Machine, _, _), Tasks), All), sort(All, Machines).

one_at_a_time(Tasks, Machine) :-
    include(runs_on(Machine), Tasks, Own),
    maplist(task_start, Own, Starts),
    maplist(task_duration, Own, Durations),
    serialized(Starts, Durations).

runs_on(Machine, task(_, Machine, _, _)).
task_start(task(_, _, Start, _), Start).
task_duration(task(_, _, _, Duration), Duration).

% A line for each machine, with the job that it works on at each time.
show_schedule(Tasks) :-
    aggregate_all(max(Start + Duration), member(task(_, _, Start, Duration), Tasks), Length),
    machines(Tasks, Machines),
    forall(member(Machine, Machines),
           ( findall(Mark, ( between(1, Length, Time), mark(Tasks, Machine, Time, Mark) ), Marks),
             format("~w ~s~n", [Machine, Marks]) )).

mark(Tasks, Machine, Time, Mark) :-
    (   member(task(Job, Machine, Start, Duration), Tasks), Start < Time, Time =< Start + Duration
    ->  Mark = Job
    ;   Mark = '.'
    ).
