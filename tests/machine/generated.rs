//! Random programs give the same answers, in the same order, on the machine and on the reference
//! interpreter: compiled, not optimised, dynamic, collecting at every call, and with goals woken
//! in the middle of clauses.

use oxylog::{Engine, Term};

use crate::reference::{Interpreter, Stop};
use crate::{Case, Random};

const PREDICATES: [(&str, usize); 4] = [("p", 3), ("q", 2), ("r", 3), ("s", 1)];
const VARIABLES: usize = 6;

fn variable(random: &mut Random) -> Term {
    Term::Variable(random.below(VARIABLES))
}

fn term(random: &mut Random, depth: usize) -> Term {
    match random.below(if depth == 0 { 9 } else { 13 }) {
        0..=4 => variable(random),
        5..=7 => Term::from(random.below(3)),
        8 => Term::atom(random.pick(&["a", "[]"])),
        shape => {
            let (name, arity) = [("f", 1), ("g", 2), (".", 2), (".", 2)][shape - 9];
            Term::compound(name, (0..arity).map(|_| term(random, depth - 1)))
        }
    }
}

fn expression(random: &mut Random) -> Term {
    match random.below(5) {
        0 => Term::compound(random.pick(&["+", "-"]), [expression(random), expression(random)]),
        1 | 2 => variable(random),
        _ => Term::from(random.below(3)),
    }
}

fn call(random: &mut Random, (name, arity): (&str, usize)) -> Term {
    let depth = random.pick(&[2, 2, 3]);
    Term::compound(name, (0..arity).map(|_| term(random, depth)))
}

/// A goal calls only the predicates from `first` on, so every program ends.
fn goal(random: &mut Random, first: usize, depth: usize) -> Term {
    let inner = |random: &mut Random| goal(random, first, depth - 1);
    let pair = |name: &str, left: Term, right: Term| Term::compound(name, [left, right]);
    match random.below(if depth == 0 { 16 } else { 36 }) {
        0..=3 if first < PREDICATES.len() => {
            let predicate = random.pick(&PREDICATES[first..]);
            call(random, predicate)
        }
        0..=5 => pair("=", variable(random), term(random, 2)),
        6 => pair(random.pick(&["==", "\\==", "\\="]), variable(random), term(random, 1)),
        7 => Term::compound(
            random.pick(&["var", "nonvar", "integer", "compound"]),
            [variable(random)],
        ),
        8 => pair(random.pick(&["<", ">=", "=:="]), expression(random), expression(random)),
        9 => pair("is", variable(random), expression(random)),
        10 | 11 => Term::atom("!"),
        12 => Term::atom(random.pick(&["true", "true", "fail"])),
        13 => call(random, ("d", 2)),
        14 => Term::compound(random.pick(&["assertz", "retract"]), [call(random, ("d", 2))]),
        15 if random.below(3) == 0 => Term::compound("throw", [call(random, ("ball", 1))]),
        15 => Term::atom("true"),
        16..=25 => pair(",", inner(random), inner(random)),
        26 | 27 => pair(";", inner(random), inner(random)),
        28..=30 => pair(
            ";",
            pair(random.pick(&["->", "->", "*->"]), inner(random), inner(random)),
            inner(random),
        ),
        31 => pair("->", inner(random), inner(random)),
        32 | 33 => Term::compound(random.pick(&["\\+", "once", "call"]), [inner(random)]),
        34 => Term::compound("findall", [term(random, 1), inner(random), variable(random)]),
        _ => Term::compound("catch", [inner(random), call(random, ("ball", 1)), inner(random)]),
    }
}

fn clause(random: &mut Random, index: usize) -> (Term, Term) {
    let mut body = goal(random, index + 1, 3);
    // Guards and cuts after the head are what clause selection looks at.
    if random.below(3) == 0 {
        body = Term::compound(",", [Term::atom("!"), body]);
    }
    for _ in 0..random.pick(&[0, 0, 0, 1, 1, 1, 2]) {
        body = Term::compound(",", [goal(random, PREDICATES.len(), 0), body]);
    }
    (call(random, PREDICATES[index]), body)
}

/// The term's text, with its variables named in order.
fn canonical(engine: &mut Engine, term: &Term) -> String {
    let answer = engine.query("X = X").unwrap().bind("X", term).first().unwrap().unwrap();
    let text = answer.get::<Term>("X").unwrap().to_string();
    if text.starts_with("error(") { "error".to_owned() } else { text }
}

fn expected(
    printer: &mut Engine,
    clauses: &[(Term, Term)],
    queries: &[Term],
) -> Option<Vec<String>> {
    let mut interpreter = Interpreter::default();
    clauses.iter().for_each(|(head, body)| interpreter.add(head.clone(), body.clone()));
    let mut events = Vec::new();
    for query in queries {
        let mut record = |this: &mut Interpreter| {
            events.push(this.value(query));
            Ok(())
        };
        match interpreter.call(query, &mut record) {
            Err(Stop::Throw(ball, _)) => events.push(ball),
            Err(_) => return None,
            Ok(()) => {}
        }
    }
    Some(events.iter().map(|event| canonical(printer, event)).collect())
}

/// Gives `watch/1`, after which binding any variable of a term wakes a goal that changes nothing.
const WATCHER: &str = "
    watch(Term) :- term_variables(Term, Variables), maplist(watch_one, Variables).
    watch_one(Variable) :- put_attr(Variable, user, watched).
    attr_unify_hook(_, Value) :- watch(Value).
";

fn actual(printer: &mut Engine, program: &str, queries: &[Term]) -> Vec<String> {
    let mut engine = Engine::new();
    engine.consult_str(&format!(":- dynamic watching/0.\n{WATCHER}{program}")).unwrap();
    let mut events = Vec::new();
    for query in queries {
        for answer in engine
            .query("( watching -> watch(Goal) ; true ), call(Goal)")
            .unwrap()
            .bind("Goal", query)
        {
            let event = answer.map_or_else(
                |error| error.term().unwrap().clone(),
                |answer| answer.get("Goal").unwrap(),
            );
            events.push(canonical(printer, &event));
        }
    }
    events
}

fn check(seeds: std::ops::Range<u64>) {
    let settings = [
        "true",
        "set_prolog_flag(optimise, false)",
        "dynamic((p/3, q/2, r/3, s/1))",
        crate::STRESS,
        "set_prolog_flag(gc_stress, true), assertz(watching)",
    ];
    let (mut printer, mut compared, mut events) = (Engine::new(), 0, 0);
    for seed in seeds.clone() {
        let random = &mut Random(seed);
        let mut clauses = vec![(call(random, ("d", 2)), Term::atom("true"))];
        for index in 0..PREDICATES.len() {
            clauses.extend((0..2 + random.below(4)).map(|_| clause(random, index)));
        }
        let mut queries: Vec<Term> = PREDICATES
            .iter()
            .flat_map(|&predicate| [call(random, predicate), call(random, predicate)])
            .collect();
        queries.extend([
            goal(random, 0, 3),
            Term::compound("d", [Term::Variable(0), Term::Variable(1)]),
        ]);
        let Some(expected) = expected(&mut printer, &clauses, &queries) else { continue };
        let text: String = clauses
            .iter()
            .map(|(head, body)| format!("{} .\n", Term::compound(":-", [head, body])))
            .collect();
        // Each setting in turn is also tried with machine code.
        let native = format!("{}, {}", crate::NATIVE, settings[compared % settings.len()]);
        for setting in settings.into_iter().chain([&*native]) {
            let program = format!(":- dynamic d/2.\n:- {setting}.\n{text}");
            let _case = Case(format!("seed {seed}\n{program}\n{queries:?}"));
            assert_eq!(actual(&mut printer, &program, &queries), expected);
        }
        (compared, events) = (compared + 1, events + expected.len());
    }
    assert!(
        compared * 5 > seeds.count() && events > 5 * compared,
        "only {compared} programs and {events} answers"
    );
}

#[test]
fn the_machine_agrees_with_the_reference() {
    let count = crate::setting("OXYLOG_PROGRAMS", 1500) as u64;
    std::thread::Builder::new()
        .stack_size(256 << 20)
        .spawn(move || check(0..count))
        .unwrap()
        .join()
        .unwrap();
}
