//! Machine code against the interpreter: the same answers, errors and counts, within the same limits.

use oxylog::{Engine, ErrorKind, Limit};

use crate::{Case, NATIVE, answers};

/// An engine that interprets the program, and one that runs it as machine code.
fn both(program: &str) -> [Engine; 2] {
    ["set_prolog_flag(jit, false)", NATIVE].map(|setting| {
        let mut engine = Engine::new();
        engine.consult_str(program).unwrap();
        assert!(engine.run(setting).unwrap());
        engine
    })
}

fn assert_alike(engines: &mut [Engine; 2], goal: &str) {
    let _case = Case(goal.to_owned());
    let [expected, actual] = engines.each_mut().map(|engine| answers(engine, goal));
    assert!(expected.len() > 1, "{expected:?}");
    assert_eq!(expected.len(), actual.len());
    expected.iter().zip(&actual).for_each(|(expected, actual)| assert_eq!(expected, actual));
}

/// Around zero, the width of a shift, the end of exact floats and the end of small integers.
const INTEGERS: [&str; 19] = [
    "0",
    "1",
    "-1",
    "2",
    "3",
    "-3",
    "7",
    "-8",
    "10",
    "60",
    "61",
    "64",
    "1000003",
    "4294967296",
    "9007199254740993",
    "1152921504606846975",
    "-1152921504606846976",
    "1152921504606846976",
    "-999999999999999999",
];
const OTHERS: &str = "0.0, -0.0, 2.5, -3.0, 1.0e308, 1.0e-308, inf, nan, 1r3, 1+2, a, _, \"s\"";

#[test]
fn arithmetic_is_the_same_at_every_edge() {
    let functions = "+ - * / // div mod rem << >> /\\ \\/ xor min max".split(' ');
    let mut bodies: Vec<String> =
        ["Z is -X", "Z is abs(X)", "Z is \\X", "Z is X"].map(String::from).into();
    for right in ["Y"].iter().chain(&INTEGERS) {
        let small = |name: &&str| *name != "<<" || right.len() < 4 && *right != "Y";
        bodies
            .extend(functions.clone().filter(small).map(|name| format!("Z is {name}(X, {right})")));
        for name in ["<", "=<", ">", ">=", "=:=", "=\\="] {
            bodies.push(format!("( X {name} {right} -> Z = yes ; Z = no )"));
        }
    }
    bodies.push("integer(Y), Y < 100, Z is X << Y".into());
    let mut program = format!(
        ":- style_check(-singleton).
        value(X) :- member(Y, [{}, {OTHERS}]), ( Y == inf -> X is inf ; Y == nan -> X is nan ; X = Y ).
        tried(Goal, Z) :- catch(Goal, error(Z, _), true).\n",
        INTEGERS.join(", ")
    );
    for (number, body) in bodies.iter().enumerate() {
        program += &format!("f{number}(X, Y, Z) :- {body}.\n");
    }
    let mut engines = both(&program);
    for (number, body) in bodies.iter().enumerate() {
        let _case = Case(body.clone());
        let right = if body.contains('Y') { "value(Y)" } else { "true" };
        assert_alike(&mut engines, &format!("value(X), {right}, tried(f{number}(X, Y, Z), Z)"));
    }
}

#[test]
fn tests_and_comparisons_are_the_same_for_every_kind_of_term() {
    let types =
        "var nonvar atom number integer float atomic compound callable string rational is_list";
    let mut bodies: Vec<String> = types.split(' ').map(|name| format!("{name}(X)")).collect();
    bodies.extend(
        [
            "X == Y",
            "X \\== Y",
            "X @< Y",
            "X @>= Y",
            "X = Y",
            "X \\= Y",
            "X = f(_)",
            "X = [_|_]",
            "X == a",
            "X = a",
            "X = [Y, 1|Y]",
            "X = f(Y)",
            "compare(O, X, Y), O \\== (<)",
            "integer(X), integer(Y)",
            "nonvar(X), functor(X, Y, _)",
            "compound(X), arg(1, X, Y)",
        ]
        .map(String::from),
    );
    let mut program = String::from(
        ":- style_check(-singleton).
        term(X) :- member(X, [_, a, [], 1, 2, 1.5, 1r3, 100000000000000000000, \"s\", f(_), f(1), g(1), [a], [_|_]]).
        term(X) :- freeze(X, true).
        term(X) :- freeze(X, fail).
        term(X) :- freeze(X, true), X = f(1).
        key(a, 1). key(b, 2). key(1, 3). key(1.5, 4). key(f(_), 5). key(g(_), 6). key([_|_], 7).
        key(\"s\", 8). key(h(_, _), 9). key([], 10). key(100000000000000000000, 11).\n",
    );
    for (number, body) in bodies.iter().enumerate() {
        program += &format!("t{number}(X, Y, Z) :- ( {body} -> Z = yes ; Z = no ).\n");
        program += &format!("u{number}(X, Y, yes) :- {body}.\nu{number}(_, _, also).\n");
    }
    let mut engines = both(&program);
    assert_alike(&mut engines, "term(X), key(X, N)");
    for number in 0..bodies.len() {
        for name in ["t", "u"] {
            assert_alike(&mut engines, &format!("term(X), term(Y), {name}{number}(X, Y, Z)"));
        }
    }
}

#[test]
fn closures_take_their_arguments_alike() {
    let mut program = String::from("other:p(Other) :- Other = other.\n");
    for arity in 1..14 {
        let arguments: Vec<String> = (1..arity).map(|number| format!("A{number}")).collect();
        let before: String = arguments.iter().map(|name| format!("{name}, ")).collect();
        program += &format!("p({before}[{}]).\n", arguments.join(", "));
    }
    let mut engines = both(&program);
    let goal = "member(Module, [[], [user], [other], [other, user], [_], [1]]), between(0, 9, Own), \
        between(0, 3, Extra), findall(N, between(1, Own, N), Ns), Closure =.. [p|Ns], \
        foldl([M, G, M:G]>>true, Module, Closure, Qualified), length(More, Extra), \
        append(More, _, [a, b, c]), append([call, Qualified|More], [Result], Parts), Call =.. Parts, \
        between(1, 2, _), catch(Call, error(Result, _), true)";
    assert_alike(&mut engines, goal);
}

const QUEENS: &str = "
    queens(N, Qs) :- numlist(1, N, Ns), place(Ns, [], Qs).
    place([], Qs, Qs).
    place(Ns, Placed, Qs) :- select(Q, Ns, Rest), safe(Placed, Q, 1), place(Rest, [Q|Placed], Qs).
    safe([], _, _).
    safe([P|Ps], Q, D) :- abs(P - Q) =\\= D, E is D + 1, safe(Ps, Q, E).
    count(0) :- !.
    count(N) :- M is N - 1, count(M).
    grow(List) :- grow([x|List]).
    spin :- spin.
";

#[test]
fn inferences_are_counted_alike() {
    let goal = "queens(4, _), statistics(inferences, _A), queens(6, Qs), count(3000), \
                statistics(inferences, _B), N is _B - _A";
    assert_alike(&mut both(QUEENS), goal);
}

#[test]
fn limits_stop_machine_code() {
    let limited = [
        (Engine::builder().max_inferences(100_000), "spin", ErrorKind::Limit(Limit::Inferences)),
        (
            Engine::builder().timeout(std::time::Duration::from_millis(30)),
            "spin",
            ErrorKind::Limit(Limit::Time),
        ),
        (Engine::builder().max_memory(8 << 20), "grow([])", ErrorKind::Limit(Limit::Memory)),
    ];
    for (builder, goal, kind) in limited {
        let mut engine = builder.build();
        engine.consult_str(QUEENS).unwrap();
        assert!(engine.run(NATIVE).unwrap());
        assert_eq!(engine.run(goal).unwrap_err().kind(), kind);
    }
}

#[test]
fn a_hot_predicate_may_be_redefined_while_it_runs() {
    let mut engine = Engine::new();
    let program = "
        loop(N, R) :- step(N, M), ( M =:= 0 -> R = old ; loop(M, R) ).
        step(N, M) :- M is N - 1, ( M =:= 10 -> abolish(loop/2), assertz(loop(_, new)) ; true ).";
    engine.consult_str(program).unwrap();
    assert_eq!(answers(&mut engine, "loop(3000000, R)"), ["R = new"]);
}

#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod where_there_is_a_back_end {
    use super::*;

    /// The pages, to the nearest, that running a goal adds to an engine for good.
    fn growth(engine: &mut Engine, goal: &str) -> isize {
        let before = engine.memory_used();
        assert!(engine.run(goal).unwrap());
        (engine.memory_used() as isize - before as isize + 2048).div_euclid(4096)
    }

    #[test]
    fn only_hot_code_is_compiled_and_it_is_charged_shared_and_freed() {
        let [mut interpreter, mut engine] = [false, true].map(|allowed| {
            let mut engine = Engine::builder().jit(allowed).build();
            engine.consult_str(QUEENS).unwrap();
            assert!(engine.run("count(1), garbage_collect").unwrap());
            engine
        });
        let mut clone = engine.clone();
        assert_eq!(growth(&mut interpreter, "count(3000000)"), 0);
        assert_eq!(growth(&mut engine, "count(1000)"), 0);
        assert_eq!(growth(&mut engine, "count(3000000)"), 1);
        assert_eq!(growth(&mut clone, "count(3000000)"), 0);
        drop(clone);
        let abolish = "abolish(count/1), garbage_collect";
        assert_eq!(growth(&mut engine, abolish), growth(&mut interpreter, abolish) - 1);
    }

    #[test]
    fn no_page_is_both_writable_and_executable() {
        let [_, mut engine] = both(QUEENS);
        assert!(engine.run("queens(6, _)").unwrap());
        let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
        let anonymous = maps.lines().filter(|line| line.split_whitespace().count() == 5);
        assert!(anonymous.clone().any(|line| line.contains(" r-xp ")));
        assert!(!maps.contains(" rwx"), "{maps}");
    }
}
