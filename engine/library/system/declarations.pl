% Declarations and controls that programs written for other systems make.

:- module('$declarations', [
    import/1, (public)/1, (volatile)/1, det/1, debug/0, setup_call_catcher_cleanup/4, trim_stacks/0,
    catch_with_backtrace/3, nonground/2, (^)/2, ($)/1, set_prolog_stack/2, rl_add_history/1, rl_read_history/1,
    rl_write_history/1, rl_read_init_file/1, garbage_collect_atoms/0, garbage_collect_clauses/0, compile_predicates/1,
    copy_predicate_clauses/2, redefine_system_predicate/1, expects_dialect/1, noprofile/1, notrace/1, call_cleanup/3,
    blob/2, functor/4, (dynamic)/2, license/1, license/2, predicate_options/3, in_temporary_module/3
]).
:- meta_predicate
    import(:), setup_call_catcher_cleanup(0, 0, ?, 0), catch_with_backtrace(0, ?, 0), ^(?, 0), $(0), notrace(0),
    call_cleanup(0, ?, 0), compile_predicates(:), copy_predicate_clauses(:, :), dynamic(:, +),
    in_temporary_module(?, :, :).

%! import(:Indicators)
%  Makes each `Module:Name/Arity` visible in the module that is being loaded, or else in `user`.
import(Qualified) :-
    strip_module(Qualified, From, What), must_be(nonvar, What),
    (   What = (First, Rest) -> import(From:First), import(From:Rest)
    ;   is_list(What) -> forall(member(One, What), import(From:One))
    ;   subsumes_term((_:_)/_, What) -> What = (Named:Name)/Arity, import(Named:(Name/Arity))
    ;   ( prolog_load_context(module, Module) -> true ; Module = user ), '$import'(Module, From, [What])
    ).

%! dynamic(:Indicators, +Options)
%  As dynamic/1 on a list, with `incremental(Bool)`, `multifile(Bool)` and `discontiguous(Bool)`.
dynamic(Qualified, Options) :-
    strip_module(Qualified, Module, Indicators), must_be(list, Indicators),
    '$check_options'(Options, dynamic_option, [incremental-boolean, (multifile)-boolean, (discontiguous)-boolean,
                                               (volatile)-boolean, thread-oneof([local, shared]), abstract-only([0])]),
    findall(Name, ( member(Name, [incremental, multifile, discontiguous]),
                    Option =.. [Name, true], option(Option, Options) ), Names),
    dynamic(Module:(Indicators as Names)).

%! in_temporary_module(?Module, :Setup, :Goal)
%  Calls Setup and then Goal, in which builtins such as assertz/1 act on a new module. Its predicates are removed
%  when Goal is done.
in_temporary_module(Module, Setup, Goal) :-
    (   var(Module) -> flag('$temporary_module', Number, Number + 1), atom_concat('tmp-', Number, Module)
    ;   current_predicate(Module:_/_) -> permission_error(create, temporary_module, Module)
    ;   true
    ),
    acting_on(Module, Setup, First), acting_on(Module, Goal, Second),
    call_cleanup(( once(First), call(Second) ), remove_predicates(Module)).

acting_on(Module, Qualified, Goal) :-
    strip_module(Qualified, Caller, Plain), must_be(callable, Plain),
    (   is_control_goal(Plain)
    ->  Plain =.. [Name|Parts], maplist(part_acting_on(Module, Caller), Parts, Goals), Goal =.. [Name|Goals]
    ;   predicate_property(Caller:Plain, built_in) -> Goal = Module:Plain
    ;   Goal = Caller:Plain
    ).

part_acting_on(Module, Caller, Part, Goal) :-
    ( callable(Part), Part \= _:_ -> acting_on(Module, Caller:Part, Goal) ; Goal = Caller:Part ).

remove_predicates(Module) :-
    forall(( current_predicate(Module:Name/Arity), functor(Head, Name, Arity), '$defines'(Module, Head) ),
           ( dynamic(Module:Name/Arity), retractall(Module:Head), abolish(Module:Name/Arity) )).

%! public(+Indicators)
%! volatile(+Indicators)
%! det(+Indicators)
%! debug
%  Accepted, and without effect.
public(Indicators) :- must_be(nonvar, Indicators).
volatile(Indicators) :- must_be(nonvar, Indicators).
det(Indicators) :- must_be(nonvar, Indicators).
debug.

%! set_prolog_stack(+Stack, +Setting)
%! rl_add_history(+Line)
%! rl_read_history(+File)
%! rl_write_history(+File)
%! rl_read_init_file(+File)
%! redefine_system_predicate(+Head)
%! noprofile(+Indicators)
%! license(+Licence)
%! license(+Licence, +Component)
%! predicate_options(+Indicator, +Argument, +Options)
%  Hints that oxylog has no use for. Only its host sets an engine's memory limit.
set_prolog_stack(Stack, Setting) :- must_be(atom, Stack), must_be(compound, Setting).
rl_add_history(Line) :- must_be(nonvar, Line).
rl_read_history(File) :- must_be(nonvar, File).
rl_write_history(File) :- must_be(nonvar, File).
rl_read_init_file(File) :- must_be(nonvar, File).
redefine_system_predicate(Head) :- must_be(callable, Head).
noprofile(Indicators) :- must_be(nonvar, Indicators).
license(Licence) :- must_be(nonvar, Licence).
license(Licence, _) :- must_be(nonvar, Licence).
predicate_options(Indicator, Argument, Options) :-
    must_be(compound, Indicator), must_be(positive_integer, Argument), must_be(list, Options).

%! expects_dialect(+Dialect)
%  The program is written for `swi` or `oxylog`. Any other dialect is an error.
expects_dialect(Dialect) :- must_be(atom, Dialect), ( memberchk(Dialect, [swi, oxylog]) -> true ; domain_error(dialect, Dialect) ).

%! trim_stacks
%! garbage_collect_atoms
%! garbage_collect_clauses
%  As garbage_collect/0.
trim_stacks :- garbage_collect.
garbage_collect_atoms :- garbage_collect.
garbage_collect_clauses :- garbage_collect.

%! catch_with_backtrace(:Goal, ?Catcher, :Recovery)
%! notrace(:Goal)
%! call_cleanup(:Goal, ?Catcher, :Cleanup)
%  As catch/3, once/1 and setup_call_catcher_cleanup/4.
catch_with_backtrace(Goal, Catcher, Recovery) :- catch(Goal, Catcher, Recovery).
notrace(Goal) :- once(Goal).
call_cleanup(Goal, Catcher, Cleanup) :- setup_call_catcher_cleanup(true, Goal, Catcher, Cleanup).

%! $(:Goal)
%  Calls Goal, and raises a `determinism_error` if it fails or leaves a choice point.
$(Goal) :-
    (   '$level'(Before), call(Goal), '$level'(After) -> ( After == Before -> true ; not_deterministic(Goal, nondet) )
    ;   not_deterministic(Goal, fail)
    ).

not_deterministic(Qualified, Outcome) :-
    strip_module(Qualified, _, Goal), throw(error(determinism_error(Goal, det, Outcome, goal), _)).

%! compile_predicates(:Indicators)
%! copy_predicate_clauses(:From, :To)
%  Makes each dynamic predicate in a list static, or adds the clauses of one predicate to another.
compile_predicates(Qualified) :-
    strip_module(Qualified, Module, Indicators), must_be(list, Indicators),
    forall(member(Indicator, Indicators),
           ( head(Module:Indicator, Head), ( predicate_property(Head, dynamic) -> '$make_static'(Head) ; true ) )).
copy_predicate_clauses(From, To) :-
    head(From, Source:Old), head(To, Target:New), Old =.. [_|Arguments],
    ( New =.. [_|Arguments] -> true ; domain_error(same_arity, To) ),
    dynamic(To), forall(clause(Source:Old, Body), assertz(Target:(New :- Body))).

head(Qualified, Module:Head) :-
    must_be(ground, Qualified), strip_module(Qualified, Context, Indicator), pi_head(Indicator, Found),
    strip_module(Context:Found, Module, Head).

%! blob(@Term, ?Type)
%  The term is an atom, whose type is `text`, or a `stream`.
blob(Term, Type) :- ( atom(Term) -> Type = text ; is_stream(Term), Type = stream ).

%! functor(?Term, ?Name, ?Arity, ?Type)
%  As functor/3. Type is `atom`, `compound` or `atomic`, and so tells `f` from `f()`.
functor(Term, Name, Arity, Type) :-
    (   ( compound(Term) ; var(Term), Type == compound ) -> compound_name_arity(Term, Name, Arity)
    ;   functor(Term, Name, Arity)
    ),
    ( Type == callable -> callable(Term) ; compound(Term) -> Type = compound ; atom(Term), Type = atom -> true ; Type = atomic ).

%! ^(?Variable, :Goal)
%  In bagof/3 and setof/3, keeps Variable from splitting the solutions. Elsewhere it calls Goal, or
%  with `--iso` is an unknown procedure.
_ ^ Goal :-
    (   current_prolog_flag(iso, false) -> call(Goal)
    ;   current_prolog_flag(unknown, error) -> existence_error(procedure, (^)/2)
    ;   current_prolog_flag(unknown, warning), print_message(warning, format("unknown procedure (^)/2", [])), fail
    ).

%! nonground(@Term, -Variable)
%  The first variable of a term.
nonground(Term, Variable) :- term_variables(Term, [Variable|_]).

%! setup_call_catcher_cleanup(:Setup, :Goal, ?Catcher, :Cleanup)
%  Like setup_call_cleanup/3, if Catcher unifies with `exit`, `fail`, `!` or `exception(Ball)`.
setup_call_catcher_cleanup(Setup, Goal, Catcher, Cleanup) :-
    Ending = ending(fail, _),
    setup_call_cleanup(Setup, watched(Goal, Ending), ( arg(1, Ending, Catcher) -> Cleanup ; true )).

watched(Goal, Ending) :-
    catch(call_cleanup(Goal, Done = true), Ball, ( nb_setarg(1, Ending, exception(Ball)), throw(Ball) )),
    (   Done == true -> nb_setarg(1, Ending, exit)
    ;   nb_setarg(1, Ending, !)
    ;   nb_setarg(1, Ending, fail), fail
    ).
