% Changes to the sequence of a goal's solutions: fewer, distinct, ordered or grouped.

:- module(solution_sequences, [
    limit/2, offset/2, call_nth/2, distinct/1, distinct/2, order_by/2, group_by/4, findnsols/4,
    findnsols/5
]).
:- meta_predicate
    limit(+, 0), offset(+, 0), call_nth(0, ?), distinct(0), distinct(?, 0), order_by(+, 0),
    group_by(+, +, 0, -), findnsols(+, ?, 0, -), findnsols(+, ?, 0, -, ?).

numbered(Goal, Number) :-
    State = count(0, _),
    call(Goal),
    arg(1, State, Before), After is Before + 1, nb_setarg(1, State, After),
    Number = After.

%! limit(+Count, :Goal)
%  At most so many solutions.
limit(Count, Goal) :- Count == infinite, !, call(Goal).
limit(Count, Goal) :- Count > 0, numbered(Goal, Number), ( Number >= Count -> ! ; true ).

%! offset(+Count, :Goal)
%  The solutions after the first so many.
offset(Count, Goal) :- must_be(nonneg, Count), numbered(Goal, Number), Number > Count.

%! call_nth(:Goal, ?Number)
%  Each solution with its number from 1, or the one with that number.
call_nth(Goal, Number) :- var(Number), !, numbered(Goal, Number).
call_nth(Goal, Number) :-
    must_be(integer, Number),
    ( Number < 0 -> domain_error(not_less_than_zero, Number) ; Number > 0 ),
    numbered(Goal, Number), !.

%! distinct(:Goal)
%! distinct(?Witness, :Goal)
%  The solutions whose witness is no variant of an earlier one's.
distinct(Goal) :- distinct(Goal, Goal).
distinct(Witness, Goal) :- empty_nb_set(Seen), call(Goal), add_nb_set(Witness, Seen, true).

%! order_by(+Keys, :Goal)
%  The solutions, sorted by a list of `asc(Term)` and `desc(Term)`.
order_by(Keys, Goal) :-
    must_be(list, Keys),
    maplist(direction, Keys, Orders, Values),
    term_variables(Goal, Variables),
    Row =.. [row, Variables|Values],
    findall(Row, Goal, Rows),
    sort_by(Orders, 2, Rows, Sorted),
    member(Row, Sorted).

direction(Key, _, _) :- var(Key), !, instantiation_error(Key).
direction(asc(Value), @=<, Value) :- !.
direction(desc(Value), @>=, Value) :- !.
direction(Key, _, _) :- domain_error(order_specifier, Key).

% The sorts are stable, so the one on the first key runs last.
sort_by([], _, Rows, Rows).
sort_by([Order|Orders], Column, Rows, Sorted) :-
    Next is Column + 1, sort_by(Orders, Next, Rows, Partly), sort(Column, Order, Partly, Sorted).

%! group_by(+By, +Template, :Goal, -Bag)
%  The instances of Template, for each binding of the variables of By.
group_by(By, Template, Goal, Bag) :-
    term_variables(By, Free), term_variables(Free-Goal, All), append(Free, Others, All),
    bagof(Template, Others^Goal, Bag).

%! findnsols(+Count, ?Template, :Goal, -List)
%  Like findall/3, but gives the solutions so many at a time.
findnsols(Count, Template, Goal, List) :-
    must_be(nonneg, Count),
    (   Count =:= 0 -> List = []
    ;   copy_term(Template-Goal, Item-Copy),
        Size is min(Count, 64), functor(Slots, slots, Size),
        chunk(state(0, Slots, first), Count, Item, Copy, List)
    ).

chunk(State, Count, Item, Goal, List) :-
    call_cleanup(Goal, Done = true),
    store(State, Item, Stored),
    ( Done == true -> ! ; Stored =:= Count ),
    take_chunk(State, List).
chunk(State, _, _, _, List) :- State \= state(0, _, later), take_chunk(State, List).

store(State, Item, Stored) :-
    State = state(Before, Slots, _), Stored is Before + 1,
    (   functor(Slots, _, Before)
    ->  Slots =.. [_|Items], length(Free, Before), append(Items, Free, All), Larger =.. [slots|All],
        nb_setarg(2, State, Larger)
    ;   true
    ),
    arg(2, State, Room), nb_setarg(Stored, Room, Item), nb_setarg(1, State, Stored).

take_chunk(State, List) :-
    State = state(Stored, Slots, _),
    findall(Item, ( between(1, Stored, Index), arg(Index, Slots, Item) ), Items),
    nb_setarg(1, State, 0), nb_setarg(3, State, later),
    List = Items.

%! findnsols(+Count, ?Template, :Goal, -List, ?Tail)
%  As findnsols/4, as a difference list.
findnsols(Count, Template, Goal, List, Tail) :- findnsols(Count, Template, Goal, Found), append(Found, Tail, List).
