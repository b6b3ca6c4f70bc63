//! The puzzles in `programs/`, against their known answers.

use super::Session;

fn program(name: &str) -> Session {
    Session::new().loading(&format!("programs/{name}.pl"))
}

/// Solves the puzzle and plays the solution, whose last frame must be `drawing`.
#[track_caller]
fn solves(name: &str, length: usize, drawing: &str) -> Session {
    let session = program(name);
    let run = session
        .proves(&format!("puzzle_solve(Moves), length(Moves, {length}), puzzle_play(Moves)"));
    assert!(
        run.output.ends_with(drawing) && run.messages.is_empty(),
        "{}{}",
        run.output,
        run.messages
    );
    session
}

#[test]
fn oxyd_by_the_library() {
    let session = solves("oxyd", 9, "⌈ - ⌉\n|   |\n⌊ - ⌋\n");
    session.proves(
        "forall(member(Native-Backend, [true-native, false-clauses]),
           ( puzzle_census([1,4,14,44,139,406,1060,2291,3427,2297,395,2], [native(Native), backend(Backend)]),
             findall(M, puzzle_solve(M, [native(Native), solutions(all)]), All), sort(All, Set), length(Set, 8),
             length(All, 8) ))",
    );
    session.proves("scrambled(State), puzzle_solve(_, [from(State)])");
}

#[test]
fn oxyd_by_the_three_attempts() {
    let session = program("oxyd").with_memory("64M");
    session.proves(
        "once(solve(Moves)), Moves == [top_left,top_left,bottom_left,bottom_left,left_down,right_down,
                                       bottom_left,bottom_left,left_down,right_down]",
    );
    session.proves("findall(M, solve(M), All), length(All, 88)");
    session.proves("starting(S), \\+ solve(S, _, [S], 8), solve(S, _, [S], 9)");
    session.proves("once(solve_without_repeats(Moves)), length(Moves, 3765)");
    session.proves("catch((solve_naively(_), fail), error(resource_error(_), _), true), solve(_)");
}

#[test]
fn sliding_tiles_in_rust_and_in_clauses() {
    let session = solves("nm_puzzle", 22, "10 11 12\n13 14  .\n");
    session.proves("findall(L, (board(_, B), nm_solve(B, M), length(M, L)), [4,12,4,6,22,16,20])");
    session.proves("forall(board(_, B), (nm_solve(B, M), plain_solve(B, Plain), M == Plain))");
}

#[test]
fn pocket_cube() {
    let session = program("pocket_cube");
    let run = session.proves("puzzle_solve(Moves, [backend(native)]), length(Moves, L), L > 7, L < 12, puzzle_play(Moves)");
    assert!(
        run.output.ends_with("🟧🟧 🟩🟩 🟥🟥 🟦🟦 \n     🟨🟨 \n     🟨🟨 \n"),
        "{}",
        run.output
    );
    session.proves("puzzle_census([1,9,54,321,1847,9992,50136,227536,870072,1887748,623800,2644])");
    session.proves("aggregate_all(count, puzzle_hardest(_, 11), 2644)");
}

#[test]
fn a_pocket_cube_may_be_held_any_way_up() {
    program("pocket_cube").proves(
        "foldl(move, [u, r2, f3], [[g,g,g,g], [o,o,o,o], [y,y,y,y], [r,r,r,r], [w,w,w,w], [b,b,b,b]], Cube),
         puzzle_solve([f, r2, u3], [from(Cube), backend(native)])",
    );
}

#[test]
fn puzzles_that_need_derived_tables() {
    solves("pegs", 31, "· · · ● · · · \n· · · · · · · \n    · · ·     \n    · · ·     \n");
    program("oxyd_ring").with_memory("32M").proves(
        "solution([a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,q,r]), puzzle_solve(Moves, [backend(native), states(States)]),
         last(States, End), solution(End), puzzle_play(Moves)",
    );
    solves("cube", 12, "       🟨🟨🟨 \n");
}

#[test]
fn river() {
    let session = solves("river", 7, " ~~~~ farmer wolf goat cabbage\n");
    session.proves("findall(M, puzzle_solve(M, [solutions(all)]), [_, _])");
}

#[test]
fn jugs() {
    let session = solves("jugs", 6, "[###] 3\n[####.] 4\n");
    session.proves("\\+ puzzle_solve(_, [goal(jugs(1, 1))])");
    session
        .proves("puzzle_solve(_, [goal(jugs(1, _)), states([jugs(0, 0), _, _, _, jugs(1, 5)])])");
}

#[test]
fn hanoi() {
    let session = solves("hanoi", 15, "    |         |     ====|==== \n");
    session.proves(
        "numlist(1, 8, Discs), puzzle_solve(Moves, [from([Discs,[],[]])]), length(Moves, 255)",
    );
}

#[test]
fn bridge() {
    let session = solves("bridge", 5, "[]  ======* [1,2,5,10]\n");
    session.proves("findall(Cost, puzzle_solve(_, [solutions(all), cost(Cost)]), [17, 17])");
}

#[test]
fn klotski() {
    let session = solves("klotski", 116, "+--    --+\n");
    session.proves("puzzle_census(Counts, [backend(native)]), sum_list(Counts, 25955)");
}

#[test]
fn levels_of_rush_hour_and_sokoban() {
    let costs =
        "findall(Cost, ( level(_, State), puzzle_solve(_, [from(State), cost(Cost)]) ), Costs)";
    solves("rush_hour", 8, "\n").proves(&format!("{costs}, Costs == [8, 14, 25]"));
    let session = solves("sokoban", 9, "⬛🟩🔵    ⬛\n⬛⬛⬛⬛⬛⬛\n");
    session.proves(&format!("{costs}, Costs == [9, 19, 42]"));
    session.proves("level(2, State), puzzle_distance(State, 19, [dead(cornered)])");
}

#[test]
fn the_large_cube_is_searched_from_both_ends() {
    Session::new().loading("tests/benchmarks/puzzles/cube.pl").with_memory("32M").proves(
        "solution(Solved), foldl(move, [u-1, r-2, f-3, d-1, l-3, b-1, u-3, r-1], Solved, State),
         puzzle_solve(Moves, [from(State)]), length(Moves, 8),
         puzzle_census([1, 18, 243, 3240], [max_length(3)])",
    );
}

#[test]
fn sudoku_has_one_solution_for_each_grid() {
    let session = program("sudoku");
    session.proves(
        "forall(grid(_, Rows), ( findall(Rows, sudoku(Rows), [Solved]), maplist(is_set, Solved) ))",
    );
    let run = session.proves("grid(gentle, Rows), sudoku(Rows), show_grid(Rows)");
    assert!(run.output.lines().count() == 13 && !run.output.contains('.'), "{}", run.output);
}

#[test]
fn queens_sums_and_the_zebra() {
    program("queens").proves("aggregate_all(count, queens(8, _), 92)");
    let session = program("send_more");
    session.proves("findall(Sum, money(Sum), [[9,5,6,7] + [1,0,8,5] = [1,0,6,5,2]])");
    session.proves("findall(S, letters([donald, gerald], robert, S), [[526485, 197485] = 723970])");
    program("zebra").proves("findall(A-B, ( has(A, zebra), has(B, water) ), [japan-norway])");
}

#[test]
fn the_job_shop_is_proved_optimal() {
    let run = program("job_shop").proves(
        "shortest(55, Tasks), show_schedule(Tasks),
         \\+ ( select(task(Job, Machine, S, D), Tasks, Others), member(task(J, M, T, E), Others),
               ( J == Job ; M == Machine ), S < T + E, T < S + D )",
    );
    assert_eq!(run.output.lines().map(str::len).collect::<Vec<_>>(), [57; 6], "{}", run.output);
}

#[test]
fn the_nonogram_has_one_picture() {
    let run = program("nonogram")
        .proves("findall(Rows, nonogram(lighthouse, Rows), [Rows]), show_picture(Rows)");
    assert!(run.output.starts_with(" . . . . . .██████ . . . . . .\n"), "{}", run.output);
}

#[test]
fn routes_by_tabling() {
    let session = program("routes");
    session.proves("aggregate_all(count, reachable(harbour, _), 6), distance(harbour, summit, 23)");
    session.proves("route(harbour, summit, 23, [harbour, market, mill, bridge, abbey, summit])");
    session.proves("\\+ route(harbour, lighthouse, _, _)");
}

#[test]
fn the_pursuit_is_solved() {
    let session = program("pursuit");
    session.proves(
        "outcome(turn(mouse, pantry, attic), win), outcome(turn(mouse, garden, hall), draw)",
    );
    session.proves("best(turn(cat, attic, hall), turn(mouse, attic, stairs))");
    let table = session.proves("show_outcomes").output;
    assert_eq!(table.matches("draw").count(), 22, "{table}");
}
