% Directed graphs, as sorted lists of `Vertex-Neighbours` with the neighbours sorted.

:- module(ugraphs, [
    vertices_edges_to_ugraph/3, vertices/2, edges/2, add_vertices/3, del_vertices/3, add_edges/3,
    del_edges/3, neighbours/3, neighbors/3, transpose_ugraph/2, ugraph_union/3, reachable/3,
    transitive_closure/2, top_sort/2, complement/2, compose/3, top_sort/3
]).

%! vertices_edges_to_ugraph(+Vertices, +Edges, -Graph)
%  The graph with these `From-To` edges, their ends, and these other vertices.
vertices_edges_to_ugraph(Vertices, Edges, Graph) :-
    sort(Edges, Sorted), pairs_keys_values(Sorted, Froms, Tos),
    append([Vertices, Froms, Tos], Named), sort(Named, All),
    group_pairs_by_key(Sorted, Groups), foldl(with_neighbours, All, Graph, Groups, []).

with_neighbours(Vertex, Vertex-Neighbours, Groups, Rest) :-
    (   Groups = [From-Tos|Later], From == Vertex -> Neighbours = Tos, Rest = Later
    ;   Neighbours = [], Rest = Groups
    ).

%! vertices(+Graph, -Vertices)
%! edges(+Graph, -Edges)
%  The vertices or the edges, in order.
vertices(Graph, Vertices) :- pairs_keys(Graph, Vertices).
edges(Graph, Edges) :- foldl(edges_from, Graph, Edges, []).

edges_from(From-Tos) --> foldl(edge(From), Tos).

edge(From, To) --> [From-To].

%! add_vertices(+Graph, +Vertices, -New)
%! add_edges(+Graph, +Edges, -New)
%! ugraph_union(+Graph, +Other, -Union)
%  Adds vertices, edges, or those of another graph.
add_vertices(Graph, Vertices, New) :- extend(Graph, Vertices, [], New).
add_edges(Graph, Edges, New) :- extend(Graph, [], Edges, New).
ugraph_union(Graph, Other, Union) :-
    vertices(Other, Vertices), edges(Other, Edges), extend(Graph, Vertices, Edges, Union).

extend(Graph, MoreVertices, MoreEdges, New) :-
    vertices(Graph, Vertices), append(MoreVertices, Vertices, AllVertices),
    edges(Graph, Edges), append(MoreEdges, Edges, AllEdges),
    vertices_edges_to_ugraph(AllVertices, AllEdges, New).

%! del_vertices(+Graph, +Vertices, -New)
%! del_edges(+Graph, +Edges, -New)
%  Removes vertices with their edges, or edges alone.
del_vertices(Graph, Vertices, New) :- sort(Vertices, Gone), convlist(without(Gone), Graph, New).
del_edges(Graph, Edges, New) :-
    sort(Edges, Gone), edges(Graph, All), ord_subtract(All, Gone, Kept),
    vertices(Graph, Vertices), vertices_edges_to_ugraph(Vertices, Kept, New).

without(Gone, Vertex-Neighbours, Vertex-Kept) :-
    \+ ord_memberchk(Vertex, Gone), ord_subtract(Neighbours, Gone, Kept).

%! neighbours(+Vertex, +Graph, -Neighbours)
%! neighbors(+Vertex, +Graph, -Neighbours)
%  Where the edges from a vertex lead.
neighbours(Vertex, Graph, Neighbours) :- member(From-Tos, Graph), From == Vertex, !, Neighbours = Tos.
neighbors(Vertex, Graph, Neighbours) :- neighbours(Vertex, Graph, Neighbours).

%! transpose_ugraph(+Graph, -Transposed)
%  Turns every edge round.
transpose_ugraph(Graph, Transposed) :-
    vertices(Graph, Vertices), edges(Graph, Edges), transpose_pairs(Edges, Turned),
    vertices_edges_to_ugraph(Vertices, Turned, Transposed).

%! reachable(+Vertex, +Graph, -Vertices)
%  The vertex, and all that paths from it lead to.
reachable(Vertex, Graph, Vertices) :-
    ord_list_to_assoc(Graph, Map), reached(Map, Vertex-[Vertex], _-Vertices).

%! transitive_closure(+Graph, -Closure)
%  An edge for every path.
transitive_closure(Graph, Closure) :- ord_list_to_assoc(Graph, Map), maplist(reached(Map), Graph, Closure).

reached(Map, Vertex-Starts, Vertex-Vertices) :-
    empty_assoc(None), foldl(visit(Map), Starts, None, Seen), assoc_to_keys(Seen, Vertices).

visit(Map, Vertex, Before, After) :-
    (   get_assoc(Vertex, Before, _) -> After = Before
    ;   put_assoc(Vertex, Before, seen, Seen), get_assoc(Vertex, Map, Neighbours),
        foldl(visit(Map), Neighbours, Seen, After)
    ).

%! top_sort(+Graph, -Vertices)
%! top_sort(+Graph, ?Tail, -Vertices)
%  The vertices, each before those that it leads to; fails if there is a cycle.
top_sort(Graph, Vertices) :-
    transpose_ugraph(Graph, Transposed), ord_list_to_assoc(Transposed, Sources),
    map_assoc(length, Sources, Counts), ord_list_to_assoc(Graph, Map),
    convlist(source, Transposed, Ready), release(Ready, Map, Counts, Found),
    same_length(Graph, Found), Vertices = Found.
top_sort(Graph, Tail, Vertices) :- top_sort(Graph, Found), append(Found, Tail, Vertices).

source(Vertex-[], Vertex).

release([], _, _, []).
release([Vertex|Ready], Map, Counts, [Vertex|Vertices]) :-
    get_assoc(Vertex, Map, Neighbours), foldl(count_down, Neighbours, Counts-Ready, Left-Next),
    release(Next, Map, Left, Vertices).

count_down(Vertex, Counts-Ready, Left-Next) :-
    get_assoc(Vertex, Counts, Count), Fewer is Count - 1, put_assoc(Vertex, Counts, Fewer, Left),
    ( Fewer =:= 0 -> Next = [Vertex|Ready] ; Next = Ready ).

%! complement(+Graph, -Complement)
%  The graph of the edges between different vertices that Graph lacks.
complement(Graph, Complement) :- vertices(Graph, Vertices), maplist(strangers(Vertices), Graph, Complement).

strangers(Vertices, Vertex-Neighbours, Vertex-Others) :-
    ord_add_element(Neighbours, Vertex, Known), ord_subtract(Vertices, Known, Others).

%! compose(+First, +Second, -Graph)
%  The graph of the paths that take an edge of First and then an edge of Second.
compose(First, Second, Graph) :-
    edges(First, Edges), list_to_assoc(Second, Onward),
    findall(From-To, ( member(From-Via, Edges), get_assoc(Via, Onward, Ends), member(To, Ends) ), Paths),
    append(First, Second, Both), pairs_keys(Both, Vertices), vertices_edges_to_ugraph(Vertices, Paths, Graph).
