% Limits on a single goal, and the counters that show what a goal cost.
:- module(system, [call_with_time_limit/2, call_with_inference_limit/3]).

:- meta_predicate call_with_time_limit(+, 0), call_with_inference_limit(0, +, -).

%! call_with_time_limit(+Seconds, :Goal)
%  Calls Goal once, and throws `time_limit_exceeded` if that takes longer.
call_with_time_limit(Seconds, Goal) :-
    must_be(number, Seconds),
    (   Seconds > 0
    ->  setup_call_cleanup('$time_alarm'(Seconds, Alarm), once(Goal), '$remove_alarm'(Alarm))
    ;   throw(time_limit_exceeded)
    ).

%! call_with_inference_limit(:Goal, +Limit, -Result)
%  Calls Goal, allowing Limit inferences for each solution. Result is `!` for its last solution,
%  `true` for another, or `inference_limit_exceeded`.
call_with_inference_limit(Goal, Limit, Result) :-
    must_be(nonneg, Limit),
    Current = alarm(0),
    catch('$limit_inferences'(Goal, Limit, Current, Outcome),
          '$inference_limit'(Alarm),
          (   arg(1, Current, Alarm)
          ->  Outcome = inference_limit_exceeded
          ;   throw('$inference_limit'(Alarm))
          )),
    (   Outcome == ! -> ! ; true ),
    Result = Outcome.

'$limit_inferences'(Goal, Limit, Current, Outcome) :-
    '$level'(Level),
    (   '$arm'(Limit, Level, Current) ; '$disarm'(Current), fail ),
    '$level'(Before),
    call(Goal),
    '$level'(After),
    arg(1, Current, Alarm),
    '$remove_alarm'(Alarm),
    (   After == Before -> Outcome = ! ; Outcome = true ),
    (   true ; '$arm'(Limit, Level, Current), fail ).

% The two calls that lead to the goal are not its own.
'$arm'(Limit, Level, Current) :-
    Allowed is Limit + 2,
    '$inference_alarm'(Allowed, Level, Alarm),
    nb_setarg(1, Current, Alarm).

'$disarm'(alarm(Alarm)) :- '$remove_alarm'(Alarm).
