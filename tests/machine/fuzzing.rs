//! Random programs that mix coroutines, cuts, exceptions, cleanup goals, `setarg/3` and collections.
//! Each must leave the machine sound, which a build with debug assertions checks at every access, and
//! must give the same answers and output however often it is collected, and in either tier.
//!
//! A long run can meet one known difference between the tiers: a clause that reads a variable before
//! and after replacing the argument in which it lives. `docs/compatibility.md` describes it.

use oxylog::{Engine, ErrorKind};

use crate::{Case, NATIVE, NATIVE_STRESS, Random, STRESS, setting};

const PREDICATES: usize = 5;

const SUPPORT: &str = "
    :- dynamic d/1.
    note(X) :- nb_getval(notes, Notes), nb_setval(notes, [X|Notes]).
    garbage :- numlist(1, 50, _).
    attr_unify_hook(Goal, _) :- Goal.
    run(Goal, Answers, Notes) :-
        nb_setval(notes, []), nb_setval(kept, box(0)), b_setval(held, 0),
        % The cut after the last answer runs cleanup goals, which may throw too.
        findall(Goal-Ball, catch(limit(20, catch(Goal, Ball, true)), Ball, true), Found),
        copy_term(Found, Answers, _), nb_getval(notes, Notes).
";

/// In a pattern, `V` stands for a variable, `T` for a term, `G` for a goal and `N` for a digit.
const TERMS: [&str; 14] = [
    "V",
    "V",
    "V",
    "V",
    "N",
    "N",
    "a",
    "[]",
    "1.5",
    "\"text\"",
    "100000000000000000000",
    "f(T, T)",
    "[T|T]",
    "box(T)",
];

const LEAVES: [&str; 32] = [
    "V = T",
    "V = T",
    "V = T",
    "V = N",
    "V = f(V, V)",
    "V \\= T",
    "V == V",
    "var(V)",
    "nonvar(V)",
    "!",
    "!",
    "true",
    "fail",
    "note(N)",
    "note(N)",
    "member(V, [T, T])",
    "between(0, 2, V)",
    "sub_atom(ab, V, 1, _, _)",
    "dif(V, T)",
    "garbage",
    "garbage_collect",
    "throw(box(T))",
    "( compound(V) -> true ; V = box(N) )",
    "( X = box(T), setarg(1, X, T) -> true ; true )",
    "( compound(Y) -> setarg(1, Y, T) ; Y = box(N) )",
    "( compound(Z) -> nb_setarg(1, Z, T) ; Z = box(N) )",
    "b_setval(held, T)",
    "b_getval(held, V)",
    "nb_getval(kept, V)",
    "copy_term(V, V)",
    "( integer(X) -> V is X + N ; arg(_, f(T, T), V) )",
    "( retract(d(V)) ; assertz(d(N)) )",
];

const CONTROL: [&str; 24] = [
    "G, G",
    "G, G",
    "G, G",
    "G, G",
    "G, G",
    "G, G, G",
    "G ; G",
    "G -> G ; G",
    "G -> G ; G",
    "V = T -> G ; G",
    "G *-> G ; G",
    "\\+ G",
    "once(G)",
    "call(G)",
    "findall(T, G, V)",
    "forall(G, G)",
    "catch(G, box(V), G)",
    "catch(G, _, G)",
    "setup_call_cleanup(G, G, G)",
    "freeze(V, G)",
    "freeze(V, G), G",
    "when(ground(V), G)",
    "var(W) -> put_attr(W, user, G) ; true",
    "call_with_inference_limit(G, 100000000, _)",
];

/// A goal calls only the predicates from `first` on.
fn expand(random: &mut Random, pattern: &str, first: usize, depth: usize) -> String {
    let mut letter = |letter: char| match letter {
        'V' => random.pick(&["W", "X", "Y", "Z", "A"]).to_owned(),
        'N' => random.below(3).to_string(),
        'T' => {
            let term = random.pick(&TERMS[..if depth == 0 { 11 } else { 14 }]);
            expand(random, term, first, depth.min(2).saturating_sub(1))
        }
        'G' => {
            let goal = match random.below(if depth < 2 { 4 } else { 10 }) {
                0 if first < PREDICATES => {
                    &format!("p{}(T, T)", first + random.below(PREDICATES - first))
                }
                0..4 => random.pick(&LEAVES),
                _ => random.pick(&CONTROL),
            };
            format!("( {} )", expand(random, goal, first, depth.max(2) - 1))
        }
        other => other.to_string(),
    };
    pattern.chars().map(&mut letter).collect()
}

fn program(random: &mut Random) -> String {
    let mut text = String::from(":- style_check(-singleton).\n");
    for index in 0..PREDICATES {
        for _ in 0..=random.below(3) {
            text += &format!("p{index}{}.\n", expand(random, "(V, T) :- G, G", index + 1, 4));
        }
    }
    text
}

/// What each predicate gives, or `None` where it met a limit.
fn outcomes(base: &Engine, setting: &str, program: &str) -> Vec<Option<String>> {
    let mut engine = base.clone();
    engine.consult_str(&format!(":- {setting}.\n{program}")).unwrap();
    let outcome = |index| {
        let mut query = engine.query(&format!("run(p{index}(_, _), Answers, Notes)")).unwrap();
        match query.advance() {
            Ok(true) => query.show(None).ok(),
            Err(error) if matches!(error.kind(), ErrorKind::Limit(_)) => None,
            other => panic!("{other:?} from p{index}"),
        }
    };
    (0..PREDICATES).map(outcome).collect()
}

#[test]
fn programs_of_mixed_control_keep_the_machine_sound() {
    let mut base = Engine::builder().max_inferences(20_000).max_memory(64 << 20).build();
    base.consult_str(SUPPORT).unwrap();
    assert!(
        base.run("dif(_, _), when(ground(_), true), freeze(_, true), run(true, _, _)").unwrap()
    );
    let (first, count) = (setting("OXYLOG_SEED", 0), setting("OXYLOG_PROGRAMS", 400));
    let mut compared = 0;
    for seed in first..first + count {
        let program = program(&mut Random(seed as u64));
        let _case = Case(format!("seed {seed}\n{program}"));
        let expected = outcomes(&base, "set_prolog_flag(jit, false)", &program);
        for setting in [STRESS, NATIVE, NATIVE_STRESS] {
            let actual = outcomes(&base, setting, &program);
            // After a limit, the two may have different clauses of `d/1`.
            let pairs = expected.iter().zip(&actual).map_while(|(a, b)| a.as_ref().zip(b.as_ref()));
            for (expected, actual) in pairs {
                assert_eq!(expected, actual, "{setting}");
                compared += 1;
            }
        }
        outcomes(&base, "set_prolog_flag(optimise, false)", &program);
        outcomes(&base, "dynamic((p0/2, p1/2, p2/2, p3/2, p4/2))", &program);
    }
    assert!(compared > 9 * count, "{compared}");
}
