//! A solution for a board of any size, found as a person would find it, and not the shortest.
//!
//! Rows are finished from the top until two remain, then columns from the left, and the last
//! square is turned into place. Finished cells are locked, and the hole never enters them.

use std::collections::VecDeque;

use super::board::{BoardShape, Move, TilePosition};
use crate::host::{Claim, SearchHost, SearchResult};

struct QuickSolver {
    shape: BoardShape,
    /// The home of what lies in each cell, and the reverse.
    homes: Vec<usize>,
    cells: Vec<usize>,
    hole: usize,
    neighbours: Vec<[Option<u32>; 4]>,
    locked: Vec<bool>,
    moves: Vec<Move>,
    /// For routing the hole: the number of the last route that reached each cell, and how.
    reached: Vec<(u32, Move)>,
    routes: u32,
    queue: Vec<usize>,
    claim: Claim,
}

/// The position must be solvable.
pub fn solve(position: &TilePosition, host: &mut dyn SearchHost) -> SearchResult<Vec<Move>> {
    let shape = position.shape;
    // The method ends with the hole in the last cell. So aim for the goal with its hole
    // walked there, and walk it back afterwards.
    let mut locate: Vec<usize> = (0..shape.cells()).collect();
    let (mut hole, mut walk) = (position.goal_hole(), Vec::new());
    for direction in [Move::Down, Move::Right] {
        while let Some(next) = shape.neighbour(hole, direction) {
            locate[next] = hole;
            hole = next;
            walk.push(direction);
        }
    }
    locate[position.goal_hole()] = hole;
    let homes: Vec<usize> = position.homes.iter().map(|&home| locate[home as usize]).collect();
    let mut cells = locate;
    homes.iter().enumerate().for_each(|(cell, &home)| cells[home] = cell);
    let around =
        |cell| Move::ALL.map(|direction| shape.neighbour(cell, direction).map(|next| next as u32));
    let mut solver = QuickSolver {
        claim: Claim::of(host, shape.cells() * 72)?,
        shape,
        homes,
        cells,
        hole: position.hole,
        neighbours: (0..shape.cells()).map(around).collect(),
        locked: vec![false; shape.cells()],
        moves: Vec::new(),
        reached: vec![(0, Move::Up); shape.cells()],
        routes: 0,
        queue: Vec::new(),
    };
    if !shape.is_line() {
        solver.lay_tiles(host)?;
    }
    solver.route_hole(|cell| cell == hole)?;
    walk.iter().rev().try_for_each(|direction| solver.slide(direction.opposite()))?;
    Ok(solver.moves)
}

impl QuickSolver {
    fn lay_tiles(&mut self, host: &mut dyn SearchHost) -> SearchResult<()> {
        let BoardShape { rows, columns } = self.shape;
        let status = |row: usize| format!("placing row {} of {rows}", row + 1);
        for row in 0..rows - 2 {
            let pair = (row + 1) * columns - 2;
            for home in row * columns..pair {
                host.poll(&|| status(row))?;
                self.carry(home, home, |cell| cell == home)?;
                self.locked[home] = true;
            }
            host.poll(&|| status(row))?;
            self.lay_pair(pair, 1, columns)?;
        }
        let square = (rows - 1) * columns - 2;
        for pair in (rows - 2) * columns..square {
            host.poll(&|| status(rows - 2))?;
            self.lay_pair(pair, columns, 1)?;
        }
        self.arrange(&[square, square + 1, square + columns, square + columns + 1])
    }

    /// Places the last two tiles of a line, which cannot go in one at a time. `across` leads
    /// from the first to the second, and `inward` to the two unfinished lines beside them.
    fn lay_pair(&mut self, first: usize, across: usize, inward: usize) -> SearchResult<()> {
        let second = first + across;
        if self.cells[first] != first || self.cells[second] != second {
            let window =
                [0, 1, 2].map(|line| [first + line * inward, second + line * inward]).concat();
            self.carry(first, second, |cell| cell == second)?;
            self.locked[second] = true;
            self.carry(second, window[4], |cell| window.contains(&cell))?;
            let parked = self.cells[second];
            self.locked[parked] = true;
            self.route_hole(|cell| window.contains(&cell))?;
            self.locked[parked] = false;
            self.arrange(&window)?;
        }
        (self.locked[first], self.locked[second]) = (true, true);
        Ok(())
    }

    /// Brings home the tiles of the first two cells of a small window, which holds both of them
    /// and the hole, by a breadth-first search over where those three are.
    fn arrange(&mut self, window: &[usize]) -> SearchResult<()> {
        let start = [self.hole, self.cells[window[0]], self.cells[window[1]]];
        let mut seen = vec![start];
        let mut queue = VecDeque::from([(start, Vec::new())]);
        while let Some((state, path)) = queue.pop_front() {
            if state[1..] == window[..2] {
                return path.into_iter().try_for_each(|direction| self.slide(direction));
            }
            for direction in Move::ALL {
                let next = self.shape.neighbour(state[0], direction);
                let Some(hole) = next.filter(|cell| window.contains(cell)) else { continue };
                let shifted = |cell| if cell == hole { state[0] } else { cell };
                let next = [hole, shifted(state[1]), shifted(state[2])];
                if !seen.contains(&next) {
                    seen.push(next);
                    queue.push_back((next, [&path[..], &[direction]].concat()));
                }
            }
        }
        unreachable!("two tiles of a solvable board can always be arranged in their window")
    }

    /// Moves the tile of `home` toward `target` until it has `arrived`. Each step goes to the
    /// nearer cell that the hole reaches soonest, which makes the cheap zigzag on diagonals.
    fn carry(
        &mut self,
        home: usize,
        target: usize,
        arrived: impl Fn(usize) -> bool,
    ) -> SearchResult<()> {
        let goal = self.shape.place(target);
        while !arrived(self.cells[home]) {
            let cell = self.cells[home];
            let (row, column) = self.shape.place(cell);
            let nearer = [row > goal.0, column > goal.1, row < goal.0, column < goal.1];
            let steps = Move::ALL.map(|direction| {
                self.neighbours[cell][direction as usize].filter(|_| nearer[direction as usize])
            });
            self.locked[cell] = true;
            self.route_hole(|next| steps.contains(&Some(next as u32)))?;
            self.locked[cell] = false;
            let step = steps.iter().take_while(|&&step| step != Some(self.hole as u32)).count();
            self.slide(Move::ALL[step].opposite())?;
        }
        Ok(())
    }

    /// Takes the hole to the nearest `wanted` cell, around the locked ones.
    fn route_hole(&mut self, wanted: impl Fn(usize) -> bool) -> SearchResult<()> {
        self.routes += 1;
        self.queue.clear();
        self.queue.push(self.hole);
        self.reached[self.hole].0 = self.routes;
        let mut visited = 0;
        while !wanted(self.queue[visited]) {
            for (direction, next) in Move::ALL.into_iter().zip(self.neighbours[self.queue[visited]])
            {
                let Some(next) = next.map(|next| next as usize) else { continue };
                if !self.locked[next] && self.reached[next].0 != self.routes {
                    self.reached[next] = (self.routes, direction);
                    self.queue.push(next);
                }
            }
            visited += 1;
        }
        let (mut cell, mut route) = (self.queue[visited], Vec::new());
        while cell != self.hole {
            let direction = self.reached[cell].1;
            route.push(direction);
            cell = self.step(cell, direction.opposite());
        }
        route.into_iter().rev().try_for_each(|direction| self.slide(direction))
    }

    fn step(&self, cell: usize, direction: Move) -> usize {
        self.neighbours[cell][direction as usize].expect("routes stay on the board") as usize
    }

    fn slide(&mut self, direction: Move) -> SearchResult<()> {
        let next = self.step(self.hole, direction);
        self.homes.swap(self.hole, next);
        self.cells[self.homes[self.hole]] = self.hole;
        self.hole = next;
        if self.moves.pop_if(|last| *last == direction.opposite()).is_some() {
            return Ok(());
        }
        self.claim.push(&mut self.moves, direction)
    }
}
