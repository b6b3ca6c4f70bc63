//! Whatever a computation holds is charged. Each builtin that leaves a choice point is nested on a
//! large argument until memory is full, and the allocator's peak must stay near the limit.

use crate::Engine;
use crate::limits::counting_tests::peak_of;

const LIMIT: usize = 4 << 20;

const PROGRAM: &str = "
    :- dynamic fact/2.
    :- forall(between(1, 500, N), ( assertz(fact(N, N)), atom_concat(key, N, Key),
                                    nb_setval(Key, N), op(200, xfy, Key), assertz(Key:Key) )).
    large(string, S) :- format(string(S), '~*c', [100000, 0'é]).
    large(atom, A) :- format(atom(A), '~*c', [100000, 0'é]).
    large(list, L) :- numlist(1, 5000, L).
    large(codes, L) :- length(L, 5000), maplist(=(0'a), L).
    large(structure, S) :- functor(S, f, 10000).
    large(number, N) :- N is 1 << 800000.
    large(head, fact(_, _)).

    % Each way to give a large term to one argument, and perhaps a plain one to another.
    goal(Name, Arity, Kind, Place, Other, Goal) :-
        length(Arguments, Arity), Goal =.. [Name|Arguments],
        ( Arity = 0 -> Kind = head ; large(Kind, Large), nth1(Place, Arguments, Large) ),
        ( Other = none ; member(Other, ['é', inf]), once(( member(V, Arguments), var(V) )), V = Other ).
    unbound(Name, Arity, Goal) :- functor(Goal, Name, Arity).

    has_choice(Goal) :- \\+ \\+ catch(( call_cleanup(Goal, Done = true), var(Done) ), _, fail).
    nest(Goal) :- Goal =.. [Name|Old], maplist(fresh, Old, New), Next =.. [Name|New], Next, nest(Goal).
    fresh(Old, New) :- ( var(Old) -> true ; Old = fact(_, _) -> New = fact(_, _) ; New = Old ).
";

fn engine() -> Engine {
    let builder = Engine::builder().output(std::io::sink()).error_output(std::io::sink());
    let mut engine = builder.max_inferences(300_000).build();
    engine.consult_str(PROGRAM).unwrap();
    engine.configure(|builder| builder.max_memory(LIMIT));
    engine
}

/// Runs a goal that should fill the memory, and tells whether it did.
fn fills_memory(engine: &Engine, goal: &str) -> bool {
    let (mut engine, mut is_full) = (engine.clone(), false);
    let test = format!("catch(( {goal}, fail ), error(resource_error(memory), _), true)");
    let peak = peak_of(|| is_full = engine.run(&test).unwrap_or(false));
    assert!(peak <= LIMIT * 3 / 2, "{goal} took {peak} bytes");
    is_full
}

#[test]
fn every_choice_point_of_a_builtin_is_charged() {
    let engine = engine();
    let rows = engine.machine.builtins().iter();
    let mut filled = Vec::new();
    for row in rows.filter(|row| !row.is_inline() && !row.name.starts_with('$')) {
        let (name, arity) = (crate::Term::atom(row.name), row.arity());
        let mut ways = vec![format!("unbound({name}, {arity}, Goal)")];
        let mut finder = engine.clone();
        let find = format!("goal({name}, {arity}, Kind, Place, Other, _Goal), has_choice(_Goal)");
        for way in finder.query(&find).unwrap().map_while(Result::ok) {
            let [kind, place, other] =
                ["Kind", "Place", "Other"].map(|name| way.get::<crate::Term>(name).unwrap());
            ways.push(format!("goal({name}, {arity}, {kind}, {place}, {other}, Goal)"));
        }
        for way in ways {
            if fills_memory(&engine, &format!("once({way}), has_choice(Goal), nest(Goal)")) {
                filled.push(row.name);
            }
        }
    }
    for name in ["sub_atom", "sub_string", "atom_concat", "clause", "current_op", "arg"] {
        assert!(filled.contains(&name), "{name} is not among {filled:?}");
    }
}

#[test]
fn pending_bags_and_intermediate_numbers_are_charged() {
    let mut engine = engine();
    let program = "
        bags :- findall(x, bags, _).
        full_bags(L) :- findall(X, ( X = L ; full_bags(L) ), _).
        sum(0, _, 0) :- !.
        sum(N, X, (X + 1) + E) :- M is N - 1, sum(M, X, E).";
    engine.consult_str(program).unwrap();
    for goal in ["bags", "large(list, L), full_bags(L)", "large(number, X), sum(200, X, E), _ is E"]
    {
        assert!(fills_memory(&engine, goal), "{goal}");
    }
}

#[test]
fn whatever_a_program_declares_is_charged() {
    let mut engine = engine();
    engine.configure(|builder| builder.max_inferences(u64::MAX));
    engine.consult_str("long(A, B) :- format(atom(B), '~w~`xt~10000|', [A]).").unwrap();
    for step in [
        "assertz(A)",
        "assertz(A:p(I))",
        "G =.. [A, I], assertz(( G :- atom(A) )), G",
        "forall(between(1, 33, J), ( G =.. [A, J], assertz(G) ))",
        "forall(between(1, 9, J), ( G =.. [A, J, J], assertz(G) )), call(A, 3, _), call(A, _, 3)",
        "table(A/1)",
        "op(200, xfy, A:name)",
        "A:export(p/1)",
        "A:use_module(library(lists))",
        "length(L, 1000), maplist(=(0), L), G =.. [A|L], meta_predicate(G)",
        "long(A, B), set_stream(user_output, alias(B))",
        "long(A, B), open_string(\"\", S), set_stream(S, file_name(B))",
        "long(A, B), open_string(\"\", S), load_files(B, [stream(S)]), close(S)",
    ] {
        let goal = format!("between(1, inf, I), atom_concat(g, I, A), {step}");
        assert!(fills_memory(&engine, &goal), "{step}");
    }
}

#[test]
fn global_variables_that_share_a_term_are_stored_with_one_copy_of_it() {
    let mut engine = engine();
    let link = "link :- large(list, L),
        forall(between(1, 200, I), ( atom_concat(g, I, A), nb_linkval(A, I-L) )).";
    engine.consult_str(link).unwrap();
    assert!(peak_of(|| assert!(engine.run("link").unwrap())) < LIMIT / 2);
    let check = "garbage_collect, nb_getval(g7, 7-L), sum_list(L, 12502500), nb_getval(key9, 9)";
    assert!(engine.clone().run(check).unwrap());
    assert!(engine.run("nb_delete(g1), nb_setval(g2, new)").unwrap());
    assert!(engine.run("true").unwrap());
    assert!(engine.run(&format!("\\+ nb_current(g1, _), nb_getval(g2, new), {check}")).unwrap());
    assert!(engine.run("aggregate_all(count, nb_current(_, _), 699)").unwrap());
}
