//! Tabled predicates as a host sees them: undefined answers, and tables that follow its changes.

use oxylog::{Engine, Error, Step, Term};

use super::all;

const GAME: &str = "
    :- dynamic move/2 as incremental.
    :- table wins/1 as incremental.
    wins(P) :- move(P, Q), tnot(wins(Q)).";

fn game(moves: &[(u32, u32)]) -> Engine {
    let mut engine = Engine::new();
    engine.consult_str(GAME).unwrap();
    engine.add_facts("move", moves.iter().copied()).unwrap();
    engine
}

/// The positions that are not lost, each with whether it is a draw.
fn outcomes(engine: &mut Engine) -> Vec<(u32, bool)> {
    let answers = engine.query("wins(X)").unwrap().map(Result::unwrap);
    let mut found: Vec<_> =
        answers.map(|answer| (answer.get("X").unwrap(), answer.is_undefined())).collect();
    found.sort();
    found
}

#[test]
fn an_undefined_answer_is_marked_and_is_no_success() {
    let mut engine = game(&[(1, 2), (2, 1), (3, 4)]);
    assert_eq!(outcomes(&mut engine), [(1, true), (2, true), (3, false)]);
    assert!(!engine.run("wins(1)").unwrap());
    assert!(engine.run("member(P, [1, 2, 3]), wins(P)").unwrap());
}

#[test]
fn tables_follow_the_changes_and_the_transactions_of_the_host() {
    let mut engine = game(&[(1, 2), (2, 1)]);
    let (draws, mut twin) = (outcomes(&mut engine), engine.clone());
    let refused = engine.transaction(|engine| {
        engine.add_facts("move", [(2, 3)])?;
        assert_eq!(outcomes(engine), [(2, false)]);
        Err::<(), _>(Error::host("no"))
    });
    assert!(refused.is_err());
    assert_eq!(outcomes(&mut engine), draws);
    engine.retract_all("move(2, _)".parse::<Term>().unwrap()).unwrap();
    assert_eq!(outcomes(&mut engine), [(1, false)]);
    assert_eq!(outcomes(&mut twin), draws);
}

#[test]
fn a_query_that_is_dropped_while_tables_are_open_leaves_none() {
    let ring: Vec<_> = (0..40).map(|position| (position, (position + 1) % 40)).collect();
    for slice in [20, 60, 100, 150] {
        let mut engine = game(&ring);
        let goal = "setup_call_cleanup(true, wins(0), forall(wins(P), assertz(seen(P))))";
        assert_eq!(engine.query(goal).unwrap().step(slice).unwrap(), Step::Paused);
        assert_eq!(all::<u32>(&mut engine, "seen(X)").len(), 40);
        assert!(outcomes(&mut engine).iter().all(|&(_, is_draw)| is_draw));
    }
}

#[test]
fn an_error_names_the_clause_of_a_tabled_predicate() {
    let mut engine = Engine::new();
    engine
        .load("game", ":- table wins/1.\nwins(P) :- member(P-Q, [a-b, b-a]), \\+ wins(Q).")
        .unwrap();
    let error = engine.run("wins(a)").unwrap_err();
    assert!(error.to_string().contains("tnot/1"), "{error}");
    let report = format!("{error:?}");
    assert!(
        report.contains("game:2") && report.contains("in wins/1") && !report.contains(" tabled"),
        "{report}"
    );
}
