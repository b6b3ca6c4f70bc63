% Writes a puzzle's states and moves for Graphviz.

%! puzzle_graph(+File)
%! puzzle_graph(+File, +Options)
%  Writes the reachable states and their moves as Graphviz DOT, with a cheapest solution marked.
%  It refuses more than 500 states; max_length(N) keeps to those within N moves of the start.
puzzle_graph(Qualified) :-
    strip_module(Qualified, Module, File),
    graph_file(File, Module:[], puzzle_graph/1).
puzzle_graph(File, Options) :-
    graph_file(File, Options, puzzle_graph/2).

graph_file(File, Qualified, Caller) :-
    posed(Qualified, graph, Caller, Problem, Options),
    strip_module(Qualified, Module, _),
    Problem = problem(Start, Mover, Goal, _, _, _),
    setting(max_length(Most), Options, inf),
    empty_assoc(Empty),
    number_state(Problem, 0, Start, nodes(Empty, 0, Nodes), Numbered),
    number_layers(Nodes, Most, Problem, Numbered, nodes(Numbers, _, [])),
    (   Goal \== none, solution_steps(Problem, Options, Steps)
    ->  foldl(marked_edge(Problem, Numbers), Steps, Marked, 0, _)
    ;   Marked = []
    ),
    findall(edge(From, To, Name, Cost),
            (   member(node(From, _, State), Nodes),
                checked_successor(Mover, State, Name, Next, Cost, Caller),
                node_number(Problem, Numbers, Next, To)
            ),
            Edges),
    with_output_to(string(Text),
                   (   format("digraph puzzle {~n  node [shape=box, style=rounded, fontname=monospace];~n"),
                       format("  edge [fontname=monospace, fontsize=10, color=gray50];~n"),
                       maplist(write_node(Module, Problem, Marked), Nodes),
                       maplist(write_edge(Mover, Marked), Edges),
                       format("}~n")
                   )),
    save(File, Text).

% A breadth-first search, whose queue is the open list of node(Number, Depth, State).
number_layers(Queue, Most, Problem, Numbered0, Numbered) :-
    (   nonvar(Queue), Queue = [node(_, Depth, State)|Waiting], Depth < Most
    ->  Problem = problem(_, Mover, _, _, _, Caller),
        findall(Next, checked_successor(Mover, State, _, Next, _, Caller), States),
        Deeper is Depth + 1,
        foldl(number_state(Problem, Deeper), States, Numbered0, Numbered1),
        number_layers(Waiting, Most, Problem, Numbered1, Numbered)
    ;   Numbered = Numbered0
    ).

number_state(Problem, Depth, State, nodes(Numbers0, Count0, Tail0), nodes(Numbers, Count, Tail)) :-
    identity(Problem, State, Identity),
    (   get_assoc(Identity, Numbers0, _)
    ->  Numbers = Numbers0, Count = Count0, Tail = Tail0
    ;   Count0 < 500
    ->  put_assoc(Identity, Numbers0, Count0, Numbers),
        Count is Count0 + 1,
        Tail0 = [node(Count0, Depth, State)|Tail]
    ;   Problem = problem(_, _, _, _, _, Caller),
        Fits is Depth - 1,
        complain(resource_error(room), Caller,
                 "a graph of more than 500 states is too large to read; give the option max_length(~d), or less", [Fits])
    ).

node_number(Problem, Numbers, State, Number) :-
    identity(Problem, State, Identity),
    get_assoc(Identity, Numbers, Number).

marked_edge(Problem, Numbers, step(Name, Cost, State), edge(From, To, Named, Cost), From, To) :-
    node_number(Problem, Numbers, State, To),
    % The move of a state that another stands for may have another name.
    ( Problem = problem(_, _, _, _, none, _) -> Named = Name ; true ).

write_node(Module, Problem, Marked, node(Number, _, State)) :-
    ( shown(Module, State, Codes) -> true ; format(codes(Codes), "~q", [State]) ),
    glyphs(Codes, Glyphs),
    format('  ~d [label="', [Number]),
    foldl(write_glyph, Glyphs, 0/0, _),
    write('\\l"'),
    ( Number =:= 0 -> write(', style="rounded,filled", fillcolor=lightyellow') ; true ),
    ( at_goal(Problem, State) -> write(', peripheries=2') ; true ),
    ( ( memberchk(edge(Number, _, _, _), Marked) ; memberchk(edge(_, Number, _, _), Marked) ) -> write(', color=red, penwidth=2') ; true ),
    format("];~n").

write_glyph(glyph(Row, Column, Size, _, Codes), LastRow/End, Row/Next) :-
    forall(between(1, Row, Line), ( Line > LastRow -> write('\\l') ; true )),
    ( Row > LastRow -> tab(Column) ; tab(Column - End) ),
    maplist(write_dot, Codes),
    Next is Column + Size.

write_edge(Mover, Marked, Edge) :-
    Edge = edge(From, To, Name, Cost),
    ( has_costs(Mover) -> format(codes(Codes), "~q (~w)", [Name, Cost]) ; format(codes(Codes), "~q", [Name]) ),
    format('  ~d -> ~d [label="', [From, To]),
    maplist(write_dot, Codes),
    ( \+ \+ memberchk(Edge, Marked) -> format('", color=red, fontcolor=red, penwidth=2];~n') ; format('"];~n') ).

% Graphviz reads entities and backslashes in a label.
write_dot(Code) :-
    (   memberchk(Code, `"\\`) -> format("\\~c", [Code])
    ;   Code == 0'& -> write('&amp;')
    ;   is_printable(Code) -> put_code(Code)
    ;   put_code(0xFFFD)
    ).
