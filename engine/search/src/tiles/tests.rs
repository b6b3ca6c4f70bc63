//! The solvers against exhaustive search on small boards, and against each other on larger ones.

use std::collections::HashSet;

use super::*;
use crate::host::{SearchHost, Stop};
use crate::testing::{TestHost, seeded};

const FORMULAS: [Formula; 3] = [Formula::Misplaced, Formula::Taxicab, Formula::LinearConflict];
const DEFAULTS: TileOptions = TileOptions {
    method: TileMethod::IdaStar,
    heuristic: Heuristic::Auto,
    all: false,
    threads: 1,
    max_length: None,
    trace: false,
};

pub fn goal_with_hole(shape: BoardShape, hole: usize) -> Board {
    let mut tiles: Vec<u32> = (1..shape.cells() as u32).collect();
    tiles.insert(hole, 0);
    Board::new(shape, tiles).unwrap()
}

/// Every board that can reach the goal, with its distance.
pub fn distances(goal: &Board) -> Vec<(Board, u32)> {
    let mut seen = HashSet::from([goal.tiles().to_vec()]);
    let mut all = vec![(goal.clone(), 0)];
    let mut visited = 0;
    while let Some((board, distance)) = all.get(visited).cloned() {
        for direction in Move::ALL {
            let mut next = board.clone();
            if next.slide(direction) && seen.insert(next.tiles().to_vec()) {
                all.push((next, distance + 1));
            }
        }
        visited += 1;
    }
    all
}

fn solve_on(
    host: &mut TestHost,
    kept_tables: &KeptTables,
    board: &Board,
    goal: &Board,
    options: TileOptions,
) -> Vec<Vec<Move>> {
    let mut solutions =
        Solutions::find(&TilePosition::new(board, goal), &options, kept_tables, host).unwrap();
    let found: Vec<_> = std::iter::from_fn(|| solutions.next(host).unwrap()).collect();
    for moves in &found {
        let mut board = board.clone();
        assert!(moves.iter().all(|&direction| board.slide(direction)));
        assert_eq!(board, *goal);
    }
    found
}

fn solve(board: &Board, goal: &Board, options: TileOptions) -> Vec<Vec<Move>> {
    solve_on(&mut TestHost::new(), &KeptTables::default(), board, goal, options)
}

fn scrambled(goal: &Board, steps: usize, random: &mut dyn FnMut(usize) -> usize) -> Board {
    let mut board = goal.clone();
    (0..steps).fold(None, |previous, _| board.wander(previous, random));
    board
}

#[test]
fn no_formula_exceeds_the_true_distance_on_the_whole_eight_puzzle() {
    let goal = Board::ordered(BoardShape { rows: 3, columns: 3 });
    let all = distances(&goal);
    assert_eq!(all.len(), 181_440);
    for (board, distance) in &all {
        let position = TilePosition::new(board, &goal);
        let estimates = FORMULAS.map(|formula| formula.estimate(&position));
        assert!(
            position.is_solvable() && estimates.is_sorted() && estimates[2] <= *distance,
            "{board:?}"
        );
    }
}

#[test]
fn linear_conflict_handles_long_lines() {
    for columns in [64, 65] {
        let goal = Board::ordered(BoardShape { rows: 2, columns });
        let mut tiles = goal.tiles().to_vec();
        tiles[..columns].reverse();
        let position = TilePosition::new(&Board::new(goal.shape(), tiles).unwrap(), &goal);
        let extra =
            Formula::LinearConflict.estimate(&position) - Formula::Taxicab.estimate(&position);
        assert_eq!(extra as usize, 2 * (columns - 1));
    }
}

#[test]
fn solvable_means_reachable_and_random_boards_cover_them_all() {
    let mut random = seeded(1);
    for (rows, columns) in [(1, 1), (1, 4), (4, 1), (2, 2), (2, 3), (3, 2)] {
        let shape = BoardShape { rows, columns };
        let goal = Board::ordered(shape);
        let reachable: HashSet<_> =
            distances(&goal).iter().map(|(board, _)| board.tiles().to_vec()).collect();
        let drawn: HashSet<_> =
            (0..6000).map(|_| Board::random(shape, &mut random).tiles().to_vec()).collect();
        assert_eq!(drawn, reachable);
        let mut tiles = goal.tiles().to_vec();
        for _ in 0..2000 {
            tiles.swap(random(shape.cells()), random(shape.cells()));
            let position = TilePosition::new(&Board::new(shape, tiles.clone()).unwrap(), &goal);
            assert_eq!(position.is_solvable(), reachable.contains(&tiles));
        }
    }
}

#[test]
fn every_method_and_estimate_finds_the_shortest_solutions() {
    let mut random = seeded(2);
    for (rows, columns) in [(1, 1), (1, 5), (2, 2), (2, 3), (4, 2)] {
        let shape = BoardShape { rows, columns };
        let goal = goal_with_hole(shape, random(shape.cells()));
        let all = distances(&goal);
        for _ in 0..6 {
            let (board, distance) = &all[random(all.len().min(4000))];
            let every = solve(board, &goal, TileOptions { all: true, ..DEFAULTS });
            assert!(every.is_sorted() && every.iter().all(|moves| moves.len() as u32 == *distance));
            let heuristics =
                FORMULAS.map(Heuristic::Formula).into_iter().chain([Heuristic::Patterns]);
            for heuristic in heuristics {
                let options = TileOptions { heuristic, ..DEFAULTS };
                assert_eq!(solve(board, &goal, options), every[..1]);
                assert_eq!(solve(board, &goal, TileOptions { all: true, ..options }), every);
                assert!(every.contains(
                    &solve(board, &goal, TileOptions { method: TileMethod::AStar, ..options })[0]
                ));
            }
            assert_eq!(
                solve(board, &goal, TileOptions { method: TileMethod::BreadthFirst, ..DEFAULTS }),
                every[..1]
            );
            for method in [TileMethod::IdaStar, TileMethod::AStar, TileMethod::BreadthFirst] {
                let within = |most| {
                    solve(board, &goal, TileOptions { method, max_length: Some(most), ..DEFAULTS })
                };
                assert_eq!(within(*distance).len(), 1);
                assert!(*distance == 0 || within(distance - 1).is_empty());
            }
        }
    }
}

#[test]
fn tables_and_threads_do_not_change_the_answer() {
    let mut random = seeded(3);
    let host = &mut TestHost::with_memory(8 << 20);
    let kept_tables = KeptTables::default();
    for (rows, columns, steps) in [
        (4, 4, 50),
        (4, 4, 50),
        (4, 4, 50),
        (3, 5, 50),
        (5, 3, 50),
        (2, 7, 60),
        (5, 5, 44),
        (9, 9, 30),
    ] {
        let shape = BoardShape { rows, columns };
        let goal = Board::random(shape, &mut random);
        let board = scrambled(&goal, steps, &mut random);
        let plain =
            TileOptions { heuristic: Heuristic::Formula(Formula::LinearConflict), ..DEFAULTS };
        let expected = solve(&board, &goal, plain);
        let patterns = TileOptions { heuristic: Heuristic::Patterns, ..DEFAULTS };
        for options in
            [TileOptions { threads: 3, ..plain }, TileOptions { threads: 2, ..DEFAULTS }, patterns]
        {
            assert_eq!(
                solve_on(host, &kept_tables, &board, &goal, options),
                expected,
                "{board:?} {options:?}"
            );
        }
    }
    drop(kept_tables);
    assert_eq!(host.memory().available(), 8 << 20);
}

#[test]
fn only_a_hard_board_earns_tables() {
    let mut random = seeded(4);
    let goal = Board::ordered(BoardShape { rows: 4, columns: 4 });
    let builds = |board: &Board| {
        let host = &mut TestHost::new();
        solve_on(
            host,
            &KeptTables::default(),
            board,
            &goal,
            TileOptions { trace: true, ..DEFAULTS },
        );
        host.lines.iter().any(|line| line.ends_with("built"))
    };
    assert!(!builds(&scrambled(&goal, 20, &mut random)));
    assert!(builds(&Board::random(goal.shape(), &mut random)));
}

#[test]
fn a_hopeless_search_can_be_interrupted_at_any_stage() {
    let goal = Board::ordered(BoardShape { rows: 5, columns: 5 });
    let position = TilePosition::new(&Board::random(goal.shape(), &mut seeded(5)), &goal);
    for (polls, heuristic) in [
        (0, Heuristic::Auto),
        (60, Heuristic::Auto),
        (20, Heuristic::Patterns),
        (90, Heuristic::Patterns),
    ] {
        let host = &mut TestHost::new();
        host.polls_left = polls;
        let options = TileOptions { threads: 2, heuristic, ..DEFAULTS };
        assert_eq!(
            Solutions::find(&position, &options, &KeptTables::default(), host).err(),
            Some(Stop::Interrupted)
        );
    }
}

#[test]
fn quick_solves_every_shape_for_any_goal() {
    let mut random = seeded(6);
    let small = (1..=7).flat_map(|rows| (1..=7).map(move |columns| (rows, columns, 60)));
    for (rows, columns, rounds) in small.chain([(2, 70, 2), (70, 2, 2), (30, 31, 1)]) {
        let shape = BoardShape { rows, columns };
        for _ in 0..rounds {
            let (board, goal) =
                (Board::random(shape, &mut random), Board::random(shape, &mut random));
            assert_eq!(
                solve(&board, &goal, TileOptions { method: TileMethod::Quick, ..DEFAULTS }).len(),
                1
            );
        }
    }
}
