//! What the prompt offers for looking into a program: checks, profiles, explanations and the editor.

use super::{Folder, Run};

const PROGRAM: &str = "\
count(0).
count(N) :- N > 0, M is N - 1, count(M).
typo :- \\+ cuont(1), forall(member(X, [1]), call(shown, X)).
never :- colour(blue).
colour(red).
learns :- assertz(known), known.
";

fn ask(queries: &str) -> Run {
    Folder::new().with("p.pl", PROGRAM).pipe(&["p.pl"], queries)
}

#[test]
fn check_finds_undefined_calls_and_goals_that_cannot_match() {
    let said = ask("check.\n").stderr;
    let warnings: Vec<_> = said.lines().filter_map(|line| line.strip_prefix("warning: ")).collect();
    let expected =
        ["cuont/1 is not defined", "shown/1 is not defined", "no clause matches colour(blue)"];
    assert_eq!(warnings, expected);
    assert!(said.contains("called by typo/0") && said.contains("p.pl:3"), "{said}");
}

#[test]
fn a_profile_counts_calls() {
    let table = ask("profile(forall(between(1, 3, _), count(1440))).\n").stdout;
    let row = table.lines().find(|line| line.starts_with("count/1")).expect(&table);
    assert_eq!(row.split_whitespace().nth(1), Some("4,323"));
}

#[test]
fn why_and_why_not_name_the_clauses() {
    let trees = ask("once(why(count(1))).\nwhy_not(never).\n").stdout;
    for line in ["count(1)  % p.pl:2", "└─ count(0)  % p.pl:1", "└─ colour(blue) fails  % p.pl:4"]
    {
        assert!(trees.lines().any(|shown| shown == line), "no `{line}` in:\n{trees}");
    }
}

#[test]
fn an_answer_tells_of_constraints_on_hidden_variables() {
    let hides = ask("assertz((waits :- freeze(_, fail))), waits.\n").stderr;
    assert!(hides.contains("constraints remain"), "{hides}");
    assert_eq!(ask("freeze(X, fail).\n").stderr, "");
}

#[cfg(unix)]
#[test]
fn edit_opens_the_file_of_a_predicate() {
    let folder = Folder::new().with("p.pl", PROGRAM);
    let mut command = folder.command(&["p.pl", "-g", "edit(colour/1)"]);
    let output = command.env_remove("VISUAL").env("EDITOR", "cat").output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), PROGRAM);
}
