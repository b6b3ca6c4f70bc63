//! Output that goes nowhere: a closed pipe, and a file that may grow no further.

use std::process::{Command, Stdio};

use crate::{Folder, Run, prints};

const PROGRAM: &str = r#"
chatter :- repeat, writeln(more), fail.
fill(S) :- forall(between(1, 100000, N), writeln(S, N)).
verdict(Goal) :- catch(Goal, error(io_error(write, _), _), writeln(user_error, caught)).
"#;

fn finish(command: &mut Command) -> Run {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let status = output.status.code().expect("a signal ended the command");
    Run { status, stdout: text(output.stdout), stderr: text(output.stderr) }
}

fn closed_pipe() -> Stdio {
    std::io::pipe().unwrap().1.into()
}

fn read(folder: &Folder, name: &str) -> String {
    std::fs::read_to_string(folder.0.path().join(name)).unwrap()
}

#[test]
fn a_closed_pipe_ends_the_command_quietly_with_a_true_status() {
    let folder = Folder::new()
        .with("p.pl", PROGRAM)
        .with("loud.pl", ":- chatter.")
        .with("queries", "true.\nrepeat, fail.\n");
    let cases: [(&[&str], i32); 8] = [
        (&["--query", "between(1, inf, X)"], 0),
        (&["--query", "between(1, inf, X)", "--json"], 0),
        (&["--query", "fail"], 1),
        (&["-g", "writeln(all)"], 0),
        (&["p.pl", "--query", "chatter"], 141),
        (&["p.pl", "-g", "catch(chatter, _, true)"], 141),
        (&["p.pl", "loud.pl", "-g", "true"], 141),
        (&[], 141),
    ];
    for (arguments, status) in cases {
        let queries = std::fs::File::open(folder.0.path().join("queries")).unwrap();
        let run = finish(folder.command(arguments).stdin(queries).stdout(closed_pipe()));
        assert_eq!((run.status, &*run.stderr), (status, ""), "{arguments:?}");
    }
    for (goal, status) in [("fail", 1), ("throw(x)", 2), ("repeat, nl(user_error), fail", 141)] {
        assert_eq!(finish(folder.command(&["-g", goal]).stderr(closed_pipe())).status, status);
    }
}

#[test]
fn a_closed_pipe_loses_nothing_of_other_files() {
    for goal in [
        "open(log, write, S), write(S, kept), chatter",
        "tell(log), write(kept), set_output(user_output), chatter",
        "setup_call_cleanup(open(log, write, S), chatter,
            (writeln(bye), flush_output, numlist(1, 9999, L), sum_list(L, _), write(S, kept)))",
    ] {
        let folder = Folder::new().with("p.pl", PROGRAM);
        finish(folder.command(&["p.pl", "-g", goal]).stdout(closed_pipe()));
        assert_eq!(read(&folder, "log"), "kept", "{goal}");
    }
}

#[test]
fn tests_give_their_verdict_though_nobody_reads_it() {
    for (last, status) in [("true", 0), ("fail", 1)] {
        let unit = format!(
            ":- begin_tests(u).\ntest(a) :- fill(user_output).\ntest(b) :- {last}.\n:- end_tests(u)."
        );
        let folder = Folder::new().with("p.pl", PROGRAM).with("t.pl", unit);
        let mut command = folder.command(&["--test", "p.pl", "t.pl"]);
        assert_eq!(finish(command.stdout(closed_pipe()).stderr(closed_pipe())).status, status);
    }
}

/// Runs the command with files limited to one block, which is 512 or 1,024 bytes.
fn with_small_files(arguments: &[&str], redirection: &str) -> Run {
    let folder = Folder::new().with("p.pl", PROGRAM);
    let script = format!("ulimit -f 1 && exec \"$0\" p.pl \"$@\" {redirection}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_oxylog")]).args(arguments);
    finish(shell.current_dir(folder.0.path()))
}

#[test]
fn the_limit_on_a_files_size_is_an_error_that_can_be_caught() {
    for goal in ["fill(S)", "(tab(S, 2000), close(S))", "(tab(S, 2000), flush_output(S))"] {
        let run = with_small_files(&["-g", &format!("open(big, write, S), verdict({goal})")], "");
        assert_eq!(run, Run { stderr: "caught\n".into(), ..prints("") }, "{goal}");
    }
    let run = with_small_files(&["-g", "verdict(fill(user_output))"], "> big");
    assert!(run.status == 2 && run.stderr.starts_with("caught\n"), "{run:?}");
}

#[test]
fn output_that_is_lost_at_the_end_is_an_error() {
    for end in ["true", "halt", "halt(0)"] {
        let goal = format!("open(big, write, S), tab(S, 2000), {end}");
        let run = with_small_files(&["-g", &goal], "");
        assert!(run.status == 2 && run.stderr.contains("big: File too large"), "{run:?}");
        let run = with_small_files(&["-g", &format!("tab(2000), {end}")], "> big");
        assert!(run.status == 2 && run.stderr.contains("cannot write the output"), "{run:?}");
    }
    for style in ["--iso", "--json"] {
        let run = with_small_files(&["--query", "between(1, inf, X)", style], "> big");
        let message = "error: cannot write the output: file too large\n";
        assert_eq!((run.status, &*run.stderr), (2, message));
    }
}
