//! library(nm_puzzle).

use std::fs;

use super::Session;

#[test]
fn boards_moves_and_estimates() {
    let session = Session::new();
    for goal in [
        "nm_board(3, [1,2,3,4,0,5], B), B == [[1,2,3],[4,0,5]]",
        "nm_board(C, T, [[1,2],[0,3]]), C-T == 2-[1,2,0,3]",
        "\\+ nm_board(3, _, [[1,2],[0,3]])",
        "findall(C, nm_board(C, [1,2,3,4,0,5], _), [1,2,3,6])",
        "nm_goal(2, 3, G), G == [[1,2,3],[4,5,0]]",
        "findall(M, nm_move(M, [[1,2,3],[4,0,6],[7,5,8]], _), [up,left,down,right])",
        "findall(M-N, nm_move(M, [[0,1],[2,3]], N), [down-[[2,1],[0,3]], right-[[1,0],[2,3]]])",
        "\\+ nm_move(up, [[0,1],[2,3]], _), \\+ nm_move(_, [[0]], _)",
        "nm_heuristic(taxicab, [[1,2,4],[3,5,0]], [[1,2,3],[4,5,0]], 6)",
        "nm_heuristic(misplaced, [[1,2],[0,3]], [[1,2],[3,0]], 1)",
        "nm_heuristic(linear_conflict, [[3,2,1],[4,5,0]], [[1,2,3],[4,5,0]], 8)",
        "nm_solvable([[1,0],[3,2]]), \\+ nm_solvable([[2,3,1,0]])",
        "nm_solvable([[2,3,1,0]], [[0,2,3,1]]), \\+ nm_solvable([[1,2],[3,0]], [[2,1],[3,0]])",
    ] {
        session.proves(goal);
    }
}

#[test]
fn shortest_solutions() {
    let session = Session::new();
    for goal in [
        "\\+ nm_solve([[2,1,3],[4,5,6],[7,8,0]], _), \\+ nm_solve([[2,3,1,0]], _)",
        "nm_solve([[1,0],[3,2]], [down]), nm_solve([[0]], []), nm_solve([[0],[1],[2]], [down,down])",
        "forall((member(M, [auto,idastar,astar,bfs]), member(H, [auto,linear_conflict,patterns])),
                (nm_solve([[8,7,0],[6,5,4],[3,2,1]], Moves, [method(M), heuristic(H)]), length(Moves, 26)))",
        "nm_solve([[1,2],[3,0]], Moves, [goal([[0,1],[3,2]])]), Moves == [up,left]",
        "findall(M, nm_solve([[0,3],[2,1]], M, [solutions(all)]), All),
         All == [[down,right,up,left,down,right], [right,down,left,up,right,down]]",
        "findall(M, nm_solve([[0,3],[2,1]], M), [_])",
        "\\+ nm_solve([[0,3],[2,1]], _, [max_length(5)]), nm_solve([[0,3],[2,1]], _, [max_length(6)])",
        "B = [[4,1,3],[7,2,6],[5,8,0]], nm_solve(B, _, [method(bfs), expanded(Blind)]),
         nm_solve(B, _, [method(astar), expanded(Guided)]), Guided > 0, Guided < Blind",
        "set_random(seed(3)), nm_random(12, 9, B), nm_random(12, 9, G),
         nm_solve(B, Moves, [method(quick), goal(G)]), foldl(nm_move, Moves, B, G)",
    ] {
        session.proves(goal);
    }
    let run = session.proves("nm_solve([[0,3],[2,1]], _, [method(astar), trace(true)])");
    assert!(
        run.output.is_empty() && run.messages.contains("depth 5: frontier"),
        "{}",
        run.messages
    );
    assert!(!session.folder.join("cache").exists(), "easy boards touch no disk");
}

#[test]
fn random_boards_follow_the_seed() {
    let session = Session::new();
    let draw = |seed| {
        let goal = "nm_random(4, 5, A), nm_scramble(A, 9, B), nm_solvable(A),
                    nm_solve(A, Moves, [goal(B)]), length(Moves, L), L =< 9, L mod 2 =:= 1, print(A-B)";
        session.proves(&format!("set_random(seed({seed})), {goal}")).output
    };
    assert_eq!(draw(1), draw(1));
    assert_ne!(draw(1), draw(2));
}

#[test]
fn boards_are_drawn() {
    let session = Session::new();
    let shown = session.proves("nm_show([[1,2,3,4],[5,6,7,8],[9,10,0,11]])").output;
    assert_eq!(shown, " 1  2  3  4\n 5  6  7  8\n 9 10  . 11\n");
    let played = session.proves("nm_play([[1,0],[3,2]], [down])").output;
    assert_eq!(played, "start\n1 .\n3 2\n\n1 of 1: down\n1 2\n3 .\n");
}

#[test]
fn bad_input_is_named() {
    let session = Session::new();
    for (goal, formal, words) in [
        ("nm_solve([[1,2],[0]], _)", "domain_error(_, _)", "row 2 has 1 tile, but row 1 has 2"),
        (
            "nm_solve([[1,1],[0,3]], _)",
            "domain_error(_, _)",
            "tile 1 is repeated, and tile 2 is missing",
        ),
        ("nm_solve([[1,7],[0,3]], _)", "domain_error(_, _)", "tile 2 is missing"),
        ("nm_solve([[1,2],[4,3]], _)", "domain_error(_, _)", "no hole"),
        ("nm_solve([[1,-2],[0,3]], _)", "domain_error(_, _)", "row 1, column 2"),
        ("nm_solve([[1,_],[0,3]], _)", "instantiation_error", "row 1, column 2"),
        ("nm_solve([[1,2],[0,x]], _)", "type_error(integer, x)", "row 2, column 2"),
        ("nm_solve([1,2,0,3], _)", "type_error(list, 1)", "nm_board/3"),
        ("nm_solve([], _)", "domain_error(_, [])", "at least one"),
        ("nm_solve([[]], _)", "domain_error(_, _)", "at least one"),
        ("nm_solve(_, _)", "instantiation_error", "list of rows"),
        (
            "nm_solve([[1,0]], _, [goal([[1],[0]])])",
            "domain_error(_, _)",
            "the goal is 2×1, but the board is 1×2",
        ),
        ("nm_solve([[1,0]], _, [fast])", "domain_error(_, fast)", "max_length"),
        ("nm_solve([[1,0]], _, [method(best)])", "domain_error(_, best)", "idastar"),
        ("nm_solve([[1,0]], _, [threads(0)])", "domain_error(_, 0)", "threads"),
        ("nm_solve([[1,0]], _, [method(quick), solutions(all)])", "domain_error(_, _)", "quick"),
        ("nm_heuristic(euclid, [[0]], [[0]], _)", "domain_error(_, euclid)", "taxicab"),
        ("nm_board(2, [1,2,0], _)", "domain_error(_, _)", "3 tiles"),
        ("nm_goal(100000, 100000, _)", "representation_error(_)", "65,536"),
        ("nm_move(north, [[1,0]], _)", "domain_error(_, north)", "up, left, down"),
        ("nm_play([[1,0]], [left,left])", "domain_error(_, left)", "move 2"),
    ] {
        session.raises(goal, formal, words);
    }
}

#[test]
fn limits_end_a_hopeless_search() {
    let session = Session::new().with_memory("16M");
    session.raises(
        "nm_random(6, 6, B), nm_solve(B, _, [method(bfs)])",
        "resource_error(_)",
        "states, depth",
    );
    let stopped = session
        .command(&["-g", "nm_random(6, 6, B), nm_solve(B, _)"])
        .args(["--timeout", "0.2"])
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&stopped.stderr).contains("out of time"));
}

#[test]
fn the_cache_survives_damage_and_company() {
    let session = Session::new().with_memory("24M");
    let goal = "set_random(seed(1)), nm_random(2, 7, B), nm_solve(B, M, [heuristic(patterns), trace(true)]), print(M)";
    let racers = [(); 2].map(|()| session.command(&["-g", goal]));
    let outputs = std::thread::scope(|scope| {
        racers
            .map(|mut racer| scope.spawn(move || racer.output().unwrap().stdout))
            .map(|racer| racer.join().unwrap())
    });
    let check = |words: &str| {
        let run = session.proves(goal);
        assert!(run.messages.contains(words), "{}", run.messages);
        assert!(outputs.iter().all(|output| output == run.output.as_bytes()));
    };
    check("read from the cache");

    let cache = session.folder.join("cache");
    let damages: [fn(&mut Vec<u8>); 2] = [|bytes| bytes[1000] ^= 4, |bytes| bytes.truncate(5000)];
    for damage in damages {
        for file in fs::read_dir(&cache).unwrap().map(|entry| entry.unwrap().path()) {
            let mut bytes = fs::read(&file).unwrap();
            damage(&mut bytes);
            fs::remove_file(&file).unwrap();
            fs::write(&file, bytes).unwrap();
        }
        check("built and stored");
    }
    check("read from the cache");

    fs::remove_dir_all(&cache).unwrap();
    fs::write(&cache, "not a folder").unwrap();
    check("could not be written");
}
