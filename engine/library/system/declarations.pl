% Declarations and controls that programs written for other systems make.

:- module('$declarations', [
    import/1, (public)/1, (volatile)/1, det/1, debug/0, setup_call_catcher_cleanup/4, trim_stacks/0,
    catch_with_backtrace/3, exists_source/1, nb_linkval/2, nonground/2, (^)/2,
    '$absent_library'/2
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

%! exists_source(+Source)
%  There is such a file or `library(Name)` to load. Asking loads a library.
exists_source(Source) :-
    must_be(ground, Source),
    (   Source = library(_) -> catch('$load_open'(Source, once, _), error(existence_error(_, _), _), fail)
    ;   ( prolog_load_context(directory, Folder) -> true ; Folder = '.' ),
        absolute_file_name(Source, _, [relative_to(Folder), extensions([pl, '']), access(read), file_errors(fail)])
    ).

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

% A library that has no text here. What most of its users want may be built in, or in another one.
'$absent_library'(Name, module(system)) :- atom(Name), provided(Name), !.
'$absent_library'(Name, Load) :- Name == codesio, !, '$load_open'(library(charsio), once, Load).
'$absent_library'(Name, _) :- '$missing_library'(Name).

provided(Name) :-
    memberchk(Name, [ansi_term, apply_macros, arithmetic, edinburgh, occurs, pio, sort, system,
                     time, varnumbers, writef]).
