% Declarations and controls that programs written for other systems make.

:- module('$declarations', [
    import/1, (public)/1, (volatile)/1, det/1, debug/0, setup_call_catcher_cleanup/4, trim_stacks/0,
    catch_with_backtrace/3, nb_linkval/2, nonground/2, (^)/2
]).
:- meta_predicate import(:), setup_call_catcher_cleanup(0, 0, ?, 0), catch_with_backtrace(0, ?, 0), ^(?, 0).

%! import(:Indicators)
%  Makes each `Module:Name/Arity` visible in the module that is being loaded, or else in `user`.
import(Qualified) :-
    strip_module(Qualified, From, What), must_be(nonvar, What),
    (   What = (First, Rest) -> import(From:First), import(From:Rest)
    ;   is_list(What) -> forall(member(One, What), import(From:One))
    ;   subsumes_term((_:_)/_, What) -> What = (Named:Name)/Arity, import(Named:(Name/Arity))
    ;   ( prolog_load_context(module, Module) -> true ; Module = user ), '$import'(Module, From, [What])
    ).

%! public(+Indicators)
%! volatile(+Indicators)
%! det(+Indicators)
%! debug
%  Accepted, and without effect.
public(Indicators) :- must_be(nonvar, Indicators).
volatile(Indicators) :- must_be(nonvar, Indicators).
det(Indicators) :- must_be(nonvar, Indicators).
debug.

%! trim_stacks
%! catch_with_backtrace(:Goal, ?Catcher, :Recovery)
%! nb_linkval(+Name, ?Value)
%  As garbage_collect/0, catch/3 and nb_setval/2.
trim_stacks :- garbage_collect.
catch_with_backtrace(Goal, Catcher, Recovery) :- catch(Goal, Catcher, Recovery).
nb_linkval(Name, Value) :- nb_setval(Name, Value).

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
