% Finds the mistakes in a loaded program that show without running it.

:- module(check, [check/0, list_undefined/0, list_trivial_fails/0, '$undefined_call'/1]).

%! check
%  As list_undefined/0 and list_trivial_fails/0.
check :- list_undefined, list_trivial_fails.

%! list_undefined
%  Warns of each predicate that a clause calls, and that nothing defines or asserts.
list_undefined :- forall(undefined(Shown, Places), warn("~q is not defined", [Shown], Places)).

% For `Engine::check`. The file and the line of an asserted clause stay unbound.
'$undefined_call'([Message, File, Line]) :-
    undefined(Shown, Places), member(Caller-Reference, Places), shown(Caller, CallerShown),
    format(string(Message), "~q is not defined, but ~q calls it", [Shown, CallerShown]),
    ignore(( clause_property(Reference, file(File)), clause_property(Reference, line_count(Line)) )).

undefined(Shown, Places) :-
    findall((Module:Name/Arity)-Place,
            (   reached(call(Module:Goal), Place), \+ '$properties'(Module:Goal, _), functor(Goal, Name, Arity) ),
            Calls),
    findall(Name/Arity, ( Calls \== [], reached(asserted(Head), _), functor(Head, Name, Arity) ), Asserted),
    sort(Calls, Sorted), group_pairs_by_key(Sorted, Groups),
    member((Module:Indicator)-Places, Groups), \+ memberchk(Indicator, Asserted), shown(Module:Indicator, Shown).

%! list_trivial_fails
%  Warns of each goal that matches no clause of its static predicate.
list_trivial_fails :-
    forall(( reached(call(Module:Goal), Place), '$properties'(Module:Goal, Properties),
             \+ ( member(Kind, [dynamic, multifile, built_in, library, foreign, transparent]), memberchk(Kind, Properties) ),
             \+ '$rule'(Module:Goal, _) ),
           warn("no clause matches ~W", [Goal, [quoted(true), max_depth(8), numbervars(true)]], [Place])).

shown(Module:Indicator, Shown) :- ( Module == user -> Shown = Indicator ; Shown = Module:Indicator ).

warn(Format, Arguments, Places) :-
    term_variables(Arguments, Variables), maplist(=('$VAR'('_')), Variables),
    with_output_to(string(Text), ( format(Format, Arguments), maplist(write_place, Places) )),
    print_message(warning, format("~w", [Text])).

write_place(Caller-Reference) :-
    shown(Caller, Shown), format("~n  called by ~q", [Shown]),
    (   clause_property(Reference, file(File)), clause_property(Reference, line_count(Line))
    ->  format(" at ~w:~d", [File, Line])
    ;   true
    ).

% Each `call(Goal)` and `asserted(Head)` in the clauses of the program.
reached(Use, (Module:Name/Arity)-Reference) :-
    current_predicate(Module:Name/Arity), \+ '$is_library'(Module), functor(Head, Name, Arity),
    catch(clause(Module:Head, Body, Reference), error(permission_error(_, _, _), _), ( '$rule'(Module:Head, Body), Reference = '$clause'(-1, 0) )),
    Body \== true, use(Body, Module, Use).

use(Qualified, Context, Use) :-
    strip_module(Context:Qualified, Module, Goal), callable(Goal), Goal \= _:_,
    (   Goal = Parameters>>Body -> is_list(Parameters), use(Body, Module, Use)
    ;   Use = call(Module:Goal), Goal \= '|'(_, _)
    ;   Goal =.. [Name, Clause|_], memberchk(Name, [assert, asserta, assertz]), strip_module(Clause, _, Plain),
        ( nonvar(Plain), Plain = (Head :- _) -> true ; Head = Plain ), callable(Head), Use = asserted(Head)
    ;   '$goal_modes'(Goal, Module, Modes), functor(Modes, _, Arity), between(1, Arity, Index),
        arg(Index, Modes, Mode), nonvar(Mode), arg(Index, Goal, Argument),
        argument_goal(Mode, Module:Argument, Inner), use(Inner, Module, Use)
    ).

argument_goal(Mode, Qualified, Module:Goal) :-
    strip_module(Qualified, Module, Closure), callable(Closure), Closure \= _:_,
    (   Mode == (^) -> Goal = Closure
    ;   Mode == (//) -> catch(dcg_translate_rule((rule --> Closure), (_ :- Goal)), error(_, _), fail)
    ;   integer(Mode), Closure = Head>>Body
    ->  nonvar(Head), ( Head = _/Parameters -> true ; Parameters = Head ), is_list(Parameters), length(Parameters, Count),
        Left is max(0, Mode - Count), argument_goal(Left, Module:Body, Goal)
    ;   integer(Mode), length(Extra, Mode), extend_goal(Closure, Extra, Goal)
    ).
