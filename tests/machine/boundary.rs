//! No route leads from a user's code to the primitives of the bundled libraries.

use oxylog::Engine;

use crate::answers;

const PRIMITIVES: [&str; 7] = [
    "'$cut'(1)",
    "'$level'(_)",
    "'$exit_catch'",
    "'$bag_close'(_)",
    "'$table_add'(0)",
    "'$control'(!, user, 1)",
    "'$cleanup_and_cut'(true, 1)",
];

const ROUTES: [&str; 15] = [
    "GOAL",
    "system:GOAL",
    "lists:GOAL",
    "tabling:GOAL",
    "G = ( true, GOAL ), call(system:G)",
    "term_to_atom(GOAL, Text), term_to_atom(G, Text), system:G",
    "GOAL =.. [Name|Arguments], atom_codes(Name, Codes), atom_codes(Same, Codes), \
     G =.. [Same|Arguments], G",
    "assertz((mine :- GOAL)), mine",
    "assertz((mine :- system:GOAL)), mine",
    "assertz(lists:(mine :- GOAL)), lists:mine",
    "maplist(call, [system:GOAL])",
    "findall(x, system:GOAL, _)",
    "freeze(X, system:GOAL), X = 1",
    "setup_call_cleanup(true, true, system:GOAL)",
    "assertz((term_expansion(a, b) :- system:GOAL)), expand_term(a, _)",
];

fn with_libraries() -> Engine {
    let mut engine = Engine::builder().output(std::io::sink()).max_inferences(1_000_000).build();
    engine.consult_str(":- use_module(library(lists)).\n:- table t/1.\nt(1).").unwrap();
    engine
}

#[test]
fn a_primitive_is_unknown_by_every_route() {
    let engine = with_libraries();
    for (route, primitive) in ROUTES.iter().flat_map(|route| PRIMITIVES.map(|goal| (route, goal))) {
        let goal = route.replace("GOAL", primitive);
        let test =
            format!("catch(( {goal}, fail ), error(existence_error(procedure, _), _), true)");
        assert_eq!(engine.clone().run(&test).ok(), Some(true), "{goal}");
    }
}

#[test]
fn a_users_own_dollar_names_are_free() {
    let mut engine = Engine::new();
    engine.consult_str("'$cut'(mine). '$level'(7). '$control'(a, b, c).").unwrap();
    assert_eq!(answers(&mut engine, "'$cut'(X), '$level'(Y)"), ["X = mine,\nY = 7"]);
    assert_eq!(answers(&mut engine, "G = ( member(X, [1, 2]), ! ), G").len(), 1);
}

#[test]
fn a_library_shows_only_what_it_exports() {
    let mut engine = with_libraries();
    let hidden = [
        "clause(system:catch(_, _, _), _)",
        "clause(system:'$control'(_, _, _), _)",
        "current_predicate(system:'$control'/3)",
        "current_predicate(lists:Name/Arity), functor(Head, Name, Arity), \
         \\+ predicate_property(lists:Head, exported)",
    ];
    for goal in hidden {
        let test = format!("catch(\\+ ( {goal} ), error(permission_error(_, _, _), _), true)");
        assert!(engine.run(&test).unwrap(), "{goal}");
    }
}

#[test]
fn a_users_module_may_have_a_librarys_name() {
    let mut engine = Engine::new();
    engine.consult_str(":- module(pairs, [mine/1]).\nmine(1).").unwrap();
    engine.consult_str(":- use_module(library(pairs)).").unwrap();
    assert_eq!(answers(&mut engine, "mine(X), pairs_keys([a-1], K)"), ["X = 1,\nK = [a]"]);
}

/// A private name is an atom that its own text does not give back.
const LEAKS: &str = "
    leaks(Name, Arity, Private) :-
        length(Arguments, Arity), Goal =.. [Name|Arguments],
        between(0, Arity, Place), member(Given, [a, user, lists:_, _:_, library(lists), t(_)]),
        ( nth1(Place, Arguments, Given) -> true ; Given == a ),
        (   Run = Goal
        ;   predicate_property(Goal, meta_predicate(_)), Run = call_with_depth_limit(Goal, 9, _)
        ),
        catch(limit(300, Run), Ball, true),
        copy_term(Goal-Ball, Copy, Pending), acyclic_term(Copy-Pending),
        sub_term(Term, Copy-Pending), callable(Term), functor(Term, Private, _), atom(Private),
        atom_string(Private, Text), atom_string(Public, Text), Public \\== Private, Private \\== [].
";

#[test]
fn no_predicate_gives_a_private_name_in_an_answer_or_an_error() {
    let mut engine = with_libraries();
    engine.configure(|builder| {
        builder.error_output(std::io::sink()).max_inferences(100_000).max_memory(64 << 20)
    });
    engine.consult_str(LEAKS).unwrap();
    let (mut leaks, mut finished) = (Vec::new(), 0);
    for (name, arity) in engine.predicates() {
        let mut engine = engine.clone();
        let query = engine.query("leaks(Name, Arity, Private)").unwrap();
        match query.bind("Name", &*name).bind("Arity", arity).first() {
            Ok(Some(answer)) => leaks.push((name, arity, answer.get::<String>("Private").unwrap())),
            Ok(None) => finished += 1,
            Err(_) => {}
        }
    }
    assert_eq!(leaks, []);
    assert!(finished > 600, "{finished}");
}
