//! Snapshots of the messages. `INSTA_UPDATE=always cargo test` rewrites them.

use crate::Folder;

#[test]
fn mistakes_in_a_file() {
    let files = [
        "b(X) :- a(X) a(X).",
        "b (2).",
        "p(‘bob’).",
        "Parent(tom, bob).",
        "small(X) :- X <= 3.",
        "differ(X, Y) :- X != Y.",
        "name('bob).\nname(ann).",
        "list([1, 2).",
        "ok.\n/* never closed\nlost.",
        "first(1)\nsecond(2).",
        "last(1)",
        "名前(太郎 花子).",
        "\tindented(a b).",
        "p(Parent, Child) :- q(Parnet, Child).",
        "a(1).\nb(1).\na(2).",
        "likes(ann, tea),\nlikes(bob, tea).",
        "atom_length(a, 1).",
        ":- apend([], [], _).",
        ":- fail.",
        ":- use_module(library(nothing)).",
    ];
    let report = |text: &&str| {
        format!(
            "{text}\n{}",
            Folder::new().with("mine.pl", text).run(&["mine.pl", "-g", "true"]).stderr
        )
    };
    insta::assert_snapshot!(files.iter().map(report).collect::<Vec<_>>().join("\n"));
}

#[test]
fn mistakes_at_the_prompt() {
    let program = "total(L, T) :- add(L, 0, T), nl.\nadd([X|_], A, T) :- T is A + X, nl.\npath(X) :- path(s(X)), X \\== z.";
    let queries = [
        "apend([], [], X).",
        "length(a).",
        "likes(ann, tea).",
        "likes(X) :- nice(X).",
        "total([a], T).",
        "X is Y + 1.",
        "X is 1 / 0.",
        "assertz(path(1)).",
        "throw(oops).",
        "path(a).",
        "X = f(a b).",
    ];
    let folder = Folder::new().with("mine.pl", program);
    let report = |query: &&str| {
        format!("?- {query}\n{}", folder.pipe(&["mine.pl", "--max-memory", "8M"], query).stderr)
    };
    insta::assert_snapshot!(queries.iter().map(report).collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_bad_clause_loses_no_good_one() {
    for bad in ["p(a b).", "p('open).", "p([1, 2).", "p(‘x’).", "P(1).", "p(\"open).", "p(1)"] {
        let folder = Folder::new().with("mine.pl", format!("p(before).\n{bad}\np(after).\n"));
        let run = folder.run(&["mine.pl", "--query", "findall(X, p(X), L)"]);
        assert_eq!((run.status, run.stdout.as_str()), (2, "L = [before, after].\n"), "{bad}");
    }
}
