% The subterms and variables of a term.

:- module(terms, [
    numbervars/1, numbervars/4, varnumbers/2, var_number/2, sub_term/2, sub_var/2,
    contains_term/2, contains_var/2, free_of_term/2, free_of_var/2, occurrences_of_term/3,
    occurrences_of_var/3, variant/2, subsumes_chk/2, subsumes/2, same_functor/2, mapargs/3,
    mapsubterms/3, foldsubterms/4, term_hash/2, copy_term/4, is_most_general_term/1, term_subsumer/3,
    term_factorized/3, same_functor/3, same_functor/4, mapsubterms_var/3, foldsubterms/5, max_var_number/3,
    varnumbers_names/3, varnumbers/3, term_hash/4
]).
:- meta_predicate mapargs(2, ?, ?), mapsubterms(2, ?, ?), foldsubterms(3, +, +, -), mapsubterms_var(2, ?, ?),
    foldsubterms(4, +, ?, +, -).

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
%! varnumbers(+Term, +Start, -Copy)
%  Undoes numbervars/3, for all numbers or for those from Start.
varnumbers(Term, Copy) :- mapsubterms(unnumbered(-inf, _), Term, Copy).
varnumbers(Term, Start, Copy) :- must_be(integer, Start), mapsubterms(unnumbered(Start, _), Term, Copy).

unnumbered(Start, Known, '$VAR'(Number), Variable) :- integer(Number), Number >= Start, memberchk(Number-Variable, Known).

%! varnumbers_names(+Term, -Copy, -Bindings)
%  Replaces each `'$VAR'(Name)` by a variable, and lists them as `Name = Variable`.
varnumbers_names(Term, Copy, Bindings) :-
    mapsubterms(named(Known), Term, Copy), once(length(Known, _)), sort(1, @<, Known, Bindings).

named(Known, '$VAR'(Name), Variable) :- atomic(Name), memberchk(Name = Variable, Known).

%! max_var_number(+Term, +Start, -Greatest)
%  The greatest of Start and the numbers of the term's numbered variables.
max_var_number(Term, Start, Greatest) :- foldsubterms(greater_number, Term, Start, Greatest).

greater_number('$VAR'(Number), Before, After) :- integer(Number), After is max(Before, Number).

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
%! same_functor(?Term, ?Other, ?Arity)
%! same_functor(?Term, ?Other, ?Name, ?Arity)
%  The terms have one name and one arity.
same_functor(Term, Other) :- same_functor(Term, Other, _, _).
same_functor(Term, Other, Arity) :- same_functor(Term, Other, _, Arity).
same_functor(Term, Other, Name, Arity) :-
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

%! mapsubterms_var(:Goal, +Term, -Mapped)
%  As mapsubterms/3, and tries the goal on variables too.
mapsubterms_var(Goal, Term, Mapped) :-
    (   call(Goal, Term, New) -> Mapped = New
    ;   compound(Term) -> mapargs(mapsubterms_var(Goal), Term, Mapped)
    ;   Mapped = Term
    ).

%! foldsubterms(:Goal, +Term, +Start, -End)
%! foldsubterms(:Goal, +Term, ?Mapped, +Start, -End)
%  Threads a value through each outermost bound subterm on which the goal succeeds, and perhaps replaces it.
foldsubterms(Goal, Term, Start, End) :-
    (   nonvar(Term), call(Goal, Term, Start, Next) -> End = Next
    ;   compound(Term) -> Term =.. [_|Arguments], foldl(foldsubterms(Goal), Arguments, Start, End)
    ;   End = Start
    ).
foldsubterms(Goal, Term, Mapped, Start, End) :-
    (   nonvar(Term), call(Goal, Term, New, Start, Next) -> Mapped = New, End = Next
    ;   compound(Term)
    ->  same_functor(Term, Mapped), Term =.. [_|Arguments], Mapped =.. [_|Results],
        foldl(foldsubterms(Goal), Arguments, Results, Start, End)
    ;   Mapped = Term, End = Start
    ).

%! term_subsumer(+Term, +Other, -General)
%  The most specific term of which both finite terms are instances: their least general generalisation.
term_subsumer(Term, Other, General) :-
    must_be(acyclic, Term-Other), empty_assoc(None), generalise(Term, Other, Found, None, _), General = Found.

generalise(Term, Other, General, Before, After) :-
    (   compound(Term), compound(Other), same_functor(Term, Other)
    ->  Term =.. [Name|These], Other =.. [_|Those],
        foldl(generalise, These, Those, Arguments, Before, After), General =.. [Name|Arguments]
    ;   Term == Other -> General = Term, After = Before
    ;   get_assoc(Term-Other, Before, General) -> After = Before
    ;   put_assoc(Term-Other, Before, General, After)
    ).

%! term_factorized(+Term, -Skeleton, -Bindings)
%  A finite term with a variable for each compound that it repeats. Bindings has `Variable = Compound` for each.
term_factorized(Term, Skeleton, Bindings) :-
    must_be(acyclic, Term), empty_assoc(None), note_repeats(Term, None, Seen),
    assoc_to_list(Seen, Pairs), convlist(factor(Seen), Pairs, Bindings), skeleton(Seen, Term, Skeleton).

% The value of each compound is unbound, or `repeated(Variable)`.
note_repeats(Term, Before, After) :-
    (   \+ compound(Term) -> After = Before
    ;   get_assoc(Term, Before, repeated(_)) -> After = Before
    ;   put_assoc(Term, Before, _, Next), Term =.. [_|Arguments], foldl(note_repeats, Arguments, Next, After)
    ).

factor(Seen, Term-Mark, Variable = Value) :- nonvar(Mark), Mark = repeated(Variable), mapargs(skeleton(Seen), Term, Value).

skeleton(Seen, Term, Skeleton) :-
    (   \+ compound(Term) -> Skeleton = Term
    ;   get_assoc(Term, Seen, Mark), nonvar(Mark) -> Mark = repeated(Skeleton)
    ;   mapargs(skeleton(Seen), Term, Skeleton)
    ).

%! term_hash(@Term, -Hash)
%  A 24-bit hash of a ground term; Hash stays unbound for any other.
term_hash(Term, Hash) :-
    ( ground(Term) -> variant_hash(Term, Full), Hash is Full /\ 0xffffff ; true ).

%! term_hash(@Term, +Depth, +Range, -Hash)
%  A hash below Range of the top levels of a term, if those are ground.
term_hash(Term, Depth, Range, Hash) :-
    must_be(nonneg, Depth), must_be(positive_integer, Range), top(Depth, Term, Top), term_hash(Top, Full),
    ( var(Full) -> true ; Hash is Full mod Range ).

top(Depth, Term, Top) :-
    ( Depth =:= 0 -> Top = [] ; compound(Term) -> Less is Depth - 1, mapargs(top(Less), Term, Top) ; Top = Term ).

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
