% The subterms and variables of a term.

:- module(terms, [
    numbervars/1, numbervars/4, varnumbers/2, var_number/2, sub_term/2, sub_var/2,
    contains_term/2, contains_var/2, free_of_term/2, free_of_var/2, occurrences_of_term/3,
    occurrences_of_var/3, variant/2, subsumes_chk/2, subsumes/2, same_functor/2, mapargs/3,
    mapsubterms/3, foldsubterms/4, term_hash/2, copy_term/4, is_most_general_term/1
]).
:- meta_predicate mapargs(2, ?, ?), mapsubterms(2, ?, ?), foldsubterms(3, +, +, -).

%! numbervars(?Term)
%! numbervars(?Term, +Start, -End, +Options)
%  Binds the variables to `'$VAR'(Start)` and onwards, which are written as `A`, `B` and so on.
%  Options are `functor_name(Name)`, `singletons(true)`, and `attvar(Action)` to `bind` or `skip` attributed
%  variables, which are otherwise an `error`.
numbervars(Term) :- numbervars(Term, 0, _).
numbervars(Term, Start, End, Options) :-
    must_be(integer, Start),
    '$check_options'(Options, numbervar_option, [functor_name-atom, singletons-boolean, attvar-oneof([bind, skip, error])]),
    option(functor_name(Name), Options, '$VAR'), option(attvar(Action), Options, error),
    (   option(singletons(true), Options)
    ->  term_singletons(Term, Once), numberable(Action, Term, Once, Singletons),
        Blank =.. [Name, '_'], maplist(=(Blank), Singletons)
    ;   true
    ),
    term_variables(Term, All), numberable(Action, Term, All, Variables),
    foldl(number_variable(Name), Variables, Start, End).

numberable(bind, _, Variables, Variables) :- maplist(del_attrs, Variables).
numberable(skip, _, All, Variables) :- exclude(attvar, All, Variables).
numberable(error, Term, Variables, Variables) :-
    ( term_attvars(Term, []) -> true ; type_error(free_of_attvar, Term) ).

number_variable(Name, Variable, Number, Next) :- Variable =.. [Name, Number], Next is Number + 1.

%! var_number(@Term, -Number)
%  The term is a variable that numbervars/3 has numbered.
var_number(Term, Number) :- nonvar(Term), Term = '$VAR'(Number).

%! varnumbers(+Term, -Copy)
%  Undoes numbervars/3.
varnumbers(Term, Copy) :- mapsubterms(unnumbered(_), Term, Copy).

unnumbered(Known, '$VAR'(Number), Variable) :- integer(Number), memberchk(Number-Variable, Known).

%! sub_term(?Part, +Term)
%  Each subterm, the term itself first.
sub_term(Term, Term).
sub_term(Part, Term) :-
    compound(Term), functor(Term, _, Arity), between(1, Arity, Index), arg(Index, Term, Argument),
    sub_term(Part, Argument).

%! contains_term(?Part, +Term)
%! free_of_term(?Part, +Term)
%! occurrences_of_term(@Part, +Term, -Count)
%  Whether some subterm unifies with Part, or how many do.
contains_term(Part, Term) :- sub_term(Part, Term), !.
free_of_term(Part, Term) :- \+ sub_term(Part, Term).
occurrences_of_term(Part, Term, Count) :- aggregate_all(count, sub_term(Part, Term), Count).

%! sub_var(@Part, +Term)
%! contains_var(@Part, +Term)
%! free_of_var(@Part, +Term)
%! occurrences_of_var(@Part, +Term, -Count)
%  Whether some subterm is identical to Part, or how many are.
sub_var(Part, Term) :- sub_term(Found, Term), Found == Part, !.
contains_var(Part, Term) :- sub_var(Part, Term).
free_of_var(Part, Term) :- \+ sub_var(Part, Term).
occurrences_of_var(Part, Term, Count) :-
    aggregate_all(count, ( sub_term(Found, Term), Found == Part ), Count).

%! variant(@Term, @Other)
%  The terms differ only in the names of their variables.
variant(Term, Other) :- Term =@= Other.

%! subsumes_chk(@General, @Specific)
%! subsumes(?General, @Specific)
%  Specific is an instance of General; subsumes/2 also unifies them.
subsumes_chk(General, Specific) :- subsumes_term(General, Specific).
subsumes(General, Specific) :- subsumes_term(General, Specific), General = Specific.

%! same_functor(?Term, ?Other)
%  The terms have one name and one arity.
same_functor(Term, Other) :-
    ( nonvar(Term) -> functor(Term, Name, Arity) ; functor(Other, Name, Arity) ),
    functor(Term, Name, Arity), functor(Other, Name, Arity).

%! mapargs(:Goal, ?Term, ?Mapped)
%  Like maplist/3, on the arguments of a term.
mapargs(Goal, Term, Mapped) :-
    same_functor(Term, Mapped), Term =.. [_|Arguments], Mapped =.. [_|Results],
    maplist(Goal, Arguments, Results).

%! mapsubterms(:Goal, +Term, -Mapped)
%  Replaces each outermost bound subterm on which `call(Goal, Old, New)` succeeds.
mapsubterms(Goal, Term, Mapped) :-
    (   nonvar(Term), call(Goal, Term, New) -> Mapped = New
    ;   compound(Term) -> mapargs(mapsubterms(Goal), Term, Mapped)
    ;   Mapped = Term
    ).

%! foldsubterms(:Goal, +Term, +Start, -End)
%  Threads a value through each outermost bound subterm on which the goal succeeds.
foldsubterms(Goal, Term, Start, End) :-
    (   nonvar(Term), call(Goal, Term, Start, Next) -> End = Next
    ;   compound(Term) -> Term =.. [_|Arguments], foldl(foldsubterms(Goal), Arguments, Start, End)
    ;   End = Start
    ).

%! term_hash(@Term, -Hash)
%  A 24-bit hash of a ground term; Hash stays unbound for any other.
term_hash(Term, Hash) :-
    ( ground(Term) -> variant_hash(Term, Full), Hash is Full /\ 0xffffff ; true ).

%! copy_term(+Variables, +Term, -NewVariables, -Copy)
%  Copies a term with only the variables in Variables renamed.
copy_term(Variables, Term, NewVariables, Copy) :-
    term_variables(Variables, Renamed), term_variables(Renamed-Term, All), append(Renamed, Kept, All),
    copy_term(Kept-Variables-Term, Kept-NewVariables-Copy).

%! is_most_general_term(@Term)
%  The term is an atom, or a compound or a list with nothing in it but distinct plain variables.
is_most_general_term(Term) :-
    callable(Term), ( Term = [_|_] -> is_list(Term), Parts = Term ; Term =.. [_|Parts] ),
    term_variables(Parts, Variables), Variables == Parts, term_attvars(Parts, []).
