//! Whole jobs, done at a terminal as a newcomer does them.

use crate::Folder;
use crate::terminal::Terminal;

/// Swaps the sides of the middle row. With it the Oxyd ring takes 8 moves, where it took 9.
const NEW_MOVE: &str = "move(swap, ([A,B,C], [D,E], [F,G,H]) --> ([A,B,C], [E,D], [F,G,H])).";

fn solves_in(terminal: &mut Terminal, length: usize) {
    terminal.asks("puzzle_solve(_Moves), length(_Moves, Length).");
    assert_eq!(terminal.sees("Length = ").after("."), length.to_string());
    terminal.sees("?- ");
}

/// Gives what the goal printed.
fn does(terminal: &mut Terminal, goal: &str) -> String {
    terminal.asks(goal).after("?- ")
}

#[test]
fn a_move_from_a_file_shortens_the_solution() {
    for goal in [
        "[my_moves].",
        "['my_moves.pl'].",
        "consult(my_moves).",
        "ensure_loaded(my_moves).",
        "[everything].",
    ] {
        let folder = Folder::new().with("my_moves.pl", NEW_MOVE);
        let folder = folder.with("everything.pl", ":- include(my_moves).");
        let terminal = &mut Terminal::plain(&folder, &["example:oxyd"]);
        solves_in(terminal, 9);
        for _ in 0..2 {
            let said = does(terminal, goal);
            assert!(said.contains("true.") && !said.contains("warning"), "{goal} {said}");
            solves_in(terminal, 8);
        }
    }
}

#[test]
fn a_typed_move_shortens_the_solution_after_a_mistake() {
    let folder = Folder::new();
    let terminal = &mut Terminal::plain(&folder, &["example:oxyd"]);
    solves_in(terminal, 9);
    terminal.asks("[user].").sees("Ctrl-D").types(&NEW_MOVE.replace("-->", "- ->")).types("\r\x04");
    terminal.sees("syntax error").sees("user:1").sees("?- ");
    solves_in(terminal, 9);
    terminal.asks("[user].").sees("Ctrl-D").types(NEW_MOVE).types("\rend_of_file.\r");
    terminal.sees("true.").sees("?- ");
    solves_in(terminal, 8);
}

#[test]
fn a_mended_file_counts_after_make() {
    let folder = Folder::new().with("my_moves.pl", NEW_MOVE.replace("])).", "]).\n"));
    let terminal = &mut Terminal::plain(&folder, &["example:oxyd"]);
    let said = does(terminal, "[my_moves].");
    assert!(said.contains("syntax error") && said.contains("my_moves.pl:1"), "{said}");
    solves_in(terminal, 9);
    for (text, length) in [(NEW_MOVE, 8), ("% No more moves.", 9)] {
        let path = folder.0.path().join("my_moves.pl");
        let later =
            path.metadata().unwrap().modified().unwrap() + std::time::Duration::from_secs(2);
        std::fs::write(&path, text).unwrap();
        std::fs::File::options().write(true).open(path).unwrap().set_modified(later).unwrap();
        assert!(does(terminal, "make.").contains("true."));
        solves_in(terminal, length);
    }
}
