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

/// The files of Debian's `swi-prolog-test` on the features that oxylog has, each with the number
/// of its tests that must pass. docs/compatibility.md says why the others do not.
const SWI_PROLOG_TESTS: &str = "\
    core/acyclic:42 core/arith:103 core/bags:4 core/bips:44 core/call:44 core/code_type:1 \
    core/db:17 core/dcg:36 core/exception:6 core/expand:7 core/format:9 core/io:7 core/list:1 \
    core/module:5 core/meta_predicate:9 core/op:11 core/read:1 core/sort:31 \
    core/string:25 core/subsumes:19 core/term:50 core/text:59 core/unicode:2 core/unify:7 \
    core/varprops:8 core/write:24 library/aggregate:17 library/apply:12 library/assoc:16 \
    library/dcg_high_order:32 library/error:16 library/lists:1 library/option:4 \
    library/ordsets:8 library/pio:22 library/solution_sequences:7 library/yall:42 \
    rational/rational:13";

#[test]
#[ignore = "needs the package swi-prolog-test"]
fn the_tests_of_swi_prolog_pass() {
    let folder = tempfile::tempdir().unwrap();
    for (name, least) in SWI_PROLOG_TESTS.split(' ').filter_map(|entry| entry.split_once(':')) {
        let file = format!("/usr/lib/swi-prolog/test/Tests/{}.pl", name.replace('/', "/test_"));
        let mut command = Command::new(OXYLOG);
        command.args(["--max-memory", "256M", "--test", &file]).current_dir(folder.path());
        let report =
            String::from_utf8(command.stdin(Stdio::null()).output().unwrap().stderr).unwrap();
        // The last number of the summary counts the tests that passed.
        let passed = report.split_whitespace().rev().find_map(|word| word.parse::<usize>().ok());
        assert!(report.ends_with("passed\n") && passed >= least.parse().ok(), "{file}:\n{report}");
    }
}
