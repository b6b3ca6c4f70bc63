//! The questions, the checks, the pictures and playing by hand.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use super::Session;

const PANCAKES: &str = "
    starting([2,4,1,3]). solution([1,2,3,4]).
    :- dynamic move/3.
    move(2, [A,B,C,D], [B,A,C,D]). move(3, [A,B,C,D], [C,B,A,D]). move(4, [A,B,C,D], [D,C,B,A]).
";

fn with(text: &str) -> Session {
    Session::new().with("puzzle.pl", text)
}

#[test]
fn the_known_answers_for_oxyd() {
    Session::new().loading("programs/oxyd.pl").proves(
        "starting(Start), forall(member(O, [[native(true), backend(native)], [native(false), backend(clauses)]]),
           ( findall(D, puzzle_distance(_, D, O), Ds), msort(Ds, Sorted), clumped(Sorted, Pairs),
             pairs_values(Pairs, [1,4,14,44,140,428,1194,2719,3725,1729,82]),
             puzzle_count(8, O), findall(M, puzzle_hint(Start, M, O), [_, _, _, _]),
             aggregate_all(count, puzzle_hardest(_, 10, O), 82), aggregate_all(count, puzzle_state(_, 11, O), 2),
             set_random(seed(4)), puzzle_generate(7, A, O), set_random(seed(4)), puzzle_generate(7, B, O), A == B,
             puzzle_solve(_, [from(A), cost(7)]), \\+ puzzle_generate(11, _, O) ))",
    );
}

#[test]
fn questions_agree_with_searches_on_random_facts() {
    Session::new().loading("tests/puzzles/random_facts.pl").proves("answers_agree(120)");
}

#[test]
fn counts_may_be_of_any_size() {
    let text = "starting(0/0). solution(40/40).
        move(east, X/Y, U/Y) :- U is X + 1.  move(north, X/Y, X/V) :- V is Y + 1.";
    with(text).proves("puzzle_count(107507208733336176461620), puzzle_count(1, [from(40/40)])");
    with(PANCAKES).proves("puzzle_count(0, [goal([1,1,1,1])]), puzzle_count(0, [max_length(3)])");
}

#[test]
fn a_space_is_kept_until_the_puzzle_changes() {
    let text = ":- dynamic step/1, score/1. step(1).
        starting(0). solution(9).
        move(D, N, M) :- flag(calls, C, C + 1), step(D), nb_getval(top, Top), M is N + D, M =< Top.";
    with(text).proves(
        "nb_setval(top, 9), puzzle_distance(0, 9), assertz(score(1)), flag(calls, _, 0),
         puzzle_hint(3, 1), puzzle_hardest(0, 9), flag(calls, 1, 0),
         assertz(step(3)), puzzle_distance(0, 3), nb_setval(top, 8), \\+ puzzle_distance(0, _)",
    );
    with(PANCAKES).proves(
        "findall(S, ( puzzle_state(S, _), puzzle_distance([b,a,c,d], 1, [goal([a,b,c,d])]) ), All), length(All, 24),
         puzzle_distance([2,4,1,3], 4), assertz(move(magic, [A,B,C,D], [C,A,D,B])), puzzle_distance([2,4,1,3], 1),
         \\+ puzzle_distance([1,2], _), \\+ puzzle_hint([1,2,3,4], _)",
    );
}

#[test]
fn a_space_that_is_too_large_is_searched() {
    let text = "starting(0). solution(10). move(add(D), N, M) :- member(D, [1, 3]), M is N + D.";
    let session = with(text).with_memory("16M");
    session.proves(
        "findall(S-C, limit(4, puzzle_state(S, C)), [0-0, 1-1, 3-1, 2-2]), puzzle_state(30, 10),
         puzzle_distance(0, 4), findall(M, puzzle_hint(4, M), [add(3)]), puzzle_count(4)",
    );
    session.raises("puzzle_hardest(_, _)", "resource_error(_)", "states, depth");
    session.raises("puzzle_hint(_, _)", "instantiation_error", "state");
    session.raises("puzzle_generate(far, _)", "type_error(number, far)", "distance");
}

#[test]
fn a_search_that_fails_at_once_says_why() {
    for (moves, words) in [
        ("move(go, a -> b).", "move(go, a --> b)"),
        ("move(a, b).", "move(Name, State, Next)"),
        ("move(a, b, 3).", "move(to(b), a, b, 3)"),
        ("move(go, [X,Y], [Y,X]).", "another shape"),
    ] {
        let session = with(&format!("starting(a). solution(b).\n{moves}"));
        let run = session.proves("\\+ puzzle_solve(_)");
        assert!(
            run.messages.contains(words) && run.messages.contains("puzzle.pl:2"),
            "{}",
            run.messages
        );
        assert!(session.proves("\\+ puzzle_check").output.contains(words));
    }
    let session = with("starting(a). solution(b). move(go, a, c).");
    assert_eq!(session.proves("\\+ puzzle_solve(_), \\+ puzzle_solve(_, [from(c)])").messages, "");
}

#[test]
fn check_finds_what_is_wrong_or_doubtful() {
    let sound = with(PANCAKES).proves("puzzle_check").output;
    assert_eq!(
        sound,
        "back end: native\nstates: 24\na solution costs 4\nevery move that was tried can be undone\n"
    );
    for (more, goal, words) in [
        (
            "move(typo, [5|T], [6|T]).",
            "puzzle_check",
            "typo, [5|A], [6|A]) (puzzle.pl:5) never applies",
        ),
        ("", "\\+ puzzle_check([goal([1,1,_,_])])", "out of reach"),
        ("heuristic([2,1,3,4], 2) :- !. heuristic(_, 0).", "\\+ puzzle_check", "2 for [2,1,3,4]"),
        (
            "move(turn, [A|T], N) :- append(T, [A], N).",
            "\\+ puzzle_check([reversible(true)])",
            "undoes turn",
        ),
    ] {
        let output = with(&format!("{PANCAKES}{more}")).proves(goal).output;
        assert!(output.contains(words), "{output}");
    }
    let bag = "starting([a,b,c]-[]). solution([]-_). move(X, Left-Right, Rest-[X|Right]) :- select(X, Left, Rest).";
    assert!(with(bag).proves("puzzle_check").output.contains("only in the order of a list"));
    assert!(
        !Session::new()
            .loading("programs/hanoi.pl")
            .proves("puzzle_check")
            .output
            .contains("doubtful")
    );
}

#[test]
fn an_error_in_a_move_names_the_state_and_the_line() {
    let text = "starting(s(1)). solution(s(9)).\nmove(a, s(N), s(M)) :- M is N + 1.\nmove(b, s(3), s(M)) :- M is three.";
    for goal in ["puzzle_solve(_)", "puzzle_hardest(_, _)", "puzzle_play([a, a, b])"] {
        with(text).raises(goal, "type_error(evaluable, _)", "puzzle.pl:3, from the state s(3)");
    }
}

#[test]
fn spy_points_and_help() {
    let run = with(PANCAKES).typing("spy(move/3).\npuzzle_solve(M, [from([2,1,3,4])]).\n", &[]);
    assert!(
        run.messages.contains("Exit: (1) move(2, [2, 1, 3, 4], [1, 2, 3, 4])"),
        "{}",
        run.messages
    );
    let output = Session::new().proves("help(puzzle), help(move), help(heuristic)").output;
    assert!(
        ["starting(", "State --> Next", "lower bound"].iter().all(|words| output.contains(words))
    );
}

impl Session {
    fn typing(&self, keys: &str, arguments: &[&str]) -> super::Run {
        let mut command = self.command(arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(keys.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }

    fn file(&self, name: &str) -> String {
        fs::read_to_string(self.folder.join(name)).unwrap()
    }
}

#[test]
fn a_puzzle_is_played_by_keys() {
    let output = with(PANCAKES).typing("2uh1?321", &["-g", "puzzle_try"]).output;
    let captions: Vec<&str> = output.lines().filter(|line| line.contains("moves made")).collect();
    assert_eq!(
        captions,
        [
            "moves made: 0; distance left: 4",
            "moves made: 1; distance left: 3",
            "moves made: 0; distance left: 4",
            "moves made: 0; distance left: 4; hint: 2",
            "moves made: 1; distance left: 3",
            "moves made: 2; distance left: 2",
            "moves made: 3; distance left: 1",
            "solved; moves made: 4"
        ]
    );
}

#[test]
fn names_and_pieces_stay_text_in_pictures() {
    let text = r#"starting([['<b>'], ['"&\\']]). solution([_, ['<b>']]). move('</text>"', [A, B], [B, A])."#;
    let session = with(text);
    session.proves("puzzle_solve(Moves), puzzle_draw('p.svg', Moves), puzzle_graph('p.dot')");
    let (svg, dot) = (session.file("p.svg"), session.file("p.dot"));
    assert!(
        svg.contains(">&lt;b&gt;</text>") && svg.contains("&lt;/text&gt;") && !svg.contains("<b>"),
        "{svg}"
    );
    assert!(dot.contains(r#"0 -> 1 [label="'</text>\"'", color=red"#), "{dot}");
    assert!(dot.contains(r#"['\"&amp;\\\\']]\l""#), "{dot}");
}

#[test]
fn a_picture_has_the_colours_of_show() {
    let show =
        r#"show(_) :- format("\e[31mred\e[0m 🟦~n"), ansi_format([bg('#102030')], "on", [])."#;
    let session = with(&format!("{PANCAKES}{show}"));
    assert_eq!(
        session.proves("puzzle_draw('p.svg', []), show(_)").output,
        "\x1b[31mred\x1b[0m 🟦\non"
    );
    let svg = session.file("p.svg");
    assert!(
        ["fill=\"#cd3131\">red<", "#3b88e0", "#102030"].iter().all(|words| svg.contains(words)),
        "{svg}"
    );
    session.raises("puzzle_draw('p.svg', [9])", "domain_error(_, 9)", "move 1");
    assert_eq!(session.file("p.svg"), svg);
}

#[test]
fn the_oxyd_pictures() {
    let session = Session::new().loading("programs/oxyd.pl");
    session.proves("puzzle_solve(Moves), puzzle_draw('oxyd.svg', Moves), puzzle_graph('near.dot', [max_length(2)])");
    assert!(session.file("oxyd.svg").lines().eq(include_str!("../../docs/oxyd.svg").lines()));
    assert_eq!(session.file("near.dot").matches("\\l\"").count(), 1 + 4 + 14);
    session.raises("puzzle_graph('all.dot')", "resource_error(_)", "max_length(4)");
}
