//! Every predicate that a user can call, with unbound, wrongly typed, extreme and huge arguments:
//! it may succeed, fail, meet a limit or raise a proper error, but it may not panic or hang.

use std::time::Duration;

use oxylog::{Engine, ErrorKind};

use crate::endurance::SHAPES;
use crate::{Random, on_a_small_stack, setting};

const ORDINARY: [&str; 24] = [
    "_",
    "_",
    "0",
    "1",
    "-1",
    "2",
    "1152921504606846975",
    "-9223372036854775808",
    "100000000000000000000",
    "1.5",
    "1r3",
    "a",
    "''",
    "'é\\x0\\'",
    "[]",
    "\"text\"",
    "f(_)",
    "[a|_]",
    "[a|b]",
    "[1, 2]",
    "[a-1, _]",
    "user_output",
    "m:_",
    "a/1",
];

const FORMALS: [&str; 15] = [
    "format_argument_type",
    "instantiation_error",
    "uninstantiation_error",
    "type_error",
    "domain_error",
    "existence_error",
    "permission_error",
    "representation_error",
    "evaluation_error",
    "resource_error",
    "syntax_error",
    "system_error",
    "context_error",
    "format",
    "assertion_error",
];

fn quiet_engine() -> Engine {
    let builder = Engine::builder()
        .output(std::io::sink())
        .error_output(std::io::sink())
        .max_memory((48 << 20) + 200 * setting("OXYLOG_SIZE", 0));
    let mut engine = builder
        .max_inferences(20_000)
        .timeout(Duration::from_micros(50_000 + setting("OXYLOG_SIZE", 0) as u64 / 4))
        .build();
    engine.consult_str(SHAPES).unwrap();
    engine
}

/// Describes what is wrong with the outcome of a goal, if anything is.
fn complaint(engine: &Engine, name: &str, goal: &str) -> Option<String> {
    let mut engine = engine.clone();
    let mut run = || {
        let mut query = engine.query(goal)?.bind("Name", name);
        (0..3).try_for_each(|_| query.advance().map(drop))
    };
    let error = match std::panic::catch_unwind(std::panic::AssertUnwindSafe(&mut run)) {
        Ok(result) => result.err()?,
        Err(_) => return Some(format!("{name}: {goal} panicked")),
    };
    let formal =
        error.term().and_then(|ball| ball.as_compound()).filter(|(name, _)| *name == "error");
    let is_proper = match error.kind() {
        ErrorKind::Exception
            if matches!(name, "throw" | "raise_exception") || error.term().is_none() =>
        {
            true
        }
        ErrorKind::Exception if name == "call_with_time_limit" => true,
        ErrorKind::Exception => formal
            .and_then(|(_, parts)| parts[0].as_compound())
            .is_some_and(|(name, _)| FORMALS.contains(&name)),
        ErrorKind::Limit(_) | ErrorKind::Halt(_) | ErrorKind::Cancelled => true,
        _ => false,
    };
    (!is_proper).then(|| format!("{name}: {goal} gave {error}"))
}

fn call(arguments: &[&str]) -> String {
    format!(
        "Goal =.. [Name{}], call(Goal)",
        arguments.iter().map(|argument| format!(", {argument}")).collect::<String>()
    )
}

#[test]
fn odd_arguments_give_proper_errors() {
    on_a_small_stack(|| {
        let (mut engine, random) = (quiet_engine(), &mut Random(7));
        let mut complaints = Vec::new();
        for (name, arity) in engine.predicates() {
            for _ in 0..setting("OXYLOG_ROUNDS", 6) * arity + 1 {
                let arguments: Vec<&str> = (0..arity).map(|_| random.pick(&ORDINARY)).collect();
                complaints.extend(complaint(&engine, &name, &call(&arguments)));
            }
        }
        assert!(complaints.is_empty(), "{}", complaints.join("\n"));
    });
}

#[test]
fn deep_shared_and_cyclic_arguments_are_survived() {
    on_a_small_stack(|| {
        let shapes =
            ["left", "right", "sum", "conjunction", "long", "wide", "shared", "cyclic", "ring"];
        let (mut engine, random) = (quiet_engine(), &mut Random(8));
        let size = setting("OXYLOG_SIZE", 5000);
        let engines = shapes.map(|shape| {
            let mut maker = Engine::new();
            maker.consult_str(SHAPES).unwrap();
            let mut engine = engine.clone();
            let made = maker.query(&format!("shape({shape}, {size}, T)")).unwrap().first();
            // A cyclic term cannot be passed in, and is quick to make.
            let goal = made.map_or(format!("shape({shape}, 1, T)"), |answer| {
                engine
                    .add_facts("made", [[answer.unwrap().get::<oxylog::Term>("T").unwrap()]])
                    .unwrap();
                "made(T)".to_owned()
            });
            (engine, goal)
        });
        let mut complaints = Vec::new();
        for (name, arity) in engine.predicates() {
            for place in (0..setting("OXYLOG_ROUNDS", 2)).flat_map(|_| 0..arity) {
                let (engine, make) = &engines[random.below(engines.len())];
                let other = |random: &mut Random| {
                    random.pick(&[
                        "_",
                        "_",
                        "_",
                        "T",
                        "[T]",
                        "1",
                        "a",
                        "[]",
                        "user_output",
                        "\"~w\"",
                    ])
                };
                let arguments: Vec<&str> = (0..arity)
                    .map(|index| if index == place { "T" } else { other(random) })
                    .collect();
                complaints.extend(complaint(
                    engine,
                    &name,
                    &format!("{make}, {}", call(&arguments)),
                ));
            }
        }
        assert!(complaints.is_empty(), "{}", complaints.join("\n"));
    });
}

#[test]
fn every_predicate_is_defined_and_documented_once() {
    let mut engine = Engine::builder().on_diagnostic(|problem| panic!("{problem}")).build();
    let all = "findall(Name-Arity-Text, help_text(Name/Arity, _, _, Text), All)";
    let all: Vec<(String, usize, String)> =
        engine.query(all).unwrap().first().unwrap().unwrap().get("All").unwrap();
    assert!(all.iter().all(|(.., text)| text.ends_with('.')));
    for (name, arity) in engine.predicates() {
        let goal = "functor(Head, Name, Arity), predicate_property(Head, implementation_module(Module)), \
                    predicate_property(Head, defined)";
        let answer = engine.query(goal).unwrap().bind("Name", &*name).bind("Arity", arity).first();
        let Some(answer) = answer.unwrap() else { panic!("{name}/{arity} is not defined") };
        let count = all.iter().filter(|entry| entry.0 == name && entry.1 == arity).count();
        let is_left_out = answer.get::<String>("Module").unwrap() == "$unsupported";
        assert!(count == 1 || count == 0 && is_left_out, "{name}/{arity} has {count} help texts");
    }
}
