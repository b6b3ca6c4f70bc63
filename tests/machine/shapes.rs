//! Every predicate gives for a huge term what it gives for a small one of the same shape.
//!
//! A goal is run at three small sizes. If its outcome has the same outline at all three, it must
//! have that outline at the huge size too, and every measure of it that grew in a straight line
//! must be on that line.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::Duration;

use oxylog::{Engine, ErrorKind, Term};

use crate::{Random, on_a_small_stack, setting};

const PROGRAM: &str = "
    shape(left, N, T) :- grow(N, z, T, X, f(X, a)).
    shape(right, N, T) :- grow(N, z, T, X, f(a, X)).
    shape(sum, N, T) :- grow(N, 1, T, X, X + 1).
    shape(goals, N, T) :- grow(N, true, T, X, (true, X)).
    shape(long, N, T) :- grow(N, [], T, X, [0'a|X]).
    shape(variables, N, T) :- length(T, N).
    shape(wide, N, T) :- shape(long, N, L), T =.. [w|L].
    shape(shared, N, T) :- grow(N, z, T, X, f(X, X)).
    shape(cyclic, N, End-T) :- grow(N, End, T, X, f(X, a)).
    shape(ring, N, End-T) :- grow(N, End, T, X, [a|X]).
    grow(0, T, T, _, _) :- !.
    grow(N, T0, T, X, Pattern) :- copy_term(X-Pattern, T0-T1), M is N - 1, grow(M, T1, T, X, Pattern).

    % A clause cannot hold a cycle, so it is tied afterwards.
    term(T) :- made(Made), ( Made = End-Open -> End = Open, T = Open ; T = Made ).
    outcome(Goal, Outputs, Outcome) :-
        catch(( call(Goal) -> Outcome = true(Outputs) ; Outcome = false ), Ball, thrown(Ball, Outcome)).
    thrown(Ball, Outcome) :-
        (   subsumes_term(error(_, _), Ball), arg(1, Ball, Formal), callable(Formal)
        ->  functor(Formal, Name, _),
            ( compound(Formal), arg(1, Formal, Kind), atom(Kind) -> true ; Kind = other ),
            Outcome = error(Name, Kind)
        ;   Outcome = ball(Ball)
        ).";

const SHAPES: [&str; 10] =
    ["left", "right", "sum", "goals", "long", "variables", "wide", "shared", "cyclic", "ring"];
/// These spell out numbers or variables, give digests, pad groups, break lines, or are not linear, so their lines bend later.
const UNEVEN: [(&str, usize); 27] = [
    ("atom_json_term", 3),
    ("atom_json_dict", 3),
    ("json_write", 2),
    ("json_write", 3),
    ("json_write_dict", 2),
    ("json_write_dict", 3),
    ("variant_sha1", 2),
    ("profile", 1),
    ("profile", 2),
    ("write_term_to_codes", 3),
    ("put", 1),
    ("xinteger", 3),
    ("atom", 3),
    ("float", 3),
    ("number", 3),
    ("write_to_codes", 2),
    ("write_to_codes", 3),
    ("write_to_chars", 2),
    ("write_to_chars", 3),
    ("base64", 2),
    ("base64", 3),
    ("base64url", 2),
    ("base64url", 3),
    ("base64_encoded", 3),
    ("print_term", 2),
    ("circuit", 1),
    ("pow", 3),
];
const SMALL: [usize; 3] = [4, 8, 12];
/// `_U` is a second term like `_T`.
const OTHERS: [&str; 11] =
    ["_", "_", "_", "_U", "[_T]", "1", "a", "[]", "user_output", "\"~w\"", "true"];

/// Digits are left out, as the names of variables have more of them in a larger heap.
fn letters(text: &[u8]) -> i64 {
    text.iter().filter(|byte| !byte.is_ascii_digit()).count() as i64
}

#[derive(Clone, Default)]
struct Written(Arc<AtomicI64>);

impl Write for Written {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.fetch_add(letters(bytes), Relaxed);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Debug, Default)]
struct Outcome {
    outline: String,
    measures: BTreeMap<String, i64>,
}

impl Outcome {
    fn add(&mut self, measure: &str, amount: i64) {
        match self.measures.get_mut(measure) {
            Some(total) => *total = total.wrapping_add(amount),
            None => _ = self.measures.insert(measure.to_owned(), amount),
        }
    }

    fn sketch(&mut self, term: &Term, depth: usize) {
        let (name, parts) = match term {
            Term::List(items) => ("list", &items[..]),
            Term::Compound(name, items) => (&**name, &items[..]),
            Term::Atom(name)
                if name.len() < 32 && letters(name.as_bytes()) == name.len() as i64 =>
            {
                (&**name, &[][..])
            }
            Term::Integer(value) => {
                self.add(&format!("the integer at {}", self.outline.len()), *value);
                ("integer", &[][..])
            }
            Term::Variable(_) => ("_", &[][..]),
            _ => ("constant", &[][..]),
        };
        self.outline += &format!("{name}(");
        parts
            .iter()
            .take(if depth > 0 { 3 } else { 0 })
            .for_each(|part| self.sketch(part, depth - 1));
        self.outline += ")";
    }

    /// Counts the nodes of each name, and the letters of all text.
    fn measure(&mut self, term: &Term) {
        let mut waiting = vec![term];
        while let Some(term) = waiting.pop() {
            match term {
                Term::List(items) | Term::Compound(_, items) => {
                    self.add(term.as_compound().map_or("[]", |parts| parts.0), items.len() as i64);
                    waiting.extend(items);
                }
                Term::Atom(text) | Term::String(text) => self.add("text", letters(text.as_bytes())),
                Term::Variable(_) => self.add("_", 1),
                _ => self.add("numbers", 1),
            }
        }
    }
}

struct Bench {
    shape: &'static str,
    size: usize,
    engine: Engine,
    written: Written,
}

impl Bench {
    fn new(shape: &'static str, size: usize) -> Bench {
        let written = Written::default();
        let mut engine = Engine::builder()
            .output(written.clone())
            .error_output(io::sink())
            .max_memory((16 << 20) + 1000 * size)
            .max_inferences(5000 + 100 * size as u64)
            // Only so that work which is quadratic by its nature ends in a long run.
            .timeout(Duration::from_secs(5))
            .build();
        engine.consult_str(PROGRAM).unwrap();
        assert!(engine.run(&format!("shape({shape}, {size}, T), assertz(made(T))")).unwrap());
        // The libraries are loaded once, and not by each clone.
        for (name, arity) in engine.predicates() {
            let query = engine.query("functor(G, Name, Arity), predicate_property(G, defined)");
            query.unwrap().bind("Name", name).bind("Arity", arity).advance().unwrap();
        }
        assert!(engine.run("set_random(seed(1))").unwrap());
        Bench { shape, size, engine, written }
    }

    /// `None` if it meets the limit on inferences or time, or ends the query.
    fn run(&self, name: &str, arguments: &[&str]) -> Option<Outcome> {
        let named = |(index, &argument): (usize, &&str)| match argument {
            "_" => format!("_V{index}"),
            _ => argument.to_owned(),
        };
        let arguments: Vec<String> = arguments.iter().enumerate().map(named).collect();
        let outputs: Vec<&str> =
            arguments.iter().map(String::as_str).filter(|text| text.starts_with("_V")).collect();
        let second = if arguments.iter().any(|text| text == "_U") { "term(_U)" } else { "true" };
        let text = format!(
            "assertz((case(Name, Outcome) :- term(_T), {second}, _G =.. [Name, {}], outcome(_G, [{}], Outcome)))",
            arguments.join(", "),
            outputs.join(", ")
        );
        let mut engine = self.engine.clone();
        assert!(engine.run(&text).unwrap());
        self.written.0.store(0, Relaxed);
        let mut outcome = Outcome::default();
        match engine.query("case(Name, Outcome)").unwrap().bind("Name", name).first() {
            Ok(answer) => {
                let term: Term = answer?.get("Outcome").unwrap();
                outcome.sketch(&term, 3);
                if self.shape != "shared" {
                    outcome.measure(&term);
                }
            }
            Err(error) if error.kind() == ErrorKind::Conversion => outcome.outline += "cyclic",
            Err(error) if error.kind() == ErrorKind::Limit(oxylog::Limit::Memory) => {
                outcome.outline += NO_MEMORY
            }
            Err(_) => return None,
        }
        outcome.add("output", self.written.0.load(Relaxed));
        Some(outcome)
    }
}

const NO_MEMORY: &str = "error(resource_error()memory())";

/// Other arguments with which the goal succeeds, if a few tries find some.
fn choose_arguments(
    bench: &Bench,
    (name, arity, place): (&str, usize, usize),
    random: &mut Random,
) -> Vec<&'static str> {
    let mut with = |others: &[&'static str]| -> Vec<&'static str> {
        (0..arity).map(|index| if index == place { "_T" } else { random.pick(others) }).collect()
    };
    let mut tries = [with(&["_"]), with(&["_U", "_"]), with(&OTHERS), with(&OTHERS), with(&OTHERS)];
    tries.swap(0, random.below(2));
    let succeeds = |arguments: &&Vec<&str>| {
        bench.run(name, arguments).is_some_and(|outcome| !outcome.outline.starts_with("error"))
    };
    tries.iter().find(succeeds).unwrap_or(&tries[0]).clone()
}

/// How the huge outcome departs from what the small ones foretell, if it does.
fn departure(small: &[Outcome], huge: &Outcome, bench: &Bench, goal: &str) -> Option<String> {
    if huge.outline != small[0].outline {
        // One huge term repeated for each part of another is as large as a shared one unfolded.
        let may_explode = bench.shape == "shared" || goal.contains("_U");
        // The arity of a predicate and the length of a file's name have limits of their own.
        let is_too_long = ["long", "wide", "variables"].contains(&bench.shape)
            && huge.outline.contains("representation_error");
        let cannot_fit = is_too_long || huge.outline == NO_MEMORY && may_explode;
        return (!cannot_fit).then(|| format!("{:.200}, not {}", huge.outline, small[0].outline));
    }
    small[0].measures.keys().find_map(|measure| {
        let of =
            |outcome: &Outcome| i128::from(outcome.measures.get(measure).copied().unwrap_or(0));
        let slope = of(&small[1]) - of(&small[0]);
        let expected = of(&small[0]) + slope * (bench.size / SMALL[0] - 1) as i128;
        let is_wrong = of(&small[2]) - of(&small[1]) == slope && of(huge) != expected;
        is_wrong.then(|| format!("{} for `{measure}`, not {expected}", of(huge)))
    })
}

/// A long run may leave out the libraries, with `OXYLOG_PROPERTY=built_in`.
fn predicates() -> Vec<(String, usize)> {
    let property = std::env::var("OXYLOG_PROPERTY").unwrap_or("_".to_owned());
    let goal = format!("functor(G, Name, Arity), predicate_property(G, {property})");
    let mut engine = Engine::new();
    let mut all = engine.predicates();
    all.retain(|(name, arity)| !UNEVEN.contains(&(name, *arity)));
    all.retain(|(name, arity)| {
        let query = engine.query(&goal).unwrap();
        query.bind("Name", name.as_str()).bind("Arity", *arity).advance().unwrap()
    });
    all
}

#[test]
fn huge_terms_give_the_answers_that_small_ones_foretell() {
    on_a_small_stack(|| {
        let (size, every) = (setting("OXYLOG_SIZE", 2000), setting("OXYLOG_ONE_IN", 12));
        let (mut random, mut wrong, mut checked) = (Random(9), 0, 0);
        let mut successes = 0;
        let predicates = predicates();
        for shape in SHAPES {
            let small = SMALL.map(|size| Bench::new(shape, size));
            let huge = Bench::new(shape, size.next_multiple_of(SMALL[0]));
            for (name, arity) in predicates.iter().cloned() {
                for place in 0..arity {
                    if random.below(every) > 0 {
                        continue;
                    }
                    let arguments = choose_arguments(&small[0], (&name, arity, place), &mut random);
                    let outcomes = small.iter().map(|bench| bench.run(&name, &arguments));
                    let Some(outcomes) = outcomes.collect::<Option<Vec<_>>>() else { continue };
                    let goal = format!("{shape}: {name}({})", arguments.join(", "));
                    let Some(outcome) = huge.run(&name, &arguments) else {
                        println!("{goal} meets a limit");
                        continue;
                    };
                    if outcomes.iter().all(|other| other.outline == outcomes[0].outline) {
                        checked += 1;
                        successes += usize::from(outcome.outline.starts_with("true"));
                        if let Some(how) = departure(&outcomes, &outcome, &huge, &goal) {
                            println!("{goal} gave {how}");
                            wrong += 1;
                        }
                    }
                }
            }
            println!(
                "{checked} goals checked, of which {successes} succeed, up to the shape {shape}"
            );
        }
        assert_eq!(wrong, 0);
        assert!(successes * every > predicates.len(), "only {successes} goals succeeded");
    });
}
