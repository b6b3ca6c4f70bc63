% Unit tests, written between `:- begin_tests(Unit).` and `:- end_tests(Unit).`
%
% Each unit is a module that sees the predicates of the one around it. A test's body becomes a
% predicate of that module, so it is compiled like any other code.

:- module(plunit, [
    begin_tests/1, begin_tests/2, end_tests/1, run_tests/0, run_tests/1, set_test_options/1,
    load_test_files/1
]).
:- dynamic open_unit/4, unit/3, case/5, setting/1, system:term_expansion/2.

%! begin_tests(+Unit)
%! begin_tests(+Unit, +Options)
%! end_tests(+Unit)
%  Directives around clauses of `test(Name)` or `test(Name, Options)`. A test's options are
%  `true(Goal)` or a comparison, `fail`, `throws(Ball)`, `error(Formal)`, `all(X == List)`,
%  `set(X == List)`, `nondet`, `forall(Goal)`, `timeout(Seconds)` and `fixme(Reason)`. Both units and tests take
%  `condition(Goal)`, `blocked(Reason)`, `setup(Goal)` and `cleanup(Goal)`.
begin_tests(Unit) :- begin_tests(Unit, []).
begin_tests(Unit, Options) :-
    must_be(atom, Unit), must_be(list, Options), maplist(unit_option, Options),
    atom_concat(plunit_, Unit, Module),
    ( prolog_load_context(module, Outer) -> true ; permission_error(begin, test_unit, Unit) ),
    '$load_into'(Module, Outer),
    retractall(unit(Unit, _, _)), assertz(unit(Unit, Module, Options)),
    retractall(case(Unit, _, _, _, _)),
    hook(Hook), ( open_unit(_, _, _, _) -> true ; asserta(Hook) ),
    % Like any module, a unit neither takes this flag from the text around it nor passes it on.
    current_prolog_flag(double_quotes, Quotes),
    ( current_prolog_flag(iso, true) -> true ; set_prolog_flag(double_quotes, string) ),
    asserta(open_unit(Unit, Module, Outer, Quotes)).

end_tests(Unit) :-
    (   retract(open_unit(Unit, _, Outer, Quotes))
    ->  '$load_into'(Outer, Outer), set_prolog_flag(double_quotes, Quotes)
    ;   existence_error(open_test_unit, Unit)
    ),
    hook(Hook), ( open_unit(_, _, _, _) -> true ; retract(Hook) ), !.

% The hook is a clause that anyone may read, so what it calls is public.
:- multifile expand/2.
hook(system:(term_expansion(Clause, Expanded) :- plunit:expand(Clause, Expanded))).

expand(Clause, []) :-
    setting(load(never)), prolog_load_context(module, Module), open_unit(_, Module, _, _),
    Clause \= (:- end_tests(_)), Clause \== end_of_file, !.
expand(Clause, (Head :- Body)) :-
    ( Clause = (Test :- Body) -> true ; Test = Clause, Body = true ),
    nonvar(Test), test_head(Test, Name, Given),
    prolog_load_context(module, Module), open_unit(Unit, Module, _, _), !,
    ( is_list(Given) -> maplist(normal, Given, Options) ; normal(Given, Option), Options = [Option] ),
    source_location(File, Line),
    flag('$test', Number, Number + 1),
    format(atom(Predicate), "test ~w (~d)", [Name, Number]),
    term_variables(Name-Options, Variables),
    Head =.. [Predicate, Variables],
    assertz(case(Unit, Name, File:Line, Options, Head)).

test_head(test(Name), Name, []).
test_head(test(Name, Options), Name, Options).

normal(Option, _) :- var(Option), !, instantiation_error(Option).
normal(false, fail) :- !.
normal(true, true(true)) :- !.
normal(exception(Ball), throws(Ball)) :- !.
normal(error(Formal), throws(error(Formal, _))) :- !.
normal(error(Formal, Context), throws(error(Formal, Context))) :- !.
normal(Comparison, true(Comparison)) :-
    functor(Comparison, Name, 2), memberchk(Name, [=, ==, =:=, =@=, \=, \==, <, >, =<, >=]), !.
normal(Option, Option) :-
    (   memberchk(Option, [fail, nondet, true(_), throws(_), all(_), set(_), forall(_), fixme(_), timeout(_)]) -> true
    ;   unit_option(Option)
    ).

% Tests run one at a time, and without the occurs check.
unit_option(Option) :-
    must_be(nonvar, Option),
    (   memberchk(Option, [condition(_), blocked(_), setup(_), cleanup(_), concurrent(_), sto(rational_trees)]) -> true
    ;   ( Option = sto(_) ; Option = timeout(_) ) -> '$unsupported_option'(test_option, Option)
    ;   domain_error(test_option, Option)
    ).

%! set_test_options(+Options)
%  With `load(never)` the units that follow are skipped, and with `silent(true)` only failures are reported.
set_test_options(Options) :-
    '$check_options'(Options, test_option,
                     [load-oneof([never, always, normal]), silent-boolean, run-only([manual]), sto-only([false]),
                      cleanup-boolean, concurrent-boolean, timeout-only([0]), occurs_check-only([false])]),
    forall(( member(Name, [load, silent]), functor(Setting, Name, 1), option(Setting, Options) ),
           ( functor(Old, Name, 1), retractall(setting(Old)), assertz(setting(Setting)) )).

%! load_test_files(+Options)
%  For each loaded file, loads the `.plt` file of the same name if there is one. It has no options.
load_test_files(Options) :-
    must_be(list, Options),
    forall(( source_file(File), file_name_extension(Base, _, File), file_name_extension(Base, plt, Tests),
             exists_file(Tests) ),
           ensure_loaded(user:Tests)).

%! run_tests
%! run_tests(+Which)
%  Runs every test, or those of `Unit`, `Unit:Test` or a list of these. Fails if any test does.
run_tests :- findall(Unit, unit(Unit, _, _), Units), run_tests(Units).
run_tests(Which) :-
    findall(Outcome, outcome(Which, Outcome), Outcomes),
    maplist(tally(Outcomes), [passed, failed, blocked], [Passed, Failed, Blocked]),
    ( Blocked > 0, \+ setting(silent(true)) -> note("% ~@ blocked", [tests(Blocked)]) ; true ),
    (   Failed > 0 -> note("% ~@ failed, ~D passed", [tests(Failed), Passed]), fail
    ;   setting(silent(true)) -> true
    ;   Passed > 1 -> note("% All ~@ passed", [tests(Passed)])
    ;   Passed > 0 -> note("% 1 test passed", [])
    ;   note("% No tests to run", [])
    ).

tally(Outcomes, Kind, Count) :- aggregate_all(count, member(Kind, Outcomes), Count).

tests(Count) :- ( Count =:= 1 -> write('1 test') ; format("~D tests", [Count]) ).

note(Format, Arguments) :-
    format(string(Text), Format, Arguments),
    '$write_wrapped'(user_error, Text, 4).

outcome(Which, Outcome) :- is_list(Which), !, member(One, Which), outcome(One, Outcome).
outcome(Which, Outcome) :-
    must_be(nonvar, Which),
    ( Which = Unit:Names -> true ; Unit = Which ),
    ( unit(Unit, Module, Options) -> true ; existence_error(unit_test, Unit) ),
    guarded(Options, Module, test(Unit, 'the whole unit', none), all_cases(Unit, Module, Names), Outcome).

all_cases(Unit, Module, Names, Outcomes) :-
    findall(Outcome, case_outcome(Unit, Module, Names, Outcome), Outcomes).

case_outcome(Unit, Module, Names, Outcome) :-
    case(Unit, Name, Place, Options, Head),
    ( var(Names) -> true ; is_list(Names) -> memberchk(Name, Names) ; Name = Names ),
    Test = test(Unit, Name, Place),
    (   memberchk(forall(Generator), Options), \+ memberchk(blocked(_), Options)
    ->  term_variables(Generator, Values),
        catch(Module:Generator, Error, true),
        (   nonvar(Error) -> report(raised(Error), Test, Outcome)
        ;   Instance = test(Unit, Name-Values, Place),
            guarded(Options, Module, Instance, judge(Options, Module:Head, Instance), Outcome)
        )
    ;   guarded(Options, Module, Test, judge(Options, Module:Head, Test), Outcome)
    ).

% Each of the outcomes that call(Run, Outcomes) gives, under the options that units and tests share.
guarded(Options, _, _, _, blocked) :- memberchk(blocked(_), Options), !.
guarded(Options, Module, Test, Run, Outcome) :-
    option(condition(Condition), Options, true),
    option(setup(Setup), Options, true),
    option(cleanup(Cleanup), Options, true),
    attempt(Module:Condition, Allowed), Allowed \== failed,
    ( Allowed = raised(_) -> Ready = Allowed ; attempt(Module:Setup, Ready) ),
    (   Ready = succeeded(_)
    ->  call(Run, Outcomes),
        attempt(Module:Cleanup, Cleaned),
        ( member(Outcome, Outcomes) ; Cleaned = raised(_), report(Cleaned, Test, Outcome) )
    ;   Ready == failed -> report(setup_failed, Test, Outcome)
    ;   report(Ready, Test, Outcome)
    ).

attempt(Goal, Result) :-
    (   catch(call_cleanup(Goal, Done = true), Ball, true),
        ( nonvar(Ball) -> Found = raised(Ball) ; var(Done) -> Found = succeeded(nondet) ; Found = succeeded(det) )
    ->  Result = Found
    ;   Result = failed
    ).

judge(Options, Goal, Test, [Outcome]) :-
    (   memberchk(timeout(Seconds), Options), Seconds > 0
    ->  catch(call_with_time_limit(Seconds, verdict(Options, Goal, Verdict)), time_limit_exceeded,
              Verdict = raised(time_limit_exceeded))
    ;   verdict(Options, Goal, Verdict)
    ),
    (   memberchk(fixme(_), Options), Verdict \== passed -> Outcome = blocked
    ;   report(Verdict, Test, Outcome)
    ).

verdict(Options, Module:Head, Verdict) :-
    member(Option, Options), Option =.. [Kind, Comparison], memberchk(Kind, [all, set]), !,
    Comparison =.. [Compare, Template, Expected],
    attempt(findall(Template, Module:Head, Found), Result),
    (   Result = raised(_) -> Verdict = Result
    ;   ( Kind == set -> sort(Found, Left), sort(Expected, Right) ; Left = Found, Right = Expected ),
        (   catch(maplist(Module:Compare, Left, Right), _, fail) -> Verdict = passed
        ;   Check =.. [Compare, Left, Right], Verdict = wrong(Check)
        )
    ).
verdict(Options, Module:Head, Verdict) :-
    attempt(Module:Head, Result),
    (   memberchk(throws(Expected), Options)
    ->  ( Result = raised(Ball), subsumes_term(Expected, Ball) -> Verdict = passed ; Verdict = missed(Expected, Result) )
    ;   Result = raised(_) -> Verdict = Result
    ;   memberchk(fail, Options) -> ( Result == failed -> Verdict = passed ; Verdict = did_not_fail )
    ;   Result == failed -> Verdict = failed
    ;   checked(Options, Module, Checked), Checked \== passed -> Verdict = Checked
    ;   Result == succeeded(nondet), \+ memberchk(nondet, Options) -> Verdict = choice_point
    ;   Verdict = passed
    ).

checked([], _, passed).
checked([Option|Options], Module, Verdict) :-
    (   Option = true(Check), \+ attempt(Module:Check, succeeded(_)) -> Verdict = wrong(Check)
    ;   checked(Options, Module, Verdict)
    ).

report(passed, _, passed) :- !.
report(Verdict, test(Unit, Name, Place), Outcome) :-
    ( Verdict == choice_point -> Outcome = passed, Level = warning ; Outcome = failed, Level = error ),
    note("~w: test ~w:~@: ~@", [Level, Unit, show(Name), explain(Verdict)]),
    ( Place = File:Line -> note(" --> ~w:~d", [File, Line]) ; true ).

explain(choice_point) :- write('succeeded with a choice point; add `nondet` if that is meant').
explain(failed) :- write(failed).
explain(setup_failed) :- write('its setup failed').
explain(did_not_fail) :- write('succeeded, but should fail').
explain(succeeded(_)) :- write(succeeded).
explain(raised(Ball)) :- write('raised '), show(Ball).
explain(missed(Ball, Result)) :- format("should raise ~@, but ~@", [show(Ball), explain(Result)]).
explain(wrong(Check)) :-
    (   Check =.. [Compare, Found, Expected], memberchk(Compare, [=, ==, =:=, =@=])
    ->  format("wrong answer (compared by ~w)~n    expected: ~@~n    got:      ~@", [Compare, show(Expected), show(Found)])
    ;   write('this does not hold: '), show(Check)
    ).

show(Term) :- write_term(Term, [quoted(true), max_depth(40)]).
