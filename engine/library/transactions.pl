% Changes to the clauses that can be undone. Flags, global variables and records are not among them.

:- module(transactions, [transaction/1, snapshot/1]).
:- meta_predicate transaction(0), snapshot(0).

%! transaction(:Goal)
%  Calls Goal once, and undoes its changes to the clauses if it fails or throws.
transaction(Goal) :-
    setup_call_cleanup('$begin_transaction'(Depth), ( call(Goal) -> '$commit'(Depth) ), '$roll_back'(Depth)).

%! snapshot(:Goal)
%  Calls Goal once, and then undoes its changes to the clauses.
snapshot(Goal) :- setup_call_cleanup('$begin_transaction'(Depth), once(Goal), '$roll_back'(Depth)).
