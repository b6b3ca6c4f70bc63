//! Reads 4×4 boards, one a line as `tile,tile,...` with the hole first in the goal, and prints
//! the length of slidy's optimal solution of each.

use slidy::puzzle::puzzle::Puzzle;
use slidy::solver::{Solver4x4Stm, solver::Solver};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let solver = Solver4x4Stm::new();
    for line in std::io::stdin().lines() {
        // slidy's goal has the hole last: turn the board half round, and renumber to match.
        let mut tiles = Vec::new();
        for tile in line?.rsplit(',') {
            tiles.push(((16 - tile.parse::<u32>()?) % 16).to_string());
        }
        let rows: Vec<String> = tiles.chunks(4).map(|row| row.join(" ")).collect();
        let puzzle: Puzzle = rows.join("/").parse()?;
        println!("{}", solver.solve(&puzzle)?.len_stm::<u64>());
    }
    Ok(())
}
