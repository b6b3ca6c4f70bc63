% Constraints on whole lists of variables.

%! all_different(+Variables)
%! all_distinct(+Variables)
%  No two are equal. The first prunes only when a variable is bound. The second does more work, and
%  removes every value that no assignment of different values uses.
all_different(Variables) :-
    must_be_integers(Variables),
    propagate(foldl(post_unique(Variables, _), Variables)).
all_distinct(Variables) :-
    must_be_integers(Variables),
    propagate(distinct(Variables)).

% The propagators of one constraint share Shown, so that only one of them shows it.
post_unique(Variables, Shown, X) --> post(unique(X, Variables, Shown), value, [X]).

distinct(Variables) -->
    foldl(post_unique(Variables, shown), Variables),
    post(distinct(Variables), domain, Variables).

% Removes a value from all but the one place that has it.
remove_from_others([], _, _) --> [].
remove_from_others([X|Xs], Value, WasMet) -->
    (   { var(X) } -> remove(X, Value), remove_from_others(Xs, Value, WasMet)
    ;   { X == Value } -> { WasMet == false }, remove_from_others(Xs, Value, true)
    ;   remove_from_others(Xs, Value, WasMet)
    ).

remove_values(X, Values) --> foldl(remove(X), Values).

%! element(?Index, +List, ?Value)
%  Value is the element of List at Index, which counts from 1.
element(Index, List, Value) :-
    must_be_integers(List),
    must_be_integers([Index, Value]),
    length(List, Length),
    Index in 1..Length,
    propagate(post(element(Index, List, Value), domain, [Index, Value|List])).

% The places that Index may still name, and the values that they offer.
candidates([], _, _, _, [], []).
candidates([X|Xs], Place, Places, Wanted, Kept, Offered) :-
    (   contains(Places, Place), domain(X, Domain), intersect(Domain, Wanted, Common), Common \== []
    ->  Kept = [Place-Place|Kept1], append(Common, Offered1, Offered)
    ;   Kept = Kept1, Offered = Offered1
    ),
    Next is Place + 1,
    candidates(Xs, Next, Places, Wanted, Kept1, Offered1).

%! tuples_in(+Tuples, +Rows)
%  Each tuple, a list of variables, equals one of the rows, which are lists of integers.
tuples_in(Tuples, Rows) :-
    must_be_relation(Tuples, Rows),
    propagate(foldl(post_tuple(Rows), Tuples)).

must_be_relation(Tuples, Rows) :-
    must_be(list, Tuples), maplist(must_be_integers, Tuples), must_be(list(list(integer)), Rows).

post_tuple(Rows, Tuple) --> post(tuple(Tuple, rows(Rows)), domain, Tuple).

fitting([], _, []).
fitting([Row|Rows], Domains, Fitting) :-
    (   fits(Domains, Row) -> Fitting = [Row|Rest] ; Fitting = Rest ),
    fitting(Rows, Domains, Rest).

fits([], []).
fits([Domain|Domains], [Value|Values]) :- contains(Domain, Value), fits(Domains, Values).

restrict_columns([], _) --> [].
restrict_columns([X|Xs], Rows) -->
    { maplist(first_rest, Rows, Column, Rests), sort(Column, Values), values_domain(Values, Domain) },
    restrict(X, Domain),
    restrict_columns(Xs, Rests).

%! global_cardinality(+Variables, +Pairs)
%! global_cardinality(+Variables, +Pairs, +Options)
%  Each variable is a key of the `Key-Count` pairs, and each key occurs Count times. With the option
%  `cost(Cost, Matrix)`, Cost adds up the entry for each variable's row and its key's column.
global_cardinality(Variables, Pairs) :- global_cardinality(Variables, Pairs, []).
global_cardinality(Variables, Pairs, Options) :-
    must_be_integers(Variables),
    must_be(list(pair), Pairs),
    must_be(list(nonvar), Options),
    pairs_keys_values(Pairs, Keys, Counts),
    must_be(list(integer), Keys),
    (   is_set(Keys) -> true ; domain_error(gcc_unique_key_pairs, Pairs) ),
    length(Variables, Length),
    Counts ins 0..Length,
    sum(Counts, #=, Length),
    values_domain(Keys, Domain),
    propagate(restrict_all(Variables, Domain)),
    propagate(foldl(post_count(Variables, _-global_cardinality(Variables, Pairs)), Pairs)),
    (   memberchk(cost(Cost, Matrix), Options)
    ->  must_be(list(list(integer)), Matrix),
        maplist(key_cost(Keys), Variables, Matrix, Costs),
        sum(Costs, #=, Cost)
    ;   true
    ).

post_count(Variables, Whole, Key-Count) --> post(count(Variables, Key, Count, Whole), domain, [Count|Variables]).

key_cost(Keys, Variable, Row, Cost) :- transpose([Keys, Row], Rows), tuples_in([[Variable, Cost]], Rows).

% Counts those that are the key, and lists those that may become it.
tally([], _, Sure, Sure, []).
tally([X|Xs], Key, Sure0, Sure, Open) :-
    (   X == Key -> Sure1 is Sure0 + 1, tally(Xs, Key, Sure1, Sure, Open)
    ;   var(X), may_be(X, Key) -> Open = [X|Rest], tally(Xs, Key, Sure0, Sure, Rest)
    ;   tally(Xs, Key, Sure0, Sure, Open)
    ).

%! circuit(+Successors)
%  Going from each place to the one that it names, counting from 1, makes one tour of all places.
circuit(Successors) :-
    must_be_integers(Successors),
    length(Successors, Length),
    Successors ins 1..Length,
    findall(Place, between(1, Length, Place), Places),
    findall(1, member(_, Places), Ones),
    Next =.. [next|Successors], Starts =.. [starts|Places], Ends =.. [ends|Places], Sizes =.. [sizes|Ones],
    propagate(foldl(post_link(paths(Length, Next, Starts, Ends, Sizes), _-circuit(Successors)), Places, Successors)),
    all_distinct(Successors).

post_link(Paths, Whole, From, To) -->
    (   { arg(1, Paths, 1) } -> [] ; remove(To, From) ),
    post(link(From, To, Paths, Whole), value, [To]).

% The known links form paths. Each end knows its start, and each start its end and its size.
join_paths(From, To, paths(Length, Next, Starts, Ends, Sizes)) -->
    { arg(From, Starts, Start), arg(To, Ends, End), arg(Start, Sizes, Before), arg(To, Sizes, After) },
    (   { Start == To } -> { Before == Length }
    ;   { Size is Before + After, setarg(Start, Ends, End), setarg(End, Starts, Start), setarg(Start, Sizes, Size),
          arg(End, Next, Closing)
        },
        (   { Size < Length } -> remove(Closing, Start) ; [] )
    ).

%! lex_chain(+Lists)
%  The lists, of equal length, are in lexicographic order. Neighbours may be equal.
lex_chain(Lists) :-
    must_be(list, Lists),
    maplist(must_be_integers, Lists),
    neighbours(Lists, post_lexical).

post_lexical(Xs, Ys) :-
    same_length(Xs, Ys), append(Xs, Ys, Variables), propagate(post(lexical(Xs, Ys), bounds, Variables)).

lexical([], [], true) --> [].
lexical([X|Xs], [Y|Ys], Dead) -->
    (   { X == Y } -> lexical(Xs, Ys, Dead)
    ;   { bounds(X, _, MaxX), bounds(Y, MinY, _), MaxX < MinY } -> { Dead = true }
    ;   { must_follow(Xs, Ys) } -> { Dead = true }, linear(=<, [X-1, Y-(-1)], -1)
    ;   revise(below(X, Y, 0), _)
    ).

must_follow([X|Xs], [Y|Ys]) :-
    bounds(X, MinX, _), bounds(Y, _, MaxY), ( MinX > MaxY -> true ; MinX == MaxY, must_follow(Xs, Ys) ).

%! serialized(+Starts, +Durations)
%  No two of the tasks overlap.
serialized(Starts, Durations) :-
    must_be_integers(Starts),
    must_be(list(integer), Durations),
    pairs_keys_values(Tasks, Starts, Durations),
    each_two(Tasks, in_turn).

in_turn(A-LengthA, B-LengthB) :- A + LengthA #=< B #\/ B + LengthB #=< A.

each_two([], _).
each_two([First|Rest], Goal) :- maplist(call(Goal, First), Rest), each_two(Rest, Goal).

%! disjoint2(+Rectangles)
%  No two overlap. Each is a term with the arguments X, Width, Y and Height.
disjoint2(Rectangles) :-
    must_be(list(compound), Rectangles),
    each_two(Rectangles, side_by_side).

side_by_side(First, Second) :-
    First =.. [_, X1, Width1, Y1, Height1], Second =.. [_, X2, Width2, Y2, Height2],
    X1 + Width1 #=< X2 #\/ X2 + Width2 #=< X1 #\/ Y1 + Height1 #=< Y2 #\/ Y2 + Height2 #=< Y1.

%! cumulative(+Tasks)
%! cumulative(+Tasks, +Options)
%  At no time do the tasks, each `task(Start, Duration, End, Use, Name)`, use more than the option
%  `limit(Limit)`, or 1.
cumulative(Tasks) :- cumulative(Tasks, []).
cumulative(Tasks, Options) :-
    must_be(list(nonvar), Tasks),
    must_be(list(nonvar), Options),
    (   memberchk(limit(Limit), Options) -> true ; Limit = 1 ),
    maplist(post_task, Tasks),
    maplist(limit_use(Tasks, Limit), Tasks).

post_task(Task) :-
    (   Task = task(Start, Duration, End, Use, _) -> Duration #> 0, Use #>= 0, End #= Start + Duration
    ;   type_error(task, Task)
    ).

% The use is at its highest when some task starts.
limit_use(Tasks, Limit, task(Time, _, _, _, _)) :- foldl(add_use(Time), Tasks, 0, Total), Total #=< Limit.

add_use(Time, task(Start, _, End, Use, _), Total, Total + Use * IsRunning) :-
    IsRunning #<==> Start #=< Time #/\ Time #< End.

%! automaton(+Variables, +Nodes, +Arcs)
%  The variables spell a path along the `arc(From, Integer, To)`, from a `source(Node)` to a `sink(Node)`.
automaton(Variables, Nodes, Arcs) :-
    must_be_integers(Variables),
    must_be(list(ground), Nodes),
    must_be(list(ground), Arcs),
    findall(Node, ( member(Term, Nodes), arg(1, Term, Node) ; member(arc(A, _, B), Arcs), member(Node, [A, B]) ), All),
    sort(All, Names),
    findall([From, Label, To], ( member(arc(A, Label, B), Arcs), nth0(From, Names, A), nth0(To, Names, B) ), Rows),
    findall([Number], ( member(source(Node), Nodes), nth0(Number, Names, Node) ), Sources),
    findall([Number], ( member(sink(Node), Nodes), nth0(Number, Names, Node) ), Sinks),
    foldl(transition, Variables, Steps, First, Last),
    tuples_in([[First]], Sources), tuples_in([[Last]], Sinks), tuples_in(Steps, Rows).

transition(Label, [From, Label, To], From, To).

show_once(Shown-Goal) --> ( { var(Shown) } -> { Shown = shown }, [Goal] ; [] ).

revise(unique(X, Variables, _), Dead) -->
    (   { integer(X) } -> { Dead = true }, remove_from_others(Variables, X, false) ; [] ).
revise(distinct(Variables), _) -->
    { term_variables(Variables, Open), maplist(domain, Open, Domains), '$unmatchable_values'(Domains, Removals) },
    foldl(remove_values, Open, Removals).
revise(element(Index, List, Value), Dead) -->
    (   { integer(Index) } -> { Dead = true, nth1(Index, List, X) }, same(X, Value)
    ;   { domain(Index, Places), domain(Value, Wanted), candidates(List, 1, Places, Wanted, Kept, Offered) },
        among(Index, Kept), among(Value, Offered)
    ).
revise(tuple(Tuple, Remaining), Dead) -->
    { Remaining = rows(Rows), maplist(domain, Tuple, Domains), fitting(Rows, Domains, Fitting),
      Fitting = [_|Others], ( Others == [] -> Dead = true ; setarg(1, Remaining, Fitting) )
    },
    restrict_columns(Tuple, Fitting).
revise(count(Variables, Key, Count, _), Dead) -->
    { tally(Variables, Key, 0, Sure, Open), length(Open, Possible), Most is Sure + Possible },
    within(Count, Sure, Most),
    (   { Count == Sure } -> { Dead = true, complement([Key-Key], Others) }, restrict_all(Open, Others)
    ;   { Count == Most } -> { Dead = true }, restrict_all(Open, [Key-Key])
    ;   []
    ).
revise(link(From, To, Paths, _), Dead) --> ( { integer(To) } -> { Dead = true }, join_paths(From, To, Paths) ; [] ).
revise(lexical(Xs, Ys), Dead) --> lexical(Xs, Ys, Dead).

goals(unique(_, Variables, Shown)) --> show_once(Shown-all_different(Variables)).
goals(distinct(Variables)) --> [all_distinct(Variables)].
goals(element(Index, List, Value)) --> [element(Index, List, Value)].
goals(tuple(Tuple, rows(Rows))) --> [tuples_in([Tuple], Rows)].
goals(count(_, _, _, Whole)) --> show_once(Whole).
goals(link(_, _, _, Whole)) --> show_once(Whole).
goals(lexical(Xs, Ys)) --> [lex_chain([Xs, Ys])].
