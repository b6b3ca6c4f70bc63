use crate::{oxylog, prints};

#[test]
fn each_kind_of_term_has_its_form() {
    let cases = [
        ("member(X, [1, a])", "{\"X\":1}\n{\"X\":\"a\"}\n"),
        ("true", "{}\n"),
        ("X = [1.0, \"s\", [], 'a\"\\n\\\\é']", "{\"X\":[1.0,\"s\",[],\"a\\\"\\n\\\\é\"]}\n"),
        (
            "_H = _, X = f(Y, Y)",
            "{\"X\":{\"functor\":\"f\",\"args\":[{\"var\":\"_A\"},{\"var\":\"_A\"}]},\"Y\":{\"var\":\"_A\"}}\n",
        ),
        (
            "X is 2 ** 53, Y = 1r3",
            "{\"X\":{\"number\":\"9007199254740992\"},\"Y\":{\"number\":\"1r3\"}}\n",
        ),
        (
            "put_attr(X, m, 1)",
            "{\"X\":{\"var\":\"_A\"},\"residual\":[{\"functor\":\"put_attr\",\"args\":[{\"var\":\"_A\"},\"m\",1]}]}\n",
        ),
    ];
    for (query, expected) in cases {
        assert_eq!(oxylog(&["--json", "--query", query]), prints(expected), "{query}");
    }
}

#[test]
fn stdout_holds_nothing_but_json() {
    let run = oxylog(&["--json", "--query", "write(noise), X = 1"]);
    assert_eq!((run.stdout.as_str(), run.stderr.as_str()), ("{\"X\":1}\n", "noise"));
    for (query, status) in [("X = f(X)", 2), ("fail", 1)] {
        let run = oxylog(&["--json", "--query", query]);
        assert_eq!((run.status, run.stdout.as_str()), (status, ""));
    }
}

#[test]
fn an_undefined_answer_says_so() {
    let draw = "Cat = hall, wins(turn(mouse, garden, Cat))";
    let json = oxylog(&["example:pursuit", "--json", "--query", draw]);
    assert_eq!(json, prints("{\"Cat\":\"hall\",\"residual\":[\"undefined\"]}\n"));
    assert_eq!(oxylog(&["example:pursuit", "--query", draw]), prints("Cat = hall,\nundefined.\n"));
}
