//! Long loops run in constant memory, and huge terms and clauses need no native stack.

use oxylog::Engine;

use crate::on_a_small_stack;

pub const SHAPES: &str = "
    shape(left, N, T) :- grow(N, z, T, X, f(X, a)).
    shape(right, N, T) :- grow(N, z, T, X, f(a, X)).
    shape(sum, N, T) :- grow(N, 1, T, X, X + 1).
    shape(conjunction, N, T) :- grow(N, true, T, X, (X, true)).
    shape(branches, N, T) :- grow(N, true, T, X, (fail -> fail ; \\+ \\+ X)).
    shape(long, N, T) :- numlist(1, N, T).
    shape(wide, N, T) :- functor(T, w, N).
    shape(shared, _, T) :- grow(100, z, T, X, f(X, X)).
    shape(cyclic, _, T) :- T = f(T, [a|T]).
    shape(ring, _, T) :- T = [a, b|T].

    grow(0, T, T, _, _) :- !.
    grow(N, T0, T, X, Pattern) :- copy_term(X-Pattern, T0-T1), M is N - 1, grow(M, T1, T, X, Pattern).
";

fn all_succeed(memory: usize, program: &'static str, goals: Vec<String>) {
    on_a_small_stack(move || {
        let mut engine = Engine::builder().max_memory(memory).build();
        engine.consult_str(program).unwrap();
        for goal in goals {
            assert!(
                engine
                    .run(&format!("\\+ \\+ ({goal})"))
                    .unwrap_or_else(|error| panic!("{goal}: {error}")),
                "{goal}"
            );
        }
    });
}

#[test]
fn loops_that_make_garbage_fit_in_little_memory() {
    let program = "
        times(0, _) :- !.
        times(N, Step) :- step(Step, N), M is N - 1, times(M, Step).
        step(terms, N) :- length(L, 8), L = [N|_].
        step(catch, _) :- catch(true, _, true).
        step(throw, N) :- catch(throw(ball(N)), ball(_), true).
        step(cleanup, _) :- call_cleanup(true, true).
        step(facts, N) :- assertz(item(N)), retract(item(N)).
        step(rules, N) :- assertz((rule :- N > 0)), rule, retract((rule :- _)).
        step(atoms, N) :- atom_concat(a_rather_long_prefix_for_an_atom_, N, _).
        step(globals, N) :- nb_setval(v, f(N)), b_setval(w, f(N)).
        step(trail, N) :- ( between(1, 2, _), X = N -> X > 0 ).
        factorial(0, 1) :- !.
        factorial(N, F) :- M is N - 1, factorial(M, G), F is G * N.";
    let steps =
        ["terms", "catch", "throw", "cleanup", "facts", "rules", "atoms", "globals", "trail"];
    let loops = steps.iter().map(|step| format!("times(150000, {step})"));
    all_succeed(4 << 20, program, loops.chain(["factorial(8000, F), F > 0".to_owned()]).collect());
}

#[test]
fn every_shape_can_be_unified_compared_copied_and_thrown() {
    let size = crate::setting("OXYLOG_SIZE", 100_000);
    let work = "copy_term(T, U), T = U, T == U, compare(=, T, U), T =@= U, term_variables(T, _), garbage_collect, \
                findall(T, true, [V]), catch(throw(V), W, true), nb_setval(k, W), nb_getval(k, X), X = T, sort([T, U], [_])";
    let shapes = ["left", "right", "long", "wide", "shared", "cyclic", "ring"];
    all_succeed(
        1 << 30,
        SHAPES,
        shapes.iter().map(|shape| format!("shape({shape}, {size}, T), {work}")).collect(),
    );
}

#[test]
fn huge_terms_can_be_stored_written_read_and_run() {
    let size = crate::setting("OXYLOG_SIZE", 100_000);
    let stored = ["left", "right", "long", "wide", "shared"].map(|shape| {
        format!("shape({shape}, {size}, T), assertz(fact(T)), assertz((rule(X) :- X = T, !)), fact(T), rule(T), retract(fact(_)), abolish(rule/1)")
    });
    let written = ["left", "right", "long", "sum"].map(|shape| {
        format!("shape({shape}, {size}, T), term_to_atom(T, A), term_to_atom(U, A), T == U")
    });
    let run = ["conjunction", "branches"].map(|shape| {
        format!("shape({shape}, {size}, G), call(G), assertz((body :- G)), body, abolish(body/0)")
    });
    let evaluated = format!(
        "shape(sum, {size}, E), V is E, V =:= {size} + 1, assertz((value(X) :- X is E)), value(V)"
    );
    all_succeed(1 << 30, SHAPES, [&stored[..], &written, &run, &[evaluated]].concat());
}

#[test]
fn clauses_at_the_edge_of_the_compilers_limits_run() {
    let program = "
        wide(N) :- length(Vs, N), H =.. [w|Vs], reverse(Vs, Rs), G =.. [v|Rs], numlist(1, N, Ns), F =.. [v|Ns],
            assertz((H :- G, G)), assertz(F), H, Rs == Ns.
        nested(0, true) :- !.
        nested(N, (\\+ fail -> G ; fail)) :- M is N - 1, nested(M, G).
        many(N) :- length(Vs, N), foldl([V, G0, (same(V, 1), G0)]>>true, Vs, sum_list(Vs, N), G), assertz((m(N) :- G)), m(N).
        same(X, X).";
    let goals =
        ["wide(12)", "wide(300)", "wide(1024)", "many(1000)", "many(5000)"].map(str::to_owned);
    let nested =
        (18..30).map(|depth| format!("nested({depth}, G), assertz((n({depth}) :- G)), n({depth})"));
    all_succeed(256 << 20, program, goals.into_iter().chain(nested).collect());
}

#[test]
fn what_cannot_fit_is_refused_before_it_is_made() {
    let goals = [
        "length(_, 4000000000)",
        "length(L, 3500000), throw(L)",
        "_ is 7**(10**11)",
        "functor(_, f, 200000000)",
        "format(atom(_), \"~*c\", [10000000000, 0'x])",
    ];
    let refused =
        goals.map(|goal| format!("catch(({goal}, fail), error(resource_error(_), _), true)"));
    all_succeed(64 << 20, "", refused.to_vec());
}

#[test]
fn positions_in_long_text_are_exact() {
    let goal = "findall(C, ( between(0, 1279, N), C is 0'α + N mod 24 ), Codes), atom_codes(A, Codes), \
                forall(nth0(N, Codes, C), ( sub_atom(A, N, 1, After, S), char_code(S, C), sub_atom(A, _, 1, After, S) )), \
                sub_atom(A, 1280, 0, 0, '')";
    all_succeed(16 << 20, "", vec![goal.to_owned()]);
}

#[test]
fn positions_in_long_strings_are_exact() {
    let goal = "forall(member(Length, [0, 85, 86, 102, 103, 104, 410, 2000]), ( \
        findall(C, ( between(1, Length, N), I is N * N mod 7 mod 4, nth0(I, `aé→😀`, C) ), Codes), \
        string_codes(S, Codes), string_length(S, Length), string_codes(S, Again), Again == Codes, \
        string_concat(S, \"\\0\\\", Longer), S @< Longer, sub_string(Longer, 0, _, 1, Same), Same == S, \
        Next is Length + 1, \\+ string_code(Next, S, _), sub_string(S, Length, 0, 0, \"\"), \
        forall(nth1(N, Codes, C), ( string_code(N, S, C), After is Length - N, \
            sub_string(S, Before, 1, After, One), string_codes(One, [C]), Before =:= N - 1 )) ))";
    all_succeed(16 << 20, "", vec![goal.to_owned()]);
}

#[test]
fn a_few_huge_clauses_are_reclaimed_as_many_small_ones_are() {
    let goal = "numlist(1, 50000, L), forall(between(1, 50, _), ( assertz(f(L)), retract(f(_)) ))";
    all_succeed(16 << 20, "", vec![goal.to_owned()]);
}
