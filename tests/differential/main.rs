//! Puts the same generated goals to oxylog and to SWI-Prolog and GNU Prolog, which must be
//! installed: `cargo test --test differential -- --ignored`.

use std::process::{Command, Stdio};

const OXYLOG: &str = env!("CARGO_BIN_EXE_oxylog");
const ANSWER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/differential/answer.pl");
const GENERATE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/differential/generate.pl");
const GOALS_PER_TOPIC: usize = 1000;

fn output_of(command: &mut Command) -> String {
    let output = command.env("LC_ALL", "C.UTF-8").stdin(Stdio::null()).output();
    let output = output.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Each command gets the goal that answers the file as its last argument.
fn compare(dialect: &str, ours: &[&str], oracle: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    let request = format!("generate({dialect}, 1, {GOALS_PER_TOPIC})");
    let goals = output_of(Command::new(OXYLOG).args([GENERATE, "-g", &request]));
    std::fs::write(folder.path().join("goals"), &goals).unwrap();
    let [found, expected] = [ours, oracle].map(|words| {
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).arg("answer_all(goals), halt").current_dir(folder.path());
        let output = output_of(&mut command);
        let answers = output.lines().filter(|line| line.starts_with("=> ")).map(str::to_owned);
        answers.collect::<Vec<_>>()
    });
    let count = goals.lines().count();
    assert!(count > GOALS_PER_TOPIC && found.len() == count && expected.len() == count);
    let differences: Vec<String> = (goals.lines().zip(found.iter().zip(&expected)))
        .filter(|(_, (found, expected))| found != expected)
        .map(|(goal, (found, expected))| format!("{goal}\n  oxylog {found}\n  oracle {expected}"))
        .collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
#[ignore = "needs SWI-Prolog"]
fn the_everyday_dialect_agrees_with_swi_prolog() {
    compare("everyday", &[OXYLOG, ANSWER, "-g"], &["swipl", "-s", ANSWER, "-g"]);
}

#[test]
#[ignore = "needs GNU Prolog"]
fn the_standard_dialect_agrees_with_gnu_prolog() {
    let oracle = ["gprolog", "--consult-file", ANSWER, "--entry-goal"];
    compare("standard", &[OXYLOG, "--iso", ANSWER, "-g"], &oracle);
}
