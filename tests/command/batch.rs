use crate::{Folder, oxylog, prints};

#[test]
fn goals_run_in_order_and_print_only_their_own_output() {
    assert_eq!(oxylog(&["-g", "write(a)", "-g", "member(X, [b, c]), write(X)"]), prints("ab"));
    let run = oxylog(&["-g", "fail", "-g", "write(never)"]);
    assert_eq!((run.status, run.stdout.as_str()), (1, ""));
}

#[test]
fn exit_statuses() {
    let folder = Folder::new().with("bad.pl", "ok.\nbroken(.\n").with("warns.pl", ":- fail.\nok.");
    let cases: [(&[&str], i32); 13] = [
        (&["--query", "fail"], 1),
        (&["-g", "throw(x)"], 2),
        (&["-g", "foo("], 2),
        (&["-g", "halt"], 0),
        (&["-g", "halt(7)"], 7),
        (&["bad.pl", "-g", "ok"], 2),
        (&["bad.pl", "-g", "ok, halt"], 2),
        (&["bad.pl", "-g", "halt(0)"], 0),
        (&["-g", "consult(bad)"], 2),
        (&["warns.pl", "-g", "ok"], 0),
        (&["missing.pl", "-g", "true"], 2),
        (&["--max-memory", "lots"], 2),
        (&["--json"], 2),
    ];
    for (arguments, status) in cases {
        assert_eq!(folder.run(arguments).status, status, "{arguments:?}");
    }
    assert_eq!(folder.run(&["bad.pl", "-g", "ok, write(ran)"]).stdout, "ran");
}

#[test]
fn answers_are_valid_prolog_with_the_users_names() {
    let cases = [
        ("member(X, [1, 2])", "X = 1 ;\nX = 2.\n"),
        ("X = Y, Z = f(Y, W, _, _Hidden)", "X = Y,\nZ = f(Y, W, _, _Hidden).\n"),
        ("length(L, 2), L = [A, A], copy_term(L, M)", "L = [A, A],\nM = [_A, _A].\n"),
        ("X = (a :- b), Y = 'A b', Z = \"s\"", "X = (a:-b),\nY = 'A b',\nZ = \"s\".\n"),
        ("X = f(X), Y = [1|Y]", "X = f(X),\nY = [1|Y].\n"),
        ("X = @@", "X = @@ .\n"),
        ("write(hi)", "hi\ntrue.\n"),
    ];
    for (query, expected) in cases {
        assert_eq!(oxylog(&["--query", query]), prints(expected), "{query}");
    }
    assert_eq!(
        oxylog(&["--query", "between(1, inf, X)", "--limit", "2"]),
        prints("X = 1 ;\nX = 2.\n")
    );
}

#[test]
fn reading_a_term_leaves_the_line_break_to_its_own_query_only() {
    let folder = Folder::new();
    let goal = "read(X), skip(0'\\n), read_line_to_string(user_input, Line), print(X-Line)";
    assert_eq!(folder.pipe(&["-g", goal], "bob.\nfirst\nsecond\n"), prints("bob-\"first\""));
    assert_eq!(folder.pipe(&[], "read(X).\nbob.\nget_char(C).\nx\n"), prints("X = bob.\nC = x.\n"));
}

#[test]
fn piped_queries_all_run() {
    let folder = Folder::new();
    assert_eq!(
        folder.pipe(&[], "X = 1. Y =\n 2.\n% comment\nfail.\n"),
        prints("X = 1.\nY = 2.\nfalse.\n")
    );
    assert_eq!(
        folder.pipe(&[], "read(X).\nhello.\n[user].\nfact(1).\nend_of_file.\nfact(Y)"),
        prints("X = hello.\ntrue.\nY = 1.\n")
    );
    let run = folder.pipe(&[], "nope.\nf(a b).\nX = after.\n");
    assert_eq!((run.status, run.stdout.as_str()), (2, "X = after.\n"));
    assert_eq!(folder.pipe(&[], "halt(4).\nwrite(never).\n").status, 4);
}

#[test]
fn each_limit_names_its_flag() {
    let folder = Folder::new().with("loops.pl", "spin :- spin.\ngrow(X) :- grow(f(X)), X \\== z.");
    for (flag, value, goal) in [
        ("--max-memory", "8M", "grow(a)"),
        ("--max-inferences", "1000", "spin"),
        ("--timeout", "0.05", "spin"),
    ] {
        let run = folder.pipe(&["loops.pl", flag, value], &format!("{goal}.\nX = next.\n"));
        assert!(
            run.status == 2 && run.stderr.contains(flag) && run.stdout == "X = next.\n",
            "{run:?}"
        );
    }
}

#[test]
fn running_out_of_memory_names_a_recursion_that_is_a_last_call() {
    let run = oxylog(&["example:oxyd", "--max-memory", "8M", "-g", "solve_naively(_)"]);
    assert!(run.stderr.contains("solve_naively/2 keeps calling itself"), "{run:?}");
}

#[test]
fn the_sandbox_loads_only_what_the_command_line_names() {
    let folder = Folder::new().with("a.pl", "a.").with("b.pl", "b.");
    assert_eq!(folder.run(&["--sandbox", "a.pl", "-g", "a"]), prints(""));
    let goal = "catch(consult(b), error(permission_error(_, _, _), _), write(refused))";
    assert_eq!(folder.run(&["--sandbox", "-g", goal]), prints("refused"));
}

#[test]
fn a_script_gets_its_arguments() {
    let script = "#!/usr/bin/env oxylog\n:- initialization(run, main).\nrun :- current_prolog_flag(argv, A), writeq(A).";
    assert_eq!(
        Folder::new().with("script.pl", script).run(&["script.pl", "--", "-x", "b c"]),
        prints("['-x','b c']")
    );
}

#[test]
fn tests_decide_the_status() {
    let unit =
        |goal: &str| format!(":- begin_tests(unit).\ntest(one) :- {goal}.\n:- end_tests(unit).\n");
    let folder = Folder::new().with("good.pl", unit("true")).with("bad.pl", unit("1 =:= 2"));
    assert_eq!(folder.run(&["--test", "good.pl"]).status, 0);
    assert_eq!(folder.run(&["--test", "bad.pl"]).status, 1);
}

#[test]
fn iso_mode_changes_the_flags() {
    assert_eq!(oxylog(&["--iso", "--query", "X = \"a\""]), prints("X = [97].\n"));
}

#[test]
fn the_tracer_shows_four_ports() {
    let folder = Folder::new()
        .with("p.pl", "p(X) :- q(X), X > 1.\nq(1).\nq(2).\nlater(X) :- q(X), trace, X > 1, !.");
    let ports = |run: crate::Run| {
        run.stderr
            .lines()
            .map(|line| line.split('_').next().unwrap().trim().to_owned())
            .collect::<Vec<_>>()
    };
    let expected = [
        "Call: (1) p(",
        "Call: (2) q(",
        "Exit: (2) q(1)",
        "Call: (2) 1>1",
        "Fail: (2) 1>1",
        "Redo: (2) q(1)",
        "Exit: (2) q(2)",
        "Call: (2) 2>1",
        "Exit: (2) 2>1",
        "Exit: (1) p(2)",
    ];
    assert_eq!(ports(folder.run(&["p.pl", "--query", "trace, p(X)"])), expected);
    assert_eq!(ports(folder.pipe(&["p.pl"], "trace.\np(X).\nnodebug.\np(X).\n")), expected);
    assert_eq!(
        ports(folder.pipe(&["p.pl"], "spy(q/1).\np(2).\n"))[..2],
        ["* Call: (2) q(2)", "* Exit: (2) q(2)"]
    );
    assert_eq!(folder.run(&["p.pl", "--query", "later(X)"]).stdout, "X = 2.\n");
}

#[test]
fn trace_before_a_goal_ends_with_its_query() {
    let folder = Folder::new().with("p.pl", "q(1).\nq(2).\ninner :- trace, q(_), !.\nunused.");
    let queries = [
        "trace, q(1).",
        "trace, q(_).",
        "trace, q(3).",
        "trace, q(_), !.",
        "trace, throw(x).",
        "trace, abort.",
        "true, trace, q(1).",
        "inner.",
    ];
    for before in ["", "spy(unused).", "trace. notrace."] {
        for query in queries {
            let run = folder.pipe(&["p.pl"], &format!("{before}\n{query}\natom(later).\ntracing."));
            assert!(run.stderr.contains("Call:") && !run.stderr.contains("later"), "{run:?}");
            assert!(run.stdout.ends_with("true.\nfalse.\n"), "{before} {query}: {run:?}");
        }
    }
    for before in ["trace.", "trace. trace, q(1).", "trace, spy(unused).", "trace. inner."] {
        let run = folder.pipe(&["p.pl"], &format!("{before}\natom(later)."));
        assert!(run.stderr.contains("Call: (1) atom(later)"), "{before}: {run:?}");
    }
}

#[test]
fn a_goal_reads_whatever_follows_its_query() {
    for input in [
        "[user]. p(1).\np(2).\nend_of_file.\np(X).\n",
        "[user]. % two facts\r\np(1). p(2).\r\nend_of_file.\r\np(X).\r\n",
        "consult(\nuser).\np(1).\n\np(2).\nend_of_file.\np(X).",
    ] {
        assert_eq!(Folder::new().pipe(&[], input), prints("true.\nX = 1 ;\nX = 2.\n"), "{input}");
    }
    let run = Folder::new().pipe(&[], "read_line_to_string(user_input, S).  % why\nit's\n");
    assert_eq!(run, prints("S = \"it's\".\n"));
}

#[test]
fn a_piped_query_that_is_not_utf8_gets_a_warning() {
    let folder = Folder::new().with("queries", b"X = 'caf\xe9'.\n");
    let queries = std::fs::File::open(folder.0.path().join("queries")).unwrap();
    let stderr = folder.command(&[]).stdin(queries).output().unwrap().stderr;
    assert!(String::from_utf8(stderr).unwrap().contains("not UTF-8 in: X = 'caf"));
}

#[test]
fn help_and_apropos_come_from_the_reference() {
    assert!(oxylog(&["-g", "help(append/3)"]).stdout.contains("append(?"));
    assert!(oxylog(&["-g", "help(msort)"]).stdout.contains("keeps its duplicates"));
    assert!(oxylog(&["-g", "apropos(duplicates)"]).stdout.contains("msort/2"));
}
