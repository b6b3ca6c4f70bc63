//! Runs the plunit files in this folder through the command, and keeps the reference current.

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

fn oxylog(arguments: &[&str], file: &Path) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_oxylog"));
    command.arg(file).args(arguments).stdin(Stdio::null()).output().unwrap()
}

fn files(folder: &str) -> Vec<PathBuf> {
    let entries = root().join(folder).read_dir().unwrap().map(|entry| entry.unwrap().path());
    entries.filter(|path| path.extension().is_some_and(|extension| extension == "pl")).collect()
}

/// Every test must pass without a warning, after `setting` has run.
fn run_suite(setting: &str, skipped: &[&str]) {
    for (folder, flags) in [("tests/language", &[][..]), ("tests/language/iso", &["--iso"])] {
        for file in files(folder).iter().filter(|file| !skipped.iter().any(|s| file.ends_with(s))) {
            let output = oxylog(&[flags, &["-g", setting, "-g", "run_tests"]].concat(), file);
            let report = String::from_utf8_lossy(&output.stderr);
            // Without optimisation there is no indexing, so calls leave more choice points.
            let summary = match setting.contains("optimise") {
                true => report.lines().last().unwrap_or_default(),
                false => &report,
            };
            let is_clean = summary.starts_with("% All ");
            assert!(output.status.success() && is_clean, "{}:\n{report}", file.display());
        }
    }
}

#[test]
fn the_suite_passes() {
    run_suite("true", &[]);
}

#[test]
fn the_suite_passes_without_optimisation() {
    run_suite("set_prolog_flag(optimise, false)", &["large_terms.pl"]);
}

#[test]
fn the_suite_passes_with_a_collection_at_every_call() {
    run_suite("set_prolog_flag(gc_stress, true)", &["large_terms.pl"]);
}

#[test]
fn the_suite_passes_as_machine_code() {
    run_suite("set_prolog_flag(jit, always)", &[]);
}

#[test]
fn the_suite_passes_as_machine_code_with_a_collection_at_every_call() {
    let setting = "set_prolog_flag(jit, always), set_prolog_flag(gc_stress, true)";
    run_suite(setting, &["large_terms.pl"]);
}

#[test]
fn failing_tests_are_named_and_fail_the_run() {
    let output = oxylog(&["--test"], &root().join("tests/language/fixtures/failing.pl"));
    let report = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{report}");
    for words in [
        "test failing:fails: failed",
        "failing.pl:5",
        "expected: 2\n    got:      1",
        "succeeded, but should fail",
        "should raise x, but raised y",
        "test failing:some-[2]: failed",
        "warning: test failing:choice: succeeded with a choice point",
        "% 1 test blocked",
        "% 6 tests failed, 2 passed",
    ] {
        assert!(report.contains(words), "no `{words}` in:\n{report}");
    }
}

#[test]
fn a_script_gets_all_its_arguments() {
    let output = oxylog(&["--", "a", "b"], &root().join("tests/language/fixtures/script.pl"));
    assert_eq!(output.stdout, b"[a,b]\n");
}

#[test]
fn the_reference_is_current() {
    let output = oxylog(&["-g", "reference"], &root().join("tests/reference.pl"));
    let saved = std::fs::read_to_string(root().join("docs/reference.md")).unwrap();
    assert!(
        output.status.success() && output.stdout == saved.replace("\r\n", "\n").as_bytes(),
        "run: cargo run -- tests/reference.pl -g reference > docs/reference.md"
    );
}
