% A search tree of pseudo-random keys: compare/3 and a live heap.
insert(nil, Key, tree(nil, Key, nil)).
insert(tree(L, K, R), Key, Tree) :- compare(Order, Key, K), insert(Order, L, K, R, Key, Tree).

insert(=, L, K, R, _, tree(L, K, R)).
insert(<, L, K, R, Key, tree(New, K, R)) :- insert(L, Key, New).
insert(>, L, K, R, Key, tree(L, K, New)) :- insert(R, Key, New).

fill(0, _, Tree, Tree) :- !.
fill(N, Seed, Tree0, Tree) :-
    Next is Seed * 75 mod 65537, Group is Next mod 10,
    insert(Tree0, Group-Next, Tree1),
    M is N - 1, fill(M, Next, Tree1, Tree).

top :- fill(5000, 1, nil, tree(_, 5-75, _)).
