% Proofs, and the reasons for a failure.

allow(User) :- role(User, Role), \+ banned(User), Role == admin.
role(ann, admin).
role(bob, staff).
role(eve, admin).
banned(eve).

:- table path/2.
path(X, Y) :- path(X, Z), edge(Z, Y).
path(X, Y) :- edge(X, Y).
edge(a, b).
edge(b, a).

first(X) :- member(X, [1, 2]), !.
first(3).
sign(X, Sign), X < 0 => Sign = minus.
sign(_, Sign) => Sign = plus.
general(a) => true.
general(_) => fail.

printed(Goal, Lines) :- with_output_to(string(Text), Goal), string_lines(Text, Lines).

:- begin_tests(explanations).

test(a_proof_has_each_step_and_its_place, Lines == 3-4) :-
    explain(allow(ann), proved(allow(ann), _:Rule, [proved(role(ann, admin), _:Fact, []), proved(\+ banned(ann), built_in, []), _])),
    !, Lines = Rule-Fact.
test(each_answer_has_a_proof, all(User == [ann])) :- explain(allow(User), _).
test(cuts_cut, all(X == [1])) :- explain(first(X), _).
test(single_sided_rules_commit, all(Sign == [minus])) :- explain(sign(-1, Sign), _).
test(single_sided_rules_bind_nothing, fail) :- explain(general(_), _).
test(a_tabled_answer_is_never_its_own_proof, Inner == path(a, b)) :-
    once(explain(path(a, a), proved(_, _, [proved(Inner, _:11, _), proved(edge(b, a), _, [])]))).
test(an_error_passes_through, error(type_error(evaluable, a/0))) :- explain(_ is a, _).

test(a_failure_names_the_condition, Condition-Line == (staff == admin)-3) :-
    explain_failure(allow(bob), failed(allow(bob), query, [failed(Condition, _:Line, [])])).
test(a_goal_with_an_answer_has_no_failure, fail) :- explain_failure(allow(ann), _).
test(a_tabled_failure_has_reasons) :- explain_failure(path(a, c), failed(_, _, [_|_])).

test(a_proof_prints_as_a_tree, Lines == ["allow(ann)  % explanations.pl:3", "├─ role(ann, admin)  % explanations.pl:4",
                                         "├─ \\+banned(ann)", "└─ admin==admin"]) :-
    printed(why(allow(ann)), Lines).
test(a_refusal_shows_what_stood_in_the_way, Lines == ["allow(eve) fails", "└─ \\+banned(eve) fails  % explanations.pl:3",
                                                      "   └─ banned(eve)  % explanations.pl:7"]) :-
    printed(why_not(allow(eve)), Lines).

:- end_tests(explanations).
