% Reduced, ordered binary decision diagrams.
%
% A node is `node(Id, Level, Low, High, Place)`. The tables of an operation make equal functions one node, and
% remember results. What outlasts them is flat and ground: `diagram(Tests, Root)`, where Tests has
% `test(Level, Low, High)` for each node, after its children. These are named by their places, counted from 2.

constant(0, node(0, leaf, [], [], 0)).
constant(1, node(1, leaf, [], [], 1)).

is_same(node(Id, _, _, _, _), node(Id, _, _, _, _)).

new_tables(tables(2, Buckets)) :- functor(Buckets, buckets, 61).

% Finds or adds the entry for three integers. A bucket is an open list, and the count of entries gives ids.
entry(Tables, A, B, C, Value) :-
    Tables = tables(Count, Buckets), bucket(Buckets, A, B, C, Bucket), find(Bucket, A, B, C, Value, IsNew),
    (   IsNew == false -> true
    ;   Next is Count + 1, setarg(1, Tables, Next), functor(Buckets, _, Size),
        (   Next < 2 * Size -> true
        ;   Larger is 8 * Size + 1, functor(Wider, buckets, Larger),
            Buckets =.. [_|Lists], maplist(move(Wider), Lists), setarg(2, Tables, Wider)
        )
    ).

bucket(Buckets, A, B, C, Bucket) :-
    functor(Buckets, _, Size), Place is (A * 12582917 + B * 4256249 + C * 741457) mod Size + 1, arg(Place, Buckets, Bucket).

find(Bucket, A, B, C, Value, IsNew) :-
    (   var(Bucket) -> Bucket = entry(A, B, C, Value, _), IsNew = true
    ;   Bucket = entry(A, B, C, Held, _) -> Value = Held, IsNew = false
    ;   arg(5, Bucket, Rest), find(Rest, A, B, C, Value, IsNew)
    ).

move(Wider, Old) :-
    (   var(Old) -> true
    ;   Old = entry(A, B, C, Value, Rest), bucket(Wider, A, B, C, Bucket), find(Bucket, A, B, C, Value, _), move(Wider, Rest)
    ).

% The keys of nodes have a negative level first, and so differ from those of if/5.
node(Tables, Level, Low, High, Node) :-
    arg(1, Low, LowId), arg(1, High, HighId),
    (   LowId == HighId -> Node = Low
    ;   Key is -Level, arg(1, Tables, Id), entry(Tables, Key, LowId, HighId, Node),
        ( var(Node) -> Node = node(Id, Level, Low, High, _) ; true )
    ).

if(Tables, Test, Then, Else, Node) :-
    Test = node(A, TestLevel, _, _, _), Then = node(B, ThenLevel, _, _, _), Else = node(C, ElseLevel, _, _, _),
    (   ( A == 1 ; B == C ) -> Node = Then
    ;   A == 0 -> Node = Else
    ;   B == 1, C == 0 -> Node = Test
    ;   Test = node(_, _, node(0, _, _, _, _), node(1, _, _, _, _), _), TestLevel @< ThenLevel, TestLevel @< ElseLevel
    ->  node(Tables, TestLevel, Else, Then, Node)
    ;   entry(Tables, A, B, C, Node),
        (   nonvar(Node) -> true
        ;   upper(TestLevel, ThenLevel, Upper), upper(Upper, ElseLevel, Level),
            halves(Test, Level, Test0, Test1), halves(Then, Level, Then0, Then1), halves(Else, Level, Else0, Else1),
            if(Tables, Test0, Then0, Else0, Low), if(Tables, Test1, Then1, Else1, High), node(Tables, Level, Low, High, Node)
        )
    ).

% In the standard order, `leaf` follows every integer.
upper(Level, Other, Upper) :- ( Level @< Other -> Upper = Level ; Upper = Other ).

halves(Node, Level, Low, High) :- ( Node = node(_, Level, Low, High, _) -> true ; Low = Node, High = Node ).

and(Tables, A, B, Node) :- constant(0, False), if(Tables, A, B, False, Node).
or(Tables, A, B, Node) :- constant(1, True), if(Tables, A, True, B, Node).
not(Tables, A, Node) :- constant(0, False), constant(1, True), if(Tables, A, False, True, Node).

% Quantifies the levels whose bits are set.
exists(Tables, Bits, Node, Result) :-
    Levels is Bits, flat_diagram(Node, Diagram), constant(0, False), constant(1, True),
    fold_diagram(quantify(Tables, Levels), False, True, Diagram, Result).

quantify(Tables, Levels, Level, Low, High, Node) :-
    ( Levels >> Level /\ 1 =:= 1 -> or(Tables, Low, High, Node) ; node(Tables, Level, Low, High, Node) ).

flat_diagram(Node, Diagram) :- findall(diagram(Tests, Root), ( tests(Node, 2, _, Tests, []), arg(5, Node, Root) ), [Diagram]).

tests(node(_, Level, Low, High, Place), Free, Next) -->
    (   { nonvar(Place) } -> { Next = Free }
    ;   tests(Low, Free, Middle), tests(High, Middle, Place),
        { arg(5, Low, LowPlace), arg(5, High, HighPlace), Next is Place + 1 }, [test(Level, LowPlace, HighPlace)]
    ).

% The value of the root, where `call(Goal, Level, Low, High, Value)` gives that of a node from those of its children.
fold_diagram(Goal, False, True, diagram(Tests, Root), Value) :-
    same_length(Tests, Found), Values =.. [values, False, True|Found],
    maplist(fold_test(Goal, Values), Tests, Found), at(Root, Values, Value).

fold_test(Goal, Values, test(Level, LowPlace, HighPlace), Value) :-
    at(LowPlace, Values, Low), at(HighPlace, Values, High), call(Goal, Level, Low, High, Value).

at(Place, Values, Value) :- Index is Place + 1, arg(Index, Values, Value).

% Pairs has each variable with the constant, or with a later variable, that it equals in every solution.
consequences(Diagram, Variables, Pairs) :-
    functor(Variables, _, Count), length(Masks, Count), maplist(=(-1), Masks), Equal =.. [equal|Masks],
    fold_diagram(implied(Equal), sets(-1, -1, -1), sets(0, 0, 0), Diagram, Sets),
    numlist(1, Count, Levels), convlist(consequence(Sets, Equal, Variables), Levels, Pairs).

% The sets, as bits, are the levels that are 0, that are 1, and that are tested, on every path from a node to 1.
% Equal keeps for each level those that have its value below every one of its nodes.
implied(Equal, Level, sets(LowZeros, LowOnes, LowTested), sets(HighZeros, HighOnes, HighTested), sets(Zeros, Ones, Tested)) :-
    Bit is 1 << Level,
    Zeros is (LowZeros \/ Bit) /\ HighZeros, Ones is LowOnes /\ (HighOnes \/ Bit), Tested is LowTested /\ HighTested \/ Bit,
    arg(Level, Equal, Before), After is Before /\ LowZeros /\ HighOnes, setarg(Level, Equal, After).

consequence(sets(Zeros, Ones, Tested), Equal, Variables, Level, Variable-Value) :-
    arg(Level, Variables, Variable),
    (   Zeros >> Level /\ 1 =:= 1 -> Value = 0
    ;   Ones >> Level /\ 1 =:= 1 -> Value = 1
    ;   Tested >> Level /\ 1 =:= 1, arg(Level, Equal, Same), Same > 0, Other is lsb(Same), arg(Other, Variables, Value)
    ).
