% Constraints on whole lists of variables.

%! all_different(+Variables)
%! all_distinct(+Variables)
%  No two are equal. The first prunes only when a variable is bound. The second does more work, and
%  removes every value that no assignment of different values uses.
all_different(Variables) :- must_be_integers(Variables), post(different(Variables, _-all_different(Variables))).
all_distinct(Variables) :- must_be_integers(Variables), post(different(Variables, shown-[])), post(distinct(Variables)).

%! element(?Index, +List, ?Value)
%  Value is the element of List at Index, which counts from 1.
element(Index, List, Value) :- must_be_integers(List), must_be_integers([Index, Value]), post(element(Index, List, Value)).

%! tuples_in(+Tuples, +Rows)
%  Each tuple, a list of variables, equals one of the rows, which are lists of integers.
tuples_in(Tuples, Rows) :- must_be_relation(Tuples, Rows), maplist(post_tuple(Rows), Tuples).

must_be_relation(Tuples, Rows) :-
    must_be(list, Tuples), maplist(must_be_integers, Tuples), must_be(list(list(integer)), Rows).

post_tuple(Rows, Tuple) :- ( Tuple == [] -> memberchk([], Rows) ; post(tuple(Tuple, Rows)) ).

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
    restrict(Variables, Domain),
    maplist(post_count(Variables, _-global_cardinality(Variables, Pairs)), Pairs),
    (   memberchk(cost(Cost, Matrix), Options)
    ->  must_be(list(list(integer)), Matrix),
        maplist(key_cost(Keys), Variables, Matrix, Costs),
        sum(Costs, #=, Cost)
    ;   true
    ).

post_count(Variables, Whole, Key-Count) :- post(count(Variables, Key, Count, Whole)).

key_cost(Keys, Variable, Row, Cost) :- transpose([Keys, Row], Rows), tuples_in([[Variable, Cost]], Rows).

%! circuit(+Successors)
%  Going from each place to the one that it names, counting from 1, makes one tour of all places.
circuit(Successors) :- must_be_integers(Successors), post(circuit(Successors)), all_distinct(Successors).

%! lex_chain(+Lists)
%  The lists, of equal length, are in lexicographic order. Neighbours may be equal.
lex_chain(Lists) :- must_be(list, Lists), maplist(must_be_integers, Lists), neighbours(Lists, post_lexical).

post_lexical(Xs, Ys) :- pairs_keys_values(Pairs, Xs, Ys), post(lexical(Pairs)).

%! serialized(+Starts, +Durations)
%  No two of the tasks overlap.
serialized(Starts, Durations) :-
    must_be_integers(Starts),
    must_be(list(integer), Durations),
    maplist(whole_task, Starts, Durations, Tasks),
    partition(takes_time, Tasks, Lasting, Instant),
    maplist(whole_task, Shown, Lengths, Lasting),
    post(cumulative(Lasting, 1, serialized(Shown, Lengths))),
    foldl(apart_from, Instant, Lasting, _).

whole_task(Start, Duration, task(Start, Duration, 1)).

takes_time(task(_, Duration, _)) :- Duration > 0.

% A task that takes no time uses no resource, but may still not fall within another.
apart_from(Task, Others, [Task|Others]) :- maplist(in_turn(Task), Others).

in_turn(task(A, LengthA, _), task(B, LengthB, _)) :- A + LengthA #=< B #\/ B + LengthB #=< A.

%! disjoint2(+Rectangles)
%  No two overlap. Each is a term with the arguments X, Width, Y and Height.
disjoint2(Rectangles) :- must_be(list(compound), Rectangles), maplist(rectangle, Rectangles, Plain), post(disjoint(Plain)).

rectangle(Given, Plain) :-
    (   Given =.. [Name|Sides], length(Sides, 4) -> maplist(value_of, Sides, Values), Plain =.. [Name|Values]
    ;   type_error(rectangle, Given)
    ).

value_of(Expression, Value) :- ( var(Expression) -> Value = Expression ; Value #= Expression ).

%! cumulative(+Tasks)
%! cumulative(+Tasks, +Options)
%  At no time do the tasks, each `task(Start, Duration, End, Use, Name)`, use more than the option
%  `limit(Limit)`, or 1.
cumulative(Tasks) :- cumulative(Tasks, []).
cumulative(Tasks, Options) :-
    must_be(list(nonvar), Tasks),
    must_be(list(nonvar), Options),
    (   member(Option, Options), Option \= limit(_) -> domain_error(cumulative_option, Option)
    ;   Options = [limit(Given)|_] -> value_of(Given, Limit)
    ;   Limit = 1
    ),
    maplist(post_task, Tasks, Plain),
    (   Tasks == [] -> true ; post(cumulative(Plain, Limit, cumulative(Tasks, [limit(Limit)]))) ).

post_task(Task, task(From, Length, Amount)) :-
    (   Task = task(Start, Duration, End, Use, _) -> maplist(value_of, [Start, Duration, Use], [From, Length, Amount])
    ;   type_error(task, Task)
    ),
    Length #> 0, Amount #>= 0, End #= From + Length.

%! automaton(+Variables, +Nodes, +Arcs)
%  The variables spell a path along the `arc(From, Integer, To)`, from a `source(Node)` to a `sink(Node)`.
automaton(Variables, Nodes, Arcs) :- automaton(_, _, Variables, Nodes, Arcs, [], [], []).

%! automaton(?Sequence, ?Template, +Variables, +Nodes, +Arcs, +Counters, +Initials, ?Finals)
%  As automaton/3, with counters that go from Initials to Finals. An `arc(From, Integer, To, Expressions)` gives them new
%  values, from their old ones in Counters and from the step's element of Sequence in Template.
automaton(Sequence, Template, Variables, Nodes, Arcs, Counters, Initials, Finals) :-
    must_be_integers(Variables),
    must_be(list(ground), Nodes),
    must_be(list, Counters),
    must_be(list(nonvar), Arcs),
    maplist(arc_parts(Counters), Arcs, Links, Updates),
    findall(Node, ( member(Term, Nodes), arg(1, Term, Node) ; member([A, _, B], Links), member(Node, [A, B]) ), All),
    sort(All, Names), foldl(numbered, Names, Pairs, 0, _), list_to_assoc(Pairs, Numbers),
    findall([Number], ( member(source(Node), Nodes), get_assoc(Node, Numbers, Number) ), Sources),
    findall([Number], ( member(sink(Node), Nodes), get_assoc(Node, Numbers, Number) ), Sinks),
    findall([From, Label, To|Which],
            ( nth1(Place, Links, [A, Label, B]), get_assoc(A, Numbers, From), get_assoc(B, Numbers, To), arc_column(Counters, Place, Which) ),
            Rows),
    same_length(Variables, Taken), pairs_keys_values(Labels, Variables, Taken), foldl(transition(Counters), Labels, Steps, First, Last),
    tuples_in([[First]], Sources), tuples_in([[Last]], Sinks), tuples_in(Steps, Rows),
    (   Counters == [] -> Finals = []
    ;   ( var(Sequence) -> Sequence = Variables ; true ),
        transpose(Updates, Choices), foldl(count_step(Template-Counters-Choices), Sequence, Taken, Initials, Values), Finals = Values
    ).

arc_parts(Counters, Arc, [From, Label, To], Expressions) :-
    (   Arc = arc(From, Label, To) -> Expressions = Counters
    ;   Arc = arc(From, Label, To, Expressions), is_list(Expressions), same_length(Expressions, Counters) -> true
    ;   type_error(arc, Arc)
    ),
    must_be(ground, From-To).

numbered(Name, Name-Number, Number, Next) :- Next is Number + 1.

% Only counters need to know which arc was taken.
arc_column(Counters, Place, Which) :- ( Counters == [] -> Which = [] ; Which = [Place] ).

transition(Counters, Label-Place, [From, Label, To|Which], From, To) :- arc_column(Counters, Place, Which).

count_step(Model, Element, Place, Before, After) :-
    copy_term_nat(Model, Element-Before-Choices), maplist(chosen(Place), Choices, After).

chosen(Place, Expressions, Value) :- maplist(value_of, Expressions, Values), element(Place, Values, Value).
